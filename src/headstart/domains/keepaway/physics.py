"""The motion of players and ball in the RoboCup soccer server, before its version 12.

In a cycle of 100 ms, each player dashes, turns or kicks. Then, for every object,

    v ← v + a + noise,    p ← p + v,    v ← decay · v,

and objects that overlap are set apart. Lengths are in metres and times in cycles. The benchmark
gives its players all the stamina they can use, so there is none here.
"""

import math
from dataclasses import field

import numpy as np

from headstart.core.compile.compiler import Buffer, Component, jit
from headstart.core.random import Random
from headstart.domains.keepaway.geometry import (
    bearing,
    capped,
    length,
    relative,
    rotated,
    square,
    unit,
)

BALL_RADIUS, BALL_DECAY, BALL_NOISE, BALL_SPEED = 0.085, 0.94, 0.05, 2.7
PLAYER_RADIUS, PLAYER_DECAY, PLAYER_NOISE, PLAYER_SPEED = 0.3, 0.4, 0.1, 1.2
TOUCHING, MARGIN = PLAYER_RADIUS + BALL_RADIUS, 0.7
KICKABLE = TOUCHING + MARGIN
FULL_DASH, FULL_KICK = 0.6, 2.7  # the acceleration from a power of 100, at best
INERTIA, REBOUND = 5.0, -0.1


class World(Component):
    """The true state of play. Objects are numbered: keepers, then takers, then the ball."""

    keepers: int
    players: int  # also the ball's number
    size: float
    position: Buffer = field(init=False)
    velocity: Buffer = field(init=False)
    acceleration: Buffer = field(init=False)
    body: Buffer = field(init=False)  # each player's heading
    collided: Buffer = field(init=False)

    def __post_init__(self) -> None:
        self.position, self.velocity, self.acceleration = np.zeros((3, self.players + 1), complex)
        self.body = np.ones(self.players, complex)
        self.collided = np.zeros(self.players + 1, np.uint8)


@jit
def dash(world: World, player: int, acceleration: float) -> None:
    world.acceleration[player] = world.body[player] * min(max(acceleration, -FULL_DASH), FULL_DASH)


@jit
def widest_turn(velocity: complex) -> float:
    return 180 / (1 + INERTIA * length(velocity))


@jit
def turn(world: World, player: int, towards: complex, rng: Random) -> None:
    """Turn to a direction, as far as inertia allows."""
    limit = widest_turn(world.velocity[player])
    angle = min(max(bearing(relative(towards, world.body[player])), -limit), limit)
    world.body[player] = rotated(world.body[player], angle * (1 + rng.uniform(-0.1, 0.1)))


@jit
def strongest_kick(offset: complex, body: complex) -> float:
    """The acceleration from full power. It is less for a ball that lies behind, or far out."""
    angle, gap = abs(bearing(relative(offset, body))), length(offset) - TOUCHING
    return FULL_KICK * (1 - 0.25 / 180 * angle - 0.25 / MARGIN * gap)


@jit
def kick(world: World, player: int, power: complex) -> None:
    """Kick in the direction of `power`, whose length is the share of full power."""
    ball = world.players
    offset = world.position[ball] - world.position[player]
    if square(offset) <= KICKABLE**2:
        world.acceleration[ball] += capped(power, 1.0) * strongest_kick(offset, world.body[player])


@jit
def miskick(world: World, noise: float, rng: Random) -> None:
    """Add to each component of the kick just made a uniform error of up to `noise` times it."""
    spread = noise * length(world.acceleration[world.players])
    error = complex(rng.uniform(-1.0, 1.0), rng.uniform(-1.0, 1.0))
    world.acceleration[world.players] += spread * error


@jit
def advance(world: World, rng: Random) -> None:
    ball = world.players
    world.acceleration[ball] = capped(world.acceleration[ball], FULL_KICK)
    for i in range(ball + 1):
        top, noise, decay = (
            (BALL_SPEED, BALL_NOISE, BALL_DECAY)
            if i == ball
            else (PLAYER_SPEED, PLAYER_NOISE, PLAYER_DECAY)
        )
        velocity = capped(world.velocity[i] + world.acceleration[i], top)
        spread = noise * length(velocity)
        velocity += complex(spread * rng.uniform(-1.0, 1.0), spread * rng.uniform(-1.0, 1.0))
        world.position[i] += velocity
        # Left to decay, a speed would reach the subnormal numbers, which are very slow to use.
        world.velocity[i] = velocity * decay if spread > 1e-9 else 0j
        world.acceleration[i] = 0j
    collide(world, rng)


@jit
def collide(world: World, rng: Random) -> None:
    """Only overlap after the move counts, so a fast ball can pass through a player."""
    ball, position = world.players, world.position
    for _ in range(10):
        settled = True
        for i in range(1, ball + 1):
            contact = TOUCHING if i == ball else 2 * PLAYER_RADIUS
            for j in range(i):
                offset = position[i] - position[j]
                if square(offset) < contact * contact:
                    if offset == 0:
                        offset = rotated(1 + 0j, rng.uniform(-180.0, 180.0))
                    middle = (position[i] + position[j]) * 0.5
                    half = unit(offset) * (contact / 2 + 1e-6)
                    position[i], position[j] = middle + half, middle - half
                    world.collided[i] = world.collided[j] = 1
                    settled = False
        if settled:
            break
    for i in range(ball + 1):
        if world.collided[i]:
            world.velocity[i] *= REBOUND
            world.collided[i] = 0


@jit
def nearest(positions: Buffer, first: int, last: int, point: complex) -> int:
    """Which of the objects from `first` up to `last` is closest to a point."""
    best, least = first, math.inf
    for i in range(first, last):
        distance = square(positions[i] - point)
        if distance < least:
            best, least = i, distance
    return best
