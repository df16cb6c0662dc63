"""Only a model that was tested on people calls a guarantee met, wherever it is said."""

import re

import bpy
import pytest
from sidebar_scene import ask_for, build_rooms, enabled

from gaze_placement_addon.cli import main
from gaze_placement_addon.ui.sidebar import results

VENUES = pytest.mark.parametrize(("venue", "tested"), [("museum", True), ("transit", False)])
BRIEF = """
version = 1
[visitors]
simulated = 20
[[groups]]
goal = "guarantee"
target = 0.01
"""


def assert_is_modest(text, tested):
    assert bool(re.search(r"Guarantee of [\d.]+ s met|>Met<|Goals met", text)) == tested
    assert ("The forecast meets" in text) != tested
    assert "on a cautious" in text and "would narrow the ranges" in text


@VENUES
def test_the_command_and_its_report(tmp_path, capfd, venue, tested):
    build_rooms()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "rooms.blend"))
    (tmp_path / "brief.toml").write_text(BRIEF)
    words = "place", tmp_path / "rooms.blend", "--brief", tmp_path / "brief.toml", "--venue", venue
    assert main([*map(str, words), "--previews", "0", "--out", str(tmp_path / "out")]) == 0
    for text in capfd.readouterr().out, (tmp_path / "out" / "report.html").read_text("utf-8"):
        assert_is_modest(text, tested)
        assert ("not to promise" in text) != tested


class Anything:
    """Stands for a layout, which Blender gives only to a window."""

    def __getattr__(self, name):
        return lambda *args, **options: self


@VENUES
def test_the_sidebar(monkeypatch, venue, tested):
    said, panel = [], Anything()
    panel.layout = Anything()
    monkeypatch.setattr(results, "draw_text", lambda _, text, *args, **options: said.append(text))
    build_rooms()
    with enabled():
        group = ask_for(2)
        group.goal, group.use_target, group.target = "guarantee", True, 0.01
        bpy.context.scene.gaze_placement.brief.visitors.venue = venue
        bpy.ops.gaze_placement.place()
        results.GAZE_PT_results.draw(panel, bpy.context)
    assert_is_modest(" ".join(said), tested)
