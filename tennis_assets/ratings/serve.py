"""Serve and return ratings: a small Kalman filter on service points won, allowing for the opponent and the court."""

from typing import NamedTuple

import numba
import numpy as np

from tennis_assets.ratings.conditions import SPEED_UNIT, Conditions
from tennis_assets.ratings.roster import YEAR
from tennis_assets.settings import Serve

POINT_VARIANCE = 0.235  # of one point, for a server who wins 62% of them


class Serving(NamedTuple):
    """Before each match, by [match, side], in shares of points. A server wins `usual + serve - their return`."""

    serve: np.ndarray
    returns: np.ndarray
    usual: np.ndarray
    level: np.ndarray
    """Each side's part of the mean of the two servers' shares, which decides how often serve is held."""


def serving(conditions: Conditions, settings: Serve) -> Serving:
    line = conditions.timeline
    court = conditions.usual_serve("league") + conditions.usual_serve("surface")
    court = court + settings.speed_share * SPEED_UNIT * conditions.speed
    points = np.nan_to_num(line.sides("served")) * line.played
    beyond = np.ascontiguousarray(np.nan_to_num(line.sides("serves_won") / line.sides("served") - court))
    newcomer = 0, 0, settings.serve_sd**2, settings.return_sd**2, np.inf
    state = line.carry.resumed("serve filter", np.tile(newcomer, (line.players.height, 1)))
    serve, returns = _filter(line.who, line.day.flatten(), points, beyond, state, settings.yearly_sd, settings.match_sd)
    return Serving(serve, returns, court, (court + settings.lasting_share * (serve - returns)) / 2)


@numba.njit(cache=True)
def _filter(
    who: np.ndarray, day: np.ndarray, points: np.ndarray, beyond: np.ndarray, state: np.ndarray, *deviations: float
) -> np.ndarray:
    yearly_sd, match_sd = deviations
    mean, variance, last_day = state.T[:2], state.T[2:4], state.T[4]
    out = np.zeros((2, len(who), 2))
    for match in range(len(who)):
        for side in range(2):
            player = who[match, side]
            out[0, match, side], out[1, match, side] = mean[0, player], mean[1, player]
            if points[match, side]:
                drift = yearly_sd**2 * max(day[match] - last_day[player], 0.0) / YEAR
                variance[0, player] += drift
                variance[1, player] += drift
                last_day[player] = day[match]
        for side in range(2):
            server, receiver = who[match, side], who[match, 1 - side]
            if points[match, side]:
                noise = variance[0, server] + variance[1, receiver] + match_sd**2 + POINT_VARIANCE / points[match, side]
                step = (beyond[match, side] - mean[0, server] + mean[1, receiver]) / noise
                for skill, player, sign in ((0, server, 1), (1, receiver, -1)):
                    mean[skill, player] += sign * variance[skill, player] * step
                    variance[skill, player] *= 1 - variance[skill, player] / noise
    return out
