"""The house style for matplotlib's charts."""

from collections.abc import Mapping
from io import BytesIO

import matplotlib as mpl
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from shared.evaluation.quick_plots import COLOURS, FAINT, INK, MUTED, calibration_curve

__all__ = ["COLOURS", "INK", "MUTED", "chart", "draw_calibration", "figure", "png"]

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


def draw_calibration(axes: Axes, forecasts: Mapping[str, tuple[ArrayLike, ArrayLike]]) -> None:
    """A curve for each label's (chances, outcomes)."""
    axes.plot([0, 1], [0, 1], color=MUTED, linewidth=0.8, linestyle="--")
    for label, (p, happened) in forecasts.items():
        bins = calibration_curve(p, happened)
        axes.plot(bins["forecast"], bins["observed"], marker="o", markersize=3.5, linewidth=1.3, label=label)
    axes.set(xlim=(0, 1), ylim=(0, 1))
    if len(forecasts) > 1:
        axes.legend(fontsize=8)
