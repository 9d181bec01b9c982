import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import headstart
from headstart import HeadstartError, cli
from headstart.commands.tune import search
from headstart.commands.tune.command import Trial, scored
from headstart.config.composer import Composer
from headstart.study.plan import make_plan

CLIFF = ["domain=cliff", "feature_selector=all", "source.tasks=2", "replicates=3"]


@pytest.fixture
def tune(folders):
    return lambda *words, **options: headstart.tune([*folders, "figures=false", *words], **options)


def test_a_grid_gives_scratch_as_many_trials_and_writes_a_study(tune, run, tmp_path):
    over = ["learner.step_size=0.01,0.04", "transfer_method.scale=0.5,1.0"]
    tuning = tune(*CLIFF, "figures=true", over=over, metric="area")
    trials = tuning.trials.set_index("arm")
    assert trials.index.value_counts().to_dict() == {"scratch": 4, "shaping": 4}
    assert list(trials["learner.step_size"]["scratch"]) == [0.01, 0.01587, 0.0252, 0.04]
    assert any(w.startswith("scratch: learner.step_size=0.04 lies on") for w in tuning.warnings)
    assert (tmp_path / "plots" / "cliff_tuning" / "sensitivity.png").stat().st_size > 0

    # The study is the winners, and on the tuning seed it repeats their scores.
    study = ["--config-dir", str(tuning.study.parents[1]), "study=cliff_tuned"]
    best = trials.groupby("arm").score.max()
    again = run(*study, "seed=1000", "replicates=3").summary.set_index("arm")
    assert again.area.to_dict() == pytest.approx(best.to_dict())
    assert again.baseline.tolist() == ["scratch", "scratch"]
    # As written, it shares no replicate with the tuning.
    plan = make_plan(Composer(study[1]), study[2:], multirun=True)
    assert (plan.settings.seed, plan.settings.replicates) == (0, 25)
    assert not any((tmp_path / "outputs" / "results" / arm.key).exists() for arm in plan.arms)


def test_an_initial_value_is_not_tuned_for_a_method_that_replaces_it(tune):
    over = ["learner.step_size=0.1,0.4", "learner.initial_value=-5,0"]
    trials = tune(*CLIFF, "transfer_method=q_reuse", over=over, metric="area").trials
    tried = trials.groupby("arm")[["learner.step_size", "learner.initial_value"]].nunique()
    assert tried.T.to_dict("list") == {"scratch": [2, 2], "q_reuse": [4, 0]}


def test_optuna_from_the_command_line(folders, tmp_path, monkeypatch, capsys):
    over = ["--over", "learner.step_size=tag(log,interval(0.01,1))", "--trials", "4"]
    words = ["headstart", "tune", *over, *CLIFF, *folders, "--over", "learner.epsilon=0,0.1"]
    monkeypatch.setattr(sys, "argv", words)
    cli.main()
    trials = pd.read_csv(tmp_path / "plots" / "cliff_tuning" / "trials.csv")
    assert trials.arm.value_counts().tolist() == [4, 4]
    assert trials["learner.step_size"].between(0.01, 1).all()
    printed = capsys.readouterr().out
    assert "study=cliff_tuned" in printed and "epsilon=0 lies" not in printed  # none lies beyond


@pytest.mark.parametrize("best", [0.1, 0.9])
def test_proposals_gather_near_the_best(best):
    space, tried = search.parse_space(["x=interval(0,1)"]), []
    for _ in range(25):
        ranks = np.argsort(np.argsort([abs(point["x"] - best) for point in tried]))
        tried.append(search.propose(space, tried, ranks.tolist(), 25))
    assert np.median([abs(point["x"] - best) for point in tried[8:]]) < 0.2  # by chance, 0.4


def test_failing_quickly_neither_wins_nor_flattens_the_rest():
    def trial(x, first_reached, steps, area=0.0, at_once=False):
        columns = {"first_reached": first_reached, "steps": steps, "area": area}
        return Trial({"x": x}, pd.DataFrame(columns | {"reached_at_once": at_once}))

    trials = [
        trial(0, [np.nan, np.nan], [10, 10]),
        trial(1, [500, 700], [1000, 900]),
        trial(2, [300, 400], [800, 800]),
        trial(3, [20, np.nan], [800, 800], area=[0.0, np.nan]),  # one replicate diverged
        trial(4, [30, 30], [800, 800], area=1.0, at_once=True),
        trial(5, [40, 40], [800, 800], area=2.0, at_once=True),  # a tie, which area breaks
    ]
    arm = SimpleNamespace(info=SimpleNamespace(label="a", title="", panel=""), trials=trials)
    table = scored([arm], "time_to_threshold")
    assert table.score.tolist() == [1000, 600, 350, 510, 0, 0]
    assert table["rank"].tolist() == [4, 3, 2, 5, 1, 0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"over": ["learner.stepsize=1,2"]}, "Did you mean 'step_size'"),
        ({"over": ["learner.epsilon=0.1,2"]}, "learner.epsilon: should be less"),
        ({"over": ["learner.epsilon=0.1"]}, "two values or more"),
        ({"over": ["learner.epsilon=tag(log,interval(0,1))"]}, "0 < low"),
        ({"over": ["threshold.value=-20,-30"]}, "not tuned"),
        ({"metric": "aera"}, "Did you mean 'area'"),
        ({"trials": 0}, "--trials"),
    ],
)
def test_bad_requests_are_refused_before_any_work(tune, tmp_path, options, message):
    with pytest.raises(HeadstartError, match=message):
        tune(*CLIFF, **options)
    assert not (tmp_path / "outputs").exists()


def test_a_study_of_her_own_is_never_replaced(tune, tmp_path):
    (tmp_path / "conf" / "study").mkdir(parents=True)
    (hers := tmp_path / "conf" / "study" / "cliff_tuned.yaml").write_text("settings: seed=1\n")
    over = ["learner.step_size=0.1,0.2"]
    tuning = tune(*CLIFF, f"--config-dir={tmp_path / 'conf'}", over=over)
    assert hers.read_text() == "settings: seed=1\n"
    assert "domain=cliff" in tuning.study.read_text()


def test_an_interval_of_whole_numbers_gives_whole_numbers():
    space, tried = search.parse_space(["x=int(interval(10,50))", "y=interval(10,50)"]), []
    for trial in range(5):
        tried.append(search.propose(space, tried, list(range(trial)), 5))
    assert all(type(point["x"]) is int and 10 <= point["x"] <= 50 for point in tried)
    assert any(point["y"] % 1 for point in tried)
