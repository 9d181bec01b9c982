"""Finding log files, and which run each is of, from a pattern such as `logs/{arm}/{replicate}`."""

import glob
import os
import re
from collections import defaultdict
from pathlib import Path

from headstart.core.errors import HeadstartError, unknown

FIELDS = ("arm", "replicate", "domain")
PIECES = re.compile(r"(\{[^{}/]*\}|\*\*/|\*+)")
IN_FOLDERS = ("*.csv", "*.npz", "*tfevents*")

Names = dict[str, str]  # by field


def find(pattern: str) -> list[tuple[Names, list[Path]]]:
    """Each run's names and its file. A run has several only if they are its monitor files."""
    pattern = Path(pattern).expanduser().as_posix()
    pieces = PIECES.split(pattern)
    pieces[::2] = map(glob.escape, pieces[::2])
    pieces[1::2] = (piece if piece == "**/" else "*" for piece in pieces[1::2])
    runs: dict[tuple[tuple[str, str], ...], list[Path]] = defaultdict(list)
    for found in glob.glob(re.sub(r"(?<!\*)\*\*+(?!/)", "*", "".join(pieces)), recursive=True):  # noqa: PTH207
        if (names := names_in(found.replace(os.sep, "/"), pattern)) is not None:
            path = Path(found)
            files = (
                [f for kind in IN_FOLDERS for f in path.rglob(kind)] if path.is_dir() else [path]
            )
            if not files:
                raise HeadstartError(f"{path} holds no CSV, .npz or TensorBoard file")
            runs[tuple(names.items())] += files
    if not runs:
        raise HeadstartError(f"no file matches {pattern}")
    for names_of_run, files in runs.items():
        files.sort()
        side_by_side = all(
            re.fullmatch(r"\d+\.monitor\.csv", f.name) and f.parent == files[0].parent
            for f in files
        )
        if len(files) > 1 and not side_by_side:
            run = ", ".join(f"{field} {name}" for field, name in names_of_run) or "one run"
            raise HeadstartError(
                f"there are {len(files)} logs for {run}. Make the pattern match only one, or tell "
                "them apart with {replicate}:\n  " + "\n  ".join(map(str, files[:10]))
            )
    return [(dict(names), files) for names, files in runs.items()]


def names_in(text: str, pattern: str) -> Names | None:
    """What each field of the pattern stands for in the text, if it matches."""
    # A replicate is a number if it can be, so that `{arm}_{replicate}` reads fine_tune_3.
    for replicate in (r"(?<!\d)\d+(?!\d)", None):
        longest, shortest = (re.fullmatch(_regex(pattern, replicate, e), text) for e in ("", "?"))
        if longest and shortest:
            if longest.groupdict() != shortest.groupdict():
                readings = f"{longest.groupdict()} or as {shortest.groupdict()}"
                raise HeadstartError(f"the pattern can read {text} as {readings}")
            return longest.groupdict()
    return None


def _regex(pattern: str, replicate: str | None, lazy: str) -> str:
    regex = ""
    for piece in PIECES.split(pattern):
        if not PIECES.fullmatch(piece):
            regex += re.escape(piece)
        elif piece[0] == "*":
            regex += f"(?:.*{lazy}/)?" if piece == "**/" else f"[^/]*{lazy}"
        elif (field := piece[1:-1]) not in FIELDS:
            raise HeadstartError(f"the pattern has an {unknown('field', field, FIELDS)}")
        elif f"(?P<{field}>" in regex:
            regex += f"(?P={field})"
        else:
            anything = f"[^/]+{lazy}"
            regex += f"(?P<{field}>{(field == 'replicate' and replicate) or anything})"
    return regex
