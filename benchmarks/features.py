"""The paper's features for 10,000 candidates, against the same rays through Blender's BVHTree."""

import numpy as np

from gaze_core import finish
from gaze_core.arrays import rightward
from gaze_core.attention.surroundings import (
    HEMISPHERE_M,
    LIFT_OFF_M,
    LIGHT_RANGE_M,
    hemisphere,
    surroundings,
)
from gaze_core.brief.level import LevelSettings, WallSettings
from gaze_core.brief.venues import VENUES
from gaze_core.level.survey import survey_level
from gaze_core.mounts.wall import WallMount

from .large_levels import building, with_sculptures
from .measure import Row, seconds

CANDIDATES = 10_000


def compare(name: str, triangles: int) -> Row:
    import bpy  # noqa: F401  (the module brings mathutils with it)
    from mathutils.bvhtree import BVHTree

    level = building(10_000, lights=100)
    level = with_sculptures(level, triangles) if triangles else level
    survey = finish(survey_level(level, LevelSettings()))
    sites = (
        WallMount(survey, None, WallSettings(), VENUES["transit"].furnishing)
        .sites([(0.8, 0.6)])
        .take(slice(CANDIDATES))
    )
    assert len(sites) == CANDIDATES
    tree = BVHTree.FromPolygons(level.vertices.tolist(), level.triangles.tolist())

    # The rays are made before the clock starts for BVHTree, and after it for us.
    origins, right = sites.center + LIFT_OFF_M * sites.normal, rightward(sites.normal)
    fans = (
        hemisphere() @ np.stack([right, np.cross(sites.normal, right), sites.normal], axis=1)
    ).tolist()
    to_lamps = np.array([light.position for light in level.lights]) - origins[:, None]
    distance = np.linalg.norm(to_lamps, axis=2)
    near = distance < LIGHT_RANGE_M
    lamp_rays = list(
        zip(
            *(v.tolist() for v in (origins[near.nonzero()[0]], to_lamps[near], distance[near])),
            strict=True,
        )
    )

    def by_bvhtree() -> list[int]:
        for ray in lamp_rays:
            tree.ray_cast(*ray)
        pairs = zip(origins.tolist(), fans, strict=True)
        return [
            sum(tree.ray_cast(origin, way, HEMISPHERE_M)[0] is not None for way in fan)
            for origin, fan in pairs
        ]

    def by_us() -> dict[str, np.ndarray]:
        return surroundings(sites.center, sites.normal, sites.node, survey)

    assert np.abs(by_us()["occlusion"] - by_bvhtree()).mean() < 0.1
    theirs, ours = seconds(by_bvhtree, 2), seconds(by_us, 7)
    return Row(
        f"The paper's features, {name}",
        theirs / ours,
        at_least=15,
        detail=f"{ours:.3f} s against {theirs:.2f} s",
    )


def run() -> list[Row]:
    return [compare("8,000 triangles", 0), compare("1 million triangles", 1_000_000)]
