"""A storey's walls: the level's triangles, cut at one height above whichever floor is nearest."""

from functools import cached_property

import cv2
import numpy as np

from ...arrays import Bools, Floats, dot
from ...level.level import Level
from ...progress import slices

CUT_M = 1.2
GRID_M, MOST_GRID = 0.5, 600
STEEP = 0.8  # the most that the normal of something drawn points upward
AT_ONCE = 250_000  # triangles


class Sections:
    """Horizontal cuts through a level."""

    def __init__(self, level: Level) -> None:
        self._level = level

    def above(self, floor: Floats) -> tuple[Floats, Bools]:
        """(k, 2, 2) segments in x and y above (n, 3) floor points, and which are glass."""
        cut, (low, high) = _CutHeight(floor), self._heights
        near = np.flatnonzero((low <= cut.heights.max()) & (high >= cut.heights.min()))
        parts = [self._cut(near[batch], cut) for batch in slices(len(near), AT_ONCE)]
        return np.concatenate([part[0] for part in parts]), np.concatenate(
            [part[1] for part in parts]
        )

    @cached_property
    def _heights(self) -> tuple[Floats, Floats]:
        z = self._level.vertices[:, 2].astype(np.float32)
        a, b, c = (z[corner] for corner in self._level.triangles.T)
        return np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)

    def _cut(self, numbers: np.ndarray, cut: "_CutHeight") -> tuple[Floats, Bools]:
        corners = self._level.vertices.take(self._level.triangles.take(numbers, axis=0), axis=0)
        over = corners[..., 2] - cut.at(corners)
        above = over > 0
        crossing = (above[:, 0] != above[:, 1]) | (above[:, 0] != above[:, 2])
        corners, over, numbers = corners[crossing], over[crossing], numbers[crossing]
        normal = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        steep = normal[:, 2] ** 2 < STEEP**2 * dot(normal, normal)
        return _crossings(corners[steep, :, :2], over[steep]), self._level.glass[numbers[steep]]


class _CutHeight:
    """The height of the cut everywhere, so that it follows ramps and split levels."""

    def __init__(self, floor: Floats) -> None:
        x, y, z = floor.T
        self._low = x.min(), y.min()
        x, y = x - self._low[0], y - self._low[1]
        self._cell = max(GRID_M, float(max(x.max(), y.max())) / MOST_GRID)
        row, column = (x / self._cell).astype(np.intp), (y / self._cell).astype(np.intp)
        lowest = np.full((row.max() + 1, column.max() + 1), np.inf)
        np.minimum.at(lowest.ravel(), row * lowest.shape[1] + column, z)
        bare = np.isinf(lowest)
        _, nearest = cv2.distanceTransformWithLabels(
            bare.view(np.uint8), cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
        )
        self.heights = lowest[~bare][nearest - 1] + CUT_M

    def at(self, points: Floats) -> Floats:
        row, column = (
            np.fmin(
                np.fmax((points[..., axis] - self._low[axis]) / self._cell, 0), size - 1
            ).astype(np.intp)
            for axis, size in enumerate(self.heights.shape)
        )
        return self.heights[row, column]


def _crossings(corners: Floats, over: Floats) -> Floats:
    """Where `over` passes zero on two of each triangle's three edges."""
    next_corners, next_over = np.roll(corners, -1, axis=1), np.roll(over, -1, axis=1)
    edge = (over > 0) != (next_over > 0)
    share = over[edge] / (over[edge] - next_over[edge])
    return (corners[edge] + (next_corners[edge] - corners[edge]) * share[:, None]).reshape(-1, 2, 2)
