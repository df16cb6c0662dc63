"""A panel's reasons agree with the figures that stand beside them."""

import numpy as np
import pytest
from buildings import room, two_rooms

from gaze_core import Brief, Group, HungPanel, Pipeline, finish
from gaze_core.attention.generated_levels import generated_level
from gaze_core.brief.visitors import CameraSettings, VisitorSettings

# Praise, its opposite, and the figures that each is about besides gaze.
MEANINGS = [
    ("larger than most", "smaller than most", ["area"]),
    ("on a busier route", "on a quieter route", ["reach", "impressions"]),
    ("long in view", "only briefly in view", ["in_view_s"]),
    ("less crowded than most", "shares gaze with neighbours", []),
    ("well lit", "dimly lit", []),
    ("seen squarely", "seen at a slant", []),
    ("near the way in", "far from the way in", []),
]


def figure(panel, name):
    return panel.width * panel.height if name == "area" else getattr(panel, name)


@pytest.mark.parametrize("venue", ["museum", "transit"])
@pytest.mark.parametrize(("seed", "count"), [(1, 3), (2, 12), (3, 12)])
def test_reasons_side_with_the_figures(venue, seed, count):
    level = generated_level(venue, np.random.default_rng(seed))
    brief = Brief(groups=(Group(count=count),), visitors=VisitorSettings(venue, simulated=30))
    panels, judged = finish(Pipeline().place(level, brief)).panels, 0
    for praise, blame, names in MEANINGS:
        for name in ["gaze_s", *names]:
            median = np.median([figure(panel, name) for panel in panels])
            for panel in panels:
                side = (praise in panel.reasons) - (blame in panel.reasons)
                assert side * (figure(panel, name) - median) >= 0, (panel.reasons, name)
                judged += abs(side)
    assert judged >= len(panels) / 2


def test_twins_are_given_no_difference():
    route = np.array([(1, 3, 0.0), (7, 3, 0.0)])
    twins = [HungPanel(f"{y}", (4, y, 1.5), (0, 1, 0), 0.8, 0.6) for y in (0.13, 5.87)]
    outcome = finish(Pipeline().score(room().level(routes=(route,)), Brief(), twins))
    assert {panel.reasons for panel in outcome.panels} == {("no one thing sets it apart",)}


def test_a_lone_panel_is_not_far_from_a_door_that_the_level_lacks():
    work = HungPanel("Work", (4, 0.13, 2.7), (0, 1, 0), 0.4, 0.3)
    (panel,) = finish(Pipeline().score(two_rooms().level(), Brief(), [work])).panels
    assert set(panel.reasons[:2]) == {"away from eye level", "smaller than most"}
    assert not any("far from" in reason for reason in panel.reasons)


def test_a_panel_with_impressions_is_not_called_unseen():
    level = room(40, 6).level(routes=(np.array([(2, 3, 0.0), (8, 3, 0.0)]),))
    work = HungPanel("Work", (39.87, 3, 1.6), (-1, 0, 0), 1.2, 1.2)
    brief = Brief(camera=CameraSettings(field_of_view=15.0))
    (panel,) = finish(Pipeline().score(level, brief, [work])).panels
    assert (panel.gaze_s, panel.reach) == (0, 1)
    assert panel.reasons == ("too far from the routes to draw a look",)
