from threading import Event

import numpy as np

from headstart.store.results import Store
from headstart.study.train import Job, train


class Arm:
    def __init__(self, replicate):
        self.replicate = replicate

    def __reduce__(self):  # so that its key does not depend on pytest's objects
        return "arm"


def job(key, replicates, before):
    def replicate(seed, number, sources):
        before(number)
        return {"run": {"number": np.array([number])}}

    return Job(key, key, Arm(replicate), 0, replicates)


def test_a_later_arm_compiles_while_an_earlier_one_learns(tmp_path):
    second_began, store = Event(), Store(tmp_path)

    def first(number):
        assert number == 0 or second_began.wait(timeout=10)

    jobs = [
        job("first", [0, 1, 2, 3], first),
        job("done", [], None),
        job("second", [4, 7], lambda _: second_began.set()),
    ]
    assert train(jobs, store, threads=2) == []
    assert sorted(store.outcomes("first")) == [0, 1, 2, 3]
    assert sorted(store.outcomes("second")) == [4, 7]


def test_a_failure_is_told_before_the_next_arm_runs(tmp_path, caplog):
    told = []
    jobs = [job("bad", [0], lambda n: 1 / n), job("good", [0], lambda _: told.append(caplog.text))]
    (failure,) = train(jobs, Store(tmp_path), threads=1)
    assert "bad: ZeroDivisionError" in failure and failure in told[0]
