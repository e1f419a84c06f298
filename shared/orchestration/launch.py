"""Starts a sport's jobs for the CLI and Python.

Dagster takes longer to log an asset than most take to make. So what it has already seen is left out of a run, and
with nothing new there is no run, nor even the import of Dagster.
"""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date
from typing import Any

from shared import atomic
from shared.data.inputs import survey
from shared.errors import PressboxError
from shared.home import Home, now
from shared.orchestration.outcome import Outcome
from shared.orchestration.requests import Request, due_editions, due_forecasts, replay_config, run_config
from shared.orchestration.standard_steps import job_tables
from shared.orchestration.workspace import open_workspace
from shared.publishing.release import consequence
from shared.sport import Sport


def run(
    home: Home, sport: Sport, job: str, request: Request, changes: Mapping[str, Any] | None = None, due: bool = False
) -> Outcome:
    """The job `publish`, `daily` or `backtests`, with these settings changed."""
    ledger = home / "dagster" / "materialized" / f"{sport.name}.json"
    with open_workspace(home, sport, changes, request) as workspace:
        if not (tables := job_tables(workspace.steps).get(job)):
            raise PressboxError(f"{sport.name} has no back-test.")
        seen = json.loads(ledger.read_bytes()) if ledger.exists() else {}
        workspace.download()
        settled = workspace.settled() if seen and not (workspace.trial or request.rebuild) else set()
        settled = {name for name in settled if seen.get(name) == workspace.tables[name].stamp.identity}
        if settled >= set(tables) and not (due or request.accept_changes):
            workspace.make(*tables)  # some steps still look at files, which may be gone or spoiled
            blocked = consequence(home, workspace.frame("health")) if "health" in tables else []
            return Outcome.of({name: workspace.tables[name] for name in tables}) | Outcome(errors=blocked)

        from shared.orchestration.execution import execute

        config = run_config(sport, workspace.request, changes)
        without = [name for name in settled if not workspace.makers[name].always]
        workspace.tables.clear()  # the run reads its own
        outcome, made = execute(home, sport, job, config, without=without, due=due)
        seen |= {name: table.stamp.identity for name, table in made.items()}
        with suppress(OSError):  # the next run then only shows Dagster more
            atomic.write_bytes(ledger, json.dumps(seen).encode())
        return outcome


def replay(home: Home, sport: Sport, weeks: Sequence[date], days: Sequence[date] = ()) -> Outcome:
    from shared.orchestration.execution import execute

    return execute(home, sport, "replay", replay_config(sport, weeks, days))[0]


def update(home: Home, sport: Sport) -> Outcome:
    outcome, sport = Outcome(), survey(home, sport)
    for job, due in (("publish", due_editions), ("daily", due_forecasts)):
        for request in due(home, sport, now()):
            outcome |= run(home, sport, job, request, due=True)
    return outcome
