"""Viewpoints along a typical visitor's way towards a target."""

import numpy as np

from ..arrays import Floats, Ints, distinct_rows, length, rightward
from ..brief.visitors import Camera
from ..progress import Progress, Work, slices
from .sighting import Sighting
from .viewpoint import Viewpoint

APPROACH_M = 30.0  # of walking, before the nearest sight of the target
_LEEWAY_M = 1.0
_SAME_POSE = 0.005  # metres and radians; routes share most poses, and each is tested once
_FRAME_SHARE = 0.85  # a target on the picture's very edge makes a poor view


def along_route(
    sighting: Sighting,
    visitor: Ints,
    eye: Floats,
    heading: Floats,
    camera: Camera,
    count: int,
) -> Work[tuple[list[Viewpoint], float]]:
    """Views from first sight to nearest sight, and the share of visitors with any sight.

    `visitor` (n,), `eye` (n, 3) and `heading` (n, 3) are the steps of all visits, in order. The
    views are those of the visitor with the median length of sight among those who come nearest. If
    nobody has any, it is whoever passes nearest, so that the views show what is in the way.
    """
    visitors = int(visitor[-1]) + 1
    distinct, pose = distinct_rows(np.rint(np.hstack([eye, heading]) / _SAME_POSE).astype(np.int32))
    seen, distance = np.zeros((2, len(distinct)))
    for part in slices(len(distinct), 4096):
        steps = distinct[part]
        seen[part], distance[part] = _sight(sighting, eye[steps], heading[steps], camera)
        yield Progress("Following the route", part.stop / len(distinct))
    # Half of the best sight, not of the whole: a target may be several signs that are never seen
    # together.
    in_sight, distance = seen[pose] >= max(seen.max() / 2, 1), distance[pose]
    sightings = np.bincount(visitor, in_sight)
    seeing = np.flatnonzero(sightings)
    if len(seeing):
        nearest = np.full(visitors, np.inf)
        np.minimum.at(nearest, visitor[in_sight], distance[in_sight])
        coming = seeing[nearest[seeing] <= np.quantile(nearest[seeing], 0.25) + _LEEWAY_M]
        typical = coming[np.argsort(sightings[coming], kind="stable")[len(coming) // 2]]
        steps = np.flatnonzero(in_sight & (visitor == typical))
    else:
        steps = np.flatnonzero(visitor == visitor[distance.argmin()])
    views = [
        Viewpoint.facing(
            f"Route {number}",
            eye[step],
            heading[step],
            camera.field_of_view,
            camera.aspect,
        )
        for number, step in enumerate(_spread(steps, eye, distance, count), 1)
    ]
    return views, len(seeing) / visitors


def _sight(
    sighting: Sighting, eyes: Floats, headings: Floats, camera: Camera
) -> tuple[Floats, Floats]:
    """How many of the target's points each pose sees, and the metres to the nearest."""
    offsets = sighting.points - eyes[:, None]
    right = -rightward(headings)
    ahead, aside, above = (
        np.einsum("kpi,ki->kp", offsets, axis)
        for axis in (headings, right, np.cross(right, headings))
    )
    half_width = ahead * np.tan(np.radians(camera.field_of_view / 2)) * _FRAME_SHARE
    step, point = np.nonzero(
        (np.abs(aside) < half_width) & (np.abs(above) < half_width / camera.aspect)
    )
    seen = np.bincount(step, sighting.unblocked(eyes[step], sighting.points[point]), len(eyes))
    return seen, length(offsets).min(axis=1)


def _spread(steps: Ints, eyes: Floats, distance: Floats, count: int) -> Ints:
    """Up to `count` of one visitor's steps, evenly spread over the approach to the nearest."""
    steps = steps[: distance[steps].argmin() + 1]
    walked = np.concatenate(
        [[0.0], length(np.diff(eyes[steps[0] : steps[-1] + 1], axis=0)).cumsum()]
    )[steps - steps[0]]
    steps = steps[walked >= walked[-1] - APPROACH_M]
    places = np.linspace(0, 1, count) if count > 1 else np.array([0.5])
    return np.unique(steps[np.rint(places * (len(steps) - 1)).astype(int)])
