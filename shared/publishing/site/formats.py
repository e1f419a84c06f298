"""Numbers and dates as a newspaper prints them."""

from collections.abc import Sequence
from datetime import date, datetime
from functools import cache
from typing import Any

from shared.home import EASTERN

CHANCE_STEPS = {".0%": 0.01, ".1%": 0.001}
FACTS = {0: "\N{EN DASH}", 1: "\N{CHECK MARK}"}


def figure(value: Any, style: str = "") -> str:
    if value is None:
        return ""
    if style == "day":
        return short_day(value)
    if style == "move":
        return arrow(value)
    if not isinstance(value, (float, int)):
        return str(value)
    if (step := CHANCE_STEPS.get(style)) and (0 < value <= step / 2 or 0 < 1 - value <= step / 2):
        return f"<{step:{style}}" if value < 0.5 else f">{1 - step:{style}}"  # rounding must not claim certainty
    text = format(value, style or (".2f" if isinstance(value, float) else ""))
    return (text if text.strip("+-0.%") else text.lstrip("+-")).replace("-", "\N{MINUS SIGN}")


def chance(value: Any, style: str) -> str:
    """A figure in a table of odds, where 0 and 1 are facts."""
    return FACTS[value] if value in FACTS and style.endswith("%") else figure(value, style)


def shares(chances: Sequence[float]) -> list[str]:
    """Whole percentages that add up to 100: those with the largest remainders are rounded up."""
    whole = [int(100 * one) for one in chances]
    for place in sorted(range(len(whole)), key=lambda place: whole[place] - 100 * chances[place])[: 100 - sum(whole)]:
        whole[place] += 1
    return [{0: "<1%", 100: ">99%"}.get(one, f"{one}%") for one in whole]


@cache
def long_day(day: date | str) -> str:
    day = date.fromisoformat(str(day))
    return f"{day:%B} {day.day}, {day.year}"


@cache
def short_day(day: date) -> str:
    return f"{day:%a, %b} {day.day}"


def clock(moment: datetime) -> str:
    local = moment.astimezone(EASTERN)
    return f"{local.hour % 12 or 12}:{local:%M} {'a.m.' if local.hour < 12 else 'p.m.'} ET"


def arrow(moved: int | None) -> str:
    if not moved:
        return ""
    return f"\N{BLACK UP-POINTING TRIANGLE}{moved}" if moved > 0 else f"\N{BLACK DOWN-POINTING TRIANGLE}{-moved}"
