"""How many points a game will have. With the margin, that gives each side's score, offence and defence.

A Kalman filter rates what each team adds to its games' totals, beside a league level that drifts. Whatever else is
measured in a game, such as possessions, is rated likewise, and corrects the total by weights from earlier seasons.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import numpy as np
import polars as pl

from shared.data.sides import PLAYED, SIDES
from shared.ratings.kalman import Effect, FilterSettings, filter_margins
from shared.ratings.margins import margin_shape
from shared.ratings.ridge import fit_ridge
from shared.settings import setting

c = pl.col
PACE = "possessions"
RECENT_GAMES, PRIOR_GAMES = 2500, 50


@dataclass(frozen=True)
class TotalsSettings:
    """Variances are in squared points."""

    usual_total: float = setting(100.0, "The points expected of a game before any is played.", 1)
    game_variance: float = setting(250.0, "Of a total, were the ratings known.", 1)
    daily_variance: float = setting(0.1, "Of a day's change in what a team adds to totals.", 0)
    carry_over: float = setting(0.6, "The share of that which it keeps over the summer.", 0, 1)
    long_memory: float = setting(0.1, "The share of a slow average of earlier seasons that it regains.", 0, 1)
    summer_variance: float = setting(15.0, "Of its change over the summer.", 0)
    level_daily_variance: float = setting(0.05, "Of a day's change in the whole league's scoring.", 0)
    level_summer_variance: float = setting(4.0, "Of its change over the summer.", 0)
    trait_variance: float = setting(0.05, "Of the weight on each trait of a line-up, before any game.", 0)
    measure_prior_games: float = setting(300.0, "Games' worth of belief that boxes and plays add nothing.", 1)
    seasons: int = setting(10, "How many recent seasons an edition learns from.", 1)


class Totals(NamedTuple):
    games: pl.DataFrame
    """The games given, with the `total` expected the day before."""
    tables: dict[str, pl.DataFrame]
    """`scoring` and `margin_shape`, which an edition keeps."""


def rate_totals(
    games: pl.DataFrame,
    as_of: date | None,
    settings: TotalsSettings,
    *,
    margin: str | pl.Expr,
    postseason: str | pl.Expr,
    measures: Mapping[str, pl.Expr] | None = None,
    lineups: pl.DataFrame | None = None,
) -> Totals:
    """From one league's `TeamGames` in order of date, with a pre-game expected `margin`, since mismatches score more.

    `measures` count something over both sides of a game, and are null without a box score or plays; one called
    `possessions` gives the pace. `lineups` has a team's `id`, a `date` from which they hold, and each trait as
    `expected_<trait>` the day before and `active_<trait>` on the night.
    With no `as_of`, as in a back-test, every season is used.
    """
    games = games.filter(c("season") > c("season").max() - settings.seasons) if as_of else games
    measures, as_of = measures or {}, as_of or date.max
    lineups = (
        games.clear().select("date", id="home_id") if lineups is None else lineups.sort("date", maintain_order=True)
    )
    traits = [name.removeprefix("expected_") for name in lineups.columns if name.startswith("expected_")]
    expected, active = ([f"{when}_{trait}" for trait in traits] for when in ("expected", "active"))
    rows = games.select(
        "date", "season", "home_id", "away_id",
        points=c("home_score") + c("away_score"), level=1.0, gap=margin, postseason=postseason,
        won_by=c("home_score") - c("away_score"),
        **{name: pl.when(PLAYED).then(measure.cast(pl.Float64)) for name, measure in measures.items()},
    )  # fmt: skip
    home, away = (_in_force(lineups, rows.select("date", id=f"{side}_id"), expected + active) for side in SIDES)
    foreseen, seen = np.hsplit(home + away, 2)
    rows = rows.with_columns(
        *map(_above_usual, measures),
        mismatch=c("gap").fill_null(0) ** 2,
        **{name: seen[:, place] for place, name in enumerate(active)},
    )
    filtered = filter_margins(
        rows, _filter(settings), _effects(settings, active),
        target="points", also=list(measures), away_sign=1, states_on=[as_of],
    )  # fmt: skip
    late_news = (filtered.weights[:, filtered.weights.shape[1] - len(traits) :] * (seen - foreseen)).sum(axis=1)
    total, weights = _corrected(filtered.games.with_columns(c("expected") - late_news), list(measures), settings)

    state = filtered.states[as_of]
    teams, effects = pl.DataFrame({"id": state.ids}, {"id": pl.String}).with_columns(date=as_of), state.effects

    def half(means: np.ndarray) -> np.ndarray:  # a team's own rating and its half of the level
        return means[: len(teams)] + means[len(teams)] / 2

    scoring = half(state.mean) + _in_force(lineups, teams, expected) @ [effects[name] for name in active]
    scoring += sum(weight * half(state.also[name]) for name, weight in zip(measures, weights, strict=True))
    paces = games.filter(PLAYED).select(measures.get(PACE, pl.lit(None))).to_series().drop_nulls().tail(RECENT_GAMES)
    teams = teams.select(
        "id",
        scoring=pl.Series(scoring),
        possessions=half(state.also[PACE]) + paces.to_numpy().mean() / 2 if len(paces) else pl.lit(None, pl.Float64),
        mismatch=effects["mismatch"],
        postseason=effects["postseason"],
        dispersion=_dispersion(rows["points"].to_numpy(), total, settings),
    )
    shape = margin_shape(*rows.select("gap", "won_by").drop_nulls().to_numpy().T)
    return Totals(games.with_columns(total=total), {"scoring": teams, "margin_shape": shape})


def with_backtest_totals(backtest: pl.DataFrame, totals: Totals) -> pl.DataFrame:
    """One league's back-test, with `total` on the champions' rows."""
    game = ["date", "a_id", "b_id"]
    expected = totals.games.select("date", "total", a_id="home_id", b_id="away_id").unique(game, keep="first")
    joined = backtest.drop("total", strict=False).join(expected, on=game, how="left", maintain_order="left")
    return joined.with_columns(total=pl.when(c("model").str.starts_with("champion")).then("total"))


def total_losses(totals: Totals, scored: pl.Expr) -> np.ndarray:
    """For a tuning study: half of each scored game's squared error, over the variance of totals."""
    points = c("home_score") + c("away_score")
    return (
        totals.games.filter(PLAYED, scored).select((points - c("total")) ** 2 / 2 / points.var()).to_series().to_numpy()
    )


def _filter(settings: TotalsSettings) -> FilterSettings:
    return FilterSettings(
        margin_variance=settings.game_variance,
        surprise_cap=5 * settings.game_variance**0.5,
        daily_variance=settings.daily_variance,
        carry_over=settings.carry_over,
        long_memory=settings.long_memory,
        summer_variance=settings.summer_variance,
        initial_variance=2 * settings.summer_variance,
    )


def _effects(settings: TotalsSettings, traits: list[str]) -> list[Effect]:
    """The level comes first and the traits last. The other two start as vague as is harmless."""
    level = settings.usual_total, settings.game_variance, settings.level_summer_variance, settings.level_daily_variance
    own = [Effect(trait, variance=settings.trait_variance) for trait in traits]
    return [Effect("level", *level), Effect("mismatch", variance=1e-5), Effect("postseason", variance=4), *own]


def _in_force(lineups: pl.DataFrame, teams: pl.DataFrame, columns: list[str]) -> np.ndarray:
    """Each team's latest line-up by its `date`, or zeros."""
    if not columns:
        return np.zeros((len(teams), 0))
    dated = lineups.select("date", "id").with_row_index("row")
    rows = teams.join_asof(dated, on="date", by="id", check_sortedness=False)["row"]
    return lineups.select(c(columns).gather(rows).cast(pl.Float64).fill_null(0)).to_numpy()


def _above_usual(measure: str) -> pl.Expr:
    """Less its running mean through that day, as styles change. An unmeasured game is usual, so old ratings fade."""
    usual = c(measure).ewm_mean(half_life=RECENT_GAMES, ignore_nulls=True).forward_fill()
    return (c(measure) - pl.when(c("date").is_last_distinct()).then(usual).backward_fill()).fill_null(0)


def _corrected(games: pl.DataFrame, measures: list[str], settings: TotalsSettings) -> tuple[np.ndarray, np.ndarray]:
    """Each total with what its measures add, by a ridge regression on earlier seasons, and the last weights."""
    total, weights = games["expected"].to_numpy().copy(), np.zeros(len(measures))
    if not measures:
        return total, weights
    x, missed = games.select(f"expected_{name}" for name in measures).to_numpy(), games["points"].to_numpy() - total
    seasons, measured = games["season"].to_numpy(), games.select(measures).to_numpy().any(axis=1)
    for season in np.unique(seasons):
        earlier = (seasons < season) & measured
        if earlier.any():
            penalty = settings.measure_prior_games * np.mean(x[earlier] ** 2, axis=0) + 1e-6
            weights = fit_ridge(x[earlier], missed[earlier], penalty)
            total[seasons == season] += x[seasons == season] @ weights
    return total, weights


def _dispersion(points: np.ndarray, total: np.ndarray, settings: TotalsSettings) -> float:
    """The variance of recent totals around their forecasts, per point expected."""
    recent = np.flatnonzero(~np.isnan(points))[-RECENT_GAMES:]
    squares = np.sum((points - total)[recent] ** 2) + PRIOR_GAMES * settings.game_variance
    return float(squares / (total[recent].sum() + PRIOR_GAMES * settings.usual_total))
