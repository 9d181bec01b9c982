"""The names of arms and panels, which mention only the settings that tell them apart."""

from collections import defaultdict
from collections.abc import Iterable

from headstart.config.arms import Planned

SCRATCH = "scratch"


def arm_labels(arms: list[Planned], varied: list[str]) -> list[str]:
    unnamed = [arm for arm in arms if arm.name is None]
    telling = [key for key in _differing(unnamed, varied) if key != "transfer_method"]
    labels: dict[str, None] = {}
    for arm in arms:
        # A method can also be given by its class alone, under the option `none`.
        method = type(arm.built.arm.method).__name__ if arm.built.arm.sources else SCRATCH
        head = arm.name or _setting(arm, "transfer_method") or method
        label = stem = _phrase(head, arm, arm.swept if arm.name else telling)
        copies = 1
        while label in labels:  # such as two baselines with different usual settings
            copies += 1
            label = f"{stem} ({copies})"
        labels[label] = None
    return list(labels)


def panel_titles(arms: list[Planned], varied: list[str]) -> dict[str, str]:
    """By panel: the domain, and its budget or threshold only where two panels share the domain."""
    namesakes = defaultdict(list)
    own = [key for key in varied if key.startswith("domain.")]
    for arm in {arm.panel: arm for arm in reversed(arms)}.values():
        namesakes[_phrase(_setting(arm, "domain"), arm, own)].append(arm)
    scoring = [key for key in varied if key.startswith(("threshold.", "target.", "metrics."))]
    titles: dict[str, str] = {}
    for title, group in namesakes.items():
        telling = _differing(group, scoring)
        titles |= {arm.panel: _phrase(title, arm, telling) for arm in group}
    return titles


def _differing(arms: list[Planned], keys: list[str]) -> list[str]:
    return [key for key in keys if len({repr(arm.column(key)) for arm in arms}) > 1]


def _phrase(head: str, arm: Planned, keys: Iterable[str]) -> str:
    return ", ".join(filter(None, [head, *(_setting(arm, key) for key in keys)]))


def _setting(arm: Planned, key: str) -> str:
    """How one setting reads in a label."""
    value = arm.column(key)
    if key in arm.built.parts:
        return "" if value == "none" else value
    short = key.removeprefix("learner.").removeprefix("transfer_method.").removeprefix("domain.")
    return "" if value is None else f"{short}={f'{value:.10g}' if type(value) is float else value}"
