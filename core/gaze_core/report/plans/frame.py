"""Where a storey lies on its sheet."""

import math
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats

WIDTH, MOST_WIDTH = 1400, 3600
HEADER, FOOTER, MARGIN = 64, 112, 64
PIXELS_PER_PANEL = 9000  # room for each panel's number
BEYOND_M = 0.8  # shows the walls round the floor
FINEST = 130.0  # pixels per metre


@dataclass(frozen=True, eq=False)
class Frame:
    axes: Floats  # (2, 2): world x and y to metres rightward and downward on the sheet
    centre: Floats  # (2,) those metres at the middle of the drawing
    scale: float  # pixels per metre
    width: int
    height: int

    @classmethod
    def around(cls, points: Floats, axes: Floats, panels: int) -> "Frame":
        """The sheet for (n, 3) points; it grows for a crowd of panels."""
        flat = axes @ points[:, :2].T
        low, high = flat.min(axis=1) - BEYOND_M, flat.max(axis=1) + BEYOND_M
        across, down = high - low
        crowded = math.sqrt(panels * PIXELS_PER_PANEL * across / down)
        inside = min(max(WIDTH, round(crowded)), MOST_WIDTH) - 2 * MARGIN
        scale = min(inside / across, (0.7 if crowded < WIDTH else 1.0) * inside / down, FINEST)
        return cls(
            axes,
            (low + high) / 2,
            scale,
            inside + 2 * MARGIN,
            round(down * scale) + HEADER + FOOTER + 2 * MARGIN,
        )

    @property
    def middle(self) -> Floats:
        return np.array([self.width, self.height + HEADER - FOOTER]) / 2

    def pixels(self, points: Floats) -> Floats:
        """(..., 2) places on the sheet of world points."""
        return (self.turned(points) - self.centre) * self.scale + self.middle

    def turned(self, directions: Floats) -> Floats:
        return directions[..., :2] @ self.axes.T


def sheet_axes(points: Floats, angle: float) -> Floats:
    """Blender's top view, turned to square up walls at `angle`, and a quarter further if the level is long in Y."""
    angle = (angle + math.pi / 4) % (math.pi / 2) - math.pi / 4
    across, down = np.ptp(_axes(angle) @ points[:, :2].T, axis=1)
    return _axes(angle + math.pi / 2 * (down > 1.3 * across))


def _axes(angle: float) -> Floats:
    return np.array([[math.cos(angle), math.sin(angle)], [math.sin(angle), -math.cos(angle)]])
