"""Agents that train themselves, tried with small NumPy ones."""

import random
from copy import deepcopy
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import gymnasium
import numpy as np
import pandas as pd
import pytest

from headstart import GymnasiumAgent, HeadstartError, Prior, Random
from headstart.commands.check import check_arm
from headstart.config.arms import plan_arm
from headstart.config.composer import Composer
from headstart.core.compile.compiler import uncompiled
from headstart.domains.cliff import Cliff
from headstart.interop.agents.fine_tune import Noise
from headstart.interop.agents.views import view_of
from headstart.interop.gymnasium.domain import Gymnasium
from headstart.learners.base import Budget
from headstart.transfer.placebo import Placebo

CONF = str(Path(__file__).parents[2] / "examples" / "conf")
COMPOSER = Composer(CONF)
POLE = {"domain": "gymnasium", "domain.id": "CartPole-v1", "domain.max_steps": 50}
PENDULUM = {"domain": "gymnasium", "domain.id": "Pendulum-v1", "domain.max_steps": 20}
SHORT = {"source.steps": 600, "target.steps": 400, "threshold.window": 1}
needs_sb3 = pytest.mark.skipif(not find_spec("stable_baselines3"), reason="needs the extra sb3")


class Wanderer(GymnasiumAgent):
    """Acts at random, through the global generators, and remembers all that it saw."""

    def setup(self, env, seed):
        self.space, self.rewards, self.watched, self.best = env.action_space, [], [], np.zeros(1)

    def train(self, env, steps):
        while True:
            env.reset(seed=0)
            over = False
            while not over:
                self.space.seed(np.random.randint(99) + random.randrange(99))  # noqa: NPY002
                _, reward, terminated, truncated, _ = env.step(self.space.sample())
                self.rewards.append(reward)
                self.best[0], over = 1.5, terminated or truncated

    def act(self, observation):
        np.random.random()  # noqa: NPY002
        return self.best.copy() if self.space.shape else 0

    def watch(self, observation, action, *rest):
        self.watched.append(action)

    def save(self, file):
        np.save(file, self.best)

    def load(self, file):
        self.best = np.load(file)


@pytest.fixture(autouse=True)
def in_python():
    with uncompiled():
        yield


def train(agent, task, prior=None, **budget):
    make = view_of(task).make
    return agent.learn_in(make, task, prior or Prior(), Budget(**budget), Random())


def arm(overrides, learner=None):
    found = plan_arm(COMPOSER, {"learner": "climber"} | SHORT | overrides).built.arm
    if learner is None:
        return found
    sources = tuple(replace(source, learner=learner) for source in found.sources)
    return replace(found, learner=learner, sources=sources)


@pytest.mark.parametrize("task", [Gymnasium(id="Pendulum-v1", max_steps=20), Cliff(max_steps=20)])
def test_the_budget_is_kept_and_the_log_is_what_the_agent_saw(task):
    result = train(agent := Wanderer(), task, steps=110)
    lengths = result.episodes["steps"]
    assert result.steps == len(agent.rewards) == 110
    assert 90 < lengths.sum() <= 110
    seen = np.split(agent.rewards, lengths.cumsum())[:-1]
    assert result.episodes["return"] == pytest.approx([each.sum() for each in seen])

    result = train(agent := Wanderer(), task, episodes=7, evaluate_every=3)
    assert (len(result.episodes["steps"]), len(result.evaluations["steps"])) == (7, 2)
    assert len(agent.rewards) == result.episodes["steps"].sum()


def test_its_episodes_are_gymnasiums_own_from_our_seeds():
    result = train(Wanderer(), Gymnasium(id="CartPole-v1"), episodes=3, transitions=999)
    seen, seeds, env = result.transitions, Random().spawn("task"), gymnasium.make("CartPole-v1")
    over = True
    for state, action, ended in zip(seen.states, seen.actions, seen.terminated, strict=True):
        if over:
            observation, _ = env.reset(seed=seeds.bits() >> 33)
        assert state == pytest.approx(observation)
        observation, _, over, *_ = env.step(action)
        assert over == ended
    assert seen.terminated.sum() == 3


def test_global_generators_give_one_result_for_any_threads_and_are_left_alone(run, tmp_path):
    words = [f"{key}={value}" for key, value in (PENDULUM | SHORT).items()]
    words += ["--config-dir", CONF, "learner=climber", "~learner.noise", "replicates=4"]
    words += [f"learner._target_={__name__}.Wanderer"]
    before = random.getstate(), np.random.get_state()[1].tolist()  # noqa: NPY002
    train(Wanderer(), Cliff(), steps=5)
    assert before == (random.getstate(), np.random.get_state()[1].tolist())  # noqa: NPY002
    one = run(*words, "threads=1").episodes
    four = run(*words, "threads=4", f"output_dir={tmp_path / 'other'}", "target.evaluate_every=2")
    pd.testing.assert_frame_equal(one, four.episodes)
    assert one["return"].nunique() == len(one) == 80


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (lambda env: env.reset(), "returned after 0 steps"),
        (lambda env: env.step(0), "no episode in progress"),
        (lambda env: (env.reset(), env.step(0), env.reset()), "`reset` after 1 steps"),
        (lambda env: (env.reset(), env.step(2)), "action 2, which is not in Discrete"),
        (lambda env: (env.reset(), env.step([0, 1])), "which is not in Discrete"),
        (lambda env: deepcopy(env), "copied or pickled"),
    ],
)
def test_what_would_falsify_the_log_is_refused(body, message):
    agent = Wanderer()
    agent.train = lambda env, steps: body(env)
    with pytest.raises(HeadstartError, match=message):
        train(agent, Gymnasium(id="CartPole-v1"), steps=50)


def test_a_nan_action_counts_as_divergence():
    agent = Wanderer()
    agent.train = lambda env, steps: (env.reset(), env.step(np.array([np.nan])))
    assert train(agent, Gymnasium(id="Pendulum-v1"), steps=50).diverged


def test_the_example_keeps_the_contracts_and_a_forgetful_agent_does_not(capsys):
    climber = arm(POLE)
    check_arm("climber", climber, steps=100)
    assert "ok    acts the same once it is saved and loaded" in capsys.readouterr().out

    class Forgetful(type(climber.learner)):
        def load(self, file):
            pass

    class Restless(type(climber.learner)):
        def act(self, observation):
            return self.rng.integers(2)

    for cls, message in (
        (Forgetful, "load gave an agent that acts unlike"),
        (Restless, "act chan"),
    ):
        with pytest.raises(HeadstartError, match=message):
            check_arm("", replace(climber, learner=cls()), steps=100)


def test_fine_tuning_starts_from_the_source_and_its_placebo_does_not():
    tuned = arm(POLE | {"transfer_method": "fine_tune", "source.steps": 2000})
    arms = arm(POLE), tuned, replace(tuned, method=Placebo(method=tuned.method))
    outcomes = [[each.replicate(0, r) for r in range(6)] for each in arms]
    scratch, real, placebo = (np.mean([o["episodes"]["return"][0] for o in x]) for x in outcomes)
    assert scratch < 12 and real > 45 and placebo < 35
    assert outcomes[1][0]["run"]["source_steps"] == outcomes[2][0]["run"]["source_steps"] == 2000


def test_the_placebos_world_ends_and_pays_at_the_real_rates_whatever_is_done():
    task = Gymnasium(id="CartPole-v1")
    seen = train(Wanderer(), task, steps=2000, transitions=2000).transitions
    env = Noise(task.recipe.make(), seen, Random())
    env.reset(seed=0)
    ends = [env.step(0)[2] for _ in range(4000)]  # the real pole would fall every 9 steps
    assert np.mean(ends) == pytest.approx(seen.terminated.mean(), abs=0.01)


def test_a_guide_takes_the_first_steps_with_continuous_actions():
    settings = {"transfer_method": "jump_start", "transfer_method.stages": 2}
    settings |= {"transfer_method.window": 1, "transfer_method.tolerance": 100}
    guided = arm(PENDULUM | settings, Wanderer())
    context = guided.context(guided.domain, Random(), lambda key, learn: learn())
    result = train(agent := Wanderer(), context.task, guided.method.prior(context), episodes=4)
    assert np.array_equal(agent.watched, [[1.5]] * (20 + 10))
    assert (len(agent.rewards), result.steps) == (10 + 20 + 20, 80)
    train(agent := Wanderer(), context.task, guided.method.placebo(context), episodes=1)
    assert len(agent.watched) == 20


@pytest.mark.parametrize("method", ["policy_reuse", "rules", "jump_start"])
def test_an_agent_is_a_source_for_a_td_learner(method):
    settings = {"learner": "sarsa", "approximator": "tiles", "approximator.tilings": 2}
    settings |= {"domain.bounds.x1": [-3, 3], "domain.bounds.x3": [-3, 3], "source.steps": 2000}
    settings |= {"source.learner": "climber", "transfer_method": method, "target.steps": 60}
    settings |= {"transfer_method.decay": 1.0} if method == "policy_reuse" else {}
    settings |= (
        {"transfer_method.samples": 600, "transfer_method.support": 20} if method == "rules" else {}
    )
    taught = arm(POLE | settings)
    arms = taught, replace(taught, method=Placebo(method=taught.method))
    real, placebo = ([a.replicate(0, r)["episodes"]["return"][0] for r in range(3)] for a in arms)
    assert np.mean(real) > np.mean(placebo) + 10


def test_observations_survive_the_way_through_a_state():
    for task in (Gymnasium(id="Blackjack-v1"), Gymnasium(id="FrozenLake-v1", shape=(4, 4))):
        view = view_of(task)
        with view.make() as env:
            env.observation_space.seed(0)
            for observation in (env.observation_space.sample() for _ in range(20)):
                assert view.observation(view.state(observation)) == observation


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (POLE | {"transfer_method": "fine_tune", "source.tasks": 2}, "source.tasks: .*one source"),
        (POLE | {"transfer_method": "fine_tune", "mapping": "shuffled"}, "uses no mapping"),
        (POLE | {"transfer_method": "jump_start", "source.learner": "sarsa"}, "s.domain.bounds"),
        ({"domain": "mountain_car_3d", "transfer_method": "fine_tune"}, "same observations"),
        (PENDULUM | {"target.shuffle": True}, "not continuous"),
    ],
)
def test_what_cannot_work_is_refused_first(overrides, message):
    with pytest.raises(HeadstartError, match=message):
        arm(overrides)


@needs_sb3
@pytest.mark.parametrize(
    ("algorithm", "domain"),
    [("PPO", PENDULUM), ("SAC", PENDULUM), ("DQN", POLE), ("A2C", {"domain": "cliff"})],
)
def test_sb3_learns_saves_and_transfers(algorithm, domain):
    settings = domain | {"learner": "sb3", "learner.algorithm": algorithm, "source.steps": 140}
    settings |= {"learner.kwargs.policy_kwargs.net_arch": [8], "target.steps": 130}
    settings |= {"learner.kwargs.n_steps": 64} if algorithm == "PPO" else {}
    for method in ("fine_tune", "jump_start"):
        built = arm(settings | {"transfer_method": method, "source.tasks": 1})
        first, second = (built.replicate(0, 0) for _ in range(2))
        assert first["run"]["steps"] == 130
        assert np.array_equal(first["episodes"]["return"], second["episodes"]["return"])
    task = built.domain.sample(Random())
    solution = train(agent := built.learner.fresh(), task, steps=140).solution
    loaded, blank = solution.restored(task).tensors(), built.learner.fresh()
    train(blank, task, steps=0)
    assert all((loaded[name] == each).all() for name, each in agent.tensors().items())
    assert any((blank.tensors()[name] != each).any() for name, each in loaded.items())


@needs_sb3
def test_sb3s_refusals_name_the_setting():
    with pytest.raises(HeadstartError, match=r"learner\.algorithm: SAC refused"):
        arm(POLE | {"learner": "sb3", "learner.algorithm": "SAC"})
    with pytest.raises(HeadstartError, match=r"learner\.kwargs: .*learning_rat"):
        arm(POLE | {"learner": "sb3", "learner.kwargs.learning_rat": 0.1})


def test_a_missing_method_and_a_taken_name_are_refused():
    class Clashing(Wanderer):
        def learn(self, batch):
            pass

    for agent, message in ((GymnasiumAgent(), "define `setup`"), (Clashing(), "defines `learn`")):
        with pytest.raises(HeadstartError, match=message):
            agent.check(Cliff(), None)
