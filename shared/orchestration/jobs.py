"""A sport's Dagster definitions: its assets, jobs and schedules."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

import dagster as dg

from shared.data.inputs import survey
from shared.errors import PressboxError
from shared.home import EASTERN, Home, parse_day
from shared.orchestration.assets import as_asset, health_checks
from shared.orchestration.graph import graph_of
from shared.orchestration.replay import replay
from shared.orchestration.requests import replay_config
from shared.orchestration.resources import sport_resources
from shared.orchestration.schedules import sport_schedules
from shared.orchestration.standard_steps import all_steps, job_tables
from shared.sport import Sport

FIRST_REPLAYABLE_MONDAY = "2000-01-03"
PURPOSES = {
    "publish": "Refresh the data, fit the champions and publish an edition.",
    "daily": "Refresh the data, and publish the day's game forecasts and title odds.",
    "backtests": "Fit and compare every model on past seasons.",
}


def sport_definitions(home: Home, sport: Sport) -> dg.Definitions:
    sport = survey(home, sport)
    steps = all_steps(graph_of(sport))
    jobs = {
        name: dg.define_asset_job(
            f"{sport.name}_{name}",
            dg.AssetSelection.assets(*([sport.name, table] for table in tables)),
            description=PURPOSES[name],
            tags={"sport": sport.name},
        )
        for name, tables in job_tables(steps).items()
    }
    plain = dg.load_assets_from_modules([sport.module("assets")])
    return dg.Definitions(
        assets=[*(as_asset(home, sport, step, steps) for step in steps), *plain],
        asset_checks=[health_checks(sport)] if sport.leagues or sport.finds_leagues else [],
        jobs=[*jobs.values(), replay_job(sport)],
        schedules=sport_schedules(home, sport, weekly=jobs["publish"], daily=jobs["daily"]),
        resources=sport_resources(home, sport),
        executor=dg.in_process_executor,  # a process for each step takes six times as long
    )


def replay_job(sport: Sport) -> dg.JobDefinition:
    """An op and not the assets, which stand for the present."""

    @dg.op(
        name=f"{sport.name}_past_dates",
        config_schema={"editions": [str], "daily_forecasts": [str]},
        required_resource_keys={sport.name},
        out={},
    )
    def past_dates(context: dg.OpExecutionContext) -> Iterator[dg.AssetObservation]:
        errors = []
        try:
            weeks, days = (sorted(map(parse_day, context.op_config[kind])) for kind in ("editions", "daily_forecasts"))
            for result in replay(getattr(context.resources, sport.name), weeks, days):
                if isinstance(result, str):
                    errors.append(result)
                else:
                    replayed = {"league": result["league"], "replayed": str(result["as_of"])}
                    yield dg.AssetObservation([sport.name, "edition"], metadata=replayed)
        except PressboxError as error:
            errors.append(str(error))
        if errors:
            raise dg.Failure("\n".join(dict.fromkeys(errors)))

    @dg.weekly_partitioned_config(FIRST_REPLAYABLE_MONDAY, day_offset=1, timezone=str(EASTERN), end_offset=1)
    def past_week(start: datetime, _end: datetime) -> dict[str, Any]:
        return replay_config(sport, [start.date()], [])

    @dg.job(
        name=f"{sport.name}_replay",
        description="Publish past Mondays' editions, as a backfill.",
        config=past_week,
        tags={"sport": sport.name},
    )
    def job() -> None:
        past_dates()

    return job
