import pytest

from shared.data.names import Names
from shared.errors import PressboxError

SPELLINGS = [("1", "San Telmo St."), ("1", "STS"), ("2", "Port Ávila"), ("3", "Port Ebony"), ("4", "Ash"), ("5", "Ash")]


def test_case_accents_and_punctuation_do_not_matter():
    assert [Names(SPELLINGS).find(name) for name in ("san telmo st", "sts", "PORT AVILA", "3")] == ["1", "1", "2", "3"]


def test_an_unknown_name_gets_the_nearest_and_no_guess():
    with pytest.raises(PressboxError, match=r"Unknown team 'Port Avilla'\. Nearest: Port Ávila"):
        Names(SPELLINGS).find("Port Avilla")


def test_namesakes_are_never_merged():
    with pytest.raises(PressboxError, match=r"Ash \(id 4\), Ash \(id 5\)"):
        Names(SPELLINGS).find("ash")


def test_part_of_a_name_counts_only_where_allowed_and_unique():
    assert Names(SPELLINGS).get("Ebony") is None
    assert Names(SPELLINGS, partial=True).get("Ebony") == "3"
    assert Names(SPELLINGS, partial=True).get("Port") is None
