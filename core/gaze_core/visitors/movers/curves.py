"""Visitors who follow the curves that a designer drew."""

import numpy as np

from ...arrays import UP
from ...brief.visitors import VisitorSettings
from ...errors import BadInput
from ...level.survey import Survey
from ...progress import Progress, Work
from ..trajectories import Trajectories, visits_from_paths


def along_curves(survey: Survey, settings: VisitorSettings, seed: int) -> Work[Trajectories]:
    """One visitor for each curve, in the direction drawn, on the floor beneath it."""
    yield Progress("Walking the visitors")
    curves = survey.level.routes
    drawn = visits_from_paths(curves, range(len(curves)), settings.pace, 0.0)
    cell, distance = survey.floor.nearest(drawn.eye - UP * 0.7)
    if not len(cell) or (distance < 2.0).mean() < 0.5:
        raise BadInput(
            "The route curves do not run along the floor: draw them on it, or give them another role or name."
        )
    eye = np.column_stack([drawn.eye[:, :2], survey.floor.points[cell, 2] + settings.eye_m])
    return Trajectories(drawn.visitor, eye, drawn.heading, drawn.seconds)
