"""What differs between two states of a level, as boxes, so that only what they touch is redone."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints, distinct_rows, found_among, length, range_of_each
from .level import Level, Light

CLUSTER_M = 4.0  # the changed triangles of one object share a box within cells of this size
# More is no longer an edit of a few objects, and testing the boxes would cost what it saves.
MOST_BOXES = 200
# A box is looked for just outside it, on a lattice.
SKIN_M, MARKS_APART_M, MOST_MARKS = 0.05, 0.5, 5


@dataclass(frozen=True, eq=False)
class Edit:
    """Boxes around the triangles that left and came, and the lamps that did."""

    low: Floats  # (b, 3)
    high: Floats
    lights: tuple[Light, ...]

    @classmethod
    def between(cls, before: Level, after: Level) -> "Edit | None":
        """None if too much has changed. A triangle that is renamed or repainted counts too."""
        lights = tuple(set(before.lights) ^ set(after.lights))
        if before.shape_key == after.shape_key:
            return cls(np.zeros((0, 3)), np.zeros((0, 3)), lights)
        old, new = before.triangle_keys, after.triangle_keys
        # Most edits leave the order of the triangles alone, so few need be looked for.
        some = np.flatnonzero(old != new) if len(old) == len(new) else slice(None)
        left = np.arange(len(old))[some][found_among(old[some], new[some]) < 0]
        came = np.arange(len(new))[some][found_among(new[some], old[some]) < 0]
        low, high = np.concatenate([_boxes(before, left), _boxes(after, came)], axis=1)
        return cls(low, high, lights) if len(low) <= MOST_BOXES else None

    def __len__(self) -> int:
        return len(self.low)

    def near(self, points: Floats, reach: float, below: float = 0.0) -> Bools:
        """Whether each of (n, 3) points is within reach of a box that goes so much farther down."""
        near = np.zeros(len(points), bool)
        for low, high in zip(self.low - (0, 0, below), self.high, strict=True):
            some = np.flatnonzero(
                (points[:, 0] > low[0] - reach) & (points[:, 0] < high[0] + reach)
            )
            near[some] |= length(points[some].clip(low, high) - points[some]) < reach
        return near

    def marks(self) -> list[Floats]:
        """For each box, (k, 3) points all over it, by which it is looked for."""
        return list(map(_marks, self.low, self.high))

    def span_along(self, directions: Floats) -> tuple[Floats, Floats]:
        """(n, b) where each box begins and ends along each of (n, 3) unit directions."""
        middle = directions @ (self.low + self.high).T / 2
        half = np.abs(directions) @ (self.high - self.low).T / 2
        return middle - half, middle + half


def _boxes(level: Level, triangles: Ints) -> Floats:
    """(2, b, 3) the least and the greatest corners."""
    corners = level.vertices[level.triangles[triangles]]
    sound = np.isfinite(corners).all(axis=(1, 2))
    corners, part = corners[sound], level.part[triangles[sound]]
    cell = (corners.mean(axis=1) // CLUSTER_M).astype(np.int64)
    box = distinct_rows(np.column_stack([part, cell]))[1].repeat(3)
    return np.stack([range_of_each(box, axis) for axis in corners.reshape(-1, 3).T], axis=2)


def _marks(low: Floats, high: Floats) -> Floats:
    """(k, 3) points all over a box."""
    counts = np.minimum(2 + (high - low) // MARKS_APART_M, MOST_MARKS).astype(int)
    lattice = np.indices(counts).reshape(3, -1).T / (counts - 1)
    lattice = lattice[(lattice % 1 == 0).any(axis=1)]
    return low - SKIN_M + lattice * (high - low + 2 * SKIN_M)
