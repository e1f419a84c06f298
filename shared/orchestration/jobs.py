"""A sport's Dagster definitions: its assets, its jobs and its weekly schedule."""

from datetime import date
from typing import Any

import dagster as dg

from shared.home import EASTERN, Home
from shared.orchestration.assets import as_asset, io_manager
from shared.orchestration.instance import fail_orphans
from shared.orchestration.standard_steps import all_steps
from shared.publishing.calendar import missed_weeks, weekly_cron
from shared.sport import Sport

FIRST_REPLAYABLE_MONDAY = "2000-01-03"


def edition_config(sport: str, as_of: date | None, *, replay: bool = False, download: bool = True) -> dict[str, Any]:
    settings = {
        "source_files": {"download": download},
        "edition_dates": {"as_of": str(as_of or "")},
        "edition": {"replay": replay},
    }
    return {"ops": {f"{sport}_{step}": {"config": config} for step, config in settings.items()}}


def sport_definitions(home: Home, sport: Sport) -> dg.Definitions:
    steps = all_steps(sport.module("assets").graph)

    def select(*groups: str) -> dg.AssetSelection:
        tables = [name for step in steps if step.group in groups for name in step.tables]
        return dg.AssetSelection.assets(*([sport.name, name] for name in tables))

    def job(name: str, selection: dg.AssetSelection, description: str, config: Any = None) -> Any:
        tags = {"sport": sport.name}
        return dg.define_asset_job(f"{sport.name}_{name}", selection, config, description, tags=tags)

    @dg.weekly_partitioned_config(FIRST_REPLAYABLE_MONDAY, day_offset=1, timezone=str(EASTERN), end_offset=1)
    def past_week(start: Any, _end: Any) -> dict[str, Any]:
        return edition_config(sport.name, start.date(), replay=True)

    edition = select(*{step.group for step in steps} - {"backtest"})
    weekly = job("publish", edition, "Refresh the data, fit the champions and publish an edition.")
    jobs = [weekly, job("replay", edition, "Publish past Mondays' editions, as a backfill.", past_week)]
    if any(step.group == "backtest" for step in steps):
        backtests = select("backtest").upstream() | select("warehouse")
        jobs.append(job("backtests", backtests, "Fit and compare every model on past seasons."))

    @dg.schedule(
        name=f"{sport.name}_weekly",
        cron_schedule=weekly_cron(),
        job=weekly,
        execution_timezone=str(EASTERN),
        default_status=dg.DefaultScheduleStatus.RUNNING,
        description="Publishes this week's edition, after the last few that were missed.",
    )
    def schedule(context: dg.ScheduleEvaluationContext) -> list[dg.RunRequest] | dg.SkipReason:
        if not home.has_data_for(sport):
            return dg.SkipReason(f"There is no {sport.name} data in {home.source}.")
        if context.instance_ref:
            fail_orphans(context.instance)
        if home.simulated:  # its calendar stands still
            return [dg.RunRequest()]
        day = context.scheduled_execution_time.date()
        return [
            dg.RunRequest(str(as_of), edition_config(sport.name, as_of, replay=as_of < day), {"as_of": str(as_of)})
            for as_of in [*missed_weeks(home, sport, day), day]
        ]

    return dg.Definitions(
        assets=[as_asset(home, sport, step) for step in steps],
        jobs=jobs,
        schedules=[schedule],
        resources={f"{sport.name}_store": io_manager(home, sport, steps)},
        executor=dg.in_process_executor,  # a process for each step takes six times as long
    )
