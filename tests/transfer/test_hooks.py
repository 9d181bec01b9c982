"""What a user's transfer method can rely on, and what it is told when it goes wrong."""

import math
from dataclasses import field, replace

import numpy as np
import pytest

from headstart.approximators.base import Approximator, Trainable
from headstart.approximators.mapped import tabulate
from headstart.approximators.network import Network
from headstart.approximators.rbf import Rbf
from headstart.approximators.table import Table
from headstart.approximators.tiles import Tiles
from headstart.core.compile.compiler import uncompiled
from headstart.core.errors import HeadstartError, SettingError
from headstart.core.model import model_of
from headstart.core.random import Random
from headstart.core.records import Array
from headstart.core.task import Task, Variable
from headstart.domains.cliff import Cliff
from headstart.domains.mountain_car import MountainCar
from headstart.learners.base import Budget, Learner
from headstart.learners.fitted_rmax.learner import FittedRmax
from headstart.learners.fitted_rmax.timbrel import Timbrel
from headstart.learners.prior import Prior
from headstart.learners.td import Sarsa
from headstart.pipeline import Arm, no_cache
from headstart.transfer.base import TransferMethod
from headstart.transfer.guard.method import Guarded
from headstart.transfer.potentials.shaping import Shaping
from headstart.transfer.q_reuse import QReuse
from headstart.transfer.rules.method import RuleTransfer
from headstart.transfer.value_function import ValueFunctionTransfer


class Corridor(Task):
    variables = (Variable("x", 0, 3, discrete=True),)
    actions = ("left", "right", "jump")

    def reset(self, state, rng):
        state[0] = 0

    def allowed(self, state, action):
        return action != 2

    def step(self, state, action, rng):
        state[0] = max(state[0] + 2 * action - 1, 0)
        return -1.0 - state[0], state[0] == 3


class Giving(TransferMethod):
    given: object

    def prior(self, context):
        return self.given


def arm(method, task=None, **changes):
    task = task or Corridor(max_steps=6)
    source = Arm(domain=task, learner=Sarsa(), approximator=Table(), budget=Budget(episodes=10))
    return replace(source, **{"method": method, "sources": (source,)} | changes)


def learn(arm):
    with uncompiled():
        return arm.learn(arm.context(arm.domain, Random(), no_cache))


class Diary(Prior):
    rows: Array = field(default_factory=lambda: np.zeros((100, 5)))
    seen: int = 0
    advised: int = 0
    scored: int = 0

    def see_transition(self, agent, state, action, reward, next_state, terminated):
        row = self.rows[self.seen]
        row[0], row[1], row[2], row[3], row[4] = state[0], action, reward, next_state[0], terminated
        self.seen += 1

    def advise(self, agent, state, q, action, rng):
        self.advised += 1
        return 0 if self.advised <= 8 else 1

    def score(self, total):
        self.scored += 1


@pytest.mark.parametrize("guarded", [False, True])
def test_a_prior_sees_every_transition_advises_and_hears_the_score(guarded):
    diary = Diary()
    method = Guarded(method=Giving(given=diary)) if guarded else Giving(given=diary)
    subject = arm(method, budget=Budget(episodes=10, transitions=100))
    subject.check()
    run = (
        learn(subject)
        if guarded
        else subject.learn(subject.context(subject.domain, Random(), no_cache))
    )
    t = run.transitions
    expected = np.column_stack([t.states, t.actions, t.rewards, t.next_states, t.terminated])
    assert np.array_equal(diary.rows[: diary.seen], expected)
    assert not t.actions[:6].any() and t.terminated.any() and diary.scored == 10


@pytest.mark.parametrize("advice", [-1, 3, 2, 0.5, math.nan, None])
def test_advice_that_is_no_allowed_action_names_the_hook(advice):
    class Bad(Prior):
        def advise(self, agent, state, q, action, rng):
            return advice

    with pytest.raises(HeadstartError, match="`advise`"):
        learn(arm(Giving(given=Bad())))


@pytest.mark.parametrize("hook", ["add_values", "added_value", "bonus", "final_bonus"])
def test_a_nan_names_its_hook(hook):
    prior = Prior()
    setattr(prior, hook, lambda *a: a[2].fill(math.nan) if hook == "add_values" else math.nan)
    with pytest.raises(HeadstartError, match=f"`{hook}`"):
        learn(arm(Giving(given=prior)))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_divergence_is_not_blamed_on_the_prior():
    assert learn(arm(Giving(given=Prior()), learner=Sarsa(step_size=1e90))).diverged


def test_an_unused_source_is_free_and_a_solved_one_has_an_unknown_cost():
    class Solving(TransferMethod):
        def prior(self, context):
            model_of(context.sources[0].task)
            return Prior()

    class Playing(TransferMethod):
        def prior(self, context):
            task = context.sources[0].task
            Sarsa().learn(task, context.approximator, Prior(), Budget(episodes=1), context.rng)
            return Prior()

    with uncompiled():
        costs = [
            arm(method, Cliff(max_steps=5, discount=0.9)).replicate(0, 1)["run"]["source_steps"][0]
            for method in (Giving(given=Prior()), Solving(), Playing())
        ]
    np.testing.assert_equal(costs, [0, np.nan, np.nan])


def test_a_refusal_says_what_is_missing():
    class Mine(Learner):
        pass

    plain = arm(QReuse())
    advised = arm(RuleTransfer(), budget=Budget(transitions=10))
    for subject, message in [
        (arm(QReuse(), learner=Mine()), "takes no prior.*declare `takes"),
        (arm(QReuse(), sources=(replace(plain.sources[0], learner=Mine()),)), "action values"),
        (arm(Timbrel(), learner=FittedRmax(), sources=(advised,)), "source.transfer_method"),
        (arm(Guarded(method=RuleTransfer())), "adds an action"),
        (arm(Guarded(method=Timbrel())), "a prior for a TD learner"),
    ]:
        with pytest.raises(SettingError, match=message):
            subject.check()
    arm(Guarded(method=RuleTransfer(form="value_bonus"))).check()


def test_a_table_that_is_too_large_advises_an_approximator_that_fits():
    class Wide(Corridor):
        variables = tuple(Variable(f"x{i}", 0, 99, discrete=True) for i in range(8))

    with pytest.raises(SettingError, match="approximator=separate_tiles"):
        Table().check(Wide())
    Tiles(joint=False).check(Wide())


class Foreign(Approximator):
    """A table that, like a user's approximator, does not say how to hold a constant."""

    def build(self, task, traced, rng):
        table = Table().build(task, traced, rng)
        table.raised = lambda *arguments: Trainable.raised(table, *arguments)
        return table


@pytest.mark.parametrize("trace_decay", [0, 0.9])
@pytest.mark.parametrize("kind", [Tiles(), Tiles(joint=False), Rbf(), Rbf(joint=False), Network()])
def test_every_action_starts_at_the_initial_value(kind, trace_decay):
    states, starts = np.array([[-0.5, 0.0], [0.3, 0.05]]), []
    for value in (0, -50):
        learner = Sarsa(initial_value=value, trace_decay=trace_decay)
        with uncompiled():
            run = learner.learn(MountainCar(), kind, Prior(), Budget(episodes=0), Random())
            starts.append(tabulate(run.solution, states, 3))
    assert starts[1] - starts[0] == pytest.approx(-50)


def test_a_users_approximator_learns_from_an_initial_value_as_ours_does():
    learner, states = Sarsa(initial_value=-4, step_size=0.5), np.arange(4.0)[:, None]
    with uncompiled():
        ours, theirs = (
            tabulate(
                learner.learn(Corridor(), a, Prior(), Budget(episodes=5), Random()).solution,
                states,
                3,
            )
            for a in (Table(), Foreign())
        )
    assert theirs == pytest.approx(ours) and np.ptp(ours) > 0


@pytest.mark.parametrize(
    ("method", "added"),
    [
        (QReuse(), 0),
        (ValueFunctionTransfer(), 0),
        (Shaping(), 7),
        (Shaping(form="initialisation"), 7),
    ],
)
def test_transferred_values_replace_the_initial_value_and_shaping_adds_to_it(method, added):
    starts = []
    for value in (0, 7):
        run = learn(arm(method, learner=Sarsa(initial_value=value), budget=Budget(episodes=0)))
        with uncompiled():
            starts.append(tabulate(run.solution, np.arange(4.0)[:, None], 3))
    assert starts[1] - starts[0] == pytest.approx(added)
