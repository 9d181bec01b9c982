"""Phrases that the figures' axes and captions share."""

from collections.abc import Iterable, Sized

from headstart.analysis.manifest import Scoring
from headstart.analysis.markup import MINUS


def window(scoring: Scoring) -> str:
    """What a point of a curve is the mean of, such as "10 greedy episodes"."""
    if scoring.value_name:
        return f"{scoring.window:,} {scoring.point_name.removesuffix('s' * (scoring.window == 1))}"
    kind = "greedy" if scoring.evaluate_every else "learning"
    unit = ("block" if scoring.block else "episode") + "s" * (scoring.window > 1)
    return f"{scoring.window:,} {kind} {unit}"


def level(value: float, scoring: Scoring) -> str:
    """A level of performance, such as "11.5 s"."""
    unit = (" s" if scoring.seconds_per_step else " steps") * scoring.by_duration
    return signed(f"{value:,g}{unit}")


def signed(number: str) -> str:
    return number.replace("-", MINUS, number.startswith("-"))


def replicates(counts: Iterable[int]) -> str:
    low, *_, high = sorted([*counts] * 2)
    return (f"{low}" if low == high else f"{low} to {high}") + " replicate" + "s" * (high != 1)


def first(shown: Sized, every: Sized, things: str) -> str:
    """A sentence for a caption, if some were left out."""
    return f"The first {len(shown)} of {len(every)} {things} are shown." * (len(shown) < len(every))
