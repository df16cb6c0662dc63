"""A picture's Laplacian pyramid (Bastos, eq. 1 to 3), its patches, and foveal weights (eq. 4)."""

import math
from typing import Any, NamedTuple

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


class Box(NamedTuple):
    """Rows and columns of one level. `bottom` and `right` are just outside it."""

    top: int
    bottom: int
    left: int
    right: int

    @classmethod
    def about(cls, x: float, y: float, radius: float) -> "Box":
        """The pixels within `radius` of column x and row y, along both axes."""
        return cls(*[math.ceil(edge) for edge in (y - radius, y + radius, x - radius, x + radius)])

    @property
    def empty(self) -> bool:
        """Whether it holds no pixel."""
        return self.bottom <= self.top or self.right <= self.left

    def overlap(self, other: "Box") -> "Box":
        """The part that lies in both, which may be empty."""
        return Box(
            max(self[0], other[0]),
            min(self[1], other[1]),
            max(self[2], other[2]),
            min(self[3], other[3]),
        )

    def coarser(self) -> "Box":
        """What expanding to this box reads of the next level."""
        top, bottom, left, right = self
        return Box(top // 2 - 1, (bottom + 1) // 2 + 1, left // 2 - 1, (right + 1) // 2 + 1)


def around(boxes: list[Box]) -> Box:
    """The smallest box that holds all of these."""
    tops, bottoms, lefts, rights = zip(*boxes, strict=True)
    return Box(min(tops), max(bottoms), min(lefts), max(rights))


class Patch(NamedTuple):
    """Pixels of one pyramid level with their box, so that a window is rebuilt as the whole is."""

    box: Box
    pixels: Pixels

    @classmethod
    def whole(cls, pixels: Pixels) -> "Patch":
        """All of a level."""
        return cls(Box(0, pixels.shape[0], 0, pixels.shape[1]), pixels)

    def cut(self, box: Box) -> Pixels:
        """A view of the pixels of a box inside this patch."""
        top, _, left, _ = self.box
        return self.pixels[box.top - top : box.bottom - top, box.left - left : box.right - left]

    def part(self, box: Box) -> "Patch":
        """What it has of `box`, as a view."""
        box = box.overlap(self.box)
        return Patch(box, self.cut(box))

    def expanded(self, box: Box) -> "Patch":
        """A box of the next finer level.

        The rim, where the expansion lacks its neighbours, is cut away.
        """
        (top, bottom, left, right), pixels = self.part(box.coarser())
        return Patch(
            box, Patch(Box(2 * top, 2 * bottom, 2 * left, 2 * right), expand(pixels)).cut(box)
        )
