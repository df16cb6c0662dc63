"""What one group wants, as a cost of its total and its count (the paper's equations 2 and 4)."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

GoalCost = Callable[[float, int], float]  # of a group's total and its number of panels; 0 is perfect, 1 is bad

MET_WITHIN = 0.01  # of a target
PROMISED_WITHIN, PROMISED_FROM = 0.001, 10  # with at least that many panels
AIMED_WITHIN = 0.0005  # the search goes on until it is this close, or can do no better
UNMET = 8.0  # a broken guarantee costs more than any number of panels


@dataclass(frozen=True)
class Goal:
    aim: str  # "most", "target" or "guarantee"; "score" for panels that only hang there
    metric: str
    target: float  # for the most attention, a total that is out of reach
    planned: int  # the number of panels to expect
    exact: bool = True  # whether that number is binding
    prior: int | None = None
    grain: float = 0.0  # the step in which the total moves: one simulated visitor, for impressions and reach
    custom: Callable[[Any, int], Any] | None = None
    sure_from: Callable[[int], float] | None = None  # by count, the least total whose low end reaches the target

    def needed(self, count: int) -> float:
        """The total to aim for with this many panels."""
        return self.sure_from(count) if self.sure_from else self.target

    def cost(self, total: Any, count: int) -> Any:
        """For one total, or an array of them."""
        if self.custom:
            return self.custom(total, count)
        if self.aim == "target":
            return abs(total / self.target - 1)
        if self.aim == "guarantee":
            short = total < (needed := self.needed(count))
            return UNMET * (short * (2 - total / needed) + (1 - short) * count / (count + self.planned))
        return (1 - total / self.target) * (self.aim == "most")

    def prior_cost(self, count: int) -> float:
        """Equation 4, turned the right way up."""
        return 0.0 if self.prior is None else 1 - math.exp(-((count - self.prior) ** 2) / 2)

    def is_met(self, total: float, count: int, within: float = MET_WITHIN) -> bool:
        if self.custom or self.aim not in ("target", "guarantee"):
            return True
        if self.aim == "guarantee":
            return total >= self.needed(count)
        return abs(total - self.target) <= max(within * self.target, self.grain / 2 + 1e-9)

    def is_settled(self, total: float, count: int) -> bool:
        """Whether it is met as closely as is promised for this many panels."""
        return self.is_met(total, count, PROMISED_WITHIN if count >= PROMISED_FROM else MET_WITHIN / 2)
