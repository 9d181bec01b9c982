import sys
from dataclasses import field

import numba
import numpy as np
import pytest
from numba.core.codegen import JITCPUCodegen

from headstart.approximators.base import ValueFunction
from headstart.approximators.table import Table
from headstart.core.compile.compiler import (
    Buffer,
    Component,
    Constant,
    Local,
    kernel,
    localise,
    restore,
)
from headstart.core.errors import explain
from headstart.core.random import Random
from headstart.domains.gridworld import Gridworld
from headstart.transfer.demonstration import accumulate


class Counter(Component):
    stride: Constant[int] = 1
    count: int = field(init=False, default=0)
    seen: Local[Buffer] = field(init=False, default_factory=lambda: np.zeros(2))

    def tick(self):
        self.count += self.stride
        self.seen[self.count % 2] += 1


class Clock(Component):
    counter: Counter
    log: np.ndarray
    label: str = "compiled code never sees this"

    @kernel
    def run(self, ticks):
        clock = localise(self)
        for i in range(ticks):
            clock.counter.tick()
            clock.log[i] = clock.counter.count
        restore(self, clock)


def test_numbers_and_arrays_come_back_from_compiled_code():
    clock = Clock(counter=Counter(stride=3), log=(log := np.zeros(3)))
    references = sys.getrefcount(log)
    clock.run(3)
    clock.run(2)
    assert clock.counter.count == 15
    assert clock.counter.seen.tolist() == [2, 3]
    assert clock.log.tolist() == [12, 15, 9]
    assert sys.getrefcount(log) == references


def test_a_users_code_is_bounds_checked():
    with pytest.raises(IndexError):
        Clock(counter=Counter(stride=3), log=np.zeros(3)).run(4)


@kernel
def draws(rng, out):
    for i in range(len(out)):
        out[i, 0], out[i, 1] = rng.random(), rng.integer(7)
        out[i, 2], out[i, 3] = rng.swap(2, 0.3, 5), rng.normal()


def test_the_generator_gives_the_reference_outputs_of_xoshiro256plusplus():
    rng = Random()
    rng.a, rng.b, rng.c, rng.d = 1, 2, 3, 4
    assert [rng.bits() for _ in range(3)] == [41943041, 58720359, 3588806011781223]


def test_compiled_draws_equal_pythons_and_have_their_distributions():
    compiled, plain = np.empty((50_000, 4)), np.empty((100, 4))
    draws(Random(seed=1), compiled)
    draws.__wrapped__(Random(seed=1), plain)
    np.testing.assert_array_equal(compiled[:100], plain)
    np.testing.assert_allclose(compiled.mean(0), [0.5, 3, 2, 0], atol=0.03)
    np.testing.assert_allclose(compiled.var(0), [1 / 12, 4, 0.6, 1], rtol=0.03)


def test_a_spawned_stream_ignores_what_its_parent_drew():
    fresh, used = Random(seed=3), Random(seed=3)
    used.bits()
    assert fresh.spawn("task", 1).bits() == used.spawn("task", 1).bits()
    assert fresh.spawn("task", 1).bits() != fresh.spawn("task", 2).bits()


class Pair(Component):
    clock: Clock
    counter: Counter

    @kernel
    def run(self):
        pair = localise(self)
        pair.counter.tick()
        pair.clock.counter.tick()
        pair.counter.tick()
        restore(self, pair)


def test_a_component_held_in_two_fields_keeps_every_write():
    counter = Counter()
    Pair(clock=Clock(counter=counter, log=np.zeros(1)), counter=counter).run()
    assert (counter.count, counter.seen.tolist()) == (3, [1, 2])


class Reader(Component):
    teacher: ValueFunction
    q: Buffer
    out: np.ndarray

    def peek(self, index):
        return self.q[index]

    def ask(self, state):
        self.teacher.values(0, state, self.out)

    @kernel
    def run(self, index, state):
        self.ask(state)
        return self.peek(index)


@pytest.mark.parametrize(
    ("index", "room", "variables", "hook"),
    [(2, 4, 2, "peek"), (-3, 4, 2, "peek"), (0, 3, 2, "ask"), (0, 4, 1, "ask")],
)
def test_buffers_that_a_user_indexes_or_hands_over_have_bounds(index, room, variables, hook):
    teacher = Table().build(Gridworld(), False, Random()).frozen()
    reader = Reader(teacher=teacher, q=np.array([5.0, 6.0]), out=np.zeros(4))
    assert reader.run(-1, np.zeros(2, int)) == 6
    reader.out = np.zeros(room)
    with pytest.raises(IndexError) as caught:
        reader.run(index, np.zeros(variables, int))
    assert f"(in Reader.{hook})" in explain(caught.value)


def accumulating():
    """A kernel of ours that has compiled nothing yet, and the result of calling it."""
    counts = np.ones(2), np.ones(2)
    kernel(accumulate.__wrapped__)(*counts)
    return counts[0].tolist()


def test_kernels_run_where_no_folder_can_hold_their_cache(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setattr(numba.config, "CACHE_LOCATOR_CLASSES", "UserProvidedCacheLocator")
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "file"))
    assert accumulating() == [2, 1]


def test_each_kind_of_cpu_has_cache_files_of_its_own(monkeypatch, tmp_path):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    for cpu in ("one", "other", "one"):
        monkeypatch.setattr(JITCPUCodegen, "magic_tuple", lambda self, cpu=cpu: (cpu,))
        accumulating()
    assert len(list(tmp_path.rglob("*.nbi"))) == 2
