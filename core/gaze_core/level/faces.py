"""Upright rectangles in a level, as arrays: all that visitors need to know of a panel."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np

from ..arrays import UP, Bools, Floats, Ints, rightward

PANEL_DEPTH_M = 0.03
TWO_SIDED_DEPTH_M = 0.2  # from face to face, as of a street light box
# Lines of sight end this far before a face, clear of a wall that it is flush with.
LIFT_OFF_M = 0.02


def face_targets(count: int) -> Floats:
    """(count, 2) points spread over a face by the R2 sequence, as shares of its size from its middle."""
    return np.arange(count)[:, None] * np.array([0.7549, 0.5698]) % 1 - 0.5


@dataclass(frozen=True, eq=False)
class Faces:
    """One row for each face."""

    center: Floats  # (n, 3) the middle of the visible face
    normal: Floats  # (n, 3)
    size: Floats  # (n, 2) width and height
    floor_z: Floats  # of the floor in front
    node: Ints  # of the walking network, in front

    def __len__(self) -> int:
        return len(self.center)

    def take(self, which: Ints | Bools | slice) -> Self:
        """Some of the rows."""
        columns = (getattr(self, item.name) for item in fields(self))
        if isinstance(which, np.ndarray) and which.dtype == bool:  # `take` is several times quicker
            rows = np.flatnonzero(which)
            if len(rows) == len(self):
                return self
            return type(self)(*(column.take(rows, 0) for column in columns))
        return type(self)(*(column[which] for column in columns))

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """The rows of all the parts, end to end."""
        columns = ([getattr(part, item.name) for part in parts] for item in fields(cls))
        return cls(*map(np.concatenate, columns))

    @property
    def backs(self) -> Self:
        """The other side of each, were it a panel with two."""
        behind = self.center - TWO_SIDED_DEPTH_M * self.normal
        return replace(self, center=behind, normal=-self.normal)

    def points(self, across: Floats, up: Floats) -> Floats:
        """(n, k, 3) on each face, at (k,) shares of its width and height from its middle."""
        width, height = self.size.T[:, :, None, None]
        sideways = across[:, None] * width * rightward(self.normal)[:, None]
        return self.center[:, None] + sideways + up[:, None] * height * UP

    @property
    def triangles(self) -> Floats:
        """(2 n, 3, 3) corners; face i has triangles 2i and 2i + 1."""
        across, up = np.array([[-1, 1, 1, -1, 1, -1], [-1, -1, 1, -1, 1, 1]]) / 2
        return self.points(across, up).reshape(-1, 3, 3)

    @property
    def names(self) -> list[str]:
        """Ids made from each face's own place and size, so edits elsewhere do not change them."""
        rows = np.hstack([self.center * 100 + 0.013, self.normal * 10, self.size * 1000])
        return [f"{zlib.crc32(row.tobytes()):08x}" for row in np.round(rows).astype("<i8")]
