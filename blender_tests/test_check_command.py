import json

import bpy
import numpy as np
import pytest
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
    assert "3 panels checked, none at fault." in capsys.readouterr().out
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
