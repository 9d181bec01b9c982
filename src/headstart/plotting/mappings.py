"""Learned mappings: the evidence for them as figures, and the mappings themselves as files."""

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure

from headstart.analysis.results import Results
from headstart.plotting import style, wording
from headstart.plotting.sheet import Sheet

MAX_PANELS, MAX_MAPPINGS, MAX_FILES = 6, 16, 24

Parts = dict[str, pd.DataFrame]  # by title


def state_errors(results: Results, arms: list[str] | None = None) -> Figure | None:
    """MASTER's state mappings, ranked by the model's error."""
    if not (parts := _parts(results, "state_errors", arms)):
        return None
    most = max(rows.source.nunique() for rows in parts.values())
    height = max(2.4, 0.18 * min(most, MAX_MAPPINGS))
    sheet = Sheet(min(len(parts), MAX_PANELS), 2.8, height, columns=2)
    for axes, (title, rows) in zip(sheet.panels, parts.items(), strict=False):
        errors = rows.groupby("source").error.agg(["median", "min", "max"])
        errors = errors.nsmallest(MAX_MAPPINGS, "median")
        y = range(len(errors))
        axes.hlines(y, errors["min"], errors["max"], color=style.GREY, lw=1)
        axes.plot(errors["median"], y, "o", color=style.COLOURS[0], ms=4.5)
        axes.set_yticks(y, errors.index, size=9)
        axes.set(xlabel="Mean squared error of the model", xlim=(0, None))
        axes.set_ylabel(
            f"Source variables that stand for\n{textwrap.fill(rows.target.iloc[0], 44)}"
        )
        axes.locator_params(axis="x", nbins=4)
        axes.invert_yaxis()
        sheet.title(axes, title)
    which = f"The best {MAX_MAPPINGS}" if most > MAX_MAPPINGS else "The"
    return _finish(sheet, parts, f"{which} state mappings, by their error. Medians and ranges")


def action_errors(results: Results, arms: list[str] | None = None) -> Figure | None:
    """The error of pairing each target action with each source action."""
    if not (parts := _parts(results, "action_errors", arms)):
        return None
    errors = {title: _pivot(rows, "error", "mean") for title, rows in parts.items()}
    sheet = _sheet(errors)
    for axes, cells in _matrices(sheet, errors, "action"):
        typical = np.median(cells)
        factor = 1000 ** -int(np.log10(typical) // 3) if 0 < typical < 0.01 else 1
        style.matrix(axes, cells * factor, _rounded, PowerNorm(0.4), "Blues_r")
        if factor > 1:
            axes.set_xlabel(f"Source action (errors \N{MULTIPLICATION SIGN} {factor:,})")
    return _finish(
        sheet,
        parts,
        "Darker is a better match. The error is the model's mean squared error under the best "
        "state mapping, or the matching cost if the search was by annealing. Means",
    )


def action_votes(results: Results, arms: list[str] | None = None) -> Figure | None:
    """The votes that a classifier gave each source action, for each target action."""
    if not (parts := _parts(results, "action_votes", arms)):
        return None
    votes = {title: _pivot(rows, "votes", "sum") for title, rows in parts.items()}
    sheet = _sheet(votes)
    for axes, cells in _matrices(sheet, votes, "action"):
        style.matrix(axes, cells.div(cells.sum(axis=1), axis=0))
    return _finish(sheet, parts, "Shares of the classifier's votes for each target action,")


def variable_mapping(results: Results, arms: list[str] | None = None) -> Figure | None:
    """How often each target variable was found to stand for each source variable."""
    shares, parts = {}, _parts(results, "mapping_file", arms)
    for title, rows in parts.items():
        mappings = rows.groupby(["replicate", "source_task"])
        pairs = rows.assign(mapping=mappings.ngroup())[rows.kind == "variable"]
        if len(pairs):
            shares[title] = _pivot(pairs, "mapping", "nunique") / len(mappings)
    if not shares:
        return None
    sheet = _sheet(shares)
    for axes, cells in _matrices(sheet, shares, "variable"):
        style.matrix(axes, cells)
    return _finish(sheet, parts, "The share of learned mappings that pair the two variables,")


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


def _parts(results: Results, table: str, arms: list[str] | None) -> Parts:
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


def _pivot(rows: pd.DataFrame, column: str, how: str) -> pd.DataFrame:
    """In alphabetical order, since a shuffled target has no order of its own."""
    cells = rows.pivot_table(column, "target", "source", aggfunc=how, fill_value=0)
    return cells.loc[sorted(cells.index, key=_padded), sorted(cells.columns, key=_padded)]


def _padded(name: str) -> str:
    """So that age50 sorts before age100."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(9), name)


def _sheet(matrices: Parts) -> Sheet:
    rows, columns = np.max([cells.shape for cells in matrices.values()], axis=0)
    width, height = np.clip(0.42 * columns, 2.6, 9), np.clip(0.23 * rows, 1.8, 9)
    return Sheet(min(len(matrices), MAX_PANELS), width, height)


def _matrices(sheet: Sheet, matrices: Parts, kind: str) -> Iterator[tuple[Axes, pd.DataFrame]]:
    """Each beside its panel, labelled with the target down and the source across."""
    for axes, (title, cells) in zip(sheet.panels, matrices.items(), strict=False):
        axes.set(xlabel=f"Source {kind}", ylabel=f"Target {kind}")
        sheet.title(axes, title)
        yield axes, cells


def _rounded(error: float) -> str:
    return f"{error:,.0f}" if error >= 10 else f"{error:.2g}"


def _finish(sheet: Sheet, parts: Parts, text: str) -> Figure:
    counts = wording.replicates(rows.replicate.nunique() for rows in parts.values())
    return sheet.finish(f"{text} over {counts}.", wording.first(sheet.panels, [*parts], "panels"))
