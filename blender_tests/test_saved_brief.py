"""A level remembers its brief, for the commands and the sidebar alike."""

import csv
import json
import shutil

import bpy
import pytest
from props import box
from sidebar_scene import ask_for, build_rooms, enabled, panels
from studio import command, needs_module

from gaze_core.brief import brief_toml
from gaze_placement_addon.scene.files.levels import open_level

TINY = ["--preview-width", 48, "--samples", 1]


def run(name, level, out, *flags):
    assert command(name, level, "--out", out, "--previews", 0, *flags) in (0, 3)
    return json.loads((out / "report.json").read_text(encoding="utf-8"))


def score_again(level):
    with enabled():
        open_level(level)
        bpy.ops.gaze_placement.score()
        bpy.ops.gaze_placement.save_json(filepath=str(level.with_name("again.json")))
    return json.loads(level.with_name("again.json").read_text(encoding="utf-8"))


def score(level):
    return run("score", level, level.with_name("scored"))


def sheet(report):
    return [(row["id"], row["section"], row["hook_drop"]) for row in report["panels"]]


def goals(report):
    return [(row["name"], row["goal"], row["metric"], row["target_s"]) for row in report["groups"]]


def gaze(report):
    return [row["gaze_s"] for row in report["panels"]]


either_door = pytest.mark.parametrize("door", [score, score_again])


@either_door
def test_scoring_gives_what_placing_did(door, tmp_path):
    build_rooms(unit=0.01)
    bpy.context.scene.unit_settings.scale_length = 1
    bpy.ops.wm.obj_export(filepath=str(tmp_path / "level.obj"))
    flags = ["--venue", "transit", "--scale", 0.01, "--start", "200,250,0", "--eye-height", 1.75]
    placed = run(
        "place", tmp_path / "level.obj", tmp_path / "out", *flags, "--count", 4, "--target", 0.5
    )
    scored = door(tmp_path / "out/placed.blend")
    assert (scored["settings"], scored["metres_per_unit"]) == (placed["settings"], 0.01)
    assert (sheet(scored), goals(scored)) == (sheet(placed), goals(placed))
    assert gaze(scored) == pytest.approx(gaze(placed), rel=1e-3)


@either_door
def test_an_exhibition_keeps_its_sheet_and_a_copy_comes_last(door, released):
    placed = run(
        "place", released / "rooms.blend", released / "out", "--works", released / "works.csv"
    )
    assert [row[1:] for row in sheet(placed)] == [
        ("Early", 0.12),
        ("Early", 0.08),
        ("Late", 0.1),
        ("Late", None),
    ]
    assert sheet(door(released / "out/placed.blend")) == sheet(placed)
    first = bpy.data.objects[placed["panels"][0]["id"]]
    copy = first.copy()
    copy.location.z += 1
    bpy.context.scene.collection.objects.link(copy)
    bpy.ops.wm.save_as_mainfile(filepath=str(released / "out/copied.blend"))
    assert sheet(door(released / "out/copied.blend"))[:4] == sheet(placed)


def test_the_command_uses_what_the_released_sidebar_saved_under_brief_and_flags(released):
    level, out = released / "sidebar.blend", released / "out"
    (released / "over.toml").write_text("seed = 8\n[visitors]\neye_height = 1.5\n")
    placed = run("place", level, out, "--brief", released / "over.toml", "--seed", 9)
    visitors = placed["settings"]["visitors"]
    assert (visitors["venue"], visitors["eye_height"], placed["settings"]["seed"]) == (
        "transit",
        1.5,
        9,
    )
    assert [row["name"] for row in placed["groups"]] == ["Tea", "Coffee"]
    with enabled():
        open_level(out / "placed.blend")
        settings = bpy.context.scene.gaze_placement
        assert (settings.brief.seed, settings.brief.groups[0].images) == (9, "//../art")
        assert not settings.results.rows  # they were of the panels that have been replaced
    assert run("score", level, out, "--fresh")["settings"]["visitors"]["venue"] == "museum"


@needs_module
def test_batch_uses_each_levels_own_brief(released):
    levels, out = [released / "rooms.blend", released / "sidebar.blend"], released / "out"
    assert command("batch", *levels, "--out", out, "--previews", 0) in (0, 3)
    reports = [json.loads((out / level.stem / "report.json").read_text()) for level in levels]
    assert [report["model"]["venue"] for report in reports] == ["museum", "transit"]


def test_export_search_and_train_use_the_saved_scale_and_venue(tmp_path):
    level = tmp_path / "level.blend"
    build_rooms(unit=0.01)
    bpy.context.scene.unit_settings.scale_length = 1
    box("Sign", (10, 200, 140), (15, 300, 180))
    with enabled():
        ask_for(6).sizes.add().value = (0.8, 0.6)
        brief = bpy.context.scene.gaze_placement.brief
        brief.level.use_scale, brief.level.scale, brief.visitors.venue = True, 0.01, "transit"
        bpy.ops.gaze_placement.place()
        rows = [f"{visitor},{obj.name},{obj['gaze_s']}" for visitor in range(9) for obj in panels()]
        bpy.ops.wm.save_as_mainfile(filepath=str(level))
    assert command("export", level, "--out", tmp_path / "panels.csv") == 0
    with (tmp_path / "panels.csv").open(encoding="utf-8-sig") as file:
        assert [float(row["width"]) for row in csv.DictReader(file)] == pytest.approx(
            [0.8] * 6, abs=1e-3
        )
    (tmp_path / "log.csv").write_text("\n".join(["visitor,panel,dwell_s", *rows]))
    assert (
        command("train", level, "--log", tmp_path / "log.csv", "--out", tmp_path / "ours.npz") == 0
    )
    assert (
        run("score", level, tmp_path / "out", "--model", tmp_path / "ours.npz")["model"]["venue"]
        == "transit"
    )
    assert (
        command(
            "search", level, "--target", "Sign", "--points", 1, "--out", tmp_path / "out", *TINY
        )
        == 0
    )


def test_a_moved_project_finds_its_model_and_works(released):
    flags = ["--model", released / "model.npz", "--works", released / "works.csv"]
    placed = run("place", released / "rooms.blend", released / "deep/out", *flags)
    moved = released.rename(released.with_name("moved"))
    again = run("place", moved / "deep/out/placed.blend", moved / "again")
    assert gaze(again) == pytest.approx(gaze(placed), rel=1e-3)


@pytest.mark.parametrize("copy", [False, True])
def test_the_sidebars_paths_follow_save_as(released, copy):
    def images():
        bpy.ops.gaze_placement.save_brief(filepath=str(released.parent / "seen.toml"))
        return brief_toml.load(released.parent / "seen.toml").groups[0].images

    with enabled():
        open_level(released / "sidebar.blend")
        bpy.ops.wm.save_as_mainfile(filepath=str(released / "museum/other.blend"), copy=copy)
        assert (released / "art").samefile(images())
        moved = shutil.move(released, released.with_name("moved"))
        open_level(moved / "museum/other.blend")
        assert (moved / "art").samefile(images())


@either_door
@pytest.mark.parametrize("name", ["museum", "transit", "exhibition"])
def test_a_released_level_is_scored_as_its_report_says(door, released, name, capsys):
    placed = json.loads((released / name / "report.json").read_text())
    scored = door(released / name / "placed.blend")
    assert (scored["model"]["venue"], sheet(scored)) == (placed["model"]["venue"], sheet(placed))
    assert "report.json beside it" in capsys.readouterr().out + str(scored["warnings"])


@either_door
@pytest.mark.parametrize(("venue", "other"), [("museum", "transit"), ("transit", "museum")])
def test_without_its_report_its_frames_give_the_venue(door, released, venue, other, capsys):
    shutil.copy(released / other / "report.json", released / venue)
    scored = door(released / venue / "placed.blend")
    assert scored["model"]["venue"] == venue
    assert f"the {venue} venue, as its frames" in capsys.readouterr().out + str(scored["warnings"])


@either_door
def test_a_released_sidebar_file_keeps_its_numbers_and_needs_no_assumption(door, released, capsys):
    placed, scored = (
        json.loads((released / "sidebar.json").read_text()),
        door(released / "sidebar.blend"),
    )
    assert (sheet(scored), goals(scored)[1]) == (sheet(placed), goals(placed)[1])
    assert "Assumed" not in capsys.readouterr().out + str(scored["warnings"])
