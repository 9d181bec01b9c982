"""Usual values: what the chosen options bring for the keys that are written `${usual:default}`."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

from headstart.core.records import flatten

Config = dict[str, Any]

# Whose `usual` block wins: the first of these, and any group not named here before them all.
PRECEDENCE = ("transfer_method", "mapping", "learner", "approximator", "domain")
SOURCE_SETTINGS = "source.settings"


def is_open(value: Any) -> bool:
    """Whether a key is still waiting for its usual value."""
    return isinstance(value, str) and value.startswith("${usual:")


def blocks(config: Config) -> Iterator[Config]:
    """The `usual` blocks of the chosen options, weakest first."""
    for group in (*reversed(PRECEDENCE), *sorted(config.keys() - {*PRECEDENCE})):
        if isinstance(config.get(group), dict):
            yield config[group].get("usual") or {}


def computed_by(config: Config) -> str | None:
    """The function that resolves this config, if an option names one."""
    return next(filter(None, (block.get("computed_by") for block in blocks(config))), None)


def usual_values(config: Config) -> Config:
    """By dotted key. The config is as Hydra composed it, with its interpolations unresolved."""
    chosen = [option for group, option in config["choices"].items() if group != "study"]
    source = config["source"].get("domain")
    if is_open(source):
        source = _merged(list(blocks(config)), chosen).get("source.domain")
    values = _merged(list(blocks(config)), [*chosen, f"from_{source}"])
    for side in ("source", "target"):
        if not is_open(config[side].get("episodes")):
            values.pop(f"{side}.steps", None)  # the user's episodes beat the domain's steps
    for key in [key for key in values if key.startswith(f"{SOURCE_SETTINGS}.")]:
        place(values.setdefault(SOURCE_SETTINGS, {}), key.split(".", 2)[2], values.pop(key))
    return values


def _merged(level: list[Config], chosen: list[str]) -> Config:
    """Values under `with: {pattern: ...}` apply if a chosen option matches the pattern."""
    merged: Config = {}
    while level:  # the more conditions a value has, the later it is applied
        for block in level:
            merged |= flatten({key: value for key, value in block.items() if key != "with"})
        level = [
            inner
            for block in level
            for pattern, inner in block.get("with", {}).items()
            if any(fnmatchcase(option, pattern) for option in chosen)
        ]
    return merged


def place(tree: Config, key: str, value: Any) -> None:
    """Put a value into nested dictionaries, at a dotted key."""
    *path, last = key.split(".")
    for part in path:
        tree = tree.setdefault(part, {})
    tree[last] = value
