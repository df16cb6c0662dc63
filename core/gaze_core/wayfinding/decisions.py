"""The decisions that first-time visitors face, as a graph from their starts to their goals."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse.csgraph import dijkstra

from ..arrays import UP, Floats, Ints, length
from ..brief.visitors import VisitorSettings
from ..level.graphs import components, pairs_within, point_tree
from ..level.survey import Survey
from ..progress import Progress, Work
from ..visitors.movers.ways import trace
from .errands import Errand
from .openings import Fork, Lookout

ARRIVED, WRONG = -1, -2  # what an option leads to, if to no other decision
MOST_OPTIONS = 8
WALKING_M_S, DRIVING_FROM_M_S = 1.34, 6.0  # Weidmann's mean: those on an errand do not stroll
STREET_SCALE, ROAD_SCALE = 2.0, 4.0  # how much wider ways and junctions are than indoors
APPROACH_M = 14.0  # before a decision, in which its signs are looked for
THERE_M = 4.0  # nobody goes wrong this near to their goal
SAME_DECISION_M, SAME_HEADING_COS = 3.0, 0.7
# Unaided, people keep straight on (Conroy Dalton 2003) and take the wider corridor (Vilar et al.
# 2013). A right angle costs a factor of e, and half the width a factor of four: our estimates.
TURN_DEG, WIDTH_POWER = 90.0, 2.0
# A second right way that fewer take, or one past this many, gets the chances of the first.
FOLLOWED_FROM, MOST_FOLLOWED = 0.02, 60


@dataclass(frozen=True, eq=False)
class Option:
    """One way on, and how it looks from its decision point."""

    nodes: list[int]  # to the next decision, the goal, or where a wrong turn is found out
    leads_to: int  # a decision's number, ARRIVED or WRONG
    direction: Floats  # (3,) level
    climb: int  # 1 upstairs, -1 downstairs
    unaided: float  # the share who take it with no sign


@dataclass(frozen=True, eq=False)
class Decision:
    """A choice of ways, for those who seek one destination and come from one side."""

    errand: int
    node: int  # in the middle of its junction
    approach: list[int]  # nodes, up to where the route passes that
    heading: Floats  # (3,) level; zero at a start, where people may face any way
    goal: int  # the node that its route ends at
    options: tuple[Option, ...]  # the route's own comes first


@dataclass(frozen=True, eq=False)
class Start:
    """The way from where some visitors begin to their first decision."""

    errand: int
    share: float  # of that errand's seekers
    nodes: list[int]
    leads_to: int


@dataclass(frozen=True, eq=False)
class Decisions:
    """An option leads only to a decision with a lower number, so there is no cycle."""

    lookout: Lookout
    speed: float  # m/s
    errands: Sequence[Errand]
    starts: list[Start]
    each: list[Decision]
    routes: list[list[int]]  # whole, as nodes
    to_go: list[Floats]  # for each errand, the effort from each node to its goal

    def __len__(self) -> int:
        return len(self.each)

    @cached_property
    def node(self) -> Ints:
        """Where each is made."""
        return np.array([decision.node for decision in self.each], int)

    @cached_property
    def errand(self) -> Ints:
        """Whose each is."""
        return np.array([decision.errand for decision in self.each], int)

    @cached_property
    def place(self) -> Ints:
        """The decision point of each: decisions at one junction share it."""
        if not len(self):
            return self.node
        points, reach = self.lookout.points[self.node], SAME_DECISION_M * self.lookout.scale
        first, second = pairs_within(points, point_tree(points), reach)
        eye = points + UP * self.lookout.eye_m
        joined = self.lookout.survey.sight.clear(eye[first], eye[second])
        across = np.array([self.lookout.junction_m(node) for node in self.node])
        joined &= length(points[first] - points[second]) < np.maximum(across[first], across[second])
        return components(len(points), np.column_stack([first, second])[joined])

    @cached_property
    def successive(self) -> set[tuple[int, int]]:
        """Each two decisions of which one leads to the other, in both orders."""
        pairs = {
            (number, option.leads_to)
            for number, decision in enumerate(self.each)
            for option in decision.options
            if option.leads_to >= 0 and self.place[number] != self.place[option.leads_to]
        }
        return pairs | {(second, first) for first, second in pairs}

    def table(self, field: str, empty: Floats | float = 0) -> np.ndarray:
        """(decisions, MOST_OPTIONS, ...) one field of each option."""
        rows = [
            [getattr(option, field) for option in decision.options]
            + [empty] * (MOST_OPTIONS - len(decision.options))
            for decision in self.each
        ]
        return np.array(rows).reshape(len(self), MOST_OPTIONS, *np.shape(empty))


def find_decisions(
    survey: Survey, errands: Sequence[Errand], settings: VisitorSettings
) -> Work[Decisions]:
    """Follow each errand's routes, and any other way that is about as short."""
    speed = settings.speed or max(settings.usual.habits.speed, WALKING_M_S)
    outdoor_scale = ROAD_SCALE if speed > DRIVING_FROM_M_S else STREET_SCALE
    lookout = Lookout(survey, settings.eye_m, outdoor_scale if survey.outdoors else 1.0)
    found = Decisions(lookout, speed, errands, [], [], [], [])
    for number, errand in enumerate(errands):
        to_go, onward, _ = dijkstra(
            lookout.effort, indices=errand.nodes, min_only=True, return_predecessors=True
        )
        found.to_go.append(to_go)
        explorer = _Explorer(found, number, onward.tolist())
        for done, (node, share) in enumerate(zip(errand.starts, errand.shares, strict=True)):
            yield Progress(
                "Finding the decisions", (number + done / len(errand.shares)) / len(errands)
            )
            found.starts.append(Start(number, share, *explorer.follow([], [int(node)], share)))
    return found


class _Explorer:
    """Adds the decisions of one errand. A route stops at the first one that is known already."""

    def __init__(self, found: Decisions, errand: int, onward: list[int]) -> None:
        self._found, self._errand, self._onward = found, errand, onward
        self._lookout, self._first, self._followed = found.lookout, len(found), 0

    def follow(self, before: list[int], way: list[int], share: float) -> tuple[list[int], int]:
        """Take `way` and go on to the goal: the nodes up to the next decision, and its number.

        `before` is the approach to the decision at which this way was chosen.
        """
        lookout, scale = self._lookout, self._lookout.scale
        route = _without_loops(before + way + trace(self._onward, way[-1])[1:])
        begin = max(step for step, node in enumerate(route) if node in before or not step)
        self._found.routes.append(route)
        metres = lookout.metres(route)
        junction_m = lookout.junction_m(lookout.middle(route[begin]))
        decided_m = metres[begin] + junction_m if before else -1.0
        forks = [
            fork
            for fork in lookout.forks(route, self._found.to_go[self._errand])
            if metres[fork.step] > decided_m and metres[-1] - metres[fork.step] > THERE_M * scale
        ]
        end, leads_to = len(route) - 1, ARRIVED
        for index, fork in enumerate(forks):
            if (known := self._known(route, fork.step)) is not None:
                forks, end, leads_to = forks[:index], fork.step, known
                break
        for fork in reversed(forks):
            self._found.each.append(self._decision(route, fork, end, leads_to, share))
            end, leads_to = fork.step, len(self._found) - 1
        return route[begin : end + 1], leads_to

    def _decision(
        self, route: list[int], fork: Fork, end: int, leads_to: int, share: float
    ) -> Decision:
        lookout = self._lookout
        approach, heading = self._approach(route, fork.step)
        openings = fork.openings[: MOST_OPTIONS - 1]
        ways = [route[fork.step :], *(opening.nodes for opening in openings)]
        directions = np.array([lookout.direction(fork.middle, way) for way in ways])
        turns = np.degrees(np.arccos((directions @ heading).clip(-1, 1)))
        widths = np.array([lookout.width(way) for way in ways]) + 1e-3
        pull = np.exp(-turns / TURN_DEG) * widths**WIDTH_POWER
        unaided = pull / pull.sum()

        legs = [(route[fork.step : end + 1], leads_to)]
        for opening, taking in zip(openings, share * unaided[1:], strict=True):
            if not opening.is_right:
                legs.append(([fork.middle, *opening.nodes[1:]], WRONG))
            elif taking < FOLLOWED_FROM * share or self._followed >= MOST_FOLLOWED:
                legs.append(legs[0])
            else:
                self._followed += 1
                legs.append(self.follow(approach, opening.nodes, taking))
        options = (
            Option(*leg, direction, lookout.climb(way), float(part))
            for leg, direction, way, part in zip(legs, directions, ways, unaided, strict=True)
        )
        return Decision(self._errand, fork.middle, approach, heading, route[-1], tuple(options))

    def _approach(self, route: list[int], step: int) -> tuple[list[int], Floats]:
        lookout, back = self._lookout, route[step::-1]
        metres = lookout.metres(back)
        approach = back[: metres.searchsorted(APPROACH_M * lookout.scale) + 1]
        came = metres[-1] >= SAME_DECISION_M * lookout.scale
        return approach[::-1], -lookout.direction(back[0], approach) * came

    def _known(self, route: list[int], step: int) -> int | None:
        lookout, (_, heading) = self._lookout, self._approach(route, step)
        reach = SAME_DECISION_M * lookout.scale
        for number in range(self._first, len(self._found)):
            other = self._found.each[number]
            apart = length(lookout.points[other.approach[-1]] - lookout.points[route[step]])
            if (
                apart < reach
                and other.heading @ heading > SAME_HEADING_COS
                and not set(other.options[0].nodes).isdisjoint(route[step:])
            ):
                return number
        return None


def _without_loops(nodes: list[int]) -> list[int]:
    """A line of nodes, less any stretch that comes back to where it began."""
    last = {node: step for step, node in enumerate(nodes)}
    kept, step = [], 0
    while step < len(nodes):
        kept.append(nodes[step])
        step = last[nodes[step]] + 1
    return kept
