import os
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

import headstart
from headstart.core.errors import HeadstartError
from headstart.store import tracking_entries as shown
from headstart.store.provenance import provenance
from headstart.store.results import Store
from headstart.store.tracking import Index
from headstart.store.tracking_entries import ARM, NOTE, RESULT, STATE
from headstart.study import report
from headstart.study.report import index_all, report_stored

GRID = ("domain=gridworld", "transfer_method=q_reuse", "target.episodes=12", "source.episodes=5")
GRID += ("learner.step_size=0.1", "threshold.window=2", "metrics.window=2", "placebo=false")


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    """Made once, since that takes seconds."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("MLFLOW_TRACKING_URI", raising=False)
        with Index(tmp_path_factory.mktemp("empty")) as index:
            return index.folder / "mlflow.db"


@pytest.fixture
def outputs(tmp_path, database, monkeypatch):
    def save_all(results, folder):  # drawing is slow, and tested elsewhere
        (folder / "learning_curves.png").write_text(str(results.summary.replicates.tolist()))
        return [folder / "learning_curves.png"]

    monkeypatch.setattr(report.figures, "save_all", save_all)
    (folder := tmp_path / "é 100% out?").mkdir()
    shutil.copy(database, folder)
    return folder


@pytest.fixture
def track(run, outputs, caplog):
    def track(*words):
        results = run(*GRID, "replicates=2", "tracking=true", f"output_dir={outputs}", *words)
        assert "MLflow was not updated" not in caplog.text
        return results

    return track


def live(folder, name="gridworld"):
    """The live runs by name, which must tell them apart."""
    with Index(folder) as index:
        runs = index.runs(index.client.get_experiment_by_name(name).experiment_id)
    assert len({run.info.run_name for run in runs}) == len(runs)
    return {run.info.run_name: run for run in runs}


def call(folder, method, run, *arguments):
    with Index(folder) as index:
        return getattr(index.client, method)(run.info.run_id, *arguments)


def files(folder, run):
    return {file.path for file in call(folder, "list_artifacts", run)}


def assert_equals_table(folder, results):
    runs = live(folder, results.name).values()
    arms = [run for run in runs if run.data.tags[STATE] == "current" and ARM in run.data.tags]
    summary = results.summary.set_index("arm")
    assert sorted(run.data.tags[ARM] for run in arms) == sorted(summary.index)
    for run in arms:
        for metric in ("replicates", "final_performance", "jumpstart", "area"):
            assert run.data.metrics[metric] == summary[metric][run.data.tags[ARM]]


def test_each_arm_is_one_run_and_the_figures_are_stored_once(track, outputs):
    results = track()
    first = live(outputs)
    assert "learning_curves.png" not in files(outputs, first["Overview"])
    report_stored("gridworld", outputs, outputs.parent / "plots", track=True)
    track()
    runs = live(outputs)
    assert [r.info.run_id for r in runs.values()] == [r.info.run_id for r in first.values()]
    assert list(runs) == ["Overview", *results.summary.arm]
    assert {"learning_curves.png", "summary.csv", "report.txt"} <= files(outputs, runs["Overview"])
    assert files(outputs, runs["q_reuse"]) == {"config.yaml"}
    data, area = runs["q_reuse"].data, results.comparisons.set_index("metric").loc["area"]
    assert data.params["learner.step_size"] == "0.1" and data.params["mapping"] == "hand_coded"
    assert data.metrics["area_difference"] == area.difference
    assert data.tags["verdict.area"] == area.verdict and "version.numba" in data.tags
    assert len(call(outputs, "get_metric_history", runs["q_reuse"], shown.CURVES[0])) == 12
    assert os.environ["MLFLOW_DISABLE_TELEMETRY"] == "true"

    assert_equals_table(outputs, track("replicates=3"))
    assert "learning_curves.png" not in files(outputs, runs["Overview"])  # it showed 2 replicates
    track("transfer_method=none")
    assert set(live(outputs)) == {"Overview", "scratch"}


def test_her_notes_and_runs_survive_any_history(track, outputs):
    track()
    runs = live(outputs)
    for name in ("q_reuse", "Overview"):
        call(outputs, "set_tag", runs[name], NOTE, runs[name].data.tags[NOTE] + " Look at this!")
    call(outputs, "set_tag", runs["q_reuse"], "paper", "yes")
    call(outputs, "log_metric", runs["q_reuse"], "my_difference", 7)
    call(outputs, "update_run", runs["scratch"], "RUNNING")  # as mlflow.start_run(run_id) does
    with Index(outputs) as index:
        experiment = runs["scratch"].info.experiment_id
        index.client.create_run(experiment, tags={STATE: "hers"}, run_name="mine")

    assert_equals_table(outputs, track("replicates=3"))
    after = live(outputs)
    assert all(after[name].info.run_id == run.info.run_id for name, run in runs.items())
    assert after["scratch"].info.status == after["mine"].info.status == "RUNNING"
    tags = after["q_reuse"].data.tags
    assert tags[NOTE] == shown.plain(tags[RESULT]) + " Look at this!" and tags["paper"] == "yes"
    assert after["q_reuse"].data.metrics["my_difference"] == 7
    assert "Look at this!" in after["Overview"].data.tags[NOTE]
    assert len(call(outputs, "get_metric_history", after["q_reuse"], shown.CURVES[0])) == 12

    assert_equals_table(outputs, track("learner.epsilon=0.3"))
    assert live(outputs)["superseded: q_reuse"].data.tags["paper"] == "yes"
    assert_equals_table(outputs, track())
    assert set(live(outputs)) == set(after)
    assert live(outputs)["q_reuse"].data.tags["paper"] == "yes"


def test_an_incomplete_arm_says_so_until_it_is_resumed(track, outputs, run):
    run(*GRID, "replicates=2", f"output_dir={outputs}")
    kept = set(outputs.glob("results/*/*"))
    results = run(*GRID, "replicates=4", f"output_dir={outputs}")
    for path in set(outputs.glob(f"results/{results.arms[0].key}/*")) - kept:
        path.unlink()  # as after Ctrl-C
    report_stored("gridworld", outputs, outputs.parent / "plots", track=True)
    stopped = live(outputs)[results.arms[0].label]
    assert stopped.info.status == "KILLED" and "2 of 4" in stopped.data.tags[NOTE]
    assert_equals_table(outputs, track("replicates=4"))
    assert {run.info.status for run in live(outputs).values()} == {"FINISHED"}


def test_the_index_survives_gc_a_move_and_deletion(track, outputs, tmp_path):
    from mlflow.cli import gc

    results = track("figures=true")
    call(outputs, "set_tag", live(outputs)["scratch"], NOTE, "mine")
    with Index(outputs) as index:
        index.client.delete_experiment("0")
    gc.main(["--backend-store-uri", index.uri, "--tracking-uri", index.uri], standalone_mode=False)
    sys.modules["mlflow"].set_tracking_uri(None)
    moved = Path(shutil.move(outputs, tmp_path / "moved"))
    assert_equals_table(moved, track(f"output_dir={moved}", "replicates=3", "figures=true"))
    runs = live(moved)
    assert runs["scratch"].data.tags[NOTE] == "mine" and not outputs.exists()
    assert "learning_curves.png" in files(moved, runs["Overview"])

    with Index(moved) as index:
        index.client.rename_experiment(runs["scratch"].info.experiment_id, "out of the way")
    index_all(Store(moved))
    assert "learning_curves.png" in files(moved, live(moved)["Overview"])
    assert_equals_table(moved, headstart.load(results.name, moved))


def test_runs_logged_by_the_first_version_are_brought_up_to_date(track, outputs, run):
    results = run(*GRID, "replicates=2", f"output_dir={outputs}")
    with Index(outputs) as index:
        client, experiment = index.client, index.open_experiment("gridworld").experiment_id
        for arm in results.arms * 2:
            tags = {ARM: "a hash", shown.KEY: arm.key, "headstart.host": "here"}
            old = client.create_run(experiment, tags=tags, run_name=arm.label).info.run_id
            client.log_param(old, "replicates", 2)
            client.log_metric(old, "area", -1.0)
            client.log_text(old, "stale", "summary.csv")
            client.set_terminated(old)
        client.set_tag(old, NOTE, "mine")
    index_all(Store(outputs))
    assert_equals_table(outputs, results)
    runs = live(outputs)
    assert len(runs) == 3 and runs[arm.label].data.tags[NOTE] == "mine"
    assert files(outputs, runs[arm.label]) == {"config.yaml"}


def test_her_own_database_gets_no_artifacts_in_the_working_folder(
    track, outputs, database, tmp_path, monkeypatch
):
    def logged():
        return {
            name: (run.info.status, run.data.params, run.data.metrics, run.data.tags, curve)
            for name, run in live(outputs).items()
            if (
                curve := [
                    (p.step, p.value)
                    for p in call(outputs, "get_metric_history", run, shown.CURVES[0])
                ]
            )
        }

    track("placebo=true")
    inserted = logged()
    shutil.rmtree(outputs / "artifacts")
    (working := tmp_path / "working").mkdir()
    monkeypatch.chdir(working)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{shutil.copy(database, tmp_path)}")
    track("placebo=true")
    assert not list(working.iterdir()) and list(outputs.glob("artifacts/**/summary.csv"))
    assert logged() == inserted and len(inserted) == 3  # MLflow's calls and our bulk insert agree
    assert "area_against_placebo_difference" in inserted["q_reuse"][2]


def test_each_recorded_command_reproduces_its_arm(track, outputs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my conf" / "learner").mkdir(parents=True)
    (tmp_path / "my conf/learner/mine.yaml").write_text("defaults: [sarsa, _self_]\nepsilon: 0.2\n")
    track("-m", "--config-dir=my conf", "learner=mine", "learner.step_size=0.125,0.25")
    runs = [run.data for run in live(outputs).values() if ARM in run.data.tags]
    assert len({name[: shown.VISIBLE_LETTERS] for name in live(outputs)}) == len(runs) + 1 == 5
    for data in runs:
        program, *words = shlex.split(data.tags["mlflow.source.name"])
        alone = headstart.run([*words, "output_dir=alone", "figures=false", "tracking=false"])
        assert program == "headstart" and len(alone.arms) <= 2
        assert data.metrics["area"] in alone.summary.area.tolist()


def test_an_unreachable_server_loses_nothing(run, tmp_path, monkeypatch, caplog):
    with socket.socket() as closed:  # bound but not listening, so it refuses and nobody can take it
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://127.0.0.1:{closed.getsockname()[1]}")
        monkeypatch.setenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "0")
        run(*GRID, "replicates=2", "tracking=true")
    assert "MLflow was not updated" in caplog.text
    assert headstart.load("gridworld", tmp_path / "outputs").summary.replicates.tolist() == [2, 2]


@pytest.fixture(scope="module")
def server(tmp_path_factory, database):
    """The address of `headstart ui`, which also serves as a tracking server."""
    folder = tmp_path_factory.mktemp("served")
    shutil.copy(database, folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("MLFLOW_TRACKING_URI", raising=False)
        quiet = [f"output_dir={folder}", f"plot_dir={folder}", "figures=false", "name=served"]
        headstart.run([*GRID, "replicates=2", *quiet])
        command = [Path(sys.executable).with_name("headstart"), "ui", quiet[0], "port=0"]
        process = subprocess.Popen(
            command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
    with process:
        try:
            starting, link = process.stdout.readline(), process.stdout.readline()
            assert starting.startswith("Starting") and link.startswith("Open http://127.0.0.1:")
            yield link.split()[1].partition("/#")[0]
        finally:
            process.send_signal(signal.SIGTERM)
        assert len(process.stdout.readlines()) == 2  # the hint, and no noise
    assert process.returncode == 0


def test_folders_share_a_server_and_leave_each_others_runs_alone(
    server, track, outputs, tmp_path, monkeypatch
):
    with urllib.request.urlopen(server) as page:
        assert b"MLflow" in page.read()
    monkeypatch.setenv("MLFLOW_TRACKING_URI", server)
    track("figures=true")
    runs = live(outputs)
    assert "learning_curves.png" in files(outputs, runs["Overview"])
    call(outputs, "set_tag", runs["q_reuse"], "paper", "yes")
    assert_equals_table(outputs, track("replicates=3"))
    assert "learning_curves.png" not in files(outputs, runs["Overview"])
    before = {run.info.run_id for run in live(outputs).values()}
    track(f"output_dir={tmp_path / 'other'}", "transfer_method=none")
    with Index(outputs) as index:
        after = {run.info.run_id for run in index.runs(runs["scratch"].info.experiment_id)}
    assert before < after and len(after) == 5
    assert not (tmp_path / "other" / "mlflow.db").exists()


def test_a_launch_is_logged_by_the_launching_process(track, outputs, monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")  # for the workers
    words = ("transfer_method=none", "replicates_per_job=1", "hydra.launcher.n_jobs=2")
    assert_equals_table(outputs, track("-m", "hydra/launcher=joblib", *words))


def test_report_says_which_study_to_run(tmp_path):
    for name, study in ((None, report.FIRST_STUDY), ("hybrid", "hybrid")):
        with pytest.raises(HeadstartError, match=f"headstart study={study}"):
            report_stored(name, tmp_path, tmp_path, track=False)


def test_the_commit_and_the_libraries_are_those_of_her_code(tmp_path, monkeypatch):
    def git(*words):
        command = ["git", "-c", "user.name=t", "-c", "user.email=t@example.org", *words]
        return subprocess.check_output(command, cwd=tmp_path, text=True).strip()

    monkeypatch.chdir(Path(headstart.__file__).parent)
    assert provenance()["commit"] is None
    (tmp_path / "her_code.py").write_text("import gymnasium\nfrom filelock import FileLock\n")
    git("init", "-q")
    git("commit", "-q", "--allow-empty", "-m", "before her code")
    monkeypatch.syspath_prepend(tmp_path)
    gymnasium = __import__("her_code").gymnasium
    try:
        assert provenance()["commit"] == git("rev-parse", "HEAD") + "-dirty"
        git("add", "her_code.py")
        git("commit", "-q", "-m", "with it")
        made = provenance()
    finally:
        del sys.modules["her_code"]
    assert made["commit"] == git("rev-parse", "HEAD") != made["headstart_commit"]
    assert made["versions"]["gymnasium"] == gymnasium.__version__ and "filelock" in made["versions"]
