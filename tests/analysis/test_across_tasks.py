"""The expected numbers are those of rliable 1.2.0, given the same scores."""

from dataclasses import replace

import numpy as np
import pytest

from headstart.analysis.results import Results
from headstart.core.errors import HeadstartError

SCORES = {  # four tasks of ten runs
    "scratch": [
        [1.2, 1.6, 1.2, 0.7, 1.0, 1.0, 0.3, 1.1, 0.8, 0.8],
        [1.5, 1.3, 1.2, 0.9, 0.9, 0.9, 0.4, 1.1, 2.8, 0.4],
        [1.2, 0.8, 1.0, 0.8, 0.7, 1.9, 0.9, 2.9, 1.4, 1.1],
        [0.5, 1.3, 1.3, 1.3, 0.9, 1.7, 0.8, 0.6, 1.4, 1.1],
    ],
    "ours": [
        [0.6, 1.3, 1.9, 2.1, 2.3, 1.4, 1.5, 0.5, 0.8, 1.1],
        [0.9, 1.4, 2.3, 1.0, 1.3, 1.6, 1.0, 1.6, 2.1, 0.6],
        [1.3, 1.4, 1.6, 2.3, 0.6, 0.7, 1.6, 2.8, 1.6, 1.3],
        [0.8, 1.0, 0.8, 0.7, 1.1, 0.7, 2.1, 1.1, 2.3, 1.0],
    ],
}
AS_GIVEN = {f"task{i}": [0.0, 1.0] for i in range(4)}


@pytest.fixture
def across(outcome, results):
    def make(scores=SCORES, scale=lambda task, score: score, **scoring):
        arms, outcomes = [], {}
        for i in range(4):
            runs = {
                f"{name}, task{i}": [outcome([scale(i, s)] * 2, diverged=s != s) for s in rows[i]]
                for name, rows in scores.items()
            }
            one = results(runs, **scoring)
            arms += [replace(arm, panel=f"task{i}", title=f"task{i}") for arm in one.arms]
            outcomes |= one.outcomes
        return Results(replace(one.manifest, arms=arms), outcomes)

    return make


def test_the_interquartile_mean_and_the_probability_of_improvement_are_rliables(across):
    ours = across().aggregate(ranges=AS_GIVEN).set_index("method").loc["ours"]
    for name, value, low, high in (
        ("iqm", 1.275, 1.085, 1.500),
        ("probability_of_improvement", 0.61375, 0.487, 0.741),
    ):
        assert ours[name] == pytest.approx(value)
        assert [ours[f"{name}_low"], ours[f"{name}_high"]] == pytest.approx([low, high], abs=0.015)


def test_the_profile_is_rliables(across):
    ours = across().performance_profile(ranges=AS_GIVEN).query("method == 'ours'")
    rows = ours.iloc[np.searchsorted(ours.score, [0.75, 1.45, 2.55])]
    np.testing.assert_allclose(rows.share, [0.825, 0.375, 0.025])
    np.testing.assert_allclose(
        [rows.low, rows.high], [[0.7, 0.225, 0], [0.925, 0.525, 0.075]], atol=0.026
    )


@pytest.mark.parametrize("sign", [1, -1])
def test_the_units_of_a_task_do_not_matter(across, sign):
    scaled = across(scale=lambda i, s: sign * (s * 8**i - 64 * i), higher_is_better=sign > 0)
    usual = across().aggregate().set_index("method")
    np.testing.assert_allclose(scaled.aggregate().set_index("method"), usual, atol=1e-9)


def test_diverging_never_improves_a_method(across):
    worst_lost = [[np.nan if score < 1 else score for score in row] for row in SCORES["ours"]]
    _, ours, lost = across(SCORES | {"lost": worst_lost}).aggregate().itertuples()
    assert lost.iqm < ours.iqm
    assert lost.probability_of_improvement < ours.probability_of_improvement


def test_a_baseline_that_gives_no_scale_asks_for_ranges(across):
    with pytest.raises(HeadstartError, match="ranges="):
        across(SCORES | {"scratch": [[0.0] * 10] * 4}).aggregate()


def test_the_figures_show_the_same_numbers(across):
    found = across()
    iqm, _ = found.plot("aggregate", ranges=AS_GIVEN).axes
    assert iqm.collections[1].get_offsets()[1, 0] == pytest.approx(1.275)
    figure = found.plot("performance_profile", labels={"ours": "Mine"})
    assert [text.get_text() for text in figure.legends[0].texts] == ["Scratch", "Mine"]


def test_a_shorter_run_is_not_held_against_a_method(outcome, results):
    slow, quick = np.arange(20.0), np.arange(20.0) + 1
    found = results({"scratch": [outcome(slow)] * 3, "ours": [outcome(quick[:5])] * 3})
    assert found.aggregate().iqm.tolist() == [1, 1.5]  # the means of 0 to 4 and of 1 to 5
