from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from headstart import HeadstartError
from headstart.core.model import Model
from headstart.domains.cliff import Cliff
from headstart.learners.planning import Planner

ACTIONS = 4


def random_models(count, states=12, seed=0, branches=3):
    """All but the last share their successors, so both kinds of batch are used."""
    rng, models = np.random.default_rng(seed), []
    successors = rng.integers(states, size=(2, states, ACTIONS, branches))
    for i in range(count):
        model = Model(
            states=np.arange(states)[:, None],
            start=rng.dirichlet(np.ones(states)),
            rewards=rng.normal(size=(states, ACTIONS)),
            successors=successors[int(i == count - 1)],
            probabilities=rng.dirichlet([3] * branches + [0.2], (states, ACTIONS))[..., :-1],
            discount=0.95,
        )
        models.append(model)
    return models


def dense(model):
    p = np.zeros((*model.rewards.shape, len(model.states)))
    for (s, a, k), successor in np.ndenumerate(model.successors):
        p[s, a, successor] += model.probabilities[s, a, k]
    return p


def solve(model, policy):
    """V and the visits, by linear algebra."""
    system = np.eye(len(policy)) - model.discount * np.einsum("sa,sat->st", policy, dense(model))
    rewards = (policy * model.rewards).sum(axis=1)
    return np.linalg.solve(system, rewards), np.linalg.solve(system.T, model.start)


def chain(*rows):
    """Undiscounted. Each row gives a state's first actions as (successor or None, reward)."""
    outcomes = [
        [[(1.0, to or 0, reward, to is None)] for to, reward in (row * ACTIONS)[:ACTIONS]]
        for row in rows
    ]
    return Model.from_outcomes(np.arange(len(rows))[:, None], np.eye(len(rows))[0], outcomes, 1.0)


def test_optimal_values_agree_with_quantecon():
    markov = pytest.importorskip("quantecon.markov")
    models = random_models(11)
    for model, plan in zip(models, Planner(models).optimal(), strict=True):
        p = np.pad(dense(model), [(0, 1), (0, 0), (0, 1)])
        p[..., -1] = 1 - p.sum(axis=2)
        theirs = markov.DiscreteDP(np.pad(model.rewards, [(0, 1), (0, 0)]), p, 0.95).solve()
        assert plan.values.max(axis=1) == pytest.approx(theirs.v[:-1], abs=1e-8)
        assert (plan.policy.argmax(axis=1) == theirs.sigma[:-1]).all()


@pytest.mark.parametrize("branches", [3, 19])
def test_evaluation_and_visits_agree_with_linear_algebra(branches):
    models, rng = random_models(4, branches=branches), np.random.default_rng(1)
    policies = [rng.dirichlet(np.ones(ACTIONS), 12) for _ in models]
    planner = Planner(models)
    for model, (q, policy), visits in zip(
        models, planner.evaluate(policies), planner.visits(policies), strict=True
    ):
        v, d = solve(model, policy)
        assert q == pytest.approx(model.rewards + 0.95 * dense(model) @ v, abs=1e-8)
        assert visits == pytest.approx(d, abs=1e-8)


def test_the_best_epsilon_greedy_policy_beats_every_other():
    (model,) = random_models(1, states=4)
    policies = [0.7 * np.eye(ACTIONS)[list(a)] + 0.3 / 4 for a in product(range(ACTIONS), repeat=4)]
    ((q, policy),) = Planner([model]).optimal(epsilon=0.3)
    best = np.max([solve(model, each)[0] for each in policies], axis=0)
    assert (policy * q).sum(axis=1) == pytest.approx(best, abs=1e-8)


def test_undiscounted_values_where_they_are_finite():
    losing_loop = chain([(1, 2.0), (None, 0.0)], [(0, -3.0), (None, 1.0)])
    resting = chain([(1, 5.0)], [(1, 0.0)])
    plans = [Planner([model]).optimal()[0] for model in (losing_loop, resting)]
    assert [plan.values.max(axis=1).tolist() for plan in plans] == [[3, 1], [5, 0]]


def test_undiscounted_values_that_are_infinite_are_refused():
    with pytest.raises(HeadstartError, match=r"no finite value .* state \[1\] it never ends"):
        Planner([chain([(1, -1.0), (None, 0.0)], [(1, -1.0)])]).optimal()
    winning_loop = Planner([chain([(1, 2.0), (None, 0.0)], [(0, -1.0), (None, 0.0)])])
    with pytest.raises(HeadstartError, match=r"no finite value .* collecting reward for ever"):
        winning_loop.optimal()
    with pytest.raises(HeadstartError, match="never ends"):
        winning_loop.evaluate([np.eye(ACTIONS)[[0, 0]]])


def test_malformed_models_and_policies_are_refused():
    (model,) = random_models(1)
    for change, message in [
        ({"probabilities": model.probabilities * 2}, "sum to at most 1"),
        ({"successors": model.successors + 1}, "integers from 0 to 11"),
        ({"start": model.start / 2}, "probability distribution"),
        ({"rewards": model.rewards * np.inf}, "finite"),
        ({"rewards": model.rewards.T}, "shape"),
    ]:
        with pytest.raises(HeadstartError, match=message):
            replace(model, **change)
    with pytest.raises(HeadstartError, match="distribution over actions"):
        Planner([model]).evaluate([np.ones((12, ACTIONS))])


def test_a_state_that_a_deterministic_model_lacks_is_named():
    whole = Cliff().model()
    with pytest.raises(HeadstartError, match=r"Cliff.step leads to \[4, 4, 4\], which is not"):
        Model.deterministic(Cliff(), whole.states[:-1], whole.start[:-1])
