"""Rays down a grid of columns: every surface in each that has room above it."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from ...arrays import UP, Bools, Floats, Ints, unit
from ...progress import Progress, Work, slices
from ..level import Level
from ..rays import Rays
from .frame import Frame

STEEPEST_COS = 0.64  # of 50 degrees
FLUSH_M = 0.03
BATCH_COLUMNS = 100_000


@dataclass(frozen=True, eq=False)
class Grid:
    """Columns `cell_m` apart in a level's own axes, which rays enter at the height `top`."""

    frame: Frame
    cell_m: float
    top: float

    @classmethod
    def over(cls, level: Level, frame: Frame, cell_m: float) -> "Grid":
        """With its top just above all of the level."""
        z = level.vertices[:, 2]
        return cls(frame, cell_m, float(z.max(where=np.isfinite(z), initial=-np.inf)) + 0.5)

    def above(self, columns: Ints) -> Floats:
        """The top of each of (..., 2) columns, in the world."""
        plan = (columns + 0.5) * self.cell_m @ self.frame.axes[:2]
        return plan + self.frame.origin + UP * self.top

    def points(self, column: Sequence[Ints], z: Floats) -> Floats:
        """(..., 3) in the world, from the two coordinates of columns and heights in them."""
        points = np.empty((*column[0].shape, 3))
        for axis, (by_x, by_y) in enumerate(self.frame.axes[:2, :2].T * self.cell_m):
            corner = self.frame.origin[axis] + (by_x + by_y) / 2
            np.add(column[0] * by_x + corner, column[1] * by_y, out=points[..., axis])
        points[..., 2] = z
        return points


@dataclass(frozen=True, eq=False)
class Cells:
    """One row for each surface that could be stood on."""

    points: Floats  # (c, 3)
    column: Ints  # (c, 2)
    head_room: Floats  # inf under open sky
    normal: Floats  # (c, 3) as the triangle is wound
    triangle: Ints
    overhead: Ints  # the triangle above it; -1 under open sky

    def take(self, which: Bools) -> "Cells":
        """Some of the rows."""
        return Cells(*(getattr(self, item.name)[which] for item in fields(self)))


def standing_cells(
    blocks: Ints, side: int, grid: Grid, solid: Rays, head_room: float
) -> Work[Cells]:
    """In (b, 2) square blocks, each `side` columns wide."""
    within = np.indices((side, side)).reshape(2, -1).T
    nothing = np.zeros((0, 3)), within[:0], np.zeros(0), np.zeros((0, 3), np.float32)
    found = [(*nothing, *np.zeros((2, 0), np.int32))]
    for batch in slices(len(blocks), BATCH_COLUMNS // side**2 + 1):
        yield Progress("Finding the floor", 0.5 * batch.start / max(len(blocks), 1))
        columns = (blocks[batch, None] * side + within).reshape(-1, 2)
        origins = grid.above(columns)
        depth, overhead = np.full(len(columns), -np.inf), np.full(len(columns), -1, np.int32)
        for ray, hits in solid.layers(origins, -UP, np.inf):
            room, normal = hits.distance - depth[ray], unit(hits.facing)
            stands = (room >= head_room) & (np.abs(normal[:, 2]) > STEEPEST_COS)
            own = ray[stands]
            points = origins.take(own, 0)
            points[:, 2] -= hits.distance[stands]
            surface = normal.compress(stands, 0), hits.triangle[stands], overhead[own]
            found.append((points, columns.take(own, 0), room[stands], *surface))
            depth[ray], overhead[ray] = hits.distance, hits.triangle
    return Cells(*map(np.concatenate, zip(*found, strict=True)))


def neighbours(z: Floats, column: Ints, axis: int, rises: Sequence[float]) -> Ints:
    """Each cell with the next along an axis, or else with a farther one.

    `rises` gives the most by which their heights may differ, one, two and three columns apart.
    """
    if not len(z):
        return np.zeros((0, 2), np.intp)
    # Ranks keep the key exact in a float however far apart the parts of a level lie; gaps of 4 stay
    # gaps.
    across = _ranked(column[:, 1 - axis])[1]
    values, along = _ranked(column[:, axis])
    along = np.cumsum(np.minimum(np.diff(values, prepend=values[0]), 4))[along]
    pitch = np.ptp(z) + 10
    key = (across * (along.max() + 4) + along) * pitch + (z - z.min())
    order = np.argsort(key, kind="stable")  # which gains from the order that blocks are in
    key = np.append(key[order], np.inf)
    pairs, open_end = [], np.arange(len(z))
    for stride, rise in enumerate(rises, 1):
        wanted = key[open_end] + stride * pitch
        found = np.searchsorted(key, wanted - rise)
        near = key[found] <= wanted + rise
        pairs.append(np.stack([open_end[near], found[near]], axis=1))
        open_end = open_end[~near]
    return order[np.concatenate(pairs)]


def _ranked(numbers: Ints) -> tuple[Ints, Ints]:
    """The distinct numbers, and each one's rank. Among so few, a search beats a sort of indices."""
    distinct = np.unique(numbers)
    return distinct, distinct.searchsorted(numbers)
