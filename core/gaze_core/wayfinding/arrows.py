"""Which arrow a sign should have."""

import numpy as np

from ..arrays import UP, Floats, Ints, dot, length, rightward, unit
from ..level.faces import Faces
from .decisions import Decisions

BEFORE_A_SIGN_M, FOLLOWED_M = 0.6, 4.0  # where someone stands, and how far they go by its arrow
NEARER_M = 1.0  # that this must bring them
BESIDE_THE_WAY_M = 3.0  # half of a wide corridor


def arrow_directions(normal: Floats) -> Floats:
    """(n, 4, 3) in the world, of each of ARROWS on faces with these normals."""
    ahead, right = -unit(normal * (1, 1, 0)), rightward(normal)
    return np.stack([ahead, -right, -ahead, right], axis=1)


def best_arrow(decisions: Decisions, number: int, signs: Faces) -> tuple[Ints, Floats]:
    """For a decision, each sign's arrow, and its cosine to the way: 0 if it would mislead there.

    A sign on the way in tells of the turn to come. Any other must be right where it is.
    """
    decision, lookout = decisions.each[number], decisions.lookout
    survey, middle, scale = lookout.survey, lookout.points[decision.node], lookout.scale
    directions, rows = arrow_directions(signs.normal), np.arange(len(signs))
    aim = dot(directions, decision.options[0].direction)
    arrow = aim.argmax(axis=1)

    eye = signs.center + BEFORE_A_SIGN_M * signs.normal
    eye[:, 2] = signs.floor_z + lookout.eye_m
    way, reach = directions[rows, arrow], FOLLOWED_M * scale
    room = np.minimum(survey.solid.first(eye, way).distance - BEFORE_A_SIGN_M, reach).clip(0)
    ends = np.stack([eye, eye + way * room[:, None]]) - UP * lookout.eye_m
    now, then = decisions.to_go[decision.errand][survey.floor.node[survey.floor.nearest(ends)[0]]]
    offset = (signs.center - middle) * (1, 1, 0)
    along = dot(offset, decision.heading)
    aside = length(offset - along[:, None] * decision.heading)
    on_the_way_in = (along <= 0) & (aside < BESIDE_THE_WAY_M * scale)
    right = (then + NEARER_M < now) | on_the_way_in
    return arrow, aim[rows, arrow] * right * survey.sight.clear(eye, middle + UP * lookout.eye_m)
