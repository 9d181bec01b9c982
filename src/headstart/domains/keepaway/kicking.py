"""The skills of a player with the ball: holding it and passing it.

A player works out its kick from what it believes, and the kick acts on the true ball.
"""

import math

from headstart.core.compile.compiler import jit
from headstart.core.random import Random
from headstart.domains.keepaway.geometry import capped, heading, length, relative, square, unit
from headstart.domains.keepaway.perception import Beliefs, locate
from headstart.domains.keepaway.physics import (
    BALL_DECAY,
    BALL_SPEED,
    FULL_KICK,
    KICKABLE,
    MARGIN,
    TOUCHING,
    World,
    kick,
    nearest,
    strongest_kick,
    turn,
)

GOAL = 52.5  # keepers attack the goal this far along x, and takers the other
SHIELD = heading(45)


@jit
def strength(world: World, beliefs: Beliefs, player: int) -> float:
    """The most acceleration that a player believes it can give the ball."""
    return strongest_kick(beliefs.ball[player] - world.position[player], world.body[player])


@jit
def send(world: World, beliefs: Beliefs, player: int, velocity: complex, most: float) -> None:
    """Kick the ball as near to a velocity as an acceleration of `most` allows."""
    acceleration = capped(velocity - beliefs.ball_velocity[player], most)
    kick(world, player, acceleration * (1 / most))
    beliefs.ball_velocity[player] += acceleration


@jit
def place(world: World, beliefs: Beliefs, player: int, side: complex, ratio: float) -> None:
    """Put the ball on one side of the player, `ratio` of the way out to the edge of its reach."""
    spot = world.position[player] + world.velocity[player] + side * (TOUCHING + MARGIN * ratio)
    wanted, velocity = spot - beliefs.ball[player], beliefs.ball_velocity[player]
    most = strength(world, beliefs, player)
    if square(wanted - velocity) > most**2 and square(velocity) > 0.1**2:
        wanted = 0j
    send(world, beliefs, player, wanted, most)


@jit
def nearest_opponent(world: World, beliefs: Beliefs, player: int, point: complex) -> int:
    first, last = (world.keepers, world.players) if player < world.keepers else (0, world.keepers)
    return nearest(beliefs.position, first, last, point)


@jit
def hold(world: World, beliefs: Beliefs, player: int, rng: Random) -> None:
    """Keep the body between the ball and the nearest opponent, on the side it is not facing."""
    position, body, ball = world.position[player], world.body[player], beliefs.ball[player]
    ratio, goal = (0.7, GOAL) if player < world.keepers else (0.3, -GOAL)
    opponent = nearest_opponent(world, beliefs, player, ball)
    threat, side = locate(world, beliefs, player, opponent, rng), body
    if square(threat - ball) < 5.0**2:
        away = unit(position - threat)
        facing_left = relative(beliefs.body[opponent], away).imag > 0
        side = away * (SHIELD.conjugate() if facing_left else SHIELD)
    # The benchmark's players mistake this angle from the body for one on the field. So do ours.
    in_place = square(ball - position - relative(side, body) * ratio) < 0.3**2
    drift = ball + beliefs.ball_velocity[player] - position - world.velocity[player]
    if in_place and square(drift) < (0.85 * KICKABLE) ** 2:
        turn(world, player, goal - position, rng)
    else:
        place(world, beliefs, player, side, ratio)


@jit
def launch_speed(distance: float, end_speed: float) -> float:
    """The speed at which a ball must leave to be going at `end_speed` after a distance."""
    growth = 1 / BALL_DECAY
    cycles = math.log(1 + distance * (growth - 1) / end_speed) / math.log(growth)
    return end_speed * growth ** math.floor(cycles + 0.5)


@jit
def pass_to(world: World, beliefs: Beliefs, player: int, target: complex, end_speed: float) -> bool:
    """Pass, or set the ball up if the kick would be too weak. Return whether it is on its way."""
    ball, velocity = beliefs.ball[player], beliefs.ball_velocity[player]
    aim, speed = unit(target - ball), launch_speed(length(target - ball), end_speed)
    most = strength(world, beliefs, player)

    # The best that full power can do, once it has cancelled the ball's sideways motion.
    motion = relative(velocity, aim)
    fastest = motion.real + math.sqrt(max(most**2 - motion.imag**2, 0.0))
    if speed > BALL_SPEED:
        ready = fastest > 0.85 * BALL_SPEED
        if not ready and most > 0.85 * FULL_KICK:
            send(world, beliefs, player, 0j, most)
            return False
    else:
        opponent = beliefs.position[nearest_opponent(world, beliefs, player, ball)]
        slack = 1.3 if square(opponent - ball) < 2.0**2 else 1.05
        ready = square(aim * speed - velocity) <= (slack * most) ** 2
    if not ready:
        place(world, beliefs, player, world.body[player], 0.16)
        return False

    speed = min(speed, fastest, BALL_SPEED)
    kicker = relative(world.position[player] + world.velocity[player] - ball, aim)
    if square(kicker - speed) < TOUCHING**2:  # the ball would land on the kicker
        clearance = math.sqrt(TOUCHING**2 - kicker.imag**2) + 0.1
        beyond = kicker.real + clearance
        speed = beyond if beyond <= fastest else kicker.real - clearance
    send(world, beliefs, player, aim * speed, most)
    return True
