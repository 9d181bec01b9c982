"""The results as text for the terminal, as CSV and as LaTeX."""

import re
import textwrap
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import pandas as pd

from headstart.analysis.features import declared
from headstart.analysis.manifest import ArmInfo, Scoring
from headstart.analysis.numbers import number, time_cell, with_interval
from headstart.analysis.results import Results
from headstart.analysis.runs import TIMES
from headstart.analysis.verdicts import NAMES, knowledge
from headstart.analysis.verdicts import describe as describe

LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # or it would be read as an argument of the \\ before it
    "*": "{*}",
    "α": r"$\alpha$",
    "ε": r"$\varepsilon$",
    "λ": r"$\lambda$",
    "γ": r"$\gamma$",
    "Φ": r"$\Phi$",
    "→": r"$\to$",
    "≤": r"$\le$",
}
WIDTH = 100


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


def notes(summary: pd.DataFrame, scoring: Scoring) -> str:
    """What a reader needs in order to read the summary."""
    parts = [f"{scoring.performance_name}, in {scoring.episode_kind}."]
    if scoring.threshold is not None:
        parts.append(
            f"The threshold is a mean of {number(scoring.threshold)} over {scoring.window:,} "
            f"episodes. Times are means in {scoring.time_unit}, with 95% intervals."
        )
        bounds = set(summary[[f"{name}_bound" for name in TIMES]].to_numpy().flat)
        if (summary.held < summary.replicates).any():
            parts.append("A run that never arrives counts as the slowest of its arm.")
        if ">" in bounds:
            parts.append('">" marks a time at which most runs had not arrived.')
        if "<" in bounds:
            parts.append('"≤" marks runs that mostly arrived as soon as their window was full.')
    if len(floors := summary.floor[summary.arm != summary.baseline].dropna().unique()):
        floor = number(floors[0]) if len(floors) == 1 else "the worst episode of the two arms"
        parts.append(f"The transfer ratio is of areas above {floor}.")
    if summary.diverged.any():
        parts.append("Diverged runs count as never arriving, and are left out of performance.")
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


def comparison_rows(results: Results, panel: list[ArmInfo]) -> list[list[str]]:
    """Each arm against its baseline. comparisons.csv has the rest, and the placebos."""
    placebos = {arm.placebo for arm in panel}
    arms = [arm for arm in panel if arm.baseline != arm.label and arm.label not in placebos]
    rows = []
    for arm in arms:
        pair = f"{arm.label} - {arm.baseline}"
        for metric, row in results.comparison(arm.label, arm.baseline).items():
            if len(arms) <= 2 or metric in ("time_to_threshold", "area"):
                scale = arm.scoring.time_scale if metric in TIMES else 1.0
                difference = with_interval(*(scale * row[k] for k in ("difference", "low", "high")))
                rows.append(
                    [pair, NAMES[metric], difference, f"{row['p_holm']:.2g}", row["verdict"]]
                )
                pair = ""
    header = ["arm - baseline", "metric", "paired difference", "p (Holm)", "verdict"]
    return [header, *rows] if rows else []


def aligned(rows: list[list[str]], left: tuple[int, ...] = (0,)) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(width) if i in left else cell.rjust(width)
            for i, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    )


def of(frame: pd.DataFrame, panel: list[ArmInfo]) -> pd.DataFrame:
    return frame[frame.arm.isin([arm.label for arm in panel])]


def text(results: Results) -> str:
    blocks = []
    for panel in results.panels:
        summary, scoring, title = of(results.summary, panel), panel[0].scoring, panel[0].title
        blocks.append(f"== {title if title == results.name else f'{results.name}: {title}'} ==")
        blocks.append(aligned(summary_rows(summary, scoring)))
        for paragraph in (notes(summary, scoring), *unscored(results, panel)):
            blocks.append(textwrap.fill(paragraph, WIDTH))
        if rows := comparison_rows(results, panel):
            blocks.append(aligned(rows, left=(0, 1, 4)))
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


def latex(results: Results) -> str:
    """A booktabs table for each panel."""

    def escape(text: str) -> str:
        escaped = text.translate(str.maketrans(LATEX))
        return re.sub(r"(?<![\w-])-(?=\d)", "$-$", escaped)

    lines = [r"% Needs \usepackage{booktabs} and \usepackage{graphicx}."]
    for panel in results.panels:
        summary, scoring = of(results.summary, panel), panel[0].scoring
        header, *rows = (
            " & ".join(map(escape, row)) + r" \\" for row in summary_rows(summary, scoring)
        )
        caption = escape(f"{results.name}: {panel[0].title}. {notes(summary, scoring)}")
        lines += [r"\begin{table}", r"\centering", rf"\caption{{{caption}}}"]
        lines += [
            rf"\resizebox{{\linewidth}}{{!}}{{\begin{{tabular}}{{l{'r' * header.count('&')}}}"
        ]
        lines += [
            r"\toprule",
            header,
            r"\midrule",
            *rows,
            r"\bottomrule",
            r"\end{tabular}}",
            r"\end{table}",
        ]
    return "\n".join(lines) + "\n"


def write_csv(frame: pd.DataFrame, path: Path) -> Path:
    def as_text(cell: Any) -> Any:
        """A spreadsheet would run text that starts like a formula."""
        risky = isinstance(cell, str) and re.match(r"[=+@\t\r]|-(?![\d.,e \[\]+-]*$)", cell)
        return f"'{cell}" if risky else cell

    frame.map(as_text).to_csv(path, index=False, float_format="%.10g")
    return path


def save_all(results: Results, folder: Path) -> list[Path]:
    claims = results.claims[["claim", "published", "measured", "verdict"]]
    frames = {"summary": results.summary, "comparisons": results.comparisons, "claims": claims}
    frames |= {name: resolve_name(table)(results) for name, table in declared("TABLES").items()}
    paths = [write_csv(f, folder / f"{name}.csv") for name, f in frames.items() if len(f)]
    (folder / "summary.tex").write_text(latex(results), encoding="utf-8")
    return [*paths, folder / "summary.tex"]
