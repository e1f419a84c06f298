"""Each player's form after every appearance, from that game and earlier ones alone."""

from dataclasses import replace

import numpy as np
import polars as pl

from nba_assets.players.careers import Careers, numbered
from nba_assets.players.impact import impact
from nba_assets.players.minutes import TEAM_MINUTES
from nba_assets.players.traits import RECORDED, STYLE
from nba_assets.schedule import sides, trailing_sums
from nba_assets.settings import BOX, FormSettings, Memory
from shared.data.sides import PLAYED

c = pl.col
NEWCOMER_MINUTES = 10.0
DECIMALS = 3  # of a trait, which the warehouse then stores in less than half the room
GAMES_A_SEASON = 60  # that a player is taken to have played before the box scores begin
POSSESSIONS = c("field_goals_attempted") - c("offensive_rebounds") + c("turnovers") + 0.44 * c("free_throws_attempted")


def appearances(player_box: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    """The box-score rows in their context, with minutes rescaled to a game without overtime."""
    context = sides(games.filter(PLAYED, c("season") >= (player_box["season"].min() or 0))).select(
        "game_id", "team_id", "margin", "clock", "number", "coasting", "is_home", "neutral"
    )
    return (
        player_box.join(context, on=["game_id", "team_id"], maintain_order="left")
        .pipe(numbered)
        .with_columns(game=c("game_id").rle_id(), possessions=POSSESSIONS)
        .with_columns(
            regulation=c("minutes") * TEAM_MINUTES / c("minutes").sum().over(2 * c("game") + c("is_home")),
            possessions=(c("possessions").sum() / c("minutes").sum()).over("game") * c("minutes"),
            game_points=(c("points").sum() / c("minutes").sum()).over("game") * c("minutes"),
        )
    )


def above_league(box: pl.DataFrame, counts: list[str], per: str, half_life: float) -> np.ndarray:
    """A row for each count, less what an average player of the day would have in as many `per`, as styles drift."""
    day, amounts = box["date"].rle_id().to_numpy().astype(np.intp), box.select(*counts, per).to_numpy().T
    daily = np.add.reduceat(amounts, np.flatnonzero(np.diff(day, prepend=-1)), axis=1)
    league = pl.DataFrame(dict(zip([*counts, per], daily.astype(float), strict=True)))
    league = league.select(pl.all().ewm_mean(half_life=half_life))
    rates = league.select((c(counts) / c(per)).fill_nan(0)).to_numpy().T
    return amounts[:-1] - rates.take(day, axis=1) * amounts[-1]


def shooting_luck(box: pl.DataFrame, careers: Careers, shots: str, memory: Memory, half_life: float) -> np.ndarray:
    """Shots made beyond what his own record promised. Zero where the source does not count them."""
    counted = box.select(
        "date", made=c(f"{shots}_made").fill_null(0), tried=c(f"{shots}_attempted") * c(f"{shots}_made").is_not_null()
    )
    (surplus,), tried = above_league(counted, ["made"], "tried", half_life), counted["tried"].to_numpy()
    return surplus - careers.before(careers.rates(surplus, tried, memory)) * tried


def roles(box: pl.DataFrame, careers: Careers, settings: FormSettings) -> dict[str, np.ndarray]:
    """Minutes beyond a newcomer's, in threes. Those in close games show whom the coach trusts; blowouts do not."""
    extra = (box["regulation"].to_numpy() - NEWCOMER_MINUTES) / 3
    in_earnest = np.where(box["coasting"], settings.coasting_weight, 1.0)
    closeness = in_earnest * np.exp(-((box["margin"].to_numpy() / settings.close_game) ** 2))
    workload = careers.rates(extra * in_earnest, in_earnest, settings.workload)
    trust = careers.rates(extra * closeness, closeness, settings.trust)
    usual = trust + settings.recent_share * (workload - trust)
    return {
        "workload": workload,
        "trust": trust,
        "fatigue": workload - trust,
        "expected_minutes": NEWCOMER_MINUTES + 3 * usual,
    }


def seniority(settings: FormSettings) -> dict[str, pl.Expr]:
    """No source gives ages. Those who were there when the box scores begin are taken to be in mid-career."""
    debut = c("season").gather("person")
    head_start = settings.seasons_before_the_data * (debut == c("season").min())
    games = pl.int_range(pl.len()).over("person") + GAMES_A_SEASON * head_start
    return {
        "experience": 1 - (-games / settings.games_to_learn).exp(),
        "veteran": (c("season") - debut + head_start - settings.prime_seasons).clip(0) / 2,
    }


def player_form(player_box: pl.DataFrame, games: pl.DataFrame, settings: FormSettings) -> pl.DataFrame:
    """One row per appearance, in order of play: the player's traits and expected minutes once it was over."""
    box = appearances(player_box, games)
    careers, half_life = Careers.of(box), settings.league_half_life
    minutes, each_game, number = box["minutes"].to_numpy(), np.ones(box.height), box["number"].to_numpy()

    def per_36(amounts: np.ndarray, memory: Memory) -> np.ndarray:
        return careers.rates(amounts, minutes / 36, replace(memory, prior=memory.prior / 36))

    surplus, role = above_league(box, BOX, "possessions", half_life), roles(box, careers, settings)
    credit = np.array([[settings.points_for[name]] for name in BOX])
    production = per_36((credit * surplus).sum(axis=0), settings.production)
    plus_minus = c("plus_minus").fill_null(team_share := c("margin") * c("regulation") / 48)
    on_court = [
        box.select(plus_minus, on_off=plus_minus - team_share).to_numpy().T,
        above_league(box, ["game_points"], "possessions", half_life),
        above_league(box, ["possessions"], "minutes", half_life),
    ]
    missed = (number - np.where(careers.summers, -1, careers.before(number, -1)) - 1).clip(0)
    luck = (c("three_point_luck") + c("free_throw_luck")) * (home := 2 * c("is_home").cast(pl.Int8) - 1)
    box = box.with_columns(
        **role,
        **seniority(settings),
        production=production,
        leading=production * role["trust"] / 5,
        rust=careers.rates(np.log1p(missed), each_game, settings.rust),
        three_point_luck=3 * shooting_luck(box, careers, "threes", settings.threes, half_life),
        free_throw_luck=shooting_luck(box, careers, "free_throws", settings.free_throws, half_life),
        prior=careers.before(settings.impact.production * production + settings.impact.trust * role["trust"]),
        role=careers.before(role["expected_minutes"] - NEWCOMER_MINUTES) / 10,
    ).with_columns(given=home * (luck.sum().over("game") + settings.impact.home_court * ~c("neutral")))
    traits = {
        **dict(zip(BOX, per_36(surplus, settings.box), strict=True)),
        **dict(
            zip(("on_court", "on_off", "scoring", "pace"), per_36(np.vstack(on_court), settings.on_court), strict=True)
        ),
        **dict(
            zip(STYLE, careers.rates(box.select("minutes", *BOX).to_numpy().T, each_game, settings.style), strict=True)
        ),
        **dict(zip(("impact", "impact_variance"), impact(box, careers, settings.impact), strict=True)),
        "recent_minutes": np.divide(*trailing_sums(box, "person", box["regulation"].to_numpy(), each_game)),
        "minutes_before": careers.before(role["expected_minutes"], np.nan),
    }
    return (
        box.with_columns(
            **{name: pl.Series(values.astype(np.float32), nan_to_null=True) for name, values in traits.items()},
            left_early=~c("coasting") & (c("regulation") < settings.early_exit * c("expected_minutes")),
            new_team=careers.moved,
        )
        .with_columns(c(pl.Float64).cast(pl.Float32))
        .with_columns(c(RECORDED).round(DECIMALS))
    )
