"""From the known games to what an edition publishes."""

from datetime import date
from functools import partial

import polars as pl

from cfb_assets import ratings
from cfb_assets.assets.graph import graph
from cfb_assets.champion import Champion
from cfb_assets.pricing import forecasts
from cfb_assets.rankings import blend_ratings, rank_teams
from cfb_assets.season.committee import judged_seasons
from cfb_assets.settings import ChampionSettings, EvidenceSettings
from cfb_assets.spellings import team_spellings
from cfb_assets.tables import teams as tables
from cfb_assets.teams import selection_date
from shared.data.tables import MarginShape, RatingHistory, Scoring, Spellings
from shared.evaluation.tracking import Fit, Report, Tracker
from shared.evaluation.walk_forward import last_season_report
from shared.orchestration.graph import Fits
from shared.publishing.editions import Edition
from shared.ratings.kalman import FilterSettings
from shared.ratings.margin_model import HISTORY_WEEKS, outcomes
from shared.ratings.movement import Movement, explain, game_parts, week_ago
from shared.ratings.pricing import with_offence_and_defence
from shared.ratings.ranking import weeks_before
from shared.ratings.team_elo import EloSettings, team_elo
from shared.ratings.totals import TotalsSettings

c = pl.col


@graph.table(tables.Elo, "ratings")
def elo(known_games: pl.DataFrame, elo_settings: EloSettings) -> pl.DataFrame:
    """Chronological Elo, before each game."""
    return team_elo(known_games, elo_settings)


@graph.tables(
    "features",
    features=tables.Features,
    weekly_ratings=tables.WeeklyRatings,
    selection_ratings=tables.SelectionRatings,
    scoring=Scoring,
    margin_shape=MarginShape,
)
def filtered_ratings(
    known_games: pl.DataFrame,
    known_play_margins: pl.DataFrame,
    known_rosters: pl.DataFrame,
    known_adjustments: pl.DataFrame,
    as_of: date,
    filter_settings: FilterSettings,
    evidence_settings: EvidenceSettings,
    totals_settings: TotalsSettings,
) -> dict[str, pl.DataFrame]:
    """The filters of margins and of totals, run over the known games."""
    games = ratings.with_evidence(known_games, known_play_margins, evidence_settings)
    weeks, picked = weeks_before(as_of, HISTORY_WEEKS), [selection_date(year) for year in judged_seasons(games)]
    days = sorted({*weeks, *picked})
    features, dated = ratings.rate(games, known_rosters, known_adjustments, days, filter_settings, evidence_settings)
    totals = ratings.team_totals(features, as_of, totals_settings)
    return totals.tables | {
        "features": features.join(
            totals.games.select("game_id", expected_total="total"), on="game_id", how="left", maintain_order="left"
        ),
        "weekly_ratings": dated.filter(c("date").is_in(weeks)),
        "selection_ratings": dated.filter(c("date").is_in(picked)),
    }


@graph.model
def champion(features: pl.DataFrame, league: str, champion_settings: ChampionSettings, tracker: Tracker) -> Fit:
    """Blends scores and plays into a margin and a chance of winning, as earlier seasons advise."""
    # Rounded, so that a new team, which stirs the filter's last digits, does not ask for a new fit.
    inputs = c(*champion_settings.priors, "deviation").cast(float).round(3)
    earlier = outcomes(features.filter(c("season") < c("season").max()))
    earlier = earlier.select("season", "between_fbs", "margin", "a_won", inputs)
    train = partial(Champion.fit, settings=champion_settings)

    def report(model: Champion) -> Report:
        return Report(model.weights) | last_season_report(earlier.filter("between_fbs"), train)

    return tracker.fit("champion", league, train, earlier, params=champion_settings, report=report)


@graph.tables("edition", team_ratings=tables.TeamRatings, rating_history=RatingHistory)
def blended_ratings(
    weekly_ratings: pl.DataFrame, known_teams: pl.DataFrame, champion: Fits, league: str, as_of: date
) -> dict[str, pl.DataFrame]:
    """The champion's ratings of the FBS teams, week by week."""
    history = blend_ratings(weekly_ratings, champion[league].model)
    return {
        "team_ratings": history.filter(date=as_of),
        "rating_history": history.filter(c("id").is_in(known_teams["id"].implode())),
    }


@graph.table(tables.Rankings, "edition")
def rankings(
    team_ratings: pl.DataFrame,
    rating_history: pl.DataFrame,
    known_games: pl.DataFrame,
    team_efficiency: pl.DataFrame,
    scoring: pl.DataFrame,
    as_of: date,
) -> pl.DataFrame:
    """FBS teams by the champion's rating."""
    ranked = rank_teams(team_ratings, rating_history, known_games, team_efficiency, as_of)
    return with_offence_and_defence(ranked, scoring)


@graph.table(Movement, "edition")
def movement(
    rankings: pl.DataFrame,
    title_odds: pl.DataFrame,
    rating_history: pl.DataFrame,
    features: pl.DataFrame,
    champion: Fits,
    league: str,
    as_of: date,
    last_week: Edition | None,
) -> pl.DataFrame:
    """Why each rating moved in the last week."""
    games = game_parts(features.with_columns(expected=champion[league].model.margin), as_of)
    now = rankings.join(title_odds.select("id", "playoffs", "title"), on="id", how="left")
    return explain(now, week_ago(rating_history, as_of, last_week), games)


@graph.table(tables.Predictions, "edition")
def predictions(features: pl.DataFrame, scoring: pl.DataFrame, champion: Fits, league: str) -> pl.DataFrame:
    """Every known game still to be played this season."""
    return forecasts(features, champion[league].model, scoring)


@graph.table(Spellings, "edition")
def spellings(known_games: pl.DataFrame) -> pl.DataFrame:
    """The names that teams have gone by."""
    return team_spellings(known_games)
