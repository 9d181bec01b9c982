import json
import shutil

import numpy as np
import pytest

import headstart
from headstart import HeadstartError
from headstart.core.compile.compiler import uncompiled

GRID = ["domain=gridworld", "domain.size=4", "learner=q_learning", "learner.step_size=1"]
GRID += ["learner.initial_value=0"]
GRID += ["domain.discount=1", "domain.slip=0", "threads=1", "replicates=3", "target.episodes=200"]
REUSE = [*GRID, "transfer_method=q_reuse", "target.episodes=12", "name=reuse"]
REUSE += ["threshold.window=2"]


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("learned")
    results = headstart.run([*GRID, f"output_dir={folder}", "figures=false", "tracking=false"])
    assert not (folder / "sources").exists()  # a run stores no solution
    for replicate in range(3):
        results.solution("scratch", replicate).save(folder / "saved" / f"{replicate}.npz")
    return folder


def rewritten(path, to, change):
    arrays = dict(np.load(path))
    about = json.loads(arrays["about"].item())
    change(about, arrays)
    np.savez(to, **arrays | {"about": json.dumps(about)})
    return to


def test_a_stored_run_gives_back_the_shortest_path_and_its_cost(learned):
    results = headstart.load("gridworld", learned)
    solution = results.solution("scratch", 1)
    task, rng, steps, over = solution.task, headstart.Random(), 0, False
    task.reset(state := task.blank_state(), rng)
    start = solution.values(state).max()
    total = 0
    while not over and steps < 20:
        reward, over = task.step(state, solution.act(state), rng)
        steps, total = steps + 1, total + reward
    assert (steps, start) == (6, total)
    assert solution.steps == results.episodes.query("replicate == 1").steps.sum()
    about = json.loads(np.load(learned / "saved/1.npz", allow_pickle=False)["about"].item())
    assert (about["format"], about["steps"], about["task"]["size"]) == (1, solution.steps, 4)
    assert solution.act([0, 0], allowed=[False, False, False, True]) == 3
    with pytest.raises(HeadstartError, match="'x' must be a whole number from 0 to 3, not -1"):
        solution.values([-1, 0])
    with pytest.raises(HeadstartError, match="no replicate 3"):
        results.solution("scratch", 3)
    results.outcomes["scratch"][2]["episodes"] = {"steps": np.ones(200), "return": np.ones(200)}
    with pytest.raises(HeadstartError, match="did not repeat its stored episodes"):
        results.solution("scratch", 2)


def test_one_file_is_shared_and_the_verdict_says_so(learned, run, tmp_path, capsys):
    path = shutil.copy(learned / "saved/0.npz", tmp_path / "mine")
    results = run(*REUSE, f"source.load={path}", "placebo=true", "learner.epsilon=0")
    printed = " ".join(capsys.readouterr().out.split())
    assert "share one source (mine), so the verdict is about that source" in printed
    assert (
        "In 3 of the 3 replicates of q_reuse, a saved source was learned on the target" in printed
    )
    assert set(results.episodes.query("arm == 'q_reuse'").steps) == {6}
    costs = [headstart.load("gridworld", learned).solution("scratch", r).steps for r in (0, 1)]
    assert results.row("q_reuse")["source_time"] == costs[0] != costs[1]
    for label in ("q_reuse", "placebo"):
        spent = results.episodes.query("arm == @label and replicate == 2").steps.sum()
        assert results.solution(label, 2).steps == costs[0] + spent

    shutil.copy(learned / "saved/1.npz", path)
    again = run(*REUSE, f"source.load={path}", "learner.epsilon=0")
    assert again.row("q_reuse")["source_time"] == costs[1]


def test_files_are_dealt_out_in_turn(learned, run, capsys):
    table = run(*REUSE, f"source.load={learned / 'saved'}").tables["saved_sources"]
    assert table.file.tolist() == ["0.npz", "1.npz", "2.npz"]
    assert "share" not in capsys.readouterr().out
    both = f"source.load=[{learned}/saved/2.npz,{learned}/saved/0.npz]"
    table = run(*REUSE, both, "source.tasks=5").tables["saved_sources"]
    assert table.file.tolist() == ["2.npz", "0.npz"] * 3


def test_bad_files_are_refused_by_name(learned, run, tmp_path):
    good = learned / "saved/0.npz"
    data = bytearray(good.read_bytes())
    (tmp_path / "cut").write_bytes(data[:-100])
    data[len(data) // 2] ^= 1
    (tmp_path / "flipped").write_bytes(data)
    (tmp_path / "empty").touch()
    np.savez(tmp_path / "foreign.npz", weights=np.zeros(3))
    rewritten(good, tmp_path / "newer.npz", lambda about, _: about.update(format=2))
    for name, message in {
        "cut": "damaged",
        "flipped": "damaged",
        "empty": "damaged",
        "foreign.npz": "not a solution",
        "newer.npz": "format 2",
    }.items():
        with pytest.raises(HeadstartError, match=f"source.load: cannot use .*{name}: .*{message}"):
            run(*REUSE, f"source.load={tmp_path / name}")
    for words, message in {
        ("domain=mountain_car_3d",): "0.npz: it was learned on gridworld",
        (*REUSE, "source.settings.domain.size=6"): "0.npz: its task has size=4 and not 6",
    }.items():
        with pytest.raises(HeadstartError, match=message):
            run(*words, f"source.load={good}")
    with pytest.raises(HeadstartError, match="no file or folder 'nowhere'"):
        run(*REUSE, "source.load=nowhere")


def test_an_agents_file_fits_a_variant_but_no_other_environment(run, tmp_path, request):
    words = ["--config-dir", str(request.config.rootpath / "examples/conf"), "domain=gymnasium"]
    words += ["learner=climber", "target.steps=1500", "domain.max_steps=50", "replicates=1"]
    words += ["threshold.window=1"]
    with uncompiled():
        solution = run(*words, "domain.id=CartPole-v1").solution("scratch", 0)
    assert {solution.act(np.full(4, sign)) for sign in (1, -1)} == {0, 1}
    assert not hasattr(solution, "values")
    words += ["transfer_method=fine_tune", f"source.load={solution.save(tmp_path / 'pole.npz')}"]
    results = run(*words, "domain.id=CartPole-v1", "domain.attributes.length=0.6")
    assert results.row("fine_tune")["jumpstart"] > 25
    with pytest.raises(HeadstartError, match=r"pole\.npz: it was learned on CartPole-v1"):
        run(*words, "domain.id=Acrobot-v1")
