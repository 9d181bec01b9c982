import shutil
from pathlib import Path

import pandas as pd
import pytest

import headstart
from headstart.core.errors import HeadstartError
from headstart.learners.td import TD
from headstart.store.files import folder_name
from headstart.store.results import Store
from headstart.study.train import train

GRID = ("domain=gridworld", "transfer_method=q_reuse", "target.episodes=30", "replicates=3")
GRID += ("placebo=false",)


@pytest.fixture
def trained(monkeypatch):
    """The budget in episodes of everything that is learned from here on."""
    budgets, learn = [], TD.learn

    def counting(self, task, approximator, prior, budget, rng):
        budgets.append(budget.episodes)
        return learn(self, task, approximator, prior, budget, rng)

    monkeypatch.setattr(TD, "learn", counting)
    return budgets


def test_the_default_run_transfers_beside_scratch_and_writes_its_files(run, tmp_path, capsys):
    results = run("replicates=2", "target.episodes=15", "figures=true", "placebo=false")
    summary = results.summary.set_index("transfer_method")
    assert summary.jumpstart["q_reuse"] > 500 and summary.jumpstart["none"] == 0
    assert len(results.episodes) == 2 * 2 * 15
    assert {"domain", "learner", "mapping", "replicate", "steps", "return"} <= {*results.episodes}
    variables = results.tables["mapping"].query("kind == 'variable' and replicate == 0")
    assert dict(zip(variables.target, variables.source, strict=True))["y_velocity"] == "x_velocity"
    written = {path.name for path in (tmp_path / "plots" / "mountain_car_3d").iterdir()}
    assert {"learning_curves.png", "time_to_threshold.pdf", "summary.csv", "summary.tex"} <= written
    assert "headstart ui" in capsys.readouterr().out
    loaded = headstart.load("mountain_car_3d", output_dir=tmp_path / "outputs")
    pd.testing.assert_frame_equal(loaded.summary, results.summary)


def test_a_sweep_trains_each_source_and_each_baseline_once(run, trained):
    results = run(*GRID, "-m", "mapping=identity,shuffled", "transfer_method=none,q_reuse")
    assert results.summary.arm.tolist() == ["scratch", "q_reuse, identity", "q_reuse, shuffled"]
    assert (trained.count(100), trained.count(30)) == (3, 9)


def test_each_arm_of_a_sweep_gets_the_baseline_with_its_own_settings(run):
    summary = run(*GRID, "learner.epsilon=0.1,0.2", "source.episodes=5,10").summary.set_index("arm")
    assert len(summary) == 6
    for arm in summary.itertuples():
        assert summary["learner.epsilon"][arm.baseline] == summary["learner.epsilon"][arm.Index]
        assert summary.transfer_method[arm.baseline] == "none"


def test_reruns_train_only_what_is_new(run, trained):
    first = run(*GRID)
    trained.clear()
    rescored = run(*GRID, "threshold.value=-200", "threshold.window=3", "name=other")
    assert not trained
    assert rescored.summary.reached.sum() > first.summary.reached.sum()
    more = run(*GRID, "replicates=5")
    assert sorted(trained) == [30] * 4 + [100] * 2
    pd.testing.assert_frame_equal(
        more.episodes.query("replicate < 3").reset_index(drop=True), first.episodes
    )
    assert run(*GRID, "replicates=2").summary.replicates.tolist() == [2, 2]
    assert not run(*GRID, "seed=1").episodes.equals(first.episodes)


@pytest.mark.parametrize(
    "how", ["threads=4", "hydra/launcher=joblib", "hydra/launcher=submitit_local"]
)
def test_results_are_identical_however_they_are_run(run, tmp_path, how):
    serial = run(*GRID, "threads=1").episodes
    other = run(*GRID, how, f"output_dir={tmp_path / 'other'}").episodes
    pd.testing.assert_frame_equal(other, serial, check_exact=True)


def test_the_users_episodes_beat_a_domains_usual_steps(run, tmp_path):
    (tmp_path / "conf" / "domain").mkdir(parents=True)
    text = "defaults: [gridworld, _self_]\nusual: {target: {steps: 5000}, replicates: 1}"
    (tmp_path / "conf" / "domain" / "timed.yaml").write_text(text)
    words = ("--config-dir", str(tmp_path / "conf"), "domain=timed", "threshold.window=1")
    assert run(*words).replicates.steps.tolist() == [5000]
    assert len(run(*words, "target.episodes=4").episodes) == 4


def test_a_failing_arm_is_listed_and_the_rest_are_stored(run, monkeypatch, tmp_path):
    learn = TD.learn
    monkeypatch.setattr(
        TD, "learn", lambda self, *rest: 1 / (self.epsilon - 0.5) and learn(self, *rest)
    )
    with pytest.raises(HeadstartError, match=r"epsilon=0\.5: ZeroDivisionError"):
        run(*GRID, "transfer_method=none", "learner.epsilon=0.5,0.1")
    stored = headstart.load("gridworld", output_dir=tmp_path / "outputs")
    assert stored.summary.replicates.tolist() == [3]
    assert stored.missing == ["scratch, epsilon=0.5: 3 of 3 replicates are missing"]


SCRATCH = ("domain=gridworld", "transfer_method=none", "target.episodes=10", "replicates=2")
SCRATCH += ("threshold.window=1",)


@pytest.mark.parametrize("error", [ZeroDivisionError, KeyboardInterrupt])
def test_a_run_that_stores_nothing_leaves_the_name_alone(run, monkeypatch, tmp_path, error):
    def failing(*_):
        raise error

    expected = run(*SCRATCH).episodes
    monkeypatch.setattr(TD, "learn", failing)
    with pytest.raises((HeadstartError, KeyboardInterrupt)):
        run(*SCRATCH, "learner.epsilon=0.5", "threads=1")
    assert headstart.load("gridworld", tmp_path / "outputs").episodes.equals(expected)


def test_a_stopped_launch_takes_the_name_once_its_jobs_store_something(run, monkeypatch, tmp_path):
    queued = []

    def stopped(composer, plan, jobs, store):
        queued.extend(jobs)
        raise KeyboardInterrupt

    def episodes():
        return len(headstart.load("gridworld", tmp_path / "outputs").episodes)

    run(*SCRATCH)
    monkeypatch.setattr("headstart.study.run.launch", stopped)
    with pytest.raises(KeyboardInterrupt):
        run(*SCRATCH, "target.episodes=15", "hydra/launcher=joblib")
    assert episodes() == 20
    train(queued, Store(tmp_path / "outputs"), threads=1)
    assert episodes() == 30
    run(*SCRATCH)
    assert episodes() == 20


@pytest.mark.parametrize("kind", ["results/*/*.npz", "sources/*.npz"])
def test_a_truncated_file_is_named_and_made_again(run, tmp_path, caplog, kind):
    expected = run(*GRID).episodes
    for path in list((tmp_path / "outputs").glob(kind)):
        path.write_bytes(path.read_bytes()[:300])
    if kind.startswith("sources"):
        shutil.rmtree(tmp_path / "outputs" / "results")
    pd.testing.assert_frame_equal(run(*GRID).episodes, expected)
    assert f"{path} is damaged" in caplog.text


def test_a_full_disk_is_named_and_loses_nothing(run, monkeypatch, tmp_path):
    def full(*_, **__):
        raise OSError(28, "No space left on device")

    expected = run(*GRID, "transfer_method=none").episodes
    with monkeypatch.context() as patched, pytest.raises(HeadstartError, match="No space left"):
        patched.setattr("numpy.savez", full)
        run(*GRID, "transfer_method=none", "replicates=6")
    pd.testing.assert_frame_equal(
        headstart.load("gridworld", tmp_path / "outputs").episodes, expected
    )
    assert not list(tmp_path.rglob("*.partial"))


def test_a_name_stands_for_its_latest_run_and_for_both_after_a_merge(run, tmp_path):
    run(*GRID, "source.episodes=1")
    run(*GRID, "source.episodes=5")
    run(*GRID, "source.episodes=9", "replicates=4", f"output_dir={tmp_path / 'other'}")
    assert len(headstart.load("gridworld", tmp_path / "outputs").summary) == 2
    shutil.copytree(tmp_path / "other", tmp_path / "outputs", dirs_exist_ok=True)
    summary = headstart.load("gridworld", (tmp_path / "outputs").rename(tmp_path / "moved")).summary
    assert dict(zip(summary.arm, summary.replicates, strict=True)) == {
        "scratch": 4,
        "q_reuse, source.episodes=5": 3,
        "q_reuse, source.episodes=9": 4,
    }


@pytest.mark.parametrize("name", ["../up", "é 5% ${x} it's, _ok", "=1+1", "007", ".."])
def test_names_stay_text(run, tmp_path, name):
    assert run(*GRID, f"name={name}").name == name
    assert headstart.load(name, tmp_path / "outputs").name == name
    (folder,) = (tmp_path / "outputs" / "experiments").iterdir()
    assert folder.name == folder_name(name)


def test_results_stored_in_format_1_open_whole():
    results = headstart.load("stored", Path(__file__).parent / "format_1")
    expected = pd.read_csv(Path(__file__).parent / "format_1" / "episodes.csv")
    pd.testing.assert_frame_equal(results.episodes[list(expected)], expected)
    assert results.summary.arm.tolist() == ["scratch", "q_reuse"]
    assert len(results.tables["mapping"]) == 2 * 6
