"""Viewable impressions by the IAB/MRC in-game limits of 2022: a forecast, not an accredited measurement."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix, vstack

from ..arrays import UP, Bools, Floats, Ints, dot, length, rightward
from ..brief.visitors import Camera
from ..level.faces import LIFT_OFF_M, Faces
from ..level.graphs import pairs_within
from ..level.rays import Rays
from ..progress import Progress, Work, slices
from .trajectories import Trajectories

LEAST_VISIBLE = 0.5
LEAST_SCREEN = 0.015
WIDEST_ANGLE_DEG = 55.0
LEAST_SECONDS = 1.0
_SAMPLES = np.array([(u, v) for u in (-0.375, -0.125, 0.125, 0.375) for v in (-0.25, 0.25)])


@dataclass(frozen=True, eq=False)
class Viewability:
    impressions: Floats  # (n,) per visit
    in_view_s: Floats  # (n,) per visit, within those impressions
    seen_by: csr_matrix  # (n, visitors) who has at least one

    def take(self, which: Ints | Bools) -> "Viewability":
        """That of some of the faces."""
        return Viewability(self.impressions[which], self.in_view_s[which], self.seen_by[which])

    @staticmethod
    def join(parts: Sequence["Viewability"]) -> "Viewability":
        """That of several sets of faces, end to end."""
        return Viewability(
            np.concatenate([part.impressions for part in parts]),
            np.concatenate([part.in_view_s for part in parts]),
            vstack([part.seen_by for part in parts], format="csr"),
        )

    def reach(self, chosen: Ints) -> float:
        """The share of visitors with an impression of any of these faces, each visitor counted once."""
        return len(np.unique(self.seen_by[np.asarray(chosen, int)].indices)) / self.seen_by.shape[1]


def viewability(
    faces: Faces, visits: Trajectories, camera: Camera, sight: Rays
) -> Work[Viewability]:
    eye, heading, tree = visits.poses.eye, visits.poses.heading, visits.poses.tree
    parts = []
    for batch in slices(len(faces), 128):
        yield Progress("Judging viewability", batch.start / max(len(faces), 1))
        some = faces.take(batch)
        # A slanted panel looks smaller, so every place that it qualifies from lies in this ball before it.
        farthest = _farthest(some.size.prod(axis=1).max(initial=0), camera)
        face, near = pairs_within(some.center + 0.5 * farthest * some.normal, tree, 0.65 * farthest)
        kept = qualifies(some, face, eye[near], heading[near], camera, sight)
        poses = csr_matrix(
            (np.ones(kept.sum(), bool), (face[kept], near[kept])), shape=(len(some), len(eye))
        )
        parts.append(Viewability(*_impressions(poses @ visits.poses.steps, visits)))
    return Viewability.join(parts)


def qualifies(
    faces: Faces, face: Ints, eye: Floats, heading: Floats, camera: Camera, sight: Rays
) -> Bools:
    """For each pairing of a face and a camera pose, whether the face is viewable at that instant."""
    half_width, half_height = _half_screen(camera)
    to_eye = eye - faces.center[face]
    out, ahead = dot(to_eye, faces.normal[face]), -dot(to_eye, heading)
    distance = length(to_eye)
    # With half of a panel on the screen, its middle cannot be far off it.
    on_screen = (
        ahead * np.sqrt(1 + half_width**2 + half_height**2)
        > distance - length(faces.size)[face] / 2
    )
    pair = np.flatnonzero(
        (out >= np.cos(np.radians(WIDEST_ANGLE_DEG)) * distance) & on_screen & (ahead > 0)
    )
    # A flat patch of area a covers a * out / depth^3 of the image plane. A slant cannot double that.
    screen = faces.size[face[pair]].prod(axis=1) * out[pair] / (4 * half_width * half_height)
    likely = 2 * screen >= LEAST_SCREEN * ahead[pair] ** 3
    pair, screen = pair[likely], screen[likely]

    right = rightward(faces.normal)
    axes = np.stack([right, np.cross(faces.normal, right)], axis=1) * faces.size[:, :, None]
    to_samples = (_SAMPLES @ axes)[face[pair]] - to_eye[pair, None]
    forward = heading[pair]
    sideways = np.where(np.abs(forward[:, 2:]) < 0.999, rightward(forward), np.roll(UP, 1))
    depth, x, y = (
        to_samples @ np.stack([forward, sideways, np.cross(forward, sideways)], axis=2)
    ).transpose(2, 0, 1)
    visible = (np.abs(x) <= half_width * depth) & (np.abs(y) <= half_height * depth)
    weight = screen[:, None] / np.maximum(depth * depth * depth, 1e-9) / len(_SAMPLES)

    def enough(visible: Bools) -> Bools:
        share = visible @ np.full(len(_SAMPLES), 1 / len(_SAMPLES))
        return (share >= LEAST_VISIBLE) & (dot(visible, weight) >= LEAST_SCREEN)

    visible &= enough(visible)[:, None]
    row, _ = np.nonzero(visible)
    visible[visible] = ~sight.blocked(
        eye[pair[row]], to_samples[visible] + LIFT_OFF_M * faces.normal[face[pair[row]]]
    )
    result = np.zeros(len(face), bool)
    result[pair] = enough(visible)
    return result


def _half_screen(camera: Camera) -> tuple[float, float]:
    half_width = float(np.tan(np.radians(camera.field_of_view) / 2))
    return half_width, half_width / camera.aspect


def _farthest(area: float, camera: Camera) -> float:
    """Perspective stretches what lies in a corner of the screen, so that is where a panel qualifies from farthest."""
    half_width, half_height = _half_screen(camera)
    stretch = (1 + half_width**2 + half_height**2) ** 1.5
    return float(np.sqrt(area * stretch / (4 * half_width * half_height * LEAST_SCREEN)))


def _impressions(steps: csr_matrix, visits: Trajectories) -> tuple[Floats, Floats, csr_matrix]:
    """From the steps at which each face qualifies, to unbroken spells that last long enough."""
    steps.sort_indices()
    count = steps.shape[0]
    face, step = np.repeat(np.arange(count), np.diff(steps.indptr)), steps.indices
    visitor = visits.visitor[step]
    begins = (np.diff(step, prepend=-2) != 1) | (
        np.diff(face * visits.count + visitor, prepend=-1) != 0
    )
    spell, passes = np.cumsum(begins) - 1, visits.passes_at(step)
    seconds = np.bincount(spell, visits.seconds[step])
    counted = np.bincount(spell, visits.seconds[step] / passes) >= LEAST_SECONDS - 1e-9
    face, visitor, passes = (column[begins][counted] for column in (face, visitor, passes))
    seen_by = csr_matrix((np.ones(len(face), bool), (face, visitor)), shape=(count, visits.count))
    impressions = np.bincount(face, passes, count)
    in_view_s = np.bincount(face, seconds[counted], count)
    return impressions / visits.count, in_view_s / visits.count, seen_by
