"""Tables as files that are the same on every machine, and safe to open in a spreadsheet."""

import polars as pl
import polars.selectors as cs

PUBLISHED_DECIMALS = 4


def rounded(frame: pl.DataFrame, decimals: int = PUBLISHED_DECIMALS) -> pl.DataFrame:
    value = cs.float().round(decimals)
    return frame.with_columns(pl.when(value == 0).then(value.abs()).otherwise(value).name.keep())  # no -0.0


def as_csv(frame: pl.DataFrame) -> bytes:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    text = cs.string()
    formula = text.str.contains(r"^\s*[=+\-@]") & ~text.str.contains(r"^[+-]\d+(\.\d+)?$")
    safe = frame.with_columns(pl.when(formula).then("'" + text).otherwise(text).name.keep())
    return safe.write_csv(float_scientific=False).encode()
