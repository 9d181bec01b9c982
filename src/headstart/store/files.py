"""Writing files so that a crash leaves the old one or the new one, and naming folders safely."""

import logging
import os
import re
import uuid
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

from headstart.core.errors import HeadstartError
from headstart.core.fingerprint import digest

T = TypeVar("T")

log = logging.getLogger(__name__)


def folder_name(name: str) -> str:
    """A name as one harmless path component. Different names give different folders."""
    unsafe = r'^[.~-]|[. ]$|[%/\\:*?"<>|\x00-\x1f]'
    escaped = re.sub(unsafe, lambda match: f"%{ord(match[0]):02X}", name)
    return escaped if len(escaped.encode()) <= 250 else escaped[:50] + digest(name)


@contextmanager
def atomic(path: Path) -> Iterator[BinaryIO]:
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise HeadstartError(f"cannot write to {path.parent}: {error.strerror}") from None
    finally:
        with suppress(OSError):
            partial.unlink()


def read_or_set_aside(path: Path, read: Callable[[Path], T]) -> T | None:
    """What `read` makes of a stored file. A damaged one is renamed, so that it is made again."""
    try:
        return read(path)
    except (HeadstartError, PermissionError):
        raise
    except FileNotFoundError:
        return None
    except (zipfile.BadZipFile, EOFError, KeyError, OSError, ValueError) as error:
        log.warning(f"{path} is damaged ({error}). It is set aside; a rerun makes it again.")
        with suppress(OSError):
            path.replace(path.with_suffix(".damaged"))
        return None
