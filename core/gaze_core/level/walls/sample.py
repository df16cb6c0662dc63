"""What a level's walls are mostly like. Whatever that is, it marks no fitting and no light."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Bools, Floats, Ints
from ..level import Level
from ..rays import Rays

MOST_SHARE = 0.8  # of the walls in sight
LIGHT_GLOW = 0.3  # in sRGB; a fainter glow only lifts a material's shadows
BAKED_SHARE = 0.5  # where more of the walls glow, their light is baked into them


@dataclass(frozen=True, eq=False)
class WallSample:
    """Points spread over the upright surfaces in sight."""

    level: Level
    triangle: Ints
    points: Floats

    @classmethod
    def met_by(cls, level: Level, solid: Rays, origins: Floats, spans: Floats) -> "WallSample":
        """What lies along (n, 3) spans."""
        hits = solid.first(origins, spans, 1.0)
        met = hits.triangle >= 0
        return cls(level, hits.triangle[met], origins[met] + spans[met] * hits.distance[met, None])

    @cached_property
    def commonness(self) -> Ints:
        """How many of the points each material has."""
        level = self.level
        return np.bincount(level.material[self.triangle], minlength=len(level.material_names))

    def unless_most(self, flagged: Bools) -> Bools:
        """(t,) these triangles; none if most walls are among them, as with "Picture gallery"."""
        return flagged & (flagged[self.triangle].sum() <= MOST_SHARE * len(self.triangle))

    def is_light(self, triangle: Ints, points: Floats) -> Bools:
        """Whether each point is on a lamp, a light strip or a screen."""
        return self.level.glow_at(triangle, points) > self._brightest_wall

    @cached_property
    def _brightest_wall(self) -> float:
        glows = self.level.glow_at(self.triangle, self.points) > LIGHT_GLOW / 2
        return np.inf if glows.sum() > BAKED_SHARE * len(glows) else LIGHT_GLOW
