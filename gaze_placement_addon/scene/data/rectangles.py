"""The rectangle that a flat-ish mesh shows, wherever its origin is and however it is turned."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import bpy
import numpy as np

from gaze_core.arrays import UP, Bools, Floats, Point, length, rightward, unit
from gaze_core.errors import BadInput
from gaze_core.level.level import Rectangle
from gaze_core.outcome import Panel

from .meshes import array_of, in_metres, shape_of, transformed, triangle_count
from .tags import SUPPORT

MAX_LEAN = 0.5  # the vertical part of a unit normal: 30 degrees
NO_AREA = "{} has no area, so it cannot be a panel: check its scale or leave it out."
NOT_UPRIGHT = "{} does not stand upright, so it cannot be a panel: turn it or leave it out."
Some = TypeVar("Some", Rectangle, Panel)


def slab_of(
    name: str,
    mesh: bpy.types.Mesh,
    matrix: Floats,
    scale: float,
    facing: Callable[[Floats], Floats] | None = None,
) -> tuple[Rectangle, float]:
    """The rectangle midway through an object, as either side may face the room, and its depth."""
    corners = corners_of(name, mesh, matrix, scale)
    normal = (facing or main_normal)(corners)
    if not normal.any():
        raise BadInput(NO_AREA.format(name))
    if not is_upright(normal):
        raise BadInput(NOT_UPRIGHT.format(name))
    axes = axes_of(normal)
    local = corners.reshape(-1, 3) @ axes.T
    low, high = local.min(axis=0), local.max(axis=0)
    width, height, depth = (high - low).tolist()
    return Rectangle(
        name, as_point((low + high) / 2 @ axes), as_point(normal), width, height
    ), depth


def corners_of(name: str, mesh: bpy.types.Mesh, matrix: Floats, scale: float) -> Floats:
    """(t, 3, 3) an object's triangles in metres, wound as they show even if it is mirrored.

    A panel's supports are left out.
    """
    if not triangle_count(mesh):
        raise BadInput(
            f"{name} has no faces, so it cannot be a panel: give it a face or leave it out."
        )
    shape = shape_of(mesh)
    corners = transformed(shape.vertices, in_metres(matrix, scale))[shape.triangles]
    if SUPPORT in mesh.attributes:
        corners = corners[~is_support(mesh)[array_of(mesh.loop_triangle_polygons, "value", 1, int)]]
    if not (np.isfinite(corners).all() and main_normal(corners).any()):
        raise BadInput(NO_AREA.format(name))
    return corners[:, ::-1] if np.linalg.det(matrix) < 0 else corners


def is_support(mesh: bpy.types.Mesh) -> Bools:
    """For each face, whether it belongs to a panel's supports."""
    marks = mesh.attributes.get(SUPPORT)
    if not marks:
        return np.zeros(len(mesh.polygons), bool)
    return array_of(marks.data, "value", 1, np.int32) != 0


def frame_of(face: Rectangle | Panel) -> Floats:
    """(4, 4) to the world from a face's own axes: x to the right, y away from a viewer, z up."""
    right, up, normal = axes_of(np.array(face.normal))
    return np.vstack([np.column_stack([right, -normal, up, face.center]), (0, 0, 0, 1)])


def is_upright(normal: Floats) -> bool:
    """Whether a face leans little enough to be a panel."""
    return bool(abs(normal @ UP) <= MAX_LEAN)


def axes_of(normal: Floats) -> Floats:
    """(3, 3) a face's right, up and normal."""
    right = rightward(normal)
    return np.array([right, np.cross(normal, right), normal])


def moved_forward(rectangle: Some, distance: float) -> Some:
    """A copy that lies `distance` further along its normal."""
    return replace(
        rectangle,
        center=as_point(np.add(rectangle.center, np.multiply(rectangle.normal, distance))),
    )


def as_point(vector: object) -> Point:
    """Any three numbers as a tuple of Python floats."""
    x, y, z = np.asarray(vector, float).tolist()
    return x, y, z


def main_normal(corners: Floats) -> Floats:
    """The direction that most of the surface faces or faces away from; zero if it has no area."""
    areas = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    if length(areas).sum() < 1e-10:
        return np.zeros(3)
    normal = np.linalg.eigh(areas.T @ unit(areas))[1][:, -1]
    facing = areas @ normal
    return normal * np.sign(facing[np.abs(facing).argmax()])
