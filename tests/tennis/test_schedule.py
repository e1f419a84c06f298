import json
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

from shared.data.accounting import unexplained_rows
from shared.data.downloads import refresh
from shared.errors import PressboxError
from tennis_assets import tables
from tennis_assets.checks import unforecast
from tennis_assets.clean import clean_draws, clean_fixtures, link_rows
from tennis_assets.known import known_tables
from tennis_assets.matches.events import tournaments
from tennis_assets.ratings.timeline import Timeline
from tennis_assets.season.draws import QUALIFIER, Draw, scheduled_draws
from tennis_assets.sources import LAYOUTS, read_games
from tennis_assets.sources.schedule import read_draws, read_fixtures
from tennis_assets.sources.scoreboard import FEED, read_scoreboard
from tests.support.commands import source_files
from tests.support.feed_server import serving
from tests.tennis.builders import ANN, BEA, CORA, DEE, MONDAY, competition, linked, sackmann, scoreboard, written

WON = [(6, 4), (7, 6)]
EVA, TBD = ("5", "Xin Yu Wen"), ("0", "TBD")
LAST_YEAR = [
    sackmann(*pair, "F", week=-52, tourney_name="Town", surface="Clay", tourney_level="PM", winner_rank=12)
    for pair in ((ANN, BEA), (CORA, DEE), (EVA, ANN))
]


def known(folder, day, **files):
    """The cut on a day of the week of MONDAY, after checking that every row is accounted for."""
    found = written(folder, wta=LAST_YEAR, **files)
    raw_games = read_games(found)
    results = link_rows(raw_games)
    fixtures, aside = clean_fixtures(read_scoreboard(found), read_fixtures(found), results["matches"])
    draws = clean_draws(read_draws(found), results["matches"])
    assert unexplained_rows(
        found, LAYOUTS, [results["listings"], results["results_aside"], fixtures, aside, draws]
    ).is_empty()
    return known_tables(raw_games, tables.Fixtures.cast(fixtures), draws, MONDAY + timedelta(days=day))


def test_the_scoreboard_lends_its_days_and_adds_qualifying_on_the_events_surface(tmp_path):
    board = scoreboard(
        competition(("5", "Wen Xinyu"), DEE, -1, "Qualifying Final", [(6, 1), (2, 0)], "STATUS_RETIRED"),
        competition(BEA, ANN, 1, sets=WON, winner=1),
    )
    archive = [*LAST_YEAR, sackmann(ANN, BEA, score="6-4 7-6(2)", tourney_name="Town", surface="Clay")]
    played = linked(tmp_path, wta=archive, board=board).matches
    assert played[3:].select(
        "winner_id", "source", "event_id", "round", "surface", "best_of", "finish", "known_on"
    ).rows() == [
        ("5", "espn", "2021-0", "Q2", "clay", 3, "retired", MONDAY - timedelta(days=1)),
        ("1", "sackmann", "2021-0", "R32", "clay", 3, "completed", MONDAY + timedelta(days=1)),
    ]
    assert Timeline.of(played).rank[3, 0] == 12  # not unranked, though the scoreboard gives no rank


def test_a_replay_sees_only_the_pairings_that_were_settled(tmp_path):
    matches = [
        competition(ANN, BEA, 0, "Semifinal", WON),
        competition(CORA, DEE, 1, "Semifinal", WON),
        competition(ANN, CORA, 2, "Final"),
        competition(TBD, TBD, 3, "Bronze"),
    ]
    stale = scoreboard(competition(ANN, BEA, 0, "Semifinal"), competition(ANN, TBD, 2, "Final"))
    boards = {"a": stale, "b": scoreboard(*matches), "c": scoreboard(*matches), "quiet": {"events": []}}
    seen = [known(tmp_path, day, **boards)["known_fixtures"] for day in (-9, 0, 1, 2)]
    assert [day.select("a_id", "b_id").rows() for day in seen] == [
        [],
        [("1", "2"), ("3", "4")],
        [("3", "4")],
        [("1", "3")],
    ]
    assert seen[3].select("event", "level", "surface", "best_of", "round").row(0) == ("Town", "masters", "clay", 3, "F")


def test_a_new_event_gets_the_seasons_surface_and_a_mens_major_five_sets(tmp_path):
    major = scoreboard(
        competition(ANN, BEA, 120, sets=WON), name="The Wimbledon Fortnight", draw="mens-singles", major=True
    )
    match = linked(tmp_path, league="atp", board=major).matches
    assert match.select("event", "level", "surface", "best_of").row(0) == ("Wimbledon", "slam", "grass", 5)


def test_own_fixtures_find_their_tour_beat_the_scoreboard_and_name_a_stranger(tmp_path):
    own = [
        {"date": MONDAY, "player_a": a, "player_b": b, "event": "Town", "surface": surface}
        for a, b, surface in (
            ("[1] Ashby", "Xinyu Wen", "Grass"),
            ("Caldwell C.", "Dunmore", None),
            ("Ashbie", "Dunmore", None),
        )
    ]
    found = known(tmp_path, 0, fixtures=own, board=scoreboard(competition(EVA, ANN, 1)))
    sound = found["known_fixtures"].filter(pl.col("problem").is_null())
    assert sound.select("a_id", "b_id", "surface").rows() == [("1", "5", "grass"), ("3", "4", "clay")]
    ((_, blocks, detail),) = unforecast(found["known_fixtures"], found["known_draws"])
    assert not blocks
    assert "fixtures.csv, row 4: Unknown current player 'Ashbie'. Nearest: Ann Ashby" in detail


def test_a_draw_is_known_from_just_before_its_start(tmp_path):
    names = ("(  1) Ann Ashby", "Qualifier/Lucky Loser", "Q/LL", "BYE")
    lines = [{"player": name, "event": "Town", "date": MONDAY} for name in names]
    early, due, stale = (known(tmp_path, day, draw=lines)["known_draws"] for day in (-7, -1, 30))
    assert early.height == stale.height == 0
    assert Draw.of(due).as_usual(tournaments(known(tmp_path, 0)["known_matches"])) == Draw(
        ("1", f"{QUALIFIER}2", f"{QUALIFIER}3", None), "Town", "clay", 3
    )


def test_a_list_of_players_is_not_taken_for_a_draw(tmp_path):
    with pytest.raises(PressboxError, match=r"members.csv, row 2: .*This one has 3"):
        known(tmp_path, 0, members=[{"player": name} for name in "ABC"])


def results(*matches):
    stages = {"R32": 7, "R16": 8, "QF": 10, "SF": 11, "F": 13}
    rows = [(*match.split(), stages[match.split()[2]]) for match in matches]
    return pl.DataFrame(rows, ["winner_id", "loser_id", "round", "stage"], orient="row").with_columns(
        event_id=pl.lit("e"), event=pl.lit("Town"), source=pl.lit("s"), surface=pl.lit("clay"), best_of=3
    )


def titles(draw):
    odds = draw.odds(np.full((len(draw.bracket.entrants),) * 2, 0.5), {})
    return {id_: chance for id_, chance in odds.select("id", "title").rows() if chance}


EIGHT = Draw(("a", None, "b", "c", "d", f"{QUALIFIER}6", "e", "f"))


def test_a_draw_follows_its_results_and_fills_its_places():
    draw = EIGHT.following(results("a x R16", "b c QF", "q d QF", "l e QF", "b a SF"))
    assert (draw.event, draw.surface, draw.lines[5:]) == ("Town", "clay", ("q", "e", "l"))
    assert titles(draw) == {"b": 0.5, "q": 0.25, "l": 0.25}
    assert titles(EIGHT.following(results("b c QF", "e f QF", "q d QF", "a b SF", "e q SF", "e a F"))) == {"e": 1}


@pytest.mark.parametrize(
    "other", [("b c F",), ("a e F",), ("b c R32",), ("b c QF", "a e QF", "d f QF"), ("a x QF", "e y QF")]
)
def test_another_events_results_lock_nothing(other):
    assert EIGHT.following(results(*other)) == EIGHT


def test_the_schedule_fixes_a_draw_from_the_semi_finals():
    def fixed(*coming):
        fixtures = results(*coming).rename({"winner_id": "home_id", "loser_id": "away_id"})
        return [titles(draw) for draw in scheduled_draws(fixtures, results("a b SF" if len(coming) == 1 else "a z QF"))]

    assert fixed("a b QF", "c d QF") == fixed("a b SF", "c d QF") == []
    assert fixed("a b SF", "c d SF") == [dict.fromkeys("abcd", 0.25)]
    assert fixed("c d SF") == [{"a": 0.5, "c": 0.25, "d": 0.25}]
    assert fixed("a c F") == [{"a": 0.5, "c": 0.5}]


def test_the_scoreboard_is_asked_for_once_a_week_and_never_needed():
    files = [file for file in FEED.files(date(2026, 6, 26)) if file.path.startswith("wta")]
    assert [(file.address[-4:], file.frozen) for file in files] == [
        *(("0701", False), ("0626", False), ("0617", False), ("0610", False), ("0603", True), ("0527", True))
    ]
    assert all(file.optional and not file.results for file in files)


def test_the_scoreboard_is_downloaded_and_its_faults_only_warn(tmp_path, monkeypatch):
    def address(tour, day):
        return f"/apis/site/v2/sports/tennis/{tour}/scoreboard?dates=2026{day}"

    with serving(monkeypatch) as server:
        server.files[address("wta", "0526")] = json.dumps(scoreboard(competition(ANN, BEA, 0))).encode()
        server.files[address("wta", "0603")] = b'{"events": []}'
        server.faults |= {address("atp", "0526"): [403], address("atp", "0603"): [b"<html>Sorry</html>"]}
        warnings = refresh(FEED, tmp_path, LAYOUTS, date(2026, 5, 26))
    assert ["atp/" in warning and "wta/" not in warning for warning in warnings] == [True, True]
    assert read_scoreboard(source_files(tmp_path, LAYOUTS))["winner_name"].to_list() == [ANN[1]]
