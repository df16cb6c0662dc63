"""Where the wall behind a panel ends, to the millimetre: at something that a tape can start from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, rightward, unit
from ..level.rays import Hits
from ..level.survey import Survey
from ..outcome import Panel

TAPE_M = 1.5  # above the floor, or as near to that as the panel reaches
DEEPEST_M = 0.35  # the most that a wall lies behind a face, as behind a light box
BACK_UP_M = 0.35  # more than a door's frame is wide
PLANE_M = 0.0002
SKIM_M, SUNK_M = 0.004, 0.016  # what stands out or falls back by more is not the same wall
STEP_M, STEPS = 0.04, 50  # a narrower gap is a joint
LONGEST_M = 500.0
SAMPLES = np.linspace(0, 1, 9)


@dataclass(frozen=True, eq=False)
class WallEnds:
    """The left and the right end for each of n panels."""

    metres: Floats  # (n, 2) from the panel's centre
    point: Floats  # (n, 2, 3) on the wall, at the tape's height
    outward: Floats  # (n, 2, 3) along the wall, away from the panel
    normal: Floats  # (n, 1, 3)
    blocked: Bools  # (n, 2) something stands out there; otherwise the wall falls away


def wall_ends(panels: Sequence[Panel], survey: Survey) -> WallEnds:
    """Follow the wall both ways from each panel, past where it is bare if nothing marks that."""
    solid, glass = survey.solid, survey.level.glass
    centre = np.array([panel.center for panel in panels], float)
    normal = unit(np.array([panel.normal for panel in panels], float))[:, None]
    half, floor_z = np.array([(panel.height / 2, panel.floor_z) for panel in panels]).T
    centre[:, 2] += np.clip(floor_z + TAPE_M - centre[:, 2], -0.9 * half, 0.9 * half)
    outward = rightward(normal) * np.array([[-1.0], [1.0]])
    rough = np.array([(panel.wall_left, panel.wall_right) for panel in panels])
    before = (centre[:, None] + SKIM_M * normal)[:, :, None]

    def wall_within(metres: Floats) -> Hits:
        known = (outward * metres[..., None])[:, :, None] * SAMPLES[:, None]
        return solid.first(before + known, -normal[:, :, None], DEEPEST_M)

    # A true plane is followed from the panel's edge. A scanned or bowed wall is followed from near
    # the survey's end, and only what goes beyond its own unevenness ends it.
    edge = np.array([[0.48 * panel.width] * 2 for panel in panels])
    is_plane = np.ptp(wall_within(edge).distance.clip(max=DEEPEST_M), axis=(1, 2)) < PLANE_M
    start = np.where(is_plane[:, None], edge, np.maximum(rough - BACK_UP_M, 0))
    behind = wall_within(start)
    middle = np.minimum(behind.distance[..., :1], DEEPEST_M)
    depths = np.where(np.isfinite(behind.distance), behind.distance, middle) - SKIM_M
    front, back = np.sort(depths, axis=2)[..., [1, -2]].transpose(2, 0, 1)
    skim = centre[:, None] - normal * (front - SKIM_M)[..., None]
    reach, on_glass = back - front + SKIM_M + SUNK_M, glass[behind.triangle[..., 0]]
    inward = np.broadcast_to(-normal, skim.shape)

    def is_wall(which: Bools, along: Floats) -> Bools:
        points = skim[which, None] + outward[which, None] * along[..., None]
        met = solid.first(points, inward[which, None], reach[which, None]).triangle
        return (met >= 0) & (glass[met] == on_glass[which, None])

    corner = start + solid.first(skim + outward * start[..., None], outward).distance
    near, going = start.copy(), np.isfinite(behind.distance).any(axis=2)
    near[~going] = rough[~going]  # no wall is behind it
    while going.any():
        gone = ~is_wall(going, near[going, None] + STEP_M * np.arange(1, STEPS + 2))
        gone = gone[:, :-1] & gone[:, 1:]
        near[going] += STEP_M * np.where(gone.any(axis=1), gone.argmax(axis=1), STEPS)
        going[going] = ~gone.any(axis=1)
        going &= near < np.minimum(corner, LONGEST_M)
    falls = near < corner
    for halving in range(1, 8):
        step = STEP_M / 2**halving
        near[falls] += step * is_wall(falls, near[falls, None] + step)[:, 0]
    blocked = corner < near + 0.002
    metres = np.where(blocked, corner, near).round(3)
    point = skim - SKIM_M * normal + outward * metres[..., None]
    return WallEnds(metres, point, outward, normal, blocked)
