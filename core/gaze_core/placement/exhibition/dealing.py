"""Deal a sequence of works onto a sequence of walls, keeping both in order."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from ...arrays import Bools, Floats, Ints
from .artwork import Artwork

DUE_COST = 0.5  # for a wall with one work more or fewer than the search gave it
TIGHT_COST = 6.0  # for each work on a wall that is full, falling to nothing at ROOMY
ROOMY = 0.55  # the share of a wall that works can cover and still breathe
SHARED_WALL_COST, SPLIT_ROOM_COST = (
    6.0,
    1.5,
)  # for two sections on one wall; for a section that runs on next door
PRIORITY_REWARD = 4.0
SKIP_COST, SKIP_ORDERED_COST = 12.0, 60.0

Rows = list[list[int]]  # the works on each wall, in the order of the route


@dataclass(frozen=True, eq=False)
class Dealer:
    works: Sequence[Artwork]
    lengths: Floats  # (walls,) in the order of the route
    single: Bools  # (walls,) a designer's rectangle holds one work
    room: Ints
    quality: Floats  # (walls,) from 0 to 1
    due: Ints  # (walls,) the number of panels that the search put on each
    fits: Bools  # (walls, works)
    gap: float

    @cached_property
    def widths(self) -> Floats:
        return np.array([work.size[0] for work in self.works])

    def holds(self, wall: int, row: Sequence[int]) -> bool:
        enough = self._needed(self.widths[row].sum(), len(row)) <= self.lengths[wall] + 1e-6
        return bool(
            enough and self.fits[wall, row].all() and not (self.single[wall] and len(row) > 1)
        )

    def deal(self, sequence: Ints) -> Rows:
        """The cheapest deal, by dynamic programming over (wall, works dealt). A work that would spoil it is skipped."""
        works = [self.works[number] for number in sequence]
        skips = _running(
            [
                (SKIP_COST if w.order is None else SKIP_ORDERED_COST) * (1 + 3 * w.priority)
                for w in works
            ]
        )
        same_section = np.array([False, *(a.section == b.section for a, b in pairwise(works))])
        mid_section = np.append(same_section[: len(works)], False) * (
            len({work.section for work in works}) > 1
        )
        sums = (
            _running(self.widths[sequence]),
            _running([w.priority for w in works]),
            _running(~same_section[1:]),
        )
        best, trail = skips.copy(), []
        for wall in range(len(self.lengths)):
            if wall and self.room[wall] != self.room[wall - 1]:
                best = best + SPLIT_ROOM_COST * mid_section
            best, taken = self._onto(wall, best, _running(~self.fits[wall, sequence]), *sums)
            lowest = np.minimum.accumulate(best - skips)
            skipped_from = np.maximum.accumulate(
                np.where(best - skips <= lowest, np.arange(len(best)), 0)
            )
            best = lowest + skips
            trail.append((skipped_from, taken))
        rows, dealt = [], len(works)
        for skipped_from, taken in reversed(trail):
            end = skipped_from[dealt]
            dealt = end - taken[end]
            rows.append(sequence[dealt:end].tolist())
        return rows[::-1]

    def promote(self, rows: Rows) -> None:
        """Within a section, works that have no set order trade places until priority has the better walls."""
        wall_of = {work: wall for wall, row in enumerate(rows) for work in row}
        free = sorted(
            (work for work in wall_of if self.works[work].order is None),
            key=lambda w: -self.works[w].priority,
        )
        for work in (work for work in free if self.works[work].priority):
            own = self.works[work]
            lesser = (
                w
                for w in free
                if self.works[w].section == own.section and self.works[w].priority < own.priority
            )
            for other in sorted(lesser, key=lambda w: -self.quality[wall_of[w]]):
                here, there = wall_of[work], wall_of[other]
                if self.quality[there] <= self.quality[here]:
                    break
                traded = [
                    [{work: other, other: work}.get(w, w) for w in rows[wall]]
                    for wall in (here, there)
                ]
                if self.holds(here, traded[0]) and self.holds(there, traded[1]):
                    rows[here], rows[there] = traded
                    wall_of[work], wall_of[other] = there, here
                    break

    def _onto(
        self,
        wall: int,
        best: Floats,
        misfits: Floats,
        widths: Floats,
        priorities: Floats,
        breaks: Floats,
    ) -> tuple[Floats, Ints]:
        """The least cost of having dealt each number of works after this wall, and how many of them are on it."""
        due = self.due[wall]
        after, taken = best + DUE_COST * due**2, np.zeros(len(best), int)
        for count in range(1, min(len(best), 2 if self.single[wall] else len(best))):
            width = widths[count:] - widths[:-count]
            possible = (self._needed(width, count) <= self.lengths[wall] + 1e-6) & (
                misfits[count:] == misfits[:-count]
            )
            if not possible.any():
                break
            tight = (
                np.maximum(width / self.lengths[wall] - ROOMY, 0)
                / (1 - ROOMY)
                * (not self.single[wall])
            )
            cost = best[:-count] + DUE_COST * (count - due) ** 2 + TIGHT_COST * count * tight**2
            cost += SHARED_WALL_COST * (breaks[count - 1 :] - breaks[: len(breaks) - count + 1])
            cost -= (
                PRIORITY_REWARD * self.quality[wall] * (priorities[count:] - priorities[:-count])
            )
            better = np.flatnonzero(possible & (cost < after[count:]))
            after[count + better], taken[count + better] = cost[better], count
        return after, taken

    def _needed(self, width: Floats | float, count: int) -> Floats | float:
        """A row of several keeps most of a gap at its ends too, for the works round the corner."""
        return width + self.gap * (count - 1 + (count > 1))


def _running(values: Sequence[float] | Floats | Bools) -> Floats:
    return np.append(0.0, np.cumsum(values))
