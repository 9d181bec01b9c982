"""Writing the winners of a tuning as a study."""

import shlex
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from headstart.config.arms import ONCE, Planned, plan_arm
from headstart.config.command import Overrides, as_word, parse_overrides
from headstart.config.composer import Composer, is_hydras
from headstart.core.errors import HeadstartError
from headstart.core.records import settings
from headstart.store.files import atomic
from headstart.study.plan import Plan

HEADER = "# Written by `headstart tune`, which replaces this file for as long as this line stays\n"


def ensure_ours(path: Path) -> None:
    if path.is_file() and not path.read_text("utf-8", "replace").startswith(HEADER):
        raise HeadstartError(f"tuning would replace {path}. Move it, or set another name=")


def write_study(
    composer: Composer, plan: Plan, winners: list[Overrides], path: Path, command: list[str]
) -> None:
    """The plan's arms, baselines, claims and figures, with each arm at its winning settings."""
    infos, given = plan.manifest.arms, parse_overrides(command, composer.loader)
    # Replicates on the command line are the tuning's. The study keeps those it would have had.
    dropped = {*ONCE, *({"replicates"} & given.keys())}
    arms = {
        info.label: {
            key: value
            for key, value in (_needed(composer, plan, arm) | winner).items()
            if key not in dropped and not is_hydras(key)
        }
        for info, arm, winner in zip(infos, plan.arms, winners, strict=True)
    }
    first, *rest = arms.values()
    common = {k: v for k, v in first.items() if all(k in arm and arm[k] == v for arm in rest)}
    study = {
        "settings": _words(common),
        "arms": {
            label: _words({k: v for k, v in arm.items() if k not in common})
            for label, arm in arms.items()
        },
        "baselines": {i.label: i.baseline for i in infos if i.baseline != i.label},
        "claims": [
            {key: value for key, value in settings(claim).items() if value not in (None, "")}
            for claim in plan.manifest.claims
        ],
        "figures": plan.manifest.figures,
    }
    study = {key: value for key, value in study.items() if value}
    text = yaml.safe_dump(study, allow_unicode=True, sort_keys=False, width=1000)
    with atomic(path) as file:
        file.write((HEADER + text).encode())


def _needed(composer: Composer, plan: Plan, arm: Planned) -> Overrides:
    """A baseline spells out its budget and scoring. Most of that goes without saying."""
    overrides = arm.overrides
    if not arm.built.arm.sources:
        asked = {key for other in plan.arms if other.built.arm.sources for key in other.overrides}
        for key in [key for key in overrides if key not in asked and key != "transfer_method"]:
            fewer = {k: v for k, v in overrides.items() if k != key}
            with suppress(HeadstartError):
                if plan_arm(composer, fewer).values == arm.values:
                    overrides = fewer
    return overrides


def _words(overrides: Overrides) -> str:
    return shlex.join(_word(key, value) for key, value in overrides.items())


def _word(key: str, value: Any) -> str:
    """Without quotes, where it reads back the same."""
    with suppress(HeadstartError):
        if isinstance(value, str) and parse_overrides([f"{key}={value}"]) == {key: [value]}:
            return f"{key}={value}"
    return as_word(key, value)
