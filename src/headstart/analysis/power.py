"""How many replicates would decide a comparison that a pilot run left undecided."""

import math

import numpy as np
from scipy.special import ndtri

from headstart.analysis.estimates import Metric, difference, estimate
from headstart.analysis.statistics import ALPHA, BOOTSTRAP_LEVEL, FEWEST, MANY, smallest_p

POWER = 0.8
MOST = 1_000_000  # replicates that a run can have


def replicates_needed(metrics: list[Metric], pilot: int, family: int) -> float:
    """The replicates at which 80% of runs would give a verdict, if the pilot is typical.

    It is NaN if more replicates would not help, because there is no difference or the times are
    only bounds.

    Args:
        metrics: The arm's and the baseline's, from the pilot.
        pilot: How many replicates the pilot had.
        family: How many comparisons are corrected together.
    """
    if pilot < 2 or family * smallest_p(MANY) > ALPHA:
        return np.nan
    # Beyond MANY replicates the p-value is a t test's, so that of many copies of the pilot gives
    # the size of the effect, after allowing for bounds and for pairing as a verdict does.
    copies = MANY // pilot + 1
    p = estimate(difference, [_repeated(metric, copies) for metric in metrics]).p
    effect = -ndtri(p / 2) / math.sqrt(copies * pilot) * math.sqrt(1 - 1 / pilot)
    if not effect > 0:
        return np.nan
    z = -ndtri(BOOTSTRAP_LEVEL * ALPHA / family / 2)
    needed = ((z + ndtri(POWER)) / effect) ** 2 + z**2 / 2  # the last term is for t's wider tails
    fewest = max(FEWEST, pilot + 1, 1 + math.log2(family / ALPHA))
    return math.ceil(max(needed, fewest)) if needed < MOST else np.nan


def _repeated(metric: Metric, copies: int) -> Metric:
    parts = (np.repeat(part, copies) if isinstance(part, np.ndarray) else part for part in metric)
    numbers = np.add.outer(copies * metric.replicates, np.arange(copies)).ravel()
    return Metric._make(parts)._replace(replicates=numbers)
