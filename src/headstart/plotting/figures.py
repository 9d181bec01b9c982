"""Finds and saves an experiment's figures.

A figure is a module of this package with `draw(results, **options)`, which returns a Figure, or
None if it has nothing to show. A module that writes other files has `save(results, folder)`,
which returns their paths. It is drawn whenever the results hold the table that its `TABLE`
names, and whenever a study lists it.
"""

import inspect
import pkgutil
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from headstart.analysis.results import Results
from headstart.core.errors import SettingError, unknown


def kinds() -> dict[str, ModuleType]:
    names = (found.name for found in pkgutil.iter_modules([str(Path(__file__).parent)]))
    modules = {name: import_module(f"{__package__}.{name}") for name in names}
    return {name: m for name, m in modules.items() if hasattr(m, "draw") or hasattr(m, "save")}


def check(wanted: list[dict[str, Any]]) -> None:
    for entry in wanted:
        kind = entry.get("kind")
        if kind not in kinds():
            raise SettingError("study.figures", unknown("kind", kind, kinds()))
        if hasattr(kinds()[kind], "draw"):
            try:
                inspect.signature(kinds()[kind].draw).bind(None, **_options(entry))
            except TypeError as error:
                raise SettingError("study.figures", f"{kind}: {error}") from None


def save_all(results: Results, folder: Path) -> list[Path]:
    from matplotlib import rc_context

    from headstart.plotting.style import RC

    modules, listed = kinds(), results.manifest.figures
    tables = {"episodes", *results.table_names}
    usual = [kind for kind, module in modules.items() if getattr(module, "TABLE", None) in tables]
    entries = {kind: {"kind": kind} for kind in usual}
    entries |= {Path(str(entry.get("name", entry["kind"]))).name: entry for entry in listed}
    paths = []
    with rc_context(RC):
        for name, entry in entries.items():
            module = modules[entry["kind"]]
            if hasattr(module, "save"):
                paths += module.save(results, folder)
            elif figure := module.draw(results, **_options(entry)):
                paths += [png := folder / f"{name}.png", pdf := folder / f"{name}.pdf"]
                figure.savefig(png)
                figure.set_layout_engine("none")  # laying out is most of the work, so do it once
                figure.savefig(pdf, metadata={"CreationDate": None})
    return paths


def _options(entry: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in entry.items() if key not in ("kind", "name")}
