"""Runs a command in the project's locked environment, which it sets up first: `python bootstrap.py pressbox demo`.

It needs only Python and pip. With uv installed, `uv run COMMAND` does the same.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parent
TOOLS = PROJECT / ".uv"


def find_uv() -> str | None:
    return shutil.which("uv", path=os.pathsep.join([str(TOOLS / "bin"), os.environ.get("PATH", "")]))


if not find_uv():
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--target", TOOLS, "uv"], check=True)
command = [str(find_uv()), "run", "--frozen", "--compile-bytecode", "--project", str(PROJECT), *sys.argv[1:]]
if os.name == "nt":
    sys.exit(subprocess.call(command))
os.execv(command[0], command)  # so that Ctrl-C and SIGTERM reach the command
