"""The champion, and the forecasts that are published from it every day."""

from datetime import date

import polars as pl

from nba_assets import NBA, ratings, totals
from nba_assets.assets.graph import graph
from nba_assets.champion import champion_report, fit_champion, with_inputs
from nba_assets.franchises import current_spellings
from nba_assets.players.published import with_absentees
from nba_assets.season.table import season_odds
from nba_assets.settings import ChampionSettings, OutlookSettings, SimulationSettings
from nba_assets.study.features import study_features
from nba_assets.tables import outputs
from shared.data import tables
from shared.data.sides import PLAYED
from shared.evaluation.tracking import Fit, Tracker
from shared.orchestration.graph import Fits
from shared.ratings.pricing import with_scores
from shared.ratings.team_elo import EloSettings, team_elo
from shared.ratings.totals import TotalsSettings


@graph.table(outputs.Elo, "ratings")
def elo(known_games: pl.DataFrame, elo_settings: EloSettings) -> pl.DataFrame:
    """The known games, with Elo ratings from before each."""
    return team_elo(known_games, elo_settings)


@graph.table(outputs.Features, "features")
def features(elo: pl.DataFrame, known_team_box: pl.DataFrame) -> pl.DataFrame:
    """What the classifiers know before each game: Elo, the season's record, rest and recent box scores."""
    return study_features(elo, known_team_box)


@graph.model
def champion(
    known_games: pl.DataFrame,
    known_lineups: pl.DataFrame,
    as_of: date,
    tracker: Tracker,
    champion_settings: ChampionSettings,
) -> Fit:
    """A Kalman filter on margins, over the teams, the schedule and the traits of those who play."""
    return tracker.fit(
        "champion",
        NBA.name,
        lambda inputs: fit_champion(inputs, champion_settings, ratings.history_days(inputs, as_of)),
        with_inputs(known_games, known_lineups),
        params={"filter": champion_settings, "as_of": as_of},
        report=champion_report,
    )


@graph.table(outputs.Rosters, "edition")
def rosters(champion: Fits, known_squads: pl.DataFrame, outlook_settings: OutlookSettings) -> pl.DataFrame:
    """Current players, with all that pricing needs of them."""
    return ratings.player_ratings(champion[NBA.name].model, known_squads, outlook_settings)


@graph.tables(
    "edition",
    team_ratings=outputs.TeamRatings,
    season_games=outputs.SeasonGames,
    playoff_ratings=outputs.PlayoffRatings,
)
def outlook(
    champion: Fits, rosters: pl.DataFrame, known_games: pl.DataFrame, outlook_settings: OutlookSettings
) -> dict[str, pl.DataFrame]:
    model = champion[NBA.name].model
    return ratings.outlook(model, rosters, known_games, model.today, outlook_settings)


@graph.tables("edition", scoring=tables.Scoring, margin_shape=tables.MarginShape)
def total_points(
    champion: Fits,
    known_games: pl.DataFrame,
    known_team_box: pl.DataFrame,
    known_lineups: pl.DataFrame,
    known_squads: pl.DataFrame,
    totals_settings: TotalsSettings,
) -> dict[str, pl.DataFrame]:
    """What each team adds to its games' totals, and how often each margin happens."""
    model = champion[NBA.name].model
    games = known_games.with_columns(expected=pl.Series(model.margins, dtype=pl.Float64).fill_nan(None))
    lineups = totals.with_next_lineups(known_lineups, known_squads, model.today)
    return totals.game_totals(games, known_team_box, lineups, model.today, totals_settings).tables


@graph.table(outputs.Predictions, "edition")
def predictions(season_games: pl.DataFrame, scoring: pl.DataFrame, rosters: pl.DataFrame) -> pl.DataFrame:
    """The champion's forecast of every known game to come, with its score and who is assumed out."""
    to_come = season_games.filter(~PLAYED).with_columns(postseason=pl.col("stage") != "regular")
    return with_scores(with_absentees(to_come, rosters), scoring)


@graph.tables("edition", title_odds=outputs.TitleOdds, series_odds=outputs.SeriesOdds)
def simulation(
    team_ratings: pl.DataFrame,
    season_games: pl.DataFrame,
    playoff_ratings: pl.DataFrame,
    simulation_settings: SimulationSettings,
) -> dict[str, pl.DataFrame]:
    return season_odds(team_ratings, season_games, playoff_ratings, simulation_settings)


@graph.table(tables.Spellings, "edition")
def spellings(known_games: pl.DataFrame) -> pl.DataFrame:
    """The names that this season's teams go by."""
    return current_spellings(known_games)
