"""The cost of an uneven row: a lone panel belongs in the middle, and several at equal gaps."""

from bisect import insort
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...arrays import Floats, Ints, distinct_rows
from ...mounts.sites import Sites
from ..stretches import even_row

# Unevenness is the deviation of a row's gaps over their mean. Each panel of the row costs up to 1,
# and half of that at this unevenness. The kink at 0 makes exactly even rows worth a little gaze.
HALF_UNEVEN = 0.1


@dataclass(frozen=True, eq=False)
class Rows:
    """The stretches that hold rows, laid end to end along one line, and the sites on them."""

    sites: Sites
    stretch: Ints  # of each site
    ends: Floats  # (stretches, 2) in `along`: how far a panel's edges may go
    gap: float
    margin: float  # of bare wall beyond those ends

    @cached_property
    def bounds(self) -> Floats:
        """(stretches, 2) on the line, with the margins."""
        lengths = self.ends[:, 1] - self.ends[:, 0] + 2 * self.margin
        rights = np.cumsum(lengths + 1)
        return np.stack([rights - lengths, rights], axis=1)

    @cached_property
    def place(self) -> Floats:
        """The middle of each site on the line."""
        return self.sites.along + (self.bounds[:, 0] + self.margin - self.ends[:, 0])[self.stretch]

    def even(self, row: list[int]) -> Floats:
        """In `along`, where the panels at these sites of one stretch would hang as an even row."""
        return even_row(
            self.ends[self.stretch[row[0]]], self.sites.size[row, 0], self.gap, self.margin
        )

    def alike(self, site: int) -> Ints:
        """The sites of the same size on the same stretch."""
        family, order, starts = self._families
        return order[starts[family[site]] : starts[family[site] + 1]]

    def nearest(self, site: int, along: float) -> int:
        """Of the sites that are `alike`, the nearest to a place."""
        alike = self.alike(site)
        return int(alike[np.abs(self.sites.along[alike] - along).argmin()])

    @cached_property
    def _families(self) -> tuple[Ints, Ints, Ints]:
        millimetres = np.round(self.sites.size * 1000).astype(int)
        family = distinct_rows(np.column_stack([self.stretch, millimetres]))[1]
        return (
            family,
            np.argsort(family, kind="stable"),
            np.append(0, np.cumsum(np.bincount(family))),
        )


class Rhythm:
    """That cost as panels come and go, from each row's count, bare length and sum of squared gaps."""

    def __init__(self, rows: Rows) -> None:
        self._rows, self._half = rows, rows.sites.size[:, 0] / 2
        self._edges = rows.bounds.ravel()  # of stretches and hung panels, in order
        lengths = rows.bounds[:, 1] - rows.bounds[:, 0]
        self._sums = np.column_stack(
            [0 * lengths, lengths, lengths**2, 0 * lengths]
        )  # and its cost
        self.members: list[list[int]] = [[] for _ in lengths]  # from left to right
        self.cost = 0.0

    def prices(self, sites: Ints) -> Floats:
        """What one more panel would add, in each of `sites`."""
        count, bare, squares, cost = self._sums.take(self._rows.stretch[sites], axis=0).T
        place, half = self._rows.place[sites], self._half[sites]
        after = self._edges.searchsorted(place)
        split = _split(place - self._edges[after - 1], self._edges[after] - place, half)
        return _row_cost(count + 1, bare - 2 * half, squares + split) - cost

    def count(self, site: int, sign: int) -> None:
        """Hang a panel, with the sign 1, or take it down, with -1."""
        stretch, edges = self._rows.stretch[site], self._edges
        place, half = self._rows.place.item(site), self._half.item(site)
        at = int(edges.searchsorted(place))
        if sign > 0:
            self._edges = np.concatenate((edges[:at], (place - half, place + half), edges[at:]))
            insort(self.members[stretch], site, key=self._rows.place.item)
        else:
            at -= 1
            self._edges = edges = np.concatenate((edges[:at], edges[at + 2 :]))
            self.members[stretch].remove(site)
        count, bare, squares, before = self._sums[stretch].tolist()
        squares += sign * _split(place - edges.item(at - 1), edges.item(at) - place, half)
        sums = count + sign, bare - sign * 2 * half, squares
        self._sums[stretch] = *sums, (after := _row_cost(*sums))
        self.cost += after - before


def _split(left: Any, right: Any, half: Any) -> Any:
    """How a panel changes the sum of squared gaps, given the room on each side of its middle."""
    return (left - half) ** 2 + (right - half) ** 2 - (left + right) ** 2


def _row_cost(count: Any, bare: Any, squares: Any) -> Any:
    uneven = abs(squares * (count + 1) / (bare * bare + 1e-30) - 1) ** 0.5
    return count * uneven / (uneven + HALF_UNEVEN)
