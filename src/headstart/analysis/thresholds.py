"""Time to threshold as a ratio to the baseline's, over a range of thresholds."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from headstart.analysis.arrival import arrival
from headstart.analysis.compare import on_replicates
from headstart.analysis.curves import trailing_mean
from headstart.analysis.estimates import Metric, estimate
from headstart.analysis.manifest import ArmInfo, Scoring
from headstart.analysis.runs import Runs
from headstart.analysis.summary import bound
from headstart.core.records import Array

POINTS = 12
WIDE = 8  # if the thresholds differ by this factor, they are spaced evenly in their logarithms


def time_ratios(runs: Runs, arms: Sequence[ArmInfo]) -> pd.DataFrame:
    """A row for each of one task's arms and each threshold: `ratio`, `low` and `high`.

    They are NaN where the arm's time or its baseline's is only a bound.
    """

    @cache
    def times(label: str, threshold: float) -> Metric:
        scoring, curves = replace(runs.arm(label).scoring, threshold=threshold), runs.curves[label]
        reached, _, earliest = np.transpose([arrival(c, scoring) for c in curves.values()])
        never = np.isnan(reached)
        values = np.where(never, [curve.end for curve in curves.values()], reached)
        metric = runs.metric(label, "time_to_threshold")
        return metric._replace(values=values, failed=never, at_once=reached == earliest)

    rows, thresholds = [], _thresholds(runs, arms)
    for arm in arms:
        shared = np.intersect1d(list(runs.curves[arm.label]), list(runs.curves[arm.baseline]))
        for threshold in thresholds if len(shared) or not arm.scoring.paired else ():
            pair = [on_replicates(times(a, threshold), shared) for a in (arm.label, arm.baseline)]
            found = [np.nan] * 3 if any(map(bound, pair)) else estimate(_log_ratio, pair)[:3]
            rows.append((arm.label, threshold, *np.exp(np.minimum(found, 100))))
    return pd.DataFrame(rows, columns=["arm", "threshold", "ratio", "low", "high"])


def _log_ratio(means: Sequence[Any]) -> tuple[Any, Any]:
    """Its interval needs no search, so it is many times quicker than Fieller's for the ratio."""
    return np.log(means[0] / means[1]), 1.0


def _thresholds(runs: Runs, arms: Sequence[ArmInfo]) -> Array:
    """Spread over the levels that an arm and its baseline both start below and later reach."""
    scoring = arms[0].scoring if arms else Scoring()

    @cache
    def span(label: str) -> Array:
        window, ends = scoring.window, []
        for curve in runs.curves[label].values():
            if curve.usable and len(curve.performance) >= window:
                means = trailing_mean(scoring.sign * curve.performance, window)[window - 1 :]
                ends.append((means[0], means.max()))
        return np.median(ends, axis=0) if ends else np.array([np.inf, -np.inf])

    placebos = {arm.placebo for arm in arms}  # they are there only to be seen beside their arms
    pairs = [np.array([span(a.label), span(a.baseline)]) for a in arms if a.label not in placebos]
    spans = [(low, high) for p in pairs if (low := p[:, 0].max()) < (high := p[:, 1].min())]
    if not spans:
        return np.empty(0)
    low, high = np.min(spans), np.max(spans)
    wide = low * high > 0 and not 1 / WIDE < low / high < WIDE
    spread = (np.geomspace if wide else np.linspace)(low, high, 2 * POINTS + 1)[1::2]
    # A chosen threshold far outside the span gives only bounds, and would squeeze the rest.
    chosen = np.nan if scoring.threshold is None else scoring.sign * scoring.threshold
    near = low - (high - low) / 4 <= chosen <= high + (high - low) / 4
    return np.sort(scoring.sign * np.union1d(spread, [chosen] if near else []))
