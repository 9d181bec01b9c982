import subprocess
import sys
import textwrap
from dataclasses import field

import numpy as np
import pytest

from headstart.core.compile.compiler import (
    Buffer,
    Component,
    Constant,
    Local,
    kernel,
    localise,
    restore,
)
from headstart.core.random import Random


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


@pytest.mark.parametrize("line", ["from helper import SPEED", "def later(): import helper"])
def test_identity_follows_edits_to_imported_code_once_they_are_loaded(tmp_path, line):
    (tmp_path / "helper.py").write_text("SPEED = 1\n")
    (tmp_path / "mine.py").write_text(
        f"from headstart.core.records import Record\n{line}\n"
        "class Mine(Record):\n    size: int = 1\n"
    )
    script = """
        import pathlib, mine
        from headstart.core.records import identity
        before = identity(mine.Mine())
        pathlib.Path("helper.py").write_text("SPEED = 22")
        assert identity(mine.Mine()) == before != identity(mine.Mine(size=2))
        print(before)
    """
    command = [sys.executable, "-B", "-c", textwrap.dedent(script)]
    first, second, third = (subprocess.check_output(command, cwd=tmp_path) for _ in range(3))
    assert first != second == third
