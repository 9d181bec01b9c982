"""Performance over learning, for every arm."""

import textwrap

from matplotlib.figure import Figure

from headstart.analysis.curves import mean_curve
from headstart.analysis.results import Results
from headstart.plotting import style

TABLE = "episodes"


def draw(results: Results) -> Figure:
    facets = style.facets(results)
    shown = facets[: style.MAX_PANELS]
    figure, panels = style.grid(
        len(shown), height=3.6 + 0.12 * min(max(len(arms) for _, arms in shown), 10)
    )
    for axes, (title, arms) in zip(panels, shown, strict=True):
        scoring, styles, handles = arms[0].scoring, style.line_styles(results, arms), {}
        scale = scoring.time_scale if scoring.in_steps else 1
        for arm in arms:
            band = mean_curve(results.curves[arm.label].values(), scoring)
            x = band.x * scale
            if arm.label in styles:
                (handles[arm.label],) = axes.plot(x, band.mean, **styles[arm.label])
                axes.fill_between(
                    x, band.low, band.high, color=styles[arm.label]["color"], alpha=0.15, lw=0
                )
            else:
                others = f"the rest ({len(arms) - len(styles)}), with less area"
                (handles[others],) = axes.plot(
                    x, band.mean, color=style.GREY, lw=0.4, alpha=0.5, zorder=1
                )
        if scoring.threshold is not None:
            handles["threshold"] = axes.axhline(scoring.threshold, color=style.GREY, lw=1, ls=":")
        episodes = "Blocks of learning" if scoring.block else "Learning episodes"
        axes.set_xlabel(f"Learning time ({scoring.time_unit})" if scoring.in_steps else episodes)
        axes.set_ylabel(
            f"{scoring.performance_name}\n{scoring.episode_kind}, last {scoring.window:,}"
        )
        axes.set_title(textwrap.fill(title, 60))
        axes.margins(x=0.01)
        style.plain_numbers(axes.xaxis)
        style.legend(axes, handles)

    summary = results.summary
    note = f"Means of {style.replicate_count(list(summary.replicates - summary.diverged))}. "
    note += "Bands are pointwise 95% confidence intervals."
    if summary.diverged.any():
        note += f" {summary.diverged.sum()} diverged runs are left out."
    if len(shown) < len(facets):
        note += f" The first {len(shown)} of {len(facets)} tasks are shown."
    style.caption(figure, note)
    return figure
