"""The Visitors section: who walks the level, and the camera through which ads are judged."""

import bpy

from gaze_core.brief.venues import VENUES

from ..layout.widgets import SubPanel, draw_settings


class GAZE_PT_visitors(SubPanel):
    """Who walks the level"""

    bl_label = "Visitors"
    bl_order = 20

    def draw(self, context: bpy.types.Context) -> None:
        """Views, waits and journeys show only for a venue that has them."""
        visitors = context.scene.gaze_placement.brief.visitors
        if len(VENUES[visitors.venue].views) > 1 or visitors.view != "auto":
            draw_settings(self.layout, visitors, "view")
        if VENUES[visitors.venue].mover == "drive":
            draw_settings(self.layout, visitors, "direction")
        draw_settings(self.layout, visitors, "visit_length", "speed", "eye_height", "field_of_view")
        draw_settings(self.layout, visitors, "attention")
        if VENUES[visitors.venue].takes_journeys:
            draw_settings(self.layout, visitors, "wait", "journeys")
        draw_settings(self.layout, context.scene.gaze_placement.brief.level, "cameras")
        draw_settings(self.layout, visitors, "model")


class GAZE_PT_tracks(SubPanel):
    """Use players' recorded tracks in place of generated routes"""

    bl_label = "Recorded Tracks"
    bl_parent_id = "GAZE_PT_visitors"

    def draw(self, context: bpy.types.Context) -> None:
        """The tracks' file and its format."""
        draw_settings(self.layout, context.scene.gaze_placement.brief.tracks)


class GAZE_PT_camera(SubPanel):
    """The camera through which ads are judged"""

    bl_label = "Game Camera"
    bl_parent_id = "GAZE_PT_visitors"

    def draw(self, context: bpy.types.Context) -> None:
        """All of the brief's camera settings."""
        draw_settings(self.layout, context.scene.gaze_placement.brief.camera)


CLASSES = [GAZE_PT_visitors, GAZE_PT_tracks, GAZE_PT_camera]
