from dataclasses import replace

import numpy as np
import pytest

from headstart.approximators.mapped import tabulate
from headstart.approximators.network import Network
from headstart.approximators.rbf import Rbf
from headstart.approximators.tiles import Tiles
from headstart.core.random import Random
from headstart.core.task import Task, Variable
from headstart.domains.mountain_car import MountainCar
from headstart.learners.base import Budget
from headstart.learners.neat.imitation import imitate
from headstart.learners.neat.learner import Neat
from headstart.learners.td import Sarsa
from headstart.mappings.given import Shuffled
from headstart.pipeline import Arm, no_cache
from headstart.transfer.demonstration import Demonstration, Greedy, demonstrate
from headstart.transfer.offline import regress, values_from_returns
from headstart.transfer.representation import RepresentationTransfer, complexify

CAR = MountainCar()
STATES = np.random.default_rng(0).uniform([-1.2, -0.07], [0.6, 0.07], (4000, 2))


class Mixed(Task):
    variables = (Variable("a", 0, 1), Variable("b", -2, 2, discrete=True), Variable("c", -5, 3))
    actions = ("one", "two")

    def __post_init__(self):
        self.agents = 2


def shown(states, choices, **more):
    n = len(states)
    blank = {"agents": np.zeros(n, int), "returns": np.zeros(n), "ended": n, "steps": n}
    return Demonstration(states=states, choices=choices, allowed=np.ones((n, 3)), **blank | more)


def slowly(function, agent, states):
    q = np.zeros((len(states), function.actions))
    for state, row in zip(states, q, strict=True):
        function.values(agent, state, row)
    return q


@pytest.mark.parametrize("joint", [Tiles(tilings=14, tiles=5), Tiles(tilings=8), Rbf(tiles=3)])
def test_complexification_preserves_q(joint):
    rng = np.random.default_rng(0)
    parts = replace(joint, joint=False).build(Mixed(), False, Random())
    parts.weights[:] = rng.normal(size=parts.weights.shape)
    whole = joint.build(Mixed(), True, Random())
    complexify(parts, whole)
    states = rng.uniform([-0.1, -2, -6], [1.1, 2, 4], (200, 3))
    states[:, 1] = states[:, 1].round()
    for agent in range(2):
        assert slowly(whole, agent, states) == pytest.approx(
            slowly(parts, agent, states), abs=1e-12
        )


@pytest.mark.parametrize("approximator", [Tiles(), Rbf(), Network()])
def test_regression_finds_a_smooth_function(approximator):
    x, v = STATES.T
    targets = np.column_stack([np.sin(3 * x), 20 * v, 20 * x * v]) - 10
    function = approximator.build(CAR, True, Random())
    regress(function, shown(STATES[:3900], np.zeros(3900)), targets[:3900], 30, Random())
    errors = slowly(function, 0, STATES[3900:]) - targets[3900:]
    assert (np.sqrt((errors**2).mean(axis=0)) < 0.25 * targets.std(axis=0)).all()


@pytest.mark.parametrize("used", [(0, 1, 2), (0, 2), (1,)])
def test_a_linear_policy_is_imitated(used):
    x, v = STATES.T
    scores = np.column_stack([-20 * v, x + 0.5, 20 * v])[:, used]
    choices = np.array(used)[scores.argmax(axis=1)]
    outputs = imitate(CAR, STATES, choices).evaluate(CAR, STATES)
    assert np.mean(outputs.argmax(axis=1) == choices) > 0.97


def test_values_from_returns_by_hand():
    record = shown(STATES[:3], np.array([0, 2, 1]), returns=np.array([6.0, 2, 99]), ended=2)
    assert values_from_returns(record, 3, 0.5).tolist() == [[6, 5, 5], [1, 1, 2], [3, 4, 3]]


def test_a_demonstration_holds_the_policys_choices_and_the_returns_that_followed():
    function = Tiles().build(CAR, False, Random()).frozen()
    function.weights[..., 1] = 1
    task = MountainCar(max_steps=3, discount=0.5)
    record = demonstrate(task, Greedy(function=function, actions=3), 10, 1.0, Random())
    assert record.choices.tolist() == [1] * 10 and abs(record.states[:, 1]).max() > 0.0009
    assert record.returns.tolist() == [-1.75, -1.5, -1, 0] * 2 + [-1.5, -1]
    assert (record.ended, record.steps) == (8, 8)


@pytest.mark.parametrize(
    ("change", "form", "error"),
    [
        ({}, "complexification", 1e-9),
        ({"method": RepresentationTransfer(complexify=False)}, "values to values", 3),
        ({"approximator": Tiles(tiles=10)}, "values to values", 3),
        ({"mapping": Shuffled()}, "values to values", None),
    ],
)
def test_the_target_starts_from_the_sources_values(change, form, error):
    learner = Sarsa(step_size=0.2, trace_decay=0.9)
    source = Arm(domain=CAR, learner=learner, approximator=Tiles(joint=False), budget=Budget())
    given = {"approximator": Tiles(), "method": RepresentationTransfer(), "sources": (source,)}
    arm = replace(source, budget=Budget(episodes=0), **given | change)
    context = arm.context(CAR, Random(), no_cache)
    start, old = arm.learn(context).solution, context.sources[0].experience.solution
    assert context.tables["representation"]["form"].tolist() == [form]
    assert (context.steps > 0) == (form != "complexification")
    path = demonstrate(CAR, Greedy(function=old, actions=3), 500, 0.1, Random(seed=1)).states
    gap = abs(tabulate(start, path, 3) - tabulate(old, path, 3)).mean()
    assert gap < error if error else gap > 3


def test_values_become_a_policy_network_and_that_becomes_values_again():
    learner = Sarsa(step_size=0.2, trace_decay=0.9)
    values = Arm(domain=CAR, learner=learner, approximator=Tiles(), budget=Budget(episodes=200))
    change = {"method": RepresentationTransfer(samples=5000), "budget": Budget(episodes=10)}
    evolving = Neat(population=10, episodes_per_network=1)
    policy = replace(values, learner=evolving, sources=(values,), **change)
    again = replace(values, sources=(policy,), **change)
    for arm, form in [(policy, "to policy"), (again, "policy to values")]:
        outcome = arm.replicate(0, 1)
        assert outcome["representation"]["form"].tolist() == [form]
        assert outcome["representation"]["agreement"] > 0.7
        assert outcome["episodes"]["steps"][0] < 250  # from scratch, over 1,000
