"""What a result was made with."""

import platform
import subprocess
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

LIBRARIES = ("headstart", "numpy", "numba", "scipy", "scikit-learn", "hydra-core", "mlflow")


@cache
def provenance() -> dict[str, Any]:
    versions = {"python": platform.python_version()} | {name: version(name) for name in LIBRARIES}
    return {"versions": versions, "commit": _commit(Path.cwd()) or _commit(Path(__file__).parent)}


def _commit(folder: Path) -> str | None:
    """The commit checked out in a folder, marked if tracked files have changed since."""
    command = ["git", "describe", "--always", "--abbrev=40", "--dirty", "--exclude=*"]
    try:
        found = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    return found.stdout.strip()
