"""Results that users type themselves."""

import polars as pl

from ncaa_assets import MEN, WOMEN
from ncaa_assets.seasons import FIRST_MONTH, LEAGUE_WORDS, REGULAR
from ncaa_assets.sources.naming import with_league
from shared.data import additions

c = pl.col
SOURCE = "typed"
MOST_POINTS = 250


def read_games(files: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The games, and the rows set aside."""
    games, aside = additions.results(files, [MEN, WOMEN], FIRST_MONTH, MOST_POINTS)
    additions.refuse_draws(games)
    return with_known_league(games).with_columns(source=pl.lit(SOURCE), stage=pl.lit(REGULAR), overtimes=0), aside


def with_known_league(rows: pl.DataFrame) -> pl.DataFrame:
    """A word such as Cup names no league, so the file's name does, unless other rows of the file name theirs."""
    named = c("league").str.to_lowercase().str.replace_all(r"\W", "").is_in(list(LEAGUE_WORDS))
    return with_league(rows.with_columns(league=pl.when(named.any().over("file")).then("league")))


def read_teams(games: pl.DataFrame) -> pl.DataFrame:
    sides = [games.select("league", "source", "season", id=f"{s}_id", name=f"{s}_team") for s in ("home", "away")]
    return pl.concat(sides).unique().with_columns(division_one=True)
