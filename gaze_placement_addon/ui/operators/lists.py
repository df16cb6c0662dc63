# mypy: disable-error-code="valid-type"
"""Add to and remove from any list among the settings: sizes, journeys, zones."""

import bpy
from bpy.props import IntProperty, StringProperty

from .base import Operator


class GAZE_OT_add_entry(Operator):
    """Add an entry to this list"""

    bl_idname = "gaze_placement.add_entry"
    bl_label = "Add"
    bl_options = {"UNDO", "INTERNAL"}

    path: StringProperty()

    @classmethod
    def description(
        cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties
    ) -> str:
        """The list's own help, which has no other control to show on."""
        owner, _, name = properties.path.rpartition(".")
        return context.scene.path_resolve(owner).bl_rna.properties[name].description

    def run(self, context: bpy.types.Context) -> None:
        """Append an entry with default values."""
        context.scene.path_resolve(self.path).add()


class GAZE_OT_remove_entry(Operator):
    """Remove this entry from its list"""

    bl_idname = "gaze_placement.remove_entry"
    bl_label = "Remove"
    bl_options = {"UNDO", "INTERNAL"}

    path: StringProperty()
    index: IntProperty()

    def run(self, context: bpy.types.Context) -> None:
        """Remove the entry at `index` of the list at `path`."""
        context.scene.path_resolve(self.path).remove(self.index)


CLASSES = [GAZE_OT_add_entry, GAZE_OT_remove_entry]
