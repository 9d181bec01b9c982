"""How keepers and takers choose among their skills, cycle by cycle.

Only a keeper with the ball has a choice to learn: to hold it, or to pass to a teammate. Of the
other keepers, the fastest goes for a loose ball and the rest get open. The two takers nearest the
ball chase it, and any others mark.
"""

from dataclasses import field

import numpy as np

from headstart.core.compile.compiler import Buffer, Component, jit
from headstart.core.random import Random
from headstart.domains.keepaway.geometry import square
from headstart.domains.keepaway.kicking import hold, pass_to
from headstart.domains.keepaway.perception import Beliefs, locate, look, perceive
from headstart.domains.keepaway.physics import KICKABLE, World, advance, miskick, nearest, turn
from headstart.domains.keepaway.referee import PLAYING, Referee, judge, line_up
from headstart.domains.keepaway.running import (
    HORIZON,
    Spots,
    ball_after,
    get_open,
    intercept,
    mark,
    most_open,
    survey,
    time_to_ball,
)

NOBODY = -1
RESTART, HOLD = -1, 0  # any higher action is a pass
PATIENCE = 1000  # cycles without a decision, after which play is abandoned


class Match(Component):
    world: World
    beliefs: Beliefs
    referee: Referee
    spots: Spots
    pass_speed: float  # of the ball as it arrives
    pass_noise: float  # the largest error in each component of a pass, as a share of the kick
    cycle: int = field(init=False, default=0)
    verdict: int = field(init=False, default=PLAYING)
    holder: int = field(init=False, default=NOBODY)  # the keeper that believes it has the ball
    seen: Buffer = field(init=False)  # the holder's view: itself, keepers, takers, nearest first
    film: Buffer = field(init=False)  # the position of each object in each of `frames` cycles
    frames: int = field(init=False, default=0)

    def __post_init__(self) -> None:
        self.seen, self.film = np.zeros(self.world.players, complex), np.zeros(0, complex)

    def proceed(self, action: int, rng: Random) -> None:
        """Go on to the next decision: after the holder's action, or from the start on RESTART."""
        if action == RESTART:
            start(self, rng)
        play(self, max(action, HOLD), rng)
        if action == RESTART and self.holder == NOBODY:  # the first step will end the episode
            look_around(self, 0, rng)


@jit
def start(match: Match, rng: Random) -> None:
    line_up(match.referee, match.world, rng)
    look(match.world, match.beliefs, rng)
    match.cycle, match.verdict, match.holder = 0, PLAYING, NOBODY
    photograph(match)


@jit
def play(match: Match, action: int, rng: Random) -> None:
    """Carry out the holder's action, if there is a holder, and go on to the next decision."""
    world, beliefs = match.world, match.beliefs
    for _ in range(PATIENCE):
        holder, passed = match.holder, False
        if holder != NOBODY and action == HOLD:
            hold(world, beliefs, holder, rng)
        elif holder != NOBODY:
            passed = pass_to(world, beliefs, holder, match.seen[action], match.pass_speed)
            if passed and match.pass_noise:
                miskick(world, match.pass_noise, rng)
        passer = move_keepers(match, rng)
        move_takers(world, beliefs, passer, rng)
        if passed:  # the passer calls out where the ball is going
            for keeper in range(world.keepers):
                beliefs.ball[keeper] = beliefs.ball[holder]
                beliefs.ball_velocity[keeper] = beliefs.ball_velocity[holder]

        advance(world, rng)
        match.cycle += 1
        match.verdict = judge(match.referee, world)
        photograph(match)
        if match.verdict != PLAYING:
            return
        perceive(world, beliefs, rng)
        match.holder = find_holder(world, beliefs)
        if match.holder != NOBODY:
            look_around(match, match.holder, rng)
            if action == HOLD or match.holder != holder:  # otherwise its pass is not yet away
                return


@jit
def find_holder(world: World, beliefs: Beliefs) -> int:
    holder, least = NOBODY, KICKABLE**2
    for keeper in range(world.keepers):
        distance = square(beliefs.ball[keeper] - world.position[keeper])
        if distance < least:
            holder, least = keeper, distance
    return holder


@jit
def look_around(match: Match, keeper: int, rng: Random) -> None:
    """Fill `seen` with the players as a keeper sees them, each team sorted by distance."""
    world, seen = match.world, match.seen
    origin = world.position[keeper]
    for i in range(world.players):
        position = locate(world, match.beliefs, keeper, i, rng)
        first, slot = 0 if i < world.keepers else world.keepers, i
        while slot > first and square(seen[slot - 1] - origin) > square(position - origin):
            seen[slot] = seen[slot - 1]
            slot -= 1
        seen[slot] = position


@jit
def move_keepers(match: Match, rng: Random) -> int:
    """Move the keepers that are without the ball. Return the one that will pass next."""
    world, beliefs = match.world, match.beliefs
    passer, cycles = match.holder, 0
    if passer == NOBODY:
        passer, cycles = nearest(world.position, 0, world.keepers, beliefs.ball[0]), HORIZON
        for keeper in range(world.keepers):
            time = time_to_ball(world, beliefs, keeper, cycles)
            if time < cycles:
                passer, cycles = keeper, time
        intercept(world, beliefs, passer, cycles, rng)
    survey(match.spots, world, beliefs, ball_after(beliefs, passer, cycles))
    for keeper in range(world.keepers):
        if keeper != passer:
            get_open(match.spots, world, beliefs, keeper, rng)
    return passer


@jit
def move_takers(world: World, beliefs: Beliefs, passer: int, rng: Random) -> None:
    marked = NOBODY
    for taker in range(world.keepers, world.players):
        ball = beliefs.ball[taker]
        distance, closer = square(ball - world.position[taker]), 0
        for other in range(world.keepers, world.players):
            closer += (other != taker) & (square(ball - beliefs.position[other]) < distance)
        closest = nearest(beliefs.position, 0, world.players, ball)
        if distance < KICKABLE**2 and closer == 0:
            hold(world, beliefs, taker, rng)
        elif closer >= 2:
            marked = most_open(world, beliefs, passer) if marked == NOBODY else marked
            mark(world, beliefs, taker, marked, rng)
        elif (
            world.keepers <= closest != taker
            and square(ball - beliefs.position[closest]) < KICKABLE**2
        ):
            turn(world, taker, ball - world.position[taker], rng)
        else:
            intercept(world, beliefs, taker, time_to_ball(world, beliefs, taker, HORIZON), rng)


@jit
def photograph(match: Match) -> None:
    if match.cycle < match.frames:
        objects = match.world.players + 1
        for i in range(objects):
            match.film[match.cycle * objects + i] = match.world.position[i]
