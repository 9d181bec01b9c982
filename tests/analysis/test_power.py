import numpy as np
import pytest

from headstart.analysis import tables
from headstart.analysis.estimates import Metric
from headstart.analysis.power import replicates_needed
from headstart.analysis.statistics import p_value


def metrics(a, b, paired):
    both = enumerate((a, b))
    return [Metric(np.arange(len(v)), v, pairing=None if paired else i) for i, v in both]


@pytest.mark.parametrize(("paired", "family"), [(True, 1), (True, 5), (False, 1)])
def test_that_many_replicates_decide_four_runs_in_five_and_half_as_many_do_not(paired, family):
    rng = np.random.default_rng(0)
    pilot = rng.normal(size=(2, 10))
    pilot = (pilot - pilot.mean(axis=1, keepdims=True)) / pilot.std(axis=1, ddof=1, keepdims=True)
    spread = np.array([[1], [0 if paired else 1]])
    gain = np.array([[0.7 if paired else 1], [0]])
    n = replicates_needed(metrics(*pilot * spread + gain, paired), 10, family)

    def decided(n):
        runs = rng.normal(size=(100, 2, n)) * spread + gain
        p = np.array([p_value(a - b) if paired else p_value(a, -b) for a, b in runs])
        return np.mean(p * family <= 0.05)

    assert decided(n) > 0.72 > decided(n // 2)  # 0.8 less two standard errors


def test_only_what_more_replicates_can_decide_gets_a_number(outcome, results):
    waits = {"scratch": [5, 6, 7, 8, 9, 10], "near": [7, 4, 8, 6, 6, 10], "far": [1] * 6}
    waits |= {"same": waits["scratch"]}
    arms = {a: [outcome([0] * w + [9] * (20 - w)) for w in each] for a, each in waits.items()}
    found = results(arms | {"at once": [outcome([9] * 20, 10 + r) for r in range(6)]})
    needed = found.comparisons.query("metric == 'time_to_threshold'").set_index("arm")
    assert needed.replicates_needed["near"] > 50 and np.isnan(needed.replicates_needed["same"])
    assert "would probably decide" in tables.text(found).replace("\n", " ")
    assert (
        found.compare("far", "scratch").query("verdict == 'better'").replicates_needed.isna().all()
    )
    both_at_once = results(
        {a: [outcome([9] * 4, n + r) for r in range(6)] for a, n in (("a", 9), ("b", 8))}
    )
    assert np.isnan(both_at_once.comparison("b", "a")["time_to_threshold"]["replicates_needed"])
