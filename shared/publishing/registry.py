"""Each edition in MLflow: a run with all its settings, and its models as versions in the registry."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from shared import atomic
from shared.errors import PressboxError
from shared.evaluation.pairings import league_names, price_pairings
from shared.evaluation.tracking import Fit, Model, Report, Run, Tracker
from shared.fingerprints import fingerprint
from shared.publishing.editions import Edition
from shared.sport import Sport


@dataclass(frozen=True)
class PackedEdition(Edition):
    """An edition as a model. It holds its tables, and prices games as every look-up does."""

    sport: Sport | None = None
    tables: Mapping[str, bytes] = field(default_factory=dict)
    """As Parquet."""

    @classmethod
    def of(cls, edition: Edition, sport: Sport, tables: list[str]) -> "PackedEdition":
        files = {name: (edition.folder / f"{name}.parquet").read_bytes() for name in tables if edition.has(name)}
        packed = cls(edition.folder, False, sport, files)
        _ = packed.manifest  # read now, while the folder is at hand
        return packed

    def has(self, table: str) -> bool:
        return table in self.tables

    def table(self, name: str) -> pl.DataFrame:
        if name not in self.tables:
            raise PressboxError(f"The model of {self.label} has no {name.replace('_', ' ')}.")
        return pl.read_parquet(self.tables[name])

    def predict(self, games: pl.DataFrame) -> np.ndarray:
        """The home side's chance, from the columns that `pressbox odds` takes: `home`, `away`, and so on."""
        assert self.sport
        (league,) = (league for league in self.sport.leagues if league.name == self.league)
        return price_pairings(self.sport, self, league_names(self, league), games)["p_a"].to_numpy()


def log_edition(
    tracker: Tracker, league: str, tables: Mapping[str, pl.DataFrame], fits: Mapping[str, Fit], settings: Any
) -> Run:
    """With the champion's recent scores and calibration, and for a trial the tables that it would have published."""
    scores = fits["champion"].run.report if "champion" in fits else Report()
    report = Report(scores.metrics, scores.plots, tables if tracker.trial else {})
    params = {"settings": settings, "runs": {name: fit.run.id for name, fit in fits.items()}}
    return tracker.log("edition", league, report, tables["rankings"], params=params)


def register(
    tracker: Tracker,
    edition: Edition,
    models: Mapping[str, Mapping[str, Fit]],
    run_ids: Mapping[str, str],
    *,
    priced_from: list[str],
    settings: Any,
    current: bool,
) -> None:
    """The alias `champion` follows the current edition."""
    league, home = edition.league, tracker.home
    # Remembering what is done spares an unchanged run the import of MLflow.
    folder, store = home / "mlflow" / "registered", home.tracking_identity()
    entry = folder / fingerprint(store, league, edition.as_of, edition.revision, run_ids)
    if not entry.exists():
        fits = {name: models[name][league] for name in run_ids}
        run = log_edition(tracker, league, {"rankings": edition.table("rankings")}, fits, settings)
        versions: dict[str, tuple[str, Model]] = {name: (fit.run.id, fit.model) for name, fit in fits.items()}
        if tracker.sport.has("pricing"):
            versions["champion"] = run.id, PackedEdition.of(edition, tracker.sport, priced_from)
        tags = {"edition": str(edition.as_of), "revision": str(edition.revision)}
        numbers = {name: tracker.store.register(f"{league}-{name}", *one, tags) for name, one in versions.items()}
        atomic.write_bytes(entry, json.dumps(numbers).encode())
    alias = folder / fingerprint(store, league)
    if current and not (alias.exists() and alias.read_bytes() == entry.read_bytes()):
        for name, number in json.loads(entry.read_bytes()).items():
            tracker.store.make_champion(f"{league}-{name}", number)
        atomic.write_bytes(alias, entry.read_bytes())
