"""The schedules, which ask for whatever is due, as `pressbox update` does."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

import dagster as dg

from shared.home import EASTERN, Home
from shared.orchestration.instance import WHEN_DUE_TAG, fail_orphans, forget_old_runs
from shared.orchestration.requests import Request, due_editions, due_forecasts, run_config
from shared.publishing import calendar
from shared.publishing.editions import revisions
from shared.sport import Sport

Due = Callable[[Home, Sport, datetime], list[Request]]
UNFINISHED = [getattr(dg.DagsterRunStatus, name) for name in ("QUEUED", "NOT_STARTED", "STARTING", "STARTED")]


def sport_schedules(home: Home, sport: Sport, *, weekly: Any, daily: Any) -> list[dg.ScheduleDefinition]:
    def schedule(name: str, job: Any, due: Due, crons: list[str], description: str) -> dg.ScheduleDefinition:
        @dg.schedule(
            name=f"{sport.name}_{name}",
            cron_schedule=crons,
            job=job,
            execution_timezone=str(EASTERN),
            default_status=dg.DefaultScheduleStatus.RUNNING,
            description=description,
        )
        def tick(context: dg.ScheduleEvaluationContext) -> list[dg.RunRequest] | dg.SkipReason:
            here, moment = sport.at(home), context.scheduled_execution_time.astimezone(EASTERN)
            if not here.has_data(home):
                return dg.SkipReason(f"There is no {sport.name} data in {home.source}.")
            begun = any(revisions(home, league.name) for league in here.leagues)
            if not begun and calendar.weekly_tick(moment, last=True).date() < moment.date():
                return dg.SkipReason("The first edition waits for its day, or for `pressbox run`.")
            if context.instance_ref:
                fail_orphans(context.instance)
                forget_old_runs(context.instance)
                if context.instance.get_runs(dg.RunsFilter(job_name=job.name, statuses=UNFINISHED), limit=1):
                    return dg.SkipReason("The last run has not finished.")
            requests = [
                dg.RunRequest(f"{moment} {place}", run_config(sport, request), {WHEN_DUE_TAG: "true"})
                for place, request in enumerate(due(home, here, moment))
            ]
            return requests or dg.SkipReason("Nothing is due.")

        return tick

    poll = calendar.poll_cron()
    return [
        schedule(
            "weekly",
            weekly,
            due_editions,
            [calendar.weekly_cron(), poll],
            "Publishes the week's edition once its results are in, after the last few that were missed.",
        ),
        schedule(
            "each_day", daily, due_forecasts, [poll], "Publishes the day's forecasts once yesterday's results are in."
        ),
    ]
