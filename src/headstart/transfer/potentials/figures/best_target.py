"""Which potential target earns the most reward, at each ε and step size."""

from collections import defaultdict
from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from headstart.analysis.manifest import ArmInfo
from headstart.analysis.numbers import number
from headstart.analysis.results import Results
from headstart.analysis.statistics import interval
from headstart.analysis.titles import option
from headstart.plotting import style, wording
from headstart.plotting.sheet import MAX_PANELS, Sheet

Cells = dict[tuple[float, float], dict[str, ArmInfo]]  # by ε and α, and then by target


def draw(results: Results, sheet: Sheet) -> None:
    """Drawn if a sweep crosses the targets with ε or α. A panel's arms differ in nothing else."""
    grids: dict[tuple[str, ...], Cells] = defaultdict(lambda: defaultdict(dict))
    crossed = ("potential_target", "learner.epsilon", "learner.step_size")
    titles = {label: task.title for task in sheet.tasks for label in task.names}
    placebos = {arm.placebo for arm in results.arms}
    for arm in sheet.arms:
        if arm.label in placebos:
            continue
        if (target := arm.columns.get("potential_target", "none")) != "none":
            rest = repr([v for key, v in arm.columns.items() if not key.startswith(crossed)])
            learner = arm.config["learner"]
            title = f"{titles[arm.label]}, {option(arm.columns['learner'], 'learner')}"
            grids[title, rest][learner["epsilon"], learner["step_size"]].setdefault(target, arm)
    shown = [
        (title, cells)
        for (title, _), cells in grids.items()
        if len(cells) > 1 and min(map(len, cells.values())) > 1
    ][:MAX_PANELS]
    if not shown:
        return
    targets = dict.fromkeys(t for _, cells in shown for cell in cells.values() for t in cell)
    colours = {target: style.colour(i) for i, target in enumerate(targets)}
    across, up = (max(len({p[d] for p in cells}) for _, cells in shown) for d in (0, 1))
    panels = sheet.panels(len(shown), 0.5 * up, max(1, min(9 // across, 3)), wide=across > 4)
    for axes, (title, cells) in zip(panels, shown, strict=True):
        _grid(axes, results, sheet, cells, colours)
        sheet.title(axes, title)
    sheet.caption(
        "The potential target with the most total reward, its lead over the runner-up, and its "
        "gain over scratch. A cell is pale where the 95% interval of the paired lead includes 0. "
        "The intervals are not corrected for choosing the winner.",
        f"Means of {wording.replicates(results.summary.replicates)}.",
    )


def _grid(
    axes: Axes, results: Results, sheet: Sheet, cells: Cells, colours: dict[str, str]
) -> None:
    epsilons, step_sizes = (sorted(set(values)) for values in zip(*cells, strict=True))
    for (epsilon, step_size), arms in cells.items():
        rewards = {name: results.metrics_of(arm.label).total_reward for name, arm in arms.items()}
        first, second = sorted(rewards, key=lambda name: -rewards[name].mean())[:2]
        lead, low, _ = interval((rewards[first] - rewards[second]).to_numpy(float))
        text = f"{sheet.titles.phrase(first)}\nlead {number(lead)}"
        if (baseline := arms[first].baseline) in results.outcomes:
            gain = (rewards[first] - results.metrics_of(baseline).total_reward).mean()
            text += f"\ngain {wording.signed(number(gain))}"
        x, y = epsilons.index(epsilon), step_sizes.index(step_size)
        look: dict[str, Any] = {"facecolor": colours[first], "alpha": 1 if low > 0 else 0.2}
        axes.add_patch(Rectangle((x - 0.49, y - 0.48), 0.98, 0.96, **look))
        ink = "white" if low > 0 else style.ink()
        axes.text(x, y, text, ha="center", va="center", size="small", color=ink)
    axes.set_xticks(range(len(epsilons)), [f"{value:g}" for value in epsilons])
    axes.set_yticks(range(len(step_sizes)), [f"{value:g}" for value in step_sizes])
    axes.set(xlim=(-0.5, len(epsilons) - 0.5), ylim=(-0.5, len(step_sizes) - 0.5))
    axes.set(xlabel="Exploration ε", ylabel="Step size α")
    axes.grid(visible=False)
