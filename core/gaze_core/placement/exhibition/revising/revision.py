"""The works of a list that hang and that wait, and the steps that find the latter a place."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Sequence
from copy import copy
from dataclasses import replace
from itertools import groupby, islice, product

import numpy as np

from ....brief.venues import Size
from ....mounts.sites import SAME_SIZE_M, Sites
from ....progress import Progress, Work
from ...existing import still_sound
from ...hang import Hang, Label
from ...rules.relaxation import RELAXATIONS, STRICTEST, Defaults
from ...spots import sound_at
from ...task import Task
from ..artwork import Artwork
from ..exhibition import DOUBLED, ROUND_A_CORNER_M, Shown
from ..gaps import Gaps
from ..groupings import TALLEST_STACK_M, can_stack, gathered
from ..order import broken_order, rising
from ..recognition import Showing, labelled, recognized
from ..trials import trial, trial_sizes
from .line import wall_at
from .promoting import ways_to_vistas
from .refitting import MOST_SHIFTED, Refit, covers
from .stacks import lone, stacked

MANY_WAITING = 20  # then the walls are short, and what counts is to hang the most
MOST_FAILURES = 2  # narrow works that find no room on any wall, before the wider ones are given up
VISTAS_TRIED = 6  # for a work that gets priority: about as many as two rooms have
PARTNERS_TRIED = 12  # for a double hang; those farther off in the list would break its order


class Revision:
    """Works go by their numbers in the list, once each series is gathered where it starts."""

    def __init__(
        self,
        task: Task,
        group: int,
        works: Sequence[Artwork],
        held: Hang,
        earlier: Sequence[Showing],
        sound: Hang,
    ) -> None:
        displaced = _displaced([work for _, work in earlier if work is not None])
        sequence = gathered(works, range(len(works)), small_too=False)
        turn, works = {work: at for at, work in enumerate(sequence)}, [works[n] for n in sequence]
        earlier = [(panel, None if work is None else turn[work]) for panel, work in earlier]
        displaced = {turn[work] for work in displaced}
        self._task, self._group, self._works = task, group, works
        self._sections: dict[str, set[int]] = defaultdict(set)
        for number, listed in enumerate(works):
            self._sections[listed.section].add(number)
        self._held, rows = recognized(held, group, works)
        self._pinned = {work: held.sites.take(np.array([row])) for work, row in rows.items()}
        free = [(panel, work) for panel, work in earlier if panel.state == "free"]
        self._ids = {work: panel.name for panel, work in free if work is not None}
        sites = {label.id: sound.sites.take(np.array([n])) for n, label in enumerate(sound.labels)}
        self.free: dict[int, Sites] = {}
        self._vacant: list[tuple[Sites, int | None]] = []
        self._resized: list[int] = []
        for panel, work in free:
            if (site := sites.get(panel.name)) is None:
                continue
            if work is None or work in displaced:
                self._vacant.append((site, work))
            elif np.abs(site.size - works[work].size).max() > SAME_SIZE_M / 2:
                self._vacant.append((site, work))
                self._resized.append(work)
            else:
                self.free[work] = replace(site, size=np.array([works[work].size]))
        # A panel that does not say whether it had priority is taken to have had it.
        had_priority = {work for panel, work in free if panel.priority != 0}
        self._promoted = [
            n for n, own in enumerate(works) if own.priority and n not in had_priority
        ]
        self.intact = len(self.free) == len(free)
        # Two works that trade places are one edit.
        edits = len(self.waiting) - len(displaced) // 2 + len(self.free.keys() & self._promoted)
        self._spare = MOST_SHIFTED * max(edits, 1)

    @classmethod
    def of(
        cls,
        task: Task,
        group: int,
        works: Sequence[Artwork],
        held: Hang,
        earlier: Sequence[Showing],
    ) -> Work["Revision"]:
        """With those of the earlier panels that the level and the pins still leave their places."""
        free = [panel for panel, _ in earlier if panel.state == "free"]
        sound = yield from still_sound(task, held, free, any_height=True)
        closest = Defaults(Gaps.of(task.constraints, group).above)
        sound = sound.take(task.constraints.relaxed(closest).clear_of(held, group, sound.sites))
        return cls(task, group, works, held, earlier, sound)

    @property
    def hung(self) -> dict[int, Sites]:
        """The site of each work that hangs."""
        return self.free | self._pinned

    @property
    def waiting(self) -> list[int]:
        """The works that do not."""
        return sorted(set(range(len(self._works))) - set(self.hung))

    def hangs_less_than(self, other: Shown) -> bool:
        """Priority works count first, as they are the last to be left out."""

        def worth(numbers: Collection[int]) -> tuple[int, int]:
            return sum(bool(self._works[work].priority) for work in numbers), len(numbers)

        return worth(self.hung) < worth(recognized(other.hang, self._group, self._works)[1])

    def gather_series(self) -> None:
        """A work that hangs apart from most of its series comes down, to join them."""
        if not any(work.series for work in self._works):
            return
        refit, parts = self._refit(STRICTEST), defaultdict(list)
        for wall in (
            list(own) for _, own in groupby(refit.in_order(), lambda n: wall_at(refit.place[n]))
        ):
            for row in self._by_series(wall):
                if (own := self._works[row[0]]).series:
                    parts[own.section, own.series].append(row)
        for rows in parts.values():
            rows.sort(key=lambda row: (any(work in self._pinned for work in row), len(row)))
            for work in (work for row in rows[:-1] for work in row if work in self.free):
                self._vacant.append((self.free.pop(work), work))
                self._spare += 1

    def topped_up(self, dealt: Shown) -> Work[Shown]:
        """A first hang, with as many of the works that it left out as a revision finds room for."""
        rows = recognized(dealt.hang, self._group, self._works)[1]
        for work in rows.keys() - self._pinned.keys():
            self.free[work] = dealt.hang.sites.take(np.array([rows[work]]))
        self._spare = MOST_SHIFTED * len(self._works)  # no place is yet to be kept
        yield from self.hang_the_rest(crowded=True)
        return (
            replace(self.shown(dealt), costs=dealt.costs) if len(self.hung) > len(rows) else dealt
        )

    def hang_the_rest(self, crowded: bool = False) -> Work[None]:
        """As in a first hang, gaps close before the order breaks, and stacking comes last.

        On `crowded` walls the narrowest works go first, to hang the most.
        """
        self._spare -= len(self._lone())
        crowded |= len(self.waiting) > MANY_WAITING
        steps = self._steps() if self.waiting else []
        for in_turn, defaults in product((True, False), steps):
            if not self.waiting:
                break
            refit = self._refit(defaults)
            for work in self._resized:
                if work not in refit.hung:
                    refit.in_its_place(work)
            for block in self._blocks(refit, crowded):
                if crowded and refit.failures >= MOST_FAILURES:
                    break
                yield Progress("Hanging the works", len(refit.hung) / len(self._works))
                series = self._by_series(block)
                if len(series) > 1 and self._in_turn(refit, block, 0):
                    continue
                for row in series:
                    yield from self._hang(refit, row, in_turn)
            self._adopt(refit)
        if self._task.constraints.groups[self._group].rows != "one":
            too_large: list[Size] = []
            for work in self._smallest_first() if crowded else self.waiting:
                own = self._works[work]
                if can_stack(own) and not any(covers(own.size, size) for size in too_large):
                    yield from self._stack(work, steps[-1])
                    too_large += [own.size] * (work not in self.free)
        self.free |= self._lone()

    def promote(self) -> Work[None]:
        """Bring each work that has been given priority to the best vista that a few moves clear."""
        task = replace(self._task, constraints=self._task.constraints.relaxed(STRICTEST))
        for work in sorted(self._promoted, key=lambda n: -self._works[n].priority):
            if work not in self.free or self._works[work].series or work in stacked(self.hung):
                continue
            ways = ways_to_vistas(task, self._group, self._works, self._held, self.free, work)
            affordable = (way for way in ways if len(way[1]) <= min(self._spare, MOST_SHIFTED))
            for site, in_the_way in islice(affordable, VISTAS_TRIED):
                tried = self._with_fixed(work, site, in_the_way)
                yield from tried.hang_the_rest()
                if not tried.waiting and tried._faults() <= self._faults():
                    self.free, self._spare = tried.free | {work: site}, tried._spare
                    break

    def _with_fixed(self, work: int, site: Sites, in_the_way: list[int]) -> "Revision":
        """A copy in which a work is held at a site, and those in its way wait for other places."""
        tried, down = copy(self), [work, *in_the_way]
        tried.free = {n: own for n, own in self.free.items() if n not in down}
        tried._pinned = self._pinned | {work: site}
        tried._vacant = [*self._vacant, *((self.free[n], n) for n in down)]
        tried._spare -= len(in_the_way)
        return tried

    def _faults(self) -> set[str | int]:
        """What breaks the order, and the works that hang in two rows."""
        hung = self.hung
        labels = tuple(labelled(Label(self._group), self._works[work]) for work in hung)
        hang = Hang(Sites.join(list(hung.values())), labels)
        return {*broken_order(self._task, hang, self._group, self._works), *stacked(hung)}

    def shown(self, anew: Shown | None) -> Shown:
        """`anew` says why works do not hang."""
        reasons = dict(anew.unhung) if anew else {}
        is_auto = self._task.constraints.groups[self._group].rows == "auto"
        unhung = (self._works[work] for work in self.waiting)
        return Shown(
            self._held + self._as_hang(sorted(self.free)),
            tuple((work.title, reasons.get(work.title, _full(work))) for work in unhung),
            (DOUBLED,) * (is_auto and bool(stacked(self.hung))),
        )

    def with_ids(self, shown: Shown) -> Shown:
        """A work keeps its id wherever it hangs."""
        labels = list(shown.hang.labels)
        for work, row in recognized(shown.hang, self._group, self._works)[1].items():
            labels[row] = replace(labels[row], id=labels[row].id or self._ids.get(work, ""))
        return replace(shown, hang=shown.hang.labelled(labels))

    def _hang(self, refit: Refit, row: list[int], in_turn: bool) -> Work[None]:
        """A work with no set order first tries all of its section, and need not be `in_turn`."""
        own = self._works[row[0]]
        mates = [n for n in refit.hung if refit.tied(row[0], n)] if own.series else []
        if self._in_turn(refit, row, 0):
            return
        line, at = _spine(refit, row)
        place = refit.place[line[max(at - 1, 0)]] if line else 0.0
        section = self._sections[own.section]
        if own.order is None and not mates and (yield from refit.near(row, place, 0, section)):
            return
        if self._in_turn(refit, row, self._left(refit)):
            return
        if in_turn and own.order is not None:
            return
        if not mates:
            yield from refit.near(row, place, self._left(refit))
            return
        # A series that has grown out of its wall goes elsewhere as a whole.
        if len(mates) <= self._left(refit) and not self._pinned.keys() & set(mates):
            yield from refit.near(sorted(row + mates), place, self._left(refit) - len(mates))

    def _in_turn(self, refit: Refit, block: list[int], most: int) -> bool:
        return refit.in_turn(block, *_spine(refit, block), most)

    def _left(self, refit: Refit) -> int:
        return int(np.clip(self._spare - len(refit.shifted), 0, MOST_SHIFTED))

    def _blocks(self, refit: Refit, crowded: bool) -> list[list[int]]:
        """The runs of the list that wait. The widest work has the least choice, so it is first."""
        if crowded:
            rows = self._by_series([n for n in range(len(self._works)) if n not in refit.hung])
            turn = {work: at for at, work in enumerate(self._smallest_first())}
            return sorted(rows, key=lambda row: turn[row[0]])
        runs = groupby(range(len(self._works)), lambda work: work in refit.hung)
        blocks = [list(run) for hangs, run in runs if not hangs]
        return sorted(blocks, key=lambda block: -max(self._works[n].size[0] for n in block))

    def _smallest_first(self) -> list[int]:
        """The works that wait, by priority and then by width."""
        return sorted(self.waiting, key=lambda n: (-self._works[n].priority, self._works[n].size))

    def _by_series(self, block: list[int]) -> list[list[int]]:
        def key(work: int) -> object:
            own = self._works[work]
            return (own.section, own.series) if own.series else work

        return [list(row) for _, row in groupby(block, key)]

    def _refit(
        self, defaults: Defaults, works: Sequence[Artwork] = (), without: int | None = None
    ) -> Refit:
        """With `works` in place of the list's, and the work `without` taken off its wall."""
        group, constraints = self._group, self._task.constraints.relaxed(defaults)
        gaps, hung = Gaps.of(constraints, group), self.hung
        if not any(site.is_free[0] for site in hung.values()):
            constraints = constraints.relaxed(
                replace(defaults, gap=min(defaults.gap, ROUND_A_CORNER_M))
            )
        task = replace(self._task, constraints=constraints)
        request = trial(task, group, trial_sizes(self._works)[0])
        are_works = [label.group == group and bool(label.title) for label in self._held.labels]
        others = self._held.take(~np.array(are_works, bool))
        vacant = self._vacant if without is None else [(hung.pop(without), without)]
        fixed = self._pinned.keys() | stacked(self.hung)
        return Refit(task, group, request, gaps, works or self._works, others, hung, fixed, vacant)

    def _adopt(self, refit: Refit) -> None:
        self.free = {n: site for n, site in refit.hung.items() if n not in self._pinned}
        self._spare -= len(refit.shifted)

    def _steps(self) -> list[Defaults]:
        """From the widest gap that the show keeps, down to the narrowest that the rules allow."""
        steps = {}
        for each in RELAXATIONS:
            gap = Gaps.of(self._task.constraints.relaxed(each), self._group).usual
            steps[gap, each.quiet_walls] = Defaults(gap, quiet_walls=each.quiet_walls)
        tightest = self._refit(STRICTEST).tightest() + SAME_SIZE_M
        *wider, last = steps.values()
        return [*(each for each in wider if each.gap <= tightest), last]

    def _stack(self, work: int, defaults: Defaults) -> Work[None]:
        """Hang a work above or below the nearest in the list that has the height to spare."""
        own, above = self._works[work], Gaps.of(self._task.constraints, self._group).above
        listed, highest = self._works, TALLEST_STACK_M - above - own.size[1]
        single = self.free.keys() - stacked(self.hung) if self._spare > 0 else ()
        low = (n for n in single if can_stack(listed[n]) and listed[n].size[1] <= highest + 1e-6)
        for other in sorted(low, key=lambda other: (abs(other - work), other))[:PARTNERS_TRIED]:
            mate = listed[other]
            size = max(own.size[0], mate.size[0]), own.size[1] + above + mate.size[1]
            yield Progress("Making room")
            column = [*listed[:other], replace(mate, size=size), *listed[other + 1 :]]
            refit = self._refit(defaults, column, other)
            if refit.in_its_place(other) or self._in_turn(refit, [other], self._left(refit) - 1):
                both = refit.hung[other].take(np.zeros(2, int))
                sizes = np.array([listed[number].size for number in sorted((work, other))])
                z = both.center[:, 2] + (size[1] - sizes[:, 1]) / 2 * (1, -1)
                sites, sound = sound_at(self._task, self._group, both, both.along, sizes, z)
                if sound.all():
                    self._adopt(refit)
                    self._spare -= 1
                    for row, number in enumerate(sorted((work, other))):
                        self.free[number] = sites.take(np.array([row]))
                    return

    def _lone(self) -> dict[int, Sites]:
        return lone(self._task, self._group, self._held, self.free, self._pinned)

    def _as_hang(self, numbers: list[int]) -> Hang:
        labels = (Label(self._group, id=self._ids.get(work, "")) for work in numbers)
        return Hang(
            Sites.join([self.free[work] for work in numbers]),
            tuple(
                labelled(label, self._works[n]) for label, n in zip(labels, numbers, strict=True)
            ),
        )


def _spine(refit: Refit, block: list[int]) -> tuple[list[int], int]:
    """The most works that hang in the order of the list, and where a block belongs among them."""
    line = refit.spine()
    return line, bisect_left(line, block[0])


def _displaced(numbers: list[int]) -> set[int]:
    """Of works in their last order, those whose place in the list was changed."""
    fewest = set(numbers) - set(rising(numbers))
    # Of two neighbours that trade places, either could be said to have stayed. Neither did.
    shifted = {was for was, now in zip(numbers, sorted(numbers), strict=True) if was != now}
    return shifted if len(shifted) <= 2 * len(fewest) else fewest


def _full(work: Artwork) -> str:
    size = f"{work.size[0]:g} m wide and {work.size[1]:g} m high"
    return f"It is {size}, and every wall large enough for it is full."
