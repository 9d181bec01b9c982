"""Learned mappings: the evidence for them as figures, and the mappings themselves as files."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from headstart.analysis.results import Results
from headstart.plotting import style, wording
from headstart.plotting.sheet import Sheet

MAX_PANELS, MAX_FILES = 6, 24

Parts = dict[str, pd.DataFrame]  # by title


def action_votes(results: Results, arms: list[str] | None = None) -> Figure | None:
    """The votes that a classifier gave each source action, for each target action."""
    if not (parts := parts_of(results, "action_votes", arms)):
        return None
    votes = {title: pivot(rows, "votes", "sum") for title, rows in parts.items()}
    sheet = matrix_sheet(votes)
    for axes, cells in matrix_panels(sheet, votes, "action"):
        style.matrix(axes, cells.div(cells.sum(axis=1), axis=0))
    return finish(sheet, parts, "Shares of the classifier's votes for each target action,")


def variable_mapping(results: Results, arms: list[str] | None = None) -> Figure | None:
    """How often each target variable was found to stand for each source variable."""
    shares, parts = {}, parts_of(results, "mapping_file", arms)
    for title, rows in parts.items():
        mappings = rows.groupby(["replicate", "source_task"])
        pairs = rows.assign(mapping=mappings.ngroup())[rows.kind == "variable"]
        if len(pairs):
            shares[title] = pivot(pairs, "mapping", "nunique") / len(mappings)
    if not shares:
        return None
    sheet = matrix_sheet(shares)
    for axes, cells in matrix_panels(sheet, shares, "variable"):
        style.matrix(axes, cells)
    return finish(sheet, parts, "The share of learned mappings that pair the two variables,")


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


def parts_of(results: Results, table: str, arms: list[str] | None) -> Parts:
    """For each arm and source domain. Arms that learned the very same are shown once."""
    found: Parts = {}
    for arm in results.arms:
        if (arms is None or arm.label in arms) and len(rows := results.table_of(arm.label, table)):
            source = arm.config["source"]
            # The tasks drawn from one domain lie together, and are pooled as its replicates are.
            domains = rows.groupby(rows.source_task // source["tasks"])
            for index, part in domains:
                title = wording.readable(arm.label)
                title += f", from {source['domain'][index]}" if len(domains) > 1 else ""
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


def matrix_sheet(matrices: Parts) -> Sheet:
    rows, columns = np.max([cells.shape for cells in matrices.values()], axis=0)
    width, height = np.clip(0.42 * columns, 2.6, 9), np.clip(0.23 * rows, 1.8, 9)
    return Sheet(min(len(matrices), MAX_PANELS), width, height)


def matrix_panels(sheet: Sheet, matrices: Parts, kind: str) -> Iterator[tuple[Axes, pd.DataFrame]]:
    """Each beside its panel, labelled with the target down and the source across."""
    for axes, (title, cells) in zip(sheet.panels, matrices.items(), strict=False):
        axes.set(xlabel=f"Source {kind}", ylabel=f"Target {kind}")
        sheet.title(axes, title)
        yield axes, cells


def finish(sheet: Sheet, parts: Parts, text: str) -> Figure:
    counts = wording.replicates(rows.replicate.nunique() for rows in parts.values())
    return sheet.finish(f"{text} over {counts}.", wording.first(sheet.panels, [*parts], "panels"))
