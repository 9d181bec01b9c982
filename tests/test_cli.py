import os
import signal
import subprocess
import sys
import time
from functools import partial

import pandas as pd
import pytest
import yaml

import headstart
from headstart import cli

COMMAND = [sys.executable, "-m", "headstart"]


@pytest.fixture
def main(monkeypatch, capsys):
    def call(*words):
        monkeypatch.setattr(sys, "argv", ["headstart", *words])
        cli.main()
        return capsys.readouterr().out

    return call


def test_help_loads_none_of_the_heavy_libraries():
    command = [sys.executable, "-X", "importtime", "-m", "headstart", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "mountain_car_3d" in done.stdout
    assert not any(heavy in done.stderr for heavy in ("numba", "mlflow", "matplotlib", "pandas"))


def test_list_describes_every_option(main):
    options = [line.split() for line in main("list").splitlines() if line.startswith(" ")]
    assert "q_reuse" in [words[0] for words in options]
    assert min(map(len, options)) > 2


def test_cfg_shows_the_values_that_would_be_used(main):
    config = yaml.safe_load(main("domain=mountain_car", "--cfg", "job", "learner.epsilon=0.3"))
    assert (config["learner"]["step_size"], config["learner"]["epsilon"]) == (0.8, 0.3)


@pytest.mark.parametrize(
    ("words", "message"),
    [(["reprot"], "Did you mean 'report'"), (["seed=1,2"], "Add -m"), (["--nope"], "--nope")],
)
def test_bad_input_exits_with_a_message(main, words, message):
    with pytest.raises(SystemExit, match=message):
        main(*words)


def test_report_redraws_without_training(main, run, folders, tmp_path):
    run("domain=gridworld", "replicates=2", "name=a b")
    assert "a b: gridworld" in main("report", "a b", *folders, "tracking=false")
    assert (tmp_path / "plots" / "a b" / "learning_curves.pdf").exists()
    with pytest.raises(SystemExit, match="unknown experiment 'b'"):
        main("report", "b", *folders)


@pytest.mark.parametrize(("how", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_stopped_run_keeps_what_it_finished(run, folders, tmp_path, how, code):
    words = ["domain=gridworld", "domain.size=100", "target.steps=3e6", "threads=1"]
    command = [*COMMAND, *words, *folders, "replicates=5000"]
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background shell ignores it
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=heed) as process:
        while process.poll() is None and not list(tmp_path.glob("outputs/results/*/*.npz")):
            time.sleep(0.05)
        process.send_signal(how)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == code
    kept = headstart.load("gridworld", tmp_path / "outputs")
    fresh = run(*words, "replicates=1", f"output_dir={tmp_path / 'fresh'}")
    assert kept.missing
    pd.testing.assert_frame_equal(kept.episodes.query("replicate == 0"), fresh.episodes)


def test_sweeps_started_at_once_on_a_new_folder_all_succeed(folders):
    words = ["-m", "domain=gridworld", "transfer_method=q_reuse", "replicates=2", "seed=1,2"]
    command = [*COMMAND, *words, *folders, "figures=false"]
    processes = [subprocess.Popen(command, stderr=subprocess.PIPE, text=True) for _ in range(3)]
    assert not any("MLflow was not" in process.communicate()[1] for process in processes)
    assert [process.returncode for process in processes] == [0, 0, 0]


def test_a_reader_that_has_gone_causes_no_traceback():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "headstart", "list"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_missing_extra_is_named_with_its_packages(main, monkeypatch):
    monkeypatch.setitem(sys.modules, "neat", None)
    with pytest.raises(SystemExit, match=r"extra 'neat'.*pip install 'neat-python[^ ]*'"):
        main("domain=job_scheduling", "learner=neat", "--cfg", "job")
