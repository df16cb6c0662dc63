"""Every cell where a person could stand, and the steps between them.

Roofs and table tops are still among them.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.spatial import cKDTree

from ...arrays import UP, Bools, Floats, Ints, distinct_rows, ragged, range_of_each
from ...brief.level import LevelSettings
from ...errors import BadInput
from ...progress import Progress, Work, slices
from ..graphs import components, point_tree
from ..level import Level
from ..rays import Rays
from .frame import Frame
from .uprights import Uprights

# Not a round number, so that rays miss the edges that modellers put at round numbers.
# Also a body's radius: a cell is kept only if all four of its neighbours can be stepped to.
CELL_M = 0.1987
BLOCK_CELLS = 40
BLOCK_M = BLOCK_CELLS * CELL_M
BLOCKS_FROM_A_WALL = 3  # open ground farther than this from any wall is not searched
WIDEST_HALL_BLOCKS = 32  # unless walls this far apart surround it
STEEPEST_COS = 0.64  # of 50 degrees
HIGHEST_RISER_M = 0.21
LARGEST_FURNITURE_M2 = 8.0
MOST_OPEN_BLOCKS, MOST_ROAD_M2 = 40_000, 80_000  # each takes a few seconds to search
MOST_GROUND_M2 = 600_000


@dataclass(frozen=True, eq=False)
class Ground:
    """Cells with room for a person, on any surface, and the steps between them."""

    points: Floats  # (c, 3)
    column: Ints  # (c, 2) on a grid in the frame
    head_room: Floats  # inf under open sky
    from_behind: Bools  # whether the surface's normal points down
    steps: Ints  # (k, 2) cells that a visitor can step between
    frame: Frame

    @cached_property
    def tree(self) -> cKDTree:
        """A k-d tree of the cells' points."""
        return point_tree(self.points)


def find_ground(
    level: Level,
    uprights: Uprights,
    solid: Rays,
    settings: LevelSettings,
    ways: Sequence[Floats] | None = None,
) -> Work[Ground]:
    """Cast rays down a grid of columns, and keep the surfaces that a person fits on.

    It is sought near walls. With `ways`, (k, 3) polylines that visitors may follow, it is sought
    everywhere, or else along those if there is too much of it.
    """
    frame = Frame.of(uprights)
    top = (
        float(
            np.nanmax(
                level.vertices[:, 2], where=np.isfinite(level.vertices[:, 2]), initial=-np.inf
            )
        )
        + 0.5
    )
    if ways is None:
        blocks = _blocks_with_ground(_blocks_near_walls(uprights, frame), frame, top, solid)
    else:
        blocks = _open_blocks(level, ways, frame, top, solid)
    if len(blocks) * BLOCK_M**2 > MOST_GROUND_M2:
        raise BadInput(
            f"The level covers more than {MOST_GROUND_M2:,} m2: "
            "check --scale, or split it into parts."
        )
    within = np.indices((BLOCK_CELLS, BLOCK_CELLS)).reshape(2, -1).T
    parts = []
    for batch in slices(len(blocks), 64):
        yield Progress("Finding the floor", 0.5 * batch.start / max(len(blocks), 1))
        columns = (blocks[batch, None] * BLOCK_CELLS + within).reshape(-1, 2)
        parts.append(_standing_cells(columns, frame, top, solid, settings.head_room))
    points, column, head_room, from_behind = map(np.concatenate, zip(*parts, strict=True))
    steps = yield from _steps(points, column, solid, settings)
    roomy = np.bincount(steps.ravel(), minlength=len(points)) >= 4
    roomy &= ~_on_furniture(points[:, 2], steps)
    steps = (np.cumsum(roomy) - 1)[steps[roomy[steps].all(axis=1)]]
    return Ground(points[roomy], column[roomy], head_room[roomy], from_behind[roomy], steps, frame)


def _blocks_near_walls(uprights: Uprights, frame: Frame) -> Ints:
    """Blocks of columns near anything as tall as a person, so a huge plane costs little."""
    points, heights = uprights.outline(BLOCK_M / 2)
    block = np.floor(frame.local(points)[:, :2] / BLOCK_M).astype(np.int64)
    first, number = distinct_rows(block)
    tall = range_of_each(number, heights[:, 1])[1] - range_of_each(number, heights[:, 0])[0] > 1.5
    around = np.indices((2 * BLOCKS_FROM_A_WALL + 1,) * 2).reshape(2, -1).T - BLOCKS_FROM_A_WALL
    near = (block[first[tall], None] + around).reshape(-1, 2)
    near = near[distinct_rows(near)[0]]
    gaps = np.concatenate([_gaps_in_rows(near), _gaps_in_rows(near[:, ::-1])[:, ::-1]])
    first, number = distinct_rows(gaps)
    return np.concatenate([near, gaps[first[np.bincount(number) == 2]]])


def _open_blocks(
    level: Level, ways: Sequence[Floats], frame: Frame, top: float, solid: Rays
) -> Ints:
    """All the blocks with ground if it is a road of its own. On a wide terrain, those along the ways."""
    plan = frame.local(level.vertices[np.isfinite(level.vertices).all(axis=1)])[:, :2] // BLOCK_M
    low, extent = plan.min(axis=0).astype(np.int64), np.ptp(plan, axis=0) + 1
    if extent.prod() <= MOST_OPEN_BLOCKS:
        everywhere = low + np.indices(extent.astype(int).tolist()).reshape(2, -1).T
        blocks = _blocks_with_ground(everywhere, frame, top, solid)
        if len(blocks) * BLOCK_M**2 <= MOST_ROAD_M2 or not ways:
            return blocks
    if not ways:
        raise BadInput(
            "The level is too large to find its road: mark an entrance and an exit, or draw a route curve."
        )
    legs = [leg for way in ways for leg in pairwise(way)]
    points = np.vstack([np.linspace(*leg, int(math.dist(*leg) / BLOCK_M * 2) + 2) for leg in legs])
    around = np.indices((3, 3)).reshape(2, -1).T - 1
    near = ((frame.local(points)[:, None, :2] // BLOCK_M).astype(np.int64) + around).reshape(-1, 2)
    return _blocks_with_ground(near[distinct_rows(near)[0]], frame, top, solid)


def _gaps_in_rows(blocks: Ints) -> Ints:
    """The missing blocks between two that lie in one row, no more than a hall's width apart."""
    blocks = blocks[np.lexsort(blocks.T[::-1])]
    across, along = np.diff(blocks, axis=0).T
    before, rank = ragged(np.where((across == 0) & (along <= WIDEST_HALL_BLOCKS), along - 1, 0))
    return blocks[before] + np.outer(rank + 1, (0, 1))


def _blocks_with_ground(blocks: Ints, frame: Frame, top: float, solid: Rays) -> Ints:
    """Those that a few rays find anything in.

    One ray in each row and each column, so no walkway slips between.
    """
    rank = np.arange(2 * BLOCK_CELLS)
    edge = np.arange(0, BLOCK_CELLS, 2)
    rim = [
        np.stack(pair, axis=1)
        for at in (0, BLOCK_CELLS - 1)
        for pair in ((edge, 0 * edge + at), (0 * edge + at, edge))
    ]
    probes = np.concatenate([np.stack([rank // 2, rank * 17 % BLOCK_CELLS], axis=1), *rim])
    found = [
        solid.first(
            _above(blocks[batch, None] * BLOCK_CELLS + probes, frame, top), -UP
        ).triangle.max(axis=1)
        >= 0
        for batch in slices(len(blocks), 4096)
    ]
    return blocks[np.concatenate(found)]


def _above(columns: Ints, frame: Frame, top: float) -> Floats:
    return (columns + 0.5) * CELL_M @ frame.axes[:2] + frame.origin + UP * top


def _standing_cells(
    columns: Ints, frame: Frame, top: float, solid: Rays, head_room: float
) -> tuple[Floats, ...]:
    origins = _above(columns, frame, top)
    overhead = np.full(len(columns), -np.inf)
    found = [(np.zeros((0, 3)), columns[:0], np.zeros(0), np.zeros(0, bool))]
    for ray, hits in solid.layers(origins, -UP, np.inf):
        room, tilt = hits.distance - overhead[ray], hits.normal[:, 2]
        overhead[ray] = hits.distance
        stands = (room >= head_room) & (np.abs(tilt) > STEEPEST_COS)
        ray = ray[stands]
        found.append(
            (
                origins[ray] - UP * hits.distance[stands, None],
                columns[ray],
                room[stands],
                tilt[stands] < 0,
            )
        )
    return tuple(map(np.concatenate, zip(*found, strict=True)))


def _steps(points: Floats, column: Ints, solid: Rays, settings: LevelSettings) -> Work[Ints]:
    """Pairs of neighbouring cells with nothing between them at the knee, the waist or the head."""
    body = (
        np.array([settings.step_height + 0.05, 0.95, settings.head_room - 0.2])[:, None, None] * UP
    )
    steps = []
    for axis in (0, 1):
        pairs = _neighbours(points[:, 2], column, axis, settings.step_height)
        for batch in slices(len(pairs), 100_000):
            yield Progress("Finding the floor", 0.5 + (axis + batch.start / max(len(pairs), 1)) / 4)
            here, there = points[pairs[batch, 0]], points[pairs[batch, 1]]
            here[:, 2] = there[:, 2] = np.maximum(here[:, 2], there[:, 2])
            steps.append(pairs[batch][solid.clear(here + body, there + body).all(axis=0)])
    return np.concatenate(steps)


def _on_furniture(z: Floats, steps: Ints) -> Bools:
    """Cells on something small, over a stair's riser up, that leads no higher, such as a bed."""
    rise = z[steps[:, 1]] - z[steps[:, 0]]
    high = np.abs(rise) > HIGHEST_RISER_M
    if not high.any():
        return np.zeros(len(z), bool)
    surface = components(len(z), steps[~high])
    lower, upper = surface[np.where(rise[high, None] > 0, steps[high], steps[high, ::-1])].T
    cells = np.bincount(surface)
    # A landing is reached at one narrow place; furniture can be stepped onto along a whole side or
    # more.
    could_be = (cells * CELL_M**2 < LARGEST_FURNITURE_M2) & (
        np.bincount(upper, minlength=len(cells)) > np.sqrt(cells)
    )
    furniture = np.zeros(len(cells), bool)
    for _ in range(3):  # the pillow, then the mattress, then its frame
        furniture = could_be & (np.bincount(lower[~furniture[upper]], minlength=len(cells)) == 0)
    return furniture[surface]


def _neighbours(z: Floats, column: Ints, axis: int, step_height: float) -> Ints:
    """Each cell with the next along an axis, or a farther one if a crack lies between."""
    if not len(z):
        return np.zeros((0, 2), np.intp)
    # Ranks keep the key exact in a float however far apart the parts of a level lie; gaps of 4 stay
    # gaps.
    across = np.unique(column[:, 1 - axis], return_inverse=True)[1]
    values, along = np.unique(column[:, axis], return_inverse=True)
    along = np.cumsum(np.minimum(np.diff(values, prepend=values[0]), 4))[along]
    pitch = np.ptp(z) + 10
    key = (across * (along.max() + 4) + along) * pitch + (z - z.min())
    order = np.argsort(key)
    key = np.append(key[order], np.inf)
    pairs, open_end = [], np.arange(len(z))
    # A wide gap only in a level floor.
    for stride, rise in ((1, step_height), (2, step_height), (3, 0.03)):
        wanted = key[open_end] + stride * pitch
        found = np.searchsorted(key, wanted - rise)
        near = key[found] <= wanted + rise
        pairs.append(np.stack([open_end[near], found[near]], axis=1))
        open_end = open_end[~near]
    return order[np.concatenate(pairs)]
