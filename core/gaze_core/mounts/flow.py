"""Where visitors go and which way, thinned: what free-standing panels turn to and keep clear of."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_matrix
from scipy.spatial import cKDTree

from ..arrays import UP, Bools, Floats, Ints, azimuth, best_of_each, distinct_rows, length, unit
from ..level.graphs import point_tree
from ..level.survey import Survey
from ..visitors.trajectories import Trajectories
from .footing import BY_STOREY

SECTORS = 8  # of headings
LAYER_M = 2.0  # of heights, so that storeys stay apart
EYE_M = 1.5  # about, of a walker or a driver
BODY_M = 0.45  # from a step: half a body's width, and a little for the way between two steps
SAME_STEP_M = 0.1
HEAD_M = 0.5


@dataclass(frozen=True, eq=False)
class Streams:
    """One row for each cell and each main heading in it."""

    eye: Floats  # (s, 3) the pose nearest to their middle
    heading: Floats  # (s, 3) the mean
    seconds: Floats
    step: Ints  # one at which that pose is taken
    tree: cKDTree


class Flow:
    """The trajectories of one level. Each table is made when it is first asked for."""

    def __init__(self, survey: Survey, trajectories: Trajectories) -> None:
        self.survey, self._visits = survey, trajectories
        self._streams: dict[float, Streams] = {}

    def streams(self, cell_m: float) -> Streams:
        """The poses, gathered in cells of this side."""
        if cell_m not in self._streams:
            self._streams[cell_m] = self._gathered(cell_m)
        return self._streams[cell_m]

    def eye_before(self, step: Ints, metres: float) -> Floats:
        """Where the visitor at each step was so much earlier, or else where they began."""
        visitor, earlier = self._visits.visitor, self._travelled[step] - metres
        first = visitor.searchsorted(visitor[step])
        return self._visits.eye[np.maximum(self._travelled.searchsorted(earlier), first)]

    def walks_by(self, feet: Floats) -> Bools:
        """Whether any visitor would brush against something that stands at each point."""
        level_with_eyes = (feet + UP * EYE_M) * BY_STOREY
        return np.isfinite(self._plan.query(level_with_eyes, distance_upper_bound=BODY_M)[0])

    def flies_by(self, points: Floats, within_m: float = HEAD_M) -> Bools:
        """Whether any eye or camera comes close to each point."""
        return np.isfinite(self._visits.poses.tree.query(points, distance_upper_bound=within_m)[0])

    @cached_property
    def speed(self) -> float:
        """The median, in m/s, over the distance that is covered."""
        visits = self._visits
        metres = length(np.diff(visits.eye, axis=0)) * (np.diff(visits.visitor) == 0)
        speeds = metres * visits.passes_at(slice(1, None)) / np.maximum(visits.seconds[1:], 1e-6)
        return float(np.median(speeds[metres > 0])) if metres.any() else 0.0

    @cached_property
    def _travelled(self) -> Floats:
        return np.append(0, np.cumsum(length(np.diff(self._visits.eye, axis=0))))

    @cached_property
    def _plan(self) -> cKDTree:
        eye = self._visits.eye * BY_STOREY
        cell = ((eye - eye[0]) // SAME_STEP_M).astype(np.int64) @ (1 << 42, 1 << 21, 1)
        return point_tree(eye[np.unique(cell, return_index=True)[1]])

    def _gathered(self, cell_m: float) -> Streams:
        visits, floor, poses = self._visits, self.survey.floor, self._visits.poses
        local = floor.frame.local(poses.eye - UP * floor.storey_z[0])
        sector = np.rint((azimuth(poses.heading) - floor.angle) / (2 * np.pi) * SECTORS) % SECTORS
        key = np.column_stack([local // (cell_m, cell_m, max(LAYER_M, cell_m / 4)), sector])
        stream = distinct_rows(key.astype(np.int64))[1]
        seconds = np.bincount(poses.of_step, visits.seconds) + 1e-12
        gather, total = (
            csr_matrix((seconds, (stream, np.arange(len(stream))))),
            np.bincount(stream, seconds),
        )
        middle = gather @ poses.eye / total[:, None]
        pose = best_of_each(stream, length(poses.eye - middle[stream]).round(4))
        eye, step = poses.eye[pose], poses.steps.indices[poses.steps.indptr[pose]]
        return Streams(eye, unit(gather @ poses.heading), total, step, point_tree(eye))
