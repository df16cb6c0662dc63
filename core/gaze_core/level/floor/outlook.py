"""The connected spaces that could be stood in, and what a visitor sees from spots in each."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import (
    UP,
    Bools,
    Floats,
    Ints,
    azimuth,
    best_of_each,
    compass,
    distinct_rows,
    dot,
    length,
    ragged,
    range_of_each,
)
from ..graphs import components, pairs_within, point_tree
from ..level import Level
from ..rays import Hits, Rays
from .frame import Frame
from .ground import Ground
from .patches import HIGHEST_ROOF_M, HORIZON_M, LOOK_HEIGHT_M, Patches

NEAR_WALL_M = 8.0  # a panel is looked at from no farther, so floor beyond this is of little use
ROOFLESS_WORTH, OPEN_AIR_WORTH = 0.6, 0.1  # of floor there, beside floor under a roof
LEAST_WORTH = 0.02  # of floor with no wall near, so that any space can be weighed
MOST_SPOTS = 48  # in one space; a share is then known to about a tenth
SKIRTING_M, FALL_M = 0.3, 1.7  # a drop is sought so far from a wall; a track bed is less deep
BESIDE_M = 2.0  # a marker in a doorway or a lamp on a wall is this near to its floor, in plan
SUNK_M = 0.6  # and at most this far under it


@dataclass(frozen=True, eq=False)
class Outlook:
    """Spots lie where a space has most use for panels: indoors, and near walls."""

    level: Level
    solid: Rays
    ground: Ground
    patches: Patches
    of_patch: Ints  # each patch's space
    area: Floats  # (s,) m2
    worth: Floats  # (s,) m2 of sheltered floor near walls
    spot: Ints  # (k,) patches
    draws: Ints  # (k,) how often each was drawn

    @classmethod
    def of(
        cls, level: Level, solid: Rays, ground: Ground, patches: Patches, ramps: Ints
    ) -> "Outlook":
        """Of the spaces that the patches make, when (r, 2) `ramps` join some."""
        space = components(len(patches.cell), np.concatenate([patches.pairs, ramps]))
        walled = (patches.around < NEAR_WALL_M).mean(axis=1) + LEAST_WORTH
        indoors = np.where(patches.roofed, 1.0, ROOFLESS_WORTH)
        use = patches.area * walled * np.where(patches.indoors, indoors, OPEN_AIR_WORTH * walled)
        area, worth = np.bincount(space, patches.area), np.bincount(space, use)
        counts = np.minimum(np.ceil(area), MOST_SPOTS).astype(int)
        own, rank = ragged(counts)
        order = np.argsort(space, kind="stable")
        shares = np.cumsum((use / worth[space])[order])  # each space adds one
        spot = order[np.searchsorted(shares, own + (rank + 0.5) / counts[own])]
        return cls(
            level, solid, ground, patches, space, area, worth, *np.unique(spot, return_counts=True)
        )

    def mean(self, values: Floats | Bools) -> Floats:
        """(s,) of values that have a row for each spot."""
        space = self.of_patch[self.spot]
        rows = values.reshape(len(space), -1).mean(axis=1)
        return np.bincount(space, rows * self.draws) / np.bincount(space, self.draws)

    def share_of_walls(self, flags: Floats | Bools) -> Floats:
        """(s,) the mean of (k, 16) values over the directions in which something is seen."""
        return self.mean(flags * self.sees) / np.maximum(self.mean(self.sees), 1e-9)

    @cached_property
    def feet(self) -> Floats:
        """(k, 1, 3) the spots."""
        return self.ground.points[self.patches.cell[self.spot], None]

    @cached_property
    def ways(self) -> Floats:
        """(16, 3) the directions in which each spot looks."""
        return compass(16, self.ground.frame.angle)

    @cached_property
    def walls(self) -> Hits:
        """(k, 16) what is seen at eye level."""
        return self._seen_from(self.feet)

    def _seen_from(self, feet: Floats) -> Hits:
        return self.solid.first(feet + UP * LOOK_HEIGHT_M, self.ways, HORIZON_M)

    def planes_from(self, patches: Ints) -> Ints:
        """(n, 16) a number for each plane that is seen from these patches."""
        feet = self.ground.points[self.patches.cell[patches], None]
        return _planes(feet, self._seen_from(feet), self.ground.frame)

    @cached_property
    def sees(self) -> Bools:
        """(k, 16) whether anything is."""
        return self.walls.triangle >= 0

    @cached_property
    def backs(self) -> Bools:
        """(k, 16) whether it is the back of a face."""
        return dot(self.walls.facing, self.ways) > 0

    @cached_property
    def drops(self) -> Bools:
        """(k, 16) whether the floor has fallen away before the wall."""
        reach = np.clip(self.walls.distance - SKIRTING_M, 0, NEAR_WALL_M)[..., None]
        ahead = self.feet + UP * LOOK_HEIGHT_M + self.ways * reach
        return ~self.solid.blocked(ahead, -UP * (LOOK_HEIGHT_M + FALL_M))

    def looks(self, which: Bools) -> tuple[Floats, Floats, Floats]:
        """The (n, 3) feet, (n, 3) directions and (n, 1) lengths of some of the (k, 16) looks."""
        spot, way = np.nonzero(which)
        return (
            self.feet[:, 0].take(spot, 0),
            self.ways.take(way, 0),
            self.walls.distance[which, None],
        )

    def patch_near(self, points: Floats, within_m: float) -> Ints:
        """The patch whose rim or middle is nearest to each point; -1 if none is so near."""
        cells = np.append(np.flatnonzero(self.ground.rim), self.patches.cell)
        tree = point_tree(self.ground.points.take(cells, 0))
        found = tree.query(points, distance_upper_bound=within_m)[1]
        return np.append(self.patches.of_cell.take(cells), -1).take(found)

    @cached_property
    def head_room(self) -> Floats:
        """(k,) inf under open sky."""
        return self.ground.head_room[self.patches.cell[self.spot]]

    @cached_property
    def planes(self) -> Ints:
        """(s,) how many different planes are seen."""
        seen = _planes(self.feet, self.walls, self.ground.frame)
        space = self.of_patch[self.spot].repeat(seen.shape[1])
        return np.bincount(space[distinct_rows(np.column_stack([space, seen.ravel()]))[0]])

    @cached_property
    def box(self) -> tuple[Floats, Floats]:
        """(s, 3) the least and the greatest corner of each floor, in the level's own axes."""
        cell = self.patches.cell
        plan = self.ground.column[cell] * self.ground.cell_m
        axes = (*plan.T, self.ground.points[cell, 2])
        low, high = np.stack([range_of_each(self.of_patch, axis) for axis in axes], axis=2)
        return low, high

    def holds(self, points: Floats, highest_m: float = HIGHEST_ROOF_M) -> Bools:
        """(s,) whether any of (n, 3) points is in its air, at most so high above its floor."""
        held = np.zeros(len(self.area), bool)
        if not len(points):
            return held
        cell = self.patches.cell
        floor = self.ground.points[cell]
        point, patch = pairs_within(points[:, :2], point_tree(floor[:, :2]), BESIDE_M)
        offset = points[point] - floor[patch]
        top = np.minimum(self.ground.head_room[cell[patch]] + SUNK_M, highest_m)
        within = (offset[:, 2] > -SUNK_M) & (offset[:, 2] < top)
        point, space, offset = point[within], self.of_patch[patch[within]], offset[within]
        # What is in a wall or a ceiling belongs to the better space beside it, not to the roof.
        miss = length(offset[:, :2]) + np.maximum(-offset[:, 2], 0)
        held[space[best_of_each(point, 3 * miss - np.log(self.worth[space]))]] = True
        return held


def _planes(feet: Floats, hits: Hits, frame: Frame) -> Ints:
    """A number for each visible surface's plane, the same however it is split or wound."""
    ways, normal = compass(16)[:, :2], (hits.normal @ frame.axes.T)[..., :2]
    normal *= -np.sign(dot(normal, ways))[..., None]
    offset = dot(
        normal,
        frame.local(feet)[..., :2] + ways * np.minimum(hits.distance, HORIZON_M)[..., None],
    )
    turn = np.rint(azimuth(normal) / (np.pi / 6)) % 12
    return np.where(hits.triangle >= 0, 12 * np.floor(offset / 0.3 + 0.417) + turn, 0).astype(
        np.int64
    )
