"""Keeps a folder of the site up to date, making only the parts whose inputs have changed."""

import json
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from shared import atomic
from shared.fingerprints import fingerprint

Files = Iterable[tuple[str, str | bytes]]
LEDGER = ".parts.json"


@dataclass(frozen=True)
class Part:
    inputs: object
    """Everything that its files depend on."""
    make: Callable[[], Files]


def version(folder: Path) -> str:
    """Begins with its design. Empty if the folder is missing or half made."""
    return _ledger(folder)["version"] or ""


def update(folder: Path, design: str, inputs: object, parts: Callable[[], Iterable[Part]]) -> None:
    """With the same `inputs` as last time, not even the list of parts is made. Files of no part are deleted."""
    before, current = _ledger(folder), f"{design} {fingerprint(inputs)}"
    if before["version"] == current:
        return
    found = set()
    for place, _, names in os.walk(folder):
        within = Path(place).relative_to(folder).as_posix()
        found |= {f"{within}/{name}".removeprefix("./") for name in names}
    wanted = {fingerprint(design, part.inputs): part for part in parts()}
    kept = {key: names for key, names in before["parts"].items() if key in wanted and found.issuperset(names)}
    _note(folder, None, kept)  # so that nothing half made passes for whole after a crash
    made = {key: kept[key] if key in kept else write(folder, part.make()) for key, part in wanted.items()}
    for name in found.difference([LEDGER], *made.values()):
        (folder / name).unlink()
    _note(folder, current, made)


def write(folder: Path, files: Files) -> list[str]:
    """Leaves alone what is already right, so that a copy to a host has little to send."""
    names, folders = [], set()
    for name, content in files:
        if (within := name.rpartition("/")[0]) not in folders:
            (folder / within).mkdir(parents=True, exist_ok=True)
            folders.add(within)
        data = content.encode() if isinstance(content, str) else content
        # Opened once, and not emptied first, at which some file systems stop to flush.
        with open(
            f"{folder}/{name}", "rb+", opener=lambda path, flags: os.open(path, flags | os.O_CREAT, 0o666)
        ) as file:
            if (old := file.read()) != data:
                file.seek(0)
                file.write(data)
                if len(old) > len(data):
                    file.truncate()
        names.append(name)
    return names


def _ledger(folder: Path) -> dict:
    return json.loads((folder / LEDGER).read_bytes()) if (folder / LEDGER).exists() else {"version": None, "parts": {}}


def _note(folder: Path, version: str | None, parts: dict[str, list[str]]) -> None:
    atomic.write_bytes(folder / LEDGER, json.dumps({"version": version, "parts": parts}).encode())
