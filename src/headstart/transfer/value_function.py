"""Value function transfer (Taylor, Stone & Liu 2007): learning starts from the source's weights.

    w_target[i, a] = scale · w_source[χ_X(i), χ_A(a)]

for each variable i and action a. `headstart.transfer.weights` has the rule for each approximator.
A table has no weights apart from its values, so it takes the mapped values.
"""

from functools import partial
from typing import Any, Literal

import numpy as np

from headstart.approximators.base import Approximator, Trainable
from headstart.approximators.linear import Linear
from headstart.approximators.network import Network, Networks
from headstart.approximators.rbf import Rbf
from headstart.approximators.table import Table
from headstart.approximators.tiles import Tiles, tile_width
from headstart.core.errors import SettingError
from headstart.core.mapping import UNMAPPED, Mapping
from headstart.core.records import Positive, settings
from headstart.core.task import Variable
from headstart.learners.prior import Prior, initialising
from headstart.mappings.context import Context, Source
from headstart.mappings.given import Given
from headstart.transfer.base import TransferMethod, source_values
from headstart.transfer.weights import add_to_table, copy_networks, mean_weights

INSTEAD = "Use transfer_method=q_reuse, which has no such limit"


class ValueFunctionTransfer(TransferMethod):
    scale: Positive = 1.0  # of the values; use less than 1 if the target's returns are lower
    # What becomes of tiles and RBFs that are unmapped, or that the source never visited.
    fill: Literal["mean", "zero"] = "mean"

    shares = ("approximator",)
    sets_values = True

    def check(self, context: Context) -> None:
        super().check(context)
        if isinstance(context.approximator, Table):
            return
        if not isinstance(context.approximator, Tiles | Rbf | Network):
            problem = f"value_function cannot copy into {type(context.approximator).__name__}"
            raise SettingError("approximator", f"{problem}. {INSTEAD}")
        if isinstance(context.approximator, Network) and len(context.sources) > 1:
            raise SettingError("source", f"networks can be copied from one source only. {INSTEAD}")
        for source in context.sources:
            source.require(["weights"], type(self).__name__)
            check_settings(context.approximator, source.approximator)
        if isinstance(context.finder, Given):  # a learned mapping is checked once it is found
            for source, mapping in zip(context.sources, context.mappings, strict=True):
                check_links(context, source, mapping)

    def prior(self, context: Context) -> Prior:
        if isinstance(context.approximator, Table):
            return initialising(partial(add_to_table, source_values(context), self.scale))
        sources = []
        for source, mapping in context.used_sources():
            check_links(context, source, mapping)
            sources.append((own_weights(source), mapping))
        return initialising(partial(self.inherit, sources))

    def inherit(self, sources: list[tuple[Any, Mapping]], function: Trainable) -> None:
        if isinstance(function, Networks):
            for source, mapping in sources:
                copy_networks(function, source, mapping)
            for outputs in function.layers[2:]:
                outputs *= self.scale
            return
        assert isinstance(function, Linear)
        function.weights[:] = self.scale * mean_weights(function, sources)
        for weights in function.weights:
            if self.fill == "mean" and weights.any():
                weights[weights == 0] = weights[weights != 0].mean()


def own_weights(source: Source) -> Linear | Networks:
    """The source's weights. A user's method may withhold them without declaring it."""
    solution = source.experience.solution
    if isinstance(solution, Linear | Networks):
        variables = getattr(getattr(solution, "features", solution), "variables", ())
        if (len(variables), solution.actions) == (len(source.task.names), len(source.task.actions)):
            return solution
    raise SettingError(
        "source.transfer_method",
        f"{type(source.method).__name__} keeps part of the source's values outside its weights, "
        "and value_function copies only weights. Set it to none or value_function",
    )


def check_settings(ours: Approximator, theirs: Approximator) -> None:
    if type(ours) is not type(theirs):
        problem = f"weights cannot be copied from {type(theirs).__name__} to {type(ours).__name__}"
        raise SettingError("source.approximator", f"{problem}. {INSTEAD}")
    target, source = settings(ours), settings(theirs)
    for name in ("joint", "tilings", "centres", "sigma"):
        if target.get(name) != source.get(name):
            problem = f"must equal the target's {target[name]} for weights to line up"
            raise SettingError(f"source.approximator.{name}", f"{problem}, not {source[name]}")
    if source.get("hidden", 0) > target.get("hidden", 0):
        problem = f"{source['hidden']} units do not fit into the target's {target['hidden']}"
        raise SettingError("source.approximator.hidden", problem)


def check_links(context: Context, source: Source, mapping: Mapping) -> None:
    """Refuse a mapping that would put a weight where it means something else."""
    if isinstance(context.approximator, Network):
        for a, action in enumerate(context.task.actions):
            if mapping.actions[:, a].any(axis=0).sum() > 1:
                problem = f"'{action}' maps to several actions, but can copy only one network"
                raise SettingError("mapping", f"{problem}. {INSTEAD}")
        return
    targets, sources = context.task.variables, source.task.variables
    for view, j in np.argwhere(mapping.variables != UNMAPPED):
        ours, theirs = targets[mapping.variables[view, j]], sources[j]
        here, there = cuts(ours, context.approximator), cuts(theirs, source.approximator)
        if here != there:
            raise SettingError(
                "approximator",
                f"the weights would not line up: the target's '{ours.name}' has {here}, but the "
                f"source's '{theirs.name}' has {there}. {INSTEAD}",
            )


def cuts(variable: Variable, approximator: Approximator) -> str:
    """How a variable is divided, to nine digits."""
    assert isinstance(approximator, Tiles | Rbf)
    width = tile_width(variable, approximator.tiles)
    kind = "discrete values" if variable.discrete else f"tiles of width {width:.9g}"
    return f"{kind} from {variable.low:.9g}"
