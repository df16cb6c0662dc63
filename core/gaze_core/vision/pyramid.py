"""The Laplacian pyramid of a picture (Bastos, eq. 1 to 3), and the fovea's weight on each level (eq. 4)."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats

Pixels = NDArray[Any]  # (height, width) or (height, width, channels), origin top left

BANDS = 4


def expand(level: Pixels) -> Pixels:
    """(h, w, c) to (2h, 2w, c)."""
    return cv2.pyrUp(level).reshape(2 * level.shape[0], 2 * level.shape[1], -1)


def laplacian_pyramid(image: Pixels, bands: int = BANDS) -> list[Floats]:
    """The bands from finest to coarsest and then the base, each (h, w, c) in float32."""
    levels = [np.atleast_3d(image).astype(np.float32, order="C")]
    for _ in range(bands):
        fine = levels[-1]
        levels.append(np.atleast_3d(cv2.pyrDown(fine)))
        fine -= expand(levels[-1])[: fine.shape[0], : fine.shape[1]]
    return levels


def band_weight(distance: Floats, sigma: float, level: int) -> Floats:
    """The share of a band that is kept this many full-size pixels from the fixation."""
    return np.exp(-0.5 * np.square(distance / (sigma * 2**level)))
