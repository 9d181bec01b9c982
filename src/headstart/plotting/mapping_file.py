"""A learned mapping as a CSV file of names, which `mapping=file` reads back."""

import re
from pathlib import Path

from headstart.analysis.results import Results

TABLE = "mapping_file"
MOST_FILES = 24


def save(results: Results, folder: Path) -> list[Path]:
    """For each arm, its first replicate's. `results.tables` holds those of the others."""
    paths: list[Path] = []
    for label in results.outcomes:
        rows = results.table_of(label, TABLE)
        if len(rows) and len(paths) < MOST_FILES:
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
