"""The wall mount outdoors and high up, in generated towns whose bare walls are known."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from buildings import assert_backed_and_clear, moved

from gaze_core import Brief, Group, Pipeline, finish
from gaze_core.brief.level import WallSettings
from gaze_core.brief.venues import FORMATS, VENUES
from gaze_core.brief.visitors import VisitorSettings
from gaze_core.level.appearance import Appearance, Coat, Paint
from gaze_core.level.blockout import Blockout
from gaze_core.level.boxes import BoxTest
from gaze_core.level.level import Level
from gaze_core.mounts.mounts import MOUNTS
from gaze_core.result import as_rectangles

POSTER, BILLBOARD = FORMATS["6-sheet"], FORMATS["48-sheet"]
STREET = VisitorSettings(venue="street", simulated=10)
HOUSES = [(x, y) for x in (-22, 8) for y in (-22, 8)]  # each 14 m square, with windows to the south


def yard():
    """Ground with a boundary wall round it."""
    blockout = Blockout()
    blockout.box((-40, -40, -1), (40, 40, 0))
    for low, high in ((-40, -39.5), (39.5, 40)):
        blockout.box((low, -40, 0), (high, 40, 8))
        blockout.box((-40, low, 0), (40, high, 8))
    return blockout


def town(seed):
    """A town without names or materials, and the boxes of all that a panel must not cover."""
    rng, blockout, fittings, dark = np.random.default_rng(seed), yard(), [], []
    for x, y in HOUSES:
        blockout.box((x, y, 0), (x + 14, y + 14, rng.uniform(11, 14)))
        for left in x + np.array([1, 6, 11]) + rng.uniform(-0.3, 0.3, 3):
            fittings += [((left, y - 0.04, z), (left + 1.9, y, z + 2.5)) for z in (0.1, 4, 7.5)]
        pipe = y + rng.uniform(2, 4)
        fittings.append(((x - 0.3, pipe, 0), (x - 0.29, pipe + 0.01, 10)))
        # A shop window that differs from its wall only in colour.
        dark.append(len(fittings))
        fittings.append(((x + 14, y + 3, 0.3), (x + 14.001, y + 11, 3.5)))
    first = len(blockout.level().part_names)
    for box in fittings:
        blockout.box(*box)
    blockout.box((-1.2, -20, 0), (1.2, -10, 3.6))  # a lorry
    blockout.box((-33, -8, 0), (-31.8, 8, 3))  # a hedge
    # Rock with one large facet that happens to be upright.
    a, b, c, d = np.array([(30, -9, -2), (30, 9, -3), (30, 1, 12), (37, 0, -1)])
    blockout.add([(a, b, c), (a, c, d), (b, c, d)])
    level = blockout.level()
    slot = np.isin(level.part, first + np.array(dark)).astype(int)
    coat = Coat((Paint((0.6, 0.5, 0.4)), Paint((0.02, 0.03, 0.05))), slot, np.zeros(1, bool))
    return replace(level, appearance=Appearance((coat,))), np.array(fittings)


def wall_sites(level, sizes=(POSTER, BILLBOARD), visitors=STREET):
    study = finish(Pipeline().forecaster(level, Brief(visitors=visitors)))
    furnishing = VENUES[visitors.venue].furnishing
    return MOUNTS["wall"](study.survey, study.trajectories, WallSettings(), furnishing).sites(sizes)


@pytest.fixture(scope="module")
def hung():
    """A turned and moved town, its sites, and the corners of those in the town's own axes."""
    level, fittings = town(2)
    shift = np.array([700.0, -300.0, 20.0])
    level, move = moved(level, 37, shift)
    sites = wall_sites(level)
    corners = (sites.triangles.reshape(-1, 6, 3) - shift) @ (move(np.eye(3)) - shift).T
    return level, sites, corners, fittings


def test_every_site_is_backed_and_clear(hung):
    assert_backed_and_clear(*hung[:2])


def test_sites_are_on_the_houses_and_not_on_the_boundary_rock_lorry_or_hedge(hung):
    middle = hung[2].mean(axis=1)[:, None, :2]
    from_house = np.abs(middle - (np.array(HOUSES) + 7)).max(axis=2)
    assert from_house.min(axis=1) == pytest.approx(7.03, abs=0.005)
    assert len(set(from_house.argmin(axis=1))) == len(HOUSES)


def test_no_site_covers_a_window_door_or_pipe(hung):
    _, _, corners, fittings = hung
    low, high = corners.min(axis=1)[:, None], corners.max(axis=1)[:, None]
    reach = np.where(high - low < 0.01, 0.4, 0)
    assert not ((low - reach < fittings[:, 1]) & (high + reach > fittings[:, 0])).all(axis=2).any()


def test_posters_are_at_eye_level_and_billboards_also_high_and_centred(hung):
    _, sites, corners, _ = hung
    middle, poster = corners.mean(axis=1), sites.has_size((POSTER,))
    assert middle[poster, 2] == pytest.approx(1.5, abs=0.02)
    assert middle[~poster, 2].min() < 5 and middle[~poster, 2].max() > 8
    gables = np.array(HOUSES) + np.array([7, 14.03])
    off_centre = np.linalg.norm(middle[~poster, None, :2] - gables, axis=2).min(axis=0)
    assert np.median(off_centre) < 0.03


def test_a_boundary_takes_panels_where_there_is_no_building():
    assert len(wall_sites(yard().level())) > 50


def test_a_town_that_is_read_as_rooms_keeps_its_boundary_bare_too():
    sites = wall_sites(town(1)[0], [POSTER], VisitorSettings(venue="transit", simulated=10))
    assert len(sites) and np.abs(sites.center[:, :2]).max() < 39


def test_the_side_of_a_bridge_takes_panels_but_a_billboard_does_not():
    blockout = yard()
    blockout.box((-39.5, 10, 5), (39.5, 18, 7))
    blockout.box((-5, -20.1, 4), (5, -20, 8))
    sites = wall_sites(blockout.level(), [(6.0, 1.5)])
    assert len(sites) and np.abs(sites.center[:, 1] - 14) == pytest.approx(4.03, abs=0.005)


def test_a_hall_takes_a_panel_that_is_too_tall_for_eye_level():
    blockout = Blockout()
    blockout.room((0, 0), (24, 16), height=12)
    level, transit = blockout.level(), VisitorSettings(venue="transit", simulated=10)
    sites = wall_sites(level, [(4.0, 6.0), POSTER], transit)
    tall = sites.take(sites.has_size(((4.0, 6.0),)))
    assert_backed_and_clear(level, tall)
    assert sites.center[sites.has_size((POSTER,)), 2] == pytest.approx(1.5)


def test_panels_are_not_stacked_and_a_second_run_keeps_them():
    level, pipeline = town(3)[0], Pipeline()
    brief = Brief(groups=(Group(count=24, mounts=("wall",)),), visitors=STREET)
    first = finish(pipeline.place(level, brief))
    for one, other in combinations(first.panels, 2):
        apart = np.subtract(one.center, other.center)
        if abs(apart @ one.normal) < 0.1 and abs(apart[2]) < 5:
            assert np.hypot(*apart[:2]) > (one.width + other.width) / 2
    hung = [replace(panel, brief_key=first.brief_key) for panel in as_rectangles(first)]
    hung = [replace(panel, name=f"Kept{number}") for number, panel in enumerate(hung)]
    again = finish(pipeline.place(level, brief, hung))
    assert {panel.id for panel in again.panels} == {panel.name for panel in hung}


def test_a_box_is_empty_just_when_a_triangle_has_no_point_in_it():
    rng = np.random.default_rng(0)
    corners = rng.uniform(-5, 5, (12, 1, 3)) + rng.normal(0, 1.5, (12, 3, 3))
    points = (rng.dirichlet((0.5, 0.5, 0.5), 1000) @ corners).reshape(-1, 3)
    center, half, turn = (
        rng.uniform(-5, 5, (150, 3)),
        rng.uniform(0.2, 2, (150, 3)),
        rng.random(150),
    )
    normal = np.column_stack([np.cos(7 * turn), np.sin(7 * turn), 0 * turn])
    axes = np.stack([np.cross((0, 0, 1), normal), 0 * normal + (0, 0, 1), normal], axis=2)
    outside = (np.abs((points - center[:, None]) @ axes) - half[:, None]).max(axis=2).min(axis=1)
    empty = BoxTest(Level.from_triangles(corners)).empty(center, normal, half)
    assert 30 < empty.sum() < 120
    assert not empty[outside < 0].any() and empty[outside > 0.15].all()


@pytest.mark.parametrize("ragged", [False, True])
def test_under_a_hillside_a_retaining_wall_takes_panels_and_a_plumb_cliff_none(ragged):
    blockout = Blockout()
    blockout.box((-30, -30, -1), (30, 0, 0), material="a")
    x = np.arange(-24, 25, 4)
    top = 8 + 0.05 * x + ragged * 1.5 * (-1) ** np.arange(len(x))
    for left, right, start, end in zip(x, x[1:], top, top[1:], strict=False):
        a, b, c, d = (left, 0, start), (right, 0, end), (right, 9, end + 9), (left, 9, start + 8)
        blockout.quad([(left, 0, 0), (right, 0, 0), b, a], material="b")
        blockout.add([(a, b, c), (a, c, d)], material="c")
    assert (len(wall_sites(blockout.level(), (POSTER,))) == 0) == ragged
