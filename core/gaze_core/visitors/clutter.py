"""How much else there is to look at, and how much room there is to look from."""

import numpy as np

from ..arrays import UP, Floats, compass, dot, rightward, unit
from ..level.faces import LIFT_OFF_M, Faces
from ..level.rays import Rays

DIRECTIONS, RISE = 24, 0.15  # of a fan round the horizon, tilted to pass over the ground
FARTHEST_M = 80.0
SAME_SURFACE_COS, SAME_DEPTH = 0.87, 0.5  # 30 degrees; and the log of a ratio of distances
STANDING_TURNS = np.radians([-25, 0, 25])  # the median angle to the wall in BIRD is 23 degrees
BODY_M = 0.6  # behind the eyes, with room to feel at ease


def clutter_at(eye: Floats, angle: float, sight: Rays) -> Floats:
    """From 0 to 1: the share of neighbouring directions with an edge between them."""
    hits = sight.first(eye[:, None], unit(compass(DIRECTIONS, angle + 0.1) + RISE * UP), FARTHEST_M)
    depth, normal = np.log(np.clip(hits.distance, 0.1, FARTHEST_M)), hits.normal
    both = (hits.triangle >= 0) & np.roll(hits.triangle >= 0, 1, axis=1)
    creased = both & (np.abs(dot(normal, np.roll(normal, 1, axis=1))) < SAME_SURFACE_COS)
    return (creased | (np.abs(depth - np.roll(depth, 1, axis=1)) > SAME_DEPTH)).mean(axis=1)


def viewing_distance(area: Floats) -> Floats:
    """The median distance at which museum visitors stop before a work (BIRD)."""
    return 0.94 + 0.58 * np.sqrt(area)


def standing_room(faces: Faces, eye_height: float, solid: Rays) -> Floats:
    """From 0 to 1: how much there is of the room that it takes to stand back from each face."""
    needed = viewing_distance(faces.size.prod(axis=1)) + BODY_M
    front = faces.center + LIFT_OFF_M * faces.normal
    front[:, 2] = faces.floor_z + eye_height
    turns = STANDING_TURNS[:, None, None]
    outward = faces.normal * np.cos(turns) + rightward(faces.normal) * np.sin(turns)
    return np.minimum(solid.first(front, outward, needed).distance / needed, 1).mean(axis=0)
