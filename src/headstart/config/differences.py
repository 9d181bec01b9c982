"""From a config back to the overrides that give it."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from hydra.core.hydra_config import HydraConfig
from hydra.utils import to_absolute_path
from omegaconf import DictConfig as DictConfig
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from headstart.config.build import Settings
from headstart.config.command import Overrides
from headstart.config.composer import Composer, search_path_in_use
from headstart.config.errors import brief
from headstart.config.usual import Config, is_open
from headstart.core.errors import HeadstartError, SettingError
from headstart.core.records import annotations, flatten

ABSENT = object()


def differences(
    composer: Composer, config: Config, groups: list[str], value_of: Callable[[str], Any]
) -> Overrides:
    """The overrides that turn the defaults into an unresolved config, in these groups and our keys.

    `value_of` resolves a key, for interpolations that might not mean the same elsewhere.
    """
    overrides: Overrides = {}
    for group in sorted(groups, key=lambda group: (group != "study", group != "domain")):
        option = config["choices"].get(group)
        if option and option != composer.compose(overrides)["choices"].get(group):
            overrides[group] = option
    ours = {*groups, *annotations(Settings)}
    composed = composer.compose(overrides)
    hers, defaults = _leaves(config, ours), _leaves(composed, ours)
    sections = {key.rsplit(".", depth)[0] for key in hers for depth in range(key.count(".") + 1)}
    for key, value in defaults.items():
        if key not in sections and key.rpartition(".")[0] not in hers and value is not None:
            overrides[f"~{key}"] = None
    for key, value in hers.items():
        foreign = {*re.findall(r"\$\{(\w+)[.}]", str(value))} - ours
        if value != defaults.get(key, ABSENT) or foreign:
            interpolated = "${" in str(value) and not is_open(value) and not key.endswith(".usual")
            overrides[key] = value_of(key) if interpolated else value
    return overrides


def _leaves(config: Config, sections: set[str]) -> Config:
    """A `usual` block counts as one leaf, since its keys may hold any character."""
    leaves: Config = {}
    for key, node in config.items():
        if key in sections and isinstance(node, dict):
            leaves |= flatten({k: v for k, v in node.items() if k != "usual"}, f"{key}.")
            leaves |= {f"{key}.usual": node["usual"]} if "usual" in node else {}
        elif key in sections:
            leaves[key] = node
    return leaves


def from_config(cfg: DictConfig) -> tuple[Composer, Overrides]:
    """The overrides behind a config that Hydra composed. Keys that are not ours are left out."""
    config: Any = OmegaConf.to_container(cfg)
    if not isinstance(config.get("choices"), dict):
        raise HeadstartError(
            "this config lacks Headstart's keys. Put `headstart` in its defaults list, "
            "and pkg://headstart.conf in its hydra.searchpath"
        )
    composer = Composer(search_path=search_path_in_use())
    if config.get("study"):
        config["choices"]["study"] = composer.study_named(config["study"])
    for group in composer.built_in:
        option = config["choices"].get(group)
        if option and option not in composer.options(group):
            if group not in config:
                raise SettingError(group, f"there is no option '{option}'")
            composer.adopted[group, option] = config[group]

    def value_of(key: str) -> Any:
        try:
            value = OmegaConf.select(cfg, key, throw_on_missing=True)
            return (
                OmegaConf.to_container(value, resolve=True) if OmegaConf.is_config(value) else value
            )
        except OmegaConfBaseException as error:
            raise SettingError(key, brief(error).partition("\n")[0]) from None

    overrides = differences(composer, config, composer.built_in, value_of)
    if not any(map(is_open, flatten(config).values())):
        overrides = _without_usual_values(composer, overrides)
    if HydraConfig.initialized() and HydraConfig.get().job.chdir:  # one store for all her jobs
        for key in ("output_dir", "plot_dir"):
            overrides[key] = to_absolute_path(str(Path(value_of(key)).expanduser()))
    return composer, overrides


def _without_usual_values(composer: Composer, overrides: Overrides) -> Overrides:
    """After `OmegaConf.resolve`, usual values look as if given, and scratch would lose its own."""
    needed = {k: v for k, v in overrides.items() if composer.is_group(k) or k[0] == "~"}
    while True:
        values = flatten(composer.resolve(composer.compose(needed)))
        left = [k for k, v in overrides.items() if k not in needed and values.get(k, ABSENT) != v]
        if not left:
            return needed
        # Other usual values depend on these, so they are settled first.
        first = [key for key in left if key.endswith((".base", ".domain", ".episodes", ".usual"))]
        needed |= {key: overrides[key] for key in first or left}
