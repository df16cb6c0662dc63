# mypy: disable-error-code="valid-type"
"""Operators on panels that hang: pin, forbid, move, resize, look at, clear."""

from typing import Any

import bpy
from bpy.props import EnumProperty
from mathutils import Vector

from gaze_core.report.wording import counted

from ...scene.data.tags import is_panel
from ...scene.panels import picture_paths
from .. import view3d
from ..properties.results import forget_outcome, nothing_hangs, panel_of
from ..runtime import session
from .base import Operator

STATES = {
    "pinned": ("Pin", "Keep the selected panels where they are when placing again", "PINNED"),
    "forbidden": (
        "Forbid",
        "Take the selected panels down, and keep their walls bare when placing again",
        "CANCEL",
    ),
    "free": (
        "Free",
        "Let the selected panels be replaced when placing again, with all that you changed in them",
        "UNPINNED",
    ),
}


def _selected_panels(context: bpy.types.Context) -> list[bpy.types.Object]:
    return [obj for obj in context.view_layer.objects.selected if is_panel(obj)]


class _OnSelectedPanels(Operator):
    @classmethod
    def poll_message(cls, context: bpy.types.Context) -> str:
        return (
            ""
            if _selected_panels(context)
            else "Select placed panels, in the list or in the viewport"
        )


class GAZE_OT_set_state(_OnSelectedPanels):
    """Pin, forbid or free the selected panels"""

    bl_idname = "gaze_placement.set_state"
    bl_label = "Pin or Forbid"

    state: EnumProperty(
        name="State", items=[(key, label, tip) for key, (label, tip, _) in STATES.items()]
    )

    @classmethod
    def description(
        cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties
    ) -> str:
        """Each state's button has a tooltip of its own."""
        return STATES[properties.state][1]

    def run(self, context: bpy.types.Context) -> None:
        """Set the state, and forget the achievable ranges."""
        from ...scene.panels.hang import set_states

        set_states(_selected_panels(context), self.state)
        # The ranges count the pinned panels, and leave out forbidden walls.
        session.current().ranges.clear()


class _AlongWall(_OnSelectedPanels):
    """Blender's own transform, held to the plane of the wall. It makes its own undo step."""

    bl_options = {"INTERNAL"}

    @classmethod
    def poll_message(cls, context: bpy.types.Context) -> str:
        if context.mode != "OBJECT":
            return "Switch to Object Mode"
        others = len(context.view_layer.objects.selected) > len(_selected_panels(context))
        return super().poll_message(context) or ("Select placed panels only" if others else "")

    def start(self, context: bpy.types.Context, transform: Any) -> None:
        with context.temp_override(
            region=next(item for item in context.area.regions if item.type == "WINDOW")
        ):
            transform("INVOKE_DEFAULT", orient_type="LOCAL", constraint_axis=(True, False, True))


class GAZE_OT_move(_AlongWall):
    """Slide the selected panels along their walls. They stay there when placing again"""

    bl_idname = "gaze_placement.move"
    bl_label = "Move"

    def run(self, context: bpy.types.Context) -> None:
        """Start Blender's own Move, within the wall's plane."""
        self.start(context, bpy.ops.transform.translate)


class GAZE_OT_resize(_AlongWall):
    """Scale the selected panels, in the same shape. They keep that size when placing again"""

    bl_idname = "gaze_placement.resize"
    bl_label = "Resize"

    def run(self, context: bpy.types.Context) -> None:
        """Start Blender's own Scale, within the wall's plane."""
        self.start(context, bpy.ops.transform.resize)


class GAZE_OT_view_as_visitor(Operator):
    """Look at the active panel from where a visitor stands, at eye height"""

    bl_idname = "gaze_placement.view_as_visitor"
    bl_label = "View as Visitor"
    bl_options = set()

    @classmethod
    def poll_message(cls, context: bpy.types.Context) -> str:
        """It needs an active panel that has a forecast."""
        rows = context.scene.gaze_placement.results
        return "" if rows.active_row >= 0 else "Choose a panel in the results list"

    def run(self, context: bpy.types.Context) -> None:
        """Put the view at the eye that the forecast gives."""
        if found := panel_of(context.scene, context.view_layer.objects.active):
            panel, scale = found
            view3d.look(context, Vector(panel.eye) / scale, Vector(panel.center) / scale)


class GAZE_OT_clear(Operator):
    """Remove the placed panels, pinned ones too, and their forecast. Your own work stays"""

    bl_idname = "gaze_placement.clear"
    bl_label = "Clear"

    poll_message = staticmethod(nothing_hangs)

    def run(self, context: bpy.types.Context) -> None:
        """Forget the result, take the panels down, and say how many stay."""
        from ...scene.panels.hang import clear_panels, panel_objects

        forget_outcome(context.scene)
        removed, left = clear_panels(context), len(panel_objects(context.scene))
        kept = f", and kept {left} with work of yours: free them to clear them" if left else ""
        self.report({"INFO"}, f"Removed {counted(removed, 'panel')}{kept}")


CLASSES = [GAZE_OT_set_state, GAZE_OT_move, GAZE_OT_resize, GAZE_OT_view_as_visitor, GAZE_OT_clear]
HANDLERS = {
    "save_pre": picture_paths.before_saving,
    "save_post": picture_paths.after_saving,
    "save_post_fail": picture_paths.after_saving,
}
