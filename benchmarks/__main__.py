"""`python -m benchmarks --data DIR [PART...]` prints the tables of README.md."""

import argparse
import platform
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks import commands, growth, kernels, release

PARTS = ["release", "commands", "kernels", "growth"]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; by default all")
parser.add_argument("--data", type=Path, required=True, help="real history for the four sports")
parser.add_argument("--release", type=Path, metavar="PYTHON", help="one with another release; `release` needs it")
parser.add_argument("--home", type=Path, help="a new folder in which to keep the home that `commands` builds")
parser.add_argument("--grow", action="append", metavar="SPORT", help="limit `growth` to this sport")
arguments = parser.parse_args()
if unknown := set(arguments.parts) - set(PARTS):
    parser.error(f"unknown part {unknown.pop()}")

memory = psutil.virtual_memory().total / 2**30
print(f"{psutil.cpu_count()} cores ({platform.machine()}), {memory:.0f} GiB, Python {platform.python_version()}")
with TemporaryDirectory() as name:
    scratch, parts = Path(name), arguments.parts or PARTS
    home = (arguments.home or scratch / "home").resolve()
    if "release" in parts and arguments.release:
        release.run(arguments.data.resolve(), arguments.release.absolute(), scratch)
    if "commands" in parts:
        commands.run(arguments.data.resolve(), home, scratch)
    if "kernels" in parts:
        kernels.run(arguments.data.resolve(), home)
    if "growth" in parts:
        growth.run(scratch, arguments.grow or ["nba", "tennis", "ncaa", "cfb"])
