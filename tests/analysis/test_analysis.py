from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest, ttest_1samp, ttest_ind

from headstart.analysis import tables
from headstart.analysis.claims import Claim
from headstart.analysis.curves import mean_curve, trailing_mean
from headstart.analysis.statistics import holm, interval, p_value, share_interval
from headstart.analysis.verdicts import knowledge


def test_the_five_metrics_by_hand(outcome, results):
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
def test_crossings_agree_with_a_plain_search(outcome, results, returns, window):
    ends = range(window, len(returns) + 1)
    good = [end for end in ends if sum(returns[end - window : end]) >= 5 * window]
    stays = [end for end in good if set(range(end, len(returns) + 1)) <= set(good)]
    row = results({"a": [outcome(returns)]}, window=window).replicates.iloc[0]
    expected = [10 * found[0] if found else np.nan for found in (good, stays)]
    np.testing.assert_equal([row.first_reached, row.first_held], expected)


def test_a_run_that_never_arrives_counts_as_the_slowest_of_its_arm(outcome, results):
    slow = [outcome([0] * 6), outcome([0] * 7 + [9, 9]), outcome([0] * 20)]
    quick = [outcome([0, 0, 9, 9], length=1)] * 3
    found = results({"slow": slow, "quick": quick})
    assert found.summary.reached.tolist() == [1, 3]
    assert found.summary.time_to_threshold.tolist() == [pytest.approx((200 + 90 + 200) / 3), 4]
    assert "> 163" in tables.text(found)


def test_a_run_without_a_scored_episode_is_explained(outcome, results):
    found = results({"a": [outcome([], steps=50), outcome([1, 1], steps=50)]}, in_steps=True)
    assert "1 of 2 replicates of a finished no scored episode" in tables.text(found)


def test_areas_are_compared_over_the_budget_that_both_arms_have(outcome, results):
    found = results({"short": [outcome([2, 4])], "long": [outcome([3, 5, 40])]})
    assert found.summary.area.tolist() == [3, 16]
    assert found.summary.area_gain[1] == 1
    assert found.comparison("long", "short")["final_performance"]["difference"] == 1


def test_a_source_solved_from_its_model_has_an_unknown_total_time(outcome, results):
    found = results({"a": [outcome([9, 9])], "b": [outcome([9, 9], source=np.nan)]})
    assert np.isnan(found.summary.total_time[1])
    assert "unknown" in tables.text(found)


def test_divergence_is_counted_and_never_averaged_in(outcome, results):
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


def test_area_over_a_budget_in_steps_is_that_under_the_drawn_curve(outcome, results):
    run = outcome([2, 8])
    run["episodes"]["steps"] = np.array([15, 3])
    assert results({"a": [run]}, in_steps=True).summary.area[0] == (2 * 18 + 5 * 2) / 20


@given(st.lists(st.floats(-100, 100), min_size=1, max_size=20), st.integers(1, 25))
def test_the_trailing_mean_agrees_with_pandas(values, window):
    expected = pd.Series(values).rolling(window, min_periods=1).mean()
    np.testing.assert_allclose(trailing_mean(np.array(values), window), expected, atol=1e-9)


@pytest.mark.parametrize(("n", "least"), [(3, 0.93), (10, 0.93), (600, 0.93)])
def test_intervals_reach_their_coverage(n, least):
    bounds = [interval(sample)[1:] for sample in np.random.default_rng(0).normal(size=(600, n))]
    assert least < np.mean([low < 0 < high for low, high in bounds]) < 0.99


def test_the_p_value_is_never_below_that_of_flipping_every_sign():
    for differences in np.random.default_rng(0).normal(0.5, size=(20, 7)):
        sums = np.array(list(product([-1, 1], repeat=7))) @ differences
        assert p_value(differences) >= np.mean(abs(sums) >= abs(differences.sum()) - 1e-9)
    assert p_value(np.arange(20.0, 27)) == 2 / 2**7


@given(st.lists(st.integers(-5, 12), min_size=6, max_size=30))
def test_the_interval_and_the_p_value_agree(values):
    _, low, high = interval(np.array(values, float) + 1e-3)
    assert (p_value(np.array(values, float) + 1e-3) <= 0.05) == (low > 0 or high < 0)


@pytest.mark.parametrize("count", [0, 7, 25])
def test_wilsons_interval_agrees_with_scipy(count):
    expected = binomtest(count, 25).proportion_ci(method="wilson")
    assert share_interval(count / 25, 25) == pytest.approx(expected)


def test_holm_by_hand():
    np.testing.assert_allclose(holm(np.array([0.04, 0.01, 0.03, 0.6])), [0.09, 0.04, 0.09, 0.6])


def paired(outcome, n):
    """Replicates differ far more than arms do, so only a paired analysis sees the gain of 1."""
    return {
        arm: [outcome([50 * r + gain] * 2) for r in range(n)] for arm, gain in (("a", 0), ("b", 1))
    }


@pytest.mark.parametrize(("n", "verdict"), [(5, "too few replicates"), (6, "better")])
def test_five_pairs_are_too_few(outcome, results, n, verdict):
    row = results(paired(outcome, n)).comparisons.set_index("metric").loc["area"]
    assert (row.difference, row.p, row.verdict) == (pytest.approx(1), 2 / 2**n, verdict)


@pytest.mark.parametrize(
    ("measure", "bounds", "verdict"),
    [
        ('area("b") - area("a")', {"above": 0.5}, "holds"),
        ('performance("b", 1, 2) - area("a")', {"below": 0.5}, "does not hold"),
        ('area("a")', {"above": 220}, "undecided"),
        ('area("absent")', {"above": 0}, "undecided"),
    ],
)
def test_verdicts_are_computed(outcome, results, measure, bounds, verdict):
    claim = Claim(claim="", measure=measure, **bounds)
    assert results(paired(outcome, 10), [claim]).claims.verdict[0] == verdict


def test_a_share_on_which_all_replicates_agree_is_still_uncertain(outcome, results):
    claims = [
        Claim(claim="", measure=measure, above=0.95)
        for measure in ('reached("a")', 'min(reached("a"), held("a"))')
    ]
    found = results({"a": [outcome([9, 9])] * 25}, claims).claims
    assert found.measured.tolist() == ["1 [0.867, 1]"] * 2
    assert found.verdict.tolist() == ["undecided"] * 2


def test_the_interval_of_a_ratio_is_fiellers(outcome, results):
    rng = np.random.default_rng(0)
    a, b = rng.normal((10, 20), (2, 5), (600, 2)).T
    arms = {"a": [outcome([x]) for x in a], "b": [outcome([x]) for x in b]}
    claim = Claim(claim="", measure='area("a") / area("b")', below=1)
    row = results(arms, [claim]).claims.iloc[0]
    for end in (row.low, row.high):
        assert ttest_1samp(a - end * b, 0).pvalue == pytest.approx(0.05, abs=1e-4)


def test_survivors_do_not_make_an_arm_that_mostly_diverges_better(outcome, results):
    arms = {
        "a": [outcome([r % 3] * 2) for r in range(30)],
        "b": [outcome([4, 4], diverged=r >= 12) for r in range(30)],
    }
    assert "better" not in set(results(arms).comparisons.verdict)


@pytest.mark.parametrize(
    ("placebo", "sentence"),
    [
        (12, "gets 80% [80%, 80%] of the saving in time to threshold. The rest is real"),
        (10, "gets 100% [100%, 100%] of the saving in time to threshold. ours does not clearly"),
        (30, "gets none of the saving"),
        (5, "the source's knowledge does harm"),
    ],
)
def test_the_placebos_share_of_the_gain_is_told(outcome, results, placebo, sentence):
    arms = {
        label: [outcome([0] * (wait + r) + [10] * (50 - wait - r)) for r in range(10)]
        for label, wait in (("scratch", 20), ("ours", 10), ("placebo", placebo))
    }
    assert sentence in knowledge(results(arms, placebos={"ours": "placebo"}), "ours")


def test_beating_a_bad_placebo_is_no_gain(outcome, results):
    arms = {
        label: [outcome([0] * (wait + r) + [10] * (50 - wait - r)) for r in range(10)]
        for label, wait in (("scratch", 20), ("ours", 20), ("placebo", 30))
    }
    assert "no gain to explain" in knowledge(results(arms, placebos={"ours": "placebo"}), "ours")


def test_unpaired_arms_agree_with_welchs_test_and_ignore_the_order_of_runs(outcome, results):
    rng = np.random.default_rng(0)
    a, b = rng.normal(0, 1, 600), rng.normal(0.2, 3, 700)
    arms = {"a": [outcome([x]) for x in a], "b": [outcome([x]) for x in b]}
    row = results(arms, paired=False).comparison("b", "a")["area"]
    expected = ttest_ind(b, a, equal_var=False)
    assert (row["low"], row["high"]) == pytest.approx(expected.confidence_interval())
    assert row["p"] == pytest.approx(expected.pvalue)

    arms = paired(outcome, 10)
    found = results(arms, paired=False).comparisons
    assert set(found.verdict) == {"no clear difference"}
    turned = results(arms | {"b": arms["b"][::-1]}, paired=False).comparisons
    pd.testing.assert_frame_equal(found, turned)


def test_where_lower_is_better_the_mirror_image_gets_the_same_verdicts(outcome, results):
    rng = np.random.default_rng(0)
    curves = {a: rng.normal(np.linspace(0, top, 20), 1, (8, 20)) for a, top in (("a", 6), ("b", 9))}
    up, down = (
        results(
            {a: [outcome(sign * each) for each in rows] for a, rows in curves.items()},
            threshold=5 * sign,
            higher_is_better=sign > 0,
        )
        for sign in (1, -1)
    )
    assert up.comparisons.verdict.tolist() == down.comparisons.verdict.tolist()
    assert up.comparison("b", "a")["area"]["verdict"] == "better"
    same = ["time_to_threshold", "time_to_hold", "transfer_ratio"]
    pd.testing.assert_frame_equal(up.summary[same], down.summary[same])


def test_a_short_run_and_too_few_replicates_are_not_hidden(outcome, results):
    ours = [outcome([50 + r] * length) for r, length in enumerate((4, 9, 9))]
    found = results({"a": [outcome([r] * 9) for r in range(3)], "b": ours}, paired=False, window=1)
    said = " ".join(tables.text(found).split())
    assert "over the first 4 scored episodes" in said and "over 1 episode." in said
    assert "paired" not in said and found.comparisons.p.min() == 0.25
