"""What the Kalman filter believes, and how a summer, a day and a day's games change it."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from shared.settings import setting


@dataclass(frozen=True)
class FilterSettings:
    """Variances are in squared points."""

    margin_variance: float = setting(150.0, "The variance of a margin between teams whose ratings are known.", 1e-3)
    surprise_cap: float = setting(28.0, "The most points by which one game can surprise the filter.", 1e-3)
    daily_variance: float = setting(0.066, "How far a rating drifts in a day of the season, as a variance.", 0)
    carry_over: float = setting(0.83, "The share of its gap to its group's mean that a team keeps each summer.", 0, 1)
    long_memory: float = setting(0.0, "The share of a slow average of earlier gaps that it regains.", 0, 1)
    memory_decay: float = setting(0.8, "The share of that average that lasts another year.", 0, 1)
    group_carry_over: float = setting(1.0, "The share of its gap to the league's mean that a group keeps.", 0, 1)
    summer_variance: float = setting(8.8, "The variance that a summer adds to a team's rating.", 0)
    group_variance: float = setting(0.0, "Summer variance that a whole group shares.", 0)
    initial_variance: float = setting(40.0, "The variance of a new team's rating.", 1e-6)
    newcomer_gap: float = setting(0.0, "Where a team that joins later starts, against its group's mean.")


@dataclass(frozen=True)
class Effect:
    """A weight on a column of the games, such as home advantage, learned beside the ratings."""

    column: str
    mean: float = 0.0
    variance: float = 1.0
    season_variance: float = 0.0
    daily_variance: float = 0.0


@dataclass(frozen=True)
class State:
    """Belief at the start of a day. `mean` and `covariance` hold the teams, then the effects."""

    ids: list[str]
    columns: list[str]
    mean: np.ndarray
    covariance: np.ndarray
    also: dict[str, np.ndarray]
    """The mean for each of the other targets."""
    variance: np.ndarray
    """Each team's `variance_against` the teams of the season."""

    @property
    def ratings(self) -> pl.DataFrame:
        teams = len(self.ids)
        columns = {"id": self.ids, "rating": self.mean[:teams], "rating_sd": self.covariance.diagonal()[:teams] ** 0.5}
        return pl.DataFrame(columns, schema_overrides={"id": pl.String})

    def variance_against(self, members: Sequence[str]) -> np.ndarray:
        """Each team's variance against these teams' mean. Margins leave the level of all teams unknown."""
        return _variance_against(self.covariance, np.isin(self.ids, members))

    @property
    def effects(self) -> dict[str, float]:
        return dict(zip(self.columns, self.mean[len(self.ids) :].tolist(), strict=True))


def _variance_against(covariance: np.ndarray, listed: np.ndarray) -> np.ndarray:
    teams, average = covariance[: len(listed), : len(listed)], listed / max(listed.sum(), 1)
    return teams.diagonal() - 2 * (teams @ average) + average @ teams @ average


class Belief:
    """It holds only the teams seen so far, so that a later newcomer cannot change a bit of an earlier season."""

    def __init__(
        self, settings: FilterSettings, effects: Sequence[Effect], away_sign: float, also: Sequence[str], compact: bool
    ) -> None:
        self.settings, self.effects, self.away_sign = settings, list(effects), away_sign
        self.also, self.compact = list(also), compact
        self.ids: list[str] = []
        self.group: list[str] = []
        self.mean = np.zeros((len(effects), 1 + len(also)))  # a column for each target
        self.mean[:, 0] = [effect.mean for effect in effects]
        self.covariance = np.diag([float(effect.variance) for effect in effects])
        self.slow_gap = np.zeros_like(self.mean[:0])
        self.playing, self.listed = np.zeros(0, dtype=bool), np.zeros(0, dtype=bool)
        self.daily = np.zeros(len(effects))  # the variance that a day adds

    @property
    def teams(self) -> int:
        return len(self.ids)

    def state(self) -> State:
        mean, *others = self.mean.T.copy()
        return State(
            self.ids,
            [effect.column for effect in self.effects],
            mean,
            np.empty((0, 0)) if self.compact else self.covariance.copy(),
            dict(zip(self.also, others, strict=True)),
            _variance_against(self.covariance, self.listed),
        )

    def _join(self, playing: set[str], groups: dict[str, str]) -> np.ndarray:
        """Make room for newcomers, in order of id, and say which they are."""
        new = sorted(playing.difference(self.ids))
        places = [bisect(self.ids, id_) for id_ in new]
        self.mean, self.slow_gap = np.insert(self.mean, places, 0, axis=0), np.insert(self.slow_gap, places, 0, axis=0)
        self.playing = np.insert(self.playing, places, False)
        self.covariance = np.insert(np.insert(self.covariance, places, 0, axis=0), places, 0, axis=1)
        earlier, self.ids = dict(zip(self.ids, self.group, strict=True)), sorted([*self.ids, *new])
        self.group = [groups.get(id_) or earlier.get(id_, "") for id_ in self.ids]
        self.listed = np.isin(self.ids, list(groups or playing))
        return np.isin(self.ids, new)

    def start_season(self, playing: set[str], groups: dict[str, str]) -> None:
        """Pull each team toward the mean of those in its group who played last season."""
        newcomers = self._join(playing, groups)
        settings, teams = self.settings, slice(self.teams)
        veterans, returning, self.playing = self.playing, ~newcomers, np.isin(self.ids, list(playing))
        group = np.unique(self.group, return_inverse=True)[1]
        together = group[:, None] == group

        everyone = veterans / max(veterans.sum(), 1)
        peers = together & veterans
        group_mean = np.where(peers.any(1, keepdims=True), peers / peers.sum(1, keepdims=True).clip(1), everyone)
        gap = (np.eye(self.teams) - group_mean) * returning[:, None]
        step = np.eye(len(self.mean))
        step[teams, teams] = everyone + settings.group_carry_over * (group_mean - everyone) + settings.carry_over * gap
        last_gap = gap @ self.mean[teams]

        self.mean = step @ self.mean
        self.mean[teams] += settings.long_memory * self.slow_gap
        self.mean[teams, 0] += settings.newcomer_gap * newcomers * veterans.any()
        self.slow_gap += (1 - settings.memory_decay) * (last_gap - self.slow_gap)
        own = settings.summer_variance * returning + settings.initial_variance * newcomers
        self.covariance = step @ self.covariance @ step.T
        self.covariance += np.diag(np.concatenate([own, [effect.season_variance for effect in self.effects]]))
        self.covariance[teams, teams] += settings.group_variance * together
        self.daily = np.r_[settings.daily_variance * self.playing, [effect.daily_variance for effect in self.effects]]

    def drift(self, days: int) -> None:
        self.covariance.flat[:: len(self.mean) + 1] += days * self.daily

    def foresee(
        self, home: np.ndarray, away: np.ndarray, extras: np.ndarray, noise: np.ndarray, waits: np.ndarray
    ) -> np.ndarray:
        """The forecasts of games that are so many days off."""
        known, teams, sign = self.covariance, self.teams, self.away_sign
        variance = known[home, home] + known[away, away] + 2 * sign * known[home, away] + noise
        with_effects = 2 * (known[home, teams:] + sign * known[away, teams:]) + extras @ known[teams:, teams:]
        variance += (with_effects * extras).sum(axis=1)
        variance += waits * (self.daily[home] + self.daily[away] + extras**2 @ self.daily[teams:])
        expected = self.mean[home] + sign * self.mean[away] + extras @ self.mean[teams:]
        return self._forecasts(home, away, variance, expected)

    def play(
        self, home: np.ndarray, away: np.ndarray, extras: np.ndarray, noise: np.ndarray, observed: np.ndarray,
        played: np.ndarray,
    ) -> np.ndarray:  # fmt: skip
        """The forecasts of one day's games, from which it then learns."""
        from scipy.linalg import blas, lapack

        def project(values: np.ndarray) -> np.ndarray:
            sides = values[home]
            (np.add if self.away_sign > 0 else np.subtract)(sides, values[away], out=sides)
            sides += np.dot(extras, values[self.teams :])
            return sides

        expected, cross = project(self.mean), project(self.covariance)
        spread = project(cross.T)
        spread.flat[:: len(home) + 1] += noise
        forecasts = self._forecasts(home, away, spread.diagonal(), expected)
        surprise, cap = observed - expected, self.settings.surprise_cap
        surprise[np.isnan(observed)] = 0
        if not played.all():
            spread, cross, surprise = spread[played][:, played], cross[played], surprise[played]
        if len(spread):
            whiten = lapack.dtrtri(np.linalg.cholesky(spread), lower=True)[0]
            gain = np.dot(whiten, cross).T
            self.mean += np.dot(gain, np.dot(whiten, surprise.clip(-cap, cap)))
            # In place, which halves the filter's time with hundreds of teams.
            self.covariance = blas.dgemm(-1.0, gain, gain, 1.0, self.covariance.T, trans_b=True, overwrite_c=True).T
        return forecasts

    def _forecasts(self, home: np.ndarray, away: np.ndarray, variance: np.ndarray, expected: np.ndarray) -> np.ndarray:
        """A column for each game: both ratings, the deviation, each target's forecast and each effect's weight."""
        out, targets = np.empty((3 + expected.shape[1] + len(self.effects), len(home))), 3 + expected.shape[1]
        out[0], out[1], out[2] = self.mean[home, 0], self.mean[away, 0], np.sqrt(variance)
        out[3:targets], out[targets:] = expected.T, self.mean[self.teams :, :1]
        return out
