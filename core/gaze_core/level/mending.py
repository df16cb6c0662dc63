"""The survey of an edited level, of which only the floor and the walls beside the edit are found.

The grid, the rooms and the spaces stay those of the earlier survey. That holds only while
visitors would go the same ways, which is for the caller to judge.
"""

from dataclasses import fields, replace
from typing import TypeVar

import numpy as np
from scipy.sparse import triu
from scipy.sparse.csgraph import dijkstra

from ..arrays import Bools, Floats, Ints, distinct_rows, found_among
from ..brief.level import LevelSettings
from ..progress import Work
from .edit import Edit
from .floor.columns import Grid
from .floor.confinement import given_ground
from .floor.floor import Floor, Network, place_keys
from .floor.ground import BLOCK_M, CELL_M, Ground, ground_in
from .floor.network import open_floor
from .floor.passages import Passages
from .floor.patches import LOOK_HEIGHT_M, Patches, find_patches
from .floor.sky import without_sky
from .graphs import components, symmetric
from .level import Level
from .pictures import find_pictures
from .rays import Rays
from .survey import NOWHERE, Survey
from .walls.rescan import Scanned, some_strips
from .walls.strips import FARTHEST_WALL_M, Strips, seen_points, straight_runs

Table = TypeVar("Table", Floor, Network)

REDONE_M = 2.5  # round an edit: a patch that it cuts, and the links of that patch
SEARCHED_M = REDONE_M + FARTHEST_WALL_M  # from where the walls that are redone can be seen
# With more than this share of the nodes, and more than a few, a whole survey is as quick.
MOST_SEARCHED, FEW_NODES = 0.5, 500


def mended(earlier: Survey, level: Level, settings: LevelSettings) -> Work[Survey | None]:
    """None if the edit is large, lies by a closed door, or opens a way to more ground."""
    if earlier.outdoors or given_ground(level, settings) is not None:
        return None
    level, _ = yield from without_sky(level)
    edit = Edit.between(earlier.level, level)
    if not edit:
        return None

    def redone(points: Floats) -> Bools:
        return edit.near(points, REDONE_M, settings.head_room)

    def searched(points: Floats) -> Bools:
        return edit.near(points, SEARCHED_M, settings.head_room)

    around = searched(earlier.network.points)
    if not around.any() or around.sum() > max(MOST_SEARCHED * len(around), FEW_NODES):
        return None
    solid, sight = Rays.solid_and_sight(level)
    grid = Grid.over(level, earlier.floor.frame, CELL_M)
    ground = yield from ground_in(_blocks(edit, grid), grid, level, solid, settings)
    ground = ground.take(searched(ground.points))
    if not len(ground.steps):
        return None
    patches = yield from find_patches(ground, solid)
    known = earlier.floor.points[around[earlier.floor.node]]
    chosen = _visited(ground, patches, known, redone(ground.points[patches.cell]))
    if chosen is None:
        return None
    no_passages = Passages(NOWHERE, np.zeros((0, 2), np.intp))
    floor, network = open_floor(ground, patches, chosen, no_passages, solid)
    joined = _joined(
        earlier, redone(earlier.network.points), floor, network, redone(network.points)
    )
    if joined is None:
        return None

    seen = yield from seen_points(ground, patches, chosen, solid)
    old = earlier.walls.strips
    points = old.point(old.seen_strip, old.seen_along, LOOK_HEIGHT_M, 0.0)
    strips = _strips(old, points, redone(points), [each[redone(seen[0])] for each in seen])
    walls = yield from Scanned(earlier.walls, edit).again(strips, level, solid)
    if any(redone(each.doors()[0]).any() for each in (earlier.walls, walls)):
        return None
    found = level, solid, sight, *joined, walls, find_pictures(level, solid)
    return Survey(*found, False, earlier.doubts, earlier.scale, earlier.spaces, is_mended=True)


def _blocks(edit: Edit, grid: Grid) -> Ints:
    """(b, 2) those that hold all that is searched."""
    blocks = []
    for marks in edit.marks():
        plan = grid.frame.local(marks)[:, :2]
        low, high = plan.min(axis=0) - SEARCHED_M, plan.max(axis=0) + SEARCHED_M
        first, last = (np.floor(each / BLOCK_M).astype(np.int64) for each in (low, high))
        blocks.append(first + np.indices(last - first + 1).reshape(2, -1).T)
    joined = np.concatenate(blocks)
    return joined[distinct_rows(joined)[0]]


def _visited(ground: Ground, patches: Patches, known: Floats, redone: Bools) -> Bools | None:
    """The patches with a `known` cell of floor, but of the `redone` ones those that these lead to.

    None if those lead on to other ground, or there are none.
    """
    was_floor = found_among(place_keys(ground.points), place_keys(known)) >= 0
    chosen = (np.bincount(patches.of_cell, was_floor) > 0) & ~redone  # those may be shut in now
    steps = patches.pairs[redone[patches.pairs].any(axis=1)]
    piece = components(len(chosen), steps)
    reached = np.isin(piece, piece[chosen])
    return reached if chosen.any() and not (reached & ~chosen & ~redone).any() else None


def _joined(
    earlier: Survey, gone: Bools, floor: Floor, network: Network, new: Bools
) -> tuple[Floor, Network] | None:
    """The earlier nodes that are not `gone`, and the `new` ones of a part, each with its cells.

    None if the two do not meet node for node.
    """
    old = earlier.network
    twin = network.twins_in(old)
    stays = np.where(gone, -1, np.cumsum(~gone) - 1)
    number = np.where(new, (~gone).sum() + np.cumsum(new) - 1, np.append(stays, -1)[twin])
    stays[twin[new & (twin >= 0)]] = number[new & (twin >= 0)]
    before, now = triu(old.lengths).tocoo(), triu(network.lengths).tocoo()
    kept, added = ~gone[before.row] & ~gone[before.col], new[now.row] | new[now.col]
    links = np.hstack(
        [stays[[before.row[kept], before.col[kept]]], number[[now.row[added], now.col[added]]]]
    )
    # A new node is in the room of the nearest on foot that was there before.
    sources = np.flatnonzero(twin >= 0)
    if not len(sources):
        return None
    nearest = dijkstra(network.lengths, indices=sources, min_only=True, return_predecessors=True)[2]
    patch = np.append(stays[old.patch[~gone]], number[network.patch[new]])
    if min(links.min(initial=0), nearest[new].min(initial=0), patch.min(initial=0)) < 0:
        return None
    like = twin[nearest.clip(0)]
    network = replace(network, room=old.room[like], storey=old.storey[like])
    floor = replace(floor, storey=network.storey[floor.node], node=number[floor.node])
    cells = floor.node >= (~gone).sum()
    whole = replace(earlier.floor, node=stays[earlier.floor.node])
    lengths = symmetric(len(patch), links.T, np.append(before.data[kept], now.data[added]))
    network = replace(_rows(old, ~gone, network, new), lengths=lengths, patch=patch)
    if np.unique(network.room).size <= old.room.max():  # a room has been filled
        return None
    return _rows(whole, ~gone[earlier.floor.node], floor, cells), network


def _rows(first: Table, some: Bools, second: Table, others: Bools) -> Table:
    """Some rows of one and then some of the other, in each array that has a row for every point."""
    columns = (each.name for each in fields(first) if each.name not in ("storey_z", "lengths"))
    pairs = {name: (getattr(first, name), getattr(second, name)) for name in columns}
    return replace(
        first,
        **{
            name: np.concatenate([one.compress(some, 0), other.compress(others, 0)])
            for name, (one, other) in pairs.items()
            if isinstance(one, np.ndarray)
        },
    )


def _strips(old: Strips, points: Floats, gone: Bools, seen: list[Floats]) -> Strips:
    """With what is `seen` in place of the `points` that are `gone`. Their strips are laid anew."""
    touched = np.bincount(old.seen_strip, gone, len(old.offset)) > 0
    stays = touched[old.seen_strip] & ~gone
    strip = old.seen_strip[stays]
    known = points[stays], old.normal[strip], old.floor_z[strip], old.head_room[strip]
    pairs = zip((*known, old.seen_drop[stays]), seen, strict=True)
    new, rest = straight_runs(*map(np.concatenate, pairs)), some_strips(old, ~touched)
    new = replace(new, seen_strip=new.seen_strip + len(rest.offset))
    return Strips(*map(np.concatenate, zip(vars(rest).values(), vars(new).values(), strict=True)))
