"""The measures of a studio's own model, which hangs in place of the generated panel."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Point
from ..brief.venues import Size


@dataclass(frozen=True)
class Prefab:
    """Points are metres from the middle of its face: x right, y away from a viewer, z up."""

    name: str
    size: Size  # of its face
    low: Point  # the corners of a box around all of it
    high: Point
    stands: bool = False  # on posts or a plinth of its own
    back: Point | None = None  # the middle of a second face, which looks the other way

    def stretch(self, size: Floats) -> Floats:
        """(..., 3) the factors that give its face the (..., 2) sizes."""
        across, up = np.moveaxis(np.divide(size, self.size), -1, 0)
        return np.stack([across, np.minimum(across, up), up], axis=-1)

    def bounds(self, size: Floats) -> tuple[Floats, Floats]:
        """(..., 3) `low` and `high`, when its face has the (..., 2) sizes."""
        stretch = self.stretch(size)
        return stretch * self.low, stretch * self.high

    def fitted(self, size: Size) -> Size:
        """The largest that its face can be within `size`, in its own shape."""
        factor = min(size[0] / self.size[0], size[1] / self.size[1])
        return round(self.size[0] * factor, 4), round(self.size[1] * factor, 4)
