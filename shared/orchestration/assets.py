"""Turns steps into Dagster assets. Asset key `nba/elo` is the table `nba.elo`."""

import inspect
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import dagster as dg
import dataframely as dy
import polars as pl

from shared.data.build import Table
from shared.errors import NoFilesError, PressboxError
from shared.fingerprints import code_version
from shared.home import Home
from shared.orchestration.calling import BrokenSchemaError, validated
from shared.orchestration.graph import Step, nearest_inputs
from shared.orchestration.resources import io_manager_key
from shared.orchestration.workspace import Workspace
from shared.publishing.release import consequence
from shared.sport import Sport

SPEC_OPTIONS = inspect.signature(dg.AssetSpec).parameters.keys()


def as_asset(home: Home, sport: Sport, step: Step, steps: Sequence[Step]) -> dg.AssetsDefinition:
    keys = {name: dg.AssetKey([sport.name, name]) for name in step.tables}
    inputs = nearest_inputs(steps, step)
    options = {name: value for name, value in step.options.items() if name not in SPEC_OPTIONS}
    resources = {sport.name, *options.pop("required_resource_keys", ())}

    @dg.multi_asset(
        name=f"{sport.name}_{step.name}",
        specs=[_spec(home, sport, step, name, inputs) for name in keys],
        ins={
            name: dg.AssetIn([sport.name, name], input_manager_key=io_manager_key(sport, unread=True))
            for name in inputs
        },
        check_specs=[dg.AssetCheckSpec("schema", asset=key, blocking=True) for key in keys.values()],
        can_subset=True,
        required_resource_keys=resources,
        **options,
    )
    def compute(context: dg.AssetExecutionContext, **given: Any) -> Iterator[Any]:
        workspace: Workspace = getattr(context.resources, sport.name)
        checked = {key.asset_key.path[-1] for key in context.selected_asset_check_keys}
        try:
            if context.selected_asset_keys:
                tables = workspace.run(step, given)
            else:  # a check only reads
                tables = {name: workspace.stored(name) for name in checked}
                for name, table in tables.items():
                    validated(name, step.tables[name], table.read())
        except NoFilesError as error:  # with no output, Dagster skips the rest of this sport
            context.log.warning(str(error))
            yield dg.AssetObservation(keys["source_files"], metadata={"skipped": str(error)})
            return
        except PressboxError as error:
            if isinstance(error, BrokenSchemaError) and error.table in checked:
                yield dg.AssetCheckResult(
                    passed=False, asset_key=keys[error.table], check_name="schema", description=str(error)
                )
            raise dg.Failure(str(error)) from error
        for name, table in tables.items():
            if keys[name] in context.selected_asset_keys:
                metadata, version = _metadata(workspace, table), dg.DataVersion(table.stamp.version)
                yield dg.MaterializeResult(asset_key=keys[name], value=table, metadata=metadata, data_version=version)
            elif context.selected_asset_keys:  # tables that are made together are stored together
                workspace.save(name, table)
            if name in checked:
                yield dg.AssetCheckResult(passed=True, asset_key=keys[name], check_name="schema")

    return compute


def health_checks(sport: Sport) -> dg.AssetChecksDefinition:
    """A blocked league fails the run here, where it holds up none of the sport's other leagues."""
    key = dg.AssetKey([sport.name, "health"])
    leagues = {f"{league.name}_fit_to_publish": pl.col("league") == league.name for league in sport.leagues}
    checks = {"fit_to_publish": pl.lit(True)} if sport.find_leagues else leagues

    @dg.multi_asset_check(
        name=f"{sport.name}_fit_to_publish",
        specs=[dg.AssetCheckSpec(name, asset=key) for name in checks],
        ins={"health": dg.AssetIn(key)},
        can_subset=True,
        required_resource_keys={sport.name},
    )
    def check(context: dg.AssetCheckExecutionContext, health: pl.DataFrame) -> Iterator[dg.AssetCheckResult]:
        workspace: Workspace = getattr(context.resources, sport.name)
        blocked: list[str] = []
        for name in sorted(selected.name for selected in context.selected_asset_check_keys):
            found = health.filter(checks[name])
            reasons = consequence(workspace.home, found)
            blocked += reasons
            yield dg.AssetCheckResult(
                passed=found.is_empty(),
                check_name=name,
                severity=dg.AssetCheckSeverity.ERROR if reasons else dg.AssetCheckSeverity.WARN,
                description=" ".join([*reasons, *found.filter(~pl.col("blocks"))["detail"]]),
            )
        if blocked:
            raise dg.Failure("\n".join(blocked))

    return check


def _spec(home: Home, sport: Sport, step: Step, table: str, inputs: Sequence[str]) -> dg.AssetSpec:
    own = {name: value for name, value in step.options.items() if name in SPEC_OPTIONS}
    usual: dict[str, Any] = {
        "description": ("SIMULATED. " if home.simulated else "") + step.describe(table),
        "group_name": f"{sport.name}_{step.group}",
        "kinds": {"polars", "mlflow"} if "tracker" in step.parameters else {"polars"},
        "code_version": code_version(sport.package),
        "skippable": True,
    }
    metadata: dict[str, Any] = {
        "dagster/column_schema": _columns(step.tables[table]),
        "dagster/table_name": f"{sport.name}.{table}",
    }
    metadata |= {"reads": ", ".join(step.inputs)} if step.inputs else {}
    deps = [*(dg.AssetKey([sport.name, name]) for name in (*inputs, *step.after)), *own.get("deps", ())]
    arguments: dict[str, Any] = usual | own | {"deps": deps, "metadata": metadata | own.get("metadata", {})}
    return dg.AssetSpec([sport.name, table], **arguments).with_io_manager_key(io_manager_key(sport))


def _columns(schema: type[dy.Schema]) -> dg.TableSchema:
    columns = schema.columns().items()
    return dg.TableSchema([dg.TableColumn(name, str(column.dtype), column.description) for name, column in columns])


def _metadata(workspace: Workspace, table: Table) -> Mapping[str, Any]:
    summary, mlflow = table.stamp.summary, workspace.home.mlflow_url
    preview = [dg.TableRecord(row) for row in summary["preview"]]
    return {
        "dagster/row_count": summary["rows"],
        "recomputed": table.recomputed,
        **({"trial of": dict(workspace.trial)} if workspace.trial else {}),
        "preview": dg.MetadataValue.table(preview, None if preview else dg.TableSchema([])),
        **summary["metrics"],
        **{f"{title} in MLflow": dg.MetadataValue.url(mlflow + page) for title, page in summary["links"].items()},
        **{
            f"{title} plot": dg.MetadataValue.md(f"![plot](data:image/png;base64,{image})")
            for title, image in summary["plots"].items()
        },
    }
