"""From ways along the network's grid to the smooth lines that people take."""

from collections.abc import Sequence

import numpy as np

from ...arrays import UP, Floats, Ints, length, ragged, rightward, unit
from ...brief.visitors import VisitorSettings
from ...errors import BadInput
from ...level.floor.floor import Network
from ..trajectories import STEP_M, Trajectories

PASSES = 3  # of a moving average, which together come close to a Gaussian
REACH = 2.0  # a point is averaged over this many times its room, to each side
ROOM_USED = 0.75  # the share of its room by which a point may leave the network's way
TURN_M = 1.0  # the head and the camera turn through a corner within this far to each side
SWAY_M, SWAY_LENGTH_M = 0.6, (12.0, 40.0)  # each visitor's drift to the side, and its wavelength


def walked(
    network: Network,
    ways: Sequence[Sequence[int]],
    visitors: Sequence[int],
    settings: VisitorSettings,
    widest_m: float,
    random: np.random.Generator,
    sway_m: float = SWAY_M,
) -> Trajectories:
    """Walk lists of nodes, cutting their corners as far as the floor around each allows.

    `visitors` gives each way's walker, in rising order. No corner is cut over more than `widest_m`.
    """
    way, points, room = evenly(network, ways, STEP_M)
    first, last = way.searchsorted(way), way.searchsorted(way, "right") - 1
    to_end = np.minimum(np.arange(len(way)) - first, last - np.arange(len(way)))
    half = np.minimum(np.clip(REACH * room, STEP_M, widest_m) / STEP_M, to_end)
    smooth = points
    for _ in range(PASSES):
        smooth = moving_average(smooth, half)

    phase = random.uniform(0, 2 * np.pi, len(ways))[way]
    length_m = random.uniform(*SWAY_LENGTH_M, len(ways))[way]
    drift = np.sin(phase + 2 * np.pi * STEP_M * np.arange(len(way)) / length_m)
    drift *= np.minimum(sway_m, 0.1 * STEP_M * to_end) * np.minimum(room / 2, 1)
    shift = smooth + rightward(_tangents(smooth, first, last, 2)) * drift[:, None] - points
    feet = points + shift * np.minimum(ROOM_USED * room / (length(shift) + 1e-9), 1)[:, None]

    going = np.flatnonzero(np.arange(len(way)) < last)
    stride = np.diff(feet, axis=0).take(going, 0)
    ahead = _tangents(feet, first, last, round(TURN_M / STEP_M))
    heading = (ahead[:-1] + ahead[1:] + 1e-3 * np.diff(points, axis=0)).take(going, 0)
    walker = np.asarray(visitors)[way[going]]
    return Trajectories(
        np.cumsum(np.diff(walker, prepend=walker[0]) > 0),
        feet.take(going, 0) + stride / 2 + UP * settings.eye_m,
        unit(heading * (1, 1, 0) + (1e-9, 0, 0)),
        np.maximum(length(stride), 1e-3) / settings.pace,
    )


def evenly(
    network: Network, ways: Sequence[Sequence[int]], apart_m: float
) -> tuple[Ints, Floats, Floats]:
    """Points along all the ways: each one's way, place, and room to the floor's edge."""
    of_node, nodes = ragged(np.array([len(each) for each in ways]))[0], np.concatenate(ways)
    joined = np.diff(of_node) == 0
    metres = np.where(joined, length(np.diff(network.points.take(nodes, 0), axis=0)), 0.0)
    totals = np.bincount(of_node[1:], metres, len(ways))
    if not totals.any():
        raise BadInput(
            "The floor is too small to walk on: check --scale, or give --start on a larger floor."
        )
    clock = np.append(0, np.cumsum(metres + ~joined))
    strides = np.ceil(totals / apart_m).astype(int)
    way, rank = ragged(strides + (strides > 0))
    at = clock[of_node.searchsorted(way)] + rank * (totals / np.maximum(strides, 1))[way]
    points = np.stack(
        [np.interp(at, clock, axis) for axis in network.points.take(nodes, 0).T], axis=1
    )
    # The edge is no nearer than a node's own room, less the way to that node.
    after = np.clip(clock.searchsorted(at), 1, len(clock) - 1)
    room = [network.to_edge[nodes[end]] - np.abs(clock[end] - at) for end in (after - 1, after)]
    return way, points, np.maximum(np.maximum(*room), 0.0)


def moving_average(points: Floats, half: Floats) -> Floats:
    """Over `half` rows to each side. That need not be whole, so the result has no jumps."""
    offsets = points - points[0]
    sums, rows = np.vstack([np.zeros(3), np.cumsum(offsets, axis=0)]), np.arange(len(points))
    whole, part = half.astype(int), (half % 1)[:, None]
    outer = offsets.take(rows - whole - 1, 0, mode="clip") + offsets.take(
        rows + whole + 1, 0, mode="clip"
    )
    total = sums.take(rows + whole + 1, 0) - sums.take(rows - whole, 0) + part * outer
    return points[0] + total / (2 * half[:, None] + 1)


def _tangents(points: Floats, first: Ints, last: Ints, rows: int) -> Floats:
    """The chord from so many rows before each point to as many after it, within its own way."""
    here = np.arange(len(points))
    return points.take(np.minimum(here + rows, last), 0) - points.take(
        np.maximum(here - rows, first), 0
    )
