"""The results' tables as files: CSV, and the summary as LaTeX."""

import re
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import pandas as pd

from headstart.analysis import latex
from headstart.analysis.features import declared
from headstart.analysis.results import Results


def write_csv(frame: pd.DataFrame, path: Path) -> Path:
    def as_text(cell: Any) -> Any:
        """A spreadsheet would run text that starts like a formula."""
        risky = isinstance(cell, str) and re.match(r"[=+@\t\r]|-(?![\d.,e \[\]+-]*$)", cell)
        return f"'{cell}" if risky else cell

    frame.map(as_text).to_csv(path, index=False, float_format="%.10g")
    return path


def save_all(results: Results, folder: Path) -> list[Path]:
    """Write every table that has rows, and return the paths."""
    claims = results.claims[["claim", "published", "measured", "verdict"]]
    frames = {"summary": results.summary, "comparisons": results.comparisons, "claims": claims}
    frames |= {name: resolve_name(table)(results) for name, table in declared("TABLES").items()}
    paths = [write_csv(f, folder / f"{name}.csv") for name, f in frames.items() if len(f)]
    (folder / "summary.tex").write_text(latex.summary(results), encoding="utf-8")
    return [*paths, folder / "summary.tex"]
