"""The interval of any arithmetic on arms' means. Comparisons and claims both get verdicts from it.

The jackknife turns the expression into one number for each replicate, and `statistics` gives the
interval of their mean. For a difference of means these numbers are the paired differences. The
interval of a ratio a / b holds each c at which the interval of a - c b holds zero (Fieller 1954).

Some values are known only as bounds, such as the time of a run that never arrived. The interval
is widened to cover what they leave open.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from headstart.analysis.statistics import FEWEST, interval, p_value, share_interval
from headstart.core.records import Array

HUGE = 1e100  # stands for infinity, with which arithmetic would give NaN
ROUNDING = 1e-9
TOO_FEW = "too few replicates"


class Metric(NamedTuple):
    """One metric of one arm, with an entry for each replicate. NaN means that it has no value."""

    replicates: Array
    values: Array
    scale: Hashable = None  # the same for metrics that measure one thing on one task
    failed: Array | None = None  # whether the run never arrived, or has no performance
    # Of a time only: whether the first window was already at the threshold, and the steps spent
    # before learning began, which `values` leaves out.
    at_once: Array | None = None
    cost: Array | float = 0.0
    sign: int = 1  # -1 where less is better
    pairing: Hashable = None  # metrics are paired by replicate if this is the same


# From the mean of each metric to a numerator and a denominator. The means may be arrays.
Expression = Callable[[Sequence[Any]], tuple[Any, Any]]
Samples = list[Array]  # independent, and their means add up to the value that they stand for


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    replicates: int  # of the metric that has the fewest
    p: float = 1.0  # two-sided, for a value of zero

    def lies(self, above: float = -np.inf, below: float = np.inf) -> str:
        """Whether the whole interval is "inside" a range or "outside" it. Else it is "unclear"."""
        if self.replicates < FEWEST:
            return TOO_FEW
        if (above < self.low or above == -np.inf) and (self.high < below or below == np.inf):
            return "inside"
        return "outside" if self.high < above or self.low > below else "unclear"


def difference(means: Sequence[Any]) -> tuple[Any, Any]:
    return means[0] - means[1], 1.0


@np.errstate(divide="ignore", invalid="ignore")
def estimate(expression: Expression, metrics: Sequence[Metric]) -> Estimate:
    n = min(int(np.isfinite(metric.values + metric.cost).sum()) for metric in metrics)
    if not n:
        return Estimate(np.nan, np.nan, np.nan, n)
    counted, feared, unbounded = _readings(metrics)
    means = [np.nanmean(values) for values in counted]

    def value_with(changes: dict[int, float]) -> float:
        found = np.divide(*expression([changes.get(i, mean) for i, mean in enumerate(means)]))
        return found * np.inf if abs(found) > HUGE**0.5 else found * (abs(found) > HUGE**-0.5)

    value = value_with({})
    if n < 2 or np.isnan(value):
        return Estimate(value, np.nan, np.nan, n)

    # Besides the values as they are counted, try the bounds that lower it, and those that raise it.
    pull = {i: np.sign(value_with({i: np.nanmean(v)}) - value) for i, v in feared.items()}
    cases = [counted] + [
        [feared[i] if pull.get(i) == side else values for i, values in enumerate(counted)]
        for side in {-1, 1} & set(pull.values())
    ]
    samples = [_pseudo_values(expression, metrics, case) for case in cases]
    ends = [end for sample in samples for end in _ratio_interval(*sample)]
    side = _total(samples[0][0])
    p = max(p_value(*top) if _total(top) * side > 0 else 1.0 for top, _ in samples)

    for i, extreme in unbounded.items():
        ends.append(value_with({i: extreme}))
        p = p if ends[-1] * value > 0 else 1.0

    # A share on which all replicates agree has no spread, and yet it is uncertain.
    shares = {i: len(v) for i, v in enumerate(counted) if _is_share(metrics[i], v)}
    limits = [
        value_with({i: end}) for i, size in shares.items() for end in share_interval(means[i], size)
    ]
    ends = limits if len(shares) == len(metrics) == 1 else ends + limits
    if len(shares) == len(metrics) and all(
        value_with(dict.fromkeys(shares, end)) == end for end in (0.0, 1.0)
    ):
        ends = list(np.clip(ends, 0, 1))
    return Estimate(value, np.fmin.reduce(ends), np.fmax.reduce(ends), n, p)


def _is_share(metric: Metric, values: Array) -> bool:
    return metric.failed is None and bool(np.isin(values, (0, 1)).all())


def _failing(metric: Metric) -> float:
    return 0.0 if metric.failed is None else metric.failed.mean()


def _readings(metrics: Sequence[Metric]) -> tuple[list[Array], dict[int, Array], dict[int, float]]:
    """Each metric's values as they are counted, and by position what else they could be.

    The second result puts a time that is only a window's length at zero, and a run without a
    performance at the worst seen. The third has the means that could be infinitely bad: those of
    the arms that fail most often, if most of their runs fail.
    """
    peers = defaultdict(list)
    for metric in metrics:
        peers[metric.scale].append(metric)
    counted, feared, unbounded = [], {}, {}
    for i, metric in enumerate(metrics):
        values, alike = metric.values, peers[metric.scale]
        if metric.failed is not None and metric.failed.any():
            every = np.concatenate([other.values for other in alike])
            worst = np.nanmin(every) if metric.sign > 0 else np.nanmax(every)
            if metric.at_once is None:
                feared[i] = np.where(metric.failed, worst, values)
            else:
                values = np.where(metric.failed, worst, values)
            if 0.5 < metric.failed.mean() == max(map(_failing, alike)):
                unbounded[i] = -metric.sign * HUGE
        if metric.at_once is not None and metric.at_once.any():
            feared[i] = np.where(metric.at_once, 0, values) + metric.cost
        counted.append(values + metric.cost)
    return counted, feared, unbounded


def _pseudo_values(
    expression: Expression, metrics: Sequence[Metric], columns: list[Array]
) -> tuple[Samples, Samples]:
    """The jackknife's, for the numerator and for the denominator."""
    pairings = list(dict.fromkeys(metric.pairing for metric in metrics))
    tops: Samples = []
    bottoms: Samples = []
    for pairing in pairings:
        replicates = reduce(np.union1d, (m.replicates for m in metrics if m.pairing == pairing))
        n, means = len(replicates), []
        for metric, values in zip(metrics, columns, strict=True):
            known = np.isfinite(values)
            mean = np.full(1 + n, values[known].mean())  # of all, and then without each replicate
            if metric.pairing == pairing:
                places = 1 + np.searchsorted(replicates, metric.replicates[known])
                mean[places] += (mean[0] - values[known]) / (known.sum() - 1)
            means.append(mean)
        for samples, side in zip((tops, bottoms), expression(means), strict=True):
            whole, without = np.split(np.broadcast_to(side, 1 + n), [1])
            influence = (n - 1) * (without.mean() - without) * (np.ptp(without) > 0)
            pseudo = whole / len(pairings) + influence
            # Tied pairs must give exactly zero, whatever the rounding.
            samples.append(np.where(abs(pseudo) <= ROUNDING * abs(pseudo).max(), 0.0, pseudo))
    return tops, bottoms


def _total(samples: Samples) -> float:
    return sum(values.mean() for values in samples)


def _ratio_interval(top: Samples, bottom: Samples) -> tuple[float, float]:
    if not np.isfinite(np.concatenate([*top, *bottom])).all():
        return -np.inf, np.inf
    if _total(bottom) < 0:
        top, bottom = [-t for t in top], [-b for b in bottom]
    # A ratio of times is not negative, however uncertain it is.
    positive = all(sum(values.min() for values in side) >= 0 for side in (top, bottom))
    if not any(map(np.ptp, bottom)):
        low, high = np.array(interval(*top)[1:]) / _total(bottom)
    elif not positive and interval(*bottom)[1] <= 0:
        return -np.inf, np.inf
    else:
        low, high = _lowest_ratio(top, bottom), -_lowest_ratio([-t for t in top], bottom)
    return (max(low, 0) if positive else low), high


def _lowest_ratio(top: Samples, bottom: Samples) -> float:
    from scipy.optimize import brentq  # slow to import, and only a ratio needs it

    def margin(c: float) -> float:
        return interval(*(t - c * b for t, b in zip(top, bottom, strict=True)))[1]

    near = _total(top) / _total(bottom)
    step = -margin(near) / _total(bottom)
    if step <= ROUNDING * abs(near):
        return near - ROUNDING * abs(near)
    for far in near - step * 2.0 ** np.arange(-1, 20):
        if margin(far) > 0:
            # Rounded outwards, so that an interval that ends on a claim's limit decides nothing.
            return brentq(margin, far, near, xtol=1e-5 * step) - 2e-5 * step
    return -np.inf
