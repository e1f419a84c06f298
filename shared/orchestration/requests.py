"""What a run can be asked to do, which runs are due, and how Dagster is told."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import date, datetime
from typing import Any

from shared import settings
from shared.home import Home
from shared.orchestration.graph import graph_of
from shared.publishing import calendar
from shared.sport import Sport


@dataclass(frozen=True)
class Request:
    """What a run is asked to do."""

    as_of: str = settings.setting(
        "", "YYYY-MM-DD. Empty means today with the feeds, and else the day after each league's newest result."
    )
    replay: bool = settings.setting(False, "Mark what is published as made after the fact.")
    download: bool = settings.setting(True, "Ask the feeds for what has changed.")
    rebuild: bool = settings.setting(False, "Make every table and fit again, though nothing has changed.")
    accept_changes: bool = settings.setting(False, "Publish though files or results of the last good run are gone.")
    when_due: bool = settings.setting(False, "Publish only the leagues that are due, once their results have come.")


def due_editions(home: Home, sport: Sport, moment: datetime) -> list[Request]:
    """This week's edition, after the last few that were missed."""
    if not any(calendar.edition_due(home, league, moment) for league in sport.leagues):
        return []
    if home.source.kind != "feeds":  # dated by their results, as any other run is
        return [Request(when_due=True)]
    day = calendar.weekly_tick(moment, last=True).date()
    missed = [Request(as_of=str(week), replay=True) for week in calendar.missed_weeks(home, sport, day)]
    return [*missed, Request(as_of=str(day), when_due=True)]


def due_forecasts(home: Home, sport: Sport, moment: datetime) -> list[Request]:
    hours = graph_of(sport).daily_hours
    due = any(calendar.daily_due(home, league, hours, moment) for league in sport.leagues)
    return [Request(as_of=str(moment.date()), when_due=True)] if due else []


def run_config(sport: Sport, request: Request, changes: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """`changes` has settings by dotted name."""
    config = asdict(request) | ({"settings": nested(changes)} if changes else {})
    return {"resources": {sport.name: {"config": config}}}


def replay_config(sport: Sport, weeks: Sequence[date], days: Sequence[date]) -> dict[str, Any]:
    config = {"editions": list(map(str, weeks)), "daily_forecasts": list(map(str, days))}
    return {"ops": {f"{sport.name}_past_dates": {"config": config}}}


def nested(by_dotted_name: Mapping[str, Any]) -> dict[str, Any]:
    tree: dict[str, Any] = {}
    for name, value in by_dotted_name.items():
        *sections, last = name.split(".")
        branch = tree
        for section in sections:
            branch = branch.setdefault(section, {})
        branch[last] = list(value) if isinstance(value, tuple) else value
    return tree
