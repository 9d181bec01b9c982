"""Where the time of each shipped study goes, when all are run from nothing.

    python benchmarks/studies.py [FOLDER]

It does what `make reproduce` does, in a temporary folder or the one given, and with nothing
compiled. `other` is all but learning: start-up, planning, analysis, figures and MLflow. Compiling
is a part of learning's time, and takes one thread while the others learn.
"""

import os
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from headstart.config.composer import Composer


def timed(study, folder):
    """The seconds in all, of learning, of compiling within that, and of the rest."""
    command = [sys.executable, "-m", "headstart", f"study={study}"]
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder / "compiled")}
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
    total = time.perf_counter() - start
    log = max(folder.glob("outputs/hydra/*/headstart.log")).read_text()
    learning, compiling = (
        sum(map(float, re.findall(rf"([\d.]+) s {activity}", log)))
        for activity in ("learning", "compiling")
    )
    return total, learning, compiling, total - learning


def main(folder):
    print(f"{'seconds':<26}   total learning compiling   other  other, %  with compiling, %")
    rows = []
    for study in Composer().options("study"):
        total, *_, compiling, other = seconds = timed(study, folder)
        rows.append((*seconds, 100 * other / total, 100 * (other + compiling) / total))
        show(study, rows[-1])
    show("median", map(statistics.median, zip(*rows, strict=True)))
    total, *_, compiling, other = seconds = [sum(row[i] for row in rows) for i in range(4)]
    show("all", (*seconds, 100 * other / total, 100 * (other + compiling) / total))


def show(name, values):
    print(
        f"{name:<26}" + "{:8.0f}{:9.0f}{:10.0f}{:8.1f}{:10.0f}{:19.0f}".format(*values), flush=True
    )


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch).resolve())
