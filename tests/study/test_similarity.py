import ast
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr

import headstart
from headstart import cli
from headstart.analysis.manifest import Scoring
from headstart.analysis.measures import measured
from headstart.transfer.similarity import prediction as similarity

GRID = ["domain=moved_goal", "domain.goal=[10,7]", "transfer_method=q_reuse", "target.pilot=150"]
GOALS = "source.settings.domain.goal=[0,3],[10,7],[10,9],[5,10]"


def estimate(text, results):
    return measured(ast.parse(text, mode="eval").body, results)[:3]


def pilots(reward, episodes=2.0, rewards_agree=0.5, dynamics_agree=0.9):
    columns = {"rewards_agree": rewards_agree, "dynamics_agree": dynamics_agree}
    return pd.DataFrame({"steps": 400, "episodes": episodes, "reward": reward} | columns)


def test_predictions_match_a_hand_calculation():
    # Scratch scores -50, which is 40 short. The candidates are 10, 0, 40, 40 and 190 short.
    ours = pilots([-40, -10, -100, -100, -400], rewards_agree=[0.7, 0.0, -0.5, 1.0, 1.0])
    found = similarity.predict(ours, pilots([-100] * 5), Scoring(threshold=-10))
    assert list(found.head_start) == pytest.approx([0.75, 1, 0, 0, -1])
    assert list(found.predicted) == pytest.approx([0.775, 1, -0.5, 0.2, -1])


def test_nothing_is_gained_where_scratch_starts_above_the_threshold():
    ours = pilots([0, -100], rewards_agree=np.nan, dynamics_agree=np.nan)
    found = similarity.predict(ours, pilots([0, 0]), Scoring(threshold=-10))
    assert list(found.predicted) == [0, -1]


def test_performance_is_in_the_units_of_the_threshold():
    one = pilots([30.0], episodes=2.5)
    scorings = Scoring(), Scoring(block=100), Scoring(by_duration=True, seconds_per_step=0.1)
    assert [similarity.performance(one, s)[0] for s in scorings] == pytest.approx([12, 7.5, 16])


def test_the_report_prefers_the_same_goal_and_warns_of_the_opposite(folders):
    table = headstart.similarity([*GRID, GOALS, "replicates=5", *folders])
    assert table.arm[0].endswith("[10, 7]")
    opposite = table[table.arm.str.endswith("[0, 3]")].iloc[0]
    assert (table.verdict[0], opposite.verdict) == ("helps", "harms")
    assert opposite.rewards_agree < 0.2 < 0.7 < table.rewards_agree[0]
    assert opposite.dynamics_agree > 0.6


def test_the_command_takes_a_list_as_candidates(folders, monkeypatch, capsys):
    words = ["similarity", *GRID, "source.domain=[moved_goal,gridworld]", "source.episodes=20"]
    monkeypatch.setattr(sys, "argv", ["headstart", *words, *folders])
    cli.main()
    printed = capsys.readouterr().out
    assert "source.domain=moved_goal" in printed
    assert "source.domain=gridworld" in printed
    assert "took 450 target steps" in printed


@pytest.mark.parametrize(
    ("word", "key"),
    [
        ("transfer_method=none", "transfer_method"),
        ("threshold.value=null", "threshold.value"),
        ("target.pilot=0", "target.pilot"),
        ("source.domain=[moved_goal,nowhere]", "source.domain"),
        ("source.domain=[]", "source.domain"),
    ],
)
def test_bad_input_is_refused_before_any_work(folders, tmp_path, word, key):
    with pytest.raises(headstart.SettingError, match=key):
        headstart.similarity([*GRID, word, *folders])
    assert not (tmp_path / "outputs").exists()


def test_a_pilot_is_charged_and_leaves_the_run_as_it_was(run):
    piloted, plain = (
        run(*GRID, "replicates=2", "placebo=true", f"target.pilot={n}") for n in (150, "null")
    )
    assert piloted.episodes.steps.equals(plain.episodes.steps)
    assert list(piloted.summary.total_time - plain.summary.total_time) == [0, 300, 0]


def test_the_rank_correlation_is_scipys_for_each_replicate(run):
    results = run(*GRID, GOALS, "replicates=6", "target.steps=20000")
    times = results.summary.set_index("arm").time_to_threshold
    found = {arm.label: frame.predicted for arm, frame in similarity.piloted(results)}
    each = [spearmanr(row, -times[list(found)]).statistic for row in pd.DataFrame(found).values]
    value, low, high = estimate("rank_correlation()", results)
    assert value == pytest.approx(np.mean(each))
    assert low < value < high
    with pytest.raises(headstart.HeadstartError, match="three transfer arms"):
        estimate('rank_correlation(domain="cliff")', results)
