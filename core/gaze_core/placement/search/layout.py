"""Cut the walls into cells at several scales: storeys, rooms, bays, and patches that are near on foot.

Each layer of cells holds every slot once. Many overlapping layers of patches stand in for a table of walking distances:
the nearer two sites are, the more cells they share.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse.csgraph import dijkstra

from ...arrays import Floats, Ints, distinct_rows, steady
from ...level.floor.floor import Network
from ...mounts.sites import Sites

PATCHES_PER_PANEL = (2.0, 2.0, 1.0, 1.0, 1.0, 1.0, 0.5, 0.5, 0.25)
STOREY_WEIGHT, ROOM_WEIGHT, BAY_WEIGHT, PATCH_WEIGHT = 0.3, 0.35, 0.1, 0.45
SMALL_ROOM_FAVOUR = 0.25  # a room with twice the wall is due 2 ** (1 - this) times the panels
PANELS_PER_DISTRICT = 32
BAY_LAYER = 2


@dataclass(frozen=True, eq=False)
class Layout:
    cells: Ints  # (sites, layers), numbered through all layers
    weights: Floats  # (layers,) in the cost of spread
    wall: Floats  # (sites,) how much of the level each stands for
    kind: Ints  # (sites,) the number of its size
    district: Ints  # (sites,) a storey, or as much of one as a tour of equation 3 covers
    plan: Floats  # (sites, 2)

    @cached_property
    def _by_cell(self) -> tuple[Ints, Ints]:
        order = np.argsort(self.cells.ravel(), kind="stable")
        return order // self.cells.shape[1], np.append(0, np.cumsum(np.bincount(self.cells.ravel())))

    def members(self, cell: int) -> Ints:
        sites, starts = self._by_cell
        return sites[starts[cell] : starts[cell + 1]]


def lay_out(sites: Sites, network: Network, planned: int, rng: np.random.Generator) -> Layout:
    room, storey = network.room[sites.node], network.storey[sites.node]
    wall = steady(np.bincount(room)[room] ** -SMALL_ROOM_FAVOUR)
    bay = np.where(sites.bay >= 0, sites.bay, -1 - np.arange(len(sites)))
    patches = [_patches(sites.node, wall, network, each * planned, rng) for each in PATCHES_PER_PANEL]
    layers = [np.unique(layer, return_inverse=True)[1] for layer in (storey, room, bay, *patches)]
    starts = np.cumsum([0, *(layer.max() + 1 for layer in layers[:-1])])
    weights = np.array([STOREY_WEIGHT, ROOM_WEIGHT, BAY_WEIGHT] + [PATCH_WEIGHT / len(patches)] * len(patches))
    quarter = _patches(sites.node, wall, network, planned // PANELS_PER_DISTRICT, rng)
    kind, district = (distinct_rows(rows)[1] for rows in (sites.size, np.stack([storey, quarter], axis=1)))
    return Layout(np.stack(layers, axis=1) + starts, weights, wall, kind, district, sites.center[:, :2])


def _patches(node: Ints, wall: Floats, network: Network, count: float, rng: np.random.Generator) -> Ints:
    """For each slot, the nearest on foot of `count` random points along the walls."""
    if count <= 1:
        return np.zeros(len(node), int)
    # Sites come wall by wall, so even steps through them give patches of more even size than free draws would.
    marks = (np.arange(int(count)) + rng.random(int(count))) / int(count) * wall.sum()
    seeds = np.unique(node[np.minimum(np.searchsorted(np.cumsum(wall), marks), len(node) - 1)])
    return dijkstra(network.lengths, indices=seeds, min_only=True, return_predecessors=True)[2][node]
