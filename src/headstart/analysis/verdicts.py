"""An arm's result in plain sentences, and whether its gain comes from the source's knowledge."""

from typing import Any

from headstart.analysis.compare import UNCLEAR, Pair, on_replicates
from headstart.analysis.estimates import estimate
from headstart.analysis.numbers import time_cell, with_interval
from headstart.analysis.results import Results

NAMES = {
    "time_to_threshold": "time to threshold",
    "time_to_hold": "time to hold",
    "total_time": "total time",
    "initial_performance": "jumpstart",
    "final_performance": "final performance",
    "area": "area",
}
GAINS = {"time_to_threshold": "saving in time to threshold", "area": "gain in area"}


def describe(results: Results, label: str) -> str:
    """One line on an arm's result, and on its paired difference from its baseline."""
    arm, row = results.arm(label), results.row(label)
    scale, metric = arm.scoring.time_scale, "time_to_threshold"
    if arm.scoring.threshold is None:
        scale, metric = 1.0, "area"
        line = f"Area {with_interval(row['area'], row['area_low'], row['area_high'])}"
        line += f" over {row['replicates']} replicates."
    else:
        line = f"{row['reached']} of {row['replicates']} replicates reached the threshold. "
        line += f"Mean time: {time_cell(row, metric, scale)} {arm.scoring.time_unit}."
    if found := results.comparison(label, arm.baseline).get(metric):
        difference = with_interval(*(scale * found[key] for key in ("difference", "low", "high")))
        line += f" Minus {arm.baseline}: {difference}, {found['verdict']}."
    return line


def knowledge(results: Results, label: str) -> str:
    """How much of an arm's gain its placebo gets too, and whether the rest is real."""
    arm = results.arm(label)
    gains = results.comparison(label, arm.baseline)
    rests = results.comparison(label, arm.placebo or "")
    asked = [name for name in GAINS if name in gains and name in rests]
    if not asked:
        return ""
    won = [name for name in asked if gains[name]["verdict"] == "better"]
    if not won:
        if (reason := gains[asked[0]]["verdict"]) not in ("worse", UNCLEAR):
            return f"There are {reason} to tell."
        metrics = " or ".join(NAMES[name] for name in asked)
        return f"{label} does not beat {arm.baseline} in {metrics}, so there is no gain to explain."
    name = won[0]
    share = _share(results, label, name)
    return (
        f"The placebo, which is {label} with the source's knowledge taken out, gets {share} of "
        f"the {GAINS[name]}. " + _rest(label, arm.baseline, rests[name]["verdict"])
    )


def _share(results: Results, label: str, name: str) -> str:
    """The placebo's gain over the baseline, as a share of the arm's."""
    arm = results.arm(label)
    assert arm.placebo is not None
    pairs = [Pair(results, each, arm.baseline) for each in (arm.placebo, label)]
    metrics = [on_replicates(m, pairs[1].shared) for pair in pairs for m in pair.metrics(name)]

    def share(means: Any) -> tuple[Any, Any]:
        return means[0] - means[2], means[1] - means[2]

    found = estimate(share, [metrics[0], metrics[2], metrics[3]])
    if found.value <= 0:
        return "none"
    limits = f" [{found.low:.0%}, {found.high:.0%}]" if found.high - found.low < 10 else ""
    return f"{found.value:.0%}{limits}"


def _rest(label: str, baseline: str, verdict: str) -> str:
    if verdict == "better":
        return f"The rest is real: {label} beats both {baseline} and its placebo."
    if verdict == "worse":
        return f"It beats {label}, so the source's knowledge does harm here."
    if verdict == UNCLEAR:
        return f"{label} does not clearly beat it, so the gain is not shown to be knowledge."
    return f"There are {verdict} to tell whether the rest is real."
