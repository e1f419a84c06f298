"""Every fit is an MLflow run, and the same fit is never made twice."""

import pickle
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, is_dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

import cloudpickle
import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from shared import atomic
from shared.fingerprints import code_version, fingerprint, frame_hash
from shared.home import Home
from shared.sport import Sport

if TYPE_CHECKING:
    from shared.evaluation.mlflow_store import MlflowStore


class Model(Protocol):
    def predict(self, frame: pl.DataFrame, /) -> np.ndarray: ...


M = TypeVar("M", bound=Model)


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
    url: str
    data_hash: str
    report: Report


@dataclass(frozen=True)
class Fit(Generic[M]):
    model: M
    run: Run


class Tracker:
    """One sport's MLflow experiment."""

    def __init__(self, home: Home, sport: Sport) -> None:
        self.home, self.sport = home, sport
        self.runs: list[Run] = []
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
        key = fingerprint(name, league, frame_hash(data), flatten(params), self.version)
        cached = self.home / "build" / "fits" / f"{league}-{key}.pickle"
        if cached.exists():
            fit = pickle.loads(cached.read_bytes())
            self.runs.append(fit.run)
            return fit
        model = train_repeatably(train, data)
        fit = Fit(model, self.log(name, league, report(model), data, params=params, model=model))
        atomic.write_bytes(cached, cloudpickle.dumps(fit))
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
        data_hash = frame_hash(data)
        settings = flatten(params) | {"data_hash": data_hash, "data_rows": data.height}
        tags = {"league": league, "model": name, "code_version": code_version(self.sport.package)}
        tags["source"] = self.home.source.kind
        run_id = self.store.log(f"{league} {name}", settings, tags, report, model, parent.id if parent else None)
        run = Run(name, league, run_id, self.store.url(run_id), data_hash, report)
        if parent is None:
            self.runs.append(run)
        return run

    def register(self, name: str, run_id: str, *, champion: bool) -> None:
        """Make a published model a version in the registry, and perhaps the holder of the alias `champion`."""
        # Remembering what is done spares an unchanged run the import of MLflow.
        done = self.home / "mlflow" / "registered" / fingerprint(self.home.tracking_uri, name, champion or run_id)
        if not (done.exists() and done.read_text() == run_id):
            self.store.register(name, run_id, champion=champion)
            atomic.write_bytes(done, run_id.encode())

    @property
    def version(self) -> str:
        """Changes with the code, and when earlier runs can no longer be found."""
        return fingerprint(code_version(self.sport.package), self.home.tracking_identity())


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
