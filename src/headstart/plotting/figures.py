"""Which figures an experiment gets, and the saving of them.

A kind of figure is a function of the results and of a study's options. It returns a Figure, or
None if it has nothing to show. It is drawn whenever the results hold its table, and whenever a
study lists it. Modules are imported only then, since matplotlib is slow to load.
A feature declares its own kinds in its `reports.py`.
"""

import inspect
from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from pydantic import TypeAdapter, ValidationError

from headstart.analysis.features import declared
from headstart.analysis.results import Results
from headstart.core.errors import SettingError, unknown

FIGURES = {  # the function and the table of each kind
    "learning_curves": ("headstart.plotting.learning_curves:draw", "episodes"),
    "time_to_threshold": ("headstart.plotting.times:time_to_threshold", "episodes"),
    "stacked_times": ("headstart.plotting.times:stacked_times", None),
    "action_votes": ("headstart.plotting.mappings:action_votes", "action_votes"),
    "variable_mapping": ("headstart.plotting.mappings:variable_mapping", "mapping_file"),
} | declared("FIGURES")
FILES = {  # these take a folder in place of options, and return the paths that they wrote
    "mapping_file": ("headstart.plotting.mappings:save", "mapping_file"),
} | declared("FILES")
KINDS = FIGURES | FILES


def check(wanted: list[dict[str, Any]]) -> None:
    """Refuse a study's unknown kinds, and options that are unknown or of the wrong type."""
    for entry in wanted:
        if (kind := str(entry.get("kind"))) not in KINDS:
            raise SettingError("study.figures", unknown("kind", kind, KINDS))
        for key, value in _options(entry).items():
            allowed = dict(inspect.signature(_function(kind)).parameters) if kind in FIGURES else {}
            allowed.pop("results", None)
            if key not in allowed:
                problem = unknown("option", key, ["name", *allowed])
                raise SettingError("study.figures", f"{kind}: {problem}")
            try:
                TypeAdapter(allowed[key].annotation).validate_python(value, strict=True)
            except ValidationError as error:
                problem = error.errors()[0]["msg"]
                raise SettingError("study.figures", f"{kind}: {key}: {problem}") from None


def save_all(results: Results, folder: Path) -> list[Path]:
    from headstart.plotting import sheet

    tables = {"episodes", *results.table_names}
    entries = {kind: {"kind": kind} for kind, (_, table) in KINDS.items() if table in tables}
    for entry in results.manifest.figures:
        entries[Path(str(entry.get("name", entry["kind"]))).name] = entry
    paths = []
    with sheet.house_style():
        for name, entry in entries.items():
            function = _function(entry["kind"])
            if entry["kind"] in FILES:
                paths += function(results, folder)
            elif figure := function(results, **_options(entry)):
                paths += sheet.save(figure, folder, name)
    return paths


def _function(kind: str) -> Callable[..., Any]:
    return resolve_name(KINDS[kind][0])


def _options(entry: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in entry.items() if key not in ("kind", "name")}
