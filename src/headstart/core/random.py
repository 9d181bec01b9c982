"""Random streams that compiled code can draw from without a function call."""

import math
import struct
from dataclasses import field
from hashlib import sha256
from zlib import crc32

import numpy as np

from headstart.core.compile.compiler import Component, Unsigned
from headstart.core.records import Natural

MASK = 0xFFFFFFFFFFFFFFFF  # Python's integers do not wrap around at 64 bits, as compiled ones do


class Random(Component):
    """Blackman and Vigna's xoshiro256++.

    A stream is named by its seed and a path, such as replicate and role, and by nothing else.
    Runs that differ in method, thread or machine therefore draw the same numbers.

    Args:
        seed: A whole number from 0.
        path: The numbers that tell this stream from others with the same seed. `spawn` adds to it.

    >>> rng = Random(seed=1)
    >>> 0 <= rng.integer(6) < 6
    True
    >>> rng.spawn("wind").random() == Random(seed=1).spawn("wind").random()
    True
    """

    seed: Natural = 0
    path: tuple[Natural, ...] = ()
    a: Unsigned = field(init=False)
    b: Unsigned = field(init=False)
    c: Unsigned = field(init=False)
    d: Unsigned = field(init=False)

    def __post_init__(self) -> None:
        name = sha256(repr((self.seed, self.path)).encode()).digest()
        self.a, self.b, self.c, self.d = struct.unpack("<4Q", name)

    def spawn(self, *roles: str | int) -> "Random":
        """An independent stream for a role. It does not depend on what this one has drawn."""
        steps = [crc32(role.encode()) if isinstance(role, str) else int(role) for role in roles]
        return Random(seed=self.seed, path=(*self.path, *steps))

    def numpy(self) -> np.random.Generator:
        """A NumPy generator, for code that is not compiled. It advances this stream."""
        return np.random.default_rng(self.bits())

    def bits(self) -> int:
        """The next 64 random bits."""
        total = (self.a + self.d) & MASK
        result = ((total << 23 | total >> 41) + self.a) & MASK
        shifted = (self.b << 17) & MASK
        self.c ^= self.a
        self.d ^= self.b
        self.b ^= self.c
        self.a ^= self.d
        self.c ^= shifted
        self.d = (self.d << 45 | self.d >> 19) & MASK
        return result

    def random(self) -> float:
        """Uniform on [0, 1)."""
        return (self.bits() >> 11) * 2.0**-53

    def uniform(self, low: float, high: float) -> float:
        """Uniform on [low, high)."""
        return low + (high - low) * self.random()

    def integer(self, n: int) -> int:
        """Uniform on 0, ..., n - 1."""
        return int(self.random() * n)

    def swap(self, choice: int, probability: float, n: int) -> int:
        """`choice`, or with `probability` a uniform one of n. It is branch-free, for speed."""
        bits = self.bits()
        other = int(((bits >> 32) * n) >> 32)
        return choice + (other - choice) * (int(bits & 0xFFFFFFFF) < int(probability * 2**32))

    def normal(self) -> float:
        """Standard normal, by the Box-Muller transform."""
        radius = math.sqrt(-2 * math.log(1 - self.random()))
        return radius * math.cos(2 * math.pi * self.random())
