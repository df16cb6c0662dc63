"""Placing, steering and scoring through the operators, as a script or a button calls them."""

import csv
import json

import bpy
import numpy as np
import pytest
from mathutils import Vector
from PIL import Image
from sidebar_scene import add_box, ask_for, build_rooms, enabled, inventory, panels, select

from gaze_core.progress import finish
from gaze_placement_addon.cli import main
from gaze_placement_addon.ui.operators import place
from gaze_placement_addon.ui.properties.results import outcome_of, panel_of
from gaze_placement_addon.ui.properties.scene import brief_of
from gaze_placement_addon.ui.runtime import session, staleness
from gaze_placement_addon.ui.sidebar.previews import previews_of

ops = bpy.ops.gaze_placement


@pytest.fixture
def group():
    build_rooms()
    with enabled():
        yield ask_for(4)


@pytest.fixture
def placed(group):
    assert ops.place() == {"FINISHED"}
    return panels()


def outcome():
    return outcome_of(bpy.context.scene)


def change():
    return staleness.what_changed(bpy.context.scene, session.current().look_again(bpy.context))


def level():
    return finish(session.current().level(bpy.context))


def reload(path):
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    bpy.ops.wm.open_mainfile(filepath=str(path))


@pytest.mark.parametrize("unit", [1.0, 0.01])
def test_first_use_needs_no_set_up(unit):
    build_rooms(unit)
    with enabled():
        assert ops.place() == {"FINISHED"}
        assert {obj.location.x * unit > 6 for obj in panels()} == {True, False}
        assert all(obj.location.z * unit == pytest.approx(1.5) for obj in panels())
        assert change() == ""


def test_the_sidebar_and_the_command_line_agree(group, tmp_path):
    ops.save_brief(filepath=str(tmp_path / "brief.toml"))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "level.blend"))
    ops.place()
    ops.save_json(filepath=str(tmp_path / "sidebar.json"))
    flags = ["--brief", str(tmp_path / "brief.toml"), "--previews", "0", "--out", str(tmp_path)]
    assert main(["place", str(tmp_path / "level.blend"), *flags]) == 0
    ours, theirs = (
        json.loads((tmp_path / name).read_text()) for name in ("sidebar.json", "report.json")
    )
    assert (ours["panels"], ours["groups"]) == (theirs["panels"], theirs["groups"])


def test_a_new_goal_does_not_read_the_level_again(group, placed):
    first = level()
    group.count = 6
    select(placed[0])
    ops.set_state(state="pinned")
    placed[0].location.z += 0.1
    ops.place()
    assert len(panels()) == 6
    assert level() is first


def edit_mesh():
    bpy.data.meshes["North"].vertices[0].co.y -= 0.5


EDITS = {
    "move": lambda: setattr(bpy.data.objects["Partition"], "location", (1, 0, 0)),
    "hide": lambda: setattr(bpy.data.objects["Partition"], "hide_render", True),
    "mesh": edit_mesh,
    "modifier": lambda: bpy.data.objects["Partition"].modifiers.new("Array", "ARRAY"),
    "add": lambda: add_box("Pillar", (2, 2, 0), (3, 3, 3)),
    "delete": lambda: bpy.data.objects.remove(bpy.data.objects["Partition"]),
    "role": lambda: (select(bpy.data.objects["Partition"]), ops.set_role(role="glass")),
    "units": lambda: setattr(bpy.context.scene.unit_settings, "scale_length", 1.1),
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_level_is_noticed_and_read_again(placed, edit):
    before = level().shape_key
    EDITS[edit]()
    assert "level has changed" in change()
    assert level().shape_key != before


def shifting_nodes(obj):
    """A Geometry Nodes modifier, and a function that sets its input as a script does."""
    tree = bpy.data.node_groups.new("Shift", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Mesh", in_out=side, socket_type="NodeSocketGeometry")
    key = tree.interface.new_socket("Shift", socket_type="NodeSocketVector").identifier
    start, shift, end = map(
        tree.nodes.new, ("NodeGroupInput", "GeometryNodeTransform", "NodeGroupOutput")
    )
    tree.links.new(start.outputs["Mesh"], shift.inputs["Geometry"])
    tree.links.new(start.outputs["Shift"], shift.inputs["Translation"])
    tree.links.new(shift.outputs[0], end.inputs[0])
    modifier = obj.modifiers.new("Shift", "NODES")
    modifier.node_group = tree
    if hasattr(modifier, "properties"):
        return lambda: setattr(getattr(modifier.properties.inputs, key), "value", (0.5, 0, 0))
    return lambda: modifier[key].__setitem__(0, 0.5)


def test_edits_that_the_viewport_does_not_show_are_read_too(group):
    wall, roof = bpy.data.objects["Partition"], bpy.data.objects["Roof"]
    wall.hide_viewport = True
    key = [wall.shape_key_add(), wall.shape_key_add()][1]
    key.value = 1
    hidden = bpy.data.collections.new("Hidden")
    hidden.hide_render = True
    bpy.context.scene.collection.children.link(hidden)
    edits = (
        lambda: setattr(wall, "location", (1, 0, 0)),
        lambda: setattr(key.data[0], "co", (5.5, 0, 0)),
        shifting_nodes(wall),
        lambda: (hidden.objects.link(roof), bpy.context.scene.collection.objects.unlink(roof)),
    )
    ops.survey()
    for edit in edits:
        before = finish(session.current().level(bpy.context)).shape_key
        edit()
        ops.survey()
        assert finish(session.current().level(bpy.context)).shape_key != before


def test_placing_in_edit_mode_follows_the_edits(placed):
    select(bpy.data.objects["Partition"])
    bpy.ops.object.mode_set(mode="EDIT")
    ops.place()
    before = len(level().triangles)
    bpy.ops.mesh.primitive_cube_add(location=(3, 2.5, 1), size=1)
    ops.place()
    assert len(level().triangles) == before + 12
    bpy.ops.object.mode_set(mode="OBJECT")
    assert change() == ""


def test_what_does_not_affect_the_forecast_is_no_change(placed, tmp_path):
    partition = bpy.data.objects["Partition"]
    partition.location.x += 1
    assert change()
    partition.location.x -= 1
    select(partition)
    bpy.data.objects["Roof"].hide_set(True)
    placed[0].name = "Renamed"
    bpy.context.scene.gaze_placement.brief.output.samples = 2
    assert change() == ""
    reload(tmp_path / "level.blend")
    assert change() == ""
    bpy.context.scene.gaze_placement.brief.walls.margin = 0.3
    assert "Settings" in change()


def test_scoring_again_moves_nothing_and_follows_a_resize(placed):
    before = {panel.id: panel.gaze_s for panel in outcome().panels}
    ops.score()
    assert {panel.id: panel.gaze_s for panel in outcome().panels} == pytest.approx(before)
    placed[0].scale = (0.4, 1, 0.4)
    assert "Panels" in change()
    matrices = [obj.matrix_world.copy() for obj in placed]
    ops.score()
    assert placed[0]["gaze_s"] < before[placed[0].name]
    assert [obj.matrix_world for obj in panels()] == matrices
    assert change() == ""


def test_pins_and_bans_survive_renaming_and_reload(placed, tmp_path):
    for obj, state in zip(placed, ("pinned", "forbidden"), strict=False):
        select(obj)
        ops.set_state(state=state)
        obj.name = state
    kept, banned = placed[0].location.copy(), placed[1].location.copy()
    reload(tmp_path / "level.blend")
    assert panel_of(bpy.context.scene, bpy.data.objects["pinned"])[0].center == pytest.approx(
        kept[:]
    )
    bpy.context.scene.gaze_placement.brief.seed = 5
    ops.place()
    assert bpy.data.objects["pinned"].location == kept
    assert [panel.id for panel in outcome().panels if panel.pinned] == ["pinned"]
    assert len(outcome().panels) == 4
    assert min((Vector(panel.center) - banned).length for panel in outcome().panels) > 0.4


def test_clear_removes_only_what_was_placed(group):
    add_box("Panel_mine", (1, 1, 0), (1.5, 1.5, 0.5))
    before = inventory()
    ops.place()
    ops.clear()
    assert inventory() == before
    assert outcome() is None


def test_a_wall_that_was_joined_to_a_panel_is_never_removed(placed):
    select(placed[0], bpy.data.objects["Partition"])
    bpy.ops.object.join()
    ops.place()
    ops.clear()
    assert panels() == placed[:1]


def test_new_panels_show_though_the_old_ones_were_hidden(placed):
    bpy.context.view_layer.layer_collection.children["Gaze Panels"].exclude = True
    ops.place()
    assert sum(obj.visible_get() for obj in panels()) == 4


def test_selected_pictures_are_scored_and_left_alone(group, tmp_path):
    small, large = (
        add_box("Small", (1, 0, 1.3), (1.4, 0.04, 1.7)),
        add_box("Large", (3, 0, 1), (4.6, 0.04, 2)),
    )
    select(small, large)
    ops.score_selected()
    assert [row.object for row in bpy.context.scene.gaze_placement.results.rows] == [large, small]
    assert not large.keys()
    large.name = "Big"
    ops.score()
    ops.save_json(filepath=str(tmp_path / "report.json"))
    rows = json.loads((tmp_path / "report.json").read_text())["panels"]
    assert {row["id"]: row["mounting"]["backed"] for row in rows} == {"Big": 1, "Small": 1}
    ops.clear()
    assert {"Big", "Small"} < set(bpy.data.objects.keys())


def test_a_keep_out_role_keeps_a_room_bare(group):
    select(add_box("Box", (6, -1, -1), (13, 6, 4)))
    ops.set_role(role="keep_out")
    ops.place()
    assert max(obj.location.x for obj in panels()) < 6
    with pytest.raises(RuntimeError, match="select a curve"):
        ops.set_role(role="route")


def test_the_achievable_range_is_known_before_solving(group):
    ops.survey()
    assert not panels()
    state = session.current()
    low, high = state.ranges[place.ranges_key(brief_of(bpy.context.scene), state.seen)]["Panels"]
    group.use_target, group.target = True, (low + high) / 2
    assert place.ranges_key(brief_of(bpy.context.scene), state.seen) in state.ranges
    ops.place()
    assert outcome().met
    group.target = 2 * high
    assert ops.place() == {"FINISHED"}
    assert not outcome().met


def test_bad_input_is_a_report_and_the_old_panels_stay(group, placed):
    before = inventory()
    group.images = "/no/such/folder"
    with pytest.raises(RuntimeError, match="folder"):
        ops.place()
    assert inventory() == before


def test_a_level_in_the_wrong_units_names_the_setting_that_mends_it():
    build_rooms(unit=0.001)
    bpy.context.scene.unit_settings.scale_length = 1
    with enabled():
        ask_for(2)
        with pytest.raises(RuntimeError, match=r"Level and Roles > Scale 0\.001"):
            ops.place()
        settings = bpy.context.scene.gaze_placement.brief.level
        settings.use_scale, settings.scale = True, 0.001
        ops.place()
        assert [obj.location.z for obj in panels()] == pytest.approx([1500, 1500])


def test_the_scene_is_untouched_wherever_esc_could_land(group):
    before, steps = inventory(), 0
    for _ in place.placement(bpy.context):
        assert inventory() == before
        steps += 1
    assert steps > 5


def test_a_disabled_button_says_why(group):
    for operator, reason in (
        (ops.score, "Place some"),
        (ops.set_role, "Select"),
        (ops.save_report, "Place or score"),
    ):
        with pytest.raises(RuntimeError, match=reason):
            operator()


def test_the_list_selects_and_the_view_stands_where_a_visitor_does(placed):
    results = bpy.context.scene.gaze_placement.results
    results.active_row = 2
    assert bpy.context.view_layer.objects.selected[:] == [results.rows[2].object]
    area = next(area for area in bpy.data.screens["Layout"].areas if area.type == "VIEW_3D")
    with bpy.context.temp_override(window=bpy.context.window_manager.windows[0], area=area):
        ops.view_as_visitor()
    view = area.spaces.active.region_3d
    forward = view.view_rotation @ Vector((0, 0, -1))
    eye = view.view_location - forward * view.view_distance
    assert eye.z == pytest.approx(1.6, abs=0.01)
    assert (
        bpy.context.scene.ray_cast(bpy.context.evaluated_depsgraph_get(), eye, forward)[4]
        == results.rows[2].object
    )


def test_the_overlay_covers_the_floor_and_lies_on_the_walls(placed):
    layers = session.current().layers
    floor, routes, walls = (layers.shapes(name).corners for name in ("floor", "routes", "heat"))
    area = np.linalg.norm(
        np.cross(floor[:, 1] - floor[:, 0], floor[:, 2] - floor[:, 0]), axis=1
    ).sum()
    assert 0.75 * 60 < area <= 60
    assert len(routes) and np.abs(routes[..., 2]).max() < 0.1
    x, y = walls[:, [2, 5]].mean(axis=1)[:, :2].T  # the middle of each top edge
    to_wall = np.abs([x, x - 5.9, x - 6.1, x - 12, y, y - 3.4, y - 5]).min(axis=0)
    assert to_wall == pytest.approx(0.03, abs=0.005)


def test_previews_report_and_export(placed, tmp_path):
    output = bpy.context.scene.gaze_placement.brief.output
    output.previews, output.width, output.height, output.samples = 1, 48, 32, 1
    before = inventory()
    ops.render_previews()
    assert [Image.open(path).size for path in previews_of(bpy.context.scene)] == [(48, 32)]
    assert inventory() == before
    placed[0].name = "Sunflowers"
    ops.save_report(filepath=str(tmp_path / "report"))
    ops.export_glb(filepath=str(tmp_path / "panels"))
    ops.export_csv(filepath=str(tmp_path / "panels"), engine="unreal")
    assert "Sunflowers" in (tmp_path / "report.html").read_text("utf-8")
    assert b"Sunflowers" in (tmp_path / "panels.glb").read_bytes()
    heights = [
        float(row["z"])
        for row in csv.DictReader((tmp_path / "panels.csv").read_text().splitlines())
    ]
    assert heights == pytest.approx([150] * 4)
    placed[0].location.z += 0.2
    with pytest.raises(RuntimeError, match="score or place again"):
        ops.save_report(filepath=str(tmp_path / "report"))


def test_the_file_opens_intact_without_the_add_on(tmp_path):
    build_rooms()
    with enabled():
        ask_for(3)
        ops.place()
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "level.blend"))
        before = inventory()
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "level.blend"))
    assert inventory() == before
    assert all(obj["gaze_s"] > 0 for obj in panels())
    reload(tmp_path / "again.blend")
    with enabled():
        assert len(outcome().panels) == brief_of(bpy.context.scene).groups[0].count == 3
