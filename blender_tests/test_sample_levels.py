"""The sample levels hold what their descriptions promise, and take panels on both floors."""

from collections import Counter

import pytest
from props import read

import sample_scenes
from gaze_core.brief.brief import Brief, Group
from gaze_core.brief.visitors import VisitorSettings
from gaze_core.pipeline import Pipeline
from gaze_core.progress import finish


@pytest.mark.parametrize(
    ("name", "venue", "count", "places"),
    [
        ("museum", "museum", 40, {"entrance": 1, "stairs": 1}),
        (
            "station",
            "transit",
            16,
            {"platform": 2, "stairs": 2, "escalator": 2, "lift": 2, "exit": 2},
        ),
    ],
)
def test_a_sample_takes_panels_on_both_floors(name, venue, count, places):
    sample_scenes.build(name)
    level = read()
    assert Counter(place.role for place in level.places) == places
    brief = Brief(groups=(Group(count=count),), visitors=VisitorSettings(venue=venue))
    panels = finish(Pipeline().place(level, brief)).panels
    assert (len(panels), {panel.storey for panel in panels}) == (count, {0, 1})
