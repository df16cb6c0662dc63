"""A level's upright triangles, which tell its size, its heading and where floor may be."""

from dataclasses import dataclass, fields

import numpy as np

from ...arrays import GOLDEN, Bools, Floats, Ints, dot, length, ragged, rightward
from ...cores import parallel_work
from ...progress import Work, slices
from ..level import Level

LONGEST_M = 5000.0  # an upright triangle wider than this is a backdrop
# Of more triangles than this, a sample stands for the fine ones.
FINE_M, ENOUGH_TRIANGLES = (0.2, 250_000)


@dataclass(frozen=True, eq=False)
class Uprights:
    """Upright triangles as arrays, in metres."""

    triangle: Ints  # (k,) of the level
    center: Floats  # (k, 3)
    normal: Floats  # (k, 3), level
    area: Floats
    ends: Floats  # (k, 2): how far it runs to either side of its centre, along the wall
    heights: Floats  # (k, 2): its lowest and highest z

    def take(self, which: Bools) -> "Uprights":
        """Those where the (k,) mask is true."""
        return Uprights(*(getattr(self, item.name)[which] for item in fields(self)))

    def outline(self, spacing: float) -> tuple[Floats, Floats]:
        """(p, 3) points along the triangles, at most `spacing` apart, and (p, 2) heights."""
        width = self.ends[:, 1] - self.ends[:, 0]
        counts = np.where(width < LONGEST_M, width // spacing + 1, 0).astype(int)
        triangle, rank = ragged(counts)
        along = self.ends[triangle, 0] + (rank + 0.5) / counts[triangle] * width[triangle]
        return self.center[triangle] + rightward(self.normal[triangle]) * along[
            :, None
        ], self.heights[triangle]


def find_uprights(level: Level) -> Work[Uprights]:
    """The level's upright triangles, sampled if there are very many. Refuses a level with none."""
    one_in = len(level.triangles) // ENOUGH_TRIANGLES + 1

    def measured(batch: slice) -> tuple[Floats, ...]:
        a, b, c = (level.vertices.take(corner, axis=0) for corner in level.triangles[batch].T)
        number = np.arange(batch.start, batch.stop)
        # Triangles with NaN corners or no area fail the test for upright.
        with np.errstate(all="ignore"):
            fine = dot(b - a, b - a) + dot(c - a, c - a) < FINE_M**2
            kept = ~fine | (number * GOLDEN % 1 < 1 / one_in)
            stands_for = np.where(fine[kept], one_in, 1)
            return _measure(number[kept], stands_for, a[kept], b[kept], c[kept])

    batches = slices(len(level.triangles), 50_000)
    parts = yield from parallel_work(measured, batches, "Measuring the level")
    return Uprights(*map(np.concatenate, zip(*parts, strict=True)))


def _measure(number: Ints, stands_for: Ints, a: Floats, b: Floats, c: Floats) -> tuple[Floats, ...]:
    normal = np.cross(b - a, c - a)
    twice_area = length(normal)
    kept = np.flatnonzero((np.abs(normal[:, 2]) < 0.5 * twice_area) & np.isfinite(twice_area))
    corners, normal = np.stack([a[kept], b[kept], c[kept]]), normal[kept] * (1, 1, 0)
    normal /= length(normal)[:, None]
    center = corners.mean(axis=0)
    along = (corners[..., 1] - center[:, 1]) * normal[:, 0] - (
        corners[..., 0] - center[:, 0]
    ) * normal[:, 1]
    ends, heights = (
        np.stack([value.min(axis=0), value.max(axis=0)], axis=1)
        for value in (along, corners[..., 2])
    )
    return number[kept], center, normal, (stands_for * twice_area)[kept] / 2, ends, heights
