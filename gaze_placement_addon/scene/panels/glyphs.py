"""Fill the outlines of letters with triangles.

Blender's own filling breaks on outlines that overlap, as those of its Greek and Cyrillic do.
"""

import numpy as np
from mathutils.geometry import delaunay_2d_cdt

from gaze_core.arrays import Floats, Ints, unit
from gaze_core.progress import slices

SAME_POINT = 1e-5  # of the font's size
BESIDE = 1e-3
BLUNTEST = 0.5  # keeps a sharp corner from growing to over twice the stroke's gain
POINTS_AT_ONCE = 256


def filled(loops: list[Floats], bolder: float) -> Floats:
    """(t, 3, 2) triangles where closed (n, 2) outlines wind round, grown by `bolder` each way."""
    edges = _edges(loops)
    edges = _edges([_grown(loop, bolder * _ink_side(loop, edges)) for loop in loops])
    ends = np.arange(2 * len(edges)).reshape(-1, 2).tolist()
    points, _, faces, *_ = delaunay_2d_cdt(
        edges.reshape(-1, 2).tolist(), ends, [], 0, SAME_POINT, False
    )
    corners = np.array(points)[np.array(faces, int).reshape(-1, 3)]
    return corners[_winding(corners.mean(axis=1), edges) != 0]


def _edges(loops: list[Floats]) -> Floats:
    return np.concatenate([np.stack([loop, np.roll(loop, -1, axis=0)], axis=1) for loop in loops])


def _leftward(loop: Floats) -> Floats:
    return unit(np.roll(loop, -1, axis=0) - loop)[:, ::-1] * (-1, 1)


def _ink_side(loop: Floats, edges: Floats) -> float:
    """1 if the ink is on its left, else -1. Fonts differ in this."""
    middles, step = (loop + np.roll(loop, -1, axis=0)) / 2, _leftward(loop) * BESIDE
    left, right = (abs(_winding(middles + each, edges)).sum() for each in (step, -step))
    return 1.0 if left > right else -1.0


def _grown(loop: Floats, rightward: float) -> Floats:
    after = _leftward(loop)
    before = np.roll(after, 1, axis=0)
    mitre = (before + after) / np.maximum(1 + (before * after).sum(axis=1), BLUNTEST)[:, None]
    return loop - mitre * rightward


def _winding(points: Floats, edges: Floats) -> Ints:
    """How often the outlines go round each point, by the edges that pass above it."""
    winding, order = np.zeros(len(points), int), points[:, 0].argsort()
    least, most = np.sort(edges[..., 0]).T
    for some in slices(len(points), POINTS_AT_ONCE):
        x, y = points[order[some]].T[..., None]
        near = edges[(most >= x.min()) & (least <= x.max())]
        (x0, y0), (x1, y1) = near[:, 0].T, near[:, 1].T
        way = (x0 <= x).astype(int) - (x1 <= x)
        above = way * ((x1 - x0) * (y - y0) - (y1 - y0) * (x - x0)) < 0
        winding[order[some]] = (way * above).sum(axis=1)
    return winding
