"""The top of the sidebar: all that first use needs."""

import bpy

from . import session
from .base_panel import Panel, draw_settings


class GAZE_PT_main(Panel):
    bl_label = "Gaze Placement"

    def draw(self, context: bpy.types.Context) -> None:
        draw_settings(self.layout, context.scene.gaze_placement.brief.visitors, "venue")
        if progress := session.current().progress:
            self.layout.progress(factor=progress.fraction, text=progress.stage)


CLASSES = [GAZE_PT_main]
