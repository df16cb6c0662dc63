"""The spot on each wall that is seen on axis: through a doorway, or down a long view."""

from dataclasses import dataclass

import numpy as np

from ...arrays import UP, Bools, Floats, Ints, best_of_each, dot, ragged, rightward, runs
from ...level.faces import LIFT_OFF_M
from ...level.survey import Survey
from ...mounts.sites import Sites
from ...visitors.trajectories import Trajectories
from ..route_order import progress_on_route, start_of_route

STEP_M = 0.05  # between lines of sight along a wall
EYE_M = 1.6
LONGEST_M = 25.0  # from farther off, a large work spans under five degrees
DOORWAY_M = 0.6, 3.6  # the narrowest and the widest
BEYOND_M = 1.0  # a view through a doorway is at least this much deeper than those beside it
ON_FLOOR_M = 0.6
FROM_THE_BACK = 0.7  # of a view's length: an entrance this far back faces the wall
# What such views are worth, against one ahead through a doorway.
ON_ENTERING, LOOKING_BACK, UNFRAMED = 0.9, 0.4, 0.3


def vistas(
    survey: Survey, trajectories: Trajectories, middle: Sites, ends: Floats
) -> tuple[Floats, Floats, Bools]:
    """For each wall the best spot, in `along`, its strength from 0 to 1, and whether it is framed.

    The spots that are tried are its middle, and the framed ones opposite a doorway or the entrance.
    """
    start = start_of_route(survey, trajectories)
    walk = progress_on_route(survey, trajectories)
    door_wall, door = _opposite_doorways(survey, middle, ends)
    through = _Views.of(survey, walk, middle.take(door_wall), door)

    entry = middle.along + dot(start - middle.center, rightward(middle.normal))
    entered = _Views.of(survey, walk, middle, entry)
    back = dot(start - middle.center, middle.normal)
    faced = (
        (ends[:, 0] < entry) & (entry < ends[:, 1]) & (np.abs(start[2] - middle.floor_z) < EYE_M)
    )
    faced &= (FROM_THE_BACK * entered.longest <= back) & (back <= entered.longest + 2 * BEYOND_M)

    each = np.arange(len(middle))
    spots = (
        (each, middle.along, UNFRAMED * _Views.of(survey, walk, middle, middle.along).strength),
        (each, entry, ON_ENTERING * faced * entered.strength),
        (door_wall, door, through.from_another_room * through.strength),
    )
    wall, along, strength = map(np.concatenate, zip(*spots, strict=True))
    best = best_of_each(wall, -strength)
    return along[best], strength[best] / strength.max(initial=1.0), best >= len(middle)


@dataclass(frozen=True, eq=False)
class _Views:
    """From how far some spots are seen head-on, from the visitors' floor."""

    longest: Floats
    ahead: Floats  # by those who have yet to get there
    from_another_room: Bools

    @classmethod
    def of(cls, survey: Survey, walk: Floats, walls: Sites, along: Floats) -> "_Views":
        """The floor before each is tried metre by metre. `walk` is each node's turn on the route."""
        spot, rank = ragged(_depth(survey, walls, along).astype(int))
        metres = rank + 0.5
        points = _foot(walls, along)[spot] + metres[:, None] * walls.normal[spot]
        cell, away = survey.floor.nearest(points)
        node, own, room = survey.floor.node[cell], walls.node[spot], survey.network.room

        def farthest(counted: Bools | bool) -> Floats:
            found = np.zeros(len(walls))
            np.maximum.at(found, spot, metres * (counted & (away < ON_FLOOR_M)))
            return found

        approaching = walk[node] < walk[own]
        return cls(farthest(True), farthest(approaching), farthest(room[node] != room[own]) > 0)

    @property
    def strength(self) -> Floats:
        """The first metres count most, or a show would leave rooms empty for a longer view."""
        return np.maximum(np.sqrt(self.ahead), LOOKING_BACK * np.sqrt(self.longest))


def _opposite_doorways(survey: Survey, middle: Sites, ends: Floats) -> tuple[Ints, Floats]:
    """The walls and places from which the view straight out is much deeper than on either side."""
    from scipy.ndimage import grey_closing, grey_opening  # slow to import, and only lists need it

    counts = ((ends[:, 1] - ends[:, 0]) // STEP_M).astype(int) + 1
    wall, rank = ragged(counts)
    depths = _depth(survey, middle.take(wall), ends[wall, 0] + rank * STEP_M)
    narrowest, widest = (round(width / STEP_M) for width in DOORWAY_M)
    found = []
    for number, depth in enumerate(np.split(depths, np.cumsum(counts)[:-1])):
        if np.ptp(depth) > BEYOND_M:
            whole = grey_closing(depth, narrowest)  # a statue on the axis makes no two doorways
            first, end = runs(whole - grey_opening(whole, widest) > BEYOND_M)
            steps = ((first + end - 1) / 2)[end - first >= narrowest]
            found += [(number, along) for along in ends[number, 0] + steps * STEP_M]
    walls, places = np.reshape(found, (-1, 2)).T
    return walls.astype(int), places


def _depth(survey: Survey, walls: Sites, along: Floats) -> Floats:
    hits = survey.sight.first(_foot(walls, along) + EYE_M * UP, walls.normal, LONGEST_M)
    return np.minimum(hits.distance, LONGEST_M)


def _foot(walls: Sites, along: Floats) -> Floats:
    points = walls.center + (along - walls.along)[:, None] * rightward(walls.normal)
    return np.column_stack([(points + LIFT_OFF_M * walls.normal)[:, :2], walls.floor_z])
