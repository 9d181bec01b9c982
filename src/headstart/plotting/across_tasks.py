"""Methods compared across tasks, as in Agarwal et al. (2021)."""

from dataclasses import replace

import numpy as np

from headstart.analysis import across_tasks
from headstart.analysis.across_tasks import Method, Ranges
from headstart.analysis.markup import wrap
from headstart.analysis.results import Results
from headstart.analysis.titles import Task, capital, option, parts
from headstart.plotting import style, wording
from headstart.plotting.learning_curves import arm_key, placebo_note, sample_note
from headstart.plotting.sheet import Sheet


def aggregate(
    results: Results,
    sheet: Sheet,
    metric: str = "area",
    by: str | None = None,
    ranges: Ranges | None = None,
) -> None:
    """Each method's interquartile mean, and its probability of improving on its baseline."""
    found, task = _methods(results, sheet, metric, by, ranges)
    rows, looks = across_tasks.aggregate(found), style.lines(results, task.arms)
    colours = [looks.get(label, {"color": style.GREY})["color"] for label in task.names]
    shown = [("iqm", f"Normalised {metric.replace('_', ' ')} (IQM)", 1.0)]
    if rows.probability_of_improvement.notna().any():
        shown.append(("probability_of_improvement", "Probability of improvement", 0.5))
    panels, y = sheet.panels(len(shown), 0.1 + 0.2 * len(rows)), np.arange(len(rows))
    for axes, (column, label, neutral) in zip(panels, shown, strict=True):
        axes.hlines(y, rows[f"{column}_low"], rows[f"{column}_high"], colours, lw=5, alpha=0.4)
        axes.scatter(rows[column], y, 50, colours, marker="|")
        if column != "iqm" or ranges is None:
            axes.axvline(neutral, color=style.GREY, lw=0.7, ls="--")
        axes.set(xlabel=label, ylim=(len(rows) - 0.5, -0.5))
        named = axes is panels[0] or sheet.columns == 1
        names = [wrap(name, style.letters(0.4 * sheet.room)) for name in task.names.values()]
        style.named_ticks(axes.yaxis, y, [name * named for name in names])
        style.number_ticks(axes.xaxis, 5)
    sheet.caption(
        "The interquartile mean (IQM) of all runs' scores, and the probability that a run beats "
        "one of its baseline on the same task.",
        *_caption(found, ranges),
    )


def performance_profile(
    results: Results,
    sheet: Sheet,
    metric: str = "area",
    by: str | None = None,
    ranges: Ranges | None = None,
) -> None:
    """The share of each method's runs, on all tasks, that score above each level."""
    found, task = _methods(results, sheet, metric, by, ranges)
    profiles, drawn = across_tasks.profile(found), {}
    names = dict(zip(task.names, found, strict=True))
    (axes,) = sheet.panels(1)
    for label, look in style.lines(results, task.arms).items():
        rows = profiles[profiles.method == names[label]]
        (drawn[label],) = axes.plot(rows.score, rows.share, **look)
        axes.fill_between(rows.score, rows.low, rows.high, color=look["color"], alpha=0.13, lw=0)
    axes.set(xlabel=f"Normalised {metric.replace('_', ' ')}, τ", ylabel="Share of runs above τ")
    sheet.key = arm_key(task, drawn)
    sheet.caption(
        "Performance profiles: the share of all runs that score above each level.",
        *_caption(found, ranges),
        placebo_note([task]),
        sample_note(results, [task]),
    )


def _methods(
    results: Results, sheet: Sheet, metric: str, by: str | None, ranges: Ranges | None
) -> tuple[dict[str, Method], Task]:
    """The methods, and the same as a task in which each is its first arm."""
    chosen = {label for arm in sheet.arms for label in (arm.label, arm.baseline)}
    arms = [arm for arm in results.arms if arm.label in chosen]
    runs = Results(replace(results.manifest, arms=arms), results.outcomes)
    found, names = across_tasks.methods(runs, metric, by, ranges), {}
    for name, method in found.items():
        arm = method.arms[0]
        names[arm.label] = sheet.titles.own(name) or sheet.titles.arm(arm, parts(arm.title))
        if by is not None:
            names[arm.label] = sheet.titles.own(name) or capital(option(name, by))
    return found, Task("", [method.arms[0] for method in found.values()], names)


def _caption(found: dict[str, Method], ranges: Ranges | None) -> list[str]:
    tasks, counts = zip(*(method.scores.shape for method in found.values()), strict=True)
    return [
        f"{tasks[0]} task{'s' * (tasks[0] > 1)} with {wording.replicates(counts)} each.",
        "In each task the floor scores 0 and the baseline's mean 1." * (ranges is None),
        "Intervals are 95%, from a bootstrap of the runs within each task.",
    ]
