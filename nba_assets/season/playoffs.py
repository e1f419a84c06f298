"""The play-in and the playoffs, from wherever they stand, for many simulated seasons at once."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

ROUNDS = ("playoffs", "second_round", "conference_finals", "finals", "title")
SEEDS = [f"seed_{place}" for place in range(1, 16)]
FIRST_PLAY_IN = 2021
LAST_BEST_OF_FIVE = 2002
HOME_COURT = (True, True, False, False, True, False, True)  # 2-2-1-1-1
LENGTHS = (4, 5, 6, 7)
BRACKET_ORDER = [0, 7, 3, 4, 2, 5, 1, 6]
MOST_SWAPS = 4


def wins_needed(season: int, first_round: bool) -> int:
    return 3 if first_round and season <= LAST_BEST_OF_FIVE else 4


@dataclass(frozen=True)
class Postseason:
    """What is known or expected, as teams x teams arrays."""

    season: int
    margins: np.ndarray
    """By round and game too: the expected margin of the row team, as the higher seed. Infinite where decided."""
    play_in_host: np.ndarray  # true where the row team is drawn at home to the column team
    series_host: np.ndarray  # likewise, in the first game of their series

    @cached_property
    def series_drawn(self) -> np.ndarray:
        """How many series each team has been drawn in."""
        return (self.series_host | self.series_host.T).sum(axis=1)

    @property
    def drawn(self) -> bool:
        return bool(self.play_in_host.any() or self.series_host.any())


class Series(NamedTuple):
    round: int
    a: np.ndarray
    b: np.ndarray
    a_won: np.ndarray
    length: np.ndarray


@dataclass
class Tournament:
    """Plays out pairings given as pairings x seasons arrays of teams, keeping every result that is known."""

    known: Postseason
    wins: Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
    """Whether a beats b in each game of a series, given the expected margins."""
    played: list[Series] = field(default_factory=list)

    def play(self, a: np.ndarray, b: np.ndarray, round_: int) -> tuple[np.ndarray, np.ndarray]:
        """Winners and losers of a round, where the play-in is 0. `a` has home court unless the schedule says otherwise.

        Playing every game of a series gives the same winner as stopping when it is decided.
        """
        known = self.known
        needed = wins_needed(known.season, first_round=round_ == 1) if round_ else 1
        a_wins, length = np.zeros((2, *a.shape), np.int8)
        margins = known.margins[round_, : 2 * needed - 1].reshape(2 * needed - 1, -1)
        for game, won in enumerate(self.wins(a, b, margins.take(a * len(known.series_host) + b, axis=1))):
            length += (a_wins < needed) & (game - a_wins < needed)
            a_wins += won
        # Being drawn in a later round settles it, even where the feed lacks the deciding game.
        a_went_on, b_went_on = known.series_drawn[a] > round_, known.series_drawn[b] > round_
        a_won = np.where(a_went_on != b_went_on, a_went_on, a_wins >= needed)
        self.played.append(Series(round_, a, b, a_won, length))
        return np.where(a_won, a, b), np.where(a_won, b, a)

    def series_counts(self) -> np.ndarray:
        """By round, the team with home court, the other, whether the first won, and the number of games."""
        shape = (len(ROUNDS), *self.known.series_host.shape, 2, len(HOME_COURT) + 1)
        cells = []
        for round_, a, b, a_won, length in self.played:
            turned = self.known.series_host[b, a]
            place = (round_, np.where(turned, b, a), np.where(turned, a, b), a_won != turned, length)
            cells.append(np.ravel_multi_index(place, shape).ravel())
        return np.bincount(np.concatenate(cells), minlength=np.prod(shape)).reshape(shape)

    def conference(self, seeds: np.ndarray) -> list[np.ndarray]:
        """The teams left at the start of each round, ending with the conference's champion."""
        entrants = seeds[:8]
        if self.known.season >= FIRST_PLAY_IN:
            winners, losers = self.play(seeds[[6, 8]], seeds[[7, 9]], 0)
            eighth, _ = self.play(losers[:1], winners[1:], 0)
            entrants = np.vstack([seeds[:6], winners[:1], eighth])
        left, alive = [entrants], np.array(BRACKET_ORDER)[:, None]
        while len(alive) > 1:
            higher, lower = np.minimum(alive[::2], alive[1::2]), np.maximum(alive[::2], alive[1::2])
            a, b = np.take_along_axis(entrants, higher, 0), np.take_along_axis(entrants, lower, 0)
            winners, _ = self.play(a, b, len(left))
            alive = np.where(winners == a, higher, lower)
            left.append(winners)
        return left

    def rounds(self, seeds: list[np.ndarray], record: np.ndarray) -> list[np.ndarray]:
        """The teams that reach each of ROUNDS. The better `record` has home court in the finals."""
        left = [np.vstack(pair) for pair in zip(*map(self.conference, seeds), strict=True)]
        east, west = np.take_along_axis(record, left[-1], 0)
        finalists = np.where(east >= west, left[-1], left[-1][::-1])
        return [*left, self.play(finalists[:1], finalists[1:], 4)[0]]


def seeds_as_drawn(seeds: np.ndarray, win_rate: np.ndarray, known: Postseason) -> np.ndarray:
    """The seeding nearest to ours that explains the pairings which the league has actually drawn.

    Ours can differ through a tiebreaker that is not modelled, or a rule of earlier years.
    """
    orders = {tuple(seeds.tolist()): None}
    for _ in range(MOST_SWAPS):
        swapped = ((*o[:i], o[i + 1], o[i], *o[i + 2 :]) for o in orders for i in range(min(11, len(o) - 1)))
        orders |= dict.fromkeys(swapped)
    options = np.array(list(orders))
    trial = Tournament(known, lambda a, b, margin: margin > 0)
    trial.conference(options.T)
    drawn = [host | host.T for host in (known.play_in_host, known.series_host)]
    explained = sum(drawn[min(series.round, 1)][series.a, series.b].sum(axis=0) for series in trial.played)
    against_the_records = np.abs(win_rate[options] - win_rate[seeds]).sum(axis=1).round(6)
    return options[np.lexsort((against_the_records, -explained))[0]]
