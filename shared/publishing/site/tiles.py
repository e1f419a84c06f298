"""Markup that thousands of pages repeat, which a template would make too slowly. All text is escaped here."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any

from shared.publishing.site.content import Row
from shared.publishing.site.formats import chance, clock, figure, long_day, short_day
from shared.publishing.site.markup import Markers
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


def fixture(to: Markers, game: Row, dated: bool = False) -> str:
    """A game to come, with each side's chance."""
    when = [dated and short_day(game["date"]), game["start_time"] and clock(game["start_time"])]
    when += [game["date_is_estimate"] and "Day not fixed", game["event"] or (game["neutral"] and "Neutral site")]
    lines = [f'<p class="when">{escape(" · ".join(map(str, filter(None, [*when, game["round"]]))))}</p>']
    for side, other, sign in (("away", "home", -1), ("home", "away", 1)):
        id_, p, lead = game[f"{side}_id"], game[f"{side}_team_prob_win"], sign * (game["home_margin"] or 0)
        at = "<small>at</small> " * (side == "home" and not game["neutral"])
        lines.append(
            f'<p class="side{" favourite" * (p > game[f"{other}_team_prob_win"])}">'
            f'<span class="seed">{to.view.ranks.get(id_, "")}</span>'
            f'<span class="who">{at}{to.link(id_, game[f"{side}_team"])}</span>'
            f"<small>{f'by {lead:.1f}' if lead >= 0.05 else ''}</small>{_chance(p, game[f'{side}_share'])}</p>"
        )
    if game["draw_prob"]:
        draw = _chance(game["draw_prob"], game["draw_share"])
        lines.append(f'<p class="side"><span></span><span class="who muted">Draw</span><span></span>{draw}</p>')
    notes = [f"{game[f'{side}_team']} without {out}" for side in ("away", "home") if (out := game[f"{side}_out"])]
    if game["total"] is not None:
        score = "" if game["home_points"] is None else "score {away_points:.1f}\u2013{home_points:.1f}, ".format(**game)
        notes.insert(0, f"Expected {score}total {game['total']:.1f}")
    lines += (f'<p class="extra">{escape(note)}</p>' for note in notes)
    return f'<article class="game">{"".join(lines)}</article>\n'


def causes(view: View, rows: Sequence[Row]) -> str:
    return listing([(escape(row["detail"]), figure(row["change"], view.change_style)) for row in rows])


def listing(lines: Sequence[tuple[str, str]]) -> str:
    """Each line is some markup, and a figure."""
    items = "".join([f"<li><span>{what}</span><b>{escape(size)}</b></li>" for what, size in lines])
    return f'<ul class="causes">{items}</ul>\n'


def _chance(p: float, share: str) -> str:
    return f'<span class="chance" style="--p:{round(p, 2)}">{escape(share)}</span>'
