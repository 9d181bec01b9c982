"""Every use of Hydra's private names, and every difference between Hydra 1.3 and 1.4.

An experiment is checked and paired as a whole before any of it runs, and `headstart.run` must work
inside another Hydra application. `hydra.main` and `hydra.compose` allow neither, since they own
Hydra's global state. So we use the parts that they are made of, which have no public names:

- the config loader and its search path, to compose without global state;
- its repository, to parse each file once for all the arms of a sweep;
- its way of applying overrides, to apply them without composing again;
- the argument parser, so that our flags are exactly Hydra's;
- the dispatcher of callbacks, which jobs and launchers require.
"""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from copy import copy, deepcopy
from typing import Any, Self

import hydra
from hydra._internal.callbacks import Callbacks as Callbacks
from hydra._internal.config_loader_impl import ConfigLoaderImpl
from hydra._internal.config_repository import ConfigRepository
from hydra._internal.utils import create_config_search_path
from hydra._internal.utils import get_args_parser as get_args_parser
from hydra.core.config_search_path import ConfigSearchPath, SearchPathQuery
from hydra.core.override_parser.types import Override, OverrideType, ValueType
from hydra.core.utils import setup_globals
from hydra.plugins.config_source import ConfigResult, ConfigSource
from hydra.types import HydraContext
from omegaconf import DictConfig, OmegaConf

BEFORE_1_4 = hydra.__version__.startswith("1.3.")
# Hydra 1.3 warns without this argument, and 1.4 warns with it.
VERSION_BASE: dict[str, Any] = {"version_base": "1.3"} if BEFORE_1_4 else {}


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


def config_loader(main: str, others: Sequence[str]) -> ConfigLoaderImpl:
    # Inside another application, its own version base stays.
    if BEFORE_1_4 and hydra.version.getbase() in (None, hydra.version._UNSPECIFIED_):
        hydra.version.setbase("1.3")
    setup_globals()
    search_path = create_config_search_path(main)
    for path in others:
        search_path.prepend("command-line", path, SearchPathQuery("schema"))
    loader = ConfigLoaderImpl(search_path)
    loader.repository = _Repository(search_path)
    return loader


def apply_override(config: DictConfig, key: str, value: Any) -> None:
    """What `++key=value` does, or `~key` if the key starts with a tilde."""
    kind = OverrideType.DEL if key.startswith("~") else OverrideType.FORCE_ADD
    value_type = None if kind is OverrideType.DEL and value is None else ValueType.ELEMENT
    override = Override(kind, key.lstrip("~"), value_type, value, input_line=key)
    ConfigLoaderImpl._apply_overrides_to_config([override], config)


def plain_value(parsed: Any) -> Any:
    return Override._convert_value(parsed)


def value_text(parsed: Any) -> str:
    return Override._get_value_element_as_str(parsed)


def package_header(text: str) -> str | None:
    return ConfigSource._get_header_dict(text[:512])["package"]


def full_key(node: Any) -> str:
    return node._get_full_key(None)


def register_resolver(name: str, function: Callable[..., Any]) -> None:
    register: Any = OmegaConf.register_new_resolver if BEFORE_1_4 else OmegaConf.register_resolver
    register(name, function, replace=True)


def allowing(targets: list[str]) -> AbstractContextManager[Any]:
    """Hydra 1.4 wants a list of the classes that it may create for callbacks and logging."""
    utils: Any = hydra.utils
    return nullcontext() if BEFORE_1_4 else utils.execution_whitelist(targets)


def hydra_context(loader: ConfigLoaderImpl, callbacks: Callbacks, targets: list[str]) -> Any:
    allowed: dict[str, Any] = {} if BEFORE_1_4 else {"execution_whitelist": tuple(targets)}
    return HydraContext(config_loader=loader, callbacks=callbacks, **allowed)
