from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from buildings import (
    assert_backed_and_clear,
    moved,
    rectangle,
    room,
    sites,
    subdivided,
    survey,
    two_rooms,
    two_storeys,
)
from hypothesis import given, settings
from hypothesis import strategies as st

from gaze_core.level.blockout import Blockout
from gaze_core.mounts.rectangles import sites_of


def on_south_wall(found):
    return found.take((found.normal[:, 1] > 0.99) & (found.center[:, 1] < 0.5))


def assert_kept_off(blockout, left, right):
    """Sites lie on both sides of this stretch of the south wall, and none overlaps it."""
    x = on_south_wall(sites(blockout)).center[:, 0]
    assert (x < left).any() and (x > right).any()
    assert not ((x + 0.4 > left) & (x - 0.4 < right)).any()


def test_slots_line_every_wall_on_the_centre_line_and_keep_their_margin():
    found = sites(room(8, 6), margin=0.3, centre_line=1.45)
    assert len(np.unique(found.normal.round(), axis=0)) == 4
    assert found.center[:, 2] == pytest.approx(1.45, abs=1e-3)
    south = on_south_wall(found)
    assert south.center[:, 1] == pytest.approx(0.13, abs=1e-3)
    assert 0.1 + 0.3 + 0.4 - 0.03 <= south.center[:, 0].min() < 1.15
    assert south.center[:, 0].mean() == pytest.approx(4, abs=0.03)


def test_the_centre_line_follows_the_local_floor():
    found = sites(two_storeys())
    assert set(found.center[:, 2].round(1)) == {1.5, 4.9}
    assert found.center[:, 2] - found.floor_z == pytest.approx(1.5, abs=0.2)


def test_a_tall_panel_stays_off_the_floor_and_one_too_tall_has_no_slot():
    found = sites(room(height=3.2), sizes=[(1, 2.4), (1, 3.1)])
    assert set(found.size[:, 1]) == {2.4}
    assert (found.center[:, 2] - 1.2 > 0.4).all()


@pytest.mark.parametrize(
    ("low", "high", "material"),
    [
        pytest.param((3, 0.1, 0), (4.2, 0.105, 2.1), "", id="nearly flush door"),
        pytest.param((3, 0.1, 0), (4.9, 0.1005, 2.2), "wood", id="flush double door"),
        pytest.param((3, 0.1, 0.9), (5.5, 0.12, 2.8), "", id="large picture"),
        pytest.param((3, 0.1, 1.0), (4.8, 0.1005, 2.5), "poster", id="decal"),
        pytest.param((3, 0.1, 1.0), (4.8, 0.101, 2.5), "", id="decal in the wall's own material"),
        pytest.param((3, 0.1, 0), (5, 0.7, 2.1), "", id="wardrobe"),
        pytest.param((3, 0.1, 0), (6, 0.7, 2.4), "", id="wide and tall wardrobe"),
        pytest.param((3, 0.1, 0), (5, 0.14, 2.8), "wood", id="tall door"),
        pytest.param((3, 0.1, 1.53), (5, 0.12, 1.545), "", id="thin rail"),
        pytest.param((4, 0.3, 0), (4.015, 0.315, 3.2), "", id="thin pole"),
        pytest.param((4, 0.1, 0), (4, 1.5, 3.2), "", id="partition of no thickness"),
        pytest.param((3, 0.1, 0), (5.5, 0.11, 3.2), "glass", id="glass"),
    ],
)
def test_slots_keep_off_what_is_on_the_wall(low, high, material):
    blockout = room(10, 6)
    blockout.box(low, high, material=material)
    assert_kept_off(blockout, low[0], high[0])


def test_an_exactly_flush_door_is_known_by_being_its_own_object():
    blockout = Blockout()
    blockout.box((0, 0, -0.2), (10, 6, 0))
    pieces = [(0, 3, 0), (3, 4.2, 2.1), (4.2, 10, 0)]
    around = [[(a, 0.1, z), (b, 0.1, z), (b, 0.1, 3), (a, 0.1, 3)] for a, b, z in pieces]
    blockout.add(np.array(around)[:, [(0, 1, 2), (0, 2, 3)]].reshape(-1, 3, 3))
    blockout.quad([(3, 0.1, 0), (4.2, 0.1, 0), (4.2, 0.1, 2.1), (3, 0.1, 2.1)])
    assert_kept_off(blockout, 3, 4.2)


def test_a_wall_of_separate_tiles_in_two_colours_is_one_wall():
    blockout = Blockout()
    blockout.box((0, 0, -0.2), (10, 6, 0))
    for x, z in np.ndindex(10, 3):
        corners = [(x, 0.1, z), (x + 1, 0.1, z), (x + 1, 0.1, z + 1), (x, 0.1, z + 1)]
        blockout.quad(corners[:: 1 if (x + z) % 2 else -1], material="dado" if z == 0 else "paint")
    assert np.diff(np.sort(sites(blockout).center[:, 0])) == pytest.approx(0.25, abs=1e-3)
    assert len(sites(blockout, sizes=[(6, 1)]))


@pytest.mark.parametrize(
    "heights", [(0, 0.95), (2.2, 2.25), (2.9, 3.2)], ids=["wainscot", "picture rail", "cornice"]
)
def test_panels_hang_between_pilasters(heights):
    blockout = room(10, 6)
    blockout.box((0, 0.1, heights[0]), (10, 0.13, heights[1]), material="wood")
    for x in (3.7, 6):
        blockout.box((x, 0.1, 0), (x + 0.3, 0.25, 3.2), material="stone")
    assert (np.abs(on_south_wall(sites(blockout)).center[:, 0] - 5) < 0.3).any()


@pytest.mark.parametrize(("width", "height"), [(0.15, 3.2), (0.4, 0.2)], ids=["planks", "bricks"])
def test_joints_do_not_break_a_wall_up(width, height):
    blockout = room(6, 6)
    for x, z in np.mgrid[0:6:width, 0:3.2:height].reshape(2, -1).T:
        blockout.box((x, 0.1, z), (x + width - 0.01, 0.11, z + height - 0.01))
    assert len(on_south_wall(sites(blockout))) >= len(on_south_wall(sites(room(6, 6)))) - 2


@pytest.mark.parametrize(
    ("below", "above"), [(1.1, (1.9, 1.95)), (0.3, (2.7, 3.2)), (0.9, (2.9, 3.2))]
)
def test_the_wall_between_two_bands_of_trim_is_bare(below, above):
    blockout = room(6)
    for bottom, top in ((0, below), above):
        blockout.box((0, 0.1, bottom), (6, 0.13, top), material="wood")
    assert len(on_south_wall(sites(blockout))) == len(on_south_wall(sites(room(6))))


def test_a_pleated_curtain_is_no_noisy_wall():
    blockout = room(10, 6)
    for a, b in pairwise((3 + fold / 10, 0.3 + fold % 2 * 0.04) for fold in range(31)):
        blockout.quad([(*a, 0), (*b, 0), (*b, 3), (*a, 3)])
    assert_kept_off(blockout, 3, 6)


def test_a_panel_can_hang_over_a_sofa():
    blockout = room(10, 6)
    blockout.box((3, 0.1, 0), (6, 1, 0.85))
    assert (np.abs(on_south_wall(sites(blockout)).center[:, 0] - 4.5) < 0.3).any()


def test_doubled_and_coplanar_walls_change_nothing():
    blockout = room()
    blockout.room((0, 0), (8, 6))
    blockout.quad([(2, 0.1, 0), (7, 0.1, 0), (7, 0.1, 3.2), (2, 0.1, 3.2)])
    assert sites(blockout).names == sites(room()).names


def test_scan_noise_is_tolerated():
    level = subdivided(room(5, 4).level(), 5)
    _, corner = np.unique(level.vertices.round(4), axis=0, return_inverse=True)
    noise = np.random.default_rng(0).normal(0, 0.008, (corner.max() + 1, 3))
    noisy = replace(level, vertices=level.vertices + noise[corner.ravel()])
    found = sites(noisy)
    assert len(found) > 0.6 * len(sites(room(5, 4)))
    assert_backed_and_clear(noisy, found.take(slice(None, None, 12)))


@pytest.mark.parametrize("facets", [16, 200])
def test_a_round_room_takes_panels(facets):
    blockout = Blockout()
    blockout.box((-8, -8, -0.2), (8, 8, 0))
    ring = [(7 * np.cos(turn), 7 * np.sin(turn)) for turn in np.linspace(0, 2 * np.pi, facets + 1)]
    for a, b in pairwise(ring):
        blockout.quad([(*a, 0), (*b, 0), (*b, 3), (*a, 3)])
    found = sites(blockout)
    assert len(np.unique(np.arctan2(found.normal[:, 1], found.normal[:, 0]) // (np.pi / 4))) >= 8
    assert_backed_and_clear(blockout.level(), found)


def test_a_leaning_wall_takes_no_panel():
    blockout = room()
    blockout.quad([(0, 0.1, 0), (8, 0.1, 0), (8, 1.1, 3.2), (0, 1.1, 3.2)])
    found = sites(blockout)
    assert not (found.normal[:, 1] > 0.5).any()
    assert_backed_and_clear(blockout.level(), found)


@pytest.mark.filterwarnings("error")
def test_broken_triangles_are_ignored():
    blockout = room()
    blockout.add(
        [
            [(np.nan, 1, 1), (2, 2, 2), (3, 1, np.inf)],
            [(1, 1, 1)] * 3,
            [(1, 1, 0), (2, 2, 1), (3, 3, 2)],
        ]
    )
    assert sites(blockout).names == sites(room()).names


def test_slot_ids_survive_an_unrelated_edit():
    edited = two_rooms()
    edited.box((12, 0.1, 0), (12.5, 0.6, 3.2))
    before, after = sites(two_rooms()), sites(edited)
    assert set(before.take(before.center[:, 0] < 8).names) <= set(after.names)


def test_a_designers_rectangle_is_turned_to_face_the_room():
    rectangles = [rectangle((4, 0.12, 1.5), (0, side, 0)) for side in (1, -1)]
    found = sites_of(survey(room()), rectangles)
    assert found.normal.tolist() == [[0, 1, 0]] * 2
    assert found.span[0] - found.along[0] == pytest.approx([-3.9, 3.9], abs=0.01)


@settings(max_examples=12, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.floats(0, 360), st.floats(-1e4, 1e4), st.booleans())
def test_slots_are_backed_and_clear_in_any_cluttered_room(seed, degrees, shift, mirror):
    random, blockout = np.random.default_rng(seed), two_rooms()
    for low in random.uniform((0, 0, 0), (14, 6, 2), (14, 3)):
        blockout.box(low, low + random.uniform(0.05, 1.2, 3))
    level, _ = moved(blockout.level(), degrees, (shift, -shift, shift / 10), mirror)
    assert_backed_and_clear(level, sites(level, sizes=[(0.8, 0.6), (1.6, 1.2)]))
