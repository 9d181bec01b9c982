"""The results as text for the terminal."""

import textwrap
from pkgutil import resolve_name
from typing import Any

import pandas as pd

from headstart.analysis.compare import Pair
from headstart.analysis.features import declared
from headstart.analysis.manifest import ArmInfo, Scoring
from headstart.analysis.numbers import number, time_cell, with_interval
from headstart.analysis.results import Results
from headstart.analysis.runs import TIMES
from headstart.analysis.verdicts import NAMES, knowledge

WIDTH = 100
HEADLINE = ("time_to_threshold", "area")


def summary_rows(summary: pd.DataFrame, scoring: Scoring) -> list[list[str]]:
    """A header, and a row for each arm."""
    rows, scale = [], scoring.time_scale
    arm: Any
    for arm in summary.to_dict("records"):
        row = {"arm": arm["arm"], "replicates": str(arm["replicates"])}
        if scoring.threshold is not None:
            del row["replicates"]
            row["reached"] = f"{arm['reached']}/{arm['replicates']}"
            row["time to threshold"] = time_cell(arm, "time_to_threshold", scale)
            row["held"] = f"{arm['held']}/{arm['replicates']}"
            row["time to hold"] = time_cell(arm, "time_to_hold", scale, ranged=False)
            row["total time"] = time_cell(arm, "total_time", scale, ranged=False)
        row["jumpstart"] = number(arm["jumpstart"])
        row["final"] = number(arm["final_performance"])
        row["area gain"] = number(arm["area_gain"])
        row["ratio"] = number(arm["transfer_ratio"])
        if summary.diverged.any():
            row["diverged"] = str(arm["diverged"])
        rows.append(row)
    return [list(rows[0]), *(list(row.values()) for row in rows)]


def notes(summary: pd.DataFrame, scoring: Scoring, only: str = "") -> str:
    """What a reader needs in order to read the summary, or `only` its times or its performance."""
    parts = [f"{scoring.performance_name}, in {scoring.episode_kind}."]
    if scoring.threshold is not None and only != "performance":
        parts.append(
            f"The threshold is a mean of {number(scoring.threshold)} over {scoring.window:,} "
            f"{scoring.point_name.removesuffix('s' * (scoring.window == 1))}. Times are "
            + (
                f"in {scoring.time_unit}."
                if only
                else f"means in {scoring.time_unit}, with 95% intervals."
            )
        )
        bounds = set(summary[[f"{name}_bound" for name in TIMES]].to_numpy().flat)
        if (summary.held < summary.replicates).any():
            parts.append("A run that never arrives counts as the slowest of its arm.")
        if ">" in bounds:
            parts.append('">" marks a time at which most runs had not arrived.')
        if "<" in bounds:
            parts.append('"≤" marks runs that mostly arrived as soon as their window was full.')
    floors = summary.floor[summary.arm != summary.baseline].dropna().unique()
    if len(floors) and only != "times":
        floor = number(floors[0]) if len(floors) == 1 else "the worst episode of the two arms"
        side = "above" if scoring.higher_is_better else "below"
        parts.append(f"The transfer ratio is of areas {side} {floor}.")
    if diverged := summary.diverged.sum():
        parts.append(
            f"Runs that diverged ({diverged}) count as never arriving, and are left out of "
            "performance."
        )
    return " ".join(parts)


def unscored(results: Results, panel: list[ArmInfo]) -> list[str]:
    """A line for each arm that has runs without a single scored episode."""
    lines = []
    for arm in panel:
        curves = results.curves[arm.label].values()
        if count := sum(not (len(curve.performance) or curve.diverged) for curve in curves):
            lines.append(
                f"{count} of {len(curves)} replicates of {arm.label} finished no scored episode, "
                "so they have no performance. Raise target.steps, or end long episodes with "
                "domain.max_steps."
            )
    return lines


def shortened(results: Results, panel: list[ArmInfo]) -> list[str]:
    """A line for each arm that is compared over less than its own or its baseline's longest run."""
    lines = []
    for arm in panel:
        compared = arm.label != arm.baseline in results.outcomes
        if compared and (width := Pair(results, arm.label, arm.baseline).width):
            unit = "steps" if arm.scoring.in_steps else "scored episodes"
            lines.append(
                f"{arm.label} and {arm.baseline} are compared in area and final performance over "
                f"the first {width:,} {unit}, which all of their runs have."
            )
    return lines


def comparison_rows(results: Results, panel: list[ArmInfo]) -> list[list[str]]:
    """Each arm against its baseline. comparisons.csv has the rest, and the placebos."""
    placebos = {arm.placebo for arm in panel}
    arms = [arm for arm in panel if arm.baseline != arm.label and arm.label not in placebos]
    rows = []
    for arm in arms:
        pair = f"{arm.label} - {arm.baseline}"
        for metric, row in results.comparison(arm.label, arm.baseline).items():
            if len(arms) <= 2 or metric in HEADLINE:
                scale = arm.scoring.time_scale if metric in TIMES else 1.0
                difference = with_interval(*(scale * row[k] for k in ("difference", "low", "high")))
                rows.append(
                    [pair, NAMES[metric], difference, f"{row['p_holm']:.2g}", row["verdict"]]
                )
                pair = ""
    paired = "paired " * panel[0].scoring.paired
    header = ["arm - baseline", "metric", f"{paired}difference", "p (Holm)", "verdict"]
    return [header, *rows] if rows else []


def advice(results: Results, panel: list[ArmInfo]) -> str:
    """How many replicates would decide the undecided comparison that is nearest to a verdict."""
    placebos = {arm.placebo for arm in panel}
    rows = of(results.comparisons, [arm for arm in panel if arm.label not in placebos])
    rows = rows[rows.metric.isin(HEADLINE)].dropna(subset="replicates_needed")
    if rows.empty:
        return ""
    row = rows.loc[rows.replicates_needed.idxmin()]
    return (
        f"If the difference is as large as it looks, replicates={row.replicates_needed:.0f} would "
        f"probably decide {row.arm} against {row.baseline} in {NAMES[row.metric]}."
        + " comparisons.csv has the others."
        * (len(rows) > 1)
    )


def aligned(rows: list[list[str]], left: tuple[int, ...] = (0,)) -> str:
    """The rows as lines. The columns in `left` are aligned to the left, and the rest right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(width) if i in left else cell.rjust(width)
            for i, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    )


def of(frame: pd.DataFrame, panel: list[ArmInfo]) -> pd.DataFrame:
    """The rows of these arms."""
    return frame[frame.arm.isin([arm.label for arm in panel])]


def text(results: Results) -> str:
    """All that a run prints of its results."""
    blocks = []
    for panel in results.panels:
        summary, scoring, title = of(results.summary, panel), panel[0].scoring, panel[0].title
        blocks.append(f"== {title if title == results.name else f'{results.name}: {title}'} ==")
        blocks.append(aligned(summary_rows(summary, scoring)))
        for paragraph in (
            notes(summary, scoring),
            *unscored(results, panel),
            *shortened(results, panel),
        ):
            blocks.append(textwrap.fill(paragraph, WIDTH))
        if rows := comparison_rows(results, panel):
            blocks.append(aligned(rows, left=(0, 1, 4)))
        if line := advice(results, panel):
            blocks.append(textwrap.fill(line, WIDTH))
        for answer in filter(None, (knowledge(results, arm.label) for arm in panel)):
            blocks.append(textwrap.fill(f"Is it knowledge? {answer}", WIDTH))
        for function in declared("PRINTED").values():
            if rows := resolve_name(function)(results, [arm.label for arm in panel]):
                blocks.append(aligned(rows, left=(0, 1, 4)))
    if len(results.claims):
        blocks.append("== Claims ==")
    for claim in results.claims.itertuples():
        published = f"; published: {claim.published}" if claim.published else ""
        blocks.append(
            f"{claim.verdict.upper()}: {claim.claim}\n  measured: {claim.measured}{published}"
        )
    if results.missing:
        blocks.append(
            "\n  ".join(["Incomplete; the same command runs the rest:", *results.missing])
        )
    return "\n" + "\n\n".join(blocks)
