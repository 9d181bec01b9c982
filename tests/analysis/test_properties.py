"""What every table must obey, on generated curves."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from headstart.analysis import tables
from headstart.analysis.claims import Claim
from headstart.analysis.estimates import Metric, difference, estimate
from headstart.analysis.metrics import PERFORMANCE

seeds = st.integers(0, 2**32)
few = settings(max_examples=10)


@pytest.fixture(scope="module")
def arm(outcome):
    def make(rng, in_steps, n=8):
        """Noisy rising curves. Some are short, some never arrive, and some fall back."""
        runs, slope, scale = [], rng.uniform(0, 0.6), rng.integers(2, 30)
        for _ in range(n):
            lengths = rng.integers(1, scale + 1, 400 if in_steps else 25) * rng.choice([1, 4])
            lengths = lengths[lengths.cumsum() <= 400] if in_steps else lengths
            returns = rng.normal(np.minimum(slope * np.arange(len(lengths)), 7), 2)
            runs.append(outcome(returns, lengths, steps=400 if in_steps else None))
        return runs

    return make


@few
@given(seeds, st.booleans())
def test_a_third_arm_changes_nothing_about_two_others(arm, results, seed, in_steps):
    rng = np.random.default_rng(seed)
    arms = {label: arm(rng, in_steps) for label in "abc"}
    claims = [Claim(claim="", measure='time_to_hold("b") / time_to_hold("a")', below=1)]
    one, two, three = (
        results({label: arms[label] for label in labels}, claims, in_steps=in_steps)
        for labels in ("b", "ab", "abc")
    )
    own = one.summary.filter(regex="|".join(["time", "reached", "held", *PERFORMANCE]))
    own = own.drop(columns=own.filter(like="gain"))
    pd.testing.assert_series_equal(
        own.iloc[0], three.summary[own.columns].iloc[1], check_names=False
    )
    pd.testing.assert_frame_equal(two.summary, three.summary[:2])
    pd.testing.assert_frame_equal(two.claims, three.claims)
    uncorrected = [r.comparisons.query("arm == 'b'").loc[:, :"p"] for r in (two, three)]
    pd.testing.assert_frame_equal(*uncorrected)


@given(seeds, st.booleans())
def test_no_run_holds_the_threshold_before_it_reaches_it(arm, results, seed, in_steps):
    found = results({"a": arm(np.random.default_rng(seed), in_steps)}, in_steps=in_steps)
    for table in (found.replicates, found.summary):
        assert (table.time_to_hold >= table.time_to_threshold).all()


@given(seeds, st.booleans())
def test_a_run_that_never_arrives_is_not_faster_than_one_that_does(arm, results, seed, in_steps):
    found = results({"a": arm(np.random.default_rng(seed), in_steps)}, in_steps=in_steps)
    runs, row = found.replicates, found.summary.iloc[0]
    slowest = runs.time_to_threshold[runs.reached].max()
    assert not (runs.time_to_threshold[~runs.reached] < slowest).any()
    assert (row.time_to_threshold_bound == ">") == (row.reached < 4)
    assert tables.summary_rows(found.summary, found.arms[0].scoring)[1][2].startswith(">") == (
        row.reached < 4
    )


@few
@given(seeds, st.integers(0, 25))
def test_an_arm_that_fails_quickly_is_worse_than_one_that_arrives_late(
    outcome, results, seed, lucky
):
    rng = np.random.default_rng(seed)
    late = [outcome([0] * rng.integers(2, 20) + [9, 9], length=100) for _ in range(60)]
    failing = [outcome([0] * 20, length=1)] * (60 - lucky) + late[:lucky]
    found = results({"late": late, "failing": failing})
    assert found.comparison("failing", "late")["time_to_threshold"]["verdict"] == "worse"


@given(seeds, st.integers(1, 6))
def test_higher_returns_never_arrive_later(outcome, results, seed, window):
    rng = np.random.default_rng(seed)
    returns, lengths = rng.normal(np.linspace(0, 8, 30), 2), rng.integers(5, 20, 30)
    higher = outcome(returns + rng.exponential(1, 30), lengths - rng.integers(0, 4, 30))
    runs = results({"a": [outcome(returns, lengths)], "b": [higher]}, window=window).replicates
    for name in ("first_reached", "first_held"):
        assert runs[name].fillna(np.inf).is_monotonic_decreasing


@given(seeds, st.integers(1, 30), st.booleans())
def test_longer_episodes_never_arrive_later_where_lasting_is_the_aim(
    outcome, results, seed, window, by_duration
):
    """Each of the better arm's episodes spans several of the other's, so it is always longer."""
    rng = np.random.default_rng(seed)
    lengths = rng.integers(1, 6, 200) + np.arange(200) // rng.integers(20, 100) + rng.integers(3)
    joined = np.add.reduceat(lengths, np.r_[0, 1 + np.flatnonzero(rng.random(199) < 0.6)])
    arms = {"a": [outcome(lengths, lengths)], "b": [outcome(joined, joined)]}
    runs = results(arms, window=window, by_duration=by_duration).replicates
    for name in ("first_reached", "first_held"):
        assert runs[name].fillna(np.inf).round(6).is_monotonic_decreasing


def test_a_window_of_time_by_hand(outcome, results):
    # The last 10 steps first hold two episodes 7.5 steps into the long one: 1.25 + 0.75.
    lengths = [2] * 10 + [10] * 2
    found = results({"a": [outcome(lengths, lengths)]}, by_duration=True)
    assert found.summary.time_to_threshold[0] == pytest.approx(27.5)


@few
@given(seeds)
def test_a_time_that_is_only_the_windows_length_ranks_nothing(outcome, results, seed):
    rng = np.random.default_rng(seed)
    arms = {
        label: [outcome([9] * 4, rng.integers(low, low + 9, 4)) for _ in range(20)]
        for label, low in (("long", 100), ("short", 20))
    }
    measure = 'time_to_threshold("short") / time_to_threshold("long")'
    found = results(arms, [Claim(claim="", measure=measure, below=1)])
    assert set(found.summary.time_to_threshold_bound) == {"<"}
    assert "≤" in tables.summary_rows(found.summary, found.arms[0].scoring)[1][2]
    assert set(found.comparisons.verdict) == {"no clear difference"}
    assert found.claims.verdict[0] == "undecided"


@given(seeds, st.integers(1, 20), st.booleans())
def test_claims_and_comparisons_get_the_same_verdicts(arm, results, seed, n, in_steps):
    rng = np.random.default_rng(seed)
    claims = {
        "area": Claim(claim="", measure='area("b") - area("a")', above=0),
        "time_to_hold": Claim(claim="", measure='time_to_hold("b") - time_to_hold("a")', below=0),
        "total_time": Claim(claim="", measure='total_time("b") / total_time("a")', below=1),
    }
    found = results({a: arm(rng, in_steps, n) for a in "ab"}, claims.values(), in_steps=in_steps)
    same = {"holds": "better", "does not hold": "worse", "undecided": "no clear difference"}
    for metric, verdict in zip(claims, found.claims.verdict, strict=True):
        assert found.comparison("b", "a")[metric]["verdict"] == same.get(verdict, verdict)
        assert (verdict == "too few replicates") == (n < 6)


@pytest.mark.parametrize("n", [2, 6, 10, 25])
def test_equal_arms_seldom_get_a_verdict(n):
    samples = np.random.default_rng(n).lognormal(size=(1500, 2, n))
    found = [estimate(difference, [Metric(np.arange(n), arm) for arm in two]) for two in samples]
    assert np.mean([each.lies(above=0) in ("inside", "outside") for each in found]) <= 0.06
