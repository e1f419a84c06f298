"""Columns that only some sports, sources or releases have."""

from collections.abc import Mapping
from typing import Any

import polars as pl
from polars.datatypes import DataTypeClass

TYPES = (pl.DataType, DataTypeClass)


def with_defaults(frame: pl.DataFrame, defaults: Mapping[str, Any]) -> pl.DataFrame:
    """Add the columns that it lacks. A default is an expression, a number, None, or a type for a column of nulls."""
    lacking = {name: value for name, value in defaults.items() if name not in frame}
    nulls = {name: pl.lit(None, kind) for name, kind in lacking.items() if isinstance(kind, TYPES)}
    return frame.with_columns(**lacking | nulls)
