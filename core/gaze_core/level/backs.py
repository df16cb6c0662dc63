"""The backs of one-sided faces. An engine draws nothing there, so a panel on one would float.

They still block sight and walking: few are meant to be looked through, and a forecast must not
promise a view through a wall.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import UP, Bools, Floats, compass, dot, length
from .level import Level
from .rays import DOUBLED_M, Hits, Rays

MOST_LEAN = 0.7  # the vertical part of a unit normal, past which a face is a floor or a roof
# Opposite normals lie on opposite sides of this direction, which no modeller's wall is square to.
ASKEW = np.array([0.8137, 0.5812, 0.0])
LOOKOUTS, LOOKS, SIGHT_M = 300, 12, 60.0
OVER_FURNITURE_M, AT_BARRIERS_M = 1.9, 0.5
# Of the walls in view. Stray flipped faces stay under the first; the second allows for props,
# which are wound rightly in a room that is not.
NOTABLE_SHARE, INSIDE_OUT_SHARE = 0.25, 0.8
REMEDY = "flip their normals, or turn off their material's backface culling"


@dataclass(frozen=True, eq=False)
class Backs:
    """Which surfaces show a culled back to those who stand at the (n, 3) `feet`."""

    level: Level
    solid: Rays
    feet: Floats
    outdoors: bool

    @property
    def matter(self) -> bool:
        """Whether any need be avoided. In a level that is inside out, winding tells nothing."""
        return bool(self.level.one_sided.any()) and self._share < INSIDE_OUT_SHARE

    @property
    def doubts(self) -> tuple[str, ...]:
        """What to tell the designer, if much of the level is wound the wrong way."""
        if not self.level.one_sided.any() or self._share < NOTABLE_SHARE:
            return ()
        found = f"{self._share:.0%} of the walls in view face away, so an engine does not draw them"
        if self.matter:
            return (f"{found}, and they take no panel. If they are walls, {REMEDY}.",)
        return (f"The level looks inside out: {found}. Panels hang on them anyway: {REMEDY}.",)

    def met(self, origins: Floats, directions: Floats, reach: float) -> Bools:
        """Whether the first thing along each unit ray, within `reach`, is a culled back."""
        origins, directions = np.broadcast_arrays(origins, directions)
        return self._culled(origins, directions, self.solid.first(origins, directions, reach))

    def _culled(self, origins: Floats, directions: Floats, hits: Hits) -> Bools:
        culled = (hits.triangle >= 0) & ~self._drawn(hits, directions)
        origins, directions = origins[culled], directions[culled]
        if len(origins):
            reach = hits.distance[culled] + DOUBLED_M
            others = (half.first(origins, directions, reach) for half in self._halves)
            culled[culled] = ~np.any([self._drawn(each, directions) for each in others], axis=0)
        return culled

    def _drawn(self, hits: Hits, directions: Floats) -> Bools:
        from_behind = dot(hits.facing, directions) > 0
        return (hits.triangle >= 0) & ~(self.level.one_sided[hits.triangle] & from_behind)

    @cached_property
    def _halves(self) -> list[Rays]:
        """The upright faces in two sets, which part any two that lie back to back.

        A ray meets only one of two faces in the same place.
        """
        first, second, third = (self.level.vertices[corner] for corner in self.level.triangles.T)
        normal = np.cross(second - first, third - first)
        upright = np.abs(normal[:, 2]) < MOST_LEAN * length(normal)
        return Rays.of_sets(self.level, [upright & (normal @ way > 0) for way in (ASKEW, -ASKEW)])

    @cached_property
    def _share(self) -> float:
        feet = self.feet[:: len(self.feet) // LOOKOUTS + 1]
        heights = (OVER_FURNITURE_M, AT_BARRIERS_M) if self.outdoors else (OVER_FURNITURE_M,)
        eyes = np.concatenate([feet + UP * height for height in heights])
        origins, directions = np.broadcast_arrays(eyes[:, None], compass(LOOKS, 0.1))
        hits = self.solid.first(origins, directions, SIGHT_M)
        walls = (hits.triangle >= 0) & (np.abs(hits.normal[..., 2]) < MOST_LEAN)
        walls &= ~self.level.glass[hits.triangle]
        return float(self._culled(origins, directions, hits)[walls].sum() / max(walls.sum(), 1))
