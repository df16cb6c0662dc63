"""A coarse scan of all the ground of an open level."""

from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from ...arrays import UP, Bools, Floats, Ints, distinct_rows, dot, length
from ...brief.level import LevelSettings
from ...errors import BadInput
from ...progress import Progress, Work, slices
from ..floor.columns import FLUSH_M, Cells, Grid, neighbours, standing_cells
from ..floor.frame import Frame
from ..floor.ground import Ground
from ..level import Level
from ..rays import Rays

BLOCK_M = 15.896  # not a round number, so that rays miss the edges that modellers put at those
FINEST_M, USUAL_M, COARSEST_M = 0.45, 1.0, 2.7  # cells; a lane must be three of them wide
USUAL_CELLS, MOST_CELLS = 150_000, 1_500_000
MOST_OPEN_M2 = round(MOST_CELLS * COARSEST_M**2, -6)
BACKDROP_M2 = 500_000  # one surface as large as this is scanned only near other things
MARGIN_BLOCKS = 2  # around those
WIDEST_BLOCKS = 4000  # what lies farther from the level's middle than half of this is scenery
STAIR_SLOPE = 0.75  # of the steepest flight: two cells on it may differ by more than a step
BODY_M = (0.5, 1.3)  # heights at which nothing may stand between two cells
# So that a crack beside a door is no way in, and nor is a cell that lies in the plane of a wall.
ASIDE_M, OVERSHOOT_M = (0.0, 0.15), 0.02


@dataclass(frozen=True, eq=False)
class Terrain:
    """Every cell with room above it, roofs and river beds too, and the steps between them."""

    level: Level
    solid: Rays
    cells: Cells
    ground: Ground
    start: int | None = None  # the cell that the designer gave as a start

    @property
    def points(self) -> Floats:
        """(c, 3)"""
        return self.ground.points

    @property
    def steps(self) -> Ints:
        """(k, 2) neighbouring cells with nothing between them."""
        return self.ground.steps

    @cached_property
    def gradient(self) -> Floats:
        """(c, 2) metres of rise for each metre along X and Y."""
        return -self.cells.normal[:, :2] / self.cells.normal[:, 2:]

    @cached_property
    def slope(self) -> Floats:
        """(c,) rise over run."""
        return length(self.gradient)

    @cached_property
    def riser(self) -> Floats:
        """(k,) how far each step climbs beyond what the slopes at its ends explain, as at a kerb."""
        here, there = self.steps.T
        stride = self.points.take(there, 0) - self.points.take(here, 0)
        rises = [dot(self.gradient.take(end, 0), stride[:, :2]) for end in (here, there)]
        return stride[:, 2] - np.clip(stride[:, 2], np.minimum(*rises), np.maximum(*rises))

    def take(self, kept: Bools) -> "Terrain":
        """Some of the cells."""
        return Terrain(self.level, self.solid, self.cells.take(kept), self.ground.take(kept))


@dataclass(frozen=True, eq=False)
class Ways:
    """The cells of a terrain that visitors keep to."""

    chosen: Bools
    driven: Bools  # carriageway
    doubt: str = ""
    # (k, 2) more steps, over what a road goes on beyond, such as rails.
    joins: Ints = field(default_factory=lambda: np.zeros((0, 2), int))


def scan(
    level: Level, frame: Frame, solid: Rays, settings: LevelSettings, given: Floats | None
) -> Work[Terrain]:
    """As finely as its size allows. With (t, 3, 3) corners of `given` ground, only near those."""
    blocks = _blocks_of(given, frame, 0) if given is not None else _blocks_to_scan(level, frame)
    area = len(blocks) * BLOCK_M**2
    if area > MOST_OPEN_M2:
        raise BadInput(
            f"The level covers more than {MOST_OPEN_M2 / 1e6:g} km2: "
            "check --scale, or name its roads or paths with --ground."
        )
    usual = np.clip(np.sqrt(area / USUAL_CELLS), FINEST_M, USUAL_M)
    side = round(BLOCK_M / max(usual, np.sqrt(area / MOST_CELLS)))
    grid = Grid.over(level, frame, BLOCK_M / side)
    cells = yield from standing_cells(blocks, side, grid, solid, settings.head_room)
    rises, steps = (max(settings.step_height, STAIR_SLOPE * grid.cell_m), FLUSH_M), []
    for axis in (0, 1):
        pairs = neighbours(cells.points[:, 2], cells.column, axis, rises[: 1 + (usual < USUAL_M)])
        for batch in slices(len(pairs), 100_000):
            yield Progress("Finding the floor", 0.5 + (axis + batch.start / max(len(pairs), 1)) / 4)
            here, there = cells.points.take(pairs[batch].T, 0)
            along, aside = OVERSHOOT_M * grid.frame.axes[axis], grid.frame.axes[1 - axis]
            body = (np.outer(BODY_M, UP) + np.outer(ASIDE_M, aside))[:, None]
            blocked = solid.blocked(here + body - along, there - here + 2 * along)
            steps.append(pairs[batch].compress(~blocked.any(axis=0), 0).astype(np.int32))
    return Terrain(level, solid, cells, Ground.of(cells, np.concatenate(steps), grid))


def _blocks_to_scan(level: Level, frame: Frame) -> Ints:
    """All that hold a triangle. Of a vast ground plane or terrain, only those near other things."""
    corners = level.vertices[level.triangles]
    sides = corners[:, 1:, :2] - corners[:, :1, :2]
    area = np.abs(sides[:, 0, 0] * sides[:, 1, 1] - sides[:, 0, 1] * sides[:, 1, 0]) / 2
    real = np.isfinite(area) & (level.triangles[:, 0] != level.triangles[:, 1])
    blocks = _blocks_of(corners[real], frame, 0)
    of_part = distinct_rows(np.column_stack([level.part, level.material]))[1]
    for surface in of_part, level.material:  # a terrain may come in tiles
        rest = real & (np.bincount(surface, np.where(real, area, 0))[surface] < BACKDROP_M2)
        if len(blocks) * BLOCK_M**2 > MOST_CELLS * USUAL_M**2 and rest.any():
            marks = [*level.routes, *(np.array([place.low]) for place in level.places)]
            spans = [np.stack([line, np.roll(line, 1, 0), line], axis=1) for line in marks]
            blocks = _blocks_of(np.concatenate([corners[rest], *spans]), frame, MARGIN_BLOCKS)
    return blocks


def _blocks_of(corners: Floats, frame: Frame, margin: int) -> Ints:
    """(b, 2) the blocks that the triangles' bounding boxes touch, and so many more around."""
    plan = frame.local(corners)[..., :2] // BLOCK_M
    middle = np.median(plan[:, 0], axis=0).round()
    plan = (np.clip(plan - middle, -WIDEST_BLOCKS // 2, WIDEST_BLOCKS // 2) + middle).astype(int)
    low, high = plan.min(axis=1) - margin, plan.max(axis=1) + margin + 1
    origin = low.min(axis=0)
    change = np.zeros(high.max(axis=0) - origin + 1)
    for xs, ys, sign in (low, low, 1), (low, high, -1), (high, low, -1), (high, high, 1):
        np.add.at(change, (xs[:, 0] - origin[0], ys[:, 1] - origin[1]), sign)
    return np.argwhere(cv2.integral(change)[1:, 1:] > 0.5) + origin
