"""A walled town among hills, with a canal, a square and a park."""

import numpy as np

from gaze_core.errors import BadInput

from ..kit import camera
from ..scenery import broadleaves, daylight
from . import canal, open_spaces, outskirts, streets
from .houses import build_houses
from .layout import lay_out

SIZES_M = (200, 2000)  # from room for a square, a park and two bridges, to 6,000 houses


def build(size_m: float = 250) -> None:
    """The boundary wall is a square of this side."""
    if not SIZES_M[0] <= size_m <= SIZES_M[1]:
        raise BadInput(f"A town cannot be {size_m:g} m wide: give {SIZES_M[0]} to {SIZES_M[1]}.")
    random = np.random.default_rng(4)
    layout, trees = lay_out(size_m, random), broadleaves(random)
    streets.pave(layout)
    streets.mark(layout, random)
    streets.furnish(layout, random)
    build_houses(layout.plots("houses"), trees, random)
    open_spaces.squares(layout.plots("square"), trees, random)
    open_spaces.parks(layout.plots("park"), trees, random)
    canal.dig(layout, trees, random)
    outskirts.surround(layout, size_m, trees, random)
    daylight()
    camera((-0.42 * size_m, -0.62 * size_m, 0.36 * size_m), (0, -0.06 * size_m, 0), 32)
