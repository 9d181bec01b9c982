import numpy as np
import pytest

from headstart.approximators.base import ValueFunction
from headstart.approximators.mapped import tabulate
from headstart.approximators.table import Cells, Table
from headstart.approximators.trees import indexed
from headstart.core.random import Random
from headstart.domains.cliff import Cliff
from headstart.learners.base import Budget
from headstart.learners.td import Sarsa
from headstart.pipeline import Arm, no_cache
from headstart.transfer.max_q_init import MaxQInit
from headstart.transfer.policy_reuse import PolicyReuse, Reuse


class Prefers(ValueFunction):
    action: int

    def values(self, agent, state, q):
        q[:] = -abs(np.arange(len(q)) - self.action)


def reuse(**settings):
    policies = indexed([Prefers(action=action) for action in range(3)])
    usual = {"probability": 1.0, "decay": 1.0, "sharpening": 0.05}
    return Reuse(library=policies, old=3, actions=4, **usual | settings)


def episode(prior, rng, total=0.0, decisions=1, q=(0, 0, 0, 0)):
    """The actions taken, where the learner always wants the last one."""
    actions = [prior.advise(0, np.zeros(1), np.array(q), 3, rng) for _ in range(decisions)]
    prior.score(total)
    return actions


def cliff(method, tasks, episodes):
    learner = Sarsa(step_size=0.5)
    source = Arm(domain=Cliff(), learner=learner, approximator=Table(), budget=Budget(episodes=300))
    return Arm(
        domain=Cliff(),
        learner=learner,
        approximator=Table(),
        budget=Budget(episodes=episodes),
        method=method,
        sources=(source,),
        source_tasks=tasks,
    )


def test_each_policy_is_tried_and_then_picked_by_a_softmax_of_standardised_returns():
    prior, rng, returns = reuse(sharpening=0.2), Random(), np.array([-500.0, 100, 300, 0])
    assert [episode(prior, rng, total) for total in returns] == [[0], [1], [2], [3]]
    expected = np.exp(4 * 0.2 * returns / returns.std())
    shares = np.bincount([prior.pick(rng) for _ in range(5000)]) / 5000
    assert shares == pytest.approx(expected / expected.sum(), abs=0.02)


def test_the_old_policy_fades_within_an_episode():
    rng = Random()
    runs = [episode(reuse(probability=0.8, decay=0.5), rng, decisions=3) for _ in range(2000)]
    assert (np.array(runs) == 0).mean(axis=0) == pytest.approx([0.8, 0.4, 0.2], abs=0.03)


def test_an_action_that_is_not_allowed_is_never_advised():
    assert episode(reuse(), Random(), q=(-np.inf, -np.inf, 0, 0)) == [2]


def test_reuse_that_never_follows_learns_as_well_as_scratch_and_reuse_that_does_differs():
    def returns(**settings):
        return cliff(PolicyReuse(**settings), 2, 300).replicate(0, 1)["episodes"]["return"]

    assert np.median(returns(probability=0)[-50:]) > -12
    assert returns(decay=1)[0] <= -500  # a walk along another cliff never reaches this goal


def test_max_q_init_starts_at_the_highest_of_the_sources_values():
    arm = cliff(MaxQInit(), 3, 0)
    context, states = (
        arm.context(Cliff(), Random(), no_cache),
        Cells(variables=Cliff().variables).states(),
    )
    start = tabulate(arm.learn(context).solution, states, 4)
    sources = np.array([tabulate(s.experience.solution, states, 4) for s in context.sources])
    assert (start == sources.max(axis=0)).all() and (start != sources.mean(axis=0)).any()
