"""A storey in outline, small enough to stand beside each wall of the hanging sheet."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from ...arrays import Floats, length
from ...drawing.canvas import Pixels
from .backdrop import floor_mask, wall_mask
from .frame import FOOTER, HEADER, MARGIN, Frame

FINEST = 16.0  # pixels per metre
WINDOW_M = 36.0  # the most of a storey that is shown round a wall
SMALLEST_PX = 4  # what is smaller across is clutter


@dataclass(frozen=True, eq=False)
class KeyPlan:
    """Walls and floor as the data of SVG paths, turned as the storey's plan is."""

    frame: Frame
    walls: str
    floor: str
    box: Floats  # (2, 2) the storey's top left and bottom right

    @classmethod
    def of(cls, sheet: Frame, cells: Floats, cell_m: float, walls: Floats) -> "KeyPlan":
        """From a plan's frame, its (n, 3) floor cells and (k, 2, 2) wall segments."""
        shrink = min(FINEST / sheet.scale, 1.0)
        drawn = np.array([sheet.width, sheet.height - HEADER - FOOTER]) - 2 * MARGIN
        width, height = (drawn * shrink + 2 * MARGIN).astype(int).tolist()
        frame = replace(sheet, scale=sheet.scale * shrink, width=width, height=height)
        walked = floor_mask(frame, cells, cell_m)
        box = frame.middle + np.array([[-0.5], [0.5]]) * drawn * shrink
        return cls(frame, _path(wall_mask(frame, walls, walked, 1)), _path(walked), box)

    def around(self, ends: Floats) -> list[str]:
        """For a wall's (2, 3) ends: the view box, the wall's line, and an arrow that faces it."""
        left, right = self.frame.pixels(ends)
        middle, along = (left + right) / 2, right - left
        widest = max(WINDOW_M * self.frame.scale, 1.2 * float(length(along)))
        size = np.minimum(self.box[1] - self.box[0], widest)
        corner = np.clip(middle - size / 2, self.box[0], self.box[1] - size)
        step = complex(*along) / max(abs(complex(*along)), 1e-6) * size.max() / 30
        # From the wall's middle: to a viewer's right, and out toward them.
        outline = np.array([1j, 1.5 + 3j, 0.5 + 3j, 0.5 + 5j, -0.5 + 5j, -0.5 + 3j, -1.5 + 3j])
        arrow = (complex(*middle) + step * outline).view(float)
        shapes = np.append(corner, size), np.append(left, right), arrow
        return [" ".join(f"{value:.1f}" for value in shape.tolist()) for shape in shapes]


def _path(mask: Pixels) -> str:
    rings = cv2.findContours(
        cv2.compare(mask, 60, cv2.CMP_GT), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE
    )[0]
    kept = (ring for ring in rings if max(cv2.boundingRect(ring)[2:]) >= SMALLEST_PX)
    corners = (cv2.approxPolyDP(ring, 1.0, True).ravel().tolist() for ring in kept)
    return "".join(f"M{' '.join(map(str, each))}Z" for each in corners)
