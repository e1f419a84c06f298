"""A sport's Dagster resources: its workspace, which the launchpad configures, and the IO manager over it."""

from dataclasses import dataclass
from typing import Any

import dagster as dg

from shared import settings
from shared.data.build import Table
from shared.home import Home
from shared.orchestration.graph import graph_of
from shared.orchestration.instance import claim_run
from shared.orchestration.requests import Request, nested
from shared.orchestration.workspace import Workspace, open_workspace
from shared.sport import Sport

TRIAL = "A run in which any of these differs from the home's is a trial: it reaches MLflow, and publishes nothing."


def io_manager_key(sport: Sport, *, unread: bool = False) -> str:
    return f"{sport.name}_io_manager" + "_unread" * unread


@dataclass
class TableIOManager(dg.IOManager):
    """Anyone's asset is handed a Polars frame. Ours ask for the table unread, as they may have nothing to do."""

    workspace: Workspace
    unread: bool

    def handle_output(self, context: dg.OutputContext, obj: Table) -> None:
        self.workspace.save(context.asset_key.path[-1], obj)

    def load_input(self, context: dg.InputContext) -> Any:
        name = context.asset_key.path[-1]
        return self.workspace.stored(name) if self.unread else self.workspace.load(name)


def sport_resources(home: Home, sport: Sport) -> dict[str, dg.ResourceDefinition]:
    lasting = settings.of_home(home, sport.name, graph_of(sport).default_settings)

    @dg.resource(
        config_schema=_fields(Request()) | {"settings": dg.Field(_fields(lasting), description=TRIAL)},
        description=f"What this run of {sport.name} is asked to do.",
    )
    def workspace(context: dg.InitResourceContext) -> Any:  # Dagster's hints leave out generators
        request = dict(context.resource_config)
        changes = settings.dotted(request.pop("settings"))
        if context.instance and context.run:
            claim_run(context.instance, context.run.run_id)
        with open_workspace(home, sport, changes, Request(**request)) as opened:
            opened.log = context.log.warning if context.log else None
            opened.daily = bool(context.run and context.run.job_name == f"{sport.name}_daily")
            yield opened

    def io_manager(unread: bool) -> dg.IOManagerDefinition:
        return dg.IOManagerDefinition(
            lambda context: TableIOManager(getattr(context.resources, sport.name), unread),
            description=f"The working tables of {sport.name}.",
            required_resource_keys={sport.name},
        )

    managers = {io_manager_key(sport, unread=unread): io_manager(unread) for unread in (False, True)}
    return {sport.name: workspace, **managers}


def _fields(tree: Any) -> dict[str, Any]:
    def field(one: settings.Setting) -> dg.Field:
        many = isinstance(one.value, tuple)
        kind, default = ([dg.Any], list(one.value)) if many else (type(one.value), one.value)
        return dg.Field(kind, default_value=default, description=f"{one.meaning} {one.allowed.capitalize()}".strip())

    return nested({one.name: field(one) for one in settings.listed(tree)})
