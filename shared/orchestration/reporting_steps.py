"""The steps that report on what is published or back-tested: the record, the scoreboard, the warehouse and the site."""

from typing import Any

import dataframely as dy
import polars as pl

from shared import atomic
from shared.data.tables import ByLeague, Market
from shared.data.warehouse import update_warehouse
from shared.evaluation.scoreboard import Scoreboard
from shared.evaluation.tracking import Report
from shared.orchestration.graph import Graph, Step
from shared.orchestration.workspace import Workspace
from shared.publishing import backtests
from shared.publishing.editions import revisions
from shared.publishing.record import Record, by_days_ahead, graded_forecasts, last_forecasts
from shared.publishing.reports import record_scores, store_report
from shared.publishing.tables import as_csv, rounded

DIAGNOSTICS = ("source_files", "set_aside", "unexplained_rows", "health", "daily_forecasts")
"""The warehouse has these from the last run about the present, as they say why a league is blocked."""


class WarehouseTables(dy.Schema):
    name = dy.String(description="The table.")
    rows = dy.Int64(description="Its number of rows.")


class SitePages(ByLeague):
    page = dy.String(description="The league's front page.")


def reporting_steps(graph: Graph, earlier: list[Step]) -> list[Step]:
    sport = graph.sport

    def record(outcomes: pl.DataFrame, workspace: Workspace) -> pl.DataFrame:
        """The last forecast published for each game that has been played, graded from the published files."""
        home = workspace.home
        graded = graded_forecasts(home, sport, outcomes, scheduled="predictions" in graph.schemas)
        last, ahead = last_forecasts(graded), by_days_ahead(graded)
        for league in () if workspace.trial else _fit_leagues(workspace):
            store_report(home, league, "record", last.filter(league=league))
            store_report(home, league, "days_ahead", record_scores(ahead.filter(league=league), "days_ahead"))
            atomic.write_bytes(home / "reports" / league / "record.csv", as_csv(rounded(last.filter(league=league))))
        return last

    def scoreboard(backtest: pl.DataFrame, workspace: Workspace, **own: Any) -> pl.DataFrame:
        """Each model's back-test beside the champion and the market, on held-out seasons."""
        market = own.get("market", Market.create_empty())
        board = backtests.score(sport, backtest, market)
        if workspace.trial:
            for (league,), rows in board.group_by("league", maintain_order=True):
                report = Report(dict(rows.select("model", "log_loss").rows()), tables={"scoreboard": rows})
                workspace.tracker.log("scoreboard", league, report, rows)
        else:
            backtests.store(workspace.home, sport, board, backtest, market)
            workspace.home.remember_source()
        return board

    def warehouse(workspace: Workspace) -> pl.DataFrame | None:
        """Keeps `warehouse.duckdb` at each league's newest good edition, the record and the last back-test."""
        if workspace.trial:
            return None
        return pl.DataFrame(
            list(fill_warehouse(workspace).items()), WarehouseTables.create_empty().schema, orient="row"
        )

    def site(workspace: Workspace) -> pl.DataFrame | None:
        """Writes the static site, from the editions, the record and the last back-test."""
        from shared.publishing.site import write_site

        return None if workspace.trial else write_site(workspace.home, sport)

    steps = [Step(record, {"record": Record}, "edition", always=True, after=["edition", "daily_forecasts"])]
    if "backtest" in graph.schemas:
        market = ["market"] if "market" in graph.schemas else []
        steps.append(Step(scoreboard, {"scoreboard": Scoreboard}, "backtest", always=True, more_inputs=market))
    # Back-test steps are missing from a weekly run, so their reading a table does not make the warehouse wait for it.
    weekly = {name for step in earlier if step.group != "backtest" for name in step.tables}
    read = {
        name
        for step in (*earlier, *steps)
        for name in (*step.inputs, *step.after)
        if (name in weekly) == (step.group != "backtest")
    }
    # A step's tables are stored together, so to wait for one is to wait for all.
    last = [list(step.tables)[-1] for step in (*earlier, *steps) if not read & step.tables.keys()]
    return [
        *steps,
        Step(warehouse, {"warehouse": WarehouseTables}, "warehouse", always=True, after=last),
        Step(site, {"site": SitePages}, "warehouse", always=True, after=["warehouse"]),
    ]


def fill_warehouse(workspace: Workspace) -> dict[str, int]:
    """Copy in those of this run's tables that belong there."""
    leagues = {league.name for league in workspace.sport.leagues}
    only_backtested = "scoreboard" in workspace.made and not any(revisions(workspace.home, one) for one in leagues)
    present, tables = workspace.present, {}
    unchanged = {name for name in workspace.up_to_date() if not workspace.makers[name].always}
    for name in sorted(workspace.made | unchanged):
        group, staying = workspace.makers[name].group, set()
        if group == "backtest" and "scoreboard" not in workspace.made:
            continue
        if name == "record":
            staying = leagues - set(_fit_leagues(workspace))
        elif not (group == "backtest" or only_backtested or (present and name in DIAGNOSTICS)):
            if not workspace.current:
                continue
            staying = leagues - workspace.current
        if group != "warehouse":
            tables[name] = workspace.tables[name], staying
    try:
        return update_warehouse(workspace.home, workspace.sport.name, tables, workspace.makers.keys())
    except PermissionError:
        workspace.warn("warehouse.duckdb is open in another program and was not replaced. Editions are unaffected.")
        return {}


def _fit_leagues(workspace: Workspace) -> list[str]:
    """Results that have failed their checks grade nothing."""
    blocked = workspace.frame("health").filter("blocks")["league"].to_list()
    return [league.name for league in workspace.sport.leagues if league.name not in blocked]
