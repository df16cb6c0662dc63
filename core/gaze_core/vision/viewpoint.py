"""A perspective camera, in metres."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import UP, Floats, length, unit
from ..errors import BadInput
from .scanpaths import Size

# Pixels. Every view is searched at this size, so a render's resolution does not change the answer.
LONGER_SIDE = 960


def working_size(aspect: float) -> Size:
    """(width, height) in pixels at which a view of this width over height is searched."""
    shorter = max(round(LONGER_SIDE * min(aspect, 1 / aspect)), 1)
    return (LONGER_SIDE, shorter) if aspect >= 1 else (shorter, LONGER_SIDE)


@dataclass(frozen=True, eq=False)
class Viewpoint:
    """Where a view is taken from, and with what lens."""

    name: str
    eye: Floats  # (3,)
    axes: Floats  # (3, 3) rows: right, up and backward, as for Blender's cameras
    field_of_view: float  # horizontal, in degrees
    aspect: float
    shift: tuple[float, float] = (0.0, 0.0)  # of the frame, rightward and upward, in its widths
    near: float = 0.05
    far: float = 10_000.0

    @classmethod
    def facing(
        cls, name: str, eye: Floats, direction: Floats, field_of_view: float, aspect: float
    ) -> "Viewpoint":
        """With a level horizon."""
        if not 0 < length(direction) < np.inf:
            raise BadInput(
                "The view has no direction: give two different points to look from and toward."
            )
        right = np.cross(unit(direction), UP)
        right = unit(right) if right.any() else np.array([1.0, 0.0, 0.0])
        return cls(
            name,
            eye,
            np.array([right, np.cross(right, unit(direction)), -unit(direction)]),
            field_of_view,
            aspect,
        )

    @property
    def size(self) -> Size:
        """(width, height) of its picture in pixels."""
        return working_size(self.aspect)

    def directions(self) -> Floats:
        """(height, width, 3) through the middle of each pixel, each one metre deep."""
        across, down = (
            np.arange(0.5, count)[:, None] - at
            for count, at in zip(self.size, self._centre, strict=True)
        )
        right, up, backward = self.axes
        return (across / self._focal * right - backward)[None] - (down / self._focal * up)[:, None]

    def pixels(self, points: Floats) -> Floats:
        """(k, 2) where (k, 3) points in front of the eye fall, from the top left."""
        right, up, backward = self.axes @ (points - self.eye).T
        depth = np.maximum(-backward, 1e-9)[:, None]
        return np.column_stack([right, -up]) * self._focal / depth + self._centre

    def frames(self, points: Floats) -> np.ndarray:
        """Whether each of (k, 3) points is in the picture, hidden or not."""
        backward, pixels = (points - self.eye) @ self.axes[2], self.pixels(points)
        return (
            (-backward >= self.near)
            & (-backward <= self.far)
            & ((pixels >= 0) & (pixels <= self.size)).all(axis=1)
        )

    @property
    def _focal(self) -> float:
        return self.size[0] / 2 / math.tan(math.radians(self.field_of_view / 2))

    @property
    def _centre(self) -> tuple[float, float]:
        width, height = self.size
        return width * (0.5 - self.shift[0]), height / 2 + width * self.shift[1]
