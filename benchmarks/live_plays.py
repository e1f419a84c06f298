"""`python -m benchmarks.live_plays [--scale 0.1]` times college football on simulated plays of the live feed's size."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from benchmarks.growth import step_seconds
from benchmarks.measure import header, pressbox, row
from cfb_assets import demo

c = pl.col
SEASONS = range(2014, 2026)
COPIES = 14
"""Of the demo's league, for 2.5 million plays."""
COLUMNS, FRACTIONS = 362, 40
"""The feed's columns. So many of the made-up ones are fractions, and the rest flags, for its 80 MB a season."""


def write(folder: Path, games: pl.DataFrame, plays: pl.DataFrame, season: int, weeks: int) -> int:
    """One season's files, as they stand after so many weeks. Returns the number of plays."""
    played, rng = c("week") <= weeks, np.random.default_rng(season)
    games = games.filter(season=season).with_columns(pl.when(played).then(c("^.*_points$")), completed=played)
    rows = plays.filter(c("game_id").is_in(games.filter(played)["game_id"].implode())).drop("^true_.*$")
    padding = {
        f"extra_{n}": rng.random(rows.height) if n < FRACTIONS else rng.random(rows.height) < 0.1
        for n in range(COLUMNS - rows.width)
    }
    games.drop("^true_.*$").write_parquet(folder / f"cfb_schedules_{season}.parquet")
    rows.hstack(pl.DataFrame(padding)).write_parquet(folder / f"play_by_play_{season}.parquet")
    return rows.height


def main(scale: float) -> None:
    games, plays = demo.copied_league(SEASONS, max(round(COPIES * scale), 1))
    with TemporaryDirectory() as name:
        data, home = Path(name, "data"), Path(name, "home")
        (data / "cfb").mkdir(parents=True)
        finished = sum(write(data / "cfb", games, plays, season, demo.WEEKS) for season in SEASONS[:-1])
        header("Run", "Plays", "Seconds", "Peak GB", "Slowest steps")
        for run, weeks in (("First run", 9), ("One more week", 10)):
            count = finished + write(data / "cfb", games, plays, SEASONS[-1], weeks)
            measure = pressbox("run", "cfb", "--data", data, "--home", home)
            slowest = sorted(step_seconds(measure).items(), key=lambda step: -step[1])[:8]
            steps = ", ".join(f"`{table}` {seconds:.1f}" for table, seconds in slowest)
            row(run, f"{count:,}", f"{measure.seconds:.0f}", f"{measure.gigabytes:.1f}", steps)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="the share of the feed's plays")
    main(parser.parse_args().scale)
