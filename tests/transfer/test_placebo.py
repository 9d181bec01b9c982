from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import wilcoxon

from headstart.approximators.base import Flat
from headstart.approximators.mapped import tabulate
from headstart.approximators.table import Cells, Table
from headstart.core.compile.compiler import uncompiled
from headstart.core.model import model_of
from headstart.core.random import Random
from headstart.domains.beacon import Beacon
from headstart.domains.cliff import Cliff
from headstart.learners.base import Budget
from headstart.learners.fitted_rmax.learner import FittedRmax
from headstart.learners.fitted_rmax.timbrel import Timbrel
from headstart.learners.fixed import RandomPolicy
from headstart.learners.neat.learner import Neat
from headstart.learners.neat.policy_transfer import PolicyTransfer
from headstart.learners.planning import Planner
from headstart.learners.prior import Prior
from headstart.learners.td import Sarsa
from headstart.pipeline import Arm, no_cache
from headstart.transfer.base import TransferMethod, source_values
from headstart.transfer.guard.method import Guarded
from headstart.transfer.max_q_init import MaxQInit
from headstart.transfer.placebo import Placebo
from headstart.transfer.policy_reuse import PolicyReuse
from headstart.transfer.potentials.selectors import Fixed
from headstart.transfer.potentials.shaping import Shaping
from headstart.transfer.q_reuse import AddedValue, QReuse
from headstart.transfer.representation import RepresentationTransfer
from headstart.transfer.rules.method import RuleTransfer
from headstart.transfer.uninformed import remove_knowledge
from headstart.transfer.value_function import ValueFunctionTransfer

LEARNER = Sarsa(step_size=1.0, epsilon=0.01)
TASK = Cliff(size=3, discount=0.95, max_steps=20)
STATES = Cells(variables=TASK.variables).states()


class Constant(TransferMethod):
    def prior(self, context):
        return AddedValue(function=Flat(value=-3, actions=4), actions=4)


class Borrowed(TransferMethod):
    def prior(self, context):
        return AddedValue(function=source_values(context), actions=4)


def transfer(method, learner=LEARNER, source_learner=None, transitions=500, episodes=5):
    target = Arm(
        domain=TASK, learner=learner, approximator=Table(), budget=Budget(episodes=episodes)
    )
    budget = Budget(episodes=12, transitions=transitions)
    source = replace(target, learner=source_learner or learner, budget=budget)
    return replace(target, method=method, sources=(source,), source_tasks=2)


def placebo(arm):
    return replace(arm, method=Placebo(method=arm.method))


def context_of(arm):
    return arm.context(TASK, Random(), no_cache)


def start(arm):
    return tabulate(arm.learn(context_of(arm)).solution, STATES, 4)


@pytest.fixture
def python():
    with uncompiled():
        yield


NEAT = Neat(population=4, episodes_per_network=1)
ARMS = [
    *map(transfer, [Shaping(), Shaping(sources="learned"), Shaping(form="look_back")]),
    *map(transfer, [QReuse(), MaxQInit(), ValueFunctionTransfer(), PolicyReuse(), Guarded()]),
    transfer(QReuse(), transitions=0),
    transfer(RuleTransfer(samples=100, support=10), source_learner=RandomPolicy()),
    transfer(RepresentationTransfer(samples=100, epochs=1), source_learner=NEAT),
    transfer(PolicyTransfer(), NEAT),
]


@pytest.mark.parametrize("arm", ARMS, ids=lambda arm: type(arm.method).__name__)
def test_a_placebo_uses_the_real_arms_sources_and_reports_no_diagnostics(arm, python):
    stored = {}

    def cache(key, learn):
        return stored.get(key) or stored.setdefault(key, learn())

    placebo(arm).check()
    real, keys = arm.replicate(0, 1, cache), set(stored)
    control = placebo(arm).replicate(0, 1, cache)
    assert set(stored) == keys and set(control) == {"run", "episodes", "evaluations"}
    np.testing.assert_equal(control["run"]["source_steps"], real["run"]["source_steps"])
    np.testing.assert_equal(arm.replicate(0, 1, cache), real)  # the stored sources are unharmed


@pytest.mark.parametrize("method", [QReuse(), ValueFunctionTransfer(), Borrowed()])
def test_values_become_their_mean_over_what_the_sources_visited(method, python):
    arm, means = transfer(method, episodes=0), []
    for source in context_of(arm).sources:
        seen = source.experience.transitions
        q = tabulate(source.values, seen.states, 4)
        means.append(np.mean([row[action] for row, action in zip(q, seen.actions, strict=True)]))
    assert np.ptp(start(arm)) > 1
    assert start(placebo(arm)) == pytest.approx(np.mean(means))


def test_max_q_inits_placebo_is_more_optimistic_than_that_of_the_mean(python):
    highest, mean = (start(placebo(transfer(m, episodes=0))) for m in (MaxQInit(), QReuse()))
    assert np.ptp(highest) == 0 and highest.min() > mean.max()


def test_a_solved_potential_becomes_the_mean_optimal_value(python):
    arm = transfer(Shaping(scale=2, offset=1), episodes=0)
    models = [model_of(source.task) for source in context_of(arm).sources]
    values = [Planner([m]).optimal()[0].values.max(axis=1)[m.reachable()].mean() for m in models]
    assert start(placebo(arm)) == pytest.approx(2 * np.mean(values) + 1)


def test_transitions_and_models_keep_their_outcomes_in_another_order(python):
    arm = transfer(Timbrel(), FittedRmax(), source_learner=LEARNER)
    real, blind = context_of(arm), context_of(arm)
    remove_knowledge(blind)
    ours, theirs = (c.sources[0].experience.transitions for c in (blind, real))
    assert (ours.states == theirs.states).all() and (ours.actions == theirs.actions).all()
    assert (ours.next_states != theirs.next_states).any()
    for a, b in (ours, theirs), [model_of(c.sources[0].task) for c in (blind, real)]:
        assert sorted(a.rewards.flat) == sorted(b.rewards.flat) and (a.rewards != b.rewards).any()


def test_a_method_may_define_its_own_placebo_which_the_guard_uses_too(python):
    class Own(Borrowed):
        def placebo(self, context):
            return Prior()

    assert not start(placebo(transfer(Own(), episodes=0))).any()
    assert placebo(transfer(Guarded(method=Own()))).replicate(0, 1)["run"]["source_steps"] == 0


def test_a_constant_prior_is_its_own_placebo(python):
    arm = transfer(Constant())
    np.testing.assert_equal(arm.replicate(0, 1), placebo(arm).replicate(0, 1))


def test_beacons_shaping_beats_its_placebo_which_beats_scratch():
    task = Beacon(size=7, discount=0.95, max_steps=500)
    scratch = Arm(domain=task, learner=LEARNER, approximator=Table(), budget=Budget(episodes=30))
    method = Shaping(selector=Fixed(features=("goal_x", "goal_y")))
    arm = replace(scratch, method=method, sources=(scratch,), source_tasks=8)
    real, control, none = (
        np.array([each.replicate(0, r)["run"]["steps"][0] for r in range(10)])
        for each in (arm, placebo(arm), scratch)
    )
    assert wilcoxon(real, control, alternative="less").pvalue < 0.01
    assert control.mean() < none.mean()
