"""`place` and `score`, as a user runs them."""

import json
import math
import os
import signal
import subprocess
import time

import bpy
import numpy as np
import pytest
from PIL import Image
from props import box, mesh, room, save

from gaze_placement_addon.cli import main
from gaze_placement_addon.scene.files.levels import open_level
from gaze_placement_addon.scene.panels.objects import new_material

TINY = ["--preview-width", "32", "--preview-height", "32", "--samples", "1"]


def run(name, level, out, *flags):
    return main([name, str(level), "--out", str(out), "--previews", "0", *flags])


def report(out):
    return json.loads((out / "report.json").read_text(encoding="utf-8"))


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


@pytest.fixture
def level(scene, tmp_path):
    room()
    return save(tmp_path / "salle à 画.blend")


def test_objects_match_the_report_which_repeats_and_the_source_is_unchanged(scene, tmp_path):
    room(100)
    level = save(tmp_path / "centimetres.blend")
    source, first, second = level.read_bytes(), tmp_path / "résultat", tmp_path / "b"
    flags = ["--scale", "0,01", "--count", "3", "--size", "0,8x0,6", "--start", "300,200,0"]
    assert run("place", level, first, *flags) == run("place", level, second, *flags) == 0
    assert (first / "report.json").read_bytes() == (second / "report.json").read_bytes()
    assert level.read_bytes() == source
    open_level(first / "placed.blend")
    assert bpy.context.scene.unit_settings.scale_length == pytest.approx(0.01)
    assert len(bpy.data.objects) == 4
    for row in report(first)["panels"]:
        obj = bpy.data.objects[row["id"]]
        assert (*obj.location, *obj.dimensions) == pytest.approx(
            (*np.multiply(row["center"], 100), 80, 2.7, 60), abs=0.02
        )
        assert tuple(-obj.matrix_world.col[1].xyz) == pytest.approx(row["normal"], abs=1e-3)
        assert obj["gaze_s"] == pytest.approx(row["gaze_s"], abs=1e-3)


def test_a_placed_level_scores_as_it_was_placed_and_can_be_placed_again(level, tmp_path):
    assert run("place", level, tmp_path / "a", "--count", "4") == 0
    assert run("score", tmp_path / "a/placed.blend", tmp_path / "s") == 0
    placed, scored = (
        {row["id"]: row["gaze_s"] for row in report(tmp_path / name)["panels"]} for name in "as"
    )
    assert scored == pytest.approx(placed, rel=1e-3)
    assert run("place", tmp_path / "a/placed.blend", tmp_path / "b", "--count", "2") == 0
    assert len(bpy.data.objects) == 3


def test_score_takes_any_flat_mesh_and_finds_its_visible_face(scene, tmp_path):
    room()
    mesh("Art quad", [(2, 4.98, 1), (2, 4.98, 2), (4, 4.98, 2), (4, 4.98, 1)], [(0, 1, 2, 3)])
    box("Art slab", (0, 0, 0), (1, 0.5, 0.06), at=(0, 2, 1.2)).rotation_euler = (
        math.pi / 2,
        0,
        math.pi / 2,
    )
    box("Art rug", (1, 1, 0), (2, 2, 0.01))
    assert run("score", save(tmp_path / "hung.blend"), tmp_path / "out", "--panels", "Art*") == 0
    result = report(tmp_path / "out")
    rows = {
        row["id"]: (*row["center"], *row["normal"], row["width"], row["height"])
        for row in result["panels"]
    }
    assert rows == {
        "Art quad": pytest.approx((3, 4.98, 1.5, 0, -1, 0, 2, 1), abs=1e-3),
        "Art slab": pytest.approx((0.06, 2.5, 1.45, 1, 0, 0, 1, 0.5), abs=1e-3),
    }
    assert all(row["gaze_s"] > 0 for row in result["panels"])
    assert any("Art rug" in warning for warning in result["warnings"])


def test_textures_resolve_from_the_output_folder(scene, tmp_path):
    Image.new("RGB", (2, 2)).save(tmp_path / "paper.png")
    paper, _ = new_material("Paper", (1, 1, 1))
    room().data.materials.append(paper)
    image = paper.node_tree.nodes.new("ShaderNodeTexImage").image = bpy.data.images.load(
        str(tmp_path / "paper.png")
    )
    level = save(tmp_path / "level.blend")
    image.filepath = "//paper.png"
    assert run("place", save(level), tmp_path / "deep/out", "--count", "1") == 0
    open_level(tmp_path / "deep/out/placed.blend")
    assert sorted(image.size[0] > 1 for image in bpy.data.images) == [True, True]


def test_a_missing_texture_that_blender_would_pack_is_no_obstacle(level, tmp_path):
    image = bpy.data.images.new("Lost", 1, 1)
    image.source, image.filepath, image.use_fake_user, bpy.data.use_autopack = (
        "FILE",
        "//lost.png",
        True,
        True,
    )
    with pytest.raises(RuntimeError, match="pack"):
        save(level)
    assert run("place", level, tmp_path / "out", "--count", "1") == 0
    open_level(tmp_path / "out/placed.blend")
    assert report(tmp_path / "out")["panels"][0]["id"] in bpy.data.objects


def test_a_rerun_removes_its_own_old_pictures_and_no_others(level, tmp_path):
    out = tmp_path / "out"
    assert run("place", level, out, "--count", "2", "--previews", "2", *TINY) == 0
    retouched, _ = sorted((out / "previews").iterdir())
    retouched.write_bytes(b"retouched")
    (out / "previews/03_mine.png").write_bytes(b"mine")
    assert run("place", level, out, "--count", "2") == 0
    assert sorted(contents(out / "previews").values()) == [b"mine", b"retouched"]


def test_a_goal_out_of_reach_exits_3_with_a_result(level, tmp_path, capsys):
    assert run("place", level, tmp_path / "out", "--target", "90000", "--count", "2") == 3
    assert len(report(tmp_path / "out")["panels"]) == 2
    assert "NOT met" in capsys.readouterr().out


def refusal(capsys, folder, *words):
    """The one line with which a run is refused, having changed nothing in `folder`."""
    before = contents(folder), sorted(folder.iterdir())
    capsys.readouterr()
    assert run(*words) == 2
    assert (contents(folder), sorted(folder.iterdir())) == before
    (line,) = capsys.readouterr().err.splitlines()
    return line


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--count", "many"], "not a whole number"),
        (["--count", "-3"], "count cannot be -3"),
        (["--target", "1,500"], "1500 or 1.500"),
        (["--target", "nan"], "target"),
        (["--size", "big"], "not a size"),
        (["--start", "-1,2"], "not a point"),
        (["--venue", "zoo"], "museum, transit"),
        (["--colour", "red"], "--colour"),
        (["--size", "9x9"], "wall"),
    ],
)
def test_nonsense_flags_are_refused(level, tmp_path, capsys, flags, cause):
    assert cause in refusal(capsys, tmp_path, "place", level, tmp_path / "out", *flags)


@pytest.mark.parametrize("suffix", [".blend", ".glb", ".fbx", ".ply"])
def test_missing_empty_and_truncated_files_are_refused(level, tmp_path, capsys, suffix):
    path = tmp_path / f"level{suffix}"
    exporters = {
        ".glb": bpy.ops.export_scene.gltf,
        ".fbx": bpy.ops.export_scene.fbx,
        ".ply": bpy.ops.wm.ply_export,
    }
    exporters.get(suffix, bpy.ops.wm.save_as_mainfile)(filepath=str(path))
    whole = path.read_bytes()
    for kept in (len(whole) // 2, len(whole) * 9 // 10, 0):
        path.write_bytes(whole[:kept])
        assert path.name in refusal(capsys, tmp_path, "place", path, tmp_path / "out")
    path.unlink()
    assert "check the path" in refusal(capsys, tmp_path, "place", path, tmp_path / "out")


def test_the_level_is_never_overwritten(level, tmp_path, capsys):
    source = level.rename(tmp_path / "placed.blend")
    assert "overwrite" in refusal(capsys, tmp_path, "place", source, tmp_path)


def test_an_output_folder_that_cannot_be_made_is_refused(level, tmp_path, capsys):
    assert "Cannot write" in refusal(capsys, tmp_path, "place", level, level / "out")


def test_score_says_when_nothing_matches(level, tmp_path, capsys):
    assert "'Art*'" in refusal(
        capsys, tmp_path, "score", level, tmp_path / "out", "--panels", "Art*"
    )


@pytest.mark.skipif(os.name == "nt", reason="needs a limit on the size of files")
def test_a_full_disk_leaves_the_earlier_result(level, tmp_path, capsys):
    import resource

    out = tmp_path / "out"
    assert run("place", level, out, "--count", "1") == 0
    limits, handler = (
        resource.getrlimit(resource.RLIMIT_FSIZE),
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN),
    )
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))
    try:
        line = refusal(capsys, out, "place", level, out, "--count", "2")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert "Cannot write" in line


def test_the_terminal_gets_the_summary_and_nothing_of_blenders(command, level, tmp_path):
    words = ["place", level, "--out", "out", "--count", "2", "--previews", "1", *TINY]
    done = subprocess.run([*command, *words], cwd=tmp_path, capture_output=True, text=True)
    lines = [line.split()[0] for line in done.stdout.splitlines() if not line.startswith("Warning")]
    assert (done.returncode, done.stderr, lines) == (
        0,
        "",
        ["2", "Panels:", "Against", "The", "Model:", "Open"],
    )


def test_the_command_ends_after_a_gltf_level_and_leaves_no_temporary_files(
    command, level, tmp_path
):
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "level.glb"))
    (tmp_path / "temp").mkdir()
    words, environment = (
        ["place", "level.glb", "--out", "out", "--previews", "0"],
        {"TMPDIR": str(tmp_path / "temp")},
    )
    assert (
        subprocess.run(
            [*command, *words], cwd=tmp_path, env=os.environ | environment, timeout=300
        ).returncode
        == 0
    )
    assert not list((tmp_path / "temp").iterdir())


@pytest.mark.skipif(os.name == "nt", reason="needs signals")
def test_ctrl_c_during_a_render_writes_nothing(command, level, tmp_path):
    words = [
        "place",
        level,
        "--out",
        tmp_path / "out",
        "--count",
        "9",
        "--previews",
        "9",
        *TINY,
        "--samples",
        "64",
    ]
    child = subprocess.Popen([*command, *words], stderr=subprocess.PIPE, text=True)
    while child.poll() is None and not any(tmp_path.glob("out/*/previews/*.png")):
        time.sleep(0.01)
    child.send_signal(signal.SIGINT)
    assert (child.communicate()[1], child.returncode) == ("Stopped.\n", 130)
    assert not (tmp_path / "out").exists()


def test_help_and_commands_that_need_no_blender_do_not_load_it(command):
    script = (
        "import sys; from gaze_placement_addon.cli import main;"
        "codes = [main([name, '--help']) for name in ('place', 'evaluate-search')];"
        "sys.exit(any(codes) or 'bpy' in sys.modules)"
    )
    assert subprocess.run([command[0], "-c", script], capture_output=True).returncode == 0
