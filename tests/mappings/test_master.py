from dataclasses import replace

import numpy as np
import pytest

import headstart
from headstart.approximators.tiles import Tiles
from headstart.core.errors import SettingError
from headstart.core.mapping import UNMAPPED
from headstart.core.random import Random
from headstart.core.task import Task, Variable
from headstart.domains.hand_brake import HandBrake, HandBrake3D
from headstart.domains.job_scheduling import JobScheduling
from headstart.domains.mountain_car import MountainCar, MountainCar3D
from headstart.domains.shuffled import ShuffledTask
from headstart.learners.base import Budget
from headstart.learners.fixed import RandomPolicy
from headstart.learners.td import Sarsa
from headstart.mappings.classifier import Classifier, objects
from headstart.mappings.master.finder import AverageBoth, Master, model_errors
from headstart.mappings.master.models import NetworkModel
from headstart.mappings.samples import Sample
from headstart.pipeline import Arm, no_cache

PLANES = {frozenset({("x", "x"), ("x_velocity", "x_velocity")})}
PLANES |= {frozenset({("y", "x"), ("y_velocity", "x_velocity")})}
OPPOSITES = {"west": "right", "east": "left", "south": "right", "north": "left"}
LEARNED_CAR = Arm(
    domain=MountainCar(),
    learner=Sarsa(step_size=0.5, epsilon_decay=0.99, trace_decay=0.95),
    approximator=Tiles(tilings=14),
    budget=Budget(episodes=100, transitions=5000),
)


def wandering(task):
    budget = Budget(episodes=25, transitions=5000)
    return Arm(domain=task, learner=RandomPolicy(), approximator=Tiles(), budget=budget)


def found(finder, target, *sources, seed=0):
    arm = replace(wandering(target), mapping=finder, sources=sources)
    rng = Random(seed=seed)
    context = arm.context(target.sample(rng), rng, no_cache)
    finder.check(context)
    assert len(context.mappings) == len(sources)
    return context


def views(context, index=0):
    ours, theirs = context.task.names, context.sources[index].task.names
    return {
        frozenset((ours[i], theirs[j]) for j, i in enumerate(view) if i != UNMAPPED)
        for view in context.mappings[index].variables
    }


def matrix(context, table, column):
    table, cells = context.tables[table], {}
    for ours, theirs, value in zip(table["target"], table["source"], table[column], strict=True):
        cells.setdefault(ours, {})[theirs] = value
    return cells


@pytest.mark.parametrize("seed", range(4))
def test_a_shuffled_3d_car_is_read_as_two_planes(seed):
    context = found(Master(), ShuffledTask(task=MountainCar3D()), LEARNED_CAR, seed=seed)
    assert views(context) == PLANES
    errors = matrix(context, "action_errors", "error")
    assert {a: max(errors[a], key=errors[a].get) for a in OPPOSITES} == OPPOSITES
    assert len(context.tables["state_errors"]["error"]) == 16
    assert context.steps == 25 * 5000  # random actions never reach the goal


def test_errors_are_those_of_a_perfect_model_and_weights_their_inverse():
    context = found(Master(), MountainCar3D(), wandering(MountainCar()))
    errors = context.tables["action_errors"]["error"].reshape(5, 3)
    # A source push is copied to both axes. Only the two velocities of four variables miss by much.
    pushes = np.array([(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)])
    misses = ((pushes[:, None] - np.array([-1, 0, 1])[:, None]) ** 2).sum(axis=2)
    assert errors == pytest.approx(misses * (0.001 / 0.07) ** 2 / 4, rel=0.1, abs=2e-6)
    for weights in context.mappings[0].actions:
        assert weights == pytest.approx(1 / errors / (1 / errors).sum(axis=1, keepdims=True))


@pytest.mark.parametrize("finder", [Master(actions="per_view"), Master(search="anneal")])
def test_both_searches_find_the_mapping_for_each_plane(finder):
    context = found(finder, MountainCar3D(), LEARNED_CAR)
    learned, truth = context.mappings[0], context.task.hand_coded(MountainCar())["per_plane"]
    order = learned.variables[:, 0].argsort()
    assert (learned.variables[order] == truth.variables).all()
    assert (learned.actions[order] == truth.actions).all()


def test_the_papers_network_and_plain_means_find_the_planes():
    finder = Master(model=NetworkModel(), robust=False, transitions=1500)
    assert views(found(finder, MountainCar3D(), LEARNED_CAR)) == PLANES


def test_trimming_drops_an_outlier_that_the_plain_mean_keeps():
    after = np.array([[1.0]] * 39 + [[9.0]])
    sample = Sample(
        task=MountainCar(),
        variables=np.arange(1),
        actions=np.arange(1),
        before=np.zeros((40, 1)),
        taken=np.zeros(40, int),
        rewards=np.zeros(40),
        after=after,
        terminated=np.zeros(40, bool),
    )
    parts = np.array([[0]])
    assert model_errors(lambda s: s.T[None], sample, parts, 0.0).item() == (39 + 81) / 40
    assert model_errors(lambda s: s.T[None], sample, parts, 0.05).item() == 1


def test_the_averaging_baselines_weigh_as_much_as_master():
    averaged = found(Master(actions="average"), MountainCar3D(), LEARNED_CAR)
    assert views(averaged) == PLANES
    assert averaged.mappings[0].actions == pytest.approx(np.full((2, 5, 3), 1 / 3))
    both = AverageBoth().between(MountainCar3D(), MountainCar())
    assert len(np.unique(both.variables, axis=0)) == 4 * 3
    assert both.actions.sum(axis=0) == pytest.approx(np.full((5, 3), 2 / 3))


def test_the_source_with_a_brake_is_preferred():
    expert = replace(LEARNED_CAR, budget=Budget(episodes=500, transitions=5000))
    sources = expert, wandering(HandBrake())
    blend = found(Master(), HandBrake3D(), *sources)
    assert views(blend, 0) == views(blend, 1) == PLANES
    errors, shares = blend.tables["sources"]["error"], blend.tables["sources"]["share"]
    assert shares[1] > 0.9
    assert shares[0] * errors[0] == pytest.approx(shares[1] * errors[1])
    assert blend.mappings[1].actions[0, -1].argmax() == HandBrake.actions.index("brake")
    plain, braked = found(Master(sources="best"), HandBrake3D(), *sources).mappings
    assert not plain.actions.any()
    assert braked.actions.sum(axis=2) == pytest.approx(np.full((2, 6), 2))


def test_a_larger_source_leaves_variables_unmapped():
    context = found(Master(search="anneal"), MountainCar(), wandering(MountainCar3D()))
    assert views(context) in (
        {frozenset({("x", axis), ("x_velocity", f"{axis}_velocity")})} for axis in "xy"
    )


def test_masked_actions_and_counts_are_mapped_by_the_reward():
    target, source = ShuffledTask(task=JobScheduling()), JobScheduling(types=(1, 3))
    context = found(Master(), target, wandering(source))
    learned, truth = context.mappings[0], context.task.hand_coded(source)["hand_coded"]
    agree = learned.actions.sum(axis=0).argmax(axis=1) == truth.actions.sum(axis=0).argmax(axis=1)
    assert agree.sum() >= 14  # by chance, 2 of 16
    with pytest.raises(SettingError, match=r"8\^16 state mappings are too many"):
        found(Master(search="enumerate"), target, wandering(source))


def test_the_classifier_votes_for_the_push_and_for_neutral():
    context = found(Classifier(), ShuffledTask(task=MountainCar3D()), LEARNED_CAR)
    assert views(context) == PLANES
    votes = matrix(context, "action_votes", "votes")
    assert {a: min(votes[a], key=votes[a].get) for a in OPPOSITES} == OPPOSITES
    assert max(votes["neutral"], key=votes["neutral"].get) == "neutral"
    assert context.tables["action_votes"]["votes"].sum() == 2 * 5000


def test_the_classifier_tells_objects_apart():
    finder = Classifier(objects=[[f"type*_age{age}" for age in (0, 50, 100, 150)]])
    target = ShuffledTask(task=JobScheduling(types=(1, 3)))
    context = found(finder, target, wandering(JobScheduling(types=(3, 1))))
    assert views(context) == {frozenset((name, name) for name in context.task.names)}
    with pytest.raises(SettingError, match="no type of object is in both"):
        found(finder, MountainCar3D(), LEARNED_CAR)


def test_objects_need_all_their_variables():
    assert objects(("a*", "b*"), ["b2", "a1", "a2", "a3", "b1"]) == [[1, 4], [2, 0]]
    assert objects(("a1",), ["a", "a1", "a11"]) == [[1]]


class Drift(Task):
    """A walk beside a gauge that may be stuck, with a jump that may be barred."""

    stuck: bool = False
    barred: bool = False
    max_steps: int = 20

    variables = (Variable("gauge", 0, 1), Variable("place", -60, 60))
    actions = ("jump", "back", "forth")
    compiles = False

    def reset(self, state, rng):
        state[:] = 0.5, 0

    def step(self, state, action, rng):
        state[:] = 0.5 if self.stuck else rng.random(), state[1] + (3, -1, 1)[action]
        return 0.0, False

    def allowed(self, state, action):
        return not (self.barred and action == 0)


@pytest.mark.parametrize(
    ("target", "episodes", "message"),
    [
        (Drift(), 1, "mapping.episodes: too few transitions .* gave 20"),
        (Drift(barred=True), 25, "target's action 'jump' was never tried"),
        (Drift(stuck=True), 25, "target's variable 'gauge' is constant at 0.5"),
    ],
)
def test_data_that_cannot_show_a_mapping_is_refused(target, episodes, message):
    with pytest.raises(SettingError, match=message):
        found(Master(episodes=episodes), target, wandering(Drift()))


def test_too_few_source_transitions_name_the_sources_setting():
    source = replace(wandering(Drift()), budget=Budget(episodes=25, transitions=5))
    with pytest.raises(SettingError, match=r"source\.transitions: too few"):
        found(Master(episodes=25), Drift(), source)


def test_what_was_never_seen_can_be_left_unmapped():
    finder = Master(transitions=1000, skip_unseen=True, actions="best")
    context = found(finder, Drift(stuck=True, barred=True), wandering(Drift()))
    assert views(context) == {frozenset({("place", "place")})}
    assert context.mappings[0].actions.tolist() == [[[0, 0, 0], [0, 1, 0], [0, 0, 1]]]
    assert context.steps == 1000  # 25 episodes gave only half of the transitions


def test_a_run_writes_its_mapping_and_reading_it_back_repeats_the_run(tmp_path):
    words = ["replicates=1", "target.episodes=5", "target.evaluate_every=null", "tracking=false"]
    words += ["threshold.window=1", "placebo=false"]
    words += ["target.shuffle=true", f"output_dir={tmp_path}", f"plot_dir={tmp_path}", "name=run"]
    learned = headstart.run([*words, "mapping=master"])
    assert (tmp_path / "run" / "state_errors.png").exists()
    (path,) = (tmp_path / "run").glob("mapping_*.csv")
    again = headstart.run([*words, "mapping=file", f"mapping.path={path}", "figures=false"])
    assert again.episodes["return"].tolist() == learned.episodes["return"].tolist()
    assert again.episodes["return"].nunique() > 2
