"""Hang a row of works between two places, where the bare wall around them is most even."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ....arrays import Bools, Floats, length, rightward
from ....level.graphs import point_tree
from ....mounts.sites import Sites
from ...hang import Hang, Label
from ...task import Task
from ..artwork import Artwork
from ..gaps import Gaps
from .line import WALLS_APART_M, Line, wall_at
from .openings import STEP_M, Openings, Options

MOST_PLACES = 700  # for one work of a row; each is priced against each of the next
SLACK_M = 1e-4
# A place costs one over the metres of bare wall on each side of it, and these.
OWN_PLACE_REWARD, OTHER_ROOM_COST, PRIORITY_REWARD = 20.0, 3.0, 2.0
SHIFT_COST, LOOSE_SERIES_COST = 0.3, 30.0  # for each metre


class RowFitter:
    """Works go by their number in `works`. It keeps the site and the place of each that hangs."""

    def __init__(
        self,
        task: Task,
        group: int,
        line: Line,
        gaps: Gaps,
        works: Sequence[Artwork],
        hung: dict[int, Sites],
        openings: Openings,
    ) -> None:
        self._task, self._group, self._gaps, self._works = task, group, gaps, works
        self._line, self._openings = line, openings
        self.hung, self.unshifted = dict(hung), set(hung)
        sites = Sites.join([line.middle.take(slice(0)), *hung.values()])
        places = line.places(sites).tolist()
        self.place: dict[int, float] = dict(zip(hung, places, strict=True))
        # The same by work, to find those near a row without going through a long list.
        self._wall, self._center = np.full(len(works), -1), np.full((len(works), 3), np.inf)
        self._wall[list(hung)], self._center[list(hung)] = wall_at(np.array(places)), sites.center
        self._side = np.array([max(work.size) for work in works])
        self._side[list(hung)] = np.where(sites.is_free, np.inf, sites.size.max(axis=1))
        self._half_length = (np.diff(line.ends)[:, 0] / 2).tolist()
        self._single = line.middle.is_single.tolist()

    def fitted(
        self, row: list[int], low: float, high: float, bounds: tuple[int | None, int | None]
    ) -> bool:
        """Hang `row` in its order between two places, at the least cost, by dynamic programming."""
        if not self._may_fit(row, low, high, bounds):
            return False
        others = self._wall >= 0
        others[row] = False
        layers = []
        for work in row:
            options, behind, ahead = self._open(work, low, high, others, bounds, len(row) > 1)
            if not len(options.place):
                return False
            layers.append((options, behind, ahead))
        total = layers[0][0].cost + self._edge_cost(row[0], bounds[0], *layers[0][:2])
        trail = []
        for pair, (first, second) in zip(pairwise(row), pairwise(layers), strict=True):
            totals = total[:, None] + self._pair_cost(pair, first[0], first[2], *second[:2])
            trail.append(totals.argmin(axis=0))
            total = totals.min(axis=0) + second[0].cost
        total = total + self._edge_cost(row[-1], bounds[1], layers[-1][0], layers[-1][2])
        if not np.isfinite(total.min()):
            return False
        picks = [int(total.round(6).argmin())]
        for best in reversed(trail):
            picks.insert(0, int(best[picks[0]]))
        chosen = [layer[0].take(np.array([n])) for layer, n in zip(layers, picks, strict=True)]
        walls = wall_at(np.concatenate([each.place for each in chosen]))
        clashes = self._task.constraints.clashes(self._as_hang([each.sites for each in chosen]))
        if any(walls[one] != walls[other] for one, other in clashes):
            return False
        for work, each in zip(row, chosen, strict=True):
            if work in self.unshifted and (each.sites.center != self.hung[work].center).any():
                self.unshifted.remove(work)
            self.hung[work], self.place[work] = each.sites, float(each.place[0])
            self._wall[work], self._center[work] = wall_at(each.place)[0], each.sites.center[0]
            self._side[work] = np.inf if each.sites.is_free[0] else each.sites.size.max()
        return True

    def _may_fit(
        self, row: list[int], low: float, high: float, bounds: tuple[int | None, int | None]
    ) -> bool:
        """Whether the walls are long enough, with each work as early as it can be. It is quick."""
        if self._openings.vacant_between(low, high):  # such a place may be in a second row
            return True
        place, last = max(low, -WALLS_APART_M / 2), bounds[0]
        for work in row:
            place, last = self._earliest(work, place + self._pitch(last, work), high), work
            if place >= high:
                return False
        return place + self._pitch(last, bounds[1]) <= high

    def _pitch(self, one: int | None, other: int | None) -> float:
        """Just under the least distance between the middles of two works on a wall."""
        if one is None or other is None:
            return 0.0
        widths = self._works[one].size[0] + self._works[other].size[0]
        return widths / 2 + self.gap(one, other) - 2 * SLACK_M

    def _earliest(self, work: int, start: float, high: float) -> float:
        """The first place from `start` on that a work could have; inf if none is before `high`."""
        size, own = self._works[work].size, self.place.get(work, -np.inf)
        own = own if own >= start else np.inf
        for wall in range(max(round(start / WALLS_APART_M), 0), len(self._single)):
            middle = wall * WALLS_APART_M
            reach = 0.0 if self._single[wall] else self._half_length[wall] - size[0] / 2
            place = max(start, middle - reach)
            if place >= min(own, high):
                break
            if place <= middle + reach + SLACK_M:
                if work in self.hung:
                    return place
                offered = self._openings.along(size, wall).place
                if (offered >= start).any():
                    return float(offered[offered >= start].min())
        return own

    def _open(
        self,
        work: int,
        low: float,
        high: float,
        others: Bools,
        bounds: tuple[int | None, int | None],
        thinned: bool,
    ) -> tuple[Options, Floats, Floats]:
        """A work's sites that keep clear of `others`, with the bare wall behind and ahead."""
        line, width = self._line, self._works[work].size[0]
        parts = self._between(work, low, high)
        if not parts:
            none = np.zeros(0)
            return Options(line.middle.take(slice(0)), none, none), none, none
        place = np.concatenate([part.place for part in parts])
        cost = np.concatenate([part.cost for part in parts])
        options = Options(Sites.join([part.sites for part in parts]), place, cost)
        wall = wall_at(place)
        to_end = np.diff(line.ends)[wall, 0] / 2 - width / 2 + self._task.mounts.margin
        behind, ahead = to_end + (place - wall * WALLS_APART_M) * np.array([[1], [-1]])
        is_open = (low < place) & (place < high)
        for other in np.flatnonzero(others & np.isin(self._wall, wall)).tolist():
            here = np.flatnonzero(wall == self._wall[other])
            size, onward = self._works[other].size, self.place[other] - place[here]
            bare = np.abs(onward) - (width + size[0]) / 2
            rise = np.abs(options.sites.center[here, 2] - self.hung[other].center[0, 2])
            stacked = rise - (self._works[work].size[1] + size[1]) / 2 > self._gaps.above - SLACK_M
            clear = stacked | (bare > self.gap(work, other) - SLACK_M)
            is_open[here] &= clear & ~line.middle.is_single[wall[here]]
            for room, side in (ahead, onward > 0), (behind, onward < 0):
                room[here] = np.where(side & ~stacked, np.minimum(room[here], bare), room[here])
        rows = np.flatnonzero(is_open)
        if thinned and len(rows) > MOST_PLACES:
            rows = rows[
                (np.arange(len(rows)) % -(-len(rows) // MOST_PLACES) == 0) | (cost[rows] < 0)
            ]
        rows = rows[self._clear_round_corners(options.take(rows), others)]
        options = options.take(rows)
        options = replace(options, cost=options.cost + self._taste(work, options, bounds))
        return options, np.maximum(behind[rows], STEP_M), np.maximum(ahead[rows], STEP_M)

    def _between(self, work: int, low: float, high: float) -> list[Options]:
        """Its sites on the walls from one place to another, and where it or others have hung."""
        size, usable = self._works[work].size, self._line.usable.copy()
        if not len(usable):
            return []
        usable[self._wall[self._wall >= 0]] = True
        first, last = wall_at(np.clip((low, high), 0, (len(usable) - 1) * WALLS_APART_M))
        parts = [self._openings.along(size, n) for n in range(first, last + 1) if usable[n]]
        if work not in self.hung:
            return parts + self._openings.vacated(size)
        place = np.array([self.place[work]])
        return [*parts, Options(self.hung[work], place, np.full(1, -OWN_PLACE_REWARD))]

    def _clear_round_corners(self, options: Options, others: Bools) -> Bools:
        """Whether each site keeps the rules' distance from the works on other walls."""
        sites, clear = options.sites, np.ones(len(options.place), bool)
        if not len(clear):
            return clear
        reach = np.inf if sites.is_free.any() else sites.size[0].max() + self._gaps.usual
        hung = np.flatnonzero(others)
        apart = point_tree(sites.center).query(self._center[hung])[0]
        close = hung[apart < reach + self._side[hung]].tolist()
        if not close:
            return clear
        spacing = self._task.constraints.spacing(
            Sites.join([*(self.hung[n] for n in close), sites])
        )
        wall = wall_at(options.place)
        for row, other in enumerate(close):
            near = spacing.within_gap(row) - len(close)
            near = near[near >= 0]
            clear[near[wall[near] != self._wall[other]]] = False
        return clear

    def _taste(self, work: int, options: Options, bounds: tuple[int | None, int | None]) -> Floats:
        own, room = self._works[work], self._task.constraints.survey.network.room
        cost = -PRIORITY_REWARD * own.priority * self._line.quality[wall_at(options.place)]
        beside = [n for n in bounds if n is not None and self._works[n].section == own.section]
        if beside:
            rooms = [room[self.hung[other].node[0]] for other in beside]
            cost += OTHER_ROOM_COST * ~np.isin(room[options.sites.node], rooms)
        if work in self.hung:
            cost += SHIFT_COST * length(options.sites.center - self.hung[work].center)
        return cost

    def _edge_cost(self, work: int, bound: int | None, options: Options, bare: Floats) -> Floats:
        """Of the bare wall between one end of a row and what hangs beyond it."""
        if bound is None or not self.tied(work, bound):
            return 1 / bare
        apart = np.abs(options.place - self.place[bound])
        apart -= (self._works[work].size[0] + self._works[bound].size[0]) / 2
        return np.where(apart < np.maximum(bare, 0) + SLACK_M, LOOSE_SERIES_COST * apart, np.inf)

    def _pair_cost(
        self,
        pair: tuple[int, int],
        first: Options,
        ahead: Floats,
        second: Options,
        behind: Floats,
    ) -> Floats:
        """(first, second) of two works that follow each other."""
        gap, widths = self.gap(*pair), [self._works[work].size[0] for work in pair]
        bare = second.place - first.place[:, None] - sum(widths) / 2
        one_wall = wall_at(first.place)[:, None] == wall_at(second.place)
        possible = (bare > gap - SLACK_M) & ~(
            one_wall & self._line.middle.is_single[wall_at(second.place)]
        )
        adjacent = one_wall & (bare < ahead[:, None] + SLACK_M)
        if self.tied(*pair):  # a series is read from the left, whichever way the route runs
            adjacent &= self._line.route.rightward[wall_at(second.place)] == (pair[0] < pair[1])
            return np.where(possible & adjacent, LOOSE_SERIES_COST * bare, np.inf)
        for one in _edges(first.sites):
            for other in _edges(second.sites):
                possible &= one_wall | (np.abs(one[:, None] - other) > self._task.constraints.gap)
        cost = np.where(adjacent, 1 / np.maximum(bare, STEP_M), 1 / ahead[:, None] + 1 / behind)
        return np.where(possible, cost, np.inf)

    def gap(self, one: int, other: int) -> float:
        """The least bare wall between two works."""
        return self._gaps.between(self._works[one], self._works[other])

    def tied(self, one: int, other: int) -> bool:
        """Whether two works are of one series."""
        first, second = self._works[one], self._works[other]
        return bool(first.series) and (first.series, first.section) == (
            second.series,
            second.section,
        )

    def _as_hang(self, sites: list[Sites]) -> Hang:
        return Hang(Sites.join(sites), (Label(self._group),) * len(sites))


def _edges(sites: Sites) -> np.ndarray:
    """(2, n) the left and right edges on the plan, as complex numbers."""
    half = rightward(sites.normal)[:, :2] @ (1, 1j) * sites.size[:, 0] / 2
    return sites.center[:, :2] @ (1, 1j) + half * np.array([[-1], [1]])
