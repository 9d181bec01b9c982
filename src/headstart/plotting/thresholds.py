"""Two checks on a mean time to threshold: other thresholds, and the runs one by one."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from headstart.analysis.results import Results
from headstart.analysis.thresholds import WIDE, time_ratios
from headstart.analysis.titles import Task
from headstart.plotting import style, wording
from headstart.plotting.learning_curves import (
    arm_key,
    height,
    placebo_note,
    sample_note,
    split_crowded,
)
from headstart.plotting.sheet import MAX_PANELS, Handles, Sheet

MAX_LINES = 6


def time_ratio(results: Results, sheet: Sheet) -> None:
    """Each arm's time to threshold divided by its baseline's, against the threshold."""
    tasks, found = split_crowded(sheet, MAX_PANELS // 2), []
    for task in tasks[:MAX_PANELS]:
        looks = style.lines(results, task.arms, MAX_LINES)
        arms = [arm for arm in task.arms if arm.label in looks and arm.baseline != arm.label]
        ratios = time_ratios(results, [arm for arm in arms if arm.baseline in results.outcomes])
        if ratios.ratio.notna().any():
            found.append((task, ratios, looks))
    if not (shown := [task for task, _, _ in found]):
        return
    legends = []
    for axes, each in zip(sheet.panels(len(shown), height(shown)), found, strict=True):
        legends.append(_ratios(axes, *each))
        sheet.title(axes, each[0].title)
    sheet.legends(legends)
    sheet.caption(
        "Mean time to threshold in the target, divided by the baseline's, for a range of "
        "thresholds. Below 1 the arm is faster. The sources' cost is not counted.",
        "The ratio's axis is logarithmic"
        + (
            ", as is that of widely spread thresholds"
            * any(a.get_xscale() != "linear" for a in sheet.axes)
        )
        + ".",
        f"Bands are pointwise 95% confidence intervals over {_replicates(results, shown)}.",
        "There is no point where most runs of either arm are at the threshold from the start, or "
        "never reach it.",
        placebo_note(shown),
        sample_note(results, shown, MAX_LINES),
        f"Of {len(tasks)} panels, {len(shown)} are shown." * (len(shown) < len(tasks)),
    )


def arrivals(results: Results, sheet: Sheet) -> None:
    """The share of each arm's runs that has reached the threshold, over time."""
    tasks = [task for task in split_crowded(sheet) if any(_reached(results, task))]
    if not (shown := tasks[:MAX_PANELS]):
        return
    legends = []
    for axes, task in zip(sheet.panels(len(shown), height(shown)), shown, strict=True):
        scoring, drawn = task.arms[0].scoring, {}
        for label, look in style.lines(results, task.arms).items():
            runs = results.metrics_of(label)
            times = np.sort(runs.first_reached.dropna())
            x = np.r_[0, times, runs.time_to_threshold.max()] * scoring.time_scale
            shares = np.r_[: len(times) + 1, len(times)] / len(runs)
            (drawn[label],) = axes.step(x, shares, where="post", **look)
        axes.set(xlabel=scoring.time_unit.capitalize(), xlim=(0, None), ylim=(-0.02, 1.02))
        axes.set_ylabel(f"Share that reached {wording.level(scoring.threshold or 0, scoring)}")
        style.number_ticks(axes.xaxis, 5)
        sheet.title(axes, task.title)
        legends.append(arm_key(task, drawn))
    sheet.legends(legends)
    sheet.caption(
        f"The share of {_replicates(results, shown)} that had reached the threshold by each time.",
        placebo_note(shown),
        sample_note(results, shown),
        wording.first(shown, tasks, "panels"),
    )


def _reached(results: Results, task: Task) -> list[int]:
    return [results.row(label)["reached"] for label in task.names]


def _replicates(results: Results, tasks: list[Task]) -> str:
    return wording.replicates(len(results.outcomes[a]) for task in tasks for a in task.names)


def _ratios(axes: Axes, task: Task, ratios: pd.DataFrame, looks: style.Looks) -> Handles:
    scoring, placebos, drawn = task.arms[0].scoring, {arm.placebo for arm in task.arms}, {}
    known = ratios.dropna(subset="ratio")
    for label in known.arm.unique():
        rows, look, quiet = ratios[ratios.arm == label], looks[label], label in placebos
        (drawn[label],) = axes.plot(rows.threshold, rows.ratio, marker="o", ms=2.5 - quiet, **look)
        shade = {"color": look["color"], "alpha": 0.07 if quiet else 0.15, "lw": 0}
        axes.fill_between(rows.threshold, rows.low, rows.high, **shade)
        beside = rows.ratio.shift(1).notna() | rows.ratio.shift(-1).notna()
        if len(lone := rows[rows.ratio.notna() & ~beside]):  # a band needs two points
            axes.vlines(lone.threshold, lone.low, lone.high, color=look["color"], lw=0.6)
    key = arm_key(task, drawn)
    baselines = {arm.baseline for arm in task.arms if arm.label in drawn}
    name = task.names.get(baselines.pop(), "Baseline") if len(baselines) == 1 else "Own baseline"
    key[name] = axes.axhline(1, color=style.ink(), lw=0.8)
    if scoring.threshold is not None and (ratios.threshold == scoring.threshold).any():
        key["Chosen threshold"] = axes.axvline(scoring.threshold, color=style.GREY, lw=0.7, ls="--")
    # An interval that is open at one end must not flatten the lines.
    low, high = min(known.ratio.min(), 1), max(known.ratio.max(), 1)
    low = max(np.fmin(known.low.min(), low), low / 3)
    high = min(np.fmax(known.high.max(), high), high * 3)
    axes.set(yscale="log", ylim=(low / 1.15, high * 1.15))
    ends = known.threshold.min(), known.threshold.max()
    if ends[0] * ends[1] > 0 and not 2 / WIDE < ends[0] / ends[1] < WIDE / 2:
        axes.set_xscale("symlog", linthresh=np.abs(ends).min() / 10)
        axes.autoscale(axis="x")
    performance = scoring.performance_name
    performance = performance if scoring.value_name else performance[0].lower() + performance[1:]
    axes.set_xlabel(f"Threshold: {performance}")
    axes.set_ylabel("Time ÷ baseline's time")
    style.number_ticks(axes.xaxis, 5)
    style.number_ticks(axes.yaxis)
    return key
