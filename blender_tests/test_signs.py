"""Direction signs in real Blender, on one T-junction whose exit is to the left."""

import json
import math

import bpy
import numpy as np
import props
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mathutils import Vector
from sidebar_scene import enabled, select

from gaze_core.errors import BadInput
from gaze_core.signage import ARROWS, SignLine, letter_height, sign_size
from gaze_placement_addon import cli
from gaze_placement_addon.scene.panels.glyphs import filled
from gaze_placement_addon.scene.panels.hang import read_panels
from gaze_placement_addon.scene.panels.lettering import as_displayed
from gaze_placement_addon.scene.panels.sign_layout import face_of
from gaze_placement_addon.ui.operators import signs as sign_operators
from gaze_placement_addon.ui.properties.results import outcome_of
from gaze_placement_addon.ui.runtime import session, staleness

# Visitors walk north up the stem. Each arm turns a corner, so neither end shows from the junction.
OUTLINE = [(-1.5, 0), (1.5, 0), (1.5, 7), (8, 7), (8, 15), (5, 15), (5, 10)]
OUTLINE += [(-x, y) for x, y in OUTLINE[:1:-1]]
ops = bpy.ops.gaze_placement


def build_junction():
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    n = len(OUTLINE)
    walls = [(at, at + n, (at + 1) % n + n, (at + 1) % n) for at in range(n)]
    corners = [(x, y, z) for z in (0, 3.2) for x, y in OUTLINE]
    props.mesh("Passages", corners, [*walls, range(n), range(2 * n - 1, n - 1, -1)])
    props.add("Entrance", at=(0, 0.5, 0))
    props.add("Exit", at=(-6.5, 14.5, 0))


def run(*words):
    return cli.main([*map(str, words), "--previews", "0"])


def signs():
    return [obj for obj in bpy.context.scene.objects if "gaze_panel" in obj and "gaze_to" in obj]


def direct():
    ops.score_signs()
    return outcome_of(bpy.context.scene).wayfinding.direct


def lettering_lies(obj):
    """Toward which of the world's sides: a short name and its arrow keep to the arrow's edge."""
    faces = [face for face in obj.data.polygons if face.material_index == 2]
    middle = sum((face.center * face.area for face in faces), Vector())
    return "west" if (obj.matrix_world.to_3x3() @ middle).x < 0 else "east"


def stale():
    return staleness.what_changed(bpy.context.scene, session.current().look_again(bpy.context))


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("signs")
    build_junction()
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "level.blend"))
    (folder / "few.toml").write_text("visitors.simulated = 10\nvisitors.visit_length = 0.5")
    flags = "--to", "Exit", "--target", "80%", "--count", 1, "--brief", folder / "few.toml"
    assert run("signs", folder / "level.blend", "--out", folder, *flags) == 0
    return folder


@pytest.fixture
def sign(out):
    with enabled():
        bpy.ops.wm.open_mainfile(filepath=str(out / "placed.blend"))
        yield signs()[0]


def test_the_command_puts_up_a_sign_that_points_to_the_exit(out, sign):
    report = json.loads((out / "report.json").read_text())
    (panel,) = report["panels"]
    assert (panel["points"], panel["id"]) == ("left", sign.name) and panel["normal"][1] < -0.9
    assert report["wayfinding"]["direct"] >= 0.8 > 0.65 > report["wayfinding"]["direct_unsigned"]
    assert (sign["gaze_to"], lettering_lies(sign)) == ("Exit", "west")
    assert [each.state for each in read_panels(bpy.context, 1.0)] == ["free"]


def test_the_command_scores_an_edited_arrow(out, sign, tmp_path, capfd):
    sign["gaze_points"] = " Right"
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "turned.blend"))
    assert run("score", tmp_path / "turned.blend", "--out", tmp_path) == 3
    found = json.loads((tmp_path / "report.json").read_text())["wayfinding"]
    assert found["direct"] < found["direct_unsigned"]
    said = capfd.readouterr().out
    assert "Decision point 1" in said and "no test on people" in said and "wrong way" in said


def test_each_edit_counts_as_a_visitor_would_see_it(sign):
    signed = direct()
    unsigned = outcome_of(bpy.context.scene).wayfinding.direct_unsigned
    turn = sign.rotation_euler.copy()

    def direct_with(name, value):
        before = getattr(sign, name)
        before = before.copy() if hasattr(before, "copy") else before
        setattr(sign, name, value)
        assert stale()
        found = direct()
        setattr(sign, name, before)
        return found

    assert direct_with("scale", (-1, 1, 1)) < unsigned - 0.2
    assert direct_with("rotation_euler", (turn.x, math.pi, turn.z)) < unsigned - 0.2
    assert direct_with("rotation_euler", (0, 0, turn.z + math.pi)) == pytest.approx(unsigned, 0.1)
    assert direct_with("hide_render", True) == pytest.approx(unsigned)
    assert direct() == pytest.approx(signed)
    props.box("Crate", (-1.4, -0.3, -0.5), (1.4, -0.1, 0.5), at=sign.location)
    assert direct() < signed - 0.2


def test_a_mirror_that_is_applied_still_counts(sign):
    sign.scale.x = -1
    select(sign)
    bpy.ops.object.transform_apply()
    (seen,) = read_panels(bpy.context, 1.0)
    assert seen.lines == (SignLine("Exit", "right"),) and seen.normal[1] < -0.9


def test_an_edited_arrow_is_drawn_again_and_kept(sign):
    signed = direct()
    sign["gaze_points"] = "right"
    assert "Panels have changed" in stale()
    assert direct() < 0.3 and not stale()
    assert (lettering_lies(sign), sign["gaze_state"]) == ("east", "pinned")
    sign.scale.x = -1
    select(sign)
    ops.set_arrow(points="right")  # as seen, so mirrored once more
    assert (sign["gaze_points"], lettering_lies(sign)) == ("left", "east")
    ops.set_arrow(points="left")
    assert direct() == pytest.approx(signed)
    sign["gaze_points"] = "lfet"
    with pytest.raises(RuntimeError, match="unknown gaze_points 'lfet': choose from"):
        ops.score()
    sign["gaze_points"], sign["gaze_to"] = "left", ""
    with pytest.raises(RuntimeError, match="names no destination"):
        ops.place()
    sign["gaze_to"] = "Exit"
    ops.clear()
    assert not signs()


def test_signs_and_paintings_leave_each_other_alone(sign, tmp_path):
    def as_hung(of_signs):
        hung = [each for each in read_panels(bpy.context, 1.0) if bool(each.lines) == of_signs]
        uids = [bpy.data.objects[each.name].session_uid for each in hung]
        return uids, [(each.state, each.group, each.brief_key, each.center) for each in hung]

    before = as_hung(True)
    group = bpy.context.scene.gaze_placement.brief.groups[0]
    group.use_count, group.count = True, 2
    ops.place()
    assert as_hung(True) == before
    paintings = as_hung(False)
    ops.place_signs()
    assert as_hung(False) == paintings and len(paintings[0]) == 2
    assert len(signs()) == 1 and not stale()
    bpy.context.scene.gaze_placement.brief.signs.direct = 0.7
    assert "Settings have changed" in stale()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "both.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "both.blend"))
    stored = outcome_of(bpy.context.scene)
    assert [each.lines for each in stored.panels if each.lines] == [(SignLine("Exit", "left"),)]
    assert stored.wayfinding.decisions[0].wrong_turns and stored.wayfinding.routes


def test_a_sign_is_exported_with_its_lettering(sign, tmp_path):
    sign["gaze_points"] = "right"
    ops.export_glb(filepath=str(tmp_path / "signs.glb"))
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "signs.glb"))
    (obj,) = bpy.data.objects
    slot = obj.material_slots.find("Panel Sign Lettering")
    letters = [
        obj.matrix_world @ face.center for face in obj.data.polygons if face.material_index == slot
    ]
    assert obj["points"] == "right" and np.mean([at.x for at in letters]) > obj.location.x


def test_the_levels_own_sign_is_scored_and_needs_no_other(sign):
    bpy.data.objects.remove(sign)
    board = props.box("Board", (-0.9, 9.95, 1.7), (0.9, 10.02, 2.2))
    unsigned = direct()
    select(board)
    ops.set_role(role="sign")
    assert "level has changed" in stale()
    ops.set_arrow(points="left")
    assert (board["gaze_to"], board["gaze_points"]) == ("Exit", "left")
    ops.place_signs()
    assert not signs() and outcome_of(bpy.context.scene).wayfinding.direct > unsigned + 0.25
    board.hide_render = True
    assert direct() == pytest.approx(unsigned, abs=0.02)


@pytest.mark.parametrize("turn", [0, math.pi])
def test_own_signs_are_known_by_name_or_properties_and_face_the_room(turn):
    build_junction()
    for name in ("sign_exit_LEFT.001", "Sign Post Left", "Sign Trains", "Exit sign"):
        board = props.box(name, (-0.5, -0.02, -0.2), (0.5, 0.02, 0.2), at=(0, 9.99, 2))
        board.rotation_euler.z = turn
    holder = props.add("Holder", at=(9, 9, 9))
    holder["gaze_to"], holder["gaze_points"], holder["gaze_climbs"] = "Gate, 2", "back", "up"
    props.box("Plate", (-9.5, -4.02, -7), (-8.5, -4, -6.6)).parent = holder
    level = props.read()
    assert {each.name: each.lines for each in level.signs} == {
        "Holder": (SignLine("Gate, 2", "back", "up"),),
        "sign_exit_LEFT.001": (SignLine("exit", "left"),),
    }
    faces = [[*each.center, *each.normal, each.width, each.height] for each in level.signs]
    assert np.allclose(
        faces, [[0, 4.98, 2.2, 0, -1, 0, 1, 0.4], [0, 9.97, 2, 0, -1, 0, 1, 0.4]], atol=1e-5
    )
    assert {"Plate", "sign_exit_LEFT.001"} < set(level.part_names)
    holder["gaze_to"] = ""
    with pytest.raises(BadInput, match="Holder names no destination"):
        props.read()


def test_empties_mark_their_own_place_or_that_of_their_meshes():
    build_junction()
    props.add("Toilets", at=(1, 2, 3)).hide_viewport = True
    inner = props.add("Counter", at=(0, 1, 0))
    inner.parent = props.add("Cafe")
    props.box("Top", (4, 4, 0), (6, 6, 2)).parent = inner
    markers = dict(props.read(scale=2).markers)
    assert markers == {"Toilets": (2, 4, 6), "Cafe": (10, 12, 2), "Counter": (10, 12, 2)}


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ((), "Signs need a destination"),
        (("--to", "Exit", "--size", "1x1"), "--size"),
        (("--to", "Exit", "--direct", "90"), "0.05 to 0.99"),
    ],
)
def test_a_mistake_is_refused(out, tmp_path, capfd, flags, words):
    assert run("signs", out / "level.blend", "--out", tmp_path / "out", *flags) == 2
    assert words in capfd.readouterr().err and not (tmp_path / "out").exists()


def test_a_batch_job_places_all_that_its_brief_asks_for(out, tmp_path):
    from gaze_placement_addon.batch.child import _place

    asked = {"signs": {"to": ["Exit"], "direct": 0.8}, "group": {"count": 1}}
    asked["visitors"] = {"simulated": 10, "visit_length": 0.5}
    layers = [(asked | {"output": {"previews": 0}}, "")]
    (tmp_path / "job.json").write_text(json.dumps({"layers": layers}))
    assert _place(out / "level.blend", tmp_path / "out", tmp_path / "job.json")["code"] == 0
    report = json.loads((tmp_path / "out" / "report.json").read_text())
    assert {panel["group"] for panel in report["panels"]} == {"Panels", "Signs"}


line = st.builds(
    SignLine,
    st.text("WiÅg 1.<{%\nЖמخ", min_size=1, max_size=40),
    st.sampled_from(ARROWS),
    st.sampled_from(["", "up", "down"]),
)


@settings(max_examples=8, derandomize=True, deadline=None)
@given(st.lists(line, min_size=1, max_size=5))
def test_any_lines_stay_on_the_board(lines):
    size = sign_size([each.to for each in lines], 0.1)
    assert (abs(face_of(lines, size)).max(axis=(0, 1)) < np.multiply(size, 0.49)).all()


@pytest.mark.parametrize(
    ("points", "way"), [("left", (-1, 0)), ("right", (1, 0)), ("ahead", (0, 1))]
)
def test_an_arrow_has_its_head_toward_its_way(points, way):
    corners = face_of([SignLine(" ", points)], (1.0, 0.2)).reshape(-1, 2)
    along, across = corners @ way, corners @ (way[1], way[0])
    assert (
        np.ptp(across[along > along.max() - 1e-6])
        < 1e-6
        < np.ptp(across[along < along.min() + 1e-6])
    )


def test_capitals_are_as_high_as_the_forecast_takes_them():
    corners = face_of([SignLine("HELL", "left")], (1.2, 0.3)).reshape(-1, 2)
    height = np.ptp(corners[corners[:, 0] > -0.2, 1])
    assert height == pytest.approx(letter_height(1.2, 0.3, ["HELL"]), rel=0.02)


def test_overlapping_outlines_are_filled_once_and_holes_stay_open():
    square = np.array([(0, 0), (1, 0), (1, 1), (0, 1.0)])
    loops = [square * 3, (square + 1)[::-1], square * (2, 1) + (2.5, 1), (square + 8)[::-1]]
    along, across = np.diff(filled(loops, 0.1), axis=1).transpose(1, 2, 0)
    area = abs(along[0] * across[1] - along[1] * across[0]).sum() / 2
    assert area == pytest.approx(3.2**2 - 0.8**2 + 1.5 * 1.2 + 1.2**2, rel=1e-4)


def test_scripts_that_run_from_the_right_are_turned_and_joined():
    assert as_displayed("Gate  (2)\n") == "Gate (2)"
    assert as_displayed("שער 12") == "12 רעש"
    assert as_displayed("باب") == "\ufe8f\ufe8e\ufe91"  # alone, final, initial
    assert as_displayed("\u0928\u093f") == "\u093f\u0928"


def test_the_sidebar_offers_every_arrow():
    assert set(sign_operators.ARROWS) == set(ARROWS)
