"""Whether a visitor who stops for a work can stand back from it."""

import numpy as np

from ...arrays import UP, Bools, rightward
from ...level.faces import LIFT_OFF_M, Faces
from ...level.rays import Rays
from ...visitors.clutter import STANDING_TURNS, viewing_distance

BACK_M = 0.3  # from the eyes to the back of the body
DEEPEST_STEP_M = 0.6  # floor that lies lower than this is the other side of a railing
EDGES = np.array([-0.45, 0.0, 0.45])  # shares of a work's width


def can_stand_back(faces: Faces, eye_height: float, solid: Rays) -> Bools:
    """Whether each face can be seen from the distance at which people stop for one of its size.

    That takes room before all of its width, a step to either side, and floor to stand on.
    """
    distance = viewing_distance(faces.size.prod(axis=1))[:, None]
    normal, right = faces.normal, rightward(faces.normal)
    front = faces.center + LIFT_OFF_M * normal
    front[:, 2] = faces.floor_z + eye_height
    across = front + EDGES[:, None, None] * faces.size[:, :1] * right
    turns = STANDING_TURNS[[0, -1], None, None]
    aside = normal * np.cos(turns) + right * np.sin(turns)
    return (
        ~solid.blocked(across, (distance + BACK_M) * normal).any(axis=0)
        & ~solid.blocked(front, (distance + BACK_M) * aside).all(axis=0)
        & solid.blocked(front + distance * normal, -(eye_height + DEEPEST_STEP_M) * UP)
    )
