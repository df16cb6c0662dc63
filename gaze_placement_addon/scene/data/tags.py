"""The custom properties that mark the add-on's own data. Reading them loads no heavy library."""

import bpy

PANEL = "gaze_panel"  # on a panel's object; its value is the version of the panel's properties
MADE = "gaze_made"  # on the collection, meshes, materials and images that the add-on made
PART = "gaze_part"  # on the objects of a panel's prefab; its value is that prefab
PREFAB = "gaze_prefab"  # on a panel's object: the name of its prefab
BROUGHT_AS = "gaze_brought_as"  # on a collection from a prefab's file: the name that a group gives
UNIT = "gaze_unit"  # on that collection: its metres per unit
SUPPORT = "gaze_support"  # on the faces of a panel's mesh that hold it up
HIDDEN = "gaze_hidden"  # on a hidden glTF node, only while it is imported
UNREAD_TEXTURE = (
    "gaze_unread_texture"  # on a material whose colour texture Blender could not import
)
STATE = "gaze_state"
NAME = "gaze_name"  # in the inventory; a designer may change it
KNOWN_AS = "gaze_known_as"  # on an object that is put away: the name that it hangs by
NUMBER = "gaze_number"
GROUP_NUMBER = "gaze_group_number"


def is_panel(obj: bpy.types.Object) -> bool:
    """Whether this add-on made the object, in this file.

    Panels linked from another are part of the level.
    """
    return PANEL in obj and obj.library is None and obj.override_library is None


def is_part(obj: bpy.types.Object) -> bool:
    """Whether the object is part of a panel's prefab, or was until the panel was deleted.

    One that the user has made selectable and taken from its panel is theirs.
    """
    if PART not in obj or obj.library or obj.override_library:
        return False
    return is_panel(obj.parent) if obj.parent else obj.hide_select


def is_placed(obj: bpy.types.Object) -> bool:
    """Whether the object is a panel or part of one, and so no part of the level."""
    return is_panel(obj) or is_part(obj)


def known_as(obj: bpy.types.Object) -> str:
    """Its name; for what is put away in an alternative, the name that it hangs by."""
    return str(obj.get(KNOWN_AS, obj.name))


def users_own() -> list[bpy.types.ID]:
    """The file's collections, then its objects, less those that the add-on made."""
    collections = (each for each in bpy.data.collections if MADE not in each)
    return [*collections, *(obj for obj in bpy.data.objects if not is_placed(obj))]
