"""Notice a level that lies on its side."""

from dataclasses import dataclass

import numpy as np

from ..level import Level
from ..rays import Rays
from .evidence import Witness, gather_witnesses, total
from .probe import Probe

# For each axis that may point up in the file: the rotation that stands it up, and that in words.
TURNS = {
    "Y": (((1, 0, 0), (0, 0, -1), (0, 1, 0)), "90° about X"),
    "-Y": (((1, 0, 0), (0, 0, 1), (0, -1, 0)), "-90° about X"),
    "X": (((0, 0, -1), (0, 1, 0), (1, 0, 0)), "-90° about Y"),
    "-X": (((0, 0, 1), (0, 1, 0), (-1, 0, 0)), "90° about Y"),
}
# Its height over its thinner side. Levels are wider than high, but for towers and corridors.
SUSPECT, THIN, SLAB = 1.3, 2.2, 4.0
LEAST_TRIANGLES = 10  # those of a box without a lid
# Log odds by which doors, steps and furniture must favour the other way up.
CLEAR_LEAD, SOME_LEAD = 4.0, 1.0


@dataclass(frozen=True)
class OnItsSide:
    """What is wrong and how to mend it, and whether that is beyond doubt."""

    advice: str
    is_sure: bool


def on_its_side(
    level: Level, solid: Rays, probe: Probe, witnesses: list[Witness], ground_kind: str
) -> OnItsSide | None:
    """Stand a level that is tall and thin on each of its broad faces, and see which suits it."""
    points = probe.corners[:, probe.area > 0].reshape(-1, 3)
    if len(points) < 3 * LEAST_TRIANGLES:
        return None
    sides = np.ptp(points, axis=0)
    thin = int(sides[:2].argmin())
    if sides[2] < SUSPECT * sides[thin]:
        return None
    axis = "XY"[thin]
    strength = {
        up: _strength(gather_witnesses(Probe(level, solid, np.array(TURNS[up][0])), ground_kind))
        for up in (axis, f"-{axis}")
    }
    strength[axis] += SOME_LEAD  # files are far more often Y up than Y down
    up = max(strength, key=strength.__getitem__)
    lead = strength[up] - SOME_LEAD * (up == axis) - _strength(witnesses)
    thinness = min(sides[2], sides[1 - thin]) / sides[thin]
    is_sure = lead > CLEAR_LEAD or (thinness > SLAB and lead > -SOME_LEAD)
    if not is_sure and lead < (-SOME_LEAD if thinness > THIN else CLEAR_LEAD / 2):
        return None
    return OnItsSide(
        f"The level {'lies' if is_sure else 'may lie'} on its side, with {up} up: in Blender, "
        f"rotate all of it by {TURNS[up][1]}, or export it again with the right up axis.",
        bool(is_sure),
    )


def _strength(witnesses: list[Witness]) -> float:
    """How well things of human size agree with each other and with the level's bulk."""
    bulk = total(witnesses, things=False)
    return float((bulk + total(witnesses, things=True)).max() - bulk.max())
