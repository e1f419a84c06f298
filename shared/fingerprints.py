"""Content hashes, which decide what work can be skipped."""

import ast
import hashlib
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.metadata import PackageNotFoundError, version
from importlib.util import cache_from_source
from pathlib import Path

import polars as pl

from shared import atomic

NUMERICAL_LIBRARIES = ("numpy", "polars", "scikit-learn", "scipy", "statsmodels", "xgboost", "xgboost-cpu", "keras")
NOT_LOGIC = {"__pycache__", "api", "api.py", "cli", "cli.py", "site", "site.py"}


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
    """Changes with any code or library that could change a sport's tables, and not with comments or layout."""
    libraries = [_installed(library) for library in NUMERICAL_LIBRARIES]
    return fingerprint([_logic_version(name) for name in ("shared", package)], sys.version_info[:2], libraries)


def _logic_version(package: str) -> str:
    """Parsing takes half a second, so the answer is kept beside the bytecode."""
    root = Path(import_module(package).__path__[0])
    found = (path for path in sorted(root.rglob("*")) if path.is_file())
    files = {path: file_hash(path) for path in found if not NOT_LOGIC & set(path.relative_to(root).parts)}
    note = Path(cache_from_source(str(root / "logic.py"))).with_suffix(".version")
    text = fingerprint(*files.values())
    with suppress(OSError):
        if (noted := note.read_text()).startswith(text):
            return noted.removeprefix(text)
    logic = fingerprint([_logic_hash(path) if path.suffix == ".py" else digest for path, digest in files.items()])
    with suppress(OSError):
        atomic.write_bytes(note, (text + logic).encode())
    return logic


def _logic_hash(path: Path) -> str:
    tree = ast.parse(path.read_bytes())
    blocks: list = [tree]
    for block in blocks:
        block.body = [line for line in block.body if not _is_docstring(line)]
        blocks += (line for line in block.body if isinstance(line, ast.ClassDef | ast.FunctionDef))
    return fingerprint(ast.dump(tree))


def _is_docstring(line: ast.stmt) -> bool:
    return isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant)


def _installed(library: str) -> str | None:
    with suppress(PackageNotFoundError):
        return version(library)
    return None
