"""Squares and parks."""

import bpy
import numpy as np

from .. import street_furniture
from ..kit import Model, instance, model
from ..outlines import UP, circle, depth_inside, edges, heading, left_of, offset, spaced
from ..palette import tint
from ..scenery import scatter

PATH_M = 3.0


def squares(
    plots: list[np.ndarray], trees: list[bpy.types.Mesh], random: np.random.Generator
) -> None:
    """Flagstones around a fountain, with benches, and a tree at each corner."""
    bench, fountain = street_furniture.bench(), _fountain()
    with model("Square") as square:
        for plot in plots:
            middle = plot.mean(axis=0)
            square.sweep(plot, [(0, 0), (1, 0)], tint("Stone"), closed=True)
            square.face(offset(plot, 1), tint("Flagstone"))
            for radius in (6, 12):
                ring = middle + circle(radius)
                square.sweep(ring, [(0, 0.01), (0.7, 0.01)], tint("Stone"), closed=True)
            instance(fountain, middle)
            for point, ahead in zip(*spaced(middle + circle(10), 10), strict=True):
                instance(bench, point, -ahead)
            scatter(trees, offset(plot, 4), random)


def parks(
    plots: list[np.ndarray], trees: list[bpy.types.Mesh], random: np.random.Generator
) -> None:
    """Lawns with trees, between gravel paths that cross from each side to the middle."""
    bench = street_furniture.bench()
    with model("Lawn") as lawns, model("Park Walks") as walks:
        for plot in plots:
            middle = plot.mean(axis=0)
            gates = [(start + end) / 2 for start, end in edges(plot)]
            walks.face(plot, tint("Gravel"))
            for corner, before, after in zip(plot, np.roll(gates, 1, axis=0), gates, strict=True):
                quarter = np.array([corner, after, middle, before])
                _lawn(lawns, quarter, trees, random)
                ahead = heading(middle - after)
                instance(bench, (after + middle) / 2 + (PATH_M / 2 + 0.4) * left_of(ahead), ahead)


def _lawn(
    lawns: Model, quarter: np.ndarray, trees: list[bpy.types.Mesh], random: np.random.Generator
) -> None:
    """The quarter starts at a corner of the park. Paths take its two inner sides."""
    corner, after, _, before = quarter
    inner = offset(quarter, PATH_M / 2)[2]
    after, before = (gate + PATH_M / 2 * heading(corner - gate) for gate in (after, before))
    cut = [inner + 3 * heading(gate - inner) for gate in (after, before)]
    lawn = np.array([corner, after, *cut, before])
    lawns.sweep(lawn, [(0, 0), (0, 0.05)], tint("Grass"), closed=True)
    lawns.face(lawn + 0.05 * UP, tint("Grass"))
    spots = spaced(offset(quarter, 4.5), 13)[0]
    spots[:, :2] += random.normal(0, 1.2, (len(spots), 2))
    scatter(trees, spots[depth_inside(lawn, spots) > 2.2], random, (0.9, 1.4))


def _fountain() -> bpy.types.Mesh:
    part = Model()
    basin = [(3.8, 0), (3.8, 0.65), (3.4, 0.65), (3.4, 0.3)]
    bowl = [(0.8, 0.3), (0.35, 1.7), (1.6, 2.2), (0.3, 2.2), (0.18, 3.3), (0.7, 3.6), (0.01, 3.9)]
    for profile in (basin, bowl):
        part.lathe((0, 0, 0), profile, tint("Concrete"), 12, smooth=False)
    part.face(circle(3.4, 12) + 0.45 * UP, tint("Water"))
    return part.mesh("Fountain")
