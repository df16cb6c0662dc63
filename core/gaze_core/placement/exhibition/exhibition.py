"""Hang a curator's list: the annealer shares it out among the walls, and it is dealt along the route."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse.csgraph import dijkstra

from ...arrays import Ints
from ...brief.venues import Size
from ...mounts.sites import Sites
from ...progress import Progress, Work
from ..hang import Hang, Label
from ..rules.relaxation import RELAXATIONS
from ..search.annealer import Costs
from ..solver import allowed_sites, solve
from ..task import Request, Task
from .artwork import Artwork
from .dealing import Dealer, Rows
from .recognition import labelled, recognized
from .walls import Walls

MOST_DEALS = 12  # each one rules out the walls where a work of the last did not fit


@dataclass(frozen=True, eq=False)
class Shown:
    """A hang with one exhibition in it, and what could not be done."""

    hang: Hang
    unhung: tuple[tuple[str, str], ...] = ()
    warnings: tuple[str, ...] = ()
    costs: Costs = ()


def exhibit(
    task: Task, group: int, works: Sequence[Artwork], held: Hang, kept: Hang
) -> Work[Shown]:
    """`held` with a group's works. Those that are `kept` stay, unless more hang without them."""
    shown = yield from _Exhibition(task, group, works, held + kept).hang(deal=not len(kept))
    if len(kept) and shown.unhung:
        afresh = yield from _Exhibition(task, group, works, held).hang(deal=True)
        return min(shown, afresh, key=lambda each: len(each.unhung))
    return shown


def trial_sizes(works: Sequence[Artwork]) -> tuple[Size, Size]:
    """The size that finds all the walls that any work could use, and that of a usual work."""
    sizes = np.array([work.size for work in works])
    least, usual = np.floor(sizes.min(axis=0) * 100 + 1e-6) / 100, np.median(sizes, axis=0).round(2)
    return (float(least[0]), float(least[1])), (float(usual[0]), float(usual[1]))


class _Exhibition:
    def __init__(self, task: Task, group: int, works: Sequence[Artwork], held: Hang) -> None:
        self._task, self._group, self._works = task, group, works
        self._held, self._hung = recognized(held, group, works)
        self._waiting = [work for work in range(len(works)) if work not in self._hung]
        counted = replace(task.constraints.groups[group], count=len(works), sizes=(), formats=())
        mounts = task.furnishing.sizes_on(counted.mounts)
        self._smallest, self._usual = (
            Request(counted, dict.fromkeys(mounts, (size,))) for size in trial_sizes(works)
        )

    def hang(self, deal: bool) -> Work[Shown]:
        """Without `deal`, the works that wait are only slipped in near their neighbours."""
        if not self._waiting:
            return Shown(self._held)
        task, attempts = self._task, []
        chosen, costs = (yield from self._searched()) if deal else (None, ())
        relaxed = (task.constraints.relaxed(defaults) for defaults in RELAXATIONS)
        for constraints in {
            (each.gap, each.defaults.quiet_walls): each for each in relaxed
        }.values():
            shown, hopeful = yield from self._attempt(
                replace(task, constraints=constraints), chosen
            )
            attempts.append(shown)
            if not hopeful:
                break
        return replace(min(attempts, key=lambda each: len(each.unhung)), costs=costs)

    def _searched(self) -> Work[tuple[Sites, Costs]]:
        """Where the search would hang as many works of the usual size. Dealing evens the rows."""
        task, group = self._task, self._group
        task = replace(task, search=replace(task.search, regularity_weight=0.0))
        fits = allowed_sites(task, {group: self._usual}, task.candidates).any()
        requests = {group: self._usual if fits else self._smallest}
        solution = yield from solve(task, requests, self._held, self._held.take(slice(0)))
        return solution.hang.sites, solution.costs

    def _attempt(self, task: Task, chosen: Sites | None) -> Work[tuple[Shown, bool]]:
        """The hang under one step of the defaults, and whether easier ones might hang more."""
        works, walls = self._works, Walls.of(task, self._group, self._smallest, self._held)
        dealer = walls.dealer(works, chosen)
        too_large = ~dealer.fits.any(axis=0)
        for deals in range(MOST_DEALS):
            yield Progress("Hanging the works", deals / MOST_DEALS)
            rows, strays = self._rows(dealer, walls, deal=chosen is not None)
            if chosen is not None and any(each.priority for each in works):
                spared = yield from walls.spared(rows, works)
                replace(dealer, quality=dealer.quality * spared).promote(rows)
            sites, sound, wall, work = walls.lay_out(rows, works)
            hang = Hang(sites, tuple(labelled(Label(self._group), works[n]) for n in work))
            sound[sound] = task.constraints.without_clashes(self._held, hang.take(sound))
            if sound.all():
                break
            dealer.fits[wall[~sound], work[~sound]] = False
        missing = sorted(set(self._waiting) - set(work[sound].tolist()))
        unhung = tuple((works[n].title, _why_not(works[n], bool(too_large[n]))) for n in missing)
        warnings = tuple(
            f"{works[n].title!r} hangs out of order, as no wall at its place in the route can take it."
            for n in strays
            if works[n].order is not None and n not in missing and chosen is not None
        )
        hang = self._held + hang.take(np.flatnonzero(sound)[np.argsort(work[sound])])
        hopeless = task.constraints.defaults.quiet_walls and too_large[missing].all()
        return Shown(hang, unhung, warnings), bool(missing) and not hopeless

    def _rows(self, dealer: Dealer, walls: Walls, deal: bool) -> tuple[Rows, list[int]]:
        """The works on each wall, and those that had to be slipped in out of turn."""
        waiting = np.array([work for work in self._waiting if dealer.fits[:, work].any()], int)
        rows = dealer.deal(waiting) if deal and len(waiting) else [[] for _ in dealer.lengths]
        dealer.promote(rows)
        left = set(waiting.tolist()) - {work for row in rows for work in row}
        strays = sorted(left, key=lambda work: (-self._works[work].priority, work))
        for work in strays:
            for wall in self._nearest_walls(work, walls, rows).tolist():
                if dealer.holds(wall, [*rows[wall], work]):
                    rows[wall].insert(sum(other < work for other in rows[wall]), work)
                    break
        return rows, strays

    def _nearest_walls(self, work: int, walls: Walls, rows: Rows) -> Ints:
        """On foot, from the work's nearest neighbour in its section, or else in the list."""
        node = {other: self._held.sites.node[row] for other, row in self._hung.items()}
        node |= {other: walls.middle.node[wall] for wall, row in enumerate(rows) for other in row}
        if not node:
            return np.arange(len(rows))
        section = self._works[work].section
        neighbour = min(node, key=lambda n: (self._works[n].section != section, abs(n - work)))
        walk = dijkstra(self._task.constraints.survey.network.lengths, indices=node[neighbour])
        return np.argsort(walk[walls.middle.node], kind="stable")


def _why_not(work: Artwork, too_large: bool) -> str:
    size = f"{work.size[0]:g} m wide and {work.size[1]:g} m high"
    if too_large:
        return f"It is {size}, and no free wall that visitors see is large enough."
    return f"It is {size}, and every wall large enough for it is full."
