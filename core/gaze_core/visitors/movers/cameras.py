"""Visitors who see what a designer's animated cameras do."""

import numpy as np

from ...brief.visitors import VisitorSettings
from ...errors import BadInput
from ...level.survey import Survey
from ...progress import Progress, Work
from ..exposure import FARTHEST_M
from ..trajectories import Trajectories


def through_cameras(survey: Survey, settings: VisitorSettings, seed: int) -> Work[Trajectories]:
    """One visitor for each camera, exactly where it is, whether or not any floor lies under it."""
    yield Progress("Following the cameras")
    parts = []
    for camera in survey.level.cameras:
        if survey.floor.nearest(camera.eye[::10])[1].min() > FARTHEST_M:
            raise BadInput(f"{camera.name} never comes near the level: check its place and scale.")
        visitor, seconds = np.zeros(len(camera.eye), int), np.full(len(camera.eye), camera.step_s)
        parts.append(
            Trajectories(visitor, camera.eye, camera.heading, seconds, None, camera.view_deg)
        )
    return Trajectories.join(parts)
