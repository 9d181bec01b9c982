"""A GIF of the episode that the first replicate of an arm played after its last."""

import re
from pathlib import Path

from headstart.analysis.results import Results
from headstart.plotting.animation import save_gif

TABLE = "frames"
MAX_FILMS = 4  # each takes about a second to draw


def save(results: Results, folder: Path) -> list[Path]:
    """Of many arms, those with the best final performance are shown."""
    ranked = results.summary.sort_values("final_performance", ascending=False, kind="stable").arm
    films = {label: rows for label in ranked if len(rows := results.table_of(label, TABLE))}
    paths = []
    for label in list(films)[:MAX_FILMS]:
        paths.append(folder / f"episode_{re.sub(r'[^A-Za-z0-9.=-]+', '_', label)[:100]}.gif")
        save_gif(films[label], paths[-1])
    return paths
