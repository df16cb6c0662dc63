"""A coarse map of each plane, seen square on. The maps stand side by side in one array."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from ...arrays import UP, Bools, Floats, Ints, dot, ragged, range_of_each, rightward
from ..survey import Survey
from ..walls.paint import BUSY, boldness, tolerated
from ..walls.relief import CLEAR_M
from ..walls.sample import WallSample
from .planes import IN_PLANE_M, Planes

CONTEXT_M = 3.0  # mapped beyond what was seen
TALLEST_M = 30.0
CELLS_M = (0.2, 0.5)  # the finest, and the coarsest, which still meets every window
MOST_CELLS = 1_500_000  # about two seconds; past this the least prominent planes are left out
SET_IN_M = 0.5  # windows, doors and signs lie within this of the wall around them
SKIM_M = 0.06  # before a plane, where rays along it meet what stands out
DOOR_M = (3.2, 3.6)  # a region up to this wide and high needs only a frame to be a fitting
SHOP_FRONT_M = 5.5  # a taller region is a wall, whatever is round it
PAST_TRIM_M = 1.0  # pilasters and cornices are slimmer


@dataclass(frozen=True, eq=False)
class Elevations:
    """Columns of cells, plane after plane. No cell on the border of a map is bare."""

    cell_m: float
    plane: Ints  # (c,)
    along: Floats  # (c,) of the column's middle
    foot_z: Floats  # (c,) of the middle of its lowest cell
    own: Bools  # (c, rows) where the plane's own surface shows
    bare: Bools  # (c, rows) where that is no fitting, and nothing crosses the space in front
    painted: Bools  # (c, rows) where a light or a painted feature keeps it from being bare
    doubts: tuple[str, ...] = ()

    def z(self, column: Ints, row: Ints) -> Floats:
        """The height of the middle of these cells."""
        return self.foot_z[column] + row * self.cell_m


@dataclass(frozen=True, eq=False)
class Probe:
    """Looks square on at points of planes."""

    survey: Survey
    planes: Planes
    unfit: Bools  # (t,) triangles that are never wall

    def at(self, plane: Ints, along: Floats, z: Floats) -> tuple[Floats, Bools, Ints]:
        """The first surface: how far before the plane, whether it is its own, and its triangle."""
        planes, level = self.planes, self.survey.level
        origins, normal = planes.point(plane, along, z, CLEAR_M), planes.normal[plane]
        hits = self.survey.solid.first(origins, -normal, CLEAR_M + SET_IN_M)
        depth = CLEAR_M - hits.distance
        own = (np.abs(depth) < IN_PLANE_M) & ~self.unfit[hits.triangle]
        own &= level.material[hits.triangle] == planes.material[plane]
        return depth, own, hits.triangle


def map_planes(probe: Probe) -> Elevations:
    """Map the planes round their seen points, as finely as MOST_CELLS allows."""
    planes = probe.planes
    along = dot(planes.seen, rightward(planes.normal)[planes.seen_plane])
    (left, right), (low, high) = (
        range_of_each(planes.seen_plane, values) for values in (along, planes.seen[:, 2])
    )
    width = right - left + 2 * CONTEXT_M
    height = np.minimum(high - low + 2 * CONTEXT_M, TALLEST_M)
    area = width * height
    cell_m = float(np.clip(np.sqrt(area.sum() / MOST_CELLS), *CELLS_M))
    order = np.argsort(-planes.prominence / np.sqrt(area), kind="stable")
    mapped = np.sort(order[np.cumsum(area[order]) <= 1.001 * MOST_CELLS * cell_m**2])
    widths, heights = (np.ceil(side[mapped] / cell_m).astype(int) for side in (width, height))

    owner, rank = ragged(widths)
    plane = mapped[owner]
    along, foot_z = left[plane] - CONTEXT_M + rank * cell_m, low[plane] - CONTEXT_M
    column, row = ragged(np.where((rank > 0) & (rank < widths[owner] - 1), heights[owner] - 1, 0))
    own, near = np.zeros((2, len(plane), heights.max(initial=1)), bool)
    triangle = np.full(own.shape, -1)
    depth, own[column, row], triangle[column, row] = probe.at(
        plane[column], along[column], foot_z[column] + row * cell_m
    )
    triangle[~own] = -1
    near[column, row] = np.isfinite(depth)
    own[:, 0] = False
    behind = np.zeros_like(own)
    behind[column, row] = depth < -IN_PLANE_M
    own[1:-1] |= behind[1:-1] & own[:-2] & own[2:]  # seams between modules
    own[:, 1:-1] |= behind[:, 1:-1] & own[:, :-2] & own[:, 2:]

    maps = Elevations(cell_m, plane, along, foot_z, own, own, own)
    cut = _crossed(probe, maps, np.cumsum(widths) - widths, widths, heights)
    bare = own & ~cut
    bare &= ~_fittings(maps, bare, (near & ~own) | cut)
    bold = _paint_and_lights(probe, maps, np.where(bare, triangle, -1))
    limit = tolerated(bold, bare, cell_m)
    painted = bold > limit
    return replace(maps, bare=bare & ~painted, painted=painted, doubts=(BUSY,) if limit else ())


def _paint_and_lights(probe: Probe, maps: Elevations, triangle: Ints) -> Floats:
    """The boldness of the cells that have a triangle."""
    planes, level, cell_m = probe.planes, probe.survey.level, maps.cell_m
    column, row = np.nonzero(triangle >= 0)
    points = planes.point(maps.plane[column], maps.along[column], maps.z(column, row), 0.0)
    bold = boldness(level, triangle, points, maps.plane, cell_m)
    out = SKIM_M * planes.normal[planes.seen_plane]
    sample = WallSample.met_by(level, probe.survey.solid, planes.seen + out, -2 * out)
    lit = sample.is_light(triangle[column, row], points)
    bold[column[lit], row[lit]] = np.inf
    return bold


def _crossed(probe: Probe, maps: Elevations, starts: Ints, widths: Ints, heights: Ints) -> Bools:
    """Rays that skim each plane meet what the map sees edge-on: the ground, pipes, other walls."""
    planes, solid, cell_m = probe.planes, probe.survey.solid, maps.cell_m
    cut = np.zeros_like(maps.own)
    owner, row = ragged(heights)
    first = starts[owner]
    origins = planes.point(maps.plane[first], maps.along[first], maps.z(first, row), SKIM_M)
    directions = rightward(planes.normal)[maps.plane[first]]
    for ray, hits in solid.layers(origins, directions, (widths[owner] - 1) * cell_m):
        cut[first[ray] + np.rint(hits.distance / cell_m).astype(int), row[ray]] = True
    origins = planes.point(maps.plane, maps.along, maps.foot_z, SKIM_M)
    for ray, hits in solid.layers(origins, UP, (heights.repeat(widths) - 1) * cell_m):
        cut[ray, np.rint(hits.distance / cell_m).astype(int)] = True
    return cut


def _fittings(maps: Elevations, bare: Bools, other: Bools) -> Bools:
    """The regions of `bare` that are set into some `other` surface: windows, doors and signs."""
    if not bare.any():
        return bare
    _, label, boxes, _ = cv2.connectedComponentsWithStats(bare.view(np.uint8), connectivity=4)
    bottom, left, rows, columns = boxes[:, :4].T
    middle, waist = left + columns // 2, bottom + rows // 2

    def at(column: Ints, row: Ints) -> Bools:
        column = column.clip(0, len(other) - 1)
        same_map = maps.plane[column] == maps.plane[middle]
        return other[column, row.clip(0, other.shape[1] - 1)] & same_map

    def around(cells: int) -> tuple[Bools, Bools, Bools, Bools]:
        sides = at(left - cells, waist), at(left + columns - 1 + cells, waist)
        return at(middle, bottom + rows - 1 + cells), at(middle, bottom - cells), *sides

    above, _, on_left, on_right = around(1)
    small = (columns * maps.cell_m <= DOOR_M[0]) & (rows * maps.cell_m <= DOOR_M[1])
    fitting = small & above & on_left & on_right
    above, below, on_left, on_right = around(round(PAST_TRIM_M / maps.cell_m))
    fitting |= (rows * maps.cell_m <= SHOP_FRONT_M) & above & (below | on_left | on_right)
    fitting |= small & on_left & on_right
    return fitting[label]
