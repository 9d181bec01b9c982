import sys
from contextlib import nullcontext
from dataclasses import replace

import gymnasium as gym
import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.envs.classic_control import CartPoleEnv
from gymnasium.envs.toy_text import FrozenLakeEnv
from quantecon.markov import DiscreteDP

from headstart import HeadstartError, Random, Task, Variable
from headstart.approximators.mapped import tabulate
from headstart.approximators.table import Table
from headstart.approximators.tiles import Tiles
from headstart.commands.check import check_domain
from headstart.config.arms import plan_arm
from headstart.config.composer import Composer
from headstart.core.compile.compiler import uncompiled
from headstart.domains.shuffled import ShuffledTask
from headstart.interop.gymnasium.domain import Gymnasium, Tabulated
from headstart.learners.agent import RandomAgent
from headstart.learners.base import Budget
from headstart.learners.loop import interact
from headstart.learners.prior import Prior
from headstart.learners.td import QLearning, Sarsa
from headstart.mappings.given import HandCoded, Identity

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
        "learner.step_size=0.01 replicates=1 threshold.window=1"
    )
    lengths = run(*words.split()).episodes.groupby("arm").steps.mean()
    assert lengths["q_reuse"] < lengths["scratch"] == 200


def test_sources_are_solved_from_their_tables():
    words = {"domain": "gymnasium", "domain.id": "CliffWalking-v1", "transfer_method": "shaping"}
    planned = plan_arm(
        Composer(), words | {"learner.epsilon": 0, "target.episodes": 1, "threshold.window": 1}
    )
    with uncompiled():
        assert planned.built.arm.replicate(0, 0)["episodes"]["return"].tolist() == [-13]


def registered(creator, **options):
    name = f"Made{len(gym.registry)}-v0"
    gym.register(name, creator, **options)
    return name


def walk(domain, steps=60):
    task, budget = domain.sample(Random()), Budget(steps=steps, transitions=steps)
    with uncompiled():
        return interact(task, RandomAgent(actions=len(task.actions)), budget, Random())


def scripted(step, first=(0, {}), observations=None, actions=None, **options):
    """The id of an environment whose `step` is `step(env, action)`."""

    class Scripted(gym.Env):
        observation_space = observations or spaces.Discrete(2)
        action_space = actions or spaces.Discrete(2)

        def reset(self, *, seed=None, options=None):
            super().reset(seed=seed)
            return first

    Scripted.step = step
    return registered(Scripted, **options)


class RichLake(FrozenLakeEnv):
    def step(self, action):
        state, reward, *rest = super().step(action)
        return state, 100 * reward, *rest


class SmallLake(FrozenLakeEnv):
    def __init__(self):
        super().__init__(desc=["SF", "FG"])


def patched_lake(**kwargs):
    lake = FrozenLakeEnv(**kwargs)
    lake.step = lambda action: FrozenLakeEnv.step(lake, action)
    return lake


def hundredfold(env):
    return gym.wrappers.TransformReward(env, lambda reward: 100 * reward)


def test_a_rare_reward_is_paid_as_the_environment_pays_it():
    spec = gym.wrappers.TransformReward.wrapper_spec(func=lambda reward: 100 * reward)
    for settings in (
        {"id": registered(RichLake)},
        {"id": registered(lambda **kwargs: hundredfold(FrozenLakeEnv(**kwargs)))},
        {"id": registered(FrozenLakeEnv, additional_wrappers=(spec,))},
        {"id": "FrozenLake-v1", "wrappers": [hundredfold]},
    ):
        kwargs = {"map_name": "8x8", "is_slippery": False}
        task = Gymnasium(kwargs=kwargs, **settings).sample(Random())
        task.reset(state := task.blank_state(), Random())
        assert [task.step(state, a, Random()) for a in [2] * 7 + [1] * 7][-1] == (100, True)


def test_only_gymnasiums_own_code_is_played_from_its_table(monkeypatch):
    def tabulated(name, **settings):
        return isinstance(Gymnasium(id=name, **settings).sample(Random()), Tabulated)

    limited = registered(lambda: gym.make("FrozenLake-v1"))
    assert tabulated(registered(SmallLake)) and tabulated(limited, max_steps=50)
    assert not tabulated(limited) and not tabulated(registered(patched_lake))
    assert not tabulated(latest("Taxi"), kwargs={"fickle_passenger": True})
    assert not tabulated("FrozenLake-v1", kwargs={"success_rate": 1.5})
    assert tabulated("FrozenLake-v1")
    monkeypatch.setattr(FrozenLakeEnv, "step", lambda self, action: (0, 5, True, False, {}))
    assert not tabulated("FrozenLake-v1")


@pytest.mark.parametrize("use_table", [True, False])
def test_taxi_takes_only_what_its_mask_allows(use_table):
    taxi = gym.make(latest("Taxi")).unwrapped
    for use_mask in (True, False):
        seen = walk(
            Gymnasium(id=latest("Taxi"), use_table=use_table, use_mask=use_mask)
        ).transitions
        legal = [
            taxi.action_mask(int(s[0]))[a] for s, a in zip(seen.states, seen.actions, strict=True)
        ]
        assert all(legal) == use_mask


@pytest.mark.parametrize(
    ("space", "count", "mask"),
    [
        (spaces.Discrete(3, start=1), 3, np.int8([1, 0, 1])),
        (spaces.MultiBinary(3), 8, np.int8([0, 2, 1])),
        (spaces.MultiDiscrete([2, 3], start=[1, 0]), 6, (np.int8([0, 1]), np.int8([1, 0, 1]))),
        (spaces.Box(-1, 1, (2,), int), 9, None),
        (spaces.Tuple([spaces.Discrete(2), spaces.MultiBinary(1)]), 4, (None, np.int8([1]))),
        (
            spaces.Dict(a=spaces.Discrete(3), b=spaces.Box(0, 1, (1,), int)),
            6,
            {"a": np.int8([0, 1, 1]), "b": None},
        ),
    ],
)
def test_finite_actions_are_those_that_gymnasium_samples(space, count, mask):
    taken, info = set(), {"action_mask": mask}

    def step(env, action):
        assert action in space
        taken.add(tuple(spaces.flatten(space, action)))
        return 0, 0.0, False, False, info

    domain = Gymnasium(id=scripted(step, (0, info), actions=space), max_steps=5)
    walk(domain)
    space.seed(0)
    assert taken == {tuple(spaces.flatten(space, space.sample(mask))) for _ in range(200)}
    assert len(domain.actions) == count


UNIT = {"observations": spaces.Box(0, 1, (1,)), "first": (np.zeros(1), {})}


@pytest.mark.parametrize("check_seed", [True, False])  # with and without the trial before the run
@pytest.mark.parametrize(
    ("answer", "options", "message"),
    [
        ((0, 1.0, True, {}), {}, "must return .observation, reward, terminated, truncated, info"),
        ((0, np.nan, True, False, {}), {}, "reward is nan"),
        ((0, -np.inf, True, False, {}), {}, "reward is -inf"),
        ((0, None, True, False, {}), {}, "reward is None"),
        ((0, False, -1.0, False, {}), {}, "terminated is -1.0"),
        ((0, 1.0, True, False, None), {}, "info is None"),
        ((0, 1.0, True, False, {}), {"first": 0}, "`reset` must return .observation, info"),
        ((2, 1.0, False, False, {}), {}, "observation 2 is not in Discrete.2."),
        ((0.5, 1.0, False, False, {}), {}, "x0 is 0.5"),
        (([0, 1], 1.0, False, False, {}), {}, "is not in Discrete"),
        (([np.nan], 1.0, True, False, {}), UNIT, "observation .*x0 is nan"),
        (([np.inf], 1.0, False, False, {}), UNIT, "observation .*x0 is inf"),
        (([7.0], 1.0, False, False, {}), UNIT, r"domain.bounds.x0=\[0,7\]"),
        ((0, 1.0, False, False, {"action_mask": [0, 0]}), {}, "allows no action"),
        ((0, 1.0, False, False, {"action_mask": [1]}), {}, "action_mask is .1."),
    ],
)
def test_a_faulty_answer_is_named(answer, options, message, check_seed):
    with pytest.raises(HeadstartError, match=message):
        walk(Gymnasium(id=scripted(lambda *_: answer, **options), check_seed=check_seed))


def test_the_compiled_loop_names_a_faulty_answer_too():
    name = scripted(lambda *_: (0, np.nan, False, False, {}))
    with pytest.raises(HeadstartError, match="reward is nan"):
        QLearning().learn(Gymnasium(id=name), Table(), Prior(), Budget(), Random())


def test_a_wrapper_does_not_hide_the_old_form_of_step():
    name = scripted(lambda *_: (0, 1.0, True, {}))
    with pytest.raises(HeadstartError, match="terminated, truncated"):
        walk(Gymnasium(id=name, wrappers=["RecordEpisodeStatistics"]))


def test_bounds_that_clip_much_are_reported():
    name = scripted(lambda *_: ([7.0], 0.0, False, True, {}), **UNIT)
    with pytest.warns(UserWarning, match="domain.bounds.x0.* clipped"):
        assert walk(Gymnasium(id=name, bounds={"x0": (0, 2)})).transitions.next_states.max() == 2


class OwnLuck(Echo):
    def __init__(self, seed):
        super().__init__("discrete")
        self.luck = np.random.default_rng(seed)

    def step(self, action):
        return self.shown, self.luck.random(), True, False, {}


def test_an_ignored_seed_is_named():
    for seed, message in ((None, "two different episodes"), (0, "the same random numbers")):
        domain = Gymnasium(id=registered(OwnLuck), kwargs={"seed": seed})
        with pytest.raises(HeadstartError, match=f"ignores its seed: .*{message}"):
            walk(domain)
        assert walk(replace(domain, check_seed=False)).steps == 60
    with pytest.warns(UserWarning, match="ignores its seed"):
        walk(Gymnasium(id=registered(OwnLuck, nondeterministic=True), kwargs={"seed": None}))


@pytest.mark.parametrize("failure", [None, KeyError, KeyboardInterrupt])
@pytest.mark.parametrize("after", [5, 250])  # in the trial, and in the run
def test_every_environment_is_closed(failure, after):
    alive = []

    class Mortal(Echo):
        def __init__(self):
            super().__init__("discrete")
            self.age, self.pay = 0, 1
            alive.append(self)

        def step(self, action):
            self.age += self.pay
            if failure and self.age > after:
                raise failure
            return super().step(action)

        def close(self):
            alive.remove(self)

    name = registered(Mortal)
    with pytest.raises((HeadstartError, failure)) if failure else nullcontext():
        walk(Gymnasium(id=name, attributes={"pay": 1.1}), 300)
    with pytest.raises(HeadstartError, match="wrappers"):
        Gymnasium(id=name, wrappers=["FlattenObservation", "TransformReward"])
    assert not alive


def test_every_form_of_id_works_from_the_working_folder(tmp_path, monkeypatch):
    (tmp_path / "ponds.py").write_text(
        "import gymnasium\n"
        "for version in (0, 2):\n"
        "    gymnasium.register(f'garden/Pond-v{version}', 'gymnasium.envs.toy_text:FrozenLakeEnv',"
        " max_episode_steps=10 + version)"
    )
    (tmp_path / "rates.py").write_text("def rate(seed): return 0.5")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [folder for folder in sys.path if folder])
    names = ("ponds:garden/Pond-v0", "ponds:garden/Pond", "garden/Pond", "FrozenLake")
    assert [Gymnasium(id=name).max_steps for name in names] == [10, 12, 12, 100]
    domain = Gymnasium(id="FrozenLake", vary={"success_rate": {"call": "rates.rate"}})
    assert domain.sample(Random()).kwargs == {"success_rate": 0.5}


def test_wrappers_see_the_time_limit_and_an_inner_limit_is_replaced():
    class Fine(gym.Wrapper):
        def step(self, action):
            state, _, ended, cut, info = self.env.step(action)
            return state, -7.0 * cut, ended, cut, info

    fined = Gymnasium(id="MountainCar-v0", wrappers=[Fine], max_steps=30)
    assert walk(fined).episodes["return"].tolist() == [-7, -7]
    name = registered(lambda: gym.make("MountainCar-v0", max_episode_steps=20))
    assert walk(Gymnasium(id=name)).episodes["steps"].tolist() == [20] * 3
    assert walk(Gymnasium(id=name, max_steps=30)).episodes["steps"].tolist() == [30] * 2


POLE = {"id": "CartPole-v1", "bounds": {"x1": (-9, 9), "x3": (-9, 9)}}


def test_an_attribute_changes_what_is_derived_from_it():
    task = Gymnasium(**POLE, attributes={"gravity": 5, "masspole": 0.5, "x_threshold": 1})
    task.reset(state := task.blank_state(), Random())
    reference = CartPoleEnv()
    vars(reference).update(gravity=5, masspole=0.5, total_mass=1.5, polemass_length=0.25)
    reference.state = state.copy()
    task.step(state, 1, Random())
    assert state == pytest.approx(reference.step(1)[0], abs=1e-6)
    assert task.variables[0][1:3] == (-2, 2)
    assert Gymnasium(id="Acrobot-v1", attributes={"MAX_VEL_1": 3}).variables[4].high == 3


def test_an_attribute_reaches_the_table():
    lake = Gymnasium(id="FrozenLake-v1", attributes={"desc": ["SF", "FG"]})
    assert len(lake.sample(Random()).model().states) == 4
    cliff = Gymnasium(id=latest("CliffWalking"), attributes={"start_state_index": 5})
    assert cliff.sample(Random()).model().start[5] == 1
    one, other = ({key: {"is_slippery": True}} for key in ("attributes", "kwargs"))
    assert Gymnasium(id=cliff.id, **one).same_as(Gymnasium(id=cliff.id, **other))


@pytest.mark.parametrize(
    ("name", "attributes", "message"),
    [
        ("CartPole-v1", {"gravty": 5}, "Did you mean 'gravity'"),
        ("CartPole-v1", {"gravity": "high"}, "should be a number"),
        ("CartPole-v1", {"screen_width": 5}, "no effect"),
        ("CartPole-v1", {"state": [0, 0, 0, 0]}, "overwrites it"),
        ("Acrobot-v1", {"LINK_LENGTH_2": 2}, "no effect"),  # it is only drawn
        ("FrozenLake-v1", {"is_slippery": False}, "set domain.kwargs.is_slippery"),
        ("FrozenLake-v1", {"reward_range": [0, 9]}, "no effect"),
        ("FrozenLake-v1", {"ncol": 3}, "derives other values"),
        (latest("Taxi"), {"fickle_probability": 0.9}, "no effect"),  # the passenger is not fickle
        (registered(SmallLake), {"desc": ["SG"]}, "derives other values"),
        (registered(lambda: CartPoleEnv()), {"masspole": 1}, "derives other values"),
    ],
)
def test_an_attribute_that_cannot_take_effect_is_refused(name, attributes, message):
    with pytest.raises(HeadstartError, match=message):
        Gymnasium(id=name, attributes=attributes)


def test_attributes_and_wrappers_are_drawn_and_set_from_the_command_line():
    words = {
        "domain": "gymnasium",
        "domain.id": "MountainCar-v0",
        "approximator": "tiles",
        "domain.attributes.gravity": 0,
        "domain.vary.attributes.force": [0.001, 0.002],
        "domain.vary.wrappers": [[], {"call": "ClipReward", "min_reward": -0.5}],
    }
    domain, seen = plan_arm(Composer(), words).built.arm.domain, set()
    for seed in range(20):
        task = domain.sample(Random(seed=seed))
        task.reset(state := task.blank_state(), Random())
        seen.add((task.step(state, 2, Random())[0], round(state[1], 6)))
    assert seen == {(reward, speed) for reward in (-1, -0.5) for speed in (0.001, 0.002)}


def test_a_task_is_the_same_however_it_is_played():
    lake, pole = Gymnasium(id="FrozenLake-v1").sample(Random()), Gymnasium(**POLE)
    other = Gymnasium(id="FrozenLake", use_table=False, shape=(4, 4), max_steps=7, discount=0.5)
    assert lake.same_as(other) and not lake.same_as(replace(other, kwargs={"success_rate": 0.9}))
    spelt = {"attributes": {"gravity": 9.8}, "kwargs": {"sutton_barto_reward": False}}
    assert pole.same_as(replace(pole, max_steps=9, action_names=("l", "r"), **spelt))
    assert not pole.same_as(replace(pole, attributes={"gravity": 5}))
    assert not pole.same_as(replace(pole, wrappers=[hundredfold]))


def test_default_names_are_mapped_only_where_they_can_mean_the_same():
    small, large = (Gymnasium(id=name) for name in ("FrozenLake-v1", "FrozenLake8x8-v1"))
    rows = Gymnasium(id="FrozenLake-v1", kwargs={"desc": ["SFFFFFFF", "FFFFFFFG"]})
    cliff, car = Gymnasium(id=latest("CliffWalking")), Gymnasium(id="MountainCar-v0")
    short, long = (Gymnasium(id=scripted(None, observations=spaces.Discrete(n))) for n in (5, 9))
    grid, place = {"variable_names": ("row", "column")}, {"variable_names": ("place",)}
    for target, source, message in (
        (large, small, r"domain.shape=\[8,8\]. .source.settings.domain.shape=\[4,4\]"),
        (ShuffledTask(task=large), small, "8 and 4 columns"),
        (replace(large, **place), replace(small, **place), "8 and 4 columns"),
        (rows, small, "8 and 4 columns"),
        (cliff, small, "variable_names"),
        (long, short, "variable_names"),
        (
            replace(cliff, shape=(4, 12), **grid),
            replace(small, shape=(4, 4), **grid),
            "action_names",
        ),
    ):
        with pytest.raises(HeadstartError, match=message):
            HandCoded().between(target, source)
    for target, source in (
        (replace(large, shape=(8, 8)), replace(small, shape=(4, 4))),
        (large, rows),
        (small, Gymnasium(id=registered(RichLake))),
        (car, replace(car, attributes={"max_speed": 0.05})),
        (replace(long, **place), replace(short, **place)),
    ):
        assert HandCoded().between(target, source).variables.tolist() == [
            [*range(len(target.names))]
        ]


def test_variables_with_no_value_in_common_are_not_mapped():
    class Line(Task):
        low: float
        actions = ("wait",)
        variables = property(lambda self: (Variable("x", self.low, self.low + 2),))

    assert Identity().between(Line(low=1), Line(low=0)).variables.tolist() == [[0]]
    with pytest.raises(HeadstartError, match="knows none of the target's states"):
        Identity().between(Line(low=3), Line(low=0))


def test_the_version_follows_what_the_environment_is_made_from(tmp_path):
    class Mapped(FrozenLakeEnv):
        def __init__(self):
            super().__init__(desc=(tmp_path / "map.txt").read_text().split())

    def scaled(factor):
        return lambda env: gym.wrappers.TransformReward(env, lambda reward: factor * reward)

    name, versions = registered(Mapped), []
    for text in ("SF FG", "SF FG", "SH FG"):
        (tmp_path / "map.txt").write_text(text)
        versions.append(Gymnasium(id=name).version)
    assert versions[0] == versions[1] != versions[2]
    for choices in (lambda each: [[], each], lambda each: [each, []]):  # drawn first or not
        versions = [
            Gymnasium(id=name, vary={"wrappers": choices(scaled(k))}).version for k in (2, 2, 3)
        ]
        assert versions[0] == versions[1] != versions[2]
