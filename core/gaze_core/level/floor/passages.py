"""Ways that the triangles do not show: closed doors, and ramps with no opening cut above."""

from dataclasses import dataclass

import numpy as np

from ...arrays import UP, Bools, Floats, Ints, best_of_each, distinct_rows, length, unit
from ..rays import Rays
from .ground import Ground
from .patches import Patches

THICKEST_DOOR_M = 0.16
THICKEST_SLAB_M = 0.5
_HEIGHTS_M = np.array([1.4, 2.0, 2.2, 2.4, 2.6, 2.8])  # of a leaf, then of where its lintel may be


@dataclass(frozen=True, eq=False)
class Passages:
    """Links between patches that no step joins, such as doors."""

    point: Floats  # (d, 3) on the way
    pairs: Ints  # (d, 2) the patches on either side

    def __add__(self, other: "Passages") -> "Passages":
        return Passages(
            np.concatenate([self.point, other.point]), np.concatenate([self.pairs, other.pairs])
        )

    @classmethod
    def among(cls, point: Floats, pairs: Ints, passable: Bools) -> "Passages":
        """One passage for each pair of different patches that is `passable`."""
        kept = np.flatnonzero(passable & (pairs[:, 0] != pairs[:, 1]))
        kept = kept[distinct_rows(np.sort(pairs[kept], axis=1))[0]]
        return cls(point[kept], pairs[kept])


def closed_doors(
    threshold: Floats, normal: Floats, ground: Ground, patches: Patches, solid: Rays
) -> Passages:
    """Of the doors at (d, 3) thresholds, those that are thin, with floor on both sides."""
    sides = np.stack([normal, -normal])
    feet = threshold + 0.5 * sides
    distance, cell = ground.nearest(feet)
    to_leaf, *higher = solid.first(
        feet + UP * _HEIGHTS_M[:, None, None, None], -sides, 1.0
    ).distance
    thickness = 1.0 - to_leaf.sum(axis=0)
    # A niche in a wall of one skin has floor behind it too, but from there it is a bulge.
    bulges = (np.isfinite(higher) & (higher > to_leaf + 0.02)).any(axis=(0, 1)) & (
        thickness < 0.005
    )
    passable = (distance < 0.35).all(axis=0) & (np.abs(thickness) < THICKEST_DOOR_M) & ~bulges
    return Passages.among(threshold, patches.of_cell[cell.T], passable)


def uncut_ramps(ground: Ground, patches: Patches, solid: Rays, head_room: float) -> Passages:
    """Ramps that run up into a ceiling with indoor floor above, as escalators in a blockout do."""
    low = np.flatnonzero(ground.head_room < head_room + 0.4)
    low = low[patches.rise[patches.of_cell[low]] > 0.05]
    low = low[best_of_each(patches.of_cell[low], ground.head_room[low])]
    normal = solid.first(ground.points[low] + UP * 0.1, -UP).normal
    normal *= np.sign(normal[:, 2:])
    slope = length(normal[:, :2]) / np.maximum(normal[:, 2], 0.1)
    low, normal, slope = low[slope > 0.1], normal[slope > 0.1], slope[slope > 0.1]
    uphill = -unit(normal * (1, 1, 0)) / slope[:, None] + UP  # for each metre of rise
    under_ceiling = ground.points[low] + uphill * (ground.head_room[low, None] - 0.15)
    runs_on = solid.first(under_ceiling + UP * 0.1, -UP, 0.2).triangle >= 0
    runs_on &= solid.clear(ground.points[low] + UP * 0.1, under_ceiling + UP * 0.1)
    distance, cell = ground.nearest(under_ceiling + UP * 0.4 + uphill * 0.3 * (1, 1, 0))
    rise = ground.points[cell, 2] - under_ceiling[:, 2] - 0.15
    arrives = (
        (distance < 0.7)
        & (rise > -0.01)
        & (rise < THICKEST_SLAB_M)
        & patches.indoors[patches.of_cell[cell]]
    )
    return Passages.among(
        under_ceiling, patches.of_cell[np.stack([low, cell], axis=1)], runs_on & arrives
    )
