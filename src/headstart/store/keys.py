"""The keys under which results are stored."""

from functools import cache
from importlib.metadata import version

from headstart.core.fingerprint import digest
from headstart.core.records import Record, identity


def arm_key(arm: Record, seed: int) -> str:
    """A hash of all that is known of an arm before it runs: its settings, code and libraries."""
    return digest(identity(arm), seed, numerics())


@cache
def numerics() -> list[str]:
    """The versions that any result may depend on, through random streams and rounding."""
    return [version(name) for name in ("numpy", "numba", "scipy")]
