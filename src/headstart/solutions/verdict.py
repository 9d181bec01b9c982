"""What a verdict is about, when its sources came from files."""

import textwrap

from headstart.analysis.results import Results
from headstart.analysis.tables import WIDTH

NAMED = 3  # files


def rows(results: Results, labels: list[str]) -> list[list[str]]:
    placebos = {arm.placebo for arm in results.arms}
    notes = [_note(results, label) for label in labels if label not in placebos]
    return [[line] for note in notes for line in textwrap.wrap(note, WIDTH, break_long_words=False)]


def _note(results: Results, label: str) -> str:
    table = results.table_of(label, "saved_sources")
    if table.empty:
        return ""
    files, replicates = table.drop_duplicates("digest").file.tolist(), table.replicate.nunique()
    names = ", ".join(files[:NAMED]) + ", ..." * (len(files) > NAMED)
    notes = []
    if len(files) < len(table):
        which = "that source" if len(files) == 1 else "those sources"
        shared = "one source" if len(files) == 1 else f"{len(files)} sources"
        notes.append(
            f"The {replicates} replicates of {label} share {shared} ({names}), so the verdict is "
            f"about {which}. Its intervals leave out how training a source again would vary."
        )
    if repeats := table[table.is_target].replicate.nunique():
        notes.append(
            f"In {repeats} of the {replicates} replicates of {label}, a saved source was learned "
            "on the target itself, which measures further training and not transfer."
        )
    return " ".join(notes)
