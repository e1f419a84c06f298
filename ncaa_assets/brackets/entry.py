"""A user's entry: the picks for their pool's rules, what to expect of them, and the files to keep."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from ncaa_assets.brackets import crowd
from ncaa_assets.brackets.follow import everyone, progress
from ncaa_assets.brackets.picks import coin_odds, in_games_of, line_table, most_points, pick_table, points_table
from ncaa_assets.brackets.pool import Pool
from ncaa_assets.brackets.tournament import REACHED, ROUNDS, Tournament
from ncaa_assets.pricing import Pricer
from ncaa_assets.settings import Settings
from shared import atomic
from shared.errors import PressboxError, within_limit
from shared.publishing.editions import Edition
from shared.publishing.tables import as_csv, rounded
from shared.settings import changed

USUAL_POOL = 20
MOST_POINTS_A_PICK = 10_000


@dataclass(frozen=True)
class Rules:
    scoring: Sequence[int]
    seed_points: Sequence[int]
    pool_size: int | None
    pick_rates: str | Path | None
    simulations: int
    seed: int

    @classmethod
    def of(cls, scoring: str | Sequence[int], seed_points: str | Sequence[int], *others: Any) -> "Rules":
        return cls(_six("--scoring", scoring), _six("--seed-points", seed_points), *others)


def _six(option: str, given: str | Sequence[int]) -> list[int]:
    parts = given.replace("/", " ").replace(",", " ").split() if isinstance(given, str) else list(map(str, given))
    if len(parts) != ROUNDS or not all(part.isdecimal() for part in parts):
        raise PressboxError(f"{option} takes six whole numbers, one for each round, such as 1,2,4,8,16,32.")
    return [within_limit(f"Each of {option}", int(part), least=0, most=MOST_POINTS_A_PICK) for part in parts]


@dataclass(frozen=True)
class Entry:
    name: str
    aim: str
    table: pl.DataFrame
    remarks: list[str]
    drawn: tuple[Tournament, np.ndarray | None, np.ndarray]
    """The tournament, the picks and the odds."""
    captions: tuple[str, Sequence[tuple[str, str]], str]

    def write(self, folder: Path) -> list[Path]:
        """Different picks get different names, so that trying another idea never overwrites an entry."""
        from ncaa_assets.brackets.poster import Poster  # matplotlib takes longer than the picks
        from shared.evaluation.plots import png
        from shared.publishing.sheet import pdf

        table, page = as_csv(self.table), Poster(*self.drawn).draw(*self.captions)
        stem = f"{self.name}_{hashlib.sha256(table).hexdigest()[:6]}"
        contents = {"csv": table, "pdf": pdf(page), "png": png(page, dpi=200)}
        files = {folder / f"{stem}.{kind}": content for kind, content in contents.items()}
        for path, content in files.items():
            atomic.write_bytes(path, content)
        return list(files)


def fill_in(edition: Edition, tournament: Tournament, wished: Tournament, rules: Rules) -> Entry:
    """`wished` is the tournament with the user's forced picks, which bind the entry but not the odds.

    Once games have been played it is a second-chance entry, for the games that are left.
    """
    finished = in_games_of(coin_odds(tournament) == 1)
    if finished.all():
        raise PressboxError("The tournament is over. Add --as-of for an earlier view, or --entry to score yours.")
    points = _points(tournament, rules, ~finished)
    chances = tournament.chances(Pricer.of(edition))
    odds, allowed = tournament.line_odds(chances), coin_odds(wished) > 0
    picks = most_points(odds * points, allowed)
    name, aim = _name(edition, tournament), "The picks with the most expected points"
    facts, remarks = [], []

    if rules.pool_size is not None:
        rates, rivals = _rivals(edition, tournament, rules)
        pool = Pool(tournament, chances, points, rates, rules.pool_size, rules.simulations, rules.seed)
        safest, picks = picks, pool.best_entry(allowed)
        ours, plain = pool.win_chances([picks, safest])
        name, aim = f"{name}_pool{pool.size}", f"The picks most likely to win a pool of {pool.size:,}"
        facts.append((f"{ours.mean:.1%}", "chance to win the pool"))
        remarks += [
            f"Chance of winning the pool: {ours.mean:.2%} \u00b1 {ours.standard_error:.2%}, on fresh simulations.",
            f"The picks with the most points have {plain.mean:.2%}, and an average entry {1 / pool.size:.2%}.",
            f"Rivals are taken to pick {rivals}.",
        ]

    expected = (odds * points)[picks].sum()
    facts.insert(0, (f"{expected:,.0f}", f"expected points of {points[picks].sum():,.0f}"))
    remarks.insert(0, f"Expected points: {expected:,.1f} of {points[picks].sum():,.0f}.")
    if finished.any():
        aim += " from here"
        remarks.append(
            f"This is a second-chance entry: the {finished[picks].sum()} finished games score nothing. "
            "To follow the bracket that you submitted, add --entry FILE."
        )
    scoring = "/".join(map(str, rules.scoring)) + (" plus seed points" if any(rules.seed_points) else "")
    yours = ", around your own choices" if wished.bracket != tournament.bracket else ""
    captions = f"{aim}{yours}. Scoring: {scoring}.", facts, edition.label
    table = pick_table(tournament, picks, odds, points).filter(~finished[picks])
    table = rounded(table.with_columns(projected=tournament.is_projected))
    return Entry(name, aim, table, remarks, (tournament, picks, odds), captions)


def blank(edition: Edition, tournament: Tournament) -> Entry:
    """A page to fill in by hand, with each line's chance of winning in each round."""
    odds = tournament.line_odds(tournament.chances(Pricer.of(edition)))
    table = line_table(tournament).drop("line").with_columns(**dict(zip(REACHED[1:], odds, strict=True)))
    aim = "A blank bracket, with the odds"
    table = rounded(table.with_columns(projected=tournament.is_projected))
    return Entry(
        f"{_name(edition, tournament)}_blank", aim, table, [], (tournament, None, odds), (aim, (), edition.label)
    )


def follow(
    edition: Edition, tournament: Tournament, files: Sequence[Path], rules: Rules, opening: Edition
) -> tuple[pl.DataFrame, list[str]]:
    """The first entry of the first file is the user's. Unknown rivals picked when it did, knowing `opening` alone."""
    entries = everyone(files, tournament, edition.names())
    size = rules.pool_size or (len(entries) if len(entries) > 1 else USUAL_POOL)
    if size < len(entries):
        raise PressboxError(f"The files have {len(entries):,} entries, more than --pool-size.")
    picked = in_games_of(next(iter(entries.values())))
    rates, rivals = _rivals(opening if picked.all() else edition, tournament.reopened(keep=~picked), rules)
    chances, points = tournament.chances(Pricer.of(edition)), _points(tournament, rules, picked)
    found = progress(Pool(tournament, chances, points, rates, size, rules.simulations, rules.seed), entries)
    remarks = [] if found.games.height else ["No next game clearly changes your chance."]
    if size > len(entries):
        others = f"The other {size - len(entries):,} of a pool of {size:,} are taken to pick {rivals}."
        remarks.append(f"{others} Give --pool-size, or their entries with --rivals.")
    if not picked.all():
        remarks.append("Finished games for which your entry has no pick score nothing, for anyone.")
    return rounded(pl.concat([found.entries, found.games], how="diagonal")), remarks


def _name(edition: Edition, tournament: Tournament) -> str:
    return f"{edition.league}_{edition.as_of}" + "_projected" * tournament.is_projected


def _points(tournament: Tournament, rules: Rules, counted: np.ndarray) -> np.ndarray:
    points = points_table(tournament, rules.scoring, rules.seed_points) * counted
    if not points.any():
        raise PressboxError("No pick scores anything under this scoring.")
    return points


def _rivals(edition: Edition, tournament: Tournament, rules: Rules) -> tuple[np.ndarray, str]:
    """The rates at which they pick while the tournament stands as given, and the same in words."""
    if rules.pick_rates:
        rates, readings = crowd.read_rates(Path(rules.pick_rates), tournament, edition.names())
        words = "at your file's rates" + "".join(f"; {short} is {name}" for short, name in readings.items())
        return (rates + 1e-9) * (coin_odds(tournament) > 0), words
    own = {name: value for name, value in edition.manifest.get("settings", {}).items() if name.startswith("crowd.")}
    rates = crowd.modelled_rates(tournament, Pricer.of(edition), changed(Settings(), own).crowd)
    return rates, "as the public usually does, mostly by seed"
