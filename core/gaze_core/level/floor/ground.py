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
from ..graphs import components, in_batches, point_tree, within
from ..level import Level
from ..rays import Rays
from .columns import Cells, Grid
from .footing import find_footing
from .frame import Frame
from .uprights import Uprights

# Not a round number, so that rays miss the edges that modellers put at round numbers.
# Also a body's radius: a cell is kept only if all four of its neighbours can be stepped to.
CELL_M = 0.1987
BLOCK_CELLS = 40
BLOCK_M = BLOCK_CELLS * CELL_M
BLOCKS_FROM_A_WALL = 3  # open ground farther than this from any wall is not searched
WIDEST_HALL_BLOCKS = 32  # unless walls this far apart surround it
HIGHEST_RISER_M = 0.21
LARGEST_FURNITURE_M2 = 8.0
WIDE_M2, BARE_WALL_SHARE = 60_000, 0.25  # rooms and corridors have more wall than floor
MOST_GROUND_M2 = 600_000
NEAR_CELLS = 5.1  # a little over a metre indoors
CUBES, CUBE_STRIDES = 2**20, np.array([1.0, 1021.0, 104_729.0])


@dataclass(frozen=True, eq=False)
class Ground:
    """Cells with room for a person, on any surface, and the steps between them."""

    points: Floats  # (c, 3)
    column: Ints  # (c, 2) on a grid in the frame
    head_room: Floats  # inf under open sky
    steps: Ints  # (k, 2) cells that a visitor can step between
    frame: Frame
    cell_m: float

    @classmethod
    def of(cls, cells: Cells, steps: Ints, grid: Grid) -> "Ground":
        """All these cells."""
        return cls(cells.points, cells.column, cells.head_room, steps, grid.frame, grid.cell_m)

    def take(self, kept: Bools) -> "Ground":
        """Some of the cells, and the steps between those."""
        cells = np.flatnonzero(kept)
        points, column, head_room = (
            values.take(cells, 0) for values in (self.points, self.column, self.head_room)
        )
        return Ground(points, column, head_room, within(kept, self.steps), self.frame, self.cell_m)

    @cached_property
    def rim(self) -> Bools:
        """(c,) the cells that lack a step to one side."""
        return np.bincount(self.steps.ravel(), minlength=len(self.points)) < 4

    @cached_property
    def tree(self) -> cKDTree:
        """A k-d tree of the cells' points."""
        return point_tree(self.points)

    def nearest(self, points: Floats, count: int = 1) -> tuple[Floats, Ints]:
        """The distances and the cells that `tree` would give, at a fraction of its cost.

        Only cells within NEAR_CELLS are found. For those that are lacking, the distance is inf.
        """
        side, wanted = NEAR_CELLS * self.cell_m, np.zeros(CUBES, bool)
        if points.size:
            around = _cubes(np.indices((3, 3, 3)).T.reshape(-1, 3) - 1)
            wanted[(_cubes(points / side)[..., None] + around) % CUBES] = True
        cells = np.flatnonzero(wanted.take(self._cubes)) if points.size else np.zeros(0, np.intp)
        tree = point_tree(self.points.take(cells, 0))
        distance, found = tree.query(points, count, distance_upper_bound=side)
        return distance, np.append(cells, 0).take(found)

    @cached_property
    def _cubes(self) -> Ints:
        return _cubes(self.points / (NEAR_CELLS * self.cell_m))


def _cubes(points: Floats) -> Ints:
    """A number for the unit cube that each is in. Cubes far apart may share one."""
    return (np.floor(points) @ CUBE_STRIDES).astype(np.int64) & (CUBES - 1)


def find_ground(
    level: Level, uprights: Uprights, solid: Rays, settings: LevelSettings
) -> Work[Ground]:
    """The surfaces that a person fits on, in a grid of columns near walls."""
    grid = Grid.over(level, Frame.of(uprights), CELL_M)
    blocks = _blocks_near_walls(uprights, grid.frame)
    if len(blocks) * BLOCK_M**2 > MOST_GROUND_M2:
        blocks = yield from _blocks_with_ground(blocks, grid, solid)
    if not len(blocks):  # nothing is as tall as a person
        nothing = np.zeros((0, 2), np.intp)
        return Ground(np.zeros((0, 3)), nothing, np.zeros(0), nothing, grid.frame, CELL_M)
    return (yield from ground_in(blocks, grid, level, solid, settings))


def ground_in(
    blocks: Ints, grid: Grid, level: Level, solid: Rays, settings: LevelSettings
) -> Work[Ground]:
    """The same in these (b, 2) blocks of columns."""
    cells = yield from find_footing(level, blocks, BLOCK_CELLS, grid, solid, settings)
    roomy = np.bincount(cells.steps.ravel(), minlength=len(cells.z)) >= 4
    roomy &= ~_on_furniture(cells.z, cells.steps)
    yield Progress("Finding the floor", 1.0)
    *column, z, head_room = (each[roomy] for each in (*cells.column, cells.z, cells.head_room))
    points, steps = grid.points(column, z), within(roomy, cells.steps)
    return Ground(points, np.column_stack(column), head_room, steps, grid.frame, CELL_M)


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
    near, around = block[first[tall]], np.arange(-BLOCKS_FROM_A_WALL, BLOCKS_FROM_A_WALL + 1)
    for axis in np.eye(2, dtype=np.int64):  # one at a time, in a seventh of the memory
        near = (near[:, None] + np.outer(around, axis)).reshape(-1, 2)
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


def _blocks_with_ground(blocks: Ints, grid: Grid, solid: Rays) -> Work[Ints]:
    """Those that a few rays find anything in. It refuses as soon as they are too many.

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
    found = np.zeros(len(blocks), bool)
    for batch in slices(len(blocks), 4096):
        yield Progress("Finding the floor", 0.0)
        above = grid.above(blocks[batch, None] * BLOCK_CELLS + probes)
        found[batch] = solid.first(above, -UP).triangle.max(axis=1) >= 0
        if found.sum() * BLOCK_M**2 > MOST_GROUND_M2:
            raise BadInput(
                f"The level covers more than {MOST_GROUND_M2:,} m2: check --scale, split it into "
                "parts, or choose the venue street or road if it is open."
            )
    return blocks[found]


def _on_furniture(z: Floats, steps: Ints) -> Bools:
    """Cells on something small, over a stair's riser up, that leads no higher, such as a bed."""

    def rise(some: Ints) -> Floats:
        ends = z.take(some)
        return ends[:, 1] - ends[:, 0]

    high = np.concatenate(in_batches(lambda some: np.abs(rise(some)) > HIGHEST_RISER_M, steps))
    if not high.any():
        return np.zeros(len(z), bool)
    surface, risers = components(len(z), steps.compress(~high, 0)), steps.compress(high, 0)
    lower, upper = surface[np.where(rise(risers)[:, None] > 0, risers, risers[:, ::-1])].T
    cells = np.bincount(surface)
    # A landing is reached at one narrow place; furniture can be stepped onto along a whole side or
    # more.
    could_be = (cells * CELL_M**2 < LARGEST_FURNITURE_M2) & (
        np.bincount(upper, minlength=len(cells)) > np.sqrt(cells)
    )
    furniture = np.zeros(len(cells), bool)
    for _ in range(3):  # the pillow, then the mattress, then its frame
        furniture = could_be & (np.bincount(lower[~furniture[upper]], minlength=len(cells)) == 0)
    return furniture.take(surface)
