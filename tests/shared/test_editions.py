import json
import math
from datetime import UTC, date, datetime

import polars as pl
import pytest

from shared.errors import PressboxError
from shared.home import Home
from shared.publishing.calendar import missed_weeks
from shared.publishing.editions import find_edition, find_forecast, publish, revisions, shed_state
from shared.publishing.record import graded_forecasts, last_forecasts
from shared.publishing.reports import record_scores
from shared.publishing.tables import as_csv, rounded
from shared.sport import League, Sport

SPORT = Sport("s", "S", "shared", (League("x", "X"),))
JAN_1, JAN_8, GAME_DAY = date(2024, 1, 1), date(2024, 1, 8), date(2024, 1, 9)


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path)


def put(home, as_of, p=0.6, published_at=None, replay=False, daily=False, data_through=None, **extra):
    game = {"date": GAME_DAY, "home_id": "a", "away_id": "b", "home_team": "A", "away_team": "B"}
    tables = {
        "rankings": pl.DataFrame({"rating": [p]}),
        "predictions": pl.DataFrame([game | {"home_team_prob_win": p}]),
    }
    provenance = {"replay": replay, "data_through": data_through} | (
        {"published_at": published_at} if published_at else {}
    )
    return publish(home, "x", as_of, tables=tables | extra, state={}, charts=dict, provenance=provenance, daily=daily)


def test_the_same_content_is_one_revision_and_new_content_keeps_the_old(home):
    first = put(home, JAN_1, extra=pl.DataFrame({"n": [1]}))
    assert put(home, JAN_1, extra=pl.DataFrame({"n": [1]})) == first
    second = put(home, JAN_1, 0.7)
    assert revisions(home, "x") == [first, second]
    assert (first.folder / "rankings.csv").read_text() == "rating\n0.6\n"
    assert (home / "editions/x/rankings_2024-01-01.csv").read_text() == "rating\n0.7\n"
    assert not (home / "editions/x/extra_2024-01-01.csv").exists()


def test_copying_that_a_crash_cut_short_is_finished_by_the_next_edition(home):
    first = put(home, JAN_1)
    for name in ("rankings.csv", "manifest.json"):
        first.dated(name).unlink()
    put(home, JAN_8)
    assert first.dated("rankings.csv").exists()


def test_neither_a_replay_nor_a_future_date_passes_for_the_present(home):
    for as_of in (JAN_8, JAN_1, date(2999, 1, 1)):
        put(home, as_of)
    assert find_edition(home, "x").as_of == JAN_8
    assert find_edition(home, "x", date(2024, 1, 7)).as_of == JAN_1
    with pytest.raises(PressboxError, match="no x edition up to 2020-01-01"):
        find_edition(home, "x", date(2020, 1, 1))


def test_a_newer_format_is_refused_not_misread(home):
    (put(home, JAN_1).folder / "manifest.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(PressboxError, match="newer Pressbox"):
        _ = find_edition(home, "x").label


def test_the_record_takes_the_last_forecast_before_the_game_and_cannot_be_rewritten(home):
    put(home, JAN_1, 0.51, "2024-01-01T11:00:00+00:00")
    put(home, JAN_8, 0.52, "2024-01-08T11:00:00+00:00")
    put(home, JAN_8, 0.53, "2024-01-09T11:00:00+00:00")  # a correction on the morning of the game
    put(home, JAN_8, 0.54, "2024-01-10T03:00:00+00:00")  # after it
    put(home, JAN_8, 0.99, "2025-01-01T11:00:00+00:00", replay=True)
    outcome = {"league": "x", "date": GAME_DAY, "event_id": None, "a_id": "b", "b_id": "a", "a_won": False}
    record = last_forecasts(graded_forecasts(home, SPORT, pl.DataFrame([outcome]), scheduled=True))
    assert rounded(record).select("kind", "a_name", "p_a").rows() == [("live", "B", 0.47), ("replayed", "B", 0.46)]


def graded(home, **outcome):
    game = {"league": "x", "date": GAME_DAY, "event_id": None, "a_id": "a", "b_id": "b", "a_won": True} | outcome
    record = last_forecasts(graded_forecasts(home, SPORT, pl.DataFrame([game]), scheduled=True))
    return dict(record.select("kind", "p_a").rows())


def test_a_forecast_is_live_until_the_game_starts(home):
    put(home, JAN_8, 0.51, "2024-01-08T11:00:00+00:00")
    put(home, GAME_DAY, 0.52, "2024-01-09T13:00:00+00:00", daily=True)
    evening = put(home, GAME_DAY, 0.53, "2024-01-09T22:00:00+00:00", daily=True)
    assert graded(home, start_time=datetime(2024, 1, 10, 0, 30, tzinfo=UTC)) == {"live": 0.53}
    assert graded(home, start_time=datetime(2024, 1, 9, 20, tzinfo=UTC)) == {"live": 0.52, "replayed": 0.53}
    assert graded(home)["live"] == 0.52  # with no start time, only the morning's is sure to have been in time
    files = sorted(path.name for path in evening.dated("x").parent.glob("game_level*"))
    assert files == ["game_level_predictions_2024-01-09.csv", "game_level_predictions_2024-01-09_2.csv"]


def test_a_match_that_may_have_been_played_already_is_not_graded(home):
    put(home, JAN_8, 0.51, "2024-01-08T11:00:00+00:00")
    assert graded(home, earliest_date=date(2024, 1, 7)) == {}
    assert graded(home, earliest_date=JAN_8) == {"replayed": 0.51}
    assert graded(home, earliest_date=GAME_DAY, date=date(2024, 1, 14)) == {"live": 0.51}


def test_old_daily_forecasts_keep_their_games_and_only_sundays_keep_their_state(home):
    days = [put(home, date(2024, 1, day), daily=True, data_through=f"2024-01-{day - 1:02}") for day in (7, 8, 9, 15)]
    shed_state(home, "x", date(2024, 1, 15))
    assert [daily.has_state for daily in days] == [True, False, True, True]
    assert all(
        daily.table("predictions").height and daily.dated("game_level_predictions.csv").exists() for daily in days
    )
    assert [find_forecast(home, "x", JAN_8, with_state=state) for state in (True, False)] == days[:2]


def test_scores_of_a_league_with_draws():
    games = {"kind": "live", "p_a": [0.5, 0.2], "p_draw": 0.3, "a_won": False, "drawn": [True, False]}
    games |= dict.fromkeys(("margin", "total", "a_score", "b_score"), 1.0)
    (scores,) = record_scores(pl.DataFrame(games)).to_dicts()
    assert scores["log_loss"] == pytest.approx(-math.log(0.3 * 0.5) / 2)
    assert scores["accuracy"] == 0.5


def test_only_the_last_few_weeks_since_the_first_edition_are_made_up(home):
    assert missed_weeks(home, SPORT, date(2024, 1, 29)) == []
    put(home, JAN_8)
    put(home, date(2024, 1, 22))
    assert missed_weeks(home, SPORT, date(2024, 1, 29)) == [date(2024, 1, 15)]
    assert missed_weeks(home, SPORT, date(2024, 7, 1)) == [date(2024, 6, day) for day in (3, 10, 17, 24)]


def test_formulas_stay_text_and_numbers_stay_numbers():
    table = pl.DataFrame({"name": ["=1+1", "@SUM(A1)", "-2+3", "-12"], "n": [-0.00001, -1.5, 0.123456, 1e-4]})
    assert as_csv(rounded(table)).decode().split() == [
        "name,n",
        "'=1+1,0",
        "'@SUM(A1),-1.5",
        "'-2+3,0.1235",
        "-12,0.0001",
    ]
