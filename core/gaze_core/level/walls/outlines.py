"""What rays would meet before a wall, from the outlines of the triangles there.

Most of a plain wall is one triangle in the strip's plane with nothing before it, or else a void.
"""

from dataclasses import dataclass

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
Crossings = tuple[Ints, Ints, Floats]  # planes, lines in them, and metres along those


@dataclass(frozen=True, eq=False)
class Outlines:
    """The triangles near some maps that stand side by side, once for each piece of a map."""

    depths: tuple[float, float]  # between which the maps are made
    widths: Ints  # (s,) of the maps
    owner: Ints  # (t,) its map
    left: Ints  # (t,) the first column of its piece, in that map
    width: Ints  # (t,) of its piece
    triangle: Ints
    x: Floats  # (3, t) from the left of its piece
    z: Floats
    depth: Floats

    @classmethod
    def near(
        cls,
        strips: Strips,
        maps: tuple[Ints, Ints, Ints],
        depths: tuple[float, float],
        boxes: BoxTest,
    ) -> "Outlines":
        """`maps` are strips, their first columns and their widths."""
        which, first, widths = maps
        owner, rank = ragged(-(-widths // PIECE_COLUMNS))
        strip, left = which[owner], rank * PIECE_COLUMNS
        width = np.minimum(widths[owner] - left, PIECE_COLUMNS)
        middle, height = float(np.mean(depths)), ROWS * ROW_M / 2
        center = strips.point(strip, (first[owner] + left + width / 2) * COLUMN_M, height, middle)
        half = np.column_stack(
            np.broadcast_arrays(width * COLUMN_M / 2, height, depths[1] - middle)
        )
        piece, triangle, corners = boxes.near(center, strips.normal[strip], half + EXACT_M)
        x, z, depth = np.ascontiguousarray(corners.T)
        own = owner[piece], left[piece], width[piece], triangle
        return cls(depths, widths, *own, x + half[piece, 0], z + height, depth + middle)

    @property
    def _start(self) -> Ints:
        """(t,) the first column of its piece, among those of all maps."""
        return (np.cumsum(self.widths) - self.widths)[self.owner] + self.left

    def plain_cells(self, aside: Floats) -> Ints:
        """(c, ROWS) the triangle in the plane that a ray would meet, or VOID, or UNSURE.

        Each row's rays run so many metres `aside` in their columns, and at any height in that row.
        """
        x, z, back, front = self.x, self.z, self.depth.min(axis=0), self.depth.max(axis=0)
        # What is seen edge on, such as the floor, meets no ray.
        area = (x[1] - x[0]) * (z[2] - z[0]) - (x[2] - x[0]) * (z[1] - z[0])
        seen = np.abs(area) > EXACT_M / 10 * (np.ptp(x, axis=0) + np.ptp(z, axis=0))
        seen = np.flatnonzero(
            seen & (front > self.depths[0] - EXACT_M) & (back < self.depths[1] + EXACT_M)
        )
        own, row, spans = _spans(x.take(seen, 1), z.take(seen, 1), np.sign(area[seen]))
        own = seen.take(own)
        columns = np.ceil((spans - aside[row]) / COLUMN_M).clip(0, self.width[own]).astype(np.intp)
        columns[1::2] = np.maximum(columns[1::2], columns[::2])

        may_cover = (ANY + 2 * FRONT * (front > -EXACT_M))[own]
        covers = ((NUMBER * self.triangle - FRONT) * (np.maximum(front, -back) < EXACT_M))[own]
        sums = np.zeros((self.widths.sum() + 1, ROWS), np.int64)
        cells = (columns + self._start[own]) * ROWS + row
        np.add.at(
            sums.ravel(), cells.ravel(), np.concatenate([may_cover, -may_cover, covers, -covers])
        )
        sums = np.cumsum(sums[:-1], axis=0, out=sums[:-1])
        found = sums // NUMBER
        found[sums & (NUMBER - FRONT) != FRONT] = UNSURE
        found[sums == 0] = VOID
        return found

    def crossings(self, depths: Floats) -> tuple[Crossings, Crossings]:
        """Where lines at (k, s) depths meet triangles: along the middle of rows, and of columns.

        The rows are numbered map by map and measured from their left, and columns from the floor.
        """
        sweep, own, x, z = self._cuts(depths)
        cut, row, along = _met(z, x, ROW_M, ROWS)
        piece = own.take(cut)
        inside = (along > -EXACT_M) & (along < self.width.take(piece) * COLUMN_M + EXACT_M)
        row, along = row + ROWS * self.owner.take(piece), along + COLUMN_M * self.left.take(piece)
        level = sweep.take(cut[inside]), row[inside], along[inside]
        cut, column, height = _met(x, z, COLUMN_M, self.width[own])
        return level, (sweep.take(cut), column + self._start[own].take(cut), height)

    def _cuts(self, depths: Floats) -> tuple[Ints, Ints, Floats, Floats]:
        """Each of k planes with each triangle that it cuts, and the (2, n) x and z of their ends."""
        before = self.depth[:, None] - (depths.take(self.owner, 1) + EXACT_M)
        a, b, c = before > 0
        sweep, own = np.nonzero((a != b) | (a != c))
        lone = np.where(a == b, 2, a == c)[sweep, own]  # the corner on a side of its own
        others = (lone + np.array([[1], [2]])) % 3
        share = before[lone, sweep, own] / (before[lone, sweep, own] - before[others, sweep, own])
        x, z = (
            at[lone, own] + share * (at[others, own] - at[lone, own]) for at in (self.x, self.z)
        )
        return sweep, own, x, z


def _met(
    across: Floats, along: Floats, pitch: float, count: Ints | int
) -> tuple[Ints, Ints, Floats]:
    """Each of (2, n) segments with each of `count` lines that it meets, and where on that line."""
    at, slack = across / pitch - 0.5, EXACT_M / 10 / pitch
    first = np.ceil(at.min(axis=0) - slack).clip(0, count).astype(np.intp)
    end = np.ceil(at.max(axis=0) + slack).clip(0, count).astype(np.intp)
    run = at[1] - at[0]
    oblique = np.abs(run) > slack  # one that lies along the lines meets none
    slope = (along[1] - along[0]) / np.where(oblique, run, np.inf)
    own, line = spread(first, (end - first) * oblique)
    return own, line, (along[0] - slope * at[0]).take(own) + slope.take(own) * line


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
