"""Whether a visitor who stops for a work can stand back from it."""

import numpy as np

from ..arrays import UP, Bools, Floats, rightward
from ..level.faces import LIFT_OFF_M, Faces
from ..level.rays import Rays
from .clutter import STANDING_TURNS, viewing_distance

BACK_M = 0.3  # from the eyes to the back of the body
DEEPEST_STEP_M = 0.6  # floor that lies lower than this is the other side of a railing
EDGES = np.array([-0.45, 0.0, 0.45])  # shares of a work's width


def room_needed(area: Floats) -> Floats:
    """The metres in front of a work that it takes to stand back from it."""
    return viewing_distance(area) + BACK_M


def can_stand_back(faces: Faces, eye_height: float, solid: Rays) -> Bools:
    """Whether each face can be seen from the distance at which people stop for one of its size.

    That takes room before all of its width, a step to either side, and floor to stand on.
    """
    room = room_needed(faces.size.prod(axis=1))[:, None]
    normal, right = faces.normal, rightward(faces.normal)
    front = faces.center + LIFT_OFF_M * normal
    front[:, 2] = faces.floor_z + eye_height
    across = front + EDGES[:, None, None] * faces.size[:, :1] * right
    turns = STANDING_TURNS[[0, -1], None, None]
    aside = normal * np.cos(turns) + right * np.sin(turns)
    return (
        ~solid.blocked(across, room * normal).any(axis=0)
        & ~solid.blocked(front, room * aside).all(axis=0)
        & solid.blocked(front + (room - BACK_M) * normal, -(eye_height + DEEPEST_STEP_M) * UP)
    )
