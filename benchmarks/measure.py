"""Wall time and peak memory of a command and all its children."""

import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

import psutil


@dataclass(frozen=True)
class Measure:
    seconds: float
    gigabytes: float
    output: str


def python(*arguments: object, folder: Path | None = None, program: Path | None = None) -> Measure:
    with TemporaryFile("w+") as output:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(
            [program or sys.executable, *map(str, arguments)], cwd=folder, stdout=output, stderr=subprocess.STDOUT
        )
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(one.memory_info().rss for one in [process, *process.children(recursive=True)]))
            time.sleep(0.01 if time.perf_counter() - started < 2 else 0.2)
        seconds = time.perf_counter() - started
        output.seek(0)
        text = output.read()
    if process.returncode:
        raise RuntimeError(f"{arguments} failed:\n{text[-3000:]}")
    return Measure(seconds, peak / 1e9, text)


def pressbox(*arguments: object, folder: Path | None = None, program: Path | None = None) -> Measure:
    return python("-m", "shared.cli", *arguments, folder=folder, program=program)


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))
