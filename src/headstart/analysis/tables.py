"""The results as text for the terminal, as CSV and as LaTeX."""

import re
import textwrap
from pathlib import Path
from typing import Any

import pandas as pd

from headstart.analysis.claims import number
from headstart.analysis.manifest import ArmInfo, Scoring
from headstart.analysis.results import Results
from headstart.transfer.potentials import kept_features as features

NAMES = {
    "time_to_threshold": "time to threshold",
    "time_to_hold": "time to hold",
    "total_time": "total time",
    "initial_performance": "jumpstart",
    "final_performance": "final performance",
    "area": "area",
}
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
}
WIDTH = 100
OPTIONAL = ("comparisons.csv", "claims.csv", "features.csv")  # written only if they have rows


def with_interval(value: float, low: float, high: float) -> str:
    return number(value) + ("" if pd.isna(low) else f" [{number(low)}, {number(high)}]")


def summary_rows(summary: pd.DataFrame, scoring: Scoring) -> list[list[str]]:
    """A header, and a row for each arm."""
    rows = []
    for arm in summary.to_dict("records"):

        def ranged(name: str, scale: float = 1.0, arm: Any = arm) -> str:
            return with_interval(*(arm[name + end] * scale for end in ("", "_low", "_high")))

        row = {"arm": arm["arm"], "replicates": str(arm["replicates"])}
        if scoring.threshold is not None:
            unknown_cost = pd.isna(arm["source_time"])
            del row["replicates"]
            row["reached"] = f"{arm['reached']}/{arm['replicates']}"
            row["time to threshold"] = ranged("time_to_threshold", scoring.time_scale)
            row["held"] = f"{arm['held']}/{arm['replicates']}"
            row["time to hold"] = number(arm["time_to_hold"] * scoring.time_scale)
            row["total time"] = (
                "unknown" if unknown_cost else number(arm["total_time"] * scoring.time_scale)
            )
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
    first, parts = summary.iloc[0], [f"{scoring.performance_name}, in {scoring.episode_kind}."]
    if scoring.threshold is not None:
        parts.append(
            f"Threshold {number(scoring.threshold)} over {scoring.window:,} episodes. "
            f"Times are means in {scoring.time_unit}, with 95% bootstrap intervals."
        )
        for count, limit, name in (
            ("reached", "horizon", "threshold"),
            ("held", "hold_horizon", "hold"),
        ):
            if (summary[count] < summary.replicates).any():
                cap = number(first[limit] * scoring.time_scale)
                parts.append(f"Not every run {count} it, so times to {name} are capped at {cap}.")
    if (summary.arm != summary.baseline).any():
        parts.append(f"The transfer ratio is of areas above {number(first.floor)}.")
    if summary.diverged.any():
        parts.append("Diverged runs count as never reaching it, and are left out of performance.")
    return " ".join(parts)


def comparison_rows(comparisons: pd.DataFrame, scoring: Scoring) -> list[list[str]]:
    rows = [["arm - baseline", "metric", "paired difference", "p (Holm)", "verdict"]]
    if comparisons.arm.nunique() > 2:  # comparisons.csv has the rest
        comparisons = comparisons[comparisons.metric.isin(["time_to_threshold", "area"])]
    previous = None
    for row in comparisons.itertuples():
        scale = scoring.time_scale if "time" in row.metric else 1.0
        pair = f"{row.arm} - {row.baseline}"
        difference = with_interval(row.difference * scale, row.low * scale, row.high * scale)
        rows.append(
            [
                pair * (pair != previous),
                NAMES[row.metric],
                difference,
                f"{row.p_holm:.2g}",
                row.verdict,
            ]
        )
        previous = pair
    return rows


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
    blocks, selected = [], features.summary(results)
    for panel in results.panels:
        summary, scoring, title = of(results.summary, panel), panel[0].scoring, panel[0].title
        blocks.append(f"== {title if title == results.name else f'{results.name}: {title}'} ==")
        blocks.append(aligned(summary_rows(summary, scoring)))
        blocks.append(textwrap.fill(notes(summary, scoring), WIDTH))
        if len(comparisons := of(results.comparisons, panel)):
            blocks.append(aligned(comparison_rows(comparisons, scoring), left=(0, 1, 4)))
        if kept := features.rows(of(selected, panel)):
            blocks.append(aligned(kept, left=(0, 1, 4)))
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
    frames["features"] = features.summary(results)
    paths = [write_csv(f, folder / f"{name}.csv") for name, f in frames.items() if len(f)]
    (folder / "summary.tex").write_text(latex(results), encoding="utf-8")
    return [*paths, folder / "summary.tex"]
