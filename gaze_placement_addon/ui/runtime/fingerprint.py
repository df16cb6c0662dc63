"""Checksums of the level and of the panels that are quick enough to take after every edit.

They depend on content alone, so they hold across undo and reload, and an edit that is taken back
leaves no trace.
"""

import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import bpy
import numpy as np

from gaze_core.errors import BadInput

from ...scene.data.materials import is_glass
from ...scene.data.meshes import array_of, vertices_of
from ...scene.data.roles import ROLE
from ...scene.data.sign_lines import as_written, has_lines
from ...scene.data.tags import STATE, is_placed, known_as
from ...scene.level.visiting_cameras import animated_by, visiting_cameras
from ...scene.panels.hang import panel_objects
from ..checksum import checksum
from ..properties.scene import brief_of

_SIMPLE = {"BOOLEAN", "INT", "FLOAT", "ENUM"}
_COSMETIC = (
    "show_viewport",
    "show_in_",
    "show_on_",
    "show_expanded",
    "open_",
    "is_active",
    "use_pin_",
)


def of_level(context: bpy.types.Context) -> str:
    """A checksum of the level's objects and the data that they use, less the panels."""
    scene = context.scene
    used: set[bpy.types.ID] = set()
    facts = [
        scene.unit_settings.scale_length,
        scene.background_set,
        _of_objects(context.view_layer.objects, used),
    ]
    for collection in bpy.data.collections:
        if collection.hide_render and collection.users:
            facts += sorted(obj.name for obj in collection.all_objects if not is_placed(obj))
    seen: set[bpy.types.ID] = set()
    while used := used - seen - {None}:  # what the objects use, then what that uses in turn
        seen |= used
        wave, used = used, set()
        facts += sorted(checksum(_data(data, used)) for data in wave)
    return checksum([*facts, *_node_values(), *_of_cameras(context)])


def of_panels(context: bpy.types.Context) -> str:
    """Where the placed panels hang and how large they are, whatever they are called.

    It needs no evaluated scene.
    """
    hanging = (obj for obj in panel_objects(context.scene) if obj.get(STATE) != "forbidden")
    return checksum(sorted(map(_of_panel, hanging)))


def _of_panel(obj: bpy.types.Object) -> tuple[Any, ...]:
    said = [_said(obj)] if has_lines(obj) else []
    return _rounded(np.array(_placing(obj))), *_data(obj.data, set()), *said


def _of_cameras(context: bpy.types.Context) -> Iterator[object]:
    """The keys of those that are visitors, and the time in which they run."""
    scene = context.scene
    with suppress(BadInput):  # the next run says it
        for camera in visiting_cameras(context, brief_of(scene).level.cameras):
            yield camera.name, scene.frame_start, scene.frame_end, scene.render.fps
            if not camera.animation_data:  # or else it would change with the current frame
                yield _rounded(np.array(camera.matrix_basis))
            for action in (each.action for each in animated_by(camera) if each.action):
                yield [_rounded(array_of(it.keyframe_points, "co", 2)) for it in _curves(action)]


def _curves(action: bpy.types.Action) -> list[bpy.types.FCurve]:
    if hasattr(action, "fcurves"):  # before Blender 5
        return action.fcurves[:]
    strips = (strip for layer in action.layers for strip in layer.strips)
    return [curve for strip in strips for bag in strip.channelbags for curve in bag.fcurves]


def _said(obj: bpy.types.Object) -> str:
    return "".join(map(repr, as_written(obj)))


def _placing(obj: bpy.types.Object) -> list[object]:
    return [obj.matrix_basis, obj.parent.matrix_world] if obj.parent else [obj.matrix_basis]


def _rounded(numbers: np.ndarray) -> int:
    # Adding zero turns -0 into 0.
    return zlib.crc32((numbers.astype(float).round(4) + 0.0).tobytes())


def _of_objects(objects: bpy.types.bpy_prop_collection, used: set[bpy.types.ID]) -> tuple[int, int]:
    """Adds their meshes, lights and collections to `used`.

    There may be many, so it reads little.
    """
    # Blender does not keep `matrix_world` up to date for what is disabled in the viewport.
    widths = {"matrix_basis": 16, "empty_display_size": 1, "hide_render": 1, "visible_camera": 1}
    table = np.column_stack([array_of(objects, name, width) for name, width in widths.items()])
    lines = []
    for row, (name, obj) in enumerate(objects.items()):
        if obj.type != "CAMERA" and not is_placed(obj):
            data = obj.instance_collection if obj.instance_type == "COLLECTION" else obj.data
            used.add(data)
            modifiers = checksum(map(_modifier, obj.modifiers)) if obj.modifiers else ""
            links = f"{data and data.name}{obj.parent and known_as(obj.parent)}"
            lines.append((f"{name}{obj.get(ROLE)}{links}{modifiers}{_said(obj)}", row))
    lines.sort()
    text = "".join(line for line, _ in lines).encode(errors="replace")
    return zlib.crc32(text), _rounded(table[[row for _, row in lines]])


def _modifier(modifier: bpy.types.Modifier) -> list[object]:
    """Its settings and Geometry Nodes inputs. Blender does not report it when a script sets one."""
    facts = list(_values(modifier))
    if inputs := getattr(getattr(modifier, "properties", None), "inputs", None):
        sockets = (
            getattr(inputs, item.identifier)
            for item in inputs.bl_rna.properties
            if item.type == "POINTER"
        )
        facts += [value for socket in sockets if socket for value in _values(socket, "value")]
    elif modifier.type == "NODES" and not hasattr(modifier, "properties"):  # before Blender 5.2
        facts += [
            value.to_list() if hasattr(value, "to_list") else value for value in modifier.values()
        ]
    return facts


def _data(data: bpy.types.ID, used: set[bpy.types.ID]) -> Iterator[object]:
    used.update(getattr(data, "materials", ()))
    if isinstance(data, bpy.types.Mesh):
        yield zlib.crc32(_positions(data).ravel().data), len(data.loops)
        yield [key.value for key in data.shape_keys.key_blocks] if data.shape_keys else []
    elif isinstance(data, bpy.types.Material):
        yield is_glass(data), data.use_backface_culling
    elif isinstance(data, bpy.types.Light):
        yield data.type, data.energy, getattr(data, "spot_size", 0)
    elif isinstance(data, bpy.types.Collection):
        yield data.instance_offset[:], _of_objects(data.all_objects, used)
    elif isinstance(data, bpy.types.Curve):
        yield getattr(data, "body", ""), data.extrude, data.bevel_depth
        yield [
            point.co[:]
            for spline in data.splines
            for point in (*spline.points, *spline.bezier_points)
        ]


def _positions(mesh: bpy.types.Mesh) -> np.ndarray:
    if not mesh.is_editmode:
        return vertices_of(mesh)
    # Attributes cannot be read in Edit Mode. These are the vertices as last flushed; the edits
    # count when it is left.
    return array_of(mesh.vertices, "co", 3)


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
        if (
            item.type in _SIMPLE
            and not item.is_readonly
            and name.startswith(prefix)
            and not name.startswith(_COSMETIC)
        ):
            value = getattr(struct, name)
            yield (
                sorted(value)
                if isinstance(value, set)
                else value[:]
                if hasattr(value, "__len__")
                else value
            )
