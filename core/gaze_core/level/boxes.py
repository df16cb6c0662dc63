"""Whether upright boxes are empty, by exact tests against triangles: rays can miss a wire."""

import numpy as np

from ..arrays import UP, Bools, Floats, Ints, dot, length, rightward
from ..progress import slices
from .graphs import pairs_within, point_tree
from .level import Level

BATCH = 2000  # boxes at a time, which bounds the memory for their pairs with triangles
SMALLEST_RADIUS_M = 0.5  # smaller triangles share one tree


class BoxTest:
    """A level's triangles, in one tree for each class of size, so that a search stays narrow."""

    def __init__(self, level: Level) -> None:
        self._level = level
        first, second, third = (level.vertices[corner] for corner in level.triangles.T)
        self._low = np.minimum(np.minimum(first, second), third)
        self._high = np.maximum(np.maximum(first, second), third)
        radius = length(self._high - self._low) / 2
        finite = np.flatnonzero(np.isfinite(radius))
        power = np.ceil(np.log2(np.maximum(radius[finite], SMALLEST_RADIUS_M)))
        self._classes = []
        for each in np.unique(power):
            own = finite[power == each]
            self._classes.append((own, point_tree((self._low[own] + self._high[own]) / 2), 2**each))

    def empty(self, center: Floats, normal: Floats, half: Floats) -> Bools:
        """Whether no triangle touches each box. `half` is (n, 3): rightward, up and outward."""
        empty = np.ones(len(center), bool)
        for batch in slices(len(center), BATCH) if len(center) else ():
            box, _, corners = self.near(center[batch], normal[batch], half[batch])
            box += batch.start
            empty[box[_touching(corners, half[box])]] = False
        return empty

    def near(self, center: Floats, normal: Floats, half: Floats) -> tuple[Ints, Ints, Floats]:
        """Each box with each triangle that may touch it, and (n, 3, 3) corners in its axes."""
        axes = np.stack([rightward(normal), np.broadcast_to(UP, normal.shape), normal], axis=1)
        reach = np.einsum("nij,ni->nj", np.abs(axes), half)
        low, high = center - reach, center + reach
        found = [np.zeros((2, 0), np.intp)]
        for own, tree, radius in self._classes:
            box, near = pairs_within(center, tree, radius + length(half).max())
            triangle = own[near]
            for axis in (2, 0, 1):
                meet = self._low[triangle, axis] <= high[box, axis]
                meet &= self._high[triangle, axis] >= low[box, axis]
                box, triangle = box[meet], triangle[meet]
            found.append(np.array([box, triangle]))
        box, triangle = np.hstack(found)
        corners = self._level.vertices[self._level.triangles[triangle]] - center[box, None]
        return box, triangle, corners @ axes[box].transpose(0, 2, 1)


def _touching(corners: Floats, half: Floats) -> Bools:
    """Whether (n, 3, 3) triangles touch boxes about the origin: no axis of 13 separates them."""
    touching = ((corners.min(axis=1) <= half) & (corners.max(axis=1) >= -half)).all(axis=1)
    corners, half = corners[touching], half[touching]
    edges = corners - np.roll(corners, 1, axis=1)
    across = np.cross(edges[:, :, None], np.eye(3)).reshape(-1, 9, 3)
    axes = np.concatenate([across, np.cross(edges[:, :1], edges[:, 1:2])], axis=1)
    shadow, radius = axes @ corners.transpose(0, 2, 1), dot(np.abs(axes), half[:, None])
    apart = (shadow.min(axis=2) > radius) | (shadow.max(axis=2) < -radius)
    touching[touching] = ~apart.any(axis=1)
    return touching
