"""Intervals and tests over replicates. Resampling is seeded, so a report never changes."""

import numpy as np
from scipy import stats

from headstart.core.records import Array

ALPHA = 0.05
RESAMPLES = 1999
PERMUTATIONS = 9999
MANY = 500  # beyond this, resampling takes long and only finds the t interval again
BATCH = 500_000  # resampled values held at once


def t_quantile(n: int) -> float:
    return float(stats.t.ppf(1 - ALPHA / 2, n - 1))


def expanded_level(n: int) -> float:
    """The percentile level at which a bootstrap interval of n values covers 95% (Hesterberg 2015).

    The plain percentile interval is too narrow for few replicates: it covers about 90% at n = 10.
    """
    return float(1 - 2 * stats.norm.sf(np.sqrt(n / (n - 1)) * t_quantile(n)))


def interval(values: Array) -> tuple[float, float, float]:
    """The mean of the values that are not NaN, and its 95% bootstrap interval."""
    values = values[~np.isnan(values)]
    n = len(values)
    if n < 2:
        return (values[0] if n else np.nan), np.nan, np.nan
    if values.min() == values.max():
        return values[0], values[0], values[0]
    if n > MANY:
        margin = t_quantile(n) * stats.sem(values)
        return values.mean(), values.mean() - margin, values.mean() + margin
    found = stats.bootstrap(
        (values,),
        np.mean,
        n_resamples=RESAMPLES,
        batch=max(1, BATCH // n),
        confidence_level=min(expanded_level(n), 1 - 1e-9),
        method="percentile",
        rng=np.random.default_rng(0),
    ).confidence_interval
    return values.mean(), found.low, found.high


def sign_flip_test(differences: Array) -> Array:
    """Two-sided permutation p-values that each row of paired differences is centred on zero."""
    rows, n = differences.shape
    if n < 2:
        return np.ones(rows)
    return stats.permutation_test(
        (np.nan_to_num(differences),),  # a pair without a value adds nothing to either side
        np.sum,
        permutation_type="samples",
        n_resamples=PERMUTATIONS,
        batch=max(1, BATCH // differences.size),
        axis=1,
        rng=np.random.default_rng(0),
    ).pvalue


def holm(p: Array) -> Array:
    """Holm's step-down adjustment, which holds the chance of any false finding at its level."""
    order = np.argsort(p)
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1.0)


def kaplan_meier(times: Array, reached: Array) -> tuple[Array, Array]:
    """The times at which the share that has reached the threshold changes, and that share."""
    estimate = stats.ecdf(stats.CensoredData.right_censored(times, ~reached)).cdf
    return estimate.quantiles, estimate.probabilities
