"""A Kalman filter on game margins, with one covariance over all teams and effects."""

import pickle
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl

from shared.memo import remembered
from shared.ratings.belief import Belief, Effect, FilterSettings, State

__all__ = ["Effect", "FilterSettings", "Filtered", "State", "filter_margins"]
SEASONS_A_BLOCK = 10


@dataclass(frozen=True)
class Filtered:
    games: pl.DataFrame
    """The games given, with pre-game `home_rating`, `away_rating`, `expected` and its predictive `deviation`."""
    weights: np.ndarray
    """The effects' weights before each game, as [game, effect]."""
    states: dict[date, State]


def filter_margins(
    games: pl.DataFrame,
    settings: FilterSettings,
    effects: Sequence[Effect] = (),
    *,
    target: str = "margin",
    also: Sequence[str] = (),
    groups: pl.DataFrame | None = None,
    noise: str | None = None,
    away_sign: float = -1.0,
    states_on: Iterable[date] = (),
    compact: bool = False,
) -> Filtered:
    """Predict each day's games, and only then learn from them.

    `games` is one league in order of `date`, with `season`, `home_id`, `away_id`, the effects' columns and `target`,
    which is null for a game that is only to be forecast. `groups` has `season`, `id` and `group` (a conference).
    `noise` names a column that multiplies the margin variance. With `away_sign` +1 the target is a total.
    `also` names more targets, in the same units, to rate at no cost, as the covariance does not depend on what is
    observed. Each adds `expected_<name>`; its effects start from zero, and a null in it is no surprise.
    A state is past the summer if the next game given is.
    With `compact`, states have no `covariance` and forecasts are Float32, which is far less to remember.

    During a run, finished seasons are remembered, and the work starts again from the first that has changed.
    """
    if not games["date"].is_sorted():
        raise ValueError("games must be in order of date")
    number = pl.Float64
    inputs = games.select(
        pl.col("season").cum_max(),  # a late game of last season must not start the summer again
        *("date", "home_id", "away_id"),
        (settings.margin_variance * (pl.col(noise) if noise else pl.lit(1))).cast(number).alias("noise"),
        *(pl.col(name).cast(number).alias(f"target {place}") for place, name in enumerate([target, *also])),
        *(pl.col(effect.column).cast(number).alias(f"effect {place}") for place, effect in enumerate(effects)),
    )
    groups = pl.DataFrame(schema=["season", "id", "group"]) if groups is None else groups
    # Between blocks the belief stays pickled, which is quick to hash, and is all that a remembered block needs.
    belief = pickle.dumps(Belief(settings, effects, away_sign, also, compact))
    states: dict[date, State] = {}
    wanted, parts = sorted(set(states_on)), [np.empty((4 + len(also) + len(effects), 0), "f4" if compact else "f8")]
    blocks = _blocks(inputs)
    for block in blocks:
        seasons = block["season"].unique().to_list()
        days = [day for day in wanted if day not in states and day <= block["date"][-1]]
        listed = groups.filter(pl.col("season").is_in(seasons)).select("season", "id", "group").sort("season", "id")
        arguments = belief, block, listed, days
        # Weekly states move with the edition's date, so a block that has them would never be asked for again.
        settled = block is not blocks[-1] and len(days) <= len(seasons)
        belief, part, found = remembered(_filter, *arguments) if settled else _filter(*arguments)
        parts.append(part)
        states |= found
    states |= dict.fromkeys((day for day in wanted if day not in states), pickle.loads(belief).state())
    out = np.hstack(parts)
    names = ("home_rating", "away_rating", "deviation", "expected", *(f"expected_{name}" for name in also))
    return Filtered(games.with_columns(**dict(zip(names, out, strict=False))), out[len(names) :].T, states)


def _blocks(games: pl.DataFrame) -> list[pl.DataFrame]:
    """The last two seasons alone, and older ones several at a time, since each block keeps a whole covariance."""
    season = games["season"].to_numpy()
    block = np.where(season >= season.max(initial=0) - 1, season, season - season % SEASONS_A_BLOCK)
    return [games[rows] for rows in _runs(block)]


def _runs(values: np.ndarray) -> list[slice]:
    starts = np.flatnonzero(np.diff(values, prepend=-np.inf)).tolist()
    return [slice(*ends) for ends in pairwise([*starts, len(values)])]


def _filter(
    before: bytes, games: pl.DataFrame, groups: pl.DataFrame, days: list[date]
) -> tuple[bytes, np.ndarray, dict[date, State]]:
    """The belief after whole seasons, a column of forecasts for each game, and the states on `days`."""
    belief: Belief = pickle.loads(before)
    wanted, states, out = days[::-1], {}, []
    # A day's matrices are too small to share out, and more threads would change the last bits.
    with _thread_pools().limit(limits=1, user_api="blas"):
        for season in (games[rows] for rows in _runs(games["season"].to_numpy())):
            listed = groups.filter(season=season["season"][0]).select("id", "group").rows()
            belief.start_season({*season["home_id"].unique(), *season["away_id"].unique()}, dict(listed))
            ids = pl.Series(belief.ids)
            home, away = (ids.search_sorted(season[side]).to_numpy().astype(np.intp) for side in ("home_id", "away_id"))
            observed = season.select("^target .*$").to_numpy(order="c")
            extras = season.select("^effect .*$").to_numpy(order="c").reshape(season.height, len(belief.effects))
            dates, noise = season["date"].to_numpy(), season["noise"].to_numpy()
            clock, played = dates.astype(int), ~np.isnan(observed[:, 0])
            # After the last result only time passes, so all the days up to the next wanted state go as one.
            last, now = clock[played].max(initial=clock[0] - 1), clock[0]
            for rows in _runs(clock.clip(max=last + 1) + np.array(days, dates.dtype).searchsorted(dates, "right")):
                while wanted and wanted[-1] <= dates[rows.start].item():
                    states[wanted.pop()] = belief.state()
                given, waits = (home[rows], away[rows], extras[rows], noise[rows]), clock[rows] - now
                ahead = belief.foresee(*given, waits) if clock[rows.start] > last else None
                belief.drift(waits[-1])
                out.append(belief.play(*given, observed[rows], played[rows]) if ahead is None else ahead)
                now += waits[-1]
    return pickle.dumps(belief), np.hstack(out, dtype="f4" if belief.compact else "f8"), states


@cache
def _thread_pools() -> Any:
    from scipy.linalg import blas  # noqa: F401  (loaded first, so that it is among them)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
