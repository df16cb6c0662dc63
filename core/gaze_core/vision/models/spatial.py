"""The thesis's spatial model (section IV-A): look at the most important object along the flow."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints, ragged
from ..regions import Regions
from ..scanpaths import Saccades, Scanpath
from .searches import Searches, walk_objects

SIGMA_SHARE = 1 / 16  # of the picture's width: about 2 degrees on a desktop screen
# To each side of the flow; the widest cone that lies within the second step's half disc.
CONE_DEG = 45.0


@dataclass(frozen=True, eq=False)
class SpatialModel:
    """Each object's importance, and the direction in which gaze flows from it."""

    regions: Regions
    importance: Floats  # (n,) eq. 8, averaged over people
    flow: Floats  # (n, 2) eq. 9, averaged over people
    saccade: float  # mean length in pixels

    @classmethod
    def fit(
        cls, regions: Regions, scanpaths: Sequence[Scanpath], sigma: float | None = None
    ) -> "SpatialModel":
        """From scanpaths that end where their search did.

        `sigma` is that of eq. 8 and 9, in pixels.
        """
        sigma = sigma or SIGMA_SHARE * regions.size[0]
        moves = Saccades.of(scanpaths)
        totals = np.array([len(path.points) for path in scanpaths], int)
        path, done = ragged(totals - 1)
        squared = np.square(moves.start[:, None] - regions.centers).sum(axis=-1)
        near = np.exp(-squared / (2 * sigma**2)) / (2 * np.pi * sigma**2)
        near *= moves.weight[:, None] / (sum(path.weight for path in scanpaths) or 1.0)
        importance = near.T @ (1 / (totals[path] - done - 1))
        importance[regions.target] = 0.0
        near /= totals[path, None]
        flow = near.T @ moves.end - near.sum(axis=0)[:, None] * regions.centers
        return cls(regions, importance, flow, moves.mean_length(regions.size))

    def preference(self) -> Ints:
        """(n, n) the rank, from 0, of the others in each object's widening search (figure 6).

        Within the mean saccade length it tries the cone around the flow, then the half disc on the
        side of the flow's larger component, then the whole disc; then the same at twice the radius.
        The target has no importance, so it wins as soon as it is within the radius.
        """
        distance, offset = (
            self.regions.distances,
            self.regions.centers - self.regions.centers[:, None],
        )
        doublings = np.ceil(np.log2(np.maximum(distance / self.saccade, 1.0)))
        # The flow of an object far from every fixation is tiny, and must not underflow when it is
        # squared.
        flow = self.flow / np.maximum(np.abs(self.flow).max(axis=1, keepdims=True), 1e-300)
        along = np.einsum("ijk,ik->ij", offset, flow)
        in_cone = along > np.cos(np.radians(CONE_DEG)) * distance * np.hypot(*flow.T)[:, None]
        in_half = np.einsum("ijk,ik->ij", offset, np.trunc(flow)) > 0
        step = np.where(in_cone, 0, np.where(in_half, 1, 2))
        step[:, self.regions.target] = -1
        order = np.lexsort(
            (distance, np.broadcast_to(-self.importance, step.shape), step, doublings)
        )
        return np.argsort(order).astype(np.int16)

    def simulate(self, starts: Floats, limit: int, random: np.random.Generator) -> Searches:
        """One search from each of (n, 2) starts, always to the best unvisited object."""
        ranks, last = self.preference(), np.int16(len(self.regions))
        return walk_objects(
            self.regions,
            lambda current, seen: np.where(seen, last, ranks[current]).argmin(axis=1),
            starts,
            limit,
            random,
        )
