"""Copy a Blender mesh into arrays."""

from dataclasses import dataclass

import bpy
import numpy as np

from gaze_core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Shape:
    """One mesh in its own axes, however many objects show it."""

    vertices: Floats  # (v, 3)
    triangles: Ints  # (t, 3)
    slot: Ints  # (t,) material slots


def mesh_of(evaluated: bpy.types.Object) -> bpy.types.Mesh:
    """In Edit Mode the arrays of an object's own mesh are stale or absent; the copy goes with the graph."""
    mesh = evaluated.data
    return evaluated.to_mesh() if mesh.is_editmode else mesh


def triangle_count(mesh: bpy.types.Mesh) -> int:
    return len(mesh.loops) - 2 * len(mesh.polygons)


def shape_of(mesh: bpy.types.Mesh) -> Shape:
    # In exactly these types Blender copies whole blocks; any other route goes item by item, a hundred times slower.
    corner_vertex = _copy(mesh.attributes[".corner_vert"].data, "value", np.int32)
    triangles = corner_vertex[_copy(mesh.loop_triangles, "loops", np.uint32, 3)].reshape(-1, 3)
    slots = mesh.attributes.get("material_index")
    if slots is None:
        return Shape(vertices_of(mesh), triangles, np.zeros(len(triangles), np.int32))
    face = _copy(mesh.loop_triangle_polygons, "value", np.int32)
    return Shape(vertices_of(mesh), triangles, _copy(slots.data, "value", np.int32)[face])


def vertices_of(mesh: bpy.types.Mesh) -> Floats:
    if not mesh.vertices:
        return np.empty((0, 3), np.float32)
    return _copy(mesh.attributes["position"].data, "vector", np.float32, 3).reshape(-1, 3)


def transformed(points: Floats, matrix: Floats) -> Floats:
    """(n, 3) points through a (4, 4) matrix, or through (k, 4, 4) matrices to give (k, n, 3)."""
    return points @ np.swapaxes(matrix[..., :3, :3], -1, -2) + matrix[..., None, :3, 3]


def in_metres(matrix: object, scale: float) -> Floats:
    """World matrices, (..., 4, 4), that give metres."""
    return np.array(matrix, float) * np.array([[scale], [scale], [scale], [1.0]])


def _copy(
    items: bpy.types.bpy_prop_collection, name: str, dtype: type, width: int = 1
) -> np.ndarray:
    values: np.ndarray = np.empty(len(items) * width, dtype)
    items.foreach_get(name, values)
    return values
