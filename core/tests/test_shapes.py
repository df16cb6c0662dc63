"""The digital formats: shapes that take the area of a size."""

import numpy as np
import pytest
from placement_levels import place, rooms

from gaze_core import Group, Pipeline
from gaze_core.brief.venues import VENUES

USUAL = [width * height for width, height in VENUES["museum"].furnishing.sizes["wall"]]


@pytest.fixture(scope="module")
def hang():
    pipeline, level = Pipeline(), rooms(2, 1).level()
    return lambda **group: place(pipeline, level, Group(count=4, **group)).panels


def test_a_shape_takes_a_usual_area(hang):
    for panel in hang(formats=("16:9",)):
        assert panel.width / panel.height == pytest.approx(16 / 9, rel=0.002)
        assert np.isclose(panel.width * panel.height, USUAL, rtol=0.002).any()


def test_a_size_gives_a_shape_its_area_and_a_standard_format_keeps_its_own(hang):
    panels = hang(formats=("6:1", "4-sheet"), sizes=((1.0, 1.5),))
    assert {(panel.width, panel.height) for panel in panels} == {(3.0, 0.5), (1.016, 1.524)}
