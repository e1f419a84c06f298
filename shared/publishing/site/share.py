"""The top 25, ready to paste into a post."""

import re
import textwrap

from shared.publishing.site.formats import arrow, figure, long_day
from shared.publishing.site.view import View

TOP = 25


def title(view: View) -> str:
    return f"{view.league.title} top {len(view.rows[:TOP])}" + (" (simulated)" * view.edition.manifest["simulated"])


def markdown(view: View) -> str:
    def line(*cells: object) -> str:
        return "| " + " | ".join(re.sub(r"([\\|*_`\[\]<>&~$])", r"\\\1", str(cell)) for cell in cells) + " |"

    columns = [view.league.rating, *view.columns[:3]]
    rows = [
        line(row["rank"], arrow(row), row["name"], *(figure(row[column.name], column.style) for column in columns))
        for row in view.rows[:TOP]
    ]
    header = line("Rank", "Move", view.league.competitor, *(column.heading for column in columns))
    rule = line("--:", ":--", ":--", *["--:"] * len(columns))
    return "\n".join([f"**{title(view)}**, {long_day(view.edition.as_of)}", "", header, rule, *rows, ""])


def image(view: View) -> bytes:
    from shared.evaluation import plots

    rows, style = view.rows[:TOP], view.league.rating.style
    low, high = min(row["rating"] for row in rows), max(row["rating"] for row in rows)
    height = len(rows) + 5.6
    canvas = plots.Figure(figsize=(7.2, 0.3 * height))
    axes = canvas.add_axes((0.05, 0, 0.9, 1), xlim=(0, 100), ylim=(height - 4, -4))
    axes.axis("off")
    axes.text(0, -2.6, title(view), fontsize=21, fontweight="bold", family="serif")
    standfirst = textwrap.fill(f"As of {long_day(view.edition.as_of)}. {view.league.rating_means}", 100)
    axes.text(0, -2.05, standfirst, va="top", color=plots.MUTED, size=8.5)
    axes.hlines(
        [place - 0.5 for place in range(len(rows) + 1)], 0, 100, [plots.INK] + [plots.FAINT] * len(rows), linewidth=0.8
    )
    for place, row in enumerate(rows):
        axes.text(4, place, str(row["rank"]), ha="right", va="center", color=plots.MUTED)
        axes.text(
            6, place, arrow(row), va="center", size=8, color=plots.COLOURS[2 if (row["movement"] or 0) > 0 else 1]
        )
        axes.text(13, place, row["name"][:32], va="center", fontweight="bold")
        axes.plot([62, 88], [place] * 2, color=plots.FAINT, linewidth=2, solid_capstyle="round")
        axes.plot(62 + 26 * (row["rating"] - low) / (high - low or 1), place, "o", color=plots.COLOURS[0])
        axes.text(100, place, figure(row["rating"], style), ha="right", va="center")
    axes.text(0, len(rows) + 0.6, "PRESSBOX", fontweight="bold", size=9)
    through = f"Results through {long_day(view.edition.manifest['data_through'])}"
    axes.text(100, len(rows) + 0.6, through, ha="right", color=plots.MUTED, size=8.5)
    return plots.png(canvas, dpi=150)
