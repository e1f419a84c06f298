"""The league that a file's rows mean."""

import polars as pl

from ncaa_assets import MEN, WOMEN
from ncaa_assets.seasons import LEAGUE_WORDS
from shared.data.refusals import refuse

c = pl.col


def league_in_file_name() -> pl.Expr:
    womens = pl.col("file").str.contains(r"(?i)women|(\b|_)(wbb|ncaaw)(\b|_)")
    return pl.when(womens).then(pl.lit(WOMEN)).otherwise(pl.lit(MEN))


def with_league(rows: pl.DataFrame) -> pl.DataFrame:
    """Settle the `league` of a user's rows: as written or, where it is blank, by the file's name."""
    word = pl.col("league").str.to_lowercase().str.replace_all(r"\W", "")
    refuse(rows, ~word.is_in(list(LEAGUE_WORDS)), f"league is {{!r}}. Write {MEN} or {WOMEN}.", "league")
    return rows.with_columns(league=pl.coalesce(word.replace(LEAGUE_WORDS), league_in_file_name()))
