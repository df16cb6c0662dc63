"""A sample of a level's faces and edges, and rays to feel around them.

Nothing here or in the finders knows a length: each reach is a multiple of something measured.
"""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from ...arrays import GOLDEN, UP, Bools, Floats, Ints, dot, length, rightward, unit
from ..level import Level
from ..rays import Rays

# These three keep the estimate to a few hundredths of a run.
MOST_TRIANGLES, MOST_EDGES, MOST_FACES = 50_000, 1500, 600
MOST_LOOKED_AT = 1_000_000  # triangles, of which the larger are kept
FLAT = 0.95  # the cosine of 18 degrees, steeper than any ramp for walking
PLUMB = 0.2  # the sine of a face's lean
LEVEL = 0.02  # the slope of an edge
CLEAR_OF_A_FACE = 0.012  # of its size. Most of a riser's face may be buried in the step below


@dataclass(frozen=True, eq=False)
class Found:
    """Things of one kind."""

    size: Floats  # (k,)
    foot: Floats  # (k, 3) on the floor beside each

    def take(self, which: Bools | Ints) -> "Found":
        """Some of them."""
        return Found(self.size[which], self.foot[which])


NOTHING = Found(np.zeros(0), np.zeros((0, 3)))


@dataclass(frozen=True, eq=False)
class Edges:
    """Level edges of upright faces, each seen from one side."""

    middle: Floats  # (k, 3)
    out: Floats  # (k, 3) level, toward that side
    width: Floats
    drop: Floats  # to the floor on that side
    is_top: Bools  # of its face

    def take(self, which: Bools) -> "Edges":
        """Those where the (k,) mask is true."""
        return Edges(*(getattr(self, item.name)[which] for item in fields(self)))

    def at(self, out: object = 0.0, along: object = 0.0, up: object = 0.0) -> Floats:
        """(k, n, 3) points, by (n,) or (k, n) offsets in drops from the floor below each edge."""
        axes = self.out[:, None], rightward(self.out)[:, None], UP
        offset = sum(
            np.atleast_2d(np.asarray(steps))[..., None] * axis
            for steps, axis in zip((out, along, up), axes, strict=True)
        )
        return self.middle[:, None] + (offset - UP) * self.drop[:, None, None]

    def found(self, which: Bools) -> Found:
        """Those of the mask, measured by their drop."""
        return Found(self.drop[which], self.at(out=0.5)[which, 0])


class Probe:
    """The level as it would stand after the rotation `turn`."""

    def __init__(self, level: Level, solid: Rays, turn: Floats | None = None) -> None:
        self._solid, self._turn = solid, turn
        kept = np.arange(0, len(level.triangles), len(level.triangles) // MOST_LOOKED_AT + 1)
        if len(kept) > MOST_TRIANGLES:
            a, b, c = level.vertices.take(level.triangles[kept].T, axis=0)
            kept = kept[sample(dot(b - a, b - a) + dot(c - a, c - a), MOST_TRIANGLES)]
        corners = level.vertices.take(level.triangles[kept].T, axis=0)
        corners = corners if turn is None else corners @ turn.T
        normal = np.cross(corners[1] - corners[0], corners[2] - corners[0])
        area = length(normal) / 2
        self.corners = corners  # (3, t, 3)
        self.area = np.nan_to_num(area, posinf=0.0)
        self.normal = normal / (2 * area[:, None])  # NaN where there is no area
        self.part, self.material = level.part[kept], level.material[kept]

    def reach(self, points: Floats, directions: Floats) -> Floats:
        """How far each ray gets; inf if it meets nothing."""
        return self.cast(points, directions)[0]

    def drop(self, points: Floats) -> Floats:
        """How far each point is above a flat floor; NaN if anything else is below it."""
        distance, facing = self.cast(points, -UP)
        return np.where(np.abs(unit(facing)[..., 2]) > FLAT, distance, np.nan)

    def cast(self, points: Floats, directions: Floats) -> tuple[Floats, Floats]:
        """The distance to what each ray meets, and its normal as wound, of any length."""
        points = np.where(np.isfinite(points), points, 0.0)
        if self._turn is None:
            hits = self._solid.first(points, directions)
            return hits.distance, hits.facing.astype(float)
        hits = self._solid.first(points @ self._turn, directions @ self._turn)
        return hits.distance, hits.facing @ self._turn.T

    @cached_property
    def upright(self) -> Ints:
        """The numbers of the upright triangles."""
        return np.flatnonzero(np.abs(self.normal[:, 2]) < PLUMB)

    @cached_property
    def flat(self) -> Ints:
        """The numbers of the flat triangles."""
        return np.flatnonzero(np.abs(self.normal[:, 2]) > FLAT)

    @cached_property
    def halves(self) -> tuple[Ints, Floats, Floats, Floats]:
        """Upright triangles with a level edge: numbers, its middle and width, and their depth.

        The depth is from the edge down to the third corner, so it is negative for a bottom edge.
        """
        z = self.corners[:, self.upright, 2]
        first = np.abs(z - z[[1, 2, 0]]).argmin(axis=0)
        start, end, apex = (self.corners[(first + k) % 3, self.upright] for k in range(3))
        width, middle = length(end - start), (start + end) / 2
        depth = middle[:, 2] - apex[:, 2]
        level = np.abs(end[:, 2] - start[:, 2]) < LEVEL * width
        return self.upright[level], middle[level], width[level], depth[level]

    @cached_property
    def edges(self) -> Edges:
        """A sample of the level edges, from each side that has a floor below."""
        triangle, middle, width, depth = self.halves
        chosen = np.tile(sample(width, MOST_EDGES), 2)
        out = unit(self.normal[triangle[chosen]] * (1, 1, 0))
        out[len(out) // 2 :] *= -1
        middle, width, depth = middle[chosen], width[chosen], depth[chosen]
        clear = CLEAR_OF_A_FACE * np.minimum(width, np.abs(depth))
        drop = self.drop(middle + (out + UP) * clear[:, None]) - clear
        return Edges(middle, out, width, drop, depth > 0).take(drop > 4 * clear)


def sample(weight: Floats, most: int) -> Ints:
    """At most so many different indices, the heavier the likelier, and the same in every run."""
    if len(weight) <= most:
        return np.arange(len(weight))
    luck = np.arange(1, len(weight) + 1) * GOLDEN % 1
    return np.sort(np.argpartition(luck / weight, most)[:most])


def near(values: Floats, target: Floats | float, tolerance: Floats | float) -> Bools:
    """Whether each value is within the tolerance of its target. NaN is near nothing."""
    return np.abs(values - target) < tolerance


def between(values: Floats, low: float, high: float) -> Bools:
    """Whether each value lies in the range. NaN lies in none."""
    return (values >= low) & (values <= high)
