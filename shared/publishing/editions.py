"""Editions and daily forecasts on disk.

Each revision is a folder, `editions/<league>/revisions/<date>/<number>/`, which appears whole and never changes.
The dated files in `editions/<league>/` are copies of their date's standing revision. Daily forecasts are kept alike
in `editions/<league>/daily/`, where every revision has dated files of its own, and most shed their state after a week.
"""

import hashlib
import json
import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import cached_property
from io import BytesIO
from itertools import groupby
from pathlib import Path
from typing import Any

import polars as pl

from shared import atomic
from shared.data.names import Names
from shared.errors import PressboxError
from shared.home import FORMAT_VERSION, Home, now, read_versioned, today
from shared.publishing.tables import as_csv, rounded

STATE_DECIMALS = 8
LIVE_FOR = timedelta(days=2)
"""How long after its date an edition can still be published live, though later results are in."""
UNFINISHED = "unfinished events"
"""The name of a finding that qualifies "results through", and so belongs in headings."""
FORECASTS = ("predictions", "title_odds")
STATE_KEPT_FOR, SUNDAY = timedelta(days=7), 6
FILE_NAMES = {"predictions": "game_level_predictions"}


@dataclass(frozen=True)
class Edition:
    """One revision of one league's edition, or of its daily forecast."""

    folder: Path
    daily: bool = False

    @property
    def league(self) -> str:
        return self.folder.parents[2 + self.daily].name

    @property
    def as_of(self) -> date:
        return date.fromisoformat(self.folder.parent.name)

    @property
    def revision(self) -> int:
        return int(self.folder.name)

    @cached_property
    def manifest(self) -> dict[str, Any]:
        return read_versioned(self.folder / "manifest.json")

    @property
    def live(self) -> bool:
        return not self.manifest["replay"]

    @property
    def published_at(self) -> datetime:
        return datetime.fromisoformat(self.manifest["published_at"])

    @property
    def label(self) -> str:
        """Says which edition an answer comes from."""
        return f"{self.league} as of {self.as_of}" + (" (simulated)" if self.manifest["simulated"] else "")

    def has(self, table: str) -> bool:
        return (self.folder / f"{table}.parquet").exists()

    @property
    def has_state(self) -> bool:
        """Whether it can price any pairing, and not only list its games."""
        return self.has("spellings") or self.has("rankings")

    def table(self, name: str) -> pl.DataFrame:
        if not self.has(name):
            raise PressboxError(
                f"The edition of {self.label} has no {name.replace('_', ' ')}. If it is from an older Pressbox, "
                "publish another with `pressbox run`. For a league of your own, use `pressbox predict`."
            )
        return pl.read_parquet(self.folder / f"{name}.parquet", glob=False)

    def names(self, kind: str = "team", partial: bool = False) -> Names:
        spellings = self.table("rankings").select("id", "name").rows() if self.has("rankings") else []
        others = self.table("spellings") if self.has("spellings") else pl.DataFrame(schema=["id", "spelling"])
        fame = dict(others.select("id", "fame").rows()) if "fame" in others else None
        return Names(spellings + others.select("id", "spelling").rows(), kind, partial, fame)

    def dated(self, file: str) -> Path:
        """Where the public copy of one of this revision's files stands."""
        again = f"_{self.revision}" if self.daily and self.revision > 1 else ""
        return self.folder.parents[2] / f"{Path(file).stem}_{self.as_of}{again}{Path(file).suffix}"


def revisions(home: Home, league: str, *, daily: bool = False) -> list[Edition]:
    """Every revision of every date, oldest first."""
    found = (Edition(folder, daily) for folder in _shelf(home, league, daily).glob("*-*-*/[0-9]*/"))
    return sorted(found, key=lambda edition: (edition.as_of, edition.revision))


def editions(home: Home, league: str, *, daily: bool = False) -> list[Edition]:
    """The standing revision of each date, oldest first."""
    by_date = groupby(revisions(home, league, daily=daily), lambda edition: edition.as_of)
    return [_standing(list(same_date)) for _, same_date in by_date]


def last_edition(home: Home, league: str, as_of: date | None = None, *, daily: bool = False) -> Edition | None:
    """The newest edition, or the last one up to `as_of`. One dated in the future does not pass for the present."""
    published = editions(home, league, daily=daily)
    past = [edition for edition in published if edition.as_of <= (as_of or _tomorrow())]
    return next(reversed(past or (published if as_of is None else [])), None)


def find_edition(home: Home, league: str, as_of: date | None = None) -> Edition:
    if edition := last_edition(home, league, as_of):
        return edition
    until = f" up to {as_of}" if as_of else ""
    raise PressboxError(f"{home.root} has no {league} edition{until}. Publish one with `pressbox run`.")


def find_forecast(home: Home, league: str, as_of: date | None = None, *, with_state: bool = True) -> Edition:
    """The freshest forecast, daily or weekly, or the last one up to `as_of`."""

    def freshness(one: Edition) -> tuple:
        # A folder's edition is dated by its results, so one that corrects today's forecast may have an earlier date.
        return one.manifest["data_through"], one.manifest["published_at"] if one.live else "", one.as_of

    days = [one for one in editions(home, league, daily=True) if one.as_of <= (as_of or _tomorrow())]
    daily = next((one for one in reversed(days) if one.has_state or not with_state), None)
    found = last_edition(home, league, as_of), daily
    return max(filter(None, found), key=freshness, default=None) or find_edition(home, league, as_of)


def current_date(home: Home, league: str) -> date:
    """That of the league's current edition, or the earliest date there is."""
    edition = last_edition(home, league, _tomorrow())
    return edition.as_of if edition else date.min


def is_present(home: Home, league: str, as_of: date) -> bool:
    """Whether an edition of this date would be the current one."""
    return current_date(home, league) <= as_of <= _tomorrow() or not revisions(home, league)


def publish(
    home: Home,
    league: str,
    as_of: date,
    *,
    tables: Mapping[str, pl.DataFrame],
    state: Mapping[str, pl.DataFrame],
    charts: Callable[[], Mapping[str, bytes]],
    provenance: Mapping[str, Any],
    daily: bool = False,
) -> Edition:
    """Add a revision, unless this date's already says the same. Only `tables` become CSVs."""
    tables = {name: rounded(table) for name, table in tables.items()}
    state = {name: rounded(table, STATE_DECIMALS) for name, table in state.items()}
    mark = {"simulated": pl.lit(True)} if home.simulated else {}
    files = {f"{FILE_NAMES.get(name, name)}.csv": as_csv(table.with_columns(**mark)) for name, table in tables.items()}
    content = _sha256(b"".join([*files.values(), *(table.write_ndjson().encode() for table in state.values())]))

    earlier = [edition for edition in revisions(home, league, daily=daily) if edition.as_of == as_of]
    edition = _repeated(earlier, content, provenance["replay"])
    if edition is None:
        number = earlier[-1].revision + 1 if earlier else 1
        edition = Edition(_shelf(home, league, daily) / str(as_of) / str(number), daily)
        files |= {f"{name}.png": _marked(image) if home.simulated else image for name, image in charts().items()}
        manifest = {
            "format_version": FORMAT_VERSION,
            "league": league,
            "as_of": as_of,
            "revision": number,
            "published_at": now().astimezone(UTC).isoformat(timespec="seconds"),
            "simulated": home.simulated,
            "content_sha256": content,
            "files": {name: _sha256(file) for name, file in files.items()},
            **provenance,
        }
        files["manifest.json"] = json.dumps(manifest, indent=2, default=str).encode()
        _write_whole(edition.folder, files | {f"{name}.parquet": _parquet(t) for name, t in (tables | state).items()})
    for shown in revisions(home, league, daily=True) if daily else editions(home, league):
        if shown == edition or not _is_copied(shown):  # a crash may have cut an earlier copying short
            _copy_out(shown)
    return edition


def shed_state(home: Home, league: str, newest: date) -> None:
    """A year of every day's state would take a gigabyte. Sunday's stays, as the record prices the next week from it."""
    for daily in revisions(home, league, daily=True):
        if daily.as_of <= newest - STATE_KEPT_FOR and daily.as_of.weekday() != SUNDAY and daily.has_state:
            tables = [path for path in daily.folder.glob("*.parquet") if path.stem not in FORECASTS]
            for path in sorted(tables, key=lambda path: path.stem not in ("spellings", "rankings")):
                path.unlink()


def _tomorrow() -> date:
    """A folder that has today's results makes an edition of tomorrow's date."""
    return today() + timedelta(days=1)


def _shelf(home: Home, league: str, daily: bool) -> Path:
    return home / "editions" / league / ("daily/revisions" if daily else "revisions")


def _standing(same_date: list[Edition]) -> Edition:
    """What was published live stays, so a replay stands only where nothing was."""
    live = [edition for edition in same_date if len(same_date) == 1 or edition.live]
    return (live or same_date)[-1]


def _repeated(earlier: list[Edition], content: str, replay: bool) -> Edition | None:
    if not earlier:
        return None
    standing = _standing(earlier)
    if not replay and not standing.live and standing.as_of >= today() - LIVE_FOR:
        return None  # the record must know that it was out in time
    candidates = [standing, earlier[-1]] if replay else [standing]
    return next((edition for edition in candidates if edition.manifest["content_sha256"] == content), None)


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _marked(image: bytes) -> bytes:
    from shared.evaluation.quick_plots import with_banner

    return with_banner(image, "Simulated: these results are made up")


def _parquet(table: pl.DataFrame) -> bytes:
    out = BytesIO()
    table.write_parquet(out)
    return out.getvalue()


def _write_whole(folder: Path, files: Mapping[str, bytes]) -> None:
    staging = folder.parents[1] / ".staging"
    shutil.rmtree(staging, ignore_errors=True)
    for name, content in files.items():
        atomic.write_bytes(staging / name, content)
    folder.parent.mkdir(exist_ok=True)
    staging.rename(folder)


def _is_copied(edition: Edition) -> bool:
    copy = edition.dated("manifest.json")
    return copy.exists() and copy.read_bytes() == (edition.folder / "manifest.json").read_bytes()


def _copy_out(edition: Edition) -> None:
    """The manifest goes last, as the sign that the rest is there."""
    current = edition.manifest["files"]
    for earlier in () if edition.daily else map(Edition, edition.folder.parent.glob("[0-9]*/")):
        for name in earlier.manifest["files"].keys() - current.keys():
            edition.dated(name).unlink(missing_ok=True)
    for name in [*current, "manifest.json"]:
        atomic.write_bytes(edition.dated(name), (edition.folder / name).read_bytes())
