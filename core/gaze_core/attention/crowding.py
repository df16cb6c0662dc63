"""How much gaze a panel loses to another: much to a close neighbour, a little to all seen with it."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix, diags

from ..arrays import Floats, Ints, dot, length, steady
from ..level.graphs import pairs_within, point_tree, symmetric
from ..level.pictures import Pictures, covers
from ..level.rays import Rays
from ..progress import Progress, Work, slices

STAND_OFF_M = 0.25  # before two small panels, where a line must be clear for them to share a space
PARALLEL_COS, RECESS_M = 0.9, 0.5  # one panel may lie this far behind another that faces its way


@dataclass(frozen=True)
class Crowding:
    """crowding_ij = rivalry(distance) * pull(area of j), between panels in sight of each other.

    Large panels are seen from farther, so distances count in the scale of the larger of the two.
    """

    near: float
    near_m: float
    far: float
    size_power: float
    range_m: float
    when_busy: float = 1.0  # of the pull: a busy visitor's neighbours take from the task instead
    time_share: float = 1.0  # of a visit, which the gaze on all panels together approaches

    def rivalry(self, distance: Floats) -> Floats:
        """Falls to nothing at the range."""
        fading = 1 - (distance / self.range_m) ** 4
        return (self.near * np.exp(-distance / self.near_m) + self.far) * fading

    def pull(self, area: Floats, busy: Floats | bool) -> Floats:
        """How strongly a panel of this area takes gaze from its rivals."""
        return area**self.size_power * np.where(busy, self.when_busy, 1.0)


def seen_together(
    center: Floats, normal: Floats, scale: Floats, range_m: float, sight: Rays, first_new: int = 0
) -> Work[tuple[Ints, Floats]]:
    """(k, 2) the pairs that are near and share a space, and their distances over their scale.

    `scale` is 1 for a small panel, and about its side in metres for a large one. Pairs that lie
    wholly before the row `first_new` are left out.
    """
    tree, radius, found = point_tree(center), range_m * scale.max(initial=1), []
    front = center + np.where(scale > 1, scale, STAND_OFF_M)[:, None] * normal
    for batch in slices(len(center) - first_new, 2000):
        yield Progress("Forecasting gaze", 0.7 + 0.3 * batch.start / max(len(center), 1))
        b, a = pairs_within(center[first_new:][batch], tree, radius)
        b = b + first_new + batch.start
        a, b = a[a < b], b[a < b]
        apart, larger = center.take(b, 0) - center.take(a, 0), np.maximum(scale[a], scale[b])
        of_a, of_b = normal.take(a, 0), normal.take(b, 0)
        distance, alike = length(apart) / larger, dot(of_a, of_b)
        behind = np.minimum(dot(apart, of_a), -dot(apart, of_b))
        # Billboards along one road stand behind each other, and are still seen together.
        share = np.where(alike > PARALLEL_COS, -RECESS_M, -0.02) < behind
        kept = np.flatnonzero((share | ((larger > 1) & (alike > -0.5))) & (distance <= range_m))
        kept = kept[sight.clear(front.take(a[kept], 0), front.take(b[kept], 0))]
        pairs = np.stack([a[kept], b[kept]], axis=1)
        found.append((pairs.astype(np.int32), distance[kept].astype(np.float32)))
    pairs, distance = map(np.concatenate, zip(*found, strict=True))
    return pairs, distance


def crowding_by(
    pictures: Pictures,
    center: Floats,
    normal: Floats,
    scale: Floats,
    sight: Rays,
    crowding: Crowding,
    busy: bool,
) -> Work[csr_matrix]:
    """(spots, pictures) how much each of the level's own pictures and signs crowds each spot."""
    count = len(center)
    if not len(pictures):
        return csr_matrix((count, 0))
    joined = np.vstack([center, pictures.center]), np.vstack([normal, pictures.normal])
    scales = np.append(scale, np.ones(len(pictures)))
    pairs, distance = yield from seen_together(*joined, scales, crowding.range_m, sight, count)
    (spot, picture), distance = pairs[pairs[:, 0] < count].T, distance[pairs[:, 0] < count]
    size = pictures.size[picture - count]
    own_frame = distance * scale[spot] < size.min(axis=1) / 2
    own_frame |= covers(center[spot], normal[spot], pictures.take(picture - count))
    taken = crowding.rivalry(distance.astype(float)) * crowding.pull(size.prod(axis=1), busy)
    return csr_matrix((taken * ~own_frame, (spot, picture - count)), (count, len(pictures)))


def rivalry_table(
    center: Floats,
    normal: Floats,
    scale: Floats,
    sight: Rays,
    crowding: Crowding,
    known: csr_matrix | None = None,
) -> Work[csr_matrix]:
    """The rivalry of each spot with each other and itself. `known` is the table of the first few."""
    known = csr_matrix((0, 0)) if known is None else known
    count, first_new = len(center), known.shape[0]
    pairs, distance = yield from seen_together(
        center, normal, scale, crowding.range_m, sight, first_new
    )
    itself = diags(np.where(np.arange(count) < first_new, 0.0, crowding.rivalry(np.zeros(1))))
    rivalry = steady(crowding.rivalry(distance.astype(float)))
    rows = np.pad(known.indptr, (0, count - first_new), "edge")
    widened = csr_matrix((known.data, known.indices, rows), shape=(count, count))
    return symmetric(count, pairs, rivalry) + itself + widened
