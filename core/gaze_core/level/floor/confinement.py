"""The ground that a designer confines visitors to: objects, materials or an engine's navmesh."""

import numpy as np

from ...arrays import UP, Bools, Floats
from ...brief.level import LevelSettings, is_named
from ...errors import BadInput
from ..level import Level
from ..rays import Rays

# A navmesh is baked from voxels and simplified, so it floats above its floor or cuts into it.
ABOVE_M, BELOW_M = 0.75, 0.4
LEAST_GIVEN_SHARE = 0.05  # of the largest piece: a navmesh has islands on roofs and furniture
MOST_NAMED = 8


def given_ground(level: Level, settings: LevelSettings) -> Floats | None:
    """(t, 3, 3) corners of the ground that is named or has that role; None if there is none."""
    named = np.zeros(len(level.triangles), bool)
    for pattern in settings.ground:
        parts, materials = (
            np.array([is_named(name, pattern) for name in names], bool)
            for names in (level.part_names, level.material_names)
        )
        marked = any(is_named(name, pattern) for name in level.ground_names)
        if not (parts.any() or materials.any() or marked):
            largest = np.argsort(-np.bincount(level.part))[:MOST_NAMED]
            names = ", ".join(repr(level.part_names[part]) for part in largest)
            raise BadInput(
                f"The ground {pattern!r} is no object or material of the level: "
                f"give a name such as {names}."
            )
        named |= parts[level.part] | materials[level.material]
    corners = np.concatenate([level.vertices[level.triangles[named]], level.ground])
    return corners if len(corners) else None


def lies_on(corners: Floats, points: Floats) -> Bools:
    """Which of (n, 3) points lie on these triangles. It is refused if none does."""
    rays = Rays.solid_and_sight(Level.from_triangles(corners))[0]
    on_it = rays.blocked(points + UP * ABOVE_M, -UP * (ABOVE_M + BELOW_M))
    if not on_it.any():
        raise BadInput(
            "Nobody could stand on the ground that is given: "
            "name a floor, a road, or a navmesh that lies on one."
        )
    return on_it
