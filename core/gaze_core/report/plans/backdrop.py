"""The quiet layers of a plan: floor, routes, walls and glass."""

import math

import cv2
import numpy as np

from ...arrays import Bools, Floats, Ints, length
from ...drawing import canvas
from ...drawing.canvas import Pixels
from ...visitors.trajectories import LONGEST_STRIDE_M, Trajectories
from .frame import FOOTER, HEADER, Frame

FLOOR, ROUTE, WALL, GLASS = (241, 238, 231), (226, 128, 96), (62, 68, 80), (120, 178, 214)
THICKEST_WALL_M = 0.45
MOST_STEPS = 100_000
MOST_LINE = 200_000  # pixels; more would hide the floor
SHADES = (32, 70, 120, 170, 220)


def backdrop(
    frame: Frame, floor: Floats, cell_m: float, walls: Floats, glass: Bools, routes: Pixels
) -> Pixels:
    """A sheet with (n, 3) floor cells, (k, 2, 2) wall segments and a mask of routes."""
    walked = floor_mask(frame, floor, cell_m)
    pen = min(max(0.03 * frame.scale, 1), 2)
    solid = wall_mask(frame, walls[~glass], walked, pen)
    ground = _rounded(walked, cell_m * frame.scale)
    panes = cv2.subtract(_line_mask(frame, walls[glass], 2), solid)
    layers = [ground, cv2.min(routes, ground), solid, panes]
    # Each layer is an ink that takes light from the paper, so one pass mixes them all.
    inks = np.column_stack([np.array([FLOOR, ROUTE, WALL, GLASS]).T / 255 - 1, canvas.PAPER])
    image = cv2.transform(cv2.merge(layers), inks)
    image[:HEADER], image[-FOOTER:] = 255, 255
    return image


def floor_mask(frame: Frame, floor: Floats, cell_m: float) -> Pixels:
    """Those of (n, 3) floor cells that lie on the sheet."""
    mask = np.zeros((frame.height, frame.width), np.uint8)
    x, y = np.rint(frame.pixels(floor)).astype(np.intp).T
    inside = (x >= 0) & (x < frame.width) & (y >= 0) & (y < frame.height)
    mask[y[inside], x[inside]] = 255
    side = math.ceil(cell_m * frame.scale) + 1 | 1
    return cv2.dilate(mask, np.ones((side, side), np.uint8))


def _rounded(mask: Pixels, cell: float) -> Pixels:
    """The cells' outline, smoothed, and widened as a visitor's body reaches beyond the cell."""
    side = round(1.8 * cell) + 2 | 1
    return cv2.convertScaleAbs(cv2.subtract(cv2.blur(mask, (side, side)), 40), alpha=side / 1.5)


def _line_mask(frame: Frame, segments: Floats, width: float) -> Pixels:
    mask = np.zeros((frame.height, frame.width), np.uint8)
    ends = frame.pixels(segments)
    # A finely divided mesh gives a great many segments within a pixel, and a dot serves for each.
    short = np.abs(ends[:, 0] - ends[:, 1]).sum(axis=1) < 1
    x, y = np.rint(ends[short, 0]).T
    inside = (x >= 0) & (x < frame.width) & (y >= 0) & (y < frame.height)
    mask[y[inside].astype(np.intp), x[inside].astype(np.intp)] = 255
    canvas.lines(mask, ends[~short], (255,), width)
    return mask


def wall_mask(frame: Frame, segments: Floats, walked: Pixels, pen: float) -> Pixels:
    """Walls filled in between their two faces, as an architect draws them."""
    outlines, side = _line_mask(frame, segments, pen), round(THICKEST_WALL_M * frame.scale) | 1
    between = cv2.morphologyEx(
        cv2.compare(outlines, 100, cv2.CMP_GT), cv2.MORPH_CLOSE, np.ones((side, side), np.uint8)
    )
    return cv2.max(outlines, cv2.convertScaleAbs(cv2.subtract(between, walked), alpha=0.45))


def route_mask(frame: Frame, visits: Trajectories, low: float, high: float) -> Pixels:
    """The steps that are taken with the eyes between these two heights."""
    height = visits.eye[:-1, 2]
    first: Ints = np.flatnonzero((height > low) & (height < high) & (np.diff(visits.visitor) == 0))
    first = _of_some_visitors(visits, first, len(first) / MOST_STEPS)
    steps, uses = _distinct(frame, visits, first)
    if (excess := length(steps[:, 1] - steps[:, 0]).sum() / MOST_LINE) > 1:
        steps, uses = _distinct(frame, visits, _of_some_visitors(visits, first, excess))
    mask = np.zeros((frame.height, frame.width), np.uint8)
    shade = np.ceil(np.sqrt(uses / max(uses.max(initial=0), 4)) * len(SHADES))
    for rank, darkness in enumerate(SHADES, 1):
        canvas.lines(mask, steps[shade == rank], (darkness,))
    return mask


def _of_some_visitors(visits: Trajectories, steps: Ints, excess: float) -> Ints:
    return steps[visits.visitor[steps] % (1 + int(excess)) == 0]


def _distinct(frame: Frame, visits: Trajectories, first: Ints) -> tuple[Floats, Ints]:
    """(k, 2, 2) lines in pixels, and how many steps follow each: routes share most of them."""
    start, end = (frame.pixels(visits.eye.take(index, axis=0)) for index in (first, first + 1))
    # Anything longer is a jump, as in a lift.
    walked = length(end - start) < LONGEST_STRIDE_M * frame.scale
    steps = np.stack([start[walked], end[walked]], axis=1)
    key = np.rint(steps).astype(np.int64).reshape(-1, 4) @ (
        1 << np.array([45, 30, 15, 0], np.int64)
    )
    _, kept, uses = np.unique(key, return_index=True, return_counts=True)
    return steps[kept], uses
