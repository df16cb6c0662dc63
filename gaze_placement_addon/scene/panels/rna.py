"""Blender's data as plain values to compare. Its own list of properties says what to read."""

from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import Any

import bpy
import numpy as np

# What is derived, is read elsewhere, or changes when something is merely looked at or selected.
_PASSED_OVER = (
    *("rna_type", "name", "original", "preview", "tag", "use_extra_user", "library_weak_reference"),
    *("data", "location", "rotation_euler", "scale", "dimensions", "matrix_", "parent", "active_"),
    *("material_slots", "hide_render", "display", "image", "animation_visualization", "lineart"),
    *("vertices", "edges", "loop", "polygon", "vertex_normals", "corner_normals", "attributes"),
    *("uv_layer", "materials", "texspace_", "node_tree", "use_nodes", "texture_paint_", "paint_"),
    *("select", "width", "height", "bl_", "show_"),
    *("inputs", "outputs", "internal_links", "panel_states"),
)
# Their defaults differ between Blender 4.5 and 5.2, and by themselves they change no picture.
_UNSETTLED = ("use_backface_culling_lightprobe_volume", "subsurface_method", "Subsurface Scale")
_readers: dict[type, list[tuple[list[str], Callable[[Any], Any]]]] = {}


def settings_of(struct: bpy.types.bpy_struct, nested: bool = True) -> dict[str, object]:
    """Its settings and those of its parts, and how many modifiers and the like it has."""
    if type(struct) not in _readers:
        _readers[type(struct)] = _readers_for(struct)
    groups = (zip(names, read(struct), strict=False) for names, read in _readers[type(struct)])
    plain, arrays, lists, pointers = groups
    found = dict(plain)
    for name, value in arrays:
        found[name] = value[:]
    for name, value in lists:
        found[name] = len(value)
    for name, value in pointers:
        is_part = nested and value is not None and not isinstance(value, bpy.types.ID)
        found[name] = settings_of(value, nested=False) if is_part else value is not None
    return found


def properties_of(data: bpy.types.ID) -> list[tuple[str, str]]:
    """Those of users and other add-ons, less the empty groups that drawing a panel leaves."""
    of_addons = data.bl_system_properties_get() if bpy.app.version >= (5, 0) else None
    owners = (data, of_addons) if of_addons else (data,)
    items = (item for owner in owners for item in owner.items())
    found = ((key, _plain(value)) for key, value in items if not key.startswith("gaze_"))
    return sorted((key, repr(value)) for key, value in found if value != {})


def shape_numbers(mesh: bpy.types.Mesh) -> np.ndarray:
    """Its vertices, faces, shading and UVs in one row."""
    columns = [(mesh.vertices, "co", 3), (mesh.loops, "vertex_index", 1)]
    columns += [(mesh.polygons, "material_index", 1), (mesh.polygons, "use_smooth", 1)]
    columns += [(layer.uv, "vector", 2) for layer in mesh.uv_layers]
    numbers: list[float] = [len(mesh.edges)]
    for items, name, width in columns:
        values = [0] * (len(items) * width)
        items.foreach_get(name, values)
        numbers += values
    return np.array(numbers, np.float32)


def shading_of(material: bpy.types.Material) -> str:
    """Its settings, nodes and links, whatever they are called and whichever images they show."""
    facts: list[object] = [settings_of(material), properties_of(material)]
    if tree := material.node_tree:
        facts.append(tree.animation_data is not None)
        facts.append(sorted(repr(list(_node(node))) for node in tree.nodes))
        sockets = "from_socket.identifier", "to_socket.identifier"
        ends = attrgetter("from_node.type", "to_node.type", *sockets)
        facts.append(sorted(map(ends, tree.links)))
    return repr(facts)


def _node(node: bpy.types.Node) -> Iterator[object]:
    yield node.bl_idname, settings_of(node, nested=False)
    for socket in node.inputs:
        counts = socket.identifier not in _UNSETTLED
        value: Any = getattr(socket, "default_value", None) if counts else None
        yield value[:] if hasattr(value, "__len__") else value


def _plain(value: Any) -> object:
    if hasattr(value, "to_dict"):
        return {key: plain for key, item in value.items() if (plain := _plain(item)) != {}}
    return value.to_list() if hasattr(value, "to_list") else value


def _readers_for(struct: bpy.types.bpy_struct) -> list[tuple[list[str], Callable[[Any], Any]]]:
    """For plain values, arrays, lists and pointers: their names, and one call to read them."""
    names: dict[str, list[str]] = {"PLAIN": [], "ARRAY": [], "COLLECTION": [], "POINTER": []}
    for item in struct.bl_rna.properties:
        if item.is_runtime or item.identifier.startswith(_PASSED_OVER + _UNSETTLED):
            continue
        if item.type in names:
            names[item.type].append(item.identifier)
        elif not item.is_readonly:
            names["ARRAY" if getattr(item, "is_array", False) else "PLAIN"].append(item.identifier)
    # With two more names, `attrgetter` gives a tuple however few there are.
    return [(each, attrgetter(*each, "bl_rna", "bl_rna")) for each in names.values()]
