"""Tell bare wall from the doors, gates, windows and pictures that are set into it or hang on it.

The map is split into regions in four ways: by depth, material, object and joints. A region is a
fitting if one wall lies on two sides of it, and it stands out from that wall.
"""

from dataclasses import dataclass, replace
from functools import cache, reduce

import numpy as np

from ...arrays import Bools, Floats, Ints, runs
from ..floor.patches import LOOK_HEIGHT_M
from ..level import Level
from .paint import LARGEST_M
from .regions import Regions, changes, grown
from .relief import Relief
from .strips import COLUMN_M, ROW_M, ROWS

IN_PLANE_M = 0.08  # a surface farther from the strip's plane is judged by a strip of its own
SET_IN_M = 0.3  # doors and pictures lie within this of the wall around them
PAST_FRAME_M = (0.15, 0.35)  # where the wall is looked for: past a slim frame, and a heavy one
PAST_TRIM_M = 0.75  # what reaches farther is a wall, and no pilaster, beam or cornice
THRESHOLD_M, SKIRTING_M, CORNICE_M = 0.2, 0.5, 0.45  # the highest of each, with its edge cells
DOOR_WIDTH_M, DOUBLE_DOOR_WIDTH_M = (0.5, 1.35), 2.2
DOOR_HEIGHT_M, DOUBLE_DOOR_HEIGHT_M = (1.75, 2.75), 3.2
FURNITURE_HEIGHT_M = 2.35  # wardrobes and open door leaves end below this
SCREEN_M = (2.5, 1.95)  # wide and high: a low wall that is still too long to be furniture
UNDER_A_RAIL_M = 1.5  # wider than a door, for a stretch of wall below a picture rail
LEAF_ROWS, LINTEL_ROWS = slice(3, 19), slice(19, 27)
LINTEL_M, AJAR_M = 0.03, 0.5  # the least and the most that a leaf lies behind its lintel
EYE_ROWS = slice(round(LOOK_HEIGHT_M / ROW_M) - 3, round(LOOK_HEIGHT_M / ROW_M) + 3)


@dataclass(frozen=True, eq=False)
class Surface:
    """What lies at one cell for each region."""

    there: Bools  # whether anything does, on the region's own strip and near its plane
    depth: Floats
    material: Ints
    part: Ints
    label: Ints
    step: Floats

    def is_like(self, other: "Surface") -> Bools:
        """Whether each pair could be one wall: of one material, at one depth."""
        level_with = np.abs(self.depth - other.depth) <= 2 * self.step
        return self.there & other.there & level_with & (self.material == other.material)


class Setting:
    """The regions of a relief, with their sizes in metres and a way to look round them.

    The relief is split in several ways at once: their maps of `edges` stand side by side.
    """

    def __init__(self, edges: Bools, relief: Relief, level: Level, head_room: Floats) -> None:
        self.regions = regions = Regions.between(edges)
        self._relief, self._level = relief, level
        self._columns = len(relief.strip)
        self._start = regions.cell[0] // self._columns * self._columns  # of each one's map
        self.left, self.right = regions.left - self._start, regions.right - self._start
        column = regions.cell[0] - self._start
        self._strip, self._step = relief.strip[column], relief.step[column]
        self.ceiling = head_room[self._strip]
        # Each lost a cell to its edges, all round.
        self.width = (regions.right - regions.left + 2) * COLUMN_M
        self.top = (regions.top + 1) * ROW_M
        self.on_floor = regions.bottom <= round(THRESHOLD_M / ROW_M)
        self.raised = regions.bottom > round(SKIRTING_M / ROW_M)
        self.own = self._at(column[None], regions.cell[1][None])[0]

    def around(self, away_m: float) -> list[Surface]:
        """What lies so far above, below, left and right of each, then off its two upper corners."""
        regions, columns, rows = self.regions, round(away_m / COLUMN_M), int(away_m / ROW_M)
        middle, waist = (self.left + self.right) // 2, (regions.bottom + regions.top) // 2
        waist = waist.clip(0, ROWS - 1)
        left, right = self.left - 1 - columns, self.right + columns
        over, under = regions.top + rows, regions.bottom - 1 - rows
        found = self._at(
            np.array([middle, middle, left, right, left, right]),
            np.array([over, under, waist, waist, over + 1, over + 1]),
        )
        # What lies past a wall that meets this one is in another room.
        crossings = self._relief.crossings
        for side, ends in ((2, (left, self.left)), (3, (self.right - 1, right))):
            first, last = (crossings[end.clip(0, len(crossings) - 1), waist] for end in ends)
            found[side] = replace(found[side], there=found[side].there & (first == last))
        return found

    def _at(self, column: Ints, row: Ints) -> list[Surface]:
        """A surface for each row of (k, regions) cells."""
        relief, within = self._relief, row.clip(0, ROWS - 1)
        column = column.clip(0, self._columns - 1)
        cell = column * ROWS + within
        triangle, depth = relief.triangle.take(cell), relief.depth.take(cell)
        there = (relief.strip[column] == self._strip) & (row == within)
        there &= (np.abs(depth) < SET_IN_M) & (row * ROW_M < self.ceiling)
        label = self.regions.label.take(cell + self._start * ROWS)
        ids = self._level.material[triangle], self._level.part[triangle], label
        return [Surface(*each, self._step) for each in zip(there, depth, *ids, strict=True)]


def bare_wall(
    relief: Relief, level: Level, head_room: Floats, seen: Ints, commonness: Floats
) -> tuple[Bools, Ints]:
    """(c, ROWS) where the shape of the wall lets a panel cover it, and each door's middle column.

    `head_room` is by strip, and `seen` columns are in sight. `commonness` is how much of the
    level's walls each material covers.
    """
    bounds = relief.cut | (np.abs(relief.depth) > IN_PLANE_M)
    splits: list[Bools] = []
    for edges in (
        changes(relief.depth, relief.step),
        changes(level.material.take(relief.triangle)),
        changes(level.part.take(relief.triangle)),
        relief.joint.copy(),
    ):
        edges |= bounds
        if not any(np.array_equal(edges, other) for other in splits):
            splits.append(edges)
    setting = Setting(np.concatenate(splits), relief, level, head_room)
    shapes, *_ = labels = np.split(setting.regions.label, len(splits))
    in_sight = np.zeros(len(setting.regions), bool)
    in_sight[shapes[seen, EYE_ROWS]] = True
    fitting, door = _fittings(setting, commonness)
    in_sight[0] = fitting[0] = door[0] = False
    bare = (in_sight & _is_as_tall_as_a_wall(setting)).take(shapes)
    if fitting.any():  # with the cells at its edges
        bare &= ~grown(np.any([fitting.take(label) for label in labels], axis=0), 2, 1)
    doors = np.append(_leaves_in_doorways(relief), (setting.left + setting.right)[door] // 2)
    return bare & ~level.glass.take(relief.triangle), doors


def _is_as_tall_as_a_wall(setting: Setting) -> Bools:
    """Wardrobes, open door leaves and mirrors are lower than a wall, and shorter than a screen."""
    top, width = setting.top, setting.width
    tall = top > np.minimum(FURNITURE_HEIGHT_M, setting.ceiling - SET_IN_M)
    hung = setting.raised & (width < UNDER_A_RAIL_M)
    hung &= top < np.minimum(DOOR_HEIGHT_M[1], setting.ceiling - ROW_M / 5)
    goes_on = setting.own.is_like(setting.around(PAST_FRAME_M[1])[0])
    long = width > np.where(goes_on, UNDER_A_RAIL_M, SCREEN_M[0])
    return (tall & ~hung) | (long & (top > SCREEN_M[1]))


def _fittings(setting: Setting, commonness: Floats) -> tuple[Bools, Bools]:
    """Which regions are fittings, and which of those are doors that a visitor might open."""
    own, top, width = setting.own, setting.top, setting.width
    upright = setting.on_floor & (top > DOOR_HEIGHT_M[0]) & (width > DOOR_WIDTH_M[0])
    narrow = width < DOUBLE_DOOR_WIDTH_M
    single = upright & (top < DOOR_HEIGHT_M[1]) & (width < DOOR_WIDTH_M[1])
    double = upright & (top < DOUBLE_DOOR_HEIGHT_M) & narrow
    full_height = ~setting.raised & (top > np.minimum(setting.ceiling, ROWS * ROW_M) - CORNICE_M)
    far_above, _, far_left, far_right, *_ = setting.around(PAST_TRIM_M)

    @cache
    def is_broad(wall: Surface) -> Bools:
        return wall.is_like(far_above) | wall.is_like(far_left) | wall.is_like(far_right)

    fitting, door = np.zeros((2, len(top)), bool)
    for away_m in PAST_FRAME_M:
        above, below, left, right, upper_left, upper_right = setting.around(away_m)
        # Modules are laid in courses, but the wall beside a door or a decal runs on past its top.
        passes_left, passes_right = (
            side.there & (side.label > 0) & (side.label != own.label) & (side.label == upper.label)
            for side, upper in ((left, upper_left), (right, upper_right))
        )
        corners = (above, left), (above, right), (below, left), (below, right)
        for wall, other in (*corners, (above, below), (left, right)):
            proud, recessed = own.depth > wall.depth + own.step, own.depth < wall.depth - own.step
            foreign = own.material != wall.material
            # The wall itself lies between pilasters, trim or gates, which are slim or rare.
            odd_one = is_broad(wall) & (commonness[own.material] < commonness[wall.material])
            stands_out = np.where(proud, ~full_height, odd_one)
            if other is not below:
                stands_out |= foreign & narrow & setting.raised & ~recessed
            if (wall, other) in corners:
                outlined = passes_left & passes_right & (own.part != wall.part)
                stands_out |= foreign & (narrow | ~recessed) & ~full_height
                stands_out |= np.where(recessed, is_broad(wall), True) & outlined
                stands_out |= recessed & setting.raised & is_broad(wall)
            set_in = wall.is_like(other)
            fitting |= set_in & stands_out
            if wall is above and other is not below:
                door |= set_in & single & (proud | recessed | passes_left | passes_right)
                door |= set_in & double & foreign
        # A cabinet or a headboard may reach the ceiling and both sides, but it overhangs the wall.
        fitting |= narrow & setting.raised & below.there & (own.depth > below.depth + own.step)
        # With no wall beside it, at the end of a passage; or none above it, under a low ceiling.
        lintel = above.there & (own.depth < above.depth - own.step)
        door |= single & lintel & ~left.there & ~right.there
        flanked = left.is_like(right) & (own.material != left.material)
        door |= double & flanked & ~above.there & (top < FURNITURE_HEIGHT_M)
    return (fitting & (width < LARGEST_M[0])) | door, door


def _leaves_in_doorways(relief: Relief) -> Ints:
    """The middle column of each door that is several regions: panelled, glazed or ajar."""
    leaf, lintel = (reduce(np.maximum, relief.depth.T[rows]) for rows in (LEAF_ROWS, LINTEL_ROWS))
    shut = (relief.triangle[:, LEAF_ROWS] >= 0).all(axis=1) & (np.abs(leaf) < AJAR_M)
    first, end = runs(shut & (lintel > leaf + np.maximum(relief.step, LINTEL_M)))
    width = (end - first) * COLUMN_M
    return ((first + end) // 2)[(width > DOOR_WIDTH_M[0]) & (width < DOUBLE_DOOR_WIDTH_M)]
