"""Telling the user's code from Headstart's and from installed libraries, and their versions."""

import re
import site
import sys
import sysconfig
from functools import cache
from importlib import metadata
from os import sep
from os.path import realpath

_FOLDERS = (sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages())
FOLDERS = tuple({form + sep for folder in _FOLDERS for form in (folder, realpath(folder))})

# The libraries that some of our parts compute with. Every result depends on `store.keys.numerics`.
OPTIONAL = {
    "sklearn": "scikit-learn",
    "neat": "neat-python",
    "gymnasium": "gymnasium",
    "stable_baselines3": "stable-baselines3",
}

extensions: set[str] = set()  # packages that define parts: the user's code, even if installed


def is_users(module: str | None) -> bool:
    """Whether a module is the user's Python code: a script, a notebook or a file of her own."""
    package = str(module or "builtins").partition(".")[0]
    if package == "headstart":
        return False
    if package in extensions or package == "__main__":
        return True
    loaded = getattr(sys.modules.get(module or "") or sys.modules.get(package), "__dict__", {})
    path = loaded.get("__file__") or next(iter(loaded.get("__path__", ())), None)
    if path is None:
        return package not in sys.stdlib_module_names and not package.startswith("_cython")
    return not (path.startswith(FOLDERS) or path.endswith((".so", ".pyd")))


@cache
def versions(package: str) -> list[tuple[str, str]]:
    """The versions of what installed a top-level package, and of all that this requires."""
    if package in sys.stdlib_module_names:
        return []
    name = OPTIONAL.get(package, package)
    waiting = [name] if _distribution(name) else list(_providers().get(package, ()))
    found: dict[str, str] = {}
    while waiting:
        name = waiting.pop()
        if name not in found and name != "headstart" and (installed := _distribution(name)):
            found[name], requirements = installed
            waiting += requirements
    return sorted(found.items())


@cache
def _distribution(name: str) -> tuple[str, list[str]] | None:
    try:
        about = metadata.metadata(name)
    except (metadata.PackageNotFoundError, ValueError):
        return None
    needed = [line for line in about.get_all("Requires-Dist", []) if "extra ==" not in line]
    return about["Version"], [re.split(r"[^\w.-]", line)[0] for line in needed]


_providers = cache(metadata.packages_distributions)  # slow, so it is only asked about odd names
