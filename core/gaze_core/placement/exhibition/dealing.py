"""Deal a sequence of works onto a sequence of walls, keeping both in order."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from ...arrays import Bools, Floats, Ints
from .artwork import Artwork

DUE_COST = 0.5  # for a wall with one work more or fewer than the search gave it
BARE_COST = 1.5  # more if that leaves it empty, or a vista would empty whole rooms
TIGHT_COST = 6.0  # for each work on a wall that is full, falling to nothing at ROOMY
ROOMY = 0.55  # the share of a wall that works can cover and still breathe
SHARED_WALL_COST, SPLIT_ROOM_COST = (
    6.0,
    1.5,
)  # for two sections on one wall; for a section that runs on next door
PRIORITY_REWARD = 4.0  # on the best-seen wall
VISTA_REWARD = 16.0  # on the axis of the best vista: worth moving half a dozen works to other walls
OFF_AXIS_M = 0.3  # a work this far beside a vista's axis is still framed by its doorway
PRIORITY_AIR_M = 0.6  # more bare wall on each side of a priority work
SKIP_COST, SKIP_ORDERED_COST = 12.0, 60.0  # no vista is worth breaking the order

Rows = list[list[int]]  # the works on each wall, in the order of the route


@dataclass(frozen=True, eq=False)
class Dealer:
    works: Sequence[Artwork]  # a grouping is dealt as one work
    members: Ints  # (works,) how many each stands for
    lengths: Floats  # (walls,) in the order of the route
    single: Bools  # (walls,) a designer's rectangle holds one work
    room: Ints
    quality: Floats  # (walls,) from 0 to 1
    due: Floats  # (walls,) the number of panels that the search put on each
    fits: Bools  # (walls, works)
    gap: float
    label: float  # bare wall to the right of a work, no more than `gap`
    spot: Floats  # (walls,) metres from where the route meets each to the axis of its vista
    vista: Floats  # (walls,) how strong that view is, from 0 to 1
    packed: bool = False  # whether a row may start at the very end of its wall

    @cached_property
    def widths(self) -> Floats:
        return np.array([work.size[0] for work in self.works])

    @cached_property
    def priorities(self) -> Floats:
        return np.array([work.priority for work in self.works], float)

    @property
    def end_room(self) -> float:
        """At each end of a row of several: for a label, and for the works round the corner.

        A packed row has only its last label's room, shared between its ends until it is laid out.
        """
        return self.label / 2 if self.packed else max(self.gap / 2, self.label)

    def anchor(self, wall: int, row: Sequence[int]) -> tuple[int, float] | None:
        """Which of a row hangs on the wall's vista, and how many metres along, if any can."""
        if not self.priorities[row].any():
            return None
        lead, spot, reach = self._anchors(wall, _Leads.of(self, np.array(row)))
        return (int(lead[0]), float(spot[0])) if len(row) <= reach[0] else None

    def holds(self, wall: int, row: Sequence[int]) -> bool:
        enough = self._needed(self.widths[row].sum(), len(row)) <= self.lengths[wall] + 1e-6
        return bool(
            enough and self.fits[wall, row].all() and not (self.single[wall] and len(row) > 1)
        )

    def deal(self, sequence: Ints) -> Rows:
        """The cheapest deal, by dynamic programming over (wall, works dealt). A work that would spoil it is skipped."""
        works = [self.works[number] for number in sequence]
        skip = np.where([work.order is None for work in works], SKIP_COST, SKIP_ORDERED_COST)
        dear = 1 + 3 * self.priorities[sequence] + [bool(work.series) for work in works]
        skips = _running(skip * dear * self.members[sequence])
        same_section = np.array([False, *(a.section == b.section for a, b in pairwise(works))])
        mid_section = np.append(same_section[: len(works)], False) * (
            len({work.section for work in works}) > 1
        )
        sums = (
            _running(self.widths[sequence]),
            _running(self.priorities[sequence]),
            _running(~same_section[1:]),
        )
        best, trail, leads = skips.copy(), [], _Leads.of(self, sequence)
        for wall in range(len(self.lengths)):
            if wall and self.room[wall] != self.room[wall - 1]:
                best = best + SPLIT_ROOM_COST * mid_section
            misfits = _running(~self.fits[wall, sequence])
            best, taken = self._onto(wall, best, leads, misfits, *sums)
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

    def promoted(self, sequence: Ints, rows: Rows) -> Ints:
        """The sequence with each priority work that has no set order moved to the best vista left.

        It stays in the rooms that `rows`, a deal of the sequence, gives to its section.
        """
        place = {work: float(at) for at, work in enumerate(sequence.tolist())}
        sections = np.array([work.section for work in self.works], object)
        dealt = [(wall, work) for wall, row in enumerate(rows) for work in row]
        on, hung = np.array(dealt, int).reshape(-1, 2).T
        worth = VISTA_REWARD * self.vista + PRIORITY_REWARD * self.quality
        worth[
            [w for w, n in dealt if self.works[n].priority and self.works[n].order is not None]
        ] = 0
        free = [n for n in place if self.works[n].priority and self.works[n].order is None]
        for work in sorted(free, key=lambda n: (-self.priorities[n], -self.widths[n])):
            own = np.flatnonzero(sections[hung] == sections[work])
            near = np.isin(self.room, self.room[on[own]]) | (len(own) == len(hung))
            half = self.widths[work] / 2 - OFF_AXIS_M
            on_axis = (half <= np.minimum(self.spot, self.lengths - self.spot)) | self.single
            open_worth = worth * (near & on_axis & self.fits[:, work])
            if not (len(own) and open_worth.any()):
                continue
            wall = open_worth.argmax()
            worth[wall] = 0
            before = on.searchsorted(wall) + len(rows[wall]) * self.spot[wall] / self.lengths[wall]
            after = int(np.clip(round(before), own[0], own[-1] + 1))
            at = np.flatnonzero(sequence == hung[min(after, own[-1])])[0]
            # Works that move to one place follow each other as their walls do.
            place[work] = at + (after > own[-1]) - 0.9 + 0.8 * wall / len(rows)
        section = {sections[work]: at for at, work in enumerate(sequence)}
        return np.array(sorted(place, key=lambda n: (section[sections[n]], place[n])), int)

    def _onto(
        self,
        wall: int,
        best: Floats,
        leads: "_Leads",
        misfits: Floats,
        widths: Floats,
        priorities: Floats,
        breaks: Floats,
    ) -> tuple[Floats, Ints]:
        """The least cost of having dealt each number of works after this wall, and how many of them are on it."""
        due = self.due[wall]
        after = best + DUE_COST * due**2 + BARE_COST * min(due, 1)
        taken = np.zeros(len(best), int)
        lead, _, reach = self._anchors(wall, leads)
        reward, starts = VISTA_REWARD * self.vista[wall] * leads.priority, np.arange(len(lead))
        for count in range(1, min(len(best), 2 if self.single[wall] else len(best))):
            width = widths[count:] - widths[:-count]
            possible = (self._needed(width, count) <= self.lengths[wall] + 1e-6) & (
                misfits[count:] == misfits[:-count]
            )
            if not possible.any():
                break
            priority = priorities[count:] - priorities[:-count]
            covered = np.minimum((width + 2 * PRIORITY_AIR_M * priority) / self.lengths[wall], 1)
            tight = np.maximum(covered - ROOMY, 0) / (1 - ROOMY) * (not self.single[wall])
            cost = best[:-count] + DUE_COST * (count - due) ** 2 + TIGHT_COST * count * tight**2
            cost += SHARED_WALL_COST * (breaks[count - 1 :] - breaks[: len(breaks) - count + 1])
            cost -= PRIORITY_REWARD * self.quality[wall] * priority
            cost -= (reward * (lead < starts + count) * (starts + count <= reach))[: len(cost)]
            better = np.flatnonzero(possible & (cost < after[count:]))
            after[count + better], taken[count + better] = cost[better], count
        return after, taken

    def _needed(self, width: Floats | float, count: int) -> Floats | float:
        return width + self.gap * (count - 1) + 2 * self.end_room * (count > 1)

    def _anchors(self, wall: int, leads: "_Leads") -> tuple[Ints, Floats, Ints]:
        """For a row from each work on: its lead, where that hangs, and how far the row may go.

        The last is 0 where the lead cannot hang on the vista's axis.
        """
        length, half = self.lengths[wall], leads.width / 2
        if self.single[wall]:
            return leads.number, np.full(len(half), length / 2), leads.number + 1
        least = np.minimum(half + self.label, length / 2)
        spot = np.minimum(np.maximum(self.spot[wall], least), length - least)
        before = leads.used[leads.number] - leads.used[:-1]
        reached = np.abs(spot - self.spot[wall]) <= OFF_AXIS_M
        reached &= (before == 0) | (before <= spot - half - self.end_room + 1e-6)
        after = np.maximum(length - spot - half - self.end_room, 0) + 1e-6
        last = leads.used.searchsorted(leads.used[leads.number + 1] + after, "right") - 1
        return leads.number, spot, last * reached


@dataclass(frozen=True, eq=False)
class _Leads:
    """For each work of a sequence, the first priority work from there on: the lead of its row."""

    number: Ints  # in the sequence; the last work where there is none
    width: Floats
    priority: Floats
    used: Floats  # (works + 1,) the wall that the works before each one take, with their gaps

    @classmethod
    def of(cls, dealer: Dealer, sequence: Ints) -> "_Leads":
        widths, priorities = dealer.widths[sequence], dealer.priorities[sequence]
        own = np.where(priorities > 0, np.arange(len(sequence)), len(sequence) - 1)
        number = np.minimum.accumulate(own[::-1])[::-1]
        return cls(number, widths[number], priorities[number], _running(widths + dealer.gap))


def _running(values: Sequence[float] | Floats | Bools) -> Floats:
    return np.append(0.0, np.cumsum(values))
