"""A made-up league in the plain results layout, and ways to run Pressbox on it."""

import subprocess
import sys
from datetime import date, timedelta

import numpy as np
import polars as pl

LAST_MONDAY = date(2025, 1, 27)
SCRIPT, FORMULA = "<script>window.ran=1</script>", "=1+1"
TEAMS = ["Ålvik", SCRIPT, FORMULA, "Birch | Bay $5$", *(f"Club {letter}" for letter in "CDEF")]
"""Strongest first."""


def results(until=LAST_MONDAY):
    rng, strength, rows = np.random.default_rng(0), np.array([9, 4, 3, 0, -1, -2, -4, -9]), []
    for day in (date(year, 9, 3) + timedelta(weeks=week) for year in (2022, 2023, 2024) for week in range(30)):
        for home, away in rng.permutation(8).reshape(4, 2):
            margin = round(strength[home] - strength[away] + 1 + rng.normal(0, 4.5))
            rows.append((day, TEAMS[home], TEAMS[away], *((40 + margin, 40) if day < until else (None, None))))
    return pl.DataFrame(rows, ["date", "home", "away", "home_score", "away_score"], orient="row")


def write_league(folder, games=None):
    (folder / "handball").mkdir(parents=True, exist_ok=True)
    (results() if games is None else games).write_csv(folder / "handball" / "results.csv")
    return folder


def start(*arguments, **options):
    """The real command, in a process of its own."""
    command = [sys.executable, "-m", "shared.cli", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options)


def finish(process, exit_code=0):
    output = process.communicate(timeout=600)[0]
    assert process.returncode == exit_code, output
    return output
