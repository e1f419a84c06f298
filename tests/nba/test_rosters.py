from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

from nba_assets import demo
from nba_assets.known import known_games
from nba_assets.movement import from_players
from nba_assets.players.availability import with_cell
from nba_assets.players.injuries import in_force
from nba_assets.players.minutes import court_shares, lineup_strength
from nba_assets.players.published import roster_findings, with_absentees
from nba_assets.players.roster import roster
from shared.data.sides import PLAYED
from shared.errors import PressboxError
from tests.nba.views import listings, reports, view

c = pl.col
TODAY = demo.TODAY


@pytest.fixture(scope="module")
def buyer(healthy, star):
    return healthy.teams.filter(c("team_id") != star["team_id"])["team_id"][0]


def squad(seen, team):
    return set(seen.players.filter(team_id=team)["player"])


def test_minutes_fill_the_game_and_the_bench_takes_up_the_slack():
    minutes = np.array([36.0, 34, 32, 30, 28, 24, 20, 16, 12, 8])
    team, chance = np.zeros(10, dtype=int), np.ones(10)
    assert 48 * court_shares(team, minutes, chance) == pytest.approx(minutes)
    chance[0] = 0
    short = 48 * court_shares(team, minutes, chance)
    assert (short[0], short.sum()) == pytest.approx((0, 240))
    assert short[6] - minutes[6] > short[1] - minutes[1] > 0


def test_an_injury_costs_games_until_the_return_and_no_longer(league, healthy, star):
    back = TODAY + timedelta(20)
    hurt = view(league, injuries=reports({"player": star["player"], "return_date": back}))
    games = with_absentees(hurt.games, hurt.players).with_columns(cost=healthy.games["home_margin"] - c("home_margin"))
    without, with_him = (
        games.filter(~PLAYED, home_id=star["team_id"]).with_columns(later=c("date") >= back).partition_by("later")
    )
    # Ratings are centred on the league, which cancels in every margin.
    assert without["cost"].min() > 1
    assert with_him["cost"].abs().max() < 1e-9
    assert all(star["player"] in names for names in without["home_out"])
    assert with_him["home_out"].count() == 0


@pytest.mark.parametrize("stage", ["regular", "playoffs"])
def test_no_absence_helps_a_team_whoever_else_is_out(healthy, stage):
    dates = healthy.teams.with_columns(date=TODAY, ahead=pl.int_range(pl.len()) % 12, stage=pl.lit(stage))
    turn = c("player_id").shuffle(seed=1).rank("ordinal").over("team_id")
    strengths = [
        lineup_strength(
            healthy.players.with_columns(until=pl.when(turn <= out).then(date.max), chance_until=0.0), dates
        )
        for out in range(13)
    ]
    assert np.diff(strengths, axis=0).max() <= 1e-12
    assert (strengths[0] - strengths[-1]).min() > 2


@pytest.mark.parametrize(
    "row",
    [
        {"reported": TODAY + timedelta(1)},  # not yet made
        {"reported": TODAY - timedelta(20)},  # he has played since
        {"return_date": TODAY - timedelta(1)},
    ],
)
def test_reports_that_do_not_apply(healthy, star, row):
    players = healthy.players
    assert in_force(reports({"player": star["player"]}), players, TODAY, players).height == 1
    assert in_force(reports({"player": star["player"]} | row), players, TODAY, players).is_empty()


def test_a_typed_row_overrides_the_feed_and_must_name_someone(healthy, star):
    players = healthy.players
    feed = [{"player": star["player"], "typed": False}, {"player": "A Rookie", "typed": False}]
    surname = star["player"].split()[-1].upper()
    both = in_force(reports({"player": surname, "status": "available"}, *feed), players, TODAY, players)
    assert both["chance_until"].to_list() == [1]
    with pytest.raises(PressboxError, match=f"f, row 2: Unknown player .*Nearest: {star['player']}"):
        in_force(reports({"player": star["player"] + "x"}), players, TODAY, players)


def test_an_empty_report_replaces_the_last(healthy, star):
    hurt = {"player": star["player"], "typed": False}
    cleared = {"player": None, "status": None, "typed": False, "reported": TODAY + timedelta(1)}
    assert [
        in_force(reports(hurt, cleared), healthy.players, TODAY + timedelta(days), healthy.players).height
        for days in (0, 1)
    ] == [1, 0]


@pytest.mark.parametrize("typed", [True, False])
def test_one_row_moves_one_player_and_his_value(league, healthy, star, buyer, typed):
    row = {"player": star["player"], "team_id": buyer, "typed": typed}
    traded = view(league, rosters=listings(row))
    assert squad(traded, buyer) == squad(healthy, buyer) | {star["player"]}
    change = dict(zip(healthy.teams["team_id"], traded.teams["rating"] - healthy.teams["rating"], strict=True))
    assert change[buyer] > 1 > -1 > change[star["team_id"]]

    names = healthy.teams.select(id="team_id", name="team")
    parts = from_players(traded.players, healthy.players, names)
    assert dict(parts.select("id", "change").rows()) == pytest.approx(
        {t: change[t] for t in (buyer, star["team_id"])}, rel=0.3
    )
    assert parts.filter(id=star["team_id"]).select("cause", "detail").row(0) == (
        "move",
        f"{star['player']} left for {names.filter(id=buyer)['name'][0]}",
    )


@pytest.mark.parametrize("days", [1, -20])
def test_a_move_counts_neither_before_its_day_nor_once_he_has_played(league, healthy, star, buyer, days):
    row = {"player": star["player"], "team_id": buyer, "reported": TODAY + timedelta(days)}
    assert view(league, rosters=listings(row)).teams.equals(healthy.teams)


def test_a_full_roster_drops_those_it_leaves_out_and_a_later_move_stands(league, healthy, star, buyer):
    kept = sorted(squad(healthy, buyer))[:10]
    roster_file = [{"player": name, "team_id": buyer, "typed": False} for name in kept]
    moves = [{"player": star["player"], "team_id": buyer}, {"player": kept[0], "team_id": None}]
    seen = view(league, rosters=listings(*roster_file, *moves))
    assert squad(seen, buyer) == {*kept[1:], star["player"]}
    assert kept[0] not in seen.players["player"]


def test_several_days_together_are_each_days_roster(league, star, buyer):
    days = [TODAY - timedelta(back) for back in (90, 14, 1, 0)]
    news = {"player": star["player"], "reported": days[2], "team_id": buyer}
    data = replace(league.players, injuries=reports(news | {"reported": TODAY}), rosters=listings(news))
    together = roster(data, league.games, *days)
    assert together.equals(pl.concat(roster(data, league.games, day) for day in days))
    assert together.filter(player_id=star["player_id"]).select("team_id", "status").row(-1) == (buyer, "out")


def test_rest_before_the_playoffs_is_not_taken_for_injury(league, star):
    last_days = (
        c("date") > league.form.filter(c("date") < TODAY - timedelta(8), player_id=star["player_id"])["date"].max()
    )
    rested = league.form.filter(~(last_days & (c("player_id") == star["player_id"])))
    hurt, resting = (
        view(league, form=form).players.filter(player_id=star["player_id"]).row(0, named=True)
        for form in (rested, rested.with_columns(coasting=last_days))
    )
    assert hurt["chance_3"] < resting["chance_3"] == resting["fit_chance_3"]


def test_the_summer_heals_a_starter_but_not_a_reserve_who_was_let_go():
    players = pl.DataFrame({"expected_minutes": [33.0, 33.0, 12.0], "missed": [0, 50, 50]}).with_columns(
        last_season=2024, season=2025, number=0, left_early=False, arrival=0
    )
    assert with_cell(players)["absence"].to_list() == [0, 0, 7]


def found(league, data, day):
    games = known_games(league.games, day)
    squads = roster(data, games, day)
    return {check: detail for check, _, detail in roster_findings(squads, data.form, data.rosters, games, day)}


def test_an_edition_says_when_it_may_have_missed_a_move(league, healthy, star):
    eve = date(2024, 10, 21)
    assert list(found(league, league.players, eve)) == ["no rosters"]
    whole = listings(
        *({"player": name, "team_id": "1", "typed": False, "reported": eve} for name in squad(healthy, "1"))
    )
    assert found(league, replace(league.players, rosters=whole), eve) == {}

    lately, his = c("date") >= TODAY - timedelta(6), c("player_id") == star["player_id"]
    mate = healthy.players.filter(~his, team_id=star["team_id"], missed=0)["player_id"][0]
    arrives = lately & (c("player_id") == mate)
    form = league.form.filter(~(lately & his))
    assert found(league, replace(league.players, form=form), TODAY) == {}
    traded = replace(league.players, form=form.with_columns(new_team=arrives, minutes_before=40.0))
    assert star["player"] in found(league, traded, TODAY)["possible moves"]
    told = listings({"player": star["player"], "team_id": None})
    assert star["player"] not in str(found(league, replace(traded, rosters=told), TODAY))
