"""Each feature's k-relevance, its extrapolations beyond the source tasks, and their limits."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from headstart.analysis.results import Results
from headstart.analysis.statistics import interval
from headstart.core.errors import SettingError, unknown
from headstart.plotting import style

TABLE = "k_relevance"
MAX_FEATURES = 20
FITS = {"jackknife": style.COLOURS[1], "exponential": style.COLOURS[2]}


def draw(results: Results, arm: str | None = None) -> Figure | None:
    """Of one arm: by default the first of those with the most source tasks."""
    if TABLE not in results.table_names:
        return None
    longest = results.tables[TABLE].groupby("arm", sort=False).k.max()
    arm = arm or str(longest.idxmax())
    if arm not in longest:
        raise SettingError("study.figures", unknown("arm with k-relevance", arm, longest.index))
    curves, limits = results.table_of(arm, TABLE), results.table_of(arm, "limits")
    names = curves.feature.unique()
    shown = names[:MAX_FEATURES]
    columns = 3 if len(shown) in (5, 6, 9) else 4
    figure, panels = style.grid(len(shown), 3.0, 2.4 if len(shown) > 4 else 3.0, columns)
    for axes, name in zip(panels, shown, strict=True):
        fits = limits[limits.feature == name] if len(limits) else limits
        _feature(axes, curves[curves.feature == name], fits)
        axes.set_title(name)
        low, high = axes.get_ylim()
        least = 0.02 * curves.relevance.mean()  # so that rounding errors look like the 0 they are
        axes.set_ylim(min(low, -least), max(high, least))
        if axes.get_subplotspec().is_first_col():  # type: ignore[union-attr]
            axes.set_ylabel("k-relevance")
    entries = panels[0].get_legend_handles_labels()
    figure.legend(*entries, loc="outside upper center", ncols=3 if len(shown) > 2 else 1)
    note = f"{arm}: the error caused by dropping one feature from all of them, on k of the "
    note += f"{longest[arm]} source tasks. Means of "
    note += f"{style.replicate_count([curves.replicate.nunique()])}, with pointwise 95% intervals."
    if len(shown) < len(names):
        note += f" The first {len(shown)} of {len(names)} features are shown."
    style.caption(figure, note)
    return figure


def _feature(axes: Axes, curve: pd.DataFrame, limits: pd.DataFrame) -> None:
    lengths = curve.k.unique()
    mean, low, high = np.transpose([_mean(rows, "relevance") for _, rows in curve.groupby("k")])
    axes.axhline(0, color=style.GREY, lw=0.8)
    axes.plot(lengths, mean, "o-", color=style.COLOURS[0], ms=3, label="measured", zorder=3)
    axes.fill_between(lengths, low, high, color=style.COLOURS[0], alpha=0.15, lw=0)
    far = 4 * lengths[-1]
    for i, (method, colour) in enumerate(FITS.items()):
        fits = limits[limits.extrapolation == method] if len(limits) else limits
        if not len(fits):
            continue
        k = np.geomspace(lengths[-1] if method == "jackknife" else 1, far, 50)[:, None]
        shape = 1 / k if method == "jackknife" else np.exp(-k * fits.rate.to_numpy())
        line = (fits.limit.to_numpy() + fits.amplitude.to_numpy() * shape).mean(axis=1)
        axes.plot(k, line, color=colour, ls=style.DASHES[i + 1], lw=1.2)
        limit, below, above = _mean(fits, "limit")
        spread = np.abs([[limit - below], [above - limit]])
        label = f"{method} extrapolation, and its limit"
        axes.errorbar(
            far * (1.5 + 0.5 * i), limit, spread, fmt="D", ms=4, color=colour, label=label
        )
    ticks = [2**p for p in range(0, int(far).bit_length(), 1 + (far > 64)) if 2**p < far]
    axes.set(xscale="log", xlabel="k", xlim=(0.85, 2.6 * far))
    axes.set_xticks([*ticks, 1.75 * far], [*map(str, ticks), "∞"])
    axes.xaxis.set_minor_locator(NullLocator())


def _mean(rows: pd.DataFrame, column: str) -> tuple[float, float, float]:
    """Over replicates; a lone replicate brings its own interval, over its source tasks."""
    if len(rows) == 1:
        return tuple(rows.iloc[0][[column, "low", "high"]])
    return interval(rows[column].to_numpy())
