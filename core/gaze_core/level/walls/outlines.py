"""Tell from the outlines of triangles which cells of a wall's map need no ray.

Most of a plain wall is one triangle in the strip's plane with nothing before it, or else a void.
"""

import numpy as np

from ...arrays import Floats, Ints, ragged, spread
from ..boxes import BoxTest
from .strips import COLUMN_M, ROW_M, ROWS, Strips

UNSURE, VOID = -2, -1  # in place of a triangle's number
PIECE_COLUMNS = 128  # triangles are sought for so many at a time
EXACT_M = 1e-4  # a corner this near a plane or a line is on it, as far as float32 can tell
CELLS_PER_TRIANGLE = 20  # with fewer, rays are quicker than outlines
# One sum counts, in a field each: all that may cover a cell, what may hide the plane, and which.
ANY, FRONT, NUMBER = 1, 2**18, 2**36


def plain_cells(
    strips: Strips,
    maps: tuple[Ints, Ints, Ints],
    aside: Floats,
    depths: tuple[float, float],
    boxes: BoxTest,
) -> Ints:
    """(c, ROWS) the triangle in the plane that a ray would meet, or VOID, or UNSURE.

    `maps` are strips, their first columns and their widths. Rays run between the two `depths`, each
    row's so many metres `aside` in their columns, and at any height in that row.
    """
    which, first, widths = maps
    owner, rank = ragged(-(-widths // PIECE_COLUMNS))
    strip, left = which[owner], rank * PIECE_COLUMNS
    width = np.minimum(widths[owner] - left, PIECE_COLUMNS)
    middle, height = float(np.mean(depths)), ROWS * ROW_M / 2
    center = strips.point(strip, (first[owner] + left + width / 2) * COLUMN_M, height, middle)
    half = np.column_stack(np.broadcast_arrays(width * COLUMN_M / 2, height, depths[1] - middle))
    piece, triangle, corners = boxes.near(center, strips.normal[strip], half + EXACT_M)
    x, z, depth = np.ascontiguousarray((corners + half[piece, None] * (1, 1, 0)).T)
    depth += middle

    # What is seen edge on, such as the floor, meets no ray.
    area = (x[1] - x[0]) * (z[2] - z[0]) - (x[2] - x[0]) * (z[1] - z[0])
    seen = np.abs(area) > EXACT_M / 10 * (np.ptp(x, axis=0) + np.ptp(z, axis=0))
    seen &= (depth.max(axis=0) > depths[0] - EXACT_M) & (depth.min(axis=0) < depths[1] + EXACT_M)
    piece, triangle, x, z, depth, area = (
        each.compress(seen, -1) for each in (piece, triangle, x, z, depth, area)
    )
    own, row, spans = _spans(x, z, np.sign(area))
    piece = piece[own]
    columns = np.ceil((spans - aside[row]) / COLUMN_M).clip(0, width[piece]).astype(np.intp)
    columns[1::2] = np.maximum(columns[1::2], columns[::2])

    may_cover = (ANY + 2 * FRONT * (depth.max(axis=0) > -EXACT_M))[own]
    covers = ((NUMBER * triangle - FRONT) * (np.abs(depth).max(axis=0) < EXACT_M))[own]
    sums = np.zeros((widths.sum() + 1, ROWS), np.int64)
    cells = (columns + (np.cumsum(width) - width)[piece]) * ROWS + row
    np.add.at(sums.ravel(), cells.ravel(), np.concatenate([may_cover, -may_cover, covers, -covers]))
    sums = np.cumsum(sums[:-1], axis=0, out=sums[:-1])
    found = sums // NUMBER
    found[sums & (NUMBER - FRONT) != FRONT] = UNSURE
    found[sums == 0] = VOID
    return found


def _spans(x: Floats, z: Floats, turn: Floats) -> tuple[Ints, Ints, Floats]:
    """Each of (3, t) triangles with each row that it reaches, and (4, n) places along that row.

    They are where it may begin and end, and where it begins and ends to fill the row's height.
    """
    bottom, top = z.min(axis=0), z.max(axis=0)
    first, end = np.floor((bottom + EXACT_M) / ROW_M), np.ceil((top - EXACT_M) / ROW_M)
    first, end = (each.clip(0, ROWS).astype(np.intp) for each in (first, end))
    own, row = spread(first, np.maximum(end - first, 0))
    middle = (row + 0.5) * ROW_M
    spans = np.array([x.min(axis=0) - EXACT_M, x.max(axis=0) + EXACT_M] * 2).take(own, 1)
    for a, b in ((0, 1), (1, 2), (2, 0)):
        rise = z[b] - z[a]
        is_level = np.abs(rise) < EXACT_M
        slope = (x[b] - x[a]) / np.where(is_level, np.inf, rise)
        at = (x[a] - slope * z[a]).take(own) + slope.take(own) * middle
        lean = (np.abs(slope) * ROW_M / 2 + EXACT_M).take(own)
        begins, ends = (
            np.where(way * turn * rise > EXACT_M, 0, np.inf).take(own) for way in (-1, 1)
        )
        spans[::2] = np.maximum(spans[::2], [at - begins - lean, at - begins + lean])
        spans[1::2] = np.minimum(spans[1::2], [at + ends + lean, at + ends - lean])
    inside = np.minimum(middle - bottom.take(own), top.take(own) - middle) > ROW_M / 2 - EXACT_M
    spans[3, ~inside] = -np.inf
    return own, row, spans
