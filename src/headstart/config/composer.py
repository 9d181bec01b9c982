"""Composing a run's config from Hydra's groups, and filling in the usual values.

Hydra composes once for each choice of options. Values are then set on a copy, which makes the
thousandth arm of a sweep far cheaper than the first.
"""

import re
import sys
from collections.abc import Callable
from copy import copy, deepcopy
from fnmatch import fnmatchcase
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, Self

import yaml
from hydra import version
from hydra._internal.config_loader_impl import ConfigLoaderImpl
from hydra._internal.config_repository import ConfigRepository
from hydra._internal.utils import create_config_search_path
from hydra.core.config_search_path import ConfigSearchPath, SearchPathQuery
from hydra.core.utils import setup_globals
from hydra.errors import HydraException
from hydra.plugins.config_source import ConfigResult
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException
from packaging.version import Version

from headstart.config.command import Overrides, as_word
from headstart.config.user_files import check_folder
from headstart.core.errors import HeadstartError, SettingError, unknown
from headstart.core.records import flatten
from headstart.transfer.guard.config import resolve_guarded

Config = dict[str, Any]

PACKAGE = "headstart.conf"
USUAL = "${usual:"
# Whose `usual` block wins: the first of these, and any group not named here before them all.
PRECEDENCE = ("transfer_method", "mapping", "learner", "approximator", "domain")


def _usual(default: Any, *, _node_: Any, _root_: DictConfig) -> Any:
    return _root_.get("usual", {}).get(_node_._get_full_key(None), default)


OmegaConf.register_new_resolver("usual", _usual, replace=True)


class _Repository(ConfigRepository):
    """Parses each file once. Hydra copies its repository, schemas and all, for each composition."""

    def initialize_sources(self, config_search_path: ConfigSearchPath) -> None:
        super().initialize_sources(config_search_path)
        self._parsed: dict[str, ConfigResult | None] = {}

    def load_config(self, config_path: str) -> ConfigResult | None:
        if config_path not in self._parsed:
            self._parsed[config_path] = super().load_config(config_path)
        return deepcopy(self._parsed[config_path])  # composing writes into it

    def __deepcopy__(self, memo: object) -> Self:
        return copy(self)


class Composer:
    """Hydra's config loader, apart from Hydra's global state, so that notebooks can reuse it."""

    def __init__(self, config_dir: str | None = None) -> None:
        if not isinstance(version.getbase(), Version):  # inside her own Hydra app, leave it be
            version.setbase("1.3")
        setup_globals()
        search_path = create_config_search_path(f"pkg://{PACKAGE}")
        self.config_dir = str(Path(config_dir).resolve()) if config_dir else None
        if self.config_dir:
            if not Path(self.config_dir).is_dir():
                raise HeadstartError(f"--config-dir: there is no folder {config_dir}")
            check_folder(Path(self.config_dir), files(PACKAGE))
            search_path.append("command-line", f"file://{self.config_dir}", SearchPathQuery("main"))
            # A user's YAML names her classes, which lie in this folder or beside it.
            for folder in (self.config_dir, str(Path(self.config_dir).parent)):
                if folder not in sys.path:
                    sys.path.append(folder)
        self.loader = ConfigLoaderImpl(search_path)
        self.loader.repository = _Repository(search_path)
        self.options: Callable[[str], list[str]] = cache(self.loader.get_group_options)
        self.groups = [g for g in self.loader.list_groups("") if g != "hydra" and self.options(g)]
        self._compose = cache(self._compose_once)
        self._open_keys = cache(self._find_open_keys)

    def summary(self, group: str, option: str) -> str:
        """The first line of comment in an option's file."""
        for folder in (files(PACKAGE), Path(self.config_dir or "")):
            if (path := folder / group / f"{option}.yaml").is_file():
                comments = re.findall(
                    r"^# *(?![ @])(.*)", path.read_text("utf-8-sig"), re.MULTILINE
                )
                return next(iter(comments), "")
        return ""

    def hydra_config(self, overrides: Overrides, mode: RunMode = RunMode.RUN) -> DictConfig:
        """The config as Hydra composes it, with its `hydra` node."""
        for group, option in overrides.items():
            if group in self.groups or group.startswith("hydra/"):
                options = self.options(group)
                if option not in options and (group, option) != ("study", None):
                    raise SettingError(group, unknown("option", option, options))
        # A group of the user's own is not in the defaults list, so Hydra wants it added with +.
        added = {group for group in self.groups if not (files(PACKAGE) / group).is_dir()}
        words = ["+" * (key in added) + as_word(key, value) for key, value in overrides.items()]
        try:
            return self.loader.load_configuration("config", words, mode, from_shell=False)
        except (HydraException, OmegaConfBaseException, yaml.YAMLError, ValueError) as error:
            raise HeadstartError(_brief(error)) from None

    def compose(self, overrides: Overrides, like: Config | None = None) -> Config:
        """The config with its interpolations still open. `choices` names each group's option.

        The nodes in `like` stand in for those that their groups' files would give.
        """
        chosen = tuple(sorted((k, v) for k, v in overrides.items() if k in self.groups))
        for group, option in chosen:
            if isinstance(option, list | dict):
                raise SettingError(group, f"takes one option, not {option}")
        config = deepcopy(self._compose(chosen) | (like or {}))
        for key, value in overrides.items():
            if key not in self.groups and not is_hydras(key):
                assign(config, key, value)
        return config

    def _compose_once(self, chosen: tuple[tuple[str, Any], ...]) -> Config:
        composed = self.hydra_config({key: value for key, value in chosen if value is not None})
        config: Any = OmegaConf.to_container(composed)
        hydra = config.pop("hydra")
        choices = {group: hydra["runtime"]["choices"].get(group) for group in self.groups}
        # A study in Hydra's own style gives its sweep and its launcher under `hydra`.
        sweep = dict(hydra["sweeper"].get("params") or {})
        if (launcher := hydra["runtime"]["choices"]["hydra/launcher"]) != "basic":
            sweep["hydra/launcher"] = launcher
        return config | {"choices": choices, "sweep": sweep}

    def resolve(self, config: Config) -> Config:
        """Plain values for every key of a run."""
        if config["choices"]["transfer_method"] == "guarded":
            return resolve_guarded(self, config)
        config = {k: v for k, v in deepcopy(config).items() if k not in ("study", "sweep")}
        name, choices = config.pop("name"), config.pop("choices")  # a name is text, as it stands
        blocks = self._usual_blocks(config)
        usual = merge_usual(blocks, list(filter(None, choices.values())))
        source = config["source"]["domain"]
        source = usual.get("source.domain") if is_open(source) else source
        usual = merge_usual(blocks, [*filter(None, choices.values()), f"from_{source}"])

        leaves = flatten(config)
        for key in list(usual):
            if key.startswith("source.settings."):
                value = usual.pop(key)
                if key not in leaves:
                    assign(config, key, value)
            elif key not in leaves and key not in self._open_keys(key.partition(".")[0]):
                known = self._open_keys(key.partition(".")[0]) or self._open_keys("")
                raise SettingError("usual", unknown("key", key, known))
        for budget in (config["source"], config["target"]):
            if is_open(budget["steps"]) and not is_open(budget["episodes"]):
                budget["steps"] = None  # the user's episodes beat the domain's steps
        try:
            root = OmegaConf.create(config | {"usual": usual})
            resolved: Any = OmegaConf.to_container(root, resolve=True, throw_on_missing=True)
        except OmegaConfBaseException as error:
            raise SettingError(str(error.full_key), _brief(error).partition("\n")[0]) from None
        del resolved["usual"]
        return {"name": name, "choices": choices} | resolved

    def _usual_blocks(self, config: Config) -> list[Config]:
        """Takes the `usual` blocks out of the config, weakest first."""
        order = [*reversed(PRECEDENCE), *(g for g in self.groups if g not in PRECEDENCE)]
        nodes = [config[group] for group in order if isinstance(config.get(group), dict)]
        return [node.pop("usual", None) or {} for node in nodes]

    def _find_open_keys(self, group: str) -> set[str]:
        """The keys of any of a group's options that a `usual` block can set."""
        if group not in self.groups:
            leaves = flatten(self._compose(()))
            return {key for key in leaves if is_open(leaves[key]) and key.startswith(group)}
        keys = set()
        for option in self.options(group):
            found = self.loader.repository.load_config(f"{group}/{option}.yaml")
            leaves = flatten({group: OmegaConf.to_container(found.config)}) if found else {}
            keys |= {key for key in leaves if is_open(leaves[key])}
        return keys


def merge_usual(blocks: list[Config], chosen: list[str]) -> Config:
    """Flat usual values. Those under `with: {pattern: ...}` apply if a chosen option matches."""
    merged: Config = {}
    while blocks:  # the more conditions a value has, the later it is applied
        for block in blocks:
            merged |= flatten({key: value for key, value in block.items() if key != "with"})
        blocks = [
            inner
            for block in blocks
            for pattern, inner in block.get("with", {}).items()
            if any(fnmatchcase(option, pattern) for option in chosen)
        ]
    return merged


def is_open(value: Any) -> bool:
    return isinstance(value, str) and value.startswith(USUAL)


def is_hydras(key: str) -> bool:
    return key.startswith(("hydra.", "hydra/"))


def assign(config: Config, key: str, value: Any) -> None:
    """Set a dotted key. Whether it exists is checked when the config becomes objects."""
    *path, last = key.split(".")
    for depth, part in enumerate(path, start=1):
        config = config.setdefault(part, {})
        if not isinstance(config, dict):
            raise SettingError(key, f"{'.'.join(path[:depth])} is a value, with no keys inside it")
    if not isinstance(config.get(last), dict):
        config[last] = value
    elif isinstance(value, dict):
        for inner, item in value.items():
            assign(config[last], str(inner), item)
    else:
        raise SettingError(key, f"is a section. Set one of its keys: {', '.join(config[last])}")


def _brief(error: Exception) -> str:
    """A library's message without its advice and its search path."""
    return str(error).partition("\n\n")[0].partition("\nTo append")[0].strip()
