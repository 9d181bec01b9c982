"""Hydra's command line: its flags, and its overrides with their sweeps."""

import argparse
import math
import shlex
from collections.abc import Iterable, Sequence
from itertools import islice, product
from typing import Any, NoReturn

from hydra._internal.utils import get_args_parser
from hydra.core.config_loader import ConfigLoader
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override, Quote, QuotedString
from hydra.errors import HydraException

from headstart.core.errors import HeadstartError, SettingError

Overrides = dict[str, Any]  # dotted key or group: value
Sweep = dict[str, list[Any]]  # the same, with every value that each takes

MAX_ARMS = 10_000
# These are free text, so they need no quotes even where Hydra's grammar would ask for them.
TEXT_KEYS = ("name", "output_dir", "plot_dir", "mapping.path")


def parse_flags(arguments: Sequence[str] | str) -> argparse.Namespace:
    def refuse(message: str) -> NoReturn:
        raise HeadstartError(f"{message}. See headstart --help")

    parser = get_args_parser()
    parser.error = refuse  # type: ignore[method-assign]
    words = shlex.split(arguments) if isinstance(arguments, str) else arguments
    return parser.parse_intermixed_args(words)


def quoted(text: str) -> str:
    return QuotedString(text=text, quote=Quote.single).with_quotes()


def parse_overrides(words: Iterable[str], loader: ConfigLoader | None = None) -> Sweep:
    """A later override of a key replaces an earlier one. A leading + makes no difference."""
    parser, sweep = OverridesParser.create(loader), {}
    for word in words:
        key, equals, text = word.partition("=")
        if not equals or key.startswith("~"):
            raise HeadstartError(f"'{word}' is neither a command nor an override like key=value")
        if key.lstrip("+") in TEXT_KEYS and text != "null" and text[:1] not in ("'", '"'):
            word = f"{key}={quoted(text)}"
        try:
            override = parser.parse_override(word)
            sweep[override.get_key_element().lstrip("+")] = _values(override)
        except HydraException as error:
            problem = str(error).splitlines()[0]
            raise SettingError(key, f"cannot read '{text}' ({problem}). Try quoting it") from None
    return sweep


def _values(override: Override) -> list[Any]:
    if not override.is_sweep_override():
        return [override.value()]
    if not override.is_discrete_sweep():
        raise SettingError(override.key_or_group, "a sweep needs a list or a range of values")
    values = list(islice(override.sweep_iterator(), MAX_ARMS + 1))
    if not values:
        raise SettingError(override.key_or_group, "the sweep has no values")
    return [Override._convert_value(value) for value in values]


def expand(sweep: Sweep) -> list[Overrides]:
    if math.prod(map(len, sweep.values())) > MAX_ARMS:
        raise HeadstartError(f"the sweep has more than {MAX_ARMS:,} arms, which is the limit")
    return [dict(zip(sweep, values, strict=True)) for values in product(*sweep.values())]


def as_word(key: str, value: Any) -> str:
    """An override again, for Hydra to read."""
    return f"{key}={Override._get_value_element_as_str(_quote(value))}"


def _quote(value: Any) -> Any:
    if isinstance(value, list):
        return [_quote(item) for item in value]
    if isinstance(value, dict):
        return {key: _quote(item) for key, item in value.items()}
    return QuotedString(text=value, quote=Quote.single) if isinstance(value, str) else value
