"""The flags that Hydra answers by itself: --help, --info, `--cfg hydra` and completion."""

import os
import re
import sys
from pathlib import Path

import hydra

from headstart.config.composer import PACKAGE
from headstart.config.internals import VERSION_BASE

SUB_COMMAND = re.compile(r"^(\s*\S+)\s+(?:check|tune|similarity)(?=\s)")
FLAG_WITH_VALUE = re.compile(r"\s(--config-dir|-cd|--over|--trials|--metric)(?:=|\s+)(\S+)(?=\s)")


def answer(arguments: list[str]) -> None:
    # Hydra completes the line in COMP_LINE. It knows no sub-command, and takes no folder from it.
    if line := os.environ.get("COMP_LINE"):
        for flag, value in FLAG_WITH_VALUE.findall(line):
            folder = Path(value.strip("'\"")).expanduser()
            if flag in ("--config-dir", "-cd") and folder.is_dir():
                arguments = ["--config-dir", str(folder), *arguments]
        os.environ["COMP_LINE"] = FLAG_WITH_VALUE.sub("", SUB_COMMAND.sub(r"\1", line))
    sys.argv[1:] = arguments
    hydra.main(f"pkg://{PACKAGE}", "config", **VERSION_BASE)(lambda config: None)()
