"""From ways over the coarse network of an open level to smooth lines that stay on its floor."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Floats, length
from ...level.graphs import point_tree
from ...level.survey import Survey
from .smoothing import evenly, moving_average

SPACING_M = 2.0
ROUNDS_PER_M = 1.5  # of the window: a line is pulled straight, and pushed back onto the floor
MOST_PULL_M = 1.2  # in one round; more could jump to another part of the floor
SLOPES = np.array([1.0, 1.0, 0.5])  # a line that is pulled straight also leaves a hilly floor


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
    inner = _inner_cells(survey, margin_m)
    tree = point_tree(inner * SLOPES)
    for _ in range(round(ROUNDS_PER_M * window_m)):
        pull = moving_average(points, np.minimum(window_m / SPACING_M, to_end)) - points
        points = points + pull * np.minimum(MOST_PULL_M / (length(pull) + 1e-9), 1)[:, None]
        distance, cell = tree.query(points * SLOPES)
        astray = np.clip(1 - 0.7 * survey.floor.cell_m / (distance + 1e-9), 0, 1) * (to_end > 0)
        points[:, :2] += (inner[cell, :2] - points[:, :2]) * astray[:, None]
        points[:, 2] = inner[cell, 2]
    for _ in range(2):
        points = moving_average(points, np.minimum(window_m / SPACING_M / 3, to_end))
    return np.split(points, np.flatnonzero(np.diff(way)) + 1)


def _inner_cells(survey: Survey, margin_m: float) -> Floats:
    """Those away from the edge, or in the middle of a narrow way."""
    floor, network = survey.floor, survey.network
    edges = point_tree(floor.points[floor.edge])
    to_edge = edges.query(floor.points, distance_upper_bound=margin_m)[0]
    narrow = to_edge >= network.to_edge[floor.node] - 1e-6
    return floor.points[np.isinf(to_edge) | narrow]
