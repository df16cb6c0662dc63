"""Museum visitors roam: each goes from stop to nearby stop, room by room, until they have seen what they came for."""

import heapq
import math
import random as stdlib_random
from itertools import pairwise

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import dijkstra

from ...arrays import Floats, Ints, best_of_each, distinct_rows, length
from ...brief.visitors import VisitorSettings
from ...level.floor.floor import Network
from ...level.level import Role
from ...level.survey import Survey
from ...progress import Progress, Work
from ..trajectories import Trajectories
from .smoothing import walked
from .ways import efforts, nodes_of, spread_over, trace

STOP_SPACING_M = 4.0
# Visitors who share a set of stops face the same walls. With 16 to a set, impressions vary three
# times as much between draws as with 4. A large floor affords fewer sets.
VISITORS_PER_LAYOUT, LEAST_LAYOUTS, MOST_LAYOUT_NODES = 4, 10, 100_000
THOROUGH_UP_TO_M2 = (
    300.0  # on a larger floor visitors skip more: BIRD's walks grow as the root of the area
)
VIEWING_DISTANCE_M, BROWSING_M = 1.7, 8.0
WIDEST_CORNER_M = 1.0  # more would take visitors away from their stops
LONGEST_TOUR_M = 900.0  # about an hour; in a larger level each visitor tours one part


class Stops:
    """Stops all over the floor, and the way from each to its neighbours."""

    def __init__(
        self,
        survey: Survey,
        costs: coo_matrix,
        doors: Ints,
        random: np.random.Generator,
    ) -> None:
        network = survey.network
        tile = (
            survey.floor.frame.local(network.points)[:, :2] / STOP_SPACING_M + random.random(2)
        ) // 1
        group = distinct_rows(np.column_stack([network.room, tile]).astype(np.int64))[1]
        appeal = (
            network.area
            * np.exp(-0.5 * np.abs(network.clearance.clip(max=20) - VIEWING_DISTANCE_M))
            + 1e-9
        )
        picks = best_of_each(group, random.exponential(size=len(group)) / appeal)
        self.nodes = np.union1d(picks[np.bincount(group, _browsable(network)) > 0], doors)
        self.points, self.room = network.points[self.nodes], network.room[self.nodes].tolist()
        # A sliver of floor is wanted less than a whole tile, so that traffic does not depend on how tiles fall.
        self.chance = _thoroughness(survey) * np.minimum(
            np.bincount(group, network.area)[group[self.nodes]] / 5, 1
        )

        distance, previous, source = dijkstra(
            costs, indices=self.nodes, min_only=True, return_predecessors=True
        )
        stop = np.searchsorted(self.nodes, source)
        border = np.flatnonzero(source.take(costs.row) != source.take(costs.col))
        here, there = costs.row[border], costs.col[border]
        cost = distance[here] + costs.data[border] + distance[there]
        best = best_of_each(stop[here].astype(np.int64) * len(self.nodes) + stop[there], cost)
        self._previous, self._ends = previous.data, (here[best].data, there[best].data)
        self._ways: dict[tuple[int, int], list[int]] = {}
        # The crossings from each stop lie together, in the order of its neighbours.
        self._first = stop[here[best]].searchsorted(np.arange(len(self.nodes) + 1)).tolist()
        self._to = stop[there[best]].tolist()
        links = list(zip(self._to, cost[best].tolist(), strict=True))
        self.neighbours = [links[start:end] for start, end in pairwise(self._first)]

    def way(self, a: int, b: int) -> list[int]:
        """The nodes from stop `a` to its neighbour `b`, without the first."""
        if (a, b) not in self._ways:
            crossing = self._to.index(b, self._first[a])
            here, there = self._ends[0][crossing], self._ends[1][crossing]
            self._ways[a, b] = trace(self._previous, here)[-2::-1] + trace(self._previous, there)
        return self._ways[a, b]

    def onward(self, start: int, wanted: set[int], whim: stdlib_random.Random) -> list[int]:
        """The stops after `start` up to a near one that is wanted, in the same room if possible. Empty if cut off."""
        near = [
            (
                effort * (0.6 + whim.random()) * (1 if self.room[stop] == self.room[start] else 3),
                stop,
            )
            for stop, effort in self.neighbours[start]
            if stop in wanted
        ]
        if near:
            return [min(near)[1]]
        queue, best, previous = [(0.0, start)], [math.inf] * len(self.room), {start: -1}
        best[start] = 0.0
        while queue:
            so_far, stop = heapq.heappop(queue)
            if stop in wanted:
                return trace(previous, stop)[-2::-1]
            for neighbour, effort in self.neighbours[stop] if so_far <= best[stop] else ():
                if (total := so_far + effort) < best[neighbour]:
                    best[neighbour], previous[neighbour] = total, stop
                    heapq.heappush(queue, (total, neighbour))
        return []


def tour(survey: Survey, settings: VisitorSettings, seed: int) -> Work[Trajectories]:
    """Each visitor roams the rooms. Given a visit's length, they go on for at least that long."""
    count, metres = settings.simulated, settings.visit_s and settings.visit_s * settings.pace
    random, whim = np.random.default_rng(seed), stdlib_random.Random(seed)
    entrances, exits = _ways_in_and_out(survey)
    foci = spread_over(_browsable(survey.network), count, random)
    reach = round(
        min(metres or np.inf, LONGEST_TOUR_M) / STOP_SPACING_M / np.sqrt(_thoroughness(survey))
    )
    costs = efforts(survey.network).tocoo()
    affordable = MOST_LAYOUT_NODES // len(survey.network.points)
    kinds = max(min(count // VISITORS_PER_LAYOUT, affordable), LEAST_LAYOUTS)
    layouts, paths, visitors = [], [], []
    for visitor in range(count):
        yield Progress("Walking the visitors", visitor / count)
        if visitor < kinds:
            layouts.append(Stops(survey, costs, np.append(entrances, exits), random))
        stops = layouts[visitor % kinds]
        part = np.argsort(
            length((stops.points - survey.network.points[foci[visitor]]) * (1, 1, 5))
        )[: max(reach, 2)]
        doors = np.searchsorted(stops.nodes, entrances)
        at = int(doors[visitor % len(doors)] if len(doors) else part[0])
        legs, so_far = [[int(stops.nodes[at])]], 0.0
        while so_far < (metres or math.inf):
            at = _tour(
                stops,
                at,
                set(part[random.random(len(part)) < stops.chance[part]].tolist()),
                legs,
                whim,
            )
            if not metres:
                break
            so_far = max(
                so_far + 1,
                sum(length(np.diff(survey.network.points[leg], axis=0)).sum() for leg in legs),
            )
        if len(exits) and stops.nodes[at] not in exits:
            _follow(
                stops,
                at,
                stops.onward(at, set(np.searchsorted(stops.nodes, exits).tolist()), whim),
                legs,
            )
        paths += legs
        visitors += [visitor] * len(legs)
    return walked(survey.network, paths, visitors, settings, WIDEST_CORNER_M, random)


def _browsable(network: Network) -> Floats:
    """Each node's floor area, but none in the empty middle of a great hall, which visitors only cross."""
    return network.area * (
        network.clearance <= network.clearance[network.area > 0].min() + BROWSING_M
    )


def _thoroughness(survey: Survey) -> float:
    """The share of stops that a visitor makes for."""
    return 0.8 * float(
        np.clip(np.sqrt(THOROUGH_UP_TO_M2 / _browsable(survey.network).sum()), 0.15, 1)
    )


def _tour(
    stops: Stops, at: int, wanted: set[int], legs: list[list[int]], whim: stdlib_random.Random
) -> int:
    """Extend `legs` through all the wanted stops, and return the last. Floor that is cut off starts a new leg."""
    wanted.discard(at)
    while wanted:
        onward = stops.onward(at, wanted, whim)
        if onward:
            at = _follow(stops, at, onward, legs)
        else:
            at = whim.choice(sorted(wanted))
            legs.append([int(stops.nodes[at])])
        wanted.discard(at)
    return at


def _follow(stops: Stops, at: int, onward: list[int], legs: list[list[int]]) -> int:
    for stop in onward:
        legs[-1] += stops.way(at, stop)
        at = stop
    return at


def _ways_in_and_out(survey: Survey) -> tuple[Ints, Ints]:
    """Without an entrance, visitors arrive by the stairs and lifts that empties mark, as on an upper floor."""

    def nodes(*roles: Role, marked_by_empty: bool = False) -> Ints:
        places = [
            p
            for p in survey.level.places
            if p.role in roles and (p.low == p.high or not marked_by_empty)
        ]
        return np.concatenate(
            [np.zeros(0, int), *(nodes_of(place, survey.network) for place in places)]
        )

    arrivals = (
        nodes(Role.ENTRANCE),
        nodes(Role.EXIT),
        nodes(Role.STAIRS, Role.ESCALATOR, Role.LIFT, marked_by_empty=True),
    )
    entrances = next((found for found in arrivals if len(found)), arrivals[0])
    return entrances, arrivals[1] if len(arrivals[1]) else entrances
