"""Which spaces of a level are taken, what is said of the choice, and how a designer changes it."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from buildings import marker, moved, room, survey, two_rooms

from gaze_core import BadInput, Brief, Group, Pipeline, finish
from gaze_core.brief.level import LevelSettings
from gaze_core.brief.overrides import overlay
from gaze_core.drawing.canvas import png
from gaze_core.level.appearance import Appearance, Coat, Paint
from gaze_core.level.blockout import Blockout
from gaze_core.level.level import Light, Role
from gaze_core.level.survey import survey_level
from gaze_core.level.textures import Texture
from gaze_core.report.write import write_report

HALL, ANNEX = (6, 5, 0), (15, 5, 0)
WEST, EAST = (4, 3, 0), (24, 3, 0)


def reaches(found, point):
    return found.floor.nearest(np.array(point, float))[1] < found.floor.cell_m


def flipped(level, parts):
    own = np.isin(level.part, parts)[:, None]
    return replace(level, triangles=np.where(own, level.triangles[:, ::-1], level.triangles))


def plane(blockout, low, high, z=0):
    blockout.quad([(low, low, z), (high, low, z), (high, high, z), (low, high, z)])


def town(plot=10, doors=False):
    """Four buildings, each of two overlapping boxes, where two streets cross."""
    blockout = Blockout()
    plane(blockout, -6, 2 * plot + 14)
    for x, y in np.ndindex(2, 2):
        x, y = (plot + 8) * x, (plot + 8) * y
        blockout.box((x, y, -0.5), (x + plot, y + plot, 7))
        blockout.box((x + 3, y + 3, -0.5), (x + 7, y + 7, 12))
        if doors:
            blockout.box((x + 2, y - 0.04, 0), (x + 3, y + 0.04, 2.1))
    return blockout.level()


def hall_and_annex():
    """A bare room beside one that is five times as large, with no door between them."""
    blockout = room(17, 10)
    blockout.wall((13.7, 0), (13.7, 10))
    return blockout.level()


@pytest.mark.parametrize("seed", range(3))
def test_like_storeys_are_all_taken_whichever_way_their_faces_point(seed):
    random, blockout = np.random.default_rng(seed), Blockout()
    for z in (0, 3.6, 7.2):
        blockout.room((0, 0), (9, 6), z=z)
    level = flipped(blockout.level(), np.flatnonzero(random.random(18) < 0.15 * seed))
    level, move = moved(level, random.uniform(0, 360), random.uniform(-99, 99, 3))
    found = survey(level)
    assert all(reaches(found, move((4, 3, z))) for z in (0, 3.6, 7.2))
    assert len(found.floor.storey_z) == 3 and "no way leads" in found.doubts[0]


@pytest.mark.parametrize(("inside_out", "doors"), [((), True), ((1, 2, 5), False)])
def test_the_street_is_taken_and_not_the_inside_or_roof_of_its_blocks(inside_out, doors):
    found = survey(flipped(town(doors=doors), inside_out))
    assert reaches(found, (14, 5, 0)) and found.floor.points[:, 2].max() < 0.01
    assert not any(reaches(found, (x, y, 0)) for x in (1.5, 19.5) for y in (1.5, 19.5))


def test_of_closed_houses_on_a_street_only_one_with_signs_of_use_is_taken():
    blockout = Blockout()
    plane(blockout, -6, 32, z=-0.01)
    for x, y in np.ndindex(2, 2):
        blockout.room((17 * x, 17 * y), (17 * x + 9, 17 * y + 9))
    assert not reaches(found := survey(blockout), WEST) and reaches(found, (13, 4, 0))
    used = blockout.level(lights=(Light((4, 3, 3), 100),), still_cameras=((4, 3, 1.6),))
    assert reaches(found := survey(used), WEST) and not reaches(found, EAST)


def test_a_closed_room_is_taken_before_its_open_porch():
    blockout = room(7, 7)
    for z in (-0.2, 3.2):
        blockout.box((7, 0, z), (10, 7, z + 0.2))
    for y in (0, 7):
        blockout.wall((7, y), (10, y))
    assert survey(blockout).spaces[0].point[0] < 7


@pytest.mark.parametrize("inside_out", [(), (6,)])
def test_a_deck_as_high_as_a_room_is_not_one(inside_out):
    blockout = room()
    blockout.box((-12, -12, -3), (20, 18, -0.2))
    assert survey(flipped(blockout.level(), inside_out)).floor.storey_z == pytest.approx(
        [0], abs=0.01
    )


def test_the_top_of_a_booth_in_a_hall_is_not_a_storey():
    blockout = room(14, 10, height=6)
    blockout.box((2, 2, 0), (12, 8, 2.6))
    found = survey(blockout)
    assert found.floor.points[:, 2].max() < 0.01 and not reaches(found, (7, 5, 0))


def painted(level, east):
    """The eastern of two boxes has this paint."""
    coat = Coat((Paint(), east), level.part.clip(max=1), np.zeros(1, bool))
    return replace(level, appearance=Appearance((coat,)))


def twins(prop=False):
    """Two cubes with a visitor inside each, as a beginner makes rooms."""
    blockout = Blockout()
    blockout.box((0, 0, 0), (8, 6, 3))
    blockout.box((20, 0, 0), (28, 6, 3))
    for x in (21, 23, 26) * prop:
        blockout.box((x, 1, 0), (x + 1, 2, 0.8))
        blockout.box((x, 4, 0), (x + 1, 5, 0.8))
    return blockout.level()


@pytest.mark.parametrize(
    "level",
    [
        replace(twins(), lights=(Light((24, 3, 2.9), 100),)),
        replace(twins(), still_cameras=((24, 3, 1.6),)),
        replace(twins(), places=(marker("In", Role.ENTRANCE, *EAST),)),
        painted(twins(), Paint(texture=Texture(png(np.full((2, 2, 3), 200, np.uint8))))),
        twins(prop=True),
        flipped(twins(), [1]),
    ],
    ids=["lamp", "camera", "marker", "texture", "props", "facing"],
)
def test_each_kind_of_evidence_tells_a_room_from_its_twin(level):
    found = survey(level)
    assert reaches(found, EAST) and not reaches(found, WEST)


def test_a_culled_box_is_no_room_and_a_plain_one_is_doubted():
    found = survey(painted(twins(), Paint(one_sided=True)))
    assert reaches(found, WEST) and not reaches(found, EAST)
    assert "No space looks made for people" in found.doubts[0]


def test_of_two_ample_halls_the_larger_is_the_main_one_though_the_other_has_a_lamp():
    blockout = Blockout()
    for x, columns in ((0, 5), (60, 6)):
        blockout.room((x, 0), (x + 8 * columns, 36))
        for column, row in np.ndindex(columns - 1, 4):
            blockout.wall((x + 8 * column + 8, 9 * row), (x + 8 * column + 8, 9 * row + 7))
    found = survey(blockout.level(lights=(Light((4, 3, 3), 100),)))
    assert found.spaces[0].point[0] > 60 and found.spaces[1].taken


def test_a_plain_level_has_no_doubt():
    assert not survey(two_rooms()).doubts


def test_a_close_call_names_a_point_that_settles_it():
    level = hall_and_annex()
    found = survey(level)
    assert reaches(found, HALL) and not reaches(found, ANNEX)
    point = tuple(map(float, re.search(r"--take ([-\d.,]+)", found.doubts[0])[1].split(",")))
    for settings, hall, annex in [
        ({"take": (point,)}, True, True),
        ({"leave": (point,)}, True, False),
        ({"start": point}, False, True),
        ({"leave": (HALL,)}, False, True),
    ]:
        found = survey(level, **settings)
        assert (reaches(found, HALL), reaches(found, ANNEX), found.doubts) == (hall, annex, ())


def test_a_room_that_is_left_stays_shut_behind_its_door():
    blockout = two_rooms()
    blockout.box((7.98, 2.5, 0), (8.02, 3.5, 2.1))
    assert not reaches(survey(blockout, leave=((11, 3, 0),)), (11, 3, 0))


def test_points_off_the_floor_or_against_every_space_are_refused():
    with pytest.raises(BadInput, match="no floor to stand on at --take 40,3,0"):
        survey(room(), take=((40, 3, 0),))
    with pytest.raises(BadInput, match="Every space"):
        survey(room(), leave=(WEST, (4, 3, 3.4)))


def test_a_brief_gives_one_point_or_several():
    for given, points in (
        ([1, 2, 3], ((1, 2, 3),)),
        ([[1, 2, 3], [4, 5, 6]], ((1, 2, 3), (4, 5, 6))),
    ):
        assert overlay(Brief(), {"level": {"take": given}}).level.take == points


def test_the_report_lists_the_spaces_of_a_close_call_and_a_new_lamp_settles_it(tmp_path):
    pipeline, brief, level = Pipeline(), Brief(groups=(Group(count=2),)), hall_and_annex()
    result = finish(pipeline.place(level, brief))
    finish(write_report(tmp_path, result))
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "was a close call" in page and f"<code>{result.survey.spaces[1].flag}</code>" in page
    lamps = tuple(Light((x, y, 3), 100) for x, y, _ in (HALL, ANNEX))
    assert reaches(finish(pipeline.survey(replace(level, lights=lamps), brief)), ANNEX)


def test_an_open_venue_takes_and_leaves_ground_by_a_point():
    def surveyed(**settings):
        return finish(survey_level(town(), LevelSettings(**settings), ground_kind="street"))

    roof = (1.5, 1.5, 7)
    assert not reaches(surveyed(), roof)
    found = surveyed(take=(roof,), leave=((14, 5, 0),))
    assert reaches(found, roof) and not reaches(found, (14, 5, 0))


def test_a_town_or_a_stadium_that_is_read_as_rooms_is_told_its_venue():
    stadium = Blockout()
    plane(stadium, -18, 18)
    for turn in 1j ** np.arange(4):  # on each side a board, a rake and a back wall
        for (near, low), (far, high) in pairwise([(18, 0), (18, 1), (26, 5), (26, 7)]):
            plan = turn * np.array([near, far, far, near]) * (1 - 1j, 1 - 1j, 1 + 1j, 1 + 1j)
            stadium.quad(np.column_stack([plan.real, plan.imag, (low, high, high, low)]))
    assert "--venue street" in " ".join(survey(town(plot=12)).doubts)
    assert "--venue stadium" in " ".join(survey(stadium).doubts)


def test_vast_open_country_is_told_its_venue_before_rooms_are_searched_for():
    country = Blockout()
    plane(country, 0, 480)
    country.quad([(0, 236, 0.02), (480, 236, 0.02), (480, 245, 0.02), (0, 245, 0.02)], material="a")
    for x, y in 20 + 55 * np.array(list(np.ndindex(9, 9))):
        country.box((x, y - 20 * (y == 240), 0), (x + 0.6, y - 20 * (y == 240) + 0.6, 6))
    with pytest.raises(BadInput, match="use --venue road"):
        survey(country)
