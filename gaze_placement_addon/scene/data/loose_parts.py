"""Take triangles apart into the pieces that share no corner."""

import numpy as np

from gaze_core.arrays import Floats, Ints
from gaze_core.level.graphs import components

WELD_M = 1e-4  # importers split a mesh at every sharp edge


def loose_part_of(corners: Floats) -> Ints:
    """The number of each of (t, 3, 3) triangles' part, from 0."""
    cells = np.round(corners.reshape(-1, 3) / WELD_M).astype(np.int64)
    vertex = np.unique(cells, axis=0, return_inverse=True)[1].reshape(-1, 3)
    edges = np.column_stack([vertex[:, :2].ravel(), vertex[:, 1:].ravel()])
    return components(vertex.max() + 1, edges)[vertex[:, 0]]
