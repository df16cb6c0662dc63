"""The `survey` command, and taking or leaving a space from flags and from the sidebar."""

import json
from collections import Counter

import bpy
import pytest
from sidebar_scene import add_box, ask_for, build_rooms, enabled, panels

from gaze_placement_addon.cli import main
from gaze_placement_addon.ui.runtime import session


def build_annex(unit=1.0):
    """East of the two rooms, a small one that no door leads to."""
    build_rooms(unit)
    for name, low, high in [
        ("Floor", (12, 0, -0.2), (15.4, 5, 0)),
        ("Roof", (12, 0, 3), (15.4, 5, 3.2)),
        ("South", (12, -0.2, 0), (15.4, 0, 3)),
        ("North", (12, 5, 0), (15.4, 5.2, 3)),
        ("East", (15.4, 0, 0), (15.6, 5, 3)),
    ]:
        add_box(name, low, high, unit)


def survey(tmp_path, *flags):
    level, out = tmp_path / "a&b.blend", tmp_path / "out"
    if not level.exists():
        bpy.ops.wm.save_as_mainfile(filepath=str(level))
    code = main(["survey", str(level), "--out", str(out), *flags])
    return code, json.loads((out / "survey.json").read_text(encoding="utf-8"))


def test_survey_tells_of_a_close_call_which_a_flag_settles(tmp_path, capfd):
    build_annex()
    code, found = survey(tmp_path)
    main_space, annex = found["spaces"][:2]
    assert (code, found["format"], found["scale"]["used"]) == (0, 1, 1)
    assert main_space["taken"] and annex["close_call"] and 12.2 < annex["point"][0] < 15.4
    assert annex["area_m2"] == pytest.approx(2.8 * 4.6, rel=0.15)
    assert found["doubts"][-1] in capfd.readouterr().out
    page = (tmp_path / "out" / "survey.html").read_text(encoding="utf-8")
    assert "a&amp;b" in page and "Close call" in page and "data:image/png" in page
    assert not list((tmp_path / "out").glob("*.blend"))
    _, found = survey(tmp_path, "--take", ",".join(map(str, annex["point"])), "--leave", "3,2,3.2")
    assert [space["taken"] for space in found["spaces"]] == [True, True, False]
    assert not any("close call" in doubt for doubt in found["doubts"])


def test_survey_reports_the_spaces_at_its_estimate_when_the_scale_is_refused(tmp_path, capfd):
    build_annex(unit=0.01)
    code, found = survey(tmp_path, "--scale", "1")
    assert code == 2 and found["refusal"] in capfd.readouterr().err
    assert found["metres_per_unit"] == found["scale"]["best"] == pytest.approx(0.01, rel=0.5)
    assert found["spaces"][0]["taken"] and 0 < found["spaces"][0]["point"][0] < 1200


def test_a_click_takes_or_leaves_a_space_and_outlasts_an_edit():
    with enabled():
        build_annex(unit=0.5)
        ask_for(4)
        bpy.ops.gaze_placement.place()
        stored = bpy.context.scene.gaze_placement
        colours = session.current().layers.shapes("spaces").colours
        assert stored.overlay.spaces and len({tuple(colour) for colour in colours}) == 3
        assert all(panel.location.x < 24.2 for panel in panels())
        bpy.ops.gaze_placement.pick_space(number=2, take=False)
        bpy.ops.gaze_placement.pick_space(number=2, take=True)
        assert (len(stored.brief.level.take), len(stored.brief.level.leave)) == (1, 0)
        bpy.ops.gaze_placement.pick_space(number=1, take=False)
        add_box("Crate", (0.5, 0.5, 0), (1.5, 1.5, 1), unit=0.5)
        bpy.ops.gaze_placement.place()
        assert panels() and all(panel.location.x > 24.2 for panel in panels())


@pytest.mark.parametrize(
    ("case", "flags", "where", "least"),
    [
        ("storeys", ("--count", "12"), lambda x, y, z: z // 3.6, {0: 2, 1: 2, 2: 2}),
        ("porch", ("--count", "6"), lambda x, y, z: x < 7, {True: 4}),
        (
            "blocks",
            ("--count", "6", "--venue", "transit"),
            lambda x, y, z: 0 < x % 20 < 12 and 0 < y % 20 < 12,
            {False: 6},
        ),
    ],
)
def test_outside_scenes_hang_in_their_right_spaces(shared, tmp_path, case, flags, where, least):
    level = shared / "cases" / f"{case}.glb"
    assert main(["place", str(level), "--out", str(tmp_path), "--previews", "0", *flags]) == 0
    report = json.loads((tmp_path / "report.json").read_text(encoding="utf-8"))
    assert Counter(where(*panel["center"]) for panel in report["panels"]) >= Counter(least)
