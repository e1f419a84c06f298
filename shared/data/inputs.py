"""Finds a sport's files, and keeps a copy of each by content, since feeds rewrite theirs."""

import gzip
import hashlib
import json
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path
from typing import Any

import polars as pl

from shared import atomic
from shared.data import plain, reading
from shared.data.feeds import Feed
from shared.data.layouts import Layout
from shared.data.sheets import check_size
from shared.data.tables import SourceFiles
from shared.errors import NoFilesError, PressboxError
from shared.fingerprints import code_version, file_hash, fingerprint
from shared.home import EASTERN, Home, today
from shared.sport import OWN_LEAGUES, Sport, installed_sports

MOST_NAMED = 5
REFUSED = "refused: "
"""Begins the note of a faulty file that stops only its own league."""


def source_files(
    home: Home,
    sport: Sport,
    layouts: Sequence[Layout],
    feeds: Sequence[Feed],
    *,
    download: bool,
    warn: Callable[[str], None],
    poll: bool = False,
) -> pl.DataFrame:
    """A run that is waiting for results should `poll`: see `download_feeds`."""
    folder, shelf = _user_folder(home, sport), _Shelf(home, sport, layouts)
    for warning in download_feeds(home, sport, layouts, feeds, poll) if download else ():
        warn(warning)
    rows = []
    for feed in feeds if home.source.kind == "feeds" else ():
        for name, path in _visible_files(feed.folder(home, sport.name)):
            rows += shelf.add(f"{feed.name}/{name}", path, downloaded=True)
    for name, path in _visible_files(folder):
        league = name.partition("/")[0] if sport.finds_leagues else None
        name = f"inbox/{name}" if home.source.kind == "feeds" else name
        try:
            tabs = shelf.add(name, path, downloaded=False, poll=poll)
        except (PressboxError, OSError) as error:
            if league is None:
                raise
            note = f"{REFUSED}{error}"
            tabs = [{"name": name, "note": note, "sha256": "", "saved_on": _saved_on(path), "path": str(path)}]
        rows += [tab | {"league": league} for tab in tabs]
    shelf.tidy()
    files = pl.DataFrame(rows, SourceFiles.create_empty().schema).sort("name")
    left_out = [
        f"{name} is left out: {note}."
        for name, note in files.drop_nulls("note").select("name", "note").rows()
        if not note.startswith(REFUSED)
    ]
    if not files["layout"].count() and not (sport.finds_leagues and files.height):
        kind = PressboxError if files["rows"].count() else NoFilesError
        raise kind(" ".join([f"There are no {sport.name} files to read in {folder}.", *left_out[:MOST_NAMED]]))
    for line in left_out:
        warn(line)
    return files


def survey(home: Home, sport: Sport) -> Sport:
    """The sport as it is in this home, after a look at whose games its folder holds.

    The first release had users put their own leagues in `nba/`, `ncaa/` and `cfb/`. Those are run as any league of
    one's own is, under the names that they had.
    """
    sport = installed_sports().get(sport.name, sport)
    if home.simulated and sport.finds_leagues:
        _user_folder(home, sport)  # its leagues are the folders that the simulator writes
    if home.source.folder and sport.has("membership") and OWN_LEAGUES in installed_sports():
        mark = sport.lodger_mark(home)
        with suppress(PressboxError, OSError):  # whichever code runs will report it
            names = _plain_teams(sport.folder(home), sport.module("assets").graph.layouts)
            if names and not sport.module("membership").plays_here(names):
                atomic.write_bytes(mark, b"")
            elif sport.has_data(home):
                mark.unlink(missing_ok=True)
    return sport.at(home)


def _plain_teams(folder: Path, layouts: Sequence[Layout]) -> set[str]:
    """The teams in a folder that holds only plain results and odds. Empty for any other."""
    names: set[str] = set()
    for name, path in _visible_files(folder):
        for tab in reading.survey(path, layouts, name):
            if tab.layout == plain.RESULTS.name:
                rows = reading.read(path, plain.RESULTS, name, tab.tab).filter(pl.col("problem").is_null())
                names |= {*pl.concat([rows["home"], rows["away"]]).str.replace(plain.POLL_RANK, "$1")}
            elif tab.layout not in (None, plain.ODDS.name):
                return set()
    return names


def download_feeds(
    home: Home, sport: Sport, layouts: Sequence[Layout], feeds: Sequence[Feed], poll: bool
) -> Iterator[str]:
    """Bring the feeds up to date, and yield warnings.

    A poll asks for current results. It goes on to old seasons and extras only if there are new ones, or once a day.
    """
    if not feeds or home.source.kind != "feeds":
        return
    from shared.data.downloads import refresh  # a folder's home is spared the import of an HTTP client

    folders = {feed: feed.folder(home, sport.name) for feed in feeds}
    day, asked = today(), next(iter(folders.values())).parent / ".asked"

    def signatures() -> list[str]:
        return [_signature(path) for folder in folders.values() for _, path in _visible_files(folder)]

    if poll and asked.exists() and asked.read_text() == str(day):
        before = signatures()
        warnings = [line for feed, folder in folders.items() for line in refresh(feed, folder, layouts, day, poll=True)]
        if signatures() == before:
            yield from warnings
            return
    for feed, folder in folders.items():
        yield from refresh(feed, folder, layouts, day)
    atomic.write_bytes(asked, str(day).encode())


def _user_folder(home: Home, sport: Sport) -> Path:
    folder = sport.folder(home)
    if home.source.kind == "feeds":
        folder.mkdir(parents=True, exist_ok=True)
    elif home.simulated and sport.has("demo") and not (folder / ".finished").exists():
        folder.mkdir(parents=True, exist_ok=True)
        sport.module("demo").write(folder)
        (folder / ".finished").touch()
    return folder


def _visible_files(folder: Path) -> Iterator[tuple[str, Path]]:
    """Leaves out hidden files, and the lock files that Excel keeps beside an open workbook."""
    for path in sorted(folder.rglob("*")):
        within = path.relative_to(folder)
        if path.is_file() and not any(part.startswith((".", "~$")) for part in within.parts):
            yield within.as_posix(), path


def _saved_on(path: Path) -> date:
    return datetime.fromtimestamp(path.stat().st_mtime, EASTERN).date()


def _signature(path: Path) -> str:
    found = path.stat()
    return fingerprint(str(path), found.st_ino, found.st_size, found.st_mtime_ns)


class _Shelf:
    """Puts files in `inputs/`, and remembers in `build/parsed/` what the present ones hold."""

    def __init__(self, home: Home, sport: Sport, layouts: Sequence[Layout]) -> None:
        self.inputs, self.layouts = home / "inputs", layouts
        self.cache = home / "build" / "parsed" / sport.name / code_version(sport.package)
        self.in_use: set[str] = set()

    def add(self, name: str, path: Path, *, downloaded: bool, poll: bool = False) -> list[dict[str, Any]]:
        """The file's rows of `source_files`."""
        check_size(path)
        # Only Pressbox writes a download, so one that looks the same is. Only a poll trusts a user's file as far.
        digest = self._once(_signature(path), lambda: file_hash(path)) if downloaded or poll else file_hash(path)
        key = fingerprint(digest, name)
        tabs = self._once(key, lambda: [tab._asdict() for tab in reading.survey(path, self.layouts, name)])
        kept = self._keep(digest, path, downloaded) if any(tab["layout"] for tab in tabs) else path
        file = {"sha256": digest, "saved_on": _saved_on(path), "path": str(kept)}
        return [tab | file | {"cache": f"{self.cache / key}.{place}.parquet"} for place, tab in enumerate(tabs)]

    def tidy(self) -> None:
        """Forget other versions of the code and of the files. `inputs/` is never pruned: editions point into it."""
        for outdated in set(self.cache.parent.glob("*")) - {self.cache}:
            shutil.rmtree(outdated)
        for path in self.cache.glob("*"):
            if path.name.partition(".")[0] not in self.in_use:
                path.unlink()

    def _once(self, key: str, work: Callable[[], Any]) -> Any:
        self.in_use.add(key)
        path = self.cache / f"{key}.json"
        if not path.exists():
            atomic.write_bytes(path, json.dumps(work()).encode())
        return json.loads(path.read_bytes())

    def _keep(self, digest: str, path: Path, downloaded: bool) -> Path:
        """A user's file as it is. A feed's text is gzipped, as there is a new version each day."""
        whole, packed = self.inputs / digest, self.inputs / f"{digest}.gz"
        if kept := next(filter(Path.exists, (whole, packed)), None):
            return kept
        content = path.read_bytes()
        if hashlib.sha256(content).hexdigest() != digest:
            raise PressboxError(f"{path} changed while it was being read. Run again.")
        if downloaded and not content.startswith((b"PAR1", b"PK", b"\x1f\x8b")):
            atomic.write_bytes(packed, gzip.compress(content, compresslevel=6, mtime=0))
            return packed
        atomic.write_bytes(whole, content)
        return whole
