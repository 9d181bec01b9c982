"""Summaries of arms, and paired comparisons of each arm with its baseline."""

from typing import Any

import numpy as np
import pandas as pd

from headstart.analysis.manifest import ArmInfo
from headstart.analysis.statistics import ALPHA, PERMUTATIONS, holm, interval, sign_flip_test

TIMES = ("time_to_threshold", "time_to_hold", "total_time")  # for these, less is better
COMPARED = (*TIMES, "initial_performance", "final_performance", "area")
COLUMNS = ("arm", "baseline", "metric", "pairs", "difference", "low", "high", "p")


def summarise(arm: ArmInfo, own: pd.DataFrame, baseline: pd.DataFrame | None) -> dict[str, Any]:
    """One row of the summary, from frames of metrics indexed by replicate."""
    row: dict[str, Any] = {"arm": arm.label, "baseline": arm.baseline, "replicates": len(own)}
    row |= {name: int(own[name].sum()) for name in ("diverged", "reached", "held")}
    for name in (*TIMES, "final_performance", "area"):
        values = own[name].to_numpy(float)
        row[name], row[f"{name}_low"], row[f"{name}_high"] = interval(values)
    for name in ("source_time", "exploration_time", "initial_performance", "total_reward"):
        row[name] = own[name].mean()
    row |= {name: own[name].iloc[0] for name in ("horizon", "hold_horizon", "floor")}
    row["jumpstart"] = row["area_gain"] = row["transfer_ratio"] = np.nan
    if baseline is not None:
        row["jumpstart"] = (own.initial_performance - baseline.initial_performance).mean()
        row["area_gain"] = gain = (own.area - baseline.area).mean()
        above_floor = (baseline.area - row["floor"]).where(own.area.notna()).mean()
        row["transfer_ratio"] = 1 + gain / above_floor if above_floor > 0 else np.nan
    if arm.scoring.seconds_per_step:
        row["hours_to_threshold"] = row["time_to_threshold"] * arm.scoring.time_scale
        row["total_hours"] = row["total_time"] * arm.scoring.time_scale
    return row


def compare(arms: list[ArmInfo], metrics: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """A row for each arm and metric: the mean of arm - baseline over paired replicates."""
    rows = []
    for arm in arms:
        if arm.baseline != arm.label and arm.baseline in metrics:
            paired = metrics[arm.label][list(COMPARED)] - metrics[arm.baseline][list(COMPARED)]
            differences = paired.dropna(how="all").to_numpy(float).T
            for name, values, p in zip(
                COMPARED, differences, sign_flip_test(differences), strict=True
            ):
                if pairs := int(np.isfinite(values).sum()):
                    rows.append((arm.label, arm.baseline, name, pairs, *interval(values), p))
    frame = pd.DataFrame(rows, columns=COLUMNS)
    # Each metric answers its own question, so each is a family of tests across the arms.
    families = frame.groupby("metric").p
    frame["p_holm"] = families.transform(lambda p: holm(p.to_numpy()))
    sizes = families.transform("size")
    frame["verdict"] = [
        verdict(row, size) for row, size in zip(frame.itertuples(), sizes, strict=True)
    ]
    return frame


def verdict(row: Any, family: int) -> str:
    if row.p_holm <= ALPHA:
        return "better" if (row.difference < 0) == (row.metric in TIMES) else "worse"
    if family * 2.0 ** (1 - row.pairs) > ALPHA:  # the smallest p that so few pairs can give
        return "too few replicates"
    if family * 2 / (PERMUTATIONS + 1) > ALPHA:
        return "too many comparisons"
    return "no clear difference"
