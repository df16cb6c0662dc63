"""The walls that an exhibition may use, in the order of the route."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...mounts.sites import Sites
from ..offer import Offer
from ..panels import Panels
from ..route_order import route_order
from ..site import Site, nearest
from ..stretches import Stretches, even_row
from .dealing import Dealer, Rows
from .works import Artwork


@dataclass(frozen=True, eq=False)
class Gallery:
    site: Site
    group: int
    middle: Sites  # a small slot in the middle of each wall
    ends: Floats  # (walls, 2) in `along`
    rightward: Bools  # whether the route passes each from its left to its right
    gaze: Floats  # of a small panel on each, on average
    sites: Sites  # all the small sites
    wall_of: Ints  # (sites,)

    @classmethod
    def of(cls, site: Site, offer: Offer, group: int, held: Panels) -> "Gallery":
        is_open = offer.allowed[group] & site.clear_of(held, group, offer.sites)
        sites = offer.sites.take(is_open)
        stretches = Stretches.covering(sites, site.study.bays.margin)
        middle = site.slide(stretches.first, stretches.ends.mean(axis=1), stretches.first.size)[0]
        gaze = np.bincount(stretches.of_slot, offer.forecast.alone[is_open]) / np.bincount(stretches.of_slot)
        order, rightward = route_order(site.study, middle)
        wall_of = np.argsort(order)[stretches.of_slot]
        return cls(
            site, group, middle.take(order), stretches.ends[order], rightward[order], gaze[order], sites, wall_of
        )

    def dealer(self, works: Sequence[Artwork], seats: Sites | None) -> Dealer:
        """`seats` are the sites that the search chose."""
        walls, network = len(self.ends), self.site.study.survey.network
        due = (
            np.bincount(self.wall_of[nearest(self.sites, seats)[0]], minlength=walls)
            if seats and walls
            else np.zeros(walls, int)
        )
        lengths, quality = self.ends[:, 1] - self.ends[:, 0], self.gaze / self.gaze.max(initial=1e-9)
        room = network.room[self.middle.node]
        return Dealer(works, lengths, self.middle.bay < 0, room, quality, due, self._fits(works), self.site.gap)

    def lay_out(self, rows: Rows, works: Sequence[Artwork]) -> tuple[Sites, Bools, Ints, Ints]:
        """Even rows: each work's slot, whether it is sound there, its wall, and its number in `works`."""
        rows = [row if rightward else row[::-1] for row, rightward in zip(rows, self.rightward, strict=True)]
        wall, work = np.array([(n, work) for n, row in enumerate(rows) for work in row], int).reshape(-1, 2).T
        size, along = np.array([each.size for each in works])[work], np.zeros(len(work))
        for number in np.unique(wall):
            row = wall == number
            along[row] = even_row(self.ends[number], size[row, 0], self.site.gap, self.site.study.bays.margin)
        sites, fits = self.site.slide(self.middle.take(wall), along, size)
        return sites, fits & self.site.permits(self.group, sites), wall, work

    def _fits(self, works: Sequence[Artwork]) -> Bools:
        """(walls, works) whether a work could hang alone in the middle of a wall."""
        sizes, kind = np.unique([work.size for work in works], axis=0, return_inverse=True)
        fits = sizes[:, 0] <= np.diff(self.ends) + 1e-6
        wall, size = np.nonzero(fits)
        sites, sound = self.site.slide(self.middle.take(wall), self.middle.along[wall], sizes[size])
        fits[wall, size] = sound & self.site.permits(self.group, sites)
        return fits[:, kind.ravel()]
