"""The Elastic rankings, refitted for each edition."""

from dataclasses import dataclass

import polars as pl

from nba_assets.assets.wiring import LEAGUE, graph, in_league
from nba_assets.elastic import archetypes, features, model, rankings
from nba_assets.franchises import teams
from nba_assets.players.roster import PlayerData, roster
from nba_assets.tables import inputs, outputs
from shared.evaluation.tracking import Fit, Report, Tracker
from shared.orchestration.graph import Fits


@dataclass(frozen=True)
class ElasticSettings:
    l1_ratio: float = 0.5


@graph.tables(
    "features",
    elastic_features=inputs.ElasticFeatures,
    archetypes=outputs.ArchetypeProfiles,
    player_archetypes=outputs.PlayerArchetypes,
)
def elastic_inputs(
    elo: pl.DataFrame,
    player_form: pl.DataFrame,
    attendance: pl.DataFrame,
    injury_reports: pl.DataFrame,
    roster_lists: pl.DataFrame,
    edition_dates: pl.DataFrame,
    tracker: Tracker,
) -> tuple[pl.DataFrame, ...]:
    as_of, season = edition_dates["as_of"].item(), elo["season"][-1]
    data = PlayerData(player_form, attendance, injury_reports, roster_lists).known_on(as_of)
    kinds = tracker.fit(
        "archetypes",
        LEAGUE,
        archetypes.fit_archetypes,
        archetypes.training_rows(data.form, season),
        params={"clusters": archetypes.COUNT},
        report=lambda fitted: Report({"archetypes": len(fitted.centres)}),
    ).model
    players = roster(data, elo, season, as_of)
    assigned = players.with_columns(archetype=kinds.predict(players) + 1)
    return in_league(
        features.elastic_features(elo, teams(elo), data, kinds, players), archetypes.describe(kinds, assigned), assigned
    )


@graph.model
def elastic(elastic_features: pl.DataFrame, tracker: Tracker, settings: ElasticSettings) -> list[Fit]:
    """An elastic-net logistic model of this season and the three before, with its penalty cross-validated."""
    games = model.training_games(elastic_features)
    return [
        tracker.fit(
            "elastic",
            LEAGUE,
            lambda rows: model.fit_elastic(rows, settings.l1_ratio),
            games,
            params=settings,
            report=model.elastic_report,
        )
    ]


@graph.tables(
    "edition",
    elastic_predictions=outputs.ElasticPredictions,
    elastic_rankings=outputs.ElasticRankings,
    elastic_coefficients=outputs.ElasticCoefficients,
)
def elastic_forecast(elastic: Fits, elastic_features: pl.DataFrame, elo: pl.DataFrame) -> tuple[pl.DataFrame, ...]:
    fitted, season = elastic[LEAGUE].model, elo.filter(season=elo["season"][-1])
    games = model.forecasts(fitted, elastic_features)
    return in_league(
        games.join(season.select("game_id", "home_team", "away_team"), on="game_id", maintain_order="left"),
        rankings.elastic_rankings(games, teams(season), season),
        model.coefficients(fitted),
    )


@graph.chart
def elastic_parts(elastic_rankings: pl.DataFrame) -> bytes | None:
    return rankings.parts_chart(elastic_rankings)
