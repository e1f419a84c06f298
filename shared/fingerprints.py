"""Content hashes, which decide what work can be skipped."""

import hashlib
import sys
from functools import cache
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

import polars as pl

NUMERICAL_LIBRARIES = ("numpy", "polars", "scikit-learn", "scipy", "statsmodels")
PRESENTATION = {"cli", "cli.py", "site"}


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def frame_hash(frame: pl.DataFrame) -> str:
    rows = frame.hash_rows().to_numpy().tobytes() if frame.width else b""
    return fingerprint(frame.schema, hashlib.sha256(rows).hexdigest())


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def code_version(package: str) -> str:
    """Changes with any code that could change a sport's tables."""
    roots = [Path(import_module(name).__path__[0]) for name in ("shared", package)]
    sources = [
        file_hash(path)
        for root in roots
        for path in sorted(root.rglob("*"))
        if path.is_file() and not {"__pycache__", *PRESENTATION} & set(path.relative_to(root).parts)
    ]
    return fingerprint(sources, sys.version_info[:2], [version(library) for library in NUMERICAL_LIBRARIES])
