"""Follow the manual's walk-throughs in the real window, and take its screenshots.

Being slow, it runs only by name; docs/install.md has the command.
"""

import os
import random
from collections.abc import Iterator
from pathlib import Path

import bpy
import props
import pytest
from PIL import Image
from sidebar_scene import build_rooms
from test_window import pytestmark  # noqa: F401
from window import Window, open_window

from benchmarks.pictures import Point, save_small, side_by_side

WIDTH, HEIGHT = 1200, 800
SET_UP = """
from mathutils import Vector
from bpy_extras.view3d_utils import location_3d_to_region_2d
from gaze_placement_addon import ui
space = view().spaces.active
space.show_gizmo = space.show_region_toolbar = space.overlay.show_text = False
space.overlay.show_cursor = space.overlay.show_extras = space.overlay.show_floor = False
space.overlay.show_axis_x = space.overlay.show_axis_y = False
bpy.context.preferences.view.show_tooltips = False
bpy.context.preferences.system.viewport_aa = "FXAA"
bpy.context.preferences.system.use_region_overlap = False
def settings(): return bpy.context.scene.gaze_placement
def in_sidebar():
    window = bpy.context.window_manager.windows[0]
    return bpy.context.temp_override(window=window, area=view(), region=sidebar())
def press(operator, **options):
    with in_sidebar():
        state = getattr(bpy.ops.gaze_placement, operator)(**options)
    assert state == {"FINISHED"}, state
def click_row(name=""):
    with in_sidebar():
        settings().results.active_row = settings().results.rows.find(name) if name else 0
def active(): return bpy.context.view_layer.objects.active
def on_screen(point):
    region = view().regions[-1]
    at = location_3d_to_region_2d(region, space.region_3d, point)
    return region.x + at.x, region.y + at.y
sections = [cls for cls in ui._classes() if getattr(cls, "bl_category", "") == "Gaze"]
shown = list(sections)
def unfold(*labels):
    # No call opens a section, so they are registered again: these open, and dragged to the top.
    for cls in reversed(shown):
        bpy.utils.unregister_class(cls)
    shown.clear()
    suffix = "_" + "_".join(str(i) for i, cls in enumerate(sections) if cls.bl_label in labels)
    for cls in sections:
        is_open = cls.bl_label in labels
        facts = {"bl_options": set() if is_open else {"DEFAULT_CLOSED"}}
        facts["bl_order"] = getattr(cls, "bl_order", 0) + 100 * (not is_open)
        if parent := getattr(cls, "bl_parent_id", ""):
            facts["bl_parent_id"] = parent + suffix
        shown.append(type(cls.__name__ + suffix, (cls,), facts))
        bpy.utils.register_class(shown[-1])
    view().tag_redraw()
"""
TOP = "Gaze Placement"


@pytest.fixture
def window(tmp_path: Path) -> Iterator[Window]:
    """Two plain rooms in centimetres, with no unit scale."""
    build_rooms(0.01)
    bpy.context.scene.unit_settings.scale_length = 1
    with open_window(props.save(tmp_path / "level.blend"), tmp_path, WIDTH, HEIGHT) as window:
        window.open_sidebar()
        window.do(SET_UP)
        rest_pointer(window)
        yield window
        assert "Traceback" not in window.log.read_text()


def seen(
    window: Window, part: str = "view()", height: int = HEIGHT, beyond: int = 0
) -> Image.Image:
    """The viewport or its sidebar below the headers, down to that height, and `beyond` its right."""
    window.do("view().tag_redraw()")
    window.settle()
    left, right = window.ask(f"{part}.x, {part}.x + {part}.width + {beyond}")
    bottom, top = window.ask("sidebar().y, sidebar().y + sidebar().height")
    return Image.fromarray(window.pixels()[max(bottom, top - height) : top, left:right][::-1])


def keep(picture: Image.Image, name: str) -> None:
    save_small(picture, Path(os.environ["GAZE_SCREENSHOTS"], name))


def rest_pointer(window: Window) -> None:
    window.point(WIDTH - 20, 20)


def look(window: Window, eye: Point, target: Point, lens_mm: float = 30) -> None:
    window.do(
        f"ui.view3d.look(bpy.context, Vector({eye}), Vector({target})); space.lens = {lens_mm}"
    )


def save_report(window: Window, folder: Path) -> str:
    window.do(f"press('save_report', filepath='{folder}/report.html')")
    return (folder / "report.html").read_text("utf-8")


def test_gallery(window: Window, tmp_path: Path) -> None:
    window.do("press('add_sample', name='museum')")
    window.do(f"press('save_sample_list', directory='{tmp_path}'); press('add_group')")
    window.do("settings().brief.groups[0].works = '//works/works.csv'")
    window.do("unfold('Groups and Goals', \"Curator's List\")")
    goal = seen(window, "sidebar()")
    window.do("press('place'); click_row()")
    assert len(window.ask("panels()")) == 40
    window.do("unfold('Results')")
    results = seen(window, "sidebar()")
    keep(seen(window), "gallery.jpg")
    window.do(f"unfold('{TOP}')")
    keep(side_by_side(seen(window, "sidebar()"), goal, results), "sidebar.jpg")

    window.do("press('keep_alternative', name='As listed'); click_row('Evening'); space.lens = 30")
    window.do("start = active().matrix_world.copy()")
    window.point(*window.ask("on_screen(start.translation)"))
    window.press("g")
    window.point(*window.ask("on_screen(start @ Vector((0.9, 0, 0.2)))"))
    keep(seen(window), "live.jpg")
    window.send("click", 1)
    window.wait_for("ui.runtime.dragging.views_of_drag() is None")
    rest_pointer(window)
    moved = window.ask("active().name, active().location[:]")
    assert moved[1] != window.ask("start.translation[:]")
    window.do("press('place')")
    assert window.ask(f"bpy.data.objects['{moved[0]}'].location[:]") == pytest.approx(moved[1])
    assert "Hanging sheet" in save_report(window, tmp_path)

    window.do("press('compare', name='As listed'); unfold('Compare')")
    keep(seen(window), "compare.jpg")


def test_overlay_and_training(window: Window, tmp_path: Path) -> None:
    window.do("press('add_sample', name='museum'); press('place')")
    window.do("settings().overlay.show, settings().overlay.storey = True, 1")
    window.do("""
for obj in bpy.context.scene.objects:
    lowest = min((obj.matrix_world @ Vector(corner)).z for corner in obj.bound_box)
    obj.hide_set(lowest > 3.5)
""")
    look(window, (0, 0, 30), (7.6, 0, 0), 66)
    keep(seen(window), "overlay.jpg")

    # A made-up playtest, whose visitors look half as long upstairs.
    hung = window.ask(
        "[(o.name, o['gaze_s'], o.location.z) for o in map(bpy.data.objects.get, panels())]"
    )
    chance = random.Random(0)
    means = {name: gaze / (1 + (z > 4)) * chance.lognormvariate(0, 0.3) for name, gaze, z in hung}
    rows = [
        f"{i},{name},{chance.expovariate(1 / means[name])}" for i in range(30) for name in means
    ]
    (tmp_path / "dwell.csv").write_text("\n".join(["visitor,panel,dwell_s", *rows]))
    window.do("bpy.context.scene.gaze_training.log = '//dwell.csv'")
    window.do(f"press('train', filepath='{tmp_path}/ours.npz'); unfold('Training')")
    keep(seen(window, "sidebar()", 385), "training.jpg")


def test_ads(window: Window, tmp_path: Path) -> None:
    window.do("press('add_sample', name='town'); press('add_group')")
    window.do("group = settings().brief.groups[0]; group.use_count, group.count = True, 12")
    window.do("press('place'); click_row(); press('view_as_visitor'); unfold('Results')")
    window.do(
        "space.shading.background_type = 'VIEWPORT'; space.shading.background_color = 0.3, 0.4, 0.6"
    )
    keep(seen(window), "ads.jpg")
    window.do("press('set_state', state='forbidden'); press('place')")
    assert len(window.ask("panels()")) == 12 + 1  # the forbidden one stays as an outline
    window.do(f"press('export_glb', filepath='{tmp_path}/ads.glb')")
    window.do(f"press('export_inventory', filepath='{tmp_path}/ads.csv')")
    assert len((tmp_path / "ads.csv").read_text("utf-8").splitlines()) == 1 + 12


def test_signs(window: Window, tmp_path: Path) -> None:
    direct = "ui.properties.results.outcome_of(bpy.context.scene).wayfinding.direct"
    window.do("press('add_sample', name='station')")
    window.do("for to in 'Exit*', 'Platform*': settings().brief.signs.to.add().value = to")
    window.do("press('place_signs'); settings().overlay.ways = True; click_row(); unfold('Signs')")
    assert (before := window.ask(direct)) >= 0.9
    keep(seen(window), "arrows.jpg")
    wrong = "left" if window.ask("active()['gaze_points']") == "right" else "right"
    window.do(f"press('set_arrow', points='{wrong}', line=1); press('score_signs')")
    assert window.ask(direct) < before
    assert "Exit North" in save_report(window, tmp_path)


def test_search(window: Window) -> None:
    window.do("press('add_sample', name='station'); question = bpy.context.scene.gaze_search")
    window.do("question.target, question.source = bpy.data.objects['Sign Exit'], 'CAMERA'")
    window.do("press('search'); unfold('Visual Search', 'Fovea'); press('foveate')")
    window.point(
        *window.ask(
            "on_screen(question.target.matrix_world @ Vector(question.target.bound_box[0]))"
        )
    )
    keep(seen(window), "search-sidebar.jpg")


def test_scale(window: Window) -> None:
    with pytest.raises(AssertionError, match=r"Scale 0\.01"):
        window.do("press('place')")
    window.do("press('show_figure')")
    window.point(
        *window.ask("sidebar().x + sidebar().width * 0.7, sidebar().y + sidebar().height - 205")
    )
    window.send("click", 1)
    keep(seen(window, height=520, beyond=50), "scale.jpg")
