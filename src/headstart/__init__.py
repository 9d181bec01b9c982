"""Reproducible studies of transfer in reinforcement learning.

The names below are imported on first use, so that `headstart --help` loads no numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from headstart.approximators.base import ValueFunction as ValueFunction
    from headstart.commands.check import check as check
    from headstart.commands.run import run as run
    from headstart.commands.similarity import similarity as similarity
    from headstart.commands.tune.command import tune as tune
    from headstart.core.compile.compiler import Component as Component
    from headstart.core.compile.compiler import jit as jit
    from headstart.core.errors import HeadstartError as HeadstartError
    from headstart.core.errors import SettingError as SettingError
    from headstart.core.mapping import Mapping as Mapping
    from headstart.core.mapping import View as View
    from headstart.core.random import Random as Random
    from headstart.core.records import Array as Array
    from headstart.core.records import Count as Count
    from headstart.core.records import Positive as Positive
    from headstart.core.records import Probability as Probability
    from headstart.core.task import Task as Task
    from headstart.core.task import Variable as Variable
    from headstart.interop.agents.base import GymnasiumAgent as GymnasiumAgent
    from headstart.interop.gymnasium.environments import (
        register_environments as register_environments,
    )
    from headstart.interop.logs.frames import from_curves as from_curves
    from headstart.learners.prior import Prior as Prior
    from headstart.mappings.context import Context as Context
    from headstart.mappings.context import MappingFinder as MappingFinder
    from headstart.mappings.relevance import k_relevance as k_relevance
    from headstart.study.report import load as load
    from headstart.transfer.base import TransferMethod as TransferMethod
    from headstart.transfer.base import source_values as source_values
    from headstart.transfer.potentials.selectors import Decision as Decision
    from headstart.transfer.potentials.selectors import FeatureSelector as FeatureSelector
    from headstart.transfer.potentials.targets import PotentialTarget as PotentialTarget

_HOMES = {
    "Array": "headstart.core.records",
    "Component": "headstart.core.compile.compiler",
    "Context": "headstart.mappings.context",
    "Count": "headstart.core.records",
    "Decision": "headstart.transfer.potentials.selectors",
    "FeatureSelector": "headstart.transfer.potentials.selectors",
    "GymnasiumAgent": "headstart.interop.agents.base",
    "HeadstartError": "headstart.core.errors",
    "Mapping": "headstart.core.mapping",
    "MappingFinder": "headstart.mappings.context",
    "Positive": "headstart.core.records",
    "PotentialTarget": "headstart.transfer.potentials.targets",
    "Prior": "headstart.learners.prior",
    "Probability": "headstart.core.records",
    "Random": "headstart.core.random",
    "SettingError": "headstart.core.errors",
    "Task": "headstart.core.task",
    "TransferMethod": "headstart.transfer.base",
    "ValueFunction": "headstart.approximators.base",
    "Variable": "headstart.core.task",
    "View": "headstart.core.mapping",
    "check": "headstart.commands.check",
    "from_curves": "headstart.interop.logs.frames",
    "jit": "headstart.core.compile.compiler",
    "k_relevance": "headstart.mappings.relevance",
    "load": "headstart.study.report",
    "register_environments": "headstart.interop.gymnasium.environments",
    "run": "headstart.commands.run",
    "similarity": "headstart.commands.similarity",
    "source_values": "headstart.transfer.base",
    "tune": "headstart.commands.tune.command",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'headstart' has no attribute '{name}'")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return list(_HOMES)
