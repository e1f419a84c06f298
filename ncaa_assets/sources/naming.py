"""The league and the teams that a file's rows mean."""

import polars as pl

from ncaa_assets import MEN, WOMEN
from ncaa_assets.seasons import LEAGUE_WORDS
from shared.data.names import Names
from shared.data.reading import row_error
from shared.errors import PressboxError

c = pl.col


def league_in_file_name() -> pl.Expr:
    womens = pl.col("file").str.contains(r"(?i)women|(\b|_)(wbb|ncaaw)(\b|_)")
    return pl.when(womens).then(pl.lit(WOMEN)).otherwise(pl.lit(MEN))


def with_league(rows: pl.DataFrame) -> pl.DataFrame:
    """Settle the `league` of a user's rows: as written or, where it is blank, by the file's name."""
    word = pl.col("league").str.to_lowercase().str.replace_all(r"\W", "")
    if (unknown := rows.filter(~word.is_in(list(LEAGUE_WORDS)))).height:
        raise row_error(unknown, f"league is {unknown['league'][0]!r}. Write {MEN} or {WOMEN}.")
    return rows.with_columns(league=pl.coalesce(word.replace(LEAGUE_WORDS), league_in_file_name()))


def find_teams(rows: pl.DataFrame, column: str, names: Names, results: bool = False) -> pl.Series:
    """The ids that a column of names means, or an error that points at the row. In `results` nothing is guessed."""
    ids = {}
    for name in rows[column].unique(maintain_order=True):
        try:
            ids[name] = names.exactly(name) if results else names.find(name)
        except PressboxError as error:
            hint = " A league of your own goes in DIR/leagues/NAME/." * results
            raise row_error(rows.filter(c(column) == name), f"{error}{hint}") from None
    return rows[column].replace(ids)
