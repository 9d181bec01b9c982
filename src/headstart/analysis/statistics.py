"""Intervals and tests for a mean over replicates. Resampling is seeded, so a report never changes.

A value lies outside the interval only if two tests both reject it.

- The sign-flip permutation test is exact for paired arms that differ only in their seeds. Its
  interval is given by the means of the subsets of the sample (Hartigan 1969).
- The studentised bootstrap allows for skew, which times to a threshold usually have.

Unpaired arms are independent samples. For them, Welch's t test takes the place of the first.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from scipy.special import ndtri, stdtr, stdtrit

from headstart.core.records import Array

ALPHA = 0.05
FEWEST = 6  # replicates for a verdict. Five pairs that all agree still have p = 0.0625
RESAMPLES = 9999
# The share of ALPHA at which the bootstrap tests. With all of it, the interval covers the mean of
# 25 lognormal times in only 93% of samples.
BOOTSTRAP_LEVEL = 0.6
MANY = 500  # beyond this, resampling takes long and only finds the t interval again


def t_quantile(n: int) -> float:
    return float(stdtrit(n - 1, 1 - ALPHA / 2))


def interval(*samples: Array) -> tuple[float, float, float]:
    """The mean of a sample without its NaNs, and its 95% interval.

    With several independent samples it is the sum of their means, so `interval(a, -b)` compares
    unpaired arms.
    """
    samples = tuple(values[~np.isnan(values)] for values in samples)
    if (n := min(map(len, samples))) < 2:
        return (sum(values.mean() for values in samples) if n else np.nan), np.nan, np.nan
    mean, error, freedom = _welch(samples)
    ends = [mean]
    if error and _uses_t(samples):
        ends += list(mean + error * stdtrit(freedom, [ALPHA / 2, 1 - ALPHA / 2]))
    for means, level in _plausible_means(samples) if error else ():
        k = int(level * ALPHA / 2 * (len(means) + 1))
        means.sort()
        ends += [means[k - 1], means[-k]]
    return mean, min(ends), max(ends)


def p_value(*samples: Array) -> float:
    """Two-sided, for a mean of zero. It is at most 0.05 just when `interval` leaves zero out.

    With too few replicates for a verdict, it is never below what as many pairs could give.
    """
    if (n := min(map(len, samples))) < 2:
        return 1.0
    mean, error, freedom = _welch(samples)
    if not (mean and error):
        return smallest_p(n) if mean else 1.0
    tails = [stdtr(freedom, -abs(mean) / error)] if _uses_t(samples) else []
    for means, level in _plausible_means(samples):
        tails.append((1 + np.sum(means * mean <= 0)) / (1 + len(means)) / level)
    return min(max(2 * float(max(tails)), smallest_p(n) * (n < FEWEST)), 1.0)


def smallest_p(n: int) -> float:
    """The smallest p-value that n pairs can give."""
    return 0.0 if n > MANY else 2 / min(2**n, BOOTSTRAP_LEVEL * (RESAMPLES + 1))


def _welch(samples: Sequence[Array]) -> tuple[float, float, float]:
    """The sum of the means, its standard error, and the degrees of freedom."""
    sizes = np.array([len(values) for values in samples])
    variances = np.array([v.var(ddof=1) if v.min() < v.max() else 0.0 for v in samples]) / sizes
    mean = sum(
        v.mean() if variance else v[0] for v, variance in zip(samples, variances, strict=True)
    )
    if not (total := variances.sum()):
        return mean, 0.0, np.inf
    return mean, np.sqrt(total), 1 / np.sum((variances / total) ** 2 / (sizes - 1))


def _uses_t(samples: Sequence[Array]) -> bool:
    return len(samples) > 1 or not FEWEST <= len(samples[0]) <= MANY


def _plausible_means(samples: Sequence[Array]) -> Iterator[tuple[Array, float]]:
    """For each test that resamples: means whose quantiles are its interval, and its level."""
    if not all(FEWEST <= len(values) <= MANY for values in samples):
        return
    if len(samples) == 1:
        yield _weights(len(samples[0]))[0] @ samples[0], 1.0
    shifts, variances, observed = np.zeros(RESAMPLES), np.zeros(RESAMPLES), 0.0
    for index, values in enumerate(samples):
        n, variance = len(values), values.var()
        centred, resamples = np.sort(values) - values.mean(), _weights(n)[1]
        # Rolled, so that samples of one size do not get the same resamples.
        shift, square = (np.roll(resamples @ each, index) for each in (centred, centred**2))
        shifts += shift
        # A resample of equal values has no spread, and its t must stay finite.
        variances += np.maximum(square - shift**2, variance / n) / n
        observed += variance / n
    mean = sum(values.mean() for values in samples)
    yield mean - shifts * np.sqrt(observed / variances), BOOTSTRAP_LEVEL


@lru_cache(maxsize=4)
def _weights(n: int) -> tuple[Array, Array]:
    """Matrices whose rows average a subset of n values, and a bootstrap resample of them."""
    rng = np.random.default_rng(0)
    if 2**n <= RESAMPLES:
        members = np.arange(2**n)[:, None] >> np.arange(n) & 1
    else:
        members = rng.integers(2, size=(RESAMPLES, n))
    members = members[members.any(axis=1)]
    counts = rng.multinomial(n, np.full(n, 1 / n), RESAMPLES)
    return members / members.sum(axis=1, keepdims=True), counts / n


def share_interval(share: float, n: int) -> tuple[float, float]:
    """Wilson's 95% interval for a share of n replicates."""
    extra = ndtri(1 - ALPHA / 2) ** 2 / n
    margin = np.sqrt(extra * share * (1 - share) + extra**2 / 4)
    low, high = ((share + extra / 2 + side * margin) / (1 + extra) for side in (-1, 1))
    return (low if share > 0 else 0.0), (high if share < 1 else 1.0)


def holm(p: Array) -> Array:
    """Holm's step-down adjustment, which holds the chance of any false finding at its level."""
    order = np.argsort(p)
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1.0)
