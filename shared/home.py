"""The folder that holds everything Pressbox writes."""

import json
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from typing import Literal
from zoneinfo import ZoneInfo

from shared import atomic
from shared.errors import PressboxError

FORMAT_VERSION = 1
DAGSTER_PORT, MLFLOW_PORT = 3000, 5001  # macOS keeps 5000 for AirPlay
EASTERN = ZoneInfo("America/New_York")


def now() -> datetime:
    return datetime.now(EASTERN)


def today() -> date:
    """Games are dated by the US Eastern day, so editions are too."""
    return now().date()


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
        folder = f"the folder {self.folder}" if self.folder else "a folder"
        return {"feeds": "the public feeds", "simulator": "the simulator"}.get(self.kind, folder)


@dataclass(frozen=True)
class Home:
    root: Path
    given: Source | None = None
    """The source that a command names, which may not be the one remembered."""

    @classmethod
    def at(cls, path: Path | str | None = None, default: str = "pressbox-home") -> "Home":
        root = Path(path or os.environ.get("PRESSBOX_HOME") or Path.home() / default).expanduser().resolve()
        if found := re.search(r"\?|%[\dA-Fa-f]{2}", str(root)):  # their addresses are URLs, with nothing escaped
            raise PressboxError(f"Pressbox's databases cannot be under {root}. Choose a home without {found[0]!r}.")
        return cls(root)

    def __truediv__(self, name: str) -> Path:
        return self.root / name

    @property
    def warehouse(self) -> Path:
        return self / "warehouse.duckdb"

    @property
    def tracking_uri(self) -> str:
        return os.environ.get("MLFLOW_TRACKING_URI") or f"sqlite:///{(self / 'mlflow' / 'mlflow.db').as_posix()}"

    @property
    def mlflow_port(self) -> int:
        """The one that is asked for, or else the one that `pressbox up` last used."""
        last = self / "mlflow" / "port"
        return int(os.environ.get("PRESSBOX_MLFLOW_PORT") or (last.read_text() if last.exists() else MLFLOW_PORT))

    @property
    def mlflow_url(self) -> str:
        remote = self.tracking_uri.startswith("http")
        return self.tracking_uri.rstrip("/") if remote else f"http://127.0.0.1:{self.mlflow_port}"

    def tracking_identity(self) -> str:
        """Changes if the MLflow folder is deleted or another server is named."""
        token = self / "mlflow" / "identity"
        if not token.exists():
            atomic.write_bytes(token, os.urandom(8).hex().encode())
        return f"{os.environ.get('MLFLOW_TRACKING_URI')} {token.read_text()}"

    @property
    def source(self) -> Source:
        return self.given or self._remembered() or Source()

    @property
    def simulated(self) -> bool:
        return self.source.kind == "simulator"

    def check_source(self) -> None:
        """Once a home has published, the kind of its source is fixed."""
        earlier = self._remembered()
        if earlier and earlier.kind != self.source.kind and (self / "editions").exists():
            raise PressboxError(f"{self.root} is fed from {earlier}, and sources never mix. Choose another --home.")
        if self.source == Source("folder"):
            raise PressboxError(f"{self / 'settings.json'} is missing. Name this home's folder again, with --data DIR.")

    def remember_source(self) -> None:
        self.check_source()
        source = {"kind": self.source.kind, "folder": (folder := self.source.folder)}
        if folder and Path(folder).is_relative_to(self.root):  # so that it moves with the home
            source["folder"] = Path(folder).relative_to(self.root).as_posix()
        settings = {"format_version": FORMAT_VERSION, "source": source}
        atomic.write_bytes(self / "settings.json", json.dumps(settings, indent=2).encode())

    def _remembered(self) -> Source | None:
        path = self / "settings.json"
        if not path.exists():
            return self._evident() if (self / "editions").exists() else None
        try:
            source = Source(**read_versioned(path)["source"])
        except (KeyError, TypeError) as error:
            raise PressboxError(f"{path} does not hold Pressbox's settings: {error}") from error
        return Source(source.kind, source.folder and str(self.root / source.folder))

    def _evident(self) -> Source:
        """The kind of source that this home's own folders show."""
        if (self / "simulated").exists():
            return Source("simulator")
        return Source("feeds" if (self / "downloads").exists() else "folder")


def read_versioned(path: Path) -> dict:
    """A JSON file that this release, or an earlier one, stored."""
    try:
        content = json.loads(path.read_bytes())
    except ValueError as error:
        raise PressboxError(f"{path} is not valid JSON: {error}") from error
    if content.get("format_version", 0) > FORMAT_VERSION:
        raise PressboxError(f"{path} was written by a newer Pressbox. Upgrade to read it.")
    return content
