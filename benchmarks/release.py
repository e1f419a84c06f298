"""The same work, done in turn by another release's Python and by this one."""

import gzip
import shutil
import sys
from datetime import date, timedelta
from pathlib import Path

import polars as pl

from benchmarks.measure import Measure, header, pressbox, row

AS_OF = date(2023, 11, 20)
DAY_BEFORE = AS_OF - timedelta(days=1)
KAGGLE_DAY = str((DAY_BEFORE - date(2023, 11, 6)).days)
OPENING_WEEK, LAST_WEEK = date(2024, 10, 21), date(2025, 4, 7)


def _day(column: str) -> pl.Expr:
    return pl.col(column).cast(pl.String).str.replace_all("-", "").str.head(8).str.to_date("%Y%m%d")


NEWEST_RESULTS = {
    "nba/**/*_2024.*": _day("game_date") == DAY_BEFORE,
    "tennis/**/*_matches_2023.*": _day("tourney_date").is_between(AS_OF - timedelta(days=7), DAY_BEFORE),
    "ncaa/**/?RegularSeason*": (pl.col("Season") == "2024") & (pl.col("DayNum") == KAGGLE_DAY),
    "cfb/**/cfb_schedules_2023.*": _day("start_date") == DAY_BEFORE,
}


def run(data: Path, other: Path, scratch: Path) -> None:
    header("Work", "The other release", "This one", "Faster by")
    folders = {python: scratch / f"release {place}" for place, python in enumerate((other, Path(sys.executable)))}

    def both(*arguments: object, home: str = "home") -> list[Measure]:
        return [pressbox(*arguments, "--home", home, folder=at, program=python) for python, at in folders.items()]

    def compare(label: str, measures: list[Measure]) -> None:
        cells = (f"{one.seconds:.1f} s, {one.gigabytes:.1f} GB" for one in measures)
        row(label, *cells, f"{measures[0].seconds / measures[1].seconds:.1f}x")

    for folder in folders.values():
        without_last_day(data, folder / "data")
    compare("A first run", both("run", "--data", "data", "--as-of", DAY_BEFORE))
    for folder in folders.values():
        shutil.copytree(data, folder / "data", copy_function=shutil.copyfile, dirs_exist_ok=True)
    compare("One more day of results", both("run", "--as-of", AS_OF))
    compare("Nothing new", both("run", "--as-of", AS_OF))
    sizes = [sum(path.stat().st_size for path in (at / "home").rglob("*")) / 1e9 for at in folders.values()]
    row("The home's size", *(f"{size:.2f} GB" for size in sizes), f"{sizes[0] / sizes[1]:.1f}x smaller")
    compare("The demo", both("demo", home="demo"))

    replay, days = ("replay", "nba", "--from", OPENING_WEEK, "--to", LAST_WEEK), (LAST_WEEK - OPENING_WEEK).days
    ours = folders[Path(sys.executable)]
    shutil.copytree(ours / "home", ours / "daily")
    weekly, daily = both(*replay), pressbox(*replay, "--daily", "--home", "daily", folder=ours)
    compare("Replaying an NBA season, weekly", weekly)
    row("The same, daily", "", f"{daily.seconds:.1f} s, {daily.gigabytes:.1f} GB", "")
    theirs, each = weekly[0].seconds / (days // 7 + 1), daily.seconds / (days + 1)
    row("For each date: its weeks, our days", f"{theirs:.2f} s", f"{each:.2f} s", f"{theirs / each:.1f}x")


def without_last_day(data: Path, copy: Path) -> None:
    shutil.copytree(data, copy, copy_function=shutil.copyfile)
    for pattern, newest in NEWEST_RESULTS.items():
        for path in copy.glob(pattern):
            if path.suffix == ".parquet":
                pl.read_parquet(path).remove(newest).write_parquet(path)
            else:
                rows = pl.read_csv(path, infer_schema=False).remove(newest)
                path.write_bytes(gzip.compress(rows.write_csv().encode()))
