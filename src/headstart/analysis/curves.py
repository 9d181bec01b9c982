"""Learning curves: one replicate's performance over time, and the mean of many."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from headstart.analysis.manifest import Scoring
from headstart.analysis.statistics import t_quantile
from headstart.core.records import Array, Outcome


class Curve(NamedTuple):
    """A point for each scored episode."""

    performance: Array
    lengths: Array  # of all learning episodes
    every: int  # learning episodes to a point
    end: int  # all learning steps, an unfinished last episode included
    diverged: bool
    # If performance is how long an episode lasts, as in Keepaway: what one step adds to it.
    per_step: float | None

    @property
    def usable(self) -> bool:
        return len(self.performance) > 0 and not self.diverged

    @property
    def episodes(self) -> Array:
        """How many learning episodes were over at each point."""
        return np.arange(1, len(self.performance) + 1) * self.every

    @property
    def times(self) -> Array:
        """How many learning steps had been taken at each point."""
        return self.lengths.cumsum()[self.every - 1 :: self.every][: len(self.performance)]


class Band(NamedTuple):
    x: Array
    mean: Array
    low: Array
    high: Array
    replicates: int


def curve(outcome: Outcome, scoring: Scoring) -> Curve:
    scored = outcome["evaluations" if scoring.evaluate_every else "episodes"]
    per_step = (scoring.seconds_per_step or 1.0) if scoring.by_duration else 1.0
    performance = scored["steps"] * per_step if scoring.by_duration else scored["return"]
    lasting = scoring.by_duration or np.array_equal(performance, scored["steps"])
    return Curve(
        performance,
        outcome["episodes"]["steps"],
        scoring.evaluate_every or 1,
        int(outcome["run"]["steps"][0]),
        bool(outcome["run"]["diverged"][0]),
        per_step if lasting and not (scoring.evaluate_every or scoring.block) else None,
    )


def trailing_mean(values: Array, window: int) -> Array:
    """The mean of the last `window` values at each point, or of all while there are fewer."""
    sums = values.cumsum()
    sums[window:] -= sums[:-window].copy()
    sums[window:] /= window
    sums[:window] /= np.arange(1, min(window, len(values)) + 1)
    return sums


def mean_curve(curves: Iterable[Curve], scoring: Scoring, points: int = 400) -> Band:
    """The mean of smoothed curves, with a pointwise 95% t interval. Diverged ones are left out."""
    usable = [each for each in curves if each.usable]
    if not usable:
        return Band(*np.empty((4, 0)), 0)  # type: ignore[call-arg]
    if scoring.in_steps:
        # Before every replicate has finished an episode, a mean would be of the lucky ones.
        first, last = max(each.times[0] for each in usable), min(each.end for each in usable)
    else:
        first, last = usable[0].every, min(each.episodes[-1] for each in usable)
    x = np.unique(np.linspace(first, last, points).round())
    rows = np.empty((len(usable), len(x)))
    for row, each in zip(rows, usable, strict=True):
        latest = np.searchsorted(each.times if scoring.in_steps else each.episodes, x, "right") - 1
        row[:] = trailing_mean(each.performance, scoring.window)[latest]
    n, mean = len(rows), rows.mean(axis=0)
    margin = t_quantile(n) * rows.std(axis=0, ddof=1) / np.sqrt(n) if n > 1 else np.nan
    return Band(x, mean, mean - margin, mean + margin, n)
