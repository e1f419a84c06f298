"""Every fit is an MLflow run, and the same fit is never made twice."""

import re
import sqlite3
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import asdict, dataclass, field, is_dataclass
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from shared import memo
from shared.errors import PressboxError
from shared.fingerprints import code_version, fingerprint, frame_hash
from shared.home import Home
from shared.sport import Sport

if TYPE_CHECKING:
    from shared.evaluation.mlflow_store import MlflowStore


class Model(Protocol):
    def predict(self, frame: pl.DataFrame, /) -> np.ndarray: ...


M = TypeVar("M", bound=Model)
ARTIFACT_ADDRESSES = (
    ("experiments", "artifact_location"),
    ("runs", "artifact_uri"),
    ("logged_models", "artifact_location"),
    ("model_versions", "source"),
    ("model_versions", "storage_location"),
)


@dataclass(frozen=True)
class Report:
    metrics: Mapping[str, float] = field(default_factory=dict)
    plots: Mapping[str, bytes] = field(default_factory=dict)
    """PNGs by name. Dagster shows the first."""
    tables: Mapping[str, pl.DataFrame] = field(default_factory=dict)

    def __or__(self, other: "Report") -> "Report":
        return Report({**self.metrics, **other.metrics}, {**self.plots, **other.plots}, {**self.tables, **other.tables})


@dataclass(frozen=True)
class Run:
    name: str
    league: str
    id: str
    page: str
    """Its address within the MLflow UI."""
    data_hash: str
    report: Report


@dataclass(frozen=True)
class Fit(Generic[M]):
    model: M
    run: Run


@dataclass
class Tracker:
    """One sport's MLflow experiment."""

    home: Home
    sport: Sport
    dates: Mapping[str, date] = field(default_factory=dict)
    """By league, the date of the edition that runs are made for."""
    customised: Mapping[str, Any] = field(default_factory=dict)
    """The settings that differ from the defaults."""
    trial: bool = False
    daily: bool = False
    """A day's fits are logged without their models, which would take a gigabyte a season."""
    runs: list[Run] = field(default_factory=list)
    """The top-level runs made or reused so far, for Dagster to show."""

    @cached_property
    def store(self) -> "MlflowStore":
        from shared.evaluation.mlflow_store import MlflowStore  # a second, which a run without fits is spared

        return MlflowStore(self.home, self.sport.name)

    def fit(
        self,
        name: str,
        league: str,
        train: Callable[[pl.DataFrame], M],
        data: pl.DataFrame,
        *,
        params: Any = None,
        report: Callable[[M], Report],
    ) -> Fit[M]:
        """Train and log a model, or reuse the fit. All that it depends on must be in `data` or `params`."""

        def make() -> Fit[M]:
            model = train_repeatably(train, data)
            logged = None if self.daily else model
            return Fit(model, self.log(name, league, report(model), data, params=params, model=logged))

        key = fingerprint(name, league, frame_hash(data), flatten(params), self.home.tracking_identity())
        fit = memo.kept(memo.memo_folder(self.home, self.sport) / key, make)
        if fit.run not in self.runs:
            self.runs.append(fit.run)
        return fit

    def log(
        self,
        name: str,
        league: str,
        report: Report,
        data: pl.DataFrame,
        *,
        params: Any = None,
        model: Model | None = None,
        parent: Run | None = None,
    ) -> Run:
        """Record finished work: a study, a tuning trial or a fold."""
        data_hash, day = frame_hash(data), self.dates.get(league)
        logged = flatten(params) | flatten(self.customised, "settings.")
        logged |= {"data_hash": data_hash, "data_rows": data.height}
        tags = {"league": league, "model": name, "code_version": code_version(self.sport.package)}
        tags |= {"source": self.home.source.kind, "trial": str(self.trial).lower(), "edition": str(day or "")}
        title = f"{league} {name}" + f" {day}" * bool(day and not parent) + " (trial)" * self.trial
        run_id = self.store.log(title, logged, tags, report, model, parent.id if parent else None)
        run = Run(name, league, run_id, f"/#/experiments/{self.store.experiment}/runs/{run_id}", data_hash, report)
        if parent is None:
            self.runs.append(run)
        return run


def follow_moved_home(home: Home) -> None:
    """MLflow records where artifacts are by absolute address, so those must be rewritten when a home has moved."""
    database, here = home / "mlflow" / "mlflow.db", (home / "mlflow" / "artifacts").as_uri()
    if not database.exists() or (home / "mlflow" / "setup.unfinished").exists():
        return
    try:
        with closing(sqlite3.connect(database, timeout=60)) as db, db:
            locations = [location for (location,) in db.execute("select artifact_location from experiments")]
            folders = {
                found[0] for location in locations if (found := re.match("file:.*/mlflow/artifacts(?=/)", location))
            }
            for old in folders - {here}:
                for table, column in ARTIFACT_ADDRESSES:
                    db.execute(f"update {table} set {column} = replace({column}, ?, ?)", [old, here])
    except sqlite3.Error as error:
        raise PressboxError(f"{database} cannot be used: {error}. Is the disk full?") from error


def train_repeatably(train: Callable[[pl.DataFrame], M], data: pl.DataFrame) -> M:
    """On one BLAS thread. Their number changes the last digits, which training a network blows up."""
    with threadpool_limits(1, "blas"):
        return train(data)


def flatten(params: Any, prefix: str = "") -> dict[str, Any]:
    """A dataclass or mapping, however nested, as MLflow parameters."""
    if is_dataclass(params) and not isinstance(params, type):
        params = asdict(params)
    flat: dict[str, Any] = {}
    for name, value in (params or {}).items():
        nested = isinstance(value, Mapping) or is_dataclass(value)
        flat |= flatten(value, f"{prefix}{name}.") if nested else {f"{prefix}{name}": value}
    return flat
