"""Taylor and Stone's metrics for each replicate. docs/statistics.md defines them."""

import numpy as np
import pandas as pd

from headstart.analysis.curves import Curve, trailing_mean
from headstart.analysis.manifest import Scoring
from headstart.core.records import Array, Outcome

TOLERANCE = 1e-9  # a mean that equals the threshold must not miss it by rounding
COLUMNS = (
    *("arm", "replicate", "diverged", "steps", "first_reached", "first_held"),
    *("source_time", "exploration_time"),
    *("initial_performance", "final_performance", "total_reward", "area"),
)


def crossings(smooth: Array, times: Array, scoring: Scoring) -> tuple[float, float]:
    """When a full window's mean first reaches the threshold, and from when it stays. NaN: never."""
    if scoring.threshold is None or len(times) < scoring.window:
        return np.nan, np.nan
    start = scoring.window - 1
    above = smooth[start:] >= scoring.threshold - TOLERANCE
    first = above.argmax()
    if not above[first]:
        return np.nan, np.nan
    last_run = above[::-1].argmin() or (len(above) if above[-1] else 0)
    return times[start + first], times[len(times) - last_run] if last_run else np.nan


def area_over_time(smooth: Array, times: Array, extent: int) -> float:
    """The mean height of the curve as it is drawn, over the first `extent` steps.

    Unsmoothed, each episode would weigh as much as it is long, which is biased.
    """
    edges = np.empty(len(times) + 1)
    edges[0], edges[1:-1], edges[-1] = 0, times[1:], extent
    np.minimum(edges, extent, out=edges)
    return smooth @ (edges[1:] - edges[:-1]) / extent


def scores(curve: Curve, scoring: Scoring, extent: int) -> dict[str, float]:
    """What a curve alone tells. `extent` is the steps or episodes that all curves share."""
    heights, times, edge = curve.performance, curve.times, scoring.edge_window
    smooth = trailing_mean(heights, scoring.window)
    first, stays = crossings(smooth, times, scoring)
    return {
        "first_reached": first,
        "first_held": stays,
        "initial_performance": heights[:edge].mean(),
        "final_performance": heights[-edge:].mean(),
        "area": area_over_time(smooth, times, extent)
        if scoring.in_steps
        else heights[:extent].mean(),
    }


def horizon(times: pd.Series, ends: pd.Series, diverged: pd.Series) -> float:
    """The latest time up to which it is known of every replicate whether it has arrived.

    That is where the shortest run that never arrived ends. Runs that arrived limit nothing,
    however short they were, and a diverged run never arrives.
    """
    censored = ends[times.isna() & ~diverged]
    return censored.min() if len(censored) else ends.max()


def measure(
    outcomes: dict[str, dict[int, Outcome]], curves: dict[str, dict[int, Curve]], scoring: Scoring
) -> pd.DataFrame:
    """A row for each replicate of the arms of one panel, which share horizons and a floor."""
    usable = [curve for arm in curves.values() for curve in arm.values() if curve.usable]
    extent = min((c.end if scoring.in_steps else len(c.performance) for c in usable), default=0)
    rows = []
    for label, arm in curves.items():
        for replicate, curve in arm.items():
            outcome = outcomes[label][replicate]
            row = {
                "arm": label,
                "replicate": replicate,
                "diverged": curve.diverged,
                "steps": curve.end,
                "source_time": outcome["run"]["source_steps"][0],
                "exploration_time": outcome["run"]["exploration_steps"][0],
            }
            if curve.usable:
                row |= scores(curve, scoring, extent)
                row["total_reward"] = outcome["episodes"]["return"].sum()
            rows.append(row)
    frame = pd.DataFrame(rows, columns=COLUMNS)

    for raw, done, time, limit in (
        ("first_reached", "reached", "time_to_threshold", "horizon"),
        ("first_held", "held", "time_to_hold", "hold_horizon"),
    ):
        cap = (
            np.nan
            if scoring.threshold is None
            else horizon(frame[raw], frame.steps, frame.diverged)
        )
        frame[done], frame[limit] = frame[raw].notna(), float(cap)
        frame[time] = frame[raw].fillna(cap).clip(upper=cap)
    frame["total_time"] = frame.time_to_threshold + frame.source_time + frame.exploration_time
    frame["floor"] = scoring.floor
    if scoring.floor is None:
        frame["floor"] = min((c.performance.min() for c in usable), default=np.nan)
    return frame
