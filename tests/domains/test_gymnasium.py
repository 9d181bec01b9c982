import gymnasium as gym
import numpy as np
import pytest
from gymnasium import spaces
from quantecon.markov import DiscreteDP

from headstart import HeadstartError, Random
from headstart.approximators.mapped import tabulate
from headstart.approximators.table import Table
from headstart.approximators.tiles import Tiles
from headstart.commands.check import check_domain
from headstart.config.arms import plan_arm
from headstart.config.composer import Composer
from headstart.core.compile.compiler import uncompiled
from headstart.interop.gymnasium.domain import Gymnasium, Tabulated
from headstart.learners.base import Budget
from headstart.learners.prior import Prior
from headstart.learners.td import QLearning, Sarsa

RANDOM_MAP = {"call": "gymnasium.envs.toy_text.frozen_lake.generate_random_map", "size": 4}


def latest(name):
    return max(key for key in gym.registry if key.startswith(f"{name}-v"))


def exact(name, discount):
    """The environment's own table in another library's solver. The last state is terminal."""
    env = gym.make(name).unwrapped
    n, actions = env.observation_space.n, env.action_space.n
    rewards, moves = np.zeros((n + 1, actions)), np.zeros((n + 1, actions, n + 1))
    moves[n, :, n] = 1
    for s, a in np.ndindex(n, actions):
        for p, successor, reward, ended in env.P[s][a]:
            rewards[s, a] += p * reward
            moves[s, a, n if ended else successor] += p
    return DiscreteDP(rewards, moves, discount), np.append(env.initial_state_distrib, 0)


@pytest.mark.parametrize(
    ("name", "step_size", "steps", "use_table"),
    [
        ("FrozenLake", 0.002, 20_000_000, True),
        ("Taxi", 1.0, 1_000_000, True),
        ("CliffWalking", 1.0, 100_000, True),
        ("CliffWalking", 1.0, 10_000, False),
    ],
)
def test_q_learning_finds_an_optimal_policy(name, step_size, steps, use_table):
    task = Gymnasium(id=latest(name), use_table=use_table).sample(Random())
    assert isinstance(task, Tabulated) == use_table
    learner = QLearning(step_size=step_size, epsilon=0.3 if use_table else 0.05)
    solution = learner.learn(task, Table(), Prior(), Budget(steps=steps), Random()).solution
    problem, start = exact(task.id, task.discount)
    policy = tabulate(solution, np.arange(len(start) - 1)[:, None], len(task.actions)).argmax(1)
    found = start @ problem.evaluate_policy(np.append(policy, 0))
    assert found == pytest.approx(start @ problem.solve().v, abs=1e-9)


@pytest.mark.parametrize("use_table", [True, False])
def test_both_forms_step_as_the_table_says(use_table, capsys):
    domain = Gymnasium(id="FrozenLake-v1", kwargs={"success_rate": 0.7}, use_table=use_table)
    task = domain.sample(Random())
    state, rng, seen = task.blank_state(), Random(), []
    for _ in range(2000):
        task.reset(state, rng)
        task.step(state, 1, rng)  # down, or else left or right
        seen.append(state[0])
    assert np.bincount(seen)[[0, 1, 4]] / 2000 == pytest.approx([0.15, 0.15, 0.7], abs=0.03)
    check_domain(domain, steps=200)
    assert ("agrees with its model" in capsys.readouterr().out) == use_table


class Echo(gym.Env):
    """Shows one observation, and pays the sum of the action. It truncates by itself."""

    def __init__(self, kind, pairs=False):
        self.observation_space, self.shown = SPACES[kind][:2]
        self.action_space = spaces.MultiDiscrete([2, 3]) if pairs else spaces.Discrete(2, start=5)

    def reset(self, seed=None, options=None):
        self.time = 0
        return self.shown, {}

    def step(self, action):
        assert action in self.action_space
        self.time += 1
        return self.shown, np.sum(action), False, self.time == 3, {}


SPACES = {
    "discrete": (spaces.Discrete(3, start=-1), -1, [(-1, 1, True)], [-1]),
    "multi": (spaces.MultiDiscrete([2, 4]), np.array([1, 3]), [(0, 1, True), (0, 3, True)], [1, 3]),
    "tuple": (
        spaces.Tuple([spaces.Discrete(2), spaces.Box(-1, 1, (1, 2))]),
        (1, np.array([[0.5, -0.25]])),
        [(0, 1, True), (-1, 1, False), (-1, 1, False)],
        [1, 0.5, -0.25],
    ),
    "dict": (
        spaces.Dict(a=spaces.MultiBinary(1), b=spaces.Box(0, 9, (1,), int)),
        {"b": np.array([7]), "a": np.array([1])},
        [(0, 1, True), (0, 9, True)],
        [1, 7],
    ),
    "text": (spaces.Text(3), "abc"),
}
gym.register("Echo-v0", Echo)


@pytest.mark.parametrize("kind", ["discrete", "multi", "tuple", "dict"])
def test_observations_become_variables(kind):
    task = Gymnasium(id="Echo-v0", kwargs={"kind": kind})
    state = task.blank_state()
    task.reset(state, Random())
    assert ([v[1:4] for v in task.variables], state.tolist()) == SPACES[kind][2:]
    assert task.step(state, 1, Random()) == (6.0, False)


def test_combined_actions_and_the_environments_own_truncation():
    task = Gymnasium(id="Echo-v0", kwargs={"kind": "tuple", "pairs": True})
    assert len(task.actions) == 6
    experience = Sarsa().learn(task, Tiles(), Prior(), Budget(episodes=4, transitions=99), Random())
    assert experience.episodes["steps"].tolist() == [3] * 4
    assert not experience.transitions.terminated.any()


class Faulty(Echo):
    def step(self, action):
        raise KeyError("no such wire")


def test_an_environments_own_error_reaches_the_caller():
    gym.register("Faulty-v0", Faulty)
    task = Gymnasium(id="Faulty-v0", kwargs={"kind": "discrete"})
    with pytest.raises(KeyError, match="no such wire"):
        QLearning().learn(task, Table(), Prior(), Budget(), Random())


def test_max_steps_replaces_the_time_limit():
    for max_steps, length in ((None, 200), (250, 250)):
        task = Gymnasium(id="MountainCar-v0", max_steps=max_steps)
        experience = Sarsa().learn(task, Tiles(), Prior(), Budget(episodes=1), Random())
        assert experience.episodes["steps"].tolist() == [length]


def test_bounds_make_an_unbounded_observation_usable():
    task = Gymnasium(id="CartPole-v1", bounds={"x1": (-0.1, 0.1), "x3": (-4, 4)})
    state = task.blank_state()
    task.reset(state, Random())
    for _ in range(3):
        task.step(state, 1, Random())
    assert state[1] == 0.1 and task.variables[3][1:3] == (-4, 4)


def test_a_shape_splits_the_state_as_the_environment_does():
    task = Gymnasium(id=latest("Taxi"), shape=(5, 5, 5, 4)).sample(Random())
    decode = gym.make(task.id).unwrapped.decode
    assert task.model().states.tolist() == [list(decode(s)) for s in range(500)]


def test_tasks_are_drawn_from_the_seed():
    vary = {"desc": RANDOM_MAP, "success_rate": {"low": 0.5, "high": 0.6}, "is_slippery": [0, 1]}
    domain = Gymnasium(id="FrozenLake-v1", vary=vary)
    drawn = [domain.sample(Random(seed=seed)).kwargs for seed in (0, 0, 1, 2, 3, 4)]
    assert drawn[0] == drawn[1] and drawn[1]["desc"] != drawn[2]["desc"]
    assert all(0.5 <= each["success_rate"] <= 0.6 for each in drawn)
    assert {each["is_slippery"] for each in drawn} == {0, 1}


def test_a_table_that_the_environment_does_not_follow_is_not_used():
    def costly():
        lake = gym.make("FrozenLake-v1", max_episode_steps=-1)
        return gym.wrappers.TransformReward(lake, lambda reward: reward - 1)

    gym.register("CostlyLake-v0", costly)
    fickle = Gymnasium(id=latest("Taxi"), kwargs={"fickle_passenger": True})
    for domain in (Gymnasium(id="CostlyLake-v0"), fickle):
        assert not isinstance(domain.sample(Random()), Tabulated)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("domain.id=CartPole-v1", "domain.bounds: .*unbounded in x1, x3"),
        ("domain.id=Pendulum-v1", "domain.id: .*discrete ones, not continuous"),
        ("domain.id=MountainCar-v0", "approximator=tiles"),
        ("domain.id=FrozenLak-v1", "domain.id: .*FrozenLake"),
        ("domain.id=Echo-v0 domain.kwargs.kind=text", "domain.id: its observations are Text"),
        ("domain.kwargs.slippery=false", "domain.kwargs: .*slippery"),
        ("domain.kwargs.map_name=null", "another task every time"),
        ("domain.vary.success_rate=0.5", "domain.vary.success_rate: should be a list"),
        ("domain.bounds.x7=[0,1]", "unknown variable 'x7'"),
        ("domain.shape=[4,5]", "domain.shape"),
        ("domain.action_names=[a,b]", "needs 4 different names"),
    ],
)
def test_what_cannot_work_is_refused(run, words, message):
    with pytest.raises(HeadstartError, match=message):
        run("domain=gymnasium", *words.split())


def test_it_is_a_source_and_a_target(run):
    words = (
        "domain=gymnasium domain.id=MountainCar-v0 approximator=tiles transfer_method=q_reuse "
        "domain.variable_names=[x,x_velocity] domain.action_names=[left,neutral,right] "
        "source.domain=mountain_car source.steps=null target.episodes=3 learner.epsilon=0 "
        "learner.step_size=0.01 replicates=1"
    )
    lengths = run(*words.split()).episodes.groupby("arm").steps.mean()
    assert lengths["q_reuse"] < lengths["scratch"] == 200


def test_sources_are_solved_from_their_tables():
    words = {"domain": "gymnasium", "domain.id": "CliffWalking-v1", "transfer_method": "shaping"}
    planned = plan_arm(Composer(), words | {"learner.epsilon": 0, "target.episodes": 1})
    with uncompiled():
        assert planned.built.arm.replicate(0, 0)["episodes"]["return"].tolist() == [-13]
