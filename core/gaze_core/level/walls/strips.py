"""Straight runs of upright surface, found by looking from the floor.

Neither normals nor mesh topology matter.
"""

from dataclasses import dataclass

import numpy as np

from ...arrays import (
    UP,
    Bools,
    Floats,
    Ints,
    compass,
    distinct_rows,
    dot,
    median_of_each,
    range_of_each,
    rightward,
    unit,
)
from ...cores import parallel_work
from ...progress import Progress, Work, slices
from ..floor.ground import Ground
from ..floor.patches import LEVEL_RISE_M, LOOK_HEIGHT_M, Patches
from ..graphs import components, nearest_in, point_tree
from ..rays import Rays

COLUMN_M, ROW_M, ROWS = 0.05, 0.1, 44  # the cells in which a strip is mapped
FARTHEST_WALL_M = 7.0  # from the floor's edge: across two railway tracks
DEEPEST_PIT_M = 1.5
STRAIGHT_M = 0.04
EVEN_FLOOR_M = 0.2


@dataclass(frozen=True, eq=False)
class Strips:
    """A strip's plane holds the points `normal * offset + rightward(normal) * along + UP * z`."""

    normal: Floats  # (s, 3), toward the floor that it was seen from
    offset: Floats
    floor_z: Floats
    head_room: Floats
    seen_strip: Ints  # (k,) for each point that was seen on a strip: the strip,
    seen_along: Floats  # where on it,
    seen_drop: Floats  # and how far the ground beneath lies below the floor

    @classmethod
    def none(cls) -> "Strips":
        """For a level whose walls are not scanned."""
        empty = np.zeros(0)
        return cls(np.zeros((0, 3)), empty, empty, empty, np.zeros(0, int), empty, empty)

    def point(
        self, strip: Ints, along: Floats, height: Floats | float, depth: Floats | float
    ) -> Floats:
        """World points, from metres along a strip, above its floor and in front of its plane."""
        x, y = self.normal[:, 0][strip], self.normal[:, 1][strip]
        out, up = self.offset[strip] + depth, self.floor_z[strip] + height
        return np.stack(np.broadcast_arrays(x * out - y * along, y * out + x * along, up), axis=-1)


def find_strips(ground: Ground, patches: Patches, chosen: Bools, solid: Rays) -> Work[Strips]:
    """The strips in sight of the chosen patches."""
    return straight_runs(*(yield from seen_points(ground, patches, chosen, solid)))


def seen_points(
    ground: Ground, patches: Patches, chosen: Bools, solid: Rays
) -> Work[tuple[Floats, ...]]:
    """Points on their walls, each with its normal, floor_z, head room and drop."""
    cells = np.flatnonzero(chosen.take(patches.of_cell) & ground.rim)
    point, normal = yield from _wall_points(ground.points[cells], ground.frame.angle, solid)
    normal = _steady_normals(point, normal, solid)

    feet = point + 0.35 * normal - UP * LOOK_HEIGHT_M
    cell = cells[nearest_in(point_tree(ground.points[cells]), feet)[0]]
    floor_z = ground.points[cell, 2]
    drop = solid.distance(point + 0.3 * normal, -UP) - (point[:, 2] - floor_z)
    level = (patches.rise[patches.of_cell[cell]] <= LEVEL_RISE_M) & (
        np.abs(floor_z - feet[:, 2]) < 0.15
    )
    kept = level & (drop < DEEPEST_PIT_M)
    yield Progress("Finding the walls", 0.2)
    return point[kept], normal[kept], floor_z[kept], ground.head_room[cell[kept]], drop[kept]


def _wall_points(feet: Floats, angle: float, solid: Rays) -> Work[tuple[Floats, Floats]]:
    """Points on upright surfaces, about 0.2 m apart, with the normal on the viewer's side."""
    directions = compass(8, angle)

    def seen_from(batch: slice) -> tuple[Floats, Floats]:
        eyes = feet[batch] + UP * LOOK_HEIGHT_M
        hits = solid.first(eyes[:, None], directions, FARTHEST_WALL_M)
        met = np.flatnonzero(hits.triangle >= 0)
        normal = unit(hits.facing.reshape(-1, 3).take(met, 0).astype(float))
        upright = np.abs(normal[:, 2]) < 0.5
        met, normal = met[upright], unit(normal.compress(upright, 0) * (1, 1, 0))
        eye, way = eyes.take(met // len(directions), 0), directions.take(met % len(directions), 0)
        normal *= -np.sign(dot(normal, way))[:, None]
        return eye + way * hits.distance.take(met)[:, None], normal

    batches = slices(len(feet), 10_000)
    found = yield from parallel_work(seen_from, batches, "Finding the walls", (0, 0.2))
    point, normal = map(np.concatenate, zip(*found, strict=True))
    first = distinct_rows(
        np.column_stack([(point + 0.013) // 0.2, np.round(normal[:, :2])]).astype(np.int64)
    )[0]
    return point[first], normal[first]


def _steady_normals(point: Floats, normal: Floats, solid: Rays) -> Floats:
    """The wall's direction from points to either side, as a scan's triangles tilt every way."""
    aside = rightward(normal) * np.array([[[-0.3]], [[0.3]]])
    depth = 0.25 - np.minimum(solid.distance(point + 0.25 * normal + aside, -normal, 0.5), 9)
    in_line = (np.abs(depth).max(axis=0) < 0.2) & (np.abs(depth.sum(axis=0)) < 0.06)
    # A true plane, or a step beside one, keeps its exact normal.
    tilted = np.abs(depth).min(axis=0) > 1e-3
    slope = np.where(in_line & tilted, (depth[1] - depth[0]) / 0.6, 0)
    return unit(normal - rightward(normal) * slope[:, None])


def straight_runs(
    point: Floats, normal: Floats, floor_z: Floats, head_room: Floats, drop: Floats
) -> Strips:
    """The strips that these points lie on."""
    pairs = point_tree(point).query_pairs(0.65, output_type="ndarray")
    a, b = pairs.T
    normals, apart = normal.take(pairs.T, 0), point.take(a, 0) - point.take(b, 0)
    alike = (dot(*normals) > 0.97) & (np.abs(dot(apart, normals[0] + normals[1])) < 0.06)
    strip = components(len(point), pairs[alike & (np.abs(floor_z[a] - floor_z[b]) < 0.12)])
    kept = np.bincount(strip)[strip] > 1
    point, normal, floor_z, head_room, drop = (
        values[kept] for values in (point, normal, floor_z, head_room, drop)
    )
    strip = np.unique(strip[kept], return_inverse=True)[1]
    while True:  # halve each run that bends, or whose floor rises, until none does
        facing = median_normals(strip, normal)
        out, along = dot(point, facing[strip]), dot(point, rightward(facing)[strip])
        offset, (left, right) = median_of_each(strip, out), range_of_each(strip, along)
        astray = np.bincount(strip, np.abs(out - offset[strip]) > STRAIGHT_M) > 0.1 * np.bincount(
            strip
        )
        low, high = range_of_each(strip, floor_z)
        halved = (astray | (high - low > EVEN_FLOOR_M)) & (right - left > 0.6)
        if not halved.any():
            heights = median_of_each(strip, floor_z), median_of_each(strip, head_room)
            return Strips(facing, offset, *heights, strip, along, drop)
        far_half = halved[strip] & (along > ((left + right) / 2)[strip])
        strip = np.unique(2 * strip + far_half, return_inverse=True)[1]


def median_normals(strip: Ints, normal: Floats) -> Floats:
    """The median of each group's level unit normals, for groups numbered from 0."""
    heading = normal[:, 0] + 1j * normal[:, 1]
    mean = np.angle(np.bincount(strip, heading.real) + 1j * np.bincount(strip, heading.imag))
    angle = mean + median_of_each(strip, np.angle(heading * np.exp(-1j * mean[strip])))
    return np.stack([np.cos(angle), np.sin(angle), np.zeros(len(angle))], axis=1).round(7)
