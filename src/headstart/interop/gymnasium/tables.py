"""The transition table of an environment, where it is certain to be the whole environment.

No trial can show that: a wrapper may change one rare reward. So a table is used only if the code
that runs is Gymnasium's own code for reading that table, with nothing around it.
"""

import inspect
from typing import Any, NamedTuple

import numpy as np

from headstart.core.model import ROUNDING, Outcome
from headstart.core.records import Array
from headstart.interop.gymnasium.making import gymnasium, layers

TABULAR = {
    "gymnasium.envs.toy_text.frozen_lake": "FrozenLakeEnv",
    "gymnasium.envs.toy_text.cliffwalking": "CliffWalkingEnv",
    "gymnasium.envs.toy_text.taxi": "TaxiEnv",
}
METHODS = ("reset", "step", "action_mask", "encode", "decode")


class Published(NamedTuple):
    outcomes: list[list[list[Outcome]]]
    start: Array
    arrays: Array  # (4, states, actions, branches), with the probabilities accumulated
    masks: Array  # (states, actions): whether each is allowed


def published(environment: Any, max_steps: int | None) -> Published | None:
    """The environment's table, or None if it might do anything that the table does not say."""
    *wrappers, inner = layers(environment)
    if not (_reads_its_table(inner) and all(_changes_nothing(w, max_steps) for w in wrappers)):
        return None
    try:
        n, actions = len(inner.P), len(inner.P[0])
        outcomes = [[list(inner.P[s][a]) for a in range(actions)] for s in range(n)]
        start = np.array(inner.initial_state_distrib, float)
        counts = np.array([[len(each) for each in row] for row in outcomes])
        used = np.arange(counts.max()) < counts[..., None]
        table = np.zeros((*used.shape, 4))
        table[used] = [outcome for row in outcomes for each in row for outcome in each]
    except (LookupError, TypeError, ValueError):
        return None
    arrays = np.ascontiguousarray(np.moveaxis(table, -1, 0))
    chances, successors, rewards, _ = arrays
    discrete = gymnasium.spaces.Discrete
    if not (
        (environment.observation_space, environment.action_space)
        == (discrete(n), discrete(actions))
        and start.shape == (n,)
        and all(
            p.min() >= 0 and abs(p.sum(axis=-1) - 1).max() <= ROUNDING for p in (start, chances)
        )
        and np.isin(successors, np.arange(n)).all()
        and np.isfinite(rewards).all()
    ):
        return None
    chances[:] = chances.cumsum(axis=-1)
    chances[np.arange(counts.max()) >= counts[..., None] - 1] = 1.0  # never pick the padding
    masks = np.ones((n, actions), np.uint8)
    if any(cls.__name__ == "TaxiEnv" for cls in type(inner).__mro__):
        masks[:] = [inner.action_mask(s) for s in range(n)]
    return Published(outcomes, start, arrays, masks)


def _reads_its_table(inner: Any) -> bool:
    classes = type(inner).__mro__
    base = next((cls for cls in classes if TABULAR.get(cls.__module__) == cls.__name__), None)
    if base is None or inner.render_mode or getattr(inner, "fickle_passenger", False):
        return False
    # A subclass may build another table, but a property or a hook could change it on the way.
    members = [m for cls in classes if cls not in base.__mro__ for m in vars(cls).items()]
    return (
        all(_unchanged(inner, name, base) for name in METHODS if hasattr(base, name))
        and not any(inspect.isdatadescriptor(m) and name[:2] != "__" for name, m in members)
        and not any(name in ("__getattribute__", "__setattr__") for name, _ in members)
        and type(inner.P) is dict
        and all(type(row) is dict for row in inner.P.values())
    )


def _changes_nothing(wrapper: Any, max_steps: int | None) -> bool:
    cls, known = type(wrapper), gymnasium.wrappers
    if cls is known.TimeLimit:
        harmless = max_steps is not None and wrapper._max_episode_steps >= max_steps
    else:
        harmless = cls in (known.OrderEnforcing, known.PassiveEnvChecker)
    return harmless and _unchanged(wrapper, "reset", cls) and _unchanged(wrapper, "step", cls)


def _unchanged(instance: Any, name: str, cls: type) -> bool:
    """Whether a method is the one in the source of `cls`: not overridden, and not patched."""
    code = getattr(inspect.getattr_static(instance, name), "__code__", None)
    if code is None or name in vars(instance):
        return False
    return (code.co_filename, code.co_qualname) == (inspect.getfile(cls), f"{cls.__name__}.{name}")
