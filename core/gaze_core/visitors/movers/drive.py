"""Drivers follow the road from an entrance to an exit, or else from end to end."""

import numpy as np
from scipy.sparse.csgraph import connected_components, dijkstra

from ...brief.visitors import VisitorSettings
from ...errors import BadInput
from ...level.level import Role
from ...level.survey import Survey
from ...progress import Progress, Work
from ..trajectories import Trajectories
from .journey import Trip, asked_trips, far_ends, marked_ends
from .smoothing import walked
from .ways import efforts, spread_over, trace

DRIVERS_PER_SIMULATED = 0.1  # all take the same line, so a few are enough
WIDEST_BEND_M = 20.0


def drive(survey: Survey, settings: VisitorSettings, seed: int) -> Work[Trajectories]:
    """Each driver takes the shortest way that keeps off the edges, at a steady speed."""
    network, random = survey.network, np.random.default_rng(seed)
    trips, costs = _trips(survey, settings), efforts(network)
    count = max(round(DRIVERS_PER_SIMULATED * settings.simulated), 2 * len(trips))
    ways: list[list[int]] = []
    for origin, destination, _ in trips:
        yield Progress("Walking the visitors", len(ways) / len(trips))
        previous = dijkstra(costs, indices=destination.nodes[0], return_predecessors=True)[1]
        ways.append(trace(previous, origin.nodes[0]))
    taken = [
        ways[trip] for trip in spread_over(np.array([share for *_, share in trips]), count, random)
    ]
    return walked(network, taken, range(count), settings, WIDEST_BEND_M, random, sway_m=0.0)


def _trips(survey: Survey, settings: VisitorSettings) -> list[Trip]:
    piece = connected_components(survey.network.lengths)[1]
    ends = marked_ends(survey, piece)
    if settings.journeys:
        return asked_trips(ends, settings.journeys, piece)
    starts, stops = (
        [end for end in ends if end.role == role] for role in (Role.ENTRANCE, Role.EXIT)
    )
    if not (starts and stops):
        largest = np.bincount(piece, survey.network.area).argmax()
        one, other = far_ends(survey.network, np.flatnonzero(piece == largest))[:2]
        return [(one, other, 1.0), (other, one, 1.0)]
    trips = [(a, b, 1.0) for a in starts for b in stops if piece[a.nodes[0]] == piece[b.nodes[0]]]
    if not trips:
        raise BadInput(
            "No ground leads from the entrance to the exit: close the gap, or draw a route curve."
        )
    return trips
