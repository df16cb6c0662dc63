"""Cut triangles along the rows of a grid of columns.

The cuts give what rays down each column and along each row would meet, for a fraction of the work.
Plan coordinates here are in cells, with the columns at whole numbers: first across the rows, then
along them.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from ...arrays import Floats, Ints, spread

BATCH = 60_000  # cuts and columns met at a time: their arrays stay in cache
TOUCH = 1e-7  # of a cell: a column on the edge between two triangles must not slip through
SPARE = 4  # places after each row, so that a stride past its end meets no other row


class Rows:
    """The columns of (b, 2) square blocks, numbered row by row.

    A column's place counts along the same rows, but through the gaps between the blocks too.
    """

    def __init__(self, blocks: Ints, side: int) -> None:
        within = np.arange(side)
        bands = np.union1d(blocks[:, 0], blocks[:, 0] + 1)  # an empty one parts those far apart
        self.across = (bands[:, None] * side + within).ravel()  # of each row
        self.blocks, self.count, self._side = len(blocks), len(blocks) * side**2, side
        self.least = blocks[:, 1].min() * side
        self.pitch = (np.ptp(blocks[:, 1]) + 1) * side + SPARE  # places from row to row
        rows = bands.searchsorted(blocks[:, :1]) * side + within
        starts = self.place(rows, blocks[:, 1:] * side).ravel()
        order = np.argsort(starts)
        self._block, self._shift = order // side, starts[order] - np.arange(len(order)) * side
        self._rows, self._places = _knots(bands * side, side), _knots(starts[order], side)

    def rows_before(self, across: Floats) -> Ints:
        """How many rows come before these whole coordinates."""
        return np.interp(across, *self._rows).astype(np.intp)

    def before(self, place: Floats) -> Ints:
        """How many columns come before these places, which is the number of any that is there."""
        return np.interp(place, *self._places).astype(np.intp)

    def place(self, row: Ints, along: Floats) -> Floats:
        """Of whole coordinates along these rows. Those past a row's ends are at its ends."""
        return row * self.pitch + (along - self.least).clip(0, self.pitch - SPARE)

    def place_of(self, column: Ints) -> Ints:
        """Of the columns with these numbers."""
        return column + self._shift.take(column // self._side)

    def block_of(self, column: Ints) -> Ints:
        """Of the columns with these numbers."""
        return self._block.take(column // self._side)

    def coordinates(self, place: Ints) -> tuple[Ints, Ints]:
        """Across and along, of the columns at these places."""
        row = place // self.pitch
        return self.across.take(row), place - row * self.pitch + self.least


def _knots(starts: Ints, side: int) -> tuple[Floats, Floats]:
    """Of the line that counts the whole numbers in sorted stretches, each `side` long."""
    first = np.flatnonzero(np.diff(starts, prepend=starts[0]) != side)
    end = np.append(first[1:], len(starts))
    at = np.column_stack([starts[first], starts[end - 1] + side])
    return at.ravel().astype(float), np.column_stack([first, end]).ravel() * float(side)


@dataclass(frozen=True, eq=False)
class Cuts:
    """The straight lines in which some rows cut triangles."""

    rows: Rows
    row: Ints
    triangle: Ints  # among those that were cut
    along: tuple[Floats, Floats]  # of its two ends, in either order
    z: tuple[Floats, Floats]

    def at_columns(self) -> tuple[Ints, Floats, Ints]:
        """Each column that a cut passes through, with the height there and the triangle."""
        first = np.ceil(np.minimum(*self.along) - TOUCH)
        cut, column, past = self._columns(first, np.floor(np.maximum(*self.along) + TOUCH))
        return column, self._z_at(cut, past)[0], self.triangle.take(cut)

    def after_columns(self) -> tuple[Ints, Floats, Floats]:
        """Each column with a cut on the way to the next, and the heights that it spans there."""
        first = np.floor(np.minimum(*self.along))
        cut, column, past = self._columns(first, np.floor(np.maximum(*self.along)))
        ends = self._z_at(cut, past - TOUCH, past + (1 + TOUCH))
        return column, np.minimum(*ends), np.maximum(*ends)

    def _columns(self, first: Floats, last: Floats) -> tuple[Ints, Ints, Floats]:
        """Each cut with its columns from `first` to `last`, and how far they are past its start."""
        rows = self.rows
        low, end = (rows.before(rows.place(self.row, along)) for along in (first, last + 1))
        cut, column = spread(low, end - low)
        along = rows.place_of(column) - (self.row * rows.pitch - rows.least).take(cut)
        return cut, column, along - self.along[0].take(cut)

    def _z_at(self, cut: Ints, *pasts: Floats) -> list[Floats]:
        """The heights of these cuts so far past their starts, or else at their nearer ends."""
        run = self.along[1] - self.along[0]
        run[run == 0] = TOUCH / 2
        run, z, rise = (each.take(cut) for each in (run, self.z[0], self.z[1] - self.z[0]))
        return [z + (past / run).clip(0, 1) * rise for past in pasts]


def cut_along(rows: Rows, vertices: Sequence[Floats], corners: Ints) -> list[Callable[[], Cuts]]:
    """Jobs that each cut (3, t) triangles along some rows. `vertices` are across, along and z."""
    across, along, z = vertices
    a, b, c = _in_order(across, *corners)
    first, bend, end = (rows.rows_before(np.ceil(across.take(each))) for each in (a, b, c))
    triangle = np.flatnonzero(end > first)
    a, b, c, first, bend, end = (each.take(triangle) for each in (a, b, c, first, bend, end))

    # A row crosses a triangle's longest edge, and one of the other two.
    start, finish = np.concatenate([a, a, b]), np.concatenate([c, b, c])
    edges = [values.take(start) for values in vertices]
    run = np.maximum(across.take(finish) - edges[0], 1e-30)
    slopes = (along.take(finish) - edges[1]) / run, (z.take(finish) - edges[2]) / run

    def crossing(edge: Ints, row: Ints) -> list[Floats]:
        past = rows.across.take(row) - edges[0].take(edge)
        return [
            at.take(edge) + past * by.take(edge) for at, by in zip(edges[1:], slopes, strict=True)
        ]

    count = len(triangle)

    def cuts(low: int, high: int) -> Cuts:
        some = np.flatnonzero((first < high) & (end > low))
        lowest = np.maximum(first.take(some), low)
        own, row = spread(lowest, np.minimum(end.take(some), high) - lowest)
        own = some.take(own)
        other = own + count * (1 + (row >= bend.take(own)))
        ends = zip(crossing(own, row), crossing(other, row), strict=True)
        return Cuts(rows, row, triangle.take(own), *ends)

    widest = edges[1][:count] + slopes[0][:count] * run[count : 2 * count] - edges[1][2 * count :]
    cost = 1 + np.minimum(np.abs(widest), rows.pitch) / 2
    return [partial(cuts, *some) for some in _batches(rows, first, end, cost)]


def _in_order(values: Floats, a: Ints, b: Ints, c: Ints) -> tuple[Ints, Ints, Ints]:
    """Three arrays of indices, swapped so that their values rise."""

    def ordered(one: Ints, other: Ints) -> tuple[Ints, Ints]:
        swap = (other - one) * (values.take(one) > values.take(other))
        return one + swap, other - swap

    a, b = ordered(a, b)
    b, c = ordered(b, c)
    return *ordered(a, b), c


def _batches(rows: Rows, first: Ints, end: Ints, cost: Floats) -> Iterator[tuple[int, int]]:
    """Ranges of rows of about equal work, given each triangle's rows and its cost in one."""
    count = len(rows.across)
    work = np.cumsum(np.bincount(first, cost, count + 1) - np.bincount(end, cost, count + 1))
    starts = np.flatnonzero(np.diff(np.cumsum(work[:count]) // BATCH, prepend=-1))
    return pairwise([*starts.tolist(), count])
