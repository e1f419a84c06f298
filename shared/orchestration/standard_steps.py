"""The steps that every sport has: its files, dates and checks before its own steps, and publishing after them."""

from datetime import date
from typing import Any

import polars as pl

from shared.data import accounting, inputs, plain
from shared.data import health as checks
from shared.data.last_run import losses
from shared.data.tables import EditionDates, Findings, SetAside, SourceFiles
from shared.errors import NoFilesError, PressboxError
from shared.home import parse_day, today
from shared.orchestration.graph import Graph, Step, upstream
from shared.orchestration.publishing_steps import publishing_steps
from shared.orchestration.reporting_steps import reporting_steps
from shared.orchestration.workspace import Workspace
from shared.publishing.calendar import awaited
from shared.publishing.editions import current_date, last_edition
from shared.publishing.reports import last_good_run, record_findings


def all_steps(graph: Graph) -> list[Step]:
    own = [*graph.steps, *_accounting(graph)]
    steps = [*_opening(graph), *own, _health(graph, own), *publishing_steps(graph)]
    return [*steps, *reporting_steps(graph, steps)]


def job_tables(steps: list[Step]) -> dict[str, list[str]]:
    """By job, the tables that it makes, in an order that they can be made in."""
    groups = {name: step.group for step in steps for name in step.tables}
    tested = [name for name, group in groups.items() if group == "backtest"]
    weekly = [name for name in groups if name not in (*tested, "daily_forecasts")]
    daily = ["daily_forecasts", *groups.keys() & {"market_lines"}, "record", "warehouse", "site"]
    jobs = {"publish": weekly, "daily": daily} | ({"backtests": [*tested, "warehouse", "site"]} if tested else {})
    return {job: upstream(steps, *tables) for job, tables in jobs.items()}


def _opening(graph: Graph) -> list[Step]:
    def source_files(workspace: Workspace) -> pl.DataFrame:
        """The files read: downloads and the inbox, a folder or the simulator's, as the home remembers."""
        home, sport = workspace.home, graph.sport
        fetching = {"download": workspace.request.download, "poll": workspace.request.when_due}
        try:
            return inputs.source_files(home, sport, graph.layouts, graph.feeds, warn=workspace.warn, **fetching)
        except NoFilesError as error:
            if any(last_edition(home, league.name) for league in sport.leagues):
                raise PressboxError(f"{error} Earlier runs had some, so nothing is published.") from error
            raise

    def edition_dates(outcomes: pl.DataFrame, workspace: Workspace) -> pl.DataFrame:
        """Each league's as-of date. Everything downstream sees only what was known before it."""
        home, asked = workspace.home, workspace.request.as_of
        if asked or home.source.kind == "feeds":
            return checks.edition_dates(outcomes, parse_day(asked) if asked else today())
        # Never before the current edition, or a corrected run would not replace it.
        dates = checks.edition_dates(outcomes, None)
        current = pl.Series([current_date(home, league) for league in dates["league"]])
        return dates.with_columns(as_of=pl.max_horizontal("as_of", current))

    return [
        Step(source_files, {"source_files": SourceFiles}, "raw", always=True),
        Step(edition_dates, {"edition_dates": EditionDates}, "known", always=True),
    ]


def _accounting(graph: Graph) -> list[Step]:
    def set_aside(source_files: pl.DataFrame, **tables: pl.DataFrame) -> pl.DataFrame:
        """The rows and files that are not used, each with its reason."""
        return accounting.plain_set_aside(source_files, tables.values())

    def unexplained_rows(source_files: pl.DataFrame, **tables: pl.DataFrame) -> pl.DataFrame:
        """Rows that are neither used nor set aside. Any at all blocks the edition."""
        return accounting.unexplained_rows(source_files, graph.layouts, tables.values())

    clean = {name: schema for step in graph.steps if step.group == "clean" for name, schema in step.tables.items()}
    traced = [name for name, schema in clean.items() if {"file", "row"} <= set(schema.column_names())]
    if "set_aside" not in graph.schemas:
        step = Step(set_aside, {"set_aside": SetAside}, "clean", more_inputs=list(clean))
        return [step] if plain.RESULTS in graph.layouts else []
    step = Step(unexplained_rows, {"unexplained_rows": accounting.UnexplainedRows}, "clean", more_inputs=traced)
    return [step] if set(traced) - {"set_aside"} else []


def _health(graph: Graph, steps: list[Step]) -> Step:
    def health(
        source_files: pl.DataFrame,
        outcomes: pl.DataFrame,
        edition_dates: pl.DataFrame,
        workspace: Workspace,
        **own: Any,
    ) -> pl.DataFrame:
        """What the checks on the data found. A blocking finding stops that league's edition."""
        home, found = workspace.home, {}
        set_aside, games = own.get("set_aside", SetAside.create_empty()), own.get("games")
        from_feeds, unexplained = home.source.kind == "feeds", own.get("unexplained_rows")
        own_findings = Findings.cast(own.get("findings", Findings.create_empty()))
        dates = dict(edition_dates.select("league", "as_of").rows())
        for league in graph.sport.leagues:
            as_of = dates.get(league.name, date.min)
            found[league.name] = [
                *checks.examine(
                    league, as_of, outcomes, set_aside, from_feeds=from_feeds, games=games, unexplained=unexplained
                ),
                *awaited(league, as_of, outcomes, games, from_feeds=from_feeds),
            ]
            compared = not (workspace.request.accept_changes or workspace.is_past(league.name))
            compared &= not own_findings.filter(league=league.name, check="unreadable files").height
            if compared and (last := last_good_run(home, league.name)):
                found[league.name] += losses(league.name, last, outcomes, source_files, from_feeds=from_feeds)
        findings = pl.concat([checks.as_findings(found), own_findings])
        for name, check, blocks, detail in findings.rows():
            workspace.say(f"{'blocked' if blocks else 'warning'}: {name}, {check}: {detail}")
        for name in found:
            if not (workspace.trial or workspace.is_past(name)):
                record_findings(home, name, edition_dates.filter(league=name), findings.filter(league=name))
        return findings

    schemas = {name: schema for step in steps for name, schema in step.tables.items()}
    own: list[str] = [name for name in ("set_aside", "unexplained_rows", "findings") if name in schemas]
    if "games" in schemas and {"league", "date", "home_score"} <= set(schemas["games"].column_names()):
        own.append("games")
    return Step(health, {"health": Findings}, "known", always=True, more_inputs=own)
