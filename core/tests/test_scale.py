"""A level's scale is found from things whose true size is known, however it is saved."""

import re
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from gaze_core.brief.level import LevelSettings
from gaze_core.level.blockout import Blockout
from gaze_core.level.rays import Rays
from gaze_core.level.scale.estimate import WrongScale
from gaze_core.level.scale.verdict import judge
from gaze_core.level.survey import survey_level
from gaze_core.progress import finish


def survey(level, ground="rooms", scale=None):
    return finish(survey_level(level, LevelSettings(scale=scale), ground_kind=ground))


def refusal(level, ground="rooms", scale=None):
    with pytest.raises(WrongScale) as caught:
        survey(level, ground, scale)
    return str(caught.value), caught.value.estimate


def saved(blockout, factor=1.0, axis="z", degrees=0.0):
    level = blockout.level()
    turned = Rotation.from_euler(axis, degrees, degrees=True).apply(level.vertices)
    return replace(level, vertices=(np.add(turned, (40, -25, 3))) * factor)


def hall(height=3.4):
    blockout = Blockout()
    blockout.room((0, 0), (14, 9), height=height)
    return blockout


def with_doors(blockout):
    for x in (4, 7, 10):
        blockout.wall((x, 0), (x, 9), height=3.4, doorway=(4, 4.9))
    return blockout


def with_steps(blockout):
    blockout.stairs((0.5, 6, 0), 1.8)
    return blockout


def with_rails(blockout):
    for x in range(2, 12, 2):
        blockout.box((x, 4, 0.96), (x + 2, 4.04, 1))
        blockout.box((x, 4, 0), (x + 0.04, 4.04, 0.96))
    return blockout


def with_tops(blockout, half, height, back):
    for x in range(2, 13, 2):
        blockout.box((x - half, 4 - half, height - 0.03), (x + half, 4 + half, height))
        blockout.box((x - 0.02, 3.98, 0), (x + 0.02, 4.02, height - 0.03))
        if back:
            blockout.box((x - half, 4 + half, height), (x + half, 4.02 + half, 0.9))
    return blockout


def with_storeys(blockout):
    blockout.room((0, 0), (14, 9), z=3.6, height=3.4)
    return blockout


def with_parapets(blockout):
    blockout = hall(height=7)
    blockout.box((0, 0, 2.8), (14, 4, 3))
    for x in range(0, 14, 2):
        blockout.box((x, 3.8, 3), (x + 2, 4, 4))
    return blockout


def street():
    """A road of 7 m between kerbs, with parked cars and two blocks of flats."""
    blockout = Blockout()
    blockout.quad([(0, 0, 0), (240, 0, 0), (240, 7, 0), (0, 7, 0)], material="a")
    side = [(0.7, 0), (3.7, 0), (0, 0.3), (4.4, 0.3), (0, 0.8), (4.4, 0.8), (1.2, 1.4), (3, 1.4)]
    side += [(0.3, 0.1), (4.1, 0.1), (0.5, 1.1), (3.9, 1.1)]
    car = np.array([(x, y, z) for x, z in side for y in (0.2, 2)])
    for x in range(0, 240, 40):
        blockout.box((x, 7, -1), (x + 40, 30, 0.14), material="b")
        blockout.box((x, -20, -1), (x + 40, 0, 0.14), material="b")
        blockout.add(car[ConvexHull(car).simplices] + (x + 5, 0, 0))
    for x in (60, 120):
        blockout.box((x, 12, 0), (x + 20, 24, 13))
        for column, row in np.ndindex(6, 4):
            low = np.array([x + 1 + 3 * column, 11.95, 1 + 3.1 * row])
            blockout.box(low, np.add(low, (1.2, 0.05, 1.5)))
    return blockout


def towers():
    blockout = Blockout()
    blockout.box((-20, -20, -1), (260, 260, 0))
    for x, y in np.ndindex(4, 4):
        blockout.box((60 * x, 60 * y, 0), (60 * x + 40, 60 * y + 40, 90 + 15 * x + 20 * y))
    return blockout


THINGS = {
    "doors": (with_doors, 2.1),
    "steps": (with_steps, 0.18),
    "handrails": (with_rails, 1.0),
    "parapets": (with_parapets, 1.0),
    "tables": (lambda blockout: with_tops(blockout, 0.45, 0.75, back=False), 0.75),
    "seats": (lambda blockout: with_tops(blockout, 0.22, 0.46, back=True), 0.46),
    "storeys": (with_storeys, 3.6),
}


@pytest.mark.parametrize("kind", THINGS)
def test_each_thing_is_measured_at_any_scale_and_heading(kind):
    build, metres = THINGS[kind]
    random = np.random.default_rng(len(kind))
    for factor in np.exp(random.uniform((-7, 3), (-2, 7))):
        message, estimate = refusal(saved(build(hall()), factor, "z", random.uniform(0, 360)))
        (clue,) = (clue for clue in estimate.clues if clue.kind == kind)
        assert clue.units / factor == pytest.approx(metres, rel=0.05)
        assert 0.7 < estimate.best * factor < 1.45
        assert float(re.search(r"--scale ([\d.e-]+\d|\d)", message)[1]) == estimate.best


def test_a_street_is_measured_by_its_windows_cars_road_and_kerbs():
    _, estimate = refusal(saved(street(), 8, "z", 25), "street")
    found = {clue.kind: clue.units / 8 for clue in estimate.clues}
    true = {"rows of windows": 3.1, "cars": 4.4, "roads": 7, "kerbs": 0.14}
    assert found == pytest.approx(true, rel=0.05)
    assert estimate.best == pytest.approx(1 / 8, rel=0.2)


@pytest.mark.parametrize("unit", [0.001, 0.01, 0.0254, 100])
def test_a_usual_unit_is_named_where_it_fits(unit):
    assert refusal(saved(with_doors(hall()), 1 / unit))[1].best == unit


@pytest.mark.parametrize("factor", [0.4, 3, 8])
def test_a_level_a_few_times_off_is_refused(factor):
    _, estimate = refusal(saved(with_steps(with_doors(hall())), factor))
    assert estimate.best * factor == pytest.approx(1, rel=0.25)


@pytest.mark.parametrize("factor", [1, 1.5])
def test_a_level_up_to_half_again_as_large_as_life_is_taken(factor):
    scale = survey(saved(with_doors(hall()), factor)).scale
    assert scale.best == 1 and not scale.doubt and scale.clues[0].kind == "doors"


def test_a_stated_scale_stands_with_a_doubt_unless_it_is_absurd():
    (doubt,) = survey(saved(with_doors(hall()), 3.3), scale=1.0).doubts
    assert "--scale 0.3" in doubt
    slipped = replace(saved(with_doors(hall()), 100), metres_per_unit=100.0)
    assert refusal(slipped, scale=100.0)[1].best == 1


def test_a_bare_tall_hall_is_taken_with_a_doubt_that_stating_the_scale_settles():
    assert "--scale" in survey(saved(hall(), 3.5)).doubts[0]
    assert not survey(saved(hall(), 3.5), scale=1.0).scale.doubt


def doubt_of(level, ground="rooms", halls=False):
    verdict = judge(level, Rays.solid_and_sight(level)[0], False, ground, halls)
    return verdict.refusal + verdict.estimate.doubt


@pytest.mark.parametrize("height", [2.5, 4, 8])
def test_a_bare_room_of_a_plausible_size_gets_no_doubt(height):
    assert not doubt_of(saved(hall(height)))


def test_a_station_may_have_a_great_hall_but_not_one_for_giants():
    assert not doubt_of(saved(hall(), 3.5), halls=True)
    assert doubt_of(saved(hall(), 8), halls=True)


@pytest.mark.parametrize("ground", ["road", "street", "rooms"])
def test_the_top_of_a_wall_is_no_road(ground):
    town = Blockout()
    town.box((0, 0, -1), (150, 150, 0), material="ground")
    for side in (0, 149):
        town.box((1, side, 0), (149, side + 1, 4), material="wall")
        town.box((side, 0, 0), (side + 1, 150, 4), material="wall")
    for x, y in 12 + 34 * np.array(list(np.ndindex(4, 4))):
        town.box((x, y, 0), (x + 22, y + 22, 12), material="house")
    assert not doubt_of(saved(town, 1, "z", 20), ground)


def test_a_house_on_its_side_is_noticed_though_it_is_about_as_high_as_wide():
    house = with_steps(with_doors(hall()))
    house.room((0, 0), (14, 9), z=3.6, height=4.6)
    assert "side" not in doubt_of(saved(house))
    assert "on its side" in doubt_of(saved(house, 1, "x", -90))


@pytest.mark.parametrize("ground", ["street", "rooms"])
@pytest.mark.parametrize("winding", [1, -1])
def test_a_city_in_metres_is_not_refused_for_its_towers(ground, winding):
    level = saved(towers())
    level = replace(level, triangles=level.triangles[:, ::winding])
    assert not judge(level, Rays.solid_and_sight(level)[0], False, ground).refusal


@pytest.mark.parametrize(("axis", "degrees"), [("x", -90), ("y", 90)])
def test_the_advice_for_a_level_on_its_side_stands_it_up(axis, degrees):
    message, _ = refusal(saved(with_steps(with_doors(hall())), 1, axis, degrees))
    assert f"by {-degrees}° about {axis.upper()}" in message
