"""Scoring finds the boards that a person sees, however they are shared out among meshes."""

import json
import random
from itertools import product

import bpy
import numpy as np
import pytest
from mathutils import Matrix
from props import BOX_FACES, box, mesh, room, save
from sidebar_scene import enabled, select
from studio import command

NORTH, SOUTH = (0, -1, 0), (0, 1, 0)  # the normals of what hangs on those walls


def quad(x, y, width=1.0, height=0.8, flip=False):
    """Around x, 1.5 m up, facing -Y."""
    corners = [
        (x + dx * width / 2, y, 1.5 + dz * height / 2)
        for dx, dz in ((-1, -1), (1, -1), (1, 1), (-1, 1))
    ]
    return [corners[::-1] if flip else corners]


def slab(x, y, width=1.2, height=1.0, depth=0.04, z=1.5):
    """From y toward -Y. Its faces share no vertices, as after an import."""
    corners = list(
        product((x - width / 2, x + width / 2), (y - depth, y), (z - height / 2, z + height / 2))
    )
    return [[corners[n] for n in face] for face in BOX_FACES]


def bars(x, y):
    sides = [slab(x + dx, y, 0.1, 1.0) for dx in (-0.55, 0.55)]
    return sides + [slab(x, y, 1.0, 0.1, z=z) for z in (1.05, 1.95)]


def make(name, faces):
    return mesh(
        name,
        [point for face in faces for point in face],
        np.arange(4 * len(faces)).reshape(-1, 4).tolist(),
    )


def make_all(parts, one_mesh):
    if one_mesh:
        return make("Art", [face for part in parts for face in part])
    return [make(f"Art {number}", part) for number, part in enumerate(parts)]


def scored(tmp_path, *flags):
    level, out = save(tmp_path / "level.blend"), tmp_path / "out"
    assert command("score", level, "--out", out, "--previews", 0, "--panels", "Art*", *flags) == 0
    return json.loads((out / "report.json").read_text())


def assert_faces(report, *expected):
    found = [
        (*row["center"][:2], *row["normal"], row["width"], row["height"])
        for row in report["panels"]
    ]
    assert np.array(sorted(np.round(found, 3).tolist())) == pytest.approx(
        np.array(sorted(expected)), abs=2e-3
    )


FRAMED = {
    "canvas on a slab": [slab(3, 5), quad(3, 4.959)],
    "flipped canvas on a flat frame": [quad(3, 4.97, 1.2, 1.0), quad(3, 4.96, flip=True)],
    "canvas, glass and four bars": [quad(3, 4.98), quad(3, 4.965), *bars(3, 5)],
    "canvas on a stretcher": [slab(3, 5, depth=0.039), quad(3, 4.96, 1.2, 1.0)],
}


@pytest.mark.parametrize("one_mesh", [False, True])
@pytest.mark.parametrize("kind", FRAMED)
def test_a_frame_and_its_canvas_are_one_panel(scene, tmp_path, kind, one_mesh):
    room()
    make_all(FRAMED[kind], one_mesh)
    report = scored(tmp_path)
    assert_faces(report, (3, 4.96, *NORTH, 1.2, 1.0))
    assert not [warning for warning in report["warnings"] if "Art" in warning]


@pytest.mark.parametrize("one_mesh", [False, True])
def test_pictures_on_two_sides_of_a_thin_wall_or_of_a_sign_stay_two(scene, tmp_path, one_mesh):
    room()
    make("Partition", quad(1.2, 2.5, 2.4, 3))
    on_wall = [quad(1, 2.49, 1.2, 1.0), quad(1, 2.51)]
    make_all([*on_wall, quad(4, 2.49), quad(4, 2.51, flip=True)], one_mesh)
    sides = (
        (1, 2.49, *NORTH, 1.2, 1),
        (1, 2.51, *SOUTH, 1, 0.8),
        (4, 2.49, *NORTH, 1, 0.8),
        (4, 2.51, *SOUTH, 1, 0.8),
    )
    assert_faces(scored(tmp_path), *sides)


def test_neighbours_that_touch_stay_two(scene, tmp_path):
    room()
    make_all([quad(2, 4.98), quad(2.9, 4.98, 0.9)], one_mesh=False)
    assert len(scored(tmp_path)["panels"]) == 2


@pytest.mark.parametrize("seed", range(3))
def test_joining_meshes_changes_no_forecast(scene, tmp_path, seed):
    rng, found = random.Random(seed), []
    turn = Matrix.Rotation(rng.uniform(0, 6.28), 4, "Z")
    north = [part for x in (1.2, 4) for part in (slab(x, 5), quad(x, 4.959, rng.uniform(0.6, 1.1)))]
    south = [quad(rng.uniform(1, 5), 0.02, flip=rng.random() < 0.5)]
    west = [[[(0.02, 5 - x, z) for x, _, z in quad(0.55, 0)[0]]]]
    for one_mesh in (False, True):
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        room()
        make_all(north + south + west, one_mesh)
        for obj in bpy.data.objects:
            obj.matrix_world = turn
        found.append(sorted(row["gaze_s"] for row in scored(tmp_path)["panels"]))
    assert len(found[0]) == 4 and min(found[0]) > 0
    assert found[1] == pytest.approx(found[0], rel=0.01)


def test_boards_that_are_welded_together_are_named_and_left_out(scene, tmp_path):
    room()
    make("Art", quad(3, 4.98))
    ends = quad(1, 1)[0], quad(1, 4)[0]
    link = [ends[0][0], (0.501, 1, 1.1), (0.501, 4, 1.1), ends[1][0]]
    make("Art pair", [*ends, link])
    report = scored(tmp_path)
    assert [row["id"] for row in report["panels"]] == ["Art"]
    assert any("Art pair is far from flat" in warning for warning in report["warnings"])


def test_the_sidebar_scores_them_again_after_a_renaming_and_check_finds_no_fault(scene, tmp_path):
    room()
    frame = box("Frame", (2.4, 4.96, 1), (3.6, 5, 2))
    canvas, pair = (
        make("Canvas", quad(3, 4.959)),
        make("Pair", quad(1, 4.98) + quad(3, 0.02, flip=True)),
    )
    bpy.context.view_layer.update()
    select(frame, canvas, pair)
    with enabled():
        buttons, results = bpy.ops.gaze_placement, scene.gaze_placement.results
        buttons.score_selected()
        first = [(row.object.name, row.gaze_s) for row in results.rows]
        assert sorted(name for name, _ in first) == ["Canvas", "Pair", "Pair"]
        frame.name, pair.name = "Old frame", "Boards"
        buttons.score()
        assert [row.gaze_s for row in results.rows] == [gaze for _, gaze in first]
        buttons.save_json(filepath=str(tmp_path / "report.json"))
    rows = json.loads((tmp_path / "report.json").read_text())["panels"]
    made_of = {"Boards#1": ["Boards"], "Boards#2": ["Boards"], "Canvas": ["Canvas", "Old frame"]}
    assert {row["id"]: row["objects"] for row in rows} == made_of
    assert command("check", save(tmp_path / "level.blend"), tmp_path / "report.json") == 0
