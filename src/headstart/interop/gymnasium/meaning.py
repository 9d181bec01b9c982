"""Whether the variables and actions of two environments can mean the same thing.

The names x0 and a0 only give a position. They match between variants of one environment, and
between environments with equal spaces. Names that the user chose are her word that they match.
"""

from typing import Any, NamedTuple, Self

from headstart.interop.gymnasium import spaces
from headstart.interop.gymnasium.making import gymnasium, layers


class Meaning(NamedTuple):
    cls: type
    views: list[type]  # the wrappers that change what is observed
    observations: Any
    actions: Any
    grid: tuple[int, int] | None  # if an observation is the number of a cell in rows and columns

    @classmethod
    def of(cls, environment: Any) -> Self:
        *wrappers, inner = layers(environment)
        views = [type(w) for w in wrappers if w.observation_space != w.env.observation_space]
        space, grid = environment.observation_space, None
        rows, columns = getattr(inner, "nrow", None), getattr(inner, "ncol", None)
        if isinstance(rows, int) and isinstance(columns, int):
            grid = (rows, columns) if space == gymnasium.spaces.Discrete(rows * columns) else None
        return cls(type(inner), views, space, environment.action_space, grid)


def mismatch(target: Any, source: Any) -> str | None:
    """Why equal names do not mean the same in two Gymnasium tasks, and what to set."""
    ours, theirs = target.meaning, source.meaning
    whole = target.shape is None and source.shape is None
    if whole and ours.grid and theirs.grid and ours.grid[1] != theirs.grid[1]:
        sizes = ["[{},{}]".format(*each.grid) for each in (ours, theirs)]
        return (
            f"'{target.names[0]}' numbers the cells of grids with {ours.grid[1]} and "
            f"{theirs.grid[1]} columns, so one number stands for different places. To map rows and "
            f"columns, set 'domain.shape={sizes[0]}' 'source.settings.domain.shape={sizes[1]}'"
        )
    shared = [c for c in ours.cls.__mro__ if c in theirs.cls.__mro__ and "step" in vars(c)]
    related = ours.cls is theirs.cls or shared[0] is not gymnasium.Env
    # Gymnasium's own environments are known to differ, even where their spaces are equal.
    distinct = not related and all(
        m.cls.__module__.startswith("gymnasium.") for m in (ours, theirs)
    )
    if target.variable_names is None and source.variable_names is None:
        variants = related and ours.views == theirs.views
        numbered = whole and isinstance(ours.observations, gymnasium.spaces.Discrete)
        resizable = variants and (not numbered or (ours.grid and theirs.grid))
        if distinct or not (resizable or target.ranges == source.ranges):
            advice = _advice(target, source, "variable", ours.observations, theirs.observations)
            grids = (
                ". If they are grids, split both with domain.shape and source.settings.domain.shape"
            )
            return advice + grids * bool(numbered)
    if target.continuous_actions != source.continuous_actions:
        return f"the actions are {ours.actions} in the target, but {theirs.actions} in the source"
    if target.action_names is None and source.action_names is None:
        equal = [*spaces.ranges(ours.actions)] == [*spaces.ranges(theirs.actions)]
        if distinct or not equal:
            return _advice(target, source, "action", ours.actions, theirs.actions)
    return None


def _advice(target: Any, source: Any, kind: str, ours: Any, theirs: Any) -> str:
    return (
        f"the {kind}s of the target ({target.id}, {ours}) and of the source ({source.id}, "
        f"{theirs}) share only their default names. Where they mean the same, say so by giving "
        f"them the same names in domain.{kind}_names and source.settings.domain.{kind}_names"
    )
