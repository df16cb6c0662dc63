"""What one group wants, as a cost of its total and its count (the paper's equations 2 and 4)."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

GoalCost = Callable[[float, int], float]  # of a group's total and its number of panels; 0 is perfect, 1 is bad

MET_WITHIN = 0.01  # of a target
PROMISED_WITHIN, PROMISED_FROM = 0.001, 10  # with at least that many panels
AIMED_WITHIN = 0.0005  # the search goes on until it is this close, or can do no better
NEAR_MISS = 0.3  # of a target: no more is made up by crowding the panels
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
    ceiling: float = math.inf  # more than can be had: errors count against this, or a wild target would flatten them
    floor: float = 0.0  # likewise, or a tiny target would outweigh all taste
    good_enough: float = math.inf  # of a custom cost

    @property
    def scale(self) -> float:
        return max(min(self.target, self.ceiling), self.floor)

    def needed(self, count: int) -> float:
        """The total to aim for with this many panels."""
        return self.sure_from(count) if self.sure_from else self.target

    def cost(self, total: Any, count: int) -> Any:
        """For one total, or an array of them."""
        if self.custom:
            return self.custom(total, count)
        if self.aim == "target":
            return abs(total - self.target) / self.scale
        if self.aim == "guarantee":
            lack = self.needed(count) - total
            return UNMET * ((lack > 0) * (1 + lack / self.scale) + (lack <= 0) * count / (count + self.planned))
        return (1 - total / self.target) * (self.aim == "most")

    def prior_cost(self, count: int) -> float:
        """Equation 4, turned the right way up."""
        return 0.0 if self.prior is None else 1 - math.exp(-((count - self.prior) ** 2) / 2)

    def is_far_too_low(self, total: float) -> bool:
        return self.aim == "target" and not self.custom and total > (1 + NEAR_MISS) * self.target

    def miss(self, total: float, count: int, within: float | None = None) -> float:
        """The relative error, or 0 if it is within the share `within`: by default, what is promised for the count."""
        within = (PROMISED_WITHIN if count >= PROMISED_FROM else MET_WITHIN / 2) if within is None else within
        if self.custom:
            return max(float(self.custom(total, count)) - self.good_enough - within, 0.0)
        if self.aim == "guarantee":
            return max(self.needed(count) - total, 0.0) / self.scale
        error = abs(total - self.target) * (self.aim == "target")
        return (
            error / min(self.target, self.ceiling) if error > max(within * self.target, self.grain / 2 + 1e-9) else 0.0
        )
