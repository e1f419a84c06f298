"""What an edition publishes."""

import polars as pl

from cfb_assets import LEAGUE, tables
from cfb_assets.assets.graph import graph
from cfb_assets.teams import checks
from cfb_assets.teams.rankings import blend_ratings, rank_teams
from cfb_assets.teams.spellings import team_spellings
from shared.data.health import as_findings
from shared.data.tables import Findings, RatingHistory, Spellings
from shared.orchestration.graph import Fits

c = pl.col


@graph.table(Findings, "edition")
def findings(games: pl.DataFrame, play_margins: pl.DataFrame, edition_dates: pl.DataFrame) -> pl.DataFrame:
    """Weeks without results, and games without plays."""
    return as_findings({LEAGUE: checks.examine(games, play_margins["game_id"], edition_dates["as_of"].item())})


@graph.tables(
    "edition",
    rankings=tables.Rankings,
    rating_history=RatingHistory,
    team_ratings=tables.TeamRatings,
    spellings=Spellings,
)
def ranked(
    weekly_ratings: pl.DataFrame,
    known_games: pl.DataFrame,
    plays: pl.DataFrame,
    epa: pl.DataFrame,
    champion: Fits,
    edition_dates: pl.DataFrame,
) -> tuple[pl.DataFrame, ...]:
    """The teams' ratings week by week, and the names that they have gone by."""
    as_of = edition_dates["as_of"].item()
    history = blend_ratings(weekly_ratings, known_games, champion[LEAGUE].model)
    season = plays.filter(season=known_games["season"].max())
    valued = season.join(epa, on=["game_id", "game_row_number"], maintain_order="left")
    names = team_spellings(known_games).with_columns(league=pl.lit(LEAGUE))
    return rank_teams(history, known_games, valued, as_of), history.filter("fbs"), history.filter(date=as_of), names


@graph.table(tables.Predictions, "edition")
def predictions(features: pl.DataFrame, champion: Fits) -> pl.DataFrame:
    """Every known game still to be played this season."""
    ahead, model = features.filter(c("margin").is_null()), champion[LEAGUE].model
    return ahead.with_columns(
        home_team_prob_win=model.predict(ahead),
        home_margin=model.margin,
        margin_sd=model.variance(c("deviation") ** 2).sqrt(),
    )


@graph.chart
def offense_and_defense(rankings: pl.DataFrame) -> bytes | None:
    """Each team's adjusted EPA, on offence and on defence."""
    from cfb_assets.plays.charts import efficiency_chart

    teams = rankings.drop_nulls("net_epa")
    return efficiency_chart(teams) if teams.height else None
