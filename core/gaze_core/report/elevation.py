"""Lay out the drawing of a wall, in pixels, so that no number covers another or is cut off."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats

WIDTH_PX, HEIGHT_PX = 500, 96  # the most that a wall takes; with its key plan it fits A4
LEAST_WIDTH_PX = 280  # for the names of its ends
EDGE_PX = 6
MOST_WORKS, LONGEST_M = 10, 22.0  # of one drawing, whose numbers and works must stay legible
BARE_M = 3.0  # what is drawn beside the works where a longer wall is broken off
LOW_ROOM_M, HEADROOM_M = 2.4, 0.15
DIGIT_PX, NUMBER_GAP_PX = 7.7, 8  # in the widest of the usual fonts at 12 px


@dataclass(frozen=True)
class Elevation:
    """The part of a wall from `start` to `end`, in metres from its left end."""

    start: float
    end: float
    height: float

    @classmethod
    def around(cls, lefts: Floats, rights: Floats, top: float, length: float) -> "Elevation":
        """For works with these edges: the whole wall, unless that is too long to draw."""
        bare = length if length <= LONGEST_M else BARE_M
        start, end = max(lefts.min() - bare, 0), min(rights.max() + bare, length)
        return cls(float(start), float(end), max(LOW_ROOM_M, top + HEADROOM_M))

    def cropped(self, start: float, end: float) -> "Elevation":
        """The same, within these metres."""
        return Elevation(max(self.start, start), min(self.end, end), self.height)

    @cached_property
    def scale(self) -> float:
        """Pixels to a metre."""
        return min(WIDTH_PX / max(self.end - self.start, 0.1), HEIGHT_PX / self.height)

    def width(self, numbers: int) -> float:
        """Of the whole drawing, if it has so many numbers side by side."""
        drawn = (self.end - self.start) * self.scale
        return max(drawn, LEAST_WIDTH_PX, numbers * WIDTH_PX / MOST_WORKS) + 2 * EDGE_PX

    def x(self, metres: float, width: float) -> float:
        """Where a point of the wall is, in a drawing of this width."""
        return width / 2 + (metres - (self.start + self.end) / 2) * self.scale


def parts_of(centres: Floats, widths: Floats, first: int = 0) -> Iterator[slice]:
    """Works from left to right, as few enough to draw together. They part at the widest gaps."""
    lefts, rights = centres - widths / 2, centres + widths / 2
    count = len(centres)
    if count == 1 or (count <= MOST_WORKS and rights.max() - lefts.min() <= LONGEST_M):
        yield slice(first, first + count)
        return
    gaps = lefts[1:] - np.maximum.accumulate(rights)[:-1]
    before = np.arange(1, count)
    drawings = np.ceil(before / MOST_WORKS) + np.ceil((count - before) / MOST_WORKS)
    cut = 1 + int(np.lexsort((np.abs(before - count / 2), -gaps.round(), drawings, gaps < 0))[0])
    yield from parts_of(centres[:cut], widths[:cut], first)
    yield from parts_of(centres[cut:], widths[cut:], first + cut)


def spread(wanted: list[float], words: list[str], width: float) -> list[float]:
    """The middles of words in a line: in order, apart, within `width`, and near where wanted."""
    if not words:
        return []
    pitch = min(max(map(len, words)) * DIGIT_PX + NUMBER_GAP_PX, width / len(words))
    if len(words) == 1:
        return [min(max(wanted[0], pitch / 2), width - pitch / 2)]
    steps = pitch * np.arange(len(words))
    slack = wanted - steps
    level = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    return (level.clip(pitch / 2, width - pitch / 2 - steps[-1]) + steps).tolist()
