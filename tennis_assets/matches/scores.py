"""Read a score line such as `6-4 3-6 [10-7]` or `7-6(5) 2-0 RET`."""

import re
from functools import cache
from typing import NamedTuple

import polars as pl

SET = re.compile(r"(\[?)(\d{1,2})\s*[-\u2013:/]\s*(\d{1,2})")
TIEBREAK_POINTS = re.compile(r"\([^)]*\)")
WALKOVER = re.compile(r"w\s*[/.]\s*o|\bwo\b|walko|bye|cancel", re.IGNORECASE)
STOPPED = re.compile(r"\bre\b|ret|def|ab[ad]|unfinished|disq", re.IGNORECASE)


class Score(NamedTuple):
    """A score from the winner's side. A match tiebreak counts as a set of one game."""

    score: str | None
    finish: str
    winner_sets: int
    loser_sets: int
    winner_games: int
    loser_games: int


@cache
def parse_score(line: str | None) -> Score:
    """Count the sets and games in a score line, and say how the match ended.

    >>> parse_score("2-6 7-6(4) [11-9]")
    Score(score='2-6 7-6 1-0', finish='completed', winner_sets=2, loser_sets=1, winner_games=10, loser_games=12)
    """
    line = line or ""
    sets = [_games(bool(bracket), int(a), int(b)) for bracket, a, b in SET.findall(TIEBREAK_POINTS.sub("", line))]
    stopped = bool(STOPPED.search(line))
    if WALKOVER.search(line) or (stopped and not sets):
        return Score(None, "walkover", 0, 0, 0, 0)
    decided = [(a, b) for a, b in sets if a != b and ((max(a, b) >= 6 and a + b != 11) or not stopped)]
    won = sum(a > b for a, b in decided)
    lost = len(decided) - won
    finish = "retired" if stopped or (sets and won <= lost) else "completed"
    text = " ".join(f"{a}-{b}" for a, b in sets) or None
    return Score(text, finish, won, lost, sum(a for a, _ in sets), sum(b for _, b in sets))


def _games(bracketed: bool, a: int, b: int) -> tuple[int, int]:
    is_match_tiebreak = bracketed or (max(a, b) >= 10 and abs(a - b) > 2)
    return (int(a > b), int(b > a)) if is_match_tiebreak else (a, b)


def with_scores(rows: pl.DataFrame) -> pl.DataFrame:
    """Replace `score` by its plain form, and add the finish and the counts of sets and games."""
    lines = rows["score"].fill_null("")
    written = lines.unique()
    types = [pl.String, pl.Categorical, pl.Int8, pl.Int8, pl.Int16, pl.Int16]
    scores = map(parse_score, written.str.replace_all(r"\(\d+\)", ""))  # without tiebreak points, few are distinct
    parsed = pl.DataFrame(list(scores), dict(zip(Score._fields, types, strict=True)), orient="row")
    return rows.with_columns(parsed[lines.cast(pl.Enum(written)).to_physical()])
