"""Records: keyword-only dataclasses that check their arguments and can describe themselves.

A field that the constructor takes is a setting. It is checked against its annotation, a config
file can set it, and it is part of the key under which results are stored. A field declared with
`field(init=False)` is working state.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import MISSING, dataclass, field, fields
from functools import cache, wraps
from typing import Annotated, Any, dataclass_transform, get_type_hints

import numpy as np
from pydantic import ConfigDict, Field, TypeAdapter, ValidationError
from pydantic_core import core_schema

from headstart.core.errors import SettingError, unknown
from headstart.core.fingerprint import hold, remember, value_digest
from headstart.core.reads import refresh

Array = np.ndarray
Table = dict[str, Array]  # columns of equal length, by name
Outcome = dict[str, Table]  # all that one replicate leaves behind

Probability = Annotated[float, Field(ge=0, le=1)]
Positive = Annotated[float, Field(gt=0)]
NonNegative = Annotated[float, Field(ge=0)]
Count = Annotated[int, Field(ge=1, le=2**60)]
Natural = Annotated[int, Field(ge=0, le=2**60)]

RULES = ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False, coerce_numbers_to_str=True)

RECORDS: dict[str, type["Record"]] = {}  # every class defined so far, by its dotted name


@dataclass_transform(kw_only_default=True, eq_default=False, field_specifiers=(field,))
class Record:
    """The base of tasks, learners, methods and all else that has settings."""

    def __init_subclass__(cls) -> None:
        # `discount = 0.9` in a subclass sets the default. A dataclass would ignore it in silence.
        for inherited in getattr(cls, "__dataclass_fields__", {}).values():
            if inherited.init and inherited.name in vars(cls):
                cls.__annotations__.setdefault(inherited.name, inherited.type)
        dataclass(kw_only=True, eq=False)(cls)
        cls.__init__ = _checking(cls, cls.__init__)  # type: ignore[method-assign]
        RECORDS[dotted_name(cls)] = cls
        remember(cls.__module__, cls)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any:
        return core_schema.is_instance_schema(cls)


def dotted_name(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"


@cache
def annotations(cls: type) -> dict[str, Any]:
    """The annotation of every field, settings and working state alike."""
    hints = get_type_hints(cls, include_extras=True)
    return {f.name: hints[f.name] for f in fields(cls)}


def settings(record: Any) -> dict[str, Any]:
    cls: type = type(record)
    return {name: getattr(record, name) for name in _validators(cls)}


def describe(value: Any) -> Any:
    """The classes and settings of a record and its parts, as plain data."""
    if isinstance(value, Record):
        return {"class": dotted_name(type(value))} | describe(settings(value))
    if isinstance(value, dict):
        return {name: describe(value[name]) for name in sorted(value)}
    if isinstance(value, tuple | list):
        return [describe(item) for item in value]
    if callable(value):  # its `repr` holds an address, which differs in every process
        return value_digest(value)
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def identity(*values: Any) -> str:
    """A hash of records' settings, of the code that gives them meaning, and of files they name."""
    return value_digest(*values)


def parts(value: Any) -> Iterator[Record]:
    """Every record in a value, and in those records' settings."""
    for leaf in _leaves(value):
        if isinstance(leaf, Record):
            yield leaf
            yield from parts(settings(leaf))


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, dict | tuple | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _leaves(item)
    else:
        yield value


def flatten(tree: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """The leaves of nested dictionaries, by dotted key."""
    leaves: dict[str, Any] = {}
    for key, value in tree.items():
        nested = isinstance(value, dict) and value
        leaves |= flatten(value, f"{prefix}{key}.") if nested else {f"{prefix}{key}": value}
    return leaves


def stack(tables: Sequence[Table]) -> Table:
    """The rows of several tables with the same columns."""
    return {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}


@cache
def _validators(cls: type) -> dict[str, Callable[[Any], Any]]:
    hints = annotations(cls)
    return {f.name: _validator(hints[f.name]) for f in fields(cls) if f.init}


@cache
def _validator(hint: Any) -> Callable[[Any], Any]:
    if isinstance(hint, type) and issubclass(hint, Record):
        hint = Annotated[Any, hint]  # pydantic takes no rules for a bare dataclass
    return TypeAdapter(hint, config=RULES).validator.validate_python


def _checking(cls: type, init: Callable[..., None]) -> Callable[..., None]:
    required = {f.name for f in fields(cls) if f.init and f.default is f.default_factory is MISSING}

    @wraps(init)
    def checking_init(self: Record, **given: Any) -> None:
        given.pop("usual", None)  # an option's usual values for other parts, which Hydra passes on
        validators = _validators(cls)
        for name, value in given.items():
            try:
                given[name] = validators[name](value)
            except KeyError:
                raise SettingError(name, unknown("key", name, validators)) from None
            except ValidationError as error:
                problem = error.errors()[0]["msg"].removeprefix("Input ")
                raise SettingError(name, f"{problem}, not {value!r}") from None
            if type(value) is bool and given[name] is not value:
                raise SettingError(name, f"should be a number, not {value!r}")
        if not given.keys() >= required:
            raise SettingError(min(required - given.keys()), "needs a value")
        if reach := hold(cls):
            refresh(reach)
        init(self, **given)

    return checking_init
