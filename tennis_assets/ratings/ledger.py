"""Running totals over earlier matches, kept by player, pair, or player and tournament.

Arrays are shaped [match, side]. A total never includes the match that it stands beside.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count

import numba
import numpy as np
from numpy.typing import ArrayLike

UNSETTLED_DAYS = 2
DISORDER_DAYS = 30  # by which a match's day can lie before that of one played earlier
SCATTER = -0x61C8864680B583EB  # spreads keys over a hash table


@dataclass(frozen=True)
class Carry:
    """What one stretch of matches hands on to the next: it starts from `opening`, and fills `closing`."""

    opening: Mapping[str, np.ndarray] = field(default_factory=dict)
    closing: dict[str, np.ndarray] | None = None

    def resumed(self, name: str, fresh: np.ndarray) -> np.ndarray:
        """A filter's state by player, for it to change in place. Newcomers are numbered last, and stay `fresh`."""
        if name in self.opening:
            fresh[: len(self.opening[name])] = self.opening[name]
        if self.closing is not None:
            self.closing[name] = fresh
        return fresh


@dataclass(frozen=True)
class Ledger:
    """An entry for each side of each match, after those carried in, linked to the last earlier one with its key.

    What is asked of a ledger is carried under its name and in the order of asking, so each function has its own.
    """

    name: str
    carry: Carry
    links: np.ndarray
    """The earlier entry, or -1."""
    day: np.ndarray
    start: int
    """How many entries were carried in."""
    kept: np.ndarray
    """The entries to carry on."""
    _asked: Iterator[int] = field(default_factory=count, init=False)

    @classmethod
    def of(cls, name: str, carry: Carry, keys: np.ndarray, counts: ArrayLike, day: np.ndarray, recall: int) -> "Ledger":
        """Only entries that count are linked to. Each key's last is carried on, with those of `recall` days."""
        columns = {"keys": keys, "counts": counts, "day": day.astype(np.int32)}
        flat = {part: np.broadcast_to(values, keys.shape).ravel() for part, values in columns.items()}
        every = {
            part: np.concatenate([carry.opening.get(f"{name} {part}", own[:0]), own]) for part, own in flat.items()
        }
        start = len(every["keys"]) - keys.size
        links, last = _links(every["keys"], every["counts"], start)
        kept = last[:0]
        if carry.closing is not None:
            lately = every["counts"] & (every["day"] >= day.max(initial=0) - recall - DISORDER_DAYS) & (recall > 0)
            kept = np.flatnonzero(np.bincount(np.concatenate([last[last >= 0], links[lately & (links >= 0)]])))
            carry.closing.update({f"{name} {part}": values[kept] for part, values in every.items()})
        return cls(name, carry, links, every["day"], start, kept)

    @contextmanager
    def entries(self, *values: ArrayLike) -> Iterator[np.ndarray]:
        """Each of `values` for every entry. They are carried on as they are left."""
        name, columns = f"{self.name} {next(self._asked)}", np.empty((len(values), len(self.links)))
        if self.start:
            columns[:, : self.start] = self.carry.opening[name]
        for column, own in zip(columns, values, strict=True):
            self.own(column)[:] = own
        yield columns
        if self.carry.closing is not None:
            self.carry.closing[name] = columns[:, self.kept].astype(np.float32)

    def own(self, column: np.ndarray) -> np.ndarray:
        """Without the entries carried in, by [match, side]."""
        return column[self.start :].reshape(-1, 2)

    def last(self, values: ArrayLike, otherwise: float = np.nan) -> np.ndarray:
        with self.entries(values) as (column,):
            return np.append(column, otherwise)[self.own(self.links)]

    def changed(self, keys: np.ndarray) -> np.ndarray:
        short = keys % 2**24  # what a carried number holds exactly
        return self.last(short) != short

    def total(self, values: ArrayLike, days: float = np.inf) -> np.ndarray:
        """The sum of earlier values, each fading with time constant `days`. NaN counts as 0."""
        with self.entries(values) as (running,):
            return _fade(running, self.links, self.day, self.start, float(days)).reshape(-1, 2)

    def mean(self, values: np.ndarray, counts: ArrayLike, prior: float, days: float = np.inf) -> np.ndarray:
        """A mean of earlier values, shrunk towards 0 as if `prior` more counts had added nothing."""
        return self.total(values, days) / (prior + self.total(counts, days))

    def settled_mean(self, values: np.ndarray, counts: ArrayLike, prior: float, days: float) -> np.ndarray:
        """As `mean`, without the last few days: other people's matches of those days may have been played later."""
        earlier = self.own(_skip_recent(self.links, self.day, UNSETTLED_DAYS))
        kept = np.exp((np.append(self.day, -np.inf)[earlier] - self.own(self.day)) / days)
        with self.entries(values, counts) as columns:
            for running in columns:
                _fade(running, self.links, self.day, self.start, float(days))
        total, weight = (np.append(running, 0)[earlier] * kept for running in columns)
        return total / (prior + weight)

    def window(self, values: ArrayLike, days: float, taper: float = 0.0) -> np.ndarray:
        """The sum over the last `days`. With a `taper` of 1, a value's weight falls evenly to nothing in that time."""
        with self.entries(values) as (column,):
            return self.own(_window(column, self.links, self.day, float(days), float(taper)))


def joint_key(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return (first << 32) + second


@numba.njit(cache=True)
def _links(keys: np.ndarray, counts: np.ndarray, start: int) -> tuple[np.ndarray, np.ndarray]:
    """Also gives a hash table of each key's last entry."""
    bits = int(np.log2(len(keys) + 1)) + 2
    last, links = np.full(1 << bits, -1, np.int32), np.empty(len(keys), np.int32)
    for entry, key in enumerate(keys):
        slot = (key * SCATTER >> (64 - bits)) & (len(last) - 1)
        while last[slot] >= 0 and keys[last[slot]] != key:
            slot = (slot + 1) & (len(last) - 1)
        same_match = entry > start and (entry - start) % 2 == 1 and last[slot] == entry - 1  # sides can share a key
        links[entry] = links[entry - 1] if same_match else last[slot]
        if counts[entry]:
            last[slot] = entry
    return links, last


@numba.njit(cache=True)
def _fade(running: np.ndarray, links: np.ndarray, day: np.ndarray, start: int, days: float) -> np.ndarray:
    """Turns each value into the total that includes it, and returns the totals that do not."""
    before, kept = np.zeros(len(links) - start), np.exp(-np.arange(400) / days)
    for entry in range(start, len(links)):
        last = links[entry]
        if last >= 0:
            gap = max(day[entry] - day[last], 0)
            before[entry - start] = running[last] * (kept[gap] if gap < len(kept) else np.exp(-gap / days))
        running[entry] = before[entry - start] + (0.0 if np.isnan(running[entry]) else running[entry])
    return before


@numba.njit(cache=True)
def _window(values: np.ndarray, links: np.ndarray, day: np.ndarray, days: float, taper: float) -> np.ndarray:
    total = np.zeros(len(links))
    for entry, last in enumerate(links):
        while last >= 0 and day[entry] - day[last] <= days:
            if not np.isnan(values[last]):
                total[entry] += values[last] * (1 - taper * max(day[entry] - day[last], 0) / days)
            last = links[last]
    return total


@numba.njit(cache=True)
def _skip_recent(links: np.ndarray, day: np.ndarray, days: int) -> np.ndarray:
    earlier, other_day = links.copy(), links.copy()
    for entry, last in enumerate(links):
        # Stepping over a whole day at once, as a busy day can have thousands of entries with one key.
        if last >= 0 and day[entry] == day[last]:
            other_day[entry] = other_day[last]
        while last >= 0 and day[entry] - day[last] <= days:
            last = other_day[last]
        earlier[entry] = last
    return earlier
