# mypy: disable-error-code="valid-type"
"""The Spaces section: what was found and doubted, and a click to take or leave each space."""

from dataclasses import replace
from typing import TYPE_CHECKING

import bpy

from gaze_core.errors import BadInput
from gaze_core.progress import Work

from ..layout.widgets import SubPanel, draw_settings, draw_text
from ..operators.base import WorkOperator
from ..operators.place import show
from ..properties.derived import store
from ..properties.results import outcome_of
from ..properties.scene import brief_of
from ..runtime import session, staleness
from .results import draw_mark

if TYPE_CHECKING:
    from gaze_core.level.floor.listing import Space
    from gaze_core.result import Result

MOST_ROWS, MOST_CLOSE_CALLS = 20, 3
_ICONS = {"taken": "CHECKMARK", "close call": "QUESTION", "left out": "BLANK1"}


def _spaces(context: bpy.types.Context) -> "tuple[Space, ...]":
    layers = session.current().layers_of(context.scene)
    return layers.survey.spaces if layers else ()


class GAZE_OT_pick_space(WorkOperator):
    """Take this space or leave it out. The choice is kept as a point on its floor"""

    bl_idname = "gaze_placement.pick_space"
    bl_label = "Take or Leave a Space"
    bl_options = {"UNDO", "INTERNAL"}

    number: bpy.props.IntProperty(name="Space", description="Its number in the list", min=1)
    take: bpy.props.BoolProperty(name="Take", default=True)

    def work(self, context: bpy.types.Context) -> Work["Result"]:
        """Survey with the choice. The brief changes only if that succeeds."""
        spaces, brief, state = _spaces(context), brief_of(context.scene), session.current()
        if self.number > len(spaces):
            raise BadInput(f"There is no space {self.number}: survey the level, and pick again.")
        space = spaces[self.number - 1]
        take, leave = (
            tuple(point for point in points if point not in space.picks)
            + (space.point,) * (self.take == taking)
            for points, taking in ((brief.level.take, True), (brief.level.leave, False))
        )
        brief = replace(brief, level=replace(brief.level, take=take, leave=leave))
        result = yield from state.pipeline.recall((yield from state.level(context)), brief, None)
        stored = outcome_of(context.scene)
        return replace(result, panels=stored.panels if stored else ())

    def apply(self, context: bpy.types.Context, result: "Result") -> None:
        """Keep the points, and show the new floor."""
        store(result.brief.level, context.scene.gaze_placement.brief.level)
        show(context, result)


class GAZE_PT_spaces(SubPanel):
    """The connected pieces of floor that were found, and which of them visitors use"""

    bl_label = "Spaces"
    bl_order = 47

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        """The mark, if the spaces were found in another level or with other settings."""
        if _spaces(context) and staleness.is_overlay_stale(context):
            draw_mark(self.layout)

    def draw(self, context: bpy.types.Context) -> None:
        """Each space with its reasons and its buttons, then the brief's points."""
        layout, stored, spaces = self.layout, context.scene.gaze_placement, _spaces(context)
        if spaces:
            layout.prop(stored.overlay, "spaces")
        else:
            layout.operator("gaze_placement.survey", icon="VIEWZOOM")
        layers = session.current().layers_of(context.scene)
        for number, space in enumerate(spaces[:MOST_ROWS], 1):
            box = layout.box()
            _draw_space(box, number, space)
            draw_text(box, "; ".join(space.reasons).capitalize(), dim=True, lines=3)
        draw_settings(layout, stored.brief.level, "take", "leave")
        for doubt in layers.survey.doubts if layers else ():
            draw_text(layout, doubt, "INFO")


def doubts_of(context: bpy.types.Context) -> list[str]:
    """What the last survey guessed. A doubt about the scale has its own offer."""
    layers = session.current().layers_of(context.scene)
    doubts = layers.survey.doubts if layers else ()
    return [each for each in doubts if layers and each != layers.survey.scale.doubt]


def draw_doubts(layout: bpy.types.UILayout, context: bpy.types.Context) -> None:
    """What the last survey guessed, with the buttons of the closest calls."""
    if not (doubts := doubts_of(context)):
        return
    box = layout.box()
    for doubt in doubts:
        draw_text(box, doubt.partition(": ")[0].removesuffix(".") + ".", "ERROR")
    numbered = enumerate(_spaces(context), 1)
    unsure = [(number, space) for number, space in numbered if space.close_call or space.cut_off]
    for number, space in unsure[:MOST_CLOSE_CALLS]:
        _draw_space(box, number, space)


def _draw_space(layout: bpy.types.UILayout, number: int, space: "Space") -> None:
    draw_text(layout, f"{number}. {space.label}", _ICONS[space.verdict], lines=2)
    row = layout.row(align=True)
    for text, take in (("Take", True), ("Leave", False)):
        button = row.operator(GAZE_OT_pick_space.bl_idname, text=text, depress=space.taken == take)
        button.number, button.take = number, take


CLASSES = [GAZE_OT_pick_space, GAZE_PT_spaces]
