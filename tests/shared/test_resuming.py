"""A filter that resumes from remembered seasons gives the same bits as a fresh one."""

from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shared.memo import remembering
from shared.ratings.belief import Belief
from shared.ratings.kalman import Effect, FilterSettings, filter_margins

c = pl.col
SEASONS, GAMES = range(2008, 2018), 20
DAYS = [date(season, 1, 5) for season in SEASONS] + [date(2030, 1, 1)]


def history(seed):
    rng = np.random.default_rng(seed)
    rows = [
        (
            season,
            date(season, 1, 1) + timedelta(game // 2),
            *map(str, rng.choice(6, 2, replace=False)),
            rng.normal(3, 12),
        )
        for season in SEASONS
        for game in range(GAMES)
    ]
    return pl.DataFrame(rows, ["season", "date", "home_id", "away_id", "margin"], orient="row")


def bits(games, carry_over=0.8):
    groups = games.select("season", id="home_id", group=c("home_id").replace({"0": "1", "2": "1"})).unique()
    found = filter_margins(
        games.with_columns(at_home=1, squared=c("margin") ** 2 / 10),
        FilterSettings(carry_over=carry_over, long_memory=0.2, group_variance=1, newcomer_gap=-2),
        [Effect("at_home", 2, season_variance=0.1)],
        also=["squared"],
        groups=groups,
        states_on=DAYS,
    )
    states = [(state.ids, state.mean.tobytes(), state.covariance.tobytes()) for state in found.states.values()]
    return found.games.rows(), found.weights.tobytes(), states


def edited(games, row, column, value):
    return games.with_columns(
        pl.when(pl.int_range(pl.len()) == row).then(pl.lit(value)).otherwise(column).alias(column)
    )


@settings(max_examples=12, deadline=None, derandomize=True)
@given(
    seed=st.integers(0, 99),
    seen=st.integers(1, len(SEASONS) * GAMES),
    row=st.integers(0, len(SEASONS) * GAMES - 1),
    edit=st.sampled_from([("margin", 31.0), ("margin", None), ("home_id", "25 (new)")]),
)
def test_resuming_after_more_games_a_correction_or_a_new_team(tmp_path_factory, seed, seen, row, edit):
    games = history(seed)
    later = edited(games, row, *edit)
    with remembering(tmp_path_factory.mktemp("memory")):
        bits(games.head(seen))
        resumed = bits(games), bits(later), bits(later, carry_over=0.5)
    assert resumed == (bits(games), bits(later), bits(later, carry_over=0.5))


@pytest.mark.parametrize(("season", "refiltered"), [(2017, 1), (2016, 2), (2015, 8), (2008, 10)])
def test_only_the_seasons_from_a_change_on_are_filtered_again(tmp_path, monkeypatch, season, refiltered):
    games, started, start = history(0), [], Belief.start_season
    with remembering(tmp_path):
        bits(games)
        monkeypatch.setattr(Belief, "start_season", lambda *given: started.append(start(*given)))
        bits(edited(games, SEASONS.index(season) * GAMES, "home_id", "25 (new)"))
    assert len(started) == refiltered


def test_games_after_the_last_result_are_forecast_as_if_day_by_day():
    games = history(1).with_columns(at_home=1.0, margin=pl.when(c("date") < date(2017, 1, 4)).then("margin"))
    effects, days = [Effect("at_home", 2, daily_variance=0.3)], [date(2017, 1, 6), date(2017, 1, 9)]
    together, one_by_one = (
        filter_margins(rows, FilterSettings(), effects, states_on=days)
        for rows in (games, edited(games, games.height - 1, "margin", 1.0))
    )
    for column in ("expected", "deviation"):
        assert together.games[column].to_numpy() == pytest.approx(one_by_one.games[column].to_numpy())
    for day in days:
        assert together.states[day].covariance == pytest.approx(one_by_one.states[day].covariance)
