"""Ratings on a scale that the league itself teaches.

A Kalman filter's ratings depend only on the ratios of its variances, so it can run with a game's luck set to 1, and
the size of its errors then gives the scale. How far apart the teams are is learned by running it for a few guesses,
and weighting each by how well it has forecast so far. Nothing looks ahead: every forecast is out of sample.
"""

from dataclasses import dataclass
from datetime import date

import numpy as np
import polars as pl

from league_assets.results import DECIDED
from league_assets.settings import Ratings
from shared.ratings.kalman import Effect, Filtered, FilterSettings, filter_margins
from shared.ratings.ranking import weeks_before

c = pl.col
HISTORY_WEEKS = 52
TEAM_COLUMNS = ("id", "rating", "rating_sd", "date", "home_advantage", "luck_sd", "daily_variance")
GUESSES = np.arange(-2, 3)
"""The spreads that are tried, in prior standard deviations."""


@dataclass(frozen=True)
class Rated:
    games: pl.DataFrame
    """With each side's rating, `expected` and `deviation`, as they were before the game."""
    history: pl.DataFrame
    teams: pl.DataFrame
    """At the edition's date: all that is needed to forecast a margin."""


def rate(games: pl.DataFrame, as_of: date, settings: Ratings, weeks: int = HISTORY_WEEKS) -> Rated:
    """One league's games, in order of date. Those without scores, forfeits among them, teach nothing."""
    first = games.filter(DECIDED)["date"][0]
    days = [day for day in weeks_before(as_of, weeks) if day > first]
    spreads = settings.spread * np.exp(settings.spread_range * GUESSES)
    observed = games.with_columns(margin=_capped_margin(settings), at_home=~c("neutral"))
    filters = [_filter(observed, spread**2, settings, days) for spread in spreads]

    def stacked(column: str) -> np.ndarray:
        return np.array([one.games[column].to_numpy() for one in filters])

    expected, deviation = stacked("expected"), stacked("deviation")
    weights, luck = _evidence(observed["margin"].to_numpy() - expected, deviation, settings)
    before = games["date"].search_sorted(games["date"]).to_numpy()  # a day's games know only of earlier days
    mean = {name: (weights[:, before] * stacked(name)).sum(0) for name in ("home_rating", "away_rating", "expected")}
    variance = (weights[:, before] * (luck[:, before] * deviation**2 + (expected - mean["expected"]) ** 2)).sum(0)

    seasons = {season: sorted({*own["home_id"], *own["away_id"]}) for (season,), own in games.group_by("season")}
    latest = games["season"].cum_max()

    def teams_on(day: date, seen: int) -> list[tuple]:
        weight, scale, states = weights[:, seen], weights[:, seen] * luck[:, seen], [one.states[day] for one in filters]
        ids, members = states[0].ids, seasons[latest[seen - 1]]
        ratings = weight @ [state.mean[: len(ids)] for state in states]
        # Against the mean, so that two teams' variances add up to that of their difference.
        apart = scale @ [state.variance_against(members) for state in states] * len(members) / (len(members) - 1)
        ratings -= ratings[np.isin(ids, members)].mean()
        home_advantage = weight @ [state.effects["at_home"] for state in states]
        league = day, home_advantage, scale.sum() ** 0.5, scale @ spreads**2 * settings.daily_drift
        return [(*team, *league) for team in zip(ids, ratings, apart.clip(0) ** 0.5, strict=True)]

    weekly = map(teams_on, days, games["date"].search_sorted(pl.Series(days)))
    history = pl.DataFrame([team for week in weekly for team in week], TEAM_COLUMNS, orient="row")
    return Rated(games.with_columns(**mean, deviation=variance**0.5), history, history.filter(date=days[-1]))


def _capped_margin(settings: Ratings) -> pl.Expr:
    """A 19-0 says little more than a 7-0."""
    margin = (c("home_score") - c("away_score")).cast(pl.Float64)
    count = margin.is_not_null().cum_sum()
    usual = (((margin**2).fill_null(0).cum_sum() + settings.first_variance) / (count + 1)).sqrt().shift(1)
    cap = pl.when(count > settings.blowout_after).then(settings.blowout * usual).otherwise(np.inf)
    return margin.clip(-cap, cap)


def _filter(games: pl.DataFrame, variance: float, settings: Ratings, days: list[date]) -> Filtered:
    unitless = FilterSettings(
        margin_variance=1,
        surprise_cap=np.inf,
        daily_variance=settings.daily_drift * variance,
        carry_over=settings.carry_over,
        summer_variance=settings.break_drift * variance,
        initial_variance=variance,
    )
    return filter_margins(games, unitless, [Effect("at_home", variance=settings.home_range**2)], states_on=days)


def _evidence(errors: np.ndarray, deviation: np.ndarray, settings: Ratings) -> tuple[np.ndarray, np.ndarray]:
    """After each number of games, from none: every filter's weight, and its estimate of the variance of luck."""

    def running(values: np.ndarray) -> np.ndarray:
        return np.pad(np.where(np.isnan(errors), 0, values).cumsum(1), ((0, 0), (1, 0)))

    count = running(np.ones_like(errors)) + 1
    squares = running((errors / deviation) ** 2) + settings.first_variance
    # The likelihood of the results so far, with the unknown scale integrated out.
    fit = -(GUESSES[:, None] ** 2) / 2 - running(np.log(deviation)) - count / 2 * np.log(squares)
    weights = np.exp(fit - fit.max(0))
    return weights / weights.sum(0), squares / (count - 2).clip(1)
