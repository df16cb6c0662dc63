"""Place replaces only what it wrote and nobody has changed since."""

import json

import bpy
import pytest
from sidebar_scene import ask_for, build_rooms, enabled, panels, select
from studio import command

from gaze_placement_addon.scene.files.levels import open_level
from gaze_placement_addon.ui.properties.results import outcome_of

ops = bpy.ops.gaze_placement


@pytest.fixture(scope="module", autouse=True)
def addon():
    with enabled():
        yield


@pytest.fixture
def group():
    build_rooms()
    group = ask_for(4)
    ops.place()
    return group


def uids(objects):
    return {obj.session_uid for obj in objects}


def pins():
    return [obj for obj in panels() if obj["gaze_state"] == "pinned"]


def nodes(obj):
    return obj.data.materials[0].node_tree.nodes


def first_node(obj, kind):
    return next(node for node in nodes(obj) if node.type == kind)


def duplicate(obj):
    select(obj)
    bpy.ops.object.duplicate()
    return bpy.context.object


def to_own_collection(obj):
    bpy.context.scene.collection.children.link(mine := bpy.data.collections.new("Mine"))
    obj.users_collection[0].objects.unlink(obj)
    mine.objects.link(obj)


def paint(obj):
    first_node(obj, "TEX_IMAGE").image.pixels[0] = 0.5


def empty():
    bpy.context.scene.collection.objects.link(obj := bpy.data.objects.new("Label", None))
    return obj


EDITS = {
    "material": lambda obj: obj.data.materials.__setitem__(0, bpy.data.materials.new("Mine")),
    "material on the object": lambda obj: setattr(obj.material_slots[1], "link", "OBJECT"),
    "shader value": lambda obj: setattr(
        first_node(obj, "BSDF_PRINCIPLED").inputs["Roughness"], "default_value", 0.1
    ),
    "shader node": lambda obj: nodes(obj).new("ShaderNodeTexNoise") and None,
    "image": lambda obj: setattr(
        first_node(obj, "TEX_IMAGE"), "image", bpy.data.images.new("Mine", 2, 2)
    ),
    "paint": paint,
    "modifier": lambda obj: obj.modifiers.new("Bevel", "BEVEL") and None,
    "constraint": lambda obj: obj.constraints.new("LIMIT_SCALE") and None,
    "property": lambda obj: obj.__setitem__("sponsor", "Acme"),
    "mesh property": lambda obj: obj.data.__setitem__("lod", 2),
    "setting": lambda obj: setattr(obj, "visible_shadow", False),
    "animation": lambda obj: obj.keyframe_insert("location") and None,
    "vertex": lambda obj: setattr(obj.data.vertices[5].co, "x", obj.data.vertices[5].co.x + 0.002),
    "uv": lambda obj: setattr(obj.data.uv_layers[0].uv[0], "vector", (0.2, 0.2)),
    "shape key": lambda obj: obj.shape_key_add() and None,
    "colours": lambda obj: obj.data.color_attributes.new("Dirt", "BYTE_COLOR", "POINT") and None,
    "name": lambda obj: setattr(obj, "name", "Hero"),
    "move": lambda obj: setattr(obj.location, "z", obj.location.z + 0.05),
    "child": lambda obj: setattr(empty(), "parent", obj),
    "parent": lambda obj: setattr(obj, "parent", empty()),
    "target": lambda obj: setattr(empty().constraints.new("TRACK_TO"), "target", obj),
    "collection": to_own_collection,
    "copy": duplicate,
}


@pytest.mark.parametrize("written_by", ["this version", "1.0"])
def test_each_kind_of_edit_keeps_its_panel_and_no_other(released, written_by):
    lost = []
    build_rooms()
    for name, edit in EDITS.items():
        if written_by == "1.0" or not panels():
            open_level(released / "museum/placed.blend")
            bpy.context.scene.gaze_placement.brief.groups.clear()
            ask_for(4).sizes.add().value = (0.8, 0.6)
        if written_by != "1.0":
            bpy.data.batch_remove(
                [obj for obj in bpy.data.objects if "gaze_panel" in obj or obj.type == "EMPTY"]
            )
            ops.place()
        edited = edit(panels()[0]) or next(
            obj for obj in panels() if obj.name == "Hero" or name != "name"
        )
        wanted = uids([edited])
        ops.place()
        if uids(pins()) != wanted or len(panels()) != 4:
            lost.append(name)
    assert lost == []


def test_looking_scoring_saving_and_packing_are_no_edits(group, tmp_path):
    select(panels()[0])
    for mode in ("EDIT", "OBJECT"):
        bpy.ops.object.mode_set(mode=mode)
    assert (
        panels()[1].cycles and panels()[1].data.materials[0].cycles and panels()[1].preview_ensure()
    )
    panels()[2].hide_set(True)
    ops.score()
    bpy.ops.file.pack_all()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "level.blend"))
    open_level(tmp_path / "level.blend")
    select(panels()[0])
    bpy.ops.object.mode_set(mode="EDIT")
    ops.place()
    assert not pins()


@pytest.mark.parametrize(
    "name", ["museum/placed.blend", "transit/placed.blend", "exhibition/placed.blend"]
)
def test_untouched_panels_of_1_0_are_replaced(released, name):
    assert (
        command("place", released / name, "--out", released / "out", "--previews", 0, "--count", 2)
        == 0
    )
    assert [obj["gaze_state"] for obj in panels()] == ["free"] * 2


def test_the_command_keeps_an_edited_panel_and_says_so(released):
    open_level(released / "museum/placed.blend")
    name = panels()[0].name
    panels()[0].modifiers.new("Mine", "BEVEL")
    bpy.ops.wm.save_as_mainfile(filepath=str(released / "edited.blend"))
    assert (
        command(
            "place",
            released / "edited.blend",
            "--out",
            released / "out",
            "--previews",
            0,
            "--count",
            3,
        )
        == 0
    )
    report = json.loads((released / "out/report.json").read_text())
    assert [row["id"] for row in report["panels"] if row["pinned"]] == [name]
    assert any(name in warning for warning in report["warnings"])
    open_level(released / "out/placed.blend")
    assert (len(panels()), bpy.data.objects[name].modifiers.keys()) == (3, ["Mine"])


def test_clear_spares_the_users_work_until_it_is_freed(group):
    worked, moved, *_ = panels()
    worked["sponsor"], moved.location.z = "Acme", 1.7
    ops.clear()
    assert panels() == [worked]
    select(worked)
    ops.set_state(state="free")
    ops.place()
    assert not any("sponsor" in obj for obj in panels())


@pytest.mark.parametrize("how", ["exclude", "hide_render", "linked twin"])
def test_a_hang_that_was_put_away_is_left_alone(group, how, tmp_path):
    away, kept = bpy.data.collections["Gaze Panels"], uids(panels())
    if how == "linked twin":
        bpy.context.scene.collection.children.link(away := away.copy())
    if how == "hide_render":
        away.hide_render = True
    else:
        bpy.context.view_layer.layer_collection.children[away.name].exclude = True
    group.count = 2
    ops.place()
    ops.export_csv(filepath=str(tmp_path / "panels.csv"))
    assert len((tmp_path / "panels.csv").read_text().splitlines()) == 1 + 2
    ops.clear()
    assert uids(panels()) == uids(away.objects) == kept


@pytest.mark.parametrize("nested", [False, True])
def test_a_linked_scene_keeps_its_hang(group, nested):
    first, hang = bpy.context.scene, bpy.data.collections["Gaze Panels"]
    if nested:
        first.collection.children.link(outer := bpy.data.collections.new("Dressing"))
        outer.children.link(hang)
        first.collection.children.unlink(hang)
    before = uids(first.objects)
    second = first.copy()
    with bpy.context.temp_override(scene=second, view_layer=second.view_layers[0]):
        second.gaze_placement.brief.groups[0].count = 2
        ops.place()
        assert sum("gaze_panel" in obj for obj in second.view_layers[0].objects) == 2
        assert uids(first.objects) == before
        ops.clear()
    assert uids(first.view_layers[0].objects) == before


@pytest.fixture
def advertisers():
    """Tea and Coffee, with one pinned panel each."""
    build_rooms()
    groups = bpy.context.scene.gaze_placement.brief.groups
    for name in ("Tea", "Coffee"):
        ask_for(2)
        groups[-1].name, groups[-1].use_count, groups[-1].count = name, True, 2
    ops.place()
    pins = {obj["gaze_group"]: obj for obj in panels()}
    select(*pins.values())
    ops.set_state(state="pinned")
    return groups, pins


@pytest.mark.parametrize("names", [("Tea", "Cocoa"), ("Mate", "Cocoa")])
def test_pins_follow_a_renamed_group(advertisers, names):
    groups, pins = advertisers
    groups[0].name, groups[1].name = names
    for operator in (ops.score, ops.place):
        operator()
        assert [(each.name, each.count) for each in outcome_of(bpy.context.scene).groups] == [
            (n, 2) for n in names
        ]
    assert (pins["Tea"]["gaze_group"], pins["Coffee"]["gaze_group"]) == names


def test_a_new_group_does_not_inherit_the_pins_of_a_removed_one(advertisers):
    groups, pins = advertisers
    ops.remove_group()
    ops.add_group()
    groups[1].name, groups[1].use_count, groups[1].count = "Cocoa", True, 1
    ops.place()
    assert pins["Coffee"]["gaze_group"] == "Coffee"


def test_a_pin_of_1_0_follows_a_group_that_is_renamed_in_the_brief(released):
    open_level(released / "sidebar.blend")
    ((pin, old),) = [
        (obj.name, obj["gaze_group"]) for obj in panels() if obj["gaze_state"] == "pinned"
    ]
    brief = released / "brief.toml"
    brief.write_text(brief.read_text().replace(f'"{old}"', '"Cocoa"').replace("/project/", ""))
    command("place", released / "sidebar.blend", "--brief", brief, "--out", released / "out")
    rows = json.loads((released / "out/report.json").read_text())["panels"]
    assert [(row["id"], row["group"]) for row in rows if row["pinned"]] == [(pin, "Cocoa")]
