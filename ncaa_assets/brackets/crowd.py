"""What the rest of a pool picks."""

from pathlib import Path

import numpy as np
import polars as pl

from ncaa_assets.brackets.picks import line_table
from ncaa_assets.brackets.tournament import LINES, ROUNDS, Tournament
from ncaa_assets.pricing import Pricer
from ncaa_assets.sources import typed
from shared.data.names import Names
from shared.data.reading import read, row_error
from shared.errors import PressboxError

c = pl.col
# The public's log odds in a game, from ours and from the log of the seeds' ratio. Fitted to ESPN's published shares.
TRUST_IN_RATINGS, TRUST_IN_SEEDS = 0.45, 0.65
ROUNDING = 0.02


def modelled_rates(tournament: Tournament, pricer: Pricer) -> np.ndarray:
    """The share of entrants who make each pick, for a public that goes mostly by seed."""
    chances, seeds = tournament.chances(pricer), np.log(tournament.field["seed"].to_numpy())

    def public(slot: int) -> np.ndarray:
        p = chances(slot)
        return 1 / (1 + np.exp(-TRUST_IN_RATINGS * np.log(p / (1 - p)) - TRUST_IN_SEEDS * (seeds - seeds[:, None])))

    return tournament.line_odds(public)


def read_rates(path: Path, tournament: Tournament, names: Names) -> np.ndarray:
    """A file's shares, as fractions or percentages. A play-in pair may have a row each, or share one."""
    rows = read(path, typed.PICK_RATES)
    shares = rows.select(typed.ROUND_COLUMNS).to_numpy() / (100 if rows["round1"].sum() > LINES else 1)
    rising = (np.diff(shares) > ROUNDING).any(axis=1)
    if (odd := rows.filter(((shares < 0) | (shares > 1)).any(axis=1) | rising)).height:
        raise row_error(odd, "shares must lie between 0 and 100%, and cannot grow from one round to the next.")

    line_of = dict(zip(tournament.bracket.entrants, tournament.lines.tolist(), strict=True))
    is_pair = rows["team"].str.contains("/").to_numpy()
    singles = rows.filter(~is_pair)
    ids = typed.find_teams(singles, "team", names)
    if (odd := singles.filter(~ids.is_in(list(line_of)) | ~ids.is_first_distinct())).height:
        raise row_error(odd, f"{odd['team'][0]} is not in this field, or is listed twice.")
    rates = np.zeros((LINES, ROUNDS))
    lines = [line_of[id_] for id_ in ids]
    np.add.at(rates, lines, shares[~is_pair])

    # Shared rows are named in one publisher's shorthand (AMCC/SMO), so the opponent's share shows whose they are.
    unfilled = set(range(LINES)) - set(lines)
    for place in np.flatnonzero(is_pair).tolist():
        play_ins = unfilled & set(np.flatnonzero(np.bincount(tournament.lines) > 1).tolist())
        named = play_ins & {line_of.get(names.get(part) or "") for part in rows["team"][place].split("/")}
        misfit = {line: abs(shares[place, 0] + rates[line ^ 1, 0] - 1) for line in sorted(named or play_ins)}
        line = min(misfit, key=misfit.__getitem__, default=None)
        if line is None or (not named and misfit[line] > ROUNDING):
            raise row_error(rows[place], f"{rows['team'][place]} fits no play-in game. Write the teams' names in full.")
        rates[line] = shares[place]
        unfilled.remove(line)
    if unfilled:
        raise PressboxError(
            f"{path} has no row for {', '.join(line_table(tournament)['name'].gather(sorted(unfilled)))}."
        )
    if abs(rates[:, 0].sum() / (LINES / 2) - 1) > 0.1:
        raise PressboxError(f"{path}: round1 adds up to {rates[:, 0].sum():.1f} picks, where an entry makes 32.")
    return rates.T


def sample_entries(rates: np.ndarray, allowed: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    """Random entries whose picks have the given shares, as [round, line, entry].

    They are drawn from the champion down. A game that no later pick settles goes to a team in proportion to the
    share who have it winning that game and no more, which reproduces every share.
    """
    entries = np.zeros((ROUNDS + 1, LINES, size), dtype=bool)
    stops = ((rates - np.vstack([rates[1:], np.zeros(LINES)])).clip(0) + 1e-9) * allowed
    for round_ in reversed(range(ROUNDS)):
        shape = (-1, 2 << round_, size)
        edges = stops[round_].reshape(*shape[:2], 1).cumsum(axis=1)
        passed = rng.random((len(edges), 1, size)) * edges[:, -1:] < edges
        drawn, carried = np.diff(passed, axis=1, prepend=False), entries[round_ + 1].reshape(shape)
        entries[round_] = np.where(carried.any(axis=1, keepdims=True), carried, drawn).reshape(LINES, size)
    return entries[:ROUNDS]
