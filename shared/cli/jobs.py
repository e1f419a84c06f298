"""The commands that run Dagster jobs."""

import os
import shlex
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from shared.cli.lookups import show_scoreboard
from shared.cli.options import DataOption, HomeOption, date_option
from shared.cli.output import show
from shared.cli.processes import side_by_side
from shared.errors import PressboxError, within_limit
from shared.home import Home, Source
from shared.sport import Sport, find_league, find_sport, installed_sports

if TYPE_CHECKING:
    from shared.orchestration.launch import Outcome

DEMO_HOME = "pressbox-demo"
DEMO_REPLAYS = 3
MOST_REPLAYED_WEEKS = 530

Sports = Annotated[list[str] | None, typer.Argument(metavar="[SPORT]...", help="By default, all.")]


def demo(sports: Sports = None, home: HomeOption = None) -> None:
    """Run simulated leagues, offline, through the whole graph."""
    place = Home.at(home, DEMO_HOME)
    place.use(Source("simulator"))
    failed = _for_each(place, sports, _demonstrate)
    # By its full path, as the environment that holds it may not be active.
    command = [str(Path(sysconfig.get_path("scripts"), "pressbox")), "up", "--home", str(place.root)]
    quoted = subprocess.list2cmdline(command) if os.name == "nt" else shlex.join(command)
    print(f"\nThese leagues are simulated. To explore them, run:\n  {quoted}")
    raise typer.Exit(failed)


def run(
    sports: Sports = None,
    as_of: Annotated[date | None, date_option("--as-of", "Use only results from before this day.")] = None,
    home: HomeOption = None,
    data: DataOption = None,
) -> None:
    """Refresh the data, fit the champions and publish an edition."""
    raise typer.Exit(_for_each(open_home(home, data), sports, partial(_publish, dates=[as_of])))


def replay(
    sport: str,
    first: Annotated[date, date_option("--from", "The first edition's date.")],
    last: Annotated[date, date_option("--to", "The last day on which one may fall.")],
    home: HomeOption = None,
    data: DataOption = None,
) -> None:
    """Publish past editions, seven days apart, marked as replays."""
    if last < first:
        raise PressboxError(f"--to {last} is before --from {first}.")
    weeks = within_limit("The number of weeks", (last - first).days // 7 + 1, most=MOST_REPLAYED_WEEKS)
    dates = [first + timedelta(weeks=week) for week in range(weeks)]
    raise typer.Exit(_for_each(open_home(home, data), [sport], partial(_publish, dates=dates, replay=True)))


def backtest(sports: Sports = None, home: HomeOption = None, data: DataOption = None) -> None:
    """Fit and compare every model on past seasons."""
    raise typer.Exit(_for_each(open_home(home, data), sports, _backtest, _show_scores))


def open_home(home: Path | None, data: Path | None) -> Home:
    place = Home.at(home)
    place.use(Source("folder", str(data.resolve())) if data else None)
    return place


def _publish(home: Home, sport: Sport, dates: Sequence[date | None], replay: bool = False) -> "Outcome":
    from shared.orchestration import launch

    return launch.publish(home, sport, dates, replay=replay)


def _backtest(home: Home, sport: Sport) -> "Outcome":
    from shared.orchestration import launch

    return launch.backtest(home, sport)


def _demonstrate(home: Home, sport: Sport) -> "Outcome":
    from shared.ratings.ranking import weeks_before

    return _publish(home, sport, weeks_before(sport.module("demo").TODAY, DEMO_REPLAYS))


def _show_editions(home: Home, _: Sport, outcome: "Outcome") -> None:
    from shared.publishing.editions import find_edition

    for name, as_of in dict(outcome.published).items():
        edition, (_, league) = find_edition(home, name, as_of), find_league(name)
        top = edition.table("rankings").head(10).select("rank", "movement", "name", "rating")
        show(
            top,
            title=f"\n{league.title}: {edition.label}, with results through {edition.manifest['data_through']}",
            styles={"movement": "+d", "rating": league.rating.style},
            note=f"Published {edition.dated('rankings.csv')}",
        )


def _show_scores(home: Home, sport: Sport, outcome: "Outcome") -> None:
    from shared.publishing.reports import stored_scoreboard

    if not outcome.errors:
        show_scoreboard(stored_scoreboard(home, sport))


def _for_each(
    home: Home,
    names: list[str] | None,
    work: Callable[[Home, Sport], "Outcome"],
    report: Callable[[Home, Sport, "Outcome"], None] = _show_editions,
) -> bool:
    """Work on the sports side by side, each in a process that cannot take the others down. True if any failed."""
    sports = list(dict.fromkeys(map(find_sport, names or [])))
    sports = sports or [sport for sport in installed_sports().values() if home.has_data_for(sport)]
    if not sports:
        raise PressboxError(f"There is no data in {home.source}. It needs a folder for a sport, such as nba/.")
    errors = []
    for sport, outcome in zip(sports, side_by_side(partial(work, home), sports), strict=True):
        if isinstance(outcome, Exception):
            errors.append(f"{sport.name}: {outcome}")
        else:
            report(home, sport, outcome)
            errors += [f"{sport.name}: {error}" for error in dict.fromkeys(outcome.errors)]
    for title, path in (("Warehouse", home.warehouse), ("Site", home / "site" / "index.html")):
        if path.exists():
            print(f"{title}: {path}")
    for error in errors:
        print(f"Error in {error}", file=sys.stderr)
    return bool(errors)
