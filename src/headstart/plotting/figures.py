"""The kinds of figure, which of them an experiment gets, and how one is drawn.

A kind is a function of the results, a `Sheet` and its own options. If it has nothing to show, it
asks the sheet for no panels. A report draws it if the results hold its table or a study lists it.
Its module is imported only then, since matplotlib is slow to load. A feature declares its own
kinds in its `reports.py`.
"""

import inspect
import logging
from collections.abc import Callable, Iterable
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from pydantic import TypeAdapter, ValidationError

from headstart.analysis.features import declared
from headstart.analysis.results import Results
from headstart.core.errors import HeadstartError, SettingError, unknown
from headstart.core.records import annotations
from headstart.plotting.options import Options

FIGURES = {  # the function and the table of each kind
    "learning_curves": ("headstart.plotting.learning_curves:draw", "episodes"),
    "time_to_threshold": ("headstart.plotting.times:time_to_threshold", "episodes"),
    "stacked_times": ("headstart.plotting.times:stacked_times", None),
    "time_ratio": ("headstart.plotting.thresholds:time_ratio", "episodes"),
    "arrivals": ("headstart.plotting.thresholds:arrivals", None),
    "aggregate": ("headstart.plotting.across_tasks:aggregate", None),
    "performance_profile": ("headstart.plotting.across_tasks:performance_profile", None),
    "action_votes": ("headstart.plotting.mappings:action_votes", "action_votes"),
    "variable_mapping": ("headstart.plotting.mappings:variable_mapping", "mapping_file"),
} | declared("FIGURES")
FILES = {  # these take a folder in place of a sheet, and return the paths that they wrote
    "mapping_file": ("headstart.plotting.mappings:save", "mapping_file"),
} | declared("FILES")
KINDS = FIGURES | FILES

log = logging.getLogger(__name__)


def check(wanted: list[dict[str, Any]]) -> None:
    """Refuse a study's unknown kinds, and options that are unknown or of the wrong type."""
    for entry in wanted:
        if problem := _problem(str(entry.get("kind")), _options(entry), KINDS):
            raise SettingError("study.figures", problem)


def plot(results: Results, kind: str, ax: Any, options: dict[str, Any]) -> Any:
    """What `Results.plot` does."""
    if problem := _problem(kind, options, FIGURES):
        raise HeadstartError(problem)
    for label in options.get("arms") or ():
        results.arm(label)
    figure, named = _draw(results, kind, options, ax)
    if figure is None:
        raise HeadstartError(f"these results have nothing that a figure of the kind {kind} shows")
    _warn_of_unused(options.get("labels", ()), named)
    return figure


def save_all(results: Results, folder: Path) -> list[Path]:
    """Write every figure that the results allow or that the study lists, and return the paths."""
    from headstart.plotting.sheet import save

    tables = {"episodes", *results.table_names}
    entries = {kind: {"kind": kind} for kind, (_, table) in KINDS.items() if table in tables}
    for entry in results.manifest.figures:
        entries[Path(str(entry.get("name", entry["kind"]))).name] = entry
    paths, named = [], set[str]()
    for name, entry in entries.items():
        if entry["kind"] in FILES:
            paths += _function(entry["kind"])(results, folder)
            continue
        try:
            figure, names = _draw(results, entry["kind"], _options(entry))
        except HeadstartError as error:  # the other figures and the tables are still worth having
            log.warning(f"The figure {name} was not drawn: {error}")
            continue
        named |= names
        paths += save(figure, folder, name, results.name) if figure else []
    _warn_of_unused(results.manifest.labels, named)
    return paths


def _draw(
    results: Results, kind: str, options: dict[str, Any], ax: Any = None
) -> tuple[Any, set[str]]:
    """The figure, or None if it has nothing to show, and the names that a label could replace."""
    from headstart.plotting.sheet import Sheet
    from headstart.plotting.style import house_style

    own = {key: value for key, value in options.items() if key in _parameters(kind)}
    shared = Options(**{key: value for key, value in options.items() if key not in own})
    with house_style(in_her_axes=ax is not None):
        sheet = Sheet(results, shared, ax)
        _function(kind)(results, sheet, **own)
        return (sheet.finish() if sheet.axes else None), sheet.titles.asked


def _problem(kind: str, options: dict[str, Any], kinds: dict[str, Any]) -> str | None:
    if kind not in kinds:
        return unknown("kind", kind, kinds)
    for key, value in options.items():
        allowed = annotations(Options) | _parameters(kind) if kind in FIGURES else {}
        if key not in allowed:
            return f"{kind}: {unknown('option', key, allowed)}"
        try:
            TypeAdapter(allowed[key]).validate_python(value, strict=True)
        except ValidationError as error:
            return f"{kind}: {key}: {'. Or: '.join(each['msg'] for each in error.errors()[:2])}"
    return None


def _warn_of_unused(labels: Iterable[str], named: set[str]) -> None:
    for name in sorted(set(labels) - named):
        log.warning(f"A label was not used: {unknown('name', name, sorted(named))}")


def _function(kind: str) -> Callable[..., Any]:
    return resolve_name(KINDS[kind][0])


def _parameters(kind: str) -> dict[str, Any]:
    """The types of a kind's own options."""
    _, _, *own = inspect.signature(_function(kind)).parameters.values()
    return {parameter.name: parameter.annotation for parameter in own}


def _options(entry: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in entry.items() if key not in ("kind", "name")}
