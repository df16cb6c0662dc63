import numpy as np
import pytest
from buildings import (
    marker,
    panels,
    rectangle,
    room,
    study,
    survey,
    two_rooms,
    two_storeys,
)
from hypothesis import given, settings
from hypothesis import strategies as st

from gaze_core import BadInput, finish
from gaze_core.attention.generated_levels import gallery, station
from gaze_core.brief.visitors import Camera, Journey, VisitorSettings
from gaze_core.level.level import Place, Role
from gaze_core.mounts.rectangles import sites_of
from gaze_core.visitors.movers.movers import generate_visits
from gaze_core.visitors.trajectories import Trajectories, visits_from_paths
from gaze_core.visitors.viewability import viewability

SIX_SHEET = (1.2, 1.8)
STATION = (
    Place("Platform 1", Role.PLATFORM, (0, 0, 0), (5, 6, 0)),
    marker("Exit North", Role.EXIT, 13, 5),
    marker("Exit South", Role.EXIT, 13, 1),
)


def visits(level, **chosen):
    return finish(generate_visits(survey(level), VisitorSettings(**chosen), 0))


def ends(walked):
    last = np.flatnonzero(np.diff(walked.visitor, append=-1))
    return walked.eye[np.append(0, last[:-1] + 1)], walked.eye[last]


@settings(max_examples=6, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.sampled_from(["museum", "transit"]))
def test_nobody_walks_through_a_wall(seed, venue):
    found = survey((gallery if venue == "museum" else station)(np.random.default_rng(seed)))
    walked = finish(generate_visits(found, VisitorSettings(venue, simulated=20), seed))
    reach = 0.1 * walked.heading
    assert found.solid.clear(walked.eye - reach, walked.eye + reach).all()
    assert all(
        found.solid.clear(line[:-1], line[1:]).mean() > 0.99 for line in walked.polylines(20)
    )


def test_museum_visitors_come_in_by_the_entrance_and_see_both_storeys():
    walked = visits(two_storeys().level(places=(marker("Entrance", Role.ENTRANCE, 13, 7),)))
    for end in ends(walked):
        assert np.abs(end - (13, 7, 1.6)).max() < 1.2
    assert len(np.unique(walked.visitor[walked.eye[:, 2] > 4.9])) > 0.9 * walked.count


@pytest.mark.parametrize("venue", ["museum", "transit"])
def test_visit_length_speed_and_eye_height_are_settings(venue):
    level = two_rooms().level()
    walked = visits(level, venue=venue, visit_length=7.0, eye_height=1.1, simulated=20)
    assert walked.visit_s == pytest.approx(420, rel=0.02)
    assert walked.eye[:, 2] == pytest.approx(1.1, abs=1e-3)
    slow, quick = (
        visits(level, venue=venue, speed=speed, simulated=20).visit_s for speed in (0.5, 1.0)
    )
    assert slow == pytest.approx(2 * quick)


def test_journeys_keep_their_shares():
    asked = Journey("platform*", "Exit North", 3), Journey("Platform 1", "Exit South", 1)
    starts, stops = ends(visits(two_rooms().level(places=STATION), venue="transit", journeys=asked))
    assert (starts[:, 0] < 5.5).all()
    assert (stops[:, 1] > 3).mean() == pytest.approx(0.75, abs=0.01)


def test_departing_visitors_wait_on_the_platform():
    level, asked = two_rooms().level(places=STATION), (Journey("Exit*", "Platform 1"),)
    brief, patient = (
        visits(level, venue="transit", journeys=asked, wait=wait) for wait in (0.0, 120.0)
    )
    assert patient.visit_s - brief.visit_s == pytest.approx(120)
    assert (patient.eye[patient.seconds > 5, 0] < 5.5).all()


def test_a_journey_to_nowhere_names_the_places():
    with pytest.raises(BadInput, match=r"'Exit West'.*Exit North"):
        visits(
            two_rooms().level(places=STATION),
            venue="transit",
            journeys=(Journey("*", "Exit West"),),
        )


def test_curves_replace_the_generated_routes():
    walked = visits(room().level(routes=(np.array([(1, 2, 1.0), (7, 2, 1.0)]),)), venue="transit")
    assert walked.eye[:, 1:] == pytest.approx(np.tile((2, 1.6), (12, 1)), abs=1e-3)
    assert walked.visit_s == pytest.approx(6 / 1.3)
    with pytest.raises(BadInput, match="route curves"):
        visits(room().level(routes=(np.array([(40, 2, 0.0), (50, 2, 0.0)]),)))


@pytest.fixture(scope="module")
def hall():
    studied = study(room(30, 20).level())
    return studied, sites_of(studied.survey, [rectangle((15, 0.13, 1.6), (0, 1, 0), SIX_SHEET)])


def viewable(hall, distance, slant_deg=0.0, turned_deg=0.0):
    studied, sites = hall
    slant, turned = np.radians([slant_deg, slant_deg + turned_deg])
    eye = sites.center + distance * np.array([np.sin(slant), np.cos(slant), 0])
    heading = -np.array([[np.sin(turned), np.cos(turned), 0]])
    stare = Trajectories(np.zeros(1, int), eye, heading, np.full(1, 2.0))
    return finish(viewability(sites, stare, Camera(), studied.survey.sight)).impressions[0] == 1


def test_a_six_sheet_stops_being_viewable_at_eight_metres(hall):
    assert viewable(hall, 7.99) and not viewable(hall, 8.01)


def test_a_viewable_ad_is_within_55_degrees_and_half_on_screen(hall):
    assert viewable(hall, 4, slant_deg=54) and not viewable(hall, 4, slant_deg=56)
    assert viewable(hall, 4, turned_deg=43) and not viewable(hall, 4, turned_deg=48)


def test_an_impression_takes_a_second_and_a_visitor_counts_once_in_reach(hall):
    studied, sites = hall
    long, short, away = (
        np.array([(15, start, 0), (15, end, 0.0)])
        for start, end in [(14.13, 4.13), (9.13, 7.63), (3, 9)]
    )
    walked = visits_from_paths([long, away, long, short], [0, 0, 0, 1], 1.0, 1.6)
    result = finish(viewability(sites.take([0, 0]), walked, Camera(), studied.survey.sight))
    assert result.impressions == pytest.approx([1, 1])
    assert result.in_view_s == pytest.approx([4, 4])
    assert result.reach([0]) == result.reach([0, 1]) == 0.5


@pytest.mark.parametrize("venue", ["museum", "transit"])
def test_a_panel_behind_a_slab_scores_nothing(venue):
    blockout = room()
    blockout.box((2, 0.1, 0), (6, 0.5, 3.2))
    (panel,) = panels(
        study(blockout.level(), visitors=VisitorSettings(venue)),
        rectangle((4, 0.13, 1.5), (0, 1, 0)),
    )
    assert (panel.gaze_s, panel.looked, panel.impressions, panel.reach) == (0, 0, 0, 0)
    assert panel.reasons[0] == "no visitor can see it"
