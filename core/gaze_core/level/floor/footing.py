"""The surfaces with room for a person in each column of a grid, and the steps between them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import UP, Bools, Floats, Ints, spread
from ...brief.level import LevelSettings
from ...cores import in_parallel, parallel_work
from ...progress import Work, slices
from ..level import Level
from ..rays import DOUBLED_M, Rays
from .columns import FLUSH_M, STEEPEST_COS, Grid
from .sections import Cuts, Rows, cut_along

STAGE = "Finding the floor"
WAIST_M, OVER_A_STEP_M, UNDER_THE_HEAD_M = 0.95, 0.05, 0.2
PLUMB_COS = 1e-7  # a steeper face covers no column
FARTHEST = 1e17  # a corner farther off is damage, which rays pass through too
# A surface is sorted as one integer: its column, its depth in ticks, and whether it is steep.
TICK_M, DEPTH_BITS = 2.0**-20, 37
BATCH = 30_000  # cells at a time: their arrays stay in cache, and need no fresh memory
SLACK_M = 2e-5  # what is modelled just as high as a limit is at that limit


@dataclass(frozen=True, eq=False)
class Footing:
    """One row for each surface that could be stood on, by layer from the top, block and column."""

    column: tuple[Ints, Ints]
    z: Floats
    head_room: Floats  # inf under open sky
    steps: Ints  # (k, 2) with nothing between them at the knee, the waist or the head


def find_footing(
    level: Level, blocks: Ints, side: int, grid: Grid, solid: Rays, settings: LevelSettings
) -> Work[Footing]:
    """In (b, 2) square blocks, each `side` columns wide."""
    mesh = yield from _Mesh.on(level, grid)
    rows = Rows(blocks, side)
    stacks = yield from _Stacks.find(rows, mesh, settings.head_room)
    order = np.argsort(stacks.rank, kind="stable")
    number = np.full(len(order) + 1, -1)
    number[order] = np.arange(len(order))
    body = np.array(
        [settings.step_height + OVER_A_STEP_M, WAIST_M, settings.head_room - UNDER_THE_HEAD_M]
    )

    def steps_along(axis: int, lines: Rows) -> Work[list[Ints]]:
        stride = 1 if axis else rows.pitch
        onto = stacks.next_to(stride, settings.step_height)
        # A crack may lie between two cells, but a wide one only in a level floor.
        cracks = stacks.past_cracks(onto < 0, stride, (settings.step_height, FLUSH_M))
        walls, span = mesh.walls_along(axis, lines), (0.5 + axis / 4, 0.75 + axis / 4)
        stopped = parallel_work(lambda cuts: stacks.stopped(cuts(), onto, body), walls, STAGE, span)
        onto[np.concatenate((yield from stopped))] = -1

        def from_cells(batch: slice) -> Ints:
            there = number.take(onto.take(order[batch]))
            here = np.flatnonzero(there >= 0)
            return np.column_stack([here + batch.start, there.take(here)])

        found = in_parallel(from_cells, slices(len(order), BATCH))
        return [*found, number[cracks[stacks.are_clear(cracks, body, grid, solid)]]]

    steps = yield from steps_along(0, Rows(blocks[:, ::-1], side))
    steps += yield from steps_along(1, rows)
    column = rows.coordinates(stacks.place.take(order))
    z, head_room = stacks.z.take(order), stacks.head_room.take(order)
    return Footing(column, z, head_room, np.concatenate(steps))


@dataclass(frozen=True, eq=False)
class _Mesh:
    """The triangles that reach past a line of the grid, in its coordinates."""

    vertices: tuple[Floats, Floats, Floats]  # in cells, in cells, and in metres
    corners: Ints  # (3, t)
    flatness: Floats  # the cosine of each one's slope; NaN if it has none

    @classmethod
    def on(cls, level: Level, grid: Grid) -> Work["_Mesh"]:
        with np.errstate(all="ignore"):
            across, along = (
                grid.frame.axes[:2] @ (level.vertices - grid.frame.origin).T
            ) / grid.cell_m - 0.5
            z = np.where(
                np.abs(across) + np.abs(along) + np.abs(level.vertices[:, 2]) < FARTHEST,
                level.vertices[:, 2],
                np.nan,
            )
            square = np.ceil(across) + np.pi * np.ceil(along)
        vertices = across, along, z

        def measured(batch: slice) -> tuple[Ints, Floats]:
            corners = np.ascontiguousarray(level.triangles[batch].T, np.intp)
            a, b, c = square.take(corners)
            corners = corners.compress((a != b) | (a != c), 1)
            with np.errstate(all="ignore"):
                x, y, up = (each.take(corners[1:]) - each.take(corners[0]) for each in vertices)
                plan = np.abs(x[0] * y[1] - x[1] * y[0]) * grid.cell_m
                sides = (y[0] * up[1] - y[1] * up[0]) ** 2 + (x[0] * up[1] - x[1] * up[0]) ** 2
                return corners, plan / np.sqrt(plan**2 + sides)

        batches = slices(len(level.triangles), 100_000)
        found = yield from parallel_work(measured, batches, STAGE, (0, 0))
        return cls(vertices, *map(np.hstack, zip(*found, strict=True)))

    def walls_along(self, axis: int, lines: Rows) -> list[Callable[[], Cuts]]:
        """The cuts of what is too steep to walk on, by the lines that run along an axis."""
        vertices = self.vertices[1 - axis], self.vertices[axis], self.vertices[2]
        return cut_along(lines, vertices, self.corners.compress(self.flatness <= STEEPEST_COS, 1))


@dataclass(frozen=True, eq=False)
class _Stacks:
    """The cells column by column, and in each from the top down."""

    rows: Rows
    column: Ints
    place: Ints
    rank: Ints  # by how many surfaces are above it, and then by block
    z: Floats
    head_room: Floats

    @classmethod
    def find(cls, rows: Rows, mesh: _Mesh, head_room: float) -> Work["_Stacks"]:
        covers = mesh.flatness > PLUMB_COS
        steep = mesh.flatness[covers] <= STEEPEST_COS
        heights = mesh.vertices[2][:: len(mesh.vertices[2]) // 1000 + 1]
        heights = np.sort(np.append(heights[np.isfinite(heights)], 0.0))
        deepest = 2**DEPTH_BITS - 1
        top = np.round(heights[len(heights) // 2]) + TICK_M * 2 ** (DEPTH_BITS - 1)

        def stacked(cuts: Callable[[], Cuts]) -> tuple[Ints, Ints, Ints, Floats, Floats]:
            column, z, triangle = cuts().at_columns()
            depth = ((top + TICK_M / 2 - z) / TICK_M).clip(0, deepest).astype(np.int64)
            key = np.sort((column << (DEPTH_BITS + 1)) | (depth << 1) | steep.take(triangle))
            column, z = key >> (DEPTH_BITS + 1), top - ((key >> 1) & deepest) * TICK_M
            room, is_top = -np.diff(z, prepend=0), np.diff(column, prepend=-1) != 0
            room[is_top] = np.inf
            layer = np.cumsum(room > DOUBLED_M)
            layer -= np.maximum.accumulate(layer * is_top)
            stands = np.flatnonzero((room >= head_room - SLACK_M) & (key & 1 == 0))
            column, layer, z, room = (each.take(stands) for each in (column, layer, z, room))
            rank = layer * rows.blocks + rows.block_of(column)
            rank = rank.astype(np.min_scalar_type(rank.max(initial=0)))  # which sorts quicker
            return column, rows.place_of(column), rank, z, room

        jobs = cut_along(rows, mesh.vertices, mesh.corners.compress(covers, 1))
        found = yield from parallel_work(stacked, jobs, STAGE, (0, 0.5))
        return cls(rows, *map(np.concatenate, zip(*found, strict=True)))

    @cached_property
    def _first(self) -> Ints:
        """How many cells come before each column."""
        return np.cumsum(np.bincount(self.column + 1, minlength=self.rows.count + 2))

    def _at(self, place: Ints) -> tuple[Ints, Ints]:
        """Each of these places with each cell in its column."""
        column = self.rows.before(place)
        first = self._first.take(column)
        own, cell = spread(first, self._first.take(column + 1) - first)
        there = np.flatnonzero(self.place.take(cell) == place.take(own))
        return own.take(there), cell.take(there)

    def _reached(self, cells: Ints, stride: int, rise: float) -> Ints:
        """For each of these, the cell so many places on and within the `rise`; or -1."""
        own, other = self._at(self.place.take(cells) + stride)
        near = np.abs(self.z.take(other) - self.z.take(cells.take(own))) <= rise + SLACK_M
        onto = np.full(len(cells), -1)
        onto[own[near]] = other[near]
        return onto

    def next_to(self, stride: int, rise: float) -> Ints:
        """The same for all cells. Most have as many cells above them as their neighbour has."""
        onto = np.empty(len(self.z), np.intp)

        def fill(batch: slice) -> None:
            place = self.place[batch] + stride
            guess = self._first.take(self.rows.before(place)) - self._first.take(self.column[batch])
            guess += np.arange(batch.start, batch.stop)
            wrong = self.place.take(guess, mode="clip") != place
            wrong |= np.abs(self.z.take(guess, mode="clip") - self.z[batch]) > rise
            others = np.flatnonzero(wrong | (guess >= len(onto)))
            guess[others] = self._reached(others + batch.start, stride, rise)
            onto[batch] = guess

        in_parallel(fill, slices(len(onto), BATCH))
        return onto

    def past_cracks(self, at_an_end: Bools, stride: int, rises: tuple[float, ...]) -> Ints:
        """(k, 2) those cells with the first that is two or more strides on, within each one's rise."""
        pairs, cells = [], np.flatnonzero(at_an_end)
        for strides, rise in enumerate(rises, 2):
            onto = self._reached(cells, strides * stride, rise)
            pairs.append(np.column_stack([cells, onto])[onto >= 0])
            cells = cells[onto < 0]
        return np.concatenate(pairs)

    def stopped(self, walls: Cuts, onto: Ints, body: Floats) -> Ints:
        """The cells whose step `onto` the next meets one of these walls at a height of the `body`."""
        column, low, high = walls.after_columns()
        place = walls.rows.place_of(column)
        if walls.rows is not self.rows:  # they run the other way
            along, across = walls.rows.coordinates(place)
            place = self.rows.place(self.rows.rows_before(across), along)
        wall, cell = self._at(place)
        floor = np.maximum(self.z.take(cell), self.z.take(onto.take(cell)))
        low, high = low.take(wall) - floor, high.take(wall) - floor
        met = np.zeros(len(cell), bool)
        for height in body + SLACK_M:
            met |= (low <= height) & (high >= height)
        return cell[met]

    def are_clear(self, pairs: Ints, body: Floats, grid: Grid, solid: Rays) -> Bools:
        """Whether rays pass between each of (k, 2) cells at all heights of the `body`."""
        here, there = grid.points(
            self.rows.coordinates(self.place[pairs.T]), self.z[pairs].max(axis=1)
        )
        return ~solid.blocked(here + body[:, None, None] * UP, there - here).any(axis=0)
