"""Streets and roads: what is seen from afar, and the way that drivers take."""

import numpy as np
import pytest
from buildings import marker, panels, rectangle, study

from gaze_core import BadInput
from gaze_core.attention.shipped import simulated_gaze
from gaze_core.brief.visitors import VisitorSettings
from gaze_core.level.blockout import Blockout
from gaze_core.level.level import Role
from gaze_core.mounts.rectangles import sites_of

WEST = (-1, 0, 0)


def ends(start, end):
    return marker("Entrance", Role.ENTRANCE, *start), marker("Exit", Role.EXIT, *end)


def driven(level, **more):
    return study(level, visitors=VisitorSettings("road", **more))


def strip(metres=400):
    blockout = Blockout()
    blockout.box((0, -4, -0.2), (metres, 4, 0))
    return blockout


@pytest.fixture(scope="module", params=["transit", "road"])
def street(request):
    blockout = Blockout()
    blockout.box((0, 0, -0.2), (90, 16, 0))
    for low, high in ((90, 0), (91, 16)), ((0, -1), (90, 0)), ((0, 16), (90, 17)):
        blockout.box((*low, 0), (*high, 18))
    level = blockout.level(places=ends((2, 8), (85, 8)))
    return study(level, visitors=VisitorSettings(request.param, simulated=20))


def test_a_billboard_at_the_end_of_a_street_keeps_much_of_its_gaze_high_up(street):
    boards = [rectangle((89.95, 8, z), WEST, (12, 3.6)) for z in (3, 12)]
    low, high = (panels(street, board)[0].gaze_s for board in boards)
    assert 0.3 * low < high < 0.9 * low
    simulated = simulated_gaze(
        street, sites_of(street.survey, boards[:1]), np.random.default_rng(0)
    )
    assert low == pytest.approx(simulated[0][0], rel=0.4)


@pytest.mark.parametrize("before_m", [0.05, 0.5, 2])
def test_a_panel_behind_another_gets_next_to_nothing(street, before_m):
    board = rectangle((89.95, 8, 3), WEST, (6, 3))
    screen = rectangle((89.95 - before_m, 8, 3), WEST, (6 + before_m, 3 + before_m))
    assert panels(street, board, screen)[0].gaze_s < 0.05 * panels(street, board)[0].gaze_s


@pytest.mark.parametrize("speed", [3, 14, 60])
def test_drivers_cross_open_ground_from_entrance_to_exit_at_their_speed(speed):
    drive = driven(strip().level(places=ends((10, 0), (390, 0))), speed=speed).trajectories
    assert drive.visit_s == pytest.approx(380 / speed, rel=0.02)
    assert drive.heading[:, 0].min() > 0.98 and np.abs(drive.eye[:, 1]).max() < 2


def test_boards_get_less_from_fast_or_busy_drivers_and_nothing_from_behind():
    level = strip().level(places=ends((10, 0), (390, 0)))
    boards = rectangle((300, 12, 5), WEST, (6, 3)), rectangle((20, -12, 5), (1, 0, 0), (6, 3))
    slow, fast, busy = (
        np.array([panel.gaze_s for panel in panels(driven(level, **more), *boards)])
        for more in ({"speed": 8}, {"speed": 30}, {"speed": 8, "attention": "busy"})
    )
    assert 0.2 < fast[0] / slow[0] < 0.7 and 0.05 < busy[0] / slow[0] < 0.4
    assert slow[1] < 0.05 * slow[0]


def test_drivers_keep_to_a_bending_road_and_turn_gradually():
    blockout = strip(100)
    blockout.box((92, 4, -0.2), (100, 100, 0))
    drive = driven(blockout.level(places=ends((2, 0), (96, 98)))).trajectories
    x, y, _ = drive.eye.T
    assert ((np.abs(y) < 4) | (np.abs(x - 96) < 4)).all()
    turns = np.diff(np.arctan2(drive.heading[:, 1], drive.heading[:, 0]))
    assert np.degrees(np.abs(turns[np.diff(drive.visitor) == 0])).max() < 12


def test_drivers_follow_a_curve():
    curve = np.array([(10, -2, 0.0), (200, 2, 0.0), (100, 3, 0.0)])
    drive = driven(strip().level(routes=(curve,)), speed=10, eye_height=2.7).trajectories
    assert drive.visit_s == pytest.approx(29, rel=0.01)
    assert drive.eye[[0, -1]] == pytest.approx(curve[[0, -1]] + (0, 0, 2.7), abs=0.6)


def test_an_unmarked_road_is_driven_both_ways():
    drive = driven(strip(200).level()).trajectories
    assert drive.heading[:, 0].mean() == pytest.approx(0, abs=0.1)
    assert drive.visit_s == pytest.approx(200 / 14, rel=0.1)


def test_a_road_with_a_gap_is_refused():
    blockout = strip(100)
    blockout.box((120, -4, -0.2), (200, 4, 0))
    with pytest.raises(BadInput, match="No ground leads"):
        driven(blockout.level(places=ends((2, 0), (198, 0))))
