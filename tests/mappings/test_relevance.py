import math
from fractions import Fraction as F
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from headstart import HeadstartError, k_relevance
from headstart.core.task import Variable
from headstart.mappings import relevance
from headstart.mappings.task_values import TaskValues, ValueSample

NAN = math.nan
STATES = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
DROPS = {"x1": [0, 1, 0, 1], "x2": [0, 0, 1, 1], "x1 x2": [0, 0, 0, 0]}
EXAMPLES = {
    "A": ([[0, 2, 4, 6], [2, 0, 6, 4]], [[1 / 4] * 4] * 2),
    "B": ([[0, 0, 0, 4], [0, 0, 4, 0], [0, 4, 4, 4]], [[1 / 8, 1 / 8, 2 / 8, 4 / 8]] * 3),
    "C": ([[0, 2, NAN, NAN], [NAN, NAN, 4, 6]], [[0.5, 0.5, 0, 0], [0, 0, 0.5, 0.5]]),
    "D": ([[0, 0, NAN, NAN], [1, 0, NAN, NAN]], [[1 / 3, 2 / 3, 0, 0], [2 / 3, 1 / 3, 0, 0]]),
}


def task_values(values, weights):
    variables = [Variable(name, 0, 1, discrete=True) for name in ("x1", "x2")]
    samples = [
        ValueSample(STATES, np.array(q, float)[:, None], np.array(p))
        for q, p in zip(values, weights, strict=True)
    ]
    return TaskValues.from_samples(variables, samples)


def plain_relevance(values, weights, clusters, sequence):
    """The definition, word for word."""
    p = weights[list(sequence)].mean(axis=0)
    q = (weights * values)[list(sequence)].mean(axis=0) / np.where(p > 0, p, 1)
    return sum(
        p[x] * (q[x] - np.average(q[clusters == y], weights=p[clusters == y])) ** 2
        for x, y in enumerate(clusters)
        if p[x] > 0
    )


def unlike_tasks(tasks, seed=0):
    rng = np.random.default_rng(seed)
    weights = rng.random((tasks, 4)) * (rng.random((tasks, 4)) < 0.7) + [0.1, 0, 0, 0]
    return rng.normal(size=(tasks, 4)), weights / weights.sum(axis=1, keepdims=True)


@pytest.mark.parametrize(
    ("example", "drop", "curve", "limit", "jackknife"),
    [
        ("A", "x1", "4 4 4 4", "4", "4"),
        ("A", "x2", "1 1/2 1/3 1/4", "0", "-1"),
        ("A", "x1 x2", "5 9/2 13/3 17/4", "4", "3"),
        ("B", "x1", "64/45 148/135 80/81 14/15", "104/135", "4/9"),
        ("B", "x2", "19/9 10/9 7/9 11/18", "1/9", "-8/9"),
        ("B", "x1 x2", "35/12 17/9 167/108 11/8", "31/36", "-1/6"),
        ("C", "x1", "0 2 8/3 3", "4", None),
        ("C", "x2", "1 1 1 1", "1", None),
        ("C", "x1 x2", "1 3 11/3 4", "5", None),
        ("D", "x2", "1/9 1/9 119/1080 277/2520 3323/30240", "1/9", None),
    ],
)
def test_values_derived_in_exact_fractions(example, drop, curve, limit, jackknife):
    for k, expected in [*enumerate(curve.split(), start=1), (math.inf, limit)]:
        found = k_relevance(*EXAMPLES[example], DROPS[drop], k)
        assert found == pytest.approx(float(F(expected)), abs=1e-12)
    if jackknife:
        found = relevance.jackknife(task_values(*EXAMPLES[example]), drop.split()).value
        assert found == pytest.approx(float(F(jackknife)), abs=1e-12)


def test_theorem_2_has_a_counterexample():
    """It says that the steps never grow, so that a curve that starts flat stays flat."""
    steps = np.diff([k_relevance(*EXAMPLES["D"], DROPS["x2"], k) for k in [1, 2, 3, 4, 5, 200]])
    assert abs(steps[0]) < 1e-12
    assert steps[1] < -9e-4 and steps[-1] > 9e-4


@given(st.integers(1, 4), st.integers(1, 8), st.integers(1, 7), st.integers(0, 2**32))
def test_shared_weights_give_the_1_over_k_law(tasks, points, k, seed):
    rng = np.random.default_rng(seed)
    weights = np.tile(rng.dirichlet(np.ones(points)), (tasks, 1))
    problem = rng.normal(size=(tasks, points)), weights, rng.integers(3, size=points)
    first, limit = k_relevance(*problem, 1), k_relevance(*problem, math.inf)
    assert k_relevance(*problem, k) == pytest.approx(limit + (first - limit) / k, abs=1e-10)
    assert first >= limit - 1e-12


def test_exact_meets_the_definition_and_ignores_a_large_constant():
    values, weights = unlike_tasks(3)
    clusters = np.array(DROPS["x2"])
    plain = [plain_relevance(values, weights, clusters, c) for c in product(range(3), repeat=4)]
    assert k_relevance(values + 1e6, weights, clusters, 4) == pytest.approx(np.mean(plain))


def test_sampled_intervals_cover_the_exact_value():
    values, rng = task_values(*unlike_tasks(4)), np.random.default_rng(0)
    exact = relevance.exact(values, ["x2"], 3)
    estimates = [relevance.sampled(values, ["x2"], 3, rng, sequences=200) for _ in range(300)]
    assert 0.91 < np.mean([low < exact < high for _, low, high in estimates]) < 0.99


def test_curves_and_the_jackknife_average_over_subsets():
    q, p = unlike_tasks(5)
    values, clusters = task_values(q, p), np.array(DROPS["x1"])
    plain = [
        np.mean([plain_relevance(q, p, clusters, c) for c in combinations(range(5), k)])
        for k in range(1, 6)
    ]
    (curve,) = relevance.curves(values, [["x1"]], range(1, 6), np.random.default_rng(0))
    assert curve[:, 0] == pytest.approx(plain)
    assert relevance.jackknife(values, ["x1"]).value == pytest.approx(5 * plain[4] - 4 * plain[3])
    each = np.array([plain_relevance(q, p, clusters, [m]) for m in range(5)])
    assert curve[0] == pytest.approx(relevance.mean_of(each, 0.95))


def test_the_exponential_fit_finds_an_exponential_and_overshoots_1_over_k():
    k = np.arange(1, 6)
    assert relevance.exponential(k, 2 + 3 * np.exp(-0.7 * k))[1] == pytest.approx([2, 3, 0.7])
    assert relevance.exponential(k, 1 / k)[0].value == pytest.approx(0.19, abs=0.005)


def test_continuous_variables_are_cut_into_bins():
    """Q = u on [0, 1] has the variance (1 - 1/b²) / 12 between b equal bins."""
    states = np.random.default_rng(0).random((20_000, 2))
    sample = ValueSample(states, states[:, :1], np.full(20_000, 1 / 20_000))
    values = TaskValues.from_samples([Variable("u", 0, 1), Variable("v", 0, 1)], [sample], bins=4)
    assert relevance.pooled(values, ["u"]) == pytest.approx(15 / 16 / 12, rel=0.02)
    assert relevance.pooled(values, ["v"]) < 1e-4


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"weights": [[0.5, 0.6], [0.5, 0.5]]}, "probability distribution"),
        ({"weights": [[1.5, -0.5], [0.5, 0.5]]}, "probability distribution"),
        ({"weights": [[NAN, 1], [0.5, 0.5]]}, "probability distribution"),
        ({"values": [[NAN, 1], [0, 1]]}, "finite"),
        ({"values": [[0], [0, 1]]}, "arrays of numbers"),
        ({"clusters": [0]}, "shape"),
        ({"k": 0}, "whole number"),
        ({"k": 1.5}, "whole number"),
        ({"k": 10**12}, "too many sequences"),
    ],
)
def test_bad_input_is_refused(change, message):
    good = {"values": [[0, 1], [1, 0]], "weights": [[0.5, 0.5]] * 2, "clusters": [0, 0], "k": 2}
    with pytest.raises(HeadstartError, match=message):
        k_relevance(**good | change)


def test_an_unknown_feature_is_named():
    with pytest.raises(HeadstartError, match="unknown feature 'x3'"):
        relevance.exact(task_values(*EXAMPLES["A"]), ["x3"], 1)


@pytest.mark.parametrize("tasks", [4, 5, 8, 64])
def test_the_exponentials_interval_holds_the_limit_of_1_over_k_only_from_four_tasks(tasks):
    k = relevance.usual_lengths(tasks)
    limit, _ = relevance.exponential(k, 1 / np.array(k), 0.99)
    assert limit.value > 0.05
    assert (limit.low < 0) == (tasks == 4)
