"""The words on a figure: titles, short names for arms, and sentences that captions share."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from headstart.analysis.manifest import ArmInfo, Scoring
from headstart.analysis.results import Results

PLAINER = {
    "source.domain=": "from ",
    "source.settings.domain.": "source ",
    "source.settings.": "source ",
    "source.": "source ",
    "threshold.value=": "threshold ",
    "threshold.": "",
    "target.": "",
}


class Panel(NamedTuple):
    title: str
    arms: list[ArmInfo]
    names: dict[str, str]  # by label: without what the title says


def tasks(results: Results) -> list[Panel]:
    return [panel(arms[0].title, arms) for arms in results.panels]


def panel(title: str, arms: list[ArmInfo]) -> Panel:
    """What all of the arms' labels say after their first part moves to the title."""
    labels = {arm.label: _parts(arm.label) for arm in arms}
    shared = [p for p in labels[arms[0].label][1:] if all(p in own[1:] for own in labels.values())]
    said = list(dict.fromkeys(_parts(title) + shared))
    names = {
        label: readable(", ".join([head, *(part for part in rest if part not in said)]))
        for label, (head, *rest) in labels.items()
    }
    if len(set(names.values())) < len(names):
        names = {label: label for label in names}
    return Panel(readable(", ".join(said)), arms, names)


def readable(label: str) -> str:
    """`grid, source.settings.domain.goal=[4, 24]` reads `grid, source goal=[4, 24]`."""
    parts = _parts(label)
    for key, words in PLAINER.items():
        parts = [words + p.removeprefix(key) if p.startswith(key) else p for p in parts]
    return ", ".join(parts)


def window(scoring: Scoring) -> str:
    """What a point of a curve is the mean of, such as "10 greedy episodes"."""
    kind = "greedy" if scoring.evaluate_every else "learning"
    unit = ("block" if scoring.block else "episode") + "s" * (scoring.window > 1)
    return f"{scoring.window:,} {kind} {unit}"


def signed(number: str) -> str:
    return number.replace("-", "\N{MINUS SIGN}", number.startswith("-"))


def replicates(counts: Iterable[int]) -> str:
    low, *_, high = sorted([*counts] * 2)
    return (f"{low}" if low == high else f"{low} to {high}") + " replicate" + "s" * (high != 1)


def first(shown: Sequence[object], every: Sequence[object], things: str) -> str:
    """A sentence for a caption, if some were left out."""
    return f"The first {len(shown)} of {len(every)} {things} are shown." * (len(shown) < len(every))


def _parts(label: str) -> list[str]:
    return re.split(r", (?![^\[]*\])", label)  # a comma within a list parts nothing
