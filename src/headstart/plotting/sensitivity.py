"""How each arm's score depends on each setting that was tuned."""

from pathlib import Path

import pandas as pd
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from headstart.plotting import style


def save_sensitivity(
    trials: pd.DataFrame, keys: list[str], score: str, note: str, folder: Path
) -> list[Path]:
    """`trials` has `arm`, `task`, `rank`, `score`, `low`, `high` and a column for each key."""
    tasks = list(trials.groupby("task", sort=False))[: style.MAX_PANELS]
    with rc_context(style.RC):
        figure, panels = style.grid(len(tasks) * len(keys), 4.6, 3.6, max(len(keys), 2))
        for i, axes in enumerate(panels):
            title, rows = tasks[i // len(keys)]
            _panel(axes, rows, keys[i % len(keys)])
            axes.set(title=title, ylabel=score)
        style.caption(figure, note)
        paths = [folder / "sensitivity.png", folder / "sensitivity.pdf"]
        for path in paths:
            figure.savefig(path, metadata={"CreationDate": None} if path.suffix == ".pdf" else None)
    return paths


def _panel(axes: Axes, trials: pd.DataFrame, key: str) -> None:
    values = trials[key].dropna()
    numeric = all(isinstance(v, int | float) and not isinstance(v, bool) for v in values)
    names = list(dict.fromkeys(map(str, values)))
    handles = {}
    for i, (arm, rows) in enumerate(trials.groupby("arm", sort=False)):
        rows = rows.dropna(subset=key).sort_values("rank")
        if rows.empty:
            continue
        rows["x"] = [float(v) if numeric else names.index(str(v)) for v in rows[key]]
        colour = style.INK if arm == "scratch" else style.COLOURS[i % len(style.COLOURS)]
        best = rows.drop_duplicates("x").sort_values("x")
        # Where every trial has a value of its own and other keys vary too, a line would be noise.
        joined = numeric and (len(best) < len(rows) or rows.tuned_keys.iloc[0] == 1)
        axes.plot(rows.x, rows.score, ".", color=colour, alpha=0.3)
        axes.vlines(best.x, best.low, best.high, color=colour, alpha=0.5, linewidth=1)
        dashes = style.DASHES[i % len(style.DASHES)] if joined else "none"
        (handles[str(arm)],) = axes.plot(
            best.x, best.score, marker="o", markersize=3, color=colour, linestyle=dashes
        )
        axes.plot(rows.x.iloc[0], rows.score.iloc[0], "*", color=colour, markersize=12)
    if not numeric:
        axes.set_xticks(range(len(names)), names)
    elif len(values) and 0 < 8 * values.min() <= values.max():
        axes.set_xscale("log")
        _log_ticks(axes.xaxis, values)
    style.plain_numbers(axes.yaxis)
    if 0 < 30 * trials.score.min() < trials.score.max():
        axes.set_yscale("log")
        _log_ticks(axes.yaxis, trials.score)
    axes.set_xlabel(key)
    style.legend(axes, handles)


def _log_ticks(axis: Axis, values: pd.Series) -> None:
    wide = values.max() > 300 * values.min()
    axis.set_major_locator(LogLocator(subs=(1,) if wide else (1, 2, 5)))
    axis.set_major_formatter(FuncFormatter(lambda x, _: f"{x:,.10g}"))
    axis.set_minor_formatter(NullFormatter())
