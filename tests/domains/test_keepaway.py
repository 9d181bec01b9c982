import numpy as np
import pandas as pd
import pytest
from PIL import Image

from headstart.approximators.tiles import Tiles
from headstart.core.errors import HeadstartError
from headstart.core.random import Random
from headstart.domains.keepaway.task import Keepaway
from headstart.domains.mountain_car import MountainCar
from headstart.learners.base import Budget
from headstart.learners.fixed import AlwaysHold, HandCodedPolicy
from headstart.learners.prior import Prior
from headstart.plotting.animation import save_gif


def play(learner, task, episodes, **budget):
    return learner.learn(
        task, Tiles(), Prior(), Budget(episodes=episodes, **budget), Random(seed=7)
    )


def by_hand(task, rng):
    """One uncompiled episode of random actions: its states, rewards and durations."""
    state, over, steps = task.blank_state(), False, []
    task.reset(state, rng)
    while not over:
        before = state.copy()
        reward, over = task.step(state, rng.integer(task.keepers), rng)
        steps.append((before, reward, task.duration()))
    return map(np.array, zip(*steps, strict=True))


@pytest.mark.parametrize(
    ("size", "perception", "server", "tolerance"),
    [(20, "normal", 13.76, 0.2), (20, "exact", 43.94, 0.3)],
)
def test_hand_coded_keepers_last_as_long_as_on_the_server(size, perception, server, tolerance):
    steps = play(
        HandCodedPolicy(), Keepaway(field_size=size, perception=perception), 3000
    ).episodes["steps"]
    assert steps.mean() / 10 == pytest.approx(server, rel=tolerance)


def test_inaccurate_passes_are_a_handicap():
    accurate, inaccurate = (
        play(HandCodedPolicy(), Keepaway(passing=passing), 500).episodes["steps"].mean()
        for passing in ("accurate", "inaccurate")
    )
    assert inaccurate < 0.8 * accurate


def test_inaccurate_keepers_hold_the_ball_like_accurate_ones():
    films = []
    for passing in ("accurate", "inaccurate"):
        task = Keepaway(passing=passing).filmed()
        state, rng, over = task.blank_state(), Random(seed=0), False
        task.reset(state, rng)
        while not over:
            _, over = task.step(state, 0, rng)
        films.append(task.frames()["x"])
    np.testing.assert_array_equal(*films)


@pytest.mark.parametrize(
    ("keepers", "takers", "size"), [(2, 1, 15), (4, 3, 25), (7, 6, 30), (3, 5, 5)]
)
def test_states_are_bounded_and_ordered(keepers, takers, size):
    task, rng = Keepaway(keepers=keepers, takers=takers, field_size=size), Random(seed=0)
    assert len(set(task.names)) == 4 * keepers + 2 * takers - 3
    for _ in range(3):
        states, _, _ = by_hand(task, rng)
        assert ((states >= 0) & (states <= [v.high for v in task.variables])).all()
        assert (np.diff(states[:, 1:keepers]) >= 0).all()
        assert (np.diff(states[:, keepers : keepers + takers]) >= 0).all()


def test_rewards_differ_and_durations_add_up_to_the_episode():
    for name, expected in {
        "time": lambda t: t,
        "flat": np.ones_like,
        "giveaway": np.negative,
    }.items():
        task = Keepaway(reward=name).filmed()
        _, rewards, durations = by_hand(task, Random(seed=0))
        assert (rewards == expected(durations)).all()
        assert durations.sum() == task.frames()["cycle"].max()


def test_an_episode_can_end_before_any_decision():
    _, _, durations = by_hand(Keepaway(possession_cycles=1, possession_radius=50), Random(seed=0))
    assert durations.tolist() == [2]


def test_hand_coded_passes_only_when_pressed_and_to_an_open_teammate():
    task = Keepaway()

    def choice(**values):
        state = np.array([values.get(name, 0.0) for name in task.names])
        return task.actions[task.policies["hand_coded"].choose(task, state)]

    assert choice(dist_k1_t1=5.1, min_angle_k2=170) == "hold"
    assert choice(dist_k1_t1=4, min_dist_k2_t=10, min_angle_k2=49) == "hold"
    assert choice(dist_k1_t1=4, min_angle_k2=91, min_dist_k3_t=10, min_angle_k3=52) == "pass_k3"


def test_a_task_without_the_policy_is_refused():
    with pytest.raises(HeadstartError, match="MountainCar has no policy 'always_hold'"):
        AlwaysHold().check(MountainCar(), Tiles())


def links(target, source, name, kind):
    table = pd.DataFrame(target.hand_coded(source)[name].table(target, source))
    return set(
        table[table["kind"] == kind][["target", "source"]].itertuples(index=False, name=None)
    )


def test_4v3_maps_to_3v2_as_taylor_has_it():
    target, source = Keepaway(keepers=4, takers=3), Keepaway()
    images = [0, 1, 2, 2, 3, 4, 4, 5, 6, 6, 7, 8, 8, 9, 10, 10, 11, 12, 12]
    pairs = [(target.names[i], source.names[j]) for i, j in enumerate(images)]
    new = {pairs[i] for i in (3, 6, 9, 12, 15, 18)}
    shared = {(action, action) for action in source.actions}
    assert links(target, source, "hand_coded", "variable") == set(pairs)
    assert links(target, source, "partial", "variable") == set(pairs) - new
    assert links(target, source, "hand_coded", "action") == shared | {("pass_k4", "pass_k3")}
    assert links(target, source, "partial", "action") == shared


@pytest.mark.parametrize("ours", [(2, 1), (3, 5), (5, 2), (7, 6)])
@pytest.mark.parametrize("theirs", [(2, 1), (3, 2), (5, 4)])
def test_every_variable_and_action_has_one_image(ours, theirs):
    target, source = (Keepaway(keepers=n, takers=m) for n, m in (ours, theirs))
    mapping = target.hand_coded(source)["hand_coded"]
    mapping.check(target, source)
    assert mapping.actions.sum(axis=(0, 2)) == pytest.approx(1)
    for kind, names in (("variable", target.names), ("action", target.actions)):
        assert sorted(name for name, _ in links(target, source, "hand_coded", kind)) == sorted(
            names
        )


def test_a_filmed_episode_obeys_the_speed_limits_and_becomes_a_gif(tmp_path):
    task = Keepaway().filmed(cycles=20)
    by_hand(task, Random(seed=0))
    frames = pd.DataFrame(task.frames())
    moves = frames.groupby("object")[["x", "y"]].diff()
    fastest = np.hypot(moves["x"], moves["y"]).groupby(frames["kind"]).max()
    assert fastest["ball"] < 2.7 * 1.08 and 0.9 < fastest["taker"] < 1.2 * 1.15 + 0.3
    save_gif(frames, tmp_path / "episode.gif")
    with Image.open(tmp_path / "episode.gif") as gif:
        assert gif.n_frames == 21
