"""Results of pure functions, kept from run to run, so that finished seasons are not worked through again."""

import pickle
import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from itertools import accumulate
from pathlib import Path
from typing import Any, TypeVar

import cloudpickle
import polars as pl

from shared import atomic
from shared.fingerprints import code_version, frame_hash
from shared.home import Home
from shared.sport import Sport

Result = TypeVar("Result")
MOST_BYTES = 200_000_000
HOUR, MONTH = 3600, 30 * 86_400
_folder: ContextVar[Path | None] = ContextVar("folder", default=None)


def remembered(function: Callable[..., Result], *arguments: Any) -> Result:
    """Call a module's pure function, unless a run of the same code has called it with equal arguments."""
    if (folder := _folder.get()) is None:
        return function(*arguments)
    import joblib  # look-ups have no time for it

    key = joblib.hash([function.__module__, function.__qualname__, _content(arguments)])
    return kept(folder / key, lambda: function(*arguments))


def memo_folder(home: Home, sport: Sport) -> Path:
    return home / "build" / sport.name / "memos" / code_version(sport.package)


def kept(path: Path, make: Callable[[], Result]) -> Result:
    import pyarrow as pa

    with suppress(OSError, EOFError, pickle.UnpicklingError), pa.input_stream(path, "zstd") as packed:
        result = pickle.loads(packed.read())
        path.touch()
        return result
    result = make()
    with atomic.replacing(path) as scratch, pa.output_stream(scratch, "zstd") as packed:
        packed.write(cloudpickle.dumps(result))
    return result


@contextmanager
def remembering(folder: Path) -> Iterator[None]:
    token = _folder.set(folder)
    try:
        yield
    finally:
        _folder.reset(token)


def forget_oldest(folder: Path) -> None:
    """Other versions of the code, what has gone unused for a month, and all but the last hour's past a size."""
    for version in set(folder.parent.glob("*")) - {folder}:
        shutil.rmtree(version)
    newest_first = sorted(folder.glob("*"), key=_age)
    for path, size in zip(newest_first, accumulate(path.stat().st_size for path in newest_first), strict=True):
        if _age(path) > (HOUR if size > MOST_BYTES else MONTH):
            path.unlink()


def _age(path: Path) -> float:
    return time.time() - path.stat().st_mtime


def _content(value: Any) -> Any:
    """Equal frames can pickle differently, so they stand in as their hashes."""
    if isinstance(value, pl.DataFrame | pl.Series):
        return frame_hash(pl.DataFrame(value))
    if isinstance(value, Mapping):
        return {key: _content(part) for key, part in value.items()}
    return [_content(part) for part in value] if isinstance(value, list | tuple) else value
