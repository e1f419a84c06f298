"""Calls a step's function, for each league if it asks, and holds its results to their schemas."""

from collections.abc import Iterator, Mapping
from typing import Any

import cloudpickle
import dataframely as dy
import polars as pl

from shared.data.columns import with_defaults
from shared.data.tables import Models
from shared.errors import PressboxError
from shared.evaluation.tracking import Fit
from shared.orchestration.graph import Step
from shared.publishing.editions import Edition
from shared.publishing.release import moved_since
from shared.sport import Sport


class BrokenSchemaError(PressboxError):
    def __init__(self, table: str, detail: str) -> None:
        super().__init__(f"The table {table} breaks its schema: {detail}")
        self.table = table


def call(
    step: Step, sport: Sport, provided: Mapping[str, Any], tables: Mapping[str, Any], last_week: Mapping[str, Edition]
) -> dict[str, pl.DataFrame]:
    """The step's tables by name, valid and with all leagues stacked."""
    parts: dict[str, list[pl.DataFrame]] = {name: [] for name in step.tables}
    for league, arguments in _calls(step, sport, tables, last_week):
        result = step.function(**provided, **arguments)
        for name, made in _by_name(step, result).items():
            parts[name].append(_conformed(name, step.tables[name], made, league).rechunk())
    if "rankings" in parts:
        parts["rankings"] = [moved_since(part, last_week) for part in parts["rankings"]]
    return {
        name: validated(name, schema, pl.concat(parts[name] or [_conformed(name, schema, None, None)]))
        for name, schema in step.tables.items()
    }


def validated(name: str, schema: type[dy.Schema], frame: pl.DataFrame) -> pl.DataFrame:
    if not schema.is_valid(frame, engine="in-memory"):  # streaming takes longer to set up than to check most tables
        failures = schema.filter(frame).failure
        raise BrokenSchemaError(name, f"{failures.counts()}, as in {failures.invalid().row(0, named=True)}")
    return frame


def _calls(
    step: Step, sport: Sport, tables: Mapping[str, Any], last_week: Mapping[str, Edition]
) -> Iterator[tuple[str | None, dict[str, Any]]]:
    if not step.per_league:
        arguments = {name: _own_rows(table, None) for name, table in tables.items()}
        yield sport.leagues[0].name if len(sport.leagues) == 1 else None, arguments
        return
    dated = "edition_dates" in tables
    dates = tables["edition_dates"].select("league", "as_of").rows() if dated else []
    for league, as_of in dates if dated else ((league.name, None) for league in sport.leagues):
        arguments = {name: _own_rows(table, league) for name, table in tables.items()}
        arguments |= {"league": league, "as_of": as_of, "last_week": last_week.get(league)}
        yield league, {name: arguments[name] for name in (*step.parameters, *step.more_inputs) if name in arguments}


def _own_rows(table: Any, league: str | None) -> Any:
    """In one chunk, as the last digits of a sum depend on how its rows are split."""
    if not isinstance(table, pl.DataFrame):
        return table
    if league and "league" in table:
        own = (table["league"].is_null() | (table["league"] == league)).arg_true()
        together = len(own) and own[-1] - own[0] + 1 == len(own)
        table = table.slice(own[0], len(own)) if together else table[own]  # a slice copies nothing
    return table.rechunk()


def _by_name(step: Step, result: Any) -> Mapping[str, Any]:
    if result is None:
        return {}
    if isinstance(result, Mapping):
        if result.keys() != step.tables.keys():
            raise ValueError(f"{step.name} declares {list(step.tables)}, and returned {list(result)}")
        return result
    return dict(zip(step.tables, result if len(step.tables) > 1 else [result], strict=True))


def _conformed(name: str, schema: type[dy.Schema], made: Any, league: str | None) -> pl.DataFrame:
    if schema is Models:
        fits = [made] if isinstance(made, Fit) else made or []
        rows = [(fit.run.league, fit.run.name, fit.run.id, fit.run.data_hash, cloudpickle.dumps(fit)) for fit in fits]
        return pl.DataFrame(rows, {**Models.create_empty().schema, "fit": pl.Binary}, orient="row")
    if made is None:
        return schema.create_empty()
    if league and "league" not in made:
        made = made.with_columns(league=pl.repeat(league, made.height, eager=True))
    # A column that may be null can be left out, so that a schema can gain one without breaking those who use it.
    optional = {key: column.dtype for key, column in schema.columns().items() if column.nullable}
    try:
        return schema.cast(with_defaults(made, optional))
    except (dy.exc.SchemaError, pl.exceptions.PolarsError) as error:
        raise BrokenSchemaError(name, str(error)) from error
