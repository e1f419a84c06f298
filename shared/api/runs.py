"""Running the graph. The CLI does the same `Work`, with a process for each sport."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from shared.api import Day, HomePath, as_day
from shared.errors import PressboxError, within_limit
from shared.home import Home, Source, parse_day, today
from shared.settings import parse_changes
from shared.sport import Sport, find_sport, sports_at

if TYPE_CHECKING:
    import polars as pl

    from shared.orchestration.outcome import Outcome

Work = Callable[[Home, Sport], "Outcome"]
DEMO_HOME = "pressbox-demo"
DEMO_REPLAYS = 3
MOST_REPLAYED_WEEKS = 530


def run(
    *sports: str,
    as_of: Day = None,
    daily: bool = False,
    settings: Mapping[str, Any] | None = None,
    rebuild: bool = False,
    accept_changes: bool = False,
    home: HomePath = None,
    data: HomePath = None,
) -> "pl.DataFrame":
    """Refresh the data and publish, and return each `league` and `as_of`. With `settings`, a trial's rankings."""
    work = partial(publish, as_day(as_of), daily, _assignments(settings), rebuild, accept_changes)
    return _table(open_home(home, data), sports, work, "rankings", "daily_forecasts")


def backtest(
    *sports: str,
    model: str | None = None,
    settings: Mapping[str, Any] | None = None,
    rebuild: bool = False,
    home: HomePath = None,
    data: HomePath = None,
) -> "pl.DataFrame":
    """Fit and compare every model on past seasons, or just one `model`, and return the scoreboard."""
    work = partial(test_models, model, _assignments(settings), rebuild)
    return _table(open_home(home, data), sports, work, "scoreboard")


def replay(
    sport: str,
    first: str | date,
    last: str | date,
    *,
    daily: bool = False,
    home: HomePath = None,
    data: HomePath = None,
) -> "pl.DataFrame":
    """Publish past editions, seven days apart, marked as replays."""
    work = replaying(parse_day(str(first)), parse_day(str(last)), daily)
    return _table(open_home(home, data), [sport], work)


def demo(*sports: str, home: HomePath = None) -> "pl.DataFrame":
    """Run simulated leagues, offline, through the whole graph. The default home is ~/pressbox-demo."""
    return _table(demo_home(home), sports, demonstrate)


def open_home(home: HomePath, data: HomePath) -> Home:
    """Once a home has published, it remembers another folder only when a run from there succeeds."""
    if data and not Path(data).expanduser().is_dir():
        raise PressboxError(f"{data} is not a folder.")
    place = replace(Home.at(home), given=Source("folder", str(Path(data).expanduser().resolve())) if data else None)
    place.check_source()
    if not any(sport.has_data(place) for sport in sports_at(place)):
        raise PressboxError(f"There is no data in {place.source}. It needs a folder for a sport, such as nba/.")
    if not (place / "editions").exists():
        place.remember_source()
    return place


def demo_home(home: HomePath) -> Home:
    place = replace(Home.at(home, DEMO_HOME), given=Source("simulator"))
    place.remember_source()
    return place


def sports_named(home: Home, names: Sequence[str] | None) -> list[Sport]:
    """By default, all that have data."""
    sports = list(dict.fromkeys(find_sport(name, home) for name in names or []))
    return sports or [sport for sport in sports_at(home) if sport.has_data(home)]


def publish(
    as_of: date | None, daily: bool, changes: list[str], rebuild: bool, accept_changes: bool, home: Home, sport: Sport
) -> "Outcome":
    from shared.orchestration import launch
    from shared.orchestration.requests import Request

    day = as_of or (today() if daily and not home.simulated else "")
    request = Request(str(day), rebuild=rebuild, accept_changes=accept_changes)
    return launch.run(home, sport, "daily" if daily else "publish", request, parse_changes(changes, sport.name))


def test_models(model: str | None, changes: list[str], rebuild: bool, home: Home, sport: Sport) -> "Outcome":
    from shared.orchestration import launch
    from shared.orchestration.one_model import backtest_one
    from shared.orchestration.outcome import Outcome
    from shared.orchestration.requests import Request

    settings = parse_changes(changes, sport.name)
    if model:
        return Outcome(tables={"scoreboard": backtest_one(home, sport, model, settings, rebuild)})
    return launch.run(home, sport, "backtests", Request(rebuild=rebuild), settings)


def replaying(first: date, last: date, daily: bool) -> Work:
    if last < first:
        raise PressboxError(f"--to {last} is before --from {first}.")
    within_limit("The number of weeks", (last - first).days // 7 + 1, most=MOST_REPLAYED_WEEKS)
    days = [first + timedelta(days=ahead) for ahead in range((last - first).days + 1)]
    return partial(_replay, days[::7], days if daily else [])


def _replay(weeks: list[date], days: list[date], home: Home, sport: Sport) -> "Outcome":
    from shared.orchestration import launch

    return launch.replay(home, sport, weeks, days)


def update(home: Home, sport: Sport) -> "Outcome":
    from shared.orchestration import launch

    return launch.update(home, sport)


def demonstrate(home: Home, sport: Sport) -> "Outcome":
    from shared.orchestration import launch
    from shared.orchestration.outcome import Outcome
    from shared.orchestration.replay import replay
    from shared.orchestration.requests import Request
    from shared.orchestration.workspace import open_workspace
    from shared.ratings.ranking import weeks_before

    *earlier, last = weeks_before(sport.module("demo").TODAY, DEMO_REPLAYS)
    with open_workspace(home, sport) as workspace:
        errors = [result for result in replay(workspace, earlier, [], followed=True) if isinstance(result, str)]
    return Outcome(errors=errors) | launch.run(home, sport, "publish", Request(str(last), replay=True))


def _assignments(settings: Mapping[str, Any] | None) -> list[str]:
    return [f"{name}={json.dumps(value, default=float)}" for name, value in (settings or {}).items()]


def _table(home: Home, names: Sequence[str], work: Work, *tables: str) -> "pl.DataFrame":
    """Those of `tables` that the work made, or else what it published. One sport's error stops no other."""
    import polars as pl

    outcomes, errors = [], []
    for sport in sports_named(home, names):
        try:
            outcomes.append(work(home, sport))
            errors += [f"{sport.name}: {error}" for error in dict.fromkeys(outcomes[-1].errors)]
        except PressboxError as error:
            errors.append(f"{sport.name}: {error}")
    if errors:
        raise PressboxError("\n".join(errors))
    if made := [outcome.tables[name] for outcome in outcomes for name in tables if name in outcome.tables]:
        return pl.concat(made, how="diagonal_relaxed")
    published = [edition for outcome in outcomes for edition in outcome.published]
    return pl.DataFrame(published, {"league": pl.String, "as_of": pl.Date}, orient="row")
