"""The referee: where an episode starts, and when it is over.

An episode ends when the ball leaves the field, or when takers have had it for a few cycles
without a keeper winning it back. A ball that has hardly moved for a long time is dropped, as in
a match: it is stopped, and all players are sent back to race for it.
"""

from dataclasses import field

from headstart.core.compile.compiler import Component, jit
from headstart.core.random import Random
from headstart.domains.keepaway.geometry import square, unit
from headstart.domains.keepaway.physics import World

PLAYING, OUT, TAKEN = 0, 1, 2
STUCK_RADIUS, DROP_DISTANCE = 3.0, 9.15


class Referee(Component):
    possession_cycles: int
    possession_radius: float
    consecutive: bool
    stuck_cycles: int
    possession: int = field(init=False, default=0)  # the takers' count so far
    stuck: int = field(init=False, default=0)
    spot_x: float = field(init=False, default=0.0)  # where the ball was when `stuck` was last 0
    spot_y: float = field(init=False, default=0.0)


@jit
def line_up(referee: Referee, world: World, rng: Random) -> None:
    """Keepers take three corners and then the centre, and takers share the fourth corner."""
    half, shift = world.size / 2, rng.integer(world.keepers)
    for i in range(world.players):
        slot = (i + shift) % world.keepers if i < world.keepers else -1
        if slot > 2:
            world.position[i] = complex(rng.uniform(-1.0, 1.0), rng.uniform(-1.0, 1.0))
        else:
            x, y = half - rng.uniform(0.0, 3.0), half - rng.uniform(0.0, 3.0)
            world.position[i] = complex(x if slot > 0 else -x, -y if 0 <= slot <= 1 else y)
        world.velocity[i] = 0j
    world.position[world.players] = complex(4 - half, 4 - half)
    world.velocity[world.players] = 0j
    referee.possession = referee.stuck = 0
    referee.spot_x = referee.spot_y = 4 - half


@jit
def judge(referee: Referee, world: World) -> int:
    ball = world.position[world.players]
    if max(abs(ball.real), abs(ball.imag)) >= world.size / 2:
        return OUT
    if referee.possession >= referee.possession_cycles:
        return TAKEN
    keeper = taker = False
    for i in range(world.players):
        close = square(world.position[i] - ball) < referee.possession_radius**2
        keeper |= close & (i < world.keepers)
        taker |= close & (i >= world.keepers)
    if taker and not (keeper and referee.consecutive):
        referee.possession += 1
    elif keeper or referee.consecutive:
        referee.possession = 0

    referee.stuck += 1
    if square(ball - complex(referee.spot_x, referee.spot_y)) > STUCK_RADIUS**2:
        referee.stuck, referee.spot_x, referee.spot_y = 0, ball.real, ball.imag
    elif referee.stuck == referee.stuck_cycles:
        referee.stuck, referee.spot_x, referee.spot_y = 0, ball.real, ball.imag
        world.velocity[world.players] = 0j
        for i in range(world.players):
            if square(world.position[i] - ball) < DROP_DISTANCE**2:
                world.position[i] = ball + unit(world.position[i] - ball) * DROP_DISTANCE
    return PLAYING
