"""Finding an environment by its id, and making it with attributes and wrappers."""

import reprlib
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from copy import deepcopy
from dataclasses import replace
from functools import partial
from importlib import import_module
from inspect import isdatadescriptor, signature
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from headstart.core.errors import SettingError, explain, require
from headstart.core.fingerprint import file_digest, value_digest
from headstart.core.records import describe

gymnasium = require("gymnasium", "gymnasium")


def load(name: str) -> Any:
    """The object called `module.name` or `module:name`. The module may be in the working folder."""
    if (folder := str(Path.cwd())) not in sys.path:
        sys.path.append(folder)  # last, so that it hides no installed package
    return resolve_name(name)


def specification(name: str) -> Any:
    """The registration that `gymnasium.make(name)` would use, with its entry point imported."""
    registration = import_module("gymnasium.envs.registration")
    module, _, name = name.rpartition(":")
    try:
        if module:
            load(f"{module}:")
        namespace, stem, version = registration.parse_env_id(name)
        if version is None:
            version = registration.find_highest_version(namespace, stem)
        spec = gymnasium.spec(registration.get_env_id(namespace, stem, version))
        creator = spec.entry_point
        return replace(spec, entry_point=load(creator) if isinstance(creator, str) else creator)
    except gymnasium.error.Error as error:
        raise SettingError("id", str(error)) from None
    except Exception as error:
        raise SettingError("id", explain(error)) from None


def wrapper(entry: Any) -> partial[Any]:
    """An entry of `wrappers`: a name, or `{call: name, ...}` with the wrapper's arguments."""
    arguments = dict(entry) if isinstance(entry, dict) else {"call": entry}
    name = arguments.pop("call", None) or arguments.pop("_target_", None)
    if not (isinstance(name, str) or callable(name)):
        raise SettingError("wrappers", f"each should be a name or {{call: name, ...}}, not {entry}")
    try:
        if isinstance(name, str):
            name = load(name if {*name} & {*".:"} else f"gymnasium.wrappers:{name}")
        return partial(name, **arguments)
    except Exception as error:
        raise SettingError("wrappers", explain(error)) from None


def layers(environment: Any) -> Iterator[Any]:
    """The wrappers from the outside in, and last the environment itself."""
    while isinstance(environment, gymnasium.Wrapper):
        yield environment
        environment = environment.env
    yield environment


def owner(environment: Any, attribute: str) -> Any:
    """The innermost layer that has the attribute, or None."""
    return next((x for x in [*layers(environment)][::-1] if hasattr(x, attribute)), None)


class Recipe(NamedTuple):
    """All that it takes to make one environment."""

    spec: Any
    kwargs: dict[str, Any]
    max_steps: int | None
    attributes: dict[str, Any]
    wrappers: tuple[partial[Any], ...]

    def code(self) -> list[Any]:
        """All that decides what is made, apart from the domain's own settings."""
        creator = self.spec.entry_point
        # An entry point may make another registered environment, and may itself be patched.
        texts = getattr(getattr(creator, "__code__", None), "co_consts", ())
        inner = [specification(text) for text in texts if text in gymnasium.registry]
        methods = [getattr(creator, name, None) for name in ("__init__", "reset", "step")]
        arguments = (self.spec.kwargs | self.kwargs).values()
        files = [file_digest(each) for each in arguments if isinstance(each, str | Path)]
        registered = [_registered(spec) for spec in (self.spec, *inner)]
        return [gymnasium, registered, methods * constructs(creator), files, self.wrappers]

    def essence(self) -> str:
        """A hash that is equal for recipes of one environment, even if one spells out defaults."""
        spec = self.spec
        defaults = {name: p.default for name, p in signature(spec.entry_point).parameters.items()}
        values = describe([defaults | spec.kwargs | self.kwargs, self.attributes])
        return value_digest(spec.entry_point, values, spec.additional_wrappers, self.wrappers)

    def make(self) -> Any:
        """A new environment, which the caller must close."""
        kwargs, attributes = deepcopy((self.kwargs, self.attributes))  # it may write into them
        spec = replace(self.spec, order_enforce=False, disable_env_checker=True)
        if attributes and constructs(spec.entry_point):
            spec.entry_point = _pinning(spec.entry_point, attributes)
        # The loop keeps the time limit. Only a wrapper can need to see it as well.
        limit = self.max_steps if spec.additional_wrappers or self.wrappers else None
        try:
            environment = gymnasium.make(spec, max_episode_steps=limit or -1, **kwargs)
        except Exception as error:
            key = "attributes" if attributes else "kwargs" if kwargs else "id"
            problem = explain(error.__cause__ or error)
            if kwargs and isinstance(error, TypeError):
                problem += "\nAn attribute that is not an argument goes in domain.attributes"
                problem += ", or domain.vary.attributes"
            raise SettingError(key, problem) from None
        with ExitStack() as on_failure:
            on_failure.callback(lambda: environment.close())
            if self.max_steps not in (None, spec.max_episode_steps):
                for layer in layers(environment):  # an entry point may bring a limit of its own
                    if isinstance(layer, gymnasium.wrappers.TimeLimit):
                        layer._max_episode_steps = self.max_steps
            for name, value in attributes.items():
                _step(f"attributes.{name}", setattr, owner(environment, name), name, value)
            for wrap in self.wrappers:
                wrapped = _step("wrappers", wrap.func, environment, **deepcopy(wrap.keywords))
                if not isinstance(wrapped, gymnasium.Env):
                    problem = f"should return an environment, not {reprlib.repr(wrapped)}"
                    raise SettingError("wrappers", f"{wrap.func} {problem}")
                environment = wrapped
            on_failure.pop_all()
        return environment


def _registered(spec: Any) -> list[Any]:
    wrappers = [(_step("id", load, w.entry_point), w.kwargs) for w in spec.additional_wrappers]
    return [spec.id, spec.entry_point, spec.kwargs, spec.max_episode_steps, wrappers]


def _step(key: str, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
    try:
        return function(*arguments, **keywords)
    except Exception as error:
        raise SettingError(key, explain(error)) from None


def constructs(creator: Any) -> bool:
    """Whether an entry point is the environment's own class, and not a function or a wrapper."""
    return isinstance(creator, type) and not issubclass(creator, gymnasium.Wrapper)


def _pinning(cls: Any, attributes: dict[str, Any]) -> Any:
    """Constructs `cls` with the attributes held at their values, so that what the constructor
    derives from them, such as CartPole's `total_mass`, is derived from the new values."""

    def assign(self: Any, name: str, value: Any) -> None:
        cls.__setattr__(self, name, deepcopy(attributes[name]) if name in attributes else value)

    def create(**kwargs: Any) -> Any:
        environment = pinned(**kwargs)
        environment.__class__ = cls
        return environment

    constants = {
        name: value
        for name, value in attributes.items()
        if hasattr(cls, name) and not isdatadescriptor(getattr(cls, name))
    }
    pinned = type(cls)(cls.__name__, (cls,), constants | {"__setattr__": assign})
    return create
