"""The sample levels hold what their descriptions promise."""

from collections import Counter

import bpy
import numpy as np
import pytest
from mathutils.bvhtree import BVHTree
from props import read

import sample_scenes
from gaze_core.brief.brief import Brief, Group
from gaze_core.brief.visitors import VisitorSettings
from gaze_core.errors import BadInput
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


def size_of(name):
    return tuple(bpy.data.objects[name].dimensions)


@pytest.mark.parametrize(
    ("name", "reach"), [("town", (135, 135)), ("circuit", (230, 210)), ("stadium", (100, 80))]
)
def test_an_open_sample_repeats_has_no_markup_and_has_ground_that_faces_up(name, reach):
    sample_scenes.build(name)
    first = read()
    sample_scenes.build(name)
    level = read()
    assert np.array_equal(level.vertices[level.triangles], first.vertices[first.triangles])
    assert not (level.places or level.volumes or level.routes)
    tree = BVHTree.FromPolygons(level.vertices.tolist(), level.triangles.tolist())
    for x, y in np.random.default_rng(0).uniform(-1, 1, (5000, 2)) * reach:
        _, normal, _, _ = tree.ray_cast((x, y, 200), (0, 0, -1))
        assert normal is not None and normal.z > 0, (x, y)


@pytest.mark.parametrize(("size", "bridges"), [(200, 2), (550, 3)])
def test_the_town_is_as_wide_as_asked_and_its_houses_keep_off_the_streets(size, bridges):
    sample_scenes.build("town", size_m=size)
    assert size_of("Boundary Wall")[:2] == pytest.approx((size, size))
    objects = bpy.data.objects
    assert sum(obj.name.startswith("Bridge") for obj in objects) == bridges
    gardens = BVHTree.FromObject(objects["Gardens"], bpy.context.evaluated_depsgraph_get())
    houses = [obj for obj in objects if obj.name.startswith("House")]
    assert len(houses) > size**2 / 2000
    for house in houses:
        for corner in house.data.vertices[:8]:  # of its walls
            if corner.co.z == 0:
                assert gardens.find_nearest(house.matrix_world @ corner.co)[3] < 0.02


@pytest.mark.parametrize("size", [0, 199, 2001, float("nan")])
def test_a_town_of_an_impossible_size_is_refused(size):
    with pytest.raises(BadInput, match="give 200 to 2000"):
        sample_scenes.build("town", size_m=size)


def test_a_lap_of_the_circuit_is_1200_m_and_climbs():
    sample_scenes.build("circuit")
    asphalt = sum(face.area for face in bpy.data.objects["Track"].data.polygons)
    assert asphalt / 12 == pytest.approx(1200, rel=0.05)
    assert size_of("Track")[2] > 5


def test_the_stadium_has_a_full_pitch_and_seats_in_two_tiers():
    sample_scenes.build("stadium")
    assert size_of("Pitch") == pytest.approx((105, 68, 0))
    assert size_of("Perimeter Boards")[2] == pytest.approx(1)
    heights = np.unique([round(v.co.z, 2) for v in bpy.data.objects["Seats"].data.vertices])
    assert np.sum(np.diff(heights) > 2) == 1
