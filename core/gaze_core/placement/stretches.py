"""Unbroken lengths of wall that are open to panels, and even rows along them."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..mounts.sites import Sites
from ..mounts.wall import SPACING_M

_BAY_APART_M = 1e5  # lays all bays along one line


@dataclass(frozen=True, eq=False)
class Stretches:
    first: Sites  # the leftmost slot of each
    ends: Floats  # (n, 2) in `along`: how far a panel's edges may go
    of_slot: Ints  # for each of the sites that they were made from

    @classmethod
    def covering(cls, sites: Sites, margin: float) -> "Stretches":
        """The lengths of wall that `sites` cover. Each of a designer's rectangles is a stretch of its own."""
        edges = sites.along[:, None] + sites.size[:, :1] / 2 * (-1, 1)
        bay = np.where(sites.bay >= 0, sites.bay, sites.bay.max(initial=0) + 1 + np.arange(len(sites)))
        line = edges + (bay * _BAY_APART_M - sites.span[:, 0])[:, None]
        order = np.argsort(line[:, 0], kind="stable")
        reached = np.append(-np.inf, np.maximum.accumulate(line[order, 1]))[:-1]
        starts = line[order, 0] > reached + np.maximum(SPACING_M - sites.size[order, 0], 0) + 1e-3
        of_slot = np.empty(len(sites), int)
        of_slot[order] = np.cumsum(starts) - 1
        first = sites.take(order[starts])
        ends = edges[order[starts]]
        np.maximum.at(ends[:, 1], of_slot, edges[:, 1])
        # Sites come in steps, so the last one stops a little short of what its bay allows.
        limits = first.span + np.array([margin, -margin])
        return cls(
            first, np.where((np.abs(ends - limits) <= SPACING_M) & (first.bay >= 0)[:, None], limits, ends), of_slot
        )

    def __len__(self) -> int:
        return len(self.ends)


def even_row(ends: Floats, widths: Floats, gap: float, margin: float) -> Floats:
    """The middles of a centred row with equal gaps, those at its ends too if that leaves `gap` between panels."""
    spare = ends[1] - ends[0] - widths.sum()
    between = min(max((spare + 2 * margin) / (len(widths) + 1), gap), spare / max(len(widths) - 1, 1))
    rights = np.cumsum(widths + between) - between
    return ends.mean() - rights[-1] / 2 + rights - widths / 2
