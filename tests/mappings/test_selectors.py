import numpy as np
import pytest

from headstart import HeadstartError
from headstart.core.task import Variable
from headstart.mappings import relevance
from headstart.mappings.task_values import TaskValues, ValueSample, number
from headstart.transfer.potentials.selectors import All, CrossValidated, Fixed, FsTek, Pooled

NAMES = ("domain", "task", "noise")
VARIABLES = [Variable(name, 0, 2, discrete=True) for name in NAMES]
STATES = np.indices((3, 3, 3)).reshape(3, -1).T


def planted(rng, tasks=8, overlap=1.0):
    """One feature means the same in all tasks, one something else in each, and one nothing."""
    shared, samples = rng.normal(size=(3, 2)) + np.arange(3)[:, None] * 2, []
    for _ in range(tasks):
        values = shared[STATES[:, 0]] + rng.normal(size=(3, 2))[STATES[:, 1]]
        weights = (rng.random(27) < overlap) * (1.0 if overlap == 1 else rng.random(27))
        samples.append(ValueSample(STATES, values, weights / weights.sum()))
    return samples


def kept(selector, samples):
    decisions = selector.select(
        TaskValues.from_samples(VARIABLES, samples), np.random.default_rng(0)
    )
    assert sorted(decision.feature for decision in decisions) == sorted(NAMES)
    return {decision.feature for decision in decisions if decision.kept}


@pytest.mark.parametrize(
    ("selector", "expected"),
    [
        (All(), set(NAMES)),
        (Fixed(features=["noise"]), {"noise"}),
        (Pooled(), {"domain", "task"}),
        (FsTek(), {"domain"}),
        (FsTek(extrapolation="exponential"), {"domain", "task"}),  # its limit of 1/k is too high
        (CrossValidated(), {"domain"}),
    ],
)
def test_planted_features(selector, expected):
    rng = np.random.default_rng(0)
    assert np.mean([kept(selector, planted(rng)) == expected for _ in range(20)]) >= 0.8


def test_left_out_errors_meet_a_plain_refit():
    samples = planted(np.random.default_rng(1), tasks=4, overlap=0.3)

    def error(m, columns):
        others = samples[:m] + samples[m + 1 :]
        states, values, weights = map(np.concatenate, zip(*others, strict=True))
        total = 0.0
        for state, q, weight in zip(*samples[m], strict=True):
            alike = weights * (states[:, columns] == state[columns]).all(axis=1)
            guess = np.average(values, axis=0, weights=alike if alike.any() else weights)
            total += weight * np.mean((q - guess) ** 2)
        return total

    values = TaskValues.from_samples(VARIABLES, samples)
    gains = values.left_out(NAMES[:2]).foreseen - values.left_out(NAMES[:1]).foreseen
    assert gains == pytest.approx([error(m, [0]) - error(m, [0, 1]) for m in range(4)])


def test_merging_states_keeps_what_the_remaining_features_explain():
    values = TaskValues.from_samples(VARIABLES, planted(np.random.default_rng(2), overlap=0.5))
    merged = values.keeping(["domain", "task"])
    both, noise = (relevance.exact(values, drop, 2) for drop in (["task", "noise"], ["noise"]))
    assert relevance.exact(merged, ["task"], 2) == pytest.approx(both - noise)


def test_large_values_are_not_copied_to_merge_a_few_states(monkeypatch):
    rows = (STATES[:, 2] == 0) | (STATES[:, :2] == 0).all(axis=1)  # only one place has noise
    rng = np.random.default_rng(3)
    samples = [
        ValueSample(STATES[rows], rng.normal(size=(11, 2)), rng.dirichlet(np.ones(11)))
        for _ in range(4)
    ]
    values = TaskValues.from_samples(VARIABLES, samples)
    merged = values.keeping(NAMES[:2])
    monkeypatch.setattr("headstart.mappings.task_values.LARGE", 0)
    unmerged = values.keeping(NAMES[:2])
    assert unmerged.sums is values.sums and len(merged.sums) == 4 * 9
    expected = relevance.jackknife(merged, ["task"])
    assert relevance.jackknife(unmerged, ["task"]) == pytest.approx(expected)


def test_wide_states_are_numbered_without_overflow():
    codes = np.zeros((3, 200), np.uint8)
    codes[1, 0] = codes[2] = 1
    assert len(set(number(codes)[0])) == 3


@pytest.mark.parametrize(
    ("selector", "tasks", "message"),
    [
        (FsTek(), 1, "at least 2 source tasks, not 1"),
        (CrossValidated(), 1, "at least 2 source tasks, not 1"),
        (FsTek(extrapolation="exponential"), 3, "at least 4 source tasks, not 3"),
        (Fixed(features=["nois"]), 1, "unknown feature 'nois'. Did you mean 'noise'"),
        (Fixed(), 1, "needs a list"),
    ],
)
def test_refusals(selector, tasks, message):
    with pytest.raises(HeadstartError, match=message):
        kept(selector, planted(np.random.default_rng(0), tasks))
