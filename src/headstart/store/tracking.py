"""MLflow, as an index of the result files: an experiment for each name, a run for each arm."""

import logging
import os
import re
import socket
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any, NoReturn, Self

import numpy as np
import yaml
from filelock import FileLock

from headstart.analysis.curves import mean_curve
from headstart.analysis.manifest import ArmInfo, Manifest
from headstart.analysis.results import Results
from headstart.core.fingerprint import digest
from headstart.core.records import flatten

ENVIRONMENT = {
    # Nothing leaves the machine unless the user asks. MLflow reads these when it is imported.
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_MODEL_CATALOG_URI": "",
    "MLFLOW_DISABLE_AGENT_HINT": "true",
    # By default an unreachable server is retried for minutes.
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "2",
    "MLFLOW_HTTP_REQUEST_BACKOFF_FACTOR": "1",
    "MLFLOW_HTTP_REQUEST_TIMEOUT": "20",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",  # or the UI starts a dozen idle processes
}
CURVE_POINTS = 100
ARMS_WITH_FILES = 30  # the figures are the same for all arms, so a large sweep stores few copies
TAG = "headstart.arm"


def server() -> str | None:
    return os.environ.get("MLFLOW_TRACKING_URI") or None


def database_uri(path: Path) -> str:
    from sqlalchemy import URL

    return URL.create("sqlite", database=str(path)).render_as_string()


class Index:
    """Open it with `with`. One process at a time does, since MLflow's set-up takes no lock."""

    def __init__(self, folder: Path) -> None:
        self.database, self.artifacts = folder / "mlflow.db", folder / "artifacts"
        self.lock = FileLock(folder / "mlflow.lock")

    def __enter__(self) -> Self:
        for name, value in ENVIRONMENT.items():
            os.environ.setdefault(name, value)
        import mlflow

        for library in ("mlflow", "alembic"):
            logging.getLogger(library).setLevel(logging.WARNING)
        logging.getLogger("urllib3").setLevel(logging.ERROR)
        with self.lock:
            if not server():
                self._prepare_database()
            self.client = mlflow.MlflowClient(server() or database_uri(self.database))
            self.lock.acquire()  # held until __exit__, but only if nothing above has failed
        return self

    def __exit__(self, *_: object) -> None:
        if not server():  # an open connection would outlive the deletion of the database
            self.client._tracking_client.store.engine.dispose()
        self.lock.release()

    def _prepare_database(self) -> None:
        from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore

        if not self.database.exists():
            # Made aside, because a database that is killed half-made never opens again.
            with TemporaryDirectory(dir=self.database.parent, prefix=".") as scratch:
                fresh = Path(scratch) / self.database.name
                SqlAlchemyStore(database_uri(fresh), self.artifacts.as_uri()).engine.dispose()
                fresh.replace(self.database)
        # MLflow stores absolute paths, which go stale when the folder is moved.
        with closing(sqlite3.connect(self.database, timeout=30)) as connection, connection:
            query = "SELECT artifact_location FROM experiments WHERE experiment_id = 0"
            old, new = (
                connection.execute(query).fetchone()[0].removesuffix("/0"),
                self.artifacts.as_uri(),
            )
            if old != new:
                for table, column in (
                    ("experiments", "artifact_location"),
                    ("runs", "artifact_uri"),
                ):
                    update = f"UPDATE {table} SET {column} = replace({column}, ?, ?)"
                    connection.execute(update, (old, new))

    def experiment_id(self, name: str) -> str | None:
        found = self.client.get_experiment_by_name(name)
        return found.experiment_id if found and found.lifecycle_stage == "active" else None

    def lacks(self, manifest: Manifest) -> bool:
        """Whether an arm was never logged. What the user has deleted does not count."""
        found = self.client.get_experiment_by_name(manifest.name)
        if found is None or found.lifecycle_stage != "active":
            return found is None
        logged = self._logged(found.experiment_id, deleted_too=True)
        return any(
            logged.get(_tag(manifest, arm), (0,))[0] < arm.replicates for arm in manifest.arms
        )

    def add(self, results: Results, files: list[Path]) -> None:
        found = self.client.get_experiment_by_name(results.name)
        if found is None:
            location = None if server() else (self.artifacts / digest(results.name)).as_uri()
            experiment = self.client.create_experiment(results.name, location)
        else:
            experiment = found.experiment_id
            if found.lifecycle_stage != "active":  # a deleted experiment still blocks its name
                self.client.restore_experiment(experiment)
        logged = self._logged(experiment, deleted_too=False)
        summary = results.summary.to_dict("records")
        for position, (arm, row) in enumerate(zip(results.arms, summary, strict=True)):
            replicates, run = logged.get(_tag(results.manifest, arm), (0, None))
            if replicates != row["replicates"]:
                if run:  # it was logged while some replicates were missing
                    self.client.delete_run(run)
                self._log(
                    experiment, results, arm, row, files if position < ARMS_WITH_FILES else []
                )

    def _logged(self, experiment: str, deleted_too: bool) -> dict[str, tuple[int, str]]:
        """The replicates and the run id of each logged arm."""
        from mlflow.entities import ViewType

        view = ViewType.ALL if deleted_too else ViewType.ACTIVE_ONLY
        search = partial(self.client.search_runs, [experiment], f"tags.`{TAG}` != ''", view)
        runs = list(page := search())
        while page.token:
            runs += (page := search(page_token=page.token))
        logged = {}
        for run in reversed(runs):
            if run.info.status == "FINISHED":
                logged[run.data.tags[TAG]] = int(run.data.metrics["replicates"]), run.info.run_id
        return logged

    def _log(
        self,
        experiment: str,
        results: Results,
        arm: ArmInfo,
        row: dict[Any, Any],
        files: list[Path],
    ) -> None:
        from mlflow.entities import Metric, Param

        made = results.manifest.provenance
        tags = {f"version.{name}": version for name, version in made["versions"].items()} | {
            TAG: _tag(results.manifest, arm),
            "headstart.host": socket.gethostname(),
            "headstart.key": arm.key,
            "headstart.baseline": arm.baseline,
            "mlflow.source.name": f"headstart {made['command']}"[:4000],
            "mlflow.source.git.commit": made["commit"] or "unknown",
        }
        run = self.client.create_run(experiment, tags=tags, run_name=arm.label).info
        settings = flatten({k: v for k, v in arm.config.items() if k != "choices"}) | arm.columns
        params = {
            re.sub(r"[^\w. -]", "_", key): str(value)[:6000] for key, value in settings.items()
        }
        points = [
            (name, value, 0)
            for name, value in row.items()
            if name not in arm.columns.keys() - {"replicates"} and isinstance(value, int | float)
        ]
        curve = mean_curve(results.curves[arm.label].values(), arm.scoring, CURVE_POINTS)
        axis = "steps" if arm.scoring.in_steps else "episode"
        points += [
            (f"performance_by_{axis}", y, x) for x, y in zip(curve.x, curve.mean, strict=True)
        ]
        self.client.log_batch(
            run.run_id,
            metrics=[
                Metric(k, float(v), run.start_time, int(x)) for k, v, x in points if np.isfinite(v)
            ],
            params=[Param(key, value) for key, value in params.items()],
        )
        config = yaml.safe_dump(arm.config, allow_unicode=True, sort_keys=False)
        self.client.log_text(run.run_id, config, "config.yaml")
        for file in files:
            self.client.log_artifact(run.run_id, str(file))
        self.client.set_terminated(run.run_id)


@contextmanager
def warming_up(folder: Path) -> Iterator[None]:
    """Meanwhile, import MLflow and make its database, which takes seconds."""

    def open_index() -> None:
        with suppress(Exception), Index(folder):  # a failure is reported when it comes to logging
            pass

    thread = Thread(target=open_index, daemon=True)  # so that Ctrl-C does not wait for it
    thread.start()
    yield
    thread.join()


def _tag(manifest: Manifest, arm: ArmInfo) -> str:
    return digest(manifest.id, arm.label)


def link(address: str, experiment: str) -> str:
    """Without `workflowType`, MLflow opens on its page for language models."""
    return f"{address.rstrip('/')}/#/experiments/{experiment}/runs?workflowType=machine_learning"


def serve(folder: Path, port: int) -> NoReturn:
    """Become MLflow's server for the embedded database, on loopback."""
    uri = server() or database_uri(folder / "mlflow.db")
    command = [sys.executable, "-m", "mlflow", "server", "--backend-store-uri", uri]
    command += ["--host", "127.0.0.1", "--port", str(port), "--workers", "1"]
    command += [
        "--artifacts-destination",
        str(folder / "artifacts"),
        "--uvicorn-opts",
        "--log-level warning",
    ]
    sys.stdout.flush()
    os.execve(sys.executable, command, ENVIRONMENT | dict(os.environ))
