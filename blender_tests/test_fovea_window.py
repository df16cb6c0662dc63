"""The fovea follows a real mouse in the real window."""

import numpy as np
import props
import pytest
from test_visual_search import rooms_with_a_sign
from test_window import pytestmark  # noqa: F401
from window import open_window

SET_UP = """
from gaze_placement_addon.ui.properties import visual_search
from gaze_placement_addon.ui.sidebar import fovea
question, output = bpy.context.scene.gaze_search, bpy.context.scene.gaze_placement.brief.output
output.width, output.samples, question.settings.searches = 64, 1, 200
question.target, question.source, question.camera = bpy.data.objects["Sign"], "CAMERA", bpy.data.objects["Near"]
def press(name, **options):
    with bpy.context.temp_override(window=bpy.context.window_manager.windows[0], area=view(), region=sidebar()):
        getattr(bpy.ops.gaze_placement, name)("INVOKE_DEFAULT", **options)
"""
SCREEN = "fovea._showing[0]"


def test_the_fovea_follows_the_mouse_and_a_search_plays(tmp_path):
    rooms_with_a_sign()
    with open_window(props.save(tmp_path / "level.blend"), tmp_path) as window:
        window.open_sidebar()
        window.do(SET_UP)
        window.do("press('foveate')")
        window.wait_for("fovea._showing")
        left, bottom, zoom = window.ask(
            f"(*{SCREEN}._placing(view())[0].tolist(), {SCREEN}._placing(view())[1])"
        )
        for x, y in ((200, 100), (800, 400)):
            window.point(*np.add((left, bottom), np.multiply((x, 540 - y), zoom)))
            assert window.ask(f"{SCREEN}._fixation") == pytest.approx([x, y], abs=5)
        window.send("click", 4)
        window.wait_for(f"{SCREEN}._fovea > 2.3")
        window.screenshot("fovea")
        window.press("Escape")
        window.wait_for("not fovea._showing")

        window.do("press('search')")
        window.wait_for("visual_search.last_result()")
        for kind in ("scanpath", "foveated"):
            window.do(f"press('show_view', kind='{kind}')")
            window.wait_for(f"{SCREEN}._texture is not None")
            window.screenshot(f"search-{kind}")
            window.press("Escape")
            window.wait_for("not fovea._showing")

        window.do(
            "question.source, question.target = 'VIEWPORT', bpy.data.objects['Roof']; press('search')"
        )
        window.wait_for("visual_search.last_result().findings.views[0].view.name == 'Viewport'")
        assert window.ask("visual_search.last_result().findings.views[0].answer is not None")
        assert "Traceback" not in window.log.read_text()
