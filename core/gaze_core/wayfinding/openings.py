"""The openings beside a route: ways that lead out of sight, and so might lead to the goal.

Floor that can be seen to its end tempts nobody, so an alcove or the far side of a pillar is no
opening, and a bend in a corridor is no decision.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.sparse.csgraph import connected_components, dijkstra

from ..arrays import UP, Floats, Ints, azimuth, best_of_each, length, rightward, unit
from ..level.graphs import point_tree
from ..level.survey import Survey
from ..visitors.movers.ways import efforts, trace

# Metres for someone who walks indoors. Outdoors they are multiplied by the visitor's `scale`.
NEAR_M = 25.0  # floor within this is looked for all along a route
FAR_LOOKS = (0, -3, 3, -10, 10, -30, 30)  # and the rest from so many nodes beside its nearest
GLANCE_M = 2.0  # between two looks along the route
HIDDEN_M = 2.5  # floor this far past the last that shows could be a way on: more than a doorway
WAY_ON_M = 5.0  # ways have parted by then: it is past the width of a corridor
TELLING_M, BEARING_M = 1.5, 20.0  # a way's direction is taken over a length between these
ONE_DECISION_M = 5.0  # openings within this length of the route are chosen among at once
JUNCTION_CLEARANCES = 2.0  # or within the circle that fits the junction, if that is smaller
MIDDLE_WITHIN_M, SAME_LEVEL_M = 3.0, 0.3  # of a route, a junction's middle is its most open point
MIDDLE_PULL = 0.1  # the room that it must gain for each metre from the route
NECK_SHARE = 0.8  # of the room on the route: what lies past a narrower door is another space
SAME_WAY_DEG = 40.0  # openings within this angle are one way: arrows come in steps of 90
# A way is right too if it leads nearer, and adds no more than this share of what is left, plus
# this length. Walkers' own routes are about a tenth to a fifth longer than the shortest.
DETOUR_SHARE, DETOUR_M = 0.2, 3.0
WIDEST_M = 5.0  # a wider way draws no more
STAIRS_WITHIN_M, STAIRS_RISE_M = 10.0, 1.2  # a way that rises so much so soon takes stairs


@dataclass(frozen=True, eq=False)
class Opening:
    """A way on from a decision point."""

    nodes: list[int]  # from the route to where it is out of sight
    is_right: bool


@dataclass(frozen=True, eq=False)
class Fork:
    """Where a route passes openings."""

    step: int  # into the route's nodes
    middle: int  # the node in the middle of the junction
    openings: list[Opening]


class Lookout:
    """What can be seen from the floor of one level, and the shape of its ways."""

    def __init__(self, survey: Survey, eye_m: float, scale: float) -> None:
        self.survey, self.eye_m, self.scale = survey, eye_m, scale
        self.points = survey.network.points
        self.effort = efforts(survey.network)
        self._tree = point_tree(self.points)
        self._seen_from = cache(self._in_sight)

    def metres(self, nodes: list[int]) -> Floats:
        """How far along a line of nodes each one is."""
        return np.append(0, np.cumsum(length(np.diff(self.points[nodes], axis=0))))

    def direction(self, start: int, nodes: list[int]) -> Floats:
        """Level, from a node to the farthest point of a way that shows from it, short of stairs."""
        metres, offsets = self.metres(nodes), self.points[nodes] - self.points[start]
        soon = np.arange(len(nodes)) <= metres.searchsorted(WAY_ON_M * self.scale)
        shows = np.isin(nodes, self._seen_from(start)) & (metres <= BEARING_M * self.scale)
        if not self.survey.outdoors:
            shows &= np.cumsum(np.abs(offsets[:, 2]) > STAIRS_RISE_M) == 0
        offsets[:, 2] = 0
        apart = length(offsets)
        # What lies round a corner counts only if too little of the way shows to tell by.
        known = shows if (apart * shows).max() > TELLING_M * self.scale else soon | shows
        return unit(offsets[(apart * known).argmax()])

    def middle(self, node: int) -> int:
        """Routes cut corners: this is the middle of the junction that a node lies in."""
        reach, network = MIDDLE_WITHIN_M * self.scale, self.survey.network
        near = np.array(self._tree.query_ball_point(self.points[node], reach, return_sorted=True))
        offsets = self.points[near] - self.points[node]
        merit = np.minimum(network.clearance[near], reach) - MIDDLE_PULL * length(offsets)
        merit[np.abs(offsets[:, 2]) > SAME_LEVEL_M * self.scale] = -np.inf
        merit[~np.isin(near, self._seen_from(node))] = -np.inf
        merit[length(offsets) > JUNCTION_CLEARANCES * network.clearance[near]] = -np.inf
        roomy = near[network.clearance[near] >= NECK_SHARE * network.clearance[node]]
        piece = connected_components(network.lengths[roomy][:, roomy], directed=False)[1]
        merit[~np.isin(near, roomy[piece == piece[roomy == node]])] = -np.inf
        return int(near[merit.round(4).argmax()])

    def junction_m(self, middle: int) -> float:
        """The length of route along which the openings of one junction lie."""
        across = JUNCTION_CLEARANCES * float(self.survey.network.clearance[middle])
        return min(across, ONE_DECISION_M * self.scale)

    def climb(self, nodes: list[int]) -> int:
        """1 if the way goes upstairs next, -1 if down, and else 0."""
        soon = self.points[nodes][self.metres(nodes) <= STAIRS_WITHIN_M, 2]
        rise = soon[-1] - soon[0]
        return 0 if self.survey.outdoors or abs(rise) < STAIRS_RISE_M else int(np.sign(rise))

    def width(self, nodes: list[int]) -> float:
        """At eye level, at the narrowest of a way's first metres. Stairs draw like any hall."""
        if self.climb(nodes):
            return WIDEST_M * self.scale
        metres, reach = self.metres(nodes), 2 * WAY_ON_M * self.scale
        at = np.arange(0, min(metres[-1], reach) + 1e-6, 0.1 * self.scale)
        feet = np.column_stack([np.interp(at, metres, axis) for axis in self.points[nodes].T])
        last = np.minimum(metres.searchsorted(at, "right"), len(nodes) - 1)
        across = rightward(self.points[nodes][last] - self.points[nodes][last - 1])
        widest = WIDEST_M * self.scale
        sides = self.survey.solid.first(feet + UP * self.eye_m, np.stack([across, -across]), widest)
        return float(min(np.minimum(sides.distance, widest).sum(axis=0).min(), widest))

    def forks(self, route: list[int], to_go: Floats) -> list[Fork]:
        """In order along a route. `to_go` is the effort from each node to the goal."""
        out, parent, source = dijkstra(
            self.effort, indices=route, min_only=True, return_predecessors=True
        )
        hidden = self._hidden_from(route, to_go, source)
        if not len(hidden):
            return []
        left = to_go[source[hidden]]
        detour = out[hidden] + to_go[hidden] - left
        right = (to_go[hidden] < left) & (detour <= DETOUR_SHARE * left + DETOUR_M * self.scale)
        # Of all that lies beyond one node near the route: a right way if there is one, the nearest.
        gate = _ancestors(parent, out > WAY_ON_M * self.scale)[hidden]
        chosen = best_of_each(gate, out[hidden] + out[hidden].max() * ~right)
        chosen = chosen[np.lexsort((out[hidden[chosen]], ~right[chosen]))]
        parents = parent.tolist()
        openings = [Opening(trace(parents, hidden[row])[::-1], right[row]) for row in chosen]
        return self._gathered(route, openings)

    def _hidden_from(self, route: list[int], to_go: Floats, source: Ints) -> Ints:
        """`source` is the nearest of the route to each node, and negative if no way joins them."""
        # Routes that join share their looks, as those are counted back from the goal.
        nodes, mark = np.array(route), to_go[route] // (GLANCE_M * self.scale)
        seen, eye = source < 0, UP * self.eye_m
        for look in nodes[np.diff(mark, prepend=-1) != 0].tolist():
            seen[self._seen_from(look)] = True
        step = np.zeros(len(seen), int)
        step[nodes], seen[nodes] = np.arange(len(nodes)), True
        for beside in FAR_LOOKS:
            unseen = np.flatnonzero(~seen)
            look = nodes.take(step[source[unseen]] + beside, mode="clip")
            seen[unseen] = self.survey.sight.clear(
                self.points[look] + eye, self.points[unseen] + eye
            )
        lengths, limit = self.survey.network.lengths, HIDDEN_M * self.scale
        depth = dijkstra(lengths, indices=np.flatnonzero(seen), min_only=True, limit=limit)
        return np.flatnonzero(np.isinf(depth))

    def _in_sight(self, node: int) -> Ints:
        near = np.array(self._tree.query_ball_point(self.points[node], NEAR_M * self.scale))
        eye = UP * self.eye_m
        clear = self.survey.sight.clear(self.points[node] + eye, self.points[near] + eye)
        return near[clear].astype(np.int32)

    def _gathered(self, route: list[int], openings: list[Opening]) -> list[Fork]:
        """The openings come best first, and each hides later ones that go its way."""
        metres, step_of = self.metres(route), {node: step for step, node in enumerate(route)}
        steps = np.array([step_of[opening.nodes[0]] for opening in openings])
        forks, waiting = [], np.ones(len(steps), bool)
        while waiting.any():
            first = steps[waiting].min()
            last_m = metres[first] + self.junction_m(self.middle(route[first]))
            here = np.flatnonzero(waiting & (metres[steps] <= last_m))
            waiting[here] = False
            step = int(np.sort(steps[here])[len(here) // 2])
            middle = self.middle(route[step])
            distinct: list[Opening] = []
            known: list[tuple[float, int]] = []
            for opening in (openings[row] for row in here):
                turn = float(np.degrees(azimuth(self.direction(middle, opening.nodes))))
                climb = self.climb(opening.nodes)
                alike = (
                    abs((turn - other + 180) % 360 - 180) for other, its in known if its == climb
                )
                if min(alike, default=np.inf) > SAME_WAY_DEG:
                    distinct.append(opening)
                    known.append((turn, climb))
            forks.append(Fork(step, middle, distinct))
        return forks


def _ancestors(parent: Ints, far: np.ndarray) -> Ints:
    """In a tree, each node's nearest forebear that is not `far`, or else the node itself."""
    ancestor = np.where(far & (parent >= 0), parent, np.arange(len(parent)))
    while ((higher := ancestor[ancestor]) != ancestor).any():
        ancestor = higher
    return ancestor
