"""Outdoors, the usual sizes grow until a panel by the way is viewable at the visitors' speed."""

import math
from dataclasses import replace

from ..brief.venues import Furnishing, Size
from ..brief.visitors import Camera
from ..visitors.on_screen import LEAST_SCREEN

GROWTH = (1.0, 1.25, 1.5, 1.75, 2.0)  # twice a 48-sheet is about the largest roadside board
MOST_OVERHEAD = 1.75  # more would be wider than the road
VERGE_M = 5.0  # from a lane to the near edge of a panel beside it
OVER_THE_EYE_M = 3.9  # from a driver to the lower edge of a panel on a gantry
IN_VIEW_S = 1.25  # the second that an impression takes, and a margin for bends and setbacks
GROWING = ("wall", "standing", "hanging")  # a board is no higher than its barrier


def for_speed(furnishing: Furnishing, speed: float, camera: Camera) -> Furnishing:
    """With sizes that stay large enough on the screen for an impression, within reason."""
    grown = {
        mount: tuple(
            _grown(size, mount == "hanging", speed, camera) for size in furnishing.sizes[mount]
        )
        for mount in GROWING
    }
    return replace(furnishing, sizes={**furnishing.sizes, **grown})


def _grown(size: Size, overhead: bool, speed: float, camera: Camera) -> Size:
    half_screen = math.tan(math.radians(camera.field_of_view) / 2)
    large_from_m = math.sqrt(size[0] * size[1] * camera.aspect / LEAST_SCREEN) / (2 * half_screen)

    def is_viewable(factor: float) -> bool:
        aside_m = VERGE_M + factor * size[0] / 2
        above_m = OVER_THE_EYE_M + factor * size[1] / 2
        off_screen_m = (above_m * camera.aspect if overhead else aside_m) / half_screen
        return factor * large_from_m - off_screen_m >= IN_VIEW_S * speed

    steps = [each for each in GROWTH if not overhead or each <= MOST_OVERHEAD]
    factor = next(filter(is_viewable, steps), steps[-1])
    return round(size[0] * factor, 3), round(size[1] * factor, 3)
