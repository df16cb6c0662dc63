"""Fit more works in among those that hang, and shift as few of those as will make room."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ...arrays import Bools, Floats, Ints, dot, length, rightward
from ...mounts.sites import Sites
from ...progress import Progress, Work
from ..hang import Hang, Label
from ..solver import allowed_sites
from ..spots import SAME_HEIGHT_M, sound_at
from ..stretches import Stretches
from ..task import Request, Task
from .artwork import Artwork
from .gaps import Gaps
from .route import Route

MOST_SHIFTED = 3  # for one edit: more would not read as the same hang
STEP_M = 0.04  # between the places that are tried
MOST_PLACES = 700  # for one work of a row; each is priced against each of the next
WALLS_APART_M = 1e4  # lays the route's walls along one line
SLACK_M = 1e-4
# A place costs one over the metres of bare wall on each side of it, and these.
VACANT_REWARD, OWN_PLACE_REWARD = 10.0, 20.0
OTHER_ROOM_COST, PRIORITY_REWARD = 3.0, 2.0
SHIFT_COST, LOOSE_SERIES_COST = 0.3, 30.0  # for each metre


@dataclass(frozen=True, eq=False)
class _Line:
    """The walls that are open to a group, in the order of the route."""

    route: Route
    middle: Sites
    ends: Floats  # (walls, 2) in `along`
    quality: Floats  # from 0 to 1
    usable: Bools  # under the present defaults; works may hang on the others already

    @classmethod
    def of(cls, task: Task, group: int, request: Request) -> "_Line | None":
        usable = allowed_sites(task, {group: request}, task.candidates)[group]
        if not usable.any():
            return None
        route = Route.open_to(task, group, request)
        stretches, ends = Stretches.covering(route.sites), np.zeros((len(route.middle), 2))
        ends[route.wall_of[stretches.first]] = stretches.ends
        wall = route.places(task.candidates.sites.take(usable))[0]
        sites = np.bincount(wall, minlength=len(ends))
        gaze = np.bincount(wall, task.candidates.alone[usable], len(ends)) / np.maximum(sites, 1)
        return cls(route, route.middle, ends, gaze / gaze.max(initial=1e-9), sites > 0)

    def places(self, sites: Sites, wall: Ints | None = None) -> Floats:
        """Where each site is on the line; by default by the wall that is nearest."""
        wall = self.route.places(sites)[0] if wall is None else wall
        middle = self.middle.take(wall)
        offset = dot(sites.center - middle.center, rightward(middle.normal))
        offset = np.where(sites.run_key == middle.run_key, sites.along - middle.along, offset)
        return wall * WALLS_APART_M + np.where(self.route.rightward[wall], offset, -offset)


@dataclass(frozen=True, eq=False)
class _Options:
    """Sites for one work."""

    sites: Sites
    place: Floats
    cost: Floats

    def take(self, which: Ints | Bools) -> "_Options":
        return _Options(self.sites.take(which), self.place[which], self.cost[which])


class Refit:
    """Works go by their number in `works`. Those in `hung` hang, and the `pinned` never shift.

    `held` are all panels that do not move. `vacant` are sites that works have left, each with the
    work that left it, if that is still listed.
    """

    def __init__(
        self,
        task: Task,
        group: int,
        request: Request,
        gaps: Gaps,
        works: Sequence[Artwork],
        held: Hang,
        hung: dict[int, Sites],
        pinned: Collection[int] = (),
        vacant: Sequence[tuple[Sites, int | None]] = (),
    ) -> None:
        self._task, self._group, self._gaps, self._works = task, group, gaps, works
        self._held, self._pinned, self._vacant = held, pinned, vacant
        self._line = _Line.of(task, group, request)
        self._first = {work: site for site, work in vacant if work is not None} | hung
        self._sound: dict[tuple[object, ...], _Options] = {}
        self.hung, self.shifted = dict(hung), set[int]()
        self._unshifted = set(hung)
        self.place: dict[int, float] = dict.fromkeys(hung, 0.0)
        if self._line and hung:
            places = self._line.places(Sites.join(list(hung.values())))
            self.place = dict(zip(hung, places.tolist(), strict=True))

    def in_its_place(self, work: int) -> bool:
        """Hang a work where it hung, if it still fits there."""
        if not self._line or work not in self._first:
            return False
        (place,) = self._line.places(self._first[work])
        return self._fitted([work], place - SLACK_M * 10, place + SLACK_M * 10, (None, None))

    def in_turn(self, block: list[int], line: list[int], at: int, most: int) -> bool:
        """Hang a row of works before `line[at]`, shifting at most `most` of their neighbours.

        `line` holds works that hang, in the order of the route.
        """
        return any(self._slipped(block, line, at, count) for count in range(most + 1))

    def in_order(self) -> list[int]:
        """The works that hang, as the route meets them."""
        return sorted(self.hung, key=lambda work: (round(self.place[work], 2), work))

    def tightest(self) -> float:
        """The least bare wall between two works that keep the usual gap."""
        bare = (
            self.place[other]
            - self.place[one]
            - (self._works[one].size[0] + self._works[other].size[0]) / 2
            for one, other in pairwise(self.in_order())
            if self._gap(one, other) == self._gaps.usual
        )
        return min((each for each in bare if each > 0), default=np.inf)

    def near(
        self, block: list[int], place: float, most: int, within: Collection[int] | None = None
    ) -> Work[bool]:
        """Hang or move a row of works as near to a place as there is room, or room can be made.

        With `within`, it hangs next to a work of those numbers.
        """
        line = [work for work in self.in_order() if work not in block]
        places = np.array([self.place[work] for work in line])
        gaps = np.argsort(
            np.abs(np.arange(len(line) + 1) - places.searchsorted(place)), kind="stable"
        )
        for count in range(most + 1):
            for at in gaps.tolist():
                beside = line[max(at - 1, 0) : at + 1]
                if len(beside) == 2 and self.tied(*beside):
                    continue
                if within is not None and not any(work in within for work in beside):
                    continue
                if self._slipped(block, line, at, count):
                    return True
                yield Progress("Making room", count / (most + 1))
        return False

    def _count_shift(self, work: int) -> None:
        if work in self._unshifted:
            self._unshifted.remove(work)
            self.shifted.add(work)

    def _slipped(self, block: list[int], line: list[int], at: int, count: int) -> bool:
        """With `count` neighbours loose. Those that this revision has put up are loose anyway."""
        is_series = len(block) > 1 and self.tied(block[0], block[-1])
        ways = [block, block[::-1]] if is_series else [block]
        aside = [work for work in self.hung.keys() - {*line, *block} if self._works[work].series]
        fixed = {work for work in line for other in aside if self.tied(work, other)}
        for before in sorted(range(count + 1), key=lambda n: abs(2 * n - count)):
            left = self._loose(line[:at][::-1], before, fixed)
            right = self._loose(line[at:], count - before, fixed)
            if left is None or right is None:
                continue
            for first, last in dict.fromkeys([(left[0], right[0]), (left[1], right[1])]):
                start, end = at - first, at + last
                bounds = line[start - 1] if start else None, line[end] if line[end:] else None
                low = -np.inf if bounds[0] is None else self.place[bounds[0]]
                high = np.inf if bounds[1] is None else self.place[bounds[1]]
                rows = ([*line[start:at], *way, *line[at:end]] for way in ways)
                if any(self._fitted(row, low, high, bounds) for row in rows):
                    return True
        return False

    def _loose(self, outward: list[int], count: int, fixed: set[int]) -> tuple[int, int] | None:
        """The fewest and the most of these works that hold `count` which have not shifted yet."""
        lengths, spent = [0] * (not count), 0
        for number, work in enumerate(outward[: count + MOST_SHIFTED], 1):
            spent += work in self._unshifted
            if work in self._pinned or work in fixed or spent > count:
                break
            lengths += [number] * (spent == count)
        return (lengths[0], lengths[-1]) if lengths else None

    def _fitted(
        self, row: list[int], low: float, high: float, bounds: tuple[int | None, int | None]
    ) -> bool:
        """Hang `row` in its order between two places, at the least cost, by dynamic programming."""
        others = [work for work in self.hung if work not in row]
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
            if work in self.hung and not np.array_equal(each.sites.center, self.hung[work].center):
                self._count_shift(work)
            self.hung[work], self.place[work] = each.sites, float(each.place[0])
        return True

    def _open(
        self,
        work: int,
        low: float,
        high: float,
        others: list[int],
        bounds: tuple[int | None, int | None],
        thinned: bool,
    ) -> tuple[_Options, Floats, Floats]:
        """A work's sites that keep clear of `others`, with the bare wall behind and ahead."""
        line, width = self._line, self._works[work].size[0]
        walls = len(line.ends) if line else 0
        first, last = np.clip(np.rint(np.divide((low, high), WALLS_APART_M)), 0, walls - 1)
        parts = [self._on_wall(work, wall) for wall in range(int(first), int(last) + 1) if walls]
        if not (line and parts):
            none = np.zeros(0)
            return _Options(self._held.sites.take(slice(0)), none, none), none, none
        parts += self._old_places(work)
        place = np.concatenate([part.place for part in parts])
        cost = np.concatenate([part.cost for part in parts])
        options = _Options(Sites.join([part.sites for part in parts]), place, cost)
        wall = wall_at(place)
        to_end = np.diff(line.ends)[wall, 0] / 2 - width / 2 + self._task.mounts.margin
        behind, ahead = to_end + (place - wall * WALLS_APART_M) * np.array([[1], [-1]])
        is_open = (low < place) & (place < high)
        for other in others:
            here = np.flatnonzero(wall == wall_at(self.place[other]))
            if not len(here):
                continue
            size, onward = self._works[other].size, self.place[other] - place[here]
            bare = np.abs(onward) - (width + size[0]) / 2
            rise = np.abs(options.sites.center[here, 2] - self.hung[other].center[0, 2])
            stacked = rise - (self._works[work].size[1] + size[1]) / 2 > self._gaps.above - SLACK_M
            clear = stacked | (bare > self._gap(work, other) - SLACK_M)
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

    def _clear_round_corners(self, options: _Options, others: list[int]) -> Bools:
        """Whether each site keeps the rules' distance from the works on other walls."""
        clear = np.ones(len(options.place), bool)
        if not (others and len(clear)):
            return clear
        around = Sites.join([self.hung[other] for other in others])
        spacing = self._task.constraints.spacing(Sites.join([around, options.sites]))
        wall, reach = wall_at(options.place), options.sites.size[0].max() + self._gaps.usual
        apart = length(around.center[:, None] - options.sites.center).min(axis=1)
        for row in np.flatnonzero(
            (apart < reach + around.size.max(axis=1)) | around.is_free | options.sites.is_free.any()
        ):
            near = spacing.within_gap(int(row)) - len(around)
            near = near[near >= 0]
            clear[near[wall[near] != wall_at(self.place[others[row]])]] = False
        return clear

    def _taste(self, work: int, options: _Options, bounds: tuple[int | None, int | None]) -> Floats:
        assert self._line
        own, room = self._works[work], self._task.constraints.survey.network.room
        cost = -PRIORITY_REWARD * own.priority * self._line.quality[wall_at(options.place)]
        beside = [n for n in bounds if n is not None and self._works[n].section == own.section]
        if beside:
            rooms = [room[self.hung[other].node[0]] for other in beside]
            cost += OTHER_ROOM_COST * ~np.isin(room[options.sites.node], rooms)
        if work in self.hung:
            cost += SHIFT_COST * length(options.sites.center - self.hung[work].center)
        return cost

    def _edge_cost(self, work: int, bound: int | None, options: _Options, bare: Floats) -> Floats:
        """Of the bare wall between one end of a row and what hangs beyond it."""
        if bound is None or not self.tied(work, bound):
            return 1 / bare
        apart = np.abs(options.place - self.place[bound])
        apart -= (self._works[work].size[0] + self._works[bound].size[0]) / 2
        return np.where(apart < np.maximum(bare, 0) + SLACK_M, LOOSE_SERIES_COST * apart, np.inf)

    def _pair_cost(
        self,
        pair: tuple[int, int],
        first: _Options,
        ahead: Floats,
        second: _Options,
        behind: Floats,
    ) -> Floats:
        """(first, second) of two works that follow each other."""
        assert self._line
        gap, widths = self._gap(*pair), [self._works[work].size[0] for work in pair]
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

    def _on_wall(self, work: int, wall: int) -> _Options:
        assert self._line
        size = self._works[work].size
        if (size, wall) not in self._sound:
            middle = self._line.middle.take(np.array([wall]))
            along = middle.along
            if not middle.is_single[0]:
                left, right = self._line.ends[wall] + (
                    size[0] / 2,
                    -size[0] / 2 - self._label_room(),
                )
                steps = int((right - left) // (2 * STEP_M)) * 2 + 3 if right >= left else 0
                along = np.linspace(left, right, steps)
            if not (self._line.usable[wall] or wall in wall_at(np.array([*self.place.values()]))):
                along = along[:0]
            on = middle.take(np.zeros(len(along), int))
            self._sound[size, wall] = self._checked(size, on, along, np.full(len(along), wall))
        return self._sound[size, wall]

    def _old_places(self, work: int) -> Iterator[_Options]:
        """Where it hangs, and where others have hung."""
        assert self._line
        size = self._works[work].size
        if work in self.hung:
            place = np.array([self.place[work]])
            yield _Options(self.hung[work], place, np.full(1, -OWN_PLACE_REWARD))
            return
        for number, (old, _) in enumerate(self._vacant):
            if (size, "vacant", number) not in self._sound:
                usual = self._task.mounts.moved(old, old.along, old.size)[0]
                stacked = abs(usual.center[0, 2] - old.center[0, 2]) > SAME_HEIGHT_M
                wall = wall_at(self._line.places(old))
                found = self._checked(
                    size, old, old.along, wall, old.center[:, 2] if stacked else None
                )
                right = old.along + size[0] / 2 + self._label_room()
                if not (old.is_single[0] or size[0] <= old.size[0, 0] or right <= old.limits[:, 1]):
                    found = found.take(np.zeros(0, int))
                self._sound[size, "vacant", number] = found
            found = self._sound[size, "vacant", number]
            yield replace(found, cost=found.cost - VACANT_REWARD)

    def _checked(
        self,
        size: tuple[float, float],
        on: Sites,
        along: Floats,
        wall: Ints,
        z: Floats | None = None,
    ) -> _Options:
        assert self._line
        if not len(along):
            return _Options(on, along, along)
        sites, sound = sound_at(self._task, self._group, on, along, np.tile(size, (len(on), 1)), z)
        sound[sound] = self._task.constraints.clear_of(self._held, self._group, sites.take(sound))
        return _Options(sites, self._line.places(sites, wall), np.zeros(len(sites))).take(sound)

    def _label_room(self) -> float:
        """What a label needs beyond the margin at a wall's right end."""
        return max(self._gaps.label - self._task.mounts.margin, 0.0)

    def _gap(self, one: int, other: int) -> float:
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


def wall_at(place: Floats | float) -> Ints:
    """The number of the wall that a place on the line lies on."""
    return np.rint(np.divide(place, WALLS_APART_M)).astype(int)


def _edges(sites: Sites) -> np.ndarray:
    """(2, n) the left and right edges on the plan, as complex numbers."""
    half = rightward(sites.normal)[:, :2] @ (1, 1j) * sites.size[:, 0] / 2
    return sites.center[:, :2] @ (1, 1j) + half * np.array([[-1], [1]])
