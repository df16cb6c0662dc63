"""Forecast an edited level's sites, of which only those that the edit can touch are worked out."""

from dataclasses import replace

import numpy as np

from ..arrays import Bools, Floats, Ints, distinct_rows, dot, found_among, length, row_keys
from ..level.edit import Edit
from ..level.faces import LIFT_OFF_M
from ..level.graphs import point_tree
from ..mounts.sites import Sites
from ..progress import Work, slices
from ..visitors.exposure import SMALLEST_DEG
from ..visitors.trajectories import Trajectories
from ..visitors.viewability import Viewability
from .forecast import Forecast
from .forecaster import Forecaster
from .surroundings import HEMISPHERE_M, LIGHT_RANGE_M

STEPS_PER_M = 1e4  # sites that agree so closely are the same
CELL_M = 1.0  # sites that face one way within such a cell look for the edit together
MOST_MOVED = 0.05  # of the steps: more are other visitors, whose gaze is all to be found anew


def untouched(then: Forecaster, known: Sites, now: Forecaster, sites: Sites) -> Ints | None:
    """For each site, the row of `known` whose forecast still holds, or else -1. None if none does.

    An edit touches the sites that are near it, that see it or a step that it has moved, or that a
    changed lamp can light.
    """
    edit = Edit.between(then.survey.level, now.survey.level)
    eyes = _moved_eyes(then.trajectories, now.trajectories)
    if edit is None or eyes is None or any(light.kind == "sun" for light in edit.lights):
        return None
    source = found_among(_keys(sites), _keys(known))
    touched = edit.near(sites.center, HEMISPHERE_M + LIFT_OFF_M)
    if edit.lights:
        lamps = point_tree(np.array([light.position for light in edit.lights]))
        touched |= lamps.query(sites.center)[0] < LIGHT_RANGE_M + LIFT_OFF_M
    touched |= _see_any(sites, np.vstack([eyes, *edit.marks()]), now)
    return np.where(touched, -1, source)


def forecast_again(known: Forecast, source: Ints, now: Forecaster, sites: Sites) -> Work[Forecast]:
    """Of all the sites. `source` is from `untouched`."""
    joined = yield from now.extended(known.take(source[source >= 0]), sites.take(source < 0))
    return replace(joined.take(_back_in_order(source)), sites=sites)


def made_exact(known: Forecast, forecaster: Forecaster) -> Work[Forecast]:
    """With a true forecast in place of each estimate."""
    source = np.where(known.is_exact, np.arange(len(known.sites)), -1)
    return forecast_again(known, source, forecaster, known.sites)


def viewability_again(
    known: Viewability, source: Ints, now: Forecaster, sites: Sites
) -> Work[Viewability]:
    """The same for their impressions."""
    parts = [known.take(source[source >= 0])]
    if (source < 0).any():
        parts.append((yield from now.viewability(sites.take(source < 0))))
    return Viewability.join(parts).take(_back_in_order(source))


def _back_in_order(source: Ints) -> Ints:
    return np.argsort(np.argsort(source < 0, kind="stable"))


def _keys(sites: Sites) -> Ints:
    own = np.column_stack([sites.center, sites.normal, sites.size, sites.floor_z, sites.two_sided])
    return row_keys(np.rint(own * STEPS_PER_M))


def _moved_eyes(then: Trajectories, now: Trajectories) -> Floats | None:
    """(k, 3) where steps have left and come, thinned. None if these are other visits."""
    if then is now:
        return np.zeros((0, 3))
    if len(then.eye) != len(now.eye) or not np.allclose(then.seconds, now.seconds):
        return None
    moved = length(now.eye - then.eye) + length(now.heading - then.heading) > 1 / STEPS_PER_M
    if moved.mean() > MOST_MOVED:
        return None
    eyes = np.vstack([then.eye[moved], now.eye[moved]])
    return eyes[distinct_rows((eyes // CELL_M).astype(np.int64))[0]]


def _see_any(sites: Sites, points: Floats, forecaster: Forecaster) -> Bools:
    """Whether any of the points is in sight of each site, from where the site can be made out."""
    if not (len(points) and len(sites)):
        return np.zeros(len(sites), bool)
    faces, owner = sites.all_faces()
    cells = row_keys(np.column_stack([faces.center // CELL_M, np.rint(2 * faces.normal)]))
    _, first, cell = np.unique(cells, return_index=True, return_inverse=True)
    side = np.zeros(len(first))
    np.maximum.at(side, cell, np.sqrt(faces.size.prod(axis=1)))
    reach = forecaster.traffic.farther * side / np.radians(SMALLEST_DEG)
    normal, sees = faces.normal[first], np.zeros(len(first), bool)
    front = faces.center[first] + LIFT_OFF_M * normal
    near = np.flatnonzero(point_tree(points).query(front)[0] < reach)
    for batch in slices(len(near), 200_000 // len(points) + 1) if len(near) else ():
        own = near[batch]
        spans = points - front[own, None]
        tried = (dot(spans, normal[own, None]) > 0) & (length(spans) < reach[own, None])
        face = own[np.nonzero(tried)[0]]
        sees[face[~forecaster.survey.sight.blocked(front[face], spans[tried])]] = True
    return np.bincount(owner, sees[cell], len(sites)) > 0
