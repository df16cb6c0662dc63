"""The circuit's plan, and the lie of the land."""

import numpy as np

from ..outlines import rounded, spaced

HALF_WIDTH_M, VERGE_M = 6.0, 17.0  # from the centre line to the asphalt's edge, and to the terrain
STEP_M = 2.5
CORNERS = np.array(  # x, y and radius
    [
        (195, 0, 38),
        (205, 200, 23),  # the hairpin
        (155, 203, 23),
        (140, 95, 32),
        (65, 90, 42),  # the esses
        (15, 158, 40),
        (-50, 122, 40),
        (-120, 188, 42),
        (-208, 150, 45),
        (-178, 0, 48),
    ],
    dtype=float,
)


def centre_line() -> np.ndarray:
    """A closed path of straights and arcs, which follows the land."""
    plan = rounded(CORNERS * (1, 1, 0), CORNERS[:, 2], 40)
    points = spaced(plan, STEP_M)[0]
    points[:, 2] = land_height(points)
    return points


def land_height(points: np.ndarray) -> np.ndarray:
    """Gentle swells, which fade out towards the main straight and its buildings."""
    x, y = points[:, 0], points[:, 1]
    swells = 4 + 4 * np.sin(x / 75 + 0.6) + 2.5 * np.sin(y / 60 + x / 140)
    return swells * ramp(np.abs(y), 42, 190)


def ramp(value: np.ndarray, start: float, end: float) -> np.ndarray:
    """Smoothstep: 0 up to the start, and 1 from the end."""
    share = np.clip((value - start) / (end - start), 0, 1)
    return share**2 * (3 - 2 * share)
