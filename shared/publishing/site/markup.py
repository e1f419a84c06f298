"""Links and tables. There are too many cells to leave them to a template, so all text is escaped here."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from html import escape
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from shared.publishing.editions import Edition
from shared.publishing.site.content import Row, Table
from shared.publishing.site.formats import chance, figure
from shared.publishing.site.view import View, slug
from shared.sport import Column

LINKED = {
    "name": "id",
    "team": "team_id",
    "opponent": "opponent_id",
    "home_team": "home_id",
    "away_team": "away_id",
    "player": "player_id",
    "game": "recap_id",
}
"""A column of names, and that of their ids. The first such column heads its row."""
RECORD = re.compile(r"(\d+)\u2013(\d+)")
LOW_FIRST = ("rank", "seed", "place", "losses", "log_loss", "_error", "gap_to_champion", "gap_to_market", "date")
MEANINGS = {
    "rank": "Its place in this order.",
    "movement": "Places gained or lost in a week.",
    "trend": "The rating over the last six months.",
    "record": "Wins and losses so far.",
    "wins": "Wins so far.",
    "losses": "Losses so far.",
    "projected_record": "The expected record at the end of the regular season.",
    "projected_wins": "Expected wins at the end of the regular season.",
    "win_range": "Four simulated seasons in five end with this many wins.",
    "schedule_strength": "Strength of schedule: the mean rating of the opponents so far.",
    "chance": "Our chance of a win, before the game.",
    "margin": "The expected winning margin. Below zero it is a defeat.",
    "total": "The expected score of both sides together.",
    "accuracy": "How often the result that we thought likeliest came about.",
    "log_loss": "Punishes confident misses. Lower is better, and a coin scores 0.693.",
    "margin_error": "The root mean square error of the expected margins.",
    "total_error": "The root mean square error of the expected totals.",
    "days_ahead": "Days from the forecast to the game.",
    "gap_to_champion": "Log loss less the champion's on the games that both forecast, with its standard error.",
    "gap_to_market": "Log loss less the betting market's, likewise.",
}
MARKS = (
    "<dt>\u2713 and \u2013</dt><dd>It has happened, and it no longer can. \u201cOut\u201d marks those who are "
    "eliminated. What is only very unlikely shows as \u201c&lt;1%\u201d.</dd>"
)


class Head(NamedTuple):
    column: Column
    means: str
    kind: str
    """`name` heads its row, `text` is set left, `heat` is shaded, and a plain figure has none."""
    low_first: bool


def stem(edition: Edition, standing: bool) -> str:
    """What an edition's pages and files are called. Its date alone is the standing revision."""
    if edition.daily:
        return f"daily_{edition.as_of}_{edition.revision}"
    return f"{edition.as_of}" if standing else f"{edition.as_of}-r{edition.revision}"


def file_name(name: str, stem: str) -> str:
    return f"files/{Path(name).stem}_{stem}{Path(name).suffix}"


@dataclass(frozen=True)
class Markers:
    """Writes one page's links and cells. In the archive, links stay within their edition."""

    view: View
    here: str
    """The way to the league's folder."""
    stem: str

    def page(self, name: str) -> str:
        if self.view.archived:
            return f"{self.here}editions/{self.stem}{'' if name == 'rankings' else '-' + name}.html"
        return f"{self.here}{'index' if name == 'rankings' else name}.html"

    def file(self, name: str, daily: bool = False) -> str:
        return self.here + file_name(name, stem(self.view.forecast, True) if daily else self.stem)

    def team(self, id_: str | None, name: str) -> Markup:
        return Markup(self.link(id_, name))

    def link(self, id_: str | None, name: str) -> str:
        found = self.view.slugs.get(id_ or "")
        return f'<a href="{self._profile[0]}{found}{self._profile[1]}">{escape(name)}</a>' if found else escape(name)

    def table(self, table: Table, explain: bool = True) -> Markup:
        heads = self._heads(table)
        before, after = _around(table, heads, explain)
        cells = zip(*(self._cells(table.rows, head) for head in heads), strict=True)
        starts = ['<tr class="ours">' if row.get("ours") else "<tr>" for row in table.rows]
        body = "".join([f"{start}{''.join(own)}</tr>\n" for start, own in zip(starts, cells, strict=True)])
        return Markup(before + body + after)

    def dealt(self, table: Table) -> dict[str, str]:
        """For each `id`, a table of its own rows, without the columns that are empty in them."""
        heads = self._heads(table) if table.rows else []
        places: dict[str, list[int]] = {}
        for place, row in enumerate(table.rows):
            places.setdefault(row["id"], []).append(place)
        cells = [self._cells(table.rows, head) for head in heads]
        having = [{row["id"] for row in table.rows if row[head.column.name] is not None} for head in heads]
        tables, frames = {}, {}
        for id_, own in places.items():
            if (used := tuple(at for at, ids in enumerate(having) if id_ in ids)) not in frames:
                frames[used] = _around(table, [heads[at] for at in used], explain=True)
            rows = map("".join, zip(*(map(cells[at].__getitem__, own) for at in used), strict=True))
            tables[id_] = ("<tr>" + "</tr>\n<tr>".join(rows) + "</tr>\n").join(frames[used])
        return tables

    def glossary(self, *tables: Table) -> str:
        return _glossary([head for table in tables for head in self._heads(table)])

    @cached_property
    def _profile(self) -> tuple[str, str]:
        """What stands on either side of a team's slug, in its address."""
        return (f"{self.page('teams')}#t", "") if self.view.archived else (f"{self.here}profiles/", ".html")

    def _heads(self, table: Table) -> list[Head]:
        meanings = MEANINGS | {"rating": self.view.league.rating_means} | self.view.own("MEANINGS", {})
        low_first, heads = self.view.own("LOW_FIRST"), []
        header = next((column for column in table.columns if column.name in LINKED), table.columns[0])
        for column in table.columns:
            name = column.name
            sample = next((row[name] for row in table.rows if row[name] is not None), None)
            text = isinstance(sample, str | date) and not RECORD.fullmatch(str(sample))
            odds = table.shaded and column.style.endswith("%")
            means = meanings.get(name, "The chance of getting that far." * (odds and not name[-1].isdigit()))
            kind = "name" if column is header else "text" if text else "heat" if odds else ""
            low = name in low_first or name.endswith(LOW_FIRST) or (text and not str(sample)[:1].isdigit())
            heads.append(Head(column, means, kind, low))
        return heads

    def _cells(self, rows: Sequence[Row], head: Head) -> list[str]:
        """A column's. Those that are alike are made once."""
        name, style, kind = head.column.name, head.column.style, head.kind
        others = (f"{name}_order", f"{name}_link", LINKED.get(name), "out" if kind == "name" else None)
        deciding = [name, *(other for other in others if rows and other in rows[0])]
        keys = list(map(itemgetter(*deciding), rows))
        if deciding == [name] and name != "rating" and not kind and set(map(type, keys)) <= {float, type(None)}:
            made = {value: f"<td>{escape(figure(value, style))}</td>" for value in set(keys)}  # most are such
        else:
            made = {key: self._cell(row, head.column, kind) for key, row in dict(zip(keys, rows, strict=True)).items()}
        return list(map(made.__getitem__, keys))

    def _cell(self, row: Row, column: Column, kind: str) -> str:
        value, order = row[column.name], row.get(f"{column.name}_order")
        if kind == "heat" and value is not None:
            return f'<td class="heat" style="--p:{value:.4g}">{escape(chance(value, column.style))}</td>'
        text = value if isinstance(value, Markup) else self._linked(row, column.name, figure(value, column.style))
        if column.style == "move":
            kind, order = "move up" if (value or 0) > 0 else "move down", value or 0
        elif isinstance(value, date):
            order = value
        elif not kind and isinstance(value, str) and (record := RECORD.fullmatch(value)):
            order = f"{(int(record[1]) + 0.01) / (int(record[1]) + int(record[2]) + 0.02):.4f}"
        if column.name == "rating":
            kind = "rating"
        elif kind == "text" and column.name not in LINKED and type(value) is str and len(value) > 20:
            kind = "text sentence" if len(value) > 45 else "text long"
        attributes = (f' class="{kind}"' if kind else "") + ("" if order is None else f' data-value="{order}"')
        if kind == "name":
            mark = ' <span class="tag">Out</span>' * bool(row.get("out"))
            return f'<th scope="row"{attributes}>{text}{mark}</th>'
        return f"<td{attributes}>{text}</td>"

    def _linked(self, row: Row, name: str, text: str) -> str:
        address, id_ = row.get(f"{name}_link"), row.get(LINKED.get(name, ""))
        if id_ and not address:
            if name not in ("game", "player"):
                return self.link(id_, text)
            if name == "game" or id_ in self.view.player_ids:
                address = f"{'recaps' if name == 'game' else 'players'}/{slug(id_)}.html"
        return f'<a href="{escape(self.here + address)}">{escape(text)}</a>' if address else escape(text)


def _around(table: Table, heads: Sequence[Head], explain: bool) -> tuple[str, str]:
    """What stands before a table's rows, and after them."""
    before = "<section>" + f"<h2>{escape(table.title)}</h2>" * bool(table.title)
    before += '<div class="scroll"><table class="sortable">\n<thead><tr>'
    for column, means, kind, low_first in heads:
        marks = (
            f' class="{kind}"' * bool(kind) + f' title="{escape(means)}"' * bool(means) + " data-low-first" * low_first
        )
        before += f'<th scope="col"{marks}>{escape(column.heading)}</th>'
    after = "</tbody></table></div>\n" + f'<p class="note">{escape(table.note)}</p>' * bool(table.note)
    if explain and (terms := _glossary(heads)):
        after += f"<details><summary>What the columns mean</summary><dl>{terms}{MARKS * table.shaded}</dl></details>"
    return before + "</tr></thead>\n<tbody>\n", after + "</section>\n"


def _glossary(heads: Sequence[Head]) -> str:
    terms = {head.column.heading: head.means for head in heads}
    return "".join(f"<dt>{escape(term)}</dt><dd>{escape(means)}</dd>" for term, means in terms.items() if means)
