"""What the viewport shows: a panel that is chosen in the list, and the wall heat."""

from pathlib import Path

import bpy
import numpy as np
import pytest
from mathutils import Vector
from sidebar_scene import add_box, ask_for, build_rooms, enabled, panels

from gaze_core.drawing.colours import heat
from gaze_core.progress import finish
from gaze_core.report.heat import comparable
from gaze_core.visitors.viewability import viewability
from gaze_placement_addon.ui.properties.results import panel_of
from gaze_placement_addon.ui.runtime import session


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


@pytest.fixture
def placed():
    with enabled():
        build_rooms()
        group = ask_for(3)
        bpy.context.scene.gaze_placement.brief.visitors.venue = "transit"
        bpy.ops.gaze_placement.place()
        yield group


@pytest.mark.parametrize("metric", ["gaze", "impressions", "reach"])
def test_the_heat_has_each_sites_own_figure_on_the_legends_scale(placed, metric):
    layers = session.current().layers
    result = layers._result
    shown = result.candidates.take(comparable(result.candidates.sites, result.panels))
    visits = result.forecaster.trajectories
    seen_with = (
        result.brief.game_camera,
        result.survey.sight,
        [result.brief.groups[0].impression_rules(result.brief.visitors.usual)],
    )
    views = finish(viewability(shown.sites, visits, *seen_with))
    values = {
        "gaze": shown.alone,
        "impressions": views.impressions,
        "reach": views.seen_by.toarray().mean(axis=1),
    }[metric]
    top = layers.legend(metric)[-1]
    assert np.ptp(values) > 0.2 * top and np.quantile(values, 0.98) <= top
    assert metric != "reach" or top <= 1
    assert layers.shapes("heat", metric).colours == pytest.approx(heat(values / top))


def test_impressions_are_counted_when_asked_for_in_slices_and_kept_while_they_hold(placed):
    layers = session.current().layers
    layers.shapes("heat", "gaze")
    assert not layers.uncounted("gaze") and layers.uncounted("reach").fraction == 0
    fractions = []
    while views := layers.uncounted("impressions"):
        views.advance(0)
        fractions.append(views.fraction)
    assert len(fractions) > 3 and fractions == sorted(fractions) and not layers.uncounted("reach")
    bpy.ops.gaze_placement.score()
    assert session.current().layers is not layers
    assert not session.current().layers.uncounted("reach")
    camera = bpy.context.scene.gaze_placement.brief.camera
    camera.use_field_of_view, camera.field_of_view = True, 45
    bpy.ops.gaze_placement.score()
    assert session.current().layers.uncounted("reach")


def test_the_heat_of_a_released_file_shows_gaze():
    with enabled():
        bpy.ops.wm.open_mainfile(filepath=str(Path(__file__).parent / "released/1.0/sidebar.blend"))
        overlay = bpy.context.scene.gaze_placement.overlay
        assert (overlay.heat, overlay.metric) == (True, "gaze")
