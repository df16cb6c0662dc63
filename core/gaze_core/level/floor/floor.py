"""The floor that visitors walk on: fine cells, and a coarse network over them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_matrix, triu
from scipy.spatial import cKDTree

from ...arrays import Bools, Floats, Ints, distinct_rows, found_among, length, row_keys
from ..graphs import alike, components, nearest_in, point_tree, symmetric
from .frame import Frame

LEAST_STOREY_M = 2.2
BLOCK_M = 3.0  # about the smallest room


@dataclass(frozen=True, eq=False)
class Floor:
    """The cells that visitors can stand on, each with its network node and storey."""

    points: Floats  # (c, 3) the middles of the cells
    frame: Frame  # of their grid
    node: Ints  # (c,) of the network
    storey: Ints  # (c,)
    storey_z: Floats  # (s,) from the lowest up
    cell_m: float  # the side of a cell, which is larger outdoors
    driven: Bools  # (c,) carriageway: nothing may stand on it, and what hangs over it hangs high
    edge: Bools  # (c,) the outermost cells

    @property
    def angle(self) -> float:
        """Radians about Z by which the grid is turned."""
        return self.frame.angle

    @cached_property
    def _tree(self) -> cKDTree:
        return point_tree(self.points)

    def nearest(self, points: Floats) -> tuple[Ints, Floats]:
        """The nearest cell to each point, and the distance to it."""
        return nearest_in(self._tree, points)


@dataclass(frozen=True, eq=False)
class Network:
    """Nodes a metre apart, or a few outdoors, joined where a visitor can go straight between."""

    points: Floats  # (m, 3)
    area: Floats  # of floor that each stands for
    clearance: Floats  # to the nearest wall at eye level
    to_edge: Floats  # to the nearest edge of the floor: a wall, furniture or a drop
    lengths: csr_matrix  # symmetric
    room: Ints
    storey: Ints
    patch: Ints  # each node itself, or for a bend on the way between two patches, one of those
    dislike: Floats  # how many metres a metre there counts for, as on a carriageway or a bank

    @cached_property
    def room_centre(self) -> Floats:
        """(rooms, 3) the middle of each room's floor."""
        totals = np.stack(
            [np.bincount(self.room, axis * self.area) for axis in self.points.T], axis=1
        )
        return totals / np.bincount(self.room, self.area)[:, None]

    def twins_in(self, other: "Network") -> Ints:
        """For each node, the other network's in the same place, or -1."""
        return found_among(place_keys(self.points), place_keys(other.points))

    @cached_property
    def blocks(self) -> tuple[Ints, csr_matrix]:
        """A coarser network: the block of each node, and the lengths between blocks that touch."""
        pairs = np.transpose(triu(self.lengths).nonzero())
        block = components(len(self.points), alike(row_keys(self.points // BLOCK_M), pairs))
        sums = np.stack([np.bincount(block, axis) for axis in self.points.T], axis=1)
        middles, links = sums / np.bincount(block)[:, None], block[pairs]
        links = np.sort(links[links[:, 0] != links[:, 1]], axis=1)
        links = links[distinct_rows(links)[0]]
        spans = length(middles[links[:, 0]] - middles[links[:, 1]])
        return block, symmetric(len(middles), links, spans + 0.01)  # a length of 0 is no link


def place_keys(points: Floats) -> Ints:
    """Equal for (n, 3) points that agree to the millimetre."""
    return row_keys(np.rint(points * 1000 + 0.37))  # off the ties of round numbers


def storey_heights(z: Floats, area: Floats) -> Floats:
    """The heights that hold most level floor, at least a storey apart.

    Landings are too small to count.
    """
    heights: list[float] = []
    areas: list[float] = []
    z, area = z[np.argsort(z)], area[np.argsort(z)]
    while area.any():
        total = np.append(0, np.cumsum(area))
        near = total[np.searchsorted(z, z + 0.15)] - total[np.searchsorted(z, z - 0.15)]
        best = np.where(area > 0, near, 0).argmax()
        if areas and near[best] < max(6.0, min(0.04 * areas[0], 40.0)):
            break
        heights.append(np.median(z[np.abs(z - z[best]) < 0.15]))
        areas.append(near[best])
        area = area * (np.abs(z - z[best]) >= LEAST_STOREY_M)
    return np.sort(heights)
