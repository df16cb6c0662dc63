"""The short cuts in mapping a wall give what rays and a plain flood fill give."""

import numpy as np
import pytest
from buildings import moved, room, survey
from scipy import ndimage

from gaze_core.level.boxes import BoxTest
from gaze_core.level.rays import Rays
from gaze_core.level.walls.regions import Regions
from gaze_core.level.walls.relief import scan


@pytest.mark.parametrize("seed", range(3))
def test_outlines_give_the_map_that_rays_give(seed):
    random, blockout = np.random.default_rng(seed), room(14, 6)
    strips = survey(moved(blockout.level(), 25 * seed)[0]).walls.strips
    for low in random.uniform((0, -0.9, 0), (14, 0.7, 4), (30, 3)):
        blockout.box(low, low + random.uniform(0.01, 0.9, 3))
    blockout.add(random.uniform(0, (14, 6, 4), (40, 1, 3)) + random.normal(0, 0.7, (40, 3, 3)))
    level = moved(blockout.level(), 25 * seed)[0]
    which, solid = np.arange(len(strips.offset)), Rays.solid_and_sight(level)[0]
    maps = strips, which, np.full(len(which), -300), np.full(len(which), 600)
    quick, true = (scan(*maps, solid, boxes) for boxes in (BoxTest(level), None))
    assert len(np.unique(true.triangle)) > 50
    assert quick.depth == pytest.approx(true.depth, abs=2e-4)
    for name in ("triangle", "cut", "joint", "gap"):  # a ray may graze an edge
        assert (getattr(quick, name) != getattr(true, name)).sum() <= 4, name


def test_regions_are_those_of_a_flood_fill_though_like_columns_are_merged():
    random = np.random.default_rng(0)
    edges = (random.random((40, 12)) < 0.45).repeat(random.integers(1, 5, 40), 0)
    regions, (label, count) = Regions.between(edges), ndimage.label(~edges)
    own = label[regions.cell]
    assert sorted(own) == list(range(count + 1))
    assert (own[regions.label] == label).all()
    assert (regions.area == np.bincount(label.ravel())[own]).all()
    for region, (along, up) in zip(own.argsort()[1:], ndimage.find_objects(label), strict=True):
        assert (regions.left[region], regions.right[region]) == (along.start, along.stop)
        assert (regions.bottom[region], regions.top[region]) == (up.start, up.stop)
