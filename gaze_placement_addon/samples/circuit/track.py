"""The asphalt and what borders it: lines, kerbs, run-off and barriers."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ..kit import model
from ..outlines import UP, offset, rectangle, turns
from ..palette import tint
from .lap import HALF_WIDTH_M, STEP_M, VERGE_M

KERB_M, PAINT_M = 1.2, 0.015
KERBED_RADIUS_M, GRAVEL_RADIUS_M = 90, 55  # bends tighter than these get kerbs, and a gravel trap
BARRIER_M, BARRIER_HEIGHT_M = 15.5, 1.2  # from the centre line, and from the ground


def lay(lap: np.ndarray) -> None:
    """Asphalt between verges, with kerbs in the bends and gravel outside the tight ones."""
    edge = HALF_WIDTH_M
    bend = gaussian_filter1d(turns(lap), 4, mode="wrap") / STEP_M
    with model("Track") as track:
        track.sweep(lap, [(-edge, 0), (0, 0), (edge, 0)], tint("Asphalt"), closed=True)
    with model("Verge") as verge, model("Kerbs") as kerbs, model("Run-off") as run_off:
        for side in (-1, 1):
            trap = gaussian_filter1d(1.0 * (-side * bend > 1 / GRAVEL_RADIUS_M), 4, mode="wrap")
            kerb = edge + KERB_M
            lefts = (edge, kerb, kerb + 7 * trap.round(2), VERGE_M)
            inner, outer, gravel, rim = (offset(lap, side * np.asarray(left)) for left in lefts)
            run_off.loft([outer, gravel][::side], tint("Gravel"), closed=True)
            verge.loft([gravel, rim][::side], tint("Grass"), closed=True)
            for step in range(len(lap)):
                pair = [step - 1, step]
                if abs(bend[step]) > 1 / KERBED_RADIUS_M:
                    crest = (inner[pair] + outer[pair]) / 2 + 0.05 * UP
                    rows = [inner[pair], crest, outer[pair]]
                    kerbs.loft(rows[::side], tint("Red" if step % 2 else "White"))
                elif trap[step] > 0.01:
                    run_off.loft([inner[pair], outer[pair]][::side], tint("Gravel"))
                else:
                    verge.loft([inner[pair], outer[pair]][::side], tint("Grass"))
    _paint(lap)


def barriers(lap: np.ndarray) -> None:
    """A concrete wall outside the main straight and the bends at its ends, and one by the esses."""
    for start, end, side in (((-205, 120), (160, 195), -1), ((100, 92), (-120, 180), -1)):
        first, last = (np.linalg.norm(lap[:, :2] - at, axis=1).argmin() for at in (start, end))
        stretch = np.roll(lap, -first, axis=0)[: (last - first) % len(lap)]
        line = offset(stretch, side * BARRIER_M, closed=False)
        profile = [(-0.2, -0.1), (-0.2, BARRIER_HEIGHT_M), (0.2, BARRIER_HEIGHT_M), (0.2, -0.1)]
        with model("Barrier") as wall:
            wall.sweep(line, profile, tint("Concrete"))
            rows = np.array([offset(line, left, up, closed=False) for left, up in profile])
            wall.face(rows[::-1, 0], tint("Concrete"))
            wall.face(rows[:, -1], tint("Concrete"))


def _paint(lap: np.ndarray) -> None:
    """Edge lines, a chequered start line, and the grid behind it."""
    white = tint("White")
    with model("Track Markings") as paint:
        for left in (-HALF_WIDTH_M + 0.1, HALF_WIDTH_M - 0.3):
            paint.sweep(lap, [(left, PAINT_M), (left + 0.2, PAINT_M)], white, closed=True)
        for row, column in np.ndindex(3, 19):
            if (row + column) % 2:
                at = np.array([0.6 * (row - 1), 0.6 * (column - 9), PAINT_M])
                paint.face(rectangle(0.3, 0.3) + at, white)
        for place in range(12):
            at = np.array([-8 - 5 * place, 2.6 * (-1) ** place, PAINT_M])
            paint.face(rectangle(0.12, 1.3) + at, white)
