"""Plane geometry. Points and vectors are complex numbers, and headings have length one.

Multiplying by a heading rotates by it, so most of the simulator needs no trigonometry.
"""

import math

from headstart.core.compile.compiler import jit

DEGREE = math.pi / 180


def heading(degrees: float) -> complex:
    return complex(math.cos(degrees * DEGREE), math.sin(degrees * DEGREE))


@jit
def square(z: complex) -> float:
    return z.real * z.real + z.imag * z.imag


@jit
def length(z: complex) -> float:
    return math.sqrt(z.real * z.real + z.imag * z.imag)  # abs() guards against overflow, slowly


@jit
def unit(z: complex) -> complex:
    size = length(z)
    return complex(z.real / size, z.imag / size) if size > 0 else 1 + 0j


@jit
def capped(z: complex, limit: float) -> complex:
    return z if square(z) <= limit * limit else z * (limit / length(z))


@jit
def relative(z: complex, axis: complex) -> complex:
    """The parts of z along a heading (real) and across it (imaginary)."""
    return z * axis.conjugate()


@jit
def bearing(z: complex) -> float:
    """The angle of z in degrees, from -180 to 180, by a polynomial good to 0.001°."""
    x, y = abs(z.real), abs(z.imag)
    t = min(x, y) / max(x, y, 1e-300)
    s = t * t
    angle = t * (0.999866 + s * (-0.3302995 + s * (0.180141 + s * (-0.085133 + s * 0.0208351))))
    angle = 90 - angle * (1 / DEGREE) if y > x else angle * (1 / DEGREE)
    return math.copysign(180 - angle if z.real < 0 else angle, z.imag)


@jit
def rotated(axis: complex, degrees: float) -> complex:
    """A heading turned by up to 200°, to within 0.01°."""
    x = degrees * (DEGREE / 4)
    s = x * x
    quarter = complex(1 + s * (-4 / 9 + s / 63), x * (1 + s * (-1 / 9 + s / 945)))  # Padé's tangent
    half = quarter * quarter
    return unit(axis * half * half)


@jit
def blocks(point: complex, start: complex, end: complex) -> bool:
    """Whether a player at `point` stands in the cone that a pass from `start` to `end` needs."""
    lane, offset = end - start, point - start
    z = relative(offset, lane)
    return (abs(z.imag) < 0.3 * z.real) & (square(offset) < square(lane))
