"""In the sample station, a few waiting visitors can make a poor slot look good."""

from dataclasses import replace

import bpy
import numpy as np
import pytest
from mathutils import Matrix, Vector

import sample_scenes
from gaze_core import Brief, Group, HungPanel, Pipeline, finish
from gaze_core.brief.level import LevelSettings
from gaze_core.brief.visitors import VisitorSettings
from gaze_placement_addon.scene.level.read import read_level


def test_guarantees_that_are_met_hold_with_2000_visitors():
    sample_scenes.build("station")
    level = finish(read_level(bpy.context, LevelSettings()))
    placing, scoring = Pipeline(), Pipeline()
    for metric, target in ("gaze", 1.5), ("gaze", 0.5), ("impressions", 3.0), ("reach", 0.8):
        group = Group(goal="guarantee", metric=metric, target=target, formats=("6-sheet",))
        brief = Brief(groups=(group,), visitors=VisitorSettings("transit"))
        placed = finish(placing.place(level, brief))
        panels = placed.panels
        hung = [HungPanel(p.id, p.center, p.normal, p.width, p.height, p.group) for p in panels]
        many = replace(brief, visitors=VisitorSettings("transit", simulated=2000))
        (scored,) = finish(scoring.score(level, many, hung)).groups
        assert placed.met and scored.sure >= target, (metric, target)


def test_moving_or_turning_the_station_changes_no_well_seen_panel_by_a_tenth():
    sample_scenes.build("station")
    brief = Brief(visitors=VisitorSettings("transit"))
    placed = finish(Pipeline().place(finish(read_level(bpy.context, LevelSettings())), brief))
    gaze = np.array([panel.gaze_s for panel in placed.panels])
    move = Matrix.Translation((103.3, -7.1, 2)) @ Matrix.Rotation(np.radians(200), 4, "Z")
    for obj in bpy.context.scene.objects:
        if not obj.parent:
            obj.matrix_world = move @ obj.matrix_world
    bpy.context.view_layer.update()
    hung = [
        HungPanel(
            p.id,
            tuple(move @ Vector(p.center)),
            tuple(move.to_3x3() @ Vector(p.normal)),
            p.width,
            p.height,
        )
        for p in placed.panels
    ]
    moved = finish(Pipeline().score(finish(read_level(bpy.context, LevelSettings())), brief, hung))
    again, well_seen = np.array([panel.gaze_s for panel in moved.panels]), gaze >= np.median(gaze)
    assert again[well_seen] == pytest.approx(gaze[well_seen], rel=0.1)
