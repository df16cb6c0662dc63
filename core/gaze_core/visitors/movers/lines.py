"""From ways over the coarse network of an open level to smooth lines that stay on its floor."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Bools, Floats, length
from ...level.graphs import point_tree
from ...level.survey import Survey
from .smoothing import evenly, moving_average

SPACING_M = 2.0
ROUNDS_PER_M = 2.0  # of pulling a line straight, for each metre of the window
PULLS_M = (1.0, 0.4)  # by turns; more could jump to another part of the floor
SLOPES = np.array([1.0, 1.0, 0.7])  # a line that is pulled straight also leaves a hilly floor


def smooth_lines(
    survey: Survey, ways: Sequence[Sequence[int]], window_m: float, margin_m: float
) -> list[Floats]:
    """(k, 3) points for each way that has a length, pulled taut like an elastic band.

    Bends are rounded over `window_m` to each side. Lines keep `margin_m` from the floor's edge
    where it is wide enough.
    """
    way, points, _ = evenly(survey.network, ways, SPACING_M)
    rows = np.arange(len(way))
    to_end = np.minimum(rows - way.searchsorted(way), way.searchsorted(way, "right") - 1 - rows)
    kept = _away_from_the_edge(survey, margin_m)
    inner, driven = survey.floor.points[kept], np.append(survey.floor.driven[kept], True)
    tree = point_tree(inner * SLOPES)
    on_floor_m = 0.75 * survey.floor.cell_m
    distance, cell = tree.query(points * SLOPES)
    astray = (distance > on_floor_m) & (to_end > 0)
    points[astray], on_the_road = inner[cell[astray]], driven[cell]
    # A point that would leave the floor or its pavement stays, so that the line cannot slip past a corner.
    for number in range(round(ROUNDS_PER_M * window_m)):
        pull = moving_average(points, np.minimum(window_m / SPACING_M, to_end)) - points
        pull *= np.minimum(PULLS_M[number % len(PULLS_M)] / (length(pull) + 1e-9), 1)[:, None]
        distance, cell = tree.query((points + pull) * SLOPES, distance_upper_bound=on_floor_m)
        points += pull * (np.isfinite(distance) & (on_the_road | ~driven[cell]))[:, None]
    for _ in range(2):
        points = moving_average(points, np.minimum(window_m / SPACING_M / 4, to_end))
    return np.split(points, np.flatnonzero(np.diff(way)) + 1)


def _away_from_the_edge(survey: Survey, margin_m: float) -> Bools:
    """For each cell. The middle of a narrow way counts."""
    floor, network = survey.floor, survey.network
    edges = point_tree(floor.points[floor.edge])
    to_edge = edges.query(floor.points, distance_upper_bound=margin_m)[0]
    widest, links = network.to_edge.copy(), network.lengths.tocoo()
    np.maximum.at(widest, links.row, network.to_edge[links.col])
    return to_edge >= np.minimum(widest[floor.node] - floor.cell_m, margin_m)
