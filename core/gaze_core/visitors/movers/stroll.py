"""A town's walkers go on errands from door to door, by the pavements."""

import numpy as np
from scipy.sparse.csgraph import dijkstra

from ...arrays import Floats, compass
from ...brief.visitors import VisitorSettings
from ...level.outdoors.streets import IN_TOWN_M, to_facade
from ...level.survey import Survey
from ...progress import Progress, Work
from ..trajectories import Trajectories, visits_from_paths
from .journey import at_their_own_pace, crowd_size, has_gates, ways_between_places
from .lines import smooth_lines
from .ways import efforts, spread_over, trace

LONGEST_ERRAND_M = 400.0  # five minutes, the planner's usual walking distance
NEXT_DOOR_M = 30.0
DOOR_M = 5.0  # an errand ends this near to a wall, for the most part
OPEN_GROUND = 0.03  # as often as at a door; and out of town, as much less again
ROUNDED_M, MARGIN_M = 2.0, 0.6  # of a corner, to each side; and kept from a wall
SWEEP_M = 20.0  # strips in which the town is counted, so that errands begin all over it


def stroll(survey: Survey, settings: VisitorSettings, seed: int) -> Work[Trajectories]:
    """Between the marked places if there are journeys or gates, and otherwise all over town."""
    count, random = crowd_size(settings), np.random.default_rng(seed)
    if settings.journeys or has_gates(survey.level):
        ways = (yield from ways_between_places(survey, count, settings.journeys, random))[0]
    else:
        ways = yield from _errands(survey, count, random)
    lines = smooth_lines(survey, ways, ROUNDED_M, MARGIN_M)
    walks = visits_from_paths(lines, range(len(lines)), settings.pace, settings.eye_m)
    return at_their_own_pace(walks, settings)


def _errands(survey: Survey, count: int, random: np.random.Generator) -> Work[list[list[int]]]:
    """Each is walked there by one visitor, and back by another."""
    network, costs, ways = survey.network, efforts(survey.network), []
    appeal, local = _appeal(survey), survey.floor.frame.local(network.points)
    order = np.lexsort((local[:, 1].round(2), local[:, 0] // SWEEP_M))
    origins = order[spread_over(appeal[order], count // 2, random)]
    for number, origin in enumerate(origins):
        yield Progress("Walking the visitors", number / len(origins))
        effort, previous = dijkstra(
            costs, indices=origin, return_predecessors=True, limit=2 * LONGEST_ERRAND_M
        )
        # Nobody sets out for next door.
        odds = appeal * np.where(np.isfinite(effort), np.minimum(effort, NEXT_DOOR_M), 0)
        if odds.any():
            way = trace(previous.data, int(order[spread_over(odds[order], 1, random)[0]]))
            ways += [way, way[::-1]]
    return ways or [[0]]


def _appeal(survey: Survey) -> Floats:
    """As the end of an errand: paving before a wall has most, and a park or a bridge a little."""
    network = survey.network
    away_m = to_facade(network.points, survey.floor.frame, survey.solid, IN_TOWN_M)
    # A wall at the very edge of all the ground is likely the map's boundary, which has no doors.
    outward = network.points @ compass(8, survey.floor.angle).T
    away_m[(outward > outward.max(axis=0) - DOOR_M).any(axis=1)] += 2 * DOOR_M
    near = np.exp(-away_m / DOOR_M) + OPEN_GROUND * np.where(np.isinf(away_m), OPEN_GROUND, 1)
    return network.area / network.dislike**3 * near
