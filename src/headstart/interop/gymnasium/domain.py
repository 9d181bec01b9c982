"""Any Gymnasium environment as a domain.

The compiled loop calls into Python for each step. An environment that is certain to follow its
transition table is played from that table instead.
"""

import math
import reprlib
import struct
import warnings
from copy import copy, deepcopy
from dataclasses import field, replace
from typing import Any, Self

import numpy as np

from headstart.core.compile.compiler import Buffer, Constant, interpreted
from headstart.core.errors import HeadstartError, SettingError, explain
from headstart.core.fingerprint import value_digest
from headstart.core.model import Model
from headstart.core.random import Random
from headstart.core.records import Array, Count, Probability
from headstart.core.task import Task, Variable
from headstart.interop.gymnasium import meaning, protocol, spaces
from headstart.interop.gymnasium.attributes import equal, with_attributes
from headstart.interop.gymnasium.making import Recipe, layers, specification, wrapper
from headstart.interop.gymnasium.tables import published
from headstart.interop.gymnasium.vary import code_in, drawn

REWARD, TERMINATED, TRUNCATED, MASKED, OBSERVATION = range(5)  # the places in `latest`
TABLE = ("P", "initial_state_distrib")
OVERSHOOT = 0.1  # the share of its range by which a continuous observation may leave its space
MOST_CLIPPED = 0.1  # the share of observations that `bounds` may clip without a warning
REMEMBERED = 64  # tasks that a domain keeps, so that drawing one again makes no environment


class Gymnasium(Task):
    """A Gymnasium environment as a domain. `sample` gives a task of it.

    Args:
        id: Whatever `gymnasium.make` takes as an id.
        kwargs: Arguments for `gymnasium.make`.
        attributes: New values for attributes of the environment.
        wrappers: Put around it in order. Each is a name, or `{"call": name, **arguments}`.
        vary: Arguments, `attributes` and `wrappers` that are drawn for each task.
        bounds: The range of a variable, by name. Observations are clipped to it.
        shape: Splits a Discrete observation into several variables.
        variable_names, action_names: In place of x0, x1, ... and a0, a1, ...
        use_table: Play from the transition table, if that is certain to be the environment.
        use_mask: Take only the actions that its `action_mask` allows.
        check_seed: Refuse an environment that ignores the seed of `reset`.

    >>> lake = Gymnasium(id="FrozenLake-v1", shape=(4, 4), variable_names=("row", "column"))
    >>> lake.names, lake.max_steps
    (('row', 'column'), 100)
    """

    id: str
    kwargs: dict[str, Any] = field(default_factory=dict)
    attributes: dict[str, Any] = field(default_factory=dict)
    wrappers: tuple[Any, ...] = ()
    vary: dict[str, Any] = field(default_factory=dict)
    bounds: dict[str, tuple[float, float]] = field(default_factory=dict)
    shape: tuple[Count, ...] | None = None
    variable_names: tuple[str, ...] | None = None
    action_names: tuple[str, ...] | None = None
    use_table: bool = True
    use_mask: bool = True
    check_seed: bool = True
    discount: Probability = 0.99
    version: str = ""  # filled in, so that results are keyed by the environment's code too
    latest: Buffer = field(init=False)  # what the environment last returned
    mask: Buffer = field(init=False)
    least: Buffer = field(init=False)  # an observation beyond these is an error
    most: Buffer = field(init=False)
    whole: Buffer = field(init=False)  # whether it must be a whole number
    low: Buffer = field(init=False)  # observations are clipped to these
    high: Buffer = field(init=False)
    clipped: Buffer = field(init=False)  # how often, for each variable
    observed: int = field(init=False, default=0)

    holds_gil = True

    def __post_init__(self) -> None:
        spec = specification(self.id)
        self.max_steps = self.max_steps or spec.max_episode_steps
        chosen = self.draw(Random())  # a distribution is described by one of its tasks
        if "max_episode_steps" in chosen["kwargs"]:
            raise SettingError("kwargs.max_episode_steps", "is set as domain.max_steps")
        wrappers = tuple(map(wrapper, chosen["wrappers"]))
        self.recipe = Recipe(spec, chosen["kwargs"], self.max_steps, {}, wrappers)
        code = value_digest(self.recipe.code(), code_in(self.vary))  # before any of it has run
        if chosen["attributes"]:
            self.recipe = with_attributes(self.recipe, chosen["attributes"], self.use_mask)
        with self.recipe.make() as environment:
            self.meaning = meaning.Meaning.of(environment)
            self.table = published(environment, self.max_steps)
            if self.check_seed and isinstance(getattr(environment.unwrapped, "P", None), dict):
                self.check_repeatable(environment.unwrapped)
            classes = [type(layer) for layer in layers(environment)]
        # A run from a table makes no environment, so it would not notice an edited map file.
        self.version = value_digest(code, classes, self.table and self.table[1:])
        self.essence = self.recipe.essence()
        self.declare_variables(self.meaning.observations)
        self.continuous_actions = spaces.is_continuous(self.meaning.actions)  # type: ignore[misc]
        self.moves = [] if self.continuous_actions else spaces.actions(self.meaning.actions)
        usual = [f"a{i}" for i, _ in enumerate(self.moves or spaces.ranges(self.meaning.actions))]
        self.labels = spaces.named("action_names", self.action_names, usual)
        self.mask = np.ones(len(self.moves), np.uint8)
        self.tasks: dict[str, Gymnasium] = {}  # drawn lately
        self.environment: Any = None  # made on first use, so that each copy has its own

    def check_spaces(self) -> None:
        try:
            spaces.check_bounded(self.declared)
            if self.continuous_actions:
                spaces.actions(self.meaning.actions)  # it says why they cannot be listed
        except SettingError as error:
            raise SettingError(f"domain.{error.key}", error.problem) from None

    def check_repeatable(self, inner: Any) -> None:
        """Refuse a constructor that draws its table at random."""
        with self.recipe.make() as other:
            pairs = ([getattr(e, name, None) for e in (inner, other.unwrapped)] for name in TABLE)
            if not all(equal(*pair) for pair in pairs):
                problem = "they give another task every time, so no run could be repeated"
                raise SettingError("kwargs", f"{problem}. Draw what is random with domain.vary")

    def declare_variables(self, space: Any) -> None:
        self.ranges = list(spaces.ranges(space))
        if self.shape is not None:
            if self.ranges != [(0, math.prod(self.shape) - 1, True)]:
                raise SettingError("shape", f"should multiply to the n of Discrete(n), not {space}")
            self.ranges = [(0, n - 1, True) for n in self.shape]
        self.declared = spaces.variables(self.ranges, self.variable_names, self.bounds)
        limits = [(v.low, v.high) if self.bounds else (-np.inf, np.inf) for v in self.declared]
        self.low, self.high = np.transpose(limits).copy()
        low, high, self.whole = np.array(self.ranges, float).T.copy()
        slack = np.where(self.whole, 0, OVERSHOOT * np.maximum(high - low, 1e-5))
        slack[[v.name in self.bounds and not v.discrete for v in self.declared]] = np.inf
        self.least, self.most = np.nan_to_num([low - slack, high + slack])  # inf stays an error
        self.read = spaces.reader(space, self.shape)
        self.latest, self.clipped = np.zeros(OBSERVATION + len(low)), np.zeros(len(low))
        self.layout = f"{len(self.latest)}d"

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """Copies share all that never changes."""
        twin = copy(self)
        for name in ("latest", "mask", "clipped", "environment"):
            setattr(twin, name, deepcopy(getattr(self, name), memo))
        return twin

    @property
    def variables(self) -> tuple[Variable, ...]:
        return self.declared

    @property
    def actions(self) -> tuple[str, ...]:
        return self.labels

    def draw(self, rng: Random) -> dict[str, Any]:
        """The settings that make one task: those that are fixed, and a draw of `vary`."""
        kwargs, attributes, wrappers = drawn(self.vary, rng)
        fixed = {name: value for name, value in self.attributes.items() if value is not None}
        for name in kwargs.keys() & self.kwargs.keys():
            raise SettingError(f"vary.{name}", "is also fixed in kwargs")
        for name in attributes.keys() & fixed.keys():
            problem = f"is also fixed. Set one of the two to null, as in attributes.{name}=null"
            raise SettingError(f"vary.attributes.{name}", problem)
        return {
            "kwargs": self.kwargs | kwargs,
            "attributes": fixed | attributes,
            "wrappers": self.wrappers + wrappers,
        }

    def sample(self, rng: Random) -> "Gymnasium":
        chosen = self.draw(rng)
        if (task := self.tasks.get(key := value_digest(chosen))) is None:
            task = replace(self, **chosen, vary={}) if self.vary else self
            if task.check_seed and not task.table:
                task.try_out()
            if task.table and task.use_table and not isinstance(task, Tabulated):
                task = Tabulated.of(task)
            if len(self.tasks) == REMEMBERED:
                self.tasks.clear()
            self.tasks[key] = task
        return deepcopy(task)

    def try_out(self) -> None:
        """Refuse an environment whose returns are malformed, or which ignores its seed."""
        try:
            problem = protocol.seed_problem(self.recipe, self.use_mask)
        except HeadstartError:
            raise
        except Exception as error:
            raise HeadstartError(f"{self.id} failed in a trial: {explain(error)}") from error
        if problem:
            message = f"{self.id} ignores its seed: {problem}"
            if not self.recipe.spec.nondeterministic:
                raise HeadstartError(
                    f"{message}. Call super().reset(seed=seed) in `reset`, and draw only from "
                    "self.np_random. To run it as it is, set domain.check_seed=false"
                )
            warnings.warn(message, stacklevel=1)

    def same_as(self, other: Task) -> bool:
        """Whether both make the same environment, however it is named, observed or played."""
        if not isinstance(other, Gymnasium):
            return False
        if self.table and other.table:
            return all(map(np.array_equal, self.table[1:], other.table[1:]))
        return self.essence == other.essence

    def mismatch(self, source: Task) -> str | None:
        """Why equal names do not mean the same here and in `source`, if they do not."""
        return meaning.mismatch(self, source) if isinstance(source, Gymnasium) else None

    def close(self) -> None:
        environment, self.environment = self.environment, None
        if environment is not None:
            environment.close()
        for name, clipped in zip(self.names, self.clipped, strict=True):
            if name in self.bounds and clipped > MOST_CLIPPED * max(self.observed, 100):
                warnings.warn(
                    f"domain.bounds.{name}={list(self.bounds[name])} clipped more than "
                    f"{MOST_CLIPPED:.0%} of the observations. The learner cannot tell those apart",
                    stacklevel=1,
                )

    @interpreted
    def restart(self, seed: int) -> None:
        if self.environment is None:
            self.check_spaces()
            self.environment = self.recipe.make()
        answer = self.environment.reset(seed=seed)
        if not (type(answer) is tuple and len(answer) == 2 and type(answer[1]) is dict):
            protocol.check_return(self.environment, "reset", answer)
        self.note((answer[0], 0.0, False, False, answer[1]))

    @interpreted
    def take(self, action: int) -> None:
        move = self.moves[action]
        self.note(self.environment.step(move if type(move) is int else deepcopy(move)))

    def note(self, answer: Any) -> None:
        """Put an answer in `latest`. Compiled code checks its numbers, which is quicker."""
        self.answer = answer
        try:
            observation, reward, terminated, truncated, info = answer
            mask = protocol.mask_in(observation, info)
            masked, numbers = mask is not None and self.use_mask, self.read(observation)
            latest: Any = self.latest  # packing is several times quicker than assigning
            struct.pack_into(
                self.layout, latest, 0, reward, terminated, truncated, masked, *numbers
            )
        except (AttributeError, LookupError, TypeError, ValueError, struct.error):
            self.refuse(-1)
        if masked:
            self.mask[:] = protocol.allowed(self.environment, mask, terminated or truncated)

    @interpreted
    def refuse(self, variable: int) -> None:
        """Say what is wrong with the last answer. `variable` is the one at fault, or -1."""
        protocol.check_return(self.environment, "step", self.answer)
        problem = f"the observation {reprlib.repr(self.answer[0])} is not in "
        problem += str(self.meaning.observations)
        if variable >= 0:
            name, value = self.names[variable], self.latest[OBSERVATION + variable]
            problem += f": {name} is {value:g}"
            if math.isfinite(value) and not self.whole[variable]:
                low, high, _ = self.ranges[variable]
                wider = f"'domain.bounds.{name}=[{min(low, value):g},{max(high, value):g}]'"
                problem += f". Correct the space, or give the range to clip to, as in {wider}"
        raise protocol.fault(self.environment, problem) from None

    def show(self, state: Array) -> None:
        self.observed += 1
        for d in range(len(state)):
            value = self.latest[OBSERVATION + d]
            inside = self.least[d] <= value <= self.most[d] and not (self.whole[d] and value % 1)
            # No learner reads a terminal state, so it may lie outside the space.
            if not (inside or (self.latest[TERMINATED] and math.isfinite(value))):
                self.refuse(d)
            seen = min(max(value, self.low[d]), self.high[d])
            self.clipped[d] += seen != value
            state[d] = seen

    def reset(self, state: Array, rng: Random) -> None:
        self.restart(rng.bits() >> 33)
        self.show(state)

    def step(self, state: Array, action: int, rng: Random) -> tuple[float, bool]:
        self.take(action)
        reward, ended, cut = self.latest[REWARD], self.latest[TERMINATED], self.latest[TRUNCATED]
        if not (math.isfinite(reward) and ended in (0.0, 1.0) and cut in (0.0, 1.0)):
            self.refuse(-1)
        self.show(state)
        return float(reward), bool(ended)

    def allowed(self, state: Array, action: int) -> bool:
        return bool(self.latest[MASKED] == 0 or self.mask[action] != 0)

    def truncated(self) -> bool:
        return bool(self.latest[TRUNCATED])


class Tabulated(Gymnasium):
    """An environment played from its transition table."""

    at: int = field(init=False, default=0)
    dimensions: Constant[int] = field(init=False)
    masked: Constant[bool] = field(init=False)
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
        self.tabulate()

    @classmethod
    def of(cls, task: Gymnasium) -> Self:
        """As `cls(**settings(task))`, without making the environment again."""
        twin = object.__new__(cls)
        vars(twin).update(vars(task), tasks={})
        twin.tabulate()
        return twin

    def tabulate(self) -> None:
        if (table := self.table) is None:
            raise SettingError("id", "is not certain to follow a transition table")
        _, n, self.choices, self.branches = table.arrays.shape
        self.dimensions = len(self.variables)
        states = np.clip([self.read(s) for s in range(n)], self.low, self.high)
        self.states = states.astype(np.int64).ravel()
        self.starts = np.flatnonzero(table.start)
        self.start_below = table.start[self.starts].cumsum()
        self.below, successors, self.rewards, ends = table.arrays.reshape(4, -1)
        self.successors, self.ends = successors.astype(np.int64), (ends != 0).astype(np.uint8)
        self.mask, self.masked = table.masks.ravel(), self.use_mask and not table.masks.all()

    def model(self) -> Model:
        assert self.table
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

    def allowed(self, state: Array, action: int) -> bool:
        return not self.masked or bool(self.mask[self.at * self.choices + action])
