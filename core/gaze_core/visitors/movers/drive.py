"""Drivers follow the road: round a circuit, from an entrance to an exit, or across a town."""

from itertools import permutations

import numpy as np
import scipy  # loads `ndimage` on first use, which most runs never make
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import connected_components, dijkstra

from ...arrays import UP, Floats, Ints, azimuth, length, unit
from ...brief.visitors import VisitorSettings
from ...errors import BadInput
from ...level.level import Role
from ...level.survey import Survey
from ...progress import Progress, Work
from ..trajectories import STEP_M, Trajectories
from .circuit import lap_of
from .journey import End, Trip, asked_trips, far_ends, has_gates, marked_ends
from .lines import smooth_lines
from .ways import efforts, spread_over, trace

DRIVERS_PER_SIMULATED = 0.1  # those on one trip all take the same line, so a few are enough
ROUNDED_M, MARGIN_M = 8.0, 2.0  # of a bend, to each side; and from the middle of a car to the edge
MOST_ENDS, SIDE_ROAD_M = 13, 30.0  # places to drive to; and how far off the main road each lies
RACING_SPEED = 28.0  # m/s, about 100 km/h, on the straights of a circuit
# In m/s2: sideways in a bend, speeding up, and braking. Drivers accept about 0.3 g; tyres give 1 g.
ROAD_GRIP, RACING_GRIP = (3.0, 2.0, 3.5), (9.0, 5.0, 9.0)
SLOWEST = 3.0  # m/s
BEND_M = 10.0  # over which a bend's curvature is taken
LOOK_AHEAD_S = 1.5  # drivers look into a bend 1 to 2 s before they steer (Land and Lee 1994)
CHASE_BEHIND_M, CHASE_ABOVE_M = 6.0, 1.3  # from the driver's eye


def drive(survey: Survey, settings: VisitorSettings, seed: int) -> Work[Trajectories]:
    """Each driver takes a smooth line, slows for its bends and looks into them."""
    costs, lap = efforts(survey.network), []
    if survey.floor.driven.any() and not (settings.journeys or has_gates(survey.level)):
        starts = marked_ends(survey, connected_components(costs)[1])
        start = next((int(end.nodes[0]) for end in starts if end.role == Role.ENTRANCE), None)
        lap = lap_of(survey, costs, start)
    if lap:
        ways = {"anticlockwise": [lap], "clockwise": [lap[::-1]], "both": [lap, lap[::-1]]}
        taken = ways[settings.direction]
    else:
        taken = yield from _ways(survey, settings, costs, np.random.default_rng(seed))
    top = settings.speed or (RACING_SPEED if lap else settings.usual.habits.speed)
    distinct = list(dict.fromkeys(tuple(way) for way in taken if len(way) > 1)) or [(0,)]
    lines = smooth_lines(survey, distinct, ROUNDED_M, MARGIN_M)
    grip = RACING_GRIP if lap else ROAD_GRIP
    drives = {
        way: _driven(line, top, grip, settings) for way, line in zip(distinct, lines, strict=True)
    }
    rows = [drives[tuple(way)] for way in taken if len(way) > 1]
    visitor = np.arange(len(rows)).repeat([len(seconds) for *_, seconds in rows])
    return Trajectories(visitor, *map(np.concatenate, zip(*rows, strict=True)))


def _driven(
    line: Floats, top: float, grip: tuple[float, float, float], settings: VisitorSettings
) -> tuple[Floats, Floats, Floats]:
    """The eye, heading and seconds of each step along one line."""
    along = np.append(0, np.cumsum(length(np.diff(line, axis=0))))
    count = int(np.ceil(along[-1] / STEP_M))
    at, step_m = (np.arange(count) + 0.5) * along[-1] / count, along[-1] / count
    # The line goes on straight past its ends, where the camera and the gaze may lie.
    far = LOOK_AHEAD_S * top + CHASE_BEHIND_M + BEND_M
    before, after = (line[a] + far * unit(line[a] - line[b]) for a, b in ((0, 1), (-1, -2)))
    line, along = np.vstack([before, line, after]), np.hstack([-far, along, along[-1] + far])

    def point(metres: Floats) -> Floats:
        return np.stack([np.interp(metres, along, axis) for axis in line.T], axis=1)

    here = point(at)
    turn = azimuth(point(at + BEND_M) - here) - azimuth(here - point(at - BEND_M))
    curvature = np.abs((turn + np.pi) % (2 * np.pi) - np.pi) / BEND_M
    sideways, speeding, braking = grip
    # Under a steady force the square of the speed changes in proportion to the distance.
    squared = np.minimum(np.maximum(sideways / (curvature + 1e-9), SLOWEST**2), top**2)
    squared = np.minimum.accumulate(squared - 2 * speeding * at) + 2 * speeding * at
    squared = np.minimum.accumulate((squared + 2 * braking * at)[::-1])[::-1] - 2 * braking * at
    speed = np.sqrt(squared)

    chase = settings.settled_view == "chase"
    feet = point(at - CHASE_BEHIND_M) if chase else here
    # The camera turns half way from the car's own heading to the point that the driver steers for.
    ahead = unit(point(at + LOOK_AHEAD_S * speed) - feet) + unit(point(at + 2.0) - feet)
    heading = unit(scipy.ndimage.uniform_filter1d(ahead, round(2.0 / STEP_M), axis=0))
    return feet + UP * (settings.eye_m + CHASE_ABOVE_M * chase), heading, step_m / speed


def _ways(
    survey: Survey, settings: VisitorSettings, costs: csr_matrix, random: np.random.Generator
) -> Work[list[list[int]]]:
    trips = _trips(survey, settings)
    count = max(
        round(DRIVERS_PER_SIMULATED * settings.simulated), min(len(trips), settings.simulated)
    )
    if len({share for *_, share in trips}) == 1 and len(trips) <= count:
        count = len(trips)
    trees: dict[End, Ints] = {}
    ways: list[list[int]] = []
    for trip in spread_over(np.array([share for *_, share in trips]), count, random):
        yield Progress("Walking the visitors", len(ways) / count)
        origin, destination, _ = trips[trip]
        if destination not in trees:
            found = dijkstra(costs, indices=destination.nodes[0], return_predecessors=True)
            trees[destination] = found[1]
        ways.append(trace(trees[destination].data, origin.nodes[0]))
    return ways


def _trips(survey: Survey, settings: VisitorSettings) -> list[Trip]:
    network = survey.network
    piece = connected_components(network.lengths)[1]
    ends = marked_ends(survey, piece)
    if settings.journeys:
        return asked_trips(ends, settings.journeys, piece)
    starts, stops = (
        [end for end in ends if end.role == role] for role in (Role.ENTRANCE, Role.EXIT)
    )
    if not (starts and stops):
        return _across(survey, np.flatnonzero(piece == np.bincount(piece, network.area).argmax()))
    trips = [(a, b, 1.0) for a in starts for b in stops if piece[a.nodes[0]] == piece[b.nodes[0]]]
    if not trips:
        raise BadInput(
            "No ground leads from the entrance to the exit: close the gap, or draw a route curve."
        )
    return trips


def _across(survey: Survey, nodes: Ints) -> list[Trip]:
    """From end to end, and to every part of the road that those two trips do not pass."""
    network = survey.network
    ends = far_ends(network, nodes, MOST_ENDS)
    previous = dijkstra(network.lengths, indices=ends[0].nodes[0], return_predecessors=True)[1]
    passed, kept = trace(previous, ends[1 % len(ends)].nodes[0]), ends[:2]
    to_passed = dijkstra(network.lengths, indices=passed, min_only=True)
    kept += [end for end in ends[2:] if to_passed[end.nodes[0]] > SIDE_ROAD_M]
    return [(a, b, 1.0) for a, b in permutations(kept, 2)] or [(ends[0], ends[0], 1.0)]
