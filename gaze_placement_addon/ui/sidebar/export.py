# mypy: disable-error-code="valid-type"
"""Hand the result over: the placements for an engine, and the report for people."""

import tempfile
from pathlib import Path

import bpy
from bpy.props import EnumProperty

from gaze_core.errors import BadInput
from gaze_core.progress import Work
from gaze_core.report.godot import write_import_settings

from ..operators.base import Operator, WorkOperator
from ..operators.file_browser import FileSaver, only
from ..properties.results import no_results, nothing_hangs, own_pictures, renamed_outcome
from ..properties.scene import brief_of
from ..runtime import session, staleness
from .previews import previews_of
from .results import OfResults

ENGINES = [
    ("blender", "Blender", "Z up, right-handed, metres"),
    ("unity", "Unity", "Y up, left-handed, metres"),
    ("unreal", "Unreal", "Z up, left-handed, centimetres"),
    ("godot", "Godot", "Y up, right-handed, metres"),
]


class _Export(FileSaver, Operator):
    bl_options = set()

    poll_message = staticmethod(nothing_hangs)

    def run(self, context: bpy.types.Context) -> None:
        from ...scene.files.export import check_target, export_panels

        check_target(self.path_to_write())
        engine, scale = getattr(self, "engine", "blender"), brief_of(context.scene).level.scale
        with self.saving() as path:
            export_panels(context, path, engine, scale)
        write_import_settings([self.path_to_write()], engine)


class GAZE_OT_export_glb(_Export):
    """Export only the panels, with pictures, ids and forecasts, for an engine with the level"""

    bl_idname = "gaze_placement.export_glb"
    bl_label = "Export GLB"
    filter_glob: only("*.glb")
    suffix = ".glb"


class GAZE_OT_export_csv(_Export):
    """Export a table of the panels' transforms and forecasts, in an engine's axes and units"""

    bl_idname = "gaze_placement.export_csv"
    bl_label = "Export CSV"
    filter_glob: only("*.csv")
    engine: EnumProperty(
        name="Engine", description="The program whose axes and units the table uses", items=ENGINES
    )
    suffix = ".csv"


class GAZE_OT_export_inventory(FileSaver, Operator):
    """Export a sheet of the panels for sale, with names and impressions per thousand plays"""

    bl_idname = "gaze_placement.export_inventory"
    bl_label = "Export Inventory"
    bl_options = set()
    filter_glob: only("*.csv")
    suffix = ".csv"

    poll_message = staticmethod(nothing_hangs)

    def run(self, context: bpy.types.Context) -> None:
        """A file in the way is kept under another name, unless it is as we wrote it."""
        from ...scene.files.inventory import export_inventory

        with self.saving() as path:
            export_inventory(context, path, brief_of(context.scene).level.scale)
        write_import_settings([self.path_to_write()])


class _Report(FileSaver, WorkOperator):
    bl_options = set()

    poll_message = staticmethod(no_results)

    def work(self, context: bpy.types.Context) -> Work[bytes]:
        from gaze_core.report.write import write_report

        scene, state, brief = context.scene, session.current(), brief_of(context.scene)
        home = self.path_to_write().parent
        if change := staleness.what_changed(scene, state.look_again(context)):
            raise BadInput(f"{change}: score or place again before you save a report.")
        level = yield from state.level(context, without=own_pictures(scene))
        # Quick, unless the file was opened since.
        result = yield from state.pipeline.recall(level, brief, renamed_outcome(scene))
        with tempfile.TemporaryDirectory(dir=state.folder) as folder:
            title = Path(bpy.data.filepath).stem
            yield from write_report(Path(folder), result, previews_of(scene), title, home)
            return (Path(folder) / f"report{self.suffix}").read_bytes()

    def apply(self, context: bpy.types.Context, result: bytes) -> None:
        with self.saving() as path:
            path.write_bytes(result)


class GAZE_OT_save_report(_Report):
    """Save one web page with goals, plans, panels, any rendered previews and a hanging sheet"""

    bl_idname = "gaze_placement.save_report"
    bl_label = "Save HTML Report"
    filter_glob: only("*.html")
    suffix = ".html"


class GAZE_OT_save_json(_Report):
    """Save the report as JSON, which the check command compares with a later level"""

    bl_idname = "gaze_placement.save_json"
    bl_label = "Save JSON Report"
    filter_glob: only("*.json")
    suffix = ".json"


class GAZE_PT_hand_over(OfResults):
    """Placements for an engine, and reports for people"""

    bl_label = "Export and Report"

    def draw(self, context: bpy.types.Context) -> None:
        """Buttons for exports, then for reports."""
        column = self.layout.column(align=True)
        for operator in (GAZE_OT_export_glb, GAZE_OT_export_csv, GAZE_OT_export_inventory):
            column.operator(operator.bl_idname, icon="EXPORT")
        column = self.layout.column(align=True)
        for operator in (GAZE_OT_save_report, GAZE_OT_save_json):
            column.operator(operator.bl_idname, icon="TEXT")


CLASSES = [
    GAZE_OT_export_glb,
    GAZE_OT_export_csv,
    GAZE_OT_export_inventory,
    GAZE_OT_save_report,
    GAZE_OT_save_json,
    GAZE_PT_hand_over,
]
