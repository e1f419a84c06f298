"""A knockout draw, as far as it has been played, and each entrant's exact chance of every round."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from shared.data.refusals import refuse, row_error
from shared.simulation.bracket import Bracket
from tennis_assets.pricing import CONDITIONS, Prices, with_usual_conditions

c = pl.col

QUALIFIER = "qualifier on line "
QUALIFIER_RANKS = (100, 200)  # a place not yet filled is priced as the mean of these players
FITTING_SHARE = 0.9  # of its players' matches at an event, for a draw to be that event's
ROUNDS_LEFT = {"F": 0, "SF": 1, "QF": 2, "R16": 3, "R32": 4, "R64": 5, "R128": 6}


@dataclass(frozen=True)
class Draw:
    lines: tuple[str | None, ...]
    """Ids from top to bottom, with None for a bye."""
    event: str | None = None
    surface: str | None = None
    best_of: int | None = None
    results: tuple[tuple[str, str], ...] = ()
    """Winner and loser."""
    event_id: str | None = None

    @classmethod
    def of(cls, lines: pl.DataFrame) -> "Draw":
        """From one file's lines, with each named player's `id`."""
        refuse(lines, c("id").is_not_null() & ~c("id").is_first_distinct(), "{} is in the draw twice.", "name")
        if lines.filter(~c("bye")).height < 2:
            raise row_error(lines, "a draw needs at least two players.")
        ids = lines.select(pl.when(~c("bye")).then(c("id").fill_null(QUALIFIER + c("line").cast(pl.String))))
        return cls(tuple(ids.to_series()), *lines.select("event", "surface", "best_of").row(0))

    @cached_property
    def bracket(self) -> Bracket:
        return Bracket.from_draw(self.lines).with_results(self.results)

    @property
    def is_over(self) -> bool:
        return len(self.bracket.slots) - 1 in self.bracket.decided

    def following(self, recent: pl.DataFrame) -> "Draw":
        """With the results of the event whose matches fit this draw, if there is one."""
        entered = [id_ for id_ in self.lines if id_]
        winner, loser = c("winner_id").is_in(entered), c("loser_id").is_in(entered)
        # A draw can start at a later round, and sources number the early rounds differently.
        first = c("stage").filter(winner & loser).min().over("event_id", "source").fill_null(0)
        theirs = recent.filter(c("stage") >= first, (winner & loser).any().over("event_id"))
        best, most = self, 0
        for matches in theirs.partition_by("event_id", maintain_order=True):
            followed, agreeing = self._with_matches(matches)
            # A later round that fits says little, if the games that should have led to it are missing.
            involved = max(matches.filter(winner | loser).height, len(followed.bracket.decided))
            if len(followed.results) >= FITTING_SHARE * involved and agreeing > involved / 2 and agreeing >= most:
                facts = matches.select("event", "surface", "best_of", "event_id").row(-1, named=True)
                best, most = replace(followed, **{key: getattr(self, key) or facts[key] for key in facts}), agreeing
        return best

    def as_usual(self, tournaments: pl.DataFrame) -> "Draw":
        """With the surface and format that its event last had, where they are not known."""
        given = pl.DataFrame([(self.surface, self.best_of, self.event)], CONDITIONS, orient="row")
        return replace(self, **with_usual_conditions(given, tournaments).row(0, named=True))

    def _with_matches(self, matches: pl.DataFrame) -> tuple["Draw", int]:
        """Also counts the matches that the draw foretold. An outsider takes a qualifier's line, or a withdrawal's."""
        tree = self.bracket
        entrants, results, agreeing = list(tree.entrants), [], 0
        due = {entrant: tree.path(entrant) for entrant in range(len(entrants))}  # the slots ahead of each
        for winner, loser, round_, source in matches.select("winner_id", "loser_id", "round", "source").rows():
            listed = [entrants.index(id_) for id_ in (winner, loser) if id_ in entrants]
            if not listed or not all(due[entrant] for entrant in listed):
                continue
            slot = next(slot for slot in due[listed[0]] if slot in due[listed[-1]])
            left = tree.rounds_left[slot]  # feeds number only the rounds before the quarter-finals
            if left != ROUNDS_LEFT.get(round_, left if source == "plain" else max(left, 3)):
                continue
            across = [
                other
                for other in due
                if slot in due[other] and _side(tree, other, slot) != _side(tree, listed[0], slot)
            ]
            if len(listed) == 2:
                if listed[1] not in across:
                    continue
                agreeing += 1
            else:
                open_lines = [other for other in across if entrants[other].startswith(QUALIFIER)]
                if not open_lines and not (len(across) == 1 and tree.path(across[0])[0] == slot):
                    continue
                entrants[(open_lines or across)[0]] = loser if winner in entrants else winner
                agreeing += bool(open_lines)
            results.append((winner, loser))
            through = entrants.index(winner)
            for other in due:
                if slot in due[other]:
                    due[other] = due[other][due[other].index(slot) + 1 :] if other == through else []
        placed = dict(zip(tree.entrants, entrants, strict=True))
        return replace(self, lines=tuple(id_ and placed[id_] for id_ in self.lines), results=tuple(results)), agreeing

    def chances(self, prices: Prices, rankings: pl.DataFrame) -> np.ndarray:
        """The chance that each entrant beats each other."""
        ids = pl.Series(self.bracket.entrants)
        first, last = QUALIFIER_RANKS
        fringe = rankings.filter(c("rank").is_between(min(first, rankings.height // 2), last))
        usual = prices.player_scores.join(fringe, on="id", how="semi", maintain_order="left")
        usual = usual.group_by("surface", "best_of").agg(c("score", "doubt", "stretch").mean())
        unrated = ids.to_frame("id").join(prices.player_scores, on="id", how="anti")
        scores = pl.concat([prices.player_scores, unrated.join(usual, how="cross")], how="diagonal")
        pairings = ids.to_frame("a_id").join(ids.to_frame("b_id"), how="cross", maintain_order="left_right")
        asked = pairings.with_columns(
            surface=pl.lit(self.surface or "hard"), best_of=3 if self.best_of is None else self.best_of
        )
        return np.array(replace(prices, player_scores=scores).of(asked)["p_a"]).reshape(len(ids), -1)

    def odds(self, chances: np.ndarray, names: dict[str, str]) -> pl.DataFrame:
        """A row for each entrant, the favourite first, with the chance of reaching each later round and the title."""
        surviving, ids = self.bracket.round_odds(chances), self.bracket.entrants
        rounds = {reached(2**left): odds for left, odds in reversed(list(enumerate(surviving[::-1])))}
        lines = [self.lines.index(id_) + 1 for id_ in ids]
        table = pl.DataFrame(
            {"id": ids, "line": lines, "player": [names.get(id_, "Qualifier") for id_ in ids], **rounds}
        )
        return table.sort(c("title").round(9), "line", descending=[True, False])


def _side(tree: Bracket, entrant: int, slot: int) -> int:
    """The node through which an entrant would reach a slot."""
    nodes = [entrant, *(len(tree.entrants) + ahead for ahead in tree.path(entrant))]
    return next((node for node in nodes if node in tree.sides[slot]), -1)


def reached(players_left: int) -> str:
    return {1: "title", 2: "final", 4: "semi_final", 8: "quarter_final"}.get(players_left, f"last_{players_left}")


def since_its_start(recent: pl.DataFrame, lines: pl.DataFrame) -> pl.DataFrame:
    """The matches that a draw can hold, given its `date`. Some events begin two days before they say."""
    start = lines["date"][0]
    return recent.filter(c("date") >= pl.lit(start) - pl.duration(days=2)) if start else recent


def scheduled_draws(fixtures: pl.DataFrame, recent: pl.DataFrame) -> Iterator[Draw]:
    """Schedules do not say which winners meet, so they fix a draw only once both semi-finals or the final are set."""
    for own in fixtures.filter(c("round").is_in(["SF", "F"])).partition_by("event_id", maintain_order=True):
        facts = own.select("event", "surface", "best_of", "event_id").row(0, named=True)
        played = recent.filter(event_id=facts["event_id"], round="SF").tail(1).select("winner_id", "loser_id").rows()
        final, semis = (own.filter(round=name).select("home_id", "away_id").rows() for name in ("F", "SF"))
        results = played if len(semis) == 1 and not final else []
        lines = tuple(id_ for pair in final or [*results, *semis] for id_ in pair)
        if len(set(lines)) == len(lines) == (2 if final else 4):
            yield Draw(lines, results=tuple(results), **facts)


def title_odds(
    draws: pl.DataFrame, recent: pl.DataFrame, prices: Prices, rankings: pl.DataFrame, names: dict[str, str]
) -> pl.DataFrame | None:
    """Everyone's odds in each draw that is not over: the user's own, then those that the schedule fixes."""
    live = []
    for lines in draws.filter(c("problem").is_null().all().over("file")).partition_by("file", maintain_order=True):
        draw = Draw.of(lines).following(since_its_start(recent, lines)).as_usual(prices.tournaments)
        live.append(replace(draw, event=draw.event or lines["file"][0].rpartition("/")[2].partition(".")[0]))
    live += [
        draw
        for draw in scheduled_draws(prices.predictions, recent)
        if not any(set(draw.lines) <= set(own.lines) and not own.is_over for own in live)
    ]
    tables = [
        draw.odds(draw.chances(prices, rankings), names).with_columns(
            event=pl.lit(draw.event), name="player", lines=len(draw.lines)
        )
        for draw in live
        if not draw.is_over
    ]
    if not tables:
        return None
    # A draw that starts late has no column for the rounds that all its players have reached.
    odds = pl.concat([pl.DataFrame(schema=dict.fromkeys(map(reached, (8, 4, 2)), pl.Float64)), *tables], how="diagonal")
    return odds.with_columns(c("quarter_final", "semi_final", "final").fill_null(1.0))
