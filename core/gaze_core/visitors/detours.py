"""Keep the visitors of a level through an edit, and lead them round what has come in their way."""

from dataclasses import replace

import numpy as np
from scipy.sparse.csgraph import dijkstra

from ..arrays import UP, Bools, Floats, Ints, dot, length, runs, unit
from ..brief.visitors import VisitorSettings
from ..level.edit import Edit
from ..level.floor.floor import Network
from ..level.graphs import point_tree
from ..level.survey import Survey
from .crowd import Crowd
from .exposure import PROBING_TIER, Traffic
from .movers.ways import efforts, trace
from .trajectories import LONGEST_STRIDE_M, Trajectories

BODY_M = np.array([0.55, 1.0, 1.5])  # the heights at which a stride must be clear
HEAD_M = 2.0  # what hangs lower than this over a floor may change it
ASIDE_M = 1.0  # a route that passes no nearer to an object is not in its way
OFF_FLOOR_M = 0.1  # a foot that is so much farther from the floor than before has lost it
LEAD_STEPS = 4  # a detour leaves the route this many steps early, and joins it as many late
# Our judgement of an edit that would change where visitors go: it opens or closes more floor than
# a car stands on, or changes a walk by more than a way round a table.
MOST_FLOOR_M2, LONGEST_DETOUR_M = 12.0, 4.0
AROUND_M, SEARCHED_M = 3.0, 12.0  # walks are compared between nodes so near, by ways so near
MOST_SOURCES = 8  # of those walks, for each box


def detoured(
    crowd: Crowd, visitors: VisitorSettings, before: Survey, after: Survey
) -> Crowd | None:
    """The crowd of `before`, with the same times. None if people would now go other ways."""
    edit = Edit.between(before.level, after.level)
    twin = before.network.twins_in(after.network)
    if edit is None or not _same_ways(before.network, after.network, twin, edit):
        return None
    visits = _led_round(crowd.trajectories, visitors.eye_m, edit, before, after)
    if visits is None:
        return None
    node = np.empty(len(visits.poses.eye), int)
    node[visits.poses.of_step] = twin[crowd.traffic.node[crowd.trajectories.poses.of_step]]
    feet = visits.poses.eye - UP * visitors.eye_m
    stale = (node < 0) | edit.near(feet, SEARCHED_M, HEAD_M)
    node[stale] = after.floor.node[after.floor.nearest(feet[stale])[0]]
    enclosed = _still_enclosed(crowd.traffic, twin, edit, before, after)
    traffic = Traffic.of(visits, after, visitors, node, enclosed)
    return Crowd(visits, traffic, crowd.sampling, ())


def _still_enclosed(
    traffic: Traffic, twin: Ints, edit: Edit, before: Survey, after: Survey
) -> Ints | None:
    """The rooms that have no view of another storey. None if the edit may have opened one."""
    eyes = traffic.tiers[PROBING_TIER]
    for marks in edit.marks():
        near = np.array(eyes.tree.query_ball_point(marks.mean(axis=0), 2 * eyes.reach_m), int)
        seeing = near[after.sight.clear(eyes.eye[near, None], marks).any(axis=1)]
        if len(np.unique(eyes.storey[seeing])) > 1:
            return None
    room, was = after.network.room[twin], np.isin(before.network.room, traffic.enclosed)
    return np.setdiff1d(room[was & (twin >= 0)], room[~was & (twin >= 0)])


def _led_round(
    visits: Trajectories, eye_m: float, edit: Edit, before: Survey, after: Survey
) -> Trajectories | None:
    feet = visits.eye - UP * eye_m
    lost = _lost_steps(visits, feet, edit, before, after)
    if not len(lost):
        return visits
    around = np.flatnonzero(edit.near(after.network.points, SEARCHED_M, HEAD_M))
    costs, nodes = efforts(after.network)[around][:, around], after.network.points[around]
    tree, eye, heading = point_tree(nodes), visits.eye.copy(), visits.heading.copy()
    for steps in _stretches(visits, lost):
        ends = feet[steps][[0, -1]]
        on_floor = after.floor.nearest(ends)[0]
        first, last = tree.query(after.network.points[after.floor.node[on_floor]])[1]
        walk, previous = dijkstra(costs, indices=last, return_predecessors=True)
        if not np.isfinite(walk[first]):
            return None
        # A visit that began or ended where the object now is does so beside it.
        ends = np.where(np.isin([steps.start, steps.stop - 1], lost)[:, None], np.nan, ends)
        way = np.vstack([ends[0], nodes[trace(previous.tolist(), int(first))], ends[1]])
        moved = _along(way[np.isfinite(way[:, 0])], feet[steps])
        eye[steps], heading[steps] = moved + UP * eye_m, _turned(heading[steps], feet[steps], moved)
    return replace(visits, eye=eye, heading=heading)


def _same_ways(before: Network, after: Network, twin: Ints, edit: Edit) -> bool:
    """Whether the floor differs only beside the edit, and no walk past it is much changed."""
    was_there = np.bincount(twin[twin >= 0], minlength=len(after.points)) > 0
    for network, shared in (before, twin >= 0), (after, was_there):
        if not edit.near(network.points[~shared], SEARCHED_M, HEAD_M).all():
            return False
    for low, high in zip(edit.low, edit.high, strict=True):
        box = Edit(low[None], high[None], ())
        near = [box.near(each.points, SEARCHED_M, HEAD_M) for each in (before, after)]
        if abs(before.area[near[0]].sum() - after.area[near[1]].sum()) > MOST_FLOOR_M2:
            return False
        old = np.flatnonzero(box.near(before.points, AROUND_M, HEAD_M) & (twin >= 0))
        if not len(old):
            continue
        walks = _walks(before, near[0], old), _walks(after, near[1], twin[old])
        if (np.abs(walks[0] - walks[1]) > LONGEST_DETOUR_M).any():
            return False
    return True


def _walks(network: Network, within: Bools, nodes: Ints) -> Floats:
    """From a few of the nodes to all of them. A way that leaves `within` is merely long."""
    own = (np.cumsum(within) - 1)[nodes]
    sources = own[:: len(own) // MOST_SOURCES + 1]
    walks = dijkstra(network.lengths[within][:, within], indices=sources)[:, own]
    return np.minimum(walks, 4 * SEARCHED_M)


def _lost_steps(
    visits: Trajectories, feet: Floats, edit: Edit, before: Survey, after: Survey
) -> Ints:
    """The steps that have lost their floor, or from which the next can no longer be reached."""
    near = np.flatnonzero(edit.near(feet, ASIDE_M, HEAD_M))
    if not len(near):
        return near
    lost = after.floor.nearest(feet[near])[1] > before.floor.nearest(feet[near])[1] + OFF_FLOOR_M
    stride = (feet.take(near + 1, 0, mode="clip") - feet[near]) * _goes_on(visits)[near, None]
    body = feet[near] + BODY_M[:, None, None] * UP
    was, now = (each.solid.blocked(body, stride).any(axis=0) for each in (before, after))
    return near[lost | (now & ~was)]


def _goes_on(visits: Trajectories) -> Bools:
    """Whether each step is followed by another of the same visitor, with no jump."""
    stride = length(np.diff(visits.eye, axis=0, append=visits.eye[-1:]))
    return (np.diff(visits.visitor, append=-1) == 0) & (stride < LONGEST_STRIDE_M)


def _stretches(visits: Trajectories, lost: Ints) -> list[slice]:
    """The lost steps with their leads, each stretch within one unbroken walk."""
    led = np.zeros(len(visits.eye), bool)
    led[(lost[:, None] + np.arange(-LEAD_STEPS, LEAD_STEPS + 2)).clip(0, len(led) - 1)] = True
    goes_on, stretches = _goes_on(visits), []
    for first, end in zip(*runs(led), strict=True):
        for own in np.split(np.arange(first, end), np.flatnonzero(~goes_on[first : end - 1]) + 1):
            if np.isin(own, lost).any():
                stretches.append(slice(own[0], own[-1] + 1))
    return stretches


def _along(way: Floats, feet: Floats) -> Floats:
    """Points on a polyline, each as far through it as the feet were through their own."""
    new, old = (np.append(0, np.cumsum(length(np.diff(each, axis=0)))) for each in (way, feet))
    at = old / max(old[-1], 1e-9) * new[-1]
    return np.stack([np.interp(at, new, axis) for axis in way.T], axis=1)


def _turned(heading: Floats, feet: Floats, moved: Floats) -> Floats:
    """Those who faced their way face the new one. Those who stood or looked aside do not turn."""
    if len(feet) < 2:
        return heading
    old, new = (unit(np.gradient(each, axis=0) * (1, 1, 0)) for each in (feet, moved))
    walking = (dot(heading, old) > np.cos(np.pi / 4)) & new.any(axis=1)
    return np.where(walking[:, None], new, heading)
