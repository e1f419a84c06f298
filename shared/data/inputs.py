"""Finds a sport's files, and keeps a copy of each by content, since feeds rewrite theirs."""

import hashlib
import shutil
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path

import polars as pl

from shared import atomic
from shared.data.feeds import Feed, refresh
from shared.data.layouts import Layout
from shared.data.reading import recognise
from shared.data.sheets import check_size
from shared.data.tables import SourceFiles
from shared.errors import PressboxError
from shared.fingerprints import code_version, fingerprint
from shared.home import EASTERN, Home, today
from shared.sport import Sport


def source_files(
    home: Home,
    sport: Sport,
    layouts: Sequence[Layout],
    feeds: Sequence[Feed],
    *,
    download: bool,
    warn: Callable[[str], None],
) -> pl.DataFrame:
    if home.source.kind == "feeds":
        folders = {f"{feed.name}/": feed.folder(home, sport.name) for feed in feeds}
        for feed in feeds if download else ():
            for warning in refresh(feed, feed.folder(home, sport.name), layouts, today()):
                warn(warning)
        folders["inbox/"] = home / "inbox" / sport.name
        folders["inbox/"].mkdir(parents=True, exist_ok=True)
    else:
        folders = {"": _own_folder(home, sport)}
    cache = home / "build" / "parsed" / sport.name / code_version(sport.package)
    for outdated in set(cache.parent.glob("*")) - {cache}:
        shutil.rmtree(outdated)
    rows = [
        _keep(home, cache, path, prefix + path.relative_to(folder).as_posix(), layouts)
        for prefix, folder in folders.items()
        for path in _visible_files(folder)
    ]
    files = pl.DataFrame(rows, SourceFiles.create_empty().schema, orient="row").sort("name")
    for name in files.filter(pl.col("layout").is_null())["name"]:
        warn(f"{name} has no layout that Pressbox knows, and is left out.")
    if not files["layout"].count():
        raise PressboxError(f"There are no {sport.name} files to read in {' or '.join(map(str, folders.values()))}.")
    return files


def _own_folder(home: Home, sport: Sport) -> Path:
    if home.source.folder:
        return Path(home.source.folder) / sport.name
    folder = home / "simulated" / sport.name
    finished = folder / ".finished"
    if not finished.exists() and sport.has("demo"):
        folder.mkdir(parents=True, exist_ok=True)
        sport.module("demo").write(folder)
        finished.touch()
    return folder


def _visible_files(folder: Path) -> list[Path]:
    """Leaves out hidden files, and the lock files that Excel keeps beside an open workbook."""
    paths = (path for path in folder.rglob("*") if path.is_file())
    return [path for path in paths if not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)]


def _keep(home: Home, cache: Path, path: Path, name: str, layouts: Sequence[Layout]) -> tuple[object, ...]:
    check_size(path)
    content = path.read_bytes()
    digest = hashlib.sha256(content).hexdigest()
    kept = home / "inputs" / digest
    known = cache / fingerprint(digest, name)
    if not known.exists():
        layout = recognise(path, layouts, name)
        atomic.write_bytes(known, layout.name.encode() if layout else b"")
    layout_name = known.read_bytes().decode() or None
    if layout_name and not kept.exists():
        atomic.write_bytes(kept, content)
    saved_on = datetime.fromtimestamp(path.stat().st_mtime, EASTERN).date()
    return name, layout_name, digest, saved_on, f"{known}.parquet", str(kept if layout_name else path)
