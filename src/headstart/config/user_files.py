"""Refusing the config files that Hydra would ignore or misread without a word."""

import re
from importlib.resources.abc import Traversable
from pathlib import Path

import yaml
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from headstart.config.internals import package_header
from headstart.core.errors import HeadstartError, unknown

HEADER = re.compile(r"^\W*#\s*@package\b", re.MULTILINE)
# YAML 1.1 reads 010 as 8 and 1:30 as 90.
ODD_NUMBER = re.compile(r"[-+]?(0[0-7_]+|[1-9]\d*(:[0-5]?\d)+)")


def check_folder(folder: Path, built_in: Traversable) -> None:
    """Check the files of a folder given with --config-dir."""
    groups = [entry.name for entry in built_in.iterdir() if entry.is_dir() and entry.name[0] != "_"]
    paths = [p for p in (*folder.glob("*"), *folder.glob("*/*")) if not p.name.startswith(".")]
    options = [p for p in paths if p.parent != folder and p.parent.name[0] != "." and p.is_file()]
    for path in options:
        group, suffixes = path.parent.name, "".join(path.suffixes[-2:]).lower()
        if path.suffix == ".yaml":
            if (built_in / group / path.name).is_file():
                raise HeadstartError(
                    f"{path} has the name of a built-in option, which would win. Rename it"
                )
            _check_file(path)
        elif group in groups and re.search(r"\.ya?ml(\.txt)?$", suffixes):
            raise HeadstartError(f"{path} would be ignored: its name must end in .yaml")
    for path in (folder / "config.yaml", folder / "headstart.yaml"):
        if path.exists():
            raise HeadstartError(f"{path} would be ignored. Put its settings in a study")
    if not any(path.suffix == ".yaml" for path in options):
        example = folder / "domain" / "NAME.yaml"
        raise HeadstartError(f"--config-dir: {folder} holds no option. One looks like {example}")
    for group in {path.parent.name for path in options if path.suffix == ".yaml"} - set(groups):
        if group.lower().removesuffix("s") in groups:
            raise HeadstartError(f"{folder / group}: {unknown('group', group, groups)}")


def _check_file(path: Path) -> None:
    try:
        text = path.read_text(encoding="utf-8")
        content = OmegaConf.load(path)
    except UnicodeDecodeError:
        raise HeadstartError(f"{path} is not UTF-8 text. Save it as UTF-8") from None
    except (yaml.YAMLError, OmegaConfBaseException, OSError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or str(error).partition("\n")[0]
        where = f", line {mark.line + 1}" if mark else ""
        hint = " (YAML is indented with spaces, not tabs)" * ("\t" in text)
        hint += " (the file has a non-breaking space)" * ("\xa0" in text)
        raise HeadstartError(f"{path}{where}: {problem}{hint}") from None
    if not OmegaConf.is_dict(content) or not content:
        raise HeadstartError(f"{path} should hold keys with their values")
    if HEADER.search(text) and package_header(text) is None:
        cause = "a byte order mark" if text[0] == "\ufeff" else "another line"
        raise HeadstartError(
            f"{path}: `# @package` only counts at the very top, and {cause} precedes it"
        )
    for token in yaml.scan(text):
        if (
            isinstance(token, yaml.ScalarToken)
            and token.plain
            and ODD_NUMBER.fullmatch(token.value)
        ):
            raise HeadstartError(
                f"{path}, line {token.start_mark.line + 1}: YAML reads {token.value} as "
                f"{yaml.safe_load(token.value)}. Write a plain number, or quote it"
            )
