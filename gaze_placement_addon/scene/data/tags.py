"""The custom properties that mark the add-on's own data. Reading them loads no heavy library."""

import bpy

PANEL = "gaze_panel"  # on a panel's object; its value is the version of the panel's properties
MADE = "gaze_made"  # on the collection, meshes, materials and images that the add-on made
SUPPORT = "gaze_support"  # on the faces of a panel's mesh that hold it up
STATE = "gaze_state"
NAME = "gaze_name"  # in the inventory; a designer may change it
NUMBER = "gaze_number"
GROUP_NUMBER = "gaze_group_number"


def is_panel(obj: bpy.types.Object) -> bool:
    """Whether this add-on made the object, in this file.

    Panels linked from another are part of the level.
    """
    return PANEL in obj and obj.library is None and obj.override_library is None
