"""Built, upright planes at any height, found by looking about from where visitors are.

A plane has one material. Neither winding nor mesh topology matters.
"""

from dataclasses import dataclass

import numpy as np

from ...arrays import (
    UP,
    Bools,
    Floats,
    Ints,
    azimuth,
    distinct_rows,
    dot,
    length,
    median_of_each,
    rightward,
    unit,
)
from ..faces import face_targets
from ..graphs import components, point_tree
from ..level import Level
from ..survey import Survey
from ..walls.strips import median_normals
from ..walls.walls import NOT_WALL

SIGHT_M = 120.0  # a 48-sheet looks 3 degrees wide from here
RAYS_PER_EYE, FEWEST_RAYS, MOST_RAYS = 96, 30_000, 300_000
ELEVATIONS_RAD = (-0.2, 0.55)
PLUMB = 0.02  # the sine of the most that a wall leans; compressed meshes lean a little
IN_PLANE_M = 0.015
POINT_M, LINK_M = 2.0, 6.0  # seen points are thinned to the first, and joined within the second
NATURE = (
    "rock|cliff|mountain|boulder|terrain|landscape|grass|hedge|bush|shrub|tree|foliage|leaf|leave"
)
VEHICLES = "vehicle|car|truck|lorry|van|bus|tram|wagon|boat"
NOT_FACADE = f"{NOT_WALL}|{NATURE}|{VEHICLES}|glass|glazing|sign|billboard|shutter"


@dataclass(frozen=True, eq=False)
class Planes:
    """A plane holds the points `normal * offset + rightward(normal) * along + UP * z`."""

    normal: Floats  # (p, 3), toward those who see it
    offset: Floats
    material: Ints
    colour: Floats  # (p, 3)
    prominence: Floats  # how much of the visitors' view it fills, in no unit
    seen_plane: Ints  # (k,) for each point that was seen on a plane: the plane,
    seen: Floats  # (k, 3) and the point

    def __len__(self) -> int:
        return len(self.offset)

    def point(self, plane: Ints, along: Floats, z: Floats, depth: Floats | float) -> Floats:
        """World points, from metres along a plane, their height, and metres in front of it."""
        out = self.normal[plane] * (self.offset[plane] + depth)[..., None]
        return out + rightward(self.normal)[plane] * along[..., None] + UP * z[..., None]

    def share(self, flags: Bools) -> Floats:
        """Of each plane's seen points, the share that is flagged."""
        return np.bincount(self.seen_plane, flags) / np.bincount(self.seen_plane)


def find_planes(survey: Survey, eyes: Floats, weight: Floats, unfit: Bools) -> Planes:
    """The planes in sight of (n, 3) eyes that count by `weight`, but for `unfit` triangles."""
    level = survey.level
    count = int(np.clip(RAYS_PER_EYE * len(eyes), FEWEST_RAYS, MOST_RAYS))
    eye, directions = np.arange(count) * len(eyes) // count, _fan(count, survey.floor.angle)
    hits = survey.solid.first(eyes[eye], directions, SIGHT_M)
    normal = hits.normal
    ray = np.flatnonzero(~unfit[hits.triangle] & (hits.triangle >= 0))
    ray = ray[np.abs(normal[ray, 2]) < PLUMB]
    point = eyes[eye[ray]] + directions[ray] * hits.distance[ray, None]
    normal = unit(normal[ray] * (1, 1, 0))
    normal *= -np.sign(dot(normal, directions[ray]))[:, None]
    triangle = hits.triangle[ray]

    first, thinned = _thinned(survey, point, normal, level.material[triangle])
    point, normal, triangle = point[first], normal[first], triangle[first]
    material, colour = level.material[triangle], level.colour_at(triangle, point)
    plane = _joined(point, normal, material)
    prominence = np.bincount(plane[thinned], weight[eye[ray]])
    built = np.bincount(plane, has_true_edge(level, triangle)) > np.bincount(plane) / 3
    kept = built[plane]
    point, plane = point[kept], np.unique(plane[kept], return_inverse=True)[1]
    facing = median_normals(plane, normal[kept])
    return Planes(
        facing,
        median_of_each(plane, dot(point, facing[plane])),
        median_of_each(plane, material[kept]),
        np.column_stack([median_of_each(plane, channel) for channel in colour[kept].T]),
        prominence[built],
        plane,
        point,
    )


def is_green(colour: Floats) -> Bools:
    """Whether (n, 3) sRGB colours could be those of leaves."""
    return colour[:, 1] > 1.15 * np.maximum(colour[:, 0], colour[:, 2])


def _fan(count: int, angle: float) -> Floats:
    """Directions of which any few in a row are spread round the horizon."""
    spread = face_targets(count) + 0.5
    turn, rise = angle + 2 * np.pi * spread[:, 0], np.interp(spread[:, 1], (0, 1), ELEVATIONS_RAD)
    return unit(np.column_stack([np.cos(turn), np.sin(turn), np.tan(rise)]))


def _thinned(survey: Survey, point: Floats, normal: Floats, material: Ints) -> tuple[Ints, Ints]:
    """One point for each surface in each cube of POINT_M, and each point's number among those."""
    frame = survey.floor.frame
    cube, within = np.divmod(frame.local(point) + 0.013, POINT_M)
    own = normal @ frame.axes.T
    surface = np.round(azimuth(own) * 50), np.round(dot(within, own) / IN_PLANE_M), material
    return distinct_rows(np.column_stack([cube, *surface]).astype(np.int64))


def _joined(point: Floats, normal: Floats, material: Ints) -> Ints:
    """The number of each point's plane."""
    # Height counts for little, so a wall is joined past a row of windows.
    place = np.column_stack([point * (1, 1, 0.4), 100 * normal[:, :2], 2 * LINK_M * material])
    pairs = point_tree(place).query_pairs(LINK_M, output_type="ndarray")
    a, b = pairs.T
    apart = point[a] - point[b]
    off_plane = np.maximum(np.abs(dot(apart, normal[a])), np.abs(dot(apart, normal[b])))
    return components(len(point), pairs[off_plane < IN_PLANE_M])


def has_true_edge(level: Level, triangle: Ints) -> Bools:
    """Whether each has an edge that is level or plumb. Rock is upright only by chance."""
    corners = level.vertices[level.triangles[triangle]]
    edges = unit(corners - np.roll(corners, 1, axis=1))
    askew = np.minimum(np.abs(edges[..., 2]), length(edges[..., :2]))
    return askew.min(axis=1, initial=1) < PLUMB / 2
