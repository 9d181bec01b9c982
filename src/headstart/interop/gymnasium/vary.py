"""Drawing the settings that `domain.vary` lists."""

from typing import Any

import numpy as np

from headstart.core.errors import SettingError, explain
from headstart.core.random import Random
from headstart.interop.gymnasium.making import load, wrapper

Drawn = tuple[dict[str, Any], dict[str, Any], tuple[Any, ...]]  # kwargs, attributes, wrappers


def drawn(vary: dict[str, Any], rng: Random) -> Drawn:
    """One draw of each entry. An entry that is None is not varied."""
    rules = {name: vary[name] for name in sorted(vary) if vary[name] is not None}
    inner, choices = rules.pop("attributes", {}), rules.pop("wrappers", None)
    if not isinstance(inner, dict):
        example = "domain.vary.attributes.gravity=[5,10]"
        raise SettingError("vary.attributes", f"should name attributes, as in {example}")
    kwargs = {name: draw(name, rule, rng) for name, rule in rules.items()}
    names = [name for name in sorted(inner) if inner[name] is not None]
    attributes = {name: draw(f"attributes.{name}", inner[name], rng) for name in names}
    wrappers = [] if choices is None else draw("wrappers", choices, rng)
    return kwargs, attributes, _several(wrappers)


def code_in(vary: dict[str, Any]) -> list[Any]:
    """The functions that `vary` calls, and every wrapper that it can choose."""
    rules = [*vary.values(), *(vary.get("attributes") or {}).values()]
    names = [rule.get("call") for rule in rules if isinstance(rule, dict)]
    found = [load(name) for name in names if isinstance(name, str)]
    if isinstance(choices := vary.get("wrappers"), list | tuple):
        found += [wrapper(entry) for choice in choices for entry in _several(choice)]
    return found


def _several(wrappers: Any) -> tuple[Any, ...]:
    return tuple(wrappers) if isinstance(wrappers, list | tuple) else (wrappers,)


def draw(name: str, rule: Any, rng: Random) -> Any:
    """One of a list, a number between `low` and `high`, or what `call` returns given a seed."""
    try:
        match rule:
            case [_, *_]:
                return rule[rng.integer(len(rule))]
            case {"low": int() | float() as low, "high": int() | float() as high, **rest}:
                if low <= high and not rest:
                    return rng.uniform(low, high)
            case {"call": str(function)}:
                arguments = {str(key): rule[key] for key in rule if key != "call"}
                value = load(function)(**arguments, seed=rng.bits() >> 33)
                return value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    except Exception as error:
        raise SettingError(f"vary.{name}", explain(error)) from None
    forms = "a list to choose from, {low: 0.1, high: 0.9} or {call: module.function, ...}"
    raise SettingError(f"vary.{name}", f"should be {forms}, not {rule}")
