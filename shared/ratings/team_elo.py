"""Elo for teams that play in seasons, at home and away."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import polars as pl

from shared.memo import remembered
from shared.settings import setting


@dataclass(frozen=True)
class EloSettings:
    initial: float = setting(1500.0, "A new team's rating.")
    k: float = setting(20.0, "The most that one game can move a rating.", 0, 1000)
    home_advantage: float = setting(100.0, "What playing at home adds to a rating.", 0, 1000)
    carry_over: float = setting(
        0.75, "The share of its gap to a new team's rating that a team keeps over the summer.", 0, 1
    )


def team_elo(games: pl.DataFrame, settings: EloSettings) -> pl.DataFrame:
    """Add pre-game `home_elo`, `away_elo` and `p_home` to one league's games, which must be in order of play.

    Needs `season`, `home_id`, `away_id`, `neutral`, and `home_score` and `away_score`, null until played.
    """
    rated = games.select(
        "season", "home_id", "away_id",
        advantage=settings.home_advantage * ~pl.col("neutral"),
        score=((pl.col("home_score") - pl.col("away_score")).sign() + 1) / 2,
    )  # fmt: skip
    finished = rated["season"].arg_max() or 0  # the first game of the last season
    earlier, rating, seen = remembered(_play, rated[:finished], settings, {}, {})
    home_elo, away_elo, p_home = np.vstack([earlier, _play(rated[finished:], settings, rating, seen)[0]]).T
    return games.with_columns(home_elo=home_elo, away_elo=away_elo, p_home=p_home)


def _play(
    rated: pl.DataFrame, settings: EloSettings, ratings: dict[str, float], last_seasons: dict[str, int]
) -> tuple[np.ndarray, dict[str, float], dict[str, int]]:
    """A plain loop, which rates any league's history in less time than `elo` takes to load numba."""
    initial, k = settings.initial, settings.k
    rating, seen = defaultdict(lambda: initial, ratings), dict(last_seasons)
    before: list[float] = []
    for season, home, away, advantage, score in zip(*(column.to_list() for column in rated), strict=True):
        for team in (home, away):
            if seen.get(team, season) < season:
                rating[team] = initial + settings.carry_over * (rating[team] - initial)
            seen[team] = season
        first, second = rating[home], rating[away]
        expected = 1 / (1 + 10 ** ((second - first - advantage) / 400))
        before += first, second, expected
        if score is not None:
            rating[home], rating[away] = first + k * (score - expected), second - k * (score - expected)
    return np.reshape(before, (-1, 3)), dict(rating), seen
