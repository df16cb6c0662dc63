"""Names that stay, and the sheet that ads are sold from."""

import csv
import json

import bpy
import pytest
from sidebar_scene import enabled
from studio import command, save_room

from gaze_core.brief.venues import shape_of
from gaze_placement_addon.scene.panels.hang import panel_objects

FLAGS = "--venue", "transit", "--metric", "impressions", "--format", "6-sheet", "--previews", "0"


def sheet(path):
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


def names(folder):
    return {row["name"] for row in sheet(folder / "inventory.csv").values()}


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inventory")
    (folder / "brief.toml").write_text(
        "[visitors]\nsimulated = 20\n[[groups]]\nname = '=SUM(1), \"é\"'\nshare_of_time = 0.5"
        "\ncool_down = 30"
    )
    (folder / "project.godot").touch()
    level, flags = save_room(folder / "room.blend"), ("--brief", folder / "brief.toml", *FLAGS)
    assert command("place", level, "--out", folder, "--count", "3", *flags) == 0
    return folder


def test_the_sheet_has_the_reports_figures_and_export_repeats_it(first):
    rows = sheet(first / "inventory.csv")
    panels = json.loads((first / "report.json").read_text(encoding="utf-8"))["panels"]
    assert len(names(first)) == len(panels) == 3
    for panel in panels:
        row = rows[panel["id"]]
        assert row["name"] == panel["name"] and " wall 6-sheet " in row["name"]
        assert row["name"] in (first / "report.html").read_text(encoding="utf-8")
        assert (row["group"], row["shape"], row["sides"]) == ('\'=SUM(1), "é"', "2x3", "1")
        sold = [int(row[f"impressions_{end}"]) for end in ("per_1000_plays", "low", "high")]
        each = [panel["impressions"], *panel["impressions_range"]]
        assert sold[0] > 0 and sold == pytest.approx([1000 * value for value in each], abs=0.51)
        assert "30 s cool-down; shown 50% of the time in 10 s slots" in row["rules"]
        assert "model-labelled" in row["basis"]
    assert 'importer="keep"' in (first / "inventory.csv.import").read_text()
    assert command("export", first, "--out", first / "engine") == 0
    assert sheet(next((first / "engine").rglob("inventory.csv"))) == rows


def test_names_stay_through_moves_copies_and_another_run(first, tmp_path):
    bpy.ops.wm.open_mainfile(filepath=str(first / "placed.blend"))
    renamed, moved, other = panel_objects(bpy.context.scene)
    renamed["gaze_name"], kept = "@Gate", {moved["gaze_name"], other["gaze_name"]}
    moved.location.z += 0.2
    moved_id, twin = moved.name, moved.copy()
    twin.location.z += 0.1
    bpy.context.scene.collection.objects.link(twin)
    bpy.ops.wm.save_as_mainfile(filepath=str(edited := tmp_path / "edited.blend"))

    assert command("export", edited, "--out", tmp_path / "engine") == 0
    row = sheet(next((tmp_path / "engine").rglob("inventory.csv")))[moved_id]
    assert row["impressions_per_1000_plays"] == "" and "score it again" in row["basis"]
    assert command("place", edited, "--out", tmp_path, "--count", "4", "--previews", "0") == 0
    assert len(names(tmp_path)) == 4
    assert sheet(tmp_path / "inventory.csv")[moved_id]["name"] in kept
    assert command("score", edited, "--out", tmp_path / "scored", "--previews", "0") == 0
    assert names(tmp_path / "scored") > kept | {"'@Gate"}


def test_the_sidebar_exports_the_same_sheet(first, tmp_path):
    bpy.ops.wm.open_mainfile(filepath=str(first / "placed.blend"))
    with enabled():
        bpy.ops.gaze_placement.export_inventory(filepath=str(tmp_path / "sold"))
    assert sheet(tmp_path / "sold.csv") == sheet(first / "inventory.csv")


@pytest.mark.parametrize(
    ("size", "shape"), [((3.2, 1.8), "16:9"), ((0.9, 1.6), "9:16"), ((6.096, 3.048), "2:1")]
)
def test_shapes(size, shape):
    assert shape_of(size) == shape
