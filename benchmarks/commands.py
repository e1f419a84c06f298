"""Whole commands, as users call them."""

import shlex
from pathlib import Path

import polars as pl

from benchmarks import ui
from benchmarks.measure import header, pressbox, python, row
from shared.home import Home
from shared.publishing.editions import find_edition

LOOK_UPS = [
    "rankings nba",
    "rankings atp --format json",
    "status",
    "record nba",
    "compare nba",
    "compare tennis --from 2020",
    "sources",
    "sql 'select count(*) from tennis.features'",
    "games nba --date 2025-01-07",
    "settings nba",
    "nba predict Celtics Knicks",
    "nba player Jokic",
    "nba whatif --out Jokic --as-of 2025-01-06",
    "tennis predict 'Jannik Sinner' 'Carlos Alcaraz' --surface clay --best-of 5",
    "tennis player 'Jannik Sinner'",
    "tennis sets Sinner Alcaraz",
    "tennis history 2024",
    "ncaa predict Duke Houston",
    "ncaa team Duke",
    "ncaa tournament --as-of 2024-03-18",
    "ncaa bracket --as-of 2024-03-18",
    "ncaa bracket --as-of 2024-03-18 --pool-size 100",
    "ncaa submission --as-of 2024-03-18",
    "cfb predict Michigan 'Ohio State'",
    "cfb whatif --win Michigan --as-of 2023-11-20",
    "cfb situation --down 4 --distance 2 --yards-to-goal 38",
]
CALLS = [
    "rankings('nba', home=home)",
    "predict('atp', 'Sinner', 'Alcaraz', home=home)",
    "features('atp', home=home)",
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
    pressbox("demo", "--home", scratch / "demo")
    timed(f"run --data {shlex.quote(str(data))}", "`run`, four sports, empty home")
    timed("backtest", "`backtest`, four sports")
    timed("replay nba --from 2024-10-21 --to 2025-04-13 --daily")
    timed("run ncaa --as-of 2024-03-18")
    timed("run cfb --as-of 2023-11-20")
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
    for call in CALLS:
        measure = python("-c", f"import pressbox; home = {str(home)!r}; pressbox.{call}")
        row(f"`pressbox.{call}`, with Python's start", f"{measure.seconds:.2f}", f"{measure.gigabytes:.2f}")
    ui.run({"demo": scratch / "demo", "real data": home})
