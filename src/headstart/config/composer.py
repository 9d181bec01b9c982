"""Hydra composes each run's config, and the usual values are then filled in.

Hydra reads the files once for each choice of options, and applies an arm's other overrides to a
copy. That makes the thousandth arm of a sweep far cheaper than the first.
"""

import re
import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from copy import deepcopy
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml
from hydra.core.global_hydra import GlobalHydra
from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException, MissingConfigException
from hydra.types import RunMode
from hydra.utils import get_method
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from headstart.config.command import Overrides, as_word, is_hydras, root_of
from headstart.config.errors import UnknownKey, UnknownOption, brief
from headstart.config.internals import apply_override, config_loader
from headstart.config.user_files import check_folder
from headstart.config.usual import (
    SOURCE_SETTINGS,
    Config,
    computed_by,
    is_open,
    place,
    usual_values,
)
from headstart.core.errors import HeadstartError, SettingError, unknown
from headstart.core.records import flatten

PACKAGE = "headstart.conf"
# What a built-in domain takes when the option that it usually brings has been removed.
FALLBACKS = {"learner": "sarsa", "transfer_method": "none"}


class Composer:
    """Hydra's config loader, apart from Hydra's global state, so that notebooks can reuse it."""

    def __init__(self, config_dir: str | None = None, search_path: Sequence[str] = ()) -> None:
        self.config_dir = str(Path(config_dir).resolve()) if config_dir else None
        if self.config_dir:
            if not Path(self.config_dir).is_dir():
                raise HeadstartError(f"--config-dir: there is no folder {config_dir}")
            check_folder(Path(self.config_dir), files(PACKAGE))
            # A user's YAML names her classes, which lie in this folder or beside it.
            for folder in (self.config_dir, str(Path(self.config_dir).parent)):
                if folder not in sys.path:
                    sys.path.append(folder)
        # What a command's `hydra` section sets up: the `hydra:` resolver and `env_set`.
        self.surroundings: Callable[[], AbstractContextManager[Any]] = nullcontext
        self.adopted: dict[tuple[str, str], Config] = {}  # options known only by their content
        self.search(search_path)

    def search(self, search_path: Sequence[str]) -> None:
        """Look for options in these places too, as `hydra.searchpath` does."""
        self.search_path = tuple(search_path)
        own = [f"file://{self.config_dir}"] if self.config_dir else []
        self.loader = config_loader(f"pkg://{PACKAGE}", [*own, *search_path])
        self._options = cache(self.loader.get_group_options)
        self.groups = [g for g in self.loader.list_groups("") if g != "hydra" and self.options(g)]
        self.built_in = [group for group in self.groups if (files(PACKAGE) / group).is_dir()]
        self._load = cache(self._load_once)
        self._plain = cache(self._plain_once)
        self._open_keys = cache(self._find_open_keys)

    def options(self, group: str) -> list[str]:
        return [*self._options(group), *(name for g, name in self.adopted if g == group)]

    def summary(self, group: str, option: str) -> str:
        """The first line of comment in an option's file."""
        for folder in (files(PACKAGE), Path(self.config_dir or "")):
            if (path := folder / group / f"{option}.yaml").is_file():
                comments = re.findall(
                    r"^# *(?![ @])(.*)", path.read_text("utf-8-sig"), re.MULTILINE
                )
                return next(iter(comments), "")
        return ""

    def is_group(self, key: str) -> bool:
        """Whether an override changes the defaults list, and not a value."""
        return key.lstrip("~") in self.groups or "/" in key or "@" in key

    def study_named(self, keys: Config) -> str:
        """The name of the study with these keys, which `hydra.compose` does not pass on."""
        for name in self.options("study"):
            found = self.loader.repository.load_config(f"study/{name}.yaml")
            content: Any = found and OmegaConf.to_container(found.config)
            if keys in (content, content.get("study")):
                return name
        return "study"

    def is_local(self, group: str, option: str) -> bool:
        """Whether an option's file sets nothing outside its own group."""
        found = self.loader.repository.load_config(f"{group}/{option}.yaml")
        return bool(found and not found.header["package"] and not found.defaults_list)

    def words(self, overrides: Overrides) -> list[str]:
        """Overrides as plain Hydra needs them, with a plus for what may be new."""

        def plus(key: str) -> str:
            if key.startswith("~") or key in self.built_in or is_hydras(key):
                return ""
            return "+" * (key in self.groups) if self.is_group(key) else "++"

        return [plus(key) + as_word(key, value) for key, value in overrides.items()]

    def hydra_config(self, overrides: Overrides) -> DictConfig:
        """The options and the `hydra` node that these overrides give. Other values are left out."""
        own = {key: value for key, value in overrides.items() if is_hydras(key)}
        own.pop("hydra.searchpath", None)  # `search` has taken it in
        return deepcopy(self._load(self._choice_words(overrides) + tuple(self.words(own))))

    def compose(self, overrides: Overrides, like: Config | None = None) -> Config:
        """The config with its interpolations unresolved. `choices` names each group's option.

        The nodes in `like` stand in for those that their groups' files would give.
        """
        config = self._plain(self._choice_words(overrides))
        for (group, option), node in self.adopted.items():
            if overrides.get(group) == option:
                config = config | {group: node, "choices": config["choices"] | {group: option}}
        values = {k: v for k, v in overrides.items() if not (self.is_group(k) or is_hydras(k))}
        return _overridden(deepcopy(config | (like or {})), values)

    def _choice_words(self, overrides: Overrides) -> tuple[str, ...]:
        chosen = {}
        for key, option in overrides.items():
            if key in self.groups or key.startswith("hydra/"):
                if (key, option) == ("study", None) or (key, str(option)) in self.adopted:
                    continue
                if isinstance(option, list | dict) and key in self.built_in:
                    raise SettingError(key, f"takes one option, not {option}")
                for name in option if isinstance(option, list) else [option]:
                    if name not in self.options(key):
                        name = "null" if name is None else name
                        raise UnknownOption(key, unknown("option", name, self.options(key)))
            elif key[0] == "~" and key[1:] in self.built_in and key != "~study":
                options = ", ".join(self.options(key[1:]))
                raise SettingError(key[1:], f"cannot be left out. Choose one of {options}")
            if self.is_group(key) and not is_hydras(key):
                chosen[key] = option
        # The order matters only for groups that are added to the defaults list.
        order = sorted(chosen, key=lambda key: key if key in self.built_in else "~")
        return tuple(self.words({key: chosen[key] for key in order}))

    def _load_once(self, words: tuple[str, ...]) -> DictConfig:
        try:
            return self.loader.load_configuration("config", list(words), RunMode.RUN, False)
        except MissingConfigException as error:
            group = str(error.missing_cfg_file).partition("/")[0]
            fallback = f"{group}={FALLBACKS.get(group)}"
            ours = not (self.config_dir or self.search_path)
            if ours and group in FALLBACKS and fallback not in words:
                return self._load((*words, fallback))
            raise HeadstartError(brief(error)) from None
        except (HydraException, OmegaConfBaseException, yaml.YAMLError, ValueError) as error:
            raise HeadstartError(brief(error)) from None

    def _plain_once(self, words: tuple[str, ...]) -> Config:
        composed = self._load(words)
        config: Any = OmegaConf.to_container(composed)
        known = config.pop("hydra")["runtime"]["choices"]  # also of the study and her own groups
        config["choices"] |= {group: known[group] for group in self.groups if known.get(group)}
        for group, option in config["choices"].items():
            if group in self.built_in and option not in self.options(group):
                raise UnknownOption(group, unknown("option", option, self.options(group)))
        return config

    def resolve(self, config: Config) -> Config:
        """Plain values for every key of a run."""
        for section in ("source", "target", "choices"):
            if not isinstance(config.get(section), dict):
                raise SettingError(section, "is a section. Set one of its keys")
        if function := computed_by(config):
            return get_method(function)(self, config)
        usual = usual_values(config)
        config = {key: value for key, value in deepcopy(config).items() if key != "study"}
        name, choices = config.pop("name", None), config.pop("choices")
        for group in choices:
            if isinstance(config.get(group), dict):
                config[group].pop("usual", None)
        leaves, removed = flatten(config), choices.keys() - {*self.groups}
        for key, value in usual.items():
            if is_open(leaves.get(key)):
                place(config, key, value)
            elif key == SOURCE_SETTINGS:
                for inner, item in flatten(value, f"{key}.").items():
                    place(config, inner, leaves.get(inner, item))
            elif key not in leaves and root_of(key) not in removed:
                known = self._open_keys(root_of(key)) or self._open_keys("")
                if key not in known:
                    raise SettingError("usual", unknown("key", key, known))
        for key, value in flatten(config).items():
            if is_open(value) and value.count("${") == 1:
                with suppress(OmegaConfBaseException):  # `_interpolated` names the key
                    place(config, key, deepcopy(_default(value)))
        name, resolved = _interpolated(name, config)
        choices = {group: choices.get(group) for group in self.groups}
        return {"name": name, "choices": choices} | resolved

    def _find_open_keys(self, group: str) -> set[str]:
        """The keys of any of a group's options that a `usual` block can set."""
        if group not in self.groups:
            leaves = flatten(self._plain(()))
            return {key for key in leaves if is_open(leaves[key]) and key.startswith(group)}
        keys = set()
        for option in self.options(group):
            found = self.loader.repository.load_config(f"{group}/{option}.yaml")
            leaves = flatten({group: OmegaConf.to_container(found.config)}) if found else {}
            keys |= {key for key in leaves if is_open(leaves[key])}
        return keys


@cache
def _default(text: str) -> Any:
    """What `${usual:default}` comes to when no option brings a value."""
    resolved: Any = OmegaConf.to_container(OmegaConf.create({"value": text}), resolve=True)
    return resolved["value"]


def _interpolated(name: Any, config: Config) -> tuple[Any, Config]:
    """OmegaConf's nodes are slow to make, so a config that needs none is returned as it is."""
    if not re.search(r"\$\{|\?\?\?", repr((name, config))):
        return name, deepcopy(config)
    try:
        root = OmegaConf.create(config)
        resolved: Any = OmegaConf.to_container(root, resolve=True, throw_on_missing=True)
    except OmegaConfBaseException as error:
        raise SettingError(str(error.full_key), brief(error).partition("\n")[0]) from None
    with suppress(OmegaConfBaseException):  # a name that is no interpolation is just text
        if "${" in str(name):
            name = str(OmegaConf.create({"name": name}, parent=root)["name"])
    return name, resolved


def _overridden(config: Config, values: Overrides) -> Config:
    """Has Hydra apply the overrides. Whether a key exists is checked when it is used."""
    if "name" in values:  # it may hold text that OmegaConf would refuse
        config["name"] = values.pop("name")
    touched = {root_of(key) for key in values}
    if any(key.startswith("~") for key in values):  # Hydra resolves a value before deleting it
        touched = {*config} - {"name"}
    # Only these sections become OmegaConf's nodes, which are slow to make.
    part = OmegaConf.create({key: config[key] for key in config if key in touched})
    for key, value in values.items():
        try:
            apply_override(part, key, value)
        except (HydraException, OmegaConfBaseException, TypeError, ValueError) as error:
            kind = UnknownKey if key.startswith("~") else SettingError
            raise kind(key, brief(error).partition("\n")[0]) from None
    changed: Any = OmegaConf.to_container(part)
    deleted = touched - changed.keys()
    return {key: value for key, value in (config | changed).items() if key not in deleted}


def search_path_in_use() -> tuple[str, ...]:
    """Where the Hydra application that is running, if any, looks for configs, ours aside."""
    found = []
    if HydraConfig.initialized():
        found = [(s.provider, s.schema, s.path) for s in HydraConfig.get().runtime.config_sources]
    elif GlobalHydra.instance().is_initialized():
        sources = GlobalHydra.instance().config_loader().get_sources()
        found = [(source.provider, source.scheme(), source.path) for source in sources]
    return tuple(
        f"{scheme}://{path}"
        for provider, scheme, path in found
        if provider not in ("hydra", "schema") and path != PACKAGE
    )
