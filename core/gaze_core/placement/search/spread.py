"""The cost of an uneven share-out: every part of the level, and every size, is due some panels.

The sites are cut into cells in several layers: runs, rooms, patches that are near on foot, storeys,
and the sizes of each mount. Many overlapping layers of patches stand in for a table of walking distances: the nearer
two sites are, the more cells they share.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import dijkstra

from ...arrays import Bools, Floats, Ints, distinct_rows, steady
from ...brief.brief import MOST_SIZES, Search
from ...level.floor.floor import Network
from ...mounts.sites import Sites
from ..goals.goal import Goal

PATCHES_PER_PANEL = (0.5, 0.5, 1.0, 1.0, 1.0, 1.0, 2.0, 2.0, 0.25)
RUN_WEIGHT, ROOM_WEIGHT, PATCH_WEIGHT, STOREY_WEIGHT = 0.1, 0.35, 0.45, 0.3
SMALL_ROOM_FAVOUR = 0.25  # a room with twice the wall is due 2 ** (1 - this) times the panels
TARGET_MIX = 0.2  # of the weight of the mix: other sizes meet a target less visibly than odd places
GOOD_PERCENTILE = 90  # of the sites of one mount and size: about those that a search chooses
# Patches are grown over the network's blocks if that saves time, and each gets a few of them.
MANY_NODES, NODES_PER_PATCH = 5000, 25
NEAR_LAYERS = 3  # the first layers, whose cells are what a move counts as nearby


@dataclass(frozen=True, eq=False)
class Quotas:
    """The cost is the sum over cells of weight x (panels - due)^2.

    There is a row of cells for each group, and a last one for all groups together.
    """

    cells: Ints  # (sites, layers), numbered through all layers
    due: Floats  # (groups + 1, cells)
    weight: Floats  # (groups + 1, cells)


@dataclass(frozen=True, eq=False)
class Mix:
    """How a group's panels are shared among its mounts and sizes."""

    worth: Floats  # of each site, alone
    by_worth: bool  # else each size is due as many, and only its mounts go by their worth

    def merits(self, sites: Sites, cell: Ints, cells: Ints) -> Floats:
        """The share of each of `cells`, in any unit. Each site's `cell` is its mount and size."""
        members = [np.flatnonzero(cell == each) for each in cells]
        good = np.array([np.percentile(self.worth[own], GOOD_PERCENTILE) for own in members]) + 1e-9
        size = distinct_rows(np.round(sites.size[[own[0] for own in members]] * 1000))[1]
        return good if self.by_worth else good / np.bincount(size, good)[size]


def quotas_for(
    sites: Sites,
    allowed: Bools,
    goals: Mapping[int, Goal],
    network: Network,
    search: Search,
    rng: np.random.Generator,
    mixes: Mapping[int, Mix] | None = None,
) -> Quotas:
    """Share each group's planned count out over the sites (groups, sites) that it is `allowed`."""
    room = network.room[sites.node]
    # Free sites are thinned and those on walls are not, so among them each piece of way counts.
    density = np.bincount(sites.node)[sites.node] if sites.is_free.any() else np.ones(len(sites))
    wall = steady(np.bincount(room, 1 / density)[room] ** -SMALL_ROOM_FAVOUR / density)
    cells = _cells(sites, wall, network, sum(goal.planned for goal in goals.values()), rng)
    last = cells.max(axis=0)
    layer = np.searchsorted(last, np.arange(last[-1] + 1))
    patches = [PATCH_WEIGHT / len(PATCHES_PER_PANEL)] * len(PATCHES_PER_PANEL)
    spread = np.array([RUN_WEIGHT, ROOM_WEIGHT, *patches, STOREY_WEIGHT, 0.0])[layer]
    spread *= search.spread_weight / min(len(goals), 2)  # half for each group, and half for all

    due, weight = np.zeros((2, len(allowed) + 1, len(layer)))
    for group, goal in goals.items():
        own, share = cells[allowed[group]], wall[allowed[group]] / wall[allowed[group]].sum()
        due[group] = (
            np.bincount(own.ravel(), share.repeat(cells.shape[1]), len(layer)) * goal.planned
        )
        weight[group], sizes = spread, np.unique(own[:, -1])
        # The fewest panels are the largest ones, so a guarantee without a count mixes nothing.
        if 1 < len(sizes) <= MOST_SIZES * len(np.unique(sites.kind)) and (
            goal.aim != "guarantee" or goal.fewest == goal.most
        ):
            mix = mixes[group] if mixes else Mix(np.ones(len(sites)), by_worth=False)
            merit = mix.merits(sites, np.where(allowed[group], cells[:, -1], -1), sizes)
            due[group, sizes] = goal.planned * merit / merit.sum()
            weight[group, sizes] = search.mix_weight * (TARGET_MIX if goal.aim == "target" else 1)
    due[-1], weight[-1] = due.sum(axis=0), spread * (len(goals) > 1)
    return Quotas(cells, due, weight / np.maximum(due, 1))


class Spread:
    """That cost as panels come and go."""

    def __init__(self, quotas: Quotas) -> None:
        self._cells, self._step = quotas.cells, 2 * quotas.weight
        price = quotas.weight * (1 - 2 * quotas.due)
        self._own, self._shared = price[:-1], price[-1]
        self._sharing = bool(quotas.weight[-1].any())
        self.cost = float((quotas.weight * quotas.due**2).sum())

    def prices(self, group: int, sites: Ints) -> Floats:
        """What one more panel would add, in each of `sites`."""
        cells = self._cells.take(sites, axis=0)
        prices = self._own[group][cells]
        return np.einsum("ij->i", prices + self._shared[cells] if self._sharing else prices)

    def count(self, group: int, site: int, sign: int) -> None:
        """Hang a panel, with the sign 1, or take it down, with -1."""
        cells = self._cells[site]
        tables = [(self._own[group], self._step[group]), (self._shared, self._step[-1])]
        for prices, steps in tables[: 1 + self._sharing]:
            before = prices[cells]
            prices[cells] = after = before + sign * steps[cells]
            self.cost += sign * sum((before if sign > 0 else after).tolist())


def _cells(
    sites: Sites, wall: Floats, network: Network, planned: int, rng: np.random.Generator
) -> Ints:
    patches = [
        _patches(sites.node, wall, network, each * planned, rng) for each in PATCHES_PER_PANEL
    ]
    mount = sites.kind * ~sites.sized_by_mount
    size = distinct_rows(np.column_stack([np.round(sites.size * 1000).astype(int), mount]))[1]
    run = np.unique(sites.run_key, return_inverse=True)[1]
    layers = (run, network.room[sites.node], *patches, network.storey[sites.node], size)
    cells, first = np.empty((len(layers), len(sites)), np.intp), 0
    for row, layer in zip(cells, layers, strict=True):  # small numbers are ranked without a sort
        own = layer - layer.min()
        used = np.cumsum(np.bincount(own) > 0)
        row[:], first = (used + (first - 1))[own], first + used[-1]
    return np.ascontiguousarray(cells.T)


def _patches(
    node: Ints, wall: Floats, network: Network, count: float, rng: np.random.Generator
) -> Ints:
    """For each site, the nearest on foot of `count` random points along the walls."""
    if count <= 1:
        return np.zeros(len(node), int)
    # Sites come run by run, so even steps through them give more even patches than free draws.
    marks = (np.arange(int(count)) + rng.random(int(count))) / int(count) * wall.sum()
    lengths = network.lengths
    if len(network.points) >= max(MANY_NODES, NODES_PER_PATCH * count):
        block, lengths = network.blocks
        node = block[node]
    seeds = np.unique(node[np.minimum(np.searchsorted(np.cumsum(wall), marks), len(node) - 1)])
    return dijkstra(lengths, indices=seeds, min_only=True, return_predecessors=True)[2][node]
