"""From ratings to ranks."""

from datetime import date, timedelta

import polars as pl

WEEK = timedelta(days=7)


def weeks_before(as_of: date, weeks: int) -> list[date]:
    """`as_of` and the same weekday in earlier weeks, oldest first."""
    return [as_of - back * WEEK for back in range(weeks, -1, -1)]


def rank(now: pl.DataFrame, week_ago: pl.DataFrame) -> pl.DataFrame:
    """Order `now` by `rating`, and add `rank`, `previous_rank` and `movement`. Both frames have `id` and `rating`."""

    def places(ratings: pl.DataFrame, name: str) -> pl.DataFrame:
        # Rounding first, so that the last bit of a float cannot break a tie differently on another machine.
        ordered = ratings.sort(pl.col("rating").round(6), "id", descending=[True, False])
        return ordered.with_columns(pl.int_range(1, pl.len() + 1, dtype=pl.Int32).alias(name))

    before = places(week_ago, "previous_rank").select("id", "previous_rank")
    ranked = places(now, "rank").join(before, on="id", how="left", maintain_order="left")
    return ranked.with_columns(movement=pl.col("previous_rank") - pl.col("rank"))
