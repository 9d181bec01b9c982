"""The options of the `domain` group as objects, for use outside a run."""

from functools import cache
from typing import Any

from headstart.config.build import instantiate
from headstart.config.composer import Composer
from headstart.core.task import Task

_composer = cache(Composer)


def domain_names(config_dir: str | None = None) -> list[str]:
    return _composer(config_dir).options("domain")


def named_domain(name: str, config_dir: str | None, settings: dict[str, Any]) -> Task:
    composer = _composer(config_dir)
    overrides = {"domain": name} | {f"domain.{key}": value for key, value in settings.items()}
    return instantiate(composer.resolve(composer.compose(overrides))["domain"], "domain")
