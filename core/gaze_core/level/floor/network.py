"""Build the floor, its walking network and its rooms from the chosen patches."""

from dataclasses import replace

import numpy as np
from scipy.sparse import triu

from ...arrays import UP, Bools, Floats, Ints, length, range_of_each, rightward
from ...progress import Progress, Work
from ..graphs import among, both, components, nearest_in, point_tree, symmetric, within
from ..rays import Rays
from .columns import FLUSH_M
from .floor import Floor, Network, storey_heights
from .ground import Ground
from .passages import Passages
from .patches import LEVEL_RISE_M, Patches, least, look_around

STOREYS_APART = np.array([1.0, 1.0, 3.0])  # so that the edge of another storey is rarely nearest
SHOULDER_M = 0.12
DOORWAY_SHARE = 0.72  # a gap this much narrower than the spaces on both sides divides them
WIDEST_DOORWAY_M = 4.0
LEAST_ROOM_M2 = 3.0
GATE_TO_MIDDLE_M = 0.6  # in a whole patch, as in the open
BEND_CELLS = 20  # that are tried round a gate


def build_floor(
    ground: Ground, patches: Patches, chosen: Bools, passages: Passages, solid: Rays
) -> Work[tuple[Floor, Network]]:
    """The floor and walking network of the `chosen` patches, with storeys and rooms."""
    floor, network = open_floor(ground, patches, chosen, passages, solid)
    count, inner = int(chosen.sum()), both(chosen, patches.pairs)
    area, clearance = network.area[:count], network.clearance[:count]
    level = np.where(patches.rise[chosen] <= LEVEL_RISE_M, 1, 0.01)
    storey_z = storey_heights(network.points[:count, 2], area * level)

    def storey_at(points: Floats) -> Ints:
        return np.searchsorted((storey_z[1:] + storey_z[:-1]) / 2, points[:, 2])

    gates, storey = ground.points[patches.gate[inner]], storey_at(network.points)
    pairs = within(chosen, patches.pairs)
    gap = least(clearance.take(pairs))
    # Only a gate near a wall can be a doorway. On a slope its patches look from other heights.
    tight = gap < WIDEST_DOORWAY_M / 2 + GATE_TO_MIDDLE_M
    tight |= ~both(patches.rise[chosen] <= FLUSH_M, pairs)
    around = yield from look_around(gates[tight], ground.frame, solid, WIDEST_DOORWAY_M / 2)
    gap[tight] = np.minimum(gap[tight], least(around))
    room = find_rooms(pairs, gap, clearance, area, storey[:count])
    yield Progress("Finding the rooms", 1.0)
    return (
        replace(floor, storey=storey_at(floor.points), storey_z=storey_z),
        replace(network, room=room[network.patch], storey=storey),
    )


def open_floor(
    ground: Ground, patches: Patches, chosen: Bools, passages: Passages, solid: Rays
) -> tuple[Floor, Network]:
    """The same as one room on one storey, all of it equally good to walk on."""
    node = np.cumsum(chosen) - 1
    points, area = ground.points[patches.cell[chosen]], patches.area[chosen]
    inner, opened = both(chosen, patches.pairs), both(chosen, passages.pairs)
    pairs, gates = node[patches.pairs[inner]], ground.points[patches.gate[inner]]
    clearance = patches.to_wall[chosen]

    # Where the straight way between two patches clips a corner, and at every passage, the way goes
    # by one more node.
    straight = _walkable(points.take(pairs.T, 0), solid)
    bent = np.concatenate([pairs[~straight], node[passages.pairs[opened]]])
    bends = np.concatenate(
        [_bends(points[pairs[~straight]], gates[~straight], ground, solid), passages.point[opened]]
    )
    bend, patch = len(points) + np.arange(len(bent)), np.append(np.arange(len(points)), bent[:, 0])
    ways = [
        pairs[straight],
        _short_cuts(points, pairs, solid),
        *(np.stack([end, bend], axis=1) for end in bent.T),
    ]
    points, links = np.concatenate([points, bends]), np.concatenate(ways)
    links = _without_needless_clips(points, links, len(points) - opened.sum(), solid)
    spans = np.subtract(*points.take(links.T, 0))
    lengths = symmetric(len(points), links, np.maximum(length(spans), 0.01))
    area, clearance = (np.append(values, np.zeros(len(bent))) for values in (area, clearance))
    cells = chosen.take(patches.of_cell)
    edge = cells & ground.rim
    if not np.array_equal(*chosen.take(patches.pairs).T):  # it also ends where ground goes on
        edge = cells & (np.bincount(among(cells, ground.steps).ravel(), minlength=len(cells)) < 4)
    to_edge = nearest_in(point_tree(ground.points[edge] * STOREYS_APART), points * STOREYS_APART)[1]
    first, of_cell = np.zeros(len(points), int), node.take(patches.of_cell[cells])
    network = Network(points, area, clearance, to_edge, lengths, first, first, patch, first + 1.0)
    storeys = np.zeros(len(of_cell), int), np.median(points[:, 2], keepdims=True)
    floor = Floor(
        *(ground.points.compress(cells, 0), ground.frame, of_cell, *storeys, ground.cell_m),
        driven=np.zeros(len(of_cell), bool),
        edge=edge[cells],
    )
    return floor, network


def _bends(ends: Floats, gates: Floats, ground: Ground, solid: Rays) -> Floats:
    """For (k, 2, 3) ends, the cell near the gate on the shortest straight ways from both."""
    if not len(gates):
        return gates
    distance, cell = ground.nearest(gates, BEND_CELLS)
    near = np.where(np.isfinite(distance)[..., None], ground.points[cell], gates[:, None])
    legs = ends.transpose(1, 0, 2)[:, :, None]
    cost = (length(legs - near) + 10 * ~_walkable((legs, near), solid)).sum(axis=0)
    cost += 100 * ~solid.clear(gates[:, None] + UP, near + UP)
    return near[np.arange(len(near)), cost.round(4).argmin(axis=1)]


def _without_needless_clips(points: Floats, links: Ints, first_passage: int, solid: Rays) -> Ints:
    """Drop each link that still clips a corner, unless it is the only way."""
    clips = (links[:, 1] < first_passage) & ~solid.clear(*(points + UP).take(links.T, 0))
    if not clips.any():
        return links
    piece = components(len(points), links[~clips])
    return links[~clips | (piece[links[:, 0]] != piece[links[:, 1]])]


def _short_cuts(points: Floats, pairs: Ints, solid: Rays) -> Ints:
    """Diagonals across level squares of four patches, which lie wholly on the floor."""
    level = np.abs(np.diff(points[pairs, 2]))[:, 0] < 0.1
    touching = symmetric(len(points), pairs[level], np.ones(level.sum()))
    ways = touching @ touching
    two_ways = triu(ways - ways.multiply(touching), k=1).tocoo()
    cuts = np.stack([two_ways.row, two_ways.col], axis=1)[two_ways.data >= 2]
    return cuts[_walkable(points.take(cuts.T, 0), solid)]


def _walkable(lines: Floats | tuple[Floats, Floats], solid: Rays) -> Bools:
    """Whether a body fits along each straight line, given as its starts and its ends."""
    starts, ends = lines
    spans = ends - starts
    shoulder, head = SHOULDER_M * rightward(spans), starts + UP * 1.5
    body = np.stack(np.broadcast_arrays(starts + UP * 0.55, head + shoulder, head - shoulder))
    return ~solid.blocked(body, spans).any(axis=0)


def find_rooms(pairs: Ints, gap: Floats, clearance: Floats, area: Floats, storey: Ints) -> Ints:
    """A watershed on clearance.

    Spaces grow from their most open points and merge unless they meet in a doorway. `gap` is the
    clearance between each of the (k, 2) pairs.
    """
    level = np.equal(*storey.take(pairs).T)
    is_wide = gap >= WIDEST_DOORWAY_M / 2
    hall = components(len(area), pairs[level & is_wide])
    order = np.flatnonzero(level & ~is_wide)
    order = order[np.argsort(-gap[order].round(3), kind="stable")]
    widest, size = range_of_each(hall, clearance)[1].tolist(), np.bincount(hall, area).tolist()
    parent = list(range(len(size)))

    def root(node: int) -> int:
        while parent[node] != node:
            parent[node] = parent[parent[node]]
            node = parent[node]
        return node

    for first, second, half_width in zip(
        *hall[pairs[order]].T.tolist(), gap[order].tolist(), strict=True
    ):
        a, b = root(first), root(second)
        if a == b:
            continue
        doorway = half_width < DOORWAY_SHARE * min(widest[a], widest[b])
        if not doorway or min(size[a], size[b]) < LEAST_ROOM_M2:
            parent[b], widest[a], size[a] = a, max(widest[a], widest[b]), size[a] + size[b]
    return np.unique([root(node) for node in range(len(size))], return_inverse=True)[1][hall]
