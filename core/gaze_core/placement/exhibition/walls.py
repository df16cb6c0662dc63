"""The walls that an exhibition may use, in the order of the route, and its rows on them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...arrays import UP, Bools, Floats, Ints
from ...mounts.sites import Sites
from ..existing import most_like
from ..hang import Hang
from ..solver import allowed_sites
from ..spots import sound_at
from ..stretches import Stretches, even_row
from ..task import Request, Task
from .dealing import PRIORITY_AIR_M, Dealer, Rows
from .gaps import Gaps
from .groupings import Grouping
from .route import Route, middles_of
from .vistas import vistas

SIZE_STEPS_M = 1.0, 0.2, 0.001  # a wall that takes a size rounded up takes the size itself


@dataclass(frozen=True, eq=False)
class Layout:
    """Where the groupings of some rows hang, and their works."""

    wall: Ints  # (groupings,)
    grouping: Ints  # (groupings,) the number of each
    outline: Sites  # (groupings,)
    sound: Bools  # (groupings,)
    sites: Sites  # (works,)
    work: Ints  # (works,) the number of each
    within: Ints  # (works,) into the groupings above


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
    def of(cls, task: Task, group: int, smallest: Request, held: Hang, route: Route) -> "Walls":
        """Those that can take the smallest work."""
        is_open = allowed_sites(task, {group: smallest}, task.candidates)[group]
        is_open &= task.constraints.clear_of(held, group, task.candidates.sites)
        sites, alone = task.candidates.sites.take(is_open), task.candidates.alone[is_open]
        stretches = Stretches.covering(sites)
        middle = middles_of(task, sites, stretches)
        gaze = np.bincount(stretches.of_site, alone) / np.bincount(stretches.of_site)
        wall, metres = route.places(middle)
        order = np.lexsort((metres, wall))
        rightward = route.rightward[wall[order]]
        by_wall = middle.take(order), stretches.ends[order], rightward, gaze[order]
        return cls(task, group, *by_wall, sites, np.argsort(order)[stretches.of_site])

    @cached_property
    def gaps(self) -> Gaps:
        """Under this step of the defaults."""
        return Gaps.of(self.task.constraints, self.group)

    def dealer(self, groupings: Sequence[Grouping], fits: Bools, chosen: Sites) -> Dealer:
        """`chosen` are the sites where the search would hang about as many panels."""
        due, forecaster = np.zeros(len(self.ends)), self.task.forecaster
        wholes = [each.whole for each in groupings]
        if chosen and len(due):
            share = min(len(wholes) / len(chosen), 1)
            np.add.at(due, self.wall_of[most_like(self.sites, chosen)], share)
        spot, vista = self.middle.along, np.zeros(len(due))
        if len(due) and any(work.priority for work in wholes):
            seen = forecaster.survey, forecaster.trajectories
            spot, vista, _ = vistas(*seen, self.middle, self.ends)
        widest = max(work.size[0] for work in wholes)  # a free panel takes its work's size
        return Dealer(
            wholes,
            members=np.array([len(each.numbers) for each in groupings]),
            lengths=np.where(self.middle.is_free, widest, self.ends[:, 1] - self.ends[:, 0]),
            single=self.middle.is_single,
            room=forecaster.survey.network.room[self.middle.node],
            quality=self.gaze / self.gaze.max(initial=1e-9),
            due=due,
            fits=fits,
            gap=self.gaps.usual,
            label=self.gaps.label,
            spot=np.where(self.rightward, spot - self.ends[:, 0], self.ends[:, 1] - spot),
            vista=vista,
            packed=self.task.constraints.defaults.packed,
        )

    def fits(self, groupings: Sequence[Grouping]) -> Bools:
        """(walls, groupings) whether each could hang alone in the middle of a wall.

        Only a work that has room for its label nowhere goes without.
        """
        largest = np.array([each.sizes.max(axis=0) for each in groupings])
        width = np.array([each.whole.size[0] for each in groupings])
        alone = np.array([len(each.numbers) == 1 for each in groupings])
        single, spare = self.middle.is_single[:, None], np.diff(self.ends) - width + 1e-6
        doubtful = ((spare >= 0) | self.middle.is_free[:, None]) & (alone | ~single)
        fits = np.zeros_like(doubtful)
        for step in SIZE_STEPS_M:
            rounded = np.ceil(largest / step) * step if step > SIZE_STEPS_M[-1] else largest
            sizes, kind = np.unique(rounded, axis=0, return_inverse=True)
            wall, grouping = np.nonzero(doubtful & ~fits)
            pair, sound = (wall, kind.ravel()[grouping]), np.zeros((len(fits), len(sizes)), bool)
            sound[pair] = True
            on, size = np.nonzero(sound)
            sound[on, size] = self._sound(on, self.middle.along[on], sizes[size])[1]
            fits[wall, grouping] = sound[pair]
        labelled = fits & ((spare >= self.gaps.label) | single)
        return np.where(labelled.any(axis=0) | ~alone, labelled, fits)

    def lay_out(self, rows: Rows, groupings: Sequence[Grouping], dealer: Dealer) -> Layout:
        """The rows, which are in the order of the route."""
        placed = [
            (wall, number, along)
            for wall, row in enumerate(rows)
            if row
            for number, along in zip(row, self._middles(wall, row, dealer), strict=True)
        ]
        columns: list[tuple[float, ...]] = []
        works = []
        for at, (wall, number, along) in enumerate(placed):
            each = groupings[number]
            edge = along - each.whole.size[0] / 2
            way = 1 if self.rightward[wall] or each.whole.series else -1
            for column, (width, height) in list(zip(each.columns, each.sizes, strict=True))[::way]:
                for side, work in zip((1, -1), column, strict=False):
                    size = each.works[work].size
                    works.append((work, at, len(columns), *size, side * (height - size[1]) / 2))
                columns.append((wall, at, edge + width / 2, width, height))
                edge += width + self.gaps.close
        rows_, columns_, works_ = (
            np.reshape(table, (-1, width))
            for table, width in ((placed, 3), (columns, 5), (works, 6))
        )
        wall, grouping = rows_[:, :2].astype(int).T
        on, owner = columns_[:, :2].astype(int).T
        work, within, column = works_[:, :3].astype(int).T
        stacks, sound = self._sound(on, columns_[:, 2], columns_[:, 3:])
        sites = stacks.take(column)
        center = (sites.center + works_[:, 5:] * UP).round(4)
        sizes = np.reshape([groupings[number].whole.size for number in grouping], (-1, 2))
        outline = self.task.mounts.moved(self.middle.take(wall), rows_[:, 2], sizes)[0]
        sound = np.bincount(owner, ~sound, len(wall)) == 0
        sites = replace(sites, center=center, size=works_[:, 3:5])
        return Layout(wall, grouping, outline, sound, sites, work, within)

    def _middles(self, wall: int, row: list[int], dealer: Dealer) -> Floats:
        """In `along`. A priority work takes the vista if it can, and the others flank it."""
        widths, (left, right) = dealer.widths[row], self.ends[wall]
        if self.middle.is_single[wall]:
            return np.full(1, (left + right) / 2)
        priority, length, gap = dealer.priorities[row], right - left, self.gaps.usual
        if anchor := dealer.anchor(wall, row):
            at, spot = anchor
            reach, end = widths[at] / 2 + gap, dealer.end_room
            before = self._row((end, spot - reach), widths[:at], priority[:at])
            after = self._row((spot + reach, length - end), widths[at + 1 :], priority[at + 1 :])
            metres = np.concatenate([before, [spot], after])
        else:
            metres = self._row((0, length), widths, priority, dealer.end_room)
        along = left + metres if self.rightward[wall] else right - metres
        lacking = self.gaps.label - (right - (along + widths / 2).max())
        return along - np.clip(lacking, 0, max((along - widths / 2).min() - left, 0))

    def _row(
        self, ends: tuple[float, float], widths: Floats, priority: Floats, end_room: float = 0.0
    ) -> Floats:
        """An even row, in which priority works have first call on the wall that is to spare."""
        if not len(widths):
            return widths
        gap = self.gaps.usual
        spare = ends[1] - ends[0] - widths.sum() - gap * (len(widths) - 1) - 2 * end_room
        air = 2 * np.clip(spare / max(2 * priority.sum(), 1e-9), 0, PRIORITY_AIR_M) * priority
        return even_row(np.array(ends), widths + air, gap, self.task.mounts.margin)

    def _sound(self, wall: Ints, along: Floats, size: Floats) -> tuple[Sites, Bools]:
        return sound_at(self.task, self.group, self.middle.take(wall), along, size)
