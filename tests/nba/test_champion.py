from datetime import date

import numpy as np
import polars as pl
import pytest

from nba_assets import demo, tuning
from nba_assets.backtest.frozen import History
from nba_assets.backtest.models import margins
from nba_assets.champion import day_before_margins, filter_players, fit_win_curve, with_inputs
from nba_assets.players.careers import Careers, numbered
from nba_assets.players.impact import impact
from nba_assets.settings import ChampionSettings, ImpactSettings, Memory, Settings
from shared.ratings.tuning import refit, tunable
from shared.settings import changed
from tests.nba.views import with_form

c = pl.col
SETTINGS = ChampionSettings()


@pytest.fixture(scope="module")
def tested(league):
    return margins(league.inputs, SETTINGS)


def test_the_simulators_truth_is_recovered(healthy):
    truth = demo.simulate()
    players = healthy.players.with_columns(talent=c("player_id").replace_strict(truth.talent))
    assert np.corrcoef(healthy.teams["rating"], healthy.teams["team_id"].replace_strict(truth.strength))[0, 1] > 0.8
    assert np.corrcoef(players["value"], players["talent"])[0, 1] > 0.78
    assert healthy.teams["home_advantage"][0] == pytest.approx(demo.HOME_ADVANTAGE, abs=0.7)
    assert (players["offence"] + players["defence"]).to_numpy() == pytest.approx(players["above_average"].to_numpy())
    missed = players.select((c("value") - c("talent") - (c("value") - c("talent")).mean()) / c("uncertainty"))
    assert 0.7 < missed.to_series().std() < 1.4
    assert players.select(pl.corr("uncertainty", "expected_minutes")).item() < -0.5


def test_impact_credits_the_player_and_not_those_beside_him():
    """Ten players a side take turns, and the margin is whatever one of them adds while he is on."""
    rng, rows = np.random.default_rng(0), []
    for game in range(300):
        on = np.array([[rng.permutation(10) < 5 for _ in range(8)] for _ in range(2)])  # side, stint, player
        gained = 6 * 8 / 48 * on[0, :, 0]
        for side, sign in enumerate((1, -1)):
            for player, stints in enumerate(on[side].T):
                rows.append(
                    (
                        f"{side}{player}",
                        game,
                        side == 0,
                        6.0 * stints.sum(),
                        sign * gained @ stints,
                        sign * gained.sum(),
                    )
                )
    box = pl.DataFrame(rows, ["player_id", "game_id", "is_home", "minutes", "plus_minus", "margin"], orient="row")
    box = numbered(box).with_columns(
        date="game_id", regulation="minutes", team_id="is_home", season=1, given=0, prior=0, role=0
    )
    final, variance = np.array(impact(box, Careers.of(box), ImpactSettings(first_variance=50, team_share=1)))[:, -20:]
    assert final[0] - final[1:].mean() == pytest.approx(8, abs=2)
    assert np.ptp(final[1:]) < 1
    assert variance.max() < 2.5


def test_a_player_listed_twice_in_a_day_keeps_his_past():
    box = pl.DataFrame(
        {"game_id": [1, 2, 2, 3], "date": [1, 2, 2, 2], "player_id": list("aaba"), "team_id": 1, "season": 1}
    )
    rates = Careers.of(numbered(box)).rates(np.array([1.0, 2, 9, 5]), np.ones(4), Memory(prior=1))
    assert rates.tolist() == [1 / 2, 3 / 3, 9 / 2, 8 / 4]


def test_knowing_the_players_beats_knowing_the_teams(league, tested):
    results = league.inputs.filter(c("season") > 2023).select("game_id", "margin")
    tonight, day_before, teams_only = (
        tested[name].join(results, on="game_id").select(((c("margin") - c("expected")) ** 2).mean()).item()
        for name in ("champion_lineups", "champion", "kalman")
    )
    assert tonight < day_before < teams_only


def test_a_back_test_forecast_ignores_its_own_night(league, tested):
    night = date(2024, 12, 1)
    tonight = c("date") == night
    games = league.games.filter(c("date") <= night).with_columns(home_score=c("home_score") + 41 * tonight)
    box = league.player_box.filter((c("date") < night) | tonight & (c("minutes") < 30))
    inputs = with_inputs(games, with_form({"games": games, "player_box": box}).team_lineups)
    spoiled = day_before_margins(filter_players(inputs, SETTINGS), SETTINGS).filter(tonight).sort("home_id")
    true = tested["champion"].filter(tonight)["expected"].to_numpy()
    assert len(true) > 0
    assert spoiled["expected"].to_numpy() == pytest.approx(true, abs=1e-9)


@pytest.mark.parametrize("day", [date(2024, 10, 26), date(2025, 1, 2)])
def test_an_editions_forecast_of_the_day_is_the_back_tests(league, tested, day):
    history = History(league.games, league.team_lineups, league.form, league.attendance, Settings())
    published = history.champion_on(2025, day)(Settings().outlook)[1].filter(date=day).sort("home_id")
    curve = fit_win_curve(tested["champion"].filter(c("season") < 2025))
    assert published.height > 3
    assert published["home_team_prob_win"].to_numpy() == pytest.approx(
        curve.predict(tested["champion"].filter(date=day)), abs=1e-6
    )


def test_tuning_mends_a_bad_setting(league):
    for study in tuning.STUDIES:
        assert tunable(Settings(), study.settings)
    for prepare, tables in {study.prepare: study.tables for study in tuning.STUDIES}.items():
        losses = prepare(*(vars(league)[table.replace("player_form", "form")] for table in tables), 2024)(Settings())
        assert len(losses) >= 1230
        assert 0.3 < losses.mean() < 0.7
    name = "champion.with_players.daily_variance"
    found = refit(
        changed(Settings(), {name: 2.0}), [name], tuning.with_players(league.games, league.team_lineups, 2024), 2
    )
    assert found.refitted[name] < 1
