"""Fit more works in among those that hang, and shift as few of those as will make room."""

from collections.abc import Collection, Sequence
from itertools import pairwise

import numpy as np

from ....brief.venues import Size
from ....mounts.sites import Sites
from ....progress import Progress, Work
from ...hang import Hang
from ...task import Request, Task
from ..artwork import Artwork
from ..gaps import Gaps
from ..order import rising
from .line import Line
from .openings import Openings
from .row_fitting import SLACK_M, RowFitter

MOST_SHIFTED = 3  # for one edit: more would not read as the same hang


class Refit:
    """Works go by their number in `works`. Those in `hung` hang, and the `pinned` never shift.

    `held` are all panels that do not move. `vacant` are sites that works have left, each with the
    work that left it, if that is still listed.
    """

    def __init__(
        self,
        task: Task,
        group: int,
        request: Request,
        gaps: Gaps,
        works: Sequence[Artwork],
        held: Hang,
        hung: dict[int, Sites],
        pinned: Collection[int] = (),
        vacant: Sequence[tuple[Sites, int | None]] = (),
    ) -> None:
        self._gaps, self._works, self._pinned = gaps, works, pinned
        self._line, self._hung_before = Line.of(task, group, request), set(hung)
        self._first = {work: site for site, work in vacant if work is not None} | hung
        openings = Openings(task, group, self._line, gaps, held, [site for site, _ in vacant])
        self._rows = RowFitter(task, group, self._line, gaps, works, hung, openings)
        self.hung, self.place, self.tied = self._rows.hung, self._rows.place, self._rows.tied
        # Sizes that found no room with so many shifts. The walls only fill, so no larger will.
        self._no_room: list[tuple[Size, int]] = []
        self._in_order: list[int] = []  # as last worked out; empty once a work has moved
        self._spine: list[int] = []
        self._in_series = [n for n, work in enumerate(works) if work.series]

    @property
    def shifted(self) -> set[int]:
        """The works that hung at the start, and have had to make room."""
        return self._hung_before - self._rows.unshifted

    @property
    def failures(self) -> int:
        """How many works have found no room on any wall."""
        return len(self._no_room)

    def in_its_place(self, work: int) -> bool:
        """Hang a work where it hung, if it still fits there."""
        if work not in self._first:
            return False
        (place,) = self._line.places(self._first[work])
        return self._fitted([work], place - SLACK_M * 10, place + SLACK_M * 10, (None, None))

    def in_turn(self, block: list[int], line: list[int], at: int, most: int) -> bool:
        """Hang a row of works before `line[at]`, shifting at most `most` of their neighbours.

        `line` holds works that hang, in the order of the route.
        """
        fixed = self._tied_aside(block, line)
        return any(self._slipped(block, line, at, count, fixed) for count in range(most + 1))

    def in_order(self) -> list[int]:
        """The works that hang, as the route meets them."""
        if not self._in_order:
            self._in_order = sorted(self.hung, key=lambda work: (round(self.place[work], 2), work))
        return self._in_order

    def spine(self) -> list[int]:
        """The most works that hang in the order of the list."""
        self._spine = self._spine or rising(self.in_order())
        return self._spine

    def tightest(self) -> float:
        """The least bare wall between two works that keep the usual gap."""
        bare = (
            self.place[other]
            - self.place[one]
            - (self._works[one].size[0] + self._works[other].size[0]) / 2
            for one, other in pairwise(self.in_order())
            if self._rows.gap(one, other) == self._gaps.usual
        )
        return min((each for each in bare if each > 0), default=np.inf)

    def near(
        self, block: list[int], place: float, most: int, within: Collection[int] | None = None
    ) -> Work[bool]:
        """Hang or move a row of works as near to a place as there is room, or room can be made.

        With `within`, it hangs next to a work of those numbers.
        """
        size = self._works[block[0]].size
        hopeless = (most <= tried and covers(size, other) for other, tried in self._no_room)
        if any(hopeless) and not self.hung.keys() & set(block):
            return False
        line = [work for work in self.in_order() if work not in block]
        places = np.array([self.place[work] for work in line])
        gaps = np.argsort(
            np.abs(np.arange(len(line) + 1) - places.searchsorted(place)), kind="stable"
        )
        fixed = self._tied_aside(block, line)
        for count in range(most + 1):
            for at in gaps.tolist():
                beside = line[max(at - 1, 0) : at + 1]
                if len(beside) == 2 and self.tied(*beside):
                    continue
                if within is not None and not any(work in within for work in beside):
                    continue
                if self._slipped(block, line, at, count, fixed):
                    return True
                yield Progress("Making room", count / (most + 1))
        if within is None and len(block) == 1 and not self._works[block[0]].priority:
            self._no_room.append((size, most))
        return False

    def _fitted(
        self, row: list[int], low: float, high: float, bounds: tuple[int | None, int | None]
    ) -> bool:
        if fitted := self._rows.fitted(row, low, high, bounds):
            self._in_order, self._spine = [], []
        return fitted

    def _tied_aside(self, block: list[int], line: list[int]) -> set[int]:
        """The works of `line` that cannot shift, as some of their series hangs outside it."""
        aside = {n for n in self._in_series if n in self.hung}.difference(line, block)
        return {work for work in self._in_series for other in aside if self.tied(work, other)}

    def _slipped(
        self, block: list[int], line: list[int], at: int, count: int, fixed: set[int]
    ) -> bool:
        """With `count` neighbours loose. Those that this revision has put up are loose anyway."""
        is_series = len(block) > 1 and self.tied(block[0], block[-1])
        ways = [block, block[::-1]] if is_series else [block]
        most = count + MOST_SHIFTED
        for before in sorted(range(count + 1), key=lambda n: abs(2 * n - count)):
            left = self._loose(line[max(at - most, 0) : at][::-1], before, fixed)
            right = self._loose(line[at : at + most], count - before, fixed)
            if left is None or right is None:
                continue
            for first, last in dict.fromkeys([(left[0], right[0]), (left[1], right[1])]):
                start, end = at - first, at + last
                bounds = line[start - 1] if start else None, line[end] if end < len(line) else None
                low = -np.inf if bounds[0] is None else self.place[bounds[0]]
                high = np.inf if bounds[1] is None else self.place[bounds[1]]
                rows = ([*line[start:at], *way, *line[at:end]] for way in ways)
                if any(self._fitted(row, low, high, bounds) for row in rows):
                    return True
        return False

    def _loose(self, outward: list[int], count: int, fixed: set[int]) -> tuple[int, int] | None:
        """The fewest and the most of these works that hold `count` which have not shifted yet."""
        lengths, spent = [0] * (not count), 0
        for number, work in enumerate(outward[: count + MOST_SHIFTED], 1):
            spent += work in self._rows.unshifted
            if work in self._pinned or work in fixed or spent > count:
                break
            lengths += [number] * (spent == count)
        return (lengths[0], lengths[-1]) if lengths else None


def covers(size: Size, other: Size) -> bool:
    """Whether a size is at least as wide and as high as another."""
    return size[0] >= other[0] and size[1] >= other[1]
