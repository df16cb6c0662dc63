"""The camera poses from which a face is viewable, by the IAB/MRC in-game limits of 2022."""

from dataclasses import replace

import numpy as np
from scipy.spatial import cKDTree

from ..arrays import UP, Bools, Floats, Ints, distinct_rows, dot, length, rightward
from ..brief.visitors import Camera
from ..level.faces import LIFT_OFF_M, Faces
from ..level.graphs import pairs_within
from ..level.rays import Rays
from ..progress import slices
from .trajectories import Poses

LEAST_VISIBLE = 0.5
LEAST_SCREEN = 0.015
WIDEST_ANGLE_DEG = 55.0
_WIDEST_COS = float(np.cos(np.radians(WIDEST_ANGLE_DEG)))
ROUNDING = 1e-3  # that single precision is allowed in the sifting, which decides nothing
# Across and up a face. The first four are the corners.
_SAMPLES = np.array(
    [(u, v) for u in (-0.375, 0.375, -0.125, 0.125) for v in (-0.25, 0.25)], np.float32
)
CORNERS = 4
# Few enough for their arrays to stay in the processor's cache.
PAIRS_SIFTED, PAIRS_PROJECTED = 131_072, 8192


def viewable_from(faces: Faces, poses: Poses, camera: Camera, sight: Rays) -> tuple[Ints, Ints]:
    """Each face and pose at which it is viewable, through the pose's own lens if it has one."""
    pairs = [(np.zeros(0, int), np.zeros(0, int))]
    for view_deg, group, tree in poses.by_lens:
        lens = replace(camera, field_of_view=view_deg or camera.field_of_view)
        face, pose = _likely_pairs(faces, poses, group, tree, lens)
        for some in slices(len(face), PAIRS_PROJECTED) if len(face) else ():
            eye, heading = poses.eye.take(pose[some], 0), poses.heading.take(pose[some], 0)
            kept = _enough_in_sight(faces, face[some], eye, heading, lens, sight)
            pairs.append((face[some][kept], pose[some][kept]))
    face, pose = map(np.concatenate, zip(*pairs, strict=True))
    return face, pose


def _likely_pairs(
    faces: Faces, poses: Poses, group: Ints, tree: cKDTree, camera: Camera
) -> tuple[Ints, Ints]:
    """All that may be viewable among the poses of `group`. Neighbouring faces share a search."""
    # A slanted panel looks smaller, so all places that it qualifies from lie in a ball before it.
    farthest = _farthest(faces.size.prod(axis=1), camera)
    middle, radius = faces.center + 0.5 * farthest[:, None] * faces.normal, 0.65 * farthest
    octave = np.floor(np.log2(radius))[:, None]
    cell = distinct_rows(np.hstack([octave, middle // 2 ** (octave + 1)]).astype(np.int64))[1]
    pairs = [(np.zeros(0, int), np.zeros(0, int))]
    for own in (np.flatnonzero(cell == each) for each in range(cell.max(initial=-1) + 1)):
        origin = middle[own].mean(axis=0)
        reach = (length(middle[own] - origin) + radius[own]).max()
        near = group[pairs_within(origin[None], tree, reach)[1]]
        some = faces.center[own] - origin, faces.normal[own], faces.size[own]
        for part in slices(len(near), PAIRS_SIFTED // len(own) + 1):
            eye, heading = poses.eye.take(near[part], 0) - origin, poses.heading.take(near[part], 0)
            face, pose = np.divmod(
                np.flatnonzero(_may_be_viewable(*some, eye, heading, camera)), max(len(eye), 1)
            )
            pairs.append((own[face], near[part][pose]))
    face, pose = map(np.concatenate, zip(*pairs, strict=True))
    return face, pose


def _may_be_viewable(
    center: Floats, normal: Floats, size: Floats, eye: Floats, heading: Floats, camera: Camera
) -> Bools:
    """(faces, poses) what the limits need of a face's middle."""
    half_width, half_height = _half_screen(camera)
    center, normal, size, eye, heading = (
        each.astype(np.float32) for each in (center, normal, size, eye, heading)
    )
    out = normal @ eye.T - dot(normal, center)[:, None]
    ahead = center @ heading.T - dot(eye, heading)
    distance = np.sqrt(np.abs(dot(center, center)[:, None] + dot(eye, eye) - 2 * center @ eye.T))
    likely = (out >= (_WIDEST_COS - ROUNDING) * distance) & (ahead > 0)
    # With half of a panel on the screen, its middle cannot be far off it.
    corner = (1 + half_width**2 + half_height**2) ** 0.5
    likely &= ahead * corner > distance - length(size)[:, None] / 2
    # A flat patch of area a covers a * out / depth^3 of the image plane; a slant cannot double it.
    doubled = 2 * size.prod(axis=1) / (4 * half_width * half_height * LEAST_SCREEN)
    return likely & (doubled[:, None] * out >= ahead * ahead * ahead)


def _enough_in_sight(
    faces: Faces, face: Ints, eye: Floats, heading: Floats, camera: Camera, sight: Rays
) -> Bools:
    """For each pairing of a face and a pose, whether enough of it shows, over enough screen."""
    half_width, half_height = _half_screen(camera)
    right = rightward(faces.normal)
    across, up = right * faces.size[:, :1], np.cross(faces.normal, right) * faces.size[:, 1:]
    to_face, normal = faces.center.take(face, 0) - eye, faces.normal.take(face, 0)
    forward = _columns(heading)
    sideways = _columns(np.where(np.abs(heading[:, 2:]) < 0.999, rightward(heading), UP[[2, 0, 1]]))
    upward = np.cross(forward, sideways, axis=0)
    edges = _columns(to_face), _columns(across).take(face, 1), _columns(up).take(face, 1)

    def along(axis: Floats) -> Floats:
        """(samples, pairs) from the eye."""
        middle, wide, high = ((edge * axis).sum(axis=0) for edge in edges)
        return middle + _SAMPLES[:, :1] * wide + _SAMPLES[:, 1:] * high

    depth = along(forward)
    visible = np.abs(along(sideways)) <= half_width * depth
    visible &= np.abs(along(upward)) <= half_height * depth
    screen = faces.size.prod(axis=1)[face] * -dot(to_face, normal) / (4 * half_width * half_height)
    weight = (screen / len(_SAMPLES)).astype(np.float32) / np.maximum(depth * depth * depth, 1e-9)

    visible &= -dot(to_face, normal) >= _WIDEST_COS * length(to_face)

    def enough(shown: Bools) -> Bools:
        half = shown.sum(axis=0, dtype=np.uint8) >= LEAST_VISIBLE * len(_SAMPLES)
        return half & ((shown * weight[: len(shown)]).sum(axis=0) >= LEAST_SCREEN)

    def hide(samples: slice, pair: Ints) -> None:
        lifted = (to_face[pair] + LIFT_OFF_M * normal[pair]).astype(np.float32)
        offsets = _SAMPLES[samples, :1, None] * across + _SAMPLES[samples, 1:, None] * up
        spans = lifted + offsets.astype(np.float32).take(face[pair], 1)
        visible[samples, pair] &= ~sight.blocked(eye[pair], spans)

    # Rays are dear, and those to the corners often settle it.
    hide(slice(CORNERS), np.flatnonzero(enough(visible)))
    hide(slice(CORNERS, None), np.flatnonzero(enough(visible) & ~enough(visible[:CORNERS])))
    return enough(visible)


def _columns(vectors: Floats) -> Floats:
    """(3, n) in single precision, where arithmetic is several times quicker."""
    return np.ascontiguousarray(vectors.T, np.float32)


def _half_screen(camera: Camera) -> tuple[float, float]:
    half_width = float(np.tan(np.radians(camera.field_of_view) / 2))
    return half_width, half_width / camera.aspect


def _farthest(area: Floats, camera: Camera) -> Floats:
    """From where a panel is viewable in a corner of the screen, which perspective stretches."""
    half_width, half_height = _half_screen(camera)
    stretch = (1 + half_width**2 + half_height**2) ** 1.5
    return np.sqrt(area * stretch / (4 * half_width * half_height * LEAST_SCREEN))
