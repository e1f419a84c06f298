"""The play-in and the playoffs, from wherever they stand, for many simulated seasons at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

ROUNDS = ("playoffs", "second_round", "conference_finals", "finals", "title")
FIRST_PLAY_IN = 2021
LAST_BEST_OF_FIVE = 2002
HOME_COURT = (True, True, False, False, True, False, True)  # 2-2-1-1-1
BRACKET_ORDER = [0, 7, 3, 4, 2, 5, 1, 6]
MOST_SWAPS = 4


def wins_needed(season: int, first_round: bool) -> int:
    return 3 if first_round and season <= LAST_BEST_OF_FIVE else 4


@dataclass(frozen=True)
class Postseason:
    """What is already known, as teams x teams arrays."""

    season: int
    play_in_wins: np.ndarray
    series_wins: np.ndarray
    play_in_host: np.ndarray  # true where the row team is drawn at home to the column team
    series_host: np.ndarray  # likewise, in the first game of their series

    @cached_property
    def series_drawn(self) -> np.ndarray:
        """How many series each team has been drawn in."""
        return (self.series_host | self.series_host.T).sum(axis=1)

    @property
    def drawn(self) -> bool:
        return bool(self.play_in_host.any() or self.series_host.any())


@dataclass
class Tournament:
    """Plays out pairings given as seasons x pairings arrays of teams, keeping every result that is known."""

    known: Postseason
    strength: np.ndarray  # seasons x teams
    home_advantage: np.ndarray  # teams
    noise: float
    rng: np.random.Generator

    def __post_init__(self) -> None:
        self.pairings: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []

    def play(self, a: np.ndarray, b: np.ndarray, round_: int) -> tuple[np.ndarray, np.ndarray]:
        """Winners and losers of a round, where the play-in is 0. `a` has home court unless the schedule says otherwise.

        Playing every game of a series gives the same winner as stopping when it is decided.
        """
        known = self.known
        needed = wins_needed(known.season, first_round=round_ == 1) if round_ else 1
        wins, host = (known.play_in_wins, known.play_in_host) if needed == 1 else (known.series_wins, known.series_host)
        self.pairings.append((a, b, host))
        gap = np.take_along_axis(self.strength, a, 1) - np.take_along_axis(self.strength, b, 1)
        at_home, away = gap + self.home_advantage[a], gap - self.home_advantage[b]
        a_wins, played = wins[a, b], wins[a, b] + wins[b, a]
        for game in range(2 * needed - 1):
            luck = self.noise * self.rng.standard_normal(a.shape, dtype=np.float32)
            a_wins = a_wins + ((game >= played) & (np.where(host[b, a] != HOME_COURT[game], at_home, away) > luck))
        # Being drawn in a later round settles it, even where the feed lacks the deciding game.
        a_went_on, b_went_on = known.series_drawn[a] > round_, known.series_drawn[b] > round_
        a_won = np.where(a_went_on != b_went_on, a_went_on, a_wins >= needed)
        return np.where(a_won, a, b), np.where(a_won, b, a)

    def conference(self, seeds: np.ndarray) -> list[np.ndarray]:
        """The teams left at the start of each round, ending with the conference's champion."""
        field = seeds[:, :8]
        if self.known.season >= FIRST_PLAY_IN:
            winners, losers = self.play(seeds[:, [6, 8]], seeds[:, [7, 9]], 0)
            eighth, _ = self.play(losers[:, :1], winners[:, 1:], 0)
            field = np.hstack([seeds[:, :6], winners[:, :1], eighth])
        left, alive = [field], np.broadcast_to(BRACKET_ORDER, field.shape)
        while alive.shape[1] > 1:
            higher, lower = np.minimum(alive[:, ::2], alive[:, 1::2]), np.maximum(alive[:, ::2], alive[:, 1::2])
            a, b = np.take_along_axis(field, higher, 1), np.take_along_axis(field, lower, 1)
            winners, _ = self.play(a, b, len(left))
            alive = np.where(winners == a, higher, lower)
            left.append(winners)
        return left

    def rounds(self, seeds: list[np.ndarray], record: np.ndarray) -> list[np.ndarray]:
        """The teams that reach each of ROUNDS. The better `record` has home court in the finals."""
        left = [np.hstack(pair) for pair in zip(*map(self.conference, seeds), strict=True)]
        finalists = np.take_along_axis(left[-1], np.argsort(-np.take_along_axis(record, left[-1], 1), axis=1), 1)
        return [*left, self.play(finalists[:, :1], finalists[:, 1:], 4)[0]]


def seeds_as_drawn(seeds: np.ndarray, win_rate: np.ndarray, known: Postseason) -> np.ndarray:
    """The seeding nearest to ours that explains the pairings which the league has actually drawn.

    Ours can differ through a tiebreaker that is not modelled, or a rule of earlier years.
    """
    orders = {tuple(seeds.tolist()): None}
    for _ in range(MOST_SWAPS):
        swapped = ((*o[:i], o[i + 1], o[i], *o[i + 2 :]) for o in orders for i in range(min(11, len(o) - 1)))
        orders |= dict.fromkeys(swapped)
    options = np.array(list(orders))
    trial = Tournament(
        known, np.zeros((len(options), len(win_rate))), np.zeros(len(win_rate)), 1.0, np.random.default_rng(0)
    )
    trial.conference(options)
    explained = sum((host | host.T)[a, b].sum(axis=1) for a, b, host in trial.pairings)
    against_the_records = np.abs(win_rate[options] - win_rate[seeds]).sum(axis=1).round(6)
    return options[np.lexsort((against_the_records, -explained))[0]]
