"""One run's view of a sport: its settings and its tables, each made only if something behind it has changed."""

import base64
import shutil
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

import polars as pl
from filelock import FileLock

from shared import memo, settings
from shared.data.build import Stamp, Table, in_parts, stored_tables, unused_parts
from shared.data.inputs import download_feeds, survey
from shared.data.tables import Models
from shared.errors import PressboxError
from shared.evaluation.tracking import Run, Tracker, follow_moved_home
from shared.fingerprints import code_version, fingerprint
from shared.home import Home
from shared.orchestration.calling import call
from shared.orchestration.graph import INGEST, Fits, Step, graph_of, upstream
from shared.orchestration.requests import Request
from shared.publishing.editions import Edition, current_date, is_present
from shared.publishing.release import week_before
from shared.sport import Sport

LARGE, HUGE = 16, 100  # parts
PREVIEW_ROWS = 8
RUNS_SHOWN = 30
PLOTS_SHOWN = 4


@dataclass
class Workspace:
    """Only a run about the present, with the home's own settings, changes the working tables."""

    home: Home
    sport: Sport
    request: Request
    changes: Mapping[str, Any]
    log: Callable[[str], None] | None = None
    quiet: bool = False
    daily: bool = False
    """Whether the work is for a daily forecast."""
    passing: bool = False
    """Whether a later date follows in this run, so that this one's tables need not be stored."""
    made: set[str] = field(default_factory=set)
    """The tables that this run has made, or found unchanged."""
    current: set[str] = field(default_factory=set)
    """The leagues whose current edition this run has published."""

    def __post_init__(self) -> None:
        from shared.orchestration.standard_steps import all_steps  # they take a workspace

        self.graph = graph_of(self.sport)
        self.steps = all_steps(self.graph)
        self.makers = {name: step for step in self.steps for name in step.tables}
        self.folder = self.home / "build" / self.sport.name
        self.tables = stored_tables(self.folder)
        defaults = self.graph.default_settings
        lasting = settings.of_home(self.home, self.sport.name, defaults)
        # Each is set anew, as Dagster's config does, or a default of 20 and its 20.0 would be two recipes.
        self.settings = settings.changed(lasting, settings.values(lasting) | dict(self.changes))
        self.trial = settings.differences(self.settings, lasting)
        """The settings that differ from the home's. With any, the run reaches MLflow only."""
        self.customised = settings.differences(self.settings, defaults)

    @property
    def dates(self) -> dict[str, date]:
        table = self.tables.get("edition_dates")
        return {row["league"]: row["as_of"] for row in table.read().to_dicts()} if table else {}

    @property
    def present(self) -> bool:
        return any(is_present(self.home, league, as_of) for league, as_of in self.dates.items())

    def is_past(self, league: str) -> bool:
        """Whether this run is dated before the league's current edition, and so says nothing of the present."""
        return self.dates.get(league, date.max) < current_date(self.home, league)

    @property
    def tracker(self) -> Tracker:
        return Tracker(self.home, self.sport, self.dates, self.customised, bool(self.trial), self.daily)

    def say(self, message: str) -> None:
        if not self.quiet:
            print(f"{self.sport.name:<7} {message}", file=sys.stderr, flush=True)

    def warn(self, message: str) -> None:
        self.say(f"warning: {message}")
        if self.log:
            self.log(message)

    def download(self) -> None:
        """Ask the feeds for what has changed, ahead of the run."""
        if self.request.download:
            layouts, feeds = self.graph.layouts, self.graph.feeds
            for warning in download_feeds(self.home, self.sport, layouts, feeds, self.request.when_due):
                self.warn(warning)
        self.request = replace(self.request, download=False)

    def make(self, *names: str) -> None:
        """Bring tables up to date, with all that is behind them. This is for work outside the asset graph."""
        for needed in upstream(self.steps, *names):
            if needed not in self.made:
                for made, table in self.run(self.makers[needed], {}).items():
                    self.save(made, table)

    def table(self, name: str) -> Any:
        self.make(name)
        return self.load(name)

    def stored(self, name: str) -> Table:
        if name not in self.tables:
            raise PressboxError(f"There is no {self.sport.name}/{name} yet. Materialize it first.")
        return self.tables[name]

    def frame(self, name: str) -> pl.DataFrame:
        return self.stored(name).read()

    def load(self, name: str, table: Table | None = None) -> pl.DataFrame | Fits:
        frame = (table or self.stored(name)).read()
        return Fits(frame) if self.makers[name].tables[name] is Models else frame

    def save(self, name: str, table: Table) -> None:
        self.tables[name] = table
        self.made.add(name)
        dated = self.makers[name].group not in INGEST
        if not (table.written or self.trial or (dated and (self.passing or not self.present))):
            table.write()
        self.let_go()

    def let_go(self, of_all: bool = False) -> None:
        """Of stored tables' rows, which would fill the memory: huge ones, and large ones that no step awaits."""
        coming = (step for step in self.steps if step.group != "backtest" and not self.made >= step.tables.keys())
        needed = {name for step in coming for name in step.inputs}
        for name, table in self.tables.items():
            if table.written and (of_all or len(table.stamp.parts) > (HUGE if name in needed else LARGE)):
                table.frame = None

    def up_to_date(self) -> set[str]:
        """The tables behind which no input, setting or code has changed since they were made."""
        found: set[str] = set()
        for name in upstream(self.steps, *self.makers):
            step, table = self.makers[name], self.tables.get(name)
            if table and found >= set(step.inputs) and table.stamp.recipe == self._recipe(step, {}):
                found.add(name)
        return found

    def settled(self) -> set[str]:
        """The tables that this run would leave as they are. It looks at the files and the date, and stores nothing."""
        self.quiet, found = True, set()
        with suppress(PressboxError):  # the run itself will say so
            self.tables |= self.run(self.makers["source_files"], {})
            if "outcomes" in self.up_to_date():
                self.tables |= self.run(self.makers["edition_dates"], {})
            found = self.up_to_date()
        self.quiet = False
        return {name for name in found if found >= set(self.makers[name].tables)}

    def run(self, step: Step, given: Mapping[str, Table]) -> dict[str, Table]:
        """The step's tables, from the inputs given and else the stored ones."""
        started, recipe = time.perf_counter(), self._recipe(step, given)
        earlier = {name: self.tables[name] for name in step.tables if name in self.tables}
        unchanged = [table.stamp.recipe for table in earlier.values()] == [recipe] * len(step.tables)
        if unchanged and not (step.always or self.request.rebuild):
            return {name: replace(table, recomputed=False) for name, table in earlier.items()}

        tracker = self.tracker
        provided = {"tracker": tracker, "workspace": self}
        arguments = {name: value for name, value in provided.items() if name in step.parameters}
        arguments |= {name: self.settings[section] for name, section in step.sections.items()}
        inputs = {name: self.load(name, given.get(name)) for name in step.inputs}
        with memo.remembering(memo.memo_folder(self.home, self.sport)):
            frames = call(step, self.sport, arguments, inputs, self._last_week(step))
        tables = {}
        for name, frame in frames.items():
            shown = frame.select(step.tables[name].column_names())
            summary = {"rows": frame.height, "preview": _preview(shown), **_describe(tracker.runs)}
            stamp = Stamp(in_parts(shown), recipe, summary)
            tables[name] = Table(self.folder / f"{name}.json", stamp, frame, recomputed=True, written=False)
            self.say(f"{name:<28}{frame.height:>12,} rows{time.perf_counter() - started:>8.1f} s")
        return tables

    def _recipe(self, step: Step, given: Mapping[str, Table]) -> str:
        inputs = {name: (given.get(name) or self.stored(name)).stamp.version for name in step.inputs}
        sections = [self.settings[section] for section in step.sections.values()]
        code = code_version(self.sport.package), step.options.get("code_version")
        runs = self.home.tracking_identity() if "tracker" in step.parameters else None
        published = [edition.manifest["content_sha256"] for edition in self._last_week(step).values()]
        return fingerprint(step.name, inputs, sections, code, runs, published, [one.name for one in self.sport.leagues])

    def _last_week(self, step: Step) -> dict[str, Edition]:
        if "last_week" not in step.parameters and "rankings" not in step.tables:
            return {}
        found = {league: week_before(self.home, league, as_of) for league, as_of in self.dates.items()}
        return {league: edition for league, edition in found.items() if edition}


@contextmanager
def open_workspace(
    home: Home, sport: Sport, changes: Mapping[str, Any] | None = None, request: Request | None = None
) -> Iterator[Workspace]:
    request, build = request or Request(), home / "build"
    home.check_source()
    if not (home / "settings.json").exists():
        home.remember_source()
    # For the whole run, so that two with different dates can never read each other's tables.
    with FileLock(build / f"{sport.name}.lock", is_singleton=True):
        follow_moved_home(home)
        sport = survey(home, sport)
        for path in build.glob(f"{sport.name}.duckdb*"):  # where the first release kept its working tables
            path.unlink()
        for cache in (memo.memo_folder(home, sport), build / "parsed" / sport.name) if request.rebuild else ():
            shutil.rmtree(cache, ignore_errors=True)
        yield (workspace := Workspace(home, sport, request, changes or {}))
        workspace.let_go(of_all=True)  # the next sport needs the memory
        memo.forget_oldest(memo.memo_folder(home, sport))
        for path in unused_parts(build / sport.name):
            path.unlink()


def _preview(frame: pl.DataFrame) -> list[dict[str, Any]]:
    def shown(value: Any) -> Any:
        if isinstance(value, float):
            return f"{value:.5g}"
        return value if value is None or isinstance(value, int) else str(value)[:80]

    return [{name: shown(value) for name, value in row.items()} for row in frame.head(PREVIEW_ROWS).to_dicts()]


def _describe(runs: list[Run]) -> dict[str, dict[str, Any]]:
    titled = {f"{run.league} {run.name}": run for run in runs[-RUNS_SHOWN:]}
    plots = [(title, next(iter(run.report.plots.values()))) for title, run in titled.items() if run.report.plots]
    return {
        "links": {title: run.page for title, run in titled.items()},
        "metrics": {
            f"{title} {name}": float(value)
            for title, run in titled.items()
            for name, value in run.report.metrics.items()
            if len(titled) <= PLOTS_SHOWN or name == "log_loss"
        },
        "plots": {title: base64.b64encode(image).decode() for title, image in plots[-PLOTS_SHOWN:]},
    }
