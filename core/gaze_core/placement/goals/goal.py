"""What one group wants, as a cost of its total and its count (the paper's equations 2 and 4).

Costs are in panels: 1 is as bad as one panel that nobody sees. So one schedule of temperatures,
and one set of weights, suit any count.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from .measures import Measure

GoalCost = Callable[[float, int], float]  # of a group's total and its count; 0 is perfect, 1 is bad

MET_WITHIN = 0.01  # of a target, for a report to call it met
# The search aims inside the 0.1% that is promised from ten panels on, and the 1% below that.
AIMED_WITHIN, AIMED_WITHIN_FEW, MANY_PANELS = 0.0008, 0.0018, 10
FAR_MISS = 0.3  # of a target: no more than this is made up by giving up taste
PANEL_PRICE = (
    40.0  # under a guarantee; one panel more then costs a quarter of it, far above any taste
)
MISS_COST, MISS_SLOPE = (
    50.0,
    200.0,
)  # for each planned panel: above every price, then steeper than taste
PRIOR_COST = 3.0  # for each planned panel: a preferred count matters more than taste does
MISSING_COST = 1e6  # of each panel that a count lacks: no goal outweighs it


@dataclass(frozen=True)
class Goal:
    """`total` may be one number or an array of them in every method that gives a cost."""

    aim: str  # "most", "target" or "guarantee"
    measure: Measure
    target: float  # for the most attention, a total that is out of reach
    planned: int  # the number of panels to expect
    fewest: int
    most: int
    scale: float  # the total that errors are a share of
    prior: int | None = None
    grain: float = 0.0  # the step in which the total moves, such as one simulated visitor
    custom: Callable[[Any, int], Any] | None = None  # replaces the aim's own cost
    sure_from: Callable[[int], float] | None = None  # by count, the least total that is sure of it
    insisted: bool = True  # whether taste gives way until the goal is met

    @cached_property
    def per_panel(self) -> float:
        """The part of the total that counts as one panel."""
        return self.scale / self.planned

    @cached_property
    def binding(self) -> bool:
        """Whether the goal is one that can be missed."""
        return self.aim != "most" and not self.custom

    def needed(self, count: int) -> float:
        """The total to aim for with this many panels."""
        return self.sure_from(count) if self.sure_from else self.target

    def wish(self, total: Any, count: int) -> Any:
        """The cost of what cannot be missed, only bettered: more attention, or fewer panels."""
        if self.custom:
            return self.planned * self.custom(total, count)
        if self.aim == "most":
            return (self.target - total) / self.per_panel
        return (
            (self.aim == "guarantee") * PANEL_PRICE * self.planned * count / (count + self.planned)
        )

    def error(self, total: Any, count: int) -> Any:
        """How far a target or guarantee is off, in panels."""
        short = (self.needed(count) - total) / self.per_panel
        return abs(short) if self.aim == "target" else short * (short > 0)

    def tolerance(self, count: int) -> float:
        """The error, in panels, up to which the search counts the goal as met."""
        within = AIMED_WITHIN if count >= MANY_PANELS else AIMED_WITHIN_FEW
        return (self.aim == "target") * leeway(self.target, within, self.grain) / self.per_panel

    def count_cost(self, count: int, prior_weight: float) -> float:
        """Equation 4, turned the right way up, and the cost of a count that is short."""
        prior = 0.0 if self.prior is None else 1 - math.exp(-((count - self.prior) ** 2) / 2)
        return PRIOR_COST * prior_weight * self.planned * prior + MISSING_COST * max(
            self.fewest - count, 0
        )

    def miss(self, total: float, count: int, slack: float = 0.0) -> float:
        """The error as a share of the goal, or 0 if it is within tolerance or a target's `slack`."""
        error = self.error(total, count) if self.binding else 0.0
        if error <= max(self.tolerance(count), slack * (self.aim == "target")):
            return 0.0
        return error * self.per_panel / min(self.target, self.scale)

    def miss_cost(self, total: float, count: int, slack: float) -> float:
        """What makes any hang that meets the goal better than any that does not."""
        miss = self.miss(total, count, slack) * self.insisted
        return miss and self.planned * (MISS_COST + MISS_SLOPE * miss)

    def is_far_too_low(self, total: float) -> bool:
        """Whether only hiding or bunching the panels could bring this total down to the target."""
        return self.binding and self.aim == "target" and total > (1 + FAR_MISS) * self.target


def leeway(target: float, within: float, grain: float) -> float:
    """The share `within` of a target, or else half a step of its total."""
    return max(within * target, grain / 2 + 1e-9)
