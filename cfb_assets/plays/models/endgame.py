"""The end of a half, worked backward from the whistle by the rules, for two even teams that make the best calls.

Time passes in ticks of one play's length. The columns of a table run over the lead and both teams' timeouts.
"""

from functools import lru_cache

import numpy as np

from cfb_assets.plays.models.grid import FIRST_AND_TEN, SPOT, SPOTS, Grid, Sequels, corners, read, shares
from cfb_assets.plays.models.kicking import ONSIDE_SPOT
from cfb_assets.plays.models.state import PLAY_SECONDS, States

WIDEST = 17
LEADS = np.arange(-WIDEST, WIDEST + 1)
PLAY_CLOCK, TWO_MINUTES = 40 // PLAY_SECONDS, 120 // PLAY_SECONDS
TWO_MINUTE_TIMEOUT_FROM = 2024
_LEAD, _TIMEOUTS, _OPP_TIMEOUTS = np.indices((len(LEADS), 4, 4)).reshape(3, -1)


def _column(lead: np.ndarray, timeouts: np.ndarray, opp_timeouts: np.ndarray) -> np.ndarray:
    return ((np.clip(lead, -WIDEST, WIDEST) + WIDEST) * 16 + timeouts * 4 + opp_timeouts).astype(int)


def _changed(points: int = 0, spent: int = 0, opp_spent: int = 0) -> np.ndarray:
    """Where each column goes when the offence scores, or a team spends a timeout that it has."""
    return _column(LEADS[_LEAD] + points, (_TIMEOUTS - spent).clip(0), (_OPP_TIMEOUTS - opp_spent).clip(0))


_OTHER_SIDE = _column(-LEADS[_LEAD], _OPP_TIMEOUTS, _TIMEOUTS)


def chance_by_rules(grid: Grid, states: States) -> np.ndarray:
    """In the second half, the offence's chance of winning."""
    return grid.between_teams(_read(grid, 2, states), states)


def points_by_rules(grid: Grid, states: States) -> np.ndarray:
    """In the first half, how many more points than the defence the offence can still expect before the break."""
    return (_read(grid, 1, states.but(lead=0)) - 0.5) * 2 * WIDEST


def _read(grid: Grid, half: int, s: States) -> np.ndarray:
    """A tick stands for the middle of its seconds: with 3 left there is one play, and with 9 there are two."""
    ticks, values = np.maximum(s.seconds / PLAY_SECONDS + 0.5, 1), np.zeros(len(s))
    (rows, weights), column = corners(s), _column(s.lead, s.timeouts, s.opp_timeouts)
    groups = 2 * ticks.astype(int) + (s.season >= TWO_MINUTE_TIMEOUT_FROM)
    for group in np.unique(groups).tolist():
        (tick, stoppage), own = divmod(group, 2), np.flatnonzero(groups == group)
        at = rows[:, own], weights[:, own], column[own]
        fewer, more = (read(_table(grid, half, bool(stoppage), n), *at) for n in (tick, tick + 1))
        values[own] = fewer + (ticks[own] - tick) * (more - fewer)
    return values


@lru_cache(maxsize=200)
def _table(grid: Grid, half: int, stoppage: bool, tick: int) -> np.ndarray:
    """The offence's values before a snap, by down, row and column. `stoppage` is the two-minute timeout."""
    if stoppage and tick <= TWO_MINUTES + 1:
        return _table(grid, half, False, tick)
    if tick == 0:
        lead = LEADS[_LEAD]
        final = (np.sign(lead) if half == 2 else lead / WIDEST) / 2 + 0.5
        return np.broadcast_to(final.astype(np.float32), (4, len(SPOT), len(final)))
    left, kicking = tick - 1, grid.kicking
    floor = TWO_MINUTES if stoppage else 0
    # The next snap's values if 0, 1, 2... ticks run off first.
    later = [_table(grid, half, stoppage, max(left - lost, floor)) for lost in range(PLAY_CLOCK + 1)]
    last_snap = _table(grid, half, stoppage, min(left, 1))
    # With time in hand, a team can let the clock run and still snap the ball.
    slow = [later[-1], last_snap] if len(grid.scrimmage.run_off[0]) <= left <= PLAY_CLOCK else [later[-1]]
    # The clock waits for the chains after a first down, so there is always time for a snap.
    set_again = [table if lost < left else last_snap for lost, table in enumerate(later)]
    short, past = grid.scrimmage.run_off.astype(np.float32)
    first_downs = [table[0, FIRST_AND_TEN] for table in set_again]

    # Nobody kicks the clock out: a return in the last seconds is as good as a last play.
    received = _table(grid, half, stoppage, left - (left > 1))[0, FIRST_AND_TEN]
    deep, onside = (1 - shares(spot, SPOTS) @ received[:, _OTHER_SIDE] for spot in (kicking.kickoff, 100 - ONSIDE_SPOT))
    onside += kicking.onside * (shares(ONSIDE_SPOT, SPOTS) @ received - onside)
    six, seven, eight, three = (np.maximum(deep, onside)[_changed(points)] for points in (6, 7, 8, 3))
    after = Sequels(
        tackled=_with_clock_running([table[1:] for table in later], short, [table[1:] for table in slow]),
        incomplete=later[0][1:],
        first_down=_with_clock_running(first_downs, past, [table[0, FIRST_AND_TEN] for table in slow]),
        theirs=1 - first_downs[0][:, _OTHER_SIDE],
        touchdown=kicking.after_best_try(six, seven, eight).astype(np.float32),
        field_goal=three.astype(np.float32),
    )
    return grid.best_call(after)


def _with_clock_running(later: list[np.ndarray], run_off: np.ndarray, slow: list[np.ndarray]) -> np.ndarray:
    """The offence hurries, dawdles or calls a timeout, unless the defence does better by calling one."""
    value = sum(chance * table for chance, table in zip(run_off, later, strict=False))
    for choice in (*slow, later[0].take(_changed(spent=1), axis=-1) - (_TIMEOUTS == 0)):
        value = np.maximum(value, choice)
    return np.minimum(value, later[0].take(_changed(opp_spent=1), axis=-1) + (_OPP_TIMEOUTS == 0))
