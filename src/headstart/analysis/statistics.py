"""Intervals and tests for a mean over replicates. Resampling is seeded, so a report never changes.

A value lies outside the interval only if two tests both reject it.

- The sign-flip permutation test is exact for paired arms that differ only in their seeds. Its
  interval is given by the means of the subsets of the sample (Hartigan 1969).
- The studentised bootstrap allows for skew, which times to a threshold usually have.
"""

from functools import lru_cache

import numpy as np
from scipy.special import ndtri, stdtr, stdtrit

from headstart.core.records import Array

ALPHA = 0.05
FEWEST = 6  # replicates for a verdict. Five pairs that all agree still have p = 0.0625
RESAMPLES = 9999
# The share of each test's level that is used. At its full level, the bootstrap covers the mean of
# 25 lognormal times in only 93% of samples.
LEVELS = (1.0, 0.6)
MANY = 500  # beyond this, resampling takes long and only finds the t interval again


def t_quantile(n: int) -> float:
    return float(stdtrit(n - 1, 1 - ALPHA / 2))


def interval(values: Array) -> tuple[float, float, float]:
    """The mean of the values that are not NaN, and its 95% interval."""
    values = values[~np.isnan(values)]
    n = len(values)
    if n < 2:
        return (values[0] if n else np.nan), np.nan, np.nan
    if values.min() == values.max():
        return values[0], values[0], values[0]
    if not FEWEST <= n <= MANY:
        margin = t_quantile(n) * values.std(ddof=1) / np.sqrt(n)
        return values.mean(), values.mean() - margin, values.mean() + margin
    low, high = np.inf, -np.inf
    for means, level in zip(_plausible_means(values), LEVELS, strict=True):
        k = int(level * ALPHA / 2 * (len(means) + 1))
        means.sort()
        low, high = min(low, means[k - 1]), max(high, means[-k])
    return values.mean(), low, high


def p_value(values: Array) -> float:
    """Two-sided, for a mean of zero. It is at most 0.05 just when `interval` leaves zero out."""
    n, values = len(values), values * np.sign(values.mean())
    if n < 2 or not values.any():
        return 1.0
    if n > MANY:
        spread = values.std(ddof=1) / np.sqrt(n)
        return float(2 * stdtr(n - 1, -values.mean() / spread)) if spread else 0.0
    tails = [(1 + np.sum(means <= 0)) / (1 + len(means)) for means in _plausible_means(values)]
    return min(2 * float(np.divide(tails, LEVELS).max()), 1.0)


def smallest_p(n: int) -> float:
    """The smallest p-value that n pairs can give."""
    return 0.0 if n > MANY else 2 / min(2**n, min(LEVELS) * (RESAMPLES + 1))


def _plausible_means(values: Array) -> tuple[Array, Array]:
    """For each of the two tests, values of the mean whose quantiles are its interval."""
    n, mean = len(values), values.mean()
    subsets, resamples = _weights(n)
    if values.min() == values.max():
        return subsets @ values, np.full(RESAMPLES, mean)
    scaled = (values - mean) / values.std()
    shifts = resamples @ scaled
    # A resample of equal values has no spread, and its t must stay finite.
    spreads = np.sqrt(np.maximum(resamples @ scaled**2 - shifts**2, 1 / n))
    return subsets @ values, mean - values.std() * shifts / spreads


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
