"""The two charts that editions draw every time. Pillow takes a tenth of matplotlib's time, and none to import."""

from collections.abc import Mapping, Sequence
from functools import cache
from importlib.metadata import distribution
from io import BytesIO
from itertools import cycle

import numpy as np
import polars as pl
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw, ImageFont, ImageOps

from shared.evaluation.metrics import calibration

INK, MUTED, FAINT = "#16202a", "#5f6b76", "#e3e6e9"
COLOURS = ("#1f5fa8", "#d1492e", "#1d8a6b", "#e0a020", "#7d55a8", "#3aa6c4", "#b5577f", "#7a8590")
BAR, ROW = 20, 26  # pixels
SMOOTHING = 2  # Pillow's lines are jagged, so curves are drawn this much larger and then shrunk


def bar_chart(title: str, values: Mapping[str, ArrayLike], x: str = "", parts: Sequence[str] = ()) -> bytes:
    """Horizontal bars, top to bottom in the order given. With `parts`, each has a value for each, and is stacked."""
    amounts = np.nan_to_num(np.array(list(values.values()), float)).reshape(len(values), len(parts) or 1)
    left, top = 20 + max(map(font().getlength, values), default=0), 80 if parts else 50
    right, bottom = max(800, left + 400), top + ROW * len(values)
    image, draw = _canvas(title, int(right) + 30, bottom + 55)
    low, high = amounts.clip(max=0).sum(axis=1).min(initial=0), amounts.clip(0).sum(axis=1).max(initial=1e-9)
    scale = 0.94 * (right - left) / (high - low)
    zero = left + 0.03 * (right - left) - low * scale
    step = min(size for size in 10 ** np.floor(np.log10(high - low)) * np.r_[0.2, 0.5, 1, 2] if 10 * size > high - low)
    for tick in step * np.arange(np.ceil(low / step), np.floor(high / step) + 1) + 0.0:
        draw.line((zero + tick * scale, top, zero + tick * scale, bottom), FAINT)
        draw.text((zero + tick * scale, bottom + 14), f"{tick:g}", MUTED, font(), "mm")
    draw.text(((left + right) / 2, bottom + 38), x, MUTED, font(), "mm")
    for row, (label, own) in enumerate(zip(values, amounts.tolist(), strict=True)):
        middle, ends = top + ROW * (row + 0.5), [zero, zero]
        draw.text((left - 8, middle), label, MUTED, font(), "rm")
        for part, amount in enumerate(own):
            start, stop = sorted((ends[amount < 0], ends[amount < 0] + amount * scale))
            ends[amount < 0] += amount * scale
            if amount:
                draw.rectangle(
                    (start, middle - BAR / 2, stop, middle + BAR / 2), COLOURS[part if parts else amount < 0]
                )
    for place, part_name in enumerate(parts):
        _key(draw, left + 150 * place, 60, part_name, COLOURS[place])
    return _png(image)


def calibration_curve(p: ArrayLike, happened: ArrayLike) -> pl.DataFrame:
    """The `forecast` and `observed` rates, leaving out bins too thin to mean anything."""
    bins = calibration(p, happened)
    return bins.filter(bins["count"] >= min(20, bins["count"].sum() / 50)).select("forecast", "observed")


def calibration_chart(title: str, forecasts: Mapping[str, tuple[ArrayLike, ArrayLike]]) -> bytes:
    """A curve for each label's (chances, outcomes)."""
    left, top, size = 55, 70, 420
    image, draw = _canvas(title, left + size + 25, top + size + 55)
    plot = Image.new("RGB", (side := SMOOTHING * size,) * 2, "white")
    lines = ImageDraw.Draw(plot)
    for tick in np.linspace(0, 1, 6).tolist():
        at = tick * (side - SMOOTHING)
        lines.line((at, 0, at, side), FAINT, SMOOTHING)
        lines.line((0, at, side, at), FAINT, SMOOTHING)
        draw.text((left + tick * size, top + size + 14), f"{tick:.1f}", MUTED, font(), "mm")
        draw.text((left - 8, top + size - tick * size), f"{tick:.1f}", MUTED, font(), "rm")
    lines.line((0, side, side, 0), MUTED)
    for pair, colour in zip(forecasts.values(), cycle(COLOURS)):
        points = [(side * forecast, side * (1 - observed)) for forecast, observed in calibration_curve(*pair).rows()]
        lines.line(points, colour, 2 * SMOOTHING)
        for across, down in points:
            lines.ellipse((across - 6, down - 6, across + 6, down + 6), colour)
    image.paste(plot.reduce(SMOOTHING), (left, top))
    draw.text((10, top - 22), "Observed rate", MUTED, font(), "lm")
    draw.text((left + size / 2, top + size + 38), "Forecast chance", MUTED, font(), "mm")
    for place, (label, colour) in enumerate(zip(forecasts if len(forecasts) > 1 else (), cycle(COLOURS))):
        _key(draw, left + 10, top + 16 + 20 * place, label, colour)
    return _png(image)


def with_banner(image: bytes, text: str) -> bytes:
    """A PNG with a strip of text added above it."""
    picture = Image.open(BytesIO(image)).convert("RGB")
    height = picture.width // 32
    taller = ImageOps.expand(picture, (0, height, 0, 0), "#f0b429")
    ImageDraw.Draw(taller).text((picture.width / 2, height / 2), text, INK, anchor="mm", font_size=0.6 * height)
    return _png(taller)


@cache
def font(size: int = 15, face: str = "DejaVuSans") -> ImageFont.FreeTypeFont:
    """Matplotlib's, so that all charts look alike."""
    path = distribution("matplotlib").locate_file(f"matplotlib/mpl-data/fonts/ttf/{face}.ttf")
    return ImageFont.truetype(str(path), size, layout_engine=ImageFont.Layout.BASIC)


def _canvas(title: str, width: int, height: int) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    bold = font(20, "DejaVuSans-Bold")
    image = Image.new("RGB", (max(width, int(bold.getlength(title)) + 20), height), "white")
    draw = ImageDraw.Draw(image)
    draw.text((10, 22), title, INK, bold, "lm")
    return image, draw


def _key(draw: ImageDraw.ImageDraw, x: float, y: float, label: str, colour: str) -> None:
    draw.rectangle((x, y - 5, x + 20, y + 5), colour)
    draw.text((x + 28, y), label, INK, font(), "lm")


def _png(image: Image.Image) -> bytes:
    out = BytesIO()
    image.save(out, "png", compress_level=3)
    return out.getvalue()
