"""Errors that name a file and a row. The frames given have `file` and `row` columns."""

from collections.abc import Callable, Sequence

import numpy as np
import polars as pl

from shared.errors import PressboxError

OWN_LEAGUE_HINT = " A league of your own goes in DIR/leagues/NAME/."


def place(row: dict[str, object]) -> str:
    return f"{row['file']}, row {row['row']}"


def row_error(rows: pl.DataFrame, cause: str) -> PressboxError:
    """An error that points at the first of these rows."""
    return PressboxError(f"{place(rows.select('file', 'row').row(0, named=True))}: {cause}")


def refuse(rows: pl.DataFrame, fault: pl.Expr | pl.Series | np.ndarray, cause: str, *shown: pl.Expr | str) -> None:
    """Stop at the first row with this fault. Its values of `shown` fill the braces in `cause`."""
    if (found := rows.with_columns(faulty=fault)["faulty"]).any():
        faulty = rows.filter(found)
        raise row_error(faulty, cause.format(*faulty.select(shown).row(0)) if shown else cause)


def find_ids(
    rows: pl.DataFrame, columns: Sequence[str], find: Callable[[str], str | None], hint: str = ""
) -> pl.DataFrame:
    """These columns of names, as ids. A name that `find` refuses stops at its first row, if the rows are a file's."""
    ids = {}
    for name in pl.concat(rows[column] for column in columns).drop_nulls().unique(maintain_order=True):
        try:
            ids[name] = find(name)
        except PressboxError as error:
            if "file" not in rows:
                raise
            raise row_error(rows.filter(pl.any_horizontal(pl.col(columns) == name)), f"{error}{hint}") from None
    return rows.select(pl.col(columns).replace_strict(ids, default=None, return_dtype=pl.String))
