"""The samples are within reach of someone who has only the extension: a command, and buttons."""

import csv

import bpy
import pytest
from sidebar_scene import build_rooms, enabled

from gaze_placement_addon.cli import main


def test_the_command_builds_a_level_and_keeps_a_file_in_its_way(tmp_path):
    level = tmp_path / "station.blend"
    level.write_bytes(b"mine")
    assert main(["sample", "station", str(level)]) == 0
    assert (tmp_path / "station.kept-1.blend").read_bytes() == b"mine"
    bpy.ops.wm.open_mainfile(filepath=str(level))
    assert "Exit North" in bpy.context.scene.objects


@pytest.mark.parametrize("words", [["museum", "a.glb"], ["museum", "a.blend", "--size", "300"]])
def test_the_command_refuses_what_it_cannot_write(words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["sample", *words]) == 2
    assert not any(tmp_path.iterdir())


def test_a_sample_opens_beside_the_users_scene_with_its_venue():
    build_rooms()
    own = bpy.context.scene
    names = own.objects.keys()
    with enabled():
        bpy.ops.gaze_placement.add_sample(name="station")
        sample = bpy.context.scene
        assert (own.objects.keys(), own.gaze_placement.brief.visitors.venue) == (names, "museum")
        assert "Exit North" in sample.objects and not set(names) & set(sample.objects.keys())
        assert sample.gaze_placement.brief.visitors.venue == "transit"


def test_the_sample_list_has_its_pictures_and_never_replaces_an_edited_one(scene, tmp_path):
    listed = tmp_path / "works" / "works.csv"
    with enabled():
        bpy.ops.gaze_placement.save_sample_list(directory=str(tmp_path))
    rows = list(csv.DictReader(listed.read_text().splitlines()))
    assert len(rows) == 40 and all((listed.parent / row["image"]).exists() for row in rows)
    listed.write_text("mine")
    assert main(["sample", "works", str(listed.parent)]) == 2
    assert listed.read_text() == "mine"
