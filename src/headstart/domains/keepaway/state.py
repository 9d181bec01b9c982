"""The state variables of Stone, Sutton & Kuhlmann, and the mappings between sizes that they allow.

K1 is the keeper with the ball and C is the centre of the field. The other keepers, and the
takers, are numbered by their distance from K1. With n keepers and m takers there are
4n + 2m - 3 variables.
"""

import math

from headstart.core.compile.compiler import Buffer, jit
from headstart.core.mapping import View
from headstart.core.records import Array
from headstart.core.task import Variable
from headstart.domains.keepaway.geometry import bearing, length, relative, square

DISTANCE_WIDTH, ANGLE_WIDTH = 3.0, 10.0

Size = tuple[int, int]  # keepers and takers


def variable_names(teammates: list[int], takers: list[int]) -> list[str]:
    others = [f"k{i}" for i in teammates] + [f"t{j}" for j in takers]
    return [
        "dist_k1_c",
        *(f"dist_k1_{other}" for other in others),
        *(f"dist_{other}_c" for other in others),
        *(f"min_dist_k{i}_t" for i in teammates),
        *(f"min_angle_k{i}" for i in teammates),
    ]


def action_names(teammates: list[int]) -> list[str]:
    return ["hold", *(f"pass_k{i}" for i in teammates)]


def numbers(keepers: int, takers: int) -> tuple[list[int], list[int]]:
    """The numbers of K1's teammates, and the numbers of the takers."""
    return list(range(2, keepers + 1)), list(range(1, takers + 1))


def variables(keepers: int, takers: int, field_size: float) -> tuple[Variable, ...]:
    diagonal = field_size * math.sqrt(2)
    return tuple(
        Variable(name, 0.0, 180.0, width=ANGLE_WIDTH)
        if name.startswith("min_angle")
        else Variable(name, 0.0, diagonal / (2 if name.endswith("_c") else 1), width=DISTANCE_WIDTH)
        for name in variable_names(*numbers(keepers, takers))
    )


@jit
def measure(seen: Buffer, keepers: int, players: int, field_size: float, state: Array) -> None:
    """Fill `state` from the positions of K1, K2, ..., T1, T2, ...

    Players may stray outside the field, so distances are capped at the longest within it.
    """
    diagonal, holder = field_size * math.sqrt(2), seen[0]
    state[0] = min(length(holder), diagonal / 2)
    for i in range(1, players):
        state[i] = min(length(seen[i] - holder), diagonal)
        state[players - 1 + i] = min(length(seen[i]), diagonal / 2)
    for i in range(1, keepers):
        distance, angle = diagonal**2, 180.0
        for j in range(keepers, players):
            distance = min(distance, square(seen[j] - seen[i]))
            angle = min(angle, abs(bearing(relative(seen[j] - holder, seen[i] - holder))))
        state[2 * players - 2 + i] = min(math.sqrt(distance), diagonal)
        state[2 * players + keepers - 3 + i] = angle


def views(target: Size, source: Size) -> list[View]:
    """Taylor's mapping, in which the target's extra players stand for the source's farthest.

    The first view pairs the players that both tasks have. In each further view, the next extra
    keeper and taker take the places of the last of those.
    """
    keepers, takers = min(target[0], source[0]), min(target[1], source[1])
    theirs = numbers(keepers, takers)
    found = []
    for extra in range(max(target[0] - keepers, target[1] - takers) + 1):
        ours = numbers(keepers, takers)
        ours[0][-1], ours[1][-1] = min(keepers + extra, target[0]), min(takers + extra, target[1])
        found.append(
            View(
                dict(zip(variable_names(*ours), variable_names(*theirs), strict=True)),
                dict(zip(action_names(ours[0]), action_names(theirs[0]), strict=True)),
            )
        )
    return found
