"""Past editions and daily forecasts, many in one run. Files are read once, and only what each date needs is made."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from shared.errors import PressboxError
from shared.orchestration.graph import INGEST
from shared.orchestration.reporting_steps import fill_warehouse
from shared.orchestration.standard_steps import job_tables
from shared.orchestration.workspace import Workspace
from shared.publishing.release import consequence

REPORTS = ("record", "warehouse", "site")


def replay(
    workspace: Workspace, weeks: Sequence[date], days: Sequence[date], followed: bool = False
) -> Iterator[dict | str]:
    """Yields a row of `edition` for each one published, and a message for each date that failed.

    If it is `followed` by a later edition, the working tables, the record, the warehouse and the site are left to that.
    """
    workspace.make("outcomes")
    for day in (dates := sorted({*weeks, *days})):
        workspace.passing = followed or day not in (dates[-1], *weeks[-1:])
        workspace.request = replace(workspace.request, as_of=str(day), replay=True)
        workspace.made = {name for name in workspace.made if workspace.makers[name].group in INGEST}
        workspace.current.clear()
        try:
            if day in weeks:
                workspace.daily = False
                yield from workspace.table("edition").to_dicts()
                if day == weeks[-1] and workspace.current and not followed:
                    _follow(workspace)
            if day in days:
                workspace.daily = True
                workspace.make("daily_forecasts")
            yield from consequence(workspace.home, workspace.table("health"))
        except PressboxError as error:
            yield str(error)
    if "health" in workspace.made and not followed:
        workspace.current.clear()
        workspace.make(*REPORTS)


def _follow(workspace: Workspace) -> None:
    """No later edition is published, so the warehouse takes this one, with the tables that no edition needs."""
    workspace.make(*(name for name in job_tables(workspace.steps)["publish"] if name not in REPORTS))
    if not workspace.trial:
        fill_warehouse(workspace)
