"""Numbers and dates as a newspaper prints them."""

from datetime import date
from typing import Any


def figure(value: Any, style: str = "") -> str:
    if value is None:
        return ""
    if not isinstance(value, int | float):
        return str(value)
    if style == ".0%" and 0 < value < 1:  # rounding must not claim certainty
        return "<1%" if value < 0.005 else ">99%" if value >= 0.995 else f"{value:.0%}"
    text = format(value, style or (".2f" if isinstance(value, float) else ""))
    return (text if text.strip("+-0.%") else text.lstrip("+-")).replace("-", "\N{MINUS SIGN}")


def long_day(day: date | str) -> str:
    day = date.fromisoformat(str(day))
    return f"{day:%B} {day.day}, {day.year}"


def short_day(day: date) -> str:
    return f"{day:%a, %b} {day.day}"


def arrow(row: dict[str, Any]) -> str:
    moved = row["movement"]
    return (
        ""
        if not moved
        else f"\N{BLACK UP-POINTING TRIANGLE}{moved}"
        if moved > 0
        else f"\N{BLACK DOWN-POINTING TRIANGLE}{-moved}"
    )
