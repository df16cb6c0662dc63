"""The road venue and the visitors' attention, through every door."""

import json

import bpy
import pytest
from props import add, box, mesh, save
from sidebar_scene import enabled, select
from studio import command, reports

from gaze_core.brief import brief_toml
from gaze_placement_addon.ui.properties.results import outcome_of

ROAD = "--venue", "road"
METRES = 200


def board(name, x, y, z=5.0):
    """6 x 3 m, with no thickness, facing -X."""
    corners = [(x, y + dy, z + dz) for dy, dz in ((3, -1.5), (-3, -1.5), (-3, 1.5), (3, 1.5))]
    return mesh(name, corners, [(0, 1, 2, 3)])


def route(*points):
    curve = bpy.data.curves.new("Path", "CURVE")
    curve.dimensions = "3D"
    spline = curve.splines.new("POLY")
    spline.points.add(len(points) - 1)
    for point, (x, y) in zip(spline.points, points, strict=True):
        point.co = x, y, 0, 1
    return add("Path", curve)


@pytest.fixture
def road(scene):
    """A strip of ground along +X, and nothing upright."""
    mesh("Ground", [(0, -3, 0), (METRES, -3, 0), (METRES, 3, 0), (0, 3, 0)], [(0, 1, 2, 3)])
    add("Entrance", at=(1, 0, 0))
    add("Exit", at=(METRES - 1, 0, 0))
    return scene


@pytest.fixture
def level(road, tmp_path):
    board("Board near", 120, 8)
    board("Board far", 170, -45)
    return save(tmp_path / "road.blend")


def run(verb, level, *flags):
    out = level.parent / f"out {len(list(level.parent.glob('out *')))}"
    assert command(verb, level, "--out", out, "--previews", 0, *flags) == 0
    return json.loads((out / "report.json").read_text()) | {"folder": out}


def gaze(report):
    return {panel["id"]: panel["gaze_s"] for panel in report["panels"]}


def scored(level, *flags):
    return gaze(run("score", level, "--panels", "Board*", *flags))


def test_boards_are_scored_on_open_ground_with_no_wall(level):
    free = scored(level, *ROAD)
    assert free["Board near"] > free["Board far"] > 0
    assert sum(free.values()) < METRES / 14
    assert scored(level, *ROAD, "--attention", "free") == free
    for flags in ("--attention", "busy"), ("--speed", 40):
        less = scored(level, *ROAD, *flags)
        assert all(0 < less[name] < 0.9 * free[name] for name in free), flags


def test_another_venue_on_open_ground_points_to_the_road(level, tmp_path, capsys):
    assert command("score", level, "--out", tmp_path / "out", "--panels", "Board*") == 2
    assert "venue road" in capsys.readouterr().err


def test_flags_a_brief_the_sidebar_and_the_saved_brief_agree(level, tmp_path):
    by_flags = scored(level, *ROAD, "--attention", "busy")
    (tmp_path / "brief.toml").write_text('[visitors]\nvenue = "road"\nattention = "busy"')
    assert scored(level, "--brief", tmp_path / "brief.toml") == by_flags
    with enabled():
        bpy.ops.wm.open_mainfile(filepath=str(level))
        visitors = bpy.context.scene.gaze_placement.brief.visitors
        visitors.venue, visitors.attention = "road", "busy"
        select(bpy.data.objects["Board near"], bpy.data.objects["Board far"])
        assert bpy.ops.gaze_placement.score_selected() == {"FINISHED"}
        in_sidebar = {panel.id: panel.gaze_s for panel in outcome_of(bpy.context.scene).panels}
        bpy.ops.gaze_placement.save_brief(filepath=str(tmp_path / "saved.toml"))
        saved = save(tmp_path / "saved.blend")
    assert in_sidebar == pytest.approx(by_flags, abs=1e-3)
    assert brief_toml.load(tmp_path / "saved.toml") == brief_toml.load(tmp_path / "brief.toml")
    assert scored(saved) == by_flags


def test_a_batch_drives_each_level_with_its_own_attention(road, tmp_path):
    board("Candidate", 120, 8)
    (levels := tmp_path / "levels").mkdir()
    for name in "free", "busy":
        save(levels / f"{name}.blend")
    (brief := tmp_path / "brief.toml").write_text(
        '[levels."busy.blend".visitors]\nattention = "busy"'
    )
    out, flags = tmp_path / "out", ("--brief", brief, "--previews", 0, "--jobs", 1)
    assert command("batch", levels, "--out", out, *ROAD, *flags) == 0
    free, busy = (json.loads(reports(out)[name]) for name in ("free", "busy"))
    assert free["model"]["venue"] == "road"
    assert 0 < busy["panels"][0]["gaze_s"] < 0.9 * free["panels"][0]["gaze_s"]


def test_a_blend_keeps_its_venue_by_number(scene):
    with enabled():
        venue = scene.gaze_placement.brief.visitors.bl_rna.properties["venue"]
        numbers = {item.identifier: item.value for item in venue.enum_items}
    assert numbers == {"museum": 0, "transit": 1, "road": 2, "street": 3, "arena": 4, "stadium": 5}


def test_drivers_follow_a_curve(scene, tmp_path):
    box("North road", (0, 39, -0.2), (METRES, 45, 0))
    box("South road", (0, -45, -0.2), (METRES, -39, 0))
    board("Board north", 150, 50)
    board("Board south", 150, -50)
    seen = {}
    for y in 42, -42:
        route((5, y), (METRES - 5, y))
        seen[y] = scored(save(tmp_path / f"{y}.blend"), *ROAD)
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / f"{y}.blend"))
        bpy.data.objects.remove(bpy.data.objects["Path"])
    assert seen[42]["Board north"] > 2 * seen[42]["Board south"]
    assert seen[-42]["Board south"] == pytest.approx(seen[42]["Board north"], rel=0.1)


@pytest.mark.parametrize("holder", ["candidates", "a building"])
def test_scoring_repeats_what_placing_found(road, tmp_path, holder):
    if holder == "candidates":
        for number, (x, y) in enumerate([(60, 8), (120, -9), (180, 12), (150, 70)]):
            board(f"Candidate {number}", x, y)
    else:
        box("Depot", (80, 3, 0), (140, 20, 9))
    placed = run("place", save(tmp_path / "road.blend"), *ROAD, "--count", 2)
    assert len(placed["panels"]) == 2 and min(gaze(placed).values()) > 0
    assert all(panel["center"][1] < 20 for panel in placed["panels"])
    again = run("score", placed["folder"] / "placed.blend")
    assert gaze(again) == pytest.approx(gaze(placed), rel=2e-3)


def test_placing_with_nothing_to_hang_on_says_what_to_do(road, tmp_path, capsys):
    level, out = save(tmp_path / "road.blend"), tmp_path / "out"
    assert command("place", level, "--out", out, *ROAD, "--mount", "wall") == 2
    assert "Candidate" in capsys.readouterr().err
    assert not out.exists()


@pytest.mark.parametrize("how", ["hidden navmesh", "shown navmesh", "role"])
def test_drivers_keep_to_a_navmesh_which_hides_nothing(scene, tmp_path, how):
    mesh("Land", [(0, -60, 0), (METRES, -60, 0), (METRES, 60, 0), (0, 60, 0)], [(0, 1, 2, 3)])
    corners = [(0, 37, 0.3), (METRES, 37, 0.3), (METRES, 43, 0.3), (0, 43, 0.3)]
    baked = mesh("Lane" if how == "role" else "NavMesh", corners, [(0, 1, 2, 3)])
    baked.hide_render = how != "shown navmesh"
    if how == "role":
        baked["gaze_role"] = "ground"
    board("Board", 120, 48)
    flags = () if how == "role" else ("--ground", "nav*")
    report = run("score", save(tmp_path / "land.blend"), "--panels", "Board", *ROAD, *flags)
    (panel,) = report["panels"]
    assert panel["floor_z"] == pytest.approx(0, abs=0.01) and 37 < panel["eye"][1] < 43
    assert report["visit_s"] == pytest.approx(METRES / 14, rel=0.05)
