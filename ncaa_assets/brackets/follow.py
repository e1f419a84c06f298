"""A bracket that has been submitted: where it stands in its pool, and whom to root for."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from ncaa_assets.brackets.picks import ROUND_NAMES, coin_odds, game_of, in_games_of, line_table
from ncaa_assets.brackets.pool import Pool
from ncaa_assets.brackets.tournament import LINES, ROUNDS, Tournament
from ncaa_assets.sources.brackets import read_entries
from shared.data.names import Names
from shared.data.refusals import find_ids, refuse
from shared.errors import PressboxError

c = pl.col
GAME = c("line") // 2 ** c("round")


class Progress(NamedTuple):
    entries: pl.DataFrame
    """Yours first."""
    games: pl.DataFrame
    """The next games, those that matter most to you first."""


def read_picks(path: Path, tournament: Tournament, names: Names) -> dict[str, np.ndarray]:
    """Each entry's bracket. Only a finished game may lack a pick, as in a second-chance pool."""
    rows = read_entries(path)
    # Either team of a play-in stands for its line, as do both together.
    rows = rows.with_columns(team=c("pick").str.split(" / ").list.first().str.replace(r"^\(?#?\d\d?\)?\.? ", ""))
    line_of = dict(zip(tournament.bracket.entrants, tournament.lines.tolist(), strict=True))
    rows = rows.with_columns(line=find_ids(rows, ["team"], names.find)["team"].replace_strict(line_of, default=None))
    refuse(rows, c("line").is_null(), "{} is not in this field.", "pick")
    refuse(rows, ~pl.struct("entry", "round", GAME).is_first_distinct(), "{} is a second pick for one game.", "pick")
    finished, entries = coin_odds(tournament) == 1, {}
    for (entry,), own in rows.group_by("entry", maintain_order=True):
        place = own["round"].to_numpy() - 1, own["line"].to_numpy()
        picks = np.zeros((ROUNDS, LINES), dtype=bool)
        picks[place] = True
        whole = picks | (finished & ~in_games_of(picks))
        if (gaps := np.argwhere(~in_games_of(whole))).size:
            round_, line = gaps[0]
            team = line_table(tournament)["name"][int(line)]
            raise PressboxError(f"{path}: {entry} has no pick for round {round_ + 1} where {team} would play.")
        unearned = ~np.roll(whole, 1, axis=0)[place] & (place[0] > 0)
        refuse(own, unearned, "{} is picked in round {}, but not in the one before.", "pick", "round")
        entries[entry] = picks
    return entries


def everyone(files: Sequence[Path], tournament: Tournament, names: Names) -> dict[str, np.ndarray]:
    """The entries of several files. One that two files agree on counts once."""
    entries: dict[str, np.ndarray] = {}
    for path in files:
        for name, picks in read_picks(path, tournament, names).items():
            if (entries.setdefault(name, picks) != picks).any():
                raise PressboxError(f"{path}: another file has different picks under the name {name}.")
    return entries


def progress(pool: Pool, entries: dict[str, np.ndarray]) -> Progress:
    """The first entry is the user's. The pool's other places go to modelled rivals."""
    tournament, picks = pool.tournament, np.array(list(entries.values()))
    possible, odds = coin_odds(tournament), tournament.line_odds(pool.chances)
    lines, worth = line_table(tournament), picks * pool.points
    shares, given = pool.follow(picks)
    table = pl.DataFrame(
        {
            "entry": list(entries),
            "champion": lines["name"].gather(picks[:, -1].argmax(axis=1)),
            "points": (worth * (possible == 1)).sum(axis=(1, 2)).astype(int),
            "most_possible": (worth * (possible > 0)).sum(axis=(1, 2)).astype(int),
            "expected_points": (worth * odds).sum(axis=(1, 2)),
            "chance_to_win": shares,
        }
    )
    rows = []
    for round_, line in np.argwhere((possible > 0) & (possible < 1)).tolist():
        sides = [side for side in range(LINES)[game_of(round_, line)] if possible[round_, side]]
        if len(sides) == 2 and line == sides[0]:
            ours, theirs = sorted(sides, key=lambda side: -given[round_, side, 0])
            (up, up_error), (down, down_error) = given[round_, [ours, theirs]]
            # A difference within the simulations' own noise is no advice.
            if up - down > 2 * np.hypot(up_error, down_error):
                names = lines["name"][ours], lines["name"][theirs]
                rows.append((ROUND_NAMES[round_], *names, odds[round_, ours], up, down))
    words, chances = ("round_name", "root_for", "against"), ("prob_win", "if_it_wins", "if_it_loses")
    columns = pl.Schema([*((name, pl.String) for name in words), *((name, pl.Float64) for name in chances)])
    games = pl.DataFrame(rows, columns, orient="row").sort(c("if_it_loses") - c("if_it_wins"), "root_for")
    others = table[1:].sort("chance_to_win", "points", descending=True, maintain_order=True)
    return Progress(pl.concat([table[:1], others]), games)
