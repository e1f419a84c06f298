"""The Elastic rankings, by expected wins, and their chart."""

import polars as pl

from nba_assets.elastic.features import PARTS
from nba_assets.franchises import teams
from nba_assets.schedule import last_season
from nba_assets.season.table import place_by, with_records

c = pl.col


def elastic_rankings(forecasts: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    """Each team's win rates, and the mean parts of its log-odds over the rest of the last regular season in `games`."""
    regular, season = forecasts.filter(stage="regular"), last_season(games)
    home = regular.select(*PARTS, team_id="home_id", future_win_rate="home_team_prob_win")
    away = regular.select(-c(list(PARTS)), team_id="away_id", future_win_rate=1 - c("home_team_prob_win"))
    future = (
        home.vstack(away).group_by("team_id").agg(c(*PARTS, "future_win_rate").mean().round(9), games_future=pl.len())
    )
    return (
        with_records(teams(season), season)
        .join(future, on="team_id", how="left", maintain_order="left")
        .with_columns(c("games_future").fill_null(0), games_played=c("wins") + c("losses"), id="team_id", name="team")
        .with_columns(
            ytd_win_rate=c("wins") / c("games_played"),
            season_win_rate=(c("wins") + c("future_win_rate").fill_null(0) * c("games_future"))
            / (c("games_played") + c("games_future")),
        )
        .fill_nan(None)
        .with_columns(rank=place_by("season_win_rate"))
        .sort("rank", nulls_last=True)
    )


def parts_chart(rankings: pl.DataFrame) -> bytes | None:
    """Stacked bars of what drives each team's forecasts. None once the regular season is over."""
    from shared.evaluation.quick_plots import bar_chart

    bars = {name: parts for name, *parts in rankings.drop_nulls("roster").head(40).select("name", *PARTS).rows()}
    title, axis = "What drives the Elastic forecasts", "Mean log-odds of winning a remaining game"
    return bar_chart(title, bars, axis, [part.capitalize() for part in PARTS]) if bars else None
