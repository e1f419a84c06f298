"""How a sport declares its assets: as plain functions, whose parameters name the tables that they need."""

import inspect
import pickle
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, is_dataclass, replace
from functools import cached_property, partial
from typing import Any, TypeVar

import dataframely as dy
import polars as pl

from shared.data.feeds import Feed
from shared.data.layouts import Layout
from shared.data.tables import Models
from shared.evaluation.tracking import Fit
from shared.sport import Sport

F = TypeVar("F", bound=Callable[..., Any])
GROUPS = ("raw", "clean", "known", "ratings", "features", "models", "edition", "backtest", "warehouse")
INGEST = ("raw", "clean")
"""The groups that never see the edition's date."""
PER_LEAGUE = ("league", "as_of", "last_week")
"""`last_week` is the `Edition` published for seven days earlier, or None."""
PROVIDED = ("tracker", "workspace", *PER_LEAGUE)


@dataclass(frozen=True)
class Step:
    function: Callable[..., Any]
    tables: Mapping[str, type[dy.Schema]]
    group: str
    always: bool = False
    """Whether it touches files, and so cannot be skipped on the evidence of its input tables."""
    more_inputs: Sequence[str] = ()
    """Tables for a function that takes `**tables`."""
    after: Sequence[str] = ()
    """Tables that it waits for, where they are part of the run, but does not read."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """Arguments for Dagster's `AssetSpec` or `multi_asset`."""

    @property
    def name(self) -> str:
        return self.function.__name__

    @cached_property
    def parameters(self) -> Mapping[str, inspect.Parameter]:
        return inspect.signature(self.function).parameters

    @cached_property
    def arguments(self) -> list[str]:
        """The tables that the function takes."""
        named = [name for name, parameter in self.parameters.items() if parameter.kind != parameter.VAR_KEYWORD]
        return [name for name in dict.fromkeys([*named, *self.more_inputs]) if name not in (*PROVIDED, *self.sections)]

    @property
    def per_league(self) -> bool:
        return any(name in self.parameters for name in PER_LEAGUE)

    @cached_property
    def inputs(self) -> list[str]:
        """The tables that it depends on."""
        dated = self.per_league and self.group not in INGEST
        return list(dict.fromkeys([*self.arguments, *["edition_dates"] * dated]))

    @property
    def sections(self) -> dict[str, str]:
        """By parameter, the section of the settings that it receives. Plain `settings` is one named for the step."""
        named = {name: name.removesuffix("_settings") for name in self.parameters if name.endswith("_settings")}
        return named | ({"settings": self.name} if "settings" in self.parameters else {})

    def describe(self, table: str) -> str:
        of_table, of_step = self.tables[table].__doc__, self.function.__doc__
        return inspect.cleandoc((of_table or of_step if len(self.tables) > 1 else of_step or of_table) or "")


class Fits(Mapping[str, Fit]):
    """A model asset, as later steps receive it: a fit for each league."""

    def __init__(self, rows: pl.DataFrame) -> None:
        self.rows = rows

    def __getitem__(self, league: str) -> Fit:
        return pickle.loads(dict(self.rows.select("league", "fit").rows())[league])

    def __iter__(self) -> Iterator[str]:
        return iter(self.rows["league"])

    def __len__(self) -> int:
        return self.rows.height


@dataclass
class Graph:
    """A sport's own steps. The platform adds those before and after them: see `standard_steps`.

    A step with a `league` or `as_of` parameter is called for each league in turn, on that league's rows, and its
    results are stacked. For a league of which it has nothing to say it may return None. The decorators pass Dagster's
    own arguments, such as `owners` or `retry_policy`, on to it.
    """

    sport: Sport
    layouts: Sequence[Layout]
    feeds: Sequence[Feed] = ()
    published: Sequence[str] = ()
    """Tables that editions carry as CSVs, besides `rankings`, `predictions` and `title_odds`."""
    state: Sequence[str] = ()
    """Tables that editions and daily forecasts keep for pricing and look-ups, besides `spellings`."""
    history: Sequence[str] = ()
    """Tables that only weekly editions keep, besides `rating_history`."""
    settings: Any = None
    """A dataclass of sections. A step receives the section `elo` as its parameter `elo_settings`."""
    daily_hours: Sequence[int] = (6,)
    """The US Eastern hours from which a day's forecast is due."""
    steps: list[Step] = field(default_factory=list)
    charts: list[Step] = field(default_factory=list)

    def table(self, schema: type[dy.Schema], group: str, **options: Any) -> Callable[[F], F]:
        """A table named after the function that returns it. The docstring describes it."""
        return lambda function: self.tables(group, **{function.__name__: schema}, **options)(function)

    def tables(self, group: str, **declared: Any) -> Callable[[F], F]:
        """Several tables, returned as a dict by name. Each is described by its schema's docstring, or the step's."""
        if group not in GROUPS:
            raise ValueError(f"group must be one of {GROUPS}")
        schemas = {name: one for name, one in declared.items() if isinstance(one, type) and issubclass(one, dy.Schema)}
        options = {name: value for name, value in declared.items() if name not in schemas}

        def declare(function: F) -> F:
            self.steps.append(Step(function, schemas, group, options=options))
            return function

        return declare

    def model(self, function: Any = None, **options: Any) -> Any:
        """Returns a league's fit, or a list with at most one for each. Editions register them in MLflow."""
        return self.table(Models, "models", **options)(function) if function else partial(self.model, **options)

    def chart(self, function: F) -> F:
        """A picture in each edition: a PNG or None, from one league's rows of the tables that it names."""
        self.charts.append(Step(function, {}, "edition"))
        return function

    @property
    def schemas(self) -> dict[str, type[dy.Schema]]:
        return {name: schema for step in self.steps for name, schema in step.tables.items()}

    @property
    def default_settings(self) -> dict[str, Any]:
        """By section. That of a plain `settings` parameter is its default, or else its dataclass's."""
        own = {step.name: step.parameters["settings"] for step in self.steps if "settings" in step.parameters}
        sections = {name: one.default if is_dataclass(one.default) else one.annotation() for name, one in own.items()}
        return (vars(self.settings) if self.settings else {}) | sections


def graph_of(sport: Sport) -> Graph:
    return replace(sport.module("assets").graph, sport=sport)


def upstream(steps: Sequence[Step], *tables: str) -> list[str]:
    """These tables and all that they are made from, each after its inputs."""
    makers = {name: step for step in steps for name in step.tables}
    found: list[str] = []

    def visit(name: str) -> None:
        if name not in found:
            for needed in makers[name].inputs:
                visit(needed)
            found.extend(makers[name].tables)

    for table in tables:
        visit(table)
    return found


def nearest_inputs(steps: Sequence[Step], step: Step) -> list[str]:
    """Those that are not behind another. A line from each of the rest would say nothing new, and hide the lineage."""
    inputs = {name: one.inputs for one in steps for name in one.tables}
    behind: set[str] = set()
    reached = set(step.inputs) - {"edition_dates"}  # the cut shows what it cuts, though the date comes from that too
    while reached := {name for table in reached for name in inputs[table]} - behind:
        behind |= reached
    return [name for name in step.inputs if name not in behind]
