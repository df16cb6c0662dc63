"""Tell the walls of buildings and other works from vehicles, hedges, signs and a map's boundary."""

import numpy as np

from ...arrays import UP, Bools, Floats, Ints, dot, median_of_each, range_of_each, rightward
from ..floor.patches import LOOK_HEIGHT_M
from ..rays import Rays
from ..survey import Survey
from ..walls.props import DEEP_M, NARROWEST_M, THIN_M
from .elevations import Elevations
from .planes import Planes, has_true_edge, is_green

TALL_M = 4.6  # taller than a double-decker bus
WIDEST_SIGN_M = 16.0  # a bulletin billboard is 14.6 m wide; what is longer is a fascia
PLINTH_M = 1.2  # a wall that begins within this of the ground stands on it
SKY_M = 300.0
PLAIN_SHARE = 0.9  # of its outline that a wall without windows fills
WHOLE_SIDE_SHARE, WHOLE_SIDE_M = 0.9, 60.0  # of the visitors' area, which a boundary runs along
ROOFED_SHARE = 0.3  # of its floor, past which a level is a building and no town
SAME_ROCK = 0.1  # in each sRGB channel; a palette gives many things one material
RAGGED_M = 0.25  # on average: twice what the coarsest cells make of a sloping line
MOST_EYES = 400


def fit_for_panels(survey: Survey, planes: Planes, maps: Elevations, eyes: Floats) -> Bools:
    """(p,) whether each plane is a wall that a person would put a panel on."""
    width, bottom, top, filled = _outlines(maps, len(planes))
    normal = planes.normal[planes.seen_plane]
    deep, thick = (
        planes.share(is_covered(survey.solid, planes.seen - depth * normal)) > 0.5
        for depth in (DEEP_M, THIN_M)
    )
    ground = median_of_each(planes.seen_plane, ground_below(survey, planes.seen + 0.3 * normal))
    tall, stands = top - ground > TALL_M, bottom - ground < PLINTH_M
    plain = filled > PLAIN_SHARE

    free_standing = np.where(stands, tall | ~thick, tall & (width > WIDEST_SIGN_M))
    fit = np.where(deep, tall | (width > NARROWEST_M), free_standing & (width > NARROWEST_M))
    fit &= ~(is_green(planes.colour) & plain) & ~_is_cliff(survey, planes, maps)

    way_z = survey.floor.points[survey.floor.nearest(planes.seen)[0], 2]
    from_the_ground = bottom - median_of_each(planes.seen_plane, way_z) < TALL_M
    middle = median_of_each(planes.seen_plane, dot(planes.seen, rightward(normal)))
    outermost, extent = _outermost(planes.normal, planes.offset, middle, width, eyes)
    whole_side = plain & (width > np.maximum(WHOLE_SIDE_SHARE * extent, WHOLE_SIDE_M))
    boundary = outermost & from_the_ground & (~deep | whole_side)
    return fit & ~boundary if (fit & deep & ~boundary).any() else fit


def boundary_strips(survey: Survey) -> Bools:
    """(s,) in a town that was surveyed as rooms, the strips that are the map's boundary."""
    strips, eyes = survey.walls.strips, survey.network.points + UP * LOOK_HEIGHT_M
    none = np.zeros(len(strips.offset), bool)
    sample = eyes[:: len(eyes) // MOST_EYES + 1]
    if not len(none) or is_covered(survey.solid, sample).mean() > ROOFED_SHARE:
        return none
    left, right = range_of_each(strips.seen_strip, strips.seen_along)
    middle, width = (left + right) / 2, right - left
    inside = strips.point(np.arange(len(none)), middle, LOOK_HEIGHT_M, -DEEP_M)
    deep = is_covered(survey.solid, inside)
    outermost, extent = _outermost(strips.normal, strips.offset, middle, width, eyes)
    boundary = outermost & ~deep & (extent > WHOLE_SIDE_M)
    return boundary & (deep & ~outermost & (width > NARROWEST_M)).any()


def is_covered(solid: Rays, points: Floats) -> Bools:
    """Whether a roof, a deck or earth lies over each point."""
    return solid.blocked(points, SKY_M * UP)


def ground_below(survey: Survey, points: Floats) -> Floats:
    """The height of what lies under each point; over a void, that of the nearest floor."""
    z = points[:, 2] - survey.solid.first(points, -UP).distance
    void = ~np.isfinite(z)
    z[void] = survey.floor.points[survey.floor.nearest(points[void])[0], 2]
    return z


def _is_cliff(survey: Survey, planes: Planes, maps: Elevations) -> Bools:
    """A plumb face under uneven ground, which is of its own surface or gives it a ragged top."""
    level, plane = survey.level, planes.seen_plane
    sky = planes.seen - DEEP_M * planes.normal[plane] + SKY_M * UP
    top = survey.solid.first(sky, -UP, SKY_M)
    uneven = top.triangle >= 0
    uneven[uneven] = ~has_true_edge(level, top.triangle[uneven])
    rock = uneven & (level.material[top.triangle] == planes.material[plane])
    colour = level.colour_at(top.triangle[rock], sky[rock] - UP * top.distance[rock, None])
    rock[rock] = np.abs(colour - planes.colour[plane[rock]]).max(axis=1) < SAME_ROCK
    return planes.share(rock | (uneven & _is_ragged(maps, len(planes))[plane])) > 0.5


def _is_ragged(maps: Elevations, count: int) -> Bools:
    """(p,) whether each plane's top strays from a straight line, as no coping does."""
    column = np.flatnonzero(maps.own.any(axis=1))
    plane = maps.plane[column]
    top = maps.z(column, maps.own.shape[1] - 1 - maps.own[column, ::-1].argmax(axis=1))

    def mean(values: Floats) -> Floats:
        return np.bincount(plane, values, count) / np.bincount(plane, minlength=count).clip(1)

    along, top = column - mean(column)[plane], top - mean(top)[plane]
    slope = mean(along * top) / mean(along**2).clip(1)
    return mean(np.abs(top - slope[plane] * along)) > RAGGED_M


def _outlines(maps: Elevations, count: int) -> tuple[Floats, Floats, Floats, Floats]:
    """Each plane's width, bottom and top, and the share that it fills of its columns."""
    column = np.flatnonzero(maps.own.any(axis=1))
    plane, own = maps.plane[column], maps.own[column]
    lowest, highest = own.argmax(axis=1), own.shape[1] - 1 - own[:, ::-1].argmax(axis=1)
    bottom, top = np.full(count, 1e9), np.full(count, -1e9)
    np.minimum.at(bottom, plane, maps.z(column, lowest))
    np.maximum.at(top, plane, maps.z(column, highest))

    def total(values: Ints | None) -> Floats:
        return np.bincount(plane, values, count)

    filled = total(own.sum(axis=1)) / np.maximum(total(highest - lowest + 1), 1)
    return total(None) * maps.cell_m, bottom, top, filled


def _outermost(
    normal: Floats, offset: Floats, middle: Floats, width: Floats, eyes: Floats
) -> tuple[Bools, Floats]:
    """Whether nobody goes behind each wall, and how far the visitors' area extends along it."""
    eyes = eyes[:: len(eyes) // MOST_EYES + 1]
    behind = offset[:, None] - normal @ eyes.T
    aside = rightward(normal) @ eyes.T - middle[:, None]
    passed = (behind > 0) & (np.abs(aside) < behind + width[:, None] / 2)
    return ~passed.any(axis=1), np.ptp(aside, axis=1)
