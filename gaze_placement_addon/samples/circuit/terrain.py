"""Faceted country that meets the verges and rises to hills, with its woods and rocks."""

import numpy as np
from scipy.spatial import Delaunay, KDTree

from ..kit import model
from ..outlines import offset
from ..palette import tint
from ..scenery import broadleaves, pine, rock, scatter
from .lap import VERGE_M, land_height, ramp

BOUNDS, FACET_M = ((-400, 400), (-220, 400)), 13
PADDOCK = (105, 48)  # half the length and depth of the land kept clear about the start line
ROCK_SLOPE = 0.62  # the tangent of the steepest slope that grass holds


def landscape(lap: np.ndarray, random: np.random.Generator) -> None:
    """The terrain has a hole where the track and its verges lie, so that nothing overlaps."""
    near = KDTree(lap[:, :2])
    x, y = np.meshgrid(*(np.arange(low, high, FACET_M) for low, high in BOUNDS))
    points = np.column_stack([x.ravel(), y.ravel(), np.zeros(x.size)])
    inner = np.pad(np.ones(np.subtract(x.shape, 2), bool), 1).ravel()
    points[inner, :2] += random.uniform(-0.33, 0.33, (inner.sum(), 2)) * FACET_M
    distance, nearest = near.query(points[:, :2])
    away = ramp(distance, VERGE_M, 50)
    peaks = 30 + 18 * np.sin(points[:, 0] / 48) * np.cos(points[:, 1] / 57)
    hills = ramp(distance, 55, 170) * (peaks + random.normal(0, 1.6, len(points)))
    points[:, 2] = (1 - away) * lap[nearest, 2] + away * land_height(points) + hills
    rims = [offset(lap, side * VERGE_M) for side in (-1, 1)]
    points = np.vstack([points[distance > VERGE_M + 4], *rims])

    triangles = Delaunay(points[:, :2]).simplices
    distance = near.query(points[triangles].mean(axis=1)[:, :2])[0]
    triangles, distance = triangles[distance > VERGE_M], distance[distance > VERGE_M]
    corners = points[triangles]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    steep = np.linalg.norm(normals[:, :2], axis=1) > ROCK_SLOPE * normals[:, 2]
    with model("Terrain") as terrain:
        terrain.add(points.tolist(), triangles[~steep].tolist(), tint("Grass"))
        terrain.add(points.tolist(), triangles[steep].tolist(), tint("Rock"))

    spots = corners.mean(axis=1)
    free = (distance > VERGE_M + 6) & np.any(np.abs(spots[:, :2]) > PADDOCK, axis=1)
    woods = np.sin(spots[:, 0] / 37 + 1) * np.sin(spots[:, 1] / 29) + 0.25
    draw = random.random(len(spots))
    wooded = free & ~steep & (draw < 0.55 * woods)
    scatter([pine()] * 7 + broadleaves(random), spots[wooded], random, (0.9, 1.6))
    scatter([rock(random) for _ in range(3)], spots[free & (draw > 0.975)], random, (0.6, 2))
