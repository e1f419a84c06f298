"""The commands that run Dagster jobs."""

import os
import shlex
import subprocess
import sys
import sysconfig
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from shared.api import runs
from shared.api.runs import open_home
from shared.cli.lookups import show_scoreboard
from shared.cli.options import DataOption, HomeOption, SetOption, date_option
from shared.cli.output import show
from shared.cli.processes import side_by_side
from shared.home import Home
from shared.sport import Sport, find_league

if TYPE_CHECKING:
    from shared.orchestration.outcome import Outcome

Sports = Annotated[list[str] | None, typer.Argument(metavar="[SPORT]...", help="By default, all.")]
Rebuild = Annotated[bool, typer.Option("--rebuild", help="Make every table and fit again, though nothing changed.")]


def demo(sports: Sports = None, home: HomeOption = None) -> None:
    """Run simulated leagues, offline, through the whole graph."""
    place = runs.demo_home(home)
    failed = _for_each(place, sports, runs.demonstrate)
    # By its full path, as the environment that holds it may not be active.
    command = [str(Path(sysconfig.get_path("scripts"), "pressbox")), "up", "--home", str(place.root)]
    quoted = subprocess.list2cmdline(command) if os.name == "nt" else shlex.join(command)
    print(f"\nThese leagues are simulated. To explore them, run:\n  {quoted}")
    raise typer.Exit(failed)


def run(
    sports: Sports = None,
    as_of: Annotated[date | None, date_option("--as-of", "Use only results from before this day.")] = None,
    daily: Annotated[bool, typer.Option("--daily", help="Publish today's forecasts, and no edition.")] = False,
    changes: SetOption = None,
    rebuild: Rebuild = False,
    accept_changes: Annotated[
        bool, typer.Option("--accept-changes", help="Publish though files or results of the last good run are gone.")
    ] = False,
    home: HomeOption = None,
    data: DataOption = None,
) -> None:
    """Refresh the data, fit the champions and publish an edition."""
    work = partial(runs.publish, as_of, daily, changes or [], rebuild, accept_changes)
    raise typer.Exit(_for_each(open_home(home, data), sports, work))


def update(sports: Sports = None, home: HomeOption = None, data: DataOption = None) -> None:
    """Publish whatever is due and has its results. For cron, every half hour."""
    raise typer.Exit(_for_each(open_home(home, data), sports, runs.update))


def replay(
    sport: str,
    first: Annotated[date, date_option("--from", "The first edition's date.")],
    last: Annotated[date, date_option("--to", "The last day on which one may fall.")],
    daily: Annotated[bool, typer.Option("--daily", help="Publish every day's forecasts too.")] = False,
    home: HomeOption = None,
    data: DataOption = None,
) -> None:
    """Publish past editions, seven days apart, marked as replays."""
    work = runs.replaying(first, last, daily)
    raise typer.Exit(_for_each(open_home(home, data), [sport], work))


def backtest(
    sports: Sports = None,
    model: Annotated[str | None, typer.Option(help="Run just this one, and store nothing.")] = None,
    changes: SetOption = None,
    rebuild: Rebuild = False,
    home: HomeOption = None,
    data: DataOption = None,
) -> None:
    """Fit and compare every model on past seasons."""
    work = partial(runs.test_models, model, changes or [], rebuild)
    raise typer.Exit(_for_each(open_home(home, data), sports, work))


def _report(home: Home, outcome: "Outcome") -> None:
    from shared.publishing.editions import UNFINISHED, find_edition

    def top_ten(rankings: Any, name: str, label: str, note: str) -> None:
        _, league = find_league(name, home)
        top, styles = rankings.head(10), {"movement": "+d", "rating": league.rating.style}
        show(
            top.select("rank", "movement", "name", "rating"),
            title=f"\n{league.title}: {label}",
            styles=styles,
            note=note,
        )

    for name, as_of in dict(outcome.published).items():
        edition = find_edition(home, name, as_of)
        label = f"{edition.label}, with results through {edition.manifest['data_through']}"
        label += "".join(f". {one['detail']}" for one in edition.manifest["findings"] if one["check"] == UNFINISHED)
        top_ten(edition.table("rankings"), name, label, f"Published {edition.dated('rankings.csv')}")
    for (name,), rankings in outcome.tables["rankings"].group_by("league") if "rankings" in outcome.tables else ():
        top_ten(rankings, name, "a trial", "It is in MLflow, and nothing was published.")
    for file in outcome.tables["daily_forecasts"]["predictions_file"] if "daily_forecasts" in outcome.tables else ():
        print(f"Published {file}")
    if "scoreboard" in outcome.tables:
        show_scoreboard(outcome.tables["scoreboard"])


def _input_bytes(home: Home, sport: Sport) -> int:
    """The sports with most to read take longest, and so are begun first."""
    folders = sport.folder(home), home / "downloads" / sport.name
    return sum(path.stat().st_size for folder in folders for path in folder.rglob("*") if path.is_file())


def _for_each(home: Home, names: list[str] | None, work: runs.Work) -> bool:
    """Work on the sports side by side, each in a process that cannot take the others down. True if any failed."""
    sports = runs.sports_named(home, names)
    outcomes = side_by_side(partial(work, home), sorted(sports, key=partial(_input_bytes, home), reverse=True))
    errors, news = [], False
    for sport in sports:
        if isinstance(outcome := outcomes[sport.name], Exception):
            errors.append(f"{sport.name}: {outcome}")
        else:
            _report(home, outcome)
            errors += [f"{sport.name}: {error}" for error in dict.fromkeys(outcome.errors)]
            news |= bool(outcome.published or "scoreboard" in outcome.tables)
    for title, path in (("Warehouse", home.warehouse), ("Site", home / "site" / "index.html")):
        if news and path.exists():
            print(f"{title}: {path}")
    for error in errors:
        print(f"Error in {error}", file=sys.stderr)
    return bool(errors)
