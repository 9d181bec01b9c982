"""Fine-tuning: an agent starts from what an agent of its kind learned in the source."""

from typing import Any

import numpy as np

from headstart.core.errors import SettingError
from headstart.core.random import Random
from headstart.interop.agents.base import GymnasiumAgent, Sources, Trained
from headstart.interop.agents.views import view_of
from headstart.interop.gymnasium.making import gymnasium
from headstart.learners.base import Budget, Transitions
from headstart.learners.prior import Prior
from headstart.mappings.context import Context, Source
from headstart.mappings.given import Given, Shuffled
from headstart.transfer.base import TransferMethod


class FineTune(TransferMethod):
    """Hands the trained sources to `GymnasiumAgent.transfer`, which by default loads one.

    Its placebo starts from an agent that trained for as long in the source, where each step's
    reward and ending were those of another step.

    >>> FineTune().shares
    ('learner',)
    """

    needs = gives = ("agents",)
    shares = ("learner",)

    def check(self, context: Context) -> None:
        super().check(context)
        task, cls, finder = context.task, type(context.learner), context.finder
        if not isinstance(finder, Given) or isinstance(finder, Shuffled):
            raise SettingError("mapping", "fine_tune copies an agent as it is, and uses no mapping")
        loads = getattr(cls, "transfer", None) is GymnasiumAgent.transfer
        if loads and len(context.sources) > 1:
            problem = f"{cls.__name__} starts from one source, not {len(context.sources)}"
            raise SettingError("source.tasks", f"{problem}. Set it to 1, or define `transfer`")
        for source in context.sources:
            if loads and type(source.learner) is not cls:
                problem = f"{cls.__name__} cannot load what {type(source.learner).__name__} saved"
                raise SettingError("source.learner", problem)
            mapping, size = finder.between(task, source.task), len(task.variables)
            unchanged = np.array_equal(mapping.variables, [np.arange(size)]) and np.array_equal(
                mapping.actions, [np.eye(len(task.actions))]
            )
            if not unchanged or (loads and _inputs(task) != _inputs(source.task)):
                raise SettingError(
                    "transfer_method",
                    "fine_tune needs the same observations and actions in source and target",
                )

    def prior(self, context: Context) -> Sources:
        return Sources(agents=[_restored(s.experience.solution, s) for s in context.sources])

    def placebo(self, context: Context) -> Sources:
        streams = [context.rng.spawn("placebo", i) for i in range(len(context.sources))]
        return Sources(agents=list(map(_trained_on_noise, context.sources, streams)))


class Noise(gymnasium.Wrapper):  # type: ignore[name-defined]
    """The environment's observations, with rewards and endings drawn from recorded steps."""

    def __init__(self, env: Any, seen: Transitions, rng: Random) -> None:
        super().__init__(env)
        self.seen, self.rng = seen, rng

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        observation, _, terminated, truncated, info = self.env.step(action)
        if terminated:  # the episode goes on, or its length would show which actions are good
            observation, fresh = self.env.reset(seed=self.rng.bits() >> 33)
            info = info | fresh
        row = self.rng.integer(len(self.seen.rewards))
        return observation, self.seen.rewards[row], self.seen.terminated[row], truncated, info


def _trained_on_noise(source: Source, rng: Random) -> GymnasiumAgent:
    source.require(["transitions"], "the placebo of FineTune")
    real, view, agent = source.experience, view_of(source.task), source.learner
    assert isinstance(agent, GymnasiumAgent)
    steps = int(real.episodes["steps"].sum()) if real.steps is None else real.steps
    learned = agent.fresh().learn_in(
        lambda: Noise(view.make(), real.transitions, rng.spawn("noise")),
        source.task,
        Prior(),
        Budget(steps=steps),
        rng,
    )
    return _restored(learned.solution, source)


def _restored(solution: Any, source: Source) -> GymnasiumAgent:
    assert isinstance(solution, Trained)
    return solution.restored(source.task)


def _inputs(task: Any) -> int:
    with view_of(task).make() as env:
        return gymnasium.spaces.flatdim(env.observation_space)
