"""The skills of a player without the ball: intercepting it, getting open and marking."""

import math
from dataclasses import field

import numpy as np

from headstart.core.compile.compiler import Buffer, Component, jit
from headstart.core.random import Random
from headstart.domains.keepaway.geometry import (
    DEGREE,
    bearing,
    blocks,
    heading,
    length,
    relative,
    square,
    unit,
)
from headstart.domains.keepaway.kicking import nearest_opponent
from headstart.domains.keepaway.perception import Beliefs
from headstart.domains.keepaway.physics import (
    BALL_DECAY,
    FULL_DASH,
    KICKABLE,
    PLAYER_DECAY,
    PLAYER_SPEED,
    World,
    dash,
    turn,
    widest_turn,
)

HORIZON, SCANNED = 30, 32  # cycles looked ahead, and that rounded up for SIMD
# How far, in t cycles, a unit of velocity carries the ball and a player, and dashes carry one.
_cycles = np.arange(SCANNED)
ROLL = (1 - BALL_DECAY**_cycles) / (1 - BALL_DECAY)
DRIFT = (1 - PLAYER_DECAY**_cycles) / (1 - PLAYER_DECAY)
RUN = FULL_DASH * np.cumsum(DRIFT)
RANGE = (RUN + KICKABLE) ** 2  # the square of the distance within which it can then kick

GRID = (-0.35, -0.175, 0.0, 0.175, 0.35)  # where keepers get open, as shares of the field's size
SPOTS = len(GRID) ** 2
OPEN_TOLERANCE, MARK_TOLERANCE = math.tan(7 * DEGREE), math.tan(25 * DEGREE)
MARK_STANCE = heading(80)


@jit
def ball_after(beliefs: Beliefs, player: int, cycles: int) -> complex:
    return beliefs.ball[player] + beliefs.ball_velocity[player] * ROLL[cycles]


@jit
def gap_after(offset: complex, ball_velocity: complex, velocity: complex, t: int) -> complex:
    """The vector from a drifting player to the rolling ball, in real arithmetic for speed."""
    return complex(
        offset.real + ball_velocity.real * ROLL[t] - velocity.real * DRIFT[t],
        offset.imag + ball_velocity.imag * ROLL[t] - velocity.imag * DRIFT[t],
    )


@jit
def time_to_ball(world: World, beliefs: Beliefs, player: int, limit: int) -> int:
    """The first cycle in which a player could have the ball in reach, or else `limit`."""
    offset = beliefs.ball[player] - world.position[player]
    ball_velocity, velocity = beliefs.ball_velocity[player], world.velocity[player]
    # First, as if it never had to turn. This loop has no exit, so that it is vectorised.
    earliest = limit
    for t in range(SCANNED):
        near = square(gap_after(offset, ball_velocity, velocity, t)) <= RANGE[t]
        earliest = min(earliest, t if near else limit)
    for t in range(earliest, limit):
        gap = gap_after(offset, ball_velocity, velocity, t)
        if square(gap) > RANGE[t]:
            continue
        gap = relative(gap, world.body[player])
        aligned = abs(gap.imag) < KICKABLE and (gap.real > 0 or square(gap) < 2.5**2)
        if aligned and abs(gap.real) - math.sqrt(KICKABLE**2 - gap.imag**2) <= RUN[t]:
            return t
        if square(gap) <= RANGE[max(t - 2, 0)]:  # two turns will do for any direction
            return t
        if square(gap) <= RANGE[max(t - 1, 0)] and abs(bearing(gap)) <= widest_turn(velocity):
            return t
    return limit


@jit
def intercept(world: World, beliefs: Beliefs, player: int, cycles: int, rng: Random) -> None:
    """Go to where the ball will be in so many cycles."""
    position, velocity, body = world.position[player], world.velocity[player], world.body[player]
    forward = 1 + 0j if player < world.keepers else -1 + 0j
    cycles = max(cycles, 1)
    if cycles < 3:
        gap = relative(ball_after(beliefs, player, 1) - position - velocity, body)
        opponent = beliefs.position[nearest_opponent(world, beliefs, player, position)]
        if square(opponent - position) > 3.0**2 and square(gap) < (0.8 * KICKABLE) ** 2:
            turn(world, player, forward, rng)
            return
        step = gap.real - math.copysign(math.sqrt(max(0.5**2 - gap.imag**2, 0.0)), gap.real)
        step = min(max(step, -FULL_DASH), FULL_DASH)
        if square(gap - step) < (0.95 * KICKABLE) ** 2:
            dash(world, player, step)
            return

    offset = ball_after(beliefs, player, cycles) - position
    gap = offset - velocity * DRIFT[cycles]
    ahead, distance = relative(gap, body), length(gap)
    tolerance = KICKABLE * (3.0 if distance > 20 else 2.0 if distance > 10 else 0.9)
    if distance < 0.5:
        turn(world, player, forward, rng)
    elif abs(ahead.imag) > tolerance or (ahead.real < 0 and distance > 2.5):
        turn(world, player, gap, rng)
    else:
        speed = min(PLAYER_SPEED, relative(offset, body).real / DRIFT[cycles])
        dash(world, player, speed - relative(velocity, body).real)


@jit
def move_to(world: World, player: int, target: complex, tolerance: float, rng: Random) -> None:
    """Dash if the tangent of the target's bearing is within a tolerance, and turn otherwise."""
    gap = target - world.position[player] - world.velocity[player] * (1 / (1 - PLAYER_DECAY))
    ahead = relative(gap, world.body[player])
    if abs(ahead.imag) < tolerance * ahead.real:
        dash(world, player, ahead.real * (1 - PLAYER_DECAY))
    else:
        turn(world, player, gap, rng)


class Spots(Component):
    """The points among which keepers choose where to wait for a pass."""

    size: float
    keepers: int
    x: Buffer = field(init=False)
    y: Buffer = field(init=False)
    congestion: Buffer = field(init=False)  # Σ 1 / distance over all players; infinite if blocked
    own: Buffer = field(init=False)  # each keeper's term of that sum

    def __post_init__(self) -> None:
        self.x, self.y = (self.size * axis.ravel() for axis in np.meshgrid(GRID, GRID))
        self.congestion, self.own = np.zeros(SPOTS), np.zeros(self.keepers * SPOTS)


@jit
def survey(spots: Spots, world: World, beliefs: Beliefs, source: complex) -> None:
    """Rate the spots for a pass from `source`, once for all keepers."""
    xs, ys, congestion, own = spots.x, spots.y, spots.congestion, spots.own
    for s in range(SPOTS):
        congestion[s] = 0.0
    for i in range(world.keepers):
        keeper = beliefs.position[i]
        for s in range(SPOTS):
            term = 1 / math.sqrt(square(complex(xs[s], ys[s]) - keeper) + 1e-6)
            own[i * SPOTS + s] = term
            congestion[s] += term
    for i in range(world.keepers, world.players):
        taker = beliefs.position[i]
        for s in range(SPOTS):
            spot = complex(xs[s], ys[s])
            term = 1 / math.sqrt(square(spot - taker) + 1e-6)
            congestion[s] += math.inf if blocks(taker, source, spot) else term


@jit
def get_open(spots: Spots, world: World, beliefs: Beliefs, player: int, rng: Random) -> None:
    """Go to the least crowded spot that a pass could reach."""
    best, least = SPOTS // 2, math.inf  # the centre, if all are blocked
    for s in range(SPOTS):
        congestion = spots.congestion[s] - spots.own[player * SPOTS + s]
        best, least = s if congestion < least else best, min(least, congestion)
    target = complex(spots.x[best], spots.y[best])
    if square(target - world.position[player]) < 1.5**2:
        turn(world, player, beliefs.ball[player] - world.position[player], rng)
    else:
        move_to(world, player, target, OPEN_TOLERANCE, rng)


@jit
def most_open(world: World, beliefs: Beliefs, passer: int) -> int:
    """The first keeper with the fewest takers in its lane. The passer's own lane is empty."""
    best, fewest = 0, world.players
    for keeper in range(world.keepers):
        count = 0
        for taker in range(world.keepers, world.players):
            count += blocks(
                beliefs.position[taker], beliefs.position[passer], beliefs.position[keeper]
            )
        if count < fewest:
            best, fewest = keeper, count
    return best


@jit
def mark(world: World, beliefs: Beliefs, player: int, keeper: int, rng: Random) -> None:
    """Stand between a keeper and the ball."""
    position, marked = world.position[player], beliefs.position[keeper] + 1
    target = marked + unit(beliefs.ball[player] - marked) * 4.0
    ahead = relative(target - position, world.body[player])
    if square(ahead) < 2.0**2:
        ball_is_left = relative(beliefs.ball[player] - position, marked - position).imag > 0
        stance = MARK_STANCE if ball_is_left else MARK_STANCE.conjugate()
        turn(world, player, (marked - position) * stance, rng)
    elif square(ahead) < 3.0**2 and abs(ahead.imag) < -MARK_TOLERANCE * ahead.real:
        dash(world, player, -FULL_DASH)
    else:
        move_to(world, player, target, MARK_TOLERANCE, rng)
