"""Time to threshold as Taylor's stacked bars: the time in the target, and then what it cost."""

import math
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle

from headstart.analysis.manifest import Scoring
from headstart.analysis.markup import length, with_math, wrap
from headstart.analysis.results import Results
from headstart.analysis.titles import Task
from headstart.plotting import style, wording
from headstart.plotting.sheet import COLUMN, MAX_PANELS, TALLEST, Sheet

Published = dict[str, float | list[float]]  # by arm: the target's time, or that and the sources'

ROW = 0.165  # inches
NAMES = 0.53  # the most of a panel's width that its arms' names take
LONGEST = 3  # a bar is cut off at this many times the longest time in the target
UNKNOWN = "†"
EXPLORING = "Exploring the target"
BOUNDS = {">": "Most runs never arrived", "<": "Arrived in the first window"}
KEY = ("Target", EXPLORING, "Sources", "Placebo", "Baseline", "Published", *BOUNDS.values())


class Bar(NamedTuple):
    """Times are in the unit that is drawn. The target's is NaN if no run arrived."""

    name: str
    target: float
    source: float = 0.0  # NaN if it is unknown
    exploring: float = 0.0
    interval: tuple[float, float] = (np.nan, np.nan)
    total_interval: tuple[float, float] = (np.nan, np.nan)
    bound: str = ""
    arrived: str = ""  # such as "20/25", if some runs did not
    placebo: bool = False  # of the bar before it
    group: str = ""  # its baseline's label
    baseline: float = np.nan  # the baseline's time, if it is more than a bound
    published: float = np.nan  # to the same threshold

    @property
    def total(self) -> float:
        return self.target + (0 if self.placebo else self.exploring + np.nan_to_num(self.source))


class Chart(NamedTuple):
    title: str
    axis: str
    bars: list[Bar]
    published: bool = False


def time_to_threshold(
    results: Results,
    sheet: Sheet,
    published: Published | None = None,
    published_threshold: float | None = None,
) -> None:
    """A row for each arm. Published times to another threshold get a panel of their own."""
    if charts := _charts(results, sheet, published or {}, published_threshold):
        _rows(sheet, charts)


def stacked_times(
    results: Results,
    sheet: Sheet,
    published: Published | None = None,
    published_threshold: float | None = None,
    xlabel: str = "",
) -> None:
    """The same upright, as in Taylor's thesis, if the names fit. `xlabel` says what they are."""
    if not (charts := _charts(results, sheet, published or {}, published_threshold)):
        return
    slots = [_places(chart.bars)[-1] + 2.5 for chart in charts]  # with the axis
    wide = len(charts) > 1 or slots[0] > 7
    letters = style.letters(sheet.width(wide) / sum(slots))
    names = [bar.name for chart in charts for bar in chart.bars if not bar.placebo]
    longest = max(length(word) for name in names for word in name.split() or [""])
    if len(charts) > 4 or letters < max(longest, 7) or max(map(length, names)) > 3 * letters:
        _rows(sheet, charts, with_math(xlabel))
        return
    panels = sheet.panels(len(charts), 2.1, columns=8, wide=wide, ratios=slots)
    for axes, chart, slot in zip(panels, charts, slots, strict=True):
        _draw(sheet, axes, chart, letters, upright=True)
        axes.set_xlabel(with_math(xlabel))
        sheet.title(axes, chart.title, 0.9 * len(charts) * slot / sum(slots))


def _charts(
    results: Results, sheet: Sheet, published: Published, threshold: float | None
) -> list[Chart]:
    """One for each task in which a run arrived, and one of published times. Adds the caption."""
    scored = [task for task in sheet.tasks if task.arms[0].scoring.threshold is not None]
    tasks = [task for task in scored if any(results.row(a)["reached"] for a in task.names)]
    if not (shown := tasks[:MAX_PANELS]):
        return []
    charts, apart = [], dict[str, list[Bar]]()
    for task in shown:
        scoring = task.arms[0].scoring
        theirs = {a: np.ravel(published[a])[:2] for a in task.names if a in published}
        alike = threshold == scoring.threshold
        bars = _bars(results, task, {a: times[0] for a, times in theirs.items() if alike})
        charts.append(Chart(task.title, _axis(scoring, scoring.threshold), bars))
        for label in () if alike else theirs:
            name = task.names[label] if len(shown) == 1 else sheet.titles.arm(results.arm(label))
            apart.setdefault(_axis(scoring, threshold), []).append(Bar(name, *theirs[label]))
    bars = [bar for chart in charts for bar in chart.bars]
    counts = wording.replicates(len(results.outcomes[a]) for task in shown for a in task.names)
    windows = dict.fromkeys(wording.window(task.arms[0].scoring) for task in shown)
    never = "; ".join(task.title for task in scored if task not in tasks)
    sheet.caption(
        f"Time until the mean of {' or '.join(windows)} first reaches the threshold: means of "
        f"{counts}, with 95% confidence intervals.",
        "The time spent before learning the target is stacked on the time in the target."
        * any(bar.total > bar.target for bar in bars),
        "A thin bar is the time in the target of the placebo of the arm before it: the same "
        "method with the source's knowledge taken out." * any(bar.placebo for bar in bars),
        "A fraction counts the runs that arrived, if some did not. The others count as the slowest "
        "of their arm, so the true mean is longer." * any(bar.arrived for bar in bars),
        "A time marked ≤ is only the length of the first window."
        * any(bar.bound == "<" for bar in bars),
        f"{UNKNOWN} The sources' cost in steps is unknown."
        * any(np.isnan(bar.source) for bar in bars),
        "The published times have their own axis, since they are not to the same threshold."
        * bool(apart),
        f"No run reached the threshold in: {never}." * bool(never),
        wording.first(shown, tasks, "tasks"),
    )
    return charts + [Chart("Published", axis, bars, published=True) for axis, bars in apart.items()]


def _axis(scoring: Scoring, threshold: float | None) -> str:
    goal = "their threshold" if threshold is None else wording.level(threshold, scoring)
    return f"{scoring.time_unit.capitalize()} to reach {goal}"


def _bars(results: Results, task: Task, published: dict[str, float]) -> list[Bar]:
    """The arms by baseline, each with its placebo after it."""
    scale, placebos = task.arms[0].scoring.time_scale, {arm.placebo for arm in task.arms}

    def bar(label: str) -> Bar:
        row = results.row(label)
        base = results.row(row["baseline"]) if row["baseline"] in task.names else None
        time, total = (
            [row[name + end] * scale if row["reached"] else np.nan for end in ("", "_low", "_high")]
            for name in ("time_to_threshold", "total_time")
        )
        exact = base and not base["time_to_threshold_bound"]
        return Bar(
            task.names[label],
            time[0],
            row["source_time"] * scale,
            row["exploration_time"] * scale,
            (time[1], time[2]),
            (total[1], total[2]),
            row["time_to_threshold_bound"],
            f"{row['reached']}/{row['replicates']}" * (row["reached"] < row["replicates"]),
            label in placebos,
            row["baseline"],
            base["time_to_threshold"] * scale if base and exact else np.nan,
            published.get(label, np.nan),
        )

    arms = [arm for group in style.by_baseline(task.arms) for arm in group]
    pairs = [(arm.label, arm.placebo) for arm in arms if arm.label not in placebos]
    return [bar(label) for pair in pairs for label in pair if label in task.names]


def _rows(sheet: Sheet, charts: list[Chart], ylabel: str = "") -> None:
    """Lay the charts out with their bars lying down, and thin out those that overfill a page."""
    longest = max(length(bar.name) for chart in charts for bar in chart.bars if not bar.placebo)
    long = longest > style.letters(NAMES * COLUMN)
    wide = len(charts) > 1 or longest > style.letters(0.4 * COLUMN)
    columns = 1 if long and sum(len(chart.bars) + 4 for chart in charts) < 50 else 2
    across = min(len(charts), columns if sheet.width(wide) > 5 else 1)
    letters = style.letters(NAMES * sheet.width(wide) / across)
    room = (TALLEST - 0.3) / math.ceil(len(charts) / across) - 0.55
    heights = []
    for i, chart in enumerate(charts):
        lines = max(wrap(bar.name, letters).count("\n") for bar in chart.bars if not bar.placebo)
        row = (ROW + 0.075 * lines) * style.points() / 7.5
        charts[i] = _thinned(chart, max(int(room / row), 6))
        heights.append(
            max(row * (_places(charts[i].bars)[-1] + 1.3), 0.27 * min(len(chart.bars), 4))
        )
    panels = sheet.panels(len(charts), heights, columns, wide)
    for axes, chart in zip(panels, charts, strict=True):
        _draw(sheet, axes, chart, letters, upright=False)
        axes.set_ylabel(ylabel)
        sheet.title(axes, chart.title, 0.62)
    for start in range(0, len(panels), sheet.columns):  # so that bars in a row are equally thick
        beside = panels[start : start + sheet.columns]
        bottom = max(axes.get_ylim()[0] for axes in beside)
        for axes in beside:
            axes.set_ylim(bottom=bottom)


def _thinned(chart: Chart, most: int) -> Chart:
    """Of too many arms, the fastest and the slowest, without their placebos."""
    if len(chart.bars) <= most:
        return chart
    bars = [bar for bar in chart.bars if not bar.placebo]
    if len(bars) <= most:
        return chart._replace(title=f"{chart.title} (without placebos)", bars=bars)
    bars = [bar._replace(group="") for bar in bars]
    bars.sort(key=lambda bar: np.nan_to_num(bar.target, nan=np.inf))
    slow = most // 3
    title = f"{chart.title} (fastest {most - slow} and slowest {slow} of {len(bars)})"
    return chart._replace(title=title, bars=bars[: most - slow] + bars[-slow:])


def _places(bars: list[Bar]) -> list[float]:
    """A placebo lies close to its arm, and the arms of another baseline a little apart."""
    gaps = (0.72 if b.placebo else 1 + 0.4 * (a.group != b.group) for a, b in pairwise(bars))
    return list(accumulate(gaps, initial=0.0))


def _draw(sheet: Sheet, axes: Axes, chart: Chart, letters: int, upright: bool) -> None:
    bars, places = chart.bars, _places(chart.bars)
    longest = np.nanmax([(b.target, min(b.interval[1], 2 * b.target), b.published) for b in bars])
    ends = [np.fmax(bar.total, 0 if bar.placebo else bar.total_interval[1]) for bar in bars]
    limit = min(max(longest, *ends), LONGEST * longest)
    painter = _Painter(axes, upright, limit, chart.published)
    for bar, place in zip(bars, places, strict=True):
        painter.bar(bar, place)
    painter.baselines(bars, places)
    sheet.key |= painter.key
    sheet.key = {name: sheet.key[name] for name in KEY if name in sheet.key}

    names, times = (axes.xaxis, axes.yaxis) if upright else (axes.yaxis, axes.xaxis)
    named = {p: wrap(b.name, letters) for p, b in zip(places, bars, strict=True) if not b.placebo}
    if not upright:
        named |= {p: "Its placebo" for p, bar in zip(places, bars, strict=True) if bar.placebo}
    style.named_ticks(names, named, named.values())
    for name in names.get_ticklabels()[sum(not bar.placebo for bar in bars) :]:
        name.set_color(style.GREY)
    names.set_tick_params(length=0)
    names.grid(visible=False)
    spare = 1.6 if sheet.given and axes is sheet.axes[-1] else 1  # for a legend within the axes
    if upright:
        axes.set(xlim=(-0.6, places[-1] + 0.6), ylim=(0, 1.12 * spare * limit))
    else:
        axes.set(ylim=(spare * (places[-1] + 1.2) - 0.6, -0.6), xlim=(0, 1.03 * limit))
    times.set_label_text(chart.axis)
    style.number_ticks(times, 6 if upright or sheet.room > 4 else 4)


class _Painter:
    """Draws bars either way up. A point is given as its place among the arms and its time."""

    def __init__(self, axes: Axes, upright: bool, limit: float, published: bool) -> None:
        self.axes, self.upright, self.limit, self.published = axes, upright, limit, published
        self.key: dict[str, Any] = {}

    def bar(self, bar: Bar, place: float) -> None:
        if np.isnan(bar.target):
            self._say(f"none of {bar.arrived.partition('/')[2]} arrived", place, 0, bar.placebo)
            return
        thickness = 0.34 if bar.placebo else 0.68
        colour = style.pale(style.colour(int(self.published)), 0.3 if bar.placebo else 0.75)
        look: dict[str, Any] = {"facecolor": colour, "linewidth": 0}
        name = "Placebo" if bar.placebo else "Published" if self.published else "Target"
        if bar.bound:
            self.key.setdefault(name, Patch(**look))
            name = BOUNDS[bar.bound]
            look = {"facecolor": style.paper(), "edgecolor": colour, "linewidth": 0.7}
            look["hatch"] = "//////" if bar.bound == ">" else None
        self._box(name, place, thickness, 0, bar.target, look)
        start = bar.target
        for name, cost, i in ((EXPLORING, bar.exploring, 2), ("Sources", bar.source, 4)):
            if cost > 0 and not bar.placebo:
                look = {"facecolor": style.pale(style.colour(i), 0.6), "linewidth": 0}
                self._box(name, place, thickness, start, start := start + cost, look)
        end = bar.total
        if not bar.bound:  # a bound has no interval
            end = np.fmax(end, self._whisker(place, bar.interval, bar.placebo))
            if bar.total > bar.target:
                end = np.fmax(end, self._whisker(place + 0.2, bar.total_interval, quiet=True))
        if bar.total > self.limit:  # two slanted gaps show that the bar is cut off
            for at in (0.93 * self.limit, 0.96 * self.limit):
                slant = [at - 0.01 * self.limit, at + 0.01 * self.limit]
                self._line([place + 0.4, place - 0.4], slant, color=style.paper(), lw=1.2)
        if not np.isnan(bar.published):
            look = {"marker": "D", "ls": "", "color": style.colour(1), "mec": style.paper()}
            self.key["Published"] = self._line([place], [bar.published], ms=5, mew=0.5, **look)
            end = max(end, bar.published)
        self._say(self._numbers(bar), place, min(end, self.limit), bar.placebo)

    def baselines(self, bars: list[Bar], places: list[float]) -> None:
        """A line across the arms of each baseline, which a bar must end before to save time."""
        for time in dict.fromkeys(bar.baseline for bar in bars if bar.baseline <= self.limit):
            own = [place for bar, place in zip(bars, places, strict=True) if bar.baseline == time]
            if len(own) > 1:
                across = np.add.outer(own, [-0.5, 0.5, np.nan]).ravel()
                look = {"color": style.GREY, "lw": 0.6, "zorder": 0.9}
                self.key["Baseline"] = self._line(across, np.full(len(across), time), **look)

    def _numbers(self, bar: Bar) -> str:
        """Upright bars have no room for numbers, but for those that the axis does not give."""
        gap, text = "\n" if self.upright else " ", ""
        if bar.bound or bar.total > self.limit or not self.upright:
            text = {">": "> ", "<": "≤ ", "": ""}[bar.bound] + _short(bar.target)
            text += f"{gap}+ {_short(bar.total - bar.target)}" * bool(bar.total > bar.target)
        text += UNKNOWN * bool(np.isnan(bar.source) and not bar.placebo)
        return (text + f"{gap}({bar.arrived})" * bool(bar.arrived)).strip()

    def _xy(self, place: Any, time: Any) -> tuple[Any, Any]:
        return (place, time) if self.upright else (time, place)

    def _line(self, places: Any, times: Any, **look: Any) -> Line2D:
        return self.axes.add_line(Line2D(*self._xy(places, times), **look))

    def _box(
        self, name: str, place: float, thickness: float, start: float, end: float, look: Any
    ) -> None:
        size = self._xy(thickness, min(end, self.limit) - min(start, self.limit))
        box = Rectangle(self._xy(place - thickness / 2, start), *size, **look)
        self.axes.add_artist(box)
        self.key.setdefault(name, box)

    def _whisker(self, place: float, interval: tuple[float, float], quiet: bool) -> float:
        if interval[0] < self.limit:
            look = {"color": style.GREY if quiet else style.ink(), "lw": 0.6 if quiet else 0.9}
            self._line([place] * 2, np.minimum(interval, self.limit), **look)
        return interval[1]

    def _say(self, text: str, place: float, time: float, quiet: bool) -> None:
        """Write beyond the end of a bar. The layout makes room for it."""
        look: dict[str, Any] = {"ha": "left", "va": "center_baseline"}
        if self.upright:
            look = {"ha": "center", "va": "bottom", "rotation": 90 * (time == 0)}
        look |= {"size": "small", "color": style.GREY if quiet else style.ink()}
        look["bbox"] = {"facecolor": style.paper(), "linewidth": 0, "pad": 0.3}
        look["textcoords"] = "offset points"
        self.axes.annotate(text, self._xy(place, time), self._xy(0, 2.5), **look)


def _short(time: float) -> str:
    """Three digits, as in 11.7k."""
    size, suffix = (1e6, "M") if time >= 999_500 else (1e3, "k") if time >= 999.5 else (1, "")
    return f"{time / size:.{2 if time < 1 else 3}g}{suffix}"
