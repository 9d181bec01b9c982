import numpy as np
from gymnasium.envs.classic_control import MountainCarEnv

from headstart.core.random import Random
from headstart.domains.gridworld import Gridworld
from headstart.domains.mountain_car import MountainCar, MountainCar3D


def test_the_2d_car_meets_gymnasium_step_for_step():
    task, theirs, rng, state = MountainCar(), MountainCarEnv(), Random(), np.zeros(2)
    task.reset(state, rng)
    theirs.state, done, hit_wall = tuple(state), False, False
    while not done:
        action = rng.swap(2 if state[1] > 0 else 0, 0.1, 3)
        reward, done = task.step(state, action, rng)
        assert (reward, done) == theirs.step(action)[1:3]
        np.testing.assert_allclose(state, theirs.state, rtol=0, atol=1e-12)
        hit_wall |= state[0] == -1.2
    assert hit_wall


def test_the_3d_car_is_two_2d_cars_that_must_both_arrive():
    car, plane, rng = MountainCar3D(), MountainCar(), Random()
    state, x, y = np.array([-0.5, 0.49, 0.0, 0.06]), np.array([-0.5, 0.0]), np.array([0.49, 0.06])
    for action, along_x, along_y in [(0, 1, 1), (1, 0, 1), (2, 2, 1), (3, 1, 0), (4, 1, 2)]:
        assert car.step(state, action, rng) == (-1, False)
        plane.step(x, along_x, rng), plane.step(y, along_y, rng)
        assert state.tolist() == [x[0], y[0], x[1], y[1]]
    assert car.step(np.array([0.55, 0.55, 0.0, 0.0]), 0, rng) == (-1, True)


def test_the_gridworld_slips_as_often_as_it_says_and_its_walls_block():
    task, rng, ends = Gridworld(slip=0.2), Random(), []
    for _ in range(4000):
        task.step(state := np.array([0, 5]), task.actions.index("east"), rng)
        ends.append(tuple(state))
    shares = [ends.count(end) / 4000 for end in [(1, 5), (0, 6), (0, 4), (0, 5)]]
    np.testing.assert_allclose(shares, [0.85, 0.05, 0.05, 0.05], atol=0.015)
