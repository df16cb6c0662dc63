"""Every cell where a person could stand, and the steps between them.

Roofs and table tops are still among them.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import cKDTree

from ...arrays import UP, Bools, Floats, Ints, distinct_rows, ragged, range_of_each
from ...brief.level import LevelSettings
from ...errors import BadInput
from ...progress import Progress, Work, slices
from ..graphs import among, components, point_tree
from ..level import Level
from ..rays import Rays
from .columns import Cells, Grid, neighbours, standing_cells
from .frame import Frame
from .uprights import Uprights

# Not a round number, so that rays miss the edges that modellers put at round numbers.
# Also a body's radius: a cell is kept only if all four of its neighbours can be stepped to.
CELL_M = 0.1987
BLOCK_CELLS = 40
BLOCK_M = BLOCK_CELLS * CELL_M
BLOCKS_FROM_A_WALL = 3  # open ground farther than this from any wall is not searched
WIDEST_HALL_BLOCKS = 32  # unless walls this far apart surround it
HIGHEST_RISER_M, FLUSH_M = 0.21, 0.03
LARGEST_FURNITURE_M2 = 8.0
WIDE_M2, BARE_WALL_SHARE = 60_000, 0.25  # rooms and corridors have more wall than floor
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
    cell_m: float

    @classmethod
    def of(cls, cells: Cells, steps: Ints, grid: Grid) -> "Ground":
        """All these cells."""
        from_behind = cells.normal[:, 2] < 0
        return cls(
            cells.points, cells.column, cells.head_room, from_behind, steps, grid.frame, grid.cell_m
        )

    def take(self, kept: Bools) -> "Ground":
        """Some of the cells, and the steps between those."""
        steps = (np.cumsum(kept) - 1)[among(kept, self.steps)]
        columns = self.points, self.column, self.head_room, self.from_behind
        points, column, head_room, from_behind = (values.compress(kept, 0) for values in columns)
        return Ground(points, column, head_room, from_behind, steps, self.frame, self.cell_m)

    @cached_property
    def tree(self) -> cKDTree:
        """A k-d tree of the cells' points."""
        return point_tree(self.points)


def find_ground(
    level: Level, uprights: Uprights, solid: Rays, settings: LevelSettings
) -> Work[Ground]:
    """Cast rays down a grid of columns near walls, and keep the surfaces that a person fits on."""
    grid = Grid.over(level, Frame.of(uprights), CELL_M)
    blocks = _blocks_with_ground(_blocks_near_walls(uprights, grid.frame), grid, solid)
    if len(blocks) * BLOCK_M**2 > MOST_GROUND_M2:
        raise BadInput(
            f"The level covers more than {MOST_GROUND_M2:,} m2: check --scale, split it into "
            "parts, or choose the venue street or road if it is open."
        )
    cells = yield from standing_cells(blocks, BLOCK_CELLS, grid, solid, settings.head_room)
    steps = yield from _steps(cells.points, cells.column, solid, settings)
    roomy = np.bincount(steps.ravel(), minlength=len(cells.points)) >= 4
    roomy &= ~_on_furniture(cells.points[:, 2], steps)
    return Ground.of(cells, steps, grid).take(roomy)


def searched_m2(uprights: Uprights) -> float:
    """How much ground lies near enough to a wall to be searched."""
    return len(_blocks_near_walls(uprights, Frame.of(uprights))) * BLOCK_M**2


def is_wide_and_bare(uprights: Uprights) -> bool:
    """Whether there is much ground to search and little wall on it, as in a landscape."""
    ground_m2 = searched_m2(uprights)
    return bool(ground_m2 > WIDE_M2 and uprights.area.sum() < BARE_WALL_SHARE * ground_m2)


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


def _gaps_in_rows(blocks: Ints) -> Ints:
    """The missing blocks between two that lie in one row, no more than a hall's width apart."""
    blocks = blocks[np.lexsort(blocks.T[::-1])]
    across, along = np.diff(blocks, axis=0).T
    before, rank = ragged(np.where((across == 0) & (along <= WIDEST_HALL_BLOCKS), along - 1, 0))
    return blocks[before] + np.outer(rank + 1, (0, 1))


def _blocks_with_ground(blocks: Ints, grid: Grid, solid: Rays) -> Ints:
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
        solid.first(grid.above(blocks[batch, None] * BLOCK_CELLS + probes), -UP).triangle.max(
            axis=1
        )
        >= 0
        for batch in slices(len(blocks), 4096)
    ]
    return blocks[np.concatenate(found)]


def _steps(points: Floats, column: Ints, solid: Rays, settings: LevelSettings) -> Work[Ints]:
    """Pairs of neighbouring cells with nothing between them at the knee, the waist or the head."""
    body = np.array([settings.step_height + 0.05, 0.95, settings.head_room - 0.2])[:, None]
    # A crack may lie between two cells, but a wide one only in a level floor.
    steps, rises = [], (settings.step_height, settings.step_height, FLUSH_M)
    for axis in (0, 1):
        pairs = neighbours(points[:, 2], column, axis, rises)
        for batch in slices(len(pairs), 100_000):
            yield Progress("Finding the floor", 0.5 + (axis + batch.start / max(len(pairs), 1)) / 4)
            here, there = points.take(pairs[batch].T, 0)
            here[:, 2] = there[:, 2] = np.maximum(here[:, 2], there[:, 2])
            starts = np.tile(here, (len(body), 1, 1))
            starts[..., 2] += body
            steps.append(pairs[batch].compress(~solid.blocked(starts, there - here).any(axis=0), 0))
    return np.concatenate(steps)


def _on_furniture(z: Floats, steps: Ints) -> Bools:
    """Cells on something small, over a stair's riser up, that leads no higher, such as a bed."""
    rise = z[steps[:, 1]] - z[steps[:, 0]]
    high = np.abs(rise) > HIGHEST_RISER_M
    if not high.any():
        return np.zeros(len(z), bool)
    surface = components(len(z), steps.compress(~high, 0))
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
