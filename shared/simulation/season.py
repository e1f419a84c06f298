"""Plays the rest of a season many times, with each team a little better or worse than its rating each time.

Teams are numbered from 0. Arrays are teams x seasons, or games x seasons.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from shared.errors import within_limit
from shared.parallel import fan_out
from shared.ratings.normal import normal_quantile
from shared.simulation.bracket import MAX_SIMULATIONS

if TYPE_CHECKING:
    from scipy import sparse

JOBS = 16  # fixed, so that the sums do not depend on the number of workers
CACHED_CELLS = 2**15
Counts = Mapping[str, np.ndarray]


@dataclass(frozen=True)
class Schedule:
    """A season's games, played or not."""

    home: np.ndarray
    away: np.ndarray
    result: np.ndarray
    """1 for a home win, 0.5 for a draw, 0 for an away win, and NaN for a game to come."""
    chance: np.ndarray
    """The published chance of a home win, which the simulation reproduces."""
    draw_chance: np.ndarray
    deviation: np.ndarray
    """The standard deviation of the margin, from luck and the ratings' uncertainty together."""
    uncertainty: np.ndarray
    """By team: the standard deviation of its true rating, in points."""

    @classmethod
    def of(cls, games: pl.DataFrame, ids: Sequence[str] | pl.Series, uncertainty: ArrayLike) -> "Schedule":
        """From each side's `_id` and `_score` and, for games to come, `home_team_prob_win` and `deviation`.

        `draw_prob` is optional. Teams are numbered as in `ids`, which must hold every team that plays.
        """
        c = pl.col
        columns = games.select(
            c("home_id", "away_id").replace_strict(list(ids), range(len(ids)), return_dtype=pl.Int64),
            ((c("home_score") - c("away_score")).sign() + 1) / 2,
            c("home_team_prob_win").cast(pl.Float64),
            c("draw_prob") if "draw_prob" in games else pl.lit(0.0),
            c("deviation").cast(pl.Float64),
        )
        home, away, result, chance, draw_chance, deviation = (column.to_numpy() for column in columns)
        if np.isnan(result).any(where=np.isnan(chance + draw_chance + deviation)):
            raise ValueError("A game to come has no forecast.")
        return cls(home, away, result, chance, draw_chance, deviation, np.broadcast_to(uncertainty, len(ids)))

    def forcing(self, home_wins: Mapping[int, bool]) -> "Schedule":
        """With these games to come decided, by row. Every other game keeps its luck, so a what-if is paired."""
        chance, draw_chance = self.chance.copy(), self.draw_chance.copy()
        for game, won in home_wins.items():
            chance[game], draw_chance[game] = won, 0
        return replace(self, chance=chance, draw_chance=draw_chance)

    @cached_property
    def to_come(self) -> np.ndarray:
        return np.flatnonzero(np.isnan(self.result))

    @cached_property
    def _bars(self) -> tuple[np.ndarray, np.ndarray]:
        """By game to come: the surprise, in deviations, above which the host wins, and at least draws."""
        chance, draws = self.chance[self.to_come], self.draw_chance[self.to_come]
        return -normal_quantile(chance), -normal_quantile(chance + draws)

    @cached_property
    def _meetings(self) -> list[np.ndarray]:
        """The games to come, in sets within which no team hosts another twice."""
        pairs = pl.DataFrame({"home": self.home, "away": self.away})[self.to_come]
        meeting = pairs.select(pl.int_range(pl.len()).over("home", "away")).to_series().to_numpy()
        return [np.flatnonzero(meeting == number) for number in np.unique(meeting)]

    def beat(self) -> np.ndarray:
        """Teams x teams: wins so far of one over the other."""
        beat = np.zeros((len(self.uncertainty),) * 2, np.int16)
        np.add.at(beat, (self.home, self.away), self.result == 1)
        np.add.at(beat, (self.away, self.home), self.result == 0)
        return beat

    def games(self, home: ArrayLike = 1, away: ArrayLike | None = None) -> np.ndarray:
        """By team, its number of games, each counting for `home` if it is the host, and `away` (the same) if not."""
        at_home, on_the_road = (np.broadcast_to(w, len(self.home)) for w in (home, home if away is None else away))
        teams = len(self.uncertainty)
        return np.bincount(self.home, at_home, teams) + np.bincount(self.away, on_the_road, teams)


def game_noise(deviation: ArrayLike, rating_variance: ArrayLike) -> np.ndarray:
    """What is left of a forecast's deviation once the ratings' uncertainty is drawn apart."""
    variance = np.square(deviation)
    return np.sqrt(np.maximum(variance - rating_variance, variance / 4))


class Seasons:
    """One batch of simulated seasons. Tallies count the games already played too."""

    def __init__(self, schedule: Schedule, count: int, rng: np.random.Generator) -> None:
        self.schedule, self.count, self.rng = schedule, count, rng
        uncertainty, games = schedule.uncertainty.astype(np.float32), schedule.to_come
        self.error = uncertainty[:, None] * self._luck(np.empty((len(uncertainty), count), np.float32))
        """How much better than its rating each team truly is."""
        self._home, self._away = home, away = schedule.home[games], schedule.away[games]
        self._noise, spread = self._deviations(home, away, schedule.deviation[games])
        self.surprise = np.empty((len(games), count), np.float32)
        """By game to come: the home margin less the expected one."""
        step = max(CACHED_CELLS // count, 1)
        for rows in (slice(start, start + step) for start in range(0, len(games), step)):
            part = self.surprise[rows]
            self._luck(part)
            part *= self._noise[rows, None]
            part += self.error[home[rows]]
            part -= self.error[away[rows]]
        to_win, to_draw = ((bar * spread).astype(np.float32)[:, None] for bar in schedule._bars)
        self.home_won = self.surprise > to_win
        """By game to come."""
        self.away_won = ~(self.surprise > to_draw if schedule.draw_chance[games].any() else self.home_won)

    def wins(self, home: ArrayLike = 1, away: ArrayLike | None = None) -> np.ndarray:
        """Each team's wins, a game counting for `home` if the host wins it and `away` (the same) if the visitor does.

        A mask of games gives a conference record, and each opponent's quality a résumé.
        """
        schedule = self.schedule
        return self._credit(schedule.home, schedule.away, home, home if away is None else away)

    def losses(self, home: ArrayLike = 1, away: ArrayLike | None = None) -> np.ndarray:
        """As `wins`, with `home` for a game that the host loses. What is neither won nor lost is drawn."""
        schedule = self.schedule
        return self._credit(schedule.away, schedule.home, home if away is None else away, home)

    def beat(self) -> np.ndarray:
        """Teams x teams x seasons: wins of one over the other. For small leagues."""
        schedule, teams = self.schedule, len(self.error)
        beat = schedule.beat()[:, :, None].repeat(self.count, axis=2).reshape(teams**2, -1)
        home, away = self._home, self._away
        for games in schedule._meetings:
            beat[home[games] * teams + away[games]] += self.home_won[games]
            beat[away[games] * teams + home[games]] += self.away_won[games]
        return beat.reshape(teams, teams, -1)

    def head_to_head(self, record: np.ndarray, counted: ArrayLike = True) -> np.ndarray:
        """A tie-break: wins less losses in the `counted` games against teams whose `record` is the same."""
        schedule = self.schedule
        games = np.flatnonzero(np.broadcast_to(counted, len(schedule.home)))
        home, away, to_come = schedule.home[games], schedule.away[games], np.isnan(schedule.result[games])
        net = np.empty((len(games), self.count), np.int8)
        net[:] = np.nan_to_num(2 * schedule.result[games, None] - 1).astype(np.int8)
        rows = np.searchsorted(schedule.to_come, games[to_come])
        net[to_come] = self.home_won[rows].view(np.int8) - self.away_won[rows].view(np.int8)
        net *= record[home] == record[away]
        return _ledger(home, away, len(record), np.int8(1), np.int8(-1)) @ net

    def learned(self) -> np.ndarray:
        """How far each team's rating would have moved by the end, for one who saw the margins but not `error`."""
        weight, teams = self._noise**-2, len(self.error)
        evidence = np.bincount(self._home, weight, teams) + np.bincount(self._away, weight, teams)
        variance = self.schedule.uncertainty**2
        gain = (variance / (1 + variance * evidence)).astype(np.float32)
        return gain[:, None] * (_ledger(self._home, self._away, teams, weight, -weight) @ self.surprise)

    def play(self, a: np.ndarray, b: np.ndarray, margin: ArrayLike, deviation: ArrayLike) -> np.ndarray:
        """Whether `a` beats `b` in one more game, with chance `win_chance(margin, deviation)` over all seasons.

        The last axis of the two arrays of teams is the season. With one more axis in `margin`, they play a series.
        """
        noise, spread = self._deviations(a, b, deviation)
        season = np.arange(self.count)
        error = self.error.take(a * np.intp(self.count) + season) - self.error.take(b * np.intp(self.count) + season)
        luck = self._luck(np.empty(np.broadcast_shapes(error.shape, np.shape(margin)), np.float32))
        return error + noise * luck > (-spread / deviation).astype(np.float32) * margin

    def lots(self) -> np.ndarray:
        """The last tie-break."""
        return self.rng.random(self.error.shape, dtype=np.float32)

    def _deviations(self, a: np.ndarray, b: np.ndarray, deviation: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """Of a game's luck, and of its luck and both errors together."""
        own = np.square(self.schedule.uncertainty, dtype=np.float32)
        variance = own.take(a) + own.take(b)
        noise = game_noise(np.asarray(deviation, np.float32), variance)
        return noise, np.sqrt(noise**2 + variance)

    def _luck(self, out: np.ndarray) -> np.ndarray:
        """Standard normal numbers, looked up from 16 random bits: five times as fast as drawing them."""
        bits = self.rng.bit_generator.random_raw(-(-out.size // 4)).view(np.uint16)
        return _quantiles().take(bits[: out.size].reshape(out.shape), out=out, mode="wrap")

    def _credit(self, if_home: np.ndarray, if_away: np.ndarray, home: ArrayLike, away: ArrayLike) -> np.ndarray:
        """Add `home` to row `if_home` for each home win, and `away` to row `if_away` for each away win."""
        result, games, size = self.schedule.result, self.schedule.to_come, len(self.error)
        to_home, to_away = (np.broadcast_to(weight, len(result)).astype(np.float32) for weight in (home, away))
        # Start from the visitors winning all that is to come, and move over each game that they do not.
        start = np.bincount(if_home, to_home * (result == 1), size)
        start = start + np.bincount(if_away, to_away * ~(result > 0), size)
        ledger = partial(_ledger, if_home[games], if_away[games], size)
        if self.schedule.draw_chance[games].any():
            moved = ledger(to_home[games], 0) @ self._home_wins - ledger(0, to_away[games]) @ ~self.away_won
        else:
            moved = ledger(to_home[games], -to_away[games]) @ self._home_wins
        return np.add(moved, start[:, None], dtype=np.float32)

    @cached_property
    def _home_wins(self) -> np.ndarray:
        return self.home_won.astype(np.float32)


@cache
def _quantiles() -> np.ndarray:
    return normal_quantile((np.arange(2**16) + 0.5) / 2**16).astype(np.float32)


def _ledger(
    first: np.ndarray, second: np.ndarray, size: int, to_first: ArrayLike, to_second: ArrayLike
) -> "sparse.csc_array":
    """The matrix that adds a value of each game, times a weight, to two rows."""
    from scipy import sparse  # late, since a what-if may do without

    weights = np.column_stack([np.broadcast_to(weight, len(first)) for weight in (to_first, to_second)]).ravel()
    rows = np.column_stack([first, second]).ravel()
    kind = np.int8 if weights.dtype == np.int8 else np.float32
    ledger = sparse.csc_array((weights.astype(kind), rows, np.arange(0, len(rows) + 1, 2)), (size, len(first)))
    ledger.eliminate_zeros()
    return ledger


def simulate(
    schedule: Schedule, count: Callable[[Seasons], Counts], simulations: int, seed: int = 0, batch: int = 1000
) -> dict[str, np.ndarray]:
    """The mean, over all seasons, of each array that `count` sums over a batch of them."""
    within_limit("The number of simulations", simulations, most=MAX_SIMULATIONS)
    starts = range(0, simulations, batch)

    def job(first: int) -> Counts:
        total: Counts = {}
        for start in starts[first::JOBS]:
            seasons = Seasons(schedule, min(batch, simulations - start), np.random.default_rng([seed, start]))
            total = {name: total.get(name, 0.0) + np.asarray(part, float) for name, part in count(seasons).items()}
        return total

    totals = fan_out(job, range(min(JOBS, len(starts))), prefer="threads")
    return {name: np.sum([total[name] for total in totals], axis=0) / simulations for name in totals[0]}
