"""Gymnasium's rules for `reset` and `step`, and a short random trial of them."""

import pickle
import random
import reprlib
from collections.abc import Iterator
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np

from headstart.core.errors import HeadstartError
from headstart.core.random import Random
from headstart.interop.gymnasium import spaces
from headstart.interop.gymnasium.making import Recipe

RETURNS = {
    "reset": ("observation", "info"),
    "step": ("observation", "reward", "terminated", "truncated", "info"),
}
TRIAL_STEPS = 200
TRIAL_EPISODE = 50  # so that a trial sees several resets
GENERATORS = (np.random.Generator, np.random.RandomState, random.Random)


def fault(environment: Any, problem: str) -> HeadstartError:
    """An error in the environment's own code, which names the environment."""
    return HeadstartError(f"{environment.unwrapped.spec.id}: {problem}")


def check_return(environment: Any, method: str, answer: Any) -> None:
    """Raise unless `answer` has the parts that `method` must return."""
    names = RETURNS[method]
    form = f"`{method}` must return ({', '.join(names)})"
    if not (isinstance(answer, tuple | list) and len(answer) == len(names)):
        raise fault(environment, f"{form}, not {reprlib.repr(answer)}")
    for name, value in zip(names[1:], answer[1:], strict=True):
        if name == "info":
            wanted, fine = "a dict", hasattr(value, "get")
        elif name == "reward":
            wanted, fine = "a finite number", np.isfinite(_number(value))
        else:
            wanted, fine = "True or False", _number(value) in (0, 1)
        if not fine:
            raise fault(
                environment, f"{form}, and its {name} is {reprlib.repr(value)}, not {wanted}"
            )


def _number(value: Any) -> float:
    try:
        return float(value.__float__())
    except (AttributeError, TypeError, ValueError):
        return np.nan


def mask_in(observation: Any, info: Any) -> Any:
    """The action mask, from `info` or else from a Dict observation. None if there is none."""
    mask = info.get("action_mask")
    return (
        observation.get("action_mask") if mask is None and isinstance(observation, dict) else mask
    )


def allowed(environment: Any, mask: Any, over: bool) -> list[int]:
    """A flag for each action. Once an episode is over, the mask may allow nothing."""
    space = environment.action_space
    try:
        flags = spaces.allowed(space, mask)
    except (LookupError, TypeError, ValueError):
        raise fault(
            environment,
            f"its action_mask is {reprlib.repr(mask)}, which {space}.sample does not take. For "
            "Discrete(n) it is n zeros and ones. To ignore it, set domain.use_mask=false",
        ) from None
    if not (over or any(flags)):
        raise fault(environment, "its action_mask allows no action, but the episode has not ended")
    return flags if any(flags) else [1] * len(flags)


def trial(
    environment: Any, max_steps: int | None, use_mask: bool, seed: int = 0
) -> Iterator[bytes]:
    """What the environment returns under random actions. `seed` changes only its own seeds."""
    space, rng, length = deepcopy(environment.action_space), Random(), 0
    if spaces.is_continuous(space):
        space.seed(0)
        moves, use_mask = [space.sample() for _ in range(TRIAL_STEPS)], False
    else:
        moves = spaces.actions(space)
    choices, longest = moves, min(max_steps or TRIAL_EPISODE, TRIAL_EPISODE)
    for step in range(TRIAL_STEPS):
        if length:
            answer = _call(environment, "step", deepcopy(choices[rng.integer(len(choices))]))
        else:
            answer = _call(environment, "reset", seed=seed * TRIAL_STEPS + step)
        yield pickle.dumps(answer[:-1])
        length = 0 if any(answer[2:4]) or length == longest else length + 1
        mask = mask_in(answer[0], answer[-1]) if use_mask else None
        flags = [1] * len(moves) if mask is None else allowed(environment, mask, not length)
        choices = [move for move, flag in zip(moves, flags, strict=True) if flag]


def _call(environment: Any, method: str, *action: Any, **seed: int) -> Any:
    try:
        answer = getattr(environment, method)(*action, **seed)
    except (TypeError, ValueError):
        # A wrapper trips over a malformed return before it gets here, so look underneath.
        if (inner := environment.unwrapped) is not environment:
            check_return(inner, "reset", inner.reset(seed=0))
            check_return(inner, "step", inner.step(inner.action_space.sample()))
        raise
    check_return(environment, method, answer)
    return answer


def seed_problem(recipe: Recipe, use_mask: bool) -> str | None:
    """How the environment fails to follow the seed of `reset`, if it does."""
    play = partial(trial, max_steps=recipe.max_steps, use_mask=use_mask)
    with recipe.make() as first, recipe.make() as second:
        before = _generators(first)
        # Taking turns also exposes two copies that share one global generator.
        pairs = list(zip(play(first), play(second), strict=True))
        if any(ours != theirs for ours, theirs in pairs):
            return "one seed gave two different episodes, so no run could be repeated"
        if before.items() <= _generators(first).items():
            return None
    with recipe.make() as third:  # it has used a generator that is older than the first seed
        if list(play(third, seed=1)) == [ours for ours, _ in pairs]:
            return "every seed gives the same random numbers, so replicates are not independent"
    return None


def _generators(environment: Any) -> dict[str, bytes]:
    found = vars(environment.unwrapped).items()
    return {name: pickle.dumps(value) for name, value in found if isinstance(value, GENERATORS)}
