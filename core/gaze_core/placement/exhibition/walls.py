"""The walls that an exhibition may use, in the order of the route."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...mounts.sites import Sites
from ...progress import Work
from ..existing import most_like
from ..hang import Hang
from ..route_order import route_order
from ..solver import allowed_sites
from ..stretches import Stretches, even_row
from ..task import Request, Task
from .artwork import Artwork
from .dealing import Dealer, Rows


@dataclass(frozen=True, eq=False)
class Walls:
    """Each wall is one stretch that is open to the exhibition's group."""

    task: Task
    group: int
    middle: Sites  # a small site in the middle of each wall
    ends: Floats  # (walls, 2) in `along`
    rightward: Bools  # whether the route passes each from its left to its right
    gaze: Floats  # of a small panel on each, on average
    sites: Sites  # all the small sites
    wall_of: Ints  # (sites,)

    @classmethod
    def of(cls, task: Task, group: int, smallest: Request, held: Hang) -> "Walls":
        """Those that can take the smallest work."""
        is_open = allowed_sites(task, {group: smallest}, task.candidates)[group]
        is_open &= task.constraints.clear_of(held, group, task.candidates.sites)
        sites, alone = task.candidates.sites.take(is_open), task.candidates.alone[is_open]
        stretches = Stretches.covering(sites)
        first = sites.take(stretches.first)
        middle = task.mounts.moved(first, stretches.ends.mean(axis=1), first.size)[0]
        gaze = np.bincount(stretches.of_site, alone) / np.bincount(stretches.of_site)
        order, rightward = route_order(task.forecaster.survey, task.forecaster.trajectories, middle)
        by_wall = middle.take(order), stretches.ends[order], rightward[order], gaze[order]
        return cls(task, group, *by_wall, sites, np.argsort(order)[stretches.of_site])

    def dealer(self, works: Sequence[Artwork], chosen: Sites | None) -> Dealer:
        """`chosen` are the sites where the search would hang as many panels."""
        due, constraints = np.zeros(len(self.ends), int), self.task.constraints
        if chosen and len(due):
            np.add.at(due, self.wall_of[most_like(self.sites, chosen)], 1)
        widest = max(work.size[0] for work in works)  # a free panel takes its work's size
        return Dealer(
            works,
            lengths=np.where(self.middle.is_free, widest, self.ends[:, 1] - self.ends[:, 0]),
            single=self.middle.is_single,
            room=constraints.survey.network.room[self.middle.node],
            quality=self.gaze / self.gaze.max(initial=1e-9),
            due=due,
            fits=self._fits(works),
            gap=constraints.gap,
        )

    def lay_out(self, rows: Rows, works: Sequence[Artwork]) -> tuple[Sites, Bools, Ints, Ints]:
        """Even rows: each work's site, whether it is sound there, its wall, and its number."""
        rows = [
            row if right else row[::-1] for row, right in zip(rows, self.rightward, strict=True)
        ]
        pairs = [(wall, work) for wall, row in enumerate(rows) for work in row]
        wall, work = np.array(pairs, int).reshape(-1, 2).T
        size, along = np.array([each.size for each in works])[work], np.zeros(len(work))
        gap, margin = self.task.constraints.gap, self.task.mounts.margin
        for number in np.unique(wall):
            along[wall == number] = even_row(
                self.ends[number], size[wall == number, 0], gap, margin
            )
        return *self._sound(wall, along, size), wall, work

    def spared(self, rows: Rows, works: Sequence[Artwork]) -> Work[Floats]:
        """For each wall, the share of its works' gaze that their neighbours leave them."""
        sites, sound, wall, _ = self.lay_out(rows, works)
        if not sound.any():
            return np.ones(len(rows))
        forecast = yield from self.task.forecaster.forecast(sites.take(sound))
        share = 1 / (1 + forecast.crowding(np.arange(sound.sum())))
        hung = np.bincount(wall[sound], minlength=len(rows))
        return np.bincount(wall[sound], share, len(rows)) / np.maximum(hung, 1)

    def _fits(self, works: Sequence[Artwork]) -> Bools:
        """(walls, works) whether a work could hang alone in the middle of a wall."""
        sizes, kind = np.unique([work.size for work in works], axis=0, return_inverse=True)
        fits = (sizes[:, 0] <= np.diff(self.ends) + 1e-6) | self.middle.is_free[:, None]
        wall, size = np.nonzero(fits)
        fits[wall, size] = self._sound(wall, self.middle.along[wall], sizes[size])[1]
        return fits[:, kind.ravel()]

    def _sound(self, wall: Ints, along: Floats, size: Floats) -> tuple[Sites, Bools]:
        sites, fits = self.task.mounts.moved(self.middle.take(wall), along, size)
        return sites, fits & self.task.constraints.permits(self.group, sites)
