"""Taylor and Stone's metrics for each replicate. docs/statistics.md defines them."""

import numpy as np
import pandas as pd

from headstart.analysis.curves import Curve, trailing_mean
from headstart.analysis.manifest import Scoring
from headstart.core.records import Array, Outcome

TOLERANCE = 1e-9  # a mean that equals the threshold must not miss it by rounding


def crossings(curve: Curve, times: Array, scoring: Scoring) -> tuple[float, float]:
    """When a full window's mean first reaches the threshold, and from when it stays. NaN: never."""
    if scoring.threshold is None or curve.diverged or len(times) < scoring.window:
        return np.nan, np.nan
    start = scoring.window - 1
    above = (
        trailing_mean(curve.performance, scoring.window)[start:] >= scoring.threshold - TOLERANCE
    )
    first = above.argmax()
    if not above[first]:
        return np.nan, np.nan
    last_run = above[::-1].argmin() or (len(above) if above[-1] else 0)
    return times[start + first], times[len(times) - last_run] if last_run else np.nan


def area(curve: Curve, times: Array, scoring: Scoring, extent: int) -> float:
    """The mean height of the curve over the first `extent` steps, or scored episodes."""
    if not scoring.in_steps:
        return curve.performance[:extent].mean()
    # As it is drawn. Unsmoothed, each episode would weigh as much as it is long, which is biased.
    edges = np.r_[0, np.minimum(times[1:], extent), extent]
    return trailing_mean(curve.performance, scoring.window) @ np.diff(edges) / extent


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
    usable = [
        c for arm in curves.values() for c in arm.values() if len(c.performance) and not c.diverged
    ]
    extent = min((c.end if scoring.in_steps else len(c.performance) for c in usable), default=0)
    rows = []
    for label, arm in curves.items():
        for replicate, curve in arm.items():
            outcome, times = outcomes[label][replicate], curve.times
            first, stays = crossings(curve, times, scoring)
            row = {
                "arm": label,
                "replicate": replicate,
                "diverged": curve.diverged,
                "steps": curve.end,
                "first_reached": first,
                "first_held": stays,
                "source_time": outcome["run"]["source_steps"][0],
                "exploration_time": outcome["run"]["exploration_steps"][0],
            }
            if len(times) and not curve.diverged:
                row["initial_performance"] = curve.performance[: scoring.edge_window].mean()
                row["final_performance"] = curve.performance[-scoring.edge_window :].mean()
                row["total_reward"] = outcome["episodes"]["return"].sum()
                row["area"] = area(curve, times, scoring, extent)
            rows.append(row)
    frame = pd.DataFrame(rows)
    frame = frame.assign(**{name: np.nan for name in PERFORMANCE if name not in frame})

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


PERFORMANCE = ("initial_performance", "final_performance", "total_reward", "area")
