"""Geometry for the pages' inline charts, in percent of the chart's width and height."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date


def sparkline(values: Sequence[float], least_span: float) -> list[tuple[float, float]]:
    low, high = min(values), max(values)
    span, middle = max(high - low, least_span), (low + high) / 2
    step = 100 / max(len(values) - 1, 1)
    return [
        (round(place * step, 1), round(50 - 100 * (value - middle) / span, 1)) for place, value in enumerate(values)
    ]


@dataclass(frozen=True)
class Timeline:
    points: list[tuple[float, float, date, float]]
    levels: list[tuple[float, float]]
    months: list[tuple[float, str]]


def timeline(history: Sequence[tuple[date, float]]) -> Timeline:
    first, last = history[0][0], history[-1][0]
    low, high = min(rating for _, rating in history), max(rating for _, rating in history)
    rough = max(high - low, 0.4) / 4
    step = next(size for base in (1, 2, 5, 10) if (size := base * 10 ** math.floor(math.log10(rough))) >= rough)
    bottom, top = math.floor(low / step), math.floor(high / step) + 1

    def x(day: date) -> float:
        return round(100 * (day - first).days / max((last - first).days, 1), 2)

    def y(rating: float) -> float:
        return round(100 * (top - rating / step) / (top - bottom), 2)

    starts = [date(year, month, 1) for year in range(first.year, last.year + 1) for month in range(1, 13)]
    starts = [start for start in starts if first <= start <= last]
    return Timeline(
        [(x(day), y(rating), day, rating) for day, rating in history],
        [(y(level * step), level * step) for level in range(bottom, top + 1)],
        [(x(start), f"{start:%b} \u2019{start:%y}") for start in starts[:: math.ceil(len(starts) / 4) or 1]],
    )
