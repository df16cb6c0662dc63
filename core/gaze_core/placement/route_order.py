"""The order in which a visitor meets the walls."""

import numpy as np
from scipy.sparse.csgraph import dijkstra, shortest_path

from ..arrays import UP, Bools, Floats, Ints, distinct_rows, dot, length, rightward, steady
from ..level.floor.floor import Network
from ..level.graphs import symmetric
from ..level.level import Role
from ..level.survey import Survey
from ..mounts.sites import Sites
from ..visitors.trajectories import STEP_M, Trajectories, visits_from_paths

STOREY_CHANGE_M = 40.0  # so that a storey is finished before the next is begun
CUT_OFF_M = 1000.0


def route_order(survey: Survey, trajectories: Trajectories, walls: Sites) -> tuple[Ints, Bools]:
    """The walls in the order of the route, and whether each is passed from its left to its right.

    The route is the designer's if there is one. Otherwise it leads from the entrance through each room in turn.
    """
    if steps := _drawn_route(survey):
        return _along(survey, walls, steps.eye, steps.heading)
    start = start_of_route(survey, trajectories)
    return _room_by_room(survey.network, walls, start), np.ones(len(walls), bool)


def start_of_route(survey: Survey, trajectories: Trajectories) -> Floats:
    """A point on the floor: where the designer's route begins, or the entrance, or a visit."""
    if steps := _drawn_route(survey):
        return survey.floor.points[survey.floor.nearest(steps.eye[:1])[0][0]]
    entrances = [
        np.add(place.low, place.high) / 2 * (1, 1, 0) + UP * place.low[2]
        for place in survey.level.places
        if place.role == Role.ENTRANCE
    ]
    return entrances[0] if entrances else trajectories.eye[0] - UP * 1.6


def progress_on_route(survey: Survey, trajectories: Trajectories) -> Floats:
    """For each node, the metres walked before it is first reached."""
    steps = _drawn_route(survey)
    points = steps.eye if steps else start_of_route(survey, trajectories)[None]
    step, aside = _nearest_steps(survey, points)
    return step * STEP_M + np.minimum(aside, CUT_OFF_M)


def _drawn_route(survey: Survey) -> Trajectories | None:
    routes = survey.level.routes
    steps = visits_from_paths(routes, [0] * len(routes), 1.0, 0.0) if routes else None
    return steps if steps and len(steps.eye) else None


def _nearest_steps(survey: Survey, points: Floats) -> tuple[Ints, Floats]:
    """For each node, the first step that is nearest on foot, or else the last; and how far."""
    floor = survey.floor
    nodes, first_step = np.unique(floor.node[floor.nearest(points)[0]], return_index=True)
    walk, _, source = dijkstra(
        survey.network.lengths, indices=nodes, min_only=True, return_predecessors=True
    )
    return np.where(source < 0, len(points) - 1, first_step[np.searchsorted(nodes, source)]), walk


def _along(survey: Survey, walls: Sites, points: Floats, heading: Floats) -> tuple[Ints, Bools]:
    step = _nearest_steps(survey, points)[0][walls.node]
    return np.argsort(step, kind="stable"), dot(heading[step], rightward(walls.normal)) > -0.5


def _room_by_room(network: Network, walls: Sites, start: Floats) -> Ints:
    """Each room clockwise from where it is entered, which passes every wall from left to right."""
    room = network.room[walls.node]
    middles = np.stack([np.bincount(network.room, axis) for axis in network.points.T], axis=1)
    middles = middles / np.maximum(np.bincount(network.room), 1)[:, None]
    first = int(network.room[length(network.points - start).argmin()])
    rooms = np.append(first, np.setdiff1d(room, first))
    distances, before = _between_rooms(network, middles, rooms)
    tour, order = _short_tour(distances[:, rooms]), []
    for last, here in zip([-1, *tour], tour, strict=False):
        neighbour = before[last, rooms[here]] if last >= 0 else -1
        entry = (middles[neighbour] if neighbour >= 0 else start) - middles[rooms[here]]
        inside = np.flatnonzero(room == rooms[here])
        bearing = steady(np.angle((walls.center[inside] - middles[rooms[here]])[:, :2] @ (1, 1j)))
        order.append(
            inside[
                np.argsort((np.angle(entry[:2] @ (1, 1j)) - bearing) % (2 * np.pi), kind="stable")
            ]
        )
    return np.concatenate(order)


def _between_rooms(network: Network, middles: Floats, rooms: Ints) -> tuple[Floats, Ints]:
    """From each of `rooms` to every room: the walk from middle to middle, and the last room on the way."""
    pairs = network.room[np.transpose(network.lengths.nonzero())]
    pairs = pairs[pairs[:, 0] < pairs[:, 1]]
    pairs = pairs[distinct_rows(pairs)[0]]
    strides = middles[pairs[:, 0]] - middles[pairs[:, 1]]
    links = symmetric(
        len(middles), pairs, length(strides) + STOREY_CHANGE_M * np.abs(strides[:, 2]) / 3 + 0.01
    )
    distances, before = shortest_path(links, "D", indices=rooms, return_predecessors=True)
    return np.where(
        np.isfinite(distances), distances, CUT_OFF_M + length(middles[rooms, None] - middles)
    ), before


def _short_tour(distances: Floats) -> list[int]:
    """A short open tour from 0: always to the nearest, then any part is reversed where that saves a walk."""
    tour, left = [0], list(range(1, len(distances)))
    while left:
        tour.append(left.pop(distances[tour[-1], left].argmin()))
    table, stops = (
        np.pad(distances, (0, 1)),
        np.array([*tour, len(tour)]),
    )  # the end is free to reach from anywhere
    for first in [*range(1, len(tour) - 1)] * 3:
        before, start, ends, after = (
            stops[first - 1],
            stops[first],
            stops[first:-1],
            stops[first + 1 :],
        )
        saved = (
            table[before, start] + table[ends, after] - table[before, ends] - table[start, after]
        )
        if saved.max() > 1e-6:
            stops[first : first + saved.argmax() + 1] = ends[: saved.argmax() + 1][::-1].copy()
    return stops[:-1].tolist()
