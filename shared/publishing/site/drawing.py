"""Charts. Marks are placed in percent of the width and height, so that each fits any screen with its text unscaled."""

import math
from collections.abc import Iterable, Sequence
from datetime import date
from functools import lru_cache
from html import escape

from markupsafe import Markup

from shared.publishing.site.content import Recap
from shared.publishing.site.formats import figure, long_day


def sparkline(values: Sequence[float], least_span: float) -> Markup | None:
    if len(values) < 2:
        return None
    low, high = min(values), max(values)
    span, middle, step = max(high - low, least_span), (low + high) / 2, 100 / (len(values) - 1)
    points = " ".join(
        [f"{round(at * step)},{10 - 20 * (value - middle) / span:.1f}" for at, value in enumerate(values)]
    )
    return Markup(f'<svg class="spark" aria-hidden="true" viewBox="0 0 100 20"><polyline points="{points}"/></svg>')


def timeline(heading: str, history: Sequence[tuple[date, float]], style: str) -> str:
    """A section, or nothing if there is no line to draw."""
    if len(history) < 2:
        return ""
    days, values = zip(*history, strict=True)
    percent = style.endswith("%")
    low, high = 0 if percent else min(values), max(values)  # odds are drawn from zero
    rough = max(high - low, 0.04 if percent else 0.4) / 4
    power = 10 ** math.floor(math.log10(rough))
    step = next(base * power for base in (1, 2, 5, 10) if base * power >= rough)
    top = math.ceil(high / step) or 1
    bottom = min(math.floor(low / step), top - 1)
    across, told, ticks = _calendar(days)
    down = [f"{100 * (top - value / step) / (top - bottom):.1f}" for value in values]
    captions = [f"{day}: {escape(figure(value, style))}" for day, value in zip(told, values, strict=True)]
    label, grid = f"{escape(heading)}, week by week", _scale(bottom, top, step, ".0%" if percent else style) + ticks
    return f"<section><h2>{label}</h2>{_chart(label, grid, across, down, captions)}</section>\n"


def swings(recap: Recap) -> Markup:
    """The home side is at the top."""
    length = max(minute for minute, _, _ in recap.swings) or 1
    across = [f"{100 * at / length:.1f}" for at, _, _ in recap.swings]
    down = [f"{100 - 100 * home:.1f}" for _, home, _ in recap.swings]
    captions = [
        escape(f"{recap.home if home >= 0.5 else recap.away} {figure(max(home, 1 - home), '.0%')}. {what}")
        for _, home, what in recap.swings
    ]
    grid = _levels((level, f"{max(level, 100 - level)}%") for level in (0, 25, 50, 75, 100))
    grid += _ticks((f"{100 * at / length:.1f}", name) for at, name in recap.periods.items() if at < length)
    return Markup(_chart("The chance of winning, play by play", grid, across, down, captions))


def _chart(label: str, grid: str, across: Sequence[str], down: Sequence[str], captions: Sequence[str]) -> str:
    points = list(zip(across, down, captions, strict=True))
    line = " ".join([f"{x},{y}" for x, y, _ in points])
    dots = "".join([f'<circle cx="{x}%" cy="{y}%" r="5"><title>{told}</title></circle>' for x, y, told in points])
    return (
        f'<figure class="chart"><svg role="img" aria-label="{label}">{grid}\n'
        f'<svg viewBox="0 0 100 100" preserveAspectRatio="none"><polyline points="{line}"/></svg>\n'
        f"{dots}</svg></figure>"
    )


@lru_cache(maxsize=1024)
def _calendar(days: tuple[date, ...]) -> tuple[list[str], list[str], str]:
    """Where each day stands, what it is called, and the axis. Most of a league's charts have the same."""
    first, last = days[0], days[-1]

    def x(day: date) -> str:
        return f"{100 * (day - first).days / max((last - first).days, 1):.1f}"

    starts = [date(year, month, 1) for year in range(first.year, last.year + 1) for month in range(1, 13)]
    starts = [start for start in starts if first <= start <= last]
    months = [(x(start), f"{start:%b} \u2019{start:%y}") for start in starts[:: math.ceil(len(starts) / 4) or 1]]
    ticks = months if len(months) > 1 else [(x(day), f"{day:%b} {day.day}") for day in dict.fromkeys((first, last))]
    return [*map(x, days)], [*map(long_day, days)], _ticks(ticks)


@lru_cache(maxsize=1024)
def _scale(bottom: int, top: int, step: float, style: str) -> str:
    return _levels(
        (round(100 * (top - level) / (top - bottom), 1), figure(round(level * step, 9), style))
        for level in range(bottom, top + 1)
    )


def _levels(levels: Iterable[tuple[float, str]]) -> str:
    return "".join(
        f'<line class="grid" x2="100%" y1="{y}%" y2="{y}%"/>'
        f'<text x="-8" y="{y}%" dy="4" text-anchor="end">{escape(name)}</text>'
        for y, name in levels
    )


def _ticks(ticks: Iterable[tuple[str, str]]) -> str:
    return "".join(f'<text x="{x}%" y="100%" dy="20" text-anchor="middle">{escape(name)}</text>' for x, name in ticks)
