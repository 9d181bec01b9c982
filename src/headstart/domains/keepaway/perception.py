"""What players see, and what they believe between views.

A view arrives in two cycles of three. It gives distances rounded on a logarithmic scale, to about
±5%, and bearings in whole degrees. Until the next view, a player assumes that all things drift
on, and knows of no kick but its own and its teammates' announced passes. There are two
exceptions: a taker expects a ball within a keeper's reach to stay there, and any player can feel
whether the ball has hit it.

Each player has its own belief about the ball. The players' last seen positions are shared, and
are rounded for one observer only when it has the ball and details matter.
"""

from dataclasses import field

import numpy as np

from headstart.core.compile.compiler import Buffer, Component, jit
from headstart.core.random import Random
from headstart.domains.keepaway.geometry import DEGREE, length, relative, square
from headstart.domains.keepaway.physics import (
    BALL_DECAY,
    KICKABLE,
    PLAYER_DECAY,
    TOUCHING,
    World,
    nearest,
)

# The distance that the server reports, for every centimetre of true distance up to FARTHEST.
FARTHEST = 80.0
_logarithms = np.log((np.arange(100 * FARTHEST) + 0.5) / 100)
REPORTED = np.exp(_logarithms.round(1)).round(1).astype(np.float32)


class Beliefs(Component):
    players: int
    exact: bool
    phase: int = field(init=False, default=0)  # no view arrives when this is 0
    position: Buffer = field(init=False)  # of each player, as the others see it
    velocity: Buffer = field(init=False)
    body: Buffer = field(init=False)
    ball: Buffer = field(init=False)  # as each player sees it
    ball_velocity: Buffer = field(init=False)

    def __post_init__(self) -> None:
        self.position, self.velocity, self.body = np.zeros((3, self.players), complex)
        self.ball, self.ball_velocity = np.zeros((2, self.players), complex)


@jit
def distortion(distance: float, rng: Random) -> complex:
    """The factor by which a view stretches and turns the offset of an object so far away."""
    stretch = REPORTED[int(100 * distance)] / distance if 0 < distance < FARTHEST else 1.0
    return complex(stretch, stretch * rng.uniform(-0.5 * DEGREE, 0.5 * DEGREE))


@jit
def locate(world: World, beliefs: Beliefs, observer: int, other: int, rng: Random) -> complex:
    """Where one player believes another to be."""
    if beliefs.exact or observer == other:
        return world.position[other]
    offset = beliefs.position[other] - world.position[observer]
    return world.position[observer] + offset * distortion(length(offset), rng)


@jit
def perceive(world: World, beliefs: Beliefs, rng: Random) -> None:
    """Bring beliefs up to date after a cycle."""
    beliefs.phase = (beliefs.phase + 1) % 3
    if beliefs.exact or beliefs.phase:
        look(world, beliefs, rng)
    else:
        extrapolate(world, beliefs)


@jit
def extrapolate(world: World, beliefs: Beliefs) -> None:
    for i in range(world.players):
        position, ball = world.position[i], beliefs.ball[i]
        velocity = beliefs.ball_velocity[i]
        if i >= world.keepers and square(ball + velocity - position) > KICKABLE**2:
            keeper = beliefs.position[nearest(beliefs.position, 0, world.keepers, ball)]
            if square(ball - keeper) < KICKABLE**2:
                velocity = 0j
        ball, velocity = ball + velocity, velocity * BALL_DECAY
        truth = world.position[world.players]
        if min(square(ball - position), square(truth - position)) < (TOUCHING + 1e-5) ** 2:
            ball, velocity = truth, world.velocity[world.players]
        beliefs.ball[i], beliefs.ball_velocity[i] = ball, velocity
    for i in range(world.players):
        beliefs.position[i] += beliefs.velocity[i]
        beliefs.velocity[i] *= PLAYER_DECAY


@jit
def look(world: World, beliefs: Beliefs, rng: Random) -> None:
    ball, ball_velocity = world.position[world.players], world.velocity[world.players]
    for i in range(world.players):
        position, velocity = world.position[i], world.velocity[i]
        beliefs.position[i], beliefs.velocity[i] = position, velocity
        beliefs.body[i] = world.body[i]
        if beliefs.exact:
            beliefs.ball[i], beliefs.ball_velocity[i] = ball, ball_velocity
            continue
        offset = ball - position
        distance = max(length(offset), 1e-9)
        error = distortion(distance, rng)
        # The view gives the rates at which distance and bearing change, rounded as well.
        rates = relative(ball_velocity - velocity, offset) * (1 / distance**2)
        rates = complex(
            np.rint(rates.real * 50) * 0.02, np.rint(rates.imag * (10 / DEGREE)) * (DEGREE / 10)
        )
        beliefs.ball[i] = position + offset * error
        beliefs.ball_velocity[i] = velocity + offset * error * rates
