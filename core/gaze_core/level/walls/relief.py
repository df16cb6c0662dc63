"""A depth map of each strip, seen from just in front. The maps stand side by side in one array."""

from dataclasses import dataclass

import cv2
import numpy as np

from ...arrays import GOLDEN, UP, Bools, Floats, Ints, ragged, rightward, spread
from ..boxes import BoxTest
from ..rays import Rays
from .outlines import UNSURE, VOID, Crossings, Outlines
from .strips import COLUMN_M, ROW_M, ROWS, Strips

CLEAR_M = 0.55  # rays start this far in front of the wall, so anything nearer shows in the map
VOID_M = -0.8  # the depth where no surface is found: past the wall behind a wardrobe
LEAST_STEP_M, MOST_NOISE_M = 0.003, 0.04
DEEPEST_JOINT_M = 0.04  # between bricks, planks or bevelled modules
WIDEST_SEAM_M = 0.025  # an open gap between modules, of any depth
SWEPT_M = (ROWS - 0.01) * ROW_M  # rising rays stop within the top row


@dataclass(frozen=True, eq=False)
class Relief:
    """The depth maps of all strips side by side, in columns of ROWS cells; depths in metres."""

    strip: Ints  # (c,) each column's strip
    number: Ints  # (c,) column n covers `along` from n to n + 1 times COLUMN_M
    depth: Floats  # (c, ROWS) how far the surface stands in front of the strip's plane
    triangle: Ints  # (c, ROWS); -1 over a void
    origin: Floats  # (3, c, ROWS) of the ray that met it, which ran against the strip's normal
    normal: Floats  # (3, c)
    reach: Floats  # (c, ROWS) how far it ran
    step: Floats  # (c,) the least change of depth that is not noise
    cut: Bools  # (c, ROWS) where something crosses the space in front, or the strip ends
    crossings: Ints  # (c, ROWS) a running count, along each row, of cells that other walls cross
    joint: Bools  # (c, ROWS) where two pieces of the surface meet, with or without a gap
    gap: Bools  # (c,) where an open seam was bridged

    def points(self, cells: Bools) -> Floats:
        """(n, 3) where the triangles of these (c, ROWS) cells were met."""
        cell = np.flatnonzero(cells)
        back = self.normal.take(cell // ROWS, 1) * self.reach.take(cell)
        return np.ascontiguousarray((self.origin.reshape(3, -1).take(cell, 1) - back).T)


def scan(
    strips: Strips, which: Ints, first: Ints, widths: Ints, solid: Rays, boxes: BoxTest | None
) -> Relief:
    """Map the strips `which`, each for `widths` columns from its column number `first`.

    With the level's `boxes`, rays are cast only where its triangles' outlines leave a doubt.
    """
    owner, rank = ragged(widths)
    strip, number = which[owner], first[owner] + rank
    # Each row samples a different part of its columns and each column a different part of its rows,
    # so rails and rods much thinner than a cell are met somewhere.
    aside = (np.arange(ROWS) * GOLDEN + 0.3) % 1 * COLUMN_M
    height = (np.arange(ROWS) + (number[:, None] * GOLDEN + 0.3) % 1) * ROW_M
    normal = strips.normal[strip][:, None]
    foot, right = strips.point(strip, number * COLUMN_M, 0.0, CLEAR_M), rightward(normal)
    by_axis = np.empty((3, len(strip), ROWS))  # NumPy is slow over rows as short as three
    for axis, offset in enumerate((right[..., 0] * aside, right[..., 1] * aside, height)):
        np.add(foot[:, axis, None], offset, out=by_axis[axis])
    origins = np.moveaxis(by_axis, 0, 2)
    maps = which, first, widths
    outlines = Outlines.near(strips, maps, (VOID_M, CLEAR_M), boxes) if boxes else None
    if outlines:
        triangle = outlines.plain_cells(aside)
        depth = (triangle == VOID) * np.float32(VOID_M)
        cell = np.flatnonzero(triangle == UNSURE)
        rays = by_axis.reshape(3, -1).take(cell, 1).T, normal[:, 0].take(cell // ROWS, 0)
        depth.ravel()[cell], triangle.ravel()[cell] = _look(*rays, solid)
    else:
        depth, triangle = _look(origins, normal, solid)
    starts = np.cumsum(widths) - widths
    step = _least_steps(depth, starts, widths)

    # A dip in the plane is a seam if there is wall just beside it, and a joint if it is shallow.
    filled = cv2.morphologyEx(depth, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    least = step.astype(np.float32)[owner, None]
    dip = np.divmod(np.flatnonzero((filled - depth > least) & (np.abs(filled) < least)), ROWS)
    facing = normal[dip[0], 0]
    past_it = origins[dip] + WIDEST_SEAM_M * (rightward(facing) + UP)
    beside, met = _look(past_it, facing, solid)
    seam = (filled[dip] - beside < DEEPEST_JOINT_M) & (beside > depth[dip])
    moved = dip[0][seam], dip[1][seam]
    gap = np.zeros(len(strip), bool)
    gap[moved[0][depth[moved] < -DEEPEST_JOINT_M]] = True
    depth[moved], triangle[moved], origins[moved] = beside[seam], met[seam], past_it[seam]
    looks = by_axis, np.ascontiguousarray(normal[:, 0].T), CLEAR_M - depth
    depth[dip] = np.where(filled[dip] - depth[dip] < DEEPEST_JOINT_M, filled[dip], depth[dip])

    # Rays run just under the surface, skim it, and cross the space before it.
    sweeps = np.stack([-step / 2, np.minimum(0.005 + 2.5 * step, 0.09), np.full(len(step), 0.3)])
    swept = outlines.crossings(sweeps) if outlines else _sweep(strips, maps, sweeps, solid)
    joint, skimmed, crossed = _crossed_cells(*swept, widths, len(sweeps))
    cut = skimmed | crossed
    cut[starts] = cut[starts + widths - 1] = True
    crossings = np.cumsum(crossed, axis=0, dtype=np.int32)
    return Relief(strip, number, depth, triangle, *looks, step[owner], cut, crossings, joint, gap)


def _look(origins: Floats, normal: Floats, solid: Rays) -> tuple[Floats, Ints]:
    hits = solid.first(origins, -normal, CLEAR_M - VOID_M)
    return np.maximum(CLEAR_M - hits.distance, VOID_M).astype(np.float32), hits.triangle.astype(
        np.intp
    )


def _sweep(
    strips: Strips, maps: tuple[Ints, Ints, Ints], depths: Floats, solid: Rays
) -> tuple[Crossings, Crossings]:
    """As `Outlines.crossings`, by rays."""

    def crossings(
        origins: Floats, directions: Floats, reach: Floats | float, start: float
    ) -> Crossings:
        found = [(np.zeros(0, np.intp), np.zeros(0))]
        found += [
            (ray, hits.distance)
            for ray, hits in solid.layers(origins.reshape(-1, 3), directions, reach)
        ]
        ray, distance = map(np.concatenate, zip(*found, strict=True))
        return *np.divmod(ray, origins.shape[1]), start + distance

    which, first, widths = maps
    owner, row = ragged(np.full(len(which), ROWS))
    origins = strips.point(
        which[owner], first[owner] * COLUMN_M, (row + 0.5) * ROW_M, depths[:, owner]
    )
    owner = np.tile(owner, len(depths))
    level = crossings(
        origins, rightward(strips.normal[which])[owner], (widths[owner] - 1) * COLUMN_M, 0
    )
    owner, number = spread(first, widths)
    origins = strips.point(which[owner], (number + 0.5) * COLUMN_M, ROW_M, depths[:, owner])
    return level, crossings(origins, UP, SWEPT_M - ROW_M, ROW_M)


def _crossed_cells(level: Crossings, rising: Crossings, widths: Ints, planes: int) -> Bools:
    """(k, c, ROWS) where these meet something, such as a thin partition."""
    met = np.zeros((planes, widths.sum(), ROWS), bool)
    plane, line, along = level
    owner, row = np.divmod(line, ROWS)
    after = (np.cumsum(widths) - widths)[owner] + (along / COLUMN_M + 0.47).astype(int)
    kept = (along > 0) & (along < (widths[owner] - 1) * COLUMN_M)
    met[plane[kept], after[kept] - [[0], [1]], row[kept]] = True
    plane, column, height = rising
    # Trim often ends just where two rows meet, and processors round that distance differently.
    cell = (plane * met.shape[1] + column) * ROWS + (height / ROW_M + 0.005).astype(int)
    met.ravel()[cell[(height > ROW_M) & (height < SWEPT_M)]] = True
    return met


def _least_steps(depth: Floats, starts: Ints, widths: Ints) -> Floats:
    """Several times the usual change from one cell to the next.

    Next to nothing on a modelled wall, more on a scan.
    """
    band = depth[:, 10:22]
    near = np.abs(band) < 0.06
    both = near[1:, 1:] & near[:-1, 1:] & near[1:, :-1]
    change = np.maximum(np.abs(band[1:, 1:] - band[:-1, 1:]), np.abs(band[1:, 1:] - band[1:, :-1]))
    # Rows 8 apart sample nearly the same part of a column: a scan differs between them, a curtain's
    # pleats do not.
    upward = np.abs(band[1:, 8:] - band[1:, :-8]).mean(axis=1)
    usual = np.zeros(len(starts))
    for index, (start, end) in enumerate(zip(starts, starts + widths - 1, strict=True)):
        changes = change[start:end][both[start:end]]
        if len(changes):
            median = np.partition(changes, len(changes) // 2)[len(changes) // 2]
            pleated = (
                median > 0.008
                and np.median(upward[start:end][both[start:end].any(axis=1)]) < median / 4
            )
            usual[index] = 0 if pleated else median
    return np.clip(5 * usual, LEAST_STEP_M, MOST_NOISE_M)
