"""The house style for charts, and the charts that every sport draws."""

from collections.abc import Mapping
from io import BytesIO

import matplotlib as mpl
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw, ImageOps

from shared.evaluation.metrics import calibration

INK, MUTED, FAINT = "#16202a", "#5f6b76", "#e3e6e9"
COLOURS = ("#1f5fa8", "#d1492e", "#1d8a6b", "#e0a020", "#7d55a8", "#3aa6c4", "#b5577f", "#7a8590")

mpl.rcParams.update(
    {
        "axes.axisbelow": True,
        "axes.edgecolor": FAINT,
        "axes.grid": True,
        "axes.labelcolor": MUTED,
        "axes.prop_cycle": cycler(color=COLOURS),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlelocation": "left",
        "axes.titlesize": 11,
        "font.size": 10,
        "grid.color": FAINT,
        "legend.frameon": False,
        "text.color": INK,
        "text.parse_math": False,  # a dollar sign in a name is text
        "xtick.color": MUTED,
        "ytick.color": MUTED,
    }
)


def figure(title: str, size: tuple[float, float] = (7, 4.5)) -> Figure:
    """A titled figure, for `subplots` of your own."""
    canvas = Figure(figsize=size, layout="constrained")
    canvas.suptitle(title, x=0.01, ha="left", fontsize=13, fontweight="bold")
    return canvas


def chart(title: str, x: str = "", y: str = "", size: tuple[float, float] = (7, 4.5)) -> Axes:
    return figure(title, size).add_subplot(xlabel=x, ylabel=y)


def png(drawn: Figure | Axes, dpi: int = 110) -> bytes:
    """The same drawing always gives the same bytes."""
    canvas = drawn if isinstance(drawn, Figure) else drawn.get_figure(root=True)
    assert canvas is not None
    out = BytesIO()
    canvas.savefig(out, format="png", dpi=dpi, metadata={"Software": None})
    return out.getvalue()


def with_banner(image: bytes, text: str) -> bytes:
    """A PNG with a strip of text added above it."""
    picture = Image.open(BytesIO(image)).convert("RGB")
    height = picture.width // 32
    taller = ImageOps.expand(picture, (0, height, 0, 0), "#f0b429")
    ImageDraw.Draw(taller).text((picture.width / 2, height / 2), text, INK, anchor="mm", font_size=0.6 * height)
    out = BytesIO()
    taller.save(out, "png")
    return out.getvalue()


def draw_calibration(axes: Axes, forecasts: Mapping[str, tuple[ArrayLike, ArrayLike]]) -> None:
    """A curve for each label's (chances, outcomes), leaving out bins too thin to mean anything."""
    axes.plot([0, 1], [0, 1], color=MUTED, linewidth=0.8, linestyle="--")
    for label, (p, happened) in forecasts.items():
        bins = calibration(p, happened)
        bins = bins.filter(bins["count"] >= min(20, bins["count"].sum() / 50))
        axes.plot(bins["forecast"], bins["observed"], marker="o", markersize=3.5, linewidth=1.3, label=label)
    axes.set(xlim=(0, 1), ylim=(0, 1))
    if len(forecasts) > 1:
        axes.legend(fontsize=8)


def calibration_chart(title: str, forecasts: Mapping[str, tuple[ArrayLike, ArrayLike]]) -> bytes:
    axes = chart(title, "Forecast chance", "Observed rate", size=(5.5, 5))
    # Fixed margins halve the time, and a back-test draws hundreds of these.
    axes.figure.set_layout_engine("none")  # type: ignore[union-attr]
    axes.set_position((0.12, 0.11, 0.84, 0.79))
    draw_calibration(axes, forecasts)
    return png(axes, dpi=90)


def bar_chart(title: str, values: Mapping[str, float], x: str = "") -> bytes:
    """Horizontal bars, top to bottom in the order given."""
    axes = chart(title, x, size=(7, 1.2 + 0.24 * len(values)))
    axes.barh(list(values), list(values.values()), color=[COLOURS[value < 0] for value in values.values()])
    axes.set_ylim(len(values) - 0.4, -0.6)
    axes.grid(axis="y", visible=False)
    return png(axes)
