"""`headstart ui`: bring MLflow up to date with the result files, and serve it."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from headstart.core.errors import HeadstartError, SettingError, explain
from headstart.store.results import Store
from headstart.store.tracking import ENVIRONMENT, Index, database_uri
from headstart.store.tracking_entries import OVERVIEW, link
from headstart.study.report import index_all, stored_experiments

HOST, USUAL_PORT = "127.0.0.1", 5000
HINT = (
    f'The run "{OVERVIEW}" has the table, the verdicts and the figures.\n'
    'If MLflow switches to its GenAI view, choose "Model training" at the top left to get back.'
)


def ui(name: str | None, output_dir: str, port: int | None) -> None:
    store = Store(output_dir)
    stored_experiments(store, name)  # refuses a name that never ran
    uri = Index(store.folder).uri
    try:
        ids = index_all(store)
    except HeadstartError:
        raise
    except Exception as error:
        raise HeadstartError(f"MLflow could not be updated: {explain(error)}") from None
    experiment = ids.get(name or next(reversed(ids), ""))

    def address(server: str) -> str:
        return link(server, experiment) if experiment else server

    if uri.startswith(("http://", "https://")):
        print(f"The runs are on your tracking server: {address(uri)}\n{HINT}")
        return
    port = _free(USUAL_PORT) or _free(0) if port is None else _free(port)
    if not port:
        raise SettingError("port", "it is in use, or not a port that you may open")
    print("Starting MLflow, which takes a few seconds. Ctrl-C stops it.", flush=True)
    ready = f"Open {address(f'http://{HOST}:{port}')}\n{HINT}"
    _serve(uri or database_uri(store.folder / "mlflow.db"), store.folder, port, ready)


def _serve(uri: str, folder: Path, port: int, ready: str) -> None:
    """Run MLflow's server on loopback, with its output in a file. Print `ready` once it answers."""
    command = [sys.executable, "-m", "mlflow", "server", "--backend-store-uri", uri]
    command += ["--host", HOST, "--port", str(port), "--workers", "1"]
    command += ["--artifacts-destination", str(folder / "artifacts")]
    command += ["--uvicorn-opts", "--log-level warning"]
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that `kill` stops both
    with (
        (folder / "mlflow.log").open("wb") as log,
        subprocess.Popen(
            command, env=ENVIRONMENT | dict(os.environ), stdout=log, stderr=log
        ) as server,
        suppress(KeyboardInterrupt),
    ):
        try:
            while server.poll() is None and not _answers(port):
                time.sleep(0.1)
            if server.poll() is None:
                print(ready, flush=True)
            if server.wait():
                raise HeadstartError(f"MLflow's server failed. Its output is in {log.name}")
        finally:
            server.terminate()


def _answers(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def _free(port: int) -> int | None:
    try:
        with socket.create_server((HOST, port)) as probe:
            return probe.getsockname()[1]
    except (OSError, OverflowError):
        return None
