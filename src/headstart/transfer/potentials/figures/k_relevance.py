"""Every feature's k-relevance on one set of axes, extrapolated to infinitely many tasks.

Up to the N source tasks the axis is log k. Beyond them it is linear in 1/k, so that it ends at
k = ∞ and the jackknife's extrapolation is a straight line.
"""

from typing import Any, Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from headstart.analysis.markup import wrap
from headstart.analysis.results import Results
from headstart.analysis.statistics import interval, t_quantile
from headstart.core.errors import HeadstartError, unknown
from headstart.core.records import Array
from headstart.plotting import style, wording
from headstart.plotting.sheet import Sheet

MAX_FEATURES = 20
BEYOND = 0.42  # the width of the extrapolation, if that of the measured part is 1
FITS = {"jackknife": ((0, (3, 1.5)), "o"), "exponential": ((0, (1, 1.2)), "s")}
WIDE = 8  # if the features' relevances differ by this factor, the axis is logarithmic


def draw(
    results: Results,
    sheet: Sheet,
    arm: str | None = None,
    extrapolation: Literal["jackknife", "exponential", "both"] | None = None,
) -> None:
    """By default, of the first arm with the most source tasks, extrapolated as by its selector."""
    tables = {each.label: results.table_of(each.label, "k_relevance") for each in sheet.arms}
    if not (longest := {label: rows.k.max() for label, rows in tables.items() if len(rows)}):
        return
    arm = arm or max(longest, key=longest.__getitem__)
    if arm not in longest:
        raise HeadstartError(unknown("arm with k-relevance", arm, longest))
    info, curves, tasks = results.arm(arm), tables[arm], longest[arm]
    limits, decisions = (results.table_of(arm, name) for name in ("limits", "features"))
    usual = (info.config.get("feature_selector") or {}).get("extrapolation", "jackknife")
    fitted = set(limits.get("extrapolation", ()))
    methods = [m for m in FITS if (extrapolation or usual) in (m, "both") and m in fitted]
    kept = decisions.groupby("feature").kept.mean()
    peaks = curves.groupby(["feature", "k"], sort=False).relevance.mean()
    peaks = peaks.groupby("feature", sort=False).max()
    shown = peaks.index[peaks.index.isin(peaks.nlargest(MAX_FEATURES).index)]

    line = 1.25 * style.points() / 72
    (axes,) = sheet.panels(1, height := max(2.2, 1.1 * line * len(shown)))
    height = min(height, 0.9 * axes.bbox.height / axes.figure.dpi) if sheet.given else height
    ends, heights = {}, [0.0]
    for i, name in enumerate(shown):
        look = {"color": style.colour(i)}
        means = _measured(axes, curves[curves.feature == name], tasks, look)
        look["mfc"] = look["color"] if kept[name] > 0.5 else style.paper()
        found = []
        for method in methods:
            fits = limits[(limits.feature == name) & (limits.extrapolation == method)]
            found += _extrapolated(axes, fits, method, tasks, look)
        ends[name], heights = found[0] if found else means[-1], [*heights, *means, *found]
    _scales(axes, tasks, peaks[shown], heights, bool(methods))

    names = [wrap(sheet.titles.word(name), 24) + _verdict(kept[name]) for name in shown]
    _name_lines(axes, names, list(ends.values()), [kept[n] > 0.5 for n in shown], line / height)
    sheet.title(axes, sheet.titles.phrase(info.title, info), 0.6)
    look = {"color": style.ink(), "marker": "o", "ls": ""}
    sheet.key = {"Kept": Line2D([], [], **look)}
    sheet.key["Dropped"] = Line2D([], [], mfc=style.paper(), **look)
    for method in methods:
        sheet.key[method.capitalize()] = Line2D([], [], color=style.ink(), ls=FITS[method][0])
    selector = info.columns.get("feature_selector", "")
    sheet.caption(
        "The k-relevance of each feature: the error that dropping it causes in a potential for k "
        f"of the {tasks} source tasks.",
        "The shaded part extrapolates it to the whole domain, k = ∞." * bool(methods),
        f"Means of {wording.replicates([curves.replicate.nunique()])}, with pointwise 95% "
        "intervals.",
        "The vertical axis is linear near 0 and logarithmic beyond."
        * (axes.get_yscale() != "linear"),
        f"Features were chosen by: {sheet.titles.phrase(selector, info)}." * bool(selector),
        "A share is that of the replicates that kept the feature." * any(kept[shown] % 1),
        f"The {len(shown)} most relevant of {len(peaks)} features are shown."
        * (len(shown) < len(peaks)),
    )


def _place(k: Array, tasks: int) -> Array:
    """Where k lies on the axis."""
    return np.where(k <= tasks, np.log(k) / np.log(max(tasks, 2)), 1 + BEYOND * (1 - tasks / k))


def _measured(axes: Axes, curve: pd.DataFrame, tasks: int, look: dict[str, Any]) -> Array:
    values = curve.pivot(index="k", columns="replicate", values="relevance")
    x, mean, n = _place(values.index.to_numpy(), tasks), values.mean(axis=1), values.shape[1]
    if n > 1:
        low, high = (mean + side * t_quantile(n) * values.sem(axis=1) for side in (-1, 1))
    else:  # a single replicate has its own interval, over its source tasks
        low, high = (curve.groupby("k")[end].mean() for end in ("low", "high"))
    axes.plot(x, mean, marker="o" * (len(x) == 1), **look)
    axes.fill_between(x, low, high, alpha=0.13, lw=0, **look)
    return mean.to_numpy()


def _extrapolated(
    axes: Axes, fits: pd.DataFrame, method: str, tasks: int, look: dict[str, Any]
) -> list[float]:
    """Draw the mean fit and its limit. Return the limit and the ends of its interval."""
    k = tasks / np.linspace(1, 1e-9, 30)
    shape = 1 / k[:, None] if method == "jackknife" else np.exp(-np.outer(k, fits.rate))
    means = (fits.limit.to_numpy() + fits.amplitude.to_numpy() * shape).mean(axis=1)
    limit, low, high = interval(fits.limit.to_numpy())
    if len(fits) == 1:
        low, high = fits.low.iloc[0], fits.high.iloc[0]
    dashes, marker = FITS[method]
    axes.plot(_place(k, tasks), means, ls=dashes, lw=1, color=look["color"])
    axes.plot([1 + BEYOND] * 2, [low, high], lw=0.8, color=look["color"])
    axes.plot(1 + BEYOND, limit, marker, zorder=3, mew=0.8, **look)
    return [limit, low, high]


def _scales(axes: Axes, tasks: int, peaks: pd.Series, heights: list[float], beyond: bool) -> None:
    visible = peaks[peaks > 1e-3 * peaks.max()]
    if len(visible) and visible.max() > WIDE * visible.min():
        axes.set_yscale("asinh", linear_width=10 ** np.floor(np.log10(visible.min())))
    style.fit_height(axes, np.nanmin(heights), np.nanmax(heights))
    axes.axhline(0, color=style.GREY, lw=0.6, zorder=1)
    powers = [2**p for p in range(int(tasks).bit_length()) if 1.4 * 2**p < tasks][
        :: 1 + (tasks > 64)
    ]
    ticks = np.array([*powers, tasks, *[np.inf] * beyond])
    style.named_ticks(
        axes.xaxis, _place(ticks, tasks), [f"{k:g}".replace("inf", "∞") for k in ticks]
    )
    if beyond:
        axes.axvspan(1, 1 + BEYOND, color=style.GREY, alpha=0.1, lw=0)
    axes.set(xlabel="Tasks, k", ylabel="k-relevance", xlim=(-0.03, 1.04 + BEYOND * beyond))
    style.number_ticks(axes.yaxis, 8)


def _verdict(share: float) -> str:
    return f" ({share:.0%})" if 0 < share < 1 else ""


def _name_lines(
    axes: Axes, names: list[str], ends: list[float], kept: list[bool], gap: float
) -> None:
    """Write each name beside its line's end, at least `gap` of the height from the next."""
    scale = axes.yaxis.get_transform()
    bottom, top = scale.transform(axes.get_ylim())
    wanted = (scale.transform(ends) - bottom) / (top - bottom)
    order = np.argsort(wanted, kind="stable")
    # The nearest places that keep their order and their gaps, by isotonic regression.
    steps = gap * np.arange(len(order))
    shifted = wanted[order] - steps
    nearest = [
        max(min(shifted[a : b + 1].mean() for b in range(i, len(order))) for a in range(i + 1))
        for i in range(len(order))
    ]
    places = np.clip(nearest, 0, 1 - steps[-1]) + steps
    within: dict[str, Any] = {"transform": axes.transAxes, "clip_on": False}
    for i, place in zip(order, places, strict=True):
        colour = style.colour(i)
        axes.add_artist(Line2D([1, 1.06], [wanted[i], place], color=colour, lw=0.5, **within))
        face = colour if kept[i] else style.paper()
        axes.add_artist(Line2D([1.075], [place], marker="o", color=colour, mfc=face, **within))
        ink = style.ink() if kept[i] else style.GREY
        axes.text(1.105, place, names[i], size="small", va="center_baseline", color=ink, **within)
