"""Learned sources on disk, so that all arms, threads and processes train each source once.

An experience is stored as a JSON tree of its records, beside the arrays that the tree names.
It holds no pickle. A source is learned again, and replaced, once anything that it read changes.
"""

import json
from collections.abc import Callable
from dataclasses import fields
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from headstart.core.compile.compiler import check_stop
from headstart.core.fingerprint import digest, is_ours
from headstart.core.reads import Reads, changes, depend_on, recording
from headstart.core.records import RECORDS, Array, Record, annotations, dotted_name, settings
from headstart.core.task import Task, Variable
from headstart.learners.base import Experience, Learner
from headstart.store.files import atomic, read_or_set_aside
from headstart.store.keys import numerics


class SourceCache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder / "sources"

    def __call__(self, key: str, learn: Callable[[], Experience]) -> Experience:
        path = self.folder / f"{digest(key, numerics())}.npz"
        lock = FileLock(self.folder / "locks" / path.stem)
        with lock.acquire(poll_interval=0.01, cancel_check=check_stop):  # type: ignore[arg-type]
            reads = read_or_set_aside(path, _reads)
            current = reads is not None and not any(changes(reads))
            experience = read_or_set_aside(path, read) if current else None
            if reads is None or experience is None:
                with recording(key) as reads:
                    experience = learn()
                write(path, experience, reads)
        depend_on(reads)
        return experience


def write(path: Path, experience: Experience, reads: Reads | None = None) -> None:
    arrays = {"reads": np.array(json.dumps(reads or {}))}
    tree = json.dumps(pack(experience, arrays)).encode()
    with atomic(path) as file:
        np.savez(file, allow_pickle=False, tree=np.frombuffer(tree, np.uint8), **arrays)


def read(path: Path) -> Experience:
    with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
        return unpack(json.loads(arrays["tree"].tobytes()), arrays)


def _reads(path: Path) -> Reads:
    with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
        return json.loads(arrays["reads"].item())


def pack(value: Any, arrays: dict[str, Array]) -> Any:
    if isinstance(value, np.ndarray):
        arrays[name := str(len(arrays))] = value
        return ["array", name]
    if isinstance(value, Record):
        cls: type = type(value)
        # These are rebuilt from their settings, as they may hold a simulator or a library's model.
        names = settings(value) if isinstance(value, Task | Learner) else annotations(cls)
        parts = {name: pack(getattr(value, name), arrays) for name in names}
        return ["record", dotted_name(cls), parts]
    if isinstance(value, dict):
        return ["dict", *(pack(item, arrays) for item in value.items())]
    if type(value) in (list, tuple, Variable):
        return [type(value).__name__, *(pack(item, arrays) for item in value)]
    value = value.item() if isinstance(value, np.generic) else value
    if not isinstance(value, int | float | str | None):
        raise TypeError(
            f"a source's experience holds a {type(value).__name__}, which cannot be stored"
        )
    return value


def unpack(node: Any, arrays: Any) -> Any:
    if not isinstance(node, list):
        return node
    kind, *rest = node
    if kind == "array":
        return arrays[rest[0]]
    if kind != "record":
        items = [unpack(item, arrays) for item in rest]
        return {"dict": dict, "list": list, "tuple": tuple, "Variable": Variable._make}[kind](items)  # type: ignore[operator]
    name, parts = rest[0], {key: unpack(item, arrays) for key, item in rest[1].items()}
    if name not in RECORDS and is_ours(name):
        import_module(name.rpartition(".")[0])
    cls: Any = RECORDS[name]
    if issubclass(cls, Task | Learner):
        return cls(**parts)
    if parts.keys() != {each.name for each in fields(cls)}:
        raise ValueError(f"{name} has other fields now")
    record = object.__new__(cls)
    vars(record).update(parts)
    return record
