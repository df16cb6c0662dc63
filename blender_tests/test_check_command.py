import json

import bpy
import numpy as np
import pytest
from sidebar_scene import add_box
from studio import QUICK, command, save_room


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A level in centimetres that does not say so, and its placement."""
    folder = tmp_path_factory.mktemp("check")
    assert (
        command(
            "place",
            save_room(folder / "room.obj", unit=0.01),
            "--out",
            folder,
            "--scale",
            0.01,
            *QUICK,
        )
        == 0
    )
    return folder


@pytest.mark.parametrize("level", ["room.obj", "placed.blend"])
def test_an_unchanged_level_passes_and_nothing_is_written(folder, capsys, level):
    before = {path: path.stat().st_mtime_ns for path in folder.rglob("*")}
    assert command("check", folder / level, folder / "report.json") == 0
    assert "3 panels checked, none at fault.\n" in capsys.readouterr().out
    assert {path: path.stat().st_mtime_ns for path in folder.rglob("*")} == before


def test_a_pillar_names_its_panel_alone(folder, tmp_path, capsys):
    panels = json.loads((folder / "report.json").read_text())["panels"]
    x, y, _ = (np.array(panels[1]["center"]) + np.array(panels[1]["normal"]) * 0.45) * 100
    bpy.ops.wm.open_mainfile(filepath=str(folder / "placed.blend"))
    bpy.ops.mesh.primitive_cylinder_add(radius=20, depth=320, location=(x, y, 160))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "edited.blend"), copy=True)
    assert command("check", tmp_path / "edited.blend", folder / "report.json") == 3
    said = capsys.readouterr().out
    assert [panel["id"] in said for panel in panels] == [False, True, False]
    assert command("check", tmp_path / "edited.blend", folder / "report.json", "--json") == 3
    (fault,) = json.loads(capsys.readouterr().out)["faults"]
    assert (fault["panel"], fault["fault"]) == (panels[1]["id"], "blocked")


def test_a_scored_hang_is_not_in_its_own_way_and_its_old_flaws_are_not_news(tmp_path):
    save_room(tmp_path / "room.blend")
    for x in (3.0, 0.4):  # the second runs into the corner
        bpy.ops.mesh.primitive_cube_add(size=1, location=(x, 0.13, 1.5), scale=(0.8, 0.05, 0.6))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "hung.blend"), copy=True)
    assert (
        command(
            "score",
            tmp_path / "hung.blend",
            "--panels",
            "Cube*",
            "--out",
            tmp_path,
            "--previews",
            0,
        )
        == 0
    )
    assert command("check", tmp_path / "hung.blend", tmp_path / "report.json") == 0


def test_swapped_arguments_are_bad_input(folder):
    assert command("check", folder / "report.json", folder / "room.obj") == 2


@pytest.mark.parametrize(
    "report",
    ["museum/report.json", "transit/report.json", "exhibition/report.json", "sidebar.json"],
)
def test_a_released_report_passes_and_is_said_to_be_of_another_model(released, capsys, report):
    assert command("check", released / "rooms.blend", released / report) == 0
    said = capsys.readouterr().out
    assert "none at fault" in said and "another gaze model" in said and "make it again" in said


def test_a_released_report_still_shows_a_lost_wall_and_a_new_pillar(released, capsys):
    report = released / "museum/report.json"
    at = {tuple(row["center"][:2]): row["id"] for row in json.loads(report.read_text())["panels"]}
    bpy.ops.wm.open_mainfile(filepath=str(released / "rooms.blend"))
    bpy.data.objects["East"].location.x += 0.5
    add_box("Pillar", (2.75, 0.2, 0), (3.15, 0.6, 3))
    bpy.ops.wm.save_as_mainfile(filepath=str(released / "edited.blend"), copy=True)
    capsys.readouterr()
    assert command("check", released / "edited.blend", report, "--json") == 3
    found = json.loads(capsys.readouterr().out)
    faults = {fault["panel"]: fault["fault"] for fault in found["faults"]}
    assert faults == {at[11.97, 2.5]: "off its wall", at[2.95, 0.03]: "blocked"}
    assert "another gaze model" in found["caveat"]
