"""Notice a level that lies on its side."""

from dataclasses import dataclass

import numpy as np

from ..level import Level
from ..rays import Rays
from .evidence import Witness, gather_witnesses, total
from .probe import FLAT, Probe

# For each axis that may point up in the file: the rotation that stands it up, and that in words.
TURNS = {
    "Y": (((1, 0, 0), (0, 0, -1), (0, 1, 0)), "90° about X"),
    "-Y": (((1, 0, 0), (0, 0, 1), (0, -1, 0)), "-90° about X"),
    "X": (((0, 0, -1), (0, 1, 0), (1, 0, 0)), "-90° about Y"),
    "-X": (((0, 0, 1), (0, 1, 0), (-1, 0, 0)), "90° about Y"),
}
SUSPECT = 1.0  # its height over its thinner side. Most levels are wider than they are high
LEAST_TRIANGLES = 10  # those of a box without a lid
# The thinner a level, the less its doors, steps and furniture need favour the other way up.
THINNESS = (1.0, 1.5, 2.0, 4.0, 8.0)  # the lesser of its height and length, over its thickness
SURE_LEAD, DOUBTFUL_LEAD = (6.0, 4.0, 4.0, -1.0, -6.0), (4.0, 2.0, -3.0, -5.0, -9.0)  # log odds
# Log odds for which end is up: files are more often Y up than Y down, and walls stand on floors.
FOR_POSITIVE, FOR_WALLS_ABOVE = 2.0, 5.0
WELL_ABOVE = 0.15  # of the thickness; under a roof, walls are about level with the mean floor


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
    above = _walls_above_floors(probe, thin) / sides[thin]
    rises = FOR_POSITIVE + FOR_WALLS_ABOVE * np.sign(above) * (abs(above) > WELL_ABOVE)
    up = axis if strength[axis] + rises > strength[f"-{axis}"] else f"-{axis}"
    lead = strength[up] - _strength(witnesses)
    thinness = min(sides[2], sides[1 - thin]) / sides[thin]
    if not lead > np.interp(thinness, THINNESS, DOUBTFUL_LEAD):
        return None
    is_sure = lead > np.interp(thinness, THINNESS, SURE_LEAD)
    return OnItsSide(
        f"The level {'lies' if is_sure else 'may lie'} on its side, with {up} up: in Blender, "
        f"rotate all of it by {TURNS[up][1]}, or export it again with the right up axis.",
        bool(is_sure),
    )


def _strength(witnesses: list[Witness]) -> float:
    """How well things of human size agree with each other and with the level's bulk."""
    bulk = total(witnesses, things=False)
    return float((bulk + total(witnesses, things=True)).max() - bulk.max())


def _walls_above_floors(probe: Probe, axis: int) -> float:
    """How much farther along the axis the other faces lie than those that face along it."""
    place = np.nan_to_num(probe.corners[..., axis].mean(axis=0))
    across = np.abs(probe.normal[:, axis]) > FLAT
    walls, floors = (
        place @ area / area.sum() for area in (probe.area * ~across, probe.area * across)
    )
    return float(np.nan_to_num(walls - floors))
