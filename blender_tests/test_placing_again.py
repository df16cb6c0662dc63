"""Place after a moved object, in a level that counts as large, against a run afresh."""

import bpy
import pytest
from mathutils import Vector
from sidebar_scene import add_box, ask_for, build_rooms, enabled, panels

from gaze_core.pipeline import Pipeline
from gaze_core.stages import KEPT_ROUTES
from gaze_placement_addon.ui.properties.results import outcome_of
from gaze_placement_addon.ui.runtime import session


def test_only_the_panel_behind_a_moved_crate_moves_and_the_figures_hold():
    with enabled():
        build_rooms()
        add_box("Pier", (10.5, 2, 0), (11, 2.5, 3))  # or the crate would turn the level's own axes
        crate = add_box("Crate", (-0.3, -0.3, 0), (0.3, 0.3, 1.9))
        crate.location = 2, 2.5, 0
        ask_for(4)
        session.current().pipeline = Pipeline(large_m2=0)
        bpy.ops.gaze_placement.place()
        scene = bpy.context.scene
        hidden = min(outcome_of(scene).panels, key=lambda each: abs(each.normal[0]))
        others = {obj.session_uid for obj in panels() if obj.name != hidden.id}

        crate.location.xy = (Vector(hidden.center) + 0.4 * Vector(hidden.normal)).xy
        bpy.ops.gaze_placement.place()
        kept = outcome_of(scene)
        assert KEPT_ROUTES in kept.warnings
        assert others < {obj.session_uid for obj in panels()}
        graph = bpy.context.evaluated_depsgraph_get()
        for panel in kept.panels:
            front = Vector(panel.center) + 0.01 * Vector(panel.normal)
            assert not scene.ray_cast(graph, front, panel.normal, distance=0.5)[0]

        session.current().pipeline = Pipeline()
        bpy.ops.gaze_placement.score()
        assert kept.groups[0].gaze_s == pytest.approx(outcome_of(scene).groups[0].gaze_s, rel=0.05)
