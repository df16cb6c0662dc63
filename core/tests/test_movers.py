"""Where visitors go in levels whose sensible routes are plain."""

from collections import Counter

import numpy as np
import pytest
from buildings import marker, room, survey, two_rooms, two_storeys
from placement_levels import rooms

from gaze_core import BadInput, finish
from gaze_core.brief.visitors import Journey, VisitorSettings
from gaze_core.level.level import Place, Role
from gaze_core.visitors.movers.movers import generate_visits

WEST, EAST = marker("West", Role.ENTRANCE, 1, 3), marker("East", Role.EXIT, 13, 3)


def walk(level, venue="museum", simulated=40, **more):
    settings = VisitorSettings(venue, simulated=simulated, **more)
    return finish(generate_visits(survey(level), settings, 0))


def routes(walked):
    return np.split(walked.eye, np.flatnonzero(np.diff(walked.visitor)) + 1)


def metres(route):
    return np.linalg.norm(np.diff(route, axis=0), axis=1).sum()


def trips(walked, places):
    """The share of the visitors who go from near one place to near another."""

    def nearest(eye):
        return min(places, key=lambda place: np.linalg.norm(eye - place.low)).name

    counts = Counter((nearest(route[0]), nearest(route[-1])) for route in routes(walked))
    return {trip: count / walked.count for trip, count in counts.items()}


@pytest.mark.parametrize(
    ("places", "start", "end"),
    [
        ((WEST, EAST), 1, 13),
        ((EAST,), 13, 13),
        ((marker("Lift", Role.LIFT, 6, 3),), 6, 6),
        ((marker("Lift", Role.LIFT, 6, 3), WEST), 1, 1),
        ((marker("Far off", Role.ENTRANCE, -9, 3), EAST), 13, 13),
        ((Place("Wide", Role.ENTRANCE, (9, 1, 0), (13, 5, 2)),), 11, 11),
    ],
)
def test_a_tour_begins_and_ends_at_the_ways_in_and_out(places, start, end):
    for route in routes(walk(two_rooms().level(places=places), simulated=10)):
        assert route[[0, -1], 0] == pytest.approx([start, end], abs=1)


def test_tours_share_the_entrances_and_go_room_by_room_without_jumps():
    doors = marker("A", Role.ENTRANCE, 1, 4), marker("B", Role.ENTRANCE, 23, 12)
    tours = routes(walk(rooms(3, 2, side=8.0).level(places=doors)))
    assert np.mean([route[0, 0] < 12 for route in tours]) == 0.5
    visited = [route[:, :2] // 8 @ (1, 3) for route in tours]
    assert np.mean([len(set(each)) for each in visited]) > 5.7
    assert np.mean([np.count_nonzero(np.diff(each)) for each in visited]) < 11
    assert max(np.linalg.norm(np.diff(route, axis=0), axis=1).max() for route in tours) < 0.7
    assert 0.2 < np.mean([metres(route) for route in tours]) / (24 * 16) < 0.45
    assert len({route.tobytes() for route in tours}) == len(tours)


def test_in_a_great_hall_tours_keep_near_the_walls_and_skip_more():
    small, great = (walk(room(side, side).level(), simulated=20) for side in (16, 48))
    from_wall = np.minimum(great.eye[:, :2], 48 - great.eye[:, :2]).min(axis=1)
    assert (from_wall > 14).mean() < 0.05 and (from_wall < 0.7).mean() < 0.05
    assert 1.5 < np.median(np.minimum(small.eye[:, :2], 16 - small.eye[:, :2]).min(axis=1)) < 3.2
    assert 2 < great.visit_s / small.visit_s < 6  # for nine times the floor


def test_a_long_tour_walks_on_and_a_short_one_stays_in_one_part():
    level = rooms(5, 1, side=8.0).level()
    long, short = (walk(level, simulated=10, visit_length=minutes) for minutes in (40.0, 1.0))
    assert long.passes_at().mean() < 1.1 and long.visit_s == pytest.approx(2400)
    assert max(np.ptp(route[:, 0]) for route in routes(short)) < 15 < np.ptp(short.eye[:, 0]) / 2


def test_most_journeys_join_a_platform_and_a_gate_and_few_go_the_wrong_way():
    places = (
        marker("In", Role.ENTRANCE, 1, 1),
        marker("Out", Role.EXIT, 1, 19),
        marker("Lift", Role.LIFT, 15, 19),
        marker("Train", Role.PLATFORM, 39, 5),
    )
    walked = walk(room(40, 20).level(places=places), "transit", simulated=100)
    share = trips(walked, places)
    for gate in "In", "Out":
        assert [share[gate, "Train"], share["Train", gate]] == pytest.approx([0.22] * 2, abs=0.01)
    assert share["In", "Out"] > 2 * share["Out", "In"] > 0
    assert 0 < share["Lift", "Train"] < share["In", "Out"] / 2

    waits = walked.seconds > 5
    from_marker = np.linalg.norm(walked.eye[waits, :2] - (39, 5), axis=1)
    assert 7 < from_marker.max() < 9 and 4 < np.median(from_marker) < 7
    assert walked.heading[waits].reshape(-1, 8, 3).sum(axis=1) == pytest.approx(0, abs=1e-6)
    assert np.linalg.norm(walked.heading, axis=1) == pytest.approx(1)


def test_journeys_are_direct_but_use_both_sides_of_a_block_and_keep_off_its_walls():
    blockout = room(30, 12)
    blockout.box((10, 4, 0), (20, 8, 3.2))
    ends = marker("In", Role.ENTRANCE, 1, 6), marker("Out", Role.EXIT, 29, 6)
    walked = walk(blockout.level(places=ends), "transit")
    assert max(map(metres, routes(walked))) < 1.25 * 28
    beside = walked.eye[np.abs(walked.eye[:, 0] - 15) < 4, 1] - 6
    assert 0.25 < (beside > 0).mean() < 0.75 and np.median(np.abs(beside)) > 2.9


def test_without_places_journeys_cross_the_whole_floor():
    walked = walk(rooms(4, 1).level(), "transit")
    spans = [np.ptp(route[:, 0]) for route in routes(walked)]
    assert max(spans) > 21 and np.mean(spans) > 7
    assert np.mean(walked.heading[:, 0]) == pytest.approx(0, abs=0.1)


def test_with_one_gate_every_journey_starts_or_ends_there():
    for route in routes(walk(two_rooms().level(places=(WEST,)), "transit")):
        assert np.abs(route[[0, -1], :2] - (1, 3)).max(axis=1).min() < 1


def test_modelled_stairs_are_walked_over_and_are_no_destination():
    flight = Place("Stairs", Role.STAIRS, (2, 0.1, 0), (7, 1.5, 3.4))
    ends = marker("In", Role.ENTRANCE, 13, 7), marker("Out", Role.EXIT, 13, 7, 3.4)
    for route in routes(walk(two_storeys().level(places=(flight, *ends)), "transit", 10)):
        assert sorted(route[[0, -1], 2]) == pytest.approx([1.6, 5.0], abs=0.05)


def test_asked_journeys_split_their_share_and_must_be_walkable():
    places = WEST, EAST, marker("Eaves", Role.EXIT, 6, 1)
    asked = Journey("West", "Ea*", 1), Journey("East", "West", 1)
    share = trips(walk(two_rooms().level(places=places), "transit", journeys=asked), places)
    expected = {("West", "East"): 0.25, ("West", "Eaves"): 0.25, ("East", "West"): 0.5}
    assert share == pytest.approx(expected, abs=0.01)
    for asked, words in (Journey("West", "West"), "No way"), (Journey("W*", "E*", 0), "share of 0"):
        with pytest.raises(BadInput, match=words):
            walk(two_rooms().level(places=places), "transit", journeys=(asked,))


@pytest.mark.parametrize("degrees", [10, 22, 33])
def test_a_journey_across_a_hall_goes_straight_and_not_in_eight_directions(degrees):
    end = 2 + 24 * np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    places = marker("In", Role.ENTRANCE, 2, 2), marker("Out", Role.EXIT, *end)
    journeys = (Journey("In", "Out"),)
    walked = walk(room(30, 20).level(places=places), "transit", 10, journeys=journeys)
    chords = [np.linalg.norm(route[-1] - route[0]) for route in routes(walked)]
    assert sum(map(metres, routes(walked))) < 1.06 * sum(chords)
    heading = np.degrees(np.arctan2(walked.heading[:, 1], walked.heading[:, 0]))
    assert np.mean(np.abs((heading + 22.5) % 45 - 22.5) < 1) < 0.15
    assert np.quantile(np.abs(np.diff(heading)[np.diff(walked.visitor) == 0]), 0.99) < 15
