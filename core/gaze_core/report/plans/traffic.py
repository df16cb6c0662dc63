"""The visitors' routes on one sheet, darker where more of them pass."""

import numpy as np

from ...arrays import Floats, Ints, length
from ...drawing import canvas
from ...drawing.canvas import Pixels
from ...visitors.trajectories import STEP_M, Trajectories
from .frame import Frame

MOST_STEPS = 100_000
MOST_LINE = 200_000  # pixels; more would hide the floor
SHADES = (32, 70, 120, 170, 220)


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
    walked = (
        length(end - start) < 3 * STEP_M * frame.scale
    )  # anything longer is a jump, as in a lift
    steps = np.stack([start[walked], end[walked]], axis=1)
    key = np.rint(steps).astype(np.int64).reshape(-1, 4) @ (
        1 << np.array([45, 30, 15, 0], np.int64)
    )
    _, kept, uses = np.unique(key, return_index=True, return_counts=True)
    return steps[kept], uses
