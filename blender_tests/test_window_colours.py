"""All that we draw shows in the colours that it was given, on the real window's screen."""

import numpy as np
import props
import pytest
from PIL import Image
from sidebar_scene import build_rooms
from test_window import pytestmark  # noqa: F401
from window import open_window

from gaze_core.drawing.colours import heat

SWATCHES = [(16, 16, 16), (128, 128, 128), (230, 230, 230), (200, 40, 90), (30, 160, 220)]
ROUNDING = 2  # of 255: a colour passes through linear light and back
SET_UP = """
from pathlib import Path
from gaze_core.vision.picture_files import read_picture
from gaze_placement_addon.ui.layout import widgets
from gaze_placement_addon.ui.sidebar import fovea
from gaze_placement_addon.ui.viewport import fovea_screen, overlay
def in_view():
    window, main = bpy.context.window_manager.windows[0], view().regions[-1]
    return bpy.context.temp_override(window=window, area=view(), region=main)
"""
THUMBNAIL = """
class GAZE_PT_swatches(bpy.types.Panel):
    bl_space_type, bl_region_type, bl_category, bl_label = "VIEW_3D", "UI", "Swatches", "Swatches"
    def draw(self, context):
        widgets.draw_picture(self.layout, swatches)
bpy.utils.register_class(GAZE_PT_swatches)
"""
FROM_ABOVE = """
bpy.data.objects["Roof"].hide_set(True)
with in_view():
    bpy.ops.gaze_placement.place()
bpy.context.scene.gaze_placement.overlay.show = True
view().spaces.active.show_region_ui = False
eye = view().spaces.active.region_3d
eye.view_location, eye.view_distance, eye.view_rotation = (6, 2, 0), 13, (0.985, 0.174, 0, 0)
"""
OPAQUE = """
for name, (kind, colour) in overlay._LOOKS.items():
    overlay._LOOKS[name] = kind, (*colour[:3], 1.0)
session.current().layers.batches.clear()
view().tag_redraw()
"""


@pytest.fixture(scope="module")
def window(tmp_path_factory):
    folder = tmp_path_factory.mktemp("colours")
    stripes = np.array([SWATCHES], np.uint8).repeat(180, axis=0).repeat(64, axis=1)
    Image.fromarray(stripes).save(folder / "swatches.png")
    build_rooms()
    with open_window(props.save(folder / "level.blend"), folder) as window:
        window.open_sidebar()
        window.do(f"{SET_UP}swatches = Path({str(folder / 'swatches.png')!r})")
        yield window
        assert "Traceback" not in window.log.read_text()


def near(pixels, colour):
    """Blender shows all overlays with a gamma of 2.2 for sRGB's curve, which lifts dark tones."""
    given = np.divide(colour, 255)
    linear = np.where(given <= 0.04045, given / 12.92, ((given + 0.055) / 1.055) ** 2.4)
    low, high = np.sort([given, linear ** (1 / 2.2)], axis=0) * 255
    return ((pixels >= low - ROUNDING) & (pixels <= high + ROUNDING)).all(axis=-1)


@pytest.mark.parametrize("field_of_view", [None, 90])
def test_a_picture_over_the_viewport(window, field_of_view):
    screen = f"fovea_screen.ImageOverlay(read_picture(swatches), {field_of_view})"
    window.point_at_level()
    window.do(f"with in_view(): fovea._watch(bpy.context, {screen})")
    try:
        window.wait_for("fovea._showing and fovea._showing[0]._texture")
        window.do("corner, zoom = fovea._showing[0]._placing(view())")
        corner, zoom = window.ask("corner.tolist(), zoom")
        shown = []
        for index in range(len(SWATCHES)):
            x, y = (corner + np.array([64 * index + 32, 90]) * zoom).astype(int)
            if field_of_view:  # sharp only under the pointer, which must not hide the pixel
                window.point(x, y + 16)
            window.settle()
            shown.append(window.pixels()[y, x])
        window.screenshot("swatches")
        assert near(np.array(shown), SWATCHES).all(), shown
    finally:
        window.press("Escape")


def test_a_picture_in_the_sidebar(window):
    window.do(THUMBNAIL)
    window.do("sidebar().tag_redraw()")
    window.do("sidebar().active_panel_category = 'Swatches'; sidebar().tag_redraw()")
    window.screenshot("thumbnail")
    left, width = window.ask("sidebar().x, sidebar().width")
    sidebar = window.pixels()[:, left : left + width]
    assert min(near(sidebar, colour).sum() for colour in SWATCHES) > 3000


def test_the_overlay_and_its_legend(window):
    window.do(FROM_ABOVE)
    window.wait_for("len(session.current().layers.batches) == 3")
    window.screenshot("overlay-from-above")
    window.do(OPAQUE)
    window.wait_for("len(session.current().layers.batches) == 3")
    window.settle()
    split = window.ask("view().y") + 100
    legend, level = np.split(window.pixels(), [split])
    for colour in heat(np.linspace(0.05, 0.95, 10)) * 255:
        assert near(legend, colour).any(), colour
    for name, least in (("floor", 10_000), ("routes", 50)):
        colour = np.multiply(window.ask(f"overlay._LOOKS['{name}'][1][:3]"), 255)
        assert near(level, colour).sum() > least, name
    scale = heat(np.linspace(0.2, 1, 200)) * 255
    assert np.any([near(level, colour) for colour in scale], axis=0).sum() > 2000


@pytest.mark.parametrize("metric", ["impressions", "reach"])
def test_the_heat_of_another_metric_arrives_by_itself(window, metric):
    window.do(FROM_ABOVE + "view().spaces.active.show_region_ui = True")
    window.do("sidebar().active_panel_category = 'Gaze'; sidebar().tag_redraw()")
    window.do(f"bpy.context.scene.gaze_placement.overlay.metric = {metric!r}")
    window.do("view().tag_redraw()")  # as a click in the menu does
    window.wait_for(f"('heat', 0, {metric!r}, False) in session.current().layers.batches")
    window.wait_for("not bpy.app.timers.is_registered(overlay._count_on)")
    window.screenshot(f"overlay-{metric}")
    level = window.pixels()[window.ask("view().y") + 100 :, : window.ask("sidebar().x")]
    assert (level[..., 1].astype(int) - level[..., 2] > 40).sum() > 500  # only the heat is so green
