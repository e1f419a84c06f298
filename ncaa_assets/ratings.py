"""The margin filter, run over scores and box-score components."""

from datetime import date, timedelta

import numpy as np
import polars as pl

from ncaa_assets.champion import FEATURES
from ncaa_assets.components import COMPONENTS, with_components
from ncaa_assets.settings import RatingSettings
from ncaa_assets.tendencies import with_tendencies
from shared.ratings.kalman import Effect, State, filter_margins
from shared.ratings.ranking import WEEK, weeks_before

c = pl.col
LONGEST_SEASON_WEEKS = 52
DECIMALS = 3
"""Of a point. Further digits change no forecast, and take most of the room."""


def days_to_rate(games: pl.DataFrame, fields: pl.DataFrame, as_of: date) -> dict[date, int]:
    """With its season: the day after each Selection Sunday, `as_of`, and each week back to before this season began."""
    sundays = fields.select("selection_sunday", "season").unique().rows()
    days = {sunday + timedelta(days=1): season for sunday, season in sundays if sunday < as_of}
    opening = games.filter(c("season") == c("season").max())["date"][0]
    # Before the first game of all there is nothing to rate.
    earliest = max(min(opening, as_of) - WEEK, games["date"][0] + timedelta(days=1))
    return days | {day: games["season"][-1] for day in weeks_before(as_of, LONGEST_SEASON_WEEKS) if day >= earliest}


def rate(
    games: pl.DataFrame, teams: pl.DataFrame, days: dict[date, int], settings: RatingSettings
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """One league's `Features`, and its `TeamForm` on some days, each given with its season."""
    own = settings.of(games["league"][0])
    filtered = filter_margins(
        with_components(games, settings).with_columns(at_home=1.0 - c("neutral")),
        own,
        [Effect("at_home", settings.home_court, settings.home_court_variance, settings.home_court_drift)],
        also=list(COMPONENTS),
        groups=teams.select("season", "id", group="conference"),
        states_on=days,
        compact=True,
    )
    seasons = pl.DataFrame({"date": list(days), "season": list(days.values())}).cast({"season": pl.Int32})
    form = pl.concat(_form(filtered.states[day], day) for day in sorted(days)).join(
        seasons, on="date", maintain_order="left"
    )
    form = form.join(teams.select("season", "id", listed=True), on=["season", "id"], how="left", maintain_order="left")
    form = form.filter(c("listed") | c("id").is_null()).with_columns(
        c("variance") + own.margin_variance / 2, daily_variance=own.daily_variance
    )
    features = filtered.games.with_columns(level=(c("home_rating") + c("away_rating")) * c("at_home"))
    features, form = with_tendencies(features, form, settings)
    return features.with_columns(c(*FEATURES, "deviation", "preseason_gap").cast(pl.Float64).round(DECIMALS)), form


def _form(state: State, day: date) -> pl.DataFrame:
    """A row for each team, and a last one for the home court."""
    ids, days = pl.Series([*state.ids, None], dtype=pl.String), np.full(len(state.mean), np.datetime64(day))
    return pl.DataFrame(
        {"id": ids, "date": days, "margin": state.mean, "variance": np.append(state.variance, 0), **state.also}
    )
