"""The connection to MLflow: to the database in the output folder, or to the user's own server."""

import logging
import os
import re
import uuid
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any, NamedTuple, Self

from filelock import FileLock

from headstart.core.fingerprint import digest
from headstart.store.files import atomic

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
NAME = "mlflow.runName"


def database_uri(path: Path) -> str:
    from sqlalchemy import URL

    return URL.create("sqlite", database=str(path)).render_as_string()


class Run(NamedTuple):
    """A run to be created. It takes no time: it ends when it starts."""

    time: int  # in milliseconds since 1970
    status: str
    params: dict[str, str]
    points: list[tuple[str, float, int]]  # metric, finite value and step, in order of step
    tags: dict[str, str]


class Index:
    """MLflow for one output folder. Open it with `with`, which waits for other processes."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.artifacts = folder, folder / "artifacts"
        self.uri = os.environ.get("MLFLOW_TRACKING_URI", "")
        self.embedded = not self.uri
        self.is_database = self.embedded or self.uri.startswith(
            ("sqlite", "postgresql", "mysql", "mssql")
        )
        self._lock = FileLock(folder / "mlflow.lock")

    def __enter__(self) -> Self:
        for name, value in ENVIRONMENT.items():
            os.environ.setdefault(name, value)
        with self._lock:
            import mlflow

            for library in ("mlflow", "alembic"):
                logging.getLogger(library).setLevel(logging.WARNING)
            logging.getLogger("urllib3").setLevel(logging.ERROR)
            if self.embedded:
                self.uri = self._embedded_database()
            self.client = mlflow.MlflowClient(self.uri)
            if self.is_database:
                self._engine = self.client._tracking_client.store.engine
                self._follow_move()
            self.folder_id = self._folder_id()
            self._lock.acquire()  # held until __exit__, but only if nothing above has failed
        return self

    def __exit__(self, *_: object) -> None:
        if self.is_database:  # an open connection would outlive the deletion of the database
            self._engine.dispose()
        self._lock.release()

    def open_experiment(self, name: str) -> Any:
        """The experiment with this name, created or restored if need be."""
        found = self.client.get_experiment_by_name(name)
        if found is None:
            # A server keeps artifacts itself. A database would put them in the working folder.
            location = (self.artifacts / digest(name)).as_uri() if self.is_database else None
            return self.client.get_experiment(self.client.create_experiment(name, location))
        if found.lifecycle_stage != "active":  # a deleted experiment still blocks its name
            self.client.restore_experiment(found.experiment_id)
        return found

    def runs(self, experiment: str, query: str = "") -> list[Any]:
        """An experiment's live runs, newest first."""
        return _all_pages(self.client.search_runs, experiment_ids=[experiment], filter_string=query)

    def log(
        self,
        run: str,
        time: int,
        points: Iterable[tuple[str, float, int]] = (),
        params: dict[str, str] | None = None,
        tags: dict[str, str] | None = None,
    ) -> None:
        from mlflow.entities import Metric, Param, RunTag

        self.client.log_batch(
            run,
            [Metric(key, value, time, step) for key, value, step in points],
            [Param(*pair) for pair in (params or {}).items()],
            [RunTag(*pair) for pair in (tags or {}).items()],
            synchronous=True,
        )

    def create_runs(self, experiment: Any, runs: list[Run]) -> list[str]:
        """Return where each keeps its artifacts."""
        if self.embedded:
            return self._insert_runs(experiment, runs)
        locations = []
        for run in runs:
            info = self.client.create_run(experiment.experiment_id, run.time, run.tags).info
            self.log(info.run_id, run.time, run.points, run.params)
            self.client.set_terminated(info.run_id, run.status, end_time=run.time)
            locations.append(info.artifact_uri)
        return locations

    def _insert_runs(self, experiment: Any, runs: list[Run]) -> list[str]:
        """In one transaction. MLflow's calls take six for each run, and are many times slower."""
        from mlflow.store.tracking.dbmodels import models

        rows: dict[Any, list[dict[str, Any]]] = defaultdict(list)
        for run in runs:
            owner = {"run_uuid": (run_id := uuid.uuid4().hex)}
            rows[models.SqlRun].append(
                owner
                | {"experiment_id": int(experiment.experiment_id), "name": run.tags[NAME]}
                | {"start_time": run.time, "end_time": run.time, "status": run.status}
                | {"artifact_uri": f"{experiment.artifact_location}/{run_id}/artifacts"}
                | {"user_id": "unknown"}
            )
            for model, pairs in ((models.SqlParam, run.params), (models.SqlTag, run.tags)):
                rows[model] += [owner | {"key": key, "value": text} for key, text in pairs.items()]
            points = [
                owner | {"key": key, "value": value, "step": step, "timestamp": run.time}
                for key, value, step in run.points
            ]
            rows[models.SqlMetric] += points
            rows[models.SqlLatestMetric] += {point["key"]: point for point in points}.values()
        with self._engine.begin() as connection:
            for model, values in rows.items():
                connection.execute(model.__table__.insert(), values)
        return [row["artifact_uri"] for row in rows[models.SqlRun]]

    def repository(self, location: str) -> Any:
        """A run's artifacts. Unlike the client, this can also delete them."""
        from mlflow.store.artifact.artifact_repository_registry import get_artifact_repository

        return get_artifact_repository(location, tracking_uri=self.uri)

    def erase_history(self, run: str, metrics: tuple[str, ...]) -> None:
        """MLflow has no call for this, so on a server the earlier points stay."""
        from sqlalchemy import column, table

        if self.is_database:
            with self._engine.begin() as connection:
                for name in ("metrics", "latest_metrics"):
                    rows = table(name, column("run_uuid"), column("key"))
                    chosen = (rows.c["run_uuid"] == run) & rows.c["key"].in_(metrics)
                    connection.execute(rows.delete().where(chosen))

    def _embedded_database(self) -> str:
        from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore

        database = self.folder / "mlflow.db"
        if not database.exists():
            # Made aside, because a database that is killed half-made never opens again.
            with TemporaryDirectory(dir=self.folder, prefix=".") as scratch:
                fresh = Path(scratch) / database.name
                SqlAlchemyStore(database_uri(fresh), self.artifacts.as_uri()).engine.dispose()
                fresh.replace(database)
        return database_uri(database)

    def _follow_move(self) -> None:
        """MLflow stores absolute paths to artifacts, and has no call that changes them."""
        from mlflow.entities import ViewType
        from mlflow.utils.file_utils import local_file_uri_to_path
        from sqlalchemy import text

        for experiment in _all_pages(self.client.search_experiments, view_type=ViewType.ALL):
            old = experiment.artifact_location
            if not (ours := re.fullmatch(r"file:.*/artifacts/(0|[0-9a-f]{16,})", old)):
                continue
            new = self.artifacts / ours[1]
            # In a database that folders share, the artifacts may still be in another of them.
            moved = new.exists() and not Path(local_file_uri_to_path(old)).exists()
            if new.as_uri() != old and (self.embedded or moved):
                with self._engine.begin() as connection:
                    for table, uri in (
                        ("experiments", "artifact_location"),
                        ("runs", "artifact_uri"),
                    ):
                        update = text(f"UPDATE {table} SET {uri} = replace({uri}, :old, :new)")
                        connection.execute(update, {"old": old, "new": new.as_uri()})

    def _folder_id(self) -> str:
        """Tells this folder's runs from those of others on the same server, even after a move."""
        path = self.folder / "mlflow.id"
        if not path.exists():
            with atomic(path) as file:
                file.write(uuid.uuid4().hex.encode())
        return path.read_text().strip()


def _all_pages(search: Any, **options: Any) -> list[Any]:
    found = list(page := search(**options))
    while page.token:
        found += (page := search(**options, page_token=page.token))
    return found


@contextmanager
def warming_up(folder: Path) -> Iterator[None]:
    """Import MLflow and make its database in the background, since that takes seconds.

    Nothing waits for it until the index is next opened, so the table is printed first.
    """

    def open_index() -> None:
        with suppress(Exception), Index(folder):  # a failure is reported when it comes to logging
            pass

    Thread(target=open_index, daemon=True).start()
    yield
