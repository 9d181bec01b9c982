"""Ringworld (Taylor & Stone 2007): survive on a ring, while an opponent keeps closing in.

The player stays for a step, or runs to one of two random targets on the ring at twice the
opponent's speed. On arrival it gets two new targets. Each step survived pays 1. After a step
that leaves the opponent at distance d, the player is caught with probability

    min(1, exp((reach - d) / falloff)).

The paper gives neither its capture function nor speeds and starting places, so these are ours.
"""

import cmath
import math
from dataclasses import field

import numpy as np

from headstart.core.compile.compiler import jit
from headstart.core.errors import SettingError
from headstart.core.mapping import Mapping, View
from headstart.core.random import Random
from headstart.core.records import Array, Count, NonNegative, Positive
from headstart.core.task import Task, Variable
from headstart.domains.keepaway.geometry import bearing, length, relative
from headstart.domains.keepaway.state import ANGLE_WIDTH, DISTANCE_WIDTH

PLAYER, NEAR, FAR, OPPONENT = range(4)  # the first three are also where the actions lead
LONGEST_RUN = 1000  # steps; it bounds the time that one decision takes


class Ringworld(Task):
    radius: Positive = 9.5
    speed: Positive = 0.5  # the opponent's, in metres a step
    reach: NonNegative = 0.5
    falloff: Positive = 1.0
    max_steps: Count | None = 1000
    places: Array = field(init=False)  # complex numbers
    elapsed: int = field(init=False, default=0)

    actions = ("stay", "run_near", "run_far")

    def __post_init__(self) -> None:
        if self.radius / self.speed > LONGEST_RUN:
            problem = f"should be at least radius / {LONGEST_RUN}, or a run takes too long"
            raise SettingError("speed", problem)
        self.places = np.zeros(4, complex)

    @property
    def variables(self) -> tuple[Variable, ...]:
        distances = ("opponent", "near", "far", "near_opponent", "far_opponent")
        return (
            *(Variable(f"dist_{d}", 0.0, 2 * self.radius, width=DISTANCE_WIDTH) for d in distances),
            *(Variable(f"angle_{a}", 0.0, 180.0, width=ANGLE_WIDTH) for a in ("near", "far")),
        )

    def hand_coded_to(self, target: Task) -> dict[str, Mapping]:
        """To Keepaway: the nearest teammate is the near target, and each other the far one."""
        if "dist_k1_t1" not in target.names:
            return {}
        views = []
        for far in range(3, max(target.agents, 3) + 1):
            view = View({"dist_k1_t1": "dist_opponent"}, {"hold": "stay"})
            for i, which in [(2, "near"), (far, "far")][: target.agents - 1]:
                view.variables[f"dist_k1_k{i}"] = f"dist_{which}"
                view.variables[f"min_dist_k{i}_t"] = f"dist_{which}_opponent"
                view.variables[f"min_angle_k{i}"] = f"angle_{which}"
                view.actions[f"pass_k{i}"] = f"run_{which}"
            views.append(view)
        return {
            "hand_coded": Mapping.from_views(target, self, *views).averaged(),
            "partial": Mapping.from_views(target, self, views[0]),
        }

    def reset(self, state: Array, rng: Random) -> None:
        self.places[PLAYER], self.places[OPPONENT] = self.on_ring(rng), 0
        self.draw_targets(rng)
        self.look(state)

    def step(self, state: Array, action: int, rng: Random) -> tuple[float, bool]:
        places = self.places
        goal = places[action]  # for `stay`, that is the player's own place
        self.elapsed = 0
        while True:
            places[PLAYER] = towards(places[PLAYER], goal, 2 * self.speed)
            places[OPPONENT] = towards(places[OPPONENT], places[PLAYER], self.speed)
            self.elapsed += 1
            distance = length(places[OPPONENT] - places[PLAYER])
            caught = rng.random() < math.exp(min((self.reach - distance) / self.falloff, 0.0))
            if caught or places[PLAYER] == goal:
                break
        if action != PLAYER and not caught:
            self.draw_targets(rng)
        self.look(state)
        return float(self.elapsed - caught), caught

    def duration(self) -> int:
        return self.elapsed

    def on_ring(self, rng: Random) -> complex:
        return cmath.rect(self.radius, rng.uniform(0.0, 2 * math.pi))

    def draw_targets(self, rng: Random) -> None:
        near, far, player = self.on_ring(rng), self.on_ring(rng), self.places[PLAYER]
        if length(far - player) < length(near - player):
            near, far = far, near
        self.places[NEAR], self.places[FAR] = near, far

    def look(self, state: Array) -> None:
        player, opponent = self.places[PLAYER], self.places[OPPONENT]
        state[0] = length(opponent - player)
        for i in range(2):
            target = self.places[NEAR + i]
            state[1 + i], state[3 + i] = length(target - player), length(target - opponent)
            state[5 + i] = abs(bearing(relative(target - player, opponent - player)))


@jit
def towards(place: complex, goal: complex, stride: float) -> complex:
    distance = length(goal - place)
    return goal if distance <= stride else place + (goal - place) * (stride / distance)
