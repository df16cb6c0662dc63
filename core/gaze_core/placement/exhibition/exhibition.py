"""Hang a curator's list: the annealer shares it out among the walls, and it is dealt along the route."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np
from scipy.sparse.csgraph import dijkstra

from ...arrays import Bools, Ints
from ...mounts.sites import Sites
from ...progress import Progress, Work
from ...visitors.standing_back import room_needed
from ..hang import Hang, Label
from ..rules.relaxation import RELAXATIONS, Defaults
from ..search.annealer import Costs
from ..solver import allowed_sites, solve
from ..task import Task
from .artwork import Artwork
from .dealing import Dealer, Rows
from .exchanges import Exchanges
from .gaps import Gaps
from .groupings import MOST_IN_CLUSTER, Grouping, gathered, groupings_of
from .recognition import labelled, recognized
from .route import Route
from .trials import trial, trial_sizes
from .walls import Walls

MOST_DEALS = 12  # each one rules out the walls where a work of the last did not fit
ROUND_A_CORNER_M = 0.3  # the corner itself parts two works, so they need less than the usual gap
STACKS_PER_MISSING = 1.5, 4.0, math.inf  # more of them at each try, for each work still left out
DOUBLED = (
    "Some works hang one above another, as the walls cannot take them all in one row: "
    'set rows = "one" to leave works unhung instead.'
)


@dataclass(frozen=True, eq=False)
class Shown:
    """A hang with one exhibition in it, and what could not be done."""

    hang: Hang
    unhung: tuple[tuple[str, str], ...] = ()
    warnings: tuple[str, ...] = ()
    costs: Costs = ()


@dataclass(frozen=True, eq=False)
class _Attempt:
    shown: Shown
    broken: int  # how many groupings hang out of turn
    crowded_out: int  # how many works are unhung only because the walls are full
    hopeful: bool  # whether easier defaults might do better

    @property
    def faults(self) -> tuple[int, int]:
        return len(self.shown.unhung), self.broken


def exhibit(task: Task, group: int, works: Sequence[Artwork], held: Hang) -> Work[Shown]:
    """`held` with a first hang of a group's works."""
    return _Exhibition(task, group, works, held).hang()


class _Exhibition:
    def __init__(self, task: Task, group: int, works: Sequence[Artwork], held: Hang) -> None:
        self._task, self._group, self._works = task, group, works
        self._held, self._hung = recognized(held, group, works)
        self._asked = task.constraints.groups[group]
        waiting = [work for work in range(len(works)) if work not in self._hung]
        # A folder's pictures hang in the order of their names.
        self._waiting = gathered(works, waiting, small_too=bool(self._asked.works))

    @cached_property
    def _route(self) -> Route:
        return Route.of(self._task, self._group, self._works)

    def hang(self) -> Work[Shown]:
        """Gaps close before the order breaks, and works are stacked before any is left out."""
        if not self._waiting:
            return Shown(self._held)
        attempts = []
        stacks = len(self._waiting) * (self._asked.rows == "two")
        chosen, costs = yield from self._searched(stacks)
        for defaults in self._steps():
            attempts.append((yield from self._attempt(defaults, chosen, stacks)))
            if not attempts[-1].hopeful:
                break
        best = min(attempts, key=lambda each: each.faults)
        for share in STACKS_PER_MISSING if self._asked.rows == "auto" else ():
            if not best.crowded_out or stacks >= len(self._waiting) / 2:
                break
            stacks += math.ceil(min(share * best.crowded_out, len(self._waiting)))
            best = _fuller(best, (yield from self._attempt(defaults, chosen, stacks)))
        if best.crowded_out:
            best = _fuller(best, (yield from self._attempt(defaults, chosen, stacks, True)))
        return replace(best.shown, costs=costs)

    def _steps(self) -> list[Defaults]:
        """Those that make a difference. Labels limit how close works get, unless they stand free."""
        free, steps = self._task.candidates.sites.is_free.any(), []
        for constraints in map(self._task.constraints.relaxed, RELAXATIONS):
            gap = constraints.gap if free else Gaps.of(constraints, self._group).usual
            steps.append(Defaults(gap, quiet_walls=constraints.defaults.quiet_walls))
        # Packed rows come closer round a corner than a wide gap of the designer's allows.
        if (self._task.constraints.rules.min_gap or 0) <= ROUND_A_CORNER_M:
            steps.append(replace(steps[-1], packed=True))
        return list(dict.fromkeys(steps))

    def _searched(self, stacks: int) -> Work[tuple[Sites, Costs]]:
        """Where the search would hang as many works of the usual size. Dealing evens the rows."""
        task, group = self._task, self._group
        task = replace(task, search=replace(task.search, regularity_weight=0.0))
        gaps = Gaps.of(task.constraints, group)
        count = len(groupings_of(self._works, self._waiting, gaps, MOST_IN_CLUSTER, stacks))
        smallest, usual = (
            {group: trial(task, group, size, count + len(self._hung))}
            for size in trial_sizes(self._works)
        )
        requests = usual if allowed_sites(task, usual, task.candidates).any() else smallest
        solution = yield from solve(task, requests, self._held, self._held.take(slice(0)))
        return solution.hang.sites, solution.costs

    def _attempt(
        self, defaults: Defaults, chosen: Sites, stacks: int, any_order: bool = False
    ) -> Work[_Attempt]:
        """The hang under one step of the defaults. Where walls are short, so are clusters.

        In `any_order`, works leave their turn and their section if that makes room for another.
        """
        works, group = self._works, self._group
        task = replace(self._task, constraints=self._task.constraints.relaxed(defaults))
        smallest = trial(task, group, trial_sizes(works)[0])
        walls = Walls.of(task, group, smallest, self._held, self._route)
        in_cluster = MOST_IN_CLUSTER // (1 + defaults.quiet_walls)
        wanted = groupings_of(works, self._waiting, walls.gaps, in_cluster, stacks, any_order)
        dealt, fits = _that_fit(wanted, walls)
        # Each work is also on offer by itself, in case its grouping finds no place.
        singles = [one for each in dealt if len(each.numbers) > 1 for one in each.singles()]
        groupings = dealt + singles
        fits = np.hstack([fits, walls.fits(singles)]) if singles else fits
        too_large = {each.numbers[0] for each in compress(groupings, ~fits.any(axis=0))}
        dealer, sequence = walls.dealer(groupings, fits, chosen), np.arange(len(dealt))
        between_walls = task.constraints
        if not walls.middle.is_free.any():
            # In a packed row, labels still keep their room at the right end of each wall.
            corner = walls.gaps.above if defaults.packed else min(defaults.gap, ROUND_A_CORNER_M)
            between_walls = between_walls.relaxed(Defaults(corner))
        for deals in range(MOST_DEALS):
            yield Progress("Hanging the works", deals / MOST_DEALS)
            sequence = sequence[dealer.fits[:, sequence].any(axis=0)]
            rows: Rows = [[] for _ in dealer.lengths]
            if len(sequence):
                rows = dealer.deal(sequence)
                if not deals and ((better := dealer.promoted(sequence, rows)) != sequence).any():
                    sequence, rows = better, dealer.deal(better)
            strays = self._slip_in(rows, groupings, dealer, walls)
            if defaults.packed or any_order:
                _exchange(rows, groupings, dealer, any_order)
            layout = walls.lay_out(rows, groupings, dealer)
            sound = layout.sound.copy()
            outlines = Hang(layout.outline.take(sound), (Label(group),) * int(sound.sum()))
            sound[sound] = between_walls.without_clashes(self._held, outlines)
            if sound.all():
                break
            dealer.fits[layout.wall[~sound], layout.grouping[~sound]] = False
        up = np.flatnonzero(sound[layout.within])
        up = up[np.argsort(layout.work[up])]
        labels = tuple(labelled(Label(group), works[number]) for number in layout.work[up])
        missing = sorted(set(self._waiting) - set(layout.work[up].tolist()))
        unhung = tuple((works[n].title, _why_not(task, works[n], n in too_large)) for n in missing)
        hanging = (groupings[number] for number in layout.grouping[sound])
        doubled = any(len(each.columns) < len(each.numbers) for each in hanging)
        warnings = (DOUBLED,) * (doubled and self._asked.rows == "auto")
        shown = Shown(self._held + Hang(layout.sites.take(up), labels), unhung, warnings)
        broken = sum(each.whole.order is not None or bool(each.whole.series) for each in strays)
        crowded_out = len(set(missing) - too_large)
        hopeful = bool(broken or crowded_out or (missing and not defaults.quiet_walls))
        return _Attempt(shown, broken, crowded_out, hopeful)

    def _slip_in(
        self, rows: Rows, groupings: Sequence[Grouping], dealer: Dealer, walls: Walls
    ) -> list[Grouping]:
        """Add to `rows` what the deal left out, wherever there is room. Gives what was added."""
        node = {work: self._held.sites.node[row] for work, row in self._hung.items()}
        for wall, row in enumerate(rows):
            node |= {work: walls.middle.node[wall] for n in row for work in groupings[n].numbers}
        left = [n for n, each in enumerate(groupings) if each.numbers[0] not in node]
        left.sort(key=lambda n: (-dealer.priorities[n], -len(groupings[n].numbers)))
        strays, used = (
            [],
            np.array([dealer.widths[row].sum() + dealer.gap * len(row) for row in rows]),
        )
        for number in left:
            each = groupings[number]
            roomy = dealer.fits[:, number] & (used + dealer.widths[number] <= dealer.lengths + 1e-6)
            if not (roomy.any() and node.keys().isdisjoint(each.numbers)):
                continue
            nearest = self._nearest_walls(each.numbers[0], walls, node)
            for wall in nearest[roomy[nearest]].tolist():
                if dealer.holds(wall, [*rows[wall], number]):
                    _insert(rows[wall], number, groupings)
                    used[wall] += dealer.widths[number] + dealer.gap
                    node |= dict.fromkeys(each.numbers, walls.middle.node[wall])
                    strays.append(each)
                    break
        return strays

    def _nearest_walls(self, work: int, walls: Walls, node: Mapping[int, int]) -> Ints:
        """On foot, from the nearest neighbour that hangs: in the work's section, or else any."""
        if not node:
            return np.arange(len(walls.ends))
        section = self._works[work].section
        neighbour = min(node, key=lambda n: (self._works[n].section != section, abs(n - work)))
        walk = dijkstra(self._task.constraints.survey.network.lengths, indices=node[neighbour])
        return np.argsort(walk[walls.middle.node], kind="stable")


def _fuller(one: _Attempt, other: _Attempt) -> _Attempt:
    return other if len(other.shown.unhung) < len(one.shown.unhung) else one


def _exchange(rows: Rows, groupings: Sequence[Grouping], dealer: Dealer, any_order: bool) -> None:
    """Add to `rows` what hangs once others change walls: the narrowest first, to hang the most."""
    loose = [not (each.section or each.priority) and each.order is None for each in dealer.works]
    exchanges = Exchanges(dealer, rows, np.array(loose) | any_order)
    before = exchanges.wall.copy()
    hung = {work for row in rows for number in row for work in groupings[number].numbers}
    for number in np.lexsort((dealer.widths, -dealer.members, -dealer.priorities)).tolist():
        if hung.isdisjoint(groupings[number].numbers) and exchanges.hang(number):
            hung.update(groupings[number].numbers)
    for number in np.flatnonzero(exchanges.wall != before).tolist():
        if before[number] >= 0:
            rows[before[number]].remove(number)
        _insert(rows[exchanges.wall[number]], number, groupings)


def _insert(row: list[int], number: int, groupings: Sequence[Grouping]) -> None:
    """At its turn in the list."""
    row.insert(sum(groupings[n].numbers[0] < groupings[number].numbers[0] for n in row), number)


def _that_fit(groupings: list[Grouping], walls: Walls) -> tuple[list[Grouping], Bools]:
    """The groupings, each halved until some wall takes it, and the walls that take each."""
    while True:
        fits = walls.fits(groupings)
        parts = [
            part
            for each, fit in zip(groupings, fits.any(axis=0), strict=True)
            for part in ([each] if fit or len(each.numbers) == 1 else each.halves())
        ]
        if len(parts) == len(groupings):
            return groupings, fits
        groupings = parts


def _why_not(task: Task, work: Artwork, too_large: bool) -> str:
    size, room = f"{work.size[0]:g} m wide and {work.size[1]:g} m high", ""
    if task.constraints.eye_m is not None:
        room = (
            f", with {room_needed(np.asarray(np.prod(work.size))):.1f} m before it to stand back,"
        )
    if too_large:
        return f"It is {size}, and no free wall that visitors see{room} is large enough."
    return f"It is {size}, and every wall large enough for it{room} is full."
