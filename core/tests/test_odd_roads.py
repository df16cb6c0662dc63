"""Roads in the air, junctions, flights and stray ground."""

import numpy as np
from test_free_mounts import ASPHALT, BOARD, GRASS, assert_sound, country, driving, one_way

from gaze_core import Group, Pipeline, finish
from gaze_core.brief.level import LevelSettings
from gaze_core.level.blockout import Blockout
from gaze_core.level.level import CameraTrack


def test_a_walled_road_in_the_air_gets_viewable_gantries_that_hold_on_to_its_deck():
    blockout = Blockout()
    blockout.box((0, -4.5, -0.6), (300, 4.5, 0), "A", colour=ASPHALT)
    for y in -4.5, 4:
        blockout.box((0, y, 0), (300, y + 0.5, 1.3), "B")
    level = one_way(blockout, 300)
    brief = driving(Group(count=2, sizes=((10, 2.5),), mounts=("hanging",)))
    result = finish(Pipeline().place(level, brief))
    assert len(result.panels) == 2
    triangles = level.vertices[level.triangles].reshape(-1, 3)
    for panel in result.panels:
        assert panel.impressions > 0
        under = min(panel.supports, key=lambda box: box.low[2])
        assert abs(panel.center[2] + under.high[2] - triangles[:, 2].min()) < 0.01
        legs = [box for box in panel.supports if box.low[2] == under.high[2]]
        assert [min(abs(box.low[0]), abs(box.high[0])) > 4.5 for box in legs] == [True, True]


def test_no_gantry_is_offered_askew_in_a_junction():
    blockout = Blockout()
    blockout.box((-70, -70, -0.3), (70, 70, -0.02), "A", colour=GRASS)
    blockout.box((-60, -4, -0.2), (60, 4, 0), "B", colour=ASPHALT)
    blockout.box((-4, -60, -0.2), (4, 60, 0), "B", colour=ASPHALT)
    brief = driving(Group(count=1, sizes=((8, 2),), mounts=("hanging",)))
    sites = finish(Pipeline().place(blockout.level(), brief)).candidates.sites
    assert len(sites) > 4
    assert np.abs(sites.normal).max(axis=1).min() > np.cos(np.radians(25))


def test_a_flight_gets_billboards_along_the_road_beneath_it():
    x = np.linspace(0, 300, 150)[:, None]
    eye, heading = x * (1, 0, 0) + (0, 0, 12), 0 * x + (0.98, 0, -0.2)
    drone = CameraTrack("Drone", eye, heading, np.full(len(x), 90.0), 0.1)
    level = country(300).level(cameras=(drone,))
    brief = driving(Group(count=4, sizes=(BOARD,), mounts=("standing",)))
    result = finish(Pipeline().place(level, brief))
    assert [panel.gaze_s > 0 for panel in result.panels] == [True] * 4
    assert_sound(result, level)


def test_drivers_keep_to_the_road_though_its_object_holds_a_larger_flat():
    blockout = country(150)
    blockout.box((0, 40, -30), (90, 130, -29), "B", colour=ASPHALT)
    brief = driving(Group(count=1, mounts=("hanging",)), level=LevelSettings(ground=("B",)))
    eyes = finish(Pipeline().place(blockout.level(), brief)).forecaster.trajectories.eye
    assert np.abs(eyes[:, 1]).max() < 4


def test_no_wall_site_is_half_hidden_from_everyone():
    blockout = country(100)
    for x in 10, 60:
        blockout.box((x, 12, 0), (x + 20, 20, 7), "House")
    blockout.box((0, 10.5, 0), (42, 11, 4.2), "Hedge")
    brief = driving(Group(count=1, sizes=(BOARD,), mounts=("wall",)))
    sites = finish(Pipeline().place(one_way(blockout, 100), brief)).candidates.sites
    fronts = sites.center[sites.normal[:, 1] < -0.9]
    assert (
        fronts[fronts[:, 0] > 50, 2].min() < 4.2 < fronts[fronts[:, 0] < 50, 2].min(initial=9) - 1
    )


def test_the_usual_sizes_shrink_for_a_count_though_a_tower_has_sites_at_three_heights():
    blockout = country(60)
    for x in 10, 30:
        blockout.box((x, 8, 0), (x + 9, 17, 18), "House")
    level, brief = one_way(blockout, 60), driving(Group(count=8, mounts=("wall",)))
    centers = np.array([panel.center for panel in finish(Pipeline().place(level, brief)).panels])
    assert len(centers) == 8
    assert len(np.unique(centers[:, :2].round(), axis=0)) > 4  # a whole size fits four walls once


def test_no_billboard_is_raised_only_to_peep_over_a_wall():
    blockout = country(100)
    blockout.box((-20, 6, 0), (130, 6.3, 5.3), "C")
    brief = driving(Group(count=1, sizes=(BOARD,), mounts=("standing",)))
    sites = finish(Pipeline().place(one_way(blockout, 100), brief)).candidates.sites
    assert len(sites) > 20
    assert not ((sites.center[:, 1] > 6) & (sites.center[:, 2] > 5)).any()
