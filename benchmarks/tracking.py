"""What it costs to log a sweep to MLflow.

    python benchmarks/tracking.py [ARMS]

The same results are logged to the embedded database, and then to a copy of it that is named in
MLFLOW_TRACKING_URI, which goes through MLflow's client. Times are CPU seconds, after the analysis.
"""

import contextlib
import io
import os
import shutil
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import headstart
from headstart.store.tracking import Index, database_uri
from headstart.store.tracking_update import Update


def seconds(results, folder):
    with Index(folder) as index, TemporaryDirectory() as files:
        start = time.process_time()
        Update(index, results, [results.manifest]).apply("", Path(files), "")
        return time.process_time() - start


if __name__ == "__main__":
    pairs = int(sys.argv[1]) // 2 if sys.argv[1:] else 500
    words = ["domain=gridworld", "transfer_method=q_reuse", "target.episodes=100", "replicates=2"]
    words += ["learner.epsilon=" + ",".join(str(i / pairs) for i in range(pairs))]
    os.environ.pop("MLFLOW_TRACKING_URI", None)
    with TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        words += [f"output_dir={folder}", f"plot_dir={folder}", "figures=false", "tracking=false"]
        with contextlib.redirect_stdout(io.StringIO()):
            results = headstart.run(words)
        with Index(folder):
            copy = shutil.copy(folder / "mlflow.db", folder / "copy.db")
        embedded = seconds(results, folder)
        os.environ["MLFLOW_TRACKING_URI"] = database_uri(copy)
        client = seconds(results, folder)
    print(f"{len(results.arms)} arms: embedded {embedded:.2f} s, client {client:.2f} s")
    print(f"embedded / client: {embedded / client:.2f}")
