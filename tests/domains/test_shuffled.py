import pytest

from headstart.core.errors import SettingError
from headstart.core.random import Random
from headstart.domains.job_scheduling import JobScheduling
from headstart.domains.mountain_car import MountainCar, MountainCar3D
from headstart.domains.shuffled import ShuffledTask


def test_by_name_it_is_the_same_task():
    plain, task = JobScheduling(), ShuffledTask(task=JobScheduling()).sample(Random())
    assert task.names != plain.names and task.actions != plain.actions
    states, rngs = (plain.blank_state(), task.blank_state()), (Random(), Random())
    both = list(zip((plain, task), states, rngs, strict=True))
    for one, state, rng in both:
        one.reset(state, rng)
    for _ in range(200):
        values = [dict(zip(one.names, state, strict=True)) for one, state, _ in both]
        allowed = [
            sorted(name for a, name in enumerate(one.actions) if one.allowed(state, a))
            for one, state, _ in both
        ]
        outcomes = [one.step(s, one.actions.index(allowed[0][0]), rng) for one, s, rng in both]
        assert values[0] == values[1] and allowed[0] == allowed[1] and outcomes[0] == outcomes[1]


def test_by_name_the_hand_coded_mapping_is_the_same():
    plain, source = MountainCar3D(max_steps=77), MountainCar()
    task = ShuffledTask(task=plain, variable_order=(2, 0, 3, 1), action_order=(1, 2, 3, 4, 0))
    tables = [one.hand_coded(source)["per_plane"].table(one, source) for one in (plain, task)]
    first, second = (sorted(zip(*table.values(), strict=True)) for table in tables)
    assert first == second
    assert task.max_steps == 77


def test_an_order_must_be_a_permutation():
    with pytest.raises(SettingError, match="each of 0 to 1 once"):
        ShuffledTask(task=MountainCar(), variable_order=(0, 0))
