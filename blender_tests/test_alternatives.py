"""Named alternatives, through the operators: nothing is lost, and nothing put away counts."""

import csv
import json

import bpy
import numpy as np
import prefabs
import pytest
from sidebar_scene import add_box, ask_for, build_rooms, enabled, inventory, select
from studio import command
from test_signs import build_junction

from gaze_placement_addon.scene.data.tags import known_as
from gaze_placement_addon.scene.panels.hang import read_panels
from gaze_placement_addon.ui.properties.results import outcome_of, renamed_outcome
from gaze_placement_addon.ui.properties.scene import brief_of
from gaze_placement_addon.ui.runtime import session, staleness
from gaze_placement_addon.ui.runtime.comparison import pair_of, why_stale
from gaze_placement_addon.ui.viewport import ghosts

ops = bpy.ops.gaze_placement


@pytest.fixture(scope="module")
def level(tmp_path_factory):
    path = tmp_path_factory.mktemp("alternatives") / "level.blend"
    build_rooms()
    with enabled():
        ask_for(4)
        ops.place()
        bpy.ops.wm.save_as_mainfile(filepath=str(path))
        yield path, session.current().pipeline


@pytest.fixture(autouse=True)
def placed(level):
    bpy.ops.wm.open_mainfile(filepath=str(level[0]))
    session.current().pipeline = level[1]  # it has the floor and the visits


def settings():
    return bpy.context.scene.gaze_placement


def names():
    return [(each.name, each.is_present) for each in settings().alternatives.all]


def hanging():
    found = (obj for obj in bpy.context.scene.objects if "gaze_panel" in obj)
    return sorted(found, key=lambda obj: obj.name)


def seen():
    return session.current().look_again(bpy.context)


def hang():
    """All that makes the present hang what it is."""
    scene = bpy.context.scene
    objects = {
        obj.name: (
            obj.parent and known_as(obj.parent),
            np.round(obj.matrix_world, 5).tolist(),
            obj.modifiers.keys(),
            obj.type == "MESH" and [vertex.co[:] for vertex in obj.data.vertices],
            [slot.material and slot.material.diffuse_color[:] for slot in obj.material_slots],
            {each.name for each in obj.users_collection},
            sorted(obj.keys()),
        )
        for obj in seen() and scene.objects
    }
    rows = [row.object and row.object.name for row in settings().results.rows]
    stale = staleness.what_changed(scene, seen())
    return objects, read_panels(bpy.context, 1.0), brief_of(scene), outcome_of(scene), rows, stale


def reopen(path):
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    bpy.ops.wm.open_mainfile(filepath=str(path))


def test_each_hang_comes_back_whole_after_flips_undo_a_purge_and_reopening(tmp_path):
    pinned, reworked, filed, _ = hanging()
    select(pinned)
    ops.set_state(state="pinned")
    reworked.modifiers.new("Bevel", "BEVEL")
    bpy.context.scene.collection.children.link(mine := bpy.data.collections.new("Mine"))
    mine.objects.link(filed)
    reworked.keyframe_insert("scale")
    add_box("Label", (0, 0, -0.7), (0.1, 0.01, -0.6)).parent = pinned
    settings().brief.groups[0].target = 7  # typed, but switched off
    ops.score()
    first = hang()
    ops.keep_alternative(name="First")
    assert names() == [("First", False), ("Hang 2", True)]
    assert hang()[1:] == first[1:]
    assert bpy.context.selected_objects == [bpy.context.object] == hanging()[:1]

    hanging()[0].location.z += 0.2
    hanging()[1].scale.x = 1.1
    hanging()[1].keyframe_insert("scale")
    hanging()[1].data.vertices[0].co.x += 0.01
    hanging()[2].material_slots[0].material.diffuse_color = 1, 0, 0, 1
    settings().brief.groups[0].count, settings().brief.groups[0].target = 5, 9
    ops.place()
    bpy.data.collections["Gaze Panels"].objects.unlink(hanging()[1])  # as Delete does
    second = hang()
    bpy.ops.ed.undo_push()
    ops.flip(name="First")
    bpy.ops.ed.undo_push()
    assert hang() == first and settings().brief.groups[0].target == 7
    bpy.ops.ed.undo()
    assert hang() == second and names()[1] == ("Hang 2", True)
    bpy.ops.ed.redo()
    bpy.data.orphans_purge(do_recursive=True)
    reopen(tmp_path / "level.blend")
    assert hang() == first
    ops.flip(name="Hang 2")
    assert hang()[:4] == second[:4]


def test_a_script_may_hold_the_settings_while_it_keeps_and_flips():
    brief = settings().brief
    group = brief.groups[0]
    ops.keep_alternative(name="Four")
    assert (brief, group) == (settings().brief, settings().brief.groups[0])  # freed ones crash
    brief.seed, group.count = 3, 5
    group.sizes.add().value = 0.8, 0.6
    ops.flip(name="Four")
    assert (brief.seed, group.count, len(group.sizes)) == (0, 4, 0)


def test_what_is_put_away_is_in_no_export_and_outlasts_clear_and_the_command(tmp_path):
    (tmp_path / "old").mkdir()
    settings().brief.groups[0].images = str(tmp_path / "old" / "art")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "old" / "level.blend"))
    first = hang()
    ops.keep_alternative()
    ops.export_csv(filepath=str(tmp_path / "panels.csv"))
    with (tmp_path / "panels.csv").open(encoding="utf-8-sig") as file:
        assert sorted(row["id"] for row in csv.DictReader(file)) == [p.name for p in first[1]]
    ops.clear()
    shown = bpy.context.evaluated_depsgraph_get().object_instances
    assert not any("gaze_panel" in each.object for each in shown)
    settings().brief.groups[0].images = ""
    bpy.ops.wm.save_mainfile()
    out = tmp_path / "deep" / "out"
    assert command("place", bpy.data.filepath, "--count", 2, "--previews", 0, "--out", out) == 0
    assert len(json.loads((out / "report.json").read_text())["panels"]) == 2
    bpy.ops.wm.open_mainfile(filepath=str(out / "placed.blend"))
    ops.flip(name="Hang 1")
    assert hang() == first


@pytest.mark.parametrize("kind", ["LINK_COPY", "FULL_COPY"])
def test_a_copy_of_the_scene_has_alternatives_of_its_own(kind):
    home, first = bpy.context.scene, hang()
    ops.keep_alternative()
    hanging()[0].location.z += 0.2
    second = hang()
    bpy.ops.scene.new(type=kind)
    ops.flip(name="Hang 1")
    theirs = read_panels(bpy.context, 1.0)
    assert [(p.center, p.state) for p in theirs] == [(p.center, "free") for p in first[1]]
    assert {p.id for p in renamed_outcome(bpy.context.scene).panels} == {p.name for p in theirs}
    hanging()[1].location.z += 0.3
    ops.delete_alternative(name="Hang 1")
    assert [p.center for p in read_panels(bpy.context, 1.0)] == [p.center for p in second[1]]
    bpy.context.window.scene = home
    assert hang() == second
    ops.flip(name="Hang 1")
    assert [p.center for p in read_panels(bpy.context, 1.0)] == [p.center for p in first[1]]


def test_a_hang_of_version_1_stays_free_in_its_copy(released):
    bpy.ops.wm.open_mainfile(filepath=str(released / "museum/placed.blend"))
    ops.keep_alternative()
    assert {panel.state for panel in read_panels(bpy.context, 1.0)} == {"free"}


def test_place_says_what_it_changed_also_in_a_level_that_holds_no_figures():
    settings().property_unset("results")  # as in the placed.blend of a command
    settings().brief.groups[0].count = 5
    ops.place()
    assert settings().results.since.startswith("Since the last run: ")
    assert "1 added" in settings().results.since


def test_names_are_unique_and_deleting_leaves_nothing_behind():
    before, first = inventory(), hang()
    ops.keep_alternative(name="Wide")
    ops.keep_alternative(name=" Wide ")
    settings().alternatives.all[2].name = ""
    assert names() == [("Wide", False), ("Wide 2", False), ("Hang 3", True)]
    with pytest.raises(RuntimeError, match="no alternative called 'Wider'"):
        ops.flip(name="Wider")
    for name in "Wide 2", "Hang 3", "Wide":
        ops.delete_alternative(name=name)
    assert (names(), inventory(), hang()) == ([], before, first)
    settings().alternatives.format = 2
    with pytest.raises(RuntimeError, match="newer Gaze Placement"):
        ops.keep_alternative()
    assert inventory() == before


def test_prefabs_and_signs_go_with_their_hang():
    build_junction()
    prefabs.board(posts=False, linked=False)
    ask_for(2).prefab, signs = "Board", settings().brief.signs
    signs.to.add().value = "Exit"
    ops.place()
    ops.place_signs()
    first = hang()
    assert any(p.lines for p in first[1]) and any(obj.children for obj in hanging())
    ops.keep_alternative()
    assert hang() == first
    ops.clear()
    ops.flip(name="Hang 1")
    assert hang() == first


def test_a_move_shows_as_a_ghost_an_arrow_and_a_gain_with_a_narrow_range(tmp_path):
    scene, before = bpy.context.scene, outcome_of(bpy.context.scene)
    ops.keep_alternative()
    assert why_stale(scene, seen()) == "" and not list(ghosts.lines_of(pair_of(scene)))
    moved = hanging()[0]
    start = moved.location.copy()
    moved.location.z += 0.4
    with pytest.raises(RuntimeError, match=r"Panels have changed .*: score both"):
        ops.save_comparison(filepath=str(tmp_path / "page.html"))
    ops.compare(name="Hang 1")
    assert why_stale(scene, seen()) == ""
    assert settings().results.since.startswith("Since the last run: 1 moved, 3 kept; ")
    pair, after = pair_of(scene), outcome_of(scene).groups[0]
    assert (pair.listed[0].panel.id, pair.listed[0].moved_m) == (moved.name, pytest.approx(0.4))
    gained = pair.comparison.groups[0].difference
    assert gained.value == pytest.approx(after.value - before.groups[0].value) != 0
    assert 0 < gained.high - gained.low < (after.high - after.low) / 2
    lines = list(ghosts.lines_of(pair))
    assert any((a - start).length + (b - moved.location).length < 1e-4 for a, b, _ in lines)
    lowest = min(end.z for a, b, colour in lines for end in (a, b) if colour == ghosts.THEN)
    assert lowest == pytest.approx(start.z - moved.dimensions.z / 2, abs=1e-4)
    settings().alternatives.all[1].name = "<b>Raised"
    ops.save_comparison(filepath=str(tmp_path / "page.html"))
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "Hang 1 and &lt;b&gt;Raised" in page and "0.40 m" in page
    bpy.context.window_manager.gaze_changes.active = 0
    assert bpy.context.selected_objects == [moved]
    ops.flip(name="Hang 1")
    assert why_stale(scene, seen()) == ""
    assert pair_of(scene).comparison.groups[0].difference.value == -gained.value


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda: add_box("Pillar", (3, 2, 0), (3.5, 3, 3)), "level has changed since Hang 1"),
        (lambda: setattr(settings().brief.visitors, "simulated", 12), "Hang 1 had other visitors"),
    ],
)
def test_figures_for_another_level_or_other_visitors_are_stale_until_scored_again(change, said):
    scene, own = bpy.context.scene, outcome_of(bpy.context.scene)
    ops.keep_alternative()
    change()
    ops.score()
    assert said in why_stale(scene, seen()) and "not the same" in settings().results.since
    ops.compare(name="Hang 1")
    pair = pair_of(scene)
    assert why_stale(scene, seen()) == "" and pair.comparison.paired
    assert pair.before.panels == pair.after.panels != own.panels
    ops.flip(name="Hang 1")
    assert outcome_of(scene) == own and why_stale(scene, seen())
