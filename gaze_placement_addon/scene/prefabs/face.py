"""Which rectangle of a prefab shows the picture, and so which way the prefab faces.

Every flat rectangle that is a material or a loose part of its own is weighed. A mark decides;
among equals, the largest that nothing covers, with a bonus for each sign of being a picture.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

import cv2
import numpy as np

from gaze_core.arrays import UP, Floats, length
from gaze_core.errors import BadInput
from gaze_core.level.faces import face_targets
from gaze_core.level.level import Level
from gaze_core.level.prefab import Prefab
from gaze_core.level.rays import Rays

from ..data.loose_parts import loose_part_of
from ..data.rectangles import as_point, main_normal

MOST_PARTS = 30  # of one material, the largest: the rest are bolts
FLAT = 0.94  # the cosine of 20 degrees, which a curved screen stays within
UPRIGHT = 0.966  # the cosine of 15 degrees, which a tilted screen stays within
FILLED = 0.88  # of its rectangle, as with rounded corners. A disc fills 0.79
# Of its part's surface. A slab's side is 0.3 or more, a cube's 1/6, and a cylinder's about 0.1.
SLAB, MARKED_BLOCK = 0.3, 0.15
SHEET = 0.98  # of a part's surface that is flat, if it has no thickness
UNCOVERED = 0.6  # a bezel may lap over a screen, but a screen covers most of its backing
SIGN = 2.0  # what each sign of being a picture multiplies the area by
LEAST_SIDE_M = 0.05
FRAME_M = 0.005  # so much more of the prefab on every side is a frame
SAME = 0.02  # of a side, between a front and a back
FOOT_M = 0.1  # how much more lies below the face than beside it, if it has posts or a plinth
LIFT = 0.002  # of the longer side: the picture lies so far before the face, or the two flicker
TARGETS = face_targets(48)


class Mark(IntEnum):
    """What says that a surface is the face. A later one outranks an earlier."""

    NONE, OBJECT_NAME, MATERIAL_NAME, ROLE = range(4)


@dataclass(frozen=True, eq=False)
class Surface:
    """The triangles of one object in one material, in the world and in metres."""

    corners: Floats  # (t, 3, 3)
    material: str
    mark: Mark
    is_textured: bool
    is_glass: bool
    ups: Floats  # (k, 3) what its top may point to, if not to the sky, the likeliest first
    front: Floats  # (3,) what decides between two like sides


@dataclass(frozen=True, eq=False)
class _Face:
    surface: Surface
    center: Floats
    axes: Floats  # (3, 3) rows: right, away from a viewer, up
    size: Floats
    is_sheet: bool
    weight: float


def measure(name: str, surfaces: Sequence[Surface]) -> tuple[Prefab, Floats]:
    """A prefab's measures, and the (4, 4) matrix from the world to the axes of its face."""
    points = np.concatenate([each.corners for each in surfaces]).reshape(-1, 3)
    faces = _ranked(surfaces, points)
    marked = any(each.mark is Mark.ROLE for each in surfaces)
    if not faces or (marked and faces[0].surface.mark is not Mark.ROLE):
        raise BadInput(
            f"The prefab {name!r} has no {'marked ' * marked}face that is a flat, upright "
            "rectangle: give it a plane for the picture, in a material named Screen, "
            "and check the level's scale."
        )
    face = faces[0]
    lift = LIFT * face.size.max()
    origin = face.center - lift * face.axes[1]
    own = (points - origin) @ face.axes.T
    low, high = own.min(axis=0).round(4), own.max(axis=0).round(4)
    below, beside = -low[2] - face.size[1] / 2, min(-low[0], high[0]) - face.size[0] / 2
    backs = (each.center + lift * face.axes[1] for each in faces if _is_back(each, face))
    prefab = Prefab(
        name,
        size=(round(float(face.size[0]), 4), round(float(face.size[1]), 4)),
        low=as_point(low),
        high=as_point(high),
        stands=bool(below > beside + FOOT_M),
        back=next((as_point(((each - origin) @ face.axes.T).round(4)) for each in backs), None),
    )
    return prefab, np.vstack([np.column_stack([face.axes, -face.axes @ origin]), (0, 0, 0, 1)])


def _ranked(surfaces: Sequence[Surface], points: Floats) -> list[_Face]:
    """Every rectangle that could be the face, the likeliest first."""
    opaque = [each for each in surfaces if not each.is_glass or each.mark is Mark.ROLE]
    if not opaque:
        return []
    rays, _ = Rays.solid_and_sight(
        Level.from_triangles(np.concatenate([each.corners for each in opaque]))
    )
    faces = []
    for surface in opaque:
        for part in _parts(surface):
            normal = main_normal(part)
            faces += [_face(surface, part, side, points, rays) for side in (normal, -normal)]
    return sorted(filter(None, faces), key=lambda face: (-face.surface.mark, -face.weight))


def _parts(surface: Surface) -> Iterator[Floats]:
    """The largest loose parts, and the whole, which may be a screen of many tiles."""
    part = loose_part_of(surface.corners)
    areas = np.bincount(part, length(_areas(surface.corners)))
    for number in np.argsort(-areas, kind="stable")[:MOST_PARTS]:
        yield surface.corners[part == number]
    if len(areas) > 1:
        yield surface.corners


def _face(
    surface: Surface, part: Floats, normal: Floats, points: Floats, rays: Rays
) -> _Face | None:
    """The side of a part that looks along `normal`, if it could be the face."""
    areas = _areas(part)
    whole, facing = length(areas), areas @ normal
    flat = np.abs(facing) > FLAT * whole
    is_sheet = bool(whole[flat].sum() > SHEET * whole.sum())
    is_flipped = not (flat & (facing > 0)).any()  # as planes often are
    own = flat if is_flipped else flat & (facing > 0)
    area = np.abs(facing[own]).sum()
    if area <= (MARKED_BLOCK if surface.mark else SLAB) * whole.sum():
        return None
    corners = part[own].reshape(-1, 3)
    axes, likelihood = _upright(corners, normal, surface)
    low, high = (end(corners @ axes.T, axis=0) for end in (np.min, np.max))
    size, middle = (high - low)[::2], (low + high) / 2
    if not likelihood or size.min() < LEAST_SIDE_M or area < FILLED * size.prod():
        return None
    center = np.array([middle[0], low[1], middle[2]]) @ axes
    targets = center + (TARGETS * size) @ axes[::2] + normal * LIFT * size.min() / 10
    uncovered = np.isinf(rays.first(targets, normal).distance).mean()
    if uncovered < UNCOVERED and surface.mark is not Mark.ROLE:
        return None
    around = points @ axes[::2].T
    beyond = low[::2] - around.min(axis=0), around.max(axis=0) - high[::2]
    signs = is_sheet + surface.is_textured + bool(np.min(beyond) > FRAME_M) - 2 * is_flipped
    weight = size.prod() * uncovered * likelihood * SIGN**signs
    weight *= 1 + SAME * (normal @ surface.front)
    return _Face(surface, center, axes, size, is_sheet and not is_flipped, weight)


def _upright(corners: Floats, normal: Floats, surface: Surface) -> tuple[Floats, float]:
    """The axes of the rectangle around flat `corners`, and how likely it is to stand that way."""
    plane = np.linalg.svd(normal[None])[2][1:]
    flat = (corners - corners.mean(axis=0)) @ plane.T
    turns = np.radians(cv2.minAreaRect(flat.astype(np.float32))[2] + np.arange(0, 360, 90))
    edges = np.column_stack([np.cos(turns), np.sin(turns)]) @ plane
    along = np.vstack([UP, surface.ups]) @ edges.T
    stands = along.max(axis=1) > UPRIGHT
    rank = int(stands.argmax())
    up = edges[along[rank].argmax()]
    return np.array([np.cross(up, normal), -normal, up]), float(stands[rank] / SIGN**rank)


def _is_back(other: _Face, face: _Face) -> bool:
    """Whether `other` is a second picture, and not the back of a board or its backing."""
    alike = other.surface.material == face.surface.material or other.surface.mark > Mark.NONE
    opposite = other.axes[1] @ face.axes[1] < -UPRIGHT
    same_size = np.allclose(other.size, face.size, rtol=SAME)
    return bool(other.is_sheet and alike and opposite and same_size)


def _areas(corners: Floats) -> Floats:
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2
