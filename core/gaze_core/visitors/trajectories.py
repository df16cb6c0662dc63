"""Where each visitor is and which way they face, step by step."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_matrix
from scipy.spatial import cKDTree

from ..arrays import UP, Floats, Ints, length, ragged, unit
from ..level.graphs import point_tree

STEP_M = 0.5
POSE_M, POSE_RAD = 0.45, 0.2  # within a step, and about a tenth of a screen


@dataclass(frozen=True, eq=False)
class Poses:
    """Where eyes are and which way they face, without the times."""

    eye: Floats  # (p, 3)
    heading: Floats  # (p, 3)
    of_step: Ints
    steps: csr_matrix  # (p, steps) when each is taken
    tree: cKDTree


@dataclass(frozen=True, eq=False)
class Clock:
    """Seconds into each visitor's first pass of their route."""

    start: Floats  # (k,) of each step
    end: Floats
    lap: Floats  # (visitors,) the length of one pass


@dataclass(frozen=True, eq=False)
class Trajectories:
    """Steps in order, visitor after visitor."""

    visitor: Ints  # (k,) numbered from 0
    eye: Floats  # (k, 3)
    heading: Floats  # (k, 3) unit vectors
    seconds: Floats  # (k,) spent at each step, in all
    passes: Floats | None = None  # (k,) how often each step is walked, if routes are repeated

    @property
    def count(self) -> int:
        return int(self.visitor[-1]) + 1

    @cached_property
    def visit_s(self) -> float:
        return float(self.seconds.sum() / self.count)

    def passes_at(self, steps: Ints | slice = slice(None)) -> Floats:
        """How often each of these steps is walked."""
        return np.ones_like(self.seconds[steps]) if self.passes is None else self.passes[steps]

    @cached_property
    def clock(self) -> Clock:
        """When each step is first taken."""
        once = self.seconds / self.passes_at()
        start = np.cumsum(once) - once
        start -= start[np.searchsorted(self.visitor, self.visitor)]
        return Clock(start, start + once, np.bincount(self.visitor, once))

    @cached_property
    def elapsed(self) -> Floats:
        """Seconds into the visit at the start of each step; the mean, for several passes."""
        return self.clock.start + self.clock.lap[self.visitor] * (self.passes_at() - 1) / 2

    @cached_property
    def poses(self) -> "Poses":
        """The steps gathered where the eye and the heading nearly agree, as most do with others."""
        place = np.floor((self.eye - self.eye[0]) / POSE_M + 0.37).astype(np.int64)
        facing = np.rint(self.heading / POSE_RAD).astype(np.int64)
        mix = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9], np.uint64)
        key = place.view(np.uint64) @ mix
        key = (key ^ key >> np.uint64(31)) + facing.view(np.uint64) @ mix[::-1]
        of_step = np.unique(key, return_inverse=True)[1]
        steps = csr_matrix((np.ones(len(key)), (of_step, np.arange(len(key)))))
        eye = steps @ self.eye / np.diff(steps.indptr)[:, None]
        return Poses(eye, unit(steps @ self.heading), of_step, steps.astype(bool), point_tree(eye))

    def lasting(self, seconds: float) -> "Trajectories":
        """Each route repeated or cut short to fill this time, at its own speed."""
        laps, rest = np.divmod(seconds, np.bincount(self.visitor, self.seconds)[self.visitor])
        laps += np.clip((rest - self.elapsed) / self.seconds, 0, 1)
        columns = self.visitor, self.eye, self.heading, self.seconds * laps, np.ceil(laps)
        return Trajectories(*(column[laps > 0] for column in columns))

    def polylines(self, visitors: int) -> list[Floats]:
        """The eye's path for a few of the visitors, broken wherever they jump, as between floors with no stairs."""
        shown = self.visitor % max(self.count // visitors, 1) == 0
        eye = self.eye[shown]
        breaks = (np.diff(self.visitor[shown]) != 0) | (length(np.diff(eye, axis=0)) > 3 * STEP_M)
        return [line for line in np.split(eye, np.flatnonzero(breaks) + 1) if len(line) > 1]


def visits_from_paths(
    paths: Sequence[Floats], visitors: Sequence[int], pace: float, eye_height: float
) -> Trajectories:
    """Walk (k, 3) polylines on the floor at `pace` m/s. `visitors` gives each one's walker, in rising order."""
    path = ragged(np.array([len(points) for points in paths]))[0]
    points = np.concatenate(paths)
    stride = np.diff(points, axis=0)
    real = (np.diff(path) == 0) & (length(stride[:, :2]) > 1e-6)
    start, stride, path = points[:-1][real], stride[real], path[:-1][real]
    metres = length(stride)
    counts = np.ceil(metres / STEP_M - 1e-6).astype(int)
    segment, rank = ragged(counts)
    feet = start[segment] + stride[segment] * ((rank + 0.5) / counts[segment])[:, None]
    visitor = np.unique(np.asarray(visitors)[path], return_inverse=True)[1]
    heading = unit(stride * (1, 1, 0))
    return Trajectories(
        visitor[segment],
        feet + UP * eye_height,
        heading[segment],
        (metres / counts / pace)[segment],
    )
