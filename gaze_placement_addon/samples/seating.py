"""Raked rows of seats. The front of a stand is a path, with what is watched to its left."""

from collections.abc import Callable

import numpy as np
from scipy.spatial import KDTree

from .kit import Material, Model
from .outlines import UP, left_of, offset, spaced
from .palette import tint

TREAD_M, SEAT_M = 0.85, 0.56
BLOCK_M, AISLE_M = 12.0, 1.3  # from one aisle to the next, and the width of one
SEAT_PROFILE = ((-0.72, 0.82), (-0.66, 0.4), (-0.28, 0.42))  # to the left, and up


def terrace(part: Model, front: np.ndarray, rows: range, rise: float, closed: bool) -> None:
    """The concrete steps of these rows. Row 0 is level with the front."""
    profile = [
        (-(row + edge) * TREAD_M, (row + step) * rise)
        for row in rows
        for edge, step in ((0, 0), (1, 0), (1, 1))
    ]
    part.sweep(front, profile[::-1], tint("Concrete"), closed)


def seats(
    part: Model,
    front: np.ndarray,
    rows: range,
    rise: float,
    colour: Material,
    closed: bool,
    gap: Callable[[np.ndarray], np.ndarray] | None = None,
) -> None:
    """Seats on the steps of `terrace`, in blocks between aisles. `gap` says where none go."""
    aisles, ahead = spaced(front, BLOCK_M, closed)
    for row in rows:
        points, along = spaced(offset(front, -row * TREAD_M, row * rise, closed), SEAT_M, closed)
        mouths = aisles - row * TREAD_M * left_of(ahead) + row * rise * UP
        free = KDTree(mouths).query(points)[0] > (AISLE_M + SEAT_M) / 2
        if gap:
            free &= ~gap(points)
        points, along = points[free], along[free]
        corners = [
            points + left * left_of(along) + up * UP + side * 0.42 * SEAT_M * along
            for left, up in SEAT_PROFILE
            for side in (-1, 1)
        ]
        quads = 6 * np.arange(len(points))[:, None] + np.array([0, 1, 3, 2, 2, 3, 5, 4])
        vertices = np.stack(corners, axis=1).reshape(-1, 3)
        part.add(vertices.tolist(), quads.reshape(-1, 4).tolist(), colour)
