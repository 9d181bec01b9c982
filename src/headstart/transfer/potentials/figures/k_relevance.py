"""Each feature's k-relevance, its extrapolations beyond the source tasks, and their limits."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from headstart.analysis.results import Results
from headstart.analysis.statistics import interval, t_quantile
from headstart.core.errors import SettingError, unknown
from headstart.plotting import style, wording
from headstart.plotting.sheet import Handles, Sheet

MAX_FEATURES = 20
FITS = {"jackknife": style.COLOURS[1], "exponential": style.COLOURS[2]}


def draw(results: Results, arm: str | None = None) -> Figure | None:
    """Of one arm: by default the first of those with the most source tasks."""
    tables = {label: results.table_of(label, "k_relevance") for label in results.outcomes}
    if not (longest := {label: rows.k.max() for label, rows in tables.items() if len(rows)}):
        return None
    arm = arm or max(longest, key=longest.__getitem__)
    if arm not in longest:
        raise SettingError("study.figures", unknown("arm with k-relevance", arm, longest))
    curves, limits = tables[arm], results.table_of(arm, "limits")
    names = list(curves.feature.unique())
    shown = names[:MAX_FEATURES]
    sheet = Sheet(len(shown), 2.2, 1.6, columns=3 if len(shown) in (5, 6, 9) else 4)
    for axes, name in zip(sheet.panels, shown, strict=True):
        fits = limits[limits.feature == name] if len(limits) else limits
        sheet.key |= _feature(axes, curves[curves.feature == name], fits)
        sheet.title(axes, name)
        low, high = axes.get_ylim()
        least = 0.02 * curves.relevance.mean()  # so that rounding errors look like the 0 they are
        axes.set_ylim(min(low, -least), max(high, least))
        style.number_ticks(axes.yaxis)
    for axes in sheet.panels[:: sheet.columns]:
        axes.set_ylabel("k-relevance")
    for axes in sheet.panels[-sheet.columns :]:
        axes.set_xlabel("Tasks, k")
    return sheet.finish(
        f"The error caused by dropping one feature from all of them, on k of the {longest[arm]} "
        f'source tasks of the arm "{wording.readable(arm)}". Each panel has its own scale.',
        f"Means of {wording.replicates([curves.replicate.nunique()])}, with pointwise 95% "
        "intervals.",
        wording.first(shown, names, "features"),
    )


def _feature(axes: Axes, curve: pd.DataFrame, limits: pd.DataFrame) -> Handles:
    values = curve.pivot_table("relevance", "k", "replicate")
    lengths, mean, n = values.index.to_numpy(), values.mean(axis=1), values.shape[1]
    if n > 1:
        low, high = (mean + side * t_quantile(n) * values.sem(axis=1) for side in (-1, 1))
    else:  # a lone replicate brings its own interval, over its source tasks
        low, high = (curve.groupby("k")[end].mean() for end in ("low", "high"))
    axes.axhline(0, color=style.GREY, lw=0.8)
    handles: Handles = {}
    (handles["measured"],) = axes.plot(lengths, mean, "o-", color=style.COLOURS[0], ms=3, zorder=3)
    axes.fill_between(lengths, low, high, color=style.COLOURS[0], alpha=0.15, lw=0)
    far = 4 * lengths[-1]
    for i, (method, colour) in enumerate(FITS.items()):
        fits = limits[limits.extrapolation == method] if len(limits) else limits
        if not len(fits):
            continue
        k = np.geomspace(lengths[-1] if method == "jackknife" else 1, far, 50)[:, None]
        shape = 1 / k if method == "jackknife" else np.exp(-k * fits.rate.to_numpy())
        line = (fits.limit.to_numpy() + fits.amplitude.to_numpy() * shape).mean(axis=1)
        (dashes,) = axes.plot(k, line, color=colour, ls=style.DASHES[i + 1], lw=1.2)
        limit, below, above = interval(fits.limit.to_numpy())
        if len(fits) == 1:
            below, above = fits.low.iloc[0], fits.high.iloc[0]
        axes.vlines(beyond := far * (1.5 + 0.5 * i), below, above, color=colour)
        (dot,) = axes.plot(beyond, limit, "D", ms=4, color=colour)
        handles[f"{method} fit, and its limit"] = (dashes, dot)
    ticks = [2**p for p in range(0, int(far).bit_length(), 1 + (far > 64)) if 2**p < far]
    axes.set(xscale="log", xlim=(0.85, 2.6 * far))
    axes.set_xticks([*ticks, 1.75 * far], [*map(str, ticks), "∞"])
    axes.xaxis.set_minor_locator(NullLocator())
    return handles
