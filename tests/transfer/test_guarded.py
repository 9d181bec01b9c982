from copy import deepcopy
from dataclasses import field, replace

import numpy as np
import pytest

from headstart.approximators.mapped import tabulate
from headstart.approximators.table import Table
from headstart.config.arms import plan_arm
from headstart.config.composer import Composer
from headstart.core.compile.compiler import uncompiled
from headstart.core.errors import SettingError
from headstart.core.random import Random
from headstart.core.task import Task, Variable
from headstart.domains.moved_goal import MovedGoal
from headstart.learners.base import Budget
from headstart.learners.loop import interact
from headstart.learners.prior import Prior
from headstart.learners.td import ExpectedSarsa, QLearning, Sarsa
from headstart.mappings.given import HandCoded
from headstart.pipeline import Arm, no_cache
from headstart.transfer.guard.method import Guarded
from headstart.transfer.guard.portfolio import FREE, Led, Portfolio, WatchfulSarsa, team
from headstart.transfer.guard.trust import Trust
from headstart.transfer.potentials.shaping import LookBack
from headstart.transfer.q_reuse import AddedValue, QReuse

COMPOSER = Composer()
SCRATCH = Arm(
    domain=MovedGoal(goal=(10, 10)),
    learner=QLearning(step_size=0.5, epsilon=0.05),
    approximator=Table(),
    budget=Budget(episodes=60),
)
NEAR, FAR = (10, 10), (0, 0)


def transfer(method, *goals):
    source = replace(SCRATCH, budget=Budget(episodes=500))
    sources = tuple(replace(source, domain=MovedGoal(goal=goal)) for goal in goals)
    return replace(SCRATCH, method=method, sources=sources)


def steps(arm):
    return np.mean([arm.replicate(1, r)["run"]["steps"][0] for r in range(20)])


class Relay(Task):
    """Two agents take turns to move a token to the right. The last cell forbids going left."""

    turn: int = field(init=False, default=0)

    variables = (Variable("x", 0, 4, discrete=True),)
    actions = ("left", "stay", "right")

    def __post_init__(self):
        self.agents = 2

    def reset(self, state, rng):
        state[0] = self.turn = 0

    def actor(self):
        return self.turn

    def allowed(self, state, action):
        return (state[0], action) != (3, 0)

    def step(self, state, action, rng):
        state[0], self.turn = max(state[0] + action - 1, 0), 1 - self.turn
        return -1.0 - 0.1 * action, state[0] == 4


class Dictated(Prior):
    """Another prior's methods, with the actions of a list."""

    def of(self, prior, actions):
        for name in ("add_values", "added_value", "bonus", "final_bonus", "end_episode"):
            setattr(self, name, getattr(prior, name))
        self.advise = lambda *_: next(actions)
        return self


@pytest.mark.parametrize("rule", [Sarsa, QLearning, ExpectedSarsa])
def test_every_learner_learns_what_it_would_alone_from_the_same_actions(rule):
    task, rng = Relay(discount=0.9), Random(seed=3)
    learner = rule(step_size=0.3, epsilon=0.3, epsilon_decay=0.9, trace_decay=0.8)
    potential = Table().build(task, False, rng)
    potential.weights[:] = np.random.default_rng(0).normal(size=potential.weights.shape)
    priors = [
        Prior(),
        AddedValue(function=potential, actions=3),
        LookBack(potential=potential, actions=3, agents=2),
    ]
    agents = [learner.agent(task, Table(), deepcopy(prior), rng) for prior in priors]
    trust = Trust(learners=3, rng=rng.spawn("trust"), first_turn=2, forgetting=1, exploration=3)
    with uncompiled():
        portfolio = Portfolio(team=team(agents), trust=trust, actions=3)
        actions = interact(task, portfolio, Budget(episodes=20, transitions=10**4), rng)
        assert trust.turns.sum(axis=0).all()
        for agent, prior in zip(agents, priors, strict=True):
            dictated = Dictated().of(prior, iter(actions.transitions.actions))
            alone = learner.agent(task, Table(), dictated, rng)
            interact(task, alone, Budget(episodes=20), rng)
            assert alone.function.weights.any(axis=(1, 2)).all()
            np.testing.assert_allclose(agent.function.weights, alone.function.weights)


@pytest.mark.parametrize(("led", "rule"), [(True, QLearning), (False, Sarsa)])
def test_a_priors_sarsa_learns_off_policy_only_from_the_actions_of_others(led, rule):
    task, settings = Relay(discount=0.9), {"step_size": 0.3, "epsilon": 0.5, "trace_decay": 0.8}
    rng, prior = Random(seed=3), Led(prior=Prior(), action=2 if led else FREE)
    agents = [
        learner(**settings, initial_value=1).agent(task, Table(), prior, rng)
        for learner in (WatchfulSarsa, rule, Sarsa if led else QLearning)
    ]
    with uncompiled():
        for agent in agents:
            interact(task, agent, Budget(episodes=10), Random(seed=3))
    ours, same, other = (agent.function.weights for agent in agents)
    assert np.array_equal(ours, same) and not np.array_equal(ours, other)


@pytest.mark.parametrize(("given", "decisions"), [(None, 40), (7, 7)])
def test_the_first_turn_is_the_tasks_unless_one_is_given(given, decisions):
    arm = replace(transfer(Guarded(first_turn=given), FAR), budget=Budget(steps=60))
    trust = arm.replicate(1, 0)["trust"]
    assert trust["decisions"][trust["prior"] == 1].sum() == decisions


def test_it_escapes_a_moved_goal_and_keeps_a_good_prior():
    scratch = steps(SCRATCH)
    assert steps(transfer(QReuse(), FAR)) > 4 * scratch
    assert steps(transfer(Guarded(), FAR)) < 1.4 * scratch
    saving = scratch - steps(transfer(QReuse(), NEAR))
    assert scratch - steps(transfer(Guarded(), NEAR)) > 0.8 * saving > 0


def test_every_step_is_charged_and_logged():
    outcome = replace(transfer(Guarded(), FAR), budget=Budget(steps=3000)).replicate(1, 0)
    unguarded = transfer(QReuse(), FAR).replicate(1, 0)
    assert outcome["run"]["steps"][0] == 3000
    assert outcome["trust"]["decisions"].sum() in (3000, 3001)  # a cut episode decides once more
    assert outcome["run"]["source_steps"] == unguarded["run"]["source_steps"]


def test_a_library_learns_which_source_to_trust_and_keeps_its_solution():
    arm, rng = replace(transfer(Guarded(), FAR, NEAR), budget=Budget(episodes=10)), Random(seed=1)
    context = arm.context(arm.domain, rng, no_cache)
    solution = arm.learn(context).solution
    assert np.bincount(*(context.tables["trust"][k] for k in ("prior", "trust"))).argmax() == 2
    assert set(context.tables["mapping"]["source_task"]) == {0, 1}
    # Ten episodes cannot have carried the goal's reward back to the start.
    assert tabulate(solution, np.array([[5, 5]]), 4).max() > 0.5


class Exploring(HandCoded):
    def find(self, context):
        context.steps += 70
        return super().find(context)


def test_steps_spent_on_mappings_are_charged():
    arm = replace(transfer(Guarded(), FAR, NEAR), mapping=Exploring())
    assert arm.replicate(1, 0)["run"]["exploration_steps"][0] == 140


def planned(**overrides):
    overrides = {key.replace("__", "."): value for key, value in overrides.items()}
    return plan_arm(COMPOSER, {"transfer_method": "guarded"} | overrides).built.arm


@pytest.mark.parametrize(
    ("domain", "base"),
    [
        ("mountain_car_3d", "q_reuse"),
        ("stock_trading", "shaping"),
        ("keepaway_4v3", "value_function"),
        ("gridworld", "q_reuse"),
    ],
)
def test_each_learner_has_the_settings_that_it_has_unguarded(domain, base):
    guarded = planned(domain=domain)
    unguarded, scratch = (planned(domain=domain, transfer_method=m) for m in (base, "none"))
    assert repr(guarded.method.method) == repr(unguarded.method)
    assert repr(guarded.sources) == repr(unguarded.sources)
    assert repr(guarded.learner) == repr(unguarded.learner)
    assert repr(guarded.method.scratch) == repr(scratch.learner)
    assert repr(guarded.method.scratch_approximator) == repr(scratch.approximator)
    assert repr(guarded.approximator) == repr(unguarded.approximator)


def test_settings_reach_the_guarded_method_and_scratch():
    arm = planned(
        learner__epsilon=0.3,
        transfer_method__base="shaping",
        transfer_method__method__form="state",
        transfer_method__scratch__step_size=0.7,
    )
    assert arm.method.method.form == "state"
    assert (arm.method.scratch.step_size, arm.method.scratch.epsilon) == (0.7, 0.3)
    assert arm.learner.epsilon == 0.3 and arm.learner.step_size != 0.7


@pytest.mark.parametrize(
    ("overrides", "key"),
    [
        ({"transfer_method__base": "rules"}, "transfer_method.method"),
        ({"transfer_method__method": "shaping"}, "transfer_method.method"),
        ({"transfer_method__method__form": "state"}, "transfer_method.method.form"),
        ({"transfer_method__pool": 2, "source__tasks": 3}, "transfer_method.pool"),
        ({"source__tasks": 9}, "transfer_method.pool"),
        ({"transfer_method__first_turn": 0}, "transfer_method.first_turn"),
        (
            {"domain": "cliff_continuing", "transfer_method__method__form": "look_back"},
            "transfer_method.method.form",
        ),
        ({"domain": "moved_goal", "domain__goal": [11, 0]}, "domain.goal"),
        ({"domain": "moved_goal", "domain__goal": [5, 5]}, "domain.goal"),
    ],
)
def test_bad_settings_are_refused_by_name(overrides, key):
    with pytest.raises(SettingError) as refusal:
        planned(**overrides)
    assert refusal.value.key == key


def test_a_run_draws_its_trust(run, tmp_path):
    words = ["domain=moved_goal", "transfer_method=guarded", "replicates=3", "target.steps=4000"]
    words += ["threshold.window=1"]
    trust = run(*words, "figures=true").tables["trust"]
    np.testing.assert_allclose(trust.groupby(["replicate", "episode"]).trust.sum(), 1)
    assert (tmp_path / "plots" / "moved_goal" / "trust.png").exists()


def test_a_library_of_potentials_keeps_their_tables_apart():
    arm = planned(domain="cliff", feature_selector="fixed", transfer_method__pool=4)
    context = arm.context(arm.domain, Random(), no_cache)
    assert len(arm.method.priors(context)) == 2
    assert set(context.tables["features_by_prior"]["prior"]) == {1, 2}
    assert not any(name.startswith("potential") and "prior" not in name for name in context.tables)


def test_goals_are_drawn_from_the_whole_border():
    goals = {MovedGoal(size=4).sample(Random(seed=seed)).goal for seed in range(200)}
    assert goals == {(x, y) for x in range(4) for y in range(4) if {x, y} & {0, 3}}
