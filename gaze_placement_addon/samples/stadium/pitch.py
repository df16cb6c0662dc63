"""The pitch, with the measures of the Laws of the Game, and the run-off around it."""

import math
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from ..kit import Model, model
from ..outlines import UP, circle, rectangle
from ..palette import tint

HALF_LENGTH_M, HALF_WIDTH_M = 52.5, 34.0
CIRCLE_M, PENALTY_M = 9.15, 11.0
AREAS_M = ((16.5, 20.16), (5.5, 9.16))  # the depth and half width of the penalty and goal areas
GOAL_M = (7.32, 2.44)
LINE_M, PAINT_M, STRIPES = 0.12, 0.01, 18


def turf() -> None:
    """Mown stripes, in a plain surround that reaches under the stands."""
    half = HALF_LENGTH_M / STRIPES
    with model("Pitch") as grass:
        for stripe, x in enumerate(
            np.linspace(half - HALF_LENGTH_M, HALF_LENGTH_M - half, STRIPES)
        ):
            corners = rectangle(half, HALF_WIDTH_M) + np.array([x, 0, 0])
            grass.face(corners, tint("Turf" if stripe % 2 else "Dark Turf"))
    with model("Run-off") as run_off:
        touchline = rectangle(HALF_LENGTH_M, HALF_WIDTH_M)
        run_off.sweep(touchline, [(-10, 0), (0, 0)], tint("Dark Turf"), closed=True)


def markings() -> None:
    """One half is drawn, and turned to make the other."""
    end, side = HALF_LENGTH_M, HALF_WIDTH_M
    spot = np.array([end - PENALTY_M, 0, 0])
    reach = math.acos((AREAS_M[0][0] - PENALTY_M) / CIRCLE_M)
    for turn in (0, 180):
        with model("Pitch Markings", turn) as paint:
            _line(paint, [(0, -side, 0), (end, -side, 0), (end, side, 0), (0, side, 0)])
            _line(paint, [(0, 0, 0), (0, side, 0)])
            _line(paint, _arc(CIRCLE_M, -math.pi / 2, math.pi / 2))
            for depth, y in AREAS_M:
                _line(paint, [(end, y, 0), (end - depth, y, 0), (end - depth, -y, 0), (end, -y, 0)])
            _line(paint, spot + _arc(CIRCLE_M, math.pi - reach, math.pi + reach))
            for y, start in ((side, math.pi), (-side, math.pi / 2)):
                _line(paint, np.array([end, y, 0]) + _arc(1, start, start + math.pi / 2))
            paint.face(spot + circle(0.15, 8) + PAINT_M * UP, tint("White"))


def goals() -> None:
    """Frames with a coarse net of cords, and the corner flags."""
    x, y, z, white = HALF_LENGTH_M, GOAL_M[0] / 2 + 0.06, GOAL_M[1] + 0.06, tint("White")
    for turn in (0, 180):
        with model("Goal", turn) as goal:
            goal.beam((x, -y - 0.06, z), (x, y + 0.06, z), 0.12, white)
            for post in (-y, y):
                goal.beam((x, post, 0), (x, post, z), 0.12, white)
            for across in np.linspace(-y, y, 19):
                goal.beam((x, across, z), (x + 2, across, z), 0.02, white)
                goal.beam((x + 2, across, z), (x + 2, across, 0), 0.02, white)
            for up in np.linspace(0.02, z, 7):
                cord = [(x, -y, up), (x + 2, -y, up), (x + 2, y, up), (x, y, up)]
                for start, end in pairwise(cord):
                    goal.beam(start, end, 0.02, white)
        for side in (-HALF_WIDTH_M, HALF_WIDTH_M):
            with model("Corner Flag", turn) as flag:
                flag.beam((x, side, 0), (x, side, 1.6), 0.04, white)
                flag.face([(x, side, 1.6), (x, side, 1.25), (x + 0.5, side, 1.42)], tint("Yellow"))


def _arc(radius: float, start: float, end: float) -> np.ndarray:
    angles = np.linspace(start, end, 17)
    return radius * np.column_stack([np.cos(angles), np.sin(angles), np.zeros_like(angles)])


def _line(paint: Model, path: ArrayLike) -> None:
    profile = [(-LINE_M / 2, PAINT_M), (LINE_M / 2, PAINT_M)]
    paint.sweep(np.asarray(path, float), profile, tint("White"))
