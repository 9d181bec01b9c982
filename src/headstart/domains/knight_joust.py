"""Knight Joust (Taylor & Stone 2007): cross a board northwards, past an opponent that closes in.

The player steps forward, which pays 20, or makes a knight's jump of one row and two columns,
which pays nothing. Reaching the far row pays 20. The opponent then moves one column towards the
player with probability 0.9, and one row towards it: always southwards, but northwards only with
probability 0.8. Sharing a cell ends the episode, and that step pays nothing.

The player sees the opponent's distance, and the angles between the opponent and due west and due
east. Once it is level or past, those are 0 and 180. It does not see the walls, but may not jump
through them.
"""

import math
from dataclasses import field

from headstart.core.mapping import Mapping, View
from headstart.core.random import Random
from headstart.core.records import Array, Positive
from headstart.core.task import Task, Variable

EDGE = 25  # rows and columns run from 0 to this
FORWARD, WEST, EAST = 0, 1, 2
PRIZE = 20.0


class KnightJoust(Task):
    # Keepaway's tile width, so that weights can be copied there. A table needs about 0.25.
    distance_width: Positive = 3.0
    x: int = field(init=False, default=0)
    y: int = field(init=False, default=0)
    opponent_x: int = field(init=False, default=0)
    opponent_y: int = field(init=False, default=0)

    actions = ("forward", "jump_west", "jump_east")

    @property
    def variables(self) -> tuple[Variable, ...]:
        return (
            Variable("distance", 0.0, EDGE * math.sqrt(2), width=self.distance_width),
            Variable("angle_west", 0.0, 180.0, width=10.0),
            Variable("angle_east", 0.0, 180.0, width=10.0),
        )

    def hand_coded_to(self, target: Task) -> dict[str, Mapping]:
        """To Keepaway: the nearest teammate stands for the west, and each other for the east."""
        if "dist_k1_t1" not in target.names:
            return {}
        variables = {"dist_k1_t1": "distance", "min_angle_k2": "angle_west"}
        actions = {"hold": "forward", "pass_k2": "jump_west"}
        views = [
            View(
                variables | {f"min_angle_k{i}": "angle_east"}, actions | {f"pass_k{i}": "jump_east"}
            )
            for i in range(3, target.agents + 1)
        ] or [View(variables, actions)]
        return {
            "hand_coded": Mapping.from_views(target, self, *views).averaged(),
            "partial": Mapping.from_views(target, self, views[0]),
        }

    def reset(self, state: Array, rng: Random) -> None:
        self.x, self.y = EDGE // 2, 0
        self.opponent_x, self.opponent_y = 7 + rng.integer(10), EDGE
        self.look(state)

    def allowed(self, state: Array, action: int) -> bool:
        return 0 <= self.landing(action) <= EDGE

    def step(self, state: Array, action: int, rng: Random) -> tuple[float, bool]:
        self.x, self.y = self.landing(action), self.y + 1
        if self.y < EDGE and not self.caught():
            if rng.random() < 0.9:
                self.opponent_x += (self.opponent_x < self.x) - (self.opponent_x > self.x)
            if self.opponent_y > self.y:
                self.opponent_y -= 1
            elif self.opponent_y < self.y and rng.random() < 0.8:
                self.opponent_y += 1
        self.look(state)
        if self.caught():
            return 0.0, True
        return PRIZE if action == FORWARD or self.y == EDGE else 0.0, self.y == EDGE

    def landing(self, action: int) -> int:
        return self.x + 2 * ((action == EAST) - (action == WEST))

    def caught(self) -> bool:
        return self.x == self.opponent_x and self.y == self.opponent_y

    def look(self, state: Array) -> None:
        east, north = self.opponent_x - self.x, self.opponent_y - self.y
        state[0] = math.sqrt(east * east + north * north)
        state[2] = math.degrees(math.atan2(max(north, 0), east))
        state[1] = 180 - state[2]
