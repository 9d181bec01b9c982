"""Reproducible studies of transfer in reinforcement learning.

The names below are imported on first use, so that `headstart --help` loads no numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from headstart.core.errors import HeadstartError as HeadstartError
    from headstart.mappings.relevance import k_relevance as k_relevance
    from headstart.study.report import load as load
    from headstart.study.run import run as run

_HOMES = {
    "HeadstartError": "headstart.core.errors",
    "k_relevance": "headstart.mappings.relevance",
    "load": "headstart.study.report",
    "run": "headstart.study.run",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'headstart' has no attribute '{name}'")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return list(_HOMES)
