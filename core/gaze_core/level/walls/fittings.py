"""Tell bare wall from doors, pictures, windows and furniture set into it or before it."""

from dataclasses import dataclass

import cv2
import numpy as np

from ...arrays import Bools, Floats, Ints, runs
from ..level import Level
from .relief import COLUMN_M, ROW_M, ROWS, VOID_M, Relief
from .strips import Strips

IN_PLANE_M = 0.08  # a surface farther from the strip's plane is judged by a strip of its own
SET_IN_M = 0.3  # doors and pictures lie within this of the wall around them


@dataclass(frozen=True, eq=False)
class Regions:
    """Connected cells of a relief. Region 0 holds the edges between the others."""

    label: Ints  # (c, ROWS)
    left: Ints  # its first column
    right: Ints  # one past its last
    bottom: Ints
    top: Ints
    cell: tuple[Ints, Ints]  # the column and row of one cell of each

    @classmethod
    def between(cls, edges: Bools) -> "Regions":
        """The connected regions that a (c, ROWS) mask of edges leaves."""
        count, label, boxes, _ = cv2.connectedComponentsWithStats(
            (~edges).view(np.uint8), connectivity=4
        )
        one = np.zeros(count, np.intp)
        one[label.ravel()] = np.arange(label.size)
        bottom, left, rows, columns = np.maximum(boxes[:, :4], 0).T
        return cls(label, left, left + columns, bottom, bottom + rows, divmod(one, ROWS))

    @property
    def width_m(self) -> Floats:
        """Each region's extent along the wall."""
        return (
            self.right - self.left + 2
        ) * COLUMN_M  # with the edge cells that were taken from it

    @property
    def top_m(self) -> Floats:
        """The height of each region's top above the floor."""
        return (self.top + 1) * ROW_M

    @property
    def stands_on_floor(self) -> Bools:
        """Whether each region reaches down to the lowest rows."""
        return self.bottom <= 2


@dataclass(frozen=True, eq=False)
class Surface:
    """What lies at one cell for each region."""

    depth: Floats
    material: Ints
    part: Ints

    def same_wall_as(self, other: "Surface", step: Floats) -> Bools:
        """Whether each pair has one material, and depths within two `step`s."""
        return (
            (np.abs(self.depth - other.depth) <= 2 * step)
            & (self.material == other.material)
            & (np.minimum(self.part, other.part) >= 0)
        )


def bare_wall(
    relief: Relief, strips: Strips, level: Level, seen: Ints, seen_row: int
) -> tuple[Bools, Ints]:
    """(c, ROWS) where a panel may cover the wall, and the middle column of each door.

    `seen` columns are in sight.
    """
    void = relief.triangle < 0
    material, part = (
        np.where(void, -1, ids[relief.triangle]) for ids in (level.material, level.part)
    )
    apart = np.abs(relief.depth) > IN_PLANE_M
    shapes = Regions.between(_edges(relief.depth, relief.step) | relief.cut | apart)
    skins = Regions.between(_edges(material, 0) | _edges(part, 0) | relief.cut | apart)

    head_room = strips.head_room[relief.strip]
    walls = _as_tall_as_a_wall(shapes, head_room[shapes.cell[0]]) | _runs_on_past_a_rail(
        shapes, relief, material, part
    )
    walls &= ~_stands_before_a_wall(shapes, relief, head_room[shapes.cell[0]])
    in_sight = np.zeros(len(walls), bool)
    in_sight[shapes.label[seen, seen_row - 3 : seen_row + 3]] = True
    bare = (walls & in_sight)[shapes.label] & (shapes.label > 0) & ~level.glass[relief.triangle]
    doors = []
    for regions in (shapes, skins):
        door, picture = np.zeros((2, len(regions.left)), bool)
        ceiling = head_room[regions.cell[0]]
        between_trim = (regions.bottom <= 5) | _runs_on_past_a_rail(regions, relief, material, part)
        between_trim |= (regions.top_m > ceiling - 0.45) & (regions.width_m > 2.5)
        for away_m in (0.15, 0.35):  # past a slim frame, and past a heavy one
            surfaces, step = (
                _surroundings(regions, relief, material, part, away_m),
                relief.step[regions.cell[0]],
            )
            door[1:] |= _is_door(regions, surfaces, step)[1:]
            picture[1:] |= _is_picture(regions, surfaces, step, ceiling, between_trim)[1:]
        fitting = (door | picture)[regions.label].view(np.uint8)
        bare &= cv2.dilate(fitting, np.ones((5, 3), np.uint8)) == 0  # with the cells at its edges
        doors.append((regions.left[door] + regions.right[door]) // 2)
    return bare, np.concatenate(doors)


def leaves_in_doorways(relief: Relief) -> Ints:
    """The middle column of each door that is several regions: panelled, glazed or ajar."""
    leaf = relief.depth[:, 3:19].max(axis=1)
    under_a_lintel = relief.depth[:, 19:27].max(axis=1) > leaf + np.maximum(relief.step, 0.03)
    first, end = runs(
        under_a_lintel & (relief.triangle[:, 3:19] >= 0).all(axis=1) & (np.abs(leaf) < 0.5)
    )
    width = (end - first) * COLUMN_M
    return ((first + end) // 2)[(width > 0.5) & (width < 2.05)]


def _edges(values: Floats | Ints, step: Floats | int) -> Bools:
    """The cells on both sides of every change greater than `step`."""
    limit = np.broadcast_to(step, len(values))[:, None]
    sideways, upward = (
        np.abs(np.diff(values, axis=0)) > limit[1:],
        np.abs(np.diff(values, axis=1)) > limit,
    )
    edges = np.zeros(values.shape, bool)
    edges[1:] |= sideways
    edges[:-1] |= sideways
    edges[:, 1:] |= upward
    edges[:, :-1] |= upward
    return edges


def _as_tall_as_a_wall(regions: Regions, head_room: Floats) -> Bools:
    """Wardrobes, open door leaves and framed mirrors: lower than a wall, and no long screen."""
    top = regions.top_m
    inset = (
        (regions.bottom > 5) & (regions.width_m < 1.6) & (top < np.minimum(2.6, head_room - 0.02))
    )
    return ((top > np.minimum(2.35, head_room - 0.3)) & ~inset) | (
        (top > 1.95) & (regions.width_m > 2.5)
    )


def _runs_on_past_a_rail(regions: Regions, relief: Relief, material: Ints, part: Ints) -> Bools:
    """Wider than a door, with the same wall above it."""
    own, above, *_ = _surroundings(regions, relief, material, part, 0.35)
    return (
        own.same_wall_as(above, relief.step[regions.cell[0]] / 2)
        & (regions.width_m > 1.5)
        & (regions.top_m > 1.95)
    )


def _stands_before_a_wall(regions: Regions, relief: Relief, head_room: Floats) -> Bools:
    """A tall wardrobe: over its top, the room's own wall shows a little farther back."""
    behind = relief.depth[
        (regions.left + regions.right) // 2,
        np.minimum([regions.top + 1, regions.top + 2], ROWS - 1),
    ]
    sized = (regions.top_m < np.minimum(2.65, head_room - 0.1)) & (regions.width_m < 4.2)
    return sized & ((behind < -SET_IN_M) & (behind > VOID_M + 0.01)).all(axis=0)


def _surroundings(
    regions: Regions, relief: Relief, material: Ints, part: Ints, away_m: float
) -> list[Surface]:
    """What lies in each region, then this far above it, below it, to its left and to its right."""
    own_strip, columns, rows = (
        relief.strip[regions.cell[0]],
        round(away_m / COLUMN_M),
        int(away_m / ROW_M),
    )
    middle, waist = (regions.left + regions.right) // 2, (regions.bottom + regions.top) // 2

    def surface(column: Ints, row: Ints) -> Surface:
        at = np.clip(column, 0, len(part) - 1), np.clip(row, 0, ROWS - 1)
        there = (
            (relief.strip[at[0]] == own_strip)
            & (row == at[1])
            & (np.abs(relief.depth[at]) < SET_IN_M)
        )
        return Surface(relief.depth[at], material[at], np.where(there, part[at], -1))

    above, below = surface(middle, regions.top + rows), surface(middle, regions.bottom - 1 - rows)
    sides = surface(regions.left - 1 - columns, waist), surface(regions.right + columns, waist)
    return [surface(*regions.cell), above, below, *sides]


def _is_door(regions: Regions, surfaces: list[Surface], step: Floats) -> Bools:
    """A door differs from the wall over it, and that same wall comes down beside it."""
    own, above, _, left, right = surfaces
    framed = left.same_wall_as(above, step) | right.same_wall_as(above, step)
    let_in = (own.part != above.part) & ((left.part == above.part) | (right.part == above.part))
    set_in = framed & (let_in | ~own.same_wall_as(above, step / 2))
    ends_a_passage = (
        (own.depth < above.depth - step) & (left.part < 0) & (right.part < 0) & (above.part >= 0)
    )
    up_to_the_ceiling = (
        (above.part < 0) & left.same_wall_as(right, step) & (own.material != left.material)
    )
    widest, tallest = np.where(own.material != above.material, [[2.2], [3.2]], [[1.35], [2.75]])
    sized = (
        (regions.top_m > 1.75)
        & (regions.top_m < tallest)
        & (regions.width_m > 0.5)
        & (regions.width_m < widest)
    )
    return (
        regions.stands_on_floor
        & sized
        & (set_in | ends_a_passage | (up_to_the_ceiling & (regions.top_m < 2.35)))
    )


def _is_picture(
    regions: Regions, surfaces: list[Surface], step: Floats, head_room: Floats, between_trim: Bools
) -> Bools:
    """A picture, mirror or window is an island in one wall.

    It stands proud of it, or is of another material.

    A region that could lie `between_trim`, as a wall does from skirting to cornice, is none if it
    is a little set back.
    """
    own, above, below, left, right = surfaces

    def stands_out_from(wall: Surface) -> Bools:
        is_trim = between_trim & (wall.depth > own.depth + step) & (wall.depth < own.depth + 0.1)
        return (
            (wall.part >= 0)
            & ~is_trim
            & ((own.depth > wall.depth + step) | (own.material != wall.material))
        )

    # An object of its own amid one other, as a decal is.
    island = (above.part >= 0) & (own.part != above.part)
    island &= (above.part == below.part) & (above.part == left.part) & (above.part == right.part)
    for wall, same in (
        (above, below),
        (above, left),
        (above, right),
        (below, left),
        (below, right),
    ):
        island |= wall.same_wall_as(same, step) & stands_out_from(wall)
    in_mid_wall = (regions.bottom > 5) & (regions.top_m < head_room - 0.02)
    # What is set back between pilasters, or under a cornice, is the wall itself.
    for wall, enough in ((left, left.same_wall_as(right, step)), (above, in_mid_wall)):
        island |= (
            enough
            & (regions.width_m < 2.5)
            & stands_out_from(wall)
            & (own.depth > wall.depth - step)
        )
    return island & ~regions.stands_on_floor & (regions.width_m < 6.5)
