"""What `pressbox tune nba` refits, on the regular seasons to 2019."""

from collections.abc import Callable
from datetime import timedelta
from itertools import starmap

import numpy as np
import polars as pl

from nba_assets import champion, totals
from nba_assets.backtest.frozen import CHECKPOINTS, History
from nba_assets.players.form import player_form
from nba_assets.players.lineups import line_ups
from nba_assets.settings import OutlookSettings, Settings
from shared.data.sides import PLAYED, by_side
from shared.evaluation import metrics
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


def outlook(
    games: pl.DataFrame, lineups: pl.DataFrame, form: pl.DataFrame, attendance: pl.DataFrame, through: int
) -> Losses:
    """Forecasts of all that was left of each season, from each checkpoint and from the eve of the playoffs."""
    games = games.filter(PLAYED, c("season") <= through)
    results = games.select("game_id", margin=c("home_score") - c("away_score"))
    seasons = [rows for rows in games.partition_by("season") if rows["season"][0] in form["season"]][1:]
    days = [
        (rows["season"][0], day)
        for rows in seasons
        for day in (*(rows["date"][0] + timedelta(n) for n in CHECKPOINTS), *rows.filter(stage="playoffs")["date"][:1])
        if day <= rows["date"][-1]
    ]
    fitted: list[Callable[[OutlookSettings], list[pl.DataFrame]]] = []

    def losses(settings: Settings) -> np.ndarray:
        if not fitted:  # the study leaves the champion's settings alone
            fitted.extend(starmap(History(games, lineups, form, attendance, settings).champion_on, days))
        views = (forecast(settings.outlook)[:2] for forecast in fitted)
        return np.concatenate([[], *(season_losses(teams, rest.join(results, on="game_id")) for teams, rest in views)])

    return losses


def season_losses(teams: pl.DataFrame, games: pl.DataFrame) -> np.ndarray:
    """Each game to come's log loss, then how unlikely each team's mean surprise was, given its `uncertainty`."""
    games = games.filter(~PLAYED).sort("game_id").with_columns(home_surprise=c("margin") - c("home_margin"))
    each = by_side(games.with_columns(away_surprise=-c("home_surprise"))).group_by(team_id="id")
    luck = c("margin_sd") ** 2 / c("len")
    variance = luck + c("uncertainty") ** 2
    ratings = teams.join(each.agg(c("surprise").mean(), pl.len()), on="team_id", maintain_order="left")
    unlikely = ratings.select((c("surprise") ** 2 / variance + (variance / luck).log()) / 2).to_series()
    return np.append(metrics.losses(games["home_team_prob_win"], games["margin"] > 0), unlikely)


def study(
    name: str, settings: str, tables: str, prepare: Callable[..., Losses], measure: str = "squared error"
) -> Study:
    return Study(name, "nba", settings.split(), tables.split(), prepare, LAST_DEVELOPMENT_SEASON, measure)


def within(section: str, names: str) -> str:
    return "".join(f"{section}.{name} " for name in names.split())


DRIFT = "daily_variance carry_over summer_variance surprise_cap"
STUDIES = (
    study("teams", within("champion.teams_only", DRIFT), "games team_lineups", teams_only),
    study(
        "champion",
        within("champion.with_players", DRIFT) + within("champion", "*_luck playoff_noise summer_turnover"),
        "games team_lineups",
        with_players,
    ),
    study(
        "form",
        within("form", "box.[pfs]* production.[pfs]* rust.[fs]* games_to_learn prime_seasons league_half_life"),
        "games player_box",
        players,
    ),
    study(
        "minutes",
        within("form", "workload.* trust.* close_game coasting_weight recent_share early_exit"),
        "games player_box",
        players,
    ),
    study(
        "impact",
        within("form.impact", "production trust first_variance [gs]*_variance carry_over staggering team_share"),
        "games player_box",
        players,
    ),
    study(
        "totals",
        within("totals", "*daily_variance carry_over long_memory *summer_variance trait_variance"),
        "games team_box team_lineups",
        total_points,
    ),
    study(
        "outlook",
        within("outlook", "lasting playoff_stretch settled opening games_to_settle attendance daily_variance"),
        "games team_lineups player_form attendance",
        outlook,
        "log loss",
    ),
)
