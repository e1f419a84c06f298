from datetime import date

import pytest

from nba_assets import demo
from nba_assets.franchises import FRANCHISES
from nba_assets.sources.feeds import release_files
from shared.errors import PressboxError
from shared.evaluation.lines import market_forecasts
from tests.nba.made_up import UNPLAYED, cleaned, espn_game, espn_lines, write

LOG = "GAME_ID,GAME_DATE,TEAM_ABBREVIATION,TEAM_NAME,MATCHUP,PTS,FGM,FGA,FG3M,FG3A,FTM,FTA,OREB,DREB,AST,STL,BLK,TOV,PF"


def log_row(game_id, day, code, matchup, points):
    return f'{game_id},"{day}",{code},{code} name,{matchup},{points},{points // 2},90,0,30,0,9,9,30,20,7,5,12,18'


def test_espn_faults_are_set_aside_with_reasons(tmp_path):
    write(
        tmp_path,
        "schedule.csv",
        [
            espn_game(1),
            espn_game(1),
            espn_game(2, 31, 32, type_abbreviation="ALLSTAR"),
            espn_game(3, 3, 4, **UNPLAYED | {"status_type_name": "STATUS_POSTPONED"}),
            espn_game(4, 5, 6, type_abbreviation="CC"),
            espn_game(5, 7, 8, venue_address_city="Las Vegas"),
            espn_game(6, 9, 10, **UNPLAYED),
            espn_game(7, 11, 999),
            espn_game(8, -1, -2, **UNPLAYED),
            espn_game(9, 12, 13, scores=(0, 0)),
        ],
    )
    tables = cleaned(tmp_path)
    assert tables["games"].select("game_id", "stage", "neutral", "home_score").rows() == [
        ("1", "regular", False, 100),
        ("4", "cup_final", True, 100),
        ("5", "regular", True, 100),
        ("6", "regular", False, None),
    ]
    assert set(tables["games"]["date"]) == {date(2024, 11, 1)}  # the Eastern day, not the UTC one
    assert dict(tables["set_aside"].select("reason", "loses_result").rows()) == {
        "exhibition or All-Star game": False,
        "postponed or cancelled": False,
        "teams yet to be decided": False,
        "unknown team": True,
        "impossible score": True,
        "the game is listed again": False,
    }


def test_a_result_replaces_its_fixture_in_an_older_file(tmp_path):
    write(tmp_path, "a.csv", [espn_game(1, day="2024-11-03")])
    write(tmp_path, "b.csv", [espn_game(1, **UNPLAYED)])
    assert cleaned(tmp_path)["games"].select("date", "home_score").rows() == [(date(2024, 11, 3), 100)]


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        (espn_lines(2, 90, minutes=0.0), "minutes do not add up to a game"),
        (espn_lines(2, 50), "points do not add up to the score"),
    ],
)
def test_a_broken_player_box_is_left_out_whole(tmp_path, lines, reason):
    write(tmp_path, "schedule.csv", [espn_game(1)])
    rested = espn_lines(1, 0)[0] | {"athlete_id": 99, "minutes": None, "points": None, "plus_minus": "--"}
    write(tmp_path, "players.csv", [*espn_lines(1, 100), rested, *lines])
    tables = cleaned(tmp_path)
    assert tables["player_box"].select("team_id", "plus_minus").rows() == [("1", 3.0)] * 5
    assert tables["set_aside"]["reason"].to_list() == ["he did not play", *[reason] * 5]


def test_game_logs_give_games_stages_and_franchises(tmp_path):
    rows = [
        log_row("0020700001", "NOV 01, 2007", "SEA", "SEA @ NJN", 90),
        log_row("0020700001", "NOV 01, 2007", "NJN", "NJN vs. SEA", 100),
        log_row("0022400147", "2024-11-02", "MIA", "MIA @ WAS", 118),
        log_row("0022400147", "2024-11-02", "WAS", "MIA @ WAS", 98),
        log_row("42400101", "2025-04-20", "GSW", "GSW vs. UTA", 102),
        log_row("42400101", "2025-04-20", "UTA", "UTA @ GSW", 104),
        log_row("0021201214", "2013-04-16", "BOS", "BOS vs. IND", 0),
        log_row("0021201214", "2013-04-16", "IND", "IND @ BOS", 0),
    ]
    (tmp_path / "log.csv").write_text("\n".join([LOG, *rows]))
    tables = cleaned(tmp_path)
    assert tables["games"].select("season", "stage", "home_id", "away_id", "home_score", "neutral").rows() == [
        (2008, "regular", "17", "25", 100, False),
        (2025, "regular", "14", "27", 118, True),
        (2025, "playoffs", "9", "26", 102, False),
    ]
    assert tables["team_box"].height == 6


def test_two_publishers_give_one_game_and_one_player(tmp_path):
    write(tmp_path, "schedule.csv", [espn_game(1)])
    write(tmp_path, "players.csv", espn_lines(1, 100))
    rows = [
        f"{log_row(game_id, day, code, matchup, points // 5)},{code}{place},Player {team} {place},48:00"
        for game_id, day in (("0022400001", "2024-11-01"), ("0022400002", "2024-11-03"))
        for team, code, matchup, points in ((1, "ATL", "ATL vs. BOS", 100), (2, "BOS", "BOS @ ATL", 90))
        for place in range(5)
    ]
    (tmp_path / "player_log.csv").write_text("\n".join([f"{LOG},PLAYER_ID,PLAYER_NAME,MIN", *rows]))
    tables = cleaned(tmp_path)
    assert tables["games"].select("game_id", "home_score").rows() == [("1", 100), ("22400002", 100)]
    assert tables["player_box"].filter(player="Player 1 0")["player_id"].to_list() == ["10", "10"]


def nba_results(visitor="Celtics"):
    rows = [f"2024-11-0{1 + i % 9},{team.name},Boston,100,90" for i, team in enumerate(FRANCHISES[2:])]
    return "\n".join(["date,home,away,home_score,away_score", *rows, f"2024-11-20,atl,{visitor},99,98"])


def test_plain_nba_results_find_their_franchises(tmp_path):
    (tmp_path / "results.csv").write_text(nba_results())
    last = cleaned(tmp_path)["games"].select("season", "home_id", "away_id", "home_team", "away_team").row(-1)
    assert last == (2025, "1", "2", "Atlanta Hawks", "Boston Celtics")


def test_a_misspelt_franchise_is_not_a_new_team(tmp_path):
    (tmp_path / "results.csv").write_text(nba_results("Bostn Celtics"))
    with pytest.raises(PressboxError, match=r"results.csv, row 30: .*Nearest: Boston Celtics"):
        cleaned(tmp_path)


def test_another_league_is_sent_to_its_own_folder(tmp_path):
    write(tmp_path, "schedule.csv", [espn_game(1)])
    (tmp_path / "results.csv").write_text("date,home,away,home_score,away_score\n2024-11-01,Harbour,Docks,50,40\n")
    with pytest.raises(PressboxError, match=r"results.csv, row 2: Unknown team 'Harbour'.*leagues/NAME"):
        cleaned(tmp_path)


def test_a_summer_league_in_espns_layout_is_not_the_nba(tmp_path):
    write(tmp_path, "other.csv", [espn_game(n, 3, 5, day=f"2025-07-{n:02}") for n in range(1, 30)])
    with pytest.raises(PressboxError, match=r"other.csv, row 2: these are not NBA games"):
        cleaned(tmp_path)


def test_a_correction_beats_the_feed_and_other_leagues_rows_are_listed(tmp_path):
    write(tmp_path, "schedule.csv", [espn_game(1), espn_game(2, day="2024-11-05")])
    (tmp_path / "mine.csv").write_text(
        "date,home,away,home_score,away_score,league\n2024-11-02,Club 2,Club 1,101,99,Cup\n"
        "2024-11-02,Sky,Sun,8,9,WNBA\n"
    )
    tables = cleaned(tmp_path)
    assert tables["games"].select("game_id", "date", "home_score", "away_score", "file").row(0) == (
        ("1", date(2024, 11, 1), 99, 101, "mine.csv")
    )
    assert tables["set_aside"].select("file", "row", "reason").rows() == [
        ("mine.csv", 3, "its league is wnba"),
        ("schedule.csv", 2, "its score is corrected by mine.csv, row 2"),
    ]


def test_kaggles_games_have_nba_coms_ids(tmp_path):
    (tmp_path / "games.csv").write_text(
        "GAME_DATE_EST,GAME_ID,HOME_TEAM_ID,VISITOR_TEAM_ID,SEASON,TEAM_ID_home,PTS_home,TEAM_ID_away,PTS_away\n"
        "2022-12-01,22200901,1610612766,1610612737,2022,1610612766,101.0,1610612737,99.0\n"
        "2022-12-01,22200901,1610612766,1610612737,2022,1610612766,101.0,1610612737,99.0\n"
        "2022-10-03,12200901,1610612747,1610612744,2022,1610612747,,1610612744,\n"
    )
    tables = cleaned(tmp_path)
    games = tables["games"].select("season", "home_team", "away_team", "home_score")
    assert games.rows() == [(2023, "Charlotte Hornets", "Atlanta Hawks", 101)]
    assert tables["set_aside"]["row"].to_list() == [3, 4]


def test_bad_prices_give_way_to_the_spread(tmp_path):
    write(
        tmp_path,
        "schedule.csv",
        [espn_game(n, 12, 2, day=f"2024-11-0{n}", home_display_name="LA Clippers") for n in (1, 2, 3)],
    )
    (tmp_path / "odds.csv").write_text(
        "date,home,away,home_odds,away_odds,home_spread\n"
        "2024-11-01,L.A. Clippers,Club 2,-150,2.5,-3\n"
        "2024-11-02,LAC,Club 2,-650,-650,0\n"
        "2024-11-03,Clippers,Club 2,+300,-400,-11.8\n"
    )
    lines = cleaned(tmp_path)["market_lines"]
    market = market_forecasts(lines, lines.select("league", "date", a_id="home_id", b_id="away_id"), spread_sd=11.8)
    assert market["p_market"].to_list() == pytest.approx([0.6, 0.5, 0.8413], abs=1e-4)
    assert market["a_price"].null_count() == 2


def test_only_the_coming_season_may_be_absent_from_the_feed():
    optional = {file.path for file in release_files(date(2025, 9, 1)) if file.optional}
    assert len(optional) == 5
    assert all("2026" in path for path in optional)


def test_a_longer_history_is_clean(tmp_path):
    demo.write_history(tmp_path, 0.16)
    tables = cleaned(tmp_path)
    assert (tables["games"].height, tables["player_box"]["season"].n_unique()) == (4 * 1230, 2)
    assert tables["games"].drop_nulls("home_score")["date"].max() < demo.TODAY
    assert set(tables["set_aside"]["reason"]) <= {"he did not play"}
