"""Terraces around each plot, with gaps that bare their side walls, and gardens behind."""

import bpy
import numpy as np

from ..kit import instance, model
from ..outlines import depth_inside, edges, heading, left_of
from ..palette import tint
from ..scenery import scatter
from .house_designs import DEPTH_M, design

WIDTHS_M, DESIGNS_PER_WIDTH = (9, 12, 15, 18, 21), 8
GAPS = 0.25  # the share of houses with an alley beside them


def build_houses(
    plots: list[np.ndarray], trees: list[bpy.types.Mesh], random: np.random.Generator
) -> None:
    """Every house is an instance of one of a few dozen designs."""
    designs = {
        width: [design(width, random) for _ in range(DESIGNS_PER_WIDTH)] for width in WIDTHS_M
    }
    with model("Gardens") as gardens:
        for plot in plots:
            gardens.face(plot, tint("Dark Grass"))
            for width, corner, ahead in _lots(plot, random):
                instance(designs[width][random.integers(DESIGNS_PER_WIDTH)], corner, ahead)
            spots = random.dirichlet(np.ones(len(plot)), 3) @ plot
            scatter(trees, spots[depth_inside(plot, spots) > DEPTH_M + 3], random)


def _lots(
    plot: np.ndarray, random: np.random.Generator
) -> list[tuple[int, np.ndarray, np.ndarray]]:
    """The width, front corner and direction of houses that fit the plot and clear each other."""
    lots = []
    taken: list[np.ndarray] = []
    for start, end in edges(plot):
        ahead, length = heading(end - start), np.linalg.norm(end - start)
        back, along = DEPTH_M * left_of(ahead), 0.0
        while along + WIDTHS_M[0] <= length:
            corner, step = start + along * ahead, 1.0
            for width in WIDTHS_M[random.integers(1, len(WIDTHS_M)) :: -1]:
                footprint = corner + np.array(
                    [0 * ahead, width * ahead, width * ahead + back, back]
                )
                if depth_inside(plot, footprint).min() < -0.01:
                    continue
                if not any(_overlap(footprint, other) for other in taken):
                    taken.append(footprint)
                    lots.append((width, corner, ahead))
                    step = width + (random.uniform(4, 8) if random.random() < GAPS else 0)
                    break
            along += step
    return lots


def _overlap(first: np.ndarray, second: np.ndarray) -> bool:
    """Two rectangles overlap unless the direction of one of their sides separates them."""
    axes = np.array(
        [first[1] - first[0], first[3] - first[0], second[1] - second[0], second[3] - second[0]]
    )
    ours, theirs = first @ axes.T, second @ axes.T
    shared = np.minimum(ours.max(0), theirs.max(0)) - np.maximum(ours.min(0), theirs.min(0))
    return bool(shared.min() > 0.01)
