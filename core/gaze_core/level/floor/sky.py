"""Leave out a sky dome or sky box, which would pass for the largest hall of the level."""

from dataclasses import replace

import numpy as np

from ...arrays import Floats, length
from ...progress import Work
from ..level import Level
from .uprights import Uprights, find_uprights

LOWEST_SKY_M = 25.0
MOST_SKY_TRIANGLES = 200_000
SKY_NAMES = "sky|skybox|skydome|skysphere"


def without_sky(level: Level) -> Work[tuple[Level, Uprights]]:
    """The level and its uprights. The sky's triangles keep their numbers, and lose their area."""
    uprights = yield from find_uprights(level)
    # Only the lower half of a dome is upright.
    if not len(uprights.area) or np.ptp(uprights.heights) < LOWEST_SKY_M / 2:
        return level, uprights
    highest = uprights.triangle[uprights.heights[:, 1].argmax()]
    named, same_part = level.named(SKY_NAMES), level.part == level.part[highest]
    for sky in (named, same_part, same_part & (level.material == level.material[highest])):
        if 0 < sky.sum() <= MOST_SKY_TRIANGLES:
            rest = uprights.take(~sky[uprights.triangle])
            if len(rest.area) and _is_sky(level.vertices[level.triangles[sky]], rest, sky is named):
                return replace(level, triangles=np.where(sky[:, None], 0, level.triangles)), rest
    return level, uprights


def _is_sky(corners: Floats, rest: Uprights, named: bool) -> bool:
    """A bare shell far around all walls.

    What stands on the floor of a box is furniture, and the box its room.
    """
    low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
    if not (high - low > LOWEST_SKY_M).all():
        return False

    def off_centre(points: Floats) -> Floats:
        """From -1 to 1 across the shell."""
        return (2 * points - low - high) / (high - low)

    bottom, top = (np.array([rest.heights.min(), rest.heights.max()]) - low[2]) / (high - low)[2]
    bare = np.abs(off_centre(corners.mean(axis=1))).max(axis=1).min() > 0.4
    if not bare or top > 0.7 or np.quantile(np.abs(off_centre(rest.center)[:, :2]), 0.98) > 0.7:
        return False
    areas = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    slanted = np.abs(np.abs(areas[:, 2]) - length(areas) / 2) < 0.45 * length(areas)
    domed = length(areas[slanted]).sum() > 0.5 * length(areas).sum()
    return bool(named or domed or bottom > 0.1)
