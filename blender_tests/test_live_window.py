"""Dragging a panel with the real mouse, and a sidebar that keeps still meanwhile."""

import shutil

import bpy
import numpy as np
import pytest
from sidebar_scene import ask_for, build_rooms, enabled
from window import open_window

pytestmark = pytest.mark.skipif(
    not (bpy.app.binary_path and shutil.which("Xvfb") and shutil.which("xdotool")),
    reason="needs the Blender program, Xvfb and xdotool: run .ci/real-blender",
)

SCORE_BUTTON_PX = 107  # below the top of the sidebar
SET_UP = """
from mathutils import Vector
from bpy_extras.view3d_utils import location_3d_to_region_2d
from gaze_core.progress import Progress
from gaze_placement_addon import ui
from gaze_placement_addon.ui.runtime import dragging, staleness
from gaze_placement_addon.ui.viewport import live
def panel(): return bpy.data.objects[panels()[0]]
def pose(): return [*panel().matrix_world.translation, *-panel().matrix_world.col[1].xyz]
def said(): return [text for label in live.labels(bpy.context) for text, _ in label.lines]
def on_screen(*point):
    region = view().regions[-1]
    at = location_3d_to_region_2d(region, view().spaces.active.region_3d, point)
    return region.x + at.x, region.y + at.y
ui.view3d.look(bpy.context, Vector((3, 4.6, 1.6)), Vector((2.6, 0, 1.5)))
view().spaces.active.lens, view().spaces.active.shading.color_type = 28, "TEXTURE"
bpy.context.view_layer.objects.active = panel()
panel().select_set(True)
bpy.ops.ed.undo_push()
"""
# The rows of every section, whatever they say. Blender draws no closed section.
ROWS = """
sections = [cls for cls in ui._classes() if getattr(cls, "bl_category", "") == "Gaze"]
def bare(item): return [bare(each) for each in item["items"]] if "items" in item else 0
class GAZE_PT_all(bpy.types.Panel):
    bl_space_type, bl_region_type, bl_category, bl_label = "VIEW_3D", "UI", "Gaze", "All"
    bl_order = 100
    def draw(self, context):
        for cls in sections:
            if not hasattr(cls, "poll") or cls.poll(context):
                section = type("Section", (), {"layout": self.layout.column()})
                cls.draw(section, context)
                rows[cls.__name__] = bare(section.layout.introspect()[0])
                words[cls.__name__] = str(section.layout.introspect())
rows, words = {}, {}
bpy.utils.register_class(GAZE_PT_all)
"""


def test_drag_esc_drop_undo_while_the_sidebar_keeps_still(tmp_path):
    with enabled():
        build_rooms()
        ask_for(4)
        bpy.ops.gaze_placement.place()
        first, second = sorted(
            (obj for obj in bpy.data.objects if "gaze_panel" in obj), key=lambda obj: obj.name
        )[:2]
        for obj, x in (first, 4.5), (second, 1.5):
            obj.location, obj.rotation_euler = (x, 0.03, 1.5), (0, 0, np.pi)
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "level.blend"))
    with open_window(tmp_path / "level.blend", tmp_path) as window:

        def edges():
            """Where one section ends and the next begins, in the sidebar's left margin."""
            x, y, height = window.ask("sidebar().x, sidebar().y, sidebar().height")
            margin = window.pixels()[y : y + height, x + 10].astype(int)
            return np.flatnonzero(np.abs(margin - margin[-40]).max(axis=1) < 3).tolist()

        def rows():
            window.do("rows.clear(); sidebar().tag_redraw()")
            window.wait_for("rows")
            return window.ask("rows")

        def grab(*to):
            window.point(*window.ask("on_screen(*pose()[:3])"))
            window.press("g")
            window.point(*window.ask(f"on_screen{to}"))

        window.open_sidebar()
        window.do(SET_UP)
        window.wait_for("staleness.notice(bpy.context)")
        window.screenshot("live-stale")
        while_stale = edges()
        window.point_at_sidebar(SCORE_BUTTON_PX)
        window.send("click", 1)
        window.wait_for("dragging.follower_of(bpy.context.scene)")
        window.settle()
        assert edges() == while_stale and len(while_stale) > 100
        start = window.ask("pose()")

        grab(2.7, 0.03, 1.6)
        assert window.ask("pose()") == pytest.approx([2.7, 0.03, 1.6, 0, 1, 0], abs=0.1)
        assert window.ask("pose()[1]") == pytest.approx(0.03, abs=1e-4)
        assert sum("(-" in text for text in window.ask("said()")) >= 2
        window.screenshot("live-drag")
        window.point(*window.ask("on_screen(5.87, 1.2, 1.5)"))
        assert window.ask("pose()") == pytest.approx([5.87, 1.2, 1.5, -1, 0, 0], abs=0.15)
        window.screenshot("live-turned")
        window.press("Escape")
        assert window.ask("pose()") == start
        window.wait_for("not staleness.notice(bpy.context)")

        grab(2.7, 0.03, 1.6)
        x, y = map(round, window.ask("on_screen(5.87, 1.2, 1.5)"))
        window.send("mousemove", x, 700 - y, "click", 1)  # in one go, as a quick hand does
        window.wait_for("pose()[3] < -0.99 and dragging.views_of_drag() is None")
        dropped = window.ask("pose()")
        window.press("ctrl+z")
        assert window.ask("pose()") == start
        window.press("ctrl+shift+z")
        assert window.ask("pose()") == pytest.approx(dropped, abs=1e-4)

        window.do(ROWS)
        window.wait_for("staleness.notice(bpy.context)")
        while_stale = rows()
        assert "Panels have" in window.ask("words['GAZE_PT_main']")
        window.do("bpy.ops.ed.undo()")
        window.wait_for("not staleness.notice(bpy.context)")
        assert rows() == while_stale
        window.do("session.current().progress = Progress('A stage with a long name ' * 5, 0.5)")
        assert rows() == while_stale
        window.do("session.current().progress = None; bpy.ops.gaze_placement.clear()")
        assert rows()["GAZE_PT_main"] == while_stale["GAZE_PT_main"]
        assert "Traceback" not in window.log.read_text()
