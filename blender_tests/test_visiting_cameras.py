"""Animated cameras as visitors."""

import json
import math

import bpy
import numpy as np
import pytest
from props import add, box, read
from sidebar_scene import build_rooms, enabled, inventory, select

from gaze_core import BadInput
from gaze_placement_addon.cli import main
from gaze_placement_addon.scene.files.levels import open_level
from gaze_placement_addon.ui.runtime import fingerprint

EAST, WEST = (math.pi / 2, 0, -math.pi / 2), (math.pi / 2, 0, math.pi / 2)


def camera(name="Drone", at=(0, 0, 0), turn=EAST):
    obj = add(name, bpy.data.cameras.new(name), at)
    obj.rotation_euler = turn
    return obj


def key(owner, name, *frames):
    for frame, value in frames:
        setattr(owner, name, value)
        owner.keyframe_insert(name, frame=frame)


def test_a_hidden_rig_is_followed_as_blender_plays_it_and_the_scene_is_untouched(scene):
    box("Block")
    scene.render.fps = 10  # so that each frame is a sample
    path = add("Rail", bpy.data.curves.new("Rail", "CURVE"))
    path.data.dimensions = "3D"
    points = path.data.splines.new("POLY").points
    points.add(2)
    points.foreach_set("co", [0, 0, 20, 1, 30, 0, 25, 1, 30, 40, 9, 1])
    key(path.data, "eval_time", (1, 0), (301, 100))
    dolly, drone = add("Dolly"), camera(at=(0, 0, 1))
    dolly.constraints.new("FOLLOW_PATH").target = path
    drone.parent = dolly
    drone.constraints.new("TRACK_TO").target = add("Aim", at=(5, 5, 0))
    key(drone.data, "lens", (1, 18), (301, 90))
    played = []
    for frame in 101, 281:
        scene.frame_set(frame)
        world = drone.matrix_world
        played.append([*world.translation, *-world.col[2].xyz, math.degrees(drone.data.angle_x)])
    scene.frame_set(7)
    drone.hide_viewport = dolly.hide_viewport = True
    before = inventory(), drone.data.lens, path.data.eval_time

    (track,) = read(cameras=("dr*",), scale=0.5).cameras
    found = np.column_stack([2 * track.eye, track.heading, track.view_deg])
    assert found[[100, 280]] == pytest.approx(np.array(played), abs=1e-3)
    assert len(track.eye) * track.step_s == pytest.approx(30)
    assert (inventory(), drone.data.lens, path.data.eval_time) == before
    assert scene.frame_current == 7


@pytest.mark.parametrize("suffix", ["glb", "fbx"])
def test_an_exported_flight_keeps_its_length_and_its_way(scene, tmp_path, suffix):
    box("Block")
    scene.frame_end = 361
    key(camera(), "location", (1, (0, 0, 30)), (361, (90, 0, 30)))
    export = bpy.ops.export_scene.gltf if suffix == "glb" else bpy.ops.export_scene.fbx
    options = {"export_cameras": True} if suffix == "glb" else {}
    export(filepath=str(tmp_path / f"flight.{suffix}"), **options)
    open_level(tmp_path / f"flight.{suffix}")
    (track,) = read(cameras=("*",)).cameras
    assert len(track.eye) * track.step_s == pytest.approx(15, abs=0.25)
    assert track.eye[[0, -1]] == pytest.approx(np.array([(0, 0, 30), (90, 0, 30)]), abs=0.1)
    assert track.heading[70] == pytest.approx([1, 0, 0], abs=1e-3)


def test_what_cannot_be_followed_is_refused(scene):
    block, drone = box("Block"), camera()
    with pytest.raises(BadInput, match="no camera named 'Crane': choose from 'Drone'"):
        read(cameras=("Crane",))
    key(drone, "location", (1, (0, 0, 0)), (100_000, (1, 0, 0)))
    with pytest.raises(BadInput, match="lasts 69 minutes"):
        read(cameras=("Drone",))
    block["gaze_role"] = "visitor"
    with pytest.raises(BadInput, match="Block is not a camera"):
        read()


def test_the_command_hangs_the_ad_where_the_camera_looks(tmp_path):
    build_rooms()
    key(camera(turn=WEST), "location", (1, (5, 2, 2.5)), (121, (3, 2, 2.5)))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "rooms.blend"))
    flags = "--venue transit --count 1 --size 1x1 --metric impressions --previews 0 --camera Drone"
    assert (
        main(
            ["place", str(tmp_path / "rooms.blend"), "--out", str(tmp_path / "out"), *flags.split()]
        )
        == 0
    )
    report = json.loads((tmp_path / "out" / "report.json").read_text(encoding="utf-8"))
    (panel,) = report["panels"]
    assert (panel["normal"][0], panel["impressions"]) == pytest.approx((1, 1))
    assert report["visit_s"] == pytest.approx(5, abs=0.2)


def test_the_role_makes_a_visitor_whose_keys_are_part_of_the_level():
    build_rooms()
    with enabled():
        select(drone := camera())
        key(drone, "location", (1, (1, 2, 2)), (25, (3, 2, 2)))
        assert not read().cameras
        bpy.ops.gaze_placement.set_role(role="visitor")
        assert [track.name for track in read().cameras] == ["Drone"]
        before = fingerprint.of_level(bpy.context)
        bpy.context.scene.frame_set(9)
        assert fingerprint.of_level(bpy.context) == before
        key(drone, "location", (25, (4, 2, 2)))
        assert fingerprint.of_level(bpy.context) != before
