"""Refuses a fraction that a user's code writes into a state of integers. numba would drop it."""

from typing import Any

import numpy as np
from numba import types
from numba.core import ir
from numba.extending import overload


def _whole(state: Any, value: Any) -> Any:
    """`value`, if the state can hold it."""


@overload(_whole, jit_options={"forceinline": True}, strict=False)
def _compiled_whole(state: Any, value: Any) -> Any:
    def checked(state: Any, value: Any) -> Any:
        if np.any(value != np.floor(value)):
            raise ValueError("every variable is discrete, so the state cannot hold a fraction")
        return value

    integers = isinstance(getattr(state, "dtype", None), types.Integer)
    floats = isinstance(getattr(value, "dtype", value), types.Float)
    return checked if integers and floats else lambda state, value: value


def check_writes_to_state(block: Any) -> None:
    """In a block of numba's IR, turn each `state[i] = x` into `state[i] = _whole(state, x)`."""
    for line in list(block.find_insts((ir.SetItem, ir.StaticSetItem))):
        if line.target.name == "state":
            check, value = (block.scope.redefine("$whole", line.loc) for _ in range(2))
            call = ir.Expr.call(check, [line.target, line.value], (), line.loc)
            place = next(i for i, other in enumerate(block.body) if other is line)
            block.body[place:place] = [
                ir.Assign(ir.Global("_whole", _whole, line.loc), check, line.loc),
                ir.Assign(call, value, line.loc),
            ]
            line.value = value
