"""Parts of pyramid levels that know where they lie, so that a window can be rebuilt exactly as the whole would be."""

import math
from typing import NamedTuple

from .pyramid import Pixels, expand


class Box(NamedTuple):
    """Rows and columns of one level. `bottom` and `right` are just outside it."""

    top: int
    bottom: int
    left: int
    right: int

    @classmethod
    def about(cls, x: float, y: float, radius: float) -> "Box":
        return cls(*[math.ceil(edge) for edge in (y - radius, y + radius, x - radius, x + radius)])

    @property
    def empty(self) -> bool:
        return self.bottom <= self.top or self.right <= self.left

    def overlap(self, other: "Box") -> "Box":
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
    tops, bottoms, lefts, rights = zip(*boxes, strict=True)
    return Box(min(tops), max(bottoms), min(lefts), max(rights))


class Patch(NamedTuple):
    box: Box
    pixels: Pixels

    @classmethod
    def whole(cls, pixels: Pixels) -> "Patch":
        return cls(Box(0, pixels.shape[0], 0, pixels.shape[1]), pixels)

    def cut(self, box: Box) -> Pixels:
        """A view of the pixels of a box inside this patch."""
        top, _, left, _ = self.box
        return self.pixels[box.top - top : box.bottom - top, box.left - left : box.right - left]

    def part(self, box: Box) -> "Patch":
        box = box.overlap(self.box)
        return Patch(box, self.cut(box))

    def expanded(self, box: Box) -> "Patch":
        """A box of the next finer level. The rim, where the expansion lacks its neighbours, is cut away."""
        (top, bottom, left, right), pixels = self.part(box.coarser())
        return Patch(
            box, Patch(Box(2 * top, 2 * bottom, 2 * left, 2 * right), expand(pixels)).cut(box)
        )
