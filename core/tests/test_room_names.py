from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from buildings import survey

from gaze_core.level.blockout import Blockout
from gaze_core.level.level import Role, Volume
from gaze_core.level.room_words import tidied

NUMBERED = ["Room 1", "Room 2", "Room 3"]


@cache
def three_rooms():
    """In a row along X, each 6 m long, on a floor of its own."""
    blockout = Blockout()
    for x in (0, 6, 12):
        blockout.box((x, 0, -0.2), (x + 6, 5, 0))
    blockout.box((0, 0, 3.2), (18, 5, 3.4))
    for y in (0, 5):
        blockout.wall((0, y), (18, y))
    for x in (0, 6, 12, 18):
        blockout.wall((x, 0), (x, 5), doorway=(2, 3) if 0 < x < 18 else None)
    return survey(blockout)


def names(floors=("a", "b", "c"), **markup):
    found = three_rooms()
    parts = (*floors, *found.level.part_names[3:])
    found = replace(found, level=replace(found.level, part_names=parts, **markup))
    return [found.room_names[room] for room in found.network.room_centre[:, 0].argsort()]


def zone(name, low_x, high_x):
    to_unit = np.diag([2 / (high_x - low_x), 0.4, 0.5, 1.0])
    to_unit[:3, 3] = -to_unit.diagonal()[:3] * ((low_x + high_x) / 2, 2.5, 1.5)
    return Volume(name, Role.ZONE, to_unit)


@pytest.mark.parametrize(
    ("floors", "expected"),
    [
        (("SM_RedRoom_Floor.003", "Floor", "Cube.003"), ["Red Room", "Room 1", "Room 2"]),
        (("Egypt_floor", "Persia_floor", "Plane"), ["Egypt", "Persia", "Room 1"]),
        (("第一展厅地板", "Пол.001", "Зал 2"), ["第一展厅", "Room 1", "Зал 2"]),
        (("Room_2", "Floor", "Room.004"), ["Room 2", "Room 1", "Room 3"]),
        (("Hall.001", "Plane", "Hall.002"), ["Hall", "Room 1", "Hall (2)"]),
        (("Hall.001", "Hall.002", "Plane"), ["Hall", "Hall", "Room 1"]),
        (("Kachel_1", "Kachel_2", "Kachel_3"), NUMBERED),
        (("Terrazzo", "Floor", "Floor.001"), NUMBERED),
    ],
)
def test_rooms_are_named_after_their_floors_or_else_numbered(floors, expected):
    assert names(floors) == expected


def test_a_zone_comes_before_an_empty_and_that_before_an_object():
    markers = (("Blue Gallery", (3, 2, 0)), ("Sala Goya", (9, 2, 2)), ("Vase", (9, 3, 0)))
    floors, zones = ("Red Room", "Green Room", "Shop"), (zone("Zone_Egypt", 0, 6),)
    assert names(floors, markers=markers, volumes=zones) == ["Egypt", "Sala Goya", "Shop"]


def test_an_empty_behind_a_wall_does_not_name_the_room_before_it():
    assert names(markers=(("Bathroom", (3, 5.2, 0)),)) == NUMBERED


def test_a_stray_empty_or_the_whole_building_names_no_room():
    markers = (("Vase", (3, 2, 0)), ("PlayerStart", (9, 2, 0)), ("Roof Gallery", (15, 2, 9)))
    assert names(markers=markers, holders=(("Art Gallery", frozenset("abc")),)) == NUMBERED


@pytest.mark.parametrize(
    "junk",
    ["Cube.003", "Floor", "Object_12", "SM_Floor_4x4_LOD0", "立方体.001", "Würfel", "Zone.002"],
)
def test_junk_is_no_name(junk):
    assert tidied(junk) == ""
