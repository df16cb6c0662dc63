"""Which arrow a sign should have."""

import numpy as np

from ..arrays import UP, Floats, Ints, dot, length, rightward, unit
from ..level.faces import Faces
from .decisions import Decisions

BEFORE_A_SIGN_M, FOLLOWED_M = 0.6, 4.0  # where someone stands, and how far they go by its arrow
NEARER_M = 1.0  # that this must bring them
BESIDE_THE_WAY_M = 3.0  # half of a wide corridor
FACED_COS = 0.7  # within 45 degrees, someone walks toward a sign rather than past it
EARLY_M, CHANCES_TO_TURN = 1.0, 10  # from so far before a sign, so many points up to its junction
ASTRAY_M = 2.0  # a turn that adds this much has led into a branch


def arrow_directions(normal: Floats) -> Floats:
    """(n, 4, 3) in the world, of each of ARROWS on faces with these normals."""
    ahead, right = -unit(normal * (1, 1, 0)), rightward(normal)
    return np.stack([ahead, -right, -ahead, right], axis=1)


def best_arrow(decisions: Decisions, number: int, signs: Faces) -> tuple[Ints, Floats]:
    """For a decision, each sign's arrow, and its cosine to the way: 0 if it would mislead there.

    A sign that faces the way in tells of the turn to come. Any other must be right where it is.
    """
    decision, lookout = decisions.each[number], decisions.lookout
    survey, middle, scale = lookout.survey, lookout.points[decision.node], lookout.scale
    directions, rows = arrow_directions(signs.normal), np.arange(len(signs))
    aim = dot(directions, decision.options[0].direction)
    arrow = aim.argmax(axis=1)

    eye = signs.center + BEFORE_A_SIGN_M * signs.normal
    eye[:, 2] = signs.floor_z + lookout.eye_m
    way = directions[rows, arrow]
    offset = (signs.center - middle) * (1, 1, 0)
    along = dot(offset, decision.heading)
    aside = length(offset - along[:, None] * decision.heading)
    on_the_way_in = (along <= 0) & (aside < BESIDE_THE_WAY_M * scale)
    on_the_way_in &= dot(signs.normal, decision.heading) < -FACED_COS
    # Whoever turns at the first chance must not be led into some other branch.
    first = eye[on_the_way_in] - EARLY_M * scale * decision.heading
    first = np.where(
        survey.sight.clear(eye[on_the_way_in], first)[:, None], first, eye[on_the_way_in]
    )
    sooner = np.linspace(first, middle + UP * lookout.eye_m, CHANCES_TO_TURN)
    early = _gain(decisions, decision.errand, sooner, way[on_the_way_in])
    right = _gain(decisions, decision.errand, eye, way) > NEARER_M
    right[on_the_way_in] |= (early > -ASTRAY_M * scale).all(axis=0)
    return arrow, aim[rows, arrow] * right * survey.sight.clear(eye, middle + UP * lookout.eye_m)


def _gain(decisions: Decisions, errand: int, eye: Floats, way: Floats) -> Floats:
    """How much nearer the goal someone gets who goes that way for a few steps, or up to a wall."""
    lookout, survey = decisions.lookout, decisions.lookout.survey
    room = survey.solid.first(eye, way).distance - BEFORE_A_SIGN_M
    steps = way * room.clip(0, FOLLOWED_M * lookout.scale)[..., None]
    ends = np.stack([eye, eye + steps]) - UP * lookout.eye_m
    now, then = decisions.to_go[errand][survey.floor.node[survey.floor.nearest(ends)[0]]]
    return np.subtract(now, then, out=np.zeros(now.shape), where=np.isfinite(now))
