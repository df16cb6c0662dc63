"""Impressions against a camera that is worked out one step at a time."""

import itertools

import numpy as np
import pytest
from buildings import rectangle, room, survey

from gaze_core import finish
from gaze_core.brief.visitors import Camera
from gaze_core.mounts.rectangles import sites_of
from gaze_core.visitors.trajectories import Trajectories
from gaze_core.visitors.viewability import viewability

CENTER, SIZE = np.array([15, 0.13, 2.2]), np.array([2.0, 1.2])
SCREEN = (9, 14.6, 2.0)  # from x, to x, at y


@pytest.fixture(scope="module")
def hall():
    blockout = room(30, 24, height=5)
    blockout.box((SCREEN[0], SCREEN[2], 0), (SCREEN[1], SCREEN[2] + 0.01, 5))
    found = survey(blockout)
    return found, sites_of(found, [rectangle(tuple(CENTER), (0, 1, 0), SIZE)])


def margin(eye, heading, camera):
    """The least of the three limits' ratios, from 400 patches: above 1 is viewable."""
    steps = (np.arange(20) + 0.5) / 20 - 0.5
    rays = CENTER + np.array([(u, 0, v) for u in steps * SIZE[0] for v in steps * SIZE[1]]) - eye
    right = np.cross(heading, (0, 0, 1)) / np.hypot(*heading[:2])
    depth, half = rays @ heading, np.tan(np.radians(camera.field_of_view / 2))
    seen = np.abs(rays @ right) < half * depth
    seen &= np.abs(rays @ np.cross(right, heading)) < half / camera.aspect * depth
    crossing = eye[0] + rays[:, 0] * (SCREEN[2] - eye[1]) / rays[:, 1]
    seen &= (eye[1] < SCREEN[2]) | (crossing < SCREEN[0]) | (crossing > SCREEN[1])
    covered = (SIZE.prod() / 400 * -rays[seen, 1] / depth[seen] ** 3).sum()
    slant = np.degrees(np.arccos((eye - CENTER)[1] / np.linalg.norm(eye - CENTER)))
    return min(seen.mean() / 0.5, covered * camera.aspect / (4 * half**2) / 0.015, 55 / slant)


@pytest.mark.parametrize("camera", [Camera(), Camera(60.0, 1.0)])
def test_each_pose_is_judged_as_a_camera_would_see_it(hall, camera):
    found, sites = hall
    random, count = np.random.default_rng(0), 1200
    eye = random.uniform((7, 1, 1), (25, 15, 3), (count, 3))
    heading = (CENTER - eye) / np.linalg.norm(CENTER - eye, axis=1, keepdims=True)
    heading += random.normal(0, 0.4, (count, 3))
    heading /= np.linalg.norm(heading, axis=1, keepdims=True)
    stares = Trajectories(np.arange(count), eye, heading, np.full(count, 2.0))
    seen = finish(viewability(sites, stares, camera, found.sight)).seen_by.toarray()[0]
    margins = np.array([margin(*pose, camera) for pose in zip(eye, heading, strict=True)])
    assert (margins > 1.1).sum() > 80
    assert seen[margins > 1.1].mean() > 0.96 and seen[margins < 0.7].mean() < 0.005
    assert seen.sum() == pytest.approx((margins > 1).sum(), rel=0.12)


def test_spells_are_counted_as_a_stopwatch_would(hall):
    found, sites = hall
    random, count = np.random.default_rng(0), 400
    facing, visitor = random.random(count) < 0.6, np.arange(count) // 5
    passes = 1.0 + visitor % 2
    once = random.choice([0.25, 0.5], count)
    eye, heading = np.tile((17, 4, 2.2), (count, 1)), np.outer(1 - 2.0 * facing, (0, 1, 0))
    visits = Trajectories(visitor, eye, heading, once * passes, passes)
    result = finish(viewability(sites.take([0, 0]), visits, Camera(), found.sight))
    spells = [
        (who, once[list(steps)].sum(), 1 + who % 2)
        for (who, looking), steps in itertools.groupby(range(count), lambda n: (n // 5, facing[n]))
        if looking
    ]
    who, seconds, laps = np.array([spell for spell in spells if spell[1] >= 1]).T
    assert result.impressions == pytest.approx([laps.sum() / 80] * 2)
    assert result.in_view_s == pytest.approx([seconds @ laps / 80] * 2)
    assert result.reach([0, 1]) == len(set(who)) / 80
