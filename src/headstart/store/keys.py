"""The keys under which results are stored."""

from functools import cache
from importlib.metadata import version

from headstart.core.fingerprint import digest
from headstart.core.records import Record, identity


def arm_key(arm: Record, seed: int) -> str:
    return digest(identity(arm), seed, numerics())


@cache
def numerics() -> list[str]:
    """The versions whose change could change a result: random streams, rounding, fitted models."""
    return [version(name) for name in ("numpy", "numba", "scipy", "scikit-learn")]
