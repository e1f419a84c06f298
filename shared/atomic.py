"""Writes that a crash or a full disk cannot leave half done."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4


@contextmanager
def replacing(path: Path, scratch: Path | None = None) -> Iterator[Path]:
    """Yield a scratch path, which takes the place of `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = scratch or path.with_name(f".{uuid4().hex}.partial")
    try:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def setting_up(*stores: Path) -> Iterator[None]:
    """For a library that creates its stores when first opened: one process at a time, and afresh if one was killed."""
    from filelock import FileLock  # it imports asyncio, which `--help` has no time for

    folder = stores[0].parent
    folder.mkdir(parents=True, exist_ok=True)
    unfinished = folder / "setup.unfinished"
    with FileLock(folder / "setup.lock"):
        for store in filter(Path.exists, stores if unfinished.exists() else ()):
            shutil.rmtree(store) if store.is_dir() else store.unlink()
        if not any(store.exists() for store in stores):
            unfinished.touch()
        yield
        unfinished.unlink(missing_ok=True)


def write_bytes(path: Path, content: bytes) -> None:
    """Replace a file, unless it already holds this content."""
    if not (path.is_file() and path.read_bytes() == content):
        with replacing(path) as scratch:
            scratch.write_bytes(content)
