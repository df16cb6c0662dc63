"""Beyond the ring road: a verge with a ditch, the boundary wall, and wooded hills."""

import bpy
import numpy as np

from ..kit import model
from ..outlines import edges, heading, offset, rectangle, spaced
from ..palette import tint
from ..scenery import pine, scatter
from .layout import FRONT_M, KERB_HEIGHT_M, Layout

WALL_M = 2.6
HILLS = ((14, 2), (30, 7), (48, 15), (68, 22), (90, 24), (130, 30), (190, 42))  # out, and up


def surround(
    layout: Layout, size_m: float, trees: list[bpy.types.Mesh], random: np.random.Generator
) -> None:
    """Profiles run from the outside in."""
    boundary = rectangle(size_m / 2, size_m / 2)
    verge = offset(layout.ring_road, -FRONT_M, KERB_HEIGHT_M)
    width = size_m / 2 - verge[:, 0].max()
    with model("Verge") as ground:
        ground.sweep(verge, [(-width, 0), (-8, 0), (-6.8, -1.1)], tint("Grass"), closed=True)
        ground.sweep(verge, [(-5.8, -1.1), (-4.6, 0), (0, 0)], tint("Grass"), closed=True)
    with model("Ditch") as ditch:
        ditch.sweep(verge, [(-6.8, -1.1), (-5.8, -1.1)], tint("Earth"), closed=True)
    with model("Boundary Wall") as wall:
        profile = [(0, 0), (0, WALL_M), (0.5, WALL_M), (0.5, 0)]
        wall.sweep(boundary, profile, tint("Stone"), closed=True)
    foot = np.vstack(
        [np.linspace(*side, round(size_m / 18), endpoint=False) for side in edges(boundary)]
    )
    outward = heading(foot)
    rows = [foot]
    for out, up in HILLS:
        row = foot + outward * (out + random.uniform(-4, 4, (len(foot), 1)))
        swell = 1 + 0.45 * np.sin(row[:, 0] / 47) * np.cos(row[:, 1] / 61)
        row[:, 2] = up * (swell + random.uniform(-0.1, 0.1, len(foot)))
        rows.append(row)
    with model("Hills") as hills:
        hills.loft(rows[::-1], tint("Grass"), closed=True)
    slopes = np.vstack([spaced(row, 9)[0] for row in rows[1:5]])
    woods = (
        np.sin(slopes[:, 0] / 23) + np.sin(slopes[:, 1] / 31) + random.normal(0, 0.8, len(slopes))
    )
    scatter([pine()] * 6 + trees, slopes[woods > 0.2], random, (0.9, 1.6))
