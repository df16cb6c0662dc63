"""The ways of open levels are found with no markup, and visitors keep to them."""

from dataclasses import replace

import numpy as np
import pytest
from buildings import moved

from gaze_core import BadInput, finish
from gaze_core.attention.generated_ways import (
    BLUE,
    GRASS,
    GROUND,
    PAVING,
    ROAD,
    circuit,
    ribbon,
    town,
)
from gaze_core.brief.level import LevelSettings
from gaze_core.brief.visitors import VisitorSettings
from gaze_core.level.blockout import Blockout
from gaze_core.level.survey import survey_level
from gaze_core.visitors.movers.movers import generate_visits

DOWN, DARK = np.array([0.0, 0, -1]), (0.2, 0.2, 0.2)


def surveyed(level, kind, **settings):
    return finish(survey_level(level, LevelSettings(**settings), ground_kind=kind))


def visits(survey, venue, **settings):
    return finish(generate_visits(survey, VisitorSettings(venue, simulated=20, **settings), 0))


def under(survey, points):
    """The material that a ray finds beneath each point."""
    level = survey.level
    triangle = survey.solid.first(points - 0.3 * DOWN, DOWN).triangle
    return np.array(level.material_names)[level.material[triangle]]


def turned(make, seed):
    random = np.random.default_rng(seed)
    return moved(make(random), random.uniform(0, 360), random.uniform(-900, 900, 3))[0]


def oval(radius=25.0, straight=160.0):
    turn = np.linspace(-np.pi / 2, np.pi / 2, 24)
    bend = np.stack([straight / 2 + radius * np.cos(turn), radius * np.sin(turn), 0 * turn], 1)
    return np.vstack([bend, -bend, bend[:1]])


@pytest.fixture(scope="module")
def speedway():
    blockout = Blockout()
    blockout.box((-130, -50, -1), (130, 50, -0.05), "Land", GROUND, GRASS)
    blockout.add(ribbon(oval(), 4), "Loop", ROAD, DARK)
    return surveyed(blockout.level(), "road")


@pytest.mark.parametrize("seed", [0, 3])
def test_racers_lap_a_generated_circuit_on_its_road(seed):
    survey = surveyed(turned(circuit, seed), "road")
    level, lap = survey.level, visits(survey, "road", direction="anticlockwise")
    a, b, c = level.vertices[level.triangles[level.material == 0]].transpose(1, 0, 2)
    area = np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2
    assert survey.network.area.sum() == pytest.approx(area, rel=0.05)
    assert set(under(survey, lap.eye)) <= {ROAD, PAVING}
    round_the_middle = np.unwrap(np.angle((lap.eye - lap.eye.mean(axis=0)) @ (1, 1j, 0)))
    assert round_the_middle[-1] - round_the_middle[0] == pytest.approx(2 * np.pi, abs=0.05)


def test_a_loop_that_is_a_small_part_of_the_roads_is_no_circuit():
    blockout = Blockout()
    blockout.box((-420, -50, -1), (420, 50, -0.05), "Land", GROUND, GRASS)
    blockout.add(ribbon(oval(), 4), "Loop", ROAD, DARK)
    for way in -1, 1:
        ends = sorted([way * np.abs(oval()[:, 0]).max(), way * 400])
        blockout.box((ends[0], -4, -0.2), (ends[1], 4, 0), "Spur", ROAD, DARK)
    x = visits(surveyed(blockout.level(), "road"), "road").eye[:, 0]
    assert x.min() < -350 and x.max() > 350


def test_a_circuit_is_lapped_both_ways_unless_one_is_given(speedway):
    def sense(lap):
        return np.sign(np.bincount(lap.visitor, np.cross(lap.eye, lap.heading)[:, 2])).tolist()

    assert sense(visits(speedway, "road")) == [1, -1]
    assert sense(visits(speedway, "road", direction="clockwise")) == [-1]


def test_racers_slow_for_a_bend_as_grip_allows_and_look_into_it(speedway):
    lap = visits(speedway, "road", direction="anticlockwise", speed=30)
    stride = np.diff(lap.eye, axis=0)
    speed, x = np.linalg.norm(stride, axis=1) / lap.seconds[:-1], np.abs(lap.eye[:-1, 0])
    # Sideways acceleration is the square of the speed over the radius.
    assert np.median(speed[x > 95]) == pytest.approx(np.sqrt(9 * 23), rel=0.15)
    assert speed[x < 15].max() == pytest.approx(30, rel=0.02)
    leftward = np.cross(stride / np.linalg.norm(stride, axis=1)[:, None], lap.heading[:-1])[:, 2]
    assert np.median(leftward[x > 90]) > 0.15 and np.abs(np.median(leftward[x < 15])) < 0.03


def test_a_chase_camera_is_behind_and_above_the_seat(speedway):
    seat, chase = (visits(speedway, "road", view=view) for view in ("seat", "chase"))
    offset = chase.eye - seat.eye
    assert np.median((offset * seat.heading).sum(axis=1)) == pytest.approx(-6, abs=0.3)
    assert offset[:, 2] == pytest.approx(1.3, abs=0.05)


def test_a_road_goes_on_over_rails_and_a_bridge_but_not_along_a_river():
    blockout = Blockout()
    blockout.box((0, -60, -1), (300, 60, -0.05), colour=(0.75, 0.6, 0.35))
    blockout.box((0, -5, -0.1), (180, 5, 0), material="A", colour=DARK)
    blockout.box((180, -5, -0.1), (210, 5, 0), material="B", colour=(0.5, 0.3, 0.15))
    blockout.box((210, -5, -0.1), (300, 5, 0), material="A", colour=DARK)
    blockout.box((90, -60, 0), (93, 60, 0.7), material="C")
    blockout.box((0, 30, -0.1), (300, 41, 0), material="D", colour=BLUE)
    low, high = np.quantile(surveyed(blockout.level(), "road").floor.points, [0, 1], axis=0)
    assert [*low[:2], *high[:2]] == pytest.approx([0, -5, 300, 5], abs=1.2)


def test_with_no_road_drivers_cross_the_ground_and_the_run_says_so():
    blockout = Blockout()
    blockout.box((0, 0, -1), (120, 120, 0), colour=GRASS)
    assert "--ground" in surveyed(blockout.level(), "road").doubts[-1]


@pytest.mark.parametrize("seed", [1, 4])
def test_in_a_town_walkers_keep_to_pavements_and_drivers_to_the_road(seed):
    level = turned(town, seed)
    streets = surveyed(level, "street")
    walked = under(streets, visits(streets, "street").eye)
    assert (walked == PAVING).mean() > 0.75 and np.isin(walked, [PAVING, ROAD]).mean() > 0.995
    floor = streets.floor
    assert (floor.driven == (under(streets, floor.points) == ROAD)).mean() > 0.97
    roads = surveyed(level, "road")
    assert (under(roads, visits(roads, "road").eye) == ROAD).mean() > 0.99


def test_walkers_cross_water_by_the_bridge_even_if_they_could_wade():
    blockout = Blockout()
    for y in 0, 30:
        blockout.box((0, y, -1), (80, y + 20, 0), colour=DARK)
        blockout.box((5, y + 8, 0), (75, y + 12, 6))
    blockout.box((0, 20, -1), (80, 30, -0.1), material="A", colour=BLUE)
    blockout.box((70, 20, -0.2), (74, 30, 0), colour=DARK)
    x, y, _ = visits(surveyed(blockout.level(), "street"), "street").eye.T
    crossing = x[np.abs(y - 25) < 4]
    assert len(crossing) and crossing.min() > 70 and crossing.max() < 74


def test_a_vast_plane_under_a_town_does_not_coarsen_it():
    blockout = Blockout()
    blockout.quad([(-9e3, -9e3, -0.1), (9e3, -9e3, -0.1), (9e3, 9e3, -0.1), (-9e3, 9e3, -0.1)])
    blockout.box((0, 0, -0.1), (60, 40, 0), material="A", colour=DARK)
    blockout.box((20, 10, 0), (40, 30, 8), material="B")
    survey = surveyed(blockout.level(), "street")
    assert survey.floor.cell_m < 0.6 and survey.network.area.sum() > 1900


@pytest.mark.parametrize("kind", ["rooms", "street", "road"])
@pytest.mark.parametrize("how", ["object", "material", "navmesh"])
def test_visitors_keep_to_the_ground_that_is_given(kind, how):
    blockout = Blockout()
    blockout.room((0, 0), (24, 10))
    blockout.box((2, 1, 0), (22, 5, 0.02), "Runner.001", "Red")
    level, ground = blockout.level(), {"object": ("runner*",), "material": ("Red",)}.get(how, ())
    if how == "navmesh":
        level = replace(level, ground=ribbon(np.array([(2, 3, 0.4), (22, 3, 0.4)]), 2))
    low, high = np.quantile(surveyed(level, kind, ground=ground).floor.points, [0, 1], axis=0)
    assert [*low, *high] == pytest.approx([2, 1, 0, 22, 5, 0], abs=0.5)


def test_ground_that_the_level_lacks_is_refused_with_names_that_it_has(speedway):
    with pytest.raises(BadInput, match=r"'Tarmac' is no object or material.*'Loop'"):
        surveyed(speedway.level, "road", ground=("Tarmac",))


@pytest.mark.parametrize("shift", np.arange(0, 0.45, 0.09))
def test_a_crack_beside_a_door_is_no_way_in(shift):
    blockout = Blockout()
    blockout.box((0, 0, -1), (20, 20, 0), colour=DARK)
    blockout.box((5, 5, 3), (15, 15, 3.2))
    for start, end in ((5, 5), (5, 15)), ((15, 5), (15, 15)), ((5, 15), (15, 15)):
        blockout.wall(start, end)
    blockout.box((5, 4.9, 0), (10 + shift, 5.1, 3))
    blockout.box((10.1 + shift, 4.9, 0), (15, 5.1, 3))
    points = surveyed(blockout.level(), "street").floor.points
    assert np.abs(points[:, :2] - 10).max(axis=1).min() > 4.8


def test_a_wall_that_runs_nearly_along_the_grid_is_not_slipped_through():
    blockout = Blockout()
    blockout.box((0, 0, -1), (60, 40, 0), colour=DARK)
    blockout.box((2, 2, 0), (58, 6, 20))
    askew = Blockout()
    askew.box((10, 15, -0.5), (50, 25, 6))
    house, move = moved(askew.level(), 4.0)
    blockout.add(house.vertices[house.triangles])
    own = surveyed(blockout.level(), "street").floor.points @ move(np.eye(3)).T
    assert not (np.abs(own[:, :2] - (30, 20)) < (19.9, 4.9)).all(axis=1).any()
