import polars as pl

from handball_assets import SPORT
from shared.data import plain, tables
from shared.data.health import known_at
from shared.evaluation.tracking import Fit, Tracker
from shared.evaluation.walk_forward import forecast_report, walk_forward
from shared.orchestration.graph import Fits, Graph
from shared.ratings import margin_model
from shared.ratings.kalman import FilterSettings

graph = Graph(SPORT, [plain.RESULTS])
IN_GOALS = FilterSettings(margin_variance=22, surprise_cap=12, daily_variance=0.01, summer_variance=2)


@graph.tables("clean", games=tables.TeamGames, outcomes=tables.Outcomes)
def cleaned(source_files: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Every game in the files, once."""
    games = plain.once_each(plain.read_results(source_files, season_starts=8)).with_columns(league=pl.lit("handball"))
    return games, margin_model.outcomes(games)


@graph.tables("ratings", features=margin_model.RatedGames, rating_history=tables.RatingHistory)
def rated(
    games: pl.DataFrame, edition_dates: pl.DataFrame, settings: FilterSettings = IN_GOALS
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Ratings before each game, and week by week, from the results known at the edition's date."""
    known = known_at(games, edition_dates, results=["home_score", "away_score"])
    return margin_model.rate(known, edition_dates["as_of"].item(), settings)


@graph.model
def champion(features: pl.DataFrame, tracker: Tracker) -> list[Fit]:
    """Turns an expected margin into a chance of winning."""
    played = margin_model.outcomes(features)

    def report(model: margin_model.WinCurve):
        return forecast_report(played, model.predict(played))

    return [tracker.fit("champion", "handball", margin_model.WinCurve.fit, played, report=report)]


@graph.table(tables.Rankings, "edition")
def rankings(features: pl.DataFrame, rating_history: pl.DataFrame) -> pl.DataFrame:
    """This season's teams, by rating."""
    return margin_model.rankings(features, rating_history)


@graph.table(tables.Predictions, "edition")
def predictions(features: pl.DataFrame, edition_dates: pl.DataFrame, champion: Fits) -> pl.DataFrame:
    """Every game still to be played."""
    ahead = features.filter(pl.col("date") >= edition_dates["as_of"].item())
    return ahead.with_columns(home_team_prob_win=champion["handball"].model.predict(ahead), home_margin="expected")


@graph.table(tables.Backtest, "backtest")
def backtest(features: pl.DataFrame, tracker: Tracker) -> pl.DataFrame:
    """Each season, forecast by a champion fitted on the earlier ones."""
    return walk_forward(tracker, "champion", "handball", margin_model.outcomes(features), margin_model.WinCurve.fit)
