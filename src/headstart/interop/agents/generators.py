"""Private states for the global random generators, which outside agents seed and draw from."""

import random
import sys
from typing import Any

import numpy as np

from headstart.core.random import Random


class Generators:
    """Within it, the global generators of Python, NumPy and PyTorch follow its own seed.

    Each entry goes on where the last one left off, and leaves the caller's states as they were.
    It gives no protection from other threads.
    """

    def __init__(self, rng: Random) -> None:
        self.seed = rng.bits() >> 33
        self.own: dict[str, Any] = {}

    def __enter__(self) -> None:
        self.outer = {}
        for name, (get, put, seed) in _loaded().items():
            self.outer[name] = get()
            if name in self.own:
                put(self.own[name])
            else:
                seed(self.seed)

    def __exit__(self, *_: object) -> None:
        for name, (get, put, _seed) in _loaded().items():
            self.own[name] = get()
            if name in self.outer:
                put(self.outer[name])


def _numpy_state() -> tuple[Any, ...]:
    name, key, *rest = np.random.get_state()  # noqa: NPY002
    return name, key.tolist(), *rest  # type: ignore[attr-defined]  # far quicker to set again


def _loaded() -> dict[str, tuple[Any, Any, Any]]:
    found: dict[str, tuple[Any, Any, Any]] = {
        "random": (random.getstate, random.setstate, random.seed),
        "numpy": (_numpy_state, np.random.set_state, np.random.seed),
    }
    if torch := sys.modules.get("torch"):
        found["torch"] = (torch.get_rng_state, torch.set_rng_state, torch.manual_seed)
    return found
