# mypy: disable-error-code="valid-type"
"""The Visual Search section: will a visitor find this object?"""

import shutil
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import bpy
from bpy.props import StringProperty

from gaze_core.errors import BadInput
from gaze_core.files import safe_name, staged_folder
from gaze_core.progress import Work
from gaze_core.scratch import scratch_folder

from ..layout.images import icon_of
from ..layout.widgets import SubPanel, draw_settings, draw_text, labelled_row
from ..operators.base import Operator, WorkOperator
from ..properties import visual_search
from ..properties.derived import settings_of
from ..properties.scene import brief_of
from ..properties.visual_search import Search
from ..runtime import session, staleness
from .results import draw_mark

if TYPE_CHECKING:
    from gaze_core.vision.findings import Finding

_PICTURES = (
    ("scanpath", "CURVE_PATH"),
    ("heat", "TEXTURE"),
    ("objects", "OBJECT_DATA"),
    ("foveated", "PLAY"),
    ("view", "HIDE_OFF"),
)


def _target(context: bpy.types.Context) -> bpy.types.Object | None:
    return context.scene.gaze_search.target or context.active_object


class GAZE_OT_search(WorkOperator):
    """Simulate visitors looking for the target: how soon they find it, and what distracts them"""

    bl_idname = "gaze_placement.search"
    bl_label = "Search"
    bl_options = set()

    @classmethod
    def poll_message(cls, context: bpy.types.Context) -> str:
        """It needs a chosen or active object."""
        return "" if _target(context) else "Select or choose the object to find"

    def work(self, context: bpy.types.Context) -> Work[Search]:
        """Search into a temporary folder, which goes if the work is cancelled."""
        from ...scene.render.visual_search import search_scene

        question, target = context.scene.gaze_search, _target(context)
        assert target is not None
        viewpoints = [] if question.source == "ROUTE" else [visual_search.chosen_viewpoint(context)]
        settings, brief, pipeline = (
            settings_of(question.settings),
            brief_of(context.scene),
            session.current().pipeline,
        )
        with ExitStack() as cleanup:
            folder = cleanup.enter_context(scratch_folder())
            findings = yield from search_scene(
                context, target.name, viewpoints, settings, brief, pipeline, folder
            )
            return Search(findings, folder, cleanup.pop_all())

    def apply(self, context: bpy.types.Context, result: Search) -> None:
        """Keep the findings for the section to show."""
        visual_search.keep(result)
        session.current().searched = session.current().look_again(context)


class GAZE_OT_save_search(Operator):
    """Save the figures, the pictures and the animation in a new folder"""

    bl_idname = "gaze_placement.save_search"
    bl_label = "Save Results"
    bl_options = set()

    directory: StringProperty(name="Folder", subtype="DIR_PATH")

    poll_message = staticmethod(visual_search.no_result)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        """Ask for the parent folder."""
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: bpy.types.Context) -> None:
        """Copy the files into a folder of an unused name."""
        result = visual_search.last_result()
        if not (result and self.directory):
            raise BadInput("No folder was chosen: choose where to save the results.")
        parent, name = (
            Path(bpy.path.abspath(self.directory)),
            f"search-{safe_name(result.findings.target)}",
        )
        folder, number = parent / name, 1
        while folder.exists():
            folder = parent / f"{name}-{(number := number + 1)}"
        with staged_folder(folder) as stage:
            shutil.copytree(result.folder, stage, dirs_exist_ok=True)
        self.report({"INFO"}, f"Saved in {folder}")


class GAZE_PT_search(SubPanel):
    """Will a visitor find this object?"""

    bl_label = "Visual Search"
    bl_order = 60

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        """The mark, if the scene has changed since the last search."""
        if _is_stale(context):
            draw_mark(self.layout)

    def draw(self, context: bpy.types.Context) -> None:
        """The question, then the last finding for each view."""
        question, layout = context.scene.gaze_search, self.layout
        labelled_row(layout, "Target").prop(question, "target", text="")
        labelled_row(layout, "From").prop(question, "source", text="")
        if question.source == "CAMERA":
            labelled_row(layout, "Camera").prop(question, "camera", text="")
        draw_settings(
            layout, question.settings, *(["points"] if question.source == "ROUTE" else []), "within"
        )
        target = _target(context)
        layout.operator(
            GAZE_OT_search.bl_idname,
            text=f"Find {target.name}" if target else "Find",
            icon="VIEWZOOM",
        )
        if result := visual_search.last_result():
            layout.operator(GAZE_OT_save_search.bl_idname, icon="FILE_TICK")
            layout = layout.column()
            layout.active = not _is_stale(context)
            layout.label(text=f"Last search: {result.findings.target}", translate=False)
            for note in result.findings.notes:
                draw_text(layout, note, "INFO")
            for index, finding in enumerate(result.findings.views):
                _draw_finding(layout.box(), result, index, finding)


def _is_stale(context: bpy.types.Context) -> bool:
    searched = visual_search.last_result() and session.current().searched
    return bool(searched) and searched != staleness.last_seen(context)


def _draw_finding(box: bpy.types.UILayout, result: Search, index: int, finding: "Finding") -> None:
    box.label(
        text=finding.heading, icon="CAMERA_DATA" if finding.answer else "HIDE_ON", translate=False
    )
    for sentence in finding.sentences(result.findings.settings.within):
        draw_text(box, sentence)
    box.template_icon(
        icon_of(result.folder / finding.files.get("scanpath", finding.files["view"])), scale=10
    )
    row = box.row(align=True)
    row.alignment = "CENTER"
    row.scale_x = 1.4
    for kind, icon in _PICTURES:
        if kind in finding.files:
            button = row.operator("gaze_placement.show_view", text="", icon=icon)
            button.index, button.kind = index, kind


class GAZE_PT_search_options(SubPanel):
    """How the search is simulated"""

    bl_label = "Options"
    bl_parent_id = "GAZE_PT_search"

    def draw(self, context: bpy.types.Context) -> None:
        """The settings that few searches change."""
        draw_settings(
            self.layout,
            context.scene.gaze_search.settings,
            "fovea",
            "model",
            "searches",
            "recordings",
        )


CLASSES = [GAZE_OT_search, GAZE_OT_save_search, GAZE_PT_search, GAZE_PT_search_options]
