"""A stretch of one league's matches as arrays shaped [match, side], the winner first.

A history is two stretches. The finished seasons are worked through once, and the rest goes on from their state.

A timeline may end in probes: coming matches, and ones of a player against nobody. They change no rating,
so the code that describes a player before a real match also describes the player today, on any surface.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from shared.memo import remembered
from tennis_assets.matches.rounds import MAIN_DRAW
from tennis_assets.matches.timing import tour_clock
from tennis_assets.pricing import SURFACES
from tennis_assets.ratings.ledger import Carry, Ledger
from tennis_assets.ratings.roster import YEAR, roster
from tennis_assets.sides import SIDES, numbers

c = pl.col

Work = Callable[..., dict[str, pl.DataFrame]]
MATCHES_AT_ONCE = 350_000  # which bounds the memory that a long history takes
USUAL_AGE = 23.0
OPEN_FOR = timedelta(weeks=5)  # after a year's end, while its last results come in
FURTHEST_FIXTURE = timedelta(days=5)  # after the probes' day; players will have played again before a later one
NO_RANKS = c("source").is_in(["espn", "plain"]) & c("winner_rank").is_null() & c("loser_rank").is_null()
# Row numbers shift as files grow, and would make finished seasons look new. No rating reads the others.
UNREAD = ("listing", "score", "exact", "earliest", "detailed_on", "^.*_(hand|points|aces|odds)$")


@dataclass(frozen=True)
class Timeline:
    matches: pl.DataFrame
    players: pl.DataFrame
    """The roster. A player's number is its row."""
    carry: Carry = field(default_factory=Carry)

    @classmethod
    def of(cls, matches: pl.DataFrame) -> "Timeline":
        return cls(matches, roster(matches))

    def column(self, value: pl.Expr | pl.Series) -> np.ndarray:
        """Something about each match, shaped [match, 1] so that it broadcasts over the sides."""
        return self.matches.with_columns(value=value)["value"].to_numpy()[:, None]

    def sides(self, fact: str) -> np.ndarray:
        """A number for each side, NaN where it is unknown."""
        return self.matches.select(c(f"{side}_{fact}").cast(pl.Float64) for side in SIDES).to_numpy(order="c")

    def key(self, text: pl.Expr | pl.Series) -> np.ndarray:
        """A lasting number for each distinct text, the same on both sides."""
        return self.column(text.cast(pl.String).hash().reinterpret(signed=True)).repeat(2, axis=1)

    def trait(self, value: pl.Expr) -> np.ndarray:
        """Something lasting about each side, from the roster."""
        return self.players.select(value).to_series().to_numpy()[self.who]

    def ledger(self, name: str, keys: np.ndarray, counts: ArrayLike, recall: int = 0) -> Ledger:
        return Ledger.of(name, self.carry, keys, counts, self.day, recall)

    def earlier(self, name: str) -> Ledger:
        """Each side's own matches that were actually played."""
        return replace(self._earlier, name=name)

    @cached_property
    def _earlier(self) -> Ledger:
        return self.ledger("played", self.who, self.played)

    @cached_property
    def who(self) -> np.ndarray:
        return numbers(self.matches, self.players["id"])

    @cached_property
    def day(self) -> np.ndarray:
        return self.column(c("day").cast(pl.Int32).cast(pl.Float64))

    @cached_property
    def played(self) -> np.ndarray:
        return self.column(c("finish").is_in(["completed", "retired"]))

    @cached_property
    def completed(self) -> np.ndarray:
        return self.column(c("finish") == "completed")

    @cached_property
    def probe(self) -> np.ndarray:
        return self.column(c("finish") == "probe")

    @cached_property
    def won(self) -> np.ndarray:
        return np.broadcast_to([1.0, 0.0], self.who.shape)

    @cached_property
    def games(self) -> np.ndarray:
        return np.nan_to_num(self.sides("games"))

    @cached_property
    def absence(self) -> np.ndarray:
        """Days since each side's last match on which others were playing."""
        clock = tour_clock(self.matches["day"])[:, None]
        return np.maximum(clock - self.earlier("absence").last(clock, np.inf), 0)

    @cached_property
    def age(self) -> np.ndarray:
        return np.nan_to_num((self.day - self.trait(c("born").cast(pl.Int32))) / YEAR, nan=USUAL_AGE)

    @cached_property
    def rank(self) -> np.ndarray:
        """As listed for this match or, where its source has none, at the last that did."""
        listed, unlisted = self.sides("rank"), self.probe | self.column(NO_RANKS.fill_null(False))
        return np.where(unlisted, self.ledger("rank", self.who, self.played & ~unlisted).last(listed), listed)


class Settled(NamedTuple):
    """The matches of finished seasons, worked through."""

    length: int
    results: dict[str, pl.DataFrame]
    players: pl.DataFrame
    closing: dict[str, np.ndarray]

    def resumed(self, matches: pl.DataFrame) -> Timeline:
        """The rest of the history that these began."""
        rest = matches[self.length :]
        return Timeline(rest, roster(rest, self.players), Carry(self.closing))


def settled(matches: pl.DataFrame, work: Work, *arguments: Any) -> Settled:
    """`work(timeline, *arguments)` on the finished seasons, which a later run finds done."""
    late = pl.max_horizontal("known_on", "detailed_on").dt.year() >= (c("known_on").max() - OPEN_FOR).dt.year()
    return remembered(_settle, matches[: matches.select(late.arg_max()).item()].drop(UNREAD), work, *arguments)


def _settle(matches: pl.DataFrame, work: Work, *arguments: Any) -> Settled:
    players, parts = roster(matches), []
    closing: dict[str, np.ndarray] = {}
    for start in range(0, max(matches.height, 1), MATCHES_AT_ONCE):
        opening, closing = closing, {}
        line = Timeline(matches.slice(start, MATCHES_AT_ONCE), players, Carry(opening, closing))
        parts.append(work(line, *arguments))
    results = {name: pl.concat(part[name] for part in parts) for name in parts[0]}
    return Settled(matches.height, results, players, closing)


def with_probes(line: Timeline, league: str, ids: pl.Series, day: date, fixtures: pl.DataFrame | None) -> Timeline:
    """Add a probe on `day` for each of these players on each surface, and then one for each fixture, side a first."""
    probes = (
        ids.to_frame("winner_id")
        .join(pl.DataFrame({"surface": SURFACES}), how="cross", maintain_order="left_right")
        .with_columns(
            league=pl.lit(league),
            loser_id="winner_id",
            date=day,
            day=day,
            level=pl.lit("tour"),
            round=pl.lit("R1"),
            stage=MAIN_DRAW + 1,
            best_of=3,
        )
    )
    if fixtures is not None:
        sides = {
            f"{side}_{fact}": f"{ab}_{fact}" for side, ab in zip(SIDES, "ab", strict=True) for fact in ("id", "entry")
        }
        conditions = ("league", "event_id", "event", "level", "surface", "best_of", "round", "stage", "date")
        coming = fixtures.select(*conditions, **sides, day=c("date").clip(upper_bound=day + FURTHEST_FIXTURE))
        probes = pl.concat([probes, coming.cast({pl.Categorical: pl.String})], how="diagonal_relaxed")
    probes = probes.with_columns(finish=pl.lit("probe"))
    probes = probes.cast({name: line.matches.schema[name] for name in probes.columns})
    return replace(line, matches=pl.concat([line.matches, probes], how="diagonal", rechunk=True))
