"""Tell walls from the sides of crates, containers, vehicles and lockers, and find stairs below."""

import numpy as np

from ...arrays import UP, Bools, Floats, ragged, rightward, runs
from ..floor.patches import LOOK_HEIGHT_M
from ..level import Level
from ..rays import Rays
from .fittings import DOOR_HEIGHT_M, IN_PLANE_M, SET_IN_M
from .regions import Regions
from .relief import Relief
from .strips import COLUMN_M, ROW_M, ROWS, Strips

THIN_M = 0.8  # a partition or a garden wall is thinner, and a crate, a hedge or a van is thicker
DEEP_M = 3.3  # deeper than any road vehicle is wide
NARROWEST_M = 3.0  # of a building: wider than the back of a lorry
LONGEST_M = 14.0  # of a prop: longer than a bus or a shipping container
OVER_M = 0.1  # rays pass this far over a prop's top, below the ceiling
ROOM_M = 60.0  # how far taller walls are looked for
# Shares of a disc's height. From each to the next, toward its middle, it bulges by so much.
DISC_HEIGHTS, BULGE_M = np.array([0.02, 0.12, 0.5, 0.88, 0.98]), 0.12
ROUND_FILL, WIDEST_OVAL = 0.7, 1.5  # a circle fills 0.79 of its bounds; width over height
STRIDE_M, STRIDES = 0.4, 3  # a flight has a riser in each of so many strides
RISE_M = (0.08, 0.45)  # in one stride: more than a ramp for wheelchairs, and less than a seat


def prop_sides(relief: Relief, strips: Strips, level: Level, solid: Rays) -> Bools:
    """(c,) the columns that show a block which ends below the ceiling and the walls around."""
    strip, along = relief.strip, (relief.number + 0.5) * COLUMN_M
    eye_row = round(LOOK_HEIGHT_M / ROW_M)
    before = strips.point(strip, along, LOOK_HEIGHT_M, SET_IN_M)
    ceiling = np.minimum(LOOK_HEIGHT_M + solid.distance(before, UP), ROWS * ROW_M)
    face = (relief.depth > -SET_IN_M) & ((np.arange(ROWS) + 1) * ROW_M < ceiling[:, None])
    top = (ROWS - face[:, ::-1].argmax(axis=1) + 0.5) * ROW_M
    ends = (top + OVER_M < ceiling - ROW_M / 2) & (np.abs(relief.depth[:, eye_row]) < SET_IN_M)
    first, end = runs(ends)
    width = (end - first)[ragged(end - first)[0]] * COLUMN_M

    column = np.flatnonzero(ends)
    normal = strips.normal[strip[column]]
    over = strips.point(strip[column], along[column], top[column] + OVER_M, 0.0)
    right = rightward(normal)
    ways = np.stack(
        [-normal, normal, right - normal, -right - normal, right + normal, normal - right]
    )
    behind, *others = solid.distance(over, ways, ROOM_M)
    overtopped = np.isfinite([behind, *others]).any(axis=0)
    # A flat top may have a rim, and a vehicle's roof is rounded.
    depths = np.array([THIN_M, DEEP_M])[:, None, None]
    near, far = solid.first(over - depths * normal, -UP, 2 * SET_IN_M).triangle
    own = level.part[relief.triangle[column, eye_row]]
    in_a_row = (level.part[near] == own) & (level.part[far] != own)
    building = (far >= 0) & ~in_a_row & (width > NARROWEST_M)
    block = (near >= 0) & (behind > THIN_M) & ~building & overtopped
    cupboard = (behind > IN_PLANE_M) & (behind <= THIN_M) & (top[column] < DOOR_HEIGHT_M[1])
    staircase = over_stairs(solid, over, -normal)
    ends[column] = (block | cupboard | staircase) & (width < LONGEST_M)
    return ends


def round_ends(relief: Relief) -> Bools:
    """(c, ROWS) the ends of pipes and tanks: discs, which unlike an arch narrow toward the floor.

    Only one side of a disc may be in its map.
    """
    flat = np.abs(relief.depth) < IN_PLANE_M
    flat[np.flatnonzero(np.diff(relief.strip))] = False
    faces = Regions.between(~flat)
    columns, rows = faces.right - faces.left, faces.top - faces.bottom
    heights = faces.bottom + (DISC_HEIGHTS[:, None] * rows).astype(int).clip(max=rows - 1)
    is_round = np.zeros(len(faces), bool)
    for way in (-1, 1):
        ends = np.flatnonzero(flat & ~np.roll(flat, -way, axis=0))
        column, row = np.divmod(ends, ROWS)
        reach = np.full((len(faces), ROWS), -len(flat))
        np.maximum.at(reach.ravel(), faces.label.take(ends) * ROWS + row, way * column)
        outward = np.diff(reach[np.arange(len(faces)), heights.clip(0, ROWS - 1)], axis=0)
        is_round |= (np.vstack([outward[:2], -outward[2:]]) * COLUMN_M > BULGE_M).all(axis=0)
    is_round &= faces.area > ROUND_FILL * columns * rows
    is_round &= columns * COLUMN_M < WIDEST_OVAL * rows * ROW_M
    is_round[0] = False
    return is_round.take(faces.label) if is_round.any() else np.zeros_like(flat)


def over_stairs(solid: Rays, points: Floats, normal: Floats) -> Bools:
    """Whether a flight runs beside the wall, or away from it, below these (n, 3) points on it."""
    strides = STRIDE_M * np.arange(STRIDES + 1)[:, None, None]
    beside = (strides - strides.mean()) * rightward(normal)
    origins = points + SET_IN_M * normal + np.stack([beside, strides * normal])
    drop = np.minimum(solid.distance(origins, -UP), ROOM_M)
    rise = np.diff(drop, axis=1)
    rise *= np.sign(rise[:, :1])
    return ((rise > RISE_M[0]) & (rise < RISE_M[1])).all(axis=1).any(axis=0)
