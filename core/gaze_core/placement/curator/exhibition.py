"""Hang a curator's list: the annealer shares the works out among the walls, and they are dealt along the route."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse.csgraph import dijkstra

from ...arrays import Ints
from ...brief.brief import Size
from ...mounts.sites import Sites
from ...progress import Progress, Work
from ..attempts import first_hang
from ..offer import free_walls
from ..panels import Panels, Tag
from ..posing import Wishes
from ..search.annealer import Costs
from ..site import Site
from .dealing import Dealer, Rows
from .gallery import Gallery
from .works import Artwork

SMALLER_GAPS_M = (0.25, 0.1, 0.02)
MOST_DEALS = 12


@dataclass(frozen=True, eq=False)
class Shown:
    panels: Panels
    unhung: tuple[tuple[str, str], ...] = ()
    warnings: tuple[str, ...] = ()
    costs: Costs = ()


def trial_sizes(works: Sequence[Artwork]) -> tuple[Size, Size]:
    """The size that finds all the walls that any work could use, and the size that stands for a usual work."""
    sizes = np.array([work.size for work in works])
    least, usual = np.floor(sizes.min(axis=0) * 100 + 1e-6) / 100, np.median(sizes, axis=0).round(2)
    return (float(least[0]), float(least[1])), (float(usual[0]), float(usual[1]))


def labelled(tag: Tag, work: Artwork) -> Tag:
    return replace(tag, title=work.title, image=work.image, section=work.section, hook_drop=work.hook_drop)


class Exhibition:
    """`hung` maps the works that hang already, by their number in `works`, to their rows in `held`."""

    def __init__(self, site: Site, group: int, works: Sequence[Artwork], held: Panels, hung: dict[int, int]) -> None:
        self._site, self._group, self._works, self._held, self._hung = site, group, works, held, hung
        self._waiting = [work for work in range(len(works)) if work not in hung]

    def hang(self, around_hung: bool) -> Work[Shown]:
        """With `around_hung` the works that wait are slipped in near their neighbours, and nothing is dealt anew."""
        if not self._waiting:
            return Shown(self._held.take(np.zeros(0, int)))
        seats, costs = (None, ()) if around_hung else (yield from self._seats())
        best, can_improve = yield from self._attempt(self._site, seats)
        for gap in dict.fromkeys(self._site.relaxed(gap).gap for gap in SMALLER_GAPS_M):
            if not can_improve:
                break
            shown, can_improve = yield from self._attempt(self._site.relaxed(gap), seats)
            best = min(best, shown, key=lambda each: len(each.unhung))
        return replace(best, costs=costs)

    def _seats(self) -> Work[tuple[Sites | None, Costs]]:
        """Where the search would hang as many works of the usual size."""
        site, (least, usual) = self._site, trial_sizes(self._works)
        walls = yield from free_walls(site, {self._group: (usual,)})
        sizes = {self._group: (usual if walls.allowed[self._group].any() else least,)}
        wishes = Wishes([self._group], {self._group: len(self._works)})
        attempt = yield from first_hang(site, sizes, self._held, wishes, np.random.default_rng(site.brief.seed))
        yield from attempt.annealer.solve()
        return attempt.panels.sites, attempt.annealer.costs

    def _attempt(self, site: Site, seats: Sites | None) -> Work[tuple[Shown, bool]]:
        """The hang with one gap, and whether easier rules might hang more."""
        offer = yield from free_walls(site, {self._group: trial_sizes(self._works)[:1]})
        walls = Gallery.of(site, offer, self._group, self._held)
        dealer = walls.dealer(self._works, seats)
        too_large = ~dealer.fits.any(axis=0)
        for deals_left in reversed(range(MOST_DEALS)):
            yield Progress("Hanging the works", 1 - deals_left / MOST_DEALS)
            rows, strays = self._rows(dealer, walls, deal=seats is not None)
            sites, sound, wall, work = walls.lay_out(rows, self._works)
            panels = Panels(sites, tuple(labelled(Tag(self._group), self._works[n]) for n in work))
            sound[sound] = site.without_clashes(self._held, panels.take(sound))
            if sound.all() or not deals_left:
                break
            dealer.fits[wall[~sound], work[~sound]] = False
        missing = sorted(set(self._waiting) - set(work[sound].tolist()))
        unhung = tuple((self._works[n].title, _why_not(self._works[n], bool(too_large[n]))) for n in missing)
        warnings = tuple(
            f"{self._works[n].title!r} hangs out of order, as no wall at its place in the route can take it."
            for n in strays
            if self._works[n].order is not None and n not in missing and seats is not None
        )
        shown = Shown(panels.take(np.flatnonzero(sound)[np.argsort(work[sound])]), unhung, warnings)
        return shown, bool(missing) and not (site.lenient and too_large[missing].all())

    def _rows(self, dealer: Dealer, walls: Gallery, deal: bool) -> tuple[Rows, list[int]]:
        """The works on each wall, and those that had to be slipped in out of turn."""
        waiting = np.array([work for work in self._waiting if dealer.fits[:, work].any()], int)
        rows = dealer.deal(waiting) if deal and len(waiting) else [[] for _ in dealer.lengths]
        dealer.promote(rows)
        dealt = {work for row in rows for work in row}
        strays = sorted(set(waiting.tolist()) - dealt, key=lambda work: (-self._works[work].priority, work))
        for work in strays:
            for wall in self._nearest_walls(work, walls, rows).tolist():
                if dealer.holds(wall, [*rows[wall], work]):
                    rows[wall].insert(sum(other < work for other in rows[wall]), work)
                    break
        return rows, strays

    def _nearest_walls(self, work: int, walls: Gallery, rows: Rows) -> Ints:
        """On foot, from the work's nearest neighbour in its section, or else in the list."""
        node = {other: self._held.sites.node[row] for other, row in self._hung.items()}
        node |= {other: walls.middle.node[wall] for wall, row in enumerate(rows) for other in row}
        if not node:
            return np.arange(len(rows))
        neighbour = min(node, key=lambda n: (self._works[n].section != self._works[work].section, abs(n - work)))
        walk = dijkstra(self._site.study.survey.network.lengths, indices=node[neighbour])
        return np.argsort(walk[walls.middle.node], kind="stable")


def _why_not(work: Artwork, too_large: bool) -> str:
    size = f"{work.size[0]:g} m wide and {work.size[1]:g} m high"
    if too_large:
        return f"It is {size}, and no free wall that visitors see is large enough."
    return f"It is {size}, and every wall large enough for it is full."
