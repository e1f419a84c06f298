"""Conference tables and tournaments. Arrays are teams x simulated seasons.

No source gives a tournament's format. So it has as many teams as last season's, or else every member, seeded by
conference record, on neutral courts, with byes for the top seeds. Once it starts, its real games take over.
"""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np
import polars as pl

from ncaa_assets.season.schedule import Season
from shared.simulation.standings import in_order

c = pl.col
SHARE_UNITS = 2**14
"""Shares of games won, as whole numbers: enough to tell apart any two of a season's."""
Beats = Callable[[np.ndarray, np.ndarray], np.ndarray]


def knock_out(seeded: np.ndarray, firsts: np.ndarray, sizes: np.ndarray, beats: Beats) -> Iterator[int]:
    """Play several brackets at once, each in `sizes` rows from its row in `firsts`, the best seed first.

    A winner takes the better seed's row. After each round, yields how many rows of a full bracket are left.
    """
    half = 1 << int(sizes.max(initial=1) - 1).bit_length()
    while half := half // 2:
        bracket, seed = np.nonzero(2 * half - 1 - np.arange(half) < sizes[:, None])
        top, bottom = firsts[bracket] + seed, firsts[bracket] + 2 * half - 1 - seed
        a, b = seeded[top], seeded[bottom]
        seeded[top] = np.where(beats(a, b), a, b)
        yield half


class Conferences:
    def __init__(self, season: Season) -> None:
        self.season, teams = season, season.teams
        self.member, self.may_qualify = teams["member"].to_numpy(), teams["eligible"].to_numpy()
        # An independent is a group of its own, which wins nothing.
        names = teams.select(pl.when("member").then("conference").otherwise(" " + c("id"))).to_series()
        self.group = (names.rank("dense") - 1).to_numpy().astype(np.intp)
        self.firsts = np.cumsum(np.r_[0, np.bincount(self.group)[:-1]])
        self.size = np.array([season.last_places.get(name, teams.height) for name in names])
        self.games = season.total(season.where(c("in_conference")))

    def record(self, wins: np.ndarray) -> np.ndarray:
        """The share of its conference games that each team has won, in SHARE_UNITS."""
        return (wins * SHARE_UNITS / self.games.clip(1).astype(wins.dtype)[:, None]).astype(np.int16)

    def table(self, record: np.ndarray, head_to_head: np.ndarray) -> np.ndarray:
        """Each team's place, from 0: by `record`, then games between those level, then rating."""
        by_rating = np.argsort(-self.season.teams["margin"].to_numpy(), kind="stable")
        merit = record.astype(np.int32) * 2**8 + head_to_head
        order = by_rating.take(in_order((self.group[:, None] * SHARE_UNITS * 2**9 - merit)[by_rating]))
        place = np.empty(order.shape, np.int16)
        np.put_along_axis(place, order, (np.arange(len(order)) - self.firsts[np.sort(self.group)])[:, None], 0)
        return place

    @cached_property
    def place_now(self) -> np.ndarray:
        season, sides = self.season, self.season.sides
        counted = season.where(c("in_conference"))
        share = season.total(sides.won * counted) / self.games.clip(1)
        level = counted & (share[sides.team] == share[sides.opponent])
        # Games to come count by fractions here, so only the order of the figures is passed on.
        ties = season.total((2 * sides.won - 1) * level)
        merit = np.unique(np.c_[share, ties], axis=0, return_inverse=True)[1].reshape(-1, 1)
        return self.table(merit, np.zeros_like(merit))[:, 0]

    @cached_property
    def entered(self) -> np.ndarray:
        return self.season.total(self.season.where(c("knockout"))) > 0

    @cached_property
    def beaten(self) -> np.ndarray:
        return self.season.total(self.season.where(c("knockout")) & (self.season.sides.won == 0)) > 0

    @cached_property
    def finished(self) -> np.ndarray:
        """By team, whether its conference's tournament is over: one team is unbeaten, and no top seed is waiting."""
        unbeaten = self._in_conference(self.entered & ~self.beaten)
        top_seed_in = self._in_conference(self.entered & (self.place_now == 0)) > 0
        return (unbeaten == 1) & (top_seed_in | (self.season.as_of > self.season.sunday))

    @cached_property
    def eligible(self) -> np.ndarray:
        """A team that sat out its conference's tournament is banned, or out of the running anyway."""
        return self.may_qualify & (self.entered | ~self.finished)

    def champions(self, place: np.ndarray, beaten: np.ndarray, beats: Beats) -> np.ndarray:
        """Who wins each tournament, from the teams that it has left, seeded again by `place`."""
        qualified = (place < self.size[:, None]) & ~self.finished[:, None]
        alive = (self.entered[:, None] | qualified) & ~beaten
        order = in_order((2 * self.group[:, None].astype(np.int32) + ~alive) * len(place) + place)
        left = np.array([rows.sum(axis=0, dtype=np.int16).min() for rows in self._by_conference(alive)])
        for _ in knock_out(order, self.firsts, left, beats):
            pass
        won = np.zeros(place.shape, dtype=bool)
        np.put_along_axis(won, order[self.firsts], True, 0)
        return won & self.member[:, None]

    def automatic(self, place: np.ndarray, champions: np.ndarray) -> np.ndarray:
        """The bid of a champion who may not play goes to the best team in the table who may."""
        claim = (2 * self.may_qualify[:, None] + champions).astype(np.int16) * np.int16(len(place)) - place
        return self.is_best(claim) & (self.member & self.may_qualify)[:, None]

    def is_best(self, values: np.ndarray) -> np.ndarray:
        """Whether nobody in a team's conference has more."""
        return values == np.array([rows.max(axis=0) for rows in self._by_conference(values)])[self.group]

    def leaders(self) -> np.ndarray:
        """By team, the automatic bids if the better seed won every game still to come."""
        place = self.place_now[:, None]
        champions = self.champions(place, self.beaten[:, None], lambda a, b: place[a, 0] < place[b, 0])
        return self.automatic(place, champions)[:, 0]

    def _by_conference(self, values: np.ndarray) -> list[np.ndarray]:
        return np.split(values[np.argsort(self.group)], self.firsts[1:])

    def _in_conference(self, by_team: np.ndarray) -> np.ndarray:
        return np.bincount(self.group, by_team)[self.group]
