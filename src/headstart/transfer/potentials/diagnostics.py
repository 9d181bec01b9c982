"""What a run of shaping reports: its features, their k-relevance, and a map of its potential."""

from collections.abc import Sequence

import numpy as np

from headstart.approximators.base import ValueFunction
from headstart.approximators.mapped import tabulate
from headstart.core.model import has_model, model_of
from headstart.core.records import Array
from headstart.core.task import Task
from headstart.mappings import relevance
from headstart.mappings.context import Context
from headstart.mappings.relevance import Estimate
from headstart.mappings.task_values import TaskValues
from headstart.transfer.potentials.selectors import Decision

MAP_POINTS = 15  # along each axis of a slice through the potential


def report_features(context: Context, source: Task, decisions: Sequence[Decision]) -> None:
    """A domain that knows its right features names them in `domain_relevant`."""
    ordered = sorted(decisions, key=lambda decision: source.names.index(decision.feature))
    context.report(
        "features", **dict(zip(Decision._fields, zip(*ordered, strict=True), strict=True))
    )
    if (right := getattr(source, "domain_relevant", None)) is not None:
        kept = {decision.feature for decision in decisions if decision.kept}
        context.report("selection", right=kept == set(right))


def report_curves(context: Context, values: TaskValues) -> None:
    """Each feature's k-relevance given all of the others, and its two extrapolations."""
    lengths = relevance.usual_lengths(values.tasks)
    sets = [[name] for name in values.names]
    curves = relevance.curves(values, sets, lengths, context.rng.spawn("curves").numpy())
    k = np.array(lengths, float)
    for name, (rho, low, high) in zip(values.names, curves.transpose(0, 2, 1), strict=True):
        context.report("k_relevance", feature=name, k=lengths, relevance=rho, low=low, high=high)
        # A curve is limit + size · shape(k), and the shape is 1/k unless it has a rate.
        limits: list[tuple[str, Estimate, float, float]] = []
        if len(k) >= 2:
            limit = relevance.jackknife(values, [name])
            limits.append(("jackknife", limit, (rho[-1] - limit.value) * k[-1], np.nan))
        if len(k) >= 4:
            limit, (_, size, rate) = relevance.exponential(lengths, rho)
            limits.append(("exponential", limit, size, rate))
        for method, limit, size, rate in limits:
            context.report(
                "limits",
                feature=name,
                extrapolation=method,
                limit=limit.value,
                low=limit.low,
                high=limit.high,
                task_relevance=rho[0],
                amplitude=size,
                rate=rate,
            )


def report_potential(context: Context, potential: ValueFunction) -> None:
    """Φ and its greedy action over two of the target's variables."""
    task, features = context.task, context.tables["features"]
    (across, up), states = _map(task, features["feature"][features["kept"]].tolist())
    q = tabulate(potential, states, len(task.actions))
    best = q.max(axis=1)
    tied = np.isclose(q, best[:, None], rtol=1e-6)
    context.report(
        "potential",
        across=task.names[across],
        up=task.names[up],
        x=states[:, across].astype(float),
        y=states[:, up].astype(float),
        value=best,
        greedy=["" if row.all() else "|".join(np.compress(row, task.actions)) for row in tied],
    )


def _map(task: Task, kept: list[str]) -> tuple[tuple[int, int], Array]:
    """A grid world's own states; otherwise a slice through the middle of the other variables."""
    variables = task.variables
    if has_model(task) and task.names[:2] == ("x", "y"):
        model = model_of(task)
        states = model.states[model.reachable()]
        if len(np.unique(states[:, :2], axis=0)) == len(states):
            return (0, 1), states
    order = sorted(range(len(variables)), key=lambda d: variables[d].name not in kept)
    axes = order[0], order[min(1, len(order) - 1)]
    ticks = []
    for d, (_, low, high, discrete, _) in enumerate(variables):
        points = np.linspace(low, high, MAP_POINTS) if d in axes else np.array([(low + high) / 2])
        ticks.append(np.unique(np.floor(points)) if discrete else points)
    grid = np.indices([len(ticks[d]) for d in axes]).reshape(2, -1)
    states = np.tile([points[0] for points in ticks], (grid.shape[1], 1))
    for d, index in zip(axes, grid, strict=True):
        states[:, d] = ticks[d][index]
    return axes, np.unique(states, axis=0)
