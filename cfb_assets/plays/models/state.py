"""The state of a game before a snap, seen by the team with the ball."""

from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
import polars as pl

from shared.data.columns import with_defaults

QUARTER, HALF = 900, 1800
PLAY_SECONDS = 6
TOUCHBACK, OVERTIME_SPOT = 75, 25
PRESENT_RULES = 2024
"""The last season in which a rule that these models know of changed."""
SNAP = pl.col("kind").is_in(["rush", "pass", "punt", "field_goal"]) & (pl.col("half") < 3)
NEXT_SCORES = {
    7: "touchdown",
    3: "field_goal",
    2: "safety",
    0: "no_score",
    -2: "opp_safety",
    -3: "opp_field_goal",
    -7: "opp_touchdown",
}
"""The order of every array of next-score probabilities. Reversed, it is the other team's view."""
POINTS = np.array(list(NEXT_SCORES), np.float32)


@dataclass(frozen=True)
class States:
    """Equal-length arrays, one entry for each snap."""

    half: np.ndarray
    """1 or 2, and 3 in overtime."""
    seconds: np.ndarray
    down: np.ndarray
    distance: np.ndarray
    yards_to_goal: np.ndarray
    lead: np.ndarray
    timeouts: np.ndarray
    opp_timeouts: np.ndarray
    receives_second_half: np.ndarray
    overtime_possession: np.ndarray
    """Counted from 1, so an even one closes its period. 0 in regulation."""
    season: np.ndarray
    """Whose rules apply. The fields after this one tell of the teams."""
    expected_margin: np.ndarray
    """The offence's expected winning margin before kickoff: the spread's, where there is one."""
    rating_margin: np.ndarray
    """The same by our own ratings."""
    venue: np.ndarray
    form: np.ndarray
    """How far the offence's team has outplayed the other so far, in successful plays."""

    @classmethod
    def of(cls, plays: pl.DataFrame) -> Self:
        """Unless the frame says otherwise, the teams are equal, and play by today's rules."""
        defaults = dict.fromkeys(("overtime_possession", "expected_margin", "rating_margin", "venue", "form"), 0)
        plays = with_defaults(plays, defaults | {"season": PRESENT_RULES})
        return cls(*(plays[field.name].cast(pl.Float32).to_numpy() for field in fields(cls)))

    def __len__(self) -> int:
        return len(self.down)

    def __getitem__(self, rows: Any) -> Self:
        return type(self)(*(values[rows] for values in vars(self).values()))

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed, each to an array or to one number."""
        return replace(self, **{name: np.full(len(self), value, np.float32) for name, value in changes.items()})

    @property
    def game_seconds(self) -> np.ndarray:
        return self.seconds + HALF * (2 - self.half)

    def where(self, condition: np.ndarray, other: Self) -> Self:
        """These states where the condition holds, and the others elsewhere."""
        return self.but(**{name: np.where(condition, mine, vars(other)[name]) for name, mine in vars(self).items()})

    def after(self, seconds: Any) -> Self:
        return self.but(seconds=np.maximum(self.seconds - seconds, 0))

    def first_down(self, yards_to_goal: Any) -> Self:
        spot = np.clip(yards_to_goal, 1, 99)
        return self.but(down=1, distance=np.minimum(spot, 10), yards_to_goal=spot)

    def handed_over(self, yards_to_goal: Any) -> Self:
        """The other team's first down, that far from the goal it attacks or, in overtime, at the usual spot."""
        return self.first_down(np.where(self.half == 3, OVERTIME_SPOT, yards_to_goal)).but(
            overtime_possession=self.overtime_possession + (self.half == 3),
            rating_margin=-self.rating_margin,
            lead=-self.lead,
            timeouts=self.opp_timeouts,
            opp_timeouts=self.timeouts,
            receives_second_half=(self.half == 1) & (self.receives_second_half == 0),
            expected_margin=-self.expected_margin,
            venue=-self.venue,
            form=-self.form,
        )


def sigmoid(logit: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(logit.astype(float) / 2)) / 2


def outcome_index(next_score: np.ndarray) -> np.ndarray:
    """Each label's position in NEXT_SCORES."""
    return np.searchsorted(-POINTS, -next_score)


def snaps_of(plays: pl.DataFrame) -> pl.DataFrame:
    """The plays that models learn from. Kickoffs, penalties and overtime are valued, but not learned from."""
    return plays.filter(SNAP)
