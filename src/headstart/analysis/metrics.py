"""Taylor and Stone's metrics for each replicate. docs/statistics.md defines them."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from headstart.analysis.arrival import arrival
from headstart.analysis.curves import Curve, trailing_mean
from headstart.analysis.manifest import Scoring
from headstart.core.records import Array, Outcome

PERFORMANCE = ("initial_performance", "final_performance", "total_reward", "area")


def measure(
    outcomes: dict[int, Outcome], curves: dict[int, Curve], scoring: Scoring
) -> pd.DataFrame:
    """A row for each replicate of one arm. It depends on no other arm."""
    width, edge, rows = extent(curves.values(), scoring), scoring.edge_window, []
    for replicate, curve in curves.items():
        outcome, arrived = outcomes[replicate], arrival(curve, scoring)
        performance = [np.nan] * len(PERFORMANCE)
        if curve.usable:
            performance = [
                curve.performance[:edge].mean(),
                curve.performance[-edge:].mean(),
                outcome["episodes"]["return"].sum(),
                area(curve, scoring, width),
            ]
        rows.append(
            {
                "diverged": curve.diverged,
                "steps": curve.end,
                "first_reached": arrived.reached,
                "first_held": arrived.held,
                "reached_at_once": arrived.reached == arrived.earliest,
                "held_at_once": arrived.held == arrived.earliest,
                "source_time": outcome["run"]["source_steps"][0],
                "exploration_time": outcome["run"]["exploration_steps"][0],
                **dict(zip(PERFORMANCE, performance, strict=True)),
            }
        )
    columns = {name: np.array([row[name] for row in rows]) for name in rows[0]}
    for done, time in (("reached", "time_to_threshold"), ("held", "time_to_hold")):
        first = columns[f"first_{done}"]
        columns[done] = ~np.isnan(first)
        # A run that never arrives must not count as faster than one that does.
        horizon = np.where(columns[done], first, columns["steps"]).max()
        never = np.nan if scoring.threshold is None else horizon
        columns[time] = np.where(columns[done], first, never)
    costs = columns["source_time"] + columns["exploration_time"]
    columns["total_time"] = columns["time_to_threshold"] + costs
    return pd.DataFrame(columns, pd.Index(list(curves), name="replicate"))


def extent(curves: Iterable[Curve], scoring: Scoring) -> int:
    """The steps, or the scored episodes, that all of the curves cover."""
    usable = (curve for curve in curves if curve.usable)
    return min((c.end if scoring.in_steps else len(c.performance) for c in usable), default=0)


def final(curve: Curve, scoring: Scoring, width: int) -> float:
    """The final performance of a curve that is cut off after `width` steps or scored episodes."""
    points = np.searchsorted(curve.times, width, "right") if scoring.in_steps else width
    last = curve.performance[:points][-scoring.edge_window :]
    return last.mean() if len(last) and curve.usable else np.nan


def area(curve: Curve, scoring: Scoring, width: int) -> float:
    """The mean height of a curve over its first `width` steps or scored episodes."""
    if not curve.usable:
        return np.nan
    if not scoring.in_steps:
        return curve.performance[:width].mean()
    # The smoothed curve is used. Otherwise long episodes would weigh more than short ones.
    edges: Array = np.minimum(np.r_[0, curve.times[1:], width], width)
    return trailing_mean(curve.performance, scoring.window) @ np.diff(edges) / width
