"""Hydra's command line: its flags, and its overrides with their sweeps."""

import argparse
import math
import re
import shlex
from collections.abc import Iterable, Sequence
from itertools import islice, product
from typing import Any, NamedTuple, NoReturn

from hydra.core.config_loader import ConfigLoader
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override, Quote, QuotedString
from hydra.errors import HydraException

from headstart.config.internals import get_args_parser, plain_value, value_text
from headstart.core.errors import HeadstartError, SettingError
from headstart.core.records import flatten

# By dotted key or group, in order. A key that is to be deleted starts with a tilde.
Overrides = dict[str, Any]
Sweep = dict[str, list[Any]]  # the same, with every value that each takes

MAX_ARMS = 10_000
# These are free text, so they need no quotes even where Hydra's grammar would ask for them.
TEXT_KEYS = ("name", "output_dir", "plot_dir", "mapping.path")
# Text that Hydra reads back as the same text without quotes.
PLAIN_TEXT = re.compile(r"(?!(?:true|false|null|inf|nan)$)[a-z_/][\w./-]*", re.I | re.ASCII)


def parse_flags(arguments: Sequence[str] | str) -> argparse.Namespace:
    def refuse(message: str) -> NoReturn:
        raise HeadstartError(f"{message}. See headstart --help")

    parser = get_args_parser()
    parser.error = refuse  # type: ignore[method-assign]
    words = shlex.split(arguments) if isinstance(arguments, str) else arguments
    return parser.parse_intermixed_args(words)


def quoted(text: str) -> str:
    return QuotedString(text=text, quote=Quote.single).with_quotes()


def root_of(key: str) -> str:
    """The group or the top-level key that an override belongs to."""
    return re.split(r"[.\[/@]", key.lstrip("+~"), maxsplit=1)[0]


def is_hydras(key: str) -> bool:
    return root_of(key) == "hydra"


def parse_overrides(words: Iterable[str], loader: ConfigLoader | None = None) -> Sweep:
    """Hydra's reading of the words. A plus is needed only where Hydra's own settings need it."""
    sweep: Sweep = {}
    for word in words:
        override = _parsed(word, loader)
        key, values = override.get_key_element(), _values(override)
        if not (is_hydras(key) or "/" in key or "@" in key):
            key = key.lstrip("+")
            if len(values) == 1 and isinstance(values[0], dict) and not override.is_delete():
                # Hydra merges a dictionary, which is to set each of its leaves.
                leaves = flatten(values[0], f"{key}.")
                sweep = merged(sweep, {inner: [value] for inner, value in leaves.items()})
                continue
        sweep = merged(sweep, {key: values})
    return sweep


def merged(earlier: Sweep, later: Sweep) -> Sweep:
    """A later override of a key replaces an earlier one, and undoes its deletion."""
    return {k: v for k, v in earlier.items() if not (k[0] == "~" and k[1:] in later)} | later


def _parsed(word: str, loader: ConfigLoader | None = None) -> Override:
    key, equals, text = word.partition("=")
    if not (equals or key.startswith("~")):
        raise HeadstartError(f"'{word}' is neither a command nor an override like key=value")
    if _is_free_text(key.lstrip("+"), text):
        word = f"{key}={quoted(text)}"
    try:
        return OverridesParser.create(loader).parse_overrides([word])[0]
    except HydraException as error:
        problem = str(error).splitlines()[0]
        raise SettingError(key, f"cannot read '{text}' ({problem}). Try quoting it") from None


class Interval(NamedTuple):
    low: float  # both ends are of type int if only whole numbers are wanted
    high: float
    log: bool


def parse_interval(word: str) -> Interval | None:
    """The interval in `key=interval(a,b)`, which `int(...)` or `tag(log,...)` may surround."""
    override = _parsed(word)
    sweep: Any = override.value() if override.is_interval_sweep() else None
    return sweep and Interval(sweep.start, sweep.end, "log" in sweep.tags)


def _values(override: Override) -> list[Any]:
    if not override.is_sweep_override():
        return [override.value()]
    if not override.is_discrete_sweep():
        raise SettingError(override.key_or_group, "a sweep needs a list or a range of values")
    values = list(islice(override.sweep_iterator(), MAX_ARMS + 1))
    if not values:
        raise SettingError(override.key_or_group, "the sweep has no values")
    return [plain_value(value) for value in values]


def expand(sweep: Sweep) -> list[Overrides]:
    if math.prod(map(len, sweep.values())) > MAX_ARMS:
        raise HeadstartError(f"the sweep has more than {MAX_ARMS:,} arms, which is the limit")
    return [dict(zip(sweep, values, strict=True)) for values in product(*sweep.values())]


def as_word(key: str, value: Any) -> str:
    """An override again, for Hydra to read."""
    if key.startswith("~") and value is None:
        return key
    return f"{key}={str(value).lower() if type(value) is bool else value_text(_quote(value))}"


def shell_words(overrides: Overrides) -> str:
    """Overrides for the `headstart` command, quoted for a shell."""
    return shlex.join(
        f"{key}={value}" if _is_free_text(key, value) else as_word(key, value)
        for key, value in overrides.items()
    )


def _is_free_text(key: str, text: Any) -> bool:
    return key in TEXT_KEYS and isinstance(text, str) and text != "null" and text[:1] not in "'\""


def _quote(value: Any) -> Any:
    if isinstance(value, list):
        return [_quote(item) for item in value]
    if isinstance(value, dict):
        return {key: _quote(item) for key, item in value.items()}
    if isinstance(value, str) and not PLAIN_TEXT.fullmatch(value):
        return QuotedString(text=value, quote=Quote.single)
    return value
