"""Refuse a level whose size is implausible for its units, and say which scale would fit."""

from dataclasses import dataclass

import numpy as np

from ...arrays import UP
from ...errors import BadInput
from ..rays import Rays
from .uprights import Uprights

LOWEST_ROOM_M = 1.7
TALLEST_ROOM_M = 75.0  # a room modelled in inches measures about 95
# When the designer has given the scale; a room in centimetres measures more.
TALLEST_STATED_ROOM_M = 200.0
USUAL_ROOM_M = 3.5
UNITS_M = (0.001, 0.01, 0.0254, 0.1, 0.3048, 1.0, 10.0, 100.0, 1000.0)


@dataclass(frozen=True)
class RoomHeight:
    """The free height beside upright faces, taken twice.

    A sky dome fools the first, and furniture the second.
    """

    by_large_faces: float
    by_most_faces: float
    metres_per_unit: float

    @classmethod
    def measure(cls, uprights: Uprights, solid: Rays, metres_per_unit: float) -> "RoomHeight":
        """Cast rays up and down beside the upright faces."""
        areas = np.sort(uprights.area)
        past_a_sky_box, usual = (
            areas[max(len(areas) - 9, len(areas) // 2)],
            areas[int(0.9 * (len(areas) - 1))],
        )
        heights = (
            _free_height(uprights, solid, cap)
            for cap in (past_a_sky_box, min(usual, past_a_sky_box))
        )
        return cls(next(heights), next(heights), metres_per_unit)

    def refuse_too_large(self, stated: bool) -> None:
        """Raise BadInput if rooms are too tall. A `stated` scale is allowed more."""
        tallest = TALLEST_STATED_ROOM_M if stated else TALLEST_ROOM_M
        if self.by_large_faces > tallest and self.by_most_faces > tallest / 2:
            raise self._implausible()

    def refuse_too_small(self) -> None:
        """Raise BadInput if the rooms are too low, once the level has failed otherwise.

        A level with low walls may still be a real one.
        """
        if 0 < self.by_large_faces < LOWEST_ROOM_M:
            raise self._implausible()

    def _implausible(self) -> BadInput:
        def misfit(unit: float) -> float:
            room = self.by_large_faces / self.metres_per_unit * unit
            rarity = 0.0 if unit in (0.001, 0.01, 1.0) else 0.5
            impossible = room < LOWEST_ROOM_M or unit == self.metres_per_unit
            return abs(np.log(room / USUAL_ROOM_M)) + rarity + 10 * impossible

        return BadInput(
            f"At {self.metres_per_unit:g} m per unit the level's rooms are about "
            f"{self.by_large_faces:.4g} m high, "
            f"which is implausible: use --scale {min(UNITS_M, key=misfit):g}."
        )


def _free_height(uprights: Uprights, solid: Rays, most_area: float) -> float:
    """The median, over upright area, of the height from floor to ceiling.

    No face counts for over `most_area`.
    """
    weight = np.cumsum(np.minimum(uprights.area, most_area))
    sample = np.searchsorted(weight, (np.arange(400) + 0.5) / 400 * weight[-1])
    bottom, top = (
        np.quantile(uprights.heights[sample, 0], 0.1),
        np.quantile(uprights.heights[sample, 1], 0.9),
    )
    beside = uprights.center[sample] + uprights.normal[sample] * (top - bottom) * np.array(
        [[[0.03]], [[-0.03]]]
    )
    up = np.minimum(solid.first(beside, UP).distance, np.maximum(top - beside[..., 2], 0))
    down = np.minimum(solid.first(beside, -UP).distance, np.maximum(beside[..., 2] - bottom, 0))
    return float(np.median((up + down).max(axis=0)))
