"""The two resolvers of our YAML files. With them, plain Hydra composes the config that runs."""

import hashlib
import pickle
from functools import lru_cache
from typing import Any, Self

from hydra.core.config_store import ConfigStore
from omegaconf import DictConfig, OmegaConf

from headstart.config.composer import Composer, search_path_in_use
from headstart.config.internals import full_key, register_resolver
from headstart.config.usual import Config, computed_by, usual_values

CHOICES = "hydra/_choices"


class _SharedGroup(dict[str, Any]):
    """Hydra composes from a copy of the ConfigStore. What is added to this group reaches it."""

    def __deepcopy__(self, memo: object) -> Self:
        return self


def register() -> None:
    ConfigStore.instance().repo["hydra"].setdefault("_choices", _SharedGroup())
    register_resolver("choices", _choices)
    register_resolver("usual", _usual)


def _choices(*, _root_: DictConfig) -> str:
    """For the defaults list: the name of a config that holds the option of each group.

    Hydra's own record, `hydra.runtime.choices`, is not in what `hydra.compose` returns.
    """
    known: Any = OmegaConf.to_container(_root_)
    choices = {
        group: option
        for group, option in sorted(known.items())
        if isinstance(option, str) and not group.startswith(("_", "hydra"))
    }
    name = hashlib.sha256(repr(choices).encode()).hexdigest()[:12]
    store = ConfigStore.instance()
    if f"{name}.yaml" not in store.list(CHOICES):
        store.store(name, {"choices": choices}, CHOICES, package="_global_", provider="headstart")
    return f"{CHOICES}/{name}"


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
