"""Keepaway (Stone, Sutton & Kuhlmann 2005): keepers keep the ball from takers, inside a square.

It is a semi-Markov task. A step runs from one decision by the keeper with the ball to the next,
which may be another keeper's, and lasts one cycle or many. The cycles before the first decision
belong to the first step, so the steps of an episode add up to its duration.
"""

from collections.abc import Callable
from dataclasses import field, replace
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field

from headstart.core.compile.compiler import Component
from headstart.core.mapping import Mapping
from headstart.core.random import Random
from headstart.core.records import Array, Count, Positive, Table
from headstart.core.task import Task, Variable
from headstart.domains.keepaway.perception import Beliefs
from headstart.domains.keepaway.physics import KICKABLE, World
from headstart.domains.keepaway.players import NOBODY, RESTART, Match
from headstart.domains.keepaway.policies import Hold, PassWhenPressed
from headstart.domains.keepaway.referee import PLAYING, Referee
from headstart.domains.keepaway.running import Spots
from headstart.domains.keepaway.state import action_names, measure, numbers, variables, views

# The speed at which a pass arrives, and the noise on its kick.
PASSING = {"accurate": (1.2, 0.0), "inaccurate": (1.2, 0.3), "fast": (1.8, 0.0)}
REWARDS = {"time": (1.0, 0.0), "flat": (0.0, 1.0), "giveaway": (-1.0, 0.0)}  # a cycle, a step


class Keepaway(Task):
    """The benchmark. Its arguments are the fields below: docs/keepaway_simulator.md lists them.

    >>> task = Keepaway(keepers=4, takers=3)
    >>> task.actions, len(task.variables)
    (('hold', 'pass_k2', 'pass_k3', 'pass_k4'), 19)
    """

    keepers: Annotated[int, Field(ge=2)] = 3
    takers: Count = 2
    field_size: Annotated[float, Field(ge=5)] = 25.0  # the ball starts 4 m from two edges
    perception: Literal["normal", "exact"] = "normal"
    passing: Literal["accurate", "inaccurate", "fast"] = "accurate"
    reward: Literal["time", "flat", "giveaway"] = "time"
    possession_cycles: Count = 4  # takers win by having the ball for this many cycles,
    possession_radius: Positive = KICKABLE  # which means being this close to it,
    consecutive_possession: bool = False  # and, if so, in a row and with no keeper as close
    stuck_cycles: Count | None = 200  # a ball that stays put for this long is dropped
    max_steps: Count | None = 36_000  # an hour
    match: Match = field(init=False)
    cycle_reward: float = field(init=False)
    step_reward: float = field(init=False)
    counted: int = field(init=False, default=0)  # the cycles of this episode's steps so far
    elapsed: int = field(init=False, default=0)

    seconds_per_step = 0.1
    scored_by_duration = True

    def __post_init__(self) -> None:
        players = self.keepers + self.takers
        self.agents = self.keepers
        self.cycle_reward, self.step_reward = REWARDS[self.reward]
        pass_speed, pass_noise = PASSING[self.passing]
        self.match = Match(
            world=World(keepers=self.keepers, players=players, size=self.field_size),
            beliefs=Beliefs(players=players, exact=self.perception == "exact"),
            referee=Referee(
                possession_cycles=self.possession_cycles,
                possession_radius=self.possession_radius,
                consecutive=self.consecutive_possession,
                stuck_cycles=self.stuck_cycles or 0,
            ),
            spots=Spots(size=self.field_size, keepers=self.keepers),
            pass_speed=pass_speed,
            pass_noise=pass_noise,
        )

    @property
    def variables(self) -> tuple[Variable, ...]:
        return variables(self.keepers, self.takers, self.field_size)

    @property
    def actions(self) -> tuple[str, ...]:
        teammates, _ = numbers(self.keepers, self.takers)
        return tuple(action_names(teammates))

    @property
    def policies(self) -> dict[str, Component]:
        return {"always_hold": Hold(), "hand_coded": PassWhenPressed(keepers=self.keepers)}

    def hand_coded(self, source: Task) -> dict[str, Mapping]:
        if not isinstance(source, Keepaway):
            return {}
        shared, *extra = views((self.keepers, self.takers), (source.keepers, source.takers))
        full = Mapping.from_views(self, source, shared, *extra)
        # An action that several views offer is worth the mean of what they say.
        return {
            "hand_coded": full.averaged(),
            "partial": Mapping.from_views(self, source, shared),
        }

    def diagnostics(self, budget: Any, play: Callable[[Task, str], Any]) -> dict[str, Table]:
        """With `Budget(film=True)`, the frames of one more episode after the last."""
        return {"frames": play(self.filmed(), "film").frames()} if budget.film else {}

    def filmed(self, cycles: int = 600) -> Self:
        """A copy that keeps the first `cycles` of its latest episode, for `frames`."""
        task = replace(self)
        task.match.frames = cycles + 1
        task.match.film = np.zeros((cycles + 1) * (self.keepers + self.takers + 1), complex)
        return task

    def frames(self) -> Table:
        """A row for each object in each cycle that was filmed."""
        kinds = ["keeper"] * self.keepers + ["taker"] * self.takers + ["ball"]
        frames = min(self.match.cycle + 1, self.match.frames)
        positions = self.match.film[: frames * len(kinds)].copy()
        return {
            "cycle": np.repeat(np.arange(frames), len(kinds)),
            "object": np.tile(np.arange(len(kinds)), frames),
            "kind": np.tile(kinds, frames),
            "x": positions.real,
            "y": positions.imag,
            "field_size": np.full(len(positions), self.field_size),
        }

    def reset(self, state: Array, rng: Random) -> None:
        match = self.match
        match.proceed(RESTART, rng)
        self.counted = 0
        measure(match.seen, self.keepers, match.world.players, self.field_size, state)

    def step(self, state: Array, action: int, rng: Random) -> tuple[float, bool]:
        match = self.match
        if match.holder != NOBODY:
            match.proceed(action, rng)
        self.elapsed, self.counted = match.cycle - self.counted, match.cycle
        measure(match.seen, self.keepers, match.world.players, self.field_size, state)
        return self.cycle_reward * self.elapsed + self.step_reward, match.verdict != PLAYING

    def actor(self) -> int:
        return max(self.match.holder, 0)

    def duration(self) -> int:
        return self.elapsed

    def truncated(self) -> bool:
        return self.match.holder == NOBODY and self.match.verdict == PLAYING
