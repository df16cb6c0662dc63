"""Bays: the largest rectangles of bare wall on the facades in sight, at any height."""

from dataclasses import dataclass

import numpy as np

from ...arrays import UP, Bools, Floats, Ints, best_of_each, distinct_rows, rightward
from ..survey import Survey
from .buildings import fit_for_panels
from .elevations import Elevations, Probe, map_planes
from .planes import IN_PLANE_M, NOT_FACADE, find_planes

SMALLEST_M = (1.0, 0.6)  # wide and high
HALVINGS = 6  # of the doubt about an edge: to about a centimetre


@dataclass(frozen=True, eq=False)
class Bays:
    """Bays may overlap, as a pier between windows does with the band above them."""

    probe: Probe
    plane: Ints  # in rising order
    span: Floats  # (n, 2) in the plane's `along`
    heights: Floats  # (n, 2) of the lower and the upper edge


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
    span, heights = maps.along[columns], maps.z(columns, rows)
    span, heights = _with_exact_edges(probe, maps, plane, span, heights)
    large = (np.hstack([np.diff(span), np.diff(heights)]) >= SMALLEST_M).all(axis=1)
    return Bays(probe, plane[large], span[large], heights[large])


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


def _with_exact_edges(
    probe: Probe, maps: Elevations, plane: Ints, span: Floats, heights: Floats
) -> tuple[Floats, Floats]:
    """Push each edge out from the middles of its cells, until either end of it leaves bare wall."""
    # Eight feelers, two at each corner: four go sideways, and four up or down.
    side, end = np.array([0, 0, 1, 1] * 2), np.array([0, 1] * 4)
    sideways, upward = (2 * side - 1) * (np.arange(8) < 4), (2 * end - 1) * (np.arange(8) >= 4)
    along, z, planes = span[:, side], heights[:, end], plane[:, None].repeat(8, axis=1)
    right = rightward(probe.planes.normal)[planes]
    directions = right * sideways[:, None] + UP * upward[:, None]
    origins = probe.planes.point(planes, along, z, 4 * IN_PLANE_M)
    far = np.minimum(probe.survey.solid.first(origins, directions).distance, 1.5 * maps.cell_m)
    near = np.zeros_like(far)
    for _ in range(HALVINGS):
        middle = (near + far) / 2
        own = probe.at(planes, along + sideways * middle, z + upward * middle)[1]
        near, far = np.where(own, middle, near), np.where(own, far, middle)
    wider = near[:, :4].reshape(-1, 2, 2).min(axis=2)
    taller = near[:, 4:].reshape(-1, 2, 2).min(axis=1)
    return span + wider * (-1, 1), heights + taller * (-1, 1)
