from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge

from headstart import HeadstartError
from headstart.approximators.mapped import tabulate
from headstart.approximators.table import Table
from headstart.approximators.tiles import Tiles
from headstart.core.model import Model
from headstart.core.random import Random
from headstart.domains.cliff import Cliff, ContinuingCliff
from headstart.domains.heat import Heat
from headstart.domains.mountain_car import MountainCar, MountainCar3D
from headstart.learners.base import Budget
from headstart.learners.planning import Planner
from headstart.learners.td import QLearning, Sarsa
from headstart.mappings.task_values import ValueSample
from headstart.pipeline import Arm, no_cache
from headstart.transfer.potentials import fitting
from headstart.transfer.potentials.cross_task import CrossTask, SharedPolicy
from headstart.transfer.potentials.selectors import CrossValidated, Decision, FeatureSelector, Fixed
from headstart.transfer.potentials.shaping import Shaping
from headstart.transfer.potentials.targets import OnPolicy, PotentialTarget

SENSOR = Fixed(features=["sensor"])


def context_of(domain, tasks=8, source=None, approximator=None, episodes=50, learner=None):
    arm = Arm(
        domain=source or domain,
        learner=learner or Sarsa(step_size=0.5),
        approximator=approximator or Table(),
        budget=Budget(episodes=episodes, transitions=500),
    )
    rng = Random()
    target = replace(arm, domain=domain, sources=(arm,), source_tasks=tasks)
    return target.context(domain.sample(rng), rng, no_cache)


def potential(context, states, **settings):
    method = Shaping(**settings)
    method.check(context)
    function = method.potential(context, on_states=method.form == "state")
    return tabulate(function, np.array(states), len(context.task.actions))


def test_appendix_3_is_only_the_diagonal_of_least_squares():
    designs = [sparse.csr_array([[1.0, 0]]), sparse.csr_array([[1.0, 1]])]
    own, zero = [np.array([[0.0], [0]]), np.array([[2.0], [0]])], np.zeros((2, 1))
    samples = [ValueSample(None, x @ w, np.array([0.5])) for x, w in zip(designs, own, strict=True)]
    assert fitting.average(designs, samples, own, zero).ravel() == pytest.approx([1, 0])
    assert fitting.least_squares(designs, samples, zero).ravel() == pytest.approx([0, 2])


@pytest.mark.parametrize("most", [0, fitting.MAX_DIRECT])
def test_both_solvers_meet_scikit_learns_ridge(monkeypatch, most):
    monkeypatch.setattr(fitting, "MAX_DIRECT", most)
    rng = np.random.default_rng(0)
    x, values = (rng.random((30, 8)) < 0.4) * 1.0, rng.normal(size=(30, 2))
    chances, start = rng.dirichlet(np.ones(30)), rng.normal(size=(8, 2))
    ridge = Ridge(2.0, fit_intercept=False).fit(x, values - x @ start, 30 * chances)
    found = fitting.least_squares(
        [sparse.csr_array(x)], [ValueSample(None, values, chances)], start, 2
    )
    assert found == pytest.approx(start + ridge.coef_.T)


def test_the_two_fits_agree_where_tasks_share_their_states():
    rng = np.random.default_rng(0)
    x = fitting.design(
        Tiles(tiles=2, tilings=2).features(MountainCar.variables), rng.random((30, 2)) / 9
    )
    own = list(rng.normal(size=(3, x.shape[1], 2)))
    samples, zero = [ValueSample(None, x @ w, np.full(30, 1 / 90)) for w in own], 0 * own[0]
    exact = x @ fitting.least_squares([x] * 3, samples, zero)
    assert x @ fitting.average([x] * 3, samples, own, zero) == pytest.approx(exact, abs=1e-4)


@pytest.mark.parametrize("weighting", ["uniform", "visits"])
@pytest.mark.parametrize("form", ["look_ahead", "state"])
def test_a_solved_potential_is_the_weighted_mean_over_each_cluster(weighting, form):
    context = context_of(Cliff())
    models = [source.task.model() for source in context.sources]
    plans = Planner(models).optimal(context.learner.epsilon)
    weights = [model.reachable() for model in models]
    if weighting == "visits":
        weights = Planner(models).visits([plan.policy for plan in plans])
    weights = np.concatenate([w / w.sum() for w in weights])
    sensors = np.concatenate([model.states[:, 2] for model in models])
    q, policy = map(np.concatenate, zip(*plans, strict=True))
    q = q if form == "look_ahead" else (q * policy).sum(axis=1, keepdims=True).repeat(4, axis=1)
    expected = [np.average(q, axis=0, weights=weights * (sensors == s)) for s in range(5)]
    settings = {"target": OnPolicy(), "selector": SENSOR, "weighting": weighting, "form": form}
    found = potential(context, [[1, 3, s] for s in range(5)], **settings)
    assert found == pytest.approx(np.array(expected))
    assert all(
        source.steps is None and not source.task.same_as(context.task) for source in context.sources
    )


def test_a_state_that_no_source_saw():
    context, impossible = context_of(Cliff(), tasks=1), [[2, 2, 0]]
    model = context.sources[0].task.model()
    mean = Planner([model]).optimal()[0].values[model.reachable()].mean(axis=0)
    assert potential(context, impossible)[0] == pytest.approx(mean)
    assert potential(context, impossible, unseen=7.0)[0] == pytest.approx([7] * 4)


@pytest.mark.parametrize("target", [OnPolicy(), CrossTask(episodes=20)])
def test_learned_sources_also_find_the_cliff_and_have_a_cost(target):
    context = context_of(Cliff(), episodes=100)
    q = potential(
        context, [[2, 2, s] for s in range(4)], sources="learned", selector=SENSOR, target=target
    )
    assert q.argmin(axis=1).tolist() == [0, 1, 2, 3]
    assert all(source.steps > 200 for source in context.sources)


def guessing_games():
    """Tasks that look alike: in two the first action ends it, and in one the second does."""
    games = []
    for right in (0, 0, 1):
        outcomes = [[[(1.0, 0, -1.0, action == right)] for action in range(4)]]
        games.append(Model.from_outcomes(np.zeros((1, 1)), np.ones(1), outcomes, 1.0))
    return games


@pytest.mark.parametrize("search", ["gradient", "genetic"])
def test_the_best_shared_policy_can_be_stochastic(search):
    """The mean time (2/p + 1/(1 - p)) / 3 is least at p = 2 - √2."""
    target = CrossTask(search=search, population=16, mutation_step=0.2, generations=150)
    plans = target.solve(guessing_games(), context_of(Cliff()))
    best = 2 - 2**0.5
    assert plans[0].policy[0] == pytest.approx([best, 1 - best, 0, 0], abs=0.02)
    assert plans[2].values[0] == pytest.approx(-1 - np.array([1, 0, 1, 1]) / (1 - best), abs=0.1)


def test_a_search_is_repeated_only_for_another_problem(monkeypatch):
    searches, climb = [], CrossTask.climb
    monkeypatch.setattr("headstart.transfer.potentials.cross_task._found", {})
    monkeypatch.setattr(CrossTask, "climb", lambda *given: searches.append(1) or climb(*given))
    games, context = guessing_games(), context_of(Cliff())
    first = CrossTask().solve(games, context)[0].values
    expected, first[:] = first.copy(), 0  # what one caller does with its plan reaches no other
    assert (CrossTask().solve(guessing_games(), context)[0].values == expected).all()
    assert len(searches) == 1
    CrossTask(restarts=0).solve(games, context)
    CrossTask().solve(games[::-1], context)
    CrossTask().solve(games, replace(context, rng=Random(seed=1)))
    assert len(searches) == 4


def test_the_policy_gradient_meets_finite_differences():
    shared = SharedPolicy([ContinuingCliff(edge=edge).model() for edge in range(3)], [0, 1])
    genes, direction = np.random.default_rng(0).normal(size=(2, np.prod(shared.shape)))
    above, below = (shared.loss(genes + h * direction)[0] for h in (1e-3, -1e-3))
    assert shared.loss(genes)[1] @ direction == pytest.approx((above - below) / 2e-3, rel=1e-4)


@pytest.mark.parametrize("fit", ["average", "least_squares"])
def test_a_potential_from_2d_cars_is_read_through_the_mapping(fit):
    car = MountainCar(power_spread=0.2, max_steps=500)
    states = np.array([[-0.5, -0.3, 0.02, -0.01], [0.1, -0.9, 0.02, -0.01]])
    settings = {"selector": Fixed(features=["x_velocity"]), "fit": fit}
    in_3d = potential(context_of(MountainCar3D(), 3, car, Tiles()), states, **settings)
    in_2d = potential(
        context_of(MountainCar(), 3, car, Tiles()), [[0, 0.02], [0, -0.01]], **settings
    )
    assert in_3d == pytest.approx(np.tile(in_2d.sum(axis=0)[[1, 0, 2, 0, 2]], (2, 1)))
    assert in_2d.max() < -10


def test_tiles_of_several_tasks_are_averaged_by_how_often_each_is_active():
    context = context_of(MountainCar(power_spread=0.2, max_steps=500), 3, approximator=Tiles())
    features = Tiles().features(MountainCar.variables)
    state = context.sources[0].experience.transitions.states[:1]
    expected = np.zeros(3)
    for tile in fitting.design(features, state).indices:
        weights, chances = [], []
        for experience in (source.experience for source in context.sources):
            weights.append(experience.solution.weights[0, tile])
            chances.append(
                fitting.design(features, experience.transitions.states)[:, [tile]].mean()
            )
        expected += np.average(weights, axis=0, weights=chances)
    assert potential(context, state, weighting="visits")[0] == pytest.approx(expected)


def test_a_user_brings_her_own_target_and_selector():
    class Aimless(PotentialTarget):
        def solve(self, models, context):
            return Planner(models).evaluate([np.full(m.rewards.shape, 0.25) for m in models])

    class Nothing(FeatureSelector):
        def select(self, values, rng):
            return [Decision(name, False) for name in values.names]

    context = context_of(Cliff())
    q = potential(context, [[0, 0, 0], [3, 2, 4]], target=Aimless(), selector=Nothing())
    assert q[0] == pytest.approx(q[1]) and q.max() < -50
    assert not context.tables["features"]["kept"].any()


@pytest.mark.parametrize(
    ("context", "settings", "message"),
    [
        (context_of(Cliff(), 1), {"selector": CrossValidated()}, "at least 2 source tasks"),
        (context_of(ContinuingCliff(discount=1)), {}, "no finite value at γ = 1"),
        (context_of(Heat()), {"sources": "solved"}, "no exact model"),
        (context_of(Heat(), learner=QLearning()), {"target": OnPolicy()}, "on-policy source"),
        (context_of(Cliff()), {"target": CrossTask(features=["z"])}, "unknown feature 'z'"),
    ],
)
def test_what_cannot_work_is_refused_by_the_check(context, settings, message):
    with pytest.raises(HeadstartError, match=message):
        Shaping(**settings).check(context)


def test_a_sweep_reports_and_draws_what_it_kept(run, tmp_path):
    results = run(
        "-m",
        "domain=cliff",
        "potential_target=optimal,on_policy",
        "learner.epsilon=0.01,0.1",
        "source.tasks=4,8",
        "transfer_method.curves=true",
        "replicates=4",
        "target.episodes=20",
        "figures=true",
    )
    kept = results.tables["features"].groupby("feature").kept.mean()
    assert kept["sensor"] == 1 and kept[["x", "y"]].max() < 0.5
    assert results.summary.area_gain[results.summary.transfer_method == "shaping"].mean() > 0
    assert results.tables["k_relevance"].k.max() == 8
    drawn = {path.stem for path in (tmp_path / "plots" / "cliff").glob("*.png")}
    assert drawn >= {"features", "k_relevance", "potentials", "best_target", "source_tasks"}
