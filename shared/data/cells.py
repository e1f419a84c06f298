"""Turns a column as people type it into typed values. What cannot be read becomes null; what is ambiguous raises."""

import polars as pl
from polars.datatypes import DataTypeClass

BLANK_TEXT = ["", "NA", "#N/A"]
BLANK_VALUES = ["", "na", "n/a", "#n/a", "nan", "null", "none", "-"]
YES = ["true", "t", "yes", "y", "1", "1.0", "x"]
NO = ["false", "f", "no", "n", "0", "0.0"]
PLAIN_DATES = ["%Y %m %d", "%Y%m%d", "%d %b %Y", "%b %d %Y", "%d %B %Y", "%B %d %Y"]
UNIX_EPOCH_IN_EXCEL = 25_569


class AmbiguousError(ValueError):
    def __init__(self, text: str, advice: str) -> None:
        super().__init__(advice)
        self.text = text


def tidy(column: pl.Series, dtype: DataTypeClass) -> pl.Series:
    """Trim text, and make blanks null. Columns that a file already types suitably are left as they are."""
    if column.dtype.is_float():
        column = column.fill_nan(None)
        if dtype in (pl.String, pl.Date) and (column % 1 == 0).all():
            column = column.cast(pl.Int64, strict=False)
    if (column.dtype.is_numeric() and dtype.is_numeric()) or (column.dtype.is_temporal() and dtype.is_temporal()):
        return column
    text = column.cast(pl.String)
    if dtype.is_numeric() and text.cast(pl.Int64, strict=False).null_count() == text.null_count():
        return text  # nearly every column of a big file, and nothing to tidy
    spellings = text.unique().drop_nulls()
    tidied = spellings.str.normalize("NFKC").str.replace_all(r"\s+", " ").str.strip_chars()
    tidied = tidied.str.replace(r'^"([^"]*)"$', "$1")
    blank = tidied.is_in(BLANK_TEXT) if dtype == pl.String else tidied.str.to_lowercase().is_in(BLANK_VALUES)
    tidied = tidied.set(blank, None)
    return text if tidied.equals(spellings) else text.replace(spellings, tidied)


def parse(column: pl.Series, dtype: DataTypeClass, day_first: bool | None = None) -> pl.Series:
    if dtype == pl.String or column.null_count() == len(column):
        return column.cast(pl.Datetime("us", "UTC") if dtype == pl.Datetime else dtype)
    if dtype.is_numeric():
        return _number(column, dtype)
    if dtype == pl.Boolean:
        meanings = dict.fromkeys(YES, True) | dict.fromkeys(NO, False)
        return column.str.to_lowercase().replace_strict(meanings, default=None, return_dtype=pl.Boolean)
    if column.dtype.is_temporal():
        return column.cast(pl.Date) if dtype == pl.Date else column.cast(pl.Datetime("us", "UTC"))
    texts = column.unique(maintain_order=True).drop_nulls()
    values = _date(texts, day_first) if dtype == pl.Date else _moment(texts, day_first)
    return column.replace_strict(texts, values, default=None)


def _number(column: pl.Series, dtype: DataTypeClass) -> pl.Series:
    whole = column.cast(pl.Int64, strict=False)
    if not column.dtype.is_float() and whole.null_count() == column.null_count():
        return whole.cast(dtype)
    numbers = _typed_number(column, dtype) if column.dtype == pl.String else column.cast(pl.Float64)
    readable = numbers % 1 == 0 if dtype.is_integer() else numbers.is_finite()
    return numbers.set(~readable.fill_null(True), None).cast(dtype, strict=False)


def _typed_number(text: pl.Series, dtype: DataTypeClass) -> pl.Series:
    bare = text.str.replace(r"^[\u2212\u2013]", "-").str.replace(r" ?%$", "").str.replace_all(r"(\d) (\d{3})", "$1$2")
    thousands = r"^[+-]?[1-9]\d{0,2}(%s\d{3})+(%s\d+)?$"
    commas = bare.filter(bare.str.contains(",", literal=True))
    points = bare.filter(bare.str.contains(".", literal=True))
    commas_group = commas.str.contains(thousands % (",", r"\.")).all()
    points_group = points.str.contains(thousands % (r"\.", ",")).all()
    if len(commas) and commas_group and points.is_empty() and not dtype.is_integer():
        raise AmbiguousError(commas[0], "could be a decimal or thousands. Write it with a point, or without the comma")
    # In a column of counts, 1.234 can only be thousands.
    counts = dtype.is_integer() and points_group and not points.str.ends_with(".000").all()
    if points_group and (counts or not commas_group):
        bare = bare.str.replace_all(".", "", literal=True)
    bare = bare.str.replace_all(",", "" if commas_group else ".", literal=True)
    return bare.cast(pl.Float64, strict=False) / (1 + 99 * text.str.ends_with("%").cast(pl.Int8))


def _date(text: pl.Series, day_first: bool | None) -> pl.Series:
    """The day as it is written, whatever time and zone follow."""
    words = (
        text.str.replace(r"[T ]\d{1,2}:\d\d.*$", "")
        .str.replace(r"(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ", "")
        .str.replace(r"(?i)(\d)(st|nd|rd|th)\b", "$1")
        .str.replace(r"(?i)\bsept\b", "Sep")
        .str.replace_all(r"[-/., ]+", " ")
        .str.replace(r"^(\d\d? \w+|[A-Za-z]+ \d\d?) ([0-4]\d)$", "$1 20$2")
        .str.replace(r"^(\d\d? \w+|[A-Za-z]+ \d\d?) ([5-9]\d)$", "$1 19$2")
    )

    def read(*formats: str) -> pl.Series:
        tries = (words.str.to_date(form, strict=False) for form in formats)
        return pl.select(pl.coalesce(attempt.set(attempt.dt.year() < 1800, None) for attempt in tries)).to_series()

    european, american = read("%d %m %Y"), read("%m %d %Y")
    if european.null_count() != american.null_count():
        day_first = european.null_count() < american.null_count()
    elif day_first is None and (differ := european != american).any():
        if not text.filter(differ).str.contains(r"^\d+\.\d+\.").all():  # nobody writes month.day.year
            raise AmbiguousError(text.filter(differ)[0], "could be day or month first. Write dates as YYYY-MM-DD")
        day_first = True
    serial = (text.str.extract(r"^(\d{5})(\.\d+)?$").cast(pl.Int32) - UNIX_EPOCH_IN_EXCEL).cast(pl.Date)
    return pl.select(pl.coalesce(serial, read(*PLAIN_DATES), european if day_first else american)).to_series()


def _moment(text: pl.Series, day_first: bool | None) -> pl.Series:
    clock = text.str.extract_groups(r"(?i)[T ](\d\d?):(\d\d)(?::(\d\d))?[.\d]* ?([ap]m)? ?(?:([+-])(\d\d):?(\d\d)?)?")
    hour, minute, second, half, sign, zone_hours, zone_minutes = (part for part in clock.struct.unnest())

    def count(part: pl.Series) -> pl.Series:
        return part.cast(pl.Int64).fill_null(0)

    afternoon = (half.str.to_lowercase() == "pm").cast(pl.Int64)
    hours = (count(hour) % 12 + 12 * afternoon).fill_null(count(hour))
    offset = (60 * count(zone_hours) + count(zone_minutes)) * (1 - 2 * count(sign == "-"))
    seconds = 60 * (60 * hours + count(minute) - offset) + count(second)
    return _date(text, day_first).cast(pl.Datetime("us", "UTC")) + (seconds * 10**6).cast(pl.Duration("us"))
