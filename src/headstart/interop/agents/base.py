"""The base class for an agent that runs its own training loop."""

import io
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from copy import deepcopy
from dataclasses import replace
from typing import Any, BinaryIO, ClassVar, Self

import numpy as np

from headstart.approximators.base import Approximator, Flat, ValueFunction
from headstart.core.compile.compiler import Buffer, interpreted
from headstart.core.errors import ensure
from headstart.core.random import Random
from headstart.core.records import Array, Record, settings
from headstart.core.task import Task
from headstart.interop.agents.environment import Diverged, Episodes, Metered, Spent
from headstart.interop.agents.generators import Generators
from headstart.interop.agents.views import view_of
from headstart.learners.base import Budget, Experience, Learner
from headstart.learners.prior import AnyPrior, Prior
from headstart.transfer.jump_start import Guide

UNKNOWN_STEPS = 10**9  # handed to `train` for a budget in episodes that have no time limit
TRIAL = 300  # steps of training, and again of acting, in `check`


class GymnasiumAgent(Learner):
    """An option of the `learner` group that trains itself on a Gymnasium environment.

    A subclass defines `setup`, `train`, `act`, `save` and `load`. Its annotated fields are its
    settings. Each run gets a new instance, which may keep anything in its attributes.

    >>> class Dice(GymnasiumAgent):
    ...     def setup(self, env, seed):
    ...         self.actions = env.action_space
    ...
    ...     def train(self, env, steps):
    ...         while True:  # `env.step` ends this once the budget is spent
    ...             env.reset()
    ...             while not any(env.step(self.actions.sample())[2:4]):
    ...                 pass
    >>> from headstart.interop.gymnasium.domain import Gymnasium
    >>> budget = Budget(steps=450, keep_solution=False)
    >>> Dice().learn(Gymnasium(id="Pendulum-v1"), None, Prior(), budget, Random()).episodes["steps"]
    array([200, 200])
    """

    takes = ("agents", "guide")
    offers = ("preferences", "policy", "transitions", "agents")
    takes_any_spaces = True
    uses_global_generators = True

    def setup(self, env: Any, seed: int) -> None:
        """Become an untrained agent for the spaces of `env`. It is called before anything else."""
        raise NotImplementedError

    def train(self, env: Any, steps: int) -> None:
        """Learn from `env` for at least `steps` steps. `env.step` ends it at the budget."""
        raise NotImplementedError

    def act(self, observation: Any) -> Any:
        """The best action known. It is also called during training, and must change nothing."""
        raise NotImplementedError

    def save(self, file: BinaryIO) -> None:
        """Write what was learned to an open binary file."""
        raise NotImplementedError

    def load(self, file: BinaryIO) -> None:
        """Read what `save` wrote."""
        raise NotImplementedError

    def transfer(self, sources: list["GymnasiumAgent"]) -> None:
        """Under `fine_tune`, take what is wanted from trained agents. By default: all of one."""
        (source,) = sources
        self.load(io.BytesIO(_saved(source)))

    def watch(
        self,
        observation: Any,
        action: Any,
        reward: float,
        next_observation: Any,
        terminated: bool,
        truncated: bool,
    ) -> None:
        """Under `jump_start`, see a step that the guide took. By default it is not used."""

    # The rest is what Headstart calls.

    def check(self, task: Task, approximator: Approximator) -> None:
        cls = type(self)
        for name in ("setup", "train", "act", "save", "load"):
            defined = getattr(cls, name) is not getattr(GymnasiumAgent, name)
            ensure(defined, cls, f"must define `{name}`")
        for name in ("learn", "learn_in", "fresh"):
            ours = getattr(cls, name) is getattr(GymnasiumAgent, name)
            ensure(ours, cls, f"defines `{name}`, which Headstart needs for itself. Rename it")
        if task.unshuffled() is not task:  # shuffling goes through variables and numbered actions
            task.unshuffled().check_spaces()

    def learn(
        self, task: Task, approximator: Approximator, prior: AnyPrior, budget: Budget, rng: Random
    ) -> Experience:
        return self.fresh().learn_in(view_of(task).make, task, prior, budget, rng)

    def fresh(self) -> Self:
        return type(self)(**deepcopy(settings(self)))

    def learn_in(
        self, make: Callable[[], Any], task: Task, prior: AnyPrior, budget: Budget, rng: Random
    ) -> Experience:
        """Train this very instance, on the environments that `make` gives."""
        usual = budget.episodes * task.max_steps if task.max_steps else UNKNOWN_STEPS
        steps, diverged = usual if budget.steps is None else budget.steps, False
        guide = prior if isinstance(prior, Guide) else None
        generators = Generators(rng.spawn("agent"))
        with ExitStack() as stack, generators:
            env = Metered(
                self, view_of(task), lambda: stack.enter_context(make()), budget, guide, rng
            )
            try:
                with suppress(Spent):
                    self.setup(env, generators.seed)
                    if isinstance(prior, Sources):
                        self.transfer(prior.agents)
                    if not env.spent:
                        self.train(env, steps)
                ensure(
                    env.spent,
                    type(self).train,
                    f"returned after {env.training.steps:,} steps, before its budget was spent. "
                    "Let it loop for ever: `env.step` ends it on time",
                )
                env.evaluate()
            except Diverged:
                diverged = True
            data = np.frombuffer(_saved(self), np.uint8) if budget.keep_solution else None
        result = Experience(
            task=task,
            solution=None if data is None else Trained(agent=self.fresh(), data=data),
            steps=env.training.steps,
            episodes=env.training.log(),
            transitions=env.recorder.transitions(len(task.variables)),
            diverged=diverged,
        )
        if env.evaluation:
            result.evaluations = env.evaluation.log()
        return result

    def uninformed(
        self, task: Task, approximator: Approximator, level: float, rng: Random
    ) -> ValueFunction:
        """Random actions. An untrained network's best action would hardly ever change."""
        return Flat(value=level, actions=len(task.actions))

    def contracts(self, task: Task) -> dict[str, Callable[[], None]]:
        return {
            "learns the same whether or not it is evaluated": lambda: _evaluating(self, task),
            "acts the same once it is saved and loaded": lambda: _saving(self, task),
        }


class Sources(Record):
    """The prior of `fine_tune`."""

    agents: list[GymnasiumAgent]

    prior_kind: ClassVar[str] = "agents"


class Trained(Record):
    """An agent's solution: its settings, and the bytes that its `save` wrote."""

    agent: GymnasiumAgent
    data: Array

    def restored(self, task: Task) -> GymnasiumAgent:
        agent, view = self.agent.fresh(), view_of(task)
        with closing(view.make()) as inner, Generators(Random()):
            agent.setup(Metered(agent, view, lambda: inner, Budget(), None, Random()), 0)
            agent.load(io.BytesIO(self.data.tobytes()))
        return agent

    def policy(self, task: Task) -> Callable[[Any], Any]:
        """From the environment's observations to its actions."""
        agent, generators = self.restored(task), Generators(Random())

        def act(observation: Any) -> Any:
            with generators:
                return agent.act(observation)

        return act

    def compiled(self, task: Task) -> ValueFunction:
        view, policy = view_of(task), self.policy(task)

        def rank(state: Array) -> Any:
            action = policy(view.observation(state))
            if task.continuous_actions:
                return view.read_action(action)
            return np.arange(len(task.actions)) == view.number(action)

        return Asking(rank=rank, state=np.zeros(len(task.variables)), q=np.zeros(len(task.actions)))


class Asking(ValueFunction):
    """1 for the agent's action and 0 for the others. A continuous action is written as it is."""

    rank: Any
    state: Array
    q: Array

    holds_gil = True

    @interpreted
    def ask(self) -> None:
        self.q[:] = self.rank(self.state)

    def values(self, agent: int, state: Array, q: Buffer) -> None:
        for d in range(len(self.state)):
            self.state[d] = state[d]
        self.ask()
        for action in range(len(self.q)):
            q[action] = self.q[action]


def _saved(agent: GymnasiumAgent) -> bytes:
    agent.save(file := io.BytesIO())
    return file.getvalue()


def _evaluating(agent: GymnasiumAgent, task: Task) -> None:
    budget = Budget(steps=TRIAL + 2 * min(task.max_steps or 0, TRIAL), transitions=10 * TRIAL)
    plain, evaluated = (
        agent.learn(task, Approximator(), Prior(), each, Random()).transitions.states
        for each in (budget, replace(budget, evaluate_every=1))
    )
    problem = "changed what was learned afterwards. It must not draw from the agent's own generator"
    ensure(np.array_equal(plain, evaluated), type(agent).act, problem)


def _saving(agent: GymnasiumAgent, task: Task) -> None:
    agent, view = agent.fresh(), view_of(task)
    solution = agent.learn_in(view.make, task, Prior(), Budget(steps=10 * TRIAL), Random()).solution
    assert isinstance(solution, Trained)
    loaded = solution.policy(task)
    with closing(view.make()) as inner, Generators(Random()):
        episodes = Episodes(view, inner, Random(), task.max_steps or TRIAL)
        read = view.read_action
        for _ in range(TRIAL):
            if episodes.over:
                episodes.reset()
            action = agent.act(episodes.observation)
            same = np.allclose(read(action), read(loaded(episodes.observation)))
            ensure(same, type(agent).load, "gave an agent that acts unlike the one that was saved")
            episodes.step(action)
