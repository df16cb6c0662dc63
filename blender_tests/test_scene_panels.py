"""Panels in the scene: written, read back, replaced and cleared."""

import math

import bpy
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mathutils import Vector
from PIL import Image, ImageOps
from props import add, box, inventory, outcome, panel, read, room, save

from gaze_core.errors import BadInput
from gaze_placement_addon.scene.files.levels import open_level
from gaze_placement_addon.scene.panels.custom_properties import set_state
from gaze_placement_addon.scene.panels.hang import clear_panels, read_panels, write_panels

pytestmark = pytest.mark.usefixtures("scene")


def hang(*panels, **more):
    written = write_panels(bpy.context, outcome(*panels, **more))
    return [bpy.data.objects[each.id] for each in written.panels]


def test_an_object_fills_its_rectangle_and_reads_back_exactly():
    @settings(derandomize=True, max_examples=20, deadline=None, database=None)
    @given(
        st.floats(0, 7),
        st.floats(0.05, 8),
        st.floats(0.05, 8),
        st.sampled_from([1.0, 0.001, 0.3048]),
    )
    def check(turn, width, height, scale):
        wanted = panel(
            center=(12.3, -4.56, 1.5),
            normal=(math.cos(turn), math.sin(turn), 0),
            width=width,
            height=height,
        )
        (obj,) = hang(wanted, scale=scale)
        offsets = (
            np.array([obj.matrix_world @ vertex.co for vertex in obj.data.vertices]) * scale
            - wanted.center
        )
        local = (
            offsets @ np.array([(-math.sin(turn), math.cos(turn), 0), (0, 0, 1), wanted.normal]).T
        )
        assert local.min(axis=0) == pytest.approx((-width / 2, -height / 2, -0.027), abs=1e-4)
        assert local.max(axis=0) == pytest.approx((width / 2, height / 2, 0), abs=1e-4)
        (back,) = read_panels(bpy.context, scale)
        assert (back.center, back.normal, back.width, back.height) == (
            wanted.center,
            wanted.normal,
            width,
            height,
        )

    check()


def test_a_panel_is_read_where_the_user_left_it_even_when_hidden(tmp_path):
    (obj,) = hang(panel(title="Dawn"))
    obj.name, obj.location, obj.scale, obj.hide_viewport = "Mine", (1, 2, 3), (-2, 1, 0.5), True
    obj.rotation_euler = (0, 0, math.pi / 2)
    open_level(save(tmp_path / "level.blend"))
    (back,) = read_panels(bpy.context, 1.0)
    assert (*back.center, *back.normal, back.width, back.height) == pytest.approx(
        (1, 2, 3, 1, 0, 0, 2.4, 0.45), abs=1e-5
    )
    assert (back.name, back.group, back.title, back.brief_key) == ("Mine", "Panels", "Dawn", "key")


def test_panels_carry_their_forecast_and_are_not_part_of_the_level():
    room()
    (obj,) = hang(panel())
    assert (obj["gaze_s"], obj["gaze_reasons"], obj.users_collection[0].name) == (
        4.0,
        "large",
        "Gaze Panels",
    )
    assert read().part_names == ("Room",)
    assert read(as_seen=True).part_names == ("Panel", "Room")


def test_a_second_run_replaces_the_free_panels_and_keeps_the_others():
    _, pinned, forbidden = hang(panel("Free"), panel("Pinned"), panel("Forbidden"))
    set_state(pinned, "pinned"), set_state(forbidden, "forbidden")
    pinned["note"] = "mine"
    hang(panel("Pinned", pinned=True, gaze_s=7.0), panel("New"))
    states = {each.name: each.state for each in read_panels(bpy.context, 1.0)}
    assert states == {"Forbidden": "forbidden", "New": "free", "Pinned": "pinned"}
    assert (pinned["note"], pinned["gaze_s"], forbidden.hide_render, len(bpy.data.meshes)) == (
        "mine",
        7.0,
        True,
        3,
    )


def test_clearing_removes_all_that_was_made():
    room()
    before = inventory()
    hang(panel("A"), panel("B"))
    assert (clear_panels(bpy.context), inventory()) == (2, before)


def test_the_users_objects_survive_whatever_they_are_called_or_parented_to():
    namesake = box("Panel")
    (obj,) = hang(panel())
    assert (namesake.name, obj.name) == ("Panel", "Panel.001")
    label = add("Label", at=(1, 0, 0), into=obj.users_collection[0])
    label.parent = obj
    clear_panels(bpy.context)
    assert sorted(bpy.context.scene.objects.keys()) == ["Label", "Panel"]
    assert tuple(label.matrix_world.translation) == pytest.approx((4, 4.97, 1.5))


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_users_image_keeps_its_aspect_and_stands_upright(tmp_path, orientation):
    stored = Image.fromarray(np.random.default_rng(0).integers(0, 255, (2, 6), np.uint8))
    exif = Image.Exif()
    exif[0x0112] = orientation
    stored.save(tmp_path / "bild ö.png", exif=exif)
    with Image.open(tmp_path / "bild ö.png") as image:
        upright = np.array(ImageOps.exif_transpose(image))
    (obj,) = hang(panel(image=str(tmp_path / "bild ö.png")))
    face = obj.data.polygons[0]
    corners = [obj.data.vertices[index].co for index in face.vertices]
    span = Vector(np.ptp(corners, axis=0))
    assert span.x / span.z == pytest.approx(upright.shape[1] / upright.shape[0], rel=1e-5)
    for corner, loop in zip(corners, face.loop_indices, strict=True):
        u, v = obj.data.uv_layers[0].uv[loop].vector
        assert (
            np.array(stored)[-int(v == 0), -int(u == 1)]
            == upright[-int(corner.z < 0), -int(corner.x > 0)]
        )


def test_a_bad_image_is_refused_before_anything_changes(tmp_path):
    hang(panel())
    before = inventory()
    (tmp_path / "broken.jpg").write_text("not a picture")
    with pytest.raises(BadInput, match=r"broken\.jpg"):
        hang(panel("Other", image=str(tmp_path / "broken.jpg")))
    assert inventory() == before


def test_a_panel_from_a_newer_version_is_refused():
    hang(panel())[0]["gaze_panel"] = 2
    with pytest.raises(BadInput, match="newer"):
        read_panels(bpy.context, 1.0)


def test_a_panel_that_stays_keeps_its_object_and_shares_its_materials():
    def row(*places, **more):
        return [panel(f"Panel {x}", center=(x, 0, 1.5), look=0, **more) for x in places]

    stays, goes = (obj.session_uid for obj in hang(*row(0, 2)))
    materials = sorted(bpy.data.materials.keys())
    first, second = hang(*row(0, 4, gaze_s=7.0))
    assert first.session_uid == stays
    assert goes not in {obj.session_uid for obj in bpy.data.objects}
    assert first["gaze_s"] == second["gaze_s"] == 7.0
    assert sorted(bpy.data.materials.keys()) == materials
    assert {each.state for each in read_panels(bpy.context, 1.0)} == {"free"}

    (wider,) = hang(*row(0, width=3.0))
    assert wider.dimensions.x == pytest.approx(3.0)
