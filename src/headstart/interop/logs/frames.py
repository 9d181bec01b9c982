"""`headstart.from_curves`: an experiment from a DataFrame."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from headstart.analysis.results import Results
from headstart.core.errors import HeadstartError
from headstart.interop.logs.curve import Logged
from headstart.interop.logs.experiment import Question, answer
from headstart.interop.logs.formats import split

COLUMNS = ("arm", "replicate", "step", "value")


def from_curves(
    frame: pd.DataFrame,
    baseline: str | None = None,
    threshold: float | dict[str, float] | None = None,
    window: int = 1,
    higher_is_better: bool = True,
    paired: bool = False,
    **settings: Any,
) -> Results:
    """Compare learning curves from any program. They are stored and reported like a run of ours.

    Args:
        frame: A row for each logged value, with the columns `arm`, `replicate`, `step`, `value`
            and optionally `domain`. Runs may differ in number, length and steps.
        baseline: The arm with which the others are compared.
        threshold: The value to reach, or one for each domain.
        window: How many logged values are averaged, for the threshold and for the initial and
            final performance.
        higher_is_better: False for a loss or a cost.
        paired: True if equal replicates of all arms shared their task and seed.
        **settings: `name`, `source_steps`, `placebos`, `claims`, `floor`, `output_dir`,
            `plot_dir`, `figures` and `tracking`, as in docs/importing.md.

    >>> import tempfile
    >>> rows = [(arm, 0, step, gain * step) for arm, gain in [("scratch", 1), ("ours", 2)]
    ...         for step in range(1, 11)]
    >>> frame = pd.DataFrame(rows, columns=["arm", "replicate", "step", "value"])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     results = from_curves(frame, baseline="scratch", threshold=8, output_dir=folder,
    ...                           figures=False, tracking=False)  # doctest: +ELLIPSIS
    <BLANKLINE>
    == imported ==
    ...
    >>> results.summary.time_to_threshold.tolist()
    [8.0, 4.0]
    """
    settings |= {key: str(value) for key, value in settings.items() if isinstance(value, Path)}
    question = Question(
        baseline=baseline,
        threshold=threshold,
        window=window,
        higher_is_better=higher_is_better,
        paired=paired,
        **settings,
    )
    for name in COLUMNS:
        if list(frame.columns).count(name) != 1:
            raise HeadstartError(f"the frame needs one column '{name}'. It has {list(frame)}")
    try:
        steps, values = (frame[name].to_numpy(float, na_value=np.nan) for name in COLUMNS[2:])
    except (TypeError, ValueError) as error:
        raise HeadstartError(f"the frame's steps and values must be numbers: {error}") from None
    labels = {
        k: frame[k].reset_index(drop=True) for k in ("arm", "replicate", "domain") if k in frame
    }
    return answer(split(Logged(steps, values, "the frame", "Value"), labels), question)
