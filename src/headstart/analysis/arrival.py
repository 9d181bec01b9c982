"""When a learning curve first reaches the threshold, and from when it stays there."""

from typing import NamedTuple

import numpy as np

from headstart.analysis.curves import Curve, trailing_mean
from headstart.analysis.manifest import Scoring
from headstart.core.records import Array

TOLERANCE = 1e-9  # a mean that equals the threshold must not miss it by rounding


class Arrival(NamedTuple):
    """Times in steps. NaN means never."""

    reached: float = np.nan
    held: float = np.nan
    earliest: float = np.nan  # when the first window is full, so that no arrival can be earlier


def arrival(curve: Curve, scoring: Scoring) -> Arrival:
    if scoring.threshold is None or not curve.usable:
        return Arrival()
    continuous = curve.per_step is not None and scoring.threshold > 0 and scoring.sign > 0
    find_margins = _margins_over_time if continuous else _margins_over_episodes
    times, margins = find_margins(curve, scoring.threshold, scoring.window)
    above = scoring.sign * margins >= -TOLERANCE
    if not above.any():
        return Arrival()

    def crossing(i: int) -> float:
        if i == 0 or not continuous:
            return float(times[i])
        return float(np.interp(0, margins[i - 1 : i + 1], times[i - 1 : i + 1]))

    last_below = np.flatnonzero(~above).max(initial=-1)
    held = crossing(last_below + 1) if above[-1] else np.nan
    return Arrival(crossing(int(above.argmax())), held, float(times[0]))


def _margins_over_episodes(curve: Curve, threshold: float, window: int) -> tuple[Array, Array]:
    """The end of each full window of episodes, and how far its mean lies above the threshold."""
    means = trailing_mean(curve.performance, window)
    return curve.times[window - 1 :], means[window - 1 :] - threshold


def _margins_over_time(curve: Curve, threshold: float, window: int) -> tuple[Array, Array]:
    """The same for a task in which better episodes last longer, and would fill a window later.

    `window` episodes average the threshold just when the time of `window` episodes of that length
    holds no more than `window` episodes. So the window is that time, which is equal for all runs,
    and an episode that lies partly inside it counts in part.
    """
    assert curve.per_step is not None
    span, ends = window * threshold / curve.per_step, np.r_[0, curve.times]
    times = np.union1d(ends, ends + span)  # the count is linear between these
    times = times[(times >= span) & (times <= ends[-1])]
    finished = np.arange(len(ends))
    inside = np.interp(times, ends, finished) - np.interp(times - span, ends, finished)
    return times, window - inside
