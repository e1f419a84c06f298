"""How a first run grows from the real data's size to ten times that, on simulated histories."""

import re
import shutil
from pathlib import Path

from benchmarks.measure import Measure, header, pressbox, python, row

SLOW_ENOUGH_TO_MATTER = 2.0
MOST_GROWTH = 12


def run(scratch: Path, sports: list[str]) -> None:
    header("Sport", "At 1x", "At 10x", "Time grows", "Memory grows", f"Steps that grow over {MOST_GROWTH}x")
    for sport in sports:
        small, large = (first_run(scratch / "growth", sport, scale) for scale in (1, 10))
        before = step_seconds(small)
        steep = [
            f"`{table}` {before.get(table, 0):.1f} to {seconds:.1f} s"
            for table, seconds in step_seconds(large).items()
            if seconds > max(SLOW_ENOUGH_TO_MATTER, MOST_GROWTH * before.get(table, 0))
        ]
        sizes = (f"{one.seconds:.0f} s, {one.gigabytes:.1f} GB" for one in (small, large))
        ratios = (f"{large.seconds / small.seconds:.1f}x", f"{large.gigabytes / small.gigabytes:.1f}x")
        row(sport, *sizes, *ratios, ", ".join(steep) or "None")


def first_run(folder: Path, sport: str, scale: int) -> Measure:
    (folder / sport).mkdir(parents=True)
    write = f"import sys, pathlib, {sport}_assets.demo as demo; demo.write_history(pathlib.Path(sys.argv[1]), {scale})"
    python("-c", write, folder / sport)
    measure = pressbox("run", sport, "--data", folder, "--home", folder / "home")
    shutil.rmtree(folder)
    return measure


def step_seconds(run: Measure) -> dict[str, float]:
    return {table: float(seconds) for table, seconds in re.findall(r"(\w+) +[\d,]+ rows +([\d.]+) s", run.output)}
