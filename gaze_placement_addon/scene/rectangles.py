"""The rectangle that a flat-ish mesh shows, wherever its origin is and however it is turned."""

from dataclasses import replace
from typing import TypeVar

import bpy
import numpy as np

from gaze_core.arrays import UP, Floats, Point, length, rightward, unit
from gaze_core.errors import BadInput
from gaze_core.level.level import Rectangle
from gaze_core.outcome import Panel

from .meshes import in_metres, shape_of, transformed, triangle_count

MAX_LEAN = 0.5  # the vertical part of a unit normal: 30 degrees
Some = TypeVar("Some", Rectangle, Panel)


def slab_of(
    name: str, mesh: bpy.types.Mesh, matrix: Floats, scale: float, first_faces_front: bool = False
) -> tuple[Rectangle, float]:
    """The rectangle midway through the object, since either side may face the room, and the object's depth."""
    if not triangle_count(mesh):
        raise BadInput(f"{name} has no faces, so it cannot be a panel: give it a face or leave it out.")
    shape = shape_of(mesh)
    corners = transformed(shape.vertices, in_metres(matrix, scale))[shape.triangles]
    normal = np.zeros(3)
    if np.isfinite(corners).all():
        normal = _main_normal(corners[:1] if first_faces_front else corners) * np.sign(np.linalg.det(matrix) or 1)
    if not normal.any():
        raise BadInput(f"{name} has no area, so it cannot be a panel: check its scale or leave it out.")
    if abs(normal @ UP) > MAX_LEAN:
        raise BadInput(f"{name} does not stand upright, so it cannot be a panel: turn it or leave it out.")
    right = rightward(normal)
    axes = np.array([right, np.cross(normal, right), normal])
    local = corners.reshape(-1, 3) @ axes.T
    low, high = local.min(axis=0), local.max(axis=0)
    width, height, depth = (high - low).tolist()
    return Rectangle(name, as_point((low + high) / 2 @ axes), as_point(normal), width, height), depth


def moved_forward(rectangle: Some, distance: float) -> Some:
    return replace(rectangle, center=as_point(np.add(rectangle.center, np.multiply(rectangle.normal, distance))))


def as_point(vector: object) -> Point:
    x, y, z = np.asarray(vector, float).tolist()
    return x, y, z


def _main_normal(corners: Floats) -> Floats:
    """The direction that most of the surface faces, or faces away from; zero if there is no surface."""
    areas = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    if length(areas).sum() < 1e-10:
        return np.zeros(3)
    normal = np.linalg.eigh(areas.T @ unit(areas))[1][:, -1]
    facing = areas @ normal
    return normal * np.sign(facing[np.abs(facing).argmax()])
