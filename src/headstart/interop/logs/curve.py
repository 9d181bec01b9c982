"""One run's curve, as another program logged it."""

from typing import NamedTuple

import numpy as np

from headstart.core.errors import HeadstartError
from headstart.core.records import Array


class Logged(NamedTuple):
    """A value of NaN was not logged, and an infinite one marks a run that diverged."""

    steps: Array
    values: Array
    origin: str  # where it came from, for messages
    value_name: str = "value"
    arm: str = ""
    replicate: str = ""
    domain: str = ""


def in_order(run: Logged) -> Logged:
    """The logged points in the order of their steps, which must each come once."""
    steps, values = run.steps, run.values
    if not (logged := ~np.isnan(values)).all():
        steps, values = steps[logged], values[logged]
    if not len(steps):
        raise HeadstartError(f"{run.origin} has no values of '{run.value_name}'")
    if not (sound := (steps >= 0) & (steps < 2**53) & (steps == np.floor(steps))).all():
        odd = steps[~sound][0]
        problem = "a value with no step" if np.isnan(odd) else f"the step {odd:g}"
        raise HeadstartError(f"{run.origin} has {problem}. Steps are whole numbers from 0 up")
    if not (steps[1:] > steps[:-1]).all():
        order = np.argsort(steps, kind="stable")
        steps, values = steps[order], values[order]
        if len(repeated := steps[1:][steps[1:] == steps[:-1]]):
            raise HeadstartError(
                f"{run.origin} has step {repeated[0]:.0f} twice, so it may hold two runs. "
                "Keep one, or give each a replicate of its own"
            )
    if not steps[-1]:
        raise HeadstartError(f"{run.origin} ends at step 0, so it shows no learning")
    return run._replace(steps=steps.astype(np.int64), values=values)
