"""What a camera sees of a level's objects, found by casting a ray through each pixel."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ..arrays import Bools, Floats, Ints, length
from ..errors import BadInput
from ..level.level import Level
from ..level.rays import Rays
from .regions import NOTHING, Regions, from_labels
from .viewpoint import Viewpoint

MOST_OBJECTS = 200  # smaller ones still draw the eye in the combined model, but have no name
_SAMPLES = 32


class Sighting:
    """A level with one target, made of all the parts that have one of the given names."""

    def __init__(self, level: Level, parts: Collection[str], name: str) -> None:
        self.name, self._level = name, level
        self._is_target = np.array([part in parts for part in level.part_names], bool)
        own = self._is_target[level.part]
        if not own.any():
            raise BadInput(
                f"{name} has no faces that render: choose an object that shows in a render."
            )
        self.points = _surface_points(level.vertices[level.triangles[own]])
        _, self._rays = Rays.solid_and_sight(replace(level, glass=level.glass & ~own))

    def objects(self, viewpoint: Viewpoint) -> Regions | None:
        """The visible objects, with the target first. None if no pixel shows the target."""
        directions = viewpoint.directions()
        parts = self._first_parts(
            viewpoint.eye + viewpoint.near * directions, directions, viewpoint.far - viewpoint.near
        )
        pixels = np.bincount(parts[parts != NOTHING], minlength=len(self._is_target))
        if not pixels[self._is_target].any():
            return None
        others = np.flatnonzero((pixels > 0) & ~self._is_target)
        others = others[np.argsort(-pixels[others], kind="stable")[: MOST_OBJECTS - 1]]
        # The last is for rays that hit nothing.
        region = np.append(np.where(self._is_target, 0, NOTHING), NOTHING)
        region[others] = np.arange(1, len(others) + 1)
        return from_labels(
            region[parts], [self.name, *(self._level.part_names[part] for part in others)], 0
        )

    def why_unseen(self, viewpoint: Viewpoint) -> str:
        """Why no pixel shows the target, such as "hidden behind Pillar"."""
        framed = self.points[viewpoint.frames(self.points)]
        if not len(framed):
            return "outside the picture"
        blockers = self._first_parts(viewpoint.eye, framed - viewpoint.eye, 1.001)
        blockers = blockers[(blockers != NOTHING) & ~self._is_target[blockers]]
        if 2 * len(blockers) < len(framed):
            return "smaller than a pixel"
        return f"hidden behind {self._level.part_names[np.bincount(blockers).argmax()]}"

    def unblocked(self, eyes: Floats, points: Floats) -> Bools:
        """Whether the ray from each eye to its point of the target hits the target first."""
        parts = self._first_parts(eyes, points - eyes, 1.001)
        return (parts == NOTHING) | self._is_target[parts]

    def distance(self, eye: Floats) -> float:
        """Metres from a (3,) eye to the nearest of the target's points."""
        return float(length(self.points - eye).min())

    def _first_parts(self, origins: Floats, directions: Floats, reach: float) -> Ints:
        triangle = self._rays.first(origins, directions, reach).triangle
        return np.where(triangle >= 0, self._level.part[triangle], NOTHING)


def _surface_points(corners: Floats) -> Floats:
    """Points spread over (t, 3, 3) triangles by area."""
    areas = length(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])).cumsum()
    chosen = np.searchsorted(areas, (np.arange(_SAMPLES) + 0.5) / _SAMPLES * areas[-1])
    return np.einsum(
        "kc,kci->ki", np.random.default_rng(0).dirichlet((2, 2, 2), _SAMPLES), corners[chosen]
    )
