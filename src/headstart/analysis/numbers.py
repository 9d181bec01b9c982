"""Numbers as tables print them."""

import math
from typing import Any


def number(value: float) -> str:
    """Three significant digits, but whole numbers from 100 up."""
    if math.isnan(value):
        return "n/a"
    return f"{value:,.0f}" if abs(value) >= 99.95 else f"{value + 0.0:.3g}"


def with_interval(value: float, low: float, high: float) -> str:
    return number(value) + ("" if math.isnan(low) else f" [{number(low)}, {number(high)}]")


def time_cell(row: dict[str, Any], name: str, scale: float, ranged: bool = True) -> str:
    """A time from a row of the summary. One that is only a bound is marked, and has no interval."""
    value, low, high = (row[name + end] * scale for end in ("", "_low", "_high"))
    if math.isnan(value):
        return "unknown"
    if mark := row[f"{name}_bound"]:
        return f"{mark.replace('<', '≤')} {number(value)}"
    return with_interval(value, low, high) if ranged else number(value)
