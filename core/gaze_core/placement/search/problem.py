"""All that the search needs to know, as arrays over groups and sites."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...attention.forecast import Forecast
from ...brief.brief import Search
from ...visitors.viewability import Viewability
from .goals import Goal
from .layout import Layout
from .spacing import Spacing

Pick = tuple[int, int]  # a group, and the slot where one of its panels hangs


@dataclass(frozen=True, eq=False)
class Problem:
    forecast: Forecast
    goals: tuple[Goal, ...]
    bias: Floats  # (groups, sites) what a slot costs by itself, in one panel's share of the cost; inf if not allowed
    layout: Layout
    spacing: Spacing
    search: Search
    competitors: tuple[tuple[int, ...], ...]  # of each group
    fixed: tuple[Pick, ...] = ()
    viewability: Viewability | None = None  # needed for goals in impressions or reach
    least_gaze: float = 0.0  # of each panel, crowding included

    @cached_property
    def allowed(self) -> tuple[Ints, ...]:
        return tuple(np.flatnonzero(np.isfinite(row)) for row in self.bias)

    @cached_property
    def planned(self) -> int:
        return max(sum(goal.planned for goal in self.goals), 1)

    @cached_property
    def share(self) -> float:
        """One panel's share of the cost. Temperatures and biases are in this unit, so they suit any count."""
        return max(sum(goal.aim != "score" for goal in self.goals), 1) / self.planned

    @cached_property
    def open_groups(self) -> list[int]:
        """Those whose count the search may change."""
        return [group for group, goal in enumerate(self.goals) if not goal.exact and len(self.allowed[group])]

    def worth(self, group: int) -> Floats:
        return worth(self.goals[group].metric, self.forecast, self.viewability)

    def around(self, group: int, slot: int, layer: int) -> Ints:
        """The group's allowed sites in the same cell as `slot`."""
        sites = self.layout.members(self.layout.cells[slot, layer])
        return sites[np.isfinite(self.bias[group, sites])]


def worth(metric: str, forecast: Forecast, viewability: Viewability | None) -> Floats:
    """What each slot would give if it held the only panel."""
    if metric == "gaze" or viewability is None:
        return forecast.alone
    if metric == "impressions":
        return viewability.impressions
    return viewability.seen_by.getnnz(axis=1) / viewability.seen_by.shape[1]


def total_of(metric: str, forecast: Forecast, viewability: Viewability | None, members: Bools) -> float:
    """The total of some of the sites, when all of them hold panels."""
    if metric == "gaze" or viewability is None:
        return float(forecast.gaze(np.arange(len(members)))[members].sum())
    chosen = np.flatnonzero(members)
    return float(viewability.impressions[chosen].sum() if metric == "impressions" else viewability.reach(chosen))
