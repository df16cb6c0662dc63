# mypy: disable-error-code="valid-type"
"""The Advanced section: the brief as a file, and how the search runs."""

from pathlib import Path

import bpy

from ..layout.widgets import SubPanel, draw_settings
from ..operators.base import Operator
from ..operators.file_browser import FileChooser, FileSaver, only
from ..properties.derived import store
from ..properties.scene import brief_of


class GAZE_OT_save_brief(FileSaver, Operator):
    """Save all settings as a TOML brief, which the command line reads with --brief"""

    bl_idname = "gaze_placement.save_brief"
    bl_label = "Save Brief"
    bl_options = set()
    filter_glob: only("*.toml")
    suffix = ".toml"

    def run(self, context: bpy.types.Context) -> None:
        """Write the brief, with paths relative to its own folder."""
        from gaze_core.brief import brief_toml

        text = brief_toml.dumps(brief_of(context.scene), self.path_to_write().parent)
        with self.saving() as path:
            path.write_bytes(text.encode())


class GAZE_OT_load_brief(FileChooser, Operator):
    """Replace all settings with those of a TOML brief"""

    bl_idname = "gaze_placement.load_brief"
    bl_label = "Load Brief"
    filter_glob: only("*.toml")

    def run(self, context: bpy.types.Context) -> None:
        """Read the brief, with any tables that it has for this level."""
        from gaze_core.brief import brief_toml

        level = Path(bpy.data.filepath) if bpy.data.filepath else None
        store(brief_toml.load(self.path(), level), context.scene.gaze_placement.brief)
        context.scene.gaze_placement.active_group = 0


class GAZE_PT_advanced(SubPanel):
    """The brief as a file, and how the search runs"""

    bl_label = "Advanced"
    bl_order = 90

    def draw(self, context: bpy.types.Context) -> None:
        """Save and Load, then the search's weights, moves and schedule."""
        layout, brief = self.layout, context.scene.gaze_placement.brief
        row = layout.row(align=True)
        row.operator(GAZE_OT_save_brief.bl_idname)
        row.operator(GAZE_OT_load_brief.bl_idname)
        draw_settings(layout, brief, "seed")
        draw_settings(layout, brief.visitors, "simulated")
        layout.label(text="Weights")
        draw_settings(
            layout,
            brief.search,
            "goal_weight",
            "spread_weight",
            "regularity_weight",
            "prior_weight",
            "mix_weight",
        )
        layout.label(text="Moves")
        draw_settings(layout, brief.search, "add", "remove", "modify")
        layout.label(text="Schedule")
        draw_settings(layout, brief.search, "start_temperature", "end_temperature", "steps")


CLASSES = [GAZE_OT_save_brief, GAZE_OT_load_brief, GAZE_PT_advanced]
