"""The bare wall in sight of the floor, and the doors in it."""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Bools, Floats, Ints, range_of_each
from ...cores import parallel_work
from ...progress import Work
from ..boxes import BoxTest
from ..floor.patches import LOOK_HEIGHT_M
from ..level import Level
from ..rays import Rays
from .fittings import EYE_ROWS, bare_wall
from .outlines import CELLS_PER_TRIANGLE
from .paint import BUSY, boldness, thin_lines, tolerated
from .props import STRIDE_M, over_stairs, prop_sides, round_ends
from .regions import grown
from .relief import Relief, scan
from .sample import WallSample
from .strips import COLUMN_M, ROW_M, ROWS, Strips

CONTEXT_M = 0.9  # mapped beyond what was seen, to learn what a surface is set into
SEEN_COLUMNS = 8  # a column this near a point that was seen counts as in sight
BATCH_COLUMNS = 6000
SQUARE_COLUMNS = round(ROW_M / COLUMN_M)
LINE_SPAN = slice(round(1.1 / ROW_M), round(2.0 / ROW_M))  # where panels hang
LINE_ROWS = slice(LINE_SPAN.start, LINE_SPAN.stop, 2)
NOT_WALL = (
    "door|window|painting|picture|poster|artwork|mirror|curtain"
    "|wardrobe|cupboard|bookcase|shelf|fridge|train|locker|crate"
)


@dataclass(frozen=True, eq=False)
class Walls:
    """Columns of wall COLUMN_M wide, strip after strip.

    Each strip's first and last columns are never bare.
    """

    strips: Strips
    strip: Ints  # (c,)
    number: Ints  # (c,) as in Relief
    depth: Floats  # (c, ROWS) as in Relief; inf wherever the wall is not bare
    # (c,) how far the ground beneath lies below the floor; inf where the column is out of sight.
    drop: Floats
    door: Bools  # (c,) the middle of a door
    gap: Bools  # (c,) as in Relief
    doubts: tuple[str, ...] = ()
    limit: float = 0.0  # the boldest paint that a panel may cover

    def doors(self) -> tuple[Floats, Floats]:
        """The middle of each door's threshold, and its normal."""
        strip = self.strip[self.door]
        return self.strips.point(
            strip, (self.number[self.door] + 0.5) * COLUMN_M, 0.0, 0.0
        ), self.strips.normal[strip]


def sample_of(strips: Strips, level: Level, solid: Rays) -> WallSample:
    """The points that were seen on the strips."""
    eyes = strips.point(strips.seen_strip, strips.seen_along, LOOK_HEIGHT_M, 0.1)
    return WallSample.met_by(level, solid, eyes, -0.2 * strips.normal[strips.seen_strip])


def find_walls(
    strips: Strips,
    level: Level,
    solid: Rays,
    sample: WallSample | None = None,
    limit: float | None = None,
) -> Work[Walls]:
    """Scan the strips, and mark their bare wall and their doors.

    Some of a level's strips are judged by the `sample` and the `limit` of them all.
    """
    left, right = range_of_each(strips.seen_strip, strips.seen_along)
    first = np.floor((left - CONTEXT_M) / COLUMN_M).astype(np.int64)
    widths = np.ceil((right + CONTEXT_M) / COLUMN_M).astype(np.int64) - first
    starts, total = np.cumsum(widths) - widths, int(widths.sum())
    seen = (starts - first)[strips.seen_strip] + np.floor(strips.seen_along / COLUMN_M).astype(
        np.int64
    )
    walls = Walls(
        strips,
        np.zeros(total, np.int64),
        np.zeros(total, np.int64),
        np.zeros((total, ROWS), np.float32),
        _drops(seen, strips.seen_drop, total),
        *np.zeros((2, total), bool),
    )
    judge = sample or sample_of(strips, level, solid)
    named = judge.unless_most(level.named(NOT_WALL))
    boxes = BoxTest(level) if total * ROWS > CELLS_PER_TRIANGLE * len(level.triangles) else None
    colours = level.appearance.plain_colours(len(level.triangles))
    bold = np.zeros((total, ROWS), np.float32)

    def mark(batch: int) -> None:
        which = np.flatnonzero(starts // BATCH_COLUMNS == batch)
        start, end = starts[which[0]], starts[which[-1]] + widths[which[-1]]
        relief = scan(strips, which, first[which], widths[which], solid, boxes)
        seen_here = seen[(seen >= start) & (seen < end)] - start
        bare, doors = bare_wall(relief, level, strips.head_room, seen_here, judge.commonness)
        bare &= ~named.take(relief.triangle) & ~round_ends(relief)
        bare[prop_sides(relief, strips, level, solid) | _stair_walls(relief, strips, solid)] = False
        if level.glows.any():
            glows = bare & level.glows.take(relief.triangle)
            bare[glows] = ~judge.is_light(relief.triangle[glows], relief.points(glows))
        bold[start:end] = _painted(relief, bare & _varied(relief, bare, colours)[:, None], level)
        walls.strip[start:end], walls.number[start:end] = relief.strip, relief.number
        walls.depth[start:end] = np.where(bare, relief.depth, np.inf)
        walls.gap[start:end] = relief.gap
        walls.door[start + doors] = True

    yield from parallel_work(
        mark, np.unique(starts // BATCH_COLUMNS), "Finding the walls", (0.2, 1)
    )
    at_eye_level = walls.number % SQUARE_COLUMNS == 0, EYE_ROWS
    if limit is None:
        limit = tolerated(bold[at_eye_level], np.isfinite(walls.depth[at_eye_level]), ROW_M)
    walls.depth[bold > limit] = np.inf
    return replace(walls, doubts=(BUSY,) if limit else (), limit=limit)


def _varied(relief: Relief, bare: Bools, colours: Ints) -> Bools:
    """(c,) whether the bare cells of each column's strip have more than one plain colour."""
    strip = relief.strip - relief.strip[0]
    starts = np.flatnonzero(np.diff(strip, prepend=-1)) * ROWS
    colour, far = colours.take(relief.triangle).ravel(), ~bare.ravel() * np.int32(2**30)
    low, high = np.minimum.reduceat(colour + far, starts), np.maximum.reduceat(colour - far, starts)
    return ((low < 0) | (low < high))[strip]


def _painted(relief: Relief, bare: Bools, level: Level) -> Floats:
    """The boldness of the bare cells, whose colours are read in squares."""
    if not bare.any():
        return np.zeros(bare.shape, np.float32)
    read, rows = relief.number % SQUARE_COLUMNS == 0, np.zeros(ROWS, bool)
    triangle, rows[LINE_ROWS] = np.where(bare, relief.triangle, -1), True
    points = relief.points(bare & read[:, None])
    bold = boldness(level, triangle[read], points, relief.strip[read], ROW_M)
    bold = bold[np.maximum(np.cumsum(read) - 1, 0)]
    lines = thin_lines(level, triangle[:, LINE_ROWS], relief.points(bare & rows), COLUMN_M)
    bold[:, LINE_SPAN] = np.maximum(bold[:, LINE_SPAN], lines[:, None])
    return bold


def _stair_walls(relief: Relief, strips: Strips, solid: Rays) -> Bools:
    """(c,) the columns over a flight, which reaches past the strides that find it."""
    strip, along = relief.strip, (relief.number + 0.5) * COLUMN_M
    tried = relief.number % round(STRIDE_M / 2 / COLUMN_M) == 0
    points = strips.point(strip[tried], along[tried], LOOK_HEIGHT_M, 0.0)
    found = np.zeros((len(strip), 1), bool)
    found[tried, 0] = over_stairs(solid, points, strips.normal[strip[tried]])
    return grown(found, round(2 * STRIDE_M / COLUMN_M), 0)[:, 0]


def _drops(seen: Ints, drop: Floats, total: int) -> Floats:
    drops = np.full(total, np.inf)
    np.minimum.at(
        drops,
        (seen[:, None] + np.arange(-SEEN_COLUMNS, SEEN_COLUMNS + 1)).ravel(),
        drop.repeat(2 * SEEN_COLUMNS + 1),
    )
    return drops
