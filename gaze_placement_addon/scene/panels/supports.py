"""A panel's posts, hangers and beams. They are faces of its own mesh, so they move with it."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass

import bmesh
import bpy
import numpy as np

from gaze_core.arrays import Floats
from gaze_core.level.level import Rectangle
from gaze_core.outcome import Panel, Support

from ..data.meshes import array_of, in_metres, transformed, vertices_of, world_matrix
from ..data.rectangles import frame_of, is_support
from ..data.tags import MADE, SUPPORT

AS_BUILT = "gaze_supports"  # on a mesh: a checksum of its supports as they were built
# Steel sections have eased edges, which catch the light: so much of the side, and at most so much.
CHAMFER, MOST_CHAMFER_M = 0.2, 0.06
SAME_PLACE_M = 1e-3
_SIDES = 8
_PRISM = [
    *([at, (at + 1) % _SIDES, (at + 1) % _SIDES + _SIDES, at + _SIDES] for at in range(_SIDES)),
    list(range(_SIDES))[::-1],
    list(range(_SIDES, 2 * _SIDES)),
]


@dataclass(frozen=True)
class Supported(Rectangle):
    """A face with what holds it, before it has a forecast."""

    supports: tuple[Support, ...]


def needs_supports(obj: bpy.types.Object, panel: Panel | Supported, scale: float) -> bool:
    """Whether its supports are not the panel's. Those that the user has reshaped are left alone."""
    mesh = obj.data
    if MADE not in mesh or not mesh.is_editable or mesh.shape_keys:
        return False
    if not panel.supports and AS_BUILT not in mesh:
        return False
    built = _corners(obj.to_mesh() if mesh.is_editmode else mesh)
    if _checksum(built) != mesh.get(AS_BUILT, _checksum(built[:0])):
        return False
    now = transformed(built, in_metres(world_matrix(obj), scale))
    wanted = _prisms(panel).reshape(-1, 3)
    return now.shape != wanted.shape or not np.allclose(now, wanted, rtol=0, atol=SAME_PLACE_M)


def build_supports(
    obj: bpy.types.Object,
    panel: Panel | Supported,
    scale: float,
    metal: Callable[[], bpy.types.Material],
) -> None:
    """Give an object the panel's supports in place of its own, however it is turned or scaled."""
    if obj.data.users > 1:
        obj.data = obj.data.copy()
    mesh = obj.data
    to_object = np.linalg.pinv(in_metres(world_matrix(obj), scale))
    editable = bmesh.new()
    editable.from_mesh(mesh)
    layers = editable.faces.layers.int
    marks = layers.get(SUPPORT) or layers.new(SUPPORT)
    old = [face for face in editable.faces if face[marks]]
    slot = old[0].material_index if old else len(mesh.materials)
    if panel.supports and not old:
        mesh.materials.append(metal())
    bmesh.ops.delete(editable, geom=old, context="FACES")
    winding = 1 if np.linalg.det(to_object) > 0 else -1
    for prism in transformed(_prisms(panel), to_object):
        vertices = [editable.verts.new(point) for point in prism]
        for corners in _PRISM:
            face = editable.faces.new([vertices[at] for at in corners[::winding]])
            face[marks], face.material_index = 1, slot
    editable.to_mesh(mesh)
    editable.free()
    mesh[AS_BUILT] = _checksum(_corners(mesh))


def _prisms(panel: Panel | Supported) -> Floats:
    """(supports, 16, 3) in the world, in metres."""
    own = np.array([_prism(support) for support in panel.supports]).reshape(-1, 2 * _SIDES, 3)
    return transformed(own, frame_of(panel))


def _prism(support: Support) -> Floats:
    """The box, less the four edges along its length."""
    low, high = np.array(support.low), np.array(support.high)
    along = int((high - low).argmax())
    across = [(along + 1) % 3, (along + 2) % 3]
    wide, deep = (high - low)[across] / 2
    cut = min(CHAMFER * 2 * min(wide, deep), MOST_CHAMFER_M)
    half = [(wide, cut - deep), (wide, deep - cut), (wide - cut, deep), (cut - wide, deep)]
    corners = np.empty((2, _SIDES, 3))
    corners[:, :, across] = np.vstack([half, np.negative(half)]) + (low + high)[across] / 2
    corners[:, :, along] = [[low[along]], [high[along]]]
    return corners.reshape(-1, 3)


def _corners(mesh: bpy.types.Mesh) -> Floats:
    """(n, 3) the vertices of its supports."""
    sides = array_of(mesh.polygons, "loop_total", 1, np.int32)
    used = array_of(mesh.loops, "vertex_index", 1, np.int32)[np.repeat(is_support(mesh), sides)]
    return vertices_of(mesh)[np.unique(used)]


def _checksum(corners: Floats) -> str:
    return f"{zlib.crc32(corners.tobytes()):08x}"
