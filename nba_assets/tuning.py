"""What `pressbox tune nba` refits, on the regular seasons to 2019."""

from collections.abc import Callable

import numpy as np
import polars as pl

from nba_assets import champion, totals
from nba_assets.players.form import player_form
from nba_assets.players.lineups import line_ups
from nba_assets.settings import Settings
from shared.data.sides import PLAYED
from shared.ratings.totals import total_losses
from shared.ratings.tuning import Losses, Study

c = pl.col
LAST_DEVELOPMENT_SEASON = 2019
SCORED = PLAYED & (c("stage") == "regular") & (c("season") > c("season").min())


def until(season: int, *tables: pl.DataFrame) -> list[pl.DataFrame]:
    return [table.filter(c("season") <= season) for table in tables]


def margin_losses(games: pl.DataFrame, settings: Settings) -> np.ndarray:
    """Margins tell settings apart several times as sharply as winners do."""
    misses = (c("margin") - c("expected")) / settings.champion.margin_sd
    return games.filter(SCORED).select(misses**2 / 2).to_series().to_numpy()


def champion_losses(inputs: pl.DataFrame, settings: Settings) -> np.ndarray:
    if not inputs["boxed"].any():
        return np.empty(0)
    filtered = champion.filter_players(inputs, settings.champion)
    return margin_losses(champion.day_before_margins(filtered, settings.champion), settings)


def teams_only(games: pl.DataFrame, lineups: pl.DataFrame, through: int) -> Losses:
    inputs = champion.with_inputs(*until(through, games, lineups))
    return lambda settings: margin_losses(champion.filter_teams(inputs, settings.champion).games, settings)


def with_players(games: pl.DataFrame, lineups: pl.DataFrame, through: int) -> Losses:
    inputs = champion.with_inputs(*until(through, games, lineups))
    return lambda settings: champion_losses(inputs, settings)


def players(games: pl.DataFrame, player_box: pl.DataFrame, through: int) -> Losses:
    games, player_box = until(through, games, player_box)
    games = games.filter(c("season") >= (player_box["season"].min() or 0))

    def losses(settings: Settings) -> np.ndarray:
        form = player_form(player_box, games, settings.form)
        return champion_losses(champion.with_inputs(games, line_ups(form, games)["team_lineups"]), settings)

    return losses


def total_points(games: pl.DataFrame, team_box: pl.DataFrame, lineups: pl.DataFrame, through: int) -> Losses:
    games, team_box, lineups = until(through, games, team_box, lineups)
    inputs = champion.with_inputs(games, lineups)

    def losses(settings: Settings) -> np.ndarray:
        rated = games.with_columns(champion.filter_teams(inputs, settings.champion).games["expected"])
        return total_losses(totals.game_totals(rated, team_box, lineups, None, settings.totals), SCORED)

    return losses


def study(name: str, settings: list[str], tables: list[str], prepare: Callable[..., Losses]) -> Study:
    return Study(name, "nba", settings, tables, prepare, LAST_DEVELOPMENT_SEASON, "squared error")


DRIFT = ("daily_variance", "carry_over", "summer_variance")
STUDIES = (
    study("teams", [f"champion.teams_only.{name}" for name in DRIFT], ["games", "team_lineups"], teams_only),
    study(
        "champion",
        [*(f"champion.with_players.{name}" for name in DRIFT), "champion.*_luck", "champion.playoff_noise"],
        ["games", "team_lineups"],
        with_players,
    ),
    study(
        "form",
        [
            "form.box.[fs]*",
            "form.production.[pfs]*",
            "form.workload.forgets",
            "form.trust.[fs]*",
            "form.recent_share",
            "form.games_to_learn",
        ],
        ["games", "player_box"],
        players,
    ),
    study(
        "impact",
        [
            f"form.impact.{name}"
            for name in ("first_variance", "summer_variance", "carry_over", "staggering", "team_share")
        ],
        ["games", "player_box"],
        players,
    ),
    study(
        "totals",
        ["totals.*daily_variance", "totals.carry_over", "totals.long_memory", "totals.*summer_variance"],
        ["games", "team_box", "team_lineups"],
        total_points,
    ),
)
