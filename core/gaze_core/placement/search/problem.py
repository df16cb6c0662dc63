"""All that the search needs to know, as arrays over groups and sites."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...attention.forecast import Forecast
from ...brief.brief import Search
from ...mounts.sites import SPACING_M
from ..goals.goal import Goal
from ..rules.spacing import Spacing
from .rhythm import Rows
from .spread import NEAR_LAYERS, Quotas

Pick = tuple[int, int]  # a group, and the site where one of its panels hangs

MIDDLE_ODDS, WORTH_ODDS = 4.0, 20.0
MOVING_COST = 12.0  # of a panel that the last run hung: above a guarantee's price for one more


@dataclass(frozen=True, eq=False)
class Problem:
    """Groups are numbered as in the brief. Only those with a goal are placed."""

    forecast: Forecast
    goals: Mapping[int, Goal]
    bias: Floats  # (groups, sites) what a site costs by itself; inf if it is not allowed
    quotas: Quotas
    rows: Rows
    spacing: Spacing
    search: Search
    competitors: tuple[tuple[int, ...], ...]  # of each group
    held: tuple[Pick, ...] = ()  # panels that do not move
    least_gaze: Floats | None = None  # (sites,) crowding included

    @cached_property
    def allowed(self) -> dict[int, Ints]:
        """The sites that each group may choose."""
        return {group: np.flatnonzero(np.isfinite(self.bias[group])) for group in self.goals}

    @cached_property
    def planned(self) -> int:
        """The number of panels to expect in all."""
        return sum(goal.planned for goal in self.goals.values())

    @cached_property
    def promise(self) -> dict[int, Floats]:
        """For each group, how much more often than the mean each site is tried.

        Most sites would be refused, so those in the middle of a stretch come up more often, and
        those worth much if the group wants much. Moves correct for it.
        """
        rows, promise = self.rows, {}
        middle = np.abs(rows.sites.along - rows.ends.mean(axis=1)[rows.stretch]) < SPACING_M / 2
        for group, goal in self.goals.items():
            worth = goal.measure.worth(self.forecast) / goal.per_panel * (goal.aim != "target")
            odds = (1 + MIDDLE_ODDS * middle) * (1 + WORTH_ODDS * np.minimum(worth, 2) ** 4)
            promise[group] = odds / (
                odds[self.allowed[group]].mean() if len(self.allowed[group]) else 1
            )
        return promise

    def is_kept(self, group: int, site: int) -> bool:
        """Whether the last run hung a panel of the group there."""
        return bool(self._kept[group, site])

    @cached_property
    def settled(self) -> frozenset[int]:
        """The sites of the last run, if no goal can be missed: taste alone never pays for a move."""
        if any(goal.binding or goal.custom for goal in self.goals.values()):
            return frozenset()
        return frozenset(np.flatnonzero(self._kept.any(axis=0)).tolist())

    def with_none_kept(self) -> "Problem":
        """The same, where the sites of the last run are like any other."""
        return replace(self, bias=self.bias + MOVING_COST * self._kept)

    def sample(self, group: int, pool: Ints, count: int, rng: np.random.Generator) -> Ints:
        """Independent draws from a pool of the group's sites, by their promise."""
        whole = len(pool) == len(self.allowed[group])
        running = self._running[group] if whole else self.promise[group][pool].cumsum()
        return pool[running.searchsorted(rng.random(count) * running[-1])]

    def near(self, group: int, site: int, layer: int) -> Ints:
        """The group's sites in the same cell of a layer as `site`."""
        sites, cells = self._by_cell[group][layer]
        cell = self.quotas.cells[site, layer]
        return sites[cells.searchsorted(cell) : cells.searchsorted(cell, "right")]

    @cached_property
    def _kept(self) -> Bools:
        return self.bias < -MOVING_COST / 2  # no other bias is nearly so low

    @cached_property
    def _running(self) -> dict[int, Floats]:
        return {group: self.promise[group][sites].cumsum() for group, sites in self.allowed.items()}

    @cached_property
    def _by_cell(self) -> dict[int, list[tuple[Ints, Ints]]]:
        def ordered(sites: Ints, cells: Ints) -> tuple[Ints, Ints]:
            order = np.argsort(cells, kind="stable")
            return sites[order], cells[order]

        return {
            group: [ordered(sites, cells) for cells in self.quotas.cells[sites, :NEAR_LAYERS].T]
            for group, sites in self.allowed.items()
        }
