"""Copy Blender's meshes and curves into arrays."""

from dataclasses import dataclass

import bpy
import numpy as np
from mathutils import Matrix

from gaze_core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Shape:
    """One mesh in its own axes, however many objects show it."""

    vertices: Floats  # (v, 3)
    triangles: Ints  # (t, 3)
    slot: Ints  # (t,) material slots
    corners: Ints  # (t, 3) into the face corners, which hold UVs and colours


def mesh_of(evaluated: bpy.types.Object) -> bpy.types.Mesh:
    """An evaluated object's mesh.

    In Edit Mode its own arrays are stale or absent, so this gives a copy, which goes with the
    graph.
    """
    mesh = evaluated.data
    return evaluated.to_mesh() if mesh.is_editmode else mesh


def triangle_count(mesh: bpy.types.Mesh) -> int:
    """How many triangles the faces make, without triangulating them."""
    return len(mesh.loops) - 2 * len(mesh.polygons)


def shape_of(mesh: bpy.types.Mesh) -> Shape:
    """A copy of a mesh's triangles and their material slots."""
    # In exactly these types Blender copies whole blocks; any other route goes item by item, a
    # hundred times slower.
    corner_vertex = array_of(mesh.attributes[".corner_vert"].data, "value", 1, np.int32)
    corners = array_of(mesh.loop_triangles, "loops", 3, np.uint32)
    slots = mesh.attributes.get("material_index")
    if slots is None:
        slot = np.zeros(len(corners), np.int32)
    else:
        face = array_of(mesh.loop_triangle_polygons, "value", 1, np.int32)
        slot = array_of(slots.data, "value", 1, np.int32)[face]
    return Shape(vertices_of(mesh), corner_vertex[corners], slot, corners)


def uvs_of(mesh: bpy.types.Mesh, name: str) -> Floats | None:
    """(c, 2) for each face corner, from the UV map of this name or else the one that renders."""
    maps = mesh.uv_layers
    layer = maps.get(name) or next((layer for layer in maps if layer.active_render), None)
    return layer and array_of(mesh.attributes[layer.name].data, "vector", 2)


def colours_of(mesh: bpy.types.Mesh, name: str) -> Floats | None:
    """(c, 4) linear, for each face corner. With no name, from the attribute that renders."""
    layers = mesh.color_attributes
    layer = layers.get(name or layers.default_color_name)
    if layer is None:
        return None
    colours = array_of(layer.data, "color", 4)
    if layer.domain == "CORNER":
        return colours
    return colours[array_of(mesh.attributes[".corner_vert"].data, "value", 1, np.int32)]


def vertices_of(mesh: bpy.types.Mesh) -> Floats:
    """(v, 3) positions in the mesh's own axes. Not for a mesh in Edit Mode."""
    if not mesh.vertices:
        return np.empty((0, 3), np.float32)
    return array_of(mesh.attributes["position"].data, "vector", 3)


def transformed(points: Floats, matrix: Floats) -> Floats:
    """(n, 3) points through a (4, 4) matrix, or through (k, 4, 4) matrices to give (k, n, 3)."""
    return points @ np.swapaxes(matrix[..., :3, :3], -1, -2) + matrix[..., None, :3, 3]


def world_matrix(obj: bpy.types.Object) -> Matrix:
    """Blender does not keep `matrix_world` up to date for what is disabled in the viewport."""
    if obj.constraints or obj.parent_type != "OBJECT" or obj.visible_get():
        return obj.matrix_world.copy()
    if obj.parent is None:
        return obj.matrix_basis.copy()
    return world_matrix(obj.parent) @ obj.matrix_parent_inverse @ obj.matrix_basis


def in_metres(matrix: object, scale: float) -> Floats:
    """World matrices, (..., 4, 4), that give metres."""
    return np.array(matrix, float) * np.array([[scale], [scale], [scale], [1.0]])


def centre_lines(obj: bpy.types.Object) -> list[Floats]:
    """A polyline for each spline of a curve, in its own axes, whatever its bevel or fill."""
    obj.update_from_editmode()
    bare = obj.data.copy()
    bare.dimensions, bare.bevel_mode = "3D", "ROUND"
    bare.bevel_depth = bare.extrude = bare.offset = 0.0
    holder = bpy.data.objects.new(obj.name, bare)
    try:
        wire = holder.to_mesh()
        vertices, edges = (
            vertices_of(wire),
            np.array([edge.vertices[:] for edge in wire.edges], int).reshape(-1, 2),
        )
    finally:
        bpy.data.batch_remove([holder, bare])
    runs = np.split(edges, np.flatnonzero(edges[1:, 0] != edges[:-1, 1]) + 1)
    lines = [vertices[np.append(run[:, 0], run[-1, 1])] for run in runs if len(run)]
    return [line for line in lines if np.isfinite(line).all()]


def array_of(
    items: bpy.types.bpy_prop_collection, name: str, width: int = 1, dtype: type = np.float32
) -> np.ndarray:
    """One property of all items, as (n, width), or as (n,) if it is a single number."""
    values: np.ndarray = np.empty(len(items) * width, dtype)
    items.foreach_get(name, values)
    return values.reshape(-1, width) if width > 1 else values
