"""A level's floor in a few kilobytes, which report.json keeps so that it can be drawn alone."""

import cv2
import numpy as np

from ..arrays import Floats
from ..level.floor.floor import Floor
from ..result import Result
from .document import Line, Outline

MOST_CORNERS = 1500  # of one storey's floor, and of the routes
FEW_CORNERS = 200  # more are the steps of slanting walls, which are smoothed
BODY_M = 0.15  # by which the floor reaches beyond the cells that a visitor's middle can be in
LONGEST_SIDE = 1500  # pixels of the picture that is traced
ROUTES = 12  # visits that are drawn outdoors, where the edge of the ground says little


def outline_of(result: Result) -> Outline:
    """Outdoors there is one storey."""
    floor, visits = result.survey.floor, result.forecaster.trajectories
    storeys = [floor.storey == storey for storey in range(len(floor.storey_z))]
    if not result.outdoors:
        return Outline(
            round(floor.angle, 6),
            tuple(_edges(floor, floor.points.compress(s, 0)) for s in storeys),
        )
    some = visits.take(visits.visitor < ROUTES)
    ways = np.split(some.eye[:, :2], np.flatnonzero(some.line_ends[:-1]) + 1)
    routes = _simplified(ways, floor.cell_m / 2, closed=False)
    return Outline(round(floor.angle, 6), (_edges(floor, floor.points),), routes)


def _edges(floor: Floor, points: Floats) -> tuple[Line, ...]:
    """The rings round these cells and round their holes."""
    if not len(points):
        return ()
    axes, origin = floor.frame.axes[:2, :2], floor.frame.origin[:2]
    local = floor.frame.axes[:2] @ points.T  # NumPy is slow over rows as short as two
    low = local.min(axis=1)
    local -= low[:, None]
    low -= axes @ origin
    pixel_m = max(floor.cell_m / 2, float(local.max()) / LONGEST_SIDE)
    reach = int(np.ceil((floor.cell_m / 2 + BODY_M) / pixel_m - 0.5))
    x, y = (local / pixel_m + (reach + 1.5 + 1e-6)).astype(np.int32)
    mask = np.zeros((y.max() + reach + 2, x.max() + reach + 2), np.uint8)
    mask[y, x] = 1
    grown = cv2.dilate(mask, np.ones((2 * reach + 1,) * 2, np.uint8))
    rings = cv2.findContours(grown, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    world = [((ring[:, 0] - reach - 1) * pixel_m + low) @ axes + origin for ring in rings]
    is_square = sum(map(len, rings)) < FEW_CORNERS
    return _simplified(world, pixel_m * (0.5 if is_square else 1.5), closed=True)


def _simplified(lines: list[Floats], within_m: float, closed: bool) -> tuple[Line, ...]:
    """As near as `within_m`, or as MOST_CORNERS allow."""
    while True:
        # From the first corner, as single precision is too coarse far from the origin.
        lines = [
            cv2.approxPolyDP((line - line[0]).astype(np.float32), within_m, closed)[:, 0] + line[0]
            for line in lines
        ]
        lines = [
            line
            for line in lines
            if len(line) > 1 + closed and np.ptp(line, axis=0).max() > within_m
        ]
        if sum(map(len, lines)) <= MOST_CORNERS:
            return tuple(tuple(np.rint(line * 10).astype(int).ravel().tolist()) for line in lines)
        within_m *= 1.5
