"""What stands outside the bowl: floodlights, and a forecourt ringed with trees."""

import numpy as np

from ..kit import Model, around, instance, model
from ..outlines import left_of, offset, rectangle, spaced
from ..palette import tint
from ..scenery import broadleaves, scatter
from .bowl import DEPTH_M, FRONT

MAST_M = 38.0


def floodlights() -> None:
    """A mast behind each corner, whose bank of lamps faces the centre spot."""
    part = Model()
    part.lathe((0, 0, 0), [(1, 0), (0.4, MAST_M)], tint("Steel"), 8)
    part.box(around(0, 8.4), (-0.3, 0.5), (MAST_M, MAST_M + 5.2), tint("Iron"))
    for column, row in np.ndindex(5, 3):
        x, z = 1.6 * (column - 2), MAST_M + 1 + 1.6 * row
        part.box(around(x, 1.2), (0.5, 0.8), around(z, 1.2), tint("White"))
    mesh = part.mesh("Floodlight")
    for corner in rectangle(79, 59):
        instance(mesh, corner, left_of(corner))


def forecourt() -> None:
    """Paving around the stands, in parkland."""
    random = np.random.default_rng(1)
    edge = offset(FRONT, -DEPTH_M - 16)
    with model("Forecourt") as paving:
        paving.loft([edge, offset(FRONT, -DEPTH_M)], tint("Paving"), closed=True)
    with model("Parkland") as park:
        park.loft([offset(edge, -110), edge], tint("Grass"), closed=True)
    rows = [spaced(offset(edge, -out), step)[0] for out, step in ((4, 13), (22, 31), (41, 37))]
    scatter(broadleaves(random), np.vstack(rows), random, (1.1, 1.7))
