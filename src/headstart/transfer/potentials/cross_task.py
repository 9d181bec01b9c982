"""The values of the best single memoryless, possibly stochastic, policy for all source tasks.

The policy is a softmax over one gene θ(o, a) for each observation and action, and its fitness is
J = mean_m Σ_s start_m(s) V_m(s). With d_m the discounted visits, the gradient is exact:

    ∂J / ∂θ(o, a) = mean_m Σ_{s seen as o} d_m(s) π(a | o) [Q_m(s, a) - V_m(s)].

J has local optima, and neither search is sure to find the best.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from hashlib import sha256
from typing import Annotated, Literal

import numpy as np
from pydantic import Field
from scipy.optimize import minimize
from scipy.special import softmax

from headstart.core.compile.compiler import Buffer
from headstart.core.errors import SettingError, unknown
from headstart.core.fingerprint import digest
from headstart.core.model import Model
from headstart.core.random import Random
from headstart.core.records import Array, Count, Natural, Positive, Probability, identity
from headstart.learners.base import Budget, Experience
from headstart.learners.loop import interact
from headstart.learners.planning import Planner, PolicyValues
from headstart.learners.prior import Prior
from headstart.learners.td import TD, Sarsa
from headstart.mappings.context import Context, Source
from headstart.transfer.potentials.targets import PotentialTarget
from headstart.transfer.q_reuse import AddedValue

GENE_LIMIT = 6.0  # of the gradient search: beyond it the softmax is flat, and the search stalls
MAX_DISCOUNT = 0.999  # the search meets policies that hardly ever end, and must evaluate them
MAX_BRANCHES = 20_000_000  # in all the models of a population
TRANSITIONS = 2000  # kept from each learned source
MAX_REMEMBERED = 5_000_000  # state-action pairs in `_found`

# The results of earlier searches. Arms that differ only in how the target learns would repeat them.
_found: dict[str, PolicyValues] = {}


class SharedPolicy:
    """Policies that see only some `columns` of the state, in a task drawn from `models`."""

    def __init__(self, models: Sequence[Model], columns: Sequence[int]) -> None:
        self.model = model = mixture(models)
        self.ends = np.cumsum([len(each.states) for each in models])[:-1]
        distinct, self.seen = np.unique(model.states[:, columns], axis=0, return_inverse=True)
        self.shape = len(distinct), model.rewards.shape[1]
        self.planner = Planner([model])

    def digest(self) -> str:
        """A hash of the problem that a search solves."""
        model = self.model
        arrays = self.seen, model.start, model.rewards, model.successors, model.probabilities
        return digest(model.discount, *(sha256(array.tobytes()).digest() for array in arrays))

    def plan(self, genes: Array) -> PolicyValues:
        return self.planner.evaluate([softmax(genes.reshape(self.shape), axis=1)[self.seen]])[0]

    def summed(self, by_state: Array) -> Array:
        """Over the states that share an observation."""
        totals = np.zeros(self.shape)
        np.add.at(totals, self.seen, by_state)
        return totals

    def consensus(self) -> Array:
        """Genes for the mean of the tasks' optimal policies, with a little exploration."""
        votes = self.summed(self.planner.optimal()[0].policy)
        return np.log(votes / votes.sum(axis=1, keepdims=True) + 0.01).ravel()

    def loss(self, genes: Array) -> tuple[float, Array]:
        """-J and its gradient."""
        q, policy = self.plan(genes)
        (visits,), v = self.planner.visits([policy]), (policy * q).sum(axis=1)
        slope = self.summed(visits[:, None] * policy * (q - v[:, None]))
        return -self.model.start @ v, -slope.ravel()


def mixture(models: Sequence[Model]) -> Model:
    """One model that holds the others side by side, and starts in each equally often."""
    if len({model.discount for model in models}) > 1:
        raise SettingError("potential_target", "cross_task needs sources with the same discount")
    firsts = np.cumsum([0, *(len(model.states) for model in models)])
    branches = max(model.successors.shape[2] for model in models)

    def joined(arrays: Iterable[Array]) -> Array:
        return np.vstack([np.pad(a, [(0, 0), (0, 0), (0, branches - a.shape[2])]) for a in arrays])

    return Model(
        states=np.vstack([model.states for model in models]),
        start=np.concatenate([model.start for model in models]) / len(models),
        rewards=np.vstack([model.rewards for model in models]),
        successors=joined(model.successors + firsts[m] for m, model in enumerate(models)),
        probabilities=joined(model.probabilities for model in models),
        discount=min(models[0].discount, MAX_DISCOUNT),
    )


class CrossTask(PotentialTarget):
    search: Literal["gradient", "genetic"] = "gradient"
    features: tuple[str, ...] | None = None  # that the policy sees; None is all of them
    # The gradient search, by L-BFGS: from the tasks' consensus, and then from near it.
    iterations: Count = 100
    restarts: Natural = 2
    # The genetic search, with the paper's settings. The number of generations is ours.
    population: Annotated[int, Field(ge=2)] = 100
    mutation_probability: Probability = 0.5
    mutation_step: Positive = 0.05
    generations: Count = 1000
    # Without models: episodes in each task to learn the policy, and as many to evaluate it.
    episodes: Count = 100

    def check(self, sources: Sequence[Source], solved: bool) -> None:
        if self.features is not None and not solved:
            raise SettingError(
                "potential_target.features",
                "works only on sources that are solved from a model. Set it to null",
            )
        if not (solved or isinstance(sources[0].learner, TD)):
            problem = "cross_task learns its shared policy with a TD learner's settings. Use sarsa"
            raise SettingError("source.learner", problem)
        names = sources[0].task.names
        for name in self.features or ():
            if name not in names:
                raise SettingError("potential_target.features", unknown("feature", name, names))

    def solve(self, models: Sequence[Model], context: Context) -> list[PolicyValues]:
        columns: Sequence[int] = range(models[0].states.shape[1])
        if self.features is not None:
            columns = [models[0].names.index(name) for name in self.features]
        shared, rng = SharedPolicy(models, columns), context.rng.spawn("cross task")
        key = identity(self, rng, shared.digest())
        if (plan := _found.get(key)) is None:
            search = self.climb if self.search == "gradient" else self.evolve
            plan = shared.plan(search(shared, rng.numpy()))
            if len(_found) * plan.values.size > MAX_REMEMBERED:
                _found.clear()
            _found[key] = plan
        return list(map(PolicyValues, *(np.split(array.copy(), shared.ends) for array in plan)))

    def climb(self, shared: SharedPolicy, rng: np.random.Generator) -> Array:
        starts = rng.normal(size=(1 + self.restarts, np.prod(shared.shape)))
        starts[0] = 0.0
        starts += shared.consensus()
        bounds = [(-GENE_LIMIT, GENE_LIMIT)] * starts.shape[1]
        options = {"maxiter": self.iterations, "ftol": 1e-7}
        ends = [
            minimize(
                shared.loss, start, method="L-BFGS-B", jac=True, bounds=bounds, options=options
            )
            for start in starts
        ]
        return min(ends, key=lambda end: end.fun).x

    def evolve(self, shared: SharedPolicy, rng: np.random.Generator) -> Array:
        """No crossover. The fittest tenth are the parents, and the fittest of all survives."""
        size, model = self.population, shared.model
        if size * model.probabilities.size > MAX_BRANCHES:
            problem = "these tasks are too large for the genetic search. Set this to gradient"
            raise SettingError("potential_target.search", problem)
        planner = Planner([model] * size, tolerance=1e-4)
        genes = np.zeros((size, *shared.shape))
        for _ in range(self.generations):
            steps = rng.uniform(-self.mutation_step, self.mutation_step, genes.shape)
            genes[1:] += (steps * (rng.random(genes.shape) < self.mutation_probability))[1:]
            plans = planner.evaluate(list(softmax(genes, axis=2)[:, shared.seen]))
            fitness = np.array([(model.start @ (policy * q)).sum() for q, policy in plans])
            parents = np.argsort(-fitness, kind="stable")[: max(size // 10, 1)]
            genes = genes[np.resize(parents, size)]
        return genes[0]

    def learn(self, sources: Sequence[Source], context: Context) -> list[Experience]:
        """One Sarsa learner takes the tasks in turn. Its last policy is then evaluated in each."""
        rng, first = context.rng.spawn("cross task"), sources[0]
        assert isinstance(first.learner, TD)
        learner = Sarsa(
            step_size=first.learner.step_size,
            epsilon=first.learner.epsilon,
            epsilon_decay=first.learner.epsilon_decay ** (1 / len(sources)),
            trace_decay=first.learner.trace_decay,
        )
        agent = learner.agent(first.task, first.approximator, Prior(), rng.spawn("weights"))
        steps = [0] * len(sources)
        for episode, m in np.ndindex(self.episodes, len(sources)):
            turn = interact(sources[m].task, agent, Budget(episodes=1), rng.spawn(episode, m))
            steps[m] += turn.steps or 0
        function, experiences = agent.function.frozen(), []
        evaluator = replace(learner, epsilon=1.0, epsilon_decay=1.0)
        budget = Budget(episodes=self.episodes, transitions=TRANSITIONS)
        for m, source in enumerate(sources):
            follow = Follow(function=function, actions=agent.actions, epsilon=agent.epsilon)
            experience = evaluator.learn(
                source.task, source.approximator, follow, budget, rng.spawn("evaluate", m)
            )
            source.steps = steps[m] + (experience.steps or 0)
            source.diverged = experience.diverged = experience.diverged or agent.diverged()
            experiences.append(experience)
        return experiences


class Follow(AddedValue):
    """Makes a learner that acts at random follow, and so evaluate, a frozen ε-greedy policy."""

    epsilon: float

    def advise(self, agent: int, state: Array, q: Buffer, action: int, rng: Random) -> int:
        if rng.random() >= self.epsilon:
            for other in range(self.actions):
                if q[other] != -np.inf and self.added[other] > self.added[action]:
                    action = other
        return action
