"""The champion's rating: an extended Kalman filter for each player, over every level of play.

A player's state is a lasting level, passing form, an offset for each surface, and a liking for big occasions and for
fast courts. A match is observed three ways at once: who won, the share of games, and the gap in service points won.
"""

from collections import namedtuple
from dataclasses import astuple, fields
from typing import Any, NamedTuple

import numba
import numpy as np

from tennis_assets.matches.rounds import LOWER_LEVEL, TEAM_OR_FRIENDLY
from tennis_assets.ratings.conditions import LONGEST_ABSENCE, UNRANKED, Conditions, rank_score
from tennis_assets.ratings.ledger import Carry
from tennis_assets.ratings.roster import YEAR
from tennis_assets.settings import Filter

LEVEL, FORM, HARD, CLAY, GRASS, OCCASION, SPEED, STATES = range(8)
UNRANKED_SCORE = float(rank_score(np.array(UNRANKED)))
OPPONENTS = 8  # how many recent opponents hindsight follows
SEASON_SHARES = 0.57, 0.31, 0.12  # of hard courts, clay and grass, in a season of the tour
LOG_ODDS = 1.35  # of a best-of-three match, for one unit of strength


# Numba reads named tuples, but not dataclasses.
Packed = namedtuple("Packed", [field.name for field in fields(Filter)])  # type: ignore[misc]


class Strength(NamedTuple):
    """Before each match, by [match, side]."""

    level: np.ndarray
    form: np.ndarray
    hindsight: np.ndarray
    """Credit for recent opponents who have since proved better or worse than they were rated."""
    surface: np.ndarray
    overall_surface: np.ndarray
    """The surface offsets in the mix of a tour season."""
    total: np.ndarray
    """Everything that bears on this match."""
    variance: np.ndarray
    after: np.ndarray
    """`overall` once the match is over."""

    @property
    def overall(self) -> np.ndarray:
        return self.level + self.form + self.hindsight + self.overall_surface

    @property
    def on_surface(self) -> np.ndarray:
        return self.level + self.form + self.hindsight + self.surface


class Evidence(NamedTuple):
    """The filter's inputs, none of which depends on its settings."""

    who: np.ndarray
    day: np.ndarray
    loadings: np.ndarray
    age: np.ndarray
    rank: np.ndarray
    absence: np.ndarray
    at_home: np.ndarray
    probe: np.ndarray
    played: np.ndarray
    completed: np.ndarray
    minor: np.ndarray
    length: np.ndarray
    games: np.ndarray
    points: np.ndarray
    point_share: np.ndarray
    players: int
    ranked: bool
    """Where others have ranks, having none says a lot. In a league without ranks it says nothing."""


def evidence(conditions: Conditions) -> Evidence:
    line, on = conditions.timeline, conditions.on
    rank, always = rank_score(line.sides("rank")), np.ones_like(line.day)
    as_grass, pause = conditions.settings.carpet_as_grass, conditions.settings.absence_days
    surfaces = on("hard") + (1 - as_grass) * on("carpet"), on("clay"), on("grass") + as_grass * on("carpet")
    return Evidence(
        line.who,
        line.day.flatten(),
        np.ascontiguousarray(np.hstack([always, always, *surfaces, conditions.occasion, conditions.speed])),
        line.age,
        rank.copy(),
        np.log(line.absence.clip(pause, LONGEST_ABSENCE) / pause),
        np.ascontiguousarray(conditions.at_home),
        line.probe.flatten(),
        line.played.flatten(),
        line.completed.flatten(),
        line.column(LOWER_LEVEL | TEAM_OR_FRIENDLY).flatten(),
        conditions.length.flatten(),
        line.games,
        np.nan_to_num(4 / (1 / line.sides("served")).sum(axis=1)),
        np.nan_to_num(0.5 + (conditions.served[:, 0] - conditions.served[:, 1]) / 2),
        line.players.height,
        line.players["rank"].count() > 0,
    )


class State(NamedTuple):
    """By player."""

    mean: np.ndarray
    cov: np.ndarray
    last_day: np.ndarray
    learned: np.ndarray
    """All that results have taught about a player: to date, and up to the day before the latest of them."""
    met: np.ndarray
    opponent: np.ndarray
    meetings: np.ndarray
    """For each recent opponent: their share in what was learned, what had been learned of them, and the day."""


def strength(seen: Evidence, settings: Filter, carry: Carry) -> Strength:
    def part(name: str, value: float, *shape: int) -> np.ndarray:
        return carry.resumed(f"filter {name}", np.full((seen.players, *shape), value))

    state = State(
        part("mean", 0.0, STATES),
        part("cov", 0.0, STATES, STATES),
        part("last day", np.nan),
        part("learned", 0.0, 2),
        part("met", 0),
        part("opponent", 0, OPPONENTS),
        part("meetings", 0.0, 3, OPPONENTS),
    )
    return Strength(*_filter(seen, state, Packed(*map(float, astuple(settings)))))


@numba.njit(cache=True)
def _filter(seen: Evidence, now: State, s: Any) -> np.ndarray:
    matches = len(seen.who)
    surfaces = s.hard_variance, s.clay_variance, s.grass_variance
    at_debut = np.array((0.0, s.form_variance, *surfaces, s.occasion_variance, s.speed_variance))
    mean, cov, last_day, met, opponent = now.mean, now.cov, now.last_day, now.met, now.opponent
    learned, learned_earlier = now.learned[:, 0], now.learned[:, 1]
    share, learned_then, met_on = now.meetings[:, 0], now.meetings[:, 1], now.meetings[:, 2]
    out, gain = np.zeros((8, matches, 2)), np.zeros((2, STATES))
    total, variance, after = out[5], out[6], out[7]

    for match in range(matches):
        day, loading = seen.day[match], seen.loadings[match]
        for side in range(2):
            player, rank = seen.who[match, side], seen.rank[match, side]
            m, p = mean[player], cov[player]
            if seen.probe[match]:
                m, p = m.copy(), p.copy()
            if np.isnan(last_day[player]):
                last_day[player] = day
                for state in range(STATES):
                    p[state, state] = at_debut[state]
                m[LEVEL], p[LEVEL, LEVEL] = rank - s.debut_handicap, s.debut_variance
                if np.isnan(rank):
                    m[LEVEL] = seen.ranked * (UNRANKED_SCORE - s.unranked_handicap)
                    p[LEVEL, LEVEL] = s.unranked_variance if seen.ranked else s.debut_variance
            if day > last_day[player]:
                _pass_time(m, p, day - last_day[player], seen.age[match, side], seen.absence[match, side], rank, s)
                if not seen.probe[match]:
                    last_day[player], learned_earlier[player] = day, learned[player]
            hindsight = 0.0
            for slot in range(min(met[player], OPPONENTS)):
                other = opponent[player, slot]
                # An opponent's result of this same day may not have been in yet.
                if met_on[player, slot] < day and (last_day[other] < day or met_on[player, slot] < last_day[other]):
                    since = (learned if last_day[other] < day else learned_earlier)[other] - learned_then[player, slot]
                    fading = 1 + ((day - met_on[player, slot]) / s.hindsight_days) ** 2
                    hindsight += s.hindsight * share[player, slot] * since / fading
            total[match, side] = hindsight + s.home_advantage * seen.at_home[match, side]
            for state in range(STATES):
                gain[side, state] = 0.0
                for column in range(STATES):
                    gain[side, state] += p[state, column] * loading[column]
                total[match, side] += m[state] * loading[state]
                variance[match, side] += gain[side, state] * loading[state]
            out[0, match, side], out[1, match, side], out[2, match, side] = m[LEVEL], m[FORM], hindsight
            out[3, match, side] = m[HARD] * loading[HARD] + m[CLAY] * loading[CLAY] + m[GRASS] * loading[GRASS]
            out[4, match, side] = _across_surfaces(m)
            after[match, side] = m[LEVEL] + m[FORM] + hindsight + _across_surfaces(m)
        if not seen.played[match]:
            continue

        gap_variance = variance[match, 0] + variance[match, 1] + s.day_variance
        surprise, information = _observe(seen, match, total[match, 0] - total[match, 1], gap_variance, s)
        for side in range(2):
            player, step = seen.who[match, side], surprise * (1 - 2 * side)
            for state in range(STATES):
                mean[player, state] += gain[side, state] * step
                for column in range(STATES):
                    cov[player, state, column] -= gain[side, state] * gain[side, column] * information
            learned[player] += variance[match, side] * step
            after[match, side] += (gain[side, LEVEL] + gain[side, FORM] + _across_surfaces(gain[side])) * step
        for side in range(2):
            player, other = seen.who[match, side], seen.who[match, 1 - side]
            slot = met[player] % OPPONENTS
            met[player] += 1
            opponent[player, slot], share[player, slot] = other, variance[match, side] * information
            learned_then[player, slot], met_on[player, slot] = learned[other], day
        if not seen.completed[match]:
            mean[seen.who[match, 1], FORM] -= s.retirement_cost
    return out


@numba.njit(cache=True, inline="always")
def _across_surfaces(state: np.ndarray) -> float:
    return SEASON_SHARES[0] * state[HARD] + SEASON_SHARES[1] * state[CLAY] + SEASON_SHARES[2] * state[GRASS]


@numba.njit(cache=True, inline="always")
def _pass_time(m: np.ndarray, p: np.ndarray, days: float, age: float, absence: float, rank: float, s: Any) -> None:
    """Form fades, the level drifts with age, and an absence costs form."""
    years, kept = min(days / YEAR, 2.0), np.exp(-days / s.form_days)
    m[FORM] = kept * m[FORM] - s.absence_cost * absence
    for state in range(STATES):
        p[FORM, state] *= kept
        p[state, FORM] *= kept
    p[FORM, FORM] += s.form_variance * (1 - kept**2) + s.absence_variance * absence
    if age < 22:
        drift = s.drift_at_22 + (s.drift_at_18 - s.drift_at_22) * min(22 - age, 7.0) / 4
    elif age < 26:
        drift = s.drift_at_26 + (s.drift_at_22 - s.drift_at_26) * (26 - age) / 4
    else:
        drift = s.drift_at_26 + (s.drift_at_34 - s.drift_at_26) * min(age - 26, 12.0) / 8
    m[LEVEL] += years * drift
    p[LEVEL, LEVEL] += years * (s.level_variance + s.youth_variance * min(max(25 - age, 0.0), 8.0) / 5)
    if days > 3 and not np.isnan(rank):
        # The official rank knows of matches that no source lists. It also falls through injury, so it pulls down less.
        precision = s.rank_pull * (min(days, 200.0) + 2) / 30
        gap = s.rank_slope * rank - m[LEVEL]
        step = gap * (1.0 if gap > 0 else s.rank_pull_down) * precision / (1 + precision * p[LEVEL, LEVEL])
        for state in range(STATES):
            m[state] += p[state, LEVEL] * step


@numba.njit(cache=True, inline="always")
def _observe(seen: Evidence, match: int, gap: float, gap_variance: float, s: Any) -> tuple[float, float]:
    """The winner's surprise and the match's information, each per unit of a player's variance."""
    games, points = seen.games[match, 0] + seen.games[match, 1], seen.points[match]
    score = information = 0.0
    for weight, slope, observed in (
        ((s.result_weight if games else s.result_weight_alone) * seen.completed[match], seen.length[match], 1.0),
        (
            (s.game_weight if points else s.game_weight_alone) * games,
            s.game_slope,
            seen.games[match, 0] / max(games, 1),
        ),
        (s.point_weight * points, s.point_slope, seen.point_share[match]),
    ):
        expected = 1 / (1 + np.exp(-slope * gap))
        score += weight * slope * (observed - expected)
        information += weight * slope**2 * expected * (1 - expected)
    trust = s.minor_weight if seen.minor[match] else 1.0
    if information > 0:
        trust /= 1 + s.outlier_damping * score**2 / (information * (1 + information * gap_variance))
    shrink = trust / (1 + trust * information * gap_variance)
    return score * shrink, information * shrink
