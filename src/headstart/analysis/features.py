"""What the features add to a report. Each says so in the `reports.py` of its own folder.

    FIGURES    kind: (function, table). It is drawn for results that hold the table.
    FILES      the same, for functions that write files of their own into a folder
    TABLES     name: a function of the results, whose DataFrame is saved as NAME.csv
    PRINTED    name: a function of the results and some arms' labels, which returns rows to print
    MEASURES   name: a function that a claim's measure can call

A function is named as "module:function", so that it is imported only when it is needed.
"""

from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).parents[1]


@cache
def declared(kind: str) -> dict[str, Any]:
    """The entries of every feature's dictionary of this name, such as "FIGURES"."""
    entries: dict[str, Any] = {}
    for path in sorted(PACKAGE.rglob("reports.py")):
        module = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
        entries |= getattr(import_module(module), kind, {})
    return entries
