"""Bays: the largest rectangles of bare wall on the facades in sight, at any height."""

from dataclasses import dataclass

import numpy as np

from ...arrays import UP, Bools, Floats, Ints, best_of_each, distinct_rows, ragged, rightward
from ..survey import Survey
from .buildings import fit_for_panels
from .elevations import SKIM_M, Elevations, Probe, map_planes
from .planes import NOT_FACADE, find_planes

SMALLEST_M = (1.0, 0.6)  # wide and high
HALVINGS = 6  # of the doubt about an edge: to about a centimetre


@dataclass(frozen=True, eq=False)
class Bays:
    """Bays may overlap, as a pier between windows does with the band above them."""

    probe: Probe
    plane: Ints  # in rising order
    span: Floats  # (n, 2) in the plane's `along`
    heights: Floats  # (n, 2) of the lower and the upper edge
    doubts: tuple[str, ...] = ()


def find_bays(survey: Survey, eyes: Floats, weight: Floats) -> Bays:
    """The bays on the walls that are seen from (n, 3) eyes, which count by `weight`."""
    level = survey.level
    named = level.named(NOT_FACADE)
    named &= len(level.part_names) > 1 or not named.all()  # a merged "Truck town" is no truck
    unfit = named | level.glass | np.isin(level.part, survey.pictures.part)
    probe = Probe(survey, find_planes(survey, eyes, weight, unfit), unfit)
    if not len(probe.planes):
        return Bays(probe, np.zeros(0, int), np.zeros((0, 2)), np.zeros((0, 2)))
    maps = map_planes(probe)
    fit = fit_for_panels(survey, probe.planes, maps, eyes)
    columns, rows = _rectangles(maps.bare & fit[maps.plane, None], maps.cell_m)
    plane = maps.plane[columns[:, 0]]
    ways = np.array([(-1, 0), (1, 0), (0, -1), (0, 1)])
    left, right, down, up = (_beyond(probe, maps, columns, rows, way) for way in ways)
    span = maps.along[columns] + np.column_stack([-left, right])
    heights = maps.z(columns, rows) + np.column_stack([-down, up])
    large = (np.hstack([np.diff(span), np.diff(heights)]) >= SMALLEST_M).all(axis=1)
    return Bays(probe, plane[large], span[large], heights[large], maps.doubts)


def _rectangles(bare: Bools, cell_m: float) -> tuple[Ints, Ints]:
    """The first and last column and row of the rectangles of `bare` that cannot grow.

    Row by row, each cell hands up the widest rectangle that reaches as far down as its column does.
    """
    count = len(bare)
    index, found = np.arange(count), [np.zeros((0, 4), int)]
    height, left, right = np.zeros(count, int), np.zeros(count, int), np.full(count, count)
    for row, (here, above) in enumerate(zip(bare.T, bare.T[1:], strict=False)):
        begins = np.maximum.accumulate(np.where(here, 0, index + 1))
        ends = np.minimum.accumulate(np.where(here, count, index)[::-1])[::-1]
        height = np.where(here, height + 1, 0)
        left = np.where(here, np.maximum(left, begins), 0)
        right = np.where(here, np.minimum(right, ends), count)
        gaps = np.append(0, np.cumsum(~above))
        closed = here & (gaps[right] > gaps[left])
        closed &= (right - left + 1) * cell_m >= SMALLEST_M[0]
        closed &= (height + 1) * cell_m >= SMALLEST_M[1]
        edges = left, right - 1, row + 1 - height, np.full(count, row)
        found.append(np.column_stack([edge[closed] for edge in edges]))
    boxes = np.concatenate(found)
    # A gable or a slope makes a staircase of rectangles. Of those much alike, the largest stays.
    first, sides = boxes[:, ::2], boxes[:, 1::2] - boxes[:, ::2] + 1
    size_class = np.floor(2 * np.log2(sides))
    place = (first + sides / 2) // 2 ** (size_class / 2)
    alike = distinct_rows(np.hstack([size_class, place]).astype(np.int64))[1]
    boxes = boxes[best_of_each(alike, -sides.prod(axis=1))]
    boxes = boxes[np.argsort(boxes[:, 0], kind="stable")]
    return boxes[:, :2], boxes[:, 2:]


def _beyond(probe: Probe, maps: Elevations, columns: Ints, rows: Ints, way: Ints) -> Floats:
    """How far bare wall goes on past the middles of each bay's outermost cells, on one side.

    `way` is a step of columns and rows. The edge is felt for where the map shows it blocked.
    """
    lengthwise, end = np.abs(way[::-1]), int(way.sum() > 0)
    ends = np.stack([columns, rows], axis=2)
    bay, rank = ragged((ends[:, 1] - ends[:, 0]) @ lengthwise + 1)
    cell = np.where(lengthwise, ends[bay, 0] + rank[:, None], ends[bay, end])
    blocked = ~maps.bare[tuple((cell + way).T)]
    # The first and the last blocked cell of each edge.
    felt = [best_of_each(bay, np.where(blocked, order, np.inf)) for order in (rank, -rank)]
    column, row = cell[np.array(felt)].transpose(2, 0, 1)
    plane, along, z = maps.plane[column], maps.along[column], maps.z(column, row)
    directions = rightward(probe.planes.normal)[plane] * way[0] + UP * way[1]
    origins = probe.planes.point(plane, along, z, SKIM_M)
    far = np.minimum(probe.survey.solid.first(origins, directions).distance, 1.5 * maps.cell_m)
    near = np.zeros_like(far)
    for _ in range(HALVINGS):
        middle = (near + far) / 2
        own = probe.at(plane, along + way[0] * middle, z + way[1] * middle)[1]
        near, far = np.where(own, middle, near), np.where(own, far, middle)
    # Rays do not feel paint, so beside it a bay ends with its last cell.
    beside_paint = np.bincount(bay, maps.painted[tuple((cell + way).T)], len(columns)) > 0
    return np.minimum(near.min(axis=0), np.where(beside_paint, 0.0, np.inf))
