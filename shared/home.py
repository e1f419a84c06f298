"""The folder that holds everything Pressbox writes."""

import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import date, datetime
from pathlib import Path
from typing import Literal
from zoneinfo import ZoneInfo

from shared import atomic
from shared.errors import PressboxError
from shared.sport import Sport

FORMAT_VERSION = 1
DAGSTER_PORT, MLFLOW_PORT = 3000, 5001  # macOS keeps 5000 for AirPlay
EASTERN = ZoneInfo("America/New_York")


def today() -> date:
    """Games are dated by the US Eastern day, so editions are too."""
    return datetime.now(EASTERN).date()


def parse_day(text: str) -> date:
    with suppress(ValueError):
        if 1800 <= (day := date.fromisoformat(text)).year < 9000:  # leaves room for date arithmetic
            return day
    raise PressboxError(f"{text!r} is not a date that Pressbox can use. Write it as YYYY-MM-DD.")


@dataclass(frozen=True)
class Source:
    kind: Literal["feeds", "folder", "simulator"] = "feeds"
    folder: str | None = None

    def __str__(self) -> str:
        return {"feeds": "the public feeds", "simulator": "the simulator"}.get(self.kind, f"the folder {self.folder}")


@dataclass(frozen=True)
class Home:
    root: Path

    @classmethod
    def at(cls, path: Path | str | None = None, default: str = "pressbox-home") -> "Home":
        return cls(Path(path or os.environ.get("PRESSBOX_HOME") or Path.home() / default).expanduser().resolve())

    def __truediv__(self, name: str) -> Path:
        return self.root / name

    @property
    def warehouse(self) -> Path:
        return self / "warehouse.duckdb"

    @property
    def tracking_uri(self) -> str:
        return os.environ.get("MLFLOW_TRACKING_URI") or f"sqlite:///{(self / 'mlflow' / 'mlflow.db').as_posix()}"

    def tracking_identity(self) -> str:
        """Changes if the MLflow folder is deleted or another server is named."""
        token = self / "mlflow" / "identity"
        if not token.exists():
            atomic.write_bytes(token, os.urandom(8).hex().encode())
        return f"{self.tracking_uri} {token.read_text()}"

    @property
    def source(self) -> Source:
        return self._remembered() or Source()

    @property
    def simulated(self) -> bool:
        return self.source.kind == "simulator"

    def has_data_for(self, sport: Sport) -> bool:
        source = self.source
        return (Path(source.folder) / sport.name).is_dir() if source.folder else not self.simulated or sport.has("demo")

    def use(self, source: Source | None) -> None:
        """Remember where this home's data comes from. Once it has published, the kind of source is fixed."""
        current = self._remembered()
        source = source or current or Source()
        if current and current.kind != source.kind and (self / "editions").exists():
            raise PressboxError(f"{self.root} is fed from {current}, and sources never mix. Choose another --home.")
        settings = {"format_version": FORMAT_VERSION, "source": asdict(source)}
        atomic.write_bytes(self / "settings.json", json.dumps(settings, indent=2).encode())

    def _remembered(self) -> Source | None:
        path = self / "settings.json"
        if not path.exists():
            return None
        try:
            return Source(**read_versioned(path)["source"])
        except (KeyError, TypeError) as error:
            raise PressboxError(f"{path} does not hold Pressbox's settings: {error}") from error


def read_versioned(path: Path) -> dict:
    """A JSON file that this release, or an earlier one, stored."""
    try:
        content = json.loads(path.read_bytes())
    except ValueError as error:
        raise PressboxError(f"{path} is not valid JSON: {error}") from error
    if content.get("format_version", 0) > FORMAT_VERSION:
        raise PressboxError(f"{path} was written by a newer Pressbox. Upgrade to read it.")
    return content
