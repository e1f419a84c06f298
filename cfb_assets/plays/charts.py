"""Pictures of the play-level models."""

from collections.abc import Mapping

import numpy as np
import polars as pl
from matplotlib.figure import Figure

from cfb_assets.plays.models.kicking import HOLD, OUT_OF_RANGE, Kicking
from cfb_assets.plays.models.state import NEXT_SCORES, POINTS
from shared.evaluation.plots import COLOURS, MUTED, chart, draw_calibration, figure, png

c = pl.col
DOWNS = {1: "1st down", 2: "2nd down", 3: "3rd down", 4: "4th down"}
OUTCOMES = [name.replace("opp_", "opponent ").replace("_", " ").capitalize() for name in NEXT_SCORES.values()]
TICKS = (0, 0.25, 0.5, 0.75, 1)
YARDS = "Yards to the opponent's end zone"


def calibration_panels(title: str, panels: Mapping[str, tuple[np.ndarray, np.ndarray]]) -> bytes:
    rows = -(-len(panels) // 4)
    height = 0.7 + 2.8 * rows
    margins = {"left": 0.08, "right": 0.98, "top": 1 - 0.7 / height, "bottom": 0.6 / height}
    canvas = _fixed(title, (11, height), hspace=0.3, wspace=0.3, **margins)
    for place, (name, forecasts) in enumerate(panels.items(), start=1):
        axes = canvas.add_subplot(rows, 4, place, xticks=TICKS, yticks=TICKS)
        axes.set_title(name, y=1)
        draw_calibration(axes, {name: forecasts})
    canvas.supxlabel("Forecast chance", color=MUTED, fontsize=10)
    canvas.supylabel("Observed rate", color=MUTED, fontsize=10)
    return png(canvas)


def points_by_field_position(snaps: pl.DataFrame, p: np.ndarray) -> bytes:
    axes = chart("Expected points by field position and down", YARDS, "Expected points")
    valued = _by_spot(snaps.with_columns(ep=p @ POINTS))
    for down, name in DOWNS.items():
        line = valued.filter(down=down).group_by("spot").agg(c("yards_to_goal", "ep").mean()).sort("spot")
        axes.plot(line["yards_to_goal"], line["ep"], label=name)
    line = valued.group_by("spot").agg(c("yards_to_goal", "ep").mean()).sort("spot")
    axes.plot(line["yards_to_goal"], line["ep"], label="All downs", color=MUTED, linestyle="--")
    axes.set_xlim(100, 0)
    axes.legend()
    return png(axes)


def next_score_by_down(snaps: pl.DataFrame, p: np.ndarray) -> bytes:
    canvas = _fixed("Next-score probabilities by down", (11, 4), left=0.05, right=0.82, top=0.82, bottom=0.15)
    valued = _by_spot(snaps.hstack(pl.DataFrame(p, OUTCOMES, orient="row")))
    for axes, (down, name) in zip(canvas.subplots(1, 4, sharey=True), DOWNS.items(), strict=True):
        lines = valued.filter(down=down).group_by("spot").agg(c("yards_to_goal", *OUTCOMES).mean()).sort("spot")
        for outcome in OUTCOMES:
            axes.plot(lines["yards_to_goal"], lines[outcome], label=outcome if down == 1 else None)
        axes.set(xlim=(100, 0), ylim=(0, 1), xticks=(100, 50, 0), yticks=TICKS)
        axes.set_title(name, y=1)
    canvas.supxlabel(YARDS, color=MUTED, fontsize=10)
    canvas.legend(loc="center right", fontsize=9)
    return png(canvas)


def field_goal_curve(plays: pl.DataFrame, kicking: Kicking) -> bytes:
    axes = chart("Field goals", "Length of the kick, in yards", "Chance that it is good")
    kicks = plays.filter(kind="field_goal").group_by("yards_to_goal").agg(pl.len(), good=(c("score") == 3).mean())
    kicks = kicks.filter(c("yards_to_goal") < OUT_OF_RANGE - HOLD).sort("yards_to_goal")
    axes.scatter(kicks["yards_to_goal"] + HOLD, kicks["good"], s=kicks["len"].sqrt() * 2, color=MUTED, label="Observed")
    axes.plot(np.arange(HOLD, OUT_OF_RANGE), kicking.field_goal[: OUT_OF_RANGE - HOLD], label="Model")
    axes.legend()
    return png(axes)


def efficiency_chart(teams: pl.DataFrame) -> bytes:
    """`teams` are in order of rank. The best are named, as far as their names fit."""
    x, y = "Offence: EPA a play", "Defence: EPA allowed a play (better is higher up)"
    axes = chart("Offence and defence, adjusted for opponents (top 25 in blue)", x, y, size=(8, 6.5))
    spots = teams.select("offense_epa", "defense_epa").to_numpy()
    axes.scatter(
        spots[:, 0], spots[:, 1], s=22, color=[COLOURS[0] if rank <= 25 else "#b8c0c7" for rank in teams["rank"]]
    )
    room = np.ptp(spots, axis=0) * (0.13, 0.03)
    named: list[np.ndarray] = []
    for name, spot in zip(teams["name"][:25], spots, strict=False):
        if not any((abs(spot - other) < room).all() for other in named):
            named.append(spot)
            axes.annotate(name, tuple(spot), (0, 5), textcoords="offset points", ha="center", fontsize=8)
    axes.invert_yaxis()
    return png(axes)


def game_chart(title: str, home: str, away: str, plays: pl.DataFrame, biggest: pl.DataFrame) -> bytes:
    """Both frames have `minute` and `home_wp_after`. The biggest plays are numbered in the order given."""
    axes = chart(title, "", f"Chance that {home} wins", size=(10, 5))
    minute, chance = [0, *plays["minute"]], np.array([plays["home_wp"][0], *plays["home_wp_after"]])
    axes.plot(minute, chance, color=MUTED, linewidth=1.3)
    for name, ahead, colour in ((home, chance >= 0.5, COLOURS[0]), (away, chance <= 0.5, COLOURS[1])):
        axes.fill_between(
            minute, chance, 0.5, where=ahead.tolist(), interpolate=True, color=colour, alpha=0.25, label=name
        )
    for number, at in enumerate(biggest.select("minute", "home_wp_after").iter_rows(), start=1):
        badge = {"boxstyle": "circle", "facecolor": "white", "edgecolor": MUTED}
        axes.annotate(str(number), at, ha="center", va="center", fontsize=8, bbox=badge, annotation_clip=False)
    axes.set(xlim=(0, minute[-1] + 0.5), ylim=(-0.03, 1.03))
    axes.set_xticks([0, 15, 30, 45, 60], ["Kickoff", "End of 1st", "Half-time", "End of 3rd", "End of 4th"])
    if minute[-1] > 60:
        axes.axvspan(60, minute[-1], color=MUTED, alpha=0.1, linewidth=0, label="Overtime")
    axes.yaxis.set_major_formatter("{x:.0%}")
    axes.legend(loc="best")
    notes = (f"{number}. {note}" for number, note in enumerate(biggest["note"], start=1))
    axes.annotate("\n".join(notes), (0, -0.1), xycoords="axes fraction", va="top", fontsize=8.5, linespacing=1.5)
    return png(axes)


def _fixed(title: str, size: tuple[float, float], **margins: float) -> Figure:
    """Working out the margins of many panels would take longer than drawing them."""
    canvas = figure(title, size)
    canvas.set_layout_engine(None)
    canvas.subplots_adjust(**margins)
    return canvas


def _by_spot(snaps: pl.DataFrame) -> pl.DataFrame:
    return snaps.with_columns(spot=c("yards_to_goal") // 3)
