"""How each arm's score depends on each setting that was tuned."""

from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes

from headstart.analysis.manifest import Manifest
from headstart.analysis.titles import Titles, capital, setting
from headstart.plotting import style
from headstart.plotting.options import Options
from headstart.plotting.sheet import MAX_PANELS, Handles, Sheet, save


def save_sensitivity(
    trials: pd.DataFrame, keys: list[str], score: str, note: str, folder: Path, manifest: Manifest
) -> list[Path]:
    """`trials` has `arm`, `task`, `rank`, `score`, `low`, `high` and a column for each key."""
    tasks = list(trials.groupby("task", sort=False))[:MAX_PANELS]
    with style.house_style():
        sheet, legends = Sheet(options=Options(labels=manifest.labels)), []
        for i, axes in enumerate(sheet.panels(len(tasks) * len(keys), 1.5)):
            title, rows = tasks[i // len(keys)]
            legends.append(_panel(axes, rows, keys[i % len(keys)], sheet.titles))
            sheet.title(axes, sheet.titles.phrase(str(title)))
            axes.set_ylabel(score)
        sheet.legends(legends)
        sheet.caption(note)
        return save(sheet.finish(), folder, "sensitivity", manifest.name)


def _panel(axes: Axes, trials: pd.DataFrame, key: str, titles: Titles) -> Handles:
    values = trials[key].dropna()
    numeric = all(isinstance(v, int | float) and not isinstance(v, bool) for v in values)
    names = list(dict.fromkeys(map(str, values)))
    handles = {}
    for i, (arm, rows) in enumerate(trials.groupby("arm", sort=False)):
        rows = rows.dropna(subset=key).sort_values("rank")
        if rows.empty:
            continue
        rows["x"] = [float(v) if numeric else names.index(str(v)) for v in rows[key]]
        colour = style.ink() if arm == "scratch" else style.colour(i)
        best = rows.drop_duplicates("x").sort_values("x")
        # Where every trial has a value of its own and other keys vary too, a line would be noise.
        joined = numeric and (len(best) < len(rows) or rows.tuned_keys.iloc[0] == 1)
        axes.plot(rows.x, rows.score, ".", color=colour, alpha=0.3)
        axes.vlines(best.x, best.low, best.high, color=colour, alpha=0.5, linewidth=1)
        dashes = style.line(i)["linestyle"] if joined else "none"
        (handles[titles.phrase(str(arm))],) = axes.plot(
            best.x, best.score, marker="o", markersize=3, color=colour, linestyle=dashes
        )
        axes.plot(rows.x.iloc[0], rows.score.iloc[0], "*", color=colour, markersize=9)
    if not numeric:
        style.named_ticks(axes.xaxis, range(len(names)), names)
    elif len(values) and 0 < 8 * values.min() <= values.max():
        axes.set_xscale("log")
        style.number_ticks(axes.xaxis)
    if 0 < 30 * trials.score.min() < trials.score.max():
        axes.set_yscale("log")
    style.number_ticks(axes.yaxis)
    axes.set_xlabel(titles.own(key) or capital(setting(key)))
    return handles
