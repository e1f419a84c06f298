"""A match has a winner and a loser, and every fact about a player is a pair of columns."""

from collections.abc import Callable, Sequence

import numpy as np
import polars as pl

SIDES = ("winner", "loser")
A_WON = pl.col("winner_id") < pl.col("loser_id")
"""Side a is the lower id, which says nothing of the result."""
SEASON = (pl.col("date") + pl.duration(days=7)).dt.year()
"""An event that starts in the last days of December opens the next season."""


def appearances(
    matches: pl.DataFrame, *facts: str, keep: Sequence[str] = (), where: pl.Expr | None = None
) -> pl.DataFrame:
    """Two rows a match, in the same order and the winner's first, with `facts` under their bare names."""
    rows = pl.concat(
        matches.select(*keep, *(pl.col(f"{side}_{fact}").alias(fact) for fact in facts), won=side == "winner")
        for side in SIDES
    )
    order = np.arange(rows.height, dtype=np.uint32).reshape(2, -1).T.ravel()
    return rows[order if where is None else order[rows.select(where).to_series().to_numpy()[order]]]


def numbers(matches: pl.DataFrame, ids: pl.Series) -> np.ndarray:
    """Each side's place among `ids`, by [match, side]."""
    places = pl.col("winner_id", "loser_id").cast(pl.Enum(ids)).to_physical().cast(pl.Int64)
    return matches.select(places).to_numpy(order="c", writable=True)


def for_both(expression: Callable[[str], pl.Expr], fact: str) -> list[pl.Expr]:
    """`expression(side)` for each side, named `<side>_<fact>`."""
    return [expression(side).alias(f"{side}_{fact}") for side in SIDES]


def by_side(fact: str) -> dict[str, pl.Expr]:
    """`winner_<fact>` and `loser_<fact>` as `a_<fact>` and `b_<fact>`."""
    winner, loser = (pl.col(f"{side}_{fact}") for side in SIDES)
    return {
        f"a_{fact}": pl.when(A_WON).then(winner).otherwise(loser),
        f"b_{fact}": pl.when(A_WON).then(loser).otherwise(winner),
    }


def a_less_b(matches: pl.DataFrame, rows: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """A function from values by [match, side] to side a's less side b's, for these rows."""
    sign = np.where(matches.select(A_WON).to_series().to_numpy()[rows], 1.0, -1.0)
    return lambda values: sign * np.subtract(*values.take(rows, axis=0).T, dtype=float)


def pairings(matches: pl.DataFrame, *keep: str, **more: pl.Expr) -> pl.DataFrame:
    """Matches as the shared tables list games."""
    return matches.select(
        "league", "event_id", *keep, season=SEASON, date="known_on", **by_side("id"), a_won=A_WON, **more
    )
