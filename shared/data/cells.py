"""Turns a column as people type it into typed values. What cannot be read becomes null; what is ambiguous raises."""

import polars as pl
from polars.datatypes import DataTypeClass

BLANK_TEXT = ["", "NA", "#N/A"]
BLANK_VALUES = ["", "na", "n/a", "#n/a", "nan", "null", "none", "-"]
YES = ["true", "t", "yes", "y", "1", "1.0", "x"]
NO = ["false", "f", "no", "n", "0", "0.0"]
PLAIN_DATES = ["%Y %m %d", "%Y%m%d", "%d %b %Y", "%b %d %Y", "%d %B %Y", "%B %d %Y"]
ORDERS = {"dmy": "%d %m %Y", "mdy": "%m %d %Y", "ymd": "%Y %m %d"}
SAY_THE_ORDER = "Write dates as YYYY-MM-DD, or head the column `date (m/d/y)`, `date (d/m/y)` or `date (y/m/d)`"
LEVEL_SPREAD = r"(?i)^(pk|p|pick|pick ?['\u2019-]?em)$"
UNIX_EPOCH_IN_EXCEL = 25_569
MAYBE_UNTIDY = r'[^ -~]|^[ "]| $|  |\.0$|^(NA|#N/A)?$'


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
    if dtype.is_numeric() and _as_written(text, dtype) is not None:
        return text
    spellings = text.unique().drop_nulls()
    if dtype == pl.String and not spellings.str.contains(MAYBE_UNTIDY).any():
        return text
    tidied = spellings.str.normalize("NFKC").str.replace_all(r"\s+", " ").str.strip_chars()
    tidied = tidied.str.replace(r'^"([^"]*)"$', "$1")
    blank = tidied.is_in(BLANK_TEXT) if dtype == pl.String else tidied.str.to_lowercase().is_in(BLANK_VALUES)
    tidied = tidied.set(blank, None)
    if dtype == pl.String and tidied.str.contains(r"^-?\d+(\.0)?$").all():  # ids, from a column that had gaps in pandas
        tidied = tidied.str.strip_suffix(".0")
    return text if tidied.equals(spellings) else text.replace(spellings, tidied)


def parse(column: pl.Series, dtype: DataTypeClass, order: str | None = None) -> pl.Series:
    """`order` is one of `ORDERS`, where it is known how dates such as 01/02/03 are meant."""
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
    values = _date(texts, order) if dtype == pl.Date else _moment(texts, order)
    return column.replace_strict(texts, values, default=None)


def _as_written(column: pl.Series, dtype: DataTypeClass) -> pl.Series | None:
    """The numbers, if all are plain. So they are in nearly every column of a big file."""
    numbers = column.cast(dtype, strict=False)
    plain = numbers.null_count() == column.null_count() and (dtype.is_integer() or numbers.is_finite().all())
    return numbers if plain else None


def _number(column: pl.Series, dtype: DataTypeClass) -> pl.Series:
    if not column.dtype.is_float() and (numbers := _as_written(column, dtype)) is not None:
        return numbers
    numbers = _typed_number(column, dtype) if column.dtype == pl.String else column.cast(pl.Float64)
    readable = numbers % 1 == 0 if dtype.is_integer() else numbers.is_finite()
    return numbers.set(~readable.fill_null(True), None).cast(dtype, strict=False)


def _typed_number(text: pl.Series, dtype: DataTypeClass) -> pl.Series:
    bare = text.str.replace(r"^[\u2212\u2013]", "-").str.replace(r" ?%$", "").str.replace_all(r"(\d) (\d{3})", "$1$2")
    if not dtype.is_integer():  # spreads, as bookmakers print them. NFKC has made ½ into 1, a fraction slash and 2
        bare = bare.str.replace(LEVEL_SPREAD, "0").str.replace(r" ?1\u20442$", ".5")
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


def _date(text: pl.Series, order: str | None) -> pl.Series:
    """The day as it is written, whatever time and zone follow."""
    if text.str.contains(r"^(19|20)\d\d(\d{4}$|-\d\d-\d\d($|[T ]\d\d:\d\d))").all():  # as programs write them
        return text.str.replace_all("-", "", literal=True).str.head(8).str.to_date("%Y%m%d", strict=False)
    words = (
        text.str.replace(r"(T|,? (at )?)\d{1,2}:\d\d.*$", "")
        .str.replace(r"(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ", "")
        .str.replace(r"(?i)(\d)(st|nd|rd|th)\b", "$1")
        .str.replace(r"(?i)\bsept\b", "Sep")
        .str.replace_all(r"[-/., \u2010-\u2015年月日]+", " ")
        .str.strip_chars()
    )
    numeric = words.str.contains(r"^\d\d? \d\d? (\d\d){1,2}$")
    if order is None and numeric.any():
        order = _order(text.filter(numeric), words.filter(numeric))
    serial = (text.str.extract(r"^(\d{5})(\.\d+)?$").cast(pl.Int32) - UNIX_EPOCH_IN_EXCEL).cast(pl.Date)
    plain = (_read(words, form) for form in PLAIN_DATES)
    by_order = _read(words, ORDERS[order or "ymd"])
    return pl.select(pl.when(numeric).then(by_order).otherwise(pl.coalesce(serial, *plain))).to_series()


def _read(words: pl.Series, form: str) -> pl.Series:
    short_year = r"^()(%s\d)( \d\d? \d\d?)$" if form.startswith("%Y") else r"^(\w+ \w+ )(%s\d)()$"
    for decades, century in (("[0-4]", 20), ("[5-9]", 19)):
        words = words.str.replace(short_year % decades, f"${{1}}{century}${{2}}${{3}}")
    days = words.str.to_date(form, strict=False)
    return days.set((days.dt.year() < 1800).fill_null(False), None)


def _order(text: pl.Series, words: pl.Series) -> str:
    """Which of day, month and year comes first, where the dates themselves leave no doubt."""
    european, american, year_first = (_read(words, form) for form in ORDERS.values())
    day_first = text.filter(european.is_not_null() & american.is_null())
    month_first = text.filter(american.is_not_null() & european.is_null())
    if not year_first.null_count():
        # Read the wrong way round, days become years, and the dates spread far apart.
        spans = [_span(days) for days in (european, american) if not days.null_count()]
        dashed = text.str.contains("-").all()
        if not spans or _span(year_first) < min(spans) / 3 or (dashed and _span(year_first) <= 3 * min(spans)):
            raise AmbiguousError(text[0], f"could have its year first or last. {SAY_THE_ORDER}")
    if len(day_first) and len(month_first):
        odd, usual = sorted([day_first, month_first], key=len)
        raise AmbiguousError(odd[0], f"and '{usual[0]}' disagree about day and month. Write all dates one way")
    if len(day_first) or len(month_first):
        return "dmy" if len(day_first) else "mdy"
    dotted = text.str.contains(r"^\d+\. ?\d+\.")  # nobody writes month.day.year
    unclear = text.filter((european != american) & ~dotted)
    if len(unclear):
        raise AmbiguousError(unclear[0], f"could be day or month first. {SAY_THE_ORDER}")
    return "dmy"


def _span(days: pl.Series) -> int:
    return pl.select((pl.lit(days).max() - pl.lit(days).min()).dt.total_days()).item()


def _moment(text: pl.Series, order: str | None) -> pl.Series:
    clock = text.str.extract_groups(r"(?i)[T ](\d\d?):(\d\d)(?::(\d\d))?[.\d]* ?([ap]m)? ?(?:([+-])(\d\d):?(\d\d)?)?")
    hour, minute, second, half, sign, zone_hours, zone_minutes = (part for part in clock.struct.unnest())

    def count(part: pl.Series) -> pl.Series:
        return part.cast(pl.Int64).fill_null(0)

    afternoon = (half.str.to_lowercase() == "pm").cast(pl.Int64)
    hours = (count(hour) % 12 + 12 * afternoon).fill_null(count(hour))
    offset = (60 * count(zone_hours) + count(zone_minutes)) * (1 - 2 * count(sign == "-"))
    seconds = 60 * (60 * hours + count(minute) - offset) + count(second)
    return _date(text, order).cast(pl.Datetime("us", "UTC")) + (seconds * 10**6).cast(pl.Duration("us"))
