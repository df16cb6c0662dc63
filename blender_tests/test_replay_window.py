"""A visit plays in the real window, and leaves no trace."""

import numpy as np
import props
import pytest
from sidebar_scene import build_rooms
from test_window import DATA, pytestmark  # noqa: F401
from window import open_window

SET_UP = """
from bpy_extras import view3d_utils
from mathutils import Vector
import sidebar_scene
from gaze_placement_addon.ui.sidebar import replay
sidebar_scene.ask_for(4)
bpy.ops.gaze_placement.place()
def space():
    return view().spaces.active
def region():
    return next(region for region in view().regions if region.type == "WINDOW")
def play(speed):
    bpy.context.window_manager.gaze_replay.speed = speed
    with bpy.context.temp_override(window=bpy.context.window_manager.windows[0], area=view(), region=sidebar()):
        bpy.ops.gaze_placement.replay("INVOKE_DEFAULT")
def viewing():
    own = space().region_3d
    return [own.view_perspective, *own.view_rotation, *own.view_location, own.view_distance,
            space().lens, space().clip_start, space().clip_end, space().lock_object and space().lock_object.name]
def under(at):
    eye = view3d_utils.region_2d_to_origin_3d(region(), space().region_3d, at)
    ray = view3d_utils.region_2d_to_vector_3d(region(), space().region_3d, at)
    return bpy.context.scene.ray_cast(bpy.context.evaluated_depsgraph_get(), eye, ray)[4].name
space().lock_object, space().region_3d.view_perspective = bpy.data.objects["Roof"], "ORTHO"
"""
TO_A_PANEL = """
screen = replay._playing[0]
looks = screen.replay.fixations
row = next(row for row in range(6, len(looks.target)) if looks.target[row] >= 0)
screen.show(screen.replay.middle_s[row])
"""
SCENE = f"{DATA}, [list(map(list, obj.matrix_world)) for obj in bpy.data.objects]"


def test_a_visit_plays_through_the_visitors_eyes_and_the_view_comes_back(tmp_path):
    build_rooms(unit=0.01)
    level = props.save(tmp_path / "level.blend")
    with open_window(level, tmp_path) as window:
        window.open_sidebar()
        window.do(f"import sys; sys.path.append({str(props.__file__).rpartition('/')[0]!r})")
        window.do(SET_UP)
        view, scene = pytest.approx(window.ask("viewing()"), abs=1e-6), window.ask(SCENE)

        window.do("play(0.05)")
        window.wait_for("replay._playing and replay._playing[0].time_s > 0")
        window.press("space")
        window.do(TO_A_PANEL)
        window.settle()
        window.screenshot("replay")
        corner = np.array(window.ask("region().x, region().y"))
        width, height = window.ask("sidebar().x - region().x, region().height - 160")
        pixels = window.pixels()[corner[1] :, corner[0] :][:height, :width].astype(int)
        ringed = np.argwhere((pixels[..., 0] > 250) & (pixels[..., 0] - pixels[..., 2] > 150))
        ring = [at for at in ringed[::4] if (np.abs(ringed - at).max(axis=1) < 42).sum() > 200]
        middle = np.mean(ring, axis=0)[::-1].tolist()
        assert window.ask(f"under({middle})") == window.ask("screen.replay.name(looks.target[row])")
        window.press("Delete")
        window.press("Escape")
        window.wait_for("not replay._playing")
        assert window.ask("viewing()") == view and window.ask(SCENE) == scene

        window.do("play(0.05)")
        window.wait_for("replay._playing")
        window.do("bpy.context.window_manager.gaze_replay.speed = 100")
        window.wait_for("not replay._playing")
        assert window.ask("viewing()") == view and window.ask(SCENE) == scene

        saved = str(tmp_path / "saved.blend")
        for change in (
            f"save_as_mainfile(filepath={saved!r})",
            f"open_mainfile(filepath={saved!r}, load_ui=True)",
            f"open_mainfile(filepath={saved!r}, load_ui=False)",
        ):
            window.do("play(0.05)")
            window.wait_for("replay._playing and replay._playing[0].time_s > 0")
            window.do(f"bpy.ops.wm.{change}")
            window.wait_for("not replay._playing")
            window.wait_for("not bpy.context.window_manager.windows[0].modal_operators")
            assert window.ask("viewing()[:-1]") == pytest.approx(view.expected[:-1], abs=1e-6)
        assert "Traceback" not in window.log.read_text()
