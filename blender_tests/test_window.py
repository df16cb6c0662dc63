"""The real window, with real keys and clicks."""

import shutil

import bpy
import pytest
from props import box
from sidebar_scene import build_rooms
from window import open_window

pytestmark = pytest.mark.skipif(
    not (bpy.app.binary_path and shutil.which("Xvfb") and shutil.which("xdotool")),
    reason="needs the Blender program, Xvfb and xdotool: run .ci/real-blender",
)

PLACE_BUTTON_PX = 52  # below the top of the sidebar
RUNNING = "session.current().running"
DATA = "[sorted(getattr(bpy.data, kind).keys()) for kind in ('objects', 'meshes', 'materials', 'images', 'scenes')]"
STATE = f"{DATA}, bpy.context.scene.gaze_placement.results.key"
# The level is small, so the work is held after the pipeline's last step, for Esc to find it running on any machine.
HOLD = """
from gaze_core.progress import Progress
def held(*arguments, place=session.current().pipeline.place, **options):
    outcome = yield from place(*arguments, **options)
    while hold:
        yield Progress("Held")
    return outcome
hold, session.current().pipeline.place = True, held
"""
# Blender only prints an error in a panel's drawing, and draws no closed panel.
OPEN_ALL = """
from gaze_placement_addon import ui
sections = [cls for cls in ui._classes() if getattr(cls, "bl_category", "") == "Gaze"]
class GAZE_PT_all(bpy.types.Panel):
    bl_space_type, bl_region_type, bl_category, bl_label = "VIEW_3D", "UI", "Gaze", "All"
    def draw(self, context):
        for cls in sections:
            if not hasattr(cls, "poll") or cls.poll(context):
                cls.draw(self, context)
                drawn.add(cls.__name__)
drawn = set()
bpy.utils.register_class(GAZE_PT_all)
bpy.context.scene.gaze_placement.overlay.show = True
bpy.context.scene.gaze_placement.results.active_row = 0
"""
SIGNS = """
from gaze_placement_addon.ui.viewport import ways
signs = bpy.context.scene.gaze_placement.brief.signs
signs.origins.add().value, signs.to.add().value = "West", "East"
with bpy.context.temp_override(window=bpy.context.window_manager.windows[0], area=view()):
    bpy.ops.gaze_placement.place_signs("INVOKE_DEFAULT", True)
"""
COMPARE = """
from gaze_placement_addon.ui.viewport import ghosts
bpy.ops.gaze_placement.keep_alternative(name="First")
bpy.context.scene.gaze_placement.results.rows[0].object.location.z += 0.3
bpy.ops.gaze_placement.compare(name="First")
"""
UNDRAWN = "[cls.__name__ for cls in sections if cls.__name__ not in drawn]"


def click_place(window):
    window.point_at_sidebar(PLACE_BUTTON_PX)
    window.send("click", 1)


def test_place_esc_place_undo_redo_reload(tmp_path):
    build_rooms()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "level.blend"))
    with open_window(tmp_path / "level.blend", tmp_path) as window:
        window.open_sidebar()
        bare = window.ask(STATE)
        window.screenshot("sidebar")

        window.do(HOLD)
        click_place(window)
        window.wait_for("session.current().progress and session.current().progress.stage == 'Held'")
        window.screenshot("working")
        window.point_at_level()
        view = window.ask("view().spaces.active.region_3d.view_distance")
        window.send("click", 4)  # the wheel still zooms
        window.wait_for(f"view().spaces.active.region_3d.view_distance < {view}")
        window.press("a")  # but nothing can be selected or edited
        assert window.ask("len(bpy.context.view_layer.objects.selected)") == 0
        window.press("Escape")
        window.wait_for(f"not {RUNNING}")
        assert window.ask(STATE) == bare

        window.do("hold, first_read = False, session.current()._level[1]")
        click_place(window)
        window.wait_for("panels()")
        assert window.ask("session.current()._level[1] is first_read")
        hung = window.ask(STATE)
        window.screenshot("placed")

        window.point_at_level()
        window.press("ctrl+z")
        window.wait_for("not panels()")
        assert window.ask(STATE) == bare
        window.press("ctrl+shift+z")
        window.wait_for("panels()")
        assert window.ask(STATE) == hung

        window.do(OPEN_ALL)
        window.wait_for("drawn and len(session.current().layers.batches) == 3")
        assert window.ask(UNDRAWN) == ["GAZE_PT_impressions"]  # a museum sells no ads
        window.do("bpy.utils.unregister_class(GAZE_PT_all)")
        window.screenshot("overlay")

        window.press("ctrl+s")
        window.wait_for("not bpy.data.is_dirty")
        window.do("bpy.ops.wm.revert_mainfile()")
        assert window.ask("session.current().layers") is None
        assert window.ask(STATE) == hung
        window.wait_for("session.current().seen")
        assert window.ask(
            "session.current().seen[0] == bpy.context.scene.gaze_placement.results.level_key"
        )

        window.do(SIGNS)
        window.wait_for(f"ways._batches and not {RUNNING}")
        assert "Traceback" not in window.log.read_text()


def test_an_open_level_is_placed_and_shown(scene, tmp_path):
    box("Land", (-20, -30, -1), (100, 30, -0.1))
    box("Street", (0, -5, -0.1), (80, 5, 0))
    for x in 10, 45:
        box("House", (x, 5, -0.1), (x + 20, 15, 9))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "level.blend"))
    with open_window(tmp_path / "level.blend", tmp_path) as window:
        window.open_sidebar()
        window.do("visitors = bpy.context.scene.gaze_placement.brief.visitors")
        window.do("visitors.venue, visitors.simulated = 'street', 20")
        click_place(window)
        window.wait_for("panels()")
        window.do(OPEN_ALL)
        window.wait_for("drawn and session.current().layers.batches")
        assert window.ask(UNDRAWN) == []
        window.do(COMPARE)
        window.wait_for("ghosts._batches and bpy.context.window_manager.gaze_changes.rows")
        window.do("bpy.utils.unregister_class(GAZE_PT_all)")
        window.screenshot("outdoors")
        assert "Traceback" not in window.log.read_text()
