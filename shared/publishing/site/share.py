"""The top of the rankings, ready to paste into a post, and downloads that a spreadsheet opens cleanly."""

import base64
import codecs
import re

import polars as pl

from shared.publishing.site.content import Table
from shared.publishing.site.formats import chance, long_day
from shared.publishing.site.parts import Files
from shared.publishing.site.view import View
from shared.publishing.tables import as_csv, rounded
from shared.sport import Column

TOP, WHOLE_LEAGUE = 25, 36


def for_excel(table: bytes | pl.DataFrame) -> bytes:
    """Without the byte-order mark Excel misreads UTF-8, and it takes a record of `5-2` for a date."""
    text = table if isinstance(table, bytes) else as_csv(rounded(table))
    if b"record" in text.partition(b"\n")[0].split(b","):
        cells = pl.read_csv(text, infer_schema=False)
        text = cells.with_columns(pl.col("record").str.replace_all("-", "\N{EN DASH}")).write_csv().encode()
    return codecs.BOM_UTF8 + text


def top(view: View) -> Table:
    """With the odds of the field and the title, where the whole league plays for one."""
    whole, odds, chances = len(view.rows) <= WHOLE_LEAGUE, [], {}
    if len(view.odds_tables) == 1 and not view.odds_tables[0].title:
        *earlier, last = view.odds_tables[0].columns
        odds = [*(column for column in earlier if column.name in ("playoffs", "bid")), last]
        chances = {row["id"]: row for row in view.odds_tables[0].rows}
    rows, extent = (view.rows, "power rankings") if whole else (view.rows[:TOP], f"top {TOP}")
    return Table(
        f"{view.league.title} {extent}" + " (simulated)" * view.edition.manifest["simulated"],
        [row | {one.name: chances.get(row["id"], {}).get(one.name) for one in odds} for row in rows],
        [
            Column("rank", "Rank"),
            Column("movement", "Move", "move"),
            view.who,
            view.league.rating,
            *view.columns[:3],
            *odds,
        ],
        long_day(view.edition.as_of)
        + f", with odds of {long_day(view.forecast.as_of)}" * bool(odds and view.forecast.daily),
    )


def markdown(top: Table) -> str:
    def line(*cells: object) -> str:
        return "| " + " | ".join(re.sub(r"([\\|*_`\[\]<>&~$])", r"\\\1", str(cell)) for cell in cells) + " |"

    rows = [line(*(chance(row[column.name], column.style) for column in top.columns)) for row in top.rows]
    rule = line("--:", ":--", ":--", *["--:"] * (len(top.columns) - 3))
    return "\n".join([f"**{top.title}**, {top.note}", "", line(*(one.heading for one in top.columns)), rule, *rows, ""])


def csv(top: Table) -> bytes:
    columns = {column.name: [row[column.name] for row in top.rows] for column in top.columns}
    return for_excel(pl.DataFrame(columns))


def drawable(view: View) -> bool:
    """Whether the picture's fonts have every letter. If not, the browser draws it."""
    from shared.publishing.site import picture

    names = "".join(row["name"] for row in view.rows[:WHOLE_LEAGUE])
    return picture.drawable(view.league.title, picture.SERIF) and picture.drawable(names, picture.BOLD)


def png(view: View) -> Files:
    """From the edition alone, so that it is drawn once a week."""
    from shared.publishing.site import picture

    return [("top25.png", picture.png(view, top(view.of(view.edition))))] if drawable(view) else []


def picture_address(view: View) -> str:
    from shared.publishing.site import picture

    if drawable(view):
        return "top25.png"
    return "data:image/svg+xml;base64," + base64.b64encode(picture.svg(view, top(view.of(view.edition)))).decode()
