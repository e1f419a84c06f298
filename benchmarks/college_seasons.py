"""`python -m benchmarks.college_seasons HOME [--peer PYTHON]` times the men's season from the home's edition.

PYTHON is an interpreter with sportsdataverse 0.1.4, which needs Polars 1 and so an environment of its own.
"""

import argparse
import subprocess
import timeit
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np

from benchmarks.measure import header, row
from ncaa_assets import MEN
from ncaa_assets.pricing import Pricer
from ncaa_assets.season.outlook import Outlook
from ncaa_assets.season.schedule import Season
from ncaa_assets.settings import Settings
from shared.data.build import stored_table
from shared.data.sides import PLAYED
from shared.simulation.season import Seasons, simulate
from shared.simulation.selection import Committee

SEASONS, FIELD = 10_000, 68
PEER = """
import sys, time, timeit
import polars as pl
from sportsdataverse.mbb.mbb_season_sim import mbb_season_sim

teams, games = (pl.read_csv(f"{sys.argv[1]}/{name}.csv") for name in ("teams", "games"))
run = lambda: mbb_season_sim(teams, games, n_sims=int(sys.argv[2]))
print(min(timeit.repeat(run, timer=time.process_time, number=1, repeat=3)))
"""


def seconds(work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, timer=process_time, number=1, repeat=3))


def peer_seconds(python: str, season: Season) -> float:
    with TemporaryDirectory() as folder:
        season.teams.select("season", team_id="id", adj_em="margin").write_csv(Path(folder, "teams.csv"))
        games = season.games.filter(~PLAYED).select(
            home_team_id="home_id", away_team_id="away_id", neutral_site="neutral"
        )
        games.write_csv(Path(folder, "games.csv"))
        return float(subprocess.check_output([python, "-IB", "-c", PEER, folder, str(SEASONS)], text=True).split()[-1])


def wins(seasons: Seasons) -> dict[str, np.ndarray]:
    return {"wins": seasons.wins().sum(axis=1)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--peer", metavar="PYTHON")
    arguments = parser.parse_args()
    games, teams, form, strengths, curve = (
        stored_table(arguments.home / "build" / "ncaa", name).read().filter(league=MEN)
        for name in ("known_games", "known_teams", "team_form", "strengths", "win_curve")
    )
    settings, pricer = Settings(), Pricer.from_tables(strengths, curve)
    season = Season.of(MEN, games, teams, form.filter(date=strengths["date"][0]), pricer)
    committee, variance = Committee(dict(settings.selection.weights)), settings.ratings.men.margin_variance

    def outlook() -> Outlook:
        return Outlook(season, pricer, committee, FIELD, variance, settings.selection)

    schedule = outlook().schedule
    header(f"{SEASONS:,} seasons of {len(schedule.to_come):,} games to come", "CPU seconds")
    row("pressbox, with selection and tournament", f"{seconds(lambda: outlook().tables()):.2f}")
    row("pressbox, wins alone", f"{seconds(lambda: simulate(schedule, wins, SEASONS)):.2f}")
    if arguments.peer:
        row("sportsdataverse, wins alone", f"{peer_seconds(arguments.peer, season):.2f}")
