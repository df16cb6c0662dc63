from dataclasses import replace

import numpy as np
import pytest
from buildings import marker, room, survey, two_rooms, two_storeys
from scipy.spatial import ConvexHull

from gaze_core import BadInput, Level
from gaze_core.level.blockout import Blockout
from gaze_core.level.level import Place, Role

WEST = (4, 3, 0)  # from a start, only what can be walked to is taken


def reaches(found, *point):
    return found.floor.nearest(np.array(point, float))[1] < 0.2


def test_a_room_gives_its_floor_less_a_bodys_radius_and_not_its_roof():
    found = survey(room(8, 6))
    assert found.network.area.sum() == pytest.approx(7.4 * 5.4, rel=0.06)
    assert np.abs(found.floor.points[:, 2]).max() < 1e-4
    assert found.floor.points[:, :2].min() >= 0.3


@pytest.mark.parametrize("height", [0.3, 0.45, 0.75])
def test_beds_and_tables_are_not_floor(height):
    blockout = room()
    blockout.box((3, 2, 0), (5, 4, height))
    assert survey(blockout).floor.points[:, 2].max() < 0.01


@pytest.mark.parametrize(("width", "passes"), [(0.3, False), (0.7, True)])
def test_a_gap_must_fit_a_body(width, passes):
    assert reaches(survey(two_rooms((3, 3 + width)), start=WEST), 11, 3, 0) == passes


@pytest.mark.parametrize(("beam", "passes"), [(1.4, False), (1.9, True)])
def test_a_way_needs_head_room(beam, passes):
    blockout = room(14, 6)
    blockout.box((8, 0, beam), (9, 6, 3.2))
    assert reaches(survey(blockout, start=WEST), 12, 3, 0) == passes


def test_stairs_join_two_storeys():
    found = survey(two_storeys())
    assert found.floor.storey_z == pytest.approx([0, 3.4], abs=0.01)
    assert reaches(found, 7, 5, 0) and reaches(found, 7, 5, 3.4)


def test_spiral_stairs_join_two_storeys():
    blockout = room(12, 8, height=6.2)
    for step in range(18):
        a, b = np.radians([step * 15 + 90, step * 15 + 106])
        corners = [
            (r * np.cos(t) + 3, r * np.sin(t) + 4, (step + 1) / 6)
            for r, t in [(0.2, a), (1.6, a), (1.6, b), (0.2, b)]
        ]
        blockout.quad(corners)
    blockout.box((3.1, 4, 2.8), (12, 8, 3.0))
    assert reaches(survey(blockout), 9, 6, 3.0)


@pytest.mark.parametrize("cut", [True, False])
def test_a_ramp_joins_storeys_even_if_its_opening_was_never_cut(cut):
    blockout = room(16, 8, height=7)
    blockout.quad([(2, 1, 0), (8, 1, 3.5), (8, 3, 3.5), (2, 3, 0)])
    blockout.box((8 if cut else 0, 0, 3.3), (16, 8, 3.5))
    found = survey(blockout)
    assert reaches(found, 12, 5, 0) and reaches(found, 12, 5, 3.5)


def test_a_closed_door_is_passed_but_a_wall_is_not():
    blockout = two_rooms()
    blockout.box((7.98, 2.5, 0), (8.02, 3.5, 2.1))
    assert reaches(survey(blockout, start=WEST), 11, 3, 0)
    assert not reaches(survey(blockout, start=WEST, open_doors=False), 11, 3, 0)
    assert not reaches(survey(two_rooms(doorway=None), start=WEST), 11, 3, 0)


@pytest.mark.parametrize("pane", ["", "glass"])
def test_a_panelled_or_glazed_door_is_passed(pane):
    blockout = two_rooms()
    blockout.box((7.99, 2.5, 0), (8.01, 3.5, 2.1), material=pane)
    for y, z in zip((2.5, 2.95, 3.4), (0, 0.9, 2), strict=True):
        blockout.box((7.975, y, 0), (8.025, y + 0.1, 2.1))
        blockout.box((7.975, 2.5, z), (8.025, 3.5, z + 0.1))
    assert reaches(survey(blockout, start=WEST), 11, 3, 0)


def test_a_niche_in_a_wall_of_one_skin_is_no_door():
    blockout = room(14, 6)
    for x, left, right, bottom, top in [
        (8, 0, 2, 0, 3.2),
        (8, 3, 6, 0, 3.2),
        (8, 2, 3, 2.1, 3.2),
        (8.1, 2, 3, 0, 2.1),
    ]:
        blockout.quad([(x, left, bottom), (x, right, bottom), (x, right, top), (x, left, top)])
    assert not reaches(survey(blockout, start=WEST), 11, 3, 0)


def test_a_cupboard_is_not_visited():
    blockout = room(10, 2.4)
    blockout.wall((8, 0), (8, 2.4), doorway=(0.7, 1.6))
    blockout.box((7.98, 0.7, 0), (8.02, 1.6, 2.1))
    assert not reaches(survey(blockout), 9, 1.2, 0)


def test_a_doorway_with_no_floor_under_it_is_stepped_over():
    blockout = Blockout()
    for left, right in [(0, 7.85), (8.15, 14)]:
        blockout.box((left, 0, -0.2), (right, 6, 0))
    blockout.wall((0, 6), (14, 6))
    found = survey(blockout)
    assert reaches(found, 4, 3, 0) and reaches(found, 11, 3, 0)


def test_glass_blocks_walking_but_not_sight():
    blockout = room(14, 6)
    blockout.box((8, 0, 0), (8.02, 6, 3.2), material="glass")
    found = survey(blockout, start=WEST)
    here, there = np.array([4, 3, 1.6]), np.array([11, 3, 1.6])
    assert not reaches(found, 11, 3, 0)
    assert found.sight.clear(here, there) and not found.solid.clear(here, there)


def test_the_void_inside_an_outer_shell_is_not_the_level():
    blockout = two_rooms()
    blockout.box((-25, -25, -8), (40, 30, 15))
    assert np.abs(survey(blockout).floor.points[:, 2]).max() < 1e-4


@pytest.mark.parametrize(
    ("shape", "radius"), [("dome", 40), ("dome", 1000), ("box", 40), ("box", 1000)]
)
def test_a_sky_is_neither_a_room_nor_a_wrong_scale(shape, radius):
    blockout = two_rooms()
    if shape == "box":
        blockout.box((-radius,) * 3, (radius,) * 3)
    else:
        turn, rise = np.radians(np.mgrid[0:360:20, 0:91:15].reshape(2, -1))
        points = radius * np.stack(
            [np.cos(turn) * np.cos(rise), np.sin(turn) * np.cos(rise), np.sin(rise)], axis=1
        )
        blockout.add(points[ConvexHull(points).simplices] - (0, 0, 0.2))
    assert survey(blockout).floor.points == pytest.approx(
        survey(two_rooms()).floor.points, abs=1e-3
    )


def test_a_furnished_cube_in_centimetres_is_no_sky():
    blockout = Blockout()
    blockout.box((0, 0, 0), (800, 600, 300))
    blockout.box((300, 250, 0), (500, 350, 45))
    with pytest.raises(BadInput, match=r"--scale 0\.01"):
        survey(blockout)


def test_a_marker_on_the_ceiling_does_not_choose_the_roof():
    assert reaches(survey(room().level(places=(marker("Exit", Role.EXIT, 3, 1, 3.1),))), 4, 3, 0)


def test_a_huge_ground_plane_and_a_stray_object_add_no_floor():
    blockout = Blockout()
    for start, end in [((0, 6), (8, 6)), ((0, 0), (0, 6)), ((8, 0), (8, 6))]:
        blockout.wall(start, end)
    blockout.wall((0, 0), (8, 0), doorway=(3, 4.5))
    blockout.box((-0.8, -0.8, 3.2), (8.8, 6.8, 3.4))
    blockout.quad([(-5e3, -5e3, 0), (5e3, -5e3, 0), (5e3, 5e3, 0), (-5e3, 5e3, 0)])
    blockout.box((9e3, 9e3, 500), (9e3 + 2, 9e3 + 2, 502))
    assert survey(blockout).network.area.sum() < 1.5 * 8 * 6


def test_an_open_street_is_a_level():
    blockout = Blockout()
    blockout.box((0, 0, -0.2), (60, 10, 0))
    blockout.box((0, -12, -0.2), (60, 0, 14))
    blockout.box((0, 10, -0.2), (60, 22, 9))
    found = survey(blockout)
    assert reaches(found, 30, 5, 0)
    assert not reaches(found, 30, -5, -0.2) and not reaches(found, 30, 15, 9)


def test_a_platform_is_chosen_over_the_wider_track_bed_beside_it():
    blockout = room(40, 10, height=6)
    blockout.box((0, 0, 0), (40, 3.5, 1.1))
    assert survey(blockout).floor.storey_z == pytest.approx([1.1])


def test_the_open_side_of_a_roofless_set_is_floor():
    blockout = Blockout()
    blockout.box((0, 0, -0.2), (10, 8, 0))
    blockout.wall((0, 0), (0, 8))
    blockout.wall((0, 8), (10, 8))
    assert reaches(survey(blockout), 8, 2, 0)


def test_a_start_or_a_marker_chooses_the_space():
    level = two_rooms(doorway=None).level()
    for found in (
        survey(level, start=(11, 3, 1.6)),
        survey(replace(level, places=(marker("In", Role.ENTRANCE, 11, 3),))),
    ):
        assert reaches(found, 11, 3, 0) and not reaches(found, 4, 3, 0)
    with pytest.raises(BadInput, match="no floor to stand on at the start"):
        survey(level, start=(40, 3, 0))


def test_a_lift_brings_in_the_storeys_it_serves():
    blockout = room()
    blockout.room((0, 0), (8, 6), z=3.6)
    found = survey(blockout.level(places=(Place("Elevator", Role.LIFT, (0, 0, 0), (2, 2, 6.8)),)))
    assert len(found.floor.storey_z) == 2


def test_doorways_divide_rooms():
    blockout = room(15, 15)
    for i, j in np.ndindex(2, 3):
        blockout.wall((5 * i + 5, 5 * j), (5 * i + 5, 5 * j + 5), doorway=(1.9, 3.1))
        blockout.wall((5 * j, 5 * i + 5), (5 * j + 5, 5 * i + 5), doorway=(1.9, 3.1))
    found = survey(blockout)
    middles = np.array([(2.5 + 5 * i, 2.5 + 5 * j, 0) for i, j in np.ndindex(3, 3)])
    assert len(set(found.network.room[found.floor.node[found.floor.nearest(middles)[0]]])) == 9
    assert found.network.room.max() == 8


def test_a_level_with_no_floor_or_no_walls_is_refused():
    blockout = Blockout()
    blockout.quad([(0, 0, 0), (9, 0, 0), (9, 0, 3), (0, 0, 3)])
    with pytest.raises(BadInput, match="no floor"):
        survey(blockout)
    with pytest.raises(BadInput, match="no walls"):
        survey(Level.from_triangles(np.array([[(0, 0, 0), (9, 0, 0), (0, 9, 0)]])))
