"""A second run revises the first: from its level, from its folder, and in the sidebar."""

import json

import bpy
import pytest
from props import room, save
from sidebar_scene import ask_for, build_rooms, enabled, panels

from gaze_placement_addon.cli import main
from gaze_placement_addon.scene.files.levels import open_level
from gaze_placement_addon.scene.panels.hang import panel_objects


def place(level, out, *flags):
    brief = out.parent / "quick.toml"
    brief.write_text("[visitors]\nsimulated = 10\n[search]\nsteps = 30")
    quick = ["--previews", "0", "--brief", str(brief)]
    assert main(["place", str(level), "--out", str(out), *quick, *map(str, flags)]) == 0
    return json.loads((out / "report.json").read_text(encoding="utf-8"))["panels"]


def identities(rows):
    return {(row["id"], row["name"], row["look"], *row["center"]) for row in rows}


def looks():
    return {obj.name: [slot.name for slot in obj.material_slots] for obj in panels()}


def test_the_last_run_is_found_in_the_folder_the_level_or_where_it_is_named(
    scene, tmp_path, capsys
):
    room()
    level, out, other = save(tmp_path / "room.blend"), tmp_path / "out", tmp_path / "other"
    three = place(level, out, "--count", 3)
    pictures = looks()
    four = place(out / "placed.blend", tmp_path / "placed", "--count", 4)
    assert identities(three) < identities(four) and pictures.items() < looks().items()
    assert place(level, other, "--count", 4, "--after", out) == four
    capsys.readouterr()
    assert place(level, out, "--count", 4) == four == place(level, out, "--count", 4)
    assert f"3 panels kept from the run in {out}" in capsys.readouterr().out
    assert not identities(three) < identities(place(level, out, "--count", 4, "--afresh"))


def test_a_run_of_another_level_is_refused(scene, tmp_path, capsys):
    room()
    place(save(tmp_path / "room.blend"), tmp_path / "out", "--count", 3)
    build_rooms()
    for obj in bpy.context.scene.objects:
        obj.location.x += 1.3
        obj.location.y += 0.7
    level = save(tmp_path / "rooms.blend")
    named = ["place", str(level), "--out", str(tmp_path / "b"), "--after", str(tmp_path / "out")]
    assert main(named) == 2
    assert "no place in this level" in capsys.readouterr().err


def test_a_level_from_before_terms_were_stored_is_revised_unless_the_seed_is_new(scene, tmp_path):
    room()
    three = place(save(tmp_path / "room.blend"), tmp_path / "out", "--count", 3)
    open_level(tmp_path / "out" / "placed.blend")
    for obj in panels():
        obj["gaze_brief"] = "0123456789abcdef"
        del obj["gaze_look"]
    old = save(tmp_path / "old.blend")
    assert identities(three) < identities(place(old, tmp_path / "a", "--count", 4))
    assert not identities(three) < identities(place(old, tmp_path / "b", "--count", 4, "--seed", 1))


def test_a_work_moves_when_the_list_gives_it_priority_and_not_again(tmp_path):
    def hung(priority, title):
        rows = (
            f"{title},70,60,cm,",
            *(f"{name},80,60,cm,{priority * (name == 'B')}" for name in "BCD"),
        )
        works.write_text("\n".join(["title,width,height,unit,priority", *rows]))
        bpy.ops.gaze_placement.place()
        return next(
            (o.location.copy(), o["gaze_priority"]) for o in panels() if o["gaze_title"] == "B"
        )

    works = tmp_path / "works.csv"
    with enabled():
        build_rooms()
        ask_for(4).works = str(works)
        bpy.context.scene.gaze_placement.brief.groups[0].use_count = False
        plain, promoted, retitled = hung("", "A"), hung("1", "A"), hung("1", "Another")
        assert (plain[1], promoted[1]) == (0, 1)
        assert (plain[0] - promoted[0]).length > 0.3 and retitled == promoted


def test_pinned_works_follow_the_list_and_a_reworked_one_is_set_aside(tmp_path):
    works = tmp_path / "works.csv"
    works.write_text("title,width,height,unit\nA,80,60,cm\nB,70,60,cm\nC,60,60,cm\nD,90,60,cm")
    with enabled():
        build_rooms()
        ask_for(4).works = str(works)
        bpy.context.scene.gaze_placement.brief.groups[0].use_count = False
        bpy.ops.gaze_placement.place()
        hung = {obj["gaze_title"]: obj for obj in panels()}
        for title in "ABC":
            hung[title]["gaze_state"] = "pinned"
        hung["A"].modifiers.new("Mine", "BEVEL")
        where = hung["C"].location.copy()
        works.write_text("title,width,height,unit\nC,100,75,cm\nD,90,60,cm")
        bpy.ops.gaze_placement.start_afresh()
        now = {obj["gaze_title"]: obj for obj in panel_objects(bpy.context.scene)}
        assert sorted(now) == ["C", "D"]
        assert (now["C"].location, now["C"]["gaze_state"]) == (where, "pinned")
        bpy.context.view_layer.update()
        assert now["C"].dimensions.xz[:] == pytest.approx((1.0, 0.75))
        assert hung["A"].modifiers and hung["A"].hide_render
