"""A visit's length never changes how fast visitors move."""

import numpy as np
import pytest
from buildings import marker, room

from gaze_core import Brief, HungPanel, Pipeline, finish
from gaze_core.brief.visitors import Journey, VisitorSettings
from gaze_core.level.level import Role

# Head-on, a 6-sheet is viewable from 8 m. Each route comes straight at it, and ends 4 m away.
AHEAD = HungPanel("Ad", (39.87, 3, 1.6), (-1, 0, 0), 1.2, 1.8)
CURVE = {"routes": (np.array([(5.87, 3, 0.0), (35.87, 3, 0.0)]),)}
GATES = {"places": (marker("In", Role.ENTRANCE, 5.87, 3), marker("Out", Role.EXIT, 35.87, 3))}
ROUTES = [("transit", CURVE, 1.0), ("transit", GATES, 1.0), ("museum", CURVE, 0.4)]


def scored(venue, markup, **settings):
    visitors = VisitorSettings(venue, simulated=10, journeys=(Journey("In", "Out"),), **settings)
    return finish(Pipeline().score(room(40, 6).level(**markup), Brief(visitors=visitors), [AHEAD]))


@pytest.mark.parametrize(("venue", "markup", "moving"), ROUTES)
def test_a_runner_is_too_quick_for_an_impression_however_long_the_visit(venue, markup, moving):
    outcome = scored(venue, markup, speed=min(6 / moving, 10.0), visit_length=10.0)
    walker = scored(venue, markup, speed=1.0, visit_length=10.0)
    assert outcome.visit_s == pytest.approx(600)
    (panel,) = outcome.panels
    # In a museum the stops leave 4 m/s, and so just one second for each pass.
    assert panel.in_view_s == pytest.approx(panel.impressions * (venue == "museum"))
    assert venue == "museum" or panel.impressions == 0
    assert walker.panels[0].reach == 1


@pytest.mark.parametrize(("venue", "markup", "moving"), ROUTES)
@pytest.mark.parametrize("laps", [0.5, 1, 3, 7.5])
def test_a_route_is_repeated_or_cut_short(venue, markup, moving, laps):
    once = scored(venue, markup, speed=2.0)
    assert once.visit_s == pytest.approx(30 / 2.0 / moving, rel=0.06)
    outcome = scored(venue, markup, speed=2.0, visit_length=laps * once.visit_s / 60)
    assert outcome.visit_s == pytest.approx(laps * once.visit_s)
    (panel,), (lap,) = outcome.panels, once.panels
    assert panel.impressions == pytest.approx(int(laps) * lap.impressions, rel=0.15)  # gates vary
    assert panel.in_view_s == pytest.approx(int(laps) * lap.in_view_s, rel=0.15)
