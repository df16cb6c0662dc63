"""Boards along barriers and open edges, on a round track and a pitch whose lines are known."""

from dataclasses import replace

import numpy as np
import pytest
from buildings import assert_backed_and_clear, moved

from gaze_core import Brief, Group, Pipeline, finish
from gaze_core.brief.brief import Rules
from gaze_core.brief.level import WallSettings
from gaze_core.brief.venues import VENUES
from gaze_core.brief.visitors import VisitorSettings
from gaze_core.level.blockout import Blockout
from gaze_core.mounts.mounts import MOUNTS, supports_of
from gaze_core.placement.rules.constraints import Constraints
from gaze_core.result import as_rectangles

ROAD, STADIUM = (VisitorSettings(venue=venue, simulated=10) for venue in ("road", "stadium"))
INNER_M, OUTER_M, BARRIER_M = 36.0, 45.0, 48.0
SHIFT = np.array([400.0, 900.0, -12.0])


def band(first, second, degrees):
    """Triangles between two arcs about the origin, each given as its radius and height."""
    turn = np.radians(degrees)
    a, b = (
        np.column_stack([radius * np.cos(turn), radius * np.sin(turn), 0 * turn + z])
        for radius, z in (first, second)
    )
    return np.concatenate(
        [np.stack([a[:-1], a[1:], b[1:]], 1), np.stack([a[:-1], b[1:], b[:-1]], 1)]
    )


def circuit():
    """A ring road. Outside it: a barrier 1 m high on the north half, and parked cars."""
    blockout = Blockout()
    blockout.box((-70, -70, -1), (70, 70, -0.02), material="grass")
    blockout.add(band((INNER_M, 0), (OUTER_M, 0), np.arange(0, 361, 4)), "Road", "asphalt")
    blockout.add(band((BARRIER_M, -0.1), (BARRIER_M, 1), np.arange(0, 181, 3)))
    for x in (-11, -5.5, 0, 5.5):
        blockout.box((x, -52.8, 0), (x + 4.4, -51, 1.4))
    return moved(blockout.level(), 90, SHIFT)[0]  # which puts the barrier to the west


def pitch(boards_m, old_advert=False):
    blockout = Blockout()
    blockout.box((-24, -17, -1), (24, 17, 0))
    for side in (-1, 1):
        blockout.box((-20, side * 13 - 0.05, 0), (20, side * 13 + 0.05, boards_m))
        blockout.box((side * 20 - 0.05, -13, 0), (side * 20 + 0.05, 13, boards_m))
    if old_advert:
        blockout.box((-3.5, 12.94, 0.05), (3.5, 12.95, 0.95), "Advert")
    return blockout.level()


def boards(level, visitors):
    study = finish(Pipeline().forecaster(level, Brief(visitors=visitors)))
    furnishing = VENUES[visitors.venue].furnishing
    mount = MOUNTS["barrier"](study.survey, study.trajectories, WallSettings(), furnishing)
    return study, mount.sites(furnishing.sizes["barrier"])


@pytest.fixture(scope="module")
def track():
    study, sites = boards(circuit(), ROAD)
    ends = sites.points(np.array([-0.5, 0, 0.5]), np.zeros(3)) - SHIFT
    radius = np.linalg.norm(ends[..., :2], axis=2)
    return study, sites, radius, (ends[:, 1, 0] < -3) & (radius[:, 1] > OUTER_M)


def test_boards_are_chords_just_inside_a_curved_barrier(track):
    _, sites, radius, on_barrier = track
    assert np.ptp(sites.along[on_barrier]) > 0.9 * np.pi * BARRIER_M - 10
    assert (radius[on_barrier].max(axis=1) < BARRIER_M - 0.02).all()
    assert (radius[on_barrier][:, [0, 2]] > BARRIER_M - 0.2).all()
    inward = (SHIFT - sites.center)[on_barrier, :2] / radius[on_barrier, 1:2]
    assert sites.normal[on_barrier, :2] == pytest.approx(inward, abs=0.02)


def test_open_edges_get_boards_off_the_road_and_parked_cars_get_none(track):
    _, _, radius, on_barrier = track
    alone = radius[~on_barrier]
    assert (alone < INNER_M).any() and (alone > OUTER_M).any()
    assert ((alone < INNER_M - 0.5) | (alone > OUTER_M + 0.5)).all()
    assert alone.max() < 50


def test_a_board_that_stands_alone_has_posts_down_to_the_ground(track):
    study, sites, radius, _ = track
    alone = sites.take(radius[:, 1] < INNER_M)
    feet = [[box.low[2] for box in boxes] for boxes in supports_of(study.survey, alone)]
    assert alone.center[:, 2:] + feet - SHIFT[2] == pytest.approx(-0.02, abs=0.002)


@pytest.mark.parametrize(("min_gap", "abut"), [(None, True), (0.5, False)])
def test_neighbours_may_abut_unless_a_gap_is_set(track, min_gap, abut):
    study, sites, _, on_barrier = track
    row = sites.take(np.flatnonzero(on_barrier)[:30:3])
    assert np.diff(row.along) - row.size[1:, 0] == pytest.approx(0.05, abs=0.05)
    rules = Constraints(study.survey, (Group(),), Rules(min_gap=min_gap), row.take(slice(0)))
    clashes = [len(rules.spacing(row).within_gap(site)) - 1 for site in range(len(row))]
    assert (max(clashes) == 0) if abut else (min(clashes) > 0)


def test_a_second_run_keeps_its_boards_on_a_curve():
    level, pipeline = circuit(), Pipeline()
    brief = Brief(groups=(Group(count=12, mounts=("barrier",)),), visitors=ROAD)
    first = finish(pipeline.place(level, brief))
    hung = [
        replace(panel, name=f"Kept{number}", brief_key=first.brief_key)
        for number, panel in enumerate(as_rectangles(first))
    ]
    again = finish(pipeline.place(level, brief, hung))
    assert {panel.id for panel in again.panels} == {panel.name for panel in hung}


@pytest.mark.parametrize(("boards_m", "height"), [(1.0, 0.9), (0.7, 0.6)])
def test_boards_fit_the_perimeter_and_lie_flat_on_it(boards_m, height):
    level = moved(pitch(boards_m), 23, SHIFT)[0]
    study, sites = boards(level, STADIUM)
    assert set(sites.size[:, 1]) == {height} and len(set(sites.run)) == 4
    assert_backed_and_clear(level, sites)
    assert not any(supports_of(study.survey, sites))


def test_an_advert_that_a_board_covers_is_not_its_rival():
    study, sites = boards(pitch(1.0, old_advert=True), STADIUM)
    assert len(study.survey.pictures) == 1
    sites = sites.take(sites.center[:, 1] > 12)
    base, aside = finish(study.forecast(sites)).base, np.abs(sites.center[:, 0])
    assert (base[aside < 3.4] == 1).all() and (base[aside > 3.6] > 1).any()


def test_a_pitch_without_boards_gets_them_on_feet_along_its_sides():
    blockout = Blockout()
    blockout.box((-40, -35, -1), (40, 35, -0.3))
    blockout.box((-24, -17, -1), (24, 17, 0))
    study, sites = boards(blockout.level(), STADIUM)
    assert len(np.unique(sites.normal.round(), axis=0)) >= 4
    assert (np.abs(sites.center[:, :2]) / (24, 17)).max(axis=1).min() > 0.9
    assert all(supports_of(study.survey, sites))


def test_a_road_in_the_air_gets_boards_on_brackets_under_its_deck():
    blockout = Blockout()
    blockout.box((0, -4, -0.3), (120, 4, 0))
    brief = Brief(visitors=VisitorSettings("road"), groups=(Group(count=3, mounts=("barrier",)),))
    panels = finish(Pipeline().place(blockout.level(), brief)).panels
    assert [panel.mount for panel in panels] == ["barrier"] * 3
    for panel in panels:
        to_edge = max(abs(panel.center[1]) - 4, abs(panel.center[0] - 60) - 60)
        arms = [box for box in panel.supports if box.low[1] < 0]
        assert 0.4 < to_edge < 4 and len(arms) == 3
        assert all(to_edge < -arm.low[1] < to_edge + 0.6 for arm in arms)
        assert all(-0.01 < panel.center[2] + arm.high[2] < 0 for arm in arms)
