"""Writing the winners of a tuning as a study."""

from contextlib import suppress
from pathlib import Path

import yaml

from headstart.config.arms import ONCE, Planned, plan_arm
from headstart.config.command import Overrides, is_hydras, parse_overrides, shell_words
from headstart.config.composer import Composer
from headstart.core.errors import HeadstartError
from headstart.core.records import settings
from headstart.store.exports import export
from headstart.study.plan import Plan

HEADER = "# Written by `headstart tune`\n"


def write_study(
    composer: Composer, plan: Plan, winners: list[Overrides], path: Path, command: list[str]
) -> Path:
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
        "settings": shell_words(common),
        "arms": {
            label: shell_words({k: v for k, v in arm.items() if k not in common})
            for label, arm in arms.items()
        },
        "baselines": {i.label: i.baseline for i in infos if i.baseline != i.label},
        "claims": [
            {key: value for key, value in settings(claim).items() if value not in (None, "")}
            for claim in plan.manifest.claims
        ],
        "figures": plan.manifest.figures,
        "labels": plan.manifest.labels,
    }
    study = {key: value for key, value in study.items() if value}
    text = yaml.safe_dump(study, allow_unicode=True, sort_keys=False, width=1000)
    paths, notes = export(
        path.parent, lambda to: (to / path.name).write_text(HEADER + text, "utf-8"), tidy=False
    )
    for note in notes:
        print(note)
    return paths[path.name]


def _needed(composer: Composer, plan: Plan, arm: Planned) -> Overrides:
    """The arm's overrides. A baseline's list its whole budget and scoring, so drop the needless."""
    overrides = arm.overrides
    if not arm.built.arm.sources:
        asked = {key for other in plan.arms if other.built.arm.sources for key in other.overrides}
        for key in [key for key in overrides if key not in asked and key != "transfer_method"]:
            fewer = {k: v for k, v in overrides.items() if k != key}
            with suppress(HeadstartError):
                if plan_arm(composer, fewer).values == arm.values:
                    overrides = fewer
    return overrides
