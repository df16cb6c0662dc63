"""What draws a simulated visitor's eye."""

from dataclasses import replace

import numpy as np
import pytest
from buildings import rectangle, room, study

from gaze_core.arrays import UP, unit
from gaze_core.brief.visitors import VisitorSettings
from gaze_core.mounts.rectangles import sites_of
from gaze_core.vision import conspicuity
from gaze_core.visitors.clutter import clutter_at
from gaze_core.visitors.looking import CLUTTER, FIXATION_S, WAY_AHEAD, Audience, background_pull
from gaze_core.visitors.trajectories import Trajectories, visits_from_paths

ROUTE = np.array([(2, 2, 0.0), (18, 2, 0.0)])
SOUTH = (0, 1, 0)


def side(x=10, z=1.6, size=(1, 1)):
    return rectangle((x, 0.13, z), SOUTH, size)


@pytest.fixture(scope="module")
def corridor():
    return study(room(20, 4, height=4).level(routes=(ROUTE,)))


PEOPLE = 3000
AHEAD = rectangle((19.87, 2, 1.6), (-1, 0, 0))


def looks(corridor, *works, light=0.0, pace=0.2, walked=None, **visitors):
    walked = walked or visits_from_paths([ROUTE], [0], pace, 1.6)
    sites, found = sites_of(corridor.survey, works), corridor.survey
    lit, sight = np.full(len(works), light), found.sight.plus(sites.triangles)
    audience = Audience(sites, lit, walked, VisitorSettings(**visitors), found, sight)
    return audience.look(np.random.default_rng(0), PEOPLE)


def stops(found, work=0):
    return found.seconds[found.stopped & (found.target == work)]


def passing(corridor, *works, **more):
    """Each work's gaze from free walkers, who do not stop."""
    more = {"pace": 1.3, "venue": "transit", "attention": "free"} | more
    return looks(corridor, *works, **more).dwell(PEOPLE, len(works)).mean(axis=0)


def test_a_head_that_is_tilted_up_sees_a_high_panel_more_than_one_that_is_tilted_down(corridor):
    level = visits_from_paths([ROUTE], [0], 1.3, 1.6)
    high = rectangle((19.87, 2, 3.4), (-1, 0, 0))
    up, down = (
        passing(corridor, high, walked=replace(level, heading=unit(level.heading + UP * rise)))
        for rise in (0.4, -0.4)
    )
    assert up[0] > 2 * down[0] > 0


def test_apparent_size_is_the_angle_that_a_face_spans():
    sizes = conspicuity.apparent_size(np.array([2.0, 1.0]), np.array([1, 0.25]), np.array([1, 100]))
    assert sizes == pytest.approx([90, np.degrees(0.5 / 100)], rel=1e-4)


def test_the_periphery_keeps_large_things_and_loses_small_ones():
    sizes = np.array([0.5, 1.5, 6.0])
    assert conspicuity.kept_at(sizes, np.zeros(3)) == pytest.approx(1)
    small, _, large = conspicuity.kept_at(sizes, np.full(3, 20.0))
    assert small < 0.01 and large > 0.9


def test_the_mean_of_the_fall_off_is_its_closed_form():
    scatter = np.random.default_rng(0).normal(0, conspicuity.GAZE_SCATTER_DEG, (2, 100_000, 1))
    sizes = np.array([0.7, 1.5, 5.0])
    kept = conspicuity.kept_at(sizes, np.hypot(*scatter)).mean(axis=0)
    assert kept == pytest.approx(conspicuity.kept_on_average(sizes), abs=0.01)


@pytest.mark.parametrize("attention", ["free", "busy"])
def test_a_first_fixation_goes_to_a_thing_by_its_share_of_the_pull(corridor, attention):
    eye, heading = np.array([(10, 3.13, 1.6)]), np.array([(0, -1.0, 0)])
    blink = Trajectories(np.zeros(1, int), eye, heading, np.array([FIXATION_S]))
    settings = {"venue": "transit", "attention": attention}
    found = looks(corridor, side(size=(3, 3)), walked=blink, **settings)
    pull = np.degrees(2 * np.arctan(0.5)) * conspicuity.heed_of_elevation(np.zeros(1))
    clutter = clutter_at(eye, 0.0, corridor.survey.sight)
    share = pull / (pull + background_pull(VisitorSettings(**settings), clutter))
    assert len(found.target) == PEOPLE
    assert (found.target == 0).mean() == pytest.approx(share[0], abs=0.02)


def test_fixations_fill_the_walk_and_point_at_their_targets(corridor):
    found = looks(corridor, AHEAD, side(), pace=1.3, venue="transit", attention="free")
    assert np.bincount(found.person, found.seconds) == pytest.approx(16 / 1.3, abs=FIXATION_S)
    assert set(found.target) == {0, 1, WAY_AHEAD, CLUTTER} and not found.stopped.any()
    eye = visits_from_paths([ROUTE], [0], 1.3, 1.6).eye[found.step]
    for number, work in enumerate((AHEAD, side())):
        own = found.target == number
        assert (unit(work.center - eye[own]) * found.direction[own]).sum(axis=1).min() > 0.97
    assert found.direction[found.target == WAY_AHEAD, 0].mean() > 0.99


def test_larger_works_are_chosen_more_often_and_held_longer(corridor):
    small, large = (stops(looks(corridor, side(size=(metres, metres)))) for metres in (0.6, 2))
    assert len(large) > 1.1 * len(small) and np.median(large) > 1.5 * np.median(small)


def test_height_dimness_neighbours_and_a_long_visit_each_cost_stops(corridor):
    def count(*works, light=1.0, **more):
        return len(stops(looks(corridor, *works, light=light, **more)))

    usual = count(side())
    assert count(side(z=2.6)) < 0.7 * usual and count(side(z=0.3)) < 0.8 * usual
    assert count(side(), light=0.0) < 0.97 * usual
    assert count(side(), side(x=11.1), side(x=8.9)) < 0.75 * usual
    assert count(side(), attention="busy") < 0.6 * usual


def test_a_stop_lasts_as_long_as_those_of_real_visitors_and_fits_the_visit(corridor):
    found = looks(corridor, side(), pace=0.05)
    assert np.median(stops(found)) == pytest.approx(9.7, rel=0.1)
    assert np.log(stops(found)).std() == pytest.approx(1.06, abs=0.08)
    hurried = looks(corridor, *(side(x) for x in range(2, 19, 2)), pace=0.5)
    assert np.bincount(hurried.person, hurried.seconds).max() <= 32 + FIXATION_S


def test_nobody_looks_at_the_back_of_a_wall_or_through_a_panel(corridor):
    behind = rectangle((10, -0.13, 1.6), (0, -1, 0))
    cover = rectangle((19.7, 2, 1.6), (-1, 0, 0), (1.2, 1))
    assert (passing(corridor, behind, AHEAD, cover) > 0).tolist() == [False, False, True]


def test_a_half_hidden_panel_loses_gaze_to_the_screen(corridor):
    wide = rectangle((19.87, 2, 1.6), (-1, 0, 0), (2, 1))
    back_of_a_board = rectangle((19.7, 2.75, 1.6), (1, 0, 0), (1.5, 1.5))
    share = passing(corridor, wide, back_of_a_board)[0] / passing(corridor, wide)[0]
    assert 0.45 < share < 0.7, "half the pull, and a little more as interest lasts longer"


def test_walkers_glance_at_what_lies_ahead_and_busy_ones_keep_to_the_task(corridor):
    ahead, behind = passing(corridor, AHEAD, rectangle((0.13, 2, 1.6), (1, 0, 0)))
    assert ahead > 20 * behind and passing(corridor, AHEAD, attention="busy")[0] < 0.3 * ahead


def test_panels_in_one_view_share_the_eye(corridor):
    rivals = [rectangle((19.87, y, 1.6), (-1, 0, 0), (1.2, 3)) for y in (0.8, 3.2)]
    assert passing(corridor, AHEAD, *rivals)[0] < 0.85 * passing(corridor, AHEAD)[0]


def test_interest_wears_off_for_someone_who_lingers(corridor):
    brisk, slow = (passing(corridor, AHEAD, pace=pace)[0] for pace in (1.3, 0.13))
    assert 1.5 * brisk < slow < 5 * brisk
