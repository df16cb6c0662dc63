"""Visits for a level: along the designer's curves if there are any, else as the venue's visitors would go."""

import numpy as np

from ..arrays import UP, Floats, compass
from ..brief.visitors import MOST_SIMULATED, VisitorSettings
from ..errors import BadInput
from ..level.survey import Survey
from ..progress import Work
from .habits import HABITS
from .journeys import journeys
from .tours import tours
from .trajectories import Trajectories, visits_from_paths

GLANCES = 8  # directions that someone who waits turns through
# A journey is a small part of a level, where a tour covers most of it: so it takes more of them to
# steady a forecast, and each costs less.
TRANSIT_CROWD = 4


def generate_visits(survey: Survey, settings: VisitorSettings, seed: int) -> Work[Trajectories]:
    pace = HABITS[settings.venue].pace(settings)
    visit_s = settings.visit_length and settings.visit_length * 60
    if survey.level.routes:
        visits = _along_curves(survey, pace, settings.eye_height)
    elif settings.venue == "museum":
        paths, visitors = yield from tours(
            survey, settings.simulated, visit_s and visit_s * pace, seed
        )
        visits = _walk(paths, visitors, pace, settings.eye_height)
    else:
        count = min(TRANSIT_CROWD * settings.simulated, MOST_SIMULATED)
        paths, waits = yield from journeys(survey, count, settings.journeys, seed)
        visits = _walk(paths, list(range(len(paths))), pace, settings.eye_height)
        visits = _with_waits(visits, np.array(waits) * settings.wait)
    return visits.lasting(visit_s) if visit_s else visits


def _walk(paths: list[Floats], visitors: list[int], pace: float, eye_height: float) -> Trajectories:
    if not any(len(path) > 1 for path in paths):
        raise BadInput(
            "The floor is too small to walk on: check --scale, or give --start on a larger floor."
        )
    return visits_from_paths(paths, visitors, pace, eye_height)


def _along_curves(survey: Survey, pace: float, eye_height: float) -> Trajectories:
    """One visitor for each curve, in the direction drawn, on the floor beneath it."""
    curves = survey.level.routes
    drawn = visits_from_paths(curves, range(len(curves)), pace, 0.0)
    cell, distance = survey.floor.nearest(drawn.eye - UP * 0.7)
    if not len(cell) or (distance < 2.0).mean() < 0.5:
        raise BadInput(
            "The route curves do not run along the floor: draw them on it, or give them another role or name."
        )
    eye = np.column_stack([drawn.eye[:, :2], survey.floor.points[cell, 2] + eye_height])
    return Trajectories(drawn.visitor, eye, drawn.heading, drawn.seconds)


def _with_waits(visits: Trajectories, wait_s: Floats) -> Trajectories:
    waiting = np.flatnonzero(wait_s)
    last = (np.searchsorted(visits.visitor, waiting, side="right") - 1).repeat(GLANCES)
    turn = compass(GLANCES)[np.arange(len(last)) % GLANCES]
    ahead = visits.heading[last]
    heading = ahead * turn[:, :1] + np.cross(UP, ahead) * turn[:, 1:2]
    added = (
        visits.visitor[last],
        visits.eye[last],
        heading,
        wait_s[waiting].repeat(GLANCES) / GLANCES,
    )
    walked = visits.visitor, visits.eye, visits.heading, visits.seconds
    return Trajectories(
        *(np.insert(old, last + 1, new, axis=0) for old, new in zip(walked, added, strict=True))
    )
