"""Choosing a panel in the list shows it."""

import bpy
import pytest
from mathutils import Vector
from sidebar_scene import add_box, ask_for, build_rooms, enabled, panels

from gaze_placement_addon.ui.properties.results import panel_of


@pytest.mark.parametrize("unit", [1.0, 0.01])
def test_the_view_stops_short_of_what_stands_before_a_panel(unit):
    with enabled():
        build_rooms(unit)
        ask_for(1)
        bpy.ops.gaze_placement.place()
        panel, _ = panel_of(bpy.context.scene, panels()[0])
        center, normal = Vector(panel.center), Vector(panel.normal)
        pillar, half = center + normal * 1.2, Vector((0.4, 0.4, 1))
        add_box("Pillar", pillar - half, pillar + half, unit)
        bpy.context.scene.gaze_placement.results.active_row = 0
        area = next(area for area in bpy.context.screen.areas if area.type == "VIEW_3D")
        assert 0.5 < area.spaces.active.region_3d.view_distance * unit < 0.8
