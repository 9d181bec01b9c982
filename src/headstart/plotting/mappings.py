"""Learned mappings: the evidence for them as figures, and the mappings themselves as files."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from headstart.analysis.markup import length
from headstart.analysis.results import Results
from headstart.analysis.titles import option
from headstart.plotting import style, wording
from headstart.plotting.sheet import COLUMN, Sheet

MAX_PANELS, MAX_FILES = 6, 24
CELL = (0.3, 0.16)  # the inches that a number in a matrix needs

Parts = dict[str, pd.DataFrame]  # by title


def action_votes(results: Results, sheet: Sheet) -> None:
    """The votes that a classifier gave each source action, for each target action."""
    parts = parts_of(results, sheet, "action_votes")
    votes = {title: pivot(rows, "votes", "sum") for title, rows in parts.items()}
    matrices(sheet, {t: v.div(v.sum(axis=1), axis=0) for t, v in votes.items()}, "action")
    caption(sheet, parts, "Shares of the classifier's votes for each target action,")


def variable_mapping(results: Results, sheet: Sheet) -> None:
    """How often each target variable was found to stand for each source variable."""
    shares, parts = {}, parts_of(results, sheet, "mapping_file")
    for title, rows in parts.items():
        mappings = rows.groupby(["replicate", "source_task"])
        pairs = rows.assign(mapping=mappings.ngroup())[rows.kind == "variable"]
        if len(pairs):
            shares[title] = pivot(pairs, "mapping", "nunique") / len(mappings)
    matrices(sheet, shares, "variable")
    caption(sheet, parts, "The share of learned mappings that pair the two variables,")


def save(results: Results, folder: Path) -> list[Path]:
    """Each arm's first mapping as a CSV file of names, which `mapping=file` reads back."""
    paths: list[Path] = []
    for label in results.outcomes:
        rows = results.table_of(label, "mapping_file")
        if len(rows) and len(paths) < MAX_FILES:
            stem = "mapping_" + re.sub(r"[^a-z0-9]+", "_", label.lower()).strip("_")[:100]
            while folder / f"{stem}.csv" in paths:
                stem += "_"
            first = rows[rows.replicate == rows.replicate.min()].drop(columns="replicate")
            first = first.sort_values(
                ["source_task", "view", "kind"], ascending=[True, True, False]
            )
            paths.append(folder / f"{stem}.csv")
            first.to_csv(paths[-1], index=False)
    return paths


def parts_of(results: Results, sheet: Sheet, table: str) -> Parts:
    """A table's rows for each arm and source domain. Arms with equal rows are shown once."""
    found: Parts = {}
    for arm in sheet.arms:
        if len(rows := results.table_of(arm.label, table)):
            source = arm.config["source"]
            # The tasks drawn from one domain are numbered in a row, and are pooled.
            domains = rows.groupby(rows.source_task // source["tasks"])
            for index, part in domains:
                title = sheet.titles.arm(arm)
                if len(domains) > 1:
                    title += f", from {option(source['domain'][index], 'domain')}"
                title += f", {source['tasks']} source tasks" * (source["tasks"] > 1)
                if not any(part.equals(seen) for seen in found.values()):
                    found[title + f" ({index + 1})" * (title in found)] = part
    return found


def pivot(rows: pd.DataFrame, column: str, how: str) -> pd.DataFrame:
    """In alphabetical order, since a shuffled target has no order of its own."""
    cells = rows.pivot_table(column, "target", "source", aggfunc=how, fill_value=0)
    return cells.loc[sorted(cells.index, key=_padded), sorted(cells.columns, key=_padded)]


def _padded(name: str) -> str:
    """So that age50 sorts before age100."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(9), name)


def matrices(sheet: Sheet, tables: Parts, kind: str, **look: Any) -> None:
    """A panel for each table, with the target's variables or actions down and the source's across.

    `look` is passed on to `style.matrix`.
    """
    word = sheet.titles.word
    shown = [(t, c.rename(index=word, columns=word)) for t, c in tables.items()][:MAX_PANELS]
    if not shown:
        return
    rows, columns = np.max([cells.shape for _, cells in shown], axis=0)
    names = 0.3 + max(length(name) for _, c in shown for name in c.index) / style.letters(1)
    needed, height = names + CELL[0] * columns, np.clip(CELL[1] * rows, 0.9, 6)
    across = int(np.clip(2.1 * COLUMN / needed, 1, 3))
    panels = sheet.panels(len(shown), height, across, wide=needed > COLUMN)
    for axes, (title, cells) in zip(panels, shown, strict=True):
        style.matrix(axes, cells, (sheet.room - names, height), **look)
        axes.set(xlabel=f"Source {kind}", ylabel=f"Target {kind}")
        sheet.title(axes, title, 1 - names / sheet.room)


def caption(sheet: Sheet, parts: Parts, text: str) -> None:
    """`text` is a sentence that goes on with "over 25 replicates"."""
    if parts:
        counts = wording.replicates(rows.replicate.nunique() for rows in parts.values())
        sheet.caption(f"{text} over {counts}.", wording.first(sheet.axes, parts, "panels"))
