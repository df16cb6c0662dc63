"""Where each visitor is and which way they face, step by step."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_matrix
from scipy.spatial import cKDTree

from ..arrays import UP, Floats, Ints, length, ragged, unit
from ..errors import BadInput
from ..level.graphs import point_tree

STEP_M = 0.5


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
    def elapsed(self) -> Floats:
        """Seconds into the visit at the start of each step; the mean, for several passes."""
        passes = self.passes_at()
        once = self.seconds / passes
        clock = np.cumsum(once) - once
        lap = np.bincount(self.visitor, once)[self.visitor]
        return clock - clock[np.searchsorted(self.visitor, self.visitor)] + lap * (passes - 1) / 2

    @cached_property
    def poses(self) -> tuple[Ints, Ints]:
        """One step for each distinct eye and heading, and each step's number among those. Routes share most poses."""
        mix = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9], np.uint64)
        key = np.round(self.eye * 200).astype(np.int64).view(np.uint64) @ mix
        key = (key ^ key >> np.uint64(31)) + np.round(self.heading * 200).astype(np.int64).view(
            np.uint64
        ) @ mix[::-1]
        _, first, number = np.unique(key, return_index=True, return_inverse=True)
        return first, number

    @cached_property
    def pose_index(self) -> tuple[cKDTree, csr_matrix]:
        """The poses by place, and the (poses, steps) table of when each is taken."""
        first, pose = self.poses
        return point_tree(self.eye[first]), csr_matrix(
            (np.ones(len(pose), bool), (pose, np.arange(len(pose))))
        )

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
    if not any(len(points) > 1 for points in paths):
        raise BadInput(
            "The floor is too small to walk on: check --scale, or give --start on a larger floor."
        )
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
