"""The curves in a file: any CSV, Stable-Baselines3's logs, TensorBoard events and W&B's exports."""

import json
import zipfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from headstart.core.errors import HeadstartError, require
from headstart.core.records import Array
from headstart.interop.logs.columns import choose
from headstart.interop.logs.curve import Logged
from headstart.interop.logs.sheet import LABELS, Sheet


def read(paths: Sequence[Path], step: str | None, value: str | None) -> list[Logged]:
    """The runs in one file. Several paths are the monitor files of one run's environments."""
    path = paths[0]
    try:
        if path.suffix == ".npz":
            return [_evaluations(path, step, value)]
        if "tfevents" in path.name:
            return [_events(path, value)]
        sheet = Sheet(path)
        if {"r", "l", "t"} <= {*sheet.names} and step is None:
            return [_monitor([sheet, *map(Sheet, paths[1:])], value or "r")]
        if len(paths) > 1:
            raise HeadstartError(f"{path} and {paths[1]} are two logs for one run")
        if any(" - " in name and name.endswith("__MIN") for name in sheet.names):
            return _chart(sheet, step, value)
        return _table(sheet, step, value)
    except UnicodeDecodeError:
        raise HeadstartError(f"{path} is not UTF-8 text. Save it as CSV in UTF-8") from None
    except OSError as error:
        raise HeadstartError(f"cannot read {path}: {error.strerror}") from None


def _table(sheet: Sheet, step: str | None, value: str | None) -> list[Logged]:
    """One run, or several if columns say which arm, replicate or domain each row is of."""
    origin = str(sheet.path)
    labels = {LABELS[name.lower()]: name for name in sheet.names if name.lower() in LABELS}
    labels |= {key: key for key in labels if key in sheet.names}  # `replicate` wins over `seed`
    others = [name for name in sheet.names if name not in labels.values()]
    step = choose("step", step, others, origin)
    value = choose("value", value, [name for name in others if name != step], origin)
    run = Logged(sheet.numbers(step), sheet.numbers(value), origin, value)
    if not labels:
        return [run]
    # A spreadsheet may pad a name, or turn the seed 1 into 1.0.
    columns = {key: sheet.column(name).str.strip() for key, name in labels.items()}
    if "replicate" in columns:
        columns["replicate"] = columns["replicate"].str.removesuffix(".0")
    return split(run, columns)


def split(whole: Logged, labels: dict[str, pd.Series]) -> list[Logged]:
    """A run for each arm, replicate and domain that the columns in `labels` name."""
    runs, groups = [], pd.DataFrame(labels).groupby(list(labels), sort=False, dropna=False)
    for names, rows in sorted(groups.indices.items(), key=lambda group: group[1][0]):
        named = dict(zip(labels, names if isinstance(names, tuple) else [names], strict=True))
        if missing := [key for key, name in named.items() if pd.isna(name)]:
            if np.isnan(whole.values[rows]).all():
                continue  # empty rows
            raise HeadstartError(f"{whole.origin} has a value with no {missing[0]}")
        texts = {key: str(name).strip() for key, name in named.items()}
        origin = f"{whole.origin} ({', '.join(f'{key} {name}' for key, name in texts.items())})"
        runs.append(
            Logged(whole.steps[rows], whole.values[rows], origin, whole.value_name, **texts)
        )
    if not runs:
        raise HeadstartError(f"{whole.origin} has no values of '{whole.value_name}'")
    return runs


def _monitor(sheets: list[Sheet], value: str) -> Logged:
    """A row for each episode, with its return r, its length l and the seconds t since the start."""
    origin = str(sheets[0].path)
    value = choose("value", value, sheets[0].names, origin)
    lengths, values = (np.concatenate([s.numbers(name) for s in sheets]) for name in ("l", value))
    if len(sheets) > 1:  # as Stable-Baselines3 merges them
        order = np.argsort(
            np.concatenate([_start(s) + s.numbers("t") for s in sheets]), stable=True
        )
        lengths, values = lengths[order], values[order]
    steps = np.where(np.isnan(lengths), np.nan, np.nancumsum(lengths))
    return Logged(steps, values, origin, "Return per episode" if value == "r" else value)


def _start(sheet: Sheet) -> float:
    try:
        return float(json.loads(sheet.comments[0][1:])["t_start"])
    except (LookupError, TypeError, ValueError):
        raise HeadstartError(f"{sheet.path} lacks the first line that says when it began") from None


def _chart(sheet: Sheet, step: str | None, value: str | None) -> list[Logged]:
    """W&B's export of a chart: the x axis, and then columns called RUN - METRIC."""
    origin, columns = str(sheet.path), defaultdict[str, dict[str, str]](dict)
    for name in sheet.names[1:]:
        run, _, metric = name.rpartition(" - ")
        if run and metric != "_step" and not metric.endswith(("__MIN", "__MAX")):
            columns[metric][run] = name
    value = choose("value", value, list(columns), origin)
    steps, runs = sheet.numbers(choose("step", step or sheet.names[0], sheet.names, origin)), []
    for run, name in columns[value].items():
        ends = [
            sheet.numbers(name + end) for end in ("__MIN", "__MAX") if name + end in sheet.names
        ]
        # W&B calls a group after the key that its runs share, as in "algo: PPO".
        if ": " in run or not all(np.array_equal(ends[0], end, equal_nan=True) for end in ends):
            raise HeadstartError(
                f"{origin}: '{run}' is averaged over a group of runs or of steps, so its seeds are "
                "lost. Export the chart again without grouping, and with every point"
            )
        runs.append(Logged(steps, sheet.numbers(name), f"{origin} ({run})", value, replicate=run))
    return runs


def _evaluations(path: Path, step: str | None, value: str | None) -> Logged:
    """Stable-Baselines3's: each evaluation is the mean of its episodes."""
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            step = choose("step", step, list(arrays), str(path))
            value = choose("value", value or "results", list(arrays), str(path))
            steps, values = arrays[step].astype(float), arrays[value].astype(float)
            values = values.reshape(len(steps), -1).mean(axis=1)
    except HeadstartError:
        raise
    except (EOFError, TypeError, ValueError, zipfile.BadZipFile) as error:
        raise HeadstartError(f"{path} is empty or damaged: {error}") from None
    name = "Mean evaluation return" if value == "results" else value
    return Logged(steps, _diverging(values), str(path), name)


def _events(path: Path, tag: str | None) -> Logged:
    loader = require("tensorboard.backend.event_processing.event_file_loader", "tensorboard")
    tensors = require("tensorboard.util.tensor_util", "tensorboard")
    points = defaultdict(list)
    for event in loader.EventFileLoader(str(path)).Load():
        for entry in event.summary.value:
            points[entry.tag].append((event.step, entry.tensor))
    if not points:
        raise HeadstartError(f"{path} holds no values, as when a run is stopped at once")
    tag = choose("value", tag, list(points), str(path))
    arrays = [tensors.make_ndarray(tensor) for _, tensor in points[tag]]
    if any(array.size != 1 or array.dtype.kind not in "iuf" for array in arrays):
        raise HeadstartError(f"{path}: '{tag}' is not a scalar. Choose another with value=")
    steps = np.array([step for step, _ in points[tag]], float)
    if (back := np.flatnonzero(np.diff(steps) < 0)).size:
        before, after = steps[back[0] : back[0] + 2]
        raise HeadstartError(
            f"{path} goes back from step {before:.0f} to {after:.0f}, so it may hold two runs"
        )
    # Parallel environments can end episodes at the same step.
    steps, places = np.unique(steps, return_inverse=True)
    values = np.bincount(places, [array.item() for array in arrays]) / np.bincount(places)
    return Logged(steps, _diverging(values), str(path), tag)


def _diverging(values: Array) -> Array:
    """In a binary log, a NaN after any number was really logged."""
    return np.where(np.isnan(values) & (np.isfinite(values).cumsum() > 0), np.inf, values)
