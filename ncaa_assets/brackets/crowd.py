"""What the rest of a pool picks."""

from pathlib import Path

import numpy as np
import polars as pl

from ncaa_assets.brackets.picks import line_table
from ncaa_assets.brackets.tournament import LINES, ROUNDS, Tournament
from ncaa_assets.pricing import Pricer
from ncaa_assets.settings import CrowdSettings
from ncaa_assets.sources.brackets import PICK_RATES, ROUND_COLUMNS
from shared.data.names import Names, fold
from shared.data.reading import read
from shared.data.refusals import find_ids, refuse
from shared.errors import PressboxError

c = pl.col
ROUNDING = 0.02


def modelled_rates(tournament: Tournament, pricer: Pricer, settings: CrowdSettings) -> np.ndarray:
    """The share of entrants who make each pick, for a public that goes mostly by seed."""
    chances, seeds = tournament.chances(pricer), np.log(tournament.field["seed"].to_numpy())

    def public(slot: int) -> np.ndarray:
        p = chances(slot)
        log_odds = settings.trust_in_ratings * np.log(p / (1 - p)) + settings.trust_in_seeds * (seeds - seeds[:, None])
        return 1 / (1 + np.exp(-log_odds))

    return tournament.line_odds(public)


def read_rates(path: Path, tournament: Tournament, names: Names) -> tuple[np.ndarray, dict[str, str]]:
    """A file's shares, and how its shorthand was read. A play-in pair may have a row each, or share one."""
    rows = read(path, PICK_RATES)
    shares = rows.select(ROUND_COLUMNS).to_numpy() / (100 if rows["round1"].sum() > LINES else 1)
    rising = (np.diff(shares) > ROUNDING).any(axis=1)
    odd = ((shares < 0) | (shares > 1)).any(axis=1) | rising
    refuse(rows, odd, "shares must lie between 0 and 100%, and cannot grow from one round to the next.")

    line_of = dict(zip(tournament.bracket.entrants, tournament.lines.tolist(), strict=True))
    ids = pl.Series([names.get(name) for name in rows["team"]], dtype=pl.String)
    named = ids.is_not_null().to_numpy()
    stray = ids.is_not_null() & ~(ids.is_in(list(line_of)) & ids.is_first_distinct())
    refuse(rows, stray, "{} is not in this field, or is listed twice.", "team")
    rates, lines = np.zeros((LINES, ROUNDS)), [line_of[id_] for id_ in ids.drop_nulls()]
    np.add.at(rates, lines, shares[named])

    teams, unfilled, readings = line_table(tournament)["name"], sorted(set(range(LINES)) - set(lines)), {}
    everyone = tournament.field.with_columns(line=tournament.lines)
    for place in np.flatnonzero(~named).tolist():
        written = rows["team"][place]
        fitting = [line for line in unfilled if abs(shares[place, 0] + rates[line ^ 1, 0] - 1) < ROUNDING]
        line = _shorthand_for(written, everyone.filter(c("line").is_in(unfilled)), fitting, names)
        if line is None:
            find_ids(rows[place], ["team"], names.find)  # raises, with the nearest matches
            continue
        rates[line], readings[written] = shares[place], teams[line]
        unfilled.remove(line)
    if unfilled:
        raise PressboxError(f"{path} has no row for {', '.join(teams.gather(unfilled))}.")
    if abs(rates[:, 0].sum() / (LINES / 2) - 1) > 0.1:
        raise PressboxError(f"{path}: round1 adds up to {rates[:, 0].sum():.1f} picks, where an entry makes 32.")
    return rates.T, readings


def _shorthand_for(written: str, candidates: pl.DataFrame, fitting: list[int], names: Names) -> int | None:
    """The one line without a row that a publisher's shorthand (OSU, AMCC/SMO) can mean.

    Either it names one of the line's teams, or it has their initials and its share adds up with the opponent's.
    """
    parts = written.split("/")
    if len(named := candidates.filter(c("id").is_in([names.get(part) or "" for part in parts]))["line"].unique()) == 1:
        return int(named[0])
    initials = {fold(part)[:1] for part in parts}
    likeness = {
        line: sum(fold(name)[0] in initials for name in teams["name"])
        for (line,), teams in candidates.group_by("line")
        if line in fitting and teams.height >= len(parts)
    }
    best = [line for line, count in likeness.items() if count and count == max(likeness.values())]
    return best[0] if len(best) == 1 else None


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
