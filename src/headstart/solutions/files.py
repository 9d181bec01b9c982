"""The file that holds a solution. docs/solutions.md describes its format."""

import json
import zipfile
import zlib
from collections.abc import Callable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from headstart.approximators.base import Approximator
from headstart.core.errors import HeadstartError, explain
from headstart.core.records import Array, Record, describe
from headstart.core.task import Task
from headstart.learners.base import Experience, Learner
from headstart.store.files import atomic
from headstart.store.sources import pack, unpack

KIND, FORMAT = "headstart solution", 1
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, RuntimeError)

Records = list[tuple[str, dict[str, Any]]]  # the name of each class, and its packed fields


class Contents(Record):
    task: Task
    learner: Learner
    approximator: Approximator
    experience: Experience  # its `steps` are the whole cost, with that of its own sources
    withholds: tuple[str, ...]  # as the transfer method by which it was learned declares
    domain: str  # the options that it was learned with
    learner_option: str


def write(path: Path, contents: Contents) -> None:
    arrays: dict[str, Array] = {}
    tree = pack(contents, arrays)
    about = {
        "kind": KIND,
        "format": FORMAT,
        "headstart": version("headstart"),
        "domain": contents.domain,
        "learner": contents.learner_option,
        "task": describe(contents.task),
        "steps": contents.experience.steps,
    }
    texts = {"about": np.array(json.dumps(about)), "tree": np.array(json.dumps(tree))}
    with atomic(path) as file:
        np.savez_compressed(file, allow_pickle=False, **texts, **arrays)


def read(path: Path, vet: Callable[[dict[str, Any], Records], None]) -> Contents:
    """`vet` sees the file's header and each record's fields before anything is built of them."""
    try:
        with path.open("rb") as file:
            if zipfile.ZipFile(file).testzip():
                raise zipfile.BadZipFile("a checksum is wrong")
            file.seek(0)
            arrays = dict(np.load(file, allow_pickle=False))
        about = json.loads(arrays["about"].item())
        if about["kind"] != KIND:
            raise KeyError("kind")
        if about["format"] != FORMAT:
            raise HeadstartError(
                f"it has format {about['format']}, from Headstart {about['headstart']}, and this "
                f"version reads format {FORMAT}. Upgrade Headstart"
            )
        tree = json.loads(arrays["tree"].item())
        vet(about, list(_records(tree)))
    except HeadstartError:
        raise
    except PermissionError as error:
        raise HeadstartError(str(error.strerror)) from None
    except DAMAGE as error:
        raise HeadstartError(f"it is damaged, or is not a saved solution ({error})") from None
    except (AttributeError, LookupError, TypeError, ValueError):
        raise HeadstartError("it is not a solution that `save` wrote") from None
    try:
        return unpack(tree, arrays)
    except (ImportError, LookupError, TypeError, ValueError) as error:
        raise HeadstartError(
            f"it needs code that is not loaded here, or has changed ({explain(error)}). It is from "
            f"Headstart {about['headstart']}. For a learner of your own, add its --config-dir and "
            f"source.learner={about['learner']}"
        ) from None


def _records(node: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    match node:
        case ["record", name, fields, *_]:
            yield name, fields
            yield from _records([None, *fields.values()])
        case [_, *items]:
            for item in items:
                yield from _records(item)
