import numpy as np
import pytest

from gaze_core import Level
from gaze_core.level.rays import Rays


@pytest.mark.parametrize("offset", [0.0, 10_000.0])
def test_embree_agrees_with_blenders_own_rays(offset):
    import bpy  # noqa: F401  (the module brings mathutils with it)
    from mathutils.bvhtree import BVHTree

    random = np.random.default_rng(0)
    corners = random.uniform(-10, 10, (600, 1, 3)) + random.normal(size=(600, 3, 3))
    origins, directions = random.uniform(-10, 10, (20_000, 3)), random.normal(size=(20_000, 3))
    directions /= np.linalg.norm(directions, axis=1)[:, None]
    tree = BVHTree.FromPolygons(
        corners.reshape(-1, 3).tolist(), np.arange(1800).reshape(-1, 3).tolist()
    )
    expected = [
        tree.ray_cast(*ray, 8.0) for ray in zip(origins.tolist(), directions.tolist(), strict=True)
    ]
    triangle = np.array([-1 if hit[2] is None else hit[2] for hit in expected])

    solid, _ = Rays.solid_and_sight(Level.from_triangles(corners + offset))
    hits = solid.first(origins + offset, directions, 8.0)
    same = hits.triangle == triangle
    assert same.mean() > 0.9995 and 0.2 < (triangle >= 0).mean() < 0.8
    for ray in np.flatnonzero(same & (triangle >= 0))[:500]:
        assert hits.distance[ray] == pytest.approx(expected[ray][3], abs=1e-3)
    assert (solid.blocked(origins + offset, 8 * directions) == (triangle >= 0)).mean() > 0.9995
