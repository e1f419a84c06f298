"""Following each player through appearances that are in order of play, a day's games at a time."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl

from nba_assets.settings import Memory

c = pl.col


def numbered(rows: pl.DataFrame) -> pl.DataFrame:
    """Add each row's `place`, and a number for each player, `person`: the place of his first appearance."""
    placed = rows.with_columns(place=pl.int_range(pl.len()))
    return placed.with_columns(person=c("place").first().over("player_id"))


@dataclass(frozen=True)
class Careers:
    previous: np.ndarray
    """The row of the player's last appearance, or -1."""
    summers: np.ndarray
    """How many have passed since then."""
    moved: np.ndarray
    steps: list[slice]
    """Whole games in which nobody appears twice, so that they can be worked through together."""

    @classmethod
    def of(cls, box: pl.DataFrame) -> "Careers":
        """From `numbered` rows."""

        def last(name: str) -> pl.Expr:
            return c(name).gather(c("previous"))

        rows = box.with_columns(previous=c("place").shift().over("person"), game=c("game_id").rle_id())
        twice_a_day = c("game").is_in(c("game").filter(last("date") == c("date")).implode())
        *columns, starts = rows.select(
            c("previous").fill_null(-1),
            (c("season") - last("season")).fill_null(0),
            (c("team_id") != last("team_id")).fill_null(False),
            c("date").is_first_distinct() | (c("game").is_first_distinct() & twice_a_day),
        )
        previous, summers, moved = (column.to_numpy() for column in columns)
        return cls(previous, summers, moved, [slice(*ends) for ends in pairwise([*starts.arg_true(), box.height])])

    def before(self, values: np.ndarray, at_first: float = 0.0) -> np.ndarray:
        """Each player's value at his last appearance."""
        return np.append(values, at_first)[self.previous]

    def rates(self, amounts: np.ndarray, exposure: np.ndarray, memory: Memory) -> np.ndarray:
        """Each player's decayed `amounts`, a row of them or several, per unit of `exposure`, and shrunk to zero."""
        kept = (1 - memory.forgets) * np.where(self.summers, memory.summer, 1) * np.where(self.moved, memory.move, 1)
        sums = np.zeros((len(np.atleast_2d(amounts)) + 1, len(exposure) + 1))  # the last column is a newcomer's past
        sums[:-1, :-1], sums[-1, :-1] = amounts, exposure
        for rows in self.steps:
            sums[:, rows] += kept[rows] * sums.take(self.previous[rows], axis=1)
        sums[:-1] /= sums[-1] + memory.prior
        return sums[:-1, :-1].reshape(amounts.shape)
