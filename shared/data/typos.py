"""Slips of the hand in typed results. Each would change the ranking, so each stops the run."""

from datetime import timedelta
from typing import Any

import polars as pl
from rapidfuzz.distance import OSA

from shared.data.refusals import refuse, row_error
from shared.data.sides import PLAYED, by_side
from shared.errors import PressboxError
from shared.home import today

c = pl.col
BREAK_DAYS, YEAR_DAYS = 150, 330
FEW_GAMES, ESTABLISHED = 2, 3
SHORTEST_NAME = 4
ROUT, GAMES_FOR_A_SCALE = 20, 10


def refuse_typos(games: pl.DataFrame, most_teams: int) -> None:
    """`games` is in the order of its files' rows, and its `season` is null where they give none."""
    sides = by_side(games.select("file", "row", "home_id", "away_id", "home_team", "away_team"))
    if (teams := sides["id"].n_unique()) > most_teams:
        raise PressboxError(
            f"{games['file'][0]} and the results beside it name {teams:,} teams, and the limit is {most_teams:,} "
            "a league. Split them into several leagues."
        )
    refuse_stray_dates(games, PLAYED)
    _refuse_absurd_scores(games.filter(PLAYED))
    if (misspelt := near_namesakes(games).filter(games=1)).height:
        team, usual = misspelt.select("team", "usual").row(0)
        raise row_error(
            misspelt,
            f"{team!r} appears only here, and is one letter from {usual!r}. Correct it or, if it is another team, "
            "add its next game.",
        )


def near_namesakes(games: pl.DataFrame, loosely: bool = False) -> pl.DataFrame:
    """Teams with few `games` whose name is one letter from that of a `usual` team, which they have not met.

    `loosely`, it may be two letters or a word, as in `Riverside FC`.
    """
    sides = by_side(games.select("file", "row", "date", "home_id", "away_id", "home_team", "away_team"))
    teams = sides.group_by("id").agg(c("team", "file", "row").first(), "opp_id", games=c("date").n_unique())
    teams = teams.sort("file", "row", "id")
    usual = teams.filter(c("games") >= ESTABLISHED).select("id", "team", "games").rows()

    def alike(name: str, other: str) -> bool:
        words = set(name.split()) ^ set(other.split())
        if loosely and len(words) == 1:
            return True
        # `Lions B` and `Lions U15` are not slips for `Lions A` and `Lions U16`.
        spelt_out = max(map(len, words), default=0) >= SHORTEST_NAME and all(word.isalpha() for word in words)
        return spelt_out and OSA.distance(name, other) <= 1 + loosely

    def meant(team: dict[str, Any]) -> str | None:
        others = (row for row in usual if row[2] > 2 * team["games"] and row[0] not in team["opp_id"])
        return next((name for id_, name, _ in others if alike(team["id"], id_)), None)

    rare = teams.filter(c("games") <= FEW_GAMES)
    return rare.with_columns(usual=pl.Series(map(meant, rare.iter_rows(named=True)), dtype=pl.String)).drop_nulls(
        "usual"
    )


def refuse_stray_dates(games: pl.DataFrame, played: pl.Expr | bool = True) -> None:
    """`games` is in the order of its files' rows. A `season` vouches for the dates of the rows that give one."""
    # It is already tomorrow in some leagues' towns.
    early = played & (c("date") > today() + timedelta(days=1))
    refuse(games, early, "it has a result, but its date, {}, is in the future.", "date")
    day, part = c("date").cast(pl.Int32), ("file", "season")

    # In a list that runs by date, a wrong year stands out from the rows above and below it.
    above, below, step = day.shift(), day.shift(-1), day.diff()
    in_order = pl.max_horizontal((step >= 0).mean(), (step <= 0).mean()) > 0.8
    leaps = ((day - above).abs() > YEAR_DAYS) & ((day - below).abs() > YEAR_DAYS) & ((above - below).abs() < 35)
    out_of_line = games.filter((in_order & leaps).over(part))

    # In any list, it stands alone. So does a new season's first game, but not by a whole year.
    spells = games.sort("date").with_columns(gap=day.diff().over(part))
    spells = spells.with_columns(spell=(c("gap") > BREAK_DAYS).fill_null(False).cum_sum().over(part))
    spells = spells.with_columns(size=pl.len().over(*part, "spell"), gap=c("gap").first().over(*part, "spell"))
    lone, newest = c("size") <= FEW_GAMES, c("spell") == c("spell").max()
    new_season = newest & (c("gap") < YEAR_DAYS) & c("season").is_null()
    # A list of corrections to a feed has nothing but lone dates.
    alone = spells.filter((lone & ~new_season & (lone.mean() <= 0.25)).over(part))
    for strays in (out_of_line, alone):
        if strays.height:
            raise row_error(
                strays,
                f"its date, {strays['date'][0]}, is far from those of the other games. Correct it or, if it is right, "
                "give this row its own season in a `season` column.",
            )


def _refuse_absurd_scores(played: pl.DataFrame) -> None:
    """Judged on the league's own scale, with room for a rout where scores are low."""
    usual = int(pl.concat([played["home_score"], played["away_score"]]).quantile(0.9, "lower") or 0)
    high = pl.max_horizontal("home_score", "away_score")
    cause = f"a score of {{:,}} cannot be right, where nine in ten are {usual:,} or less."
    room = ROUT if played.height >= GAMES_FOR_A_SCALE else 5 * ROUT
    refuse(played, high > 3 * usual + room, cause, high)
