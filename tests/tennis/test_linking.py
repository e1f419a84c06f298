from datetime import timedelta

import polars as pl
import pytest

from tennis_assets import demo
from tennis_assets.checks import findings
from tennis_assets.clean import link_rows
from tennis_assets.ratings.roster import profiles, roster
from tennis_assets.tables import UnlinkedOdds
from tests.tennis.builders import ANN, BEA, CORA, DEE, MONDAY, linked, oncourt, raw, sackmann, tennismylife, workbook


def players_of(matches):
    return profiles(roster(matches)).sort("id")


def pairs(found):
    return found.matches.select("winner_id", "loser_id").rows()


def test_four_sources_give_one_match_with_the_day_and_odds(tmp_path):
    found = linked(
        tmp_path,
        wta_archive=[sackmann(ANN, BEA)],
        wta_live=[tennismylife(("A1", "Ann Ashby"), ("B2", "Bea Del Brook"))],
        wta_oncourt=oncourt(("71", "Ann Ashby"), ("72", "Bea Del-Brook")),
        odds=[workbook("Ashby A.", "Del Brook B.", 1)],
    )
    assert found.matches.select("winner_id", "loser_id", "known_on", "winner_odds").rows() == [
        ("1", "2", MONDAY + timedelta(days=1), 1.5)
    ]
    assert found.unlinked.is_empty()


def test_odds_follow_the_player_when_sources_disagree_on_the_winner(tmp_path):
    found = linked(tmp_path, wta=[sackmann(ANN, BEA)], odds=[workbook("Del Brook B.", "Ashby A.", 1)])
    assert found.matches.select("winner_id", "winner_odds").rows() == [("1", 2.75)]


def test_a_changed_name_is_linked_by_score_and_remembered_next_season(tmp_path):
    odds = [workbook("Del Brook B.", "Caldwell C.", 0), workbook("Maiden A.", "Del Brook B.", 2, "2nd Round")]
    results = [sackmann(BEA, CORA), sackmann(ANN, BEA, "R16")]
    found = linked(tmp_path, wta=results, odds=[*odds, workbook("Caldwell C.", "Maiden A.", 380)])
    assert pairs(found) == [("2", "3"), ("1", "2"), ("3", "1")]
    assert found.unlinked["counted"].to_list() == [True]


def test_a_rematch_the_next_week_gets_its_own_odds(tmp_path):
    results = [sackmann(ANN, BEA, "F"), sackmann(ANN, BEA, week=1)]
    odds = [
        workbook("Ashby A.", "Del Brook B.", 8, PSW=1.4, PSL=3.1),
        workbook("Ashby A.", "Del Brook B.", 6, "The Final"),
    ]
    assert linked(tmp_path, wta=results, odds=odds).matches["winner_odds"].to_list() == [1.5, 1.4]


def test_a_stray_row_of_a_finished_event_is_listed_and_not_counted(tmp_path):
    odds = [workbook("Ashby A.", "Del Brook B.", 6, "The Final"), workbook("Nobody N.", "Other O.", 1)]
    found = linked(tmp_path, wta=[sackmann(ANN, BEA, "F")], odds=odds)
    assert pairs(found) == [("1", "2")]
    assert found.unlinked["counted"].to_list() == [False]


def test_a_later_source_continues_with_the_same_ids(tmp_path):
    live = [
        tennismylife(("A1", "Ann Ashby"), ("N9", "Nia Newcomb"), week=9),
        tennismylife((None, "Nia Newcomb"), ("B2", "Bea del Brook"), week=10),
    ]
    found = linked(tmp_path, wta=[sackmann(ANN, BEA)], wta_live=live)
    assert pairs(found) == [("1", "2"), ("1", "tml:N9"), ("tml:N9", "2")]


@pytest.mark.parametrize(("age", "expected"), [(33.2, "1"), (19.2, "5"), (25.0, "tml:A1"), (None, "tml:A1")])
def test_namesakes_are_told_apart_by_age_and_never_guessed(tmp_path, age, expected):
    results = [sackmann(ANN, BEA, winner_age=33.0), sackmann(("5", "Ann Ashby"), CORA, winner_age=19.0)]
    live = [tennismylife(("A1", "Ann Ashby"), ("D4", "Dee Dunmore"), week=10, winner_age=age)]
    assert linked(tmp_path, wta=results, wta_live=live).matches["winner_id"][-1] == expected


def test_twins_and_shared_initials_stay_apart(tmp_path):
    results = [
        sackmann(("1", "Karla Pell"), BEA, winner_age=20.0),
        sackmann(("5", "Krista Pell"), CORA, winner_age=20.0),
    ]
    odds = [workbook(name, "Dunmore D.", day) for name, day in (("Pell Kr.", 70), ("Pell Ka.", 77), ("Pell K.", 84))]
    assert linked(tmp_path, wta=results, odds=odds).matches["winner_id"].to_list()[2:] == ["5", "1", "name:pell-k"]


def test_a_name_under_someone_elses_id_goes_to_its_owner(tmp_path):
    live = [tennismylife(ANN, BEA), tennismylife(ANN, CORA, "R16"), tennismylife(("1", "Cora Caldwell"), BEA, week=1)]
    assert linked(tmp_path, wta_live=live).matches["winner_id"].to_list() == ["tml:1", "tml:1", "tml:3"]


def test_one_person_under_two_ids_becomes_one(tmp_path):
    same = {"winner_age": 18.0, "winner_ioc": "ALD"}
    results = [
        sackmann(ANN, BEA, **same),
        sackmann(ANN, CORA, "R16", **same),
        sackmann(("9", "Ann Ashby"), DEE, week=1, **same),
    ]
    assert set(linked(tmp_path, wta=results).matches["winner_id"]) == {"1"}


def test_later_rows_cannot_change_who_is_who(tmp_path):
    """Only the later week shows that `Maiden A.` is Ann Ashby."""
    results = [sackmann(ANN, CORA), sackmann(BEA, CORA, week=20), sackmann(ANN, BEA, "R16", week=20)]
    odds = [
        workbook("Maiden A.", "Dunmore D.", 70),
        workbook("Del Brook B.", "Caldwell C.", 140),
        workbook("Maiden A.", "Del Brook B.", 142, "2nd Round"),
    ]
    assert linked(tmp_path, wta=results, odds=odds).matches["winner_id"][1] == "1"
    assert linked(tmp_path, MONDAY + timedelta(weeks=15)).matches["winner_id"][1] == "name:maiden-a"


def test_order_of_play_ignores_row_order_and_takes_group_matches_by_their_days(tmp_path):
    results = [sackmann(ANN, BEA, "F"), sackmann(ANN, CORA, "RR"), sackmann(ANN, DEE, "RR"), sackmann(ANN, BEA, "Q1")]
    odds = [workbook("Ashby A.", "Caldwell C.", 3, "Round Robin"), workbook("Ashby A.", "Dunmore D.", 1, "Round Robin")]
    played = linked(tmp_path, wta=results, odds=odds).matches
    assert played.select("round", "loser_id").rows() == [("Q1", "2"), ("RR", "4"), ("RR", "3"), ("F", "2")]


@pytest.mark.parametrize(("days", "rounds"), [(0, 0), (7, 1), (8, 2), (10, 3), (14, 6), (15, 7)])
def test_a_date_inside_a_two_week_event_does_not_see_its_later_rounds(tmp_path, days, rounds):
    names = ["R128", "R64", "R32", "R16", "QF", "SF", "F"]
    results = [sackmann(ANN, (f"2{n}", f"Opponent {n}"), name, tourney_level="G") for n, name in enumerate(names)]
    assert linked(tmp_path, MONDAY + timedelta(days=days), wta=results).matches["round"].to_list() == names[:rounds]


def test_a_dated_source_brings_in_a_final_that_the_week_dated_one_cannot_yet(tmp_path):
    results = [sackmann(ANN, CORA, "QF"), sackmann(BEA, DEE, "QF"), sackmann(ANN, BEA, "F")]
    odds = [
        workbook("Ashby A.", "Caldwell C.", 4, "Quarterfinals"),
        workbook("Ashby A.", "Del Brook B.", 6, "The Final"),
    ]
    final = linked(tmp_path, MONDAY + timedelta(days=7), wta=results, odds=odds).matches[-1]
    assert final.select("winner_id", "loser_id", "event_id", "source").row(0) == ("1", "2", "2021-0", "tennis_data")


def test_a_feed_dated_by_day_counts_from_those_days(tmp_path):
    live = [tennismylife(ANN, BEA), tennismylife(ANN, CORA, "F", tourney_date="20210307")]
    assert linked(tmp_path, MONDAY + timedelta(days=7), wta_live=live).matches.height == 2


def test_the_first_days_matches_count_once_a_second_day_shows_that_they_are_dated(tmp_path):
    live = [tennismylife(ANN, BEA, "R128"), tennismylife(ANN, CORA, "R64", tourney_date="20210303")]
    assert [linked(tmp_path, MONDAY + timedelta(days=days), wta_live=live).matches.height for days in (2, 3)] == [0, 2]


def test_a_growing_file_renumbers_no_earlier_season(tmp_path):
    old, new = [sackmann(ANN, BEA, week=-52)], [sackmann(ANN, BEA), sackmann(ANN, CORA, "R16")]
    numbered = [
        raw(tmp_path, atp_main=rows, atp_quali=old, wta=old).filter(pl.col("date") < MONDAY)["listing"]
        for rows in (new[:1], new)
    ]
    assert numbered[0].n_unique() == 2
    assert numbered[0].equals(numbered[1])


def test_findings(matches):
    as_of, nothing = matches["known_on"].max(), UnlinkedOdds.create_empty()

    def found(played, unlinked=nothing):
        return [(name, blocks) for name, blocks, _ in findings(played, unlinked, as_of) if name != "unfinished events"]

    assert found(matches) == []
    assert found(matches.filter(~pl.col("day").dt.month().is_in([3, 4]))) == [("missing weeks", False)]
    assert found(matches, pl.DataFrame({"counted": [False] * 20, "date": as_of - timedelta(days=9)})) == [
        ("unlinked odds", False)
    ]
    renamed = matches.tail(200).with_columns(
        ("tml:" + pl.col("winner_id", "loser_id")).name.keep(), source=pl.lit("tennismylife").cast(pl.Categorical)
    )
    assert found(pl.concat([matches.head(-200), renamed])) == [("unknown players", True)]


@pytest.mark.slow
def test_a_long_simulated_history_links_without_loss(tmp_path, matches):
    demo.write_history(tmp_path, 0.13)
    found = linked(tmp_path, league="atp")
    assert (found.matches.height, found.matches["winner_id"].n_unique()) == (8 * matches.height, 8 * demo.PLAYERS)
    assert found.matches["winner_odds"].count() == 7 * matches["winner_odds"].count()


def test_an_edition_says_which_events_it_has_only_part_of(tmp_path):
    results = [sackmann(ANN, BEA, "QF"), sackmann(ANN, CORA, "F")]
    said = [
        [
            detail
            for _, _, detail in findings(linked(tmp_path, day, wta=results).matches, UnlinkedOdds.create_empty(), day)
        ]
        for day in (MONDAY + timedelta(days=7), MONDAY + timedelta(days=8))
    ]
    assert said == [["Later rounds are not in yet for Town 0 (to QF)."], []]


@pytest.mark.parametrize(("week", "pairs", "kept"), [(0, 1, 1), (1, 3, 3), (1, 1, 2), (9, 3, 6)])
def test_an_event_under_two_ids_counts_once_but_a_repeated_score_twice(tmp_path, week, pairs, kept):
    first = [sackmann(ANN, BEA), sackmann(CORA, DEE), sackmann(ANN, CORA, "R16")][:pairs]
    day = f"{MONDAY + timedelta(weeks=week):%Y%m%d}"
    again = [row | {"tourney_id": "2021-x", "tourney_name": "Elsewhere", "tourney_date": day} for row in first]
    found = link_rows(raw(tmp_path, wta=first + again))
    assert found["matches"].height == found["listings"].height == kept
    assert found["results_aside"]["reason"].to_list() == ["it copies a match of another event, Town 0"] * (
        2 * pairs - kept
    )


@pytest.mark.parametrize(("name", "week"), [("Harbour", 1), ("Town 0", 8)])
def test_two_events_under_one_id_both_count(tmp_path, name, week):
    live = [tennismylife(ANN, BEA, "F"), tennismylife(BEA, ANN, "F", week=week, tourney_id="2021-0", tourney_name=name)]
    found = linked(tmp_path, wta=[sackmann(ANN, BEA, "F")], wta_live=live).matches
    assert found.select("winner_id", "exact").rows() == [("1", False), ("2", False)]
    assert found["event_id"].n_unique() == 2


def test_a_student_comes_back_under_her_own_name_and_a_stranger_reads_as_one(tmp_path):
    results = [sackmann(ANN, BEA, winner_age=19.0, loser_age=30.0)]
    players = players_of(linked(tmp_path, wta=results, odds=[workbook("Ashby A.", "Del Brook B.M.", 1400)]).matches)
    assert players.select("name", "matches_played").rows() == [("Ann Ashby", 2), (BEA[1], 1), ("B. Del Brook", 1)]


def test_an_official_rank_is_current_and_has_one_holder(tmp_path):
    results = [
        sackmann(DEE, ANN, winner_rank=9, loser_rank=5),
        sackmann(ANN, CORA, week=7, winner_rank=5, loser_rank=7),
        sackmann(BEA, CORA, week=8, winner_rank=5, loser_rank=8),
    ]
    assert players_of(linked(tmp_path, wta=results).matches)["official_rank"].to_list() == [None, 5, 8, None]


def test_a_match_dated_by_week_has_an_earliest_day_until_its_own_is_known(tmp_path):
    results = [sackmann(ANN, BEA), sackmann(ANN, CORA, "SF"), sackmann(ANN, DEE, "F")]
    played = linked(tmp_path, wta=results, odds=[workbook("Ashby A.", "Dunmore D.", 6, "The Final")]).matches
    assert [(day - MONDAY).days for day in played["earliest"]] == [-1, 3, 6]
