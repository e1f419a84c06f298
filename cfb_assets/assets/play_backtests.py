"""The play-level models, on seasons that they never saw."""

import polars as pl

from cfb_assets.assets.graph import graph
from cfb_assets.plays.efficiency import with_form
from cfb_assets.plays.settings import FormSettings, GamSettings, InGameSettings
from cfb_assets.plays.training import plays_of
from cfb_assets.tables import plays as tables
from shared.evaluation.tracking import Tracker

TABLES = {
    "next_score_backtest": tables.NextScoreBacktest,
    "win_probability_backtest": tables.WinProbabilityBacktest,
    "play_scoreboard": tables.PlayScoreboard,
    "field_position": tables.FieldPosition,
}


@graph.tables("backtest", **TABLES)
def play_backtests(
    known_plays: pl.DataFrame,
    valued_games: pl.DataFrame,
    tracker: Tracker,
    in_game_settings: InGameSettings,
    gam_settings: GamSettings,
    form_settings: FormSettings,
) -> dict[str, pl.DataFrame] | None:
    """The play-level models, leaving one season out. Empty unless two seasons have plays."""
    from cfb_assets.plays.validation import testable, validate

    plays = with_form(plays_of(testable(valued_games), known_plays), form_settings)
    return validate(plays, tracker, in_game_settings, gam_settings) if plays.height else None
