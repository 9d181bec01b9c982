from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from headstart.analysis import tables
from headstart.analysis.claims import Claim
from headstart.analysis.curves import mean_curve, trailing_mean
from headstart.analysis.manifest import ArmInfo, Manifest, Scoring
from headstart.analysis.results import Results
from headstart.analysis.statistics import holm, interval, kaplan_meier, sign_flip_test
from headstart.plotting import figures


def outcome(returns, length=10, source=0.0, diverged=False):
    run = {"steps": length * len(returns), "source_steps": source, "exploration_steps": 0}
    return {
        "run": {name: np.array([value]) for name, value in (run | {"diverged": diverged}).items()},
        "episodes": {"steps": np.full(len(returns), length), "return": np.array(returns, float)},
    }


def results(arms, claims=(), **scoring):
    scoring = Scoring(**{"threshold": 5, "window": 2, "edge_window": 2} | scoring)
    common = {"baseline": next(iter(arms)), "scoring": scoring, "panel": "", "title": "task"}
    infos = [
        ArmInfo(label=label, key=label, replicates=len(runs), columns={}, config={}, **common)
        for label, runs in arms.items()
    ]
    manifest = Manifest(name="test", arms=infos, claims=list(claims))
    return Results(manifest, {label: dict(enumerate(runs)) for label, runs in arms.items()})


def test_the_five_metrics_by_hand():
    arms = {
        "scratch": [outcome([0, 0, 4, 6, 8, 8])],
        "ours": [outcome([6, 6, 0, 8, 8, 10], source=7)],
    }
    scratch, ours = results(arms, floor=-2).summary.itertuples()
    assert (scratch.time_to_threshold, scratch.time_to_hold) == (40, 40)
    assert (ours.time_to_threshold, ours.time_to_hold, ours.total_time) == (20, 50, 27)
    assert (ours.jumpstart, ours.final_performance, ours.total_reward) == (6, 9, 38)
    assert ours.area_gain == pytest.approx(2)
    assert ours.transfer_ratio == pytest.approx((38 + 12) / (26 + 12))


@given(st.lists(st.integers(0, 9), min_size=1, max_size=12), st.integers(1, 4))
def test_crossings_agree_with_a_plain_search(returns, window):
    ends = range(window, len(returns) + 1)
    good = [end for end in ends if sum(returns[end - window : end]) >= 5 * window]
    stays = [end for end in good if set(range(end, len(returns) + 1)) <= set(good)]
    row = results({"a": [outcome(returns)]}, window=window).replicates.iloc[0]
    expected = [10 * found[0] if found else np.nan for found in (good, stays)]
    np.testing.assert_equal([row.first_reached, row.first_held], expected)


def test_a_run_that_never_arrives_is_censored_at_a_horizon_common_to_the_arms():
    slow = [outcome([0] * 6), outcome([0] * 7 + [9, 9]), outcome([0] * 20)]
    quick = [outcome([9, 9], length=1)] * 3  # short runs that arrived must not shorten the horizon
    summary = results({"slow": slow, "quick": quick}).summary
    assert summary.horizon.tolist() == [60, 60]
    assert summary.reached.tolist() == [1, 3]
    assert summary.time_to_threshold.tolist() == [60, 2]


def test_a_source_solved_from_its_model_has_an_unknown_total_time():
    found = results({"a": [outcome([9, 9])], "b": [outcome([9, 9], source=np.nan)]})
    assert np.isnan(found.summary.total_time[1])
    assert "unknown" in tables.text(found)


def test_divergence_is_counted_and_never_averaged_in():
    found = results({"a": [outcome([6, 6, 6]), outcome([900, 900, 900], diverged=True)]})
    row = found.summary.iloc[0]
    assert (row.diverged, row.reached, row.final_performance, row.time_to_threshold) == (
        1,
        1,
        6,
        25,
    )
    assert mean_curve(found.curves["a"].values(), found.arms[0].scoring).mean.max() == 6
    assert "diverged" in tables.text(found)


def test_area_over_a_budget_in_steps_is_that_under_the_drawn_curve():
    run = outcome([2, 8])
    run["episodes"]["steps"] = np.array([15, 3])
    assert results({"a": [run]}, in_steps=True).summary.area[0] == (2 * 18 + 5 * 2) / 20


@given(st.lists(st.floats(-100, 100), min_size=1, max_size=20), st.integers(1, 25))
def test_the_trailing_mean_agrees_with_pandas(values, window):
    expected = pd.Series(values).rolling(window, min_periods=1).mean()
    np.testing.assert_allclose(trailing_mean(np.array(values), window), expected, atol=1e-9)


@pytest.mark.parametrize("n", [10, 25, 600])
def test_intervals_reach_their_coverage(n):
    bounds = [interval(sample)[1:] for sample in np.random.default_rng(0).normal(size=(600, n))]
    assert np.mean([low < 0 < high for low, high in bounds]) == pytest.approx(0.95, abs=0.025)


def test_the_permutation_test_agrees_with_enumeration():
    differences = np.array([3.0, -1, 4, 1, -5, 9, 2])
    sums = np.array(list(product([-1, 1], repeat=7))) @ differences
    assert sign_flip_test(differences[None])[0] == pytest.approx(np.mean(abs(sums) >= 13))


def test_holm_by_hand():
    np.testing.assert_allclose(holm(np.array([0.04, 0.01, 0.03, 0.6])), [0.09, 0.04, 0.09, 0.6])


def test_kaplan_meier_by_hand():
    _, shares = kaplan_meier(np.array([1.0, 2, 3, 4]), np.array([True, False, True, False]))
    np.testing.assert_allclose(shares, [0.25, 0.25, 0.625, 0.625])


def paired(n):
    """Replicates differ far more than arms do, so only a paired analysis sees the gain of 1."""
    return {
        arm: [outcome([50 * r + gain] * 2) for r in range(n)] for arm, gain in (("a", 0), ("b", 1))
    }


@pytest.mark.parametrize(("n", "verdict"), [(5, "too few replicates"), (6, "better")])
def test_five_pairs_are_too_few(n, verdict):
    row = results(paired(n)).comparisons.set_index("metric").loc["area"]
    assert (row.difference, row.p, row.verdict) == (1, 2 / 2**n, verdict)


@pytest.mark.parametrize(
    ("measure", "bounds", "verdict"),
    [
        ('area("b") - area("a")', {"above": 0.5}, "holds"),
        ('performance("b", 1, 2) - area("a")', {"below": 0.5}, "does not hold"),
        ('area("a")', {"above": 220}, "undecided"),
        ('area("absent")', {"above": 0}, "undecided"),
    ],
)
def test_verdicts_are_computed(measure, bounds, verdict):
    claim = Claim(claim="", measure=measure, **bounds)
    assert results(paired(10), [claim]).claims.verdict[0] == verdict


def test_labels_stay_text_in_csv_latex_and_figures(tmp_path):
    found = results({"=1+1": [outcome([9, 9])] * 2, r"_a $\oops$ 5% é": [outcome([9, 9])] * 2})
    tables.save_all(found, tmp_path)
    assert pd.read_csv(tmp_path / "summary.csv").arm[0] == "'=1+1"
    assert r"\_a \$\textbackslash{}oops\$ 5\% é &" in (tmp_path / "summary.tex").read_text()
    assert len(figures.save_all(found, tmp_path)) == 4  # as mathematics, the label would not parse
