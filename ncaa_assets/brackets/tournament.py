"""An NCAA tournament: four regions of sixteen seeds, any of which two teams may share and play in for."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property

import numpy as np
import polars as pl

from ncaa_assets import MEN, WOMEN
from ncaa_assets.pricing import Pricer
from shared.errors import PressboxError
from shared.simulation.bracket import Bracket, Chances

c = pl.col
SEED_ORDER = (1, 16, 8, 9, 5, 12, 4, 13, 6, 11, 3, 14, 7, 10, 2, 15)
ROUNDS, LINES = 6, 64
REACHED = ("round_of_64", "round_of_32", "sweet_16", "elite_8", "final_four", "final", "title")
FIRST_DAYS = {MEN: (2, 4, 6, 11, 13, 20, 22), WOMEN: (3, 5, 7, 12, 14, 19, 21)}
"""Days from Selection Sunday to the start of the play-ins, and of each round."""


def paired(field: pl.DataFrame, one: str, other: str) -> pl.DataFrame:
    """The field in which two regions meet in the Final Four, as the remaining two must."""
    third, fourth = sorted(set(field["region"]) - {one, other})
    return field.with_columns(meets=c("region").replace({one: other, other: one, third: fourth, fourth: third}))


def top_seeds_host(league: str, season: int) -> bool:
    """Whether the top four seeds of each region play the first two rounds at home."""
    return league == WOMEN and season >= 2015 and season != 2021


def winners_and_losers(results: pl.DataFrame) -> pl.DataFrame:
    home_won = c("home_score") > c("away_score")
    return results.with_columns(
        winner=pl.when(home_won).then("home_id").otherwise("away_id"),
        loser=pl.when(home_won).then("away_id").otherwise("home_id"),
    )


def _standard_games(field: pl.DataFrame) -> dict[str, tuple[str, str]]:
    """Slots by the usual pattern. Regions whose pairing is unknown stand in any order."""
    regions = field.unique("region").sort("region").select("region", "meets").rows()
    ordered = dict.fromkeys(name for pair in regions for name in pair if name)
    teams = {key: sorted(rows["id"]) for key, rows in field.group_by("region", "seed")}
    games, sides = {}, []
    for region in ordered:
        for seed in SEED_ORDER:
            first, *second = teams[region, seed]
            sides.append(f"the {region} {seed} play-in" if second else first)
            if second:
                games[sides[-1]] = first, second[0]
    while len(sides) > 1:
        pairs = list(zip(sides[::2], sides[1::2], strict=True))
        sides = [f"game {place + 1} of the last {len(sides)}" for place in range(len(pairs))]
        games |= dict(zip(sides, pairs, strict=True))
    return games


def _listed_games(field: pl.DataFrame, slots: pl.DataFrame) -> dict[str, tuple[str, str]]:
    """Kaggle's slots, with each game's sides in the order that a printed bracket has them."""
    team = dict(field.select("line", "id").rows())
    place = {id_: (line[0], SEED_ORDER.index(seed)) for id_, line, seed in field.select("id", "line", "seed").rows()}
    games = {slot: (team.get(a, a), team.get(b, b)) for slot, a, b in slots.select("slot", "strong", "weak").rows()}
    for slot in Bracket.from_slots(games).slots:
        top, bottom = sorted(games[slot], key=place.__getitem__)
        games[slot], place[slot] = (top, bottom), place[top]
    return games


@dataclass(frozen=True)
class Tournament:
    league: str
    field: pl.DataFrame
    """In the order of the bracket's entrants."""
    bracket: Bracket

    @classmethod
    def build(cls, league: str, field: pl.DataFrame, slots: pl.DataFrame, results: pl.DataFrame) -> "Tournament":
        """From Kaggle's slots where the field is Kaggle's too. Games with a `winner` and a `loser` are locked."""
        slots = slots.filter(season=field["season"][0])
        listed = slots.height and field["line"].count()
        bracket = Bracket.from_slots(_listed_games(field, slots) if listed else _standard_games(field))
        order = pl.DataFrame({"id": bracket.entrants})
        tournament = cls(league, order.join(field, on="id", maintain_order="left"), bracket)
        if (bracket.rounds_left == ROUNDS - 1).sum() != LINES // 2 or bracket.rounds_left.max() > ROUNDS:
            raise PressboxError(f"The {league} slots of {tournament.season} do not lead to a round of {LINES}.")
        for result in results.select("winner", "loser").rows():
            if set(result) <= set(bracket.entrants):
                try:
                    bracket = bracket.with_results([result])
                except PressboxError:
                    winner, loser = map(tournament.name, result)
                    raise PressboxError(f"{winner} beat {loser}, which this {league} field does not allow.") from None
        return replace(tournament, bracket=bracket)

    @property
    def season(self) -> int:
        return int(self.field["season"][0])

    @property
    def is_paired(self) -> bool:
        """Whether it is known which regions meet in the Final Four."""
        return bool(self.field["meets"].count())

    @property
    def is_projected(self) -> bool:
        """Whether the field is our projection, rather than the committee's."""
        return "status" in self.field

    def name(self, id_: str) -> str:
        return str(self.field.filter(id=id_)["name"][0])

    def round_of(self, slot: int) -> int:
        """0 for a play-in, 1 for the round of 64, up to 6 for the final."""
        return ROUNDS - int(self.bracket.rounds_left[slot])

    @cached_property
    def lines(self) -> np.ndarray:
        """Each entrant's place in the round of 64, top to bottom. A play-in pair shares one."""
        first_games = [self.bracket.path(entrant)[0] for entrant in range(self.field.height)]
        new = [self.round_of(slot) or slot not in first_games[:place] for place, slot in enumerate(first_games)]
        return np.cumsum(np.array(new, dtype=bool)) - 1

    def line_odds(self, chances: Chances) -> np.ndarray:
        """Each line's exact chance of winning in each of the six rounds, as [round, line]."""
        return self.bracket.round_odds(chances)[-ROUNDS:] @ np.eye(LINES)[self.lines]

    def hosts(self, slot: int) -> np.ndarray:
        """Which entrants would be at home in a slot."""
        hosting = top_seeds_host(self.league, self.season) and self.round_of(slot) in (1, 2)
        return (self.field["seed"] <= 4).to_numpy() & hosting

    def chances(self, pricer: Pricer) -> Callable[[int], np.ndarray]:
        """For each slot, the chance that each entrant would beat each other there."""
        ids, pricer = list(self.bracket.entrants), pricer.seeded(self.field)
        if unrated := set(ids) - set(pricer.strengths["id"]):
            raise PressboxError(f"{self.name(min(unrated))} is in the field, but has no games in this season.")
        neutral, at_home = pricer.matrix(ids), pricer.matrix(ids, neutral=False)

        def in_slot(slot: int) -> np.ndarray:
            hosts = self.hosts(slot)
            return np.where(hosts[:, None], at_home, np.where(hosts, 1 - at_home.T, neutral))

        return in_slot

    def reopened(self, keep: np.ndarray | None = None) -> "Tournament":
        """With only the play-ins locked, and any games whose winners are among the picks to `keep`."""
        decided = {
            slot: team
            for slot, team in self.bracket.decided.items()
            if not self.round_of(slot) or (keep is not None and keep[self.round_of(slot) - 1, self.lines[team]])
        }
        return replace(self, bracket=replace(self.bracket, decided=decided))

    def forcing(self, id_: str, through_round: int) -> "Tournament":
        """The tournament in which a team wins every game up to and including a round."""
        path = self.bracket.path(self.bracket.entrants.index(id_))
        slots = [slot for slot in path if self.round_of(slot) <= through_round]
        for slot in slots:
            if slot in self.bracket.decided and (rival := self.bracket.entrants[self.bracket.decided[slot]]) != id_:
                raise PressboxError(f"{self.name(id_)} cannot go that far: {self.name(rival)} already has the place.")
        return replace(self, bracket=self.bracket.advance(id_, slots[-1])) if slots else self

    def odds(self, pricer: Pricer) -> pl.DataFrame:
        """Each team's exact chance of reaching each round, favourites first."""
        surviving = self.bracket.round_odds(self.chances(pricer))
        reached = surviving if len(surviving) > ROUNDS else np.vstack([np.ones(self.field.height), surviving])
        table = self.field.select("id", "name", "region", "seed").with_columns(
            **dict(zip(REACHED, reached, strict=True))
        )
        if not self.is_paired:
            table = table.with_columns(final=pl.lit(None, pl.Float64), title=pl.lit(None, pl.Float64))
        return table.sort(*(-c(name).round(9) for name in reversed(REACHED)), "seed", "id")

    def next_games(self, as_of: date) -> pl.DataFrame:
        """Unplayed games whose two sides are known, the host or else the better seed first, on their round's day."""
        bracket, size, seeds = self.bracket, self.field.height, self.field["seed"]
        rows = []
        for slot, nodes in enumerate(bracket.sides):
            sides = [node if node < size else bracket.decided.get(node - size, -1) for node in nodes]
            if slot not in bracket.decided and min(sides) >= 0 and (self.is_paired or self.round_of(slot) <= 4):
                home, away = sorted(sides, key=lambda entrant: seeds[entrant])
                day = self.field["selection_sunday"][0] + timedelta(days=FIRST_DAYS[self.league][self.round_of(slot)])
                if as_of <= day + timedelta(days=1):
                    ids = bracket.entrants[home], bracket.entrants[away]
                    rows.append((max(day, as_of), *ids, not self.hosts(slot)[home]))
        columns = {"date": pl.Date, "home_id": pl.String, "away_id": pl.String, "neutral": pl.Boolean}
        return pl.DataFrame(rows, pl.Schema(columns), orient="row")
