"""Meshes that repeat along a street. Each stands on the origin, with the road to its -Y side."""

import bpy
import numpy as np

from . import fittings
from .kit import Model, around, pose
from .outlines import circle
from .palette import tint


def lamp() -> bpy.types.Mesh:
    """A street lamp whose arm reaches over the kerb."""
    part = Model()
    part.lathe((0, 0, 0), [(0.13, 0), (0.11, 1), (0.07, 1.1), (0.05, 6)], tint("Iron"), 6)
    part.beam((0, 0, 5.9), (0, -1.1, 6.3), 0.07, tint("Iron"))
    part.box(around(0, 0.3), (-1.7, -1), (6.26, 6.38), tint("Iron"))
    part.box(around(0, 0.22), (-1.65, -1.1), (6.19, 6.26), tint("White"))
    return part.mesh("Lamp")


def bench() -> bpy.types.Mesh:
    """A bench with a back."""
    part = Model()
    fittings.bench(part, 0, 0, 0, tint("Timber"), tint("Iron"))
    part.box(around(0, 2), (0.24, 0.3), (0.58, 0.9), tint("Timber"))
    for x in (-0.8, 0.8):
        part.box(around(x, 0.06), (0.3, 0.34), (0, 0.88), tint("Iron"))
    return part.mesh("Bench")


def road_sign() -> bpy.types.Mesh:
    """A speed limit, for traffic that travels along -X."""
    part = Model()
    part.box(around(0, 0.06), around(0, 0.06), (0, 2.9), tint("Steel"))
    with part.moved(pose((0, 0, 2.7), (0, 1))):
        part.prism(circle(0.38, 12)[:, :2].tolist(), (-0.05, -0.03), tint("Red"))
        part.prism(circle(0.29, 12)[:, :2].tolist(), (-0.06, -0.05), tint("White"))
        part.text("30", (0, -0.065, 0), 0, 0.36, tint("Iron"))
    return part.mesh("Road Sign")


def car(colour: str) -> bpy.types.Mesh:
    """A hatchback that points along +X."""
    part = Model()
    body = [(-2, 0.28), (2, 0.28), (2.02, 0.72), (1, 0.92), (-1.98, 0.92)]
    part.prism(body, around(0, 1.7), tint(colour))
    cabin = [(-1.85, 0.92), (0.95, 0.92), (0.3, 1.4), (-1.45, 1.4)]
    part.prism(cabin, around(0, 1.54), tint("Window"))
    part.box((-1.5, 0.32), around(0, 1.56), (1.4, 1.45), tint(colour))
    part.box(around(-0.5, 0.12), around(0, 1.56), (0.92, 1.4), tint(colour))
    for side in (-1, 1):
        for axle in (-1.25, 1.25):
            wheel = circle(0.33, 10)[:, :2] + np.array([axle, 0.32])
            part.prism(wheel.tolist(), around(side * 0.78, 0.22), tint("Iron"))
        part.box((1.98, 2.04), around(side * 0.6, 0.32), (0.55, 0.68), tint("White"))
        part.box((-2.02, -1.96), around(side * 0.62, 0.3), (0.68, 0.8), tint("Red"))
    return part.mesh("Car")
