"""Whole commands, as users call them."""

import gzip
import shlex
import shutil
from datetime import timedelta
from pathlib import Path

import polars as pl

from benchmarks import ui
from benchmarks.measure import header, pressbox, row
from shared.home import Home
from shared.publishing.editions import find_edition

LAST_WEEK = {
    "nba/**/nba_schedule_*": "game_date",
    "nba/**/team_box_*": "game_date",
    "nba/**/player_box_*": "game_date",
    "tennis/**/atp_matches_2*": "tourney_date",
    "tennis/**/wta_matches_2*": "tourney_date",
    "ncaa/**/MNCAATourneyCompactResults*": "DayNum",
    "ncaa/**/MNCAATourneyDetailedResults*": "DayNum",
    "ncaa/**/WNCAATourneyCompactResults*": "DayNum",
    "ncaa/**/WNCAATourneyDetailedResults*": "DayNum",
    "cfb/**/cfb_schedules_*": "start_date",
}
LOOK_UPS = [
    "rankings nba",
    "rankings atp --format json",
    "status",
    "record nba",
    "compare nba",
    "compare tennis --from 2020",
    "sources",
    "sql 'select count(*) from tennis.features'",
    "nba predict Celtics Knicks",
    "tennis predict 'Jannik Sinner' 'Carlos Alcaraz' --surface clay --best-of 5",
    "tennis player 'Jannik Sinner'",
    "tennis history 2024",
    "ncaa predict Duke Houston",
    "ncaa tournament --as-of 2024-03-18",
    "ncaa bracket --as-of 2024-03-18",
    "ncaa bracket --as-of 2024-03-18 --pool-size 100",
    "ncaa submission --as-of 2024-03-18",
    "cfb predict Michigan 'Ohio State'",
    "cfb situation --down 4 --distance 2 --yards-to-goal 38",
]


def run(data: Path, home: Path, scratch: Path) -> None:
    def timed(command: str, label: str = "", where: Path | None = home) -> None:
        measure = pressbox(*shlex.split(command), *(["--home", where] if where else []), folder=scratch)
        row(
            label or f"`{command}`",
            f"{measure.seconds:.{2 if measure.seconds < 10 else 0}f}",
            f"{measure.gigabytes:.2f}",
        )

    header("Command", "Seconds", "Peak GB")
    timed("--help", where=None)
    timed("demo", where=scratch / "demo")
    timed(
        f"run --data {shlex.quote(str(without_last_week(data, scratch / 'earlier')))}", "`run`, four sports, empty home"
    )
    timed(f"run --data {shlex.quote(str(data))}", "`run`, with one more week of results")
    timed("run", "`run`, with nothing new")
    timed("backtest", "`backtest`, four sports")
    timed("replay nba --from 2024-10-21 --to 2025-06-23")
    timed("run ncaa --as-of 2024-03-18")
    for command in LOOK_UPS:
        timed(command)

    teams = find_edition(Home(home), "nba").table("rankings")["name"]
    players = find_edition(Home(home), "atp").table("rankings").select(player="name")
    for size in (10, 10_000):
        pairs = [(teams[line % 30], teams[(line + 7) % 30], -150, 130, -3.5) for line in range(size)]
        columns = ["home", "away", "home_odds", "away_odds", "home_spread"]
        pl.DataFrame(pairs, columns, orient="row").write_csv(scratch / "lines.csv")
        timed("odds lines.csv --league nba", f"`odds`, {size:,} lines")
    players.head(128).write_csv(scratch / "draw.csv")
    timed("tennis draw draw.csv", "`tennis draw`, 128 players")
    timed(f"cfb game {pressbox('sql', 'select max(game_id) from cfb.epa', '--home', home).output.split()[-1]}")
    ui.run({"demo": scratch / "demo", "real data": home})


def without_last_week(data: Path, copy: Path) -> Path:
    shutil.copytree(data, copy, copy_function=shutil.copyfile)
    for pattern, column in LAST_WEEK.items():
        path = max(copy.glob(pattern))
        rows = pl.read_parquet(path) if path.suffix == ".parquet" else pl.read_csv(path, infer_schema=False)
        if column == "DayNum":
            day = 1000 * pl.col("Season").cast(int) + pl.col(column).cast(int)
            rows = rows.filter(day <= day.max() - 7)
        else:
            day = pl.col(column).cast(pl.String).str.replace_all("-", "").str.head(8).str.to_date("%Y%m%d")
            rows = rows.filter(day <= day.max() - timedelta(days=7))
        if path.suffix == ".parquet":
            rows.write_parquet(path)
        else:
            path.write_bytes(gzip.compress(rows.write_csv().encode()))
    return copy
