"""Panels that are dragged, through Blender's own updates. test_live_window.py has the real mouse."""

from contextlib import contextmanager

import bpy
import pytest
from mathutils import Vector
from sidebar_scene import enabled, hang_pictures_and_a_totem, panels, select

from gaze_placement_addon.scene.panels.edits import edits_of
from gaze_placement_addon.scene.panels.hang import read_panels
from gaze_placement_addon.ui.runtime import dragging, fingerprint, session, staleness


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = str(tmp_path_factory.mktemp("live") / "level.blend")
    with enabled():
        hang_pictures_and_a_totem()
        bpy.ops.wm.save_as_mainfile(filepath=path)
        yield path


@pytest.fixture
def hand(saved, monkeypatch):
    """Stands in for the window: `with hand():` is a drag."""
    bpy.ops.wm.open_mainfile(filepath=saved)
    bpy.ops.gaze_placement.score()
    monkeypatch.setattr(dragging, "has_window", lambda: True)

    @contextmanager
    def drag():
        with monkeypatch.context() as patch:
            patch.setattr(dragging, "views_of_drag", list)
            yield
        dragging._watch()

    return drag


def on(mount):
    return [obj for obj in panels() if obj["gaze_mount"] == mount]


def put(obj, *location):
    select(obj)
    obj.location = location
    bpy.context.view_layer.update()


def pose(obj):
    return *obj.matrix_world.translation, *obj.matrix_world.to_3x3() @ Vector((0, -1, 0))


def reading():
    return session.current().follower.reading


def change():
    return staleness.what_changed(bpy.context.scene, session.current().look_again(bpy.context))


def test_a_drag_keeps_to_walls_reads_no_level_and_shows_what_scoring_gives(hand, monkeypatch):
    first, second = on("wall")[:2]
    select(first)
    session.current().look_again(bpy.context)
    with monkeypatch.context() as patch, hand():
        patch.setattr(fingerprint, "of_level", None)
        put(first, 3, 0.4, 1.6)
        assert pose(first) == pytest.approx((3, 0.03, 1.6, 0, 1, 0), abs=1e-4)
        assert "Panels have" in staleness.what_changed(bpy.context.scene, session.current().seen)
        first.scale = 1.5, 1.5, 1.5
        put(first, 11.5, 2, 1.6)
        assert pose(first) == pytest.approx((11.97, 2, 1.6, -1, 0, 0), abs=1e-4)
        session.current().catch_up(bpy.context)
    bpy.data.objects.remove(second)
    with hand():
        put(first, 11.5, 2.5, 1.6)
    figures = reading().figures
    bpy.ops.gaze_placement.score()
    assert len(figures.panels) > 1
    for each in figures.panels:
        assert each.now == pytest.approx(bpy.data.objects[each.name]["gaze_s"], rel=1e-3)


def test_supports_follow_are_no_edit_of_the_users_and_go_back(hand):
    (totem,) = on("standing")
    rest, turn = totem.location.copy(), totem.rotation_euler.copy()
    size, hung = totem.scale.copy(), read_panels(bpy.context, 1)
    with hand():
        put(totem, *rest + Vector((0, 0, 0.3)))
        lowest = min((totem.matrix_world @ vertex.co).z for vertex in totem.data.vertices)
        assert totem.location.z == pytest.approx(rest.z + 0.3) and lowest == pytest.approx(
            0, abs=1e-3
        )
        assert edits_of([totem]) == (set(), {totem})
        put(totem, *rest + Vector((0.3, 0, 0.6)))
        assert totem.location.z == pytest.approx(rest.z)
        put(totem, *rest + Vector((0, 0, 0.2)))
        totem.rotation_euler, totem.scale = turn, size  # as Esc does
        put(totem, *rest)
    assert not change() and read_panels(bpy.context, 1) == hung


def test_a_totem_that_shrinks_keeps_its_lower_edge_however_often_blender_reports_it(hand):
    (totem,) = on("standing")
    select(totem)
    with hand():
        totem.scale = 0.7, 0.7, 0.7
        for _ in range(3):
            totem.update_tag(refresh={"OBJECT"})
            bpy.context.view_layer.update()
    assert totem.location.z == pytest.approx(0.6 + 0.7 * 0.9)


def test_several_panels_each_keep_to_their_own_wall(hand):
    pictures = on("wall")
    before = [Vector(pose(obj)) for obj in pictures]
    select(*pictures)
    with hand():
        for obj in pictures:
            obj.location += Vector((0.1, 0.1, 0.1))
        bpy.context.view_layer.update()
    for obj, was in zip(pictures, before, strict=True):
        moved = Vector(pose(obj)) - was
        assert moved.length == pytest.approx(0.02**0.5, abs=1e-4)
    assert set(reading().faults) == {obj.name for obj in pictures}


def test_nothing_is_held_unless_panels_alone_are_dragged_with_the_switch_on(hand, monkeypatch):
    obj, wall, settings = on("wall")[0], bpy.data.objects["South"], bpy.context.scene.gaze_placement
    put(obj, 3, 2, 1.5)  # typed
    assert obj.location[:] == (3, 2, 1.5) and reading().faults == {obj.name: "No wall here"}
    with hand():
        settings.keep_on_mount = False
        put(obj, 3, 1, 1.5)
        assert obj.location[:] == (3, 1, 1.5)
    settings.keep_on_mount = True
    with hand(), monkeypatch.context() as patch:
        patch.setattr(dragging, "has_window", lambda: False)
        put(obj, 4, 1, 1.5)
        assert obj.location[:] == (4, 1, 1.5)
    with hand():
        select(obj, wall)
        obj.location.y = wall.location.y = 0.5
        bpy.context.view_layer.update()
        assert (obj.location.y, wall.location.y, reading()) == (0.5, 0.5, None)
    assert "level has changed" in change() and not dragging.follower_of(bpy.context.scene)


def test_a_panel_that_lies_flat_is_told_so(hand):
    obj = on("wall")[0]
    with hand():
        obj.rotation_euler.x = 1.5
        put(obj, 3, 1, 1.5)
    assert "not upright" in reading().faults[obj.name]


def test_a_panel_that_is_no_part_of_the_hang_is_left_alone(hand, capfd):
    (spare, other, *_), store = on("wall"), bpy.data.collections.new("Store")
    bpy.context.scene.collection.children.link(store)
    spare.users_collection[0].objects.unlink(spare)
    store.objects.link(spare)
    store.hide_render = True
    bpy.ops.gaze_placement.score()
    with hand():
        put(spare, 3, 1, 1.5)
    assert (spare.location[:], reading()) == ((3, 1, 1.5), None)
    assert "Traceback" not in capfd.readouterr().err and not change()
    with hand():
        put(other, 3, 1, 1.5)
    assert other.location.y < 0.1
