from dataclasses import replace
from datetime import timedelta

import numpy as np
import polars as pl
import pytest

from ncaa_assets.brackets.picks import line_table
from ncaa_assets.brackets.tournament import REACHED, Tournament
from ncaa_assets.sources.brackets import checked_field
from shared.errors import PressboxError
from tests.ncaa.support import SUNDAY, made_up_field, made_up_tournament

c = pl.col


@pytest.mark.parametrize("size", [64, 65, 68, 76])
@pytest.mark.parametrize("league", ["ncaam", "ncaaw"])
def test_exact_odds_agree_with_sampling(size, league):
    tournament, pricer = made_up_tournament(size, league)
    assert tournament.odds(pricer).select(REACHED).sum().row(0) == pytest.approx((64, 32, 16, 8, 4, 2, 1))
    chances, runs = tournament.chances(pricer), 40_000
    exact = tournament.bracket.slot_odds(chances)
    winners = tournament.bracket.sample(chances, runs, np.random.default_rng(1))
    sampled = np.array([np.bincount(slot, minlength=size) for slot in winners]) / runs
    assert len(winners) == size - 1
    assert (abs(sampled - exact) <= 4.5 * np.sqrt(exact * (1 - exact) / runs) + 2 / runs).all()


def test_lines_stand_in_the_printed_order_and_a_play_in_pair_shares_one():
    lines = line_table(made_up_tournament(68)[0])
    assert lines["seed"].to_list() == [1, 16, 8, 9, 5, 12, 4, 13, 6, 11, 3, 14, 7, 10, 2, 15] * 4
    assert lines["region"].unique(maintain_order=True).to_list() == ["East", "West", "Midwest", "South"]
    assert lines["name"][1] == "East 16 / East 16b"


def test_finished_games_are_locked_and_a_walkover_needs_no_result():
    results = [("East 16b", "East 16"), ("East 16b", "East 1"), ("West 7", "West 2")]
    tournament, pricer = made_up_tournament(results=results)
    odds = {row["id"]: row for row in tournament.odds(pricer).to_dicts()}
    assert (odds["East 16b"]["round_of_32"], odds["East 1"]["round_of_32"], odds["East 16"]["round_of_64"]) == (1, 0, 0)
    assert (odds["West 7"]["sweet_16"], odds["West 10"]["round_of_32"]) == (1, 0)
    assert line_table(tournament)["name"][1] == "East 16b"


def test_results_that_the_field_rules_out_are_named():
    with pytest.raises(PressboxError, match="East 1 beat East 8, which this ncaam field does not allow"):
        made_up_tournament(results=[("East 16", "East 1"), ("East 1", "East 8")])


def test_a_forced_team_goes_that_far_and_then_takes_its_chances():
    tournament, pricer = made_up_tournament()
    forced = tournament.forcing("East 16b", 2)
    row = forced.odds(pricer).filter(id="East 16b").row(0, named=True)
    assert row["sweet_16"] == 1 and 0 < row["elite_8"] < 0.3
    with pytest.raises(PressboxError, match="East 16b already has the place"):
        forced.forcing("East 8", 2)


@pytest.mark.parametrize(("league", "season", "hosts"), [("ncaaw", 2027, 1), ("ncaaw", 2021, 0), ("ncaam", 2027, 0)])
def test_only_the_womens_top_seeds_host(league, season, hosts):
    tournament, pricer = made_up_tournament(league=league, field=made_up_field(64, season))
    pairing = pl.DataFrame({"date": SUNDAY, "a_id": "East 4", "b_id": "East 13", "neutral": not hosts})
    expected = pricer.seeded(tournament.field).price(pairing)["p_a"].item()
    assert tournament.odds(pricer).filter(id="East 4")["round_of_32"].item() == pytest.approx(expected)
    assert (~tournament.next_games(SUNDAY)["neutral"]).sum() == 16 * hosts


def test_next_games_are_those_with_both_sides_known():
    games = made_up_tournament(76)[0].next_games(SUNDAY + timedelta(days=1))
    assert games.group_by("date").len().sort("date")["len"].to_list() == [12, 20]


def test_without_the_pairing_the_odds_stop_at_the_final_four():
    known, pricer = made_up_tournament()
    unknown, _ = made_up_tournament(field=made_up_field().with_columns(meets=pl.lit(None, pl.String)))
    odds = unknown.odds(pricer).sort("id")
    assert odds["final"].count() == odds["title"].count() == 0
    assert odds["final_four"].to_list() == pytest.approx(known.odds(pricer).sort("id")["final_four"].to_list())


def test_kaggles_slots_decide_the_shape():
    standard, _ = made_up_tournament(64)
    letter = c("region").replace({"East": "W", "West": "X", "South": "Y", "Midwest": "Z"})
    field = standard.field.with_columns(line=letter + c("seed").cast(pl.String).str.zfill(2))
    nodes = [*field["line"], *standard.bracket.slots]
    rows = [(slot, nodes[a], nodes[b]) for slot, (a, b) in zip(nodes[64:], standard.bracket.sides, strict=True)]
    slots = pl.DataFrame(rows, ["slot", "strong", "weak"], orient="row").with_columns(season=2027)
    slots = slots.with_columns(c("strong", "weak").replace({"W16": "W15", "W15": "W16"}))
    listed = Tournament.build("ncaam", field, slots, pl.DataFrame(schema={"winner": pl.String, "loser": pl.String}))
    assert listed.bracket.entrants[:2] == ("East 1", "East 15")
    assert replace(standard, field=field).bracket.entrants[:2] == ("East 1", "East 16")


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda f: f.filter(c("id") != "West 9"), "has no team for West 9"),
        (lambda f: f.with_columns(c("id").replace("West 9", "East 1")), "row 26: this team is in the field twice"),
        (lambda f: f.with_columns(c("seed").replace(15, 16)), "a third team has this region and seed"),
        (lambda f: f.with_columns(region=pl.when(id="West 9").then(pl.lit("Wset")).otherwise("region")), "has 5"),
        (lambda f: f.with_columns(c("meets").replace("South", "East")), "contradicts East meeting West"),
        (lambda f: f.with_columns(c("meets").replace("West", "North")), "not one of the other regions"),
    ],
)
def test_a_field_that_makes_no_bracket_is_refused(edit, message):
    with pytest.raises(PressboxError, match=message):
        checked_field(edit(made_up_field()))


def test_one_row_is_enough_to_pair_the_regions():
    field = made_up_field()
    assert checked_field(field.with_columns(meets=pl.when(id="South 3").then("meets"))).equals(field)
