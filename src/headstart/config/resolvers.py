"""What our YAML files need of Hydra. With it, plain Hydra composes the config that runs."""

import pickle
from functools import lru_cache
from typing import Any

from hydra.core.config_store import ConfigNode, ConfigStore
from omegaconf import DictConfig, OmegaConf

from headstart.config.composer import Composer, search_path_in_use
from headstart.config.internals import full_key, register_resolver
from headstart.config.usual import Config, computed_by, usual_values


class _Choices(dict[str, Any]):
    """A config group in which every name `GROUP=OPTION` exists, and holds `choices.GROUP: OPTION`.

    Hydra's own record, `hydra.runtime.choices`, is not in what `hydra.compose` returns.
    """

    def __contains__(self, name: object) -> bool:
        return "=" in str(name) and str(name).endswith(".yaml")

    def __missing__(self, name: str) -> ConfigNode:
        group, _, option = name.removesuffix(".yaml").partition("=")
        node = OmegaConf.create({"choices": {group: option}})
        return ConfigNode(name, node, "hydra/_choices", package="_global_", provider="headstart")


def register() -> None:
    ConfigStore.instance().repo["hydra"]["_choices"] = _Choices()
    register_resolver("usual", _usual)


def _usual(default: Any, *, _node_: Any, _parent_: Any, _root_: DictConfig) -> Any:
    value = default
    if "choices" in _root_:  # the Composer fills in usual values itself, and leaves this key out
        config: Any = OmegaConf.to_container(_root_)
        config.pop("hydra", None)
        key = full_key(_node_)
        if computed_by(config):
            value = _resolved(pickle.dumps(config), _composer(search_path_in_use(), id(_root_)))
            for part in key.split("."):
                value = value.get(part, default)
        else:
            value = usual_values(config).get(key, default)
    if isinstance(value, dict | list) or "${" in str(value):
        return OmegaConf.create({"value": value}, parent=_parent_)["value"]
    return value


@lru_cache(maxsize=1)
def _composer(search_path: tuple[str, ...], config_id: int) -> Composer:
    """One for each config: its keys share the parsed files, and the next config reads them anew."""
    return Composer(search_path=search_path)


@lru_cache(maxsize=1)
def _resolved(config: bytes, composer: Composer) -> Config:
    return composer.resolve(pickle.loads(config))
