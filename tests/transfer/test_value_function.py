from dataclasses import replace

import numpy as np
import pytest

from headstart.approximators.network import Network
from headstart.approximators.rbf import Rbf
from headstart.approximators.table import Table
from headstart.approximators.tiles import Tiles
from headstart.core.errors import HeadstartError
from headstart.core.mapping import Mapping
from headstart.core.random import Random
from headstart.domains.gridworld import Gridworld
from headstart.domains.keepaway.task import Keepaway
from headstart.domains.knight_joust import KnightJoust
from headstart.domains.mountain_car import MountainCar, MountainCar3D
from headstart.learners.base import Budget, Experience, no_transitions
from headstart.learners.td import Sarsa
from headstart.mappings.context import Context, MappingFinder, Source
from headstart.mappings.given import HandCoded, Shuffled
from headstart.pipeline import Arm
from headstart.transfer.guard.method import Guarded
from headstart.transfer.max_q_init import MaxQInit
from headstart.transfer.potentials.shaping import Shaping
from headstart.transfer.q_reuse import QReuse
from headstart.transfer.rules.method import RuleTransfer
from headstart.transfer.value_function import ValueFunctionTransfer

SMALL, LARGE = Keepaway(), Keepaway(keepers=4, takers=3)
TILES = Tiles(tilings=4, tiles=None, joint=False)
RBF = Rbf(tiles=None, joint=False)
# χ_X and χ_A from 4v3 to 3v2, written out.
VARIABLES = [0, 1, 2, 2, 3, 4, 4, 5, 6, 6, 7, 8, 8, 9, 10, 10, 11, 12, 12]
ACTIONS = [0, 1, 2, 2]
SHARED = [i for i in range(19) if i not in (3, 6, 9, 12, 15, 18)]


def source_of(task, approximator, seed=0):
    """A source whose weights are all random."""
    function = approximator.build(task, False, Random()).frozen()
    function.store[:] = np.random.default_rng(seed).normal(1, 1, function.store.shape)
    experience = Experience(task=task, solution=function, steps=0, transitions=no_transitions(1))
    return Source(task=task, learner=Sarsa(), approximator=approximator, learn=lambda: experience)


def context_of(task, approximator, *sources, finder=None):
    return Context(
        task=task,
        learner=Sarsa(),
        approximator=approximator,
        sources=list(sources),
        finder=finder or HandCoded(),
        rng=Random(),
    )


def transferred(task, approximator, *sources, finder=None, fill="zero", scale=1):
    context = context_of(task, approximator, *sources, finder=finder)
    method = ValueFunctionTransfer(fill=fill, scale=scale)
    function = approximator.build(task, True, Random())
    method.check(context)
    method.prior(context).initialise(function)
    return function


def values(function, state, agent=0):
    if isinstance(function, Source):
        function = function.experience.solution
    q = np.zeros(function.actions)
    function.values(agent, np.array(state, float), q)
    return q


def states(task, n=5):
    low, high = np.array([[v.low, v.high] for v in task.variables]).T
    return np.random.default_rng(3).uniform(low, high, (n, len(low)))


@pytest.mark.parametrize("approximator", [TILES, RBF])
def test_each_variable_inherits_its_counterparts_contribution(approximator):
    source = source_of(SMALL, approximator)
    target = transferred(LARGE, approximator, source)
    small = states(SMALL)[0]
    for i, j in enumerate(VARIABLES):
        ours, theirs = small[VARIABLES], small.copy()
        ours[i] = theirs[j] = small[j] / 2
        for agent, parent in enumerate([0, 1, 2, 0]):
            change = values(target, ours, agent) - values(target, small[VARIABLES], agent)
            expected = values(source, theirs, parent) - values(source, small, parent)
            assert change == pytest.approx(expected[ACTIONS])


@pytest.mark.parametrize("approximator", [TILES, RBF, Network(hidden=3)])
@pytest.mark.parametrize("field_size", [25, 30])
def test_a_partial_mapping_reproduces_the_source(approximator, field_size):
    source, task = source_of(SMALL, approximator), replace(LARGE, field_size=field_size)
    target = transferred(task, approximator, source, finder=HandCoded(which="partial"))
    for state in states(LARGE):
        q = values(target, state, 1)
        assert q[:3] == pytest.approx(values(source, state[SHARED], 1))
        assert q[3] == pytest.approx(0, abs=0.05)


def test_unmapped_weights_take_each_agents_mean():
    source, partial = source_of(SMALL, TILES), HandCoded(which="partial")
    bare = transferred(LARGE, TILES, source, finder=partial).weights
    filled = transferred(LARGE, TILES, source, finder=partial, fill="mean").weights
    for agent in range(4):
        copied = bare[agent] != 0
        assert (filled[agent][copied] == bare[agent][copied]).all()
        assert filled[agent][~copied] == pytest.approx(bare[agent][copied].mean())


def test_networks_duplicate_links_and_leave_new_units_untrained():
    source, wider = source_of(SMALL, Network(hidden=2)), Network(hidden=5)
    ours, theirs = transferred(LARGE, wider, source).layers, source.experience.solution.layers
    untrained = wider.build(LARGE, True, Random()).layers
    expected = [layer[[0, 1, 2, 0]][:, ACTIONS] for layer in theirs]
    assert ours[0][..., :2] == pytest.approx(expected[0][:, :, VARIABLES])
    assert ours[1][..., :2] == pytest.approx(expected[1])
    assert ours[2][..., :2] == pytest.approx(expected[2])
    assert ours[3] == pytest.approx(expected[3])
    assert all((ours[k][..., 2:] == untrained[k][..., 2:]).all() for k in range(3))


@pytest.mark.parametrize("approximator", [Tiles(), Rbf()])
def test_like_tasks_copy_joint_weights_exactly_and_several_sources_average(approximator):
    first, second = (source_of(MountainCar(power=0.002), approximator, seed) for seed in (0, 1))
    target = transferred(MountainCar(), approximator, first, second)
    for state in states(MountainCar(), 30):
        mean = (values(first, state) + values(second, state)) / 2
        assert values(target, state) == pytest.approx(mean)


@pytest.mark.parametrize("approximator", [Rbf(tiles=3), Tiles(tilings=2), Tiles(joint=False)])
def test_the_3d_car_starts_at_the_sum_of_its_planes(approximator):
    source = source_of(MountainCar(), approximator)
    target = transferred(MountainCar3D(), approximator, source, finder=HandCoded(which="per_plane"))
    for x, y, dx, dy in states(MountainCar3D()):
        planes = values(source, [x, dx])[[1, 0, 2, 1, 1]] + values(source, [y, dy])[[1, 1, 1, 0, 2]]
        assert values(target, [x, y, dx, dy]) == pytest.approx(planes)


def test_joint_tiles_with_other_shifts_take_the_nearest_tile():
    source, function = source_of(MountainCar(), Tiles()), Tiles().build(MountainCar(), False, None)
    for state in states(MountainCar(), 3000):  # a ramp that rises by 1 for each tile along x
        values(function, state)
        function.update(0, 0.3 * (state[0] / 0.225 - function.mark(0, 1)), 0.0)
    source.experience.solution = function
    target = transferred(MountainCar3D(), Tiles(), source)
    for state in states(MountainCar3D(), 20) * 0.7:
        assert values(target, state)[0] == pytest.approx((state[0] + state[1]) / 0.225, abs=0.5)


def test_a_table_takes_the_mapped_values():
    source = source_of(Gridworld(size=3), Table())
    target = transferred(Gridworld(size=4), Table(), source)
    assert (values(target, [1, 2]) == values(source, [1, 2])).all()
    assert (values(target, [3, 0]) == values(source, [2, 0])).all()


def test_knight_joust_fills_only_its_own_variables():
    source = source_of(KnightJoust(), TILES)
    target, state = transferred(LARGE, TILES, source), states(LARGE)[0]
    state[18] = state[17]
    before = values(target, state), values(source, state[[4, 16, 17]])
    state[:4] = state[5:16] = 1.0
    assert values(target, state) == pytest.approx(before[0])
    state[17] = state[18] = 5.0  # K3 and K4 both stand for the east
    change = values(source, state[[4, 16, 17]]) - before[1]
    assert values(target, state) == pytest.approx(before[0] + 2 * change[ACTIONS])


class Misfit(MappingFinder):
    def find(self, context):
        return [Mapping(variables=np.zeros((1, 5), int), actions=np.ones((1, 4, 3)))]


@pytest.mark.parametrize(
    ("ours", "source", "finder", "message"),
    [
        (TILES, (SMALL, RBF), None, "from Rbf to Tiles"),
        (TILES, (SMALL, replace(TILES, tilings=8)), None, "tilings: must equal the target's 4"),
        (RBF, (SMALL, replace(RBF, sigma=1)), None, "sigma: must equal"),
        (TILES, (SMALL, replace(TILES, tiles=5)), None, "would not line up"),
        (TILES, (KnightJoust(distance_width=1), TILES), None, "width 3 from 0.*width 1 from 0"),
        (TILES, (SMALL, TILES), Shuffled(), "would not line up"),
        (TILES, (SMALL, TILES), Misfit(), "does not fit"),
        (TILES, (Gridworld(), TILES), None, "no 'hand_coded' mapping"),
        (Network(), (SMALL, Network(hidden=31)), None, "31 units do not fit"),
    ],
)
def test_weights_that_would_not_line_up_are_refused(ours, source, finder, message):
    with pytest.raises(HeadstartError, match=message):
        transferred(LARGE, ours, source_of(*source), finder=finder)


def test_networks_refuse_to_be_blended():
    source = source_of(MountainCar(), Network())
    with pytest.raises(HeadstartError, match="one source only"):
        transferred(MountainCar3D(), Network(), source, source)
    with pytest.raises(HeadstartError, match="'west' maps to several"):
        transferred(MountainCar3D(), Network(), source, finder=HandCoded(which="per_plane"))


def chain(*methods):
    learner, budget = Sarsa(step_size=0.3, epsilon=0), Budget(episodes=150)
    arm = Arm(domain=MountainCar(power=0.002), learner=learner, approximator=Tiles(), budget=budget)
    for method, power in zip(methods, (0.0015, 0.001), strict=False):
        arm = replace(arm, domain=MountainCar(power=power), method=method, sources=(arm,))
    return arm


def test_a_chain_hands_weights_on_and_charges_every_link():
    arm = chain(ValueFunctionTransfer(), ValueFunctionTransfer())
    spent = []

    def cache(key, learn):
        experience = learn()
        spent.append(experience.episodes["steps"].sum())
        return experience

    outcome = arm.replicate(0, 0, cache)
    assert len(spent) == 2 and outcome["run"]["source_steps"] == sum(spent)
    assert outcome["episodes"]["steps"][:10].mean() < 300  # from scratch it is over 600


@pytest.mark.parametrize("method", [QReuse(), Shaping(), MaxQInit(), RuleTransfer(), Guarded()])
def test_a_source_that_will_add_values_is_refused_before_it_is_learned(method):
    with pytest.raises(HeadstartError, match=r"source\.transfer_method: .* needs weights"):
        chain(method, ValueFunctionTransfer()).check()


def test_a_source_that_keeps_all_in_its_weights_is_accepted():
    chain(Shaping(form="look_back"), ValueFunctionTransfer()).check()
    chain(Guarded(method=ValueFunctionTransfer()), ValueFunctionTransfer()).check()


def test_a_source_that_reused_values_has_no_weights_to_copy():
    source = source_of(SMALL, TILES)
    reused = QReuse().prior(context_of(SMALL, TILES, source_of(SMALL, TILES)))
    source.experience.solution = reused.combined(source.experience.solution)
    with pytest.raises(HeadstartError, match=r"source\.transfer_method"):
        transferred(LARGE, TILES, source)


@pytest.mark.parametrize(
    ("task", "approximator"), [(SMALL, TILES), (SMALL, Network()), (Gridworld(), Table())]
)
def test_scale_multiplies_the_values(task, approximator):
    source = source_of(task, approximator)
    target, state = transferred(task, approximator, source, scale=0.3), states(task)[0].round()
    assert values(target, state) == pytest.approx(0.3 * values(source, state))
