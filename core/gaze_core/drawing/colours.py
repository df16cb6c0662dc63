"""The one colour scale for predicted gaze, in plans and in the viewport.

Importing it loads no library.
"""

import math
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..arrays import Floats

# Nine sRGB samples of viridis (van der Walt and Smith, CC0): it grows lighter throughout, whichever
# cones one lacks.
STOPS = ("440154", "472d7b", "3b528b", "2c728e", "21918c", "28ae80", "5ec962", "addc30", "fde725")


def heat(fractions: "Floats") -> "Floats":
    """(n, 3) sRGB from 0 to 1, for shares of the scale's top.

    Shares beyond the ends take the ends' colours.
    """
    import numpy as np

    stops = np.array([list(bytes.fromhex(stop)) for stop in STOPS]) / 255
    return np.stack(
        [np.interp(fractions, np.linspace(0, 1, len(stops)), channel) for channel in stops.T],
        axis=-1,
    )


def ticks(highest: float, most: int = 6) -> list[float]:
    """Round values from 0 to just past `highest`, in at most `most` steps.

    The last is the top of the scale.
    """
    highest = highest if highest > 0 else 1.0
    decade = 10.0 ** math.floor(math.log10(highest / most))
    step = next(
        decade * size for size in (1, 2, 5, 10) if decade * size * most >= highest * (1 - 1e-9)
    )
    return [float(f"{step * index:.6g}") for index in range(math.ceil(highest / step - 1e-9) + 1)]
