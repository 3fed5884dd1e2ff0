"""Starting this project's modules in processes of their own."""

import os
import sys
from pathlib import Path

_ROOT = Path(__file__).parent.parent


def command(module: str, *arguments: object) -> list[str]:
    # -P keeps a folder named `zoo` or `bench` in the user's directory from standing in for ours.
    return [sys.executable, "-P", "-m", module, *map(str, arguments)]


def environment(**changes: str) -> dict[str, str]:
    """The child finds the same copy of the project as this process, installed or not."""
    paths = [str(_ROOT), *filter(None, [os.environ.get("PYTHONPATH")])]
    return {**os.environ, "PYTHONPATH": os.pathsep.join(paths), **changes}


def last_words(log: str, status: int | None) -> str:
    """Why a child failed, from its exit status and the end of its standard error."""
    if status is not None and status < 0:
        return f"The process was ended by signal {-status}."
    lines = [line for line in log.splitlines() if line.strip()]
    return lines[-1].removeprefix("Error: ")[:500] if lines else f"It exited with status {status}."
