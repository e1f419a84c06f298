"""Which scores really happened, by whom and for how much, given that they have to add up to the final score."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import polars as pl

from cfb_assets.plays.cleaning.sequence import GAME

c = pl.col
Score = tuple[int, int]
"""Home points, away points."""

_WORTH = {"touchdown": (7, 6, 8), "field_goal": (3,), "safety": (2,), "returned_try": (2,)}


class Claim(NamedTuple):
    """A row that says someone scored, with the scoreboard on that row and on the next."""

    game: int
    entry: int
    claim: str
    claim_points: int
    by_home: bool
    home_board: int
    away_board: int
    next_home_board: int
    next_away_board: int
    half: int
    ends_level: bool
    home_final: int
    away_final: int


def settle(rows: pl.DataFrame) -> pl.DataFrame:
    """Add the `home_points` and `away_points` scored on each row, and `adds_up` for regulation and for overtime."""
    rows = rows.with_row_index("entry").with_columns(ends_level=((c("half") == 3).any().over(GAME) & (c("half") < 3)))
    claims = (
        rows.lazy()
        .with_columns(
            c("home_board", "away_board").shift(-1, fill_value=-1).over(GAME).name.prefix("next_"),
            by_home=c("offense_is_home") == c("claim_by_offense"),
        )
        .drop_nulls(["claim", "by_home"])
    )
    entries: list[tuple[int, int, int]] = []
    for _, game in groupby(
        map(Claim._make, claims.select(Claim._fields).collect().iter_rows()), key=lambda claim: claim.game
    ):
        total = (0, 0)
        for _, part in groupby(game, key=lambda claim: claim.half == 3):
            listed = list(part)
            total, reading = _best_reading(listed, total)
            entries += [(claim.entry, *points) for claim, points in zip(listed, reading, strict=True)]
    schema = {"entry": pl.UInt32, "home_points": pl.Int64, "away_points": pl.Int64}
    home, away = (c(name).cum_sum().over(GAME) for name in ("home_points", "away_points"))
    level = (home == away) & (home <= pl.min_horizontal("home_final", "away_final"))
    final = (home == c("home_final")) & (away == c("away_final"))
    scored = pl.DataFrame(entries, schema, orient="row")
    points = rows.select("entry").join(scored, on="entry", how="left", maintain_order="left")
    return (
        rows.with_columns(points.fill_null(0))
        .with_columns(adds_up=pl.when("ends_level").then(level).otherwise(final))
        .with_columns(c("adds_up").last().over(GAME, "ends_level"))
        .drop("entry")
    )


def _best_reading(claims: list[Claim], start: Score) -> tuple[Score, list[Score]]:
    """The total, and each claim's points: of the readings that end right, the one with the fewest disagreements."""
    paths: dict[Score, tuple[int, list[Score]]] = {start: (0, [])}
    for claim in claims:
        extended: dict[Score, tuple[int, list[Score]]] = {}
        for (home, away), (cost, path) in paths.items():
            for points, disagreement in _readings(claim, home, away):
                total = (home + points[0], away + points[1])
                if total not in extended or cost + disagreement < extended[total][0]:
                    extended[total] = (cost + disagreement, [*path, points])
        paths = extended
    last = claims[-1]

    def misses(total: Score) -> bool:
        return total[0] != total[1] if last.ends_level else total != (last.home_final, last.away_final)

    best = min(paths, key=lambda total: (misses(total), paths[total][0]))
    return best, paths[best][1]


def _readings(claim: Claim, home: int, away: int) -> Iterator[tuple[Score, int]]:
    """The row's own words, and whatever else a scoreboard vouches for: another side or try, or no score at all."""
    said = (claim.claim_points, 0) if claim.by_home else (0, claim.claim_points)
    shown = [
        (claim.home_board - home, claim.away_board - away),
        (claim.next_home_board - home, claim.next_away_board - away),
    ]
    yield said, 0 if said in shown else 2
    for points in shown:
        if points != said and min(points) == 0 and max(points) in (0, *_WORTH[claim.claim]):
            yield points, 1
