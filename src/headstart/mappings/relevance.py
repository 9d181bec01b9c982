"""Relevance and k-relevance (Snel & Whiteson 2014).

A sequence c of k tasks has the pooled weights Pr(x | c) = (1/k) Σ Pr(x | cᵢ) and the pooled values
Q_c(x) = Σ Pr(x | cᵢ) Q_cᵢ(x) / Σ Pr(x | cᵢ). Dropping some features merges pairs x into clusters,
and their *relevance* is the error that this causes:

    ρ(c) = Σ_x Pr(x | c) [Q_c(x) - the mean of Q_c over x's cluster]².

Their k-relevance ρ_k is the mean of ρ(c) over sequences of k independent draws. ρ_1 is task
relevance and ρ_∞ domain relevance. If all tasks share Pr(x | m), ρ_k = ρ_∞ + (ρ_1 - ρ_∞) / k.
Otherwise the curve may rise and fall, and its steps need not shrink.

`exact` and `sampled` take the given tasks to be the whole domain. `curves`, `jackknife` and
`exponential` take them to be a sample, and estimate the domain from which they were drawn.
"""

import math
from collections.abc import Collection, Sequence
from itertools import combinations
from numbers import Integral
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import least_squares
from scipy.special import gammaln, stdtrit

from headstart.core.errors import HeadstartError
from headstart.core.records import Array
from headstart.core.task import Variable
from headstart.mappings.task_values import TaskValues, ValueSample

MAX_WORK = 10**9  # values summed in one enumeration: a few seconds
SUBSETS = 100  # of each size in a curve; if there are more, this many are drawn


class Estimate(NamedTuple):
    """A value and its confidence interval, which is NaN where the data give none."""

    value: float
    low: float = math.nan
    high: float = math.nan


def k_relevance(values: ArrayLike, weights: ArrayLike, clusters: ArrayLike, k: float) -> float:
    """The exact k-relevance of merging the points that share a label in `clusters`.

    `values` and `weights` have the shape (tasks, points), and the tasks are equally likely. Each
    row of `weights` is a distribution; where it is 0, the value is ignored. `k` may be infinite.

    >>> round(k_relevance([[0, 2, 4, 6], [2, 0, 6, 4]], [[0.25] * 4] * 2, [0, 0, 1, 1], k=2), 9)
    0.5
    """
    try:
        q, p, labels = np.asarray(values, float), np.asarray(weights, float), np.asarray(clusters)
    except (TypeError, ValueError) as error:
        raise HeadstartError(f"values and weights must be arrays of numbers: {error}") from None
    if q.ndim != 2 or not q.size or p.shape != q.shape or labels.shape != q.shape[1:]:
        raise HeadstartError(
            "values and weights need the shape (tasks, points) and clusters (points,), "
            f"not {q.shape}, {p.shape} and {labels.shape}"
        )
    points = len(labels)
    states = np.column_stack((np.arange(points), np.unique(labels, return_inverse=True)[1]))
    variables = [Variable(name, 0, points, discrete=True) for name in ("point", "cluster")]
    samples = [ValueSample(states, row[:, None], w) for row, w in zip(q, p, strict=True)]
    return exact(TaskValues.from_samples(variables, samples), ["point"], k)


def relevance(values: TaskValues, features: Collection[str], counts: Array) -> Array:
    """ρ(c) for each row of `counts`, which says how often each task occurs in c."""
    return _relevances(values, [features], counts)[0]


def pooled(values: TaskValues, features: Collection[str]) -> float:
    """The relevance on all of the tasks together."""
    return max(values.variance - values.pooled(values.without(features)), 0.0)


def exact(values: TaskValues, features: Collection[str], k: float) -> float:
    """ρ_k, from every sequence of k tasks up to its order."""
    n = values.tasks
    if k == math.inf:
        return pooled(values, features)
    k = _length(k)
    if n == 1:
        return pooled(values, features)
    if math.comb(n + k - 1, k) * (values.sums.size + 200 * n) > MAX_WORK:
        raise HeadstartError(
            f"the exact k-relevance of {n} tasks at k = {k} has too many sequences to enumerate. "
            "Lower k, take k = inf, or use headstart.mappings.relevance.sampled"
        )
    bars = np.array(list(combinations(range(n + k - 1), n - 1)))  # between k stars
    counts = np.diff(bars, prepend=-1, append=n + k - 1) - 1
    chances = np.exp(gammaln(k + 1) - gammaln(counts + 1).sum(axis=1) - k * math.log(n))
    return float(np.average(relevance(values, features, counts), weights=chances))


def sampled(
    values: TaskValues,
    features: Collection[str],
    k: int,
    rng: np.random.Generator,
    sequences: int = 1000,
    confidence: float = 0.95,
) -> Estimate:
    """ρ_k of `features`, from this many random `sequences` of k tasks, with its interval.

    >>> x, half = np.array([[0], [1]]), np.full(2, 0.5)
    >>> tasks = [ValueSample(x, 2.0 * x, half), ValueSample(x, 2.0 - 2 * x, half)]
    >>> values = TaskValues.from_samples([Variable("x", 0, 1, discrete=True)], tasks)
    >>> round(sampled(values, ["x"], 1, np.random.default_rng(0)).value, 9)
    1.0
    """
    counts = rng.multinomial(_length(k), np.full(values.tasks, 1 / values.tasks), sequences)
    return mean_of(relevance(values, features, counts), confidence)


def curves(
    values: TaskValues,
    sets: Sequence[Collection[str]],
    lengths: Sequence[int],
    rng: np.random.Generator,
    confidence: float = 0.95,
) -> Array:
    """The domain's ρ_k for each set of features and each k, with shape (sets, lengths, 3).

    It averages over subsets of k different tasks, which is unbiased. The last axis holds the
    estimate and its interval, from a jackknife over tasks; k = `values.tasks` has none.

    >>> x, half = np.array([[0], [1]]), np.full(2, 0.5)
    >>> tasks = [ValueSample(x, 2.0 * x, half), ValueSample(x, 2.0 - 2 * x, half)]
    >>> values = TaskValues.from_samples([Variable("x", 0, 1, discrete=True)], tasks)
    >>> curves(values, [["x"]], [1, 2], np.random.default_rng(0))[0, :, 0].round(9)
    array([1., 0.])
    """
    n = values.tasks
    subsets = [_subsets(n, _length(k), rng) for k in lengths]
    ends = np.cumsum([len(members) for members in subsets])[:-1]
    found = np.split(_relevances(values, sets, np.concatenate(subsets)), ends, axis=1)
    points = []
    for members, rho in zip(subsets, found, strict=True):
        absent = 1 - members
        with np.errstate(invalid="ignore"):
            error = math.sqrt(n - 1) * (rho @ absent / absent.sum(axis=0)).std(axis=1)
        mean, width = rho.mean(axis=1), error * _quantile(n - 1, confidence)
        points.append((mean, mean - width, mean + width))
    return np.transpose(points, (2, 0, 1))


def jackknife(values: TaskValues, features: Collection[str], confidence: float = 0.95) -> Estimate:
    """The domain's ρ_∞ of `features`, extrapolated as a + b/k from k = N - 1 and N tasks.

    It can be negative, as here, where the two tasks' effects of x cancel exactly.

    >>> x, half = np.array([[0], [1]]), np.full(2, 0.5)
    >>> tasks = [ValueSample(x, 2.0 * x, half), ValueSample(x, 2.0 - 2 * x, half)]
    >>> values = TaskValues.from_samples([Variable("x", 0, 1, discrete=True)], tasks)
    >>> round(jackknife(values, ["x"]).value, 9)
    -1.0
    """
    n = values.tasks
    if n < 2:
        raise HeadstartError("the jackknife needs at least 2 tasks")
    fine, coarse = values.left_out(values.names), values.left_out(values.without(features))
    others = fine.explained - coarse.explained
    return mean_of(n * (fine.pooled - coarse.pooled) - (n - 1) * others, confidence)


def exponential(
    lengths: Sequence[int], curve: Array, confidence: float = 0.95
) -> tuple[Estimate, Array]:
    """The limit a of a + b·exp(-ck) fitted by Levenberg-Marquardt, and the parameters (a, b, c)."""
    if len(lengths) < 4:
        raise HeadstartError("an exponential and its interval need at least 4 points")
    k, scale = np.array(lengths, float), curve.max()
    if np.ptp(curve) <= 1e-9 * scale:  # a flat curve says nothing of b and c
        return Estimate(*np.repeat(curve.mean(), 3)), np.array([curve.mean(), 0.0, 1.0])
    y = curve / scale

    def rate(p: Array) -> float:  # c is kept above 0, so that the curve has a limit
        return math.exp(min(p[2], 5.0))

    def residuals(p: Array) -> Array:
        return p[0] + p[1] * np.exp(-rate(p) * k) - y

    def slopes(p: Array) -> Array:
        decay = rate(p) * k
        return np.column_stack((np.ones_like(k), np.exp(-decay), -p[1] * decay * np.exp(-decay)))

    # A curve that is still straight has no best fit; the search stops with a wide interval.
    start = [y[-1], 2 * (y[0] - y[-1]), -0.5]
    fit = least_squares(residuals, start, slopes, method="lm", max_nfev=100)
    freedom = len(k) - 3
    error = np.linalg.norm(np.linalg.pinv(fit.jac)[0]) * math.sqrt(2 * fit.cost / freedom)
    a, width = fit.x[0] * scale, error * scale * _quantile(freedom, confidence)
    return Estimate(a, a - width, a + width), np.array([a, fit.x[1] * scale, rate(fit.x)])


def usual_lengths(tasks: int) -> list[int]:
    """Every k up to 8, and then about two for each doubling."""
    longer = np.geomspace(8, max(tasks, 8), 1 + math.ceil(2 * math.log2(max(tasks, 8) / 8)))
    return sorted({*range(1, min(tasks, 8) + 1), *(round(k) for k in longer if tasks > 8)})


def mean_of(draws: Array, confidence: float) -> Estimate:
    """The mean, with Student's interval."""
    n, mean = len(draws), float(draws.mean())
    if n < 2:
        return Estimate(mean)
    width = float(draws.std(ddof=1)) / math.sqrt(n) * _quantile(n - 1, confidence)
    return Estimate(mean, mean - width, mean + width)


def _quantile(freedom: int, confidence: float) -> float:
    return float(stdtrit(freedom, (1 + confidence) / 2))


def _relevances(values: TaskValues, sets: Sequence[Collection[str]], counts: Array) -> Array:
    kept = [values.without(features) for features in sets]
    whole = values.explained(values.names, counts)
    return np.maximum([whole - values.explained(names, counts) for names in kept], 0.0)


def _subsets(n: int, k: int, rng: np.random.Generator) -> Array:
    if k > n:
        raise HeadstartError(f"{n} tasks cannot estimate the k-relevance at k = {k}")
    if math.comb(n, k) <= max(SUBSETS, n):
        return np.array([np.bincount(c, minlength=n) for c in combinations(range(n), k)])
    return rng.permuted(np.tile(np.arange(n) < k, (SUBSETS, 1)), axis=1).astype(int)


def _length(k: float) -> int:
    whole = isinstance(k, Integral) or (isinstance(k, float) and k.is_integer())
    if isinstance(k, bool) or not whole or k < 1:
        raise HeadstartError(f"k must be a whole number from 1 up, not {k!r}")
    return int(k)
