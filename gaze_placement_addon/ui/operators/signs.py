# mypy: disable-error-code="valid-type"
"""Operators for direction signs: place and score them, mark the level's own, and set an arrow."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import bpy
from bpy.props import EnumProperty, IntProperty

from gaze_core.errors import BadInput
from gaze_core.progress import Work

from ...scene.data.tags import is_panel, is_placed
from ..runtime import session
from .base import Operator
from .place import Forecasting, inputs_of, scoring_again

if TYPE_CHECKING:
    from gaze_core.result import Result
    from gaze_core.signage import SignLine

# By gaze_core's ARROWS, which cannot be imported without numpy: tooltip and icon.
ARROWS = {
    "left": ("Point left, for someone who faces the sign", "BACK"),
    "ahead": ("Point straight on", "SORT_DESC"),
    "right": ("Point right, for someone who faces the sign", "FORWARD"),
    "back": ("Point back the way that its reader came", "LOOP_BACK"),
}


def own_selection(context: bpy.types.Context) -> list[bpy.types.Object]:
    """The selected objects that are the designer's own."""
    return [obj for obj in context.view_layer.objects.selected if not is_placed(obj)]


def lines_shown(obj: bpy.types.Object) -> tuple[SignLine, ...]:
    """What an object says to someone who faces it; nothing if it is no sign."""
    from gaze_core.level.level import Role

    from ...scene.data.roles import role_of
    from ...scene.data.sign_lines import has_lines, lines_given
    from ...scene.panels.custom_properties import read_panel

    if is_panel(obj):
        return read_panel(obj, 1.0).lines if has_lines(obj) else ()
    return lines_given(obj) if role_of(obj) is Role.SIGN else ()


def mark_as_sign(scene: bpy.types.Scene, obj: bpy.types.Object) -> None:
    """Give an object a first line to edit, unless it says something already."""
    from gaze_core.signage import SignLine

    from ...scene.data.sign_lines import lines_given, write_lines

    wanted = (entry.value.strip("* ") for entry in scene.gaze_placement.brief.signs.to)
    write_lines(obj, lines_given(obj) or [SignLine(next(filter(None, wanted), "Exit"), "ahead")])


class GAZE_OT_place_signs(Forecasting):
    """Place the fewest signs that get first-time visitors there. Other panels stay as they are"""

    bl_idname = "gaze_placement.place_signs"
    bl_label = "Place Signs"
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll_message(cls, context: bpy.types.Context) -> str:
        """It needs a destination."""
        named = any(entry.value for entry in context.scene.gaze_placement.brief.signs.to)
        return "" if named else "Add a destination under To"

    def work(self, context: bpy.types.Context) -> Work[Result]:
        """Search for signs."""
        inputs = yield from inputs_of(context)
        return (yield from session.current().pipeline.signs(*inputs))

    def write(self, context: bpy.types.Context, result: Result) -> Result:
        """Replace the free signs with the new ones, and show the ways."""
        from ...scene.panels.hang import write_panels

        result = write_panels(context, result, signs=True)
        context.scene.gaze_placement.overlay.ways = True
        return result


class GAZE_OT_signs_afresh(Forecasting):
    """Place signs as if for the first time. Only pinned ones stay"""

    bl_idname = "gaze_placement.signs_afresh"
    bl_label = "Start Afresh"
    bl_options = {"REGISTER", "UNDO"}

    poll_message = staticmethod(GAZE_OT_place_signs.poll_message)
    write = GAZE_OT_place_signs.write

    def work(self, context: bpy.types.Context) -> Work[Result]:
        """Search for signs, with none of the last ones kept."""
        inputs = yield from inputs_of(context)
        return (yield from session.current().pipeline.signs(*inputs, afresh=True))


class GAZE_OT_score_signs(Forecasting):
    """Find how many arrive directly with the signs as they are now, yours included"""

    bl_idname = "gaze_placement.score_signs"
    bl_label = "Score Signs"

    def work(self, context: bpy.types.Context) -> Work[Result]:
        """Score all that hangs, since ads compete with signs."""
        result = yield from scoring_again(context)
        if result.wayfinding is None:
            raise BadInput("There is no way to find: add a destination, or mark a sign of yours.")
        return result


class GAZE_OT_add_destinations(Operator):
    """Add the selected objects to the destinations"""

    bl_idname = "gaze_placement.add_destinations"
    bl_label = "Use Selected"

    @classmethod
    def poll_message(cls, context: bpy.types.Context) -> str:
        """It needs a selection."""
        return "" if own_selection(context) else "Select the objects that visitors must find"

    def run(self, context: bpy.types.Context) -> None:
        """Each name is listed once."""
        listed = context.scene.gaze_placement.brief.signs.to
        names = {obj.name for obj in own_selection(context)} - {entry.value for entry in listed}
        for name in sorted(names):
            listed.add().value = name


class GAZE_OT_set_arrow(Operator):
    """Turn an arrow of the active sign"""

    bl_idname = "gaze_placement.set_arrow"
    bl_label = "Set Arrow"

    points: EnumProperty(
        name="Points", items=[(key, key.title(), tip) for key, (tip, _) in ARROWS.items()]
    )
    line: IntProperty(name="Line", description="Counted from the top", default=1, min=1)

    @classmethod
    def description(
        cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties
    ) -> str:
        """Each arrow's button has a tooltip of its own."""
        return ARROWS[properties.points][0]

    def run(self, context: bpy.types.Context) -> None:
        """The arrow is the one that its reader sees, also on a sign that was mirrored."""
        from ...scene.data.sign_lines import lines_given, write_lines
        from ...scene.data.units import metres_per_unit
        from ...scene.panels.hang import read_panels, redraw_signs
        from ..properties.scene import brief_of

        obj = context.view_layer.objects.active
        context.view_layer.update()
        if not (obj and obj.is_editable and self.line <= len(lines_shown(obj))):
            raise BadInput(f"No sign with a line {self.line} is active: click one of this file.")
        scale = metres_per_unit(context.scene, brief_of(context.scene).level.scale)
        read_panels(context, scale)  # a slip in any is refused before this one changes
        lines, at = list(lines_given(obj)), self.line - 1
        for points in ARROWS:
            lines[at] = replace(lines[at], points=points)
            write_lines(obj, lines)
            if lines_shown(obj)[at].points == self.points:
                break
        redraw_signs(context, scale)
        obj.update_tag(refresh={"OBJECT"})


CLASSES = [
    GAZE_OT_place_signs,
    GAZE_OT_signs_afresh,
    GAZE_OT_score_signs,
    GAZE_OT_add_destinations,
    GAZE_OT_set_arrow,
]
