"""The summary as LaTeX tables, which fit a page's width at their natural size."""

import math
import re
from typing import Any

from headstart.analysis.compare import UNCLEAR
from headstart.analysis.manifest import ArmInfo
from headstart.analysis.markup import latex, latex_label, length
from headstart.analysis.numbers import number, time_cell
from headstart.analysis.results import Results
from headstart.analysis.runs import TIMES
from headstart.analysis.tables import notes, of, shortened
from headstart.analysis.titles import Task, Titles

TABLES = {  # each column of the summary, with its heading and the comparison that judges it
    "times": {
        "time_to_threshold": ("Time to threshold", "time_to_threshold"),
        "time_to_hold": ("Time to hold", "time_to_hold"),
        "total_time": ("Total time", "total_time"),
    },
    "performance": {
        "jumpstart": ("Jumpstart", "initial_performance"),
        "final_performance": ("Final", "final_performance"),
        "area_gain": ("Area gain", "area"),
        "transfer_ratio": ("Ratio", ""),
    },
}
VERDICTS = {"better": "better", "worse": "worse", UNCLEAR: "unclear"}
AGAINST_PLACEBO = {
    "better": "beats placebo",
    "worse": "loses to placebo",
    UNCLEAR: "placebo: unclear",
}
WIDTH = 12.0  # centimetres: the text of LaTeX's `article`, than which few styles are narrower
MAX_ARMS = 14  # a longer table would overrun the page, so it goes on in another
MAX_FLOATS = 12  # LaTeX can hold only so many that it has not placed


def summary(results: Results) -> str:
    """For each task, a table of times and one of performance."""
    titles, tables = Titles(results), []
    for index, panel in enumerate(results.panels, 1):
        task = titles.task(panel)
        name = [results.name] + [str(index)] * (len(results.panels) > 1)
        for kind in list(TABLES)[panel[0].scoring.threshold is None :]:
            for part, start in enumerate(range(0, len(panel), MAX_ARMS), 1):
                label = latex_label("tab", *name, kind, *[str(part)] * (part > 1))
                tables.append(_table(results, task, panel[start : start + MAX_ARMS], kind, label))
                tables += [r"\clearpage"] * (len(tables) % (MAX_FLOATS + 1) == MAX_FLOATS)
    return "\n\n".join([r"% Needs \usepackage{booktabs}.", *tables]) + "\n"


def _table(results: Results, task: Task, arms: list[ArmInfo], kind: str, label: str) -> str:
    header = ["Arm", *(heading for heading, _ in TABLES[kind].values())]
    rows = [
        [
            rf"\raggedright {latex(_name(task, arm))}",
            *(_cell(results, arm, *c) for c in TABLES[kind].items()),
        ]
        for arm in arms
    ]
    if kind == "times":
        header.insert(1, _stacked("Reached", "Held"))
        for cells, arm in zip(rows, arms, strict=True):
            row = results.row(arm.label)
            cells.insert(
                1, _stacked(*(f"{row[n]}/{row['replicates']}" for n in ("reached", "held")))
            )
    body = "\n\\addlinespace[3pt]\n".join(" & ".join(cells) + r" \\" for cells in rows)
    names = 0.15 * max(length(_name(task, arm)) for arm in arms) + 0.3
    columns = list(zip(header, *rows, strict=True))[1:]
    names = max(min(names, WIDTH - sum(max(map(_width, cells)) for cells in columns)), 1.8)
    return "\n".join(
        [
            r"\begin{table*}[htbp]",
            rf"\caption{{{latex(_caption(results, task, arms, kind))}}}",
            rf"\label{{{label}}}",
            r"\smallskip\centering\footnotesize\setlength{\tabcolsep}{3.5pt}",
            rf"\begin{{tabular}}{{@{{}}p{{{names:.1f}cm}}{'r' * (len(header) - 1)}@{{}}}}",
            r"\toprule",
            " & ".join(header) + r" \\",
            r"\midrule",
            body,
            r"\bottomrule",
            r"\end{tabular}",
            r"\end{table*}",
        ]
    )


def _name(task: Task, arm: ArmInfo) -> str:
    name = task.names[arm.label]
    if arm.baseline != arm.label and len({each.baseline for each in task.arms}) > 1:
        name += f" (against {task.names.get(arm.baseline, arm.baseline)})"
    return name


def _width(cell: str) -> float:
    """About how many centimetres a cell takes, with the space beside it."""
    lines = re.sub(r"\\begin\S*?@\{\}\}|\\end.*", "", cell).split(r"\\")
    return 0.25 + 0.135 * max(len(re.sub(r"\\\w+ ?|[{}$]", "", line)) for line in lines)


def _cell(results: Results, arm: ArmInfo, column: str, about: tuple[str, str]) -> str:
    """The mean with its verdict, above its interval and the verdict against the arm's placebo."""
    row = results.row(arm.label)
    scale = arm.scoring.time_scale if column in TIMES else 1.0
    value, low, high = (scale * row[column + end] for end in ("", "_low", "_high"))
    text = time_cell(row, column, scale, ranged=False) if column in TIMES else number(value)
    lines = [
        f"{_verdict(results, arm.label, arm.baseline, about[1], VERDICTS)} {latex(text)}".strip()
    ]
    if not (math.isnan(low) or row.get(f"{column}_bound")):
        ends = f"[{number(low)}, {number(high)}]".replace("inf", "∞").replace(
            "-∞", "\N{MINUS SIGN}∞"
        )
        lines.append(rf"\scriptsize {latex(ends)}")
    if verdict := _verdict(results, arm.label, arm.placebo or "", about[1], AGAINST_PLACEBO):
        lines.append(rf"\scriptsize {verdict}")
    return _stacked(*lines)


def _verdict(results: Results, label: str, other: str, metric: str, words: dict[str, str]) -> str:
    found: Any = results.comparison(label, other).get(metric, {}).get("verdict")
    return rf"\textit{{{words[found]}}}" if found in words else ""


def _stacked(*lines: str) -> str:
    joined = r"\\".join(lines)
    return rf"\begin{{tabular}}[t]{{@{{}}r@{{}}}}{joined}\end{{tabular}}" if lines[1:] else joined


def _caption(results: Results, task: Task, arms: list[ArmInfo], kind: str) -> str:
    rows, compared = of(results.summary, arms), of(results.comparisons, arms)
    counts = " to ".join(map(str, sorted({rows.replicates.min(), rows.replicates.max()})))
    baselines = {task.names.get(arm.baseline, arm.baseline) for arm in task.arms}
    baseline = baselines.pop() if len(baselines) == 1 else "the arm's baseline"
    sentences = [
        f"{task.title}: means of {counts} replicates, with 95% intervals.",
        notes(rows, arms[0].scoring, kind),
        *(shortened(results, arms) if kind == "performance" else ()),
        f"Verdicts are against {baseline}, after Holm's correction."
        * bool(compared.verdict.isin(VERDICTS).any()),
        *(
            f"Where there is no verdict, there are {reason}."
            for reason in compared.verdict[~compared.verdict.isin(VERDICTS)].unique()
        ),
    ]
    return " ".join(filter(None, sentences))
