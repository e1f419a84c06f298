import codecs

import numpy as np
import polars as pl
import pytest
from scipy.optimize import linear_sum_assignment

from cfb_assets.site import _best_order
from shared.publishing.site import parts
from shared.publishing.site.content import Slot, knockout, seed_order, settled
from shared.publishing.site.formats import chance, figure, shares
from shared.publishing.site.share import for_excel
from shared.sport import Column

STAGES = [Column("playoffs", "", ".0%"), Column("final", "", ".0%"), Column("title", "", ".1%")]


def printed(**odds):
    table = settled(pl.DataFrame(odds), STAGES)
    return [[chance(row[one.name], one.style) for one in STAGES] + [row["out"]] for row in table.to_dicts()]


def test_a_games_chances_add_up():
    assert shares([0.025, 0.975]) in (["3%", "97%"], ["2%", "98%"])
    assert shares([0.001, 0.999]) == ["<1%", ">99%"]
    for chances in np.random.default_rng(0).dirichlet([30, 30, 30], 200):
        assert sum(int(share[:-1]) for share in shares(chances)) == 100


def test_rounding_never_claims_certainty():
    assert [figure(value, ".1%") for value in (0.0004, 0.0006, 0.9996)] == ["<0.1%", "0.1%", ">99.9%"]


def test_what_the_simulations_never_saw_is_not_ruled_out():
    rows = printed(playoffs=[1.0, 0.6, 0.0], final=[0.9, 0.1, 0.0], title=[0.8, 0.2, 0.0])
    assert rows[0] == [">99%", "90%", "80.0%", False]
    assert rows[2] == ["<1%", "<1%", "<0.1%", False]


def test_once_a_stage_is_over_the_beaten_are_out_and_a_long_shot_is_not():
    rows = printed(playoffs=[1.0, 1.0, 1.0, 0.0], final=[1.0, 0.01, 0.0, 0.0], title=[0.9, 0.0, 0.0, 0.0])
    assert rows == [
        ["✓", "✓", "90.0%", False],
        ["✓", "1%", "<0.1%", False],
        ["✓", "\u2013", "\u2013", True],
        ["\u2013", "\u2013", "\u2013", True],
    ]


def test_seeds_meet_as_in_a_printed_bracket():
    assert seed_order(4) == [1, 4, 2, 3]
    assert seed_order(12) == [1, 16, 8, 9, 4, 13, 5, 12, 2, 15, 7, 10, 3, 14, 6, 11]


def test_a_bracket_carries_winners_and_favourites_forward():
    odds = pl.DataFrame({"id": list("abc"), "in": 1.0, "final": [1.0, 0.0, 1.0], "title": [0.3, 0.0, 0.7]})
    lines = [Slot(), Slot("a", "A"), Slot("b", "B"), Slot("c", "C")]
    rounds = {"Semi-finals": "in", "Final": "final", "Champion": "title"}
    ending, top, bottom = knockout(
        "Cup", lines, odds, rounds, parts=["Top", "Bottom"], wins={("b", "c"): 1, ("c", "b"): 4}
    )
    assert [[slot.name for slot in slots] for slots in ending.rounds.values()] == [["A", "C"], ["C"]]
    assert ending.rounds["Champion"][0].chance == 0.7
    assert [slot.name for slot in top.rounds["Semi-finals"]] == ["Bye", "A"]
    assert [(slot.note, slot.beaten) for slot in bottom.rounds["Semi-finals"]] == [("1", True), ("4", False)]


def test_downloads_open_cleanly_in_excel():
    plain = "name,record,rating\nJokić-1,5-2,-1.50\n"
    assert for_excel(plain.encode()) == codecs.BOM_UTF8 + plain.replace("5-2", "5\u20132").encode()


def test_a_part_cut_short_is_made_again_though_its_inputs_go_back(tmp_path):
    def crashing():
        yield "page", b"half"
        raise OSError

    first = [parts.Part(1, lambda: [("page", b"whole")])]
    parts.update(tmp_path, "", 1, lambda: first)
    with pytest.raises(OSError):
        parts.update(tmp_path, "", 2, lambda: [parts.Part(2, crashing)])
    parts.update(tmp_path, "", 1, lambda: first)
    assert (tmp_path / "page").read_bytes() == b"whole"


def test_footballs_projected_seeds_are_the_best_assignment():
    fits = np.random.default_rng(0).random((8, 8))
    assert list(_best_order(fits.tolist())) == linear_sum_assignment(fits.T, maximize=True)[1].tolist()
