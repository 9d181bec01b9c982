"""An arm's row of the summary."""

from typing import Any

import numpy as np

from headstart.analysis.compare import Pair
from headstart.analysis.estimates import Metric, estimate
from headstart.analysis.manifest import ArmInfo
from headstart.analysis.metrics import PERFORMANCE
from headstart.analysis.runs import TIMES, Runs
from headstart.analysis.statistics import interval, share_interval

GAINS = {"jumpstart": "initial_performance", "area_gain": "area"}


def summarise(runs: Runs, arm: ArmInfo, pair: Pair | None) -> dict[str, Any]:
    """`pair` is the arm and its baseline. Only the gains and the ratio depend on it."""
    own = runs.metrics_of(arm.label)
    row: dict[str, Any] = {"arm": arm.label, "baseline": arm.baseline, "replicates": len(own)}
    row |= {name: int(own[name].sum()) for name in ("diverged", "reached", "held")}
    for name in TIMES:
        metric = runs.metric(arm.label, name)
        row |= _columns(name, *time_interval(metric)) | {f"{name}_bound": bound(metric)}
    for name in PERFORMANCE:
        row |= _columns(name, *interval(own[name].to_numpy(float)))
    row |= {name: own[name].mean() for name in ("source_time", "exploration_time")}
    row |= {"horizon": own.time_to_threshold.max(), "hold_horizon": own.time_to_hold.max()}
    row |= _gains(runs, arm, pair)
    if arm.scoring.seconds_per_step:
        row["hours_to_threshold"] = row["time_to_threshold"] * arm.scoring.time_scale
        row["total_hours"] = row["total_time"] * arm.scoring.time_scale
    return row


def bound(time: Metric) -> str:
    """ ">" if most runs never arrived, and "<" if most arrived as soon as their window was full."""
    assert time.failed is not None and time.at_once is not None
    if np.isnan(time.values + time.cost).all():
        return ""
    return ">" if time.failed.mean() > 0.5 else "<" if time.at_once.mean() > 0.5 else ""


def time_interval(time: Metric) -> tuple[float, float, float]:
    """The mean time with the runs that never arrived at the horizon, and its 95% interval."""
    assert time.failed is not None
    mean, low, high = interval(time.values + time.cost)
    if bound(time) == ">" or (time.failed.any() and low == high):
        # So few arrivals say little of how early others could be, so allow for any time.
        never, _ = share_interval(time.failed.mean(), len(time.failed))
        low = np.minimum(low, never * time.values.max() + np.nanmean(time.cost))
    return mean, np.maximum(low, 0), high


def _gains(runs: Runs, arm: ArmInfo, pair: Pair | None) -> dict[str, float]:
    floor, sign = arm.scoring.floor, arm.scoring.sign
    if floor is None:
        curves = [c for a in {arm.label, arm.baseline} for c in runs.curves.get(a, {}).values()]
        floor = sign * min(
            ((sign * c.performance).min() for c in curves if c.usable), default=np.nan
        )
    gains = dict.fromkeys((*GAINS, "transfer_ratio"), (np.nan,) * 3)
    if arm.baseline == arm.label:
        gains = dict.fromkeys(GAINS, (0.0, np.nan, np.nan))
        above_floor = sign * (runs.metrics_of(arm.label).area.mean() - floor) > 0
        gains["transfer_ratio"] = (1.0 if above_floor else np.nan, np.nan, np.nan)
    elif pair is not None and "area" in pair.differences:
        gains |= {name: pair.differences[metric][:3] for name, metric in GAINS.items()}
        areas = pair.metrics("area")
        if sign * (np.nanmean(areas[1].values) - floor) > 0:
            ratio = estimate(lambda means: (means[0] - floor, means[1] - floor), areas)
            gains["transfer_ratio"] = ratio[:3]
    return {"floor": floor} | {
        k: v for name in gains for k, v in _columns(name, *gains[name]).items()
    }


def _columns(name: str, value: float, low: float, high: float) -> dict[str, float]:
    return {name: value, f"{name}_low": low, f"{name}_high": high}
