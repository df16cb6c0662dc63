"""Prefabs through the commands and the sidebar, and their export to the real Godot."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import bpy
import numpy as np
import pytest
import sidebar_scene
from prefabs import HEIGHT, POSTS_M, WIDTH, board
from props import box, save
from studio import command, save_room

from gaze_core.level.faces import TWO_SIDED_DEPTH_M
from gaze_core.report.godot import without_hints

BRIEF = """
[visitors]
venue = "transit"
simulated = 12
[output]
previews = 0
[[groups]]
name = "Totems"
prefab = "Totem-col"
count = 2
[[groups]]
name = "Frames"
prefab = "frame"
sizes = ["1.2x1.2"]
mounts = ["wall"]
count = 2
[[groups]]
name = "Plain"
sizes = ["1.2x0.675"]
mounts = ["wall"]
count = 2
[[groups]]
name = "Posts"
mounts = ["standing"]
count = 1
"""
READ_BACK = """extends SceneTree
func _init():
	var found = {}
	for node in load("res://panels.glb").instantiate().get_children():
		var arrays = node.mesh.surface_get_arrays(0)
		var corners = []
		for at in arrays[Mesh.ARRAY_INDEX]:
			var point = node.transform * arrays[Mesh.ARRAY_VERTEX][at]
			var uv = arrays[Mesh.ARRAY_TEX_UV][at]
			corners.append([point.x, point.y, point.z, uv.x, uv.y])
		var bounds = node.transform * node.get_aabb()
		for child in node.get_children():
			bounds = bounds.merge(node.transform * child.transform * child.get_aabb())
		var vectors = [node.position, node.basis.z, node.rotation_degrees, bounds.position]
		found[node.get_meta("extras")["id"]] = {
			"vectors": vectors.map(func(each): return [each.x, each.y, each.z]),
			"corners": corners,
			"below": node.find_children("*").map(func(each): return each.get_class()),
			"pixels": node.mesh.surface_get_material(0).albedo_texture.get_width(),
		}
	print("FOUND", JSON.stringify(found))
	quit()
"""


def report(folder):
    return json.loads((folder / "report.json").read_text())["panels"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A turned hall with two prefabs parked in it, placed and exported."""
    folder = tmp_path_factory.mktemp("prefabs")
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    box("Hall", (-8, -5, 0), (8, 5, 3.5)).rotation_euler.z = 0.4
    board("Totem-col", two_sided=True), board("Frame", posts=False)
    (folder / "brief.toml").write_text(BRIEF)
    level = save(folder / "hall.blend")
    assert command("place", level, "--brief", folder / "brief.toml", "--out", folder) == 0
    assert command("export", folder, "--out", folder / "engine", "--engine", "godot") == 0
    return folder


def in_hall(obj):
    """(2, 3) the box around an object and its children, along the hall's walls."""
    to_hall = bpy.data.objects["Hall"].matrix_world.inverted()
    every = obj, *obj.children
    points = [to_hall @ each.matrix_world @ at.co for each in every for at in each.data.vertices]
    return np.array([np.min(points, axis=0), np.max(points, axis=0)])


@pytest.mark.parametrize("exported", [False, True])
def test_prefabs_stand_on_the_floor_or_lie_on_the_wall(folder, exported):
    bpy.ops.wm.open_mainfile(filepath=str(folder / ("hall.blend" if exported else "placed.blend")))
    if exported:
        bpy.ops.import_scene.gltf(filepath=str(folder / "engine" / "panels.glb"))
    meshes = set()
    for panel in report(folder):
        obj, size = bpy.data.objects[panel["id"]], (panel["width"], panel["height"])
        low, high = in_hall(obj)
        to_wall = np.min(np.subtract((8, 5), np.abs([low[:2], high[:2]])))
        meshes |= {child.data for child in obj.children}
        if panel["group"] == "Totems":
            assert (size, panel["supports"], panel["two_sided"]) == ((WIDTH, HEIGHT), [], True)
            assert panel["center"][2] == pytest.approx(POSTS_M + HEIGHT / 2, abs=1e-3)
        if panel["mount"] == "standing":
            assert low[2] == pytest.approx(0, abs=1e-3)
            # A prefab has a passage all round, and a plain totem on one side at least.
            assert to_wall > (0.95 if panel["prefab"] else 0)
        else:
            assert size == (1.2, 0.675) and -1e-3 < to_wall < 0.01
        assert bool(obj.children) == bool(panel["prefab"])
    assert len(meshes) == (2 if exported else 7)


def test_a_placed_level_scores_checks_and_places_the_same_again(folder, tmp_path):
    def summary(folder):
        keys = "id", "center", "prefab", "two_sided", "supports"
        return [
            ([panel[key] for key in keys], round(panel["gaze_s"], 3)) for panel in report(folder)
        ]

    for verb in "score", "place":
        assert command(verb, folder / "placed.blend", "--out", tmp_path / verb) == 0
        assert summary(tmp_path / verb) == summary(folder)
    assert command("check", folder / "hall.blend", folder / "report.json") == 0


def test_the_sidebar_follows_a_change_to_the_prefab():
    with sidebar_scene.enabled():
        sidebar_scene.build_rooms()
        made = board(posts=False, linked=False)
        sidebar_scene.ask_for(2).prefab = "Board"
        for factor in 1.0, 0.5:
            for obj in made.objects:
                obj.scale = [factor] * 3
            assert bpy.ops.gaze_placement.place() == {"FINISHED"}
            found = [(obj.dimensions.x, len(obj.children)) for obj in sidebar_scene.panels()]
            assert found == [(pytest.approx(WIDTH * factor), 2)] * 2


def test_a_name_keeps_none_of_godots_hints():
    names = "Ring-loop", "Big_Wheel_0042", "A$noimp b", "Wheel", "Ring-loop_a1"
    assert [without_hints(name) for name in names] == [
        *("Ring loop", "Big Wheel_0042", "A noimp b", "Wheel", "Ring-loop_a1")
    ]


@pytest.fixture
def godot():
    """A folder, and a way to run Godot on it: under GAZE_GODOT_ROOT, or from the path."""
    root = os.environ.get("GAZE_GODOT_ROOT")
    if not (root or shutil.which("godot")):
        pytest.skip("needs godot 4.4 or later on the path, or GAZE_GODOT_ROOT")
    with tempfile.TemporaryDirectory(dir=root and Path(root, "tmp")) as project:

        def run(*words):
            start = ["chroot", root, "godot"] if root else ["godot"]
            where = "--path", project.removeprefix(root.rstrip("/") if root else "")
            done = subprocess.run(
                [*start, "--headless", *where, *words], capture_output=True, text=True, timeout=100
            )
            assert done.returncode == 0, done.stderr
            return done.stdout + done.stderr

        yield Path(project), run


def test_godot_imports_an_export_where_it_belongs_and_makes_no_junk(folder, godot):
    project, run = godot
    shutil.copytree(folder / "engine", project, dirs_exist_ok=True)
    (project / "project.godot").write_text("config_version=5\n")
    before = {path.name for path in project.iterdir()}
    said = run("--import")
    complaints = [line for line in said.splitlines() if "ERROR" in line or "WARNING" in line]
    assert [line for line in complaints if "/proc/self/exe" not in line] == []  # none in a chroot
    assert {path.name for path in project.iterdir()} - before == {".godot"}
    (project / "read.gd").write_text(READ_BACK)
    found = json.loads(run("--script", "read.gd").partition("FOUND")[2].splitlines()[0])
    table = np.genfromtxt(project / "panels.csv", None, delimiter=",", names=True, encoding="utf-8")
    assert set(found) == set(table["id"]) == {panel["id"] for panel in report(folder)}
    for panel in report(folder):
        got, (row,) = found[panel["id"]], table[table["id"] == panel["id"]]
        center, normal = (np.array([x, z, -y]) for x, y, z in (panel["center"], panel["normal"]))
        position, facing, degrees, lowest = got["vectors"]
        assert [*position, *facing] == pytest.approx([*center, *normal], abs=1e-4)
        assert degrees == pytest.approx([row["rot_x"], row["rot_y"], row["rot_z"]], abs=1e-2)
        assert got["below"] == ["MeshInstance3D"] * bool(panel["prefab"]) and got["pixels"] > 100
        assert (abs(lowest[1]) < 1e-3) == (panel["mount"] == "standing")
        corners = np.array(got["corners"])
        axes = np.array([np.cross((0, 1, 0), normal), (0, 1, 0), normal])
        right, up, out = axes @ (corners[:, :3] - center).T
        is_back = out < -TWO_SIDED_DEPTH_M / 2
        assert is_back.any() == panel["two_sided"]
        assert corners[:, 3:].tolist() == np.column_stack([(right > 0) ^ is_back, up < 0]).tolist()


@pytest.mark.parametrize("suffix", [".blend", ".glb"])
def test_a_prefab_in_a_file_of_its_own_keeps_its_size_in_a_level_of_other_units(tmp_path, suffix):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    board(posts=False)
    file = tmp_path / f"props{suffix}"
    save(file) if suffix == ".blend" else bpy.ops.export_scene.gltf(filepath=str(file))
    level = save_room(tmp_path / "room.blend", unit=0.01)
    flags = "--previews", 0, "--count", 2, "--visit-length", 0.5, "--prefab-file", file
    assert command("place", level, "--out", tmp_path / "first", *flags) == 0
    assert command("place", tmp_path / "first" / "placed.blend", "--out", tmp_path / "again") == 0
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "again" / "placed.blend"))
    widths = sorted(obj.dimensions.x / 100 for obj in bpy.context.scene.objects)
    assert widths[:-1] == pytest.approx([WIDTH] * 4 + [WIDTH + 0.1] * 2)
