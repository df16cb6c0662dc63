"""The paper's equation 3: how unevenly the panels lie along a nearest-neighbour tour."""

from collections.abc import Iterable
from functools import lru_cache, partial

import numpy as np

from ...arrays import Floats, range_of_each
from .layout import Layout


class Regularity:
    """The mean over districts, so that a move re-walks only its own, however large the level is."""

    def __init__(self, layout: Layout) -> None:
        self._district = layout.district
        extents = (np.subtract(*range_of_each(layout.district, axis)) for axis in layout.plan.T)
        self._scales = (1 / np.maximum(sum(extent**2 for extent in extents), 1.0)).tolist()
        self._members = [frozenset[int]()] * len(self._scales)
        self._variance = lru_cache(2 * len(self._scales) + 64)(partial(_tour_variance, layout.plan))
        self._costs, self._stale = [0.0] * len(self._scales), set[int]()

    def cost_after(self, toggled: Iterable[int]) -> float:
        while self._stale:
            district = self._stale.pop()
            self._costs[district] = self._variance(self._members[district]) * self._scales[district]
        members, costs = self._members.copy(), self._costs.copy()
        districts = {slot: self._district[slot] for slot in toggled}
        for slot, district in districts.items():
            members[district] ^= {slot}
        for district in districts.values():
            costs[district] = self._variance(members[district]) * self._scales[district]
        return sum(costs) / len(costs)

    def toggle(self, slot: int) -> None:
        self._members[self._district[slot]] ^= {slot}
        self._stale.add(self._district[slot])


def _tour_variance(plan: Floats, sites: frozenset[int]) -> float:
    """Of the edges of the closed tour that starts at the leftmost slot and always goes to the nearest one left."""
    if len(sites) < 3:
        return 0.0
    points = plan[sorted(sites)] @ (1, 1j)
    rows = np.abs(points[:, None] - points).tolist()
    left = list(range(len(rows)))
    first = here = left.pop(points.real.argmin())
    edges = []
    while left:
        row = rows[here]
        here = min(left, key=row.__getitem__)
        left.remove(here)
        edges.append(row[here])
    edges.append(rows[here][first])
    mean = sum(edges) / len(edges)
    return sum((edge - mean) ** 2 for edge in edges) / len(edges)
