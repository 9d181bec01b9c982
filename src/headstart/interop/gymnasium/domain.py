"""Any Gymnasium environment with discrete actions, as a domain.

The compiled loop calls into Python for each step. An environment that publishes its transition
table, as `P` and `initial_state_distrib`, is played from that table instead.
"""

import json
import math
from collections.abc import Sequence
from dataclasses import field, replace
from functools import cache, lru_cache
from importlib import import_module
from pkgutil import resolve_name
from typing import Any, NamedTuple

import numpy as np

from headstart.core.compile.compiler import Buffer, Constant, interpreted
from headstart.core.errors import SettingError, explain, require
from headstart.core.fingerprint import digest, fingerprint, remember
from headstart.core.model import Model, Outcome
from headstart.core.random import Random
from headstart.core.records import Array, Count, Probability, settings
from headstart.core.task import Task, Variable

REWARD, TERMINATED, CUT, OBSERVATION = range(4)  # the places in `latest`
TRIAL_STEPS = 1000  # for which an environment must follow its table before the table is trusted


class Published(NamedTuple):
    """An environment's transition table, and the same as arrays."""

    outcomes: list[list[list[Outcome]]]
    start: Array
    arrays: Array  # (4, states, actions, branches), with the probabilities accumulated


class Facts(NamedTuple):
    observations: Any
    actions: Any
    table: Published | None


class Gymnasium(Task):
    """`sample` draws the arguments in `vary`, and gives the tabulated form where there is one."""

    id: str
    kwargs: dict[str, Any] = field(default_factory=dict)  # for gymnasium.make
    vary: dict[str, Any] = field(default_factory=dict)  # see `draw`
    bounds: dict[str, tuple[float, float]] = field(default_factory=dict)
    shape: tuple[Count, ...] | None = None  # splits a Discrete observation into several variables
    variable_names: tuple[str, ...] | None = None
    action_names: tuple[str, ...] | None = None
    use_table: bool = True
    discount: Probability = 0.99
    version: str = ""  # filled in, so that results are keyed by the environment's code too
    latest: Buffer = field(init=False)  # what the environment last returned
    low: Buffer = field(init=False)  # observations are clipped to these
    high: Buffer = field(init=False)

    holds_gil = True

    def __post_init__(self) -> None:
        spec = specification(self.id)
        self.version = digest(code_version(self.id, spec), spec.kwargs, spec.additional_wrappers)
        self.max_steps = self.max_steps or spec.max_episode_steps
        for name in self.vary.keys() & self.kwargs.keys():
            raise SettingError(f"vary.{name}", "is also fixed in kwargs")
        if "max_episode_steps" in self.kwargs | self.vary:
            raise SettingError("kwargs.max_episode_steps", "is set as domain.max_steps")
        # Imported late, since it needs Gymnasium. A distribution is known by one of its tasks.
        from headstart.interop.gymnasium import spaces

        self.arguments = self.kwargs | self.drawn(Random())
        self.facts = examine(self.id, json.dumps(self.arguments, sort_keys=True), self.version)
        ranges = list(spaces.ranges(self.facts.observations))
        if self.shape is not None:
            if ranges != [(0, math.prod(self.shape) - 1, True)]:
                problem = f"should multiply to the n of Discrete(n), not {self.facts.observations}"
                raise SettingError("shape", problem)
            ranges = [(0, n - 1, True) for n in self.shape]
        self.declared = spaces.variables(ranges, self.variable_names, self.bounds)
        limits = [(v.low, v.high) if self.bounds else (-np.inf, np.inf) for v in self.declared]
        self.low, self.high = np.transpose(limits).copy()
        self.latest = np.zeros(OBSERVATION + len(self.declared))
        self.moves, self.numbers = spaces.actions(self.facts.actions), spaces.numbers
        usual = [f"a{i}" for i in range(len(self.moves))]
        self.labels = spaces.named("action_names", self.action_names, usual)
        self.environment: Any = None  # made on first use, so that each copy has its own

    @property
    def variables(self) -> tuple[Variable, ...]:
        return self.declared

    @property
    def actions(self) -> tuple[str, ...]:
        return self.labels

    def drawn(self, rng: Random) -> dict[str, Any]:
        return {name: draw(name, self.vary[name], rng) for name in sorted(self.vary)}

    def sample(self, rng: Random) -> "Gymnasium":
        task = replace(self, kwargs=self.kwargs | self.drawn(rng), vary={})
        return Tabulated(**settings(task)) if task.use_table and task.facts.table else task

    def seen(self, observation: Any) -> Sequence[Any]:
        if self.shape is not None:
            return np.unravel_index(observation, self.shape)
        return self.numbers(self.facts.observations, observation)

    @interpreted
    def restart(self, seed: int) -> None:
        if self.environment is None:
            self.environment = make(self.id, self.arguments)
        self.latest[:] = 0.0, False, False, *self.seen(self.environment.reset(seed=seed)[0])

    @interpreted
    def take(self, action: int) -> None:
        observation, reward, terminated, cut, _ = self.environment.step(self.moves[action])
        self.latest[:] = float(reward), bool(terminated), bool(cut), *self.seen(observation)

    def show(self, state: Array) -> None:
        for d in range(len(state)):
            state[d] = min(max(self.latest[OBSERVATION + d], self.low[d]), self.high[d])

    def reset(self, state: Array, rng: Random) -> None:
        self.restart(rng.bits() >> 33)
        self.show(state)

    def step(self, state: Array, action: int, rng: Random) -> tuple[float, bool]:
        self.take(action)
        self.show(state)
        return float(self.latest[REWARD]), bool(self.latest[TERMINATED])

    def truncated(self) -> bool:
        return bool(self.latest[CUT])


class Tabulated(Gymnasium):
    """An environment played from its transition table."""

    at: int = field(init=False, default=0)
    dimensions: Constant[int] = field(init=False)
    choices: int = field(init=False)
    branches: int = field(init=False)
    states: Buffer = field(init=False)
    starts: Array = field(init=False)
    start_below: Array = field(init=False)  # a uniform number below this picks that start
    below: Buffer = field(init=False)  # the same, for an outcome
    successors: Buffer = field(init=False)
    rewards: Buffer = field(init=False)
    ends: Buffer = field(init=False)

    holds_gil = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.facts.table is None:
            raise SettingError("id", "publishes no transition table")
        self.table = self.facts.table
        _, n, self.choices, self.branches = self.table.arrays.shape
        self.dimensions = len(self.variables)
        states = np.clip([self.seen(s) for s in range(n)], self.low, self.high)
        self.states = states.astype(np.int64).ravel()
        self.starts = np.flatnonzero(self.table.start)
        self.start_below = self.table.start[self.starts].cumsum()
        self.below, successors, self.rewards, ends = self.table.arrays.reshape(4, -1)
        self.successors, self.ends = successors.astype(np.int64), ends.astype(np.uint8)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Tabulated":
        """Only numbers ever change, so copies can share the table."""
        copy = object.__new__(type(self))
        vars(copy).update(vars(self))
        return copy

    def model(self) -> Model:
        states = self.states.reshape(-1, self.dimensions)
        return Model.from_outcomes(states, self.table.start, self.table.outcomes, self.discount)

    def move(self, state: Array, to: int) -> None:
        self.at = to
        for d in range(self.dimensions):
            state[d] = self.states[to * self.dimensions + d]

    def reset(self, state: Array, rng: Random) -> None:
        self.move(state, self.starts[np.searchsorted(self.start_below[:-1], rng.random(), "right")])

    def step(self, state: Array, action: int, rng: Random) -> tuple[float, bool]:
        first, luck = (self.at * self.choices + action) * self.branches, rng.random()
        outcome = first
        for k in range(self.branches - 1):
            outcome += luck >= self.below[first + k]
        self.move(state, self.successors[outcome])
        return self.rewards[outcome], self.ends[outcome] != 0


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
                value = resolve_name(function)(**arguments, seed=rng.bits() >> 33)
                return value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    except Exception as error:
        raise SettingError(f"vary.{name}", explain(error)) from None
    forms = "a list to choose from, {low: 0.1, high: 0.9} or {call: module.function, ...}"
    raise SettingError(f"vary.{name}", f"should be {forms}, not {rule}")


def specification(name: str) -> Any:
    gymnasium = require("gymnasium", "gymnasium")
    module, _, name = name.rpartition(":")
    try:
        if module:
            import_module(module)
        return gymnasium.spec(name)
    except (gymnasium.error.Error, ImportError) as error:
        raise SettingError("id", str(error)) from None


def code_version(name: str, spec: Any) -> str:
    try:
        creator = spec.entry_point
        creator = resolve_name(creator) if isinstance(creator, str) else creator
    except Exception as error:
        raise SettingError("id", explain(error)) from None
    return _code_version(creator, name.rpartition(":")[0])


@cache  # by the class itself, so that one defined anew in a notebook is new code
def _code_version(creator: Any, registering: str) -> str:
    modules = {m for m in (creator.__module__, registering) if m and not m.startswith("gymnasium.")}
    for module in modules:
        remember(module)
    return digest(import_module("gymnasium").__version__, fingerprint(frozenset(modules)))


def make(name: str, arguments: dict[str, Any]) -> Any:
    """Without Gymnasium's time limit, since the loop keeps one."""
    options = {"max_episode_steps": -1, "disable_env_checker": True}
    return import_module("gymnasium").make(name, **options, **arguments)


@lru_cache(maxsize=64)
def examine(name: str, arguments: str, version: str) -> Facts:
    try:
        first, second = (make(name, json.loads(arguments)) for _ in range(2))
    except Exception as error:
        raise SettingError("kwargs" if arguments != "{}" else "id", explain(error)) from None
    with first, second:
        table = getattr(first.unwrapped, "P", None)
        if isinstance(table, dict) and table != second.unwrapped.P:
            problem = "they give another task every time, so no run could be repeated"
            raise SettingError("kwargs", f"{problem}. Draw what is random with domain.vary")
        return Facts(first.observation_space, first.action_space, published(first))


def published(environment: Any) -> Published | None:
    """The environment's table, if it has one and is seen to follow it."""
    inner = environment.unwrapped
    try:
        n, actions = int(environment.observation_space.n), int(environment.action_space.n)
        outcomes = [[list(inner.P[s][a]) for a in range(actions)] for s in range(n)]
        start = np.array(inner.initial_state_distrib, float)
    except (AttributeError, LookupError, TypeError):
        return None
    # A fickle passenger changes her mind outside the table, perhaps too seldom for a trial to see.
    if getattr(inner, "fickle_passenger", False) or not follows(environment, outcomes, start):
        return None
    arrays = np.zeros((n, actions, max(len(each) for row in outcomes for each in row), 4))
    for s, a in np.ndindex(n, actions):
        count = len(outcomes[s][a])
        arrays[s, a, :count] = outcomes[s][a]
        arrays[s, a, :, 0] = arrays[s, a, :, 0].cumsum()
        arrays[s, a, count - 1 :, 0] = 1.0  # rounding must not pick the padding
    return Published(outcomes, start, np.ascontiguousarray(np.moveaxis(arrays, -1, 0)))


def follows(environment: Any, outcomes: list[list[list[Outcome]]], start: Array) -> bool:
    rng, ended, state = Random(), True, 0
    for step in range(TRIAL_STEPS):
        if ended:
            state, _ = environment.reset(seed=step)
            if not start[state]:
                return False
        action = rng.integer(len(outcomes[0]))
        successor, reward, ended, cut, _ = environment.step(action)
        if cut or (successor, reward, ended) not in [
            o[1:] for o in outcomes[state][action] if o[0]
        ]:
            return False
        state = successor
    return True
