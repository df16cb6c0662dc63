"""After a refusal for scale, the sidebar offers the estimate beside a human figure."""

import bpy
import pytest
from mathutils import Vector
from sidebar_scene import ask_for, build_rooms, enabled, inventory, panels

from gaze_placement_addon.ui.operators.scale import on_offer
from gaze_placement_addon.ui.viewport.figure import figure


def rooms_with_no_unit_scale(unit):
    build_rooms(unit)
    bpy.context.scene.unit_settings.scale_length = 1
    ask_for(1)


def test_one_click_takes_the_estimate_of_a_refused_level():
    with enabled():
        rooms_with_no_unit_scale(0.01)
        before = inventory()
        assert not bpy.ops.gaze_placement.use_scale.poll()
        with pytest.raises(RuntimeError, match=r"Scale 0\.01"):
            bpy.ops.gaze_placement.place()

        corners = figure(on_offer(bpy.context.scene), Vector((1, 0, 0)))
        heights = [corner.z for corner in corners]
        assert (min(heights), max(heights)) == pytest.approx((0, 175), abs=0.1)
        assert all(0 < corner.x < 1200 and 0 < corner.y < 500 for corner in corners)
        bpy.ops.gaze_placement.show_figure()
        view = next(a for a in bpy.context.screen.areas if a.type == "VIEW_3D").spaces[0].region_3d
        assert (view.view_location - corners[0]).length < 100 < view.view_distance

        bpy.ops.gaze_placement.use_scale()
        assert inventory() == before and not on_offer(bpy.context.scene)
        bpy.ops.gaze_placement.place()
        assert len(panels()) == 1 and not on_offer(bpy.context.scene)


def test_a_doubt_is_offered_until_the_scale_is_confirmed():
    with enabled():
        rooms_with_no_unit_scale(0.25)
        bpy.ops.gaze_placement.survey()
        assert on_offer(bpy.context.scene).best < 0.5
        bpy.ops.gaze_placement.use_scale(keep=True)
        level = bpy.context.scene.gaze_placement.brief.level
        assert level.use_scale and level.scale == 1
        bpy.ops.gaze_placement.survey()
        assert not on_offer(bpy.context.scene)
