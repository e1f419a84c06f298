"""The top of the rankings as a picture. Its marks are laid out once, in pixels, and drawn as a PNG or an SVG."""

import textwrap
from collections.abc import Iterator
from functools import cache
from html import escape
from io import BytesIO
from typing import NamedTuple

from PIL import Image, ImageDraw

from shared.evaluation.quick_plots import COLOURS, FAINT, INK, MUTED, font
from shared.publishing.site.content import Table
from shared.publishing.site.formats import arrow, chance, figure, long_day
from shared.publishing.site.view import View

BLUE, DOWN, UP = COLOURS[:3]
SANS, BOLD, SERIF = "DejaVuSans", "DejaVuSans-Bold", "DejaVuSerif-Bold"
WIDTH, LEFT, RIGHT, TOP, ROW, COLUMN = 1080, 54, 1026, 202, 45, 117
NO_LETTER = "\U0010ffff"


class Text(NamedTuple):
    x: int
    baseline: int
    text: str
    size: int = 21
    colour: str = INK
    face: str = SANS
    ends_there: bool = False


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int
    colour: str


class Dot(NamedTuple):
    x: int
    y: int
    radius: int = 7


def drawable(text: str, face: str) -> bool:
    """Whether the font has every letter, all running left to right."""

    def shape(letter: str) -> bytes:
        return bytes(font(21, face).getmask(letter))

    rare = (letter for letter in set(text) if letter >= "\u0250")
    return not any("\u0590" <= letter < "\u1d00" or shape(letter) == shape(NO_LETTER) for letter in rare)


def png(view: View, top: Table) -> bytes:
    image = Image.new("RGB", (WIDTH, _height(top)), "white")
    pen = ImageDraw.Draw(image)
    for mark in _marks(view, top):
        if isinstance(mark, Text):
            anchor = "rs" if mark.ends_there else "ls"
            pen.text(mark[:2], " ".join(mark.text.split()), mark.colour, font(mark.size, mark.face), anchor)
        elif isinstance(mark, Box):
            image.paste(mark.colour, (mark.x, mark.y, mark.x + mark.width, mark.y + mark.height))
        else:
            image.paste(BLUE, (mark.x - mark.radius, mark.y - mark.radius), _disc(mark.radius))
    out = BytesIO()
    image.save(out, "png", compress_level=1)
    return out.getvalue()


def svg(view: View, top: Table) -> bytes:
    """Its text is still text, for a browser to set in its own fonts."""
    drawn = ['<rect width="100%" height="100%" fill="white"/>']
    for mark in _marks(view, top):
        if isinstance(mark, Text):
            family = "DejaVu Serif, serif" if mark.face == SERIF else "DejaVu Sans, sans-serif"
            style = (
                f"font: {'bold ' * (mark.face != SANS)}{mark.size}px {family}" + "; text-anchor: end" * mark.ends_there
            )
            text = escape(" ".join(mark.text.split()))
            drawn.append(f'<text x="{mark.x}" y="{mark.baseline}" fill="{mark.colour}" style="{style}">{text}</text>')
        elif isinstance(mark, Box):
            drawn.append('<rect x="{}" y="{}" width="{}" height="{}" fill="{}"/>'.format(*mark))
        else:
            drawn.append(f'<circle cx="{mark.x}" cy="{mark.y}" r="{mark.radius}" fill="{BLUE}"/>')
    size = f'width="{WIDTH}" height="{_height(top)}" viewBox="0 0 {WIDTH} {_height(top)}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{"".join(drawn)}</svg>'.encode()


def _marks(view: View, top: Table) -> Iterator[Text | Box | Dot]:
    odds = [column for column in top.columns if column.style.endswith("%")]
    low, high = min(row["rating"] for row in top.rows), max(row["rating"] for row in top.rows)
    rating_at, scale_at = RIGHT - COLUMN * len(odds), 569
    scale = rating_at - 97 - scale_at
    yield Text(LEFT, 63, top.title, min(44, 1650 // len(top.title)), face=SERIF)
    standfirst = f"As of {long_day(view.edition.as_of)}. {view.league.rating_means}"
    for number, line in enumerate(textwrap.wrap(standfirst, 100)):
        yield Text(LEFT, 102 + 22 * number, line, 18, MUTED)
    for step, column in enumerate([view.league.rating, *odds]):
        for number, line in enumerate(reversed(textwrap.wrap(column.heading, 10))):
            yield Text(rating_at + COLUMN * step, TOP - 12 - 20 * number, line, 17, MUTED, ends_there=True)
    yield Box(LEFT, TOP, RIGHT - LEFT, 2, INK)
    for place, row in enumerate(top.rows):
        middle = TOP + ROW * place + ROW // 2 + 1
        yield Text(LEFT + 39, middle + 7, str(row["rank"]), colour=MUTED, ends_there=True)
        yield Text(LEFT + 58, middle + 6, arrow(row["movement"]), 17, UP if (row["movement"] or 0) > 0 else DOWN)
        yield Text(LEFT + 126, middle + 7, row["name"][:28], face=BOLD)
        yield Box(scale_at, middle - 2, scale, 4, FAINT)
        yield Dot(scale_at + round(scale * (row["rating"] - low) / (high - low or 1)), middle)
        figures = [figure(row["rating"], view.league.rating.style), *(chance(row[one.name], one.style) for one in odds)]
        for step, text in enumerate(figures):
            yield Text(rating_at + COLUMN * step, middle + 7, text, ends_there=True)
        yield Box(LEFT, TOP + ROW * (place + 1), RIGHT - LEFT, 2, FAINT)
    through = f"Results through {long_day(view.edition.manifest['data_through'])}"
    yield Text(LEFT, _height(top) - 45, "PRESSBOX", 19, face=BOLD)
    yield Text(RIGHT, _height(top) - 45, through, 18, MUTED, ends_there=True)


def _height(top: Table) -> int:
    return TOP + ROW * len(top.rows) + 95


@cache
def _disc(radius: int) -> Image.Image:
    """Drawn large and reduced, for a smooth edge."""
    large = Image.new("L", (16 * radius, 16 * radius))
    ImageDraw.Draw(large).ellipse((0, 0, *large.size), 255)
    return large.reduce(8)
