"""Checksums of the level and of the panels that are quick enough to take after every edit.

They depend on content alone, so they hold across undo and reload, and an edit that is taken back leaves no trace.
"""

import zlib
from collections.abc import Iterator

import bpy
import numpy as np

from ..scene.materials import is_glass
from ..scene.meshes import vertices_of
from ..scene.panel_properties import STATE
from ..scene.panels import panel_objects
from ..scene.roles import ROLE, is_panel
from .checksum import checksum

_SIMPLE = {"BOOLEAN", "INT", "FLOAT", "ENUM"}
_COSMETIC = ("show_viewport", "show_in_", "show_on_", "show_expanded", "open_", "is_active", "use_pin_")


def of_level(context: bpy.types.Context, known: dict[int, str]) -> str:
    """`known` keeps the checksums of meshes and the like by `session_uid`; the caller blanks those that are edited."""
    instanced: dict[int, str] = {}

    def of_objects(objects: bpy.types.bpy_prop_collection) -> str:
        matrices = np.empty((len(objects), 16), np.float32)
        objects.foreach_get("matrix_world", matrices.ravel())
        parts = sorted(
            (obj.name, index, obj) for index, obj in enumerate(objects) if obj.type != "CAMERA" and not is_panel(obj)
        )
        placing = _rounded(matrices[[index for _, index, _ in parts]])
        return checksum([placing, [(name, _object(obj, known), of_instance(obj)) for name, _, obj in parts]])

    def of_instance(obj: bpy.types.Object) -> str:
        collection = obj.instance_type == "COLLECTION" and obj.instance_collection
        if collection and collection.session_uid not in instanced:
            instanced[collection.session_uid] = of_objects(collection.all_objects)
        return instanced[collection.session_uid] if collection else ""

    hidden = [collection.name for collection in bpy.data.collections if collection.hide_render and collection.users]
    scale = context.scene.unit_settings.scale_length
    return checksum([scale, *hidden, of_objects(context.view_layer.objects), *_node_values()])


def of_panels(context: bpy.types.Context) -> str:
    """Where the placed panels hang and how large they are, whatever they are called. It needs no evaluated scene."""
    hanging = (obj for obj in panel_objects(context.scene) if obj.get(STATE) != "forbidden")
    return checksum(sorted((_rounded(np.array(_placing(obj))), *_data(obj.data)) for obj in hanging))


def _placing(obj: bpy.types.Object) -> list[object]:
    return [obj.matrix_basis, obj.parent.matrix_world] if obj.parent else [obj.matrix_basis]


def _rounded(numbers: np.ndarray) -> int:
    return zlib.crc32((numbers.astype(float).round(4) + 0.0).tobytes())  # adding zero turns -0 into 0


def _object(obj: bpy.types.Object, known: dict[int, str]) -> list[object]:
    facts = [obj.hide_render, obj.visible_camera, obj.get(ROLE), obj.empty_display_size]
    for modifier in obj.modifiers:
        facts += _values(modifier)
    for data in filter(None, (obj.data, *[slot.material for slot in obj.material_slots])):
        key = data.session_uid
        if not known.get(key):
            known[key] = checksum(_data(data))
        facts.append(known[key])
    return facts


def _data(data: bpy.types.ID) -> Iterator[object]:
    if isinstance(data, bpy.types.Mesh):
        yield zlib.crc32(_positions(data).ravel().data), len(data.loops)
    elif isinstance(data, bpy.types.Material):
        yield is_glass(data)
    elif isinstance(data, bpy.types.Light):
        yield data.type, data.energy
    elif isinstance(data, bpy.types.Curve):
        yield getattr(data, "body", ""), data.extrude, data.bevel_depth
        yield [point.co[:] for spline in data.splines for point in (*spline.points, *spline.bezier_points)]


def _positions(mesh: bpy.types.Mesh) -> np.ndarray:
    if not mesh.is_editmode:
        return vertices_of(mesh)
    # Attributes cannot be read in Edit Mode. These are the vertices as last flushed; the edits count when it is left.
    positions = np.empty(3 * len(mesh.vertices), np.float32)
    mesh.vertices.foreach_get("co", positions)
    return positions


def _node_values() -> Iterator[object]:
    for tree in bpy.data.node_groups:
        if tree.type == "GEOMETRY" and tree.users:
            yield len(tree.links)
            for socket in (socket for node in tree.nodes for socket in node.inputs):
                yield from _values(socket, "default_value")


def _values(struct: bpy.types.bpy_struct, prefix: str = "") -> Iterator[object]:
    """Its numbers and switches, less those that only change how Blender shows it."""
    for item in struct.bl_rna.properties:
        name = item.identifier
        if item.type in _SIMPLE and not item.is_readonly and name.startswith(prefix) and not name.startswith(_COSMETIC):
            value = getattr(struct, name)
            yield sorted(value) if isinstance(value, set) else value[:] if hasattr(value, "__len__") else value
