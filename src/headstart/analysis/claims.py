"""A study's claims. Each is an expression in arms' means, with the range that it should lie in."""

import ast

from headstart.analysis.features import declared
from headstart.core.errors import SettingError, unknown
from headstart.core.records import Record

METRICS = (
    *("time_to_threshold", "time_to_hold", "total_time", "source_time", "exploration_time"),
    *("reached", "held", "diverged"),
    *("initial_performance", "final_performance", "total_reward", "area"),
)
FUNCTIONS = (*METRICS, "performance", "table_mean", "abs", "min", "max")


class Claim(Record):
    claim: str
    measure: str
    published: str = ""
    above: float | None = None
    below: float | None = None

    def __post_init__(self) -> None:
        if self.above is None and self.below is None:
            raise SettingError("above", f"'{self.claim}' needs `above`, `below` or both")
        try:
            nodes = ast.walk(self.tree())
        except SyntaxError as error:
            raise SettingError("measure", f"cannot read {self.measure!r}: {error.msg}") from None
        known = (*FUNCTIONS, *declared("MEASURES"))
        for node in nodes:
            if isinstance(node, ast.Name) and node.id not in known:
                raise SettingError("measure", unknown("function", node.id, known))

    def tree(self) -> ast.expr:
        return ast.parse(self.measure.strip(), mode="eval").body

    def arms(self) -> list[str]:
        """The labels of the arms that the measure names."""
        calls = (node for node in ast.walk(self.tree()) if isinstance(node, ast.Call))
        firsts = (getattr(call.args[0], "value", None) for call in calls if call.args)
        return [first for first in firsts if isinstance(first, str)]
