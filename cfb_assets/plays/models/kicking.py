"""Field goals, punts, kickoffs and tries, as they really turn out."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from cfb_assets.plays.models.state import POINTS, TOUCHBACK, States
from cfb_assets.plays.settings import PriorSettings

c = pl.col
SPOTS = np.arange(100)
HOLD = 17
"""A kick travels the yards to goal, ten more of end zone, and seven to the holder."""
OUT_OF_RANGE = 70
KICK_SECONDS = 5
USUAL_NET_PUNT = np.minimum(38, SPOTS - 14)
ONSIDE_SPOT = 53
"""The kicking team's yards to goal where an onside kick ends."""


@dataclass(frozen=True)
class Kicking:
    field_goal: np.ndarray
    """The chance that a kick is good, by yards to goal."""
    punt: np.ndarray
    """The receiving team's mean yards to goal, by the punting team's."""
    kickoff: float
    onside: float
    """The chance of recovering an onside kick that the other team expects."""
    extra_point: float
    two_point: float
    two_point_share: float

    @classmethod
    def fit(cls, plays: pl.DataFrame, priors: PriorSettings) -> Self:
        """`plays` are in order of play."""

        def mean(values: pl.Series, usual: float) -> float:
            return (float(values.sum()) + priors.cases * usual) / (len(values) + priors.cases)

        plays = plays.filter(c("half") < 3).with_columns(
            c("yards_to_goal", "offense_id").shift(-1).over("game_id", "half").name.prefix("next_")
        )
        returned = plays.filter(c("score") == 0, ~c("gap")).drop_nulls("next_offense_id")
        punts = returned.filter(c("kind") == "punt", c("next_offense_id") != c("offense_id"))
        kickoffs = returned.filter(c("kind") == "kickoff", c("next_offense_id") == c("offense_id"))
        desperate = (c("half") == 2) & (c("seconds") < 300) & (c("lead") > 0)
        short = ~c("kept_ball") | (c("next_yards_to_goal") <= ONSIDE_SPOT)
        onside = returned.filter(c("kind") == "kickoff", desperate, short)
        tries = plays.drop_nulls("try_kind").select(two=c("try_kind") == "two_point", good=c("points").abs() > 6)
        return cls(
            field_goal=_field_goal_curve(plays.filter(kind="field_goal"), priors.field_goal_smoothing),
            punt=_punt_curve(punts, priors),
            kickoff=mean(kickoffs["next_yards_to_goal"], TOUCHBACK),
            onside=mean(~onside["kept_ball"], priors.onside),
            extra_point=mean(tries.filter(~c("two"))["good"], priors.extra_point),
            two_point=mean(tries.filter("two")["good"], priors.two_point),
            two_point_share=mean(tries["two"], priors.two_point_share),
        )

    @property
    def try_points(self) -> float:
        return (1 - self.two_point_share) * self.extra_point + 2 * self.two_point_share * self.two_point

    @property
    def values(self) -> np.ndarray:
        """What each next score is worth: a touchdown is 6 and a try."""
        return np.where(np.abs(POINTS) == 7, np.sign(POINTS) * (6 + self.try_points), POINTS)

    def after_best_try(self, six: np.ndarray, seven: np.ndarray, eight: np.ndarray) -> np.ndarray:
        """A touchdown's worth, from that of each number of points that it can bring."""
        return six + np.maximum(self.extra_point * (seven - six), self.two_point * (eight - six))

    def good(self, states: States) -> np.ndarray:
        return self.field_goal[states.yards_to_goal.astype(int)]

    def blend(self, probabilities: Callable[[States], np.ndarray], states: States) -> np.ndarray:
        """Next-score probabilities for field-goal attempts: three points, or the other team's chances after a miss."""
        missed = states.after(KICK_SECONDS).handed_over(spot_after_miss(states.yards_to_goal))
        theirs = np.where(missed.seconds[:, None] > 0, probabilities(missed)[:, ::-1], POINTS == 0)
        good = self.good(states)[:, None]
        return good * (POINTS == 3) + (1 - good) * theirs


def spot_after_miss(yards_to_goal: np.ndarray) -> np.ndarray:
    """By the college rule, the other team takes over at the line of scrimmage, or at its 20 if that is better."""
    return np.minimum(100 - yards_to_goal, 80)


def _field_goal_curve(kicks: pl.DataFrame, smoothing: float) -> np.ndarray:
    """A binomial GAM on the length of the kick."""
    from statsmodels.gam.api import BSplines, GLMGam
    from statsmodels.genmod.families import Binomial

    # Only strong legs try from far out, so a few imagined kicks pin down both ends of the curve.
    imagined = np.tile(np.arange(HOLD, OUT_OF_RANGE + 1), 2)
    length = np.concatenate([kicks["yards_to_goal"].to_numpy() + HOLD, imagined]).clip(max=OUT_OF_RANGE)
    good = np.concatenate([(kicks["score"] == 3).to_numpy(), imagined < np.repeat([38, 56], len(imagined) // 2)])
    knots = {"spacing": "equal"}
    splines = BSplines(length[:, None].astype(float), df=[7], degree=[3], knot_kwds=[knots])
    fitted = GLMGam(good.astype(float), np.ones((len(good), 1)), splines, alpha=smoothing, family=Binomial()).fit()
    curve = np.asarray(fitted.fittedvalues)[-len(imagined) // 2 :]
    return np.minimum.accumulate(np.pad(curve, (0, len(SPOTS) - len(curve))))


def _punt_curve(punts: pl.DataFrame, priors: PriorSettings) -> np.ndarray:
    """A kernel mean of net yards, which fall as the end zone nears."""
    spot, start = punts["yards_to_goal"].to_numpy(), punts["next_yards_to_goal"].to_numpy()
    count, total = np.bincount(spot, minlength=100), np.bincount(spot, start + spot - 100, minlength=100)
    kernel = np.exp(-(((SPOTS[:, None] - SPOTS) / priors.punt_smoothing) ** 2) / 2)
    start = 100 - SPOTS + (kernel @ total + priors.cases * USUAL_NET_PUNT) / (kernel @ count + priors.cases)
    return np.maximum.accumulate(start[::-1])[::-1].clip(1, 92)
