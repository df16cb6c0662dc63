# mypy: disable-error-code="valid-type"
"""The Previews section: render eye-level pictures, and show them."""

import tempfile
from pathlib import Path

import bpy
from bpy.props import IntProperty

from gaze_core.progress import Work

from ..layout.images import show_image
from ..layout.widgets import SubPanel, draw_picture, draw_settings
from ..operators.base import Operator, WorkOperator
from ..properties.results import no_results, renamed_outcome
from ..properties.scene import brief_of
from ..runtime import session
from .results import draw_stale_mark, figures_column

MOST_SHOWN = 12


def previews_of(scene: bpy.types.Scene) -> list[Path]:
    """Those rendered for the present results. They are not kept in the .blend."""
    return session.current().previews.get(scene.gaze_placement.results.key, [])


class GAZE_OT_render_previews(WorkOperator):
    """Render the most looked-at panels as visitors see them. Your settings and lights stay"""

    bl_idname = "gaze_placement.render_previews"
    bl_label = "Render Previews"
    bl_options = set()

    @classmethod
    def poll_message(cls, context: bpy.types.Context) -> str:
        """It needs results, and a count of previews above zero."""
        none_wanted = context.scene.gaze_placement.brief.output.previews == 0
        return no_results(context) or ("Set Previews to 1 or more" if none_wanted else "")

    def work(self, context: bpy.types.Context) -> Work[list[Path]]:
        """Render into a new folder, as thumbnails are cached by their paths."""
        from ...scene.render.previews import render_previews

        folder = Path(tempfile.mkdtemp(dir=session.current().folder))
        return render_previews(
            context, renamed_outcome(context.scene), brief_of(context.scene).output, folder
        )

    def apply(self, context: bpy.types.Context, result: list[Path]) -> None:
        """Keep the files under the key of the results that they show."""
        session.current().previews[context.scene.gaze_placement.results.key] = result


class GAZE_OT_show_preview(Operator):
    """Open this preview at full size in an Image Editor, where it can be saved"""

    bl_idname = "gaze_placement.show_preview"
    bl_label = "Show Preview"
    bl_options = {"INTERNAL"}

    index: IntProperty(min=0)

    def run(self, context: bpy.types.Context) -> None:
        """Load the preview, packed, and show it."""
        for path in previews_of(context.scene)[self.index :][:1]:
            image = bpy.data.images.load(str(path), check_existing=True)
            image.pack()  # its file goes when Blender closes
            show_image(context, image)


class GAZE_PT_previews(SubPanel):
    """Panels as visitors see them"""

    bl_label = "Previews"
    bl_order = 50

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        """The mark, if there are previews and they are out of date."""
        if previews_of(context.scene):
            draw_stale_mark(self, context)

    def draw(self, context: bpy.types.Context) -> None:
        """The button, its settings and the first thumbnails."""
        layout, output = self.layout, context.scene.gaze_placement.brief.output
        layout.operator(GAZE_OT_render_previews.bl_idname, icon="RENDER_STILL")
        draw_settings(layout, output)
        pictures = figures_column(layout, context)
        for index, path in enumerate(previews_of(context.scene)[:MOST_SHOWN]):
            column = pictures.column(align=True)
            draw_picture(column, path)
            name = path.stem.partition("_")[2].replace("_", " ")
            column.operator(
                GAZE_OT_show_preview.bl_idname, text=name, icon="FULLSCREEN_ENTER"
            ).index = index


CLASSES = [GAZE_OT_render_previews, GAZE_OT_show_preview, GAZE_PT_previews]
