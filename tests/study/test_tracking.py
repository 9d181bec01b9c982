import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

import headstart
from headstart.store import tracking
from headstart.store.results import Store
from headstart.study.report import index_all

GRID = ("domain=gridworld", "transfer_method=q_reuse", "target.episodes=300", "replicates=3")
TRACKED = (*GRID, "tracking=true", "figures=true")


def runs(folder):
    with tracking.Index(folder) as index:
        found = index.client.search_runs([index.experiment_id("gridworld")])
        files = {
            run.info.run_name: {f.path for f in index.client.list_artifacts(run.info.run_id)}
            for run in found
        }
        return {run.info.run_name: run for run in found}, files, len(found)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def test_the_index_holds_each_arm_once_and_survives_moves_and_deletion(run, tmp_path):
    folder = tmp_path / "é 100% out?"
    summary = run(*TRACKED, f"output_dir={folder}").summary.set_index("arm")
    run(*TRACKED, f"output_dir={folder}")
    found, _, count = runs(folder)
    data = found["q_reuse"].data
    assert count == 2
    assert os.environ["MLFLOW_DISABLE_TELEMETRY"] == "true"
    assert data.params["learner.step_size"] == "0.1" and data.params["mapping"] == "hand_coded"
    assert data.metrics["jumpstart"] == summary.jumpstart["q_reuse"]
    assert {"version.numba", "mlflow.source.git.commit"} <= set(data.tags)
    with tracking.Index(folder) as index:
        curve = index.client.get_metric_history(
            found["q_reuse"].info.run_id, "performance_by_episode"
        )
    assert len(curve) == tracking.CURVE_POINTS

    moved = Path(shutil.move(folder, tmp_path / "moved"))
    assert {"config.yaml", "learning_curves.png"} <= runs(moved)[1]["scratch"]
    (moved / "mlflow.db").unlink()
    shutil.rmtree(moved / "artifacts")
    index_all(Store(moved))
    assert "learning_curves.png" in runs(moved)[1]["q_reuse"]
    assert [path.name for path in tmp_path.iterdir() if path.name != "plots"] == ["moved"]


def test_an_unreachable_server_loses_nothing(run, tmp_path, monkeypatch, caplog):
    with socket.socket() as closed:  # bound but not listening, so it refuses and nobody can take it
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://127.0.0.1:{closed.getsockname()[1]}")
        monkeypatch.setenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "0")
        run(*GRID, "tracking=true")
    assert "MLflow was not updated" in caplog.text
    assert headstart.load("gridworld", tmp_path / "outputs").summary.replicates.tolist() == [3, 3]


@pytest.fixture
def server(tmp_path):
    port = free_port()
    command = [sys.executable, "-m", "mlflow", "server", "--workers=1", f"--port={port}"]
    environment = tracking.ENVIRONMENT | dict(os.environ)
    with subprocess.Popen(
        command, cwd=tmp_path, env=environment, start_new_session=True
    ) as process:
        try:
            for _ in range(1200):
                with socket.socket() as probe:
                    if process.poll() is not None or not probe.connect_ex(("127.0.0.1", port)):
                        break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            os.killpg(process.pid, 9)


def test_a_tracking_server_gets_the_runs_and_their_figures(server, run, tmp_path, monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", server)
    run(*TRACKED)
    assert "learning_curves.png" in runs(tmp_path / "outputs")[1]["q_reuse"]
    assert not (tmp_path / "outputs" / "mlflow.db").exists()
