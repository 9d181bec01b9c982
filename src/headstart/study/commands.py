"""The shell command that runs one arm of an experiment again."""

import shlex
from os.path import relpath
from pathlib import Path

from headstart.config.arms import ONCE, Planned
from headstart.config.command import Overrides, is_hydras, root_of, shell_words
from headstart.config.composer import Composer
from headstart.config.differences import differences
from headstart.core.fingerprint import digest

LONGEST_NAME = 80


def folder_flags(composer: Composer) -> list[str]:
    if composer.config_dir is None:
        return []
    inside = Path(composer.config_dir).is_relative_to(Path.cwd())
    return ["--config-dir", relpath(composer.config_dir) if inside else composer.config_dir]


def arm_command(
    composer: Composer, name: str, arm: Planned, baseline: Planned | None, placebo: bool
) -> str:
    """`baseline` is given where a study names one, and the command is then a study of the two.

    `name` is new, so that the command does not replace the experiment that it came from.
    """
    overrides = _alone(composer, arm) | {"placebo": placebo}
    if baseline is not None:
        pair = {"baseline": _alone(composer, baseline), "arm": overrides}
        overrides = {
            f"study.arms.{label}": shell_words({k: v for k, v in own.items() if k not in ONCE})
            for label, own in pair.items()
        } | {"study.baselines.arm": "baseline"}
        overrides |= {key: value for key, value in pair["arm"].items() if key in ONCE}
    if composer.search_path:
        overrides["hydra.searchpath"] = list(composer.search_path)
    if len(name) > LONGEST_NAME:
        name = f"{name[: LONGEST_NAME - 9]} {digest(name)[:8]}"
    start = shlex.join(["headstart", *folder_flags(composer)])
    return f"{start} {shell_words(overrides | {'name': name})}"


def _alone(composer: Composer, arm: Planned) -> Overrides:
    """The arm's overrides without its study or experiment file, which would bring other arms."""
    choices = arm.built.config["choices"]
    study = choices["study"]
    files = {*arm.extra_groups} & {*arm.overrides} - {"study"}
    local = not files and (study is None or composer.is_local("study", study))
    if local and "${" not in str(arm.overrides):
        overrides = arm.overrides
    else:
        groups = list(arm.built.parts)
        overrides = differences(composer, arm.built.composed, groups, arm.values.get)
    return {
        key: value
        for key, value in overrides.items()
        if root_of(key) not in ("study", "name", "placebo", "threads") and not is_hydras(key)
    }
