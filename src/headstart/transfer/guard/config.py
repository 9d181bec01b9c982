"""The config of a guarded run: that of the run it guards, and scratch's learner beside it.

So the priors, their sources and each learner get the usual values that they have unguarded.
"""

from typing import TYPE_CHECKING, Any

from headstart.core.errors import SettingError, unknown
from headstart.core.records import flatten

if TYPE_CHECKING:
    from headstart.config.composer import Composer, Config


def resolve_guarded(composer: "Composer", config: "Config") -> "Config":
    from headstart.transfer.guard.method import GUARDABLE  # here, so that --help loads no numba

    guard, choices = dict(config["transfer_method"]), config["choices"]
    base = guard.pop("base")
    if base is None:
        usual = composer.compose({"domain": choices["domain"]})["choices"]["transfer_method"]
        base = usual if usual in GUARDABLE else "q_reuse"
    if not isinstance(base, str) or base not in GUARDABLE:
        raise SettingError("transfer_method.base", unknown("option", base, GUARDABLE))

    def under(method: str, settings: dict[str, Any]) -> "Config":
        overrides = {f"transfer_method.{key}": value for key, value in flatten(settings).items()}
        node = composer.compose({"transfer_method": method} | overrides)["transfer_method"]
        chosen = choices | {"transfer_method": method}
        return composer.resolve(config | {"transfer_method": node, "choices": chosen})

    unguarded = under(base, guard["method"])
    guard["method"] = unguarded["transfer_method"]
    guard["scratch"] = under("none", {})["learner"] | guard["scratch"]
    if guard["pool"] is None:  # a potential is made of what several tasks have in common
        guard["pool"] = unguarded["source"]["tasks"] if base == "shaping" else 1
    return unguarded | {"transfer_method": guard, "choices": choices}
