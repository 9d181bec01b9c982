"""Importing 1,000 runs of 10,000 points, against the time that pandas takes to read them.

python benchmarks/importing.py
"""

import contextlib
import io
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from headstart.commands.importing import import_logs

ARMS, SEEDS, POINTS, ROUNDS = 4, 250, 10_000, 2


def seconds(work):
    start = time.perf_counter()
    with contextlib.redirect_stdout(io.StringIO()):
        work()
    return time.perf_counter() - start


with TemporaryDirectory() as folder:
    rng, paths = np.random.default_rng(0), []
    for arm, seed in np.ndindex(ARMS, SEEDS):
        steps = rng.integers(50, 150, POINTS).cumsum()
        values = rng.normal(100 * (1 - np.exp(-steps * (1 + arm) / 3e5)), 10)
        rows = "\n".join(map("{},{}".format, steps.tolist(), values.tolist()))
        paths.append(Path(folder) / f"arm{arm}_{seed}.csv")
        paths[-1].write_text(f"step,return\n{rows}\n")

    def importing(label, turn, *words):
        places = [f"{kind}_dir={folder}/{label}{turn}/{kind}" for kind in ("output", "plot")]
        question = ["baseline=arm0", "threshold.value=80", "threshold.window=100"]
        import_logs(f"{folder}/{{arm}}_{{replicate}}.csv", [*question, *places, *words])

    ways = {
        "pandas.read_csv": lambda turn: [pd.read_csv(path) for path in paths],
        "import": lambda turn: importing("a", turn, "figures=false", "tracking=false"),
        "import, with figures and MLflow": lambda turn: importing("b", turn),
    }
    times = [[seconds(lambda w=way, t=t: w(t)) for way in ways.values()] for t in range(ROUNDS)]
    least = np.min(times, axis=0)
    for name, time_taken in zip(ways, least, strict=True):
        print(f"{name:<32} {time_taken:6.2f} s {time_taken / least[0]:5.2f}×")
