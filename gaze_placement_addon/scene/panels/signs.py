"""A placed sign's face: draw its lines on its mesh, and read them as a visitor sees them."""

from collections.abc import Sequence
from dataclasses import astuple, replace

import bmesh
import bpy
import numpy as np

from gaze_core.arrays import Floats, length, unit
from gaze_core.signage import SignLine

from ..data.meshes import transformed, world_matrix
from ..data.rectangles import axes_of
from ..data.sign_lines import has_lines, lines_of
from ..data.tags import MADE
from .mesh import MAT
from .sign_layout import face_of

AS_DRAWN = "gaze_drawn"  # on a mesh: the lines that it shows
LETTERING = MAT  # the material slot; a sign has no mat
BOARD, RIM = slice(0, 4), slice(8, 12)  # vertices; the lettering lies midway between the two
_WAYS = {"right": (1, 0), "ahead": (0, 1), "left": (-1, 0), "back": (0, -1)}
_UPSIDE_DOWN = {"up": "down", "down": "up", "": ""}


def needs_drawing(obj: bpy.types.Object) -> bool:
    """Whether its properties say something else than its face. A user's own mesh is left alone."""
    mesh = obj.data
    if not (has_lines(obj) and _is_our_board(mesh) and mesh.is_editable) or mesh.shape_keys:
        return False
    return AS_DRAWN in mesh and mesh[AS_DRAWN] != _key(lines_of(obj))


def draw_lines(obj: bpy.types.Object, scale: float) -> None:
    """Put the lines of its properties on its face, in place of those that are there."""
    if obj.data.users > 1:
        obj.data = obj.data.copy()
    mesh, lines = obj.data, lines_of(obj)
    middle, sides = _rectangle(mesh, BOARD)
    rim, outline = _rectangle(mesh, RIM)
    width, height = (length(outline) * scale).tolist()
    flat = face_of(lines, (width, height)) / scale
    points, triangles = np.unique(flat.reshape(-1, 2).round(9), axis=0, return_inverse=True)
    editable = bmesh.new()
    editable.from_mesh(mesh)
    old = [face for face in editable.faces if face.material_index == LETTERING]
    bmesh.ops.delete(editable, geom=old, context="FACES")
    vertices = [editable.verts.new(point) for point in (middle + rim) / 2 + points @ unit(sides)]
    for corners in {frozenset(row): row for row in triangles.reshape(-1, 3).tolist()}.values():
        if len(set(corners)) == 3:
            editable.faces.new([vertices[at] for at in corners]).material_index = LETTERING
    editable.to_mesh(mesh)
    editable.free()
    mesh[AS_DRAWN] = _key(lines)


def as_seen(
    obj: bpy.types.Object, lines: Sequence[SignLine], normal: Sequence[float]
) -> tuple[SignLine, ...]:
    """Its lines for someone who faces it, if it has been mirrored or rolled."""
    if not lines:
        return ()
    mesh = obj.to_mesh() if obj.data.is_editmode else obj.data
    is_ours = MADE in obj.data and _has_board(mesh)
    sides = _rectangle(mesh, BOARD)[1] if is_ours else np.array([(1.0, 0, 0), (0, 0, 1.0)])
    matrix = np.array(world_matrix(obj))
    shown = (transformed(sides, matrix) - matrix[:3, 3]) @ axes_of(np.array(normal))[:2].T

    def seen(line: SignLine) -> SignLine:
        way = np.array(_WAYS[line.points]) @ shown
        points = max(_WAYS, key=lambda name: float(way @ _WAYS[name]))
        climbs = _UPSIDE_DOWN[line.climbs] if shown[1, 1] < 0 else line.climbs
        return replace(line, points=points, climbs=climbs)

    return tuple(map(seen, lines))


def front_of(obj: bpy.types.Object) -> Floats | None:
    """The way that a placed sign's lettering faces. Applying a mirror turns its normals round."""
    if not (has_lines(obj) and _is_our_board(obj.data)):
        return None
    (middle, sides), (rim, _) = (_rectangle(obj.data, ring) for ring in (BOARD, RIM))
    *sides, outward = np.array([*sides, rim - middle]) @ np.array(world_matrix(obj))[:3, :3].T
    normal = unit(np.cross(*sides))
    return normal if normal @ outward >= 0 else -normal


def _is_our_board(mesh: bpy.types.Mesh) -> bool:
    return MADE in mesh and _has_board(mesh)


def _has_board(mesh: bpy.types.Mesh) -> bool:
    """As `panel_mesh` made it: the board, then three rings of its frame."""
    return len(mesh.polygons) > RIM.stop and {*mesh.polygons[0].vertices} == {0, 1, 2, 3}


def _rectangle(mesh: bpy.types.Mesh, vertices: slice) -> tuple[Floats, Floats]:
    """A ring's middle, and (2, 3) its lower and its left edge, in the mesh's own axes."""
    corners = np.array([vertex.co for vertex in mesh.vertices[vertices]], float)
    return corners.mean(axis=0), corners[[1, 3]] - corners[0]


def _key(lines: Sequence[SignLine]) -> str:
    return repr([astuple(line) for line in lines])
