"""Arenas and stadiums, turned and moved, and eyes that are not a walker's."""

from dataclasses import replace

import numpy as np
import pytest

from gaze_core import BadInput, finish
from gaze_core.arrays import UP, dot, length, unit
from gaze_core.attention import generated_grounds as grounds
from gaze_core.brief.level import LevelSettings
from gaze_core.brief.tracks import TrackSettings
from gaze_core.brief.visitors import Camera, VisitorSettings
from gaze_core.level.blockout import Blockout
from gaze_core.level.level import Place, Rectangle, Role
from gaze_core.level.stands import Field, find_seats
from gaze_core.level.survey import survey_level
from gaze_core.mounts.rectangles import sites_of
from gaze_core.visitors.crowd import gather
from gaze_core.visitors.exposure import Traffic, sightlines
from gaze_core.visitors.movers.movers import generate_visits
from gaze_core.visitors.trajectories import Trajectories
from gaze_core.visitors.viewability import viewability

TURN = np.array([[0.8, 0.6, 0], [-0.6, 0.8, 0], [0, 0, 1]])
SHIFT = np.array([310.0, -120.0, 7.0])


def moved(points):
    return np.asarray(points) @ TURN + SHIFT


def back(points):
    return (points - SHIFT) @ TURN.T


def surveyed(level, venue, **more):
    level = replace(level, vertices=moved(level.vertices), **more)
    kind = VisitorSettings(venue).usual.ground
    return finish(survey_level(level, LevelSettings(), ground_kind=kind))


def played(survey, venue, seed=0, **settings):
    settings = {"simulated": 40, "visit_length": 5.0 if venue == "stadium" else None} | settings
    return finish(generate_visits(survey, VisitorSettings(venue, **settings), seed))


@pytest.fixture(scope="module")
def ground():
    """60 x 40 m between its boards, with a house beside it and a larger car park."""
    blockout = grounds.sports_ground((60, 40), stands=3, rows=10, style="seats")
    blockout.box((70, -35, -0.2), (150, 35, 0))
    blockout.box((62, -5, 0), (68, 5, 5))
    blockout.quad([(62, -5, 5), (62, 5, 5), (68, 5, 9), (68, -5, 9)])
    return surveyed(blockout.level(), "stadium")


def test_the_floor_is_the_pitch_up_to_its_boards(ground):
    floor = back(ground.floor.points)
    assert np.abs(floor).max(axis=0) == pytest.approx([30, 20, 0], abs=0.7)
    assert ground.network.area.sum() == pytest.approx(60 * 40, rel=0.05)
    assert not ground.doubts


@pytest.mark.parametrize(
    ("style", "stands", "indoor"), [("steps", 2, True), ("slope", 1, False), ("slope", 4, True)]
)
def test_seats_are_found_by_their_rake_with_no_boards(style, stands, indoor):
    level = grounds.sports_ground((34, 20), stands, 8, style, boards_m=0, indoor=indoor).level()
    survey = surveyed(level, "stadium")
    field = Field.on(survey.floor)
    assert back(field.centre) == pytest.approx([0, 0, 0], abs=1.5)
    x, y, z = back(find_seats(field, survey.solid, survey.sight)).T
    out = np.maximum(abs(x) - 17, abs(y) - 10) - 2.5
    assert z == pytest.approx(1.2 + 0.5 * out + 1.2, abs=0.5)
    assert sum((beyond > 2).sum() > 30 for beyond in (-y - 10, y - 10, -x - 17, x - 17)) == stands


def test_spectators_sit_in_every_stand_and_on_no_roof(ground):
    seen = played(ground, "stadium", view="spectators")
    eye = back(seen.eye)
    assert np.ptp(eye[seen.visitor == 3], axis=0).max() == 0
    assert (eye.min(axis=0)[:2] < (-32, -22)).all() and eye[:, 1].max() > 22
    assert eye[:, 0].max() < 31
    watched = back(seen.eye - seen.heading * (eye[:, 2] / seen.heading[:, 2])[:, None])
    assert (np.abs(watched[:, :2]) < (30, 20)).all()
    assert (watched[:, :2].std(axis=0) > (8, 5)).all()


def test_the_camera_is_high_on_the_halfway_line_and_zooms_in_on_far_play(ground):
    seen = played(ground, "stadium", view="broadcast", simulated=10, visit_length=None)
    (x, y, z), *others = np.unique(back(seen.eye).round(6), axis=0)
    assert not others and abs(x) < 1 and abs(y) > 22 and z > 6
    assert np.corrcoef(seen.view_deg, seen.heading[:, 2])[0, 1] < -0.4
    assert seen.visit_s == pytest.approx(90 * 60)
    assert seen.passes.max() == 1  # or else too few would be reached


def test_the_mix_is_as_stated_and_players_run_on_the_pitch(ground):
    seen = played(ground, "stadium")
    on_the_pitch = (np.abs(back(seen.eye)) < (30, 20, 1.7)).all(axis=1)
    assert [(seen.view_deg > 0).mean(), on_the_pitch.mean()] == pytest.approx([0.5, 0.2])
    speeds = length(np.diff(seen.eye[on_the_pitch], axis=0)) / 0.5
    assert 0.4 < np.median(speeds) < 3
    assert np.array_equal(seen.heading, played(ground, "stadium").heading)


def test_a_ground_with_no_stands_has_no_spectators():
    survey = surveyed(grounds.sports_ground((30, 20), stands=0).level(), "stadium")
    assert played(survey, "stadium").count == 20
    with pytest.raises(BadInput, match="No stands"):
        played(survey, "stadium", view="spectators")


def test_players_respawn_at_the_entrances_and_never_cross_a_wall():
    spawns = moved([(1.5, 5.5, 0), (1.5, 20, 0)])
    places = tuple(Place("Spawn", Role.ENTRANCE, tuple(at), tuple(at)) for at in spawns)
    survey = surveyed(grounds.arena(np.random.default_rng(3)), "arena", places=places)
    run = played(survey, "arena")
    assert np.bincount(run.visitor, run.seconds) == pytest.approx(600)
    stride, same = np.diff(run.eye, axis=0), np.diff(run.visitor) == 0
    jump = same & (length(stride) > 3)
    assert (length(run.eye[1:][jump, None] - spawns - 1.6 * UP).min(axis=1) < 1.5).all()
    assert 25 < 600 * run.count / jump.sum() < 45
    running = same & ~jump
    assert length(stride[running]).sum() / run.seconds.sum() == pytest.approx(5, rel=0.05)
    assert survey.solid.blocked(run.eye[:-1][running], stride[running]).mean() < 0.002
    assert 0.75 < dot(unit(stride), run.heading[:-1])[running].mean() < 0.95


def test_an_arena_keeps_the_middle_of_a_wide_yard_and_not_the_plain_around_it():
    blockout = Blockout()
    blockout.box((-100, -100, -0.2), (100, 100, 0))
    for corner in (0, 36), (36, 0):
        blockout.wall((0, 0), corner)
        blockout.wall(corner, (36, 36))
    survey = surveyed(blockout.level(), "arena")
    assert survey.network.area.sum() == pytest.approx(35.5**2, rel=0.03)


def test_in_open_country_players_run_between_all_the_houses():
    blockout = Blockout()
    blockout.box((-50, -40, -0.2), (130, 40, 0))
    for x in 0, 75:
        blockout.box((x, 0, 0), (x + 6, 6, 4))
    x = back(played(surveyed(blockout.level(), "arena"), "arena", visit_length=2.0).eye)[:, 0]
    assert -27 < x.min() < 0 and 81 < x.max() < 108


def staring(eyes, at, view_deg=0.0):
    eyes, count = moved(eyes), len(eyes)
    heading = unit(moved(at) - eyes)
    return Trajectories(
        np.arange(count), eyes, heading, np.full(count, 2.0), None, np.full(count, view_deg)
    )


def board(survey):
    return sites_of(survey, [Rectangle("", moved((0, 19.9, 0.5)), (0, -1, 0) @ TURN, 4, 0.9)])


def test_a_lens_brings_a_board_within_the_distance_of_the_closed_form(ground):
    sites = board(ground)
    for view_deg in 20, 40:
        farthest = np.sqrt(3.6 / (0.015 * 4 * np.tan(np.radians(view_deg / 2)) ** 2 * 9 / 16))
        away = np.outer((0.95, 1.05), (0, -0.9, np.sqrt(0.19))) * farthest * np.sqrt(0.9)
        visits = staring(np.add((0, 19.9, 0.5), away), (0, 19.9, 0.5), view_deg)
        visits = Trajectories.join([visits, replace(visits, view_deg=None)])
        seen = finish(viewability(sites, visits, Camera(), ground.sight)).seen_by
        assert seen.toarray().tolist() == [[1, 0, 0, 0]]


def test_eyes_above_each_other_stay_apart_and_heed_what_they_point_at(ground):
    sites, visits = board(ground), staring([(0, 10, 0.6), (0, 10, 3.6)], (0, 19.9, 0.5))
    traffic = Traffic.of(visits, ground, VisitorSettings("stadium"))
    lines = sightlines(sites.center, sites.normal, np.ones(2), traffic, ground.sight)
    assert np.unique(lines.distance.round(2)) == pytest.approx(np.hypot(9.9, [0.1, 3.1]), abs=0.05)
    assert np.abs(lines.elevation_deg).max() < 0.1


def flight(folder, survey, points, **settings):
    rows = [f"{tick / 10},{x},{y},{z}" for tick, (x, y, z) in enumerate(points)]
    (folder / "drone.csv").write_text("\n".join(["time,x,y,z", *rows]))
    tracks = TrackSettings(str(folder / "drone.csv"), **settings)
    return finish(gather(survey, VisitorSettings("stadium"), tracks)).trajectories


def test_a_recorded_flight_is_kept_whole_also_beyond_the_floor(ground, tmp_path):
    points = moved(np.linspace((-20, 0, 0.5), (100, 0, 40), 50))  # at 25 m/s
    flown = flight(tmp_path, ground, points)
    assert flown.visit_s == pytest.approx(5)
    assert flown.eye[[0, -1]] == pytest.approx(points[[0, -1]], abs=0.5)
    assert length(np.diff(flown.eye, axis=0)).max() < 1


def test_a_walk_in_feet_is_not_taken_for_a_flight(tmp_path):
    level = grounds.sports_ground((30, 20), stands=0).level()
    survey = finish(survey_level(level, LevelSettings(), ground_kind="pitch"))
    points = np.linspace((-25, 0, 5.2), (25, 0, 5.2), 100)
    with pytest.raises(BadInput, match="in ft: choose those, or set positions to eyes"):
        flight(tmp_path, survey, points)
    assert flight(tmp_path, survey, points, positions="eyes").eye[:, 2] == pytest.approx(5.2)
