"""Upright boxes in the axes of the faces that they belong to, and whether they cut the level."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import UP, Bools, Floats, Ints, length, rightward
from ..level.boxes import BoxTest
from ..level.faces import Faces
from ..outcome import Support


@dataclass(frozen=True, eq=False)
class Boxes:
    """From the middle of its face, for someone who looks at that: x right, y away, z up."""

    face: Ints
    low: Floats  # (n, 3)
    high: Floats  # (n, 3)
    sunk: Floats  # (n, 2) how much of its foot and of its top may lie in the ground or the ceiling

    @classmethod
    def of(cls, face: Ints, x: Any, y: Any, z: Any, sunk: Any = (0.0, 0.0)) -> "Boxes":
        """Each of `x`, `y`, `z` and `sunk` is a pair, of numbers or of one number for each box."""
        ends = np.array([np.broadcast_arrays(*pair, face)[:2] for pair in (x, y, z, sunk)], float)
        return cls(face, ends[:3, 0].T, ends[:3, 1].T, ends[3].T)

    @classmethod
    def join(cls, parts: Sequence["Boxes"]) -> "Boxes":
        """All of them, end to end."""
        columns = zip(*((part.face, part.low, part.high, part.sunk) for part in parts), strict=True)
        return cls(*map(np.concatenate, columns))

    def take(self, which: Ints | Bools) -> "Boxes":
        """Some of the rows."""
        return Boxes(self.face[which], self.low[which], self.high[which], self.sunk[which])

    def cut(self, faces: Faces, level: BoxTest) -> Bools:
        """For each face, whether any of its boxes meets the level, beyond what may be sunk."""
        low, high = self.low + self.sunk[:, :1] * UP, self.high - self.sunk[:, 1:] * UP
        half = (high - low) / 2
        real = np.flatnonzero((half > 0).all(axis=1) & np.isfinite(half).all(axis=1))
        real = real[np.argsort(length(half[real]))]  # like sizes are searched together
        own = faces.take(self.face[real])
        middle = points_at(own, *(low[real] + half[real]).T[:, :, None])[:, 0]
        empty = level.empty(middle, own.normal, half[real][:, [0, 2, 1]])
        return np.isin(np.arange(len(faces)), self.face[real[~empty]])

    def as_supports(self, faces: int) -> list[tuple[Support, ...]]:
        """Face by face, to the millimetre. A box without an end, as over a void, is left out."""
        boxes = self.take(np.isfinite(self.high - self.low).all(axis=1))
        supports: list[tuple[Support, ...]] = [()] * faces
        corners = boxes.low.round(3).tolist(), boxes.high.round(3).tolist()
        for face, low, high in zip(boxes.face.tolist(), *corners, strict=True):
            if high[2] > low[2]:
                supports[face] += (Support(tuple(low), tuple(high)),)
        return supports


def _axes_of(normal: Floats) -> Floats:
    """(n, 3, 3) rows: the x, y and z of faces with these normals, in world axes."""
    right = rightward(normal)
    return np.stack([right, np.cross(UP, right), np.broadcast_to(UP, right.shape)], axis=1)


def points_at(faces: Faces, x: Any, y: Any, z: Any) -> Floats:
    """(n, k, 3) in the world, from coordinates in each face's axes that broadcast to (n, k)."""
    local = np.stack(np.broadcast_arrays(x, y, z, np.zeros((len(faces), 1)))[:3], axis=-1)
    return faces.center[:, None] + local @ _axes_of(faces.normal)
