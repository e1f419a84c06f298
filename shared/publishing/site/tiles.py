"""Markup that thousands of pages repeat, which a template would make too slowly. All text is escaped here."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any

from shared.publishing.site.content import Row
from shared.publishing.site.formats import chance, figure, long_day
from shared.publishing.site.view import View
from shared.sport import Column


def tile(value: str, label: str) -> str:
    strong = '<strong class="long">' if len(value) > 8 else "<strong>"
    return f'<div class="tile">{strong}{escape(value)}</strong><span>{escape(label)}</span></div>'


def tiles(rows: Sequence[Row], columns: Sequence[Column], shown: Callable[[Any, str], str] = figure) -> list[str]:
    """A block of them for each row."""
    made = [['<div class="tiles">'] * len(rows)]
    for column in columns:
        values = [row[column.name] for row in rows]
        each = {value: tile(shown(value, column.style), column.heading) for value in set(values) - {None}}
        made.append([each.get(value, "") for value in values])
    return ["".join(own) + "</div>\n" for own in zip(*made, strict=True)]


def standing(view: View) -> dict[str, str]:
    """Each team's figures and odds: what its page and its part of an old edition have in common."""
    found = dict(zip(view.slugs, tiles(view.rows, [view.league.rating, *view.columns]), strict=True))
    day = f", {long_day(view.forecast.as_of)}" * view.forecast.daily
    for odds in view.odds_tables:
        rows = [row for row in odds.rows if row["id"] in found]
        columns = [column for column in odds.columns[1:] if column not in view.columns]
        for row, own in zip(rows, tiles(rows, columns, chance), strict=True):
            out = ' <span class="tag">Out</span>' * bool(row.get("out"))
            found[row["id"]] += f"<h3>{escape(odds.title or 'Odds')}{day}{out}</h3>\n{own}"
    return found


def place(view: View, row: Row) -> str:
    moved = f", {'up' if row['movement'] > 0 else 'down'} {abs(row['movement'])} in a week" if row["movement"] else ""
    return f"No. {row['rank']} of {len(view.ranks):,} in the {escape(view.league.title)} rankings{moved}."


def causes(view: View, rows: Sequence[Row]) -> str:
    return listing([(escape(row["detail"]), figure(row["change"], view.change_style)) for row in rows])


def listing(lines: Sequence[tuple[str, str]]) -> str:
    """Each line is some markup, and a figure."""
    items = "".join([f"<li><span>{what}</span><b>{escape(size)}</b></li>" for what, size in lines])
    return f'<ul class="causes">{items}</ul>\n'
