"""Where each visitor is and which way they face, step by step."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_matrix
from scipy.spatial import cKDTree

from ..arrays import UP, Bools, Floats, Ints, length, ragged, unit
from ..brief.visitors import Camera
from ..level.graphs import point_tree

STEP_M = 0.5
LONGEST_STRIDE_M = 3 * STEP_M  # anything longer is a jump
POSE_M, POSE_RAD = 0.45, 0.2  # within a step, and about a tenth of a screen
LIFE_SIZE_DEG = Camera.field_of_view  # a narrower lens magnifies
LENS_STEP = 0.05  # in the logarithm of a field of view, within which lenses count as one


@dataclass(frozen=True, eq=False)
class Poses:
    """Where eyes are and which way they face, without the times."""

    eye: Floats  # (p, 3)
    heading: Floats  # (p, 3)
    of_step: Ints
    steps: csr_matrix  # (p, steps) when each is taken
    tree: cKDTree
    view_deg: Floats  # (p,) as in `Trajectories`

    @cached_property
    def zoom(self) -> Floats:
        """(p,) how many times each pose's lens magnifies, from 1 up."""
        return zoom_of(self.view_deg)

    @cached_property
    def by_lens(self) -> list[tuple[float, Ints, cKDTree]]:
        """For each distinct lens, its field of view, its poses and a tree of their eyes."""
        lens = _lens_number(self.view_deg)
        groups = [np.flatnonzero(lens == each) for each in np.unique(lens)]
        trees = [point_tree(self.eye[group]) if len(groups) > 1 else self.tree for group in groups]
        return [
            (float(self.view_deg[group].mean()), group, tree)
            for group, tree in zip(groups, trees, strict=True)
        ]


def _lens_number(view_deg: Floats) -> Ints:
    return np.rint(np.log1p(view_deg) / LENS_STEP).astype(np.uint64)


def zoom_of(view_deg: Floats) -> Floats:
    """How many times lenses with these fields of view magnify, from 1 up."""
    narrow = np.where(view_deg > 0, np.minimum(view_deg, LIFE_SIZE_DEG), LIFE_SIZE_DEG)
    return np.tan(np.radians(LIFE_SIZE_DEG / 2)) / np.tan(np.radians(narrow / 2))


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
    view_deg: Floats | None = None  # (k,) a step's own horizontal field of view; 0 for the game's

    def take(self, steps: Ints | Bools) -> "Trajectories":
        """Some of the steps."""
        columns = {item.name: getattr(self, item.name) for item in fields(self)}
        return replace(self, **{key: it[steps] for key, it in columns.items() if it is not None})

    @staticmethod
    def join(parts: Sequence["Trajectories"]) -> "Trajectories":
        """The visitors of all of these, numbered through."""
        before = np.cumsum([0, *(part.count for part in parts)])
        rows = [
            (
                part.visitor + first,
                part.eye,
                part.heading,
                part.seconds,
                part.passes_at(),
                part.lens,
            )
            for part, first in zip(parts, before, strict=False)
        ]
        return Trajectories(*map(np.concatenate, zip(*rows, strict=True)))

    @property
    def lens(self) -> Floats:
        """`view_deg`, also where no step has one."""
        return np.zeros_like(self.seconds) if self.view_deg is None else self.view_deg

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

    @property
    def metres(self) -> Floats:
        """Travelled at each step, in all. A jump, as in a lift or at a respawn, counts for nothing."""
        stride = length(np.diff(self.eye, axis=0, append=self.eye[-1:]))
        goes_on = np.diff(self.visitor, append=-1) == 0
        return stride * (goes_on & (stride < LONGEST_STRIDE_M)) * self.passes_at()

    @cached_property
    def elapsed(self) -> Floats:
        """Seconds into the visit at the start of each step; the mean, for several passes."""
        return self.clock.start + self.clock.lap[self.visitor] * (self.passes_at() - 1) / 2

    @cached_property
    def poses(self) -> "Poses":
        """The steps gathered where the eye and the heading nearly agree, as most do with others."""
        place = np.floor((self.eye - self.eye[0]) / POSE_M + 0.37).astype(np.int64)
        facing = np.rint(self.heading * zoom_of(self.lens)[:, None] / POSE_RAD).astype(np.int64)
        mix = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9], np.uint64)
        key = place.view(np.uint64) @ mix
        key = (
            (key ^ key >> np.uint64(31))
            + facing.view(np.uint64) @ mix[::-1]
            + _lens_number(self.lens)
        )
        _, first, of_step = np.unique(key, return_index=True, return_inverse=True)
        # Numbered as they are first taken, neighbours lie together, and searches are much quicker.
        of_step = np.cumsum(np.bincount(first, minlength=len(key)))[first][of_step] - 1
        steps = csr_matrix((np.ones(len(key)), (of_step, np.arange(len(key)))))
        eye = steps @ self.eye / np.diff(steps.indptr)[:, None]
        heading, view_deg = unit(steps @ self.heading), steps @ self.lens / np.diff(steps.indptr)
        return Poses(eye, heading, of_step, steps.astype(bool), point_tree(eye), view_deg)

    def lasting(self, seconds: float) -> "Trajectories":
        """Each route repeated or cut short to fill this time, at its own speed."""
        laps, rest = np.divmod(seconds, np.bincount(self.visitor, self.seconds)[self.visitor])
        laps += np.clip((rest - self.elapsed) / self.seconds, 0, 1)
        return replace(self, seconds=self.seconds * laps, passes=np.ceil(laps)).take(laps > 0)

    @property
    def line_ends(self) -> Bools:
        """Whether each step is a visitor's last, or is followed by a lift, a respawn or a cut."""
        last = np.diff(self.visitor, append=-1) != 0
        stride = length(np.diff(self.eye, axis=0, append=self.eye[-1:])) * ~last
        # Runners and cameras take long strides, but not one long stride among short ones.
        beside = np.maximum(np.roll(stride, 1), np.roll(stride, -1))
        return last | (stride > np.maximum(3 * beside, LONGEST_STRIDE_M))

    def polylines(self, visitors: int) -> list[Floats]:
        """The eye's path for a few of the visitors, broken wherever they jump, as between floors with no stairs."""
        shown = self.take(self.visitor % max(self.count // visitors, 1) == 0)
        lines = np.split(shown.eye, np.flatnonzero(shown.line_ends) + 1)
        return [line for line in lines if len(line) > 1]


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
