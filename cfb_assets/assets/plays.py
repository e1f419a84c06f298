"""The play-level models, and every known play valued by them. With too few plays, these are all empty."""

from collections.abc import Callable
from functools import partial
from typing import Any

import polars as pl

from cfb_assets import LEAGUE
from cfb_assets.assets.graph import graph
from cfb_assets.plays import training
from cfb_assets.plays.efficiency import adjusted_efficiency, with_form
from cfb_assets.plays.epa import epa_table
from cfb_assets.plays.models.champions import PlayModels
from cfb_assets.plays.models.gam import WinProbabilityGam
from cfb_assets.plays.models.multinomial import Multinomial
from cfb_assets.plays.models.state import snaps_of
from cfb_assets.plays.players import PLAYER_COLUMNS, player_seasons
from cfb_assets.plays.settings import ClockSettings, EfficiencySettings, FormSettings, GamSettings, InGameSettings
from cfb_assets.settings import ChampionSettings
from cfb_assets.tables import plays as tables
from shared.evaluation.tracking import Fit, Report, Tracker
from shared.memo import remembered
from shared.orchestration.graph import Fits

c = pl.col


@graph.table(tables.PlayMargins, "clean")
def play_margins(plays: pl.DataFrame, tracker: Tracker, efficiency_settings: EfficiencySettings) -> pl.DataFrame:
    """Who had the better of each game's plays, with EPA from a model of an earlier season."""

    def fit(snaps: pl.DataFrame) -> Multinomial:
        name = f"multinomial of {snaps['season'][0]}"
        return _fit(tracker, name, Multinomial.fit, snaps, lambda m: Report(tables={"terms": m.table}))[0].model

    return training.chronological_margins(plays, fit, efficiency_settings)


@graph.tables("features", valued_games=tables.ValuedGames, training_games=tables.TrainingGames)
def games_with_plays(
    features: pl.DataFrame,
    known_lines: pl.DataFrame,
    known_play_margins: pl.DataFrame,
    champion_settings: ChampionSettings,
) -> dict[str, pl.DataFrame]:
    """What was expected of each game that has plays."""
    games = training.games_with_plays(
        features, known_lines, known_play_margins, champion_settings.priors["play_edge"][0]
    )
    return {"valued_games": games, "training_games": training.training_games(games, features["season"][-1])}


@graph.model
def multinomial(known_plays: pl.DataFrame, training_games: pl.DataFrame, tracker: Tracker) -> list[Fit]:
    """The published next-score model, with its 96 coefficients."""
    snaps = snaps_of(training.plays_of(training_games, known_plays))

    def report(model: Multinomial) -> Report:
        from cfb_assets.plays.validation import fit_report  # with its charts, which a reused fit is spared

        return fit_report(snaps, model) | Report(tables={"coefficients": model.table})

    return _fit(tracker, "multinomial", Multinomial.fit, snaps, report)


@graph.model
def win_gam(
    known_plays: pl.DataFrame,
    training_games: pl.DataFrame,
    multinomial: Fits,
    tracker: Tracker,
    gam_settings: GamSettings,
) -> list[Fit]:
    """The published win-probability model."""
    snaps = snaps_of(training.plays_of(training_games, known_plays))

    def train(rows: pl.DataFrame) -> WinProbabilityGam:
        return WinProbabilityGam.fit(rows, multinomial[LEAGUE].model, gam_settings)

    def report(model: WinProbabilityGam) -> Report:
        from cfb_assets.plays.validation import sample, win_report

        return win_report(sample(snaps), model.predict(sample(snaps)), endings=False)

    return _fit(tracker, "win_gam", train, snaps, report, gam_settings)


@graph.model
def play_champions(
    known_plays: pl.DataFrame,
    training_games: pl.DataFrame,
    tracker: Tracker,
    in_game_settings: InGameSettings,
    form_settings: FormSettings,
) -> list[Fit]:
    """The champions for next score and win probability, with the models of kicks, tries and conversions."""
    known = with_form(training.plays_of(training_games, known_plays), form_settings)
    train = partial(PlayModels.fit, settings=in_game_settings)

    def report(models: PlayModels) -> Report:
        from cfb_assets.plays.validation import champions_report

        return champions_report(known, models)

    return _fit(tracker, "play_champions", train, known, report, in_game_settings)


@graph.tables("models", next_score_model=tables.Coefficients, play_parameters=tables.Parameters)
def fitted_numbers(
    multinomial: Fits, play_champions: Fits, clock_settings: ClockSettings, form_settings: FormSettings
) -> dict[str, pl.DataFrame] | None:
    """The fitted models as tables."""
    if not play_champions:
        return None
    return {
        "next_score_model": multinomial[LEAGUE].model.table,
        "play_parameters": play_champions[LEAGUE].model.to_table(**vars(clock_settings), **vars(form_settings)),
    }


@graph.table(tables.Epa, "models")
def epa(
    known_plays: pl.DataFrame,
    valued_games: pl.DataFrame,
    play_champions: Fits,
    win_gam: Fits,
    form_settings: FormSettings,
) -> pl.DataFrame:
    """EPA and WPA for every known play, by the champions and by the published models."""
    if not play_champions:
        return tables.Epa.create_empty()
    champions, gam = play_champions[LEAGUE].model, win_gam[LEAGUE].model
    seasons = (training.plays_of(valued_games, season) for season in training.by_season(known_plays))
    return pl.concat(
        remembered(epa_table, season, champions, gam, form_settings) for season in seasons if season.height
    )


@graph.table(tables.TeamEfficiency, "edition")
def team_efficiency(
    known_plays: pl.DataFrame, epa: pl.DataFrame, known_teams: pl.DataFrame, efficiency_settings: EfficiencySettings
) -> pl.DataFrame:
    """This season's EPA and success rates, adjusted for opponents."""
    season = known_plays.filter(c("season") == known_teams["season"].max())
    return adjusted_efficiency(_with_values(season, epa), known_teams["id"].to_list(), efficiency_settings)


@graph.table(tables.Players, "edition")
def players(known_plays: pl.DataFrame, epa: pl.DataFrame, valued_games: pl.DataFrame) -> pl.DataFrame:
    """EPA, success and WPA for each season's passers, rushers and receivers."""
    return pl.concat(
        remembered(player_seasons, plays, valued_games.filter(c("season").eq_missing(plays["season"].first())))
        for plays in training.by_season(_with_values(known_plays.select(PLAYER_COLUMNS), epa))
    )


@graph.chart
def offense_and_defense(rankings: pl.DataFrame) -> bytes | None:
    """Each team's adjusted EPA, on offence and on defence."""
    from cfb_assets.plays.charts import efficiency_chart

    teams = rankings.drop_nulls("net_epa")
    return efficiency_chart(teams) if teams.height else None


def _with_values(plays: pl.DataFrame, epa: pl.DataFrame) -> pl.DataFrame:
    own = epa.lazy().filter(c("game_id").is_in(plays["game_id"].unique().implode()))
    own = own.select("game_id", "game_row_number", "epa", "try_epa", "wpa")
    return plays.join(own.collect(), on=["game_id", "game_row_number"], maintain_order="left")


def _fit(
    tracker: Tracker, name: str, train: Any, rows: pl.DataFrame, report: Callable[[Any], Report], settings: Any = None
) -> list[Fit]:
    return [tracker.fit(name, LEAGUE, train, rows, params=settings, report=report)] if rows.height else []
