"""A panel's copy of its prefab: children of the picture, which share the prefab's meshes.

They cannot be selected, so a click takes the picture and all moves as one.
"""

from collections import defaultdict

import bpy
import numpy as np
from mathutils import Matrix

from gaze_core.outcome import Panel

from ..data.meshes import in_metres, world_matrix
from ..data.rectangles import frame_of
from ..data.tags import PART, is_part
from ..prefabs.source import Source


def parts_by_panel() -> dict[bpy.types.Object | None, list[bpy.types.Object]]:
    """Each panel's parts. Under None are those whose panel has been deleted."""
    parts = defaultdict(list)
    for obj in filter(is_part, bpy.data.objects):
        parts[obj.parent].append(obj)
    return parts


def build_parts(obj: bpy.types.Object, panel: Panel, source: Source, scale: float) -> None:
    """Put the prefab behind a panel's picture, in the same collections."""
    stretch = np.diag([*source.prefab.stretch(np.array([panel.width, panel.height])), 1])
    to_object = np.linalg.pinv(in_metres(world_matrix(obj), scale))
    placing = to_object @ frame_of(panel) @ stretch @ source.to_face
    for part in source.parts:
        child = bpy.data.objects.new(f"{obj.name} {part.name}", part.data)
        # Blender would drop a linked prefab from the saved file, if nothing referred to it.
        child[PART], child.hide_select = source.data, True
        # Unlike location, rotation and scale, this matrix can hold a shear.
        child.parent, child.matrix_parent_inverse = obj, Matrix(placing @ part.matrix)
        for slot, material in zip(child.material_slots, part.materials, strict=False):
            if slot.material != material:
                slot.link, slot.material = "OBJECT", material
        for collection in obj.users_collection:
            collection.objects.link(child)


def changes_to(part: bpy.types.Object) -> str:
    """What the user can have changed in one part, as text."""
    own = [
        slot.material.name
        for slot in part.material_slots
        if slot.link == "OBJECT" and slot.material
    ]
    added = len(part.modifiers) + len(part.constraints) + bool(part.animation_data)
    return repr(([row[:] for row in part.matrix_basis], part.hide_select, added, own))
