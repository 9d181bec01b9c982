"""`headstart similarity`: rank candidate sources from short pilots, before committing to a run."""

import textwrap
from collections.abc import Sequence

import pandas as pd

from headstart.analysis.numbers import number
from headstart.analysis.tables import WIDTH, aligned
from headstart.config.arms import Planned
from headstart.config.command import as_word, parse_flags, parse_overrides
from headstart.config.composer import Composer
from headstart.core.errors import HeadstartError, SettingError
from headstart.core.records import stack
from headstart.store.results import Store
from headstart.store.sources import SourceCache
from headstart.study.plan import Plan, make_plan
from headstart.transfer.similarity.pilot import MAX_STEPS, pilot
from headstart.transfer.similarity.prediction import predict, verdict

# One pilot for each candidate. Comparing rewards and dynamics needs the source's transitions.
DEFAULTS = ("replicates=1", "source.transitions=20000")
USUAL_SHARE, USUAL_STEPS = 0.01, 2000  # of a budget in steps, and for a budget in episodes
COLUMNS = {
    "rewards": "rewards_agree",
    "dynamics": "dynamics_agree",
    "pilot": "performance",
    "head start": "head_start",
    "predicted benefit": "predicted",
}


def similarity(arguments: Sequence[str] | str = ()) -> pd.DataFrame:
    """Rank candidate sources by the benefit that a short pilot run predicts for each.

    arguments: what `headstart.run` takes as words. Each transfer arm is a candidate, and so is
        each domain in `source.domain=[A,B]`.

    Prints and returns a row for each candidate, the best first.

    >>> similarity("domain=gridworld")
    Traceback (most recent call last):
    headstart.core.errors.SettingError: transfer_method: is none, so no source would be used. Try transfer_method=q_reuse
    """  # noqa: E501
    flags = parse_flags(arguments)
    composer = Composer(flags.config_dir)
    plan = make_plan(
        composer, [*DEFAULTS, *one_source_each(composer, flags.overrides)], placebos=False
    )
    candidates = [arm for arm in plan.manifest.arms if arm.baseline != arm.label]
    if not candidates:
        raise SettingError(
            "transfer_method", "is none, so no source would be used. Try transfer_method=q_reuse"
        )
    if any(arm.scoring.threshold is None for arm in candidates):
        raise SettingError(
            "threshold.value", "needs a value, since a source's benefit is the time it saves to it"
        )

    pilots = run_pilots(plan)
    rows = [
        {"arm": arm.label, "target": arm.title, "baseline": arm.baseline}
        | dict(predict(pilots[arm.label], pilots[arm.baseline], arm.scoring).mean())
        for arm in candidates
    ]
    table = pd.DataFrame(rows).sort_values("predicted", ascending=False, ignore_index=True)
    table["verdict"] = table.predicted.map(verdict)
    for target, ranked in table.groupby("target", sort=False):
        cost = sum(pilots[label].cost.sum() for label in {*ranked.arm, *ranked.baseline})
        print(text(str(target), ranked, cost))
    return table


def one_source_each(composer: Composer, words: list[str]) -> list[str]:
    """In a run, a list of sources is pooled. Here each is a candidate, as in a sweep."""
    given = parse_overrides(words, composer.loader).get("source.domain", [])
    if len(given) != 1 or not isinstance(given[0], list) or not given[0]:
        return words
    names = (as_word("", name).removeprefix("=") for name in given[0])
    return [*words, f"source.domain={','.join(names)}"]


def run_pilots(plan: Plan) -> dict[str, pd.DataFrame]:
    cache, pilots = SourceCache(Store(plan.settings.output_dir).folder), {}
    for info, planned in zip(plan.manifest.arms, plan.arms, strict=True):
        arm, seed, steps = planned.built.arm, planned.built.settings.seed, pilot_steps(planned)
        try:
            rows = [pilot(arm, steps, seed, r, cache) for r in range(info.replicates)]
        except OSError as error:
            raise HeadstartError(f"cannot write to {cache.folder}: {error.strerror}") from None
        pilots[info.label] = pd.DataFrame(stack(rows))
    return pilots


def pilot_steps(planned: Planned) -> int:
    target = planned.built.settings.target
    usual = USUAL_STEPS if target.steps is None else max(round(USUAL_SHARE * target.steps), 1)
    return target.pilot or min(usual, MAX_STEPS)


def text(target: str, ranked: pd.DataFrame, cost: int) -> str:
    rows = [["candidate", *COLUMNS, "verdict"]] + [
        [row["arm"], *(number(round(row[c], 2)) for c in COLUMNS.values()), row["verdict"]]
        for row in ranked.to_dict("records")
    ]
    scratch = " or ".join(dict.fromkeys(map(number, ranked.scratch_performance)))
    note = (
        f"The pilots took {cost:,} target steps in all; target.pilot sets the steps of each. "
        "Rewards and dynamics agree with the source's from -1 (opposite) to 1 (equal). "
        f"Scratch's pilot scored {scratch}, and the head start is the share of its gap to the "
        "threshold that a candidate closes. The benefit ranks candidates from -1 to 1, and "
        "leaves out the cost of the source."
    )
    table = aligned(rows, left=(0, len(COLUMNS) + 1))
    return f"\n== {target} ==\n\n{table}\n\n{textwrap.fill(note, WIDTH)}"
