"""The top of the sidebar: all that first use needs."""

import bpy

from gaze_core.errors import BadInput

from ..layout.widgets import Panel, draw_text
from ..operators.place import summary
from ..properties.results import outcome_of
from ..runtime import session, staleness
from ..viewport import figure, overlay
from .spaces import draw_doubts


class GAZE_PT_main(Panel):
    """Hang paintings or ads where visitors will look"""

    bl_label = "Gaze Placement"

    def draw(self, context: bpy.types.Context) -> None:
        """The main buttons and the last result, or progress while work runs."""
        layout, progress = self.layout, session.current().progress
        button = layout.row()
        button.scale_y = 1.7
        if progress:
            button.progress(factor=progress.fraction, text=f"{progress.fraction:.0%}")
            draw_text(layout, f"{progress.stage}. Esc cancels.")
            return
        button.operator("gaze_placement.place", icon="IMAGE_DATA")
        layout.row().prop(context.scene.gaze_placement.brief.visitors, "venue", expand=True)
        row = layout.row(align=True)
        row.operator("gaze_placement.score")
        row.operator("gaze_placement.clear")
        overlay.draw_controls(layout, context)
        figure.draw_offer(layout, context)
        try:
            _draw_summary(layout, context)
            draw_doubts(layout, context)
        except BadInput as error:
            draw_text(layout, str(error), "ERROR")


def _draw_summary(layout: bpy.types.UILayout, context: bpy.types.Context) -> None:
    outcome = outcome_of(context.scene)
    if outcome is None:
        return
    box = layout.box()
    draw_text(box, f"{summary(outcome)}.")
    if not outcome.met:
        draw_text(box, "A goal is not met: see Results.", "ERROR")
    elif outcome.warnings or outcome.unhung:
        draw_text(box, "See the notes in Results.", "INFO")
    found = outcome.wayfinding
    draw_text(box, found.basis if found and outcome.signs_only else outcome.model.tested_on)
    shading = context.space_data.shading
    has_pictures = outcome.brief_key and not outcome.signs_only
    if shading.type == "SOLID" and shading.color_type != "TEXTURE" and has_pictures:
        layout.prop_enum(shading, "color_type", "TEXTURE", text="Show Pictures", icon="TEXTURE")
    seen = staleness.last_seen(context)
    if change := seen and staleness.what_changed(context.scene, seen):
        notice = layout.box()
        notice.alert = True
        draw_text(notice, f"{change}: score or place again.", "FILE_REFRESH")


CLASSES = [GAZE_PT_main]
