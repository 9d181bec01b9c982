"""The config of a guarded run: that of the run it guards, and scratch's learner beside it.

So the priors, their sources and each learner get the usual values that they have unguarded.
guarded.yaml names this step. It is given the Composer, so neither imports the other.
"""

from typing import Any

from headstart.core.errors import SettingError, unknown
from headstart.core.records import flatten

SCRATCH = {"scratch": "learner", "scratch_approximator": "approximator"}  # the group of each key


def resolve_guarded(composer: Any, config: dict[str, Any]) -> dict[str, Any]:
    choices = config["choices"]
    guard = {k: v for k, v in config["transfer_method"].items() if k != "usual"}
    given = {key: guard.pop(key, None) for key in ("base", "method", *SCRATCH)}
    given = {k: None if str(v).startswith("${usual:") else v for k, v in given.items()}
    options = set(composer.options("transfer_method")) - {"none", choices["transfer_method"]}
    base = given["base"]
    if base is None:
        usual = composer.compose({"domain": choices["domain"]})["choices"]["transfer_method"]
        base = usual if usual in options else "q_reuse"
    if not isinstance(base, str) or base not in options:
        raise SettingError("transfer_method.base", unknown("option", base, options))
    for key in ("method", *SCRATCH):
        if not isinstance(given[key], dict | None):
            problem = f"is a section. Set one of its keys, or transfer_method.base={base}"
            raise SettingError(f"transfer_method.{key}", problem)

    def under(method: str, settings: dict[str, Any]) -> dict[str, Any]:
        overrides = {"transfer_method": method} | flatten(settings, "transfer_method.")
        node = composer.compose(overrides)["transfer_method"]
        chosen = choices | {"transfer_method": method}
        return composer.resolve(config | {"transfer_method": node, "choices": chosen, "_": guard})

    unguarded = under(base, given["method"] or {})
    alone = under("none", {})
    scratch = {key: alone[group] | (given[key] or {}) for key, group in SCRATCH.items()}
    guard = unguarded.pop("_") | {"base": base, "method": unguarded["transfer_method"]}
    chosen = unguarded["choices"] | {"transfer_method": choices["transfer_method"]}
    return unguarded | {"transfer_method": guard | scratch, "choices": chosen}
