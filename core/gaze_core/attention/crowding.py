"""How much gaze each panel loses to each other one: much to a close neighbour, a little to all seen with it."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix, diags

from ..arrays import Floats, Ints, dot, length, steady
from ..level.graphs import pairs_within, point_tree, symmetric
from ..level.rays import Rays
from ..progress import Progress, Work, slices

SEEN_TOGETHER_M = 7.0
_STAND_OFF_M = 0.25


@dataclass(frozen=True)
class Crowding:
    """crowding_ij = rivalry(distance) * pull(area of j), between panels in sight of each other."""

    near: float
    near_m: float
    far: float
    size_power: float

    def rivalry(self, distance: Floats) -> Floats:
        return (self.near * np.exp(-distance / self.near_m) + self.far) * (
            1 - (distance / SEEN_TOGETHER_M) ** 4
        )

    def pull(self, area: Floats) -> Floats:
        return area**self.size_power


def seen_together(
    center: Floats, normal: Floats, sight: Rays, first_new: int = 0
) -> Work[tuple[Ints, Floats]]:
    """(k, 2) the pairs that are near, face the same space and see each other, and their distances.

    Pairs that lie wholly before the row `first_new` are left out.
    """
    tree, front, found = point_tree(center), center + _STAND_OFF_M * normal, []
    for batch in slices(len(center) - first_new, 2000):
        yield Progress("Forecasting gaze", 0.7 + 0.3 * batch.start / max(len(center), 1))
        b, a = pairs_within(center[first_new:][batch], tree, SEEN_TOGETHER_M)
        b = b + first_new + batch.start
        a, b = a[a < b], b[a < b]
        apart = center[b] - center[a]
        behind = np.minimum(dot(apart, normal[a]), -dot(apart, normal[b]))
        kept = np.flatnonzero(behind > np.where(dot(normal[a], normal[b]) > 0.9, -0.5, -0.02))
        kept = kept[sight.clear(front[a[kept]], front[b[kept]])]
        pairs = np.stack([a[kept], b[kept]], axis=1)
        found.append((pairs.astype(np.int32), length(apart[kept]).astype(np.float32)))
    pairs, distance = map(np.concatenate, zip(*found, strict=True))
    return pairs, distance


def rivalry_table(
    center: Floats, normal: Floats, sight: Rays, crowding: Crowding, known: csr_matrix | None = None
) -> Work[csr_matrix]:
    """The rivalry of each spot with each other and itself. `known` is the table of the first few."""
    known = csr_matrix((0, 0)) if known is None else known
    count, first_new = len(center), known.shape[0]
    pairs, distance = yield from seen_together(center, normal, sight, first_new)
    itself = diags(np.where(np.arange(count) < first_new, 0.0, crowding.rivalry(np.zeros(1))))
    rivalry = steady(crowding.rivalry(distance.astype(float)))
    rows = np.pad(known.indptr, (0, count - first_new), "edge")
    widened = csr_matrix((known.data, known.indices, rows), shape=(count, count))
    return symmetric(count, pairs, rivalry) + itself + widened
