"""What a site's features say of its place."""

from dataclasses import replace

import numpy as np
import pytest
from buildings import marker, panels, rectangle, room, study, survey

from gaze_core import finish
from gaze_core.attention.features import NAMES, Features
from gaze_core.attention.model_file import shipped_model
from gaze_core.attention.reasons import unfamiliar
from gaze_core.attention.surroundings import HALF_LIT
from gaze_core.brief.visitors import VisitorSettings
from gaze_core.level.blockout import Blockout
from gaze_core.level.level import Light, Role
from gaze_core.level.rays import Rays
from gaze_core.mounts.rectangles import sites_of
from gaze_core.visitors.clutter import clutter_at, standing_room, viewing_distance
from gaze_core.visitors.exposure import Traffic
from gaze_core.visitors.standing_back import can_stand_back
from gaze_core.visitors.trajectories import Trajectories

ROUTE = np.array([(2, 2, 0.0), (18, 2, 0.0)])
SOUTH, BUSY = (0, 1, 0), VisitorSettings("transit")


def side(x=10, z=1.6, size=(1, 1)):
    return rectangle((x, 0.13, z), SOUTH, size)


@pytest.fixture(scope="module")
def corridor():
    return study(room(20, 4, height=4).level(routes=(ROUTE,)))


def features(studied, *works):
    return finish(studied.forecast(sites_of(studied.survey, works))).features


def test_features_tell_from_which_side_and_when_a_wall_is_met(corridor):
    ends = rectangle((19.87, 2, 1.6), (-1, 0, 0)), rectangle((0.13, 2, 1.6), (1, 0, 0))
    found = features(corridor, *ends, side())
    assert found["approach"][:2] == pytest.approx([1, -1], abs=0.05)
    assert found["facing"][:2] == pytest.approx(1, abs=0.02) and 0.5 < found["facing"][2] < 0.8
    assert found["to_route"] == pytest.approx([2.12, 2.12, 1.89], abs=0.02)
    ahead, behind, beside = found["minutes_in"] * 60 / corridor.trajectories.visit_s
    assert behind < beside < 0.5 < ahead
    assert found["in_view_s"][0] == pytest.approx(found["in_view_s"][1] / 0.3, rel=0.05)


@pytest.mark.parametrize(
    ("lamp", "falling"),
    [
        (Light((10, 2.15, 1.6), 50), 50 / (4 * np.pi * 4)),
        (Light((12, 2.15, 1.6), 50), 50 / (4 * np.pi * 8) * 0.5**0.5),
        (Light((10, 2.15, 1.6), 0), 0),
        (Light((10, 2.15, 1.6), 9, kind="area", direction=(0.6, -0.8, 0)), 9 * 0.8 / np.pi / 4),
        (Light((10, 2.15, 1.6), 9, kind="area", direction=(0, 1, 0)), 0),
        (Light((10, 2.15, 1.6), 50, kind="spot", direction=(0.6, -0.8, 0), cone_deg=80), 1),
        (Light((10, 2.15, 1.6), 50, kind="spot", direction=(0.6, -0.8, 0), cone_deg=70), 0),
        (Light((0, 0, 9), 3, kind="sun", direction=(0, -0.6, -0.8)), 0),  # under a ceiling
    ],
)
def test_light_falls_as_its_kind_of_lamp_says(corridor, lamp, falling):
    level = replace(corridor.survey.level, lights=(lamp,))
    lit = replace(corridor, survey=replace(corridor.survey, level=level))
    assert features(lit, side())["light"] == pytest.approx(falling / (falling + HALF_LIT), abs=0.01)


def test_the_sun_lights_the_walls_that_face_it(corridor):
    level = replace(
        corridor.survey.level, lights=(Light((0, 0, 9), 3, kind="sun", direction=(0, 3, -4)),)
    )
    lit = replace(corridor, survey=replace(corridor.survey, level=level))
    outside = rectangle((10, -0.13, 1.6), (0, -1, 0)), rectangle((10, 4.13, 1.6), SOUTH)
    assert features(lit, *outside)["light"] == pytest.approx([1.8 / (1.8 + HALF_LIT), 0])


def test_a_preview_stands_well_back_and_clear_of_a_pillar():
    blockout = room(12, 10)
    blockout.box((4.2, 1.8, 0), (5.6, 2.2, 3.2))
    studied = study(blockout.level(places=(marker("Entrance", Role.ENTRANCE, 1, 5),)))
    works = side(x=6), rectangle((6, 9.87, 1.6), (0, -1, 0), (3, 2))
    for panel, metres in zip(panels(studied, *works), (3.7, 5.9), strict=True):
        away = np.subtract(panel.eye, panel.center)
        slant = np.degrees(np.arccos(away @ panel.normal / np.linalg.norm(away)))
        assert np.linalg.norm(away) == pytest.approx(metres, abs=0.2) and 15 < slant < 25
        edges = np.add(panel.center, np.outer([-0.5, 0, 0.5], [panel.width, 0, 0]))
        assert studied.survey.sight.clear(np.array(panel.eye), edges).all()
        assert panel.eye[2] == pytest.approx(1.6, abs=0.01)


def test_no_stairs_hang_into_a_preview():
    blockout = Blockout()
    blockout.room((0, 0), (14, 10), height=6)
    blockout.stairs((1.0, 2.6, 0), rise=4.5, width=1.6)
    studied = study(blockout.level(places=(marker("Entrance", Role.ENTRANCE, 12, 8),)))
    for panel in panels(studied, *(side(x=x) for x in (3.5, 4.5, 5.5, 6.5))):
        ahead = np.subtract(panel.center, panel.eye)
        to_edge = np.linspace((1.0, 2.6, -0.2), (8.0, 2.6, 4.3), 50) - panel.eye
        distance = np.linalg.norm(to_edge, axis=1)
        in_view = to_edge @ ahead > np.cos(np.radians(35)) * distance * np.linalg.norm(ahead)
        assert not (in_view & (distance < 2)).any()


def test_a_model_doubts_only_what_lies_well_outside_its_training():
    model, column = shipped_model("museum"), NAMES.index("area")

    def doubts(area, panels):
        values = np.tile(model.known[1], (10, 1))
        values[:panels, column] = area
        return len(unfamiliar(model, Features(values)))

    least, _, most = model.known[:, column]
    assert doubts(2 * most, 3) == doubts(least / 2, 3) == 1
    assert doubts(2 * most, 1) == doubts(most, 10) == doubts(least, 10) == 0


@pytest.mark.parametrize(("x", "z", "metres"), [(10, 1.6, 1.5), (7, 1.6, 1), (13, 2.6, 1)])
def test_features_of_one_standing_visitor_have_their_closed_forms(corridor, x, z, metres):
    eye, heading = np.array([(10, 3.13, 1.6)]), np.array([(0, -1.0, 0)])
    standing, settings = Trajectories(np.zeros(1, int), eye, heading, np.array([8.0])), BUSY
    traffic = Traffic.of(standing, corridor.survey, settings)
    alone = replace(corridor, trajectories=standing, traffic=traffic, visitors=settings)
    found = features(alone, side(x, z, (metres, metres)))
    distance, turn = np.linalg.norm(eye - (x, 0.13, z)), np.degrees(np.arctan(abs(x - 10) / 3))
    size_deg = np.degrees(metres * (3 / distance) ** 0.5 / distance)
    assert found["facing"] == pytest.approx(3 / distance)
    assert found["approach"] == pytest.approx(np.cos(np.radians(turn)))
    assert found["elevation_deg"] == pytest.approx(np.degrees(np.arcsin((z - 1.6) / distance)))
    assert found["size_deg"] == pytest.approx(size_deg, rel=0.02)
    assert found["in_view_s"] == pytest.approx(8 * np.exp(-turn / 30), rel=0.03)


def test_a_billboard_is_seen_from_farther_than_a_poster():
    level = room(160, 8, 5).level(routes=(np.array([(10, 4, 0.0), (20, 4, 0.0)]),))
    studied = study(level, visitors=BUSY)
    ends = (rectangle((159.87, 4, 2.5), (-1, 0, 0), size) for size in ((0.5, 0.5), (7, 4)))
    poster, billboard = features(studied, *ends)["in_view_s"] / studied.trajectories.visit_s
    assert poster == 0 and billboard == pytest.approx(1.58**2 / (1.58**2 + 1.5**2), rel=0.1)


def test_standing_room_is_the_share_of_the_way_back_that_is_free():
    narrow, wide = survey(room(20, 1.4)), survey(room(20, 4))
    needed, slant = viewing_distance(np.ones(1)) + 0.6, (1 + 2 / np.cos(np.radians(25))) / 3
    rooms = [standing_room(sites_of(s, [side()]), 1.6, s.solid) for s in (narrow, wide)]
    assert rooms[0] == pytest.approx(1.15 * slant / needed, rel=0.03) and rooms[1] == 1


@pytest.mark.parametrize(("spare", "can"), [(0.05, True), (-0.05, False)])
def test_standing_back_takes_the_viewing_distance_and_a_body(spare, can):
    found = survey(room(20, 0.15 + (0.94 + 0.58 + 0.3) + spare + 0.1))
    assert can_stand_back(sites_of(found, [side()]), 1.6, found.solid).tolist() == [can]


@pytest.mark.parametrize(("spare", "can"), [(0.1, True), (-0.1, False)])
def test_standing_back_takes_a_step_to_one_side(spare, can):
    half = (0.94 + 0.58 + 0.3) * np.sin(np.radians(25)) + spare + 0.1
    found = survey(room(2 * half, 8))
    assert can_stand_back(sites_of(found, [side(half)]), 1.6, found.solid).tolist() == [can]


def test_a_power_of_a_feature_is_the_same_wherever_in_memory_it_is_put():
    """With AVX-512, numpy 1.26 takes another routine if the result lies just past a column's table."""
    rows = 500
    memory = np.random.default_rng(0).random(rows * (len(NAMES) + 1))
    features, just_past = Features(memory[:-rows].reshape(rows, -1)), memory[-rows:]
    elsewhere = np.array(features["noticed"]) ** 0.37
    assert np.array_equal(np.power(features["noticed"], 0.37, out=just_past), elsewhere)


def test_clutter_rises_from_an_empty_plain_to_a_hall_of_pillars():
    plain, hall, pillared = Blockout(), room(20, 20, 6), room(20, 20, 6)
    plain.box((0, 0, -0.2), (20, 20, 0))
    for x, y in np.random.default_rng(0).uniform(1, 18, (40, 2)):
        pillared.box((x, y, 0), (x + 0.5, y + 0.5, 6))
    eye = np.array([(10, 10, 1.6)])
    none, corners, many = (
        clutter_at(eye, 0.0, Rays.solid_and_sight(b.level())[1])[0] for b in (plain, hall, pillared)
    )
    assert none == 0 and corners == pytest.approx(4 / 24) and many > 0.5
