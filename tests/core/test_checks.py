"""What a user's task, policy or learner gets wrong is named in an ordinary run."""

import math
from contextlib import nullcontext
from dataclasses import field, replace

import numpy as np
import pytest

from headstart import Component, HeadstartError, Random, SettingError, Task, Variable
from headstart.approximators.table import Table
from headstart.commands.check import check_arm
from headstart.core.compile.compiler import uncompiled
from headstart.domains.gridworld import Gridworld
from headstart.domains.shuffled import ShuffledTask
from headstart.learners import loop
from headstart.learners.agent import RandomAgent
from headstart.learners.base import Budget, no_episodes
from headstart.learners.checks import NoChecks, checks_for
from headstart.learners.fixed import PolicyAgent, RandomPolicy
from headstart.pipeline import Arm


class Faulty(Task):
    """Each setting is something that it returns, so one compilation serves every fault."""

    start: float = 0.0
    room: float = 1.0
    heat: object = 0.0
    pay: object = -1.0
    turn: int = 0
    lasts: int = 1
    ends: bool = False
    given: np.ndarray = field(init=False)  # a setting of type float refuses NaN
    max_steps = 3

    variables = (Variable("room", 0, 2, discrete=True), Variable("heat", 0.0, 1.0))
    actions = ("wait", "locked")

    def __post_init__(self):
        self.given = np.array([self.heat, self.pay])

    def reset(self, state, rng):
        state[0], state[1] = self.start, 0.0

    def step(self, state, action, rng):
        state[0], state[1] = self.room, self.given[0]
        return self.given[1], self.ends

    def allowed(self, state, action):
        return action == 0

    def actor(self):
        return self.turn

    def duration(self):
        return self.lasts


class Always(Component):
    action: int = 0

    def choose(self, task, state):
        return self.action


def play(task, action=0, **budget):
    agent = PolicyAgent(actions=2, policy=Always(action=action))
    return loop.interact(task, agent, Budget(**{"episodes": 2} | budget), Random())


@pytest.mark.parametrize("mode", [nullcontext, uncompiled])
@pytest.mark.parametrize(
    ("fault", "action", "message"),
    [
        ({"turn": 1}, 0, "Faulty.actor returned 1"),
        ({"turn": -1}, 0, "Faulty.actor returned -1"),
        ({"lasts": 0}, 0, "Faulty.duration returned 0"),
        ({"lasts": -2}, 0, "Faulty.duration returned -2"),
        ({"pay": math.nan}, 0, "Faulty.step paid nan"),
        ({"pay": -math.inf}, 0, "Faulty.step paid -inf"),
        ({"heat": math.inf}, 0, "Faulty.step made 'heat' inf"),
        ({"room": 3}, 0, "Faulty.step made 'room' 3, but it must be a whole number from 0 to 2"),
        ({"room": 0.5}, 0, "Faulty.step made 'room' 0.5"),
        ({"start": -1}, 0, "Faulty.reset made 'room' -1"),
        ({}, 2, "Always.choose returned the action 2"),
        ({}, -1, "Always.choose returned the action -1"),
        ({}, 1, "Always.choose chose 'locked'"),
    ],
)
def test_a_bad_answer_names_its_hook(mode, fault, action, message):
    with mode(), pytest.raises(HeadstartError, match=message):
        play(Faulty(**fault), action)


def test_a_terminal_state_and_a_continuous_variable_may_leave_their_ranges():
    assert play(Faulty(room=7, heat=9.0, ends=True)).episodes["return"].tolist() == [-1, -1]


def test_a_wrapped_task_is_checked_and_built_in_ones_are_not():
    with uncompiled(), pytest.raises(HeadstartError, match=r"Faulty\.duration"):
        play(ShuffledTask(task=Faulty(lasts=0)))
    assert type(checks_for(ShuffledTask(task=Gridworld()), RandomAgent(actions=4))) is NoChecks


def test_an_endless_episode_stops_a_budget_in_episodes_and_not_one_in_steps(monkeypatch):
    monkeypatch.setattr(loop, "ENDLESS_IF_SLOW", 100)
    with uncompiled():
        with pytest.raises(SettingError, match=r"domain\.max_steps: Faulty\.step did not end"):
            play(Faulty(max_steps=None))
        censored = play(Faulty(max_steps=None), steps=500)
        assert (censored.steps, len(censored.episodes["steps"])) == (500, 0)
        assert play(Faulty(max_steps=500)).steps == 1000


@pytest.mark.parametrize("lasts", [1, 0])
def test_every_copy_of_a_task_is_closed_even_after_a_failure(monkeypatch, lasts):
    closed = []
    monkeypatch.setattr(Faulty, "close", lambda self: closed.append(self))
    with uncompiled(), nullcontext() if lasts else pytest.raises(HeadstartError):
        play(ShuffledTask(task=Faulty(lasts=lasts)), evaluate_every=1)
    assert len(set(closed)) == len(closed) == 2


class Sloppy(RandomPolicy):
    changes: dict

    def learn(self, task, approximator, prior, budget, rng):
        return replace(super().learn(task, approximator, prior, budget, rng), **self.changes)


def log(steps, returns):
    return {"episodes": {"steps": np.array(steps), "return": np.array(returns)}}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"evaluations": no_episodes()}, "returned 0 `evaluations`"),
        ({"episodes": no_episodes(), "evaluations": no_episodes()}, "logged no `episodes`"),
        ({"episodes": {"steps": np.ones(2, int)}}, "the columns 'steps' and 'return'"),
        (log([3, 3], [1.0]), "of one length"),
        (log([3, 0], [1.0, 1.0]), "whole numbers from 1"),
        (log([3, 3], [1.0, math.nan]), "NaN or infinite"),
        ({"steps": None}, "gave `steps` as None"),
    ],
)
def test_a_learners_bad_logs_are_named_in_a_run_and_by_check(changes, message):
    budget = Budget(episodes=2, evaluate_every=1)
    arm = Arm(domain=Faulty(), learner=Sloppy(changes=changes), approximator=Table(), budget=budget)
    for attempt in (lambda: arm.replicate(0, 0), lambda: check_arm("sloppy", arm, steps=9)):
        with uncompiled(), pytest.raises(HeadstartError, match=rf"Sloppy\.learn .*{message}"):
            attempt()


def test_a_learner_with_sound_logs_passes(capsys):
    budget = Budget(episodes=2, evaluate_every=1)
    arm = Arm(domain=Faulty(), learner=Sloppy(changes={}), approximator=Table(), budget=budget)
    with uncompiled():
        check_arm("sound", arm, steps=9)
    assert "ok    logs the episodes" in capsys.readouterr().out


class Striding(Task):
    stride: float = 1.0
    start: float = 0.0

    variables = (Variable("x", 0, 9, discrete=True),)
    actions = ("go", "also go")

    def reset(self, state, rng):
        state[:] = np.full(1, self.start)

    def step(self, state, action, rng):
        state[0] += self.stride
        return -1.0, state[0] >= 4


def test_a_state_of_integers_takes_whole_floats_and_refuses_a_fraction():
    assert play(Striding(stride=2.0)).episodes["steps"].tolist() == [2, 2]
    for task in (Striding(stride=1.5), Striding(start=0.5)):
        with pytest.raises(ValueError, match="cannot hold a fraction"):
            play(task)
