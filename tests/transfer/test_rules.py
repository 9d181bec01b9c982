from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from headstart.approximators.base import MAX_BYTES
from headstart.approximators.mapped import tabulate
from headstart.approximators.tiles import Tiles
from headstart.core.errors import SettingError
from headstart.core.mapping import UNMAPPED
from headstart.core.random import Random
from headstart.domains.mountain_car import MountainCar, MountainCar3D
from headstart.learners.base import Budget
from headstart.learners.td import Sarsa
from headstart.mappings.given import HandCoded
from headstart.pipeline import Arm
from headstart.transfer.rules import figures as text
from headstart.transfer.rules.advice import Advice
from headstart.transfer.rules.decision_list import DecisionList, learn_list
from headstart.transfer.rules.method import RuleTransfer, translate

INF = np.inf
PLANTED = DecisionList(
    low=np.array([[-INF, 6, -INF, -INF], [-INF, -INF, 4, -INF], [-INF] * 4]),
    high=np.array([[3, INF, INF, INF], [6, INF, INF, INF], [INF] * 4]),
    actions=np.array([2, 0, 1]),
)
STATES = np.random.default_rng(0).uniform(0, 10, (10_000, 4))
CAR = MountainCar(max_steps=300)
# Push the way that the car is moving, which reaches the goal in about 120 steps.
SWING = DecisionList(
    low=np.full((2, 2), -INF), high=np.array([[INF, -1e-9], [INF, INF]]), actions=np.array([0, 2])
)
ADVICE = Advice.of([SWING], [np.eye(3)])


def planted(state):
    a, b, c, _ = state
    return 2 if a <= 3 and b > 6 else 0 if a <= 6 and c > 4 else 1


def swing_steps():
    state, steps, done = CAR.blank_state(), 0, False
    CAR.reset(state, Random())
    while not done:
        done, steps = CAR.step(state, 0 if state[1] < 0 else 2, Random())[1], steps + 1
    return steps


def test_the_first_matching_rule_decides():
    assert PLANTED.predict(STATES).tolist() == [planted(state) for state in STATES]


@pytest.mark.parametrize("noise", [0, 0.2])
def test_a_planted_list_is_recovered(noise):
    rng, actions = np.random.default_rng(1), PLANTED.predict(STATES)
    actions = np.where(
        rng.random(len(actions)) < noise, rng.integers(3, size=len(actions)), actions
    )
    found = learn_list(STATES, actions, leaves=12, support=100, tolerance=0.002, seed=0)
    assert found.actions.tolist() == [2, 0, 1]
    assert found.low == pytest.approx(PLANTED.low, abs=0.05)
    assert found.high == pytest.approx(PLANTED.high, abs=0.05)


def test_no_rule_of_a_learned_list_can_be_spared():
    rng = np.random.default_rng(0)
    states = rng.normal(size=(2000, 4))
    actions = (states @ rng.normal(size=(4, 3)) + rng.normal(size=(2000, 3))).argmax(axis=1)
    rules = learn_list(states, actions, 40, 10, 0.002, 0)
    matches = ((states[:, None] > rules.low) & (states[:, None] <= rules.high)).all(axis=2)
    whole = np.mean(rules.actions[matches.argmax(axis=1)] == actions)
    assert len(rules) > 5 and whole > 0.6
    for rule in range(len(rules) - 1):
        fired = (matches & (np.arange(len(rules)) != rule)).argmax(axis=1)
        assert np.mean(rules.actions[fired] == actions) < whole - 0.002


def test_a_constant_policy_is_one_default():
    found = learn_list(STATES, np.full(len(STATES), 2), 12, 100, 0.002, 0)
    assert (found.actions.tolist(), found.conditions("abcd")) == ([2], ["otherwise"])


def test_translation_renames_and_drops_what_has_no_counterpart():
    def reads(variables, actions):
        return translate(PLANTED, np.array(variables), actions, 3).conditions("xyz")

    every, gone = np.eye(3), UNMAPPED
    assert reads([2, 0, 1, gone], every) == ["x > 6 and z <= 3", "y > 4 and z <= 6", "otherwise"]
    assert reads([gone, 0, gone, gone], every) == ["x > 6", "otherwise"]
    assert reads([0, 0, 0, 0], every) == ["4 < x <= 6", "otherwise"]
    assert reads([0, 1, 2, gone], every[:2]) == ["x <= 6 and z > 4", "otherwise"]


def test_the_views_vote():
    mapping = MountainCar3D().hand_coded(CAR)["per_plane"]
    advice = Advice.of([SWING.renamed(reads, 4) for reads in mapping.variables], mapping.actions)
    north_west = np.array([[0, 0, -0.01, 0.01]])
    assert tabulate(advice, north_west, 5).tolist() == [[0, 1, 0, 0, 1]]


def test_value_bonus_is_added_to_the_advised_action_alone():
    prior, q = RuleTransfer(form="value_bonus", bonus=7).using(ADVICE), np.array([1.0, 2, 3])
    prior.add_values(0, np.array([0, -0.01]), q)
    assert q.tolist() == [8, 2, 3]


@pytest.mark.parametrize("form", ["extra_action", "extra_variable"])
def test_advice_is_forced_for_so_many_episodes_and_learned_from(form):
    prior = RuleTransfer(form=form, forced_episodes=20, initial_value=-500).using(ADVICE)
    learner = Sarsa(step_size=0.5, epsilon=1.0, trace_decay=0.9)
    learned = learner.learn(CAR, Tiles(), prior, Budget(episodes=22), Random())
    assert learned.episodes["steps"].tolist() == [swing_steps()] * 20 + [300] * 2

    prior = RuleTransfer(form=form, forced_episodes=200, initial_value=-500).using(ADVICE)
    learned = learner.learn(CAR, Tiles(), prior, Budget(episodes=200), Random())
    start = tabulate(learned.solution, np.array([[-np.pi / 6, 0]]), 3)[0]
    assert start[2] == pytest.approx(-swing_steps(), rel=0.2)
    assert start[1] == -500  # never advised, and never tried


def test_an_extra_variable_that_does_not_fit_is_refused():
    tiles = Tiles(tilings=1, tiles=int((MAX_BYTES / 20 / 3 / 2) ** 0.5))  # half of the limit
    source = Arm(domain=CAR, learner=Sarsa(), approximator=tiles, budget=Budget())
    replace(source, method=RuleTransfer(form="value_bonus"), sources=(source,)).check()
    with pytest.raises(SettingError, match="too many"):
        replace(source, method=RuleTransfer(form="extra_variable"), sources=(source,)).check()


def test_rules_from_the_flat_car_drive_the_3d_car_and_are_written_out(tmp_path):
    learner = Sarsa(step_size=0.5, trace_decay=0.9)
    source = Arm(domain=MountainCar(), learner=learner, approximator=Tiles(), budget=Budget())
    arm = Arm(
        domain=MountainCar3D(),
        learner=learner,
        approximator=Tiles(),
        budget=Budget(episodes=10),
        method=RuleTransfer(samples=5000, epsilon=0.3),
        mapping=HandCoded(which="per_plane"),
        sources=(source,),
    )
    outcome = arm.replicate(0, 1)
    assert outcome["episodes"]["steps"].mean() < 1000  # at random, nearly all last 5,000
    more = replace(arm, method=replace(arm.method, samples=6000)).replicate(0, 1)
    assert more["run"]["source_steps"] - outcome["run"]["source_steps"] == pytest.approx(
        1000, abs=1
    )

    results = SimpleNamespace(
        arms=[SimpleNamespace(label="rules")],
        table_of=lambda _, name: pd.DataFrame(outcome[name]).assign(replicate=1),
    )
    learned, along_x, along_y = text.save(results, tmp_path)[0].read_text().split("Translated")
    assert "x_velocity" in learned and "% right" in learned
    assert ": west" in along_x or ": east" in along_x
    assert "y_velocity" in along_y and "x_velocity" not in along_y
