"""The simulator's parts, run uncompiled, against hand calculations."""

import cmath
import math

import numpy as np
import pytest

from headstart.core.random import Random
from headstart.domains.keepaway import geometry, physics
from headstart.domains.keepaway.kicking import launch_speed
from headstart.domains.keepaway.perception import distortion
from headstart.domains.keepaway.referee import OUT, PLAYING, TAKEN, judge, line_up
from headstart.domains.keepaway.running import HORIZON, time_to_ball
from headstart.domains.keepaway.state import measure
from headstart.domains.keepaway.task import Keepaway


class Calm(Random):
    """Draws the middle of every range, which turns the noise off."""

    def random(self):
        return 0.5


def duel(keeper, taker, ball):
    world = physics.World(keepers=1, players=2, size=20.0)
    world.position[:] = keeper, taker, ball
    return world


def test_angles_agree_with_trigonometry():
    for degrees in np.linspace(-179.9, 179.9, 721):
        direction = cmath.rect(1, math.radians(degrees))
        assert geometry.bearing(3 * direction) == pytest.approx(degrees, abs=0.001)
        assert geometry.rotated(1j, degrees) == pytest.approx(1j * direction, abs=1e-4)


def test_a_dashing_player_tends_to_a_metre_a_cycle():
    world, xs = duel(0, 9j, -9j), [0.0]
    for _ in range(20):
        physics.dash(world, 0, 5.0)
        physics.advance(world, Calm())
        xs.append(world.position[0].real)
    assert np.diff(xs)[[0, 1, -1]] == pytest.approx([0.6, 0.84, 1.0])


def test_a_moving_player_turns_less():
    world = duel(0, 9j, -9j)
    world.velocity[0] = 0.4
    physics.turn(world, 0, 1j, Calm())
    assert math.degrees(cmath.phase(world.body[0])) == pytest.approx(180 / (1 + 5 * 0.4))


@pytest.mark.parametrize(("ball", "speed"), [(0.385, 2.7), (-1.085, 1.35), (1.09, 0.0)])
def test_a_kick_weakens_behind_and_far_out(ball, speed):
    world = duel(0, 9j, ball)
    physics.kick(world, 0, 2j)
    physics.advance(world, Calm())
    assert world.position[2].imag == pytest.approx(speed)
    assert world.velocity[2].imag == pytest.approx(0.94 * speed)


def test_a_miskick_errs_uniformly_in_proportion_to_the_kick():
    world, rng, errors = duel(0, 9j, 0.385), Random(seed=0), []
    for _ in range(2000):
        world.acceleration[2] = 2j
        physics.miskick(world, 0.3, rng)
        errors.append(world.acceleration[2] - 2j)
    for component in (np.real(errors), np.imag(errors)):
        assert (component.min(), component.max()) == pytest.approx((-0.6, 0.6), abs=0.01)
        assert component.std() == pytest.approx(0.6 / math.sqrt(3), rel=0.05)


def test_colliding_players_part_about_their_midpoint_and_rebound():
    world = duel(0, 0.9, 9j)
    world.velocity[0] = 0.5
    physics.advance(world, Calm())
    assert world.position[:2] == pytest.approx([0.4, 1.0], abs=1e-5)
    assert world.velocity[0] == pytest.approx(0.5 * 0.4 * -0.1)


def test_noise_is_bounded_and_unbiased():
    rng, moves = Random(seed=0), []
    for _ in range(1000):
        world = duel(9j, -9j, 0)
        world.velocity[2] = 2.0
        physics.advance(world, rng)
        moves.append(world.position[2] - 2.0)
    errors = np.array(moves).view(float)
    assert 0.099 < np.abs(errors).max() <= 0.1
    assert abs(errors.mean()) < 0.005


@pytest.mark.parametrize("distance", [5, 10, 15, 20])
def test_a_pass_arrives_at_about_its_end_speed(distance):
    # A rolling ball loses 0.06 of speed for each metre.
    assert launch_speed(distance, 1.2) - 0.06 * distance == pytest.approx(1.2, abs=0.15)


def test_seen_distances_are_within_five_percent_and_bearings_half_a_degree():
    rng = Random(seed=0)
    for distance in np.linspace(1, 60, 500):
        error = distortion(distance, rng)
        assert abs(error.real - 1) * distance < 0.052 * distance + 0.06
        assert abs(math.degrees(cmath.phase(error))) <= 0.5


def verdicts(balls, **rules):
    referee, world = Keepaway(**rules).match.referee, duel(-5, 5, 0)
    found = []
    for ball in balls:
        world.position[2] = ball
        found.append(judge(referee, world))
    return found


def test_the_referee_counts_possession():
    assert verdicts([9.99j, 10j]) == [PLAYING, OUT]
    assert verdicts([5, 5, 0, 5, 5, 0]) == [PLAYING] * 5 + [TAKEN]
    assert TAKEN not in verdicts([5, 5, 5, -5, 5, 5, 5, 0])
    assert TAKEN not in verdicts([5, 5, 0, 5, 5, 0], consecutive_possession=True)


def test_a_stuck_ball_is_dropped():
    referee, world = Keepaway(stuck_cycles=3).match.referee, duel(-0.5, 2j, 0)
    for _ in range(3):
        assert world.position[0] == -0.5
        judge(referee, world)
    assert world.position[:2] == pytest.approx([-9.15, 9.15j])


def test_players_line_up_in_their_corners():
    match, rng = Keepaway(keepers=4, takers=3, field_size=20).match, Random(seed=0)
    for _ in range(20):
        line_up(match.referee, match.world, rng)
        squares = (match.world.position[:7] / 8.5).round().tolist()
        assert set(squares[:4]) == {-1 - 1j, 1 - 1j, 1 + 1j, 0}
        assert squares[4:] == [-1 + 1j] * 3


def state_of(positions):
    state = np.zeros(13)
    measure(np.array(positions, complex), 3, 5, 25.0, state)
    return state


def test_the_state_of_a_scene_worked_by_hand():
    state = state_of([3, 3 + 4j, -5, 0, 6 + 4j])
    expected = [3, 4, 8, 3, 5, 5, 5, 0, math.hypot(6, 4), 3, 5, math.degrees(math.atan(3 / 4)), 0]
    assert state == pytest.approx(expected, abs=0.001)


def test_the_state_ignores_rotation_and_reflection():
    for scene in np.random.default_rng(0).uniform(-12, 12, (20, 10)).view(complex):
        assert state_of(scene.conj() * cmath.rect(1, 0.7)) == pytest.approx(
            state_of(scene), abs=0.01
        )


@pytest.mark.parametrize("distance", [0.5, 1.3, 4.0, 11.0, 25.0, 40.0])
def test_the_time_to_the_ball_is_that_of_turning_and_dashing_to_it(distance):
    match = Keepaway().match
    world, beliefs = match.world, match.beliefs
    beliefs.ball[0] = distance * 1j
    times = []
    for body in (1j, 1 + 0j):
        world.body[0] = body
        times.append(time_to_ball(world, beliefs, 0, HORIZON))
    race, cycles = duel(0, -50, distance), 0
    while abs(race.position[2] - race.position[0]) > physics.KICKABLE:
        physics.dash(race, 0, physics.FULL_DASH)
        physics.advance(race, Calm())
        cycles += 1
    assert times == [min(cycles, HORIZON), min(cycles + (cycles > 0), HORIZON)]
