"""The play-level models, and every known play valued by them. With too few plays, these are all empty."""

from collections.abc import Callable
from typing import Any

import polars as pl

from cfb_assets import LEAGUE, tables
from cfb_assets.assets.graph import graph
from cfb_assets.models.champions import PlayModels
from cfb_assets.models.multinomial import Multinomial
from cfb_assets.models.state import snaps_of
from cfb_assets.plays import training
from cfb_assets.plays.epa import value_as_published, value_plays
from shared.evaluation.tracking import Fit, Report, Tracker
from shared.orchestration.graph import Fits


@graph.tables("features", valued_games=tables.ValuedGames, training_games=tables.TrainingGames)
def games_with_plays(
    features: pl.DataFrame, lines: pl.DataFrame, play_margins: pl.DataFrame
) -> tuple[pl.DataFrame, ...]:
    """Cuts the plays to the edition's date."""
    known = training.games_with_plays(features, lines, play_margins)
    return known, training.training_games(known, features["season"][-1])


@graph.model
def multinomial(plays: pl.DataFrame, training_games: pl.DataFrame, tracker: Tracker) -> list[Fit]:
    """The published next-score model, with its 96 coefficients."""
    from cfb_assets.plays.validation import next_score_report

    snaps = snaps_of(training.plays_of(training_games, plays))

    def report(model: Multinomial) -> Report:
        return next_score_report(snaps, model.predict(snaps)) | Report(tables={"coefficients": model.table})

    return _fit(tracker, "multinomial", Multinomial.fit, snaps, report)


@graph.model
def win_gam(plays: pl.DataFrame, training_games: pl.DataFrame, multinomial: Fits, tracker: Tracker) -> list[Fit]:
    """The published win-probability model."""
    from cfb_assets.models.gam import WinProbabilityGam
    from cfb_assets.plays.validation import win_report

    snaps = snaps_of(training.plays_of(training_games, plays))

    def train(rows: pl.DataFrame) -> WinProbabilityGam:
        return WinProbabilityGam.fit(rows, multinomial[LEAGUE].model)

    return _fit(tracker, "win_gam", train, snaps, lambda model: win_report(snaps, model.predict(snaps)))


@graph.model
def play_champions(plays: pl.DataFrame, training_games: pl.DataFrame, tracker: Tracker) -> list[Fit]:
    """The champions for next score and win probability, with the models of kicks, tries and conversions."""
    from cfb_assets.plays.validation import champions_report

    known = training.plays_of(training_games, plays)
    return _fit(tracker, "play_champions", PlayModels.fit, known, lambda models: champions_report(known, models))


@graph.tables("models", next_score_model=tables.Coefficients, play_parameters=tables.Parameters)
def fitted_numbers(multinomial: Fits, play_champions: Fits) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The fitted models as tables."""
    if not play_champions:
        return tables.Coefficients.create_empty(), tables.Parameters.create_empty()
    return multinomial[LEAGUE].model.table, play_champions[LEAGUE].model.to_table().with_columns(league=pl.lit(LEAGUE))


@graph.table(tables.Epa, "models")
def epa(plays: pl.DataFrame, valued_games: pl.DataFrame, play_champions: Fits, win_gam: Fits) -> pl.DataFrame:
    """EPA and WPA for every known play, by the champions and by the published models."""
    if not play_champions:
        return tables.Epa.create_empty()
    champions, gam = play_champions[LEAGUE].model, win_gam[LEAGUE].model
    return pl.concat(
        value_plays(season, champions)
        .hstack(value_as_published(season, gam, champions.kicking))
        .select(tables.Epa.column_names())
        for season in training.plays_of(valued_games, plays).partition_by("season")
    )


def _fit(tracker: Tracker, name: str, train: Any, rows: pl.DataFrame, report: Callable[[Any], Report]) -> list[Fit]:
    return [tracker.fit(name, LEAGUE, train, rows, report=report)] if rows.height else []
