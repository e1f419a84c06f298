"""The graph that the other modules add to."""

import polars as pl

from nba_assets import NBA, SPORT
from nba_assets.sources import FEEDS, LAYOUTS
from shared.orchestration.graph import Graph

LEAGUE = NBA.name
graph = Graph(
    SPORT,
    LAYOUTS,
    FEEDS,
    published=[
        "player_values",
        "elastic_rankings",
        "elastic_predictions",
        "elastic_coefficients",
        "archetypes",
        "player_archetypes",
    ],
    state=["team_ratings", "rosters"],
)


def in_league(*frames: pl.DataFrame) -> tuple[pl.DataFrame, ...]:
    return tuple(frame.with_columns(league=pl.lit(LEAGUE)) for frame in frames)
