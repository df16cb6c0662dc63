"""Each door of a mesh is a place, and Godot's helpers are no part of the level."""

import bpy
import numpy as np
import pytest
from props import add, box, read

from gaze_core import Brief, Group, Pipeline, finish
from gaze_core.brief.visitors import Journey, VisitorSettings

pytestmark = pytest.mark.usefixtures("scene")
# Two leaves in the west wall, and one in the east.
LEAVES = [((0, 3, 0), (0.1, 3.9, 2)), ((0, 4.1, 0), (0.1, 5, 2)), ((19.9, 3, 0), (20, 4, 2))]


def joined(name, boxes):
    objects = [box(name, *each) for each in boxes]
    with bpy.context.temp_override(active_object=objects[0], selected_editable_objects=objects):
        bpy.ops.object.join()
    return objects[0]


@pytest.mark.parametrize("held_by", ["mesh", "empty"])
def test_each_door_is_a_place(held_by):
    if held_by == "mesh":
        joined("Entrance", LEAVES)
    else:
        group = add("Entrance")
        for leaf in LEAVES:
            box("Leaf", *leaf).parent = group
    places = read().places
    assert [place.name for place in places] == ["Entrance#1", "Entrance#2"]
    boxes = [(place.low, place.high) for place in places]
    assert np.allclose(boxes, [(LEAVES[0][0], LEAVES[1][1]), LEAVES[2]])


@pytest.mark.parametrize(
    ("name", "boxes", "count"),
    [
        ("Platform", [((0, 0, 0), (60, 8, 1)), ((30, 4, 1), (31, 5, 2))], 1),  # with a bench
        ("Platform", [((0, 0, 0), (60, 4, 1)), ((0, 8, 0), (60, 12, 1))], 2),
        ("Elevator", [((0, 0, 0), (1, 0.1, 2)), ((0, 0, 6), (1, 0.1, 8))], 1),
        ("Exit", [((0, 0, 0), (1, 0.1, 2)), ((0, 0, 6), (1, 0.1, 8))], 2),
    ],
)
def test_parts_of_one_thing_stay_together_however_it_is_turned(name, boxes, count):
    joined(name, boxes).rotation_euler.z = 0.7
    places = read().places
    assert len(places) == count
    assert (places[0].name == name) == (count == 1)


@pytest.mark.parametrize(("origin", "starts"), [("Entrance", {0, 1}), ("entrance#2", {1})])
def test_a_journey_names_all_the_doors_of_a_mesh_or_one(origin, starts):
    box("Hall", high=(20, 8, 3)), joined("Entrance", LEAVES), add("Exit", at=(10, 7, 0))
    visitors = VisitorSettings(venue="transit", simulated=10, journeys=(Journey(origin, "Exit"),))
    brief = Brief(groups=(Group(count=1),), visitors=visitors)
    walks = finish(Pipeline().place(read(), brief)).forecaster.trajectories
    first = walks.eye[np.unique(walks.visitor, return_index=True)[1], 0]
    assert set((first > 10).tolist()) == starts
    assert (abs(first - 10) > 5).all()


def test_godots_suffixes_are_read_as_godot_reads_them():
    helpers = (
        *("A-colonly", "B$colonly", "C-colonly2", "D-colonly_001", "E_ConvColOnly.001"),
        *("F-OCCONLY", "G-navmesh", "H-noimp 3", "I$noimp copy"),
    )
    shown = ("J-col", "K-convcol", "L-occ", "M-colonly copy", "Ncolonly", "O-rigid")
    for name in helpers + shown:
        box(name)
    assert read().part_names == shown


def test_what_is_below_a_helper_goes_only_where_godot_deletes_it():
    for parent, child in (
        (box("A-noimp"), "Gone"),
        (box("B-occonly"), "Gone too"),
        (box("C-colonly"), "Kept"),
        (add("D-colonly"), "Kept too"),
    ):
        between = add("Between")
        between.parent, box(child).parent = parent, between
    assert read().part_names == ("Kept", "Kept too")
