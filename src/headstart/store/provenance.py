"""What a result was made with: the versions of libraries, and the commit of the user's code."""

import platform
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from headstart.core import libraries

ALWAYS = ("headstart", "numpy", "numba", "scipy", "scikit-learn", "pandas", "hydra-core")
# Packages that only some runs use, each with a module that is loaded when one does.
SOMETIMES = {"neat": "headstart.learners.neat", "Box2D": "Box2D", "mujoco": "mujoco"}


def provenance() -> dict[str, Any]:
    """Call it once the arms are built, when the modules that they need are loaded."""
    hers = [module for name, module in sys.modules.copy().items() if libraries.is_users(name)]
    paths = (getattr(module, "__dict__", {}).get("__file__") for module in hers)
    # The `headstart` script and installed packages may lie in her repository, but are not of it.
    files = [Path(path) for path in paths if path and not Path(path).is_relative_to(sys.prefix)]
    versions = {"python": platform.python_version()} | {name: version(name) for name in ALWAYS}
    for package in sorted(_packages(hers) - sys.stdlib_module_names):
        found = dict(libraries.versions(package))  # with all that it requires, which is too much
        name = libraries.OPTIONAL.get(package, package).replace("_", "-").lower()
        own = {key: value for key, value in found.items() if key.replace("_", "-").lower() == name}
        versions |= own or found
    here = Path(__file__)  # an installed copy may lie in her repository, but is not tracked there
    ours = _repository(here.parent) if _git(here.parent, "ls-files", here.name) else None
    # Her code is in the repository that holds her modules, or else her config: the working folder.
    folders = dict.fromkeys(file.parent for file in reversed(files) if file.is_file())
    holding = [top for folder in folders if (top := _repository(folder)) and top != ours]
    working = _repository(Path.cwd())
    repository = holding[0] if holding and working not in holding else working
    return {
        "versions": versions,
        "commit": _commit(repository, files) if repository != ours else None,
        "headstart_commit": _commit(ours, []),
    }


def _packages(hers: list[ModuleType]) -> set[str]:
    """The top-level packages that her modules refer to, and those of Gymnasium's environments."""
    names = [package for package, module in SOMETIMES.items() if module in sys.modules]
    for module in hers:
        for value in getattr(module, "__dict__", {}).copy().values():
            if type(value) is ModuleType:
                names.append(value.__name__)
            elif issubclass(type(value), type | FunctionType):
                names.append(str(value.__module__))
    if gymnasium := sys.modules.get("gymnasium"):
        makers = {str(spec.entry_point).partition(":")[0] for spec in gymnasium.registry.values()}
        names += ["gymnasium", *(maker for maker in makers if maker in sys.modules)]
    installed = {name.partition(".")[0] for name in names if not libraries.is_users(name)}
    return installed | libraries.extensions


def _repository(folder: Path) -> Path | None:
    return next(
        (top for top in (folder.resolve(), *folder.resolve().parents) if (top / ".git").exists()),
        None,
    )


def _commit(repository: Path | None, files: list[Path]) -> str | None:
    """What is checked out. It is "-dirty" if a file has changed, or one of `files` is untracked."""
    if repository is None:
        return None
    commit = _git(repository, "describe", "--always", "--abbrev=40", "--dirty", "--exclude=*")
    inside = [str(file) for file in files if file.resolve().is_relative_to(repository)]
    if commit and inside and _git(repository, "ls-files", "--others", "--", *inside):
        return commit.removesuffix("-dirty") + "-dirty"
    return commit or None


def _git(folder: Path, *words: str) -> str:
    try:
        done = subprocess.run(["git", *words], cwd=folder, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return ""
    return done.stdout.decode(errors="surrogateescape").strip()
