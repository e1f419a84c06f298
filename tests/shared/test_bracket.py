import numpy as np
import pytest

from shared.errors import PressboxError
from shared.simulation.bracket import Bracket

FOUR = Bracket.from_draw(["a", "b", "c", "d"])
EVEN = np.full((4, 4), 0.5)


def test_a_bye_is_a_sure_thing():
    beats = np.array([[0.5, 0.6, 0.9], [0.4, 0.5, 0.7], [0.1, 0.3, 0.5]])
    odds = Bracket.from_draw(["a", None, "b", "c"]).round_odds(beats)
    assert odds == pytest.approx(np.array([[1, 0.7, 0.3], [0.69, 0.28, 0.03]]))


@pytest.mark.parametrize("seed", range(4))
def test_exact_odds_agree_with_sampling(seed):
    rng = np.random.default_rng(seed)
    bracket = Bracket.from_draw([f"t{line}" if line % 2 or rng.random() < 0.7 else None for line in range(32)])
    bracket = bracket.advance("t1", bracket.path(bracket.entrants.index("t1"))[1])
    strength = rng.normal(size=len(bracket.entrants))
    beats = 1 / (1 + np.exp(strength - strength[:, None]))
    sampled = [np.bincount(slot, minlength=len(beats)) / 50_000 for slot in bracket.sample(beats, 50_000, rng)]
    assert np.abs(bracket.slot_odds(beats) - sampled).max() < 0.01


def test_a_result_implies_that_both_sides_came_that_far():
    assert FOUR.with_results([("d", "a")]).round_odds(EVEN).tolist() == [[1, 0, 0, 1], [0, 0, 0, 1]]


def test_a_beaten_team_cannot_be_forced_through():
    with pytest.raises(PressboxError, match="b cannot win"):
        FOUR.with_results([("a", "b")]).advance("b", 2)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Bracket.from_draw(["a", "b", "c"]), "has 3"),
        (lambda: Bracket.from_draw(["a", "b", "a", "c"]), "a stands twice"),
        (lambda: Bracket.from_slots({"x": ("a", "b"), "y": ("c", "d")}), "exactly one final"),
        (lambda: FOUR.sample(EVEN, 10**9, np.random.default_rng(0)), "between 1 and 2,000,000"),
    ],
)
def test_impossible_brackets_are_refused(build, message):
    with pytest.raises(PressboxError, match=message):
        build()
