"""`replay`, as a user runs it."""

import json

import bpy
import numpy as np
import pytest
from mathutils import Vector
from PIL import Image
from props import box, room, save
from sidebar_scene import enabled

from gaze_placement_addon.cli import main
from gaze_placement_addon.scene.files.levels import open_level

COLOURS = {"Painting Red": (1, 0, 0, 1), "Painting Green": (0, 1, 0, 1)}


def replay(level, out, *flags):
    quick = ["--width", "96", "--samples", "1", "--visit-length", "1"]
    return main(["replay", str(level), "--out", str(out), *quick, *flags])


@pytest.fixture
def level(scene, tmp_path):
    """In centimetres, with a pillar that hides part of a painting from much of the room."""
    scene.unit_settings.scale_length = 0.01
    room(100)
    box("Pillar", (130, 280, 0), (170, 320, 300))
    for x, (name, colour) in zip((70, 370), COLOURS.items(), strict=True):
        material = bpy.data.materials.new(name)
        material.use_nodes = True
        material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = colour
        box(name, (x, 496, 90), (x + 160, 500, 210)).data.materials.append(material)
    return save(tmp_path / "level.blend")


def test_the_marked_point_lies_on_the_named_panel_in_the_level_and_in_the_frame(level, tmp_path):
    source, out = level.read_bytes(), tmp_path / "out"
    assert replay(level, out, "--panels", "Painting*", "--frames", "4") == 0
    assert level.read_bytes() == source
    table = json.loads((out / "replay.json").read_text())
    open_level(level)
    graph, met = bpy.context.evaluated_depsgraph_get(), []
    for row in (row for row in table["fixations"] if row["kind"] == "panel"):
        eye, point = Vector(row["eye"]) * 100, Vector(row["point"]) * 100
        _, at, _, _, obj, _ = bpy.context.scene.ray_cast(graph, eye, (point - eye).normalized())
        met.append(obj.name == row["name"] and (at - point).length < 1)
    assert met and all(met)
    seen = set()
    for frame in table["frames"]:
        name = table["fixations"][frame["fixation"]]["name"]
        if name in COLOURS:
            pixel = Image.open(out / frame["file"]).getpixel(tuple(map(round, frame["pixel"])))
            assert np.argmax(pixel) == np.argmax(COLOURS[name]) and np.ptp(pixel) > 80
            seen.add(name)
    assert seen and len(table["frames"]) == 4


def test_placed_panels_replay_alike_each_time_and_edited_frames_are_kept(level, tmp_path):
    out = tmp_path / "out"
    assert main(["place", str(level), "--out", str(out), "--count", "2", "--previews", "0"]) == 0
    placed = {path: path.read_bytes() for path in out.rglob("[!.]*.*")}
    assert replay(out / "placed.blend", out, "--frames", "2", "--visitor", "3") == 0
    first = json.loads((out / "replay.json").read_text())
    (out / "frames" / "0002.jpg").write_text("mine")
    assert replay(out / "placed.blend", out, "--frames", "0", "--visitor", "3") == 0
    assert json.loads((out / "replay.json").read_text()) == first | {"frames": []}
    assert [path.read_text() for path in (out / "frames").iterdir()] == ["mine"]
    assert all(path.read_bytes() == content for path, content in placed.items())


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "no placed panels"),
        (["--panels", "Painting*", "--visitor", "9999"], "There is no visitor 9999"),
        (["--panels", "Painting*", "--from", "600"], "This visit lasts"),
        (["--width", "8"], "from 32 to 960"),
        (["--frames", "301"], "from 0 to 300"),
        (["--from", "5", "--to", "nan"], "--to after it"),
    ],
)
def test_bad_input_gets_one_sentence_and_writes_nothing(level, tmp_path, capfd, flags, message):
    assert replay(level, tmp_path / "out", *flags) == 2
    assert message in capfd.readouterr().err and not (tmp_path / "out").exists()


def test_without_a_window_the_button_points_to_the_command(level):
    with enabled():
        bpy.data.objects["Painting Red"].select_set(True)
        bpy.ops.gaze_placement.score_selected()
        with pytest.raises(RuntimeError, match="use the replay command"):
            bpy.ops.gaze_placement.replay()
