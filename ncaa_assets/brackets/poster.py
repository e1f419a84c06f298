"""A filled-in bracket on one landscape page. All measures are in inches."""

from collections.abc import Sequence
from io import BytesIO
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import FancyBboxPatch, Rectangle
from matplotlib.textpath import text_to_path

from ncaa_assets import MEN
from ncaa_assets.brackets.picks import line_table
from ncaa_assets.brackets.tournament import LINES, ROUNDS, Tournament
from shared.evaluation.plots import COLOURS, INK, MUTED

WIDTH, HEIGHT, MARGIN = 11.0, 8.5, 0.35
TOP, BOTTOM = 7.08, 0.66
REGION_GAP = 0.2
MIDDLE = (TOP + BOTTOM) / 2 + 0.05
COLUMN_EDGES = MARGIN + np.cumsum([0, 1.22, 1.0, 0.95, 0.95, 0.95])
HEADINGS = ("FIRST ROUND", "SECOND ROUND", "SWEET 16", "ELITE EIGHT", "FINAL FOUR")
RULE, WASH, UPSET = "#aab2ba", "#f1f3f5", COLOURS[1]
SERIF = "STIXGeneral"


class Poster:
    def __init__(self, tournament: Tournament, picks: np.ndarray, odds: np.ndarray) -> None:
        self.tournament, self.picks, self.odds = tournament, picks, odds
        self.lines = line_table(tournament).to_dicts()
        self.accent = COLOURS[0] if tournament.league == MEN else COLOURS[2]
        self.champion = int(picks[-1].argmax())
        self.figure = Figure(figsize=(WIDTH, HEIGHT))
        self.page = self.figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(0, HEIGHT))
        self.page.set_axis_off()

    def draw(self, subtitle: str, facts: Sequence[tuple[str, str]] = (), source: str = "") -> Figure:
        """`facts` are (figure, caption) pairs for the top right corner."""
        self._masthead(subtitle, facts)
        self._regions()
        self._finals()
        self._favourites()
        self._play_ins()
        key = "Each percentage is the chance that the team gets that far. Picks in red beat a better seed."
        self._text(MARGIN, 0.36, key, 6, color=MUTED)
        self._text(WIDTH - MARGIN, 0.36, f"Pressbox · {source}".strip(" ·"), 6, color=MUTED, ha="right")
        return self.figure

    def _masthead(self, subtitle: str, facts: Sequence[tuple[str, str]]) -> None:
        who = "Men" if self.tournament.league == MEN else "Women"
        self._text(MARGIN, 7.86, f"{self.tournament.season} {who}\u2019s Tournament", 27, family=SERIF, weight="bold")
        self._text(MARGIN, 7.64, subtitle, 8.5, color=MUTED, room=6)
        for place, (figure, caption) in enumerate(reversed(facts)):
            x = WIDTH - MARGIN - 1.45 * place
            self._text(x, 7.86, figure, 20, family=SERIF, weight="bold", color=self.accent, ha="right")
            self._text(x, 7.66, caption, 6.5, color=MUTED, ha="right", room=1.35)
        self.page.add_patch(Rectangle((MARGIN, 7.33), WIDTH - 2 * MARGIN, 0.19, color=INK, linewidth=0))
        for heading, start, end in zip(HEADINGS, COLUMN_EDGES, COLUMN_EDGES[1:], strict=False):
            for x in ((start + end) / 2, WIDTH - (start + end) / 2):
                self._text(x, 7.395, heading, 5.8, color="white", weight="bold", ha="center")

    def _regions(self) -> None:
        step = (TOP - BOTTOM - REGION_GAP) / 31
        heights = np.tile(TOP - step * np.arange(32) - REGION_GAP * (np.arange(32) >= 16), 2)
        standing = np.vstack([np.ones(LINES, dtype=bool), self.picks])
        for column, (start, end) in enumerate(pairwise(COLUMN_EDGES)):
            onward = heights.reshape(-1, 2).mean(axis=1)
            for place, line in enumerate(np.flatnonzero(standing[column]).tolist()):
                outer, inner = (start, end) if line < LINES / 2 else (WIDTH - start, WIDTH - end)
                y = heights[place]
                joined = onward[place // 2] if column < 4 else y
                self._rule([outer, inner, inner], [y, y, joined], line)
                self._team(min(outer, inner), y + 0.04, end - start, line, column)
                if column == 4:
                    self._region_name(line, y)
            heights = onward

    def _region_name(self, line: int, y: float) -> None:
        x = COLUMN_EDGES[3] - 0.05
        name = self.lines[line]["region"].upper()
        style = {"family": SERIF, "weight": "bold", "color": self.accent, "ha": "center", "va": "center"}
        self._text(x if line < LINES / 2 else WIDTH - x, y, name, 15, room=1.6, **style)

    def _finals(self) -> None:
        centre = WIDTH / 2
        self._box(centre, MIDDLE + 0.2, 2.5, 0.86, self.accent)
        winner = self.lines[self.champion]
        white: dict[str, Any] = {"color": "white", "ha": "center"}
        self._text(centre, MIDDLE + 0.45, "NATIONAL CHAMPION", 6.2, weight="bold", **white)
        self._text(centre, MIDDLE + 0.13, winner["name"], 22, family=SERIF, weight="bold", room=2.3, **white)
        caption = f"No. {winner['seed']} seed · {_percent(self.odds[-1, self.champion])} to win it all"
        self._text(centre, MIDDLE - 0.11, caption, 6.8, **white)
        for left, line in zip((centre - 1.42, centre + 0.17), np.flatnonzero(self.picks[-2]).tolist(), strict=True):
            self._rule([left, left + 1.25], [MIDDLE - 0.62] * 2, line)
            self._team(left, MIDDLE - 0.57, 1.25, line, ROUNDS - 1)
        self._text(centre, MIDDLE - 0.57, "v", 9, family=SERIF, style="italic", color=MUTED, ha="center")
        self._text(centre, MIDDLE - 0.39, "THE FINAL", 5.8, weight="bold", color=MUTED, ha="center")

    def _favourites(self) -> None:
        centre, title = WIDTH / 2, self.odds[-1]
        self._box(centre, 6.64, 1.86, 1.08, WASH)
        self._text(centre, 7.03, "TITLE ODDS", 5.8, weight="bold", color=MUTED, ha="center")
        for place, line in enumerate(np.argsort(-title, kind="stable")[: min(6, np.count_nonzero(title))]):
            y = 6.88 - 0.14 * place
            self._text(centre - 0.85, y, self.lines[line]["name"], 6.3, room=0.8)
            bar = Rectangle((centre, y - 0.005), 0.57 * title[line] / title.max(), 0.075, linewidth=0)
            self.page.add_patch(bar).set_color(self.accent if line == self.champion else RULE)
            self._text(centre + 0.85, y, _percent(title[line]), 6.3, ha="right")

    def _play_ins(self) -> None:
        field = self.tournament.field.with_columns(line=self.tournament.lines)
        pairs = [pair for pair in field.partition_by("line") if pair.height == 2]
        if not pairs:
            return
        columns = 1 + (len(pairs) > 4) + (len(pairs) > 12)
        rows, width = -(-len(pairs) // columns), min(1.86, 3.66 / columns)
        step = min(0.12, 0.53 / rows)
        bottom = BOTTOM - 0.19
        top = bottom + 0.22 + step * rows
        self._box(WIDTH / 2, (top + bottom) / 2, width * columns, top - bottom, WASH)
        self._text(WIDTH / 2, top - 0.12, "PLAY-IN GAMES", 5.8, weight="bold", color=MUTED, ha="center")
        for place, pair in enumerate(sorted(pairs, key=lambda pair: pair["seed"][0])):
            x, y = (WIDTH - width * columns) / 2 + width * (place // rows), top - 0.14 - step * (1 + place % rows)
            line, names = self.lines[pair["line"][0]], pair["name"].to_list()
            decided = line["name"] in names
            game = (" beat " if decided else " v ").join(sorted(names, key=lambda name: name != line["name"]))
            self._text(x + 0.18, y, str(line["seed"]), 5, color=MUTED, ha="right")
            self._text(x + 0.23, y, game, min(6.0, 60 * step), room=width - 0.28)

    def _team(self, left: float, y: float, width: float, line: int, wins: int) -> None:
        team = self.lines[line]
        colour = self.accent if line == self.champion else UPSET if wins and self._is_upset(line, wins - 1) else INK
        style = {"color": colour, "weight": "bold" if wins >= 4 or line == self.champion else "normal"}
        self._text(left + 0.14, y, str(team["seed"]), 5.4, color=MUTED, ha="right")
        if " / " in team["id"]:  # an open play-in, which takes two lines
            for rise, name in zip((0.065, -0.01), team["name"].replace(" / ", " or\n", 1).split("\n"), strict=False):
                self._text(left + 0.18, y + rise, name, 5, room=width - 0.22, **style)
        else:
            self._text(left + 0.18, y, team["name"], 8.5 if wins == 5 else 7, room=width - 0.22, **style)
        if wins:
            self._text(
                left + width - 0.05, y - 0.135, _percent(self.odds[wins - 1, line]), 5.2, color=MUTED, ha="right"
            )

    def _is_upset(self, line: int, round_: int) -> bool:
        half = 1 << round_
        start = (line // half ^ 1) * half
        beaten = start + (int(self.picks[round_ - 1, start : start + half].argmax()) if round_ else 0)
        return bool(self.lines[line]["seed"] > self.lines[beaten]["seed"])

    def _rule(self, xs: Sequence[float], ys: Sequence[float], line: int) -> None:
        path = line == self.champion
        colour, width = (self.accent, 1.4) if path else (RULE, 0.6)
        self.page.plot(xs, ys, color=colour, linewidth=width, zorder=2 + path, solid_joinstyle="miter")

    def _box(self, x: float, y: float, width: float, height: float, colour: str) -> None:
        corner = (x - width / 2, y - height / 2)
        self.page.add_patch(FancyBboxPatch(corner, width, height, "round,pad=0,rounding_size=0.05", fc=colour, lw=0))

    def _text(self, x: float, y: float, text: str, size: float, room: float = WIDTH, **style: Any) -> None:
        """Text that would overrun its room is set smaller, and past a point cut short."""
        font = FontProperties(family=style.get("family"), weight=style.get("weight"), size=size)
        text = " ".join(text.split())
        length = text_to_path.get_text_width_height_descent(text, font, ismath=False)[0] / 72
        scale = min(1.0, room / max(length, 0.01))
        if scale < 0.58:
            text, scale = text[: int(len(text) * scale / 0.58) - 1] + "\u2026", 0.58
        self.page.text(x, y, text, fontsize=size * scale, zorder=4, **style)


def _percent(chance: float) -> str:
    return "<1%" if 0 < chance < 0.005 else ">99%" if 0.995 <= chance < 1 - 1e-9 else f"{chance:.0%}"


def pdf(figure: Figure) -> bytes:
    out = BytesIO()
    figure.savefig(out, format="pdf", metadata={"CreationDate": None})
    return out.getvalue()
