"""A level's upright triangles, which tell its size, the way it is turned and where to look for floor."""

from dataclasses import dataclass, fields

import numpy as np

from ..arrays import Bools, Floats, Ints, length, ragged, rightward
from ..errors import BadInput
from ..progress import Progress, Work, slices
from .level import Level

LONGEST_M = 5000.0  # an upright triangle wider than this is a backdrop


@dataclass(frozen=True, eq=False)
class Uprights:
    triangle: Ints  # (k,) of the level
    center: Floats  # (k, 3)
    normal: Floats  # (k, 3), level
    area: Floats
    ends: Floats  # (k, 2): how far it runs to either side of its centre, along the wall
    heights: Floats  # (k, 2): its lowest and highest z

    def take(self, which: Bools) -> "Uprights":
        return Uprights(*(getattr(self, item.name)[which] for item in fields(self)))

    def outline(self, spacing: float) -> tuple[Floats, Floats]:
        """Points along every triangle, (p, 3), at most `spacing` apart, and the heights there, (p, 2)."""
        width = self.ends[:, 1] - self.ends[:, 0]
        counts = np.where(width < LONGEST_M, width // spacing + 1, 0).astype(int)
        triangle, rank = ragged(counts)
        along = self.ends[triangle, 0] + (rank + 0.5) / counts[triangle] * width[triangle]
        return self.center[triangle] + rightward(self.normal[triangle]) * along[:, None], self.heights[triangle]


def find_uprights(level: Level) -> Work[Uprights]:
    parts = []
    for batch in slices(len(level.triangles), 200_000):
        yield Progress("Measuring the level", batch.start / max(len(level.triangles), 1))
        with np.errstate(all="ignore"):  # triangles with NaN corners or no area fail the test for upright
            parts.append(
                _measure(batch.start, *(level.vertices[level.triangles[batch, corner]] for corner in range(3)))
            )
    uprights = Uprights(*map(np.concatenate, zip(*parts, strict=True)))
    if not len(uprights.area):
        raise BadInput("The level has no walls: check that it is upright (Z up in Blender) and that its walls render.")
    return uprights


def _measure(first: int, a: Floats, b: Floats, c: Floats) -> tuple[Floats, ...]:
    normal = np.cross(b - a, c - a)
    twice_area = length(normal)
    kept = np.flatnonzero((np.abs(normal[:, 2]) < 0.5 * twice_area) & np.isfinite(twice_area))
    corners, normal = np.stack([a[kept], b[kept], c[kept]]), normal[kept] * (1, 1, 0)
    normal /= length(normal)[:, None]
    center = corners.mean(axis=0)
    along = (corners[..., 1] - center[:, 1]) * normal[:, 0] - (corners[..., 0] - center[:, 0]) * normal[:, 1]
    ends, heights = (np.stack([value.min(axis=0), value.max(axis=0)], axis=1) for value in (along, corners[..., 2]))
    return first + kept, center, normal, twice_area[kept] / 2, ends, heights
