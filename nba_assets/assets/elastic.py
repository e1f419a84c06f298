"""The Elastic rankings, refitted for each edition."""

import polars as pl

from nba_assets import NBA
from nba_assets.assets.graph import graph
from nba_assets.elastic import archetypes as kinds
from nba_assets.elastic import features, model, rankings
from nba_assets.settings import ElasticSettings
from nba_assets.tables import outputs
from shared.evaluation.tracking import Fit, Report, Tracker
from shared.orchestration.graph import Fits


@graph.tables(
    "features",
    elastic_features=outputs.ElasticFeatures,
    archetypes=outputs.ArchetypeProfiles,
    player_archetypes=outputs.PlayerArchetypes,
)
def elastic_inputs(
    elo: pl.DataFrame,
    known_form: pl.DataFrame,
    known_attendance: pl.DataFrame,
    known_squads: pl.DataFrame,
    tracker: Tracker,
) -> dict[str, pl.DataFrame]:
    fitted = tracker.fit(
        "archetypes",
        NBA.name,
        kinds.fit_archetypes,
        kinds.training_rows(known_form, elo["season"][-1]),
        params={"clusters": kinds.COUNT},
        report=lambda fitted: Report({"archetypes": len(fitted.centres)}),
    ).model
    assigned = known_squads.with_columns(archetype=fitted.predict(known_squads) + 1)
    return {
        "elastic_features": features.elastic_features(elo, known_form, known_attendance, fitted, known_squads),
        "archetypes": kinds.describe(fitted, assigned),
        "player_archetypes": assigned,
    }


@graph.model
def elastic(elastic_features: pl.DataFrame, tracker: Tracker, elastic_settings: ElasticSettings) -> Fit:
    """An elastic-net logistic model of this season and the three before, with its penalty cross-validated."""
    return tracker.fit(
        "elastic",
        NBA.name,
        lambda rows: model.fit_elastic(rows, elastic_settings),
        model.training_games(elastic_features),
        params=elastic_settings,
        report=model.elastic_report,
    )


@graph.tables(
    "edition",
    elastic_predictions=outputs.ElasticPredictions,
    elastic_rankings=outputs.ElasticRankings,
    elastic_coefficients=outputs.ElasticCoefficients,
)
def elastic_outputs(
    elastic: Fits, elastic_features: pl.DataFrame, known_games: pl.DataFrame
) -> dict[str, pl.DataFrame]:
    fitted, names = elastic[NBA.name].model, known_games.select("game_id", "home_team", "away_team")
    forecasts = model.forecasts(fitted, elastic_features)
    return {
        "elastic_predictions": forecasts.join(names, on="game_id", maintain_order="left"),
        "elastic_rankings": rankings.elastic_rankings(forecasts, known_games),
        "elastic_coefficients": model.coefficients(fitted),
    }


@graph.chart
def elastic_parts(elastic_rankings: pl.DataFrame) -> bytes | None:
    return rankings.parts_chart(elastic_rankings)
