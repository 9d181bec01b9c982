"""Checks that each of `domain.attributes` exists and changes the environment."""

import dis
import inspect
import pickle
import reprlib
from contextlib import suppress
from itertools import pairwise
from numbers import Real
from operator import eq
from types import CodeType
from typing import Any

import numpy as np

from headstart.core.errors import SettingError, unknown
from headstart.interop.gymnasium.making import Recipe, constructs, layers, owner
from headstart.interop.gymnasium.protocol import trial
from headstart.interop.gymnasium.tables import published

LOCAL_LOADS = ("LOAD_FAST", "LOAD_DEREF", "LOAD_CLOSURE")
KINDS = {
    "true or false": (bool, np.bool_),
    "a number": (Real,),
    "text": (str,),
    "a list": (list, tuple, np.ndarray),
    "a dict": (dict,),
}


def with_attributes(recipe: Recipe, given: dict[str, Any], use_mask: bool) -> Recipe:
    """The recipe with those of the attributes that differ from the environment's own."""
    parameters = inspect.signature(recipe.spec.entry_point).parameters
    changes = {}
    with recipe._replace(wrappers=()).make() as plain:
        for name, value in given.items():
            key, layer = f"attributes.{name}", owner(plain, name)
            if layer is None:
                known = [n for n in dir(plain.unwrapped) if _is_setting(plain.unwrapped, n)]
                advice = f"it is an argument of the environment, so set domain.kwargs.{name}"
                problem = advice if name in parameters else unknown("attribute", name, known)
                raise SettingError(key, problem)
            if name in recipe.kwargs:
                raise SettingError(key, f"is also given as domain.kwargs.{name}. Keep one of them")
            value = _converted(key, getattr(layer, name), value)
            if equal(value, getattr(layer, name)):
                continue
            changes[name] = value
            pinned = constructs(recipe.spec.entry_point) and layer is plain.unwrapped
            derives = _shadowed(layer, name) or (not pinned and name in _reads([layer], "__init__"))
            if derives and name not in parameters:
                raise SettingError(
                    key,
                    f"the constructor of {type(layer).__name__} derives other values from it, and "
                    "they would stay as they were. Give it as an argument in domain.kwargs, or "
                    f"register a class whose constructor derives them from self.{name}",
                )

    def changed(names: set[str]) -> Recipe:
        """A constructor may use its argument and not the attribute, so those are passed to it."""
        passed = {name: given[name] for name in sorted(names) if name in parameters}
        others = {name: changes[name] for name in sorted(names) if name not in parameters}
        return recipe._replace(kwargs=recipe.kwargs | passed, attributes=others)

    full = changed(set(changes))
    for name, value in changes.items():
        _check_effect(name, value, full, changed(changes.keys() - {name}), use_mask)
    return full


def _check_effect(name: str, value: Any, full: Recipe, without: Recipe, use_mask: bool) -> None:
    key = f"attributes.{name}"
    with full.make() as ours, without.make() as theirs:
        layer = owner(ours, name)
        if name in full.kwargs and not equal(getattr(layer, name), value):
            problem = "the constructor converts the argument of this name"
            raise SettingError(key, f"{problem}, so set domain.kwargs.{name} instead")
        differing = {name} | {
            each
            for new, old in zip(layers(ours), layers(theirs), strict=False)
            for each, held in vars(new).items()
            if each not in ("env", "spec") and not equal(held, vars(old).get(each))
        }
        used = _reads([*layers(ours)], "reset", "step") | {"observation_space", "action_space"}
        # The code may read it by a way that `_reads` does not follow, so a trial has the last word.
        trials = [trial(each, full.max_steps, use_mask) for each in (ours, theirs)]
        one, other = (published(each, full.max_steps) for each in (ours, theirs))
        same_table = one and other and all(map(equal, one[1:], other[1:]))
        if same_table or (not differing & used and all(map(eq, *trials))):
            problem = "would have no effect, because `reset` and `step` do not use it"
            raise SettingError(key, f"{problem}. See whether domain.kwargs offers the change")
    with full.make() as ours:
        ours.reset(seed=0)
        if not equal(getattr(owner(ours, name), name), value):
            raise SettingError(key, "would have no effect, because the environment overwrites it")


def _is_setting(environment: Any, name: str) -> bool:
    return name[0] != "_" and _kind(inspect.getattr_static(environment, name)) is not None


def _kind(value: Any) -> str | None:
    return next((kind for kind, classes in KINDS.items() if isinstance(value, classes)), None)


def _converted(key: str, old: Any, new: Any) -> Any:
    """`new` in the type of `old`. A dict changes only the entries that it names."""
    if old is not None and _kind(old) is None and not isinstance(new, type(old)):
        raise SettingError(key, f"holds a {type(old).__name__}, which a config cannot replace")
    if old is not None and _kind(old) != _kind(new):
        raise SettingError(key, f"should be {_kind(old)} like {reprlib.repr(old)}, not {new!r}")
    if isinstance(new, float) and np.isnan(new):
        raise SettingError(key, "should be a number, not nan")
    if isinstance(old, dict):
        keys, merged = {str(each): each for each in old}, old.copy()
        for name, value in new.items():
            if str(name) not in keys:
                raise SettingError(key, unknown("key", name, keys))
            merged[keys[str(name)]] = _converted(f"{key}.{name}", old[keys[str(name)]], value)
        return merged
    if isinstance(old, np.ndarray):
        return np.array(new, old.dtype if old.dtype.char in "efdc" else None)
    if isinstance(old, list | tuple):
        if old and all(isinstance(item, tuple) for item in old):  # a config has only lists
            new = [tuple(item) if isinstance(item, list) else item for item in new]
        return tuple(new) if isinstance(old, tuple) else list(new)
    return new


def equal(one: Any, other: Any) -> bool:
    """Whether two values of any type can be shown to be equal."""
    with suppress(Exception):
        if np.array_equal(one, other):
            return True
    with suppress(Exception):
        return pickle.dumps(one) == pickle.dumps(other)
    return False


def _shadowed(layer: Any, name: str) -> bool:
    """Whether a constructor has a local variable of this name, and does more than store it."""
    constructors = [vars(cls).get("__init__") for cls in type(layer).__mro__]
    for constructor in filter(inspect.isfunction, constructors):
        lines = dis.get_instructions(inspect.unwrap(constructor))
        loads = [x.argval for x in lines if any(w in x.opname for w in LOCAL_LOADS)]
        if sum(name in (each if isinstance(each, tuple) else [each]) for each in loads) > 1:
            return True
    return False


def _reads(objects: list[Any], *methods: str) -> set[str]:
    """The attributes that these methods read, themselves or through others, rendering apart."""
    classes = {cls for each in objects for cls in type(each).__mro__}
    waiting, seen, found = [*methods], set(methods), set()
    while waiting:
        name = waiting.pop()
        members = [vars(cls).get(name) for cls in classes]
        functions = [getattr(m, "fget", None) or getattr(m, "func", m) for m in members]
        codes = [inspect.unwrap(f).__code__ for f in functions if inspect.isfunction(f)]
        for code in codes:
            codes += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
            found |= {inner for inner in code.co_consts if isinstance(inner, str)}  # for getattr
            lines = [line for line in dis.get_instructions(code) if line.opname != "EXTENDED_ARG"]
            for before, line in pairwise(lines):
                # `Class.name` and `type(self).name` do not see an attribute of the instance.
                on_class = before.opname in ("LOAD_GLOBAL", "CALL") or before.argval == "__class__"
                if line.opname in ("LOAD_ATTR", "LOAD_METHOD") and not on_class:
                    found.add(line.argval)
            waiting += {each for each in code.co_names if each != "render"} - seen
            seen.update(code.co_names)
    return found
