"""The canal, its quays, and the arches that carry streets over it."""

from itertools import pairwise

import bpy
import numpy as np

from ..kit import Model, model
from ..outlines import UP, edges, offset, spaced
from ..palette import tint
from ..scenery import scatter
from .layout import KERB_HEIGHT_M, Layout

WATER_M, CROWN_M = -2.6, -0.45  # heights of the water, and of the top of an arch
QUAY_M = 2.5  # a row of trees between the pavement and the parapet


def dig(layout: Layout, trees: list[bpy.types.Mesh], random: np.random.Generator) -> None:
    """Each reach of the canal is a block of its own, and the streets between them are bridges."""
    reaches = layout.plots("canal")
    ends = []
    with model("Canal") as water, model("Quay") as quay:
        for rank, plot in enumerate(reaches):
            rim = offset(plot, QUAY_M)
            quay.loft([plot, rim], tint("Flagstone"), closed=True)
            parapet = [(0, 0), (0, 0.85), (0.4, 0.85), (0.4, CROWN_M)]
            quay.sweep(rim, parapet, tint("Stone"), closed=True)
            bed = offset(rim, 0.4, WATER_M - KERB_HEIGHT_M)
            water.face(bed, tint("Water"))
            east, west = len(bed) // 2 - 1, len(bed) - 1
            arches = [east] * (rank < len(reaches) - 1) + [west] * (rank > 0)
            sides = edges(bed)
            ends.append((np.array(sides[west][::-1]), np.array(sides[east])))
            for side, line in enumerate(sides):
                if side not in arches:
                    foot = np.array(line)
                    quay.loft([_at_height(foot, CROWN_M + KERB_HEIGHT_M), foot], tint("Stone"))
            row = offset(plot, QUAY_M / 2)
            for bank in (row[: east + 1], row[east + 1 :]):
                scatter(trees, spaced(bank, 19, closed=False)[0], random, (0.8, 1.0))
        for (_, near), (far, _) in pairwise(ends):
            water.loft([far, near], tint("Water"))
            with model("Bridge") as bridge:
                _arch(bridge, near, far)


def _arch(bridge: Model, west: np.ndarray, east: np.ndarray) -> None:
    """A vault between two lines across the water, with the wall above each of its mouths."""
    angles = np.linspace(0, np.pi, 13)[:, None]
    rise = (CROWN_M - WATER_M) * np.sin(angles) * UP
    near, far = (
        south + (north - south) * (1 - np.cos(angles)) / 2 + rise for south, north in (west, east)
    )
    top = CROWN_M + KERB_HEIGHT_M
    bridge.loft([_at_height(near, top), near, far, _at_height(far, top)], tint("Brick"))


def _at_height(points: np.ndarray, z: float) -> np.ndarray:
    return points * (1, 1, 0) + z * UP
