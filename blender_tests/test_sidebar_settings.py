"""The sidebar's properties are the brief: nothing is lost between them, the TOML file and the .blend."""

import dataclasses
import math
import subprocess

import bpy
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sidebar_scene import build_rooms, enabled

import gaze_placement_addon
from gaze_core.brief import brief_toml
from gaze_core.brief.brief import Brief, Group
from gaze_core.errors import BadInput
from gaze_core.level.level import Role
from gaze_core.report import engines
from gaze_placement_addon import ui
from gaze_placement_addon.ui.properties import derived
from gaze_placement_addon.ui.properties.scene import brief_of
from gaze_placement_addon.ui.sidebar import export
from gaze_placement_addon.ui.sidebar import level as roles

BRIEF = """
seed = 7
level = {scale = 0.01, start = [1.5, 2, 0]}
visitors = {venue = "transit", speed = 1.1, journeys = [{origin = "Platform*", destination = "Exit", share = 0.3}]}
rules = {min_gap = 0.35, boxes = [{name = "Foyer", low = [0, 0, 0], high = [4.1, 3, 2.7]}]}
[[groups]]
name = "Café"
goal = "guarantee"
metric = "reach"
target = 0.45
formats = ["6-sheet", "4-sheet"]
competitors = ["Tea, hot"]
[[groups]]
name = "Tea, hot"
sizes = [[0.8, 0.6]]
images = "pictures"
"""


@pytest.fixture
def scene():
    build_rooms()
    with enabled():
        yield bpy.context.scene


def values(field):
    """Any value of a setting, to the six digits that single precision keeps."""
    about = field.about
    if field.is_list:
        return st.lists(values(field.item).filter(bool), min_size=1, max_size=2).map(tuple)
    if field.is_group:
        return st.builds(
            field.kind,
            **{name: values(item) for name, item in derived.fields_of(field.kind).items()},
        )
    low, high = max(about.low, -1e6), min(about.high, 1e6)
    number = st.floats(low, high).map(lambda x: min(max(float(f"{round(x, 6):.6g}"), low), high))
    text = st.sampled_from(about.choices or ["", "/a b/é.csv"])
    plain = {
        float: number,
        int: st.integers(math.ceil(low), math.floor(max(high, low + 1))),
        bool: st.booleans(),
        str: text,
    }
    value = st.tuples(*[number] * field.vector_size) if field.vector_size else plain[field.kind]
    return st.none() | value if field.optional else value


@settings(max_examples=25, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.builds(Brief, **{name: values(field) for name, field in derived.fields_of(Brief).items()})
)
def test_any_brief_survives_the_properties(scene, brief):
    derived.store(brief, scene.gaze_placement.brief)
    assert brief_of(scene) == brief


def test_an_untouched_scene_has_the_default_brief(scene):
    assert brief_of(scene) == Brief()


def test_a_brief_goes_through_the_sidebar_and_a_blend_unchanged(scene, tmp_path):
    (tmp_path / "in.toml").write_text(BRIEF, encoding="utf-8")
    bpy.ops.gaze_placement.load_brief(filepath=str(tmp_path / "in.toml"))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "level.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "level.blend"))
    bpy.ops.gaze_placement.save_brief(filepath="//out")
    assert (
        brief_toml.load(tmp_path / "out.toml") == brief_toml.load(tmp_path / "in.toml") != Brief()
    )


def test_saving_a_brief_cannot_overwrite_the_level(scene, tmp_path):
    level = tmp_path / "level.blend"
    level.write_bytes(b"level")
    bpy.ops.gaze_placement.save_brief(filepath=str(level))
    assert level.read_bytes() == b"level"


def test_a_bad_brief_is_reported_and_changes_nothing(scene, tmp_path):
    scene.gaze_placement.brief.seed = 3
    (tmp_path / "bad.toml").write_text("seed = 5\n[walls]\nmargn = 1")
    with pytest.raises(RuntimeError, match="margin"):
        bpy.ops.gaze_placement.load_brief(filepath=str(tmp_path / "bad.toml"))
    assert brief_of(scene) == Brief(seed=3)


def test_lengths_are_shown_in_the_scenes_units_and_kept_in_metres(scene):
    walls = scene.gaze_placement.brief.walls
    scene.unit_settings.scale_length = 0.01
    assert walls.centre_line_shown == pytest.approx(150)
    walls.centre_line_shown = 145
    scene.unit_settings.scale_length = 1
    assert brief_of(scene).walls.centre_line == 1.45
    walls.centre_line_shown = 99
    assert brief_of(scene).walls.centre_line == 4


def test_angles_and_minutes_use_blenders_units(scene):
    visitors = scene.gaze_placement.brief.visitors
    visitors.field_of_view_shown, visitors.visit_length_shown, visitors.use_visit_length = (
        math.radians(100),
        90,
        True,
    )
    assert (brief_of(scene).visitors.field_of_view, brief_of(scene).visitors.visit_length) == (
        100,
        1.5,
    )


def test_lists_and_groups_are_edited_by_buttons(scene):
    for _ in range(3):
        bpy.ops.gaze_placement.add_group()
    scene.gaze_placement.active_group = 1
    bpy.ops.gaze_placement.remove_group()
    bpy.ops.gaze_placement.add_group()
    path = scene.gaze_placement.brief.groups[0].path_from_id("sizes")
    for _ in range(2):
        bpy.ops.gaze_placement.add_entry(path=path)
    bpy.ops.gaze_placement.remove_entry(path=path, index=0)
    assert brief_of(scene).groups == (
        Group(sizes=((1.0, 1.0),)),
        Group(name="Group 3"),
        Group(name="Group 4"),
    )


def test_settings_of_a_newer_format_are_refused(scene):
    scene.gaze_placement.format += 1
    with pytest.raises(BadInput, match="newer"):
        brief_of(scene)


def test_every_control_has_a_tooltip(scene):
    classes = ui._classes()
    operators = [cls for cls in classes if issubclass(cls, bpy.types.Operator)]
    assert [cls for cls in operators if not cls.__doc__ and not hasattr(cls, "description")] == []
    for cls in (cls for cls in derived.CLASSES if dataclasses.is_dataclass(cls.settings_class)):
        controls = (cls.bl_rna.properties[name] for name in cls.__annotations__)
        assert [
            item.identifier for item in controls if item.type != "POINTER" and not item.description
        ] == []


def test_menus_offer_every_role_and_engine():
    assert set(roles.ROLES) == {*Role, "none"}
    assert [item[0] for item in export.ENGINES] == list(engines.ENGINES)


def test_disabling_leaves_nothing_behind():
    def traces():
        handlers = [len(item) for item in bpy.app.handlers if isinstance(item, list)]
        owners = (bpy.types.Scene, bpy.types.WindowManager, bpy.types.Object)
        return (
            handlers,
            [list(owner.bl_rna.properties.keys()) for owner in owners],
            dir(bpy.ops.gaze_placement),
        )

    before = traces()
    gaze_placement_addon.register()
    assert traces() != before
    gaze_placement_addon.unregister()
    assert traces() == before
    assert not any(cls.is_registered for cls in ui._classes())


def test_a_script_that_leaves_the_add_on_enabled_exits_cleanly(command):
    script = "import bpy, gaze_placement_addon; gaze_placement_addon.register()"
    assert subprocess.run([command[0], "-c", script], timeout=60).returncode == 0
