"""The top of the sidebar: all that first use needs. Whatever it says, it keeps its height."""

from typing import TYPE_CHECKING

import bpy

from gaze_core.errors import BadInput

from ..layout.widgets import Panel, draw_settings, draw_text
from ..operators.place import summary
from ..operators.scale import on_offer
from ..properties.results import outcome_of
from ..runtime import dragging, session, staleness
from ..viewport import figure, overlay
from .spaces import doubts_of, draw_doubts

if TYPE_CHECKING:
    from gaze_core.outcome import Outcome

SUMMARY_LINES, STATUS_LINES, BASIS_LINES = 2, 2, 4  # enough at the sidebar's default width
_UNIT_PX = 20  # of Blender's layouts


class GAZE_PT_main(Panel):
    """Hang paintings or ads where visitors will look"""

    bl_label = "Gaze Placement"

    def draw(self, context: bpy.types.Context) -> None:
        """The main buttons and the last result. While work runs, its progress is on Place."""
        layout, progress = self.layout, session.current().progress
        settings = context.scene.gaze_placement
        button = layout.row()
        button.scale_y = 1.7
        if progress:
            button.progress(factor=progress.fraction, text=f"{progress.fraction:.0%}")
        else:
            button.operator("gaze_placement.place", icon="IMAGE_DATA")
        draw_settings(layout, settings.brief.visitors, "venue")
        row = layout.row(align=True)
        row.operator("gaze_placement.score")
        row.operator("gaze_placement.clear")
        layout.operator("gaze_placement.start_afresh")
        row = layout.row(align=True)
        row.prop(settings.overlay, "live", toggle=True)
        row.prop(settings, "keep_on_mount", toggle=True)
        overlay.draw_controls(layout, context)
        row = layout.row(align=True)
        row.prop_enum(context.space_data.shading, "color_type", "TEXTURE", text="Show Pictures")
        _draw_doubts_button(row.row(align=True), context)
        _draw_summary(layout.box(), context)


class GAZE_PT_doubts(Panel):
    """What was guessed about the level, and the buttons that settle it"""

    bl_label = "Doubts"
    bl_region_type = "HEADER"  # so that it shows only as a popover
    bl_category = ""

    def draw(self, context: bpy.types.Context) -> None:
        """As wide as the sidebar, to which its text is broken."""
        scale = context.preferences.system.ui_scale
        self.layout.ui_units_x = context.region.width / scale / _UNIT_PX
        figure.draw_offer(self.layout, context)
        draw_doubts(self.layout, context)


def _draw_doubts_button(layout: bpy.types.UILayout, context: bpy.types.Context) -> None:
    text = "Check Scale" if on_offer(context.scene) else "Check Level" * bool(doubts_of(context))
    layout.alert = layout.enabled = bool(text)
    layout.popover("GAZE_PT_doubts", text=text or "No Doubts")


def _draw_summary(box: bpy.types.UILayout, context: bpy.types.Context) -> None:
    try:
        outcome = outcome_of(context.scene)
        basis = _basis(outcome) if outcome else ""
    except BadInput as error:
        outcome, basis = None, str(error)
    change = staleness.notice(context) if outcome else ""
    total = f"{summary(outcome)}." if outcome else "No forecast yet."
    draw_text(box, total, dim=bool(change) or not outcome, lines=SUMMARY_LINES)
    status = box.column()
    text, icon = _status(context, outcome, change)
    status.alert = icon in ("FILE_REFRESH", "ERROR")
    draw_text(status, text, icon, lines=STATUS_LINES)
    draw_text(box, basis, dim=bool(change), lines=BASIS_LINES)


def _basis(outcome: "Outcome") -> str:
    found = outcome.wayfinding
    return found.basis if found and outcome.signs_only else outcome.model.tested_on


def _status(context: bpy.types.Context, outcome: "Outcome | None", change: str) -> tuple[str, str]:
    """What matters most just now, and its icon."""
    if progress := session.current().progress:
        return f"{progress.stage}. Esc cancels.", "TIME"
    if change:
        return (
            f"{change.removesuffix(' since the forecast')}: score or place again.",
            "FILE_REFRESH",
        )
    if on_offer(context.scene) or doubts_of(context):
        return "Something was guessed: press the button above.", "ERROR"
    if outcome is None:
        return "Choose a venue, and press Place.", "INFO"
    if not outcome.met:
        return "A goal is not met: see Results.", "ERROR"
    if not dragging.follower_of(context.scene):
        return "Score Again for live numbers while you drag.", "INFO"
    if outcome.warnings or outcome.unhung:
        return "See the notes in Results.", "INFO"
    return "Up to date. Drag a panel to try another place.", "CHECKMARK"


CLASSES = [GAZE_PT_main, GAZE_PT_doubts]
