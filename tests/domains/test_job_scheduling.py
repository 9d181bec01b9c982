import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from headstart.core.errors import SettingError
from headstart.core.random import Random
from headstart.domains.job_scheduling import CURVES, JobScheduling
from headstart.learners.base import Budget
from headstart.learners.fixed import PolicyAgent
from headstart.learners.loop import interact


def utility(job_type, age):
    return np.interp(age, [0, 50, 100, 150, 200], CURVES[job_type])


def mean_return(task, policy, episodes=300):
    agent = PolicyAgent(actions=len(task.actions), policy=task.policies[policy])
    returns = interact(task, agent, Budget(episodes=episodes), Random()).episodes["return"]
    return returns.mean(), returns.std() / np.sqrt(episodes)


@pytest.mark.parametrize("types", [(1, 2, 3, 4), (1, 3)])
def test_episodes_match_a_plain_list_of_jobs(types):
    task, rng, twin = JobScheduling(types=types), Random(seed=3), Random(seed=3)
    state, choices = task.blank_state(), np.random.default_rng(0)
    for _ in range(2):
        task.reset(state, rng)
        jobs = [(twin.integer(len(types)), 0) for _ in range(100)]
        for step in range(200):
            cells = [4 * kind + age // 50 for kind, age in jobs]
            assert state.tolist() == np.bincount(cells, minlength=len(state)).tolist()
            action = choices.choice(sorted(set(cells)))
            kind, age = jobs.pop(cells.index(action))  # the list is in order of arrival
            assert task.step(state, action, rng) == (utility(types[kind], age), step == 199)
            jobs = [(kind, age + 1) for kind, age in jobs]
            jobs += [(twin.integer(len(types)), 0)] if step < 100 else []


def test_first_in_first_out_earns_its_expectation():
    ages = [*range(100), *[99] * 100]  # the first queue, and then the arrivals
    expected = np.mean([utility(job_type, ages).sum() for job_type in CURVES])
    mean, error = mean_return(JobScheduling(), "first_in_first_out")
    assert mean == pytest.approx(expected, abs=4 * error)


def test_the_heuristic_closes_most_of_the_gap_to_a_scheduler_with_hindsight():
    rng, ages = np.random.default_rng(0), np.arange(200) - np.r_[[0] * 100, 1:101][:, None]
    curves = np.array([utility(job_type, np.arange(200)) for job_type in CURVES])
    bounds = []
    for _ in range(60):
        gains = np.where(ages < 0, -1e9, curves[rng.integers(4, size=(200, 1)), ages])
        bounds.append(gains[linear_sum_assignment(gains, maximize=True)].sum())
    naive, _ = mean_return(JobScheduling(), "first_in_first_out")
    good, _ = mean_return(JobScheduling(), "hand_coded")
    assert 0.75 < (good - naive) / (np.mean(bounds) - naive) < 1


def test_types_1_and_2_are_trivial_but_1_and_3_are_not():
    assert mean_return(JobScheduling(types=(1, 2)), "first_in_first_out")[0] == 0
    source = JobScheduling(types=(1, 3))
    assert mean_return(source, "first_in_first_out")[0] < 2 * mean_return(source, "hand_coded")[0]


@pytest.mark.parametrize(
    ("which", "expected"), [("hand_coded", {1: 1, 2: 1, 3: 3, 4: 3}), ("partial", {1: 1, 3: 3})]
)
def test_mappings_keep_the_age_and_take_the_most_alike_type(which, expected):
    target, source = JobScheduling(), JobScheduling(types=(1, 3))
    table = target.hand_coded(source)[which].table(target, source)
    assert sorted(zip(table["target"], table["source"], strict=True)) == sorted(
        (f"{verb}type{ours}_age{age}", f"{verb}type{theirs}_age{age}")
        for ours, theirs in expected.items()
        for age in (0, 50, 100, 150)
        for verb in ("", "serve_")
    )


@pytest.mark.parametrize("types", [(), (1, 1), (5,)])
def test_bad_types_are_refused(types):
    with pytest.raises(SettingError, match="types"):
        JobScheduling(types=types)
