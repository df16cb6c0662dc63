"""Where boards can line a way: along its barriers, and along its edge where that is open."""

from dataclasses import dataclass

import numpy as np

from ...arrays import (
    UP,
    Bools,
    Floats,
    Ints,
    azimuth,
    compass,
    distinct_rows,
    dot,
    length,
    rightward,
    unit,
)
from ..faces import face_targets
from ..graphs import pairs_within, point_tree
from ..survey import Survey
from .buildings import DEEP_M, TALL_M, is_covered
from .lines import Lines, chains_of, settled
from .planes import NATURE, PLUMB, VEHICLES, is_green

REACH_M = 28.0  # from the edge of a way, across a verge or a gravel trap
MOST_LOOKOUTS = 20_000
LOOKS = 24  # from each, at different turns and heights
LOOK_HEIGHTS_M = (0.25, 1.0)  # over the way
STEEP = 0.5  # the sine of the most that a barrier's face leans: the foot of a concrete one does
POINT_M = 0.3  # between the points that are measured on a barrier
FACING_COS = -0.7  # a barrier faces the way, within 45 degrees
HEIGHTS_M = (0.4, 4.2)  # lower is a kerb or a step, and higher is a wall
HIGHEST_FOR_WALKERS_M = 2.6  # only a race track has higher barriers
HIGHEST_RETAINING_M = 1.8  # what is both deep and higher may be a house
RUNG_M = 0.05  # between the heights at which its face is felt for
FACES_M = (0.15, 0.6)  # how far a face may stand from where it was seen: a plumb one, and any other
BODY_M, BODY_SHARE = 1.55, 0.62  # a vehicle is thicker than this, and than this share of its height
DASH_GAP_M, GATE_M = 7.0, 1.5  # gaps that a line crosses: beside a carriageway, and elsewhere
VERGE_M = 2.5  # from a carriageway to boards on their own feet
FRONTAGE_M = 6.0  # such boards leave this much before a wall, which may have doors
BARRIER_BLUR_M, EDGE_BLUR_CELLS = 1.2, 4.0  # lines are straightened over these lengths
SEAT_M = 1.3  # the highest that the back of one is
SHORTEST_M = 2.5  # a bench or a bin is no barrier
SHORTEST_EDGE_M = 12.0  # a shorter open edge is a way in, such as the players' tunnel
BUILT_UP_SHARE = 0.2  # of a road's edge that faces tall walls, in a town
HIGHEST_IN_TOWN_M = 1.8  # there a higher barrier is a wall, and may be the map's boundary
NOT_BARRIER = f"{NATURE}|{VEHICLES}|door|gate|bench|seat"


@dataclass(frozen=True, eq=False)
class Barriers:
    """The lines lie on the ground."""

    lines: Lines
    height: Floats  # (n,) of each line's barrier; 0 along an open edge


def find_barriers(survey: Survey) -> Barriers:
    """The barriers beside the visitors' floor, then the open edges of that floor."""
    floor = survey.floor
    cell, outward = _rim(survey)
    foot, normal, height, driven = _barrier_points(survey, cell, outward)
    in_town = _is_town(survey, cell, outward)
    low = np.flatnonzero((height <= HIGHEST_IN_TOWN_M) | (not in_town))
    kept, foot, normal = settled(foot[low], normal[low], BARRIER_BLUR_M)
    kept = low[kept]
    chains = chains_of(foot, normal, np.where(driven[kept], DASH_GAP_M, GATE_M), SHORTEST_M)
    chains = [chain for chain in chains if not _is_a_prop(foot[chain], driven[kept[chain]])]
    lined = np.concatenate([np.zeros(0, int), *chains])

    edge = floor.points[cell] + outward * VERGE_M * floor.driven[cell, None]
    is_open = _is_open(survey, floor.points[cell], outward, foot[lined], normal[lined])
    is_open &= ~(floor.driven[cell] & is_covered(survey.solid, floor.points[cell] + UP))  # tunnels
    is_open &= not in_town
    blur_m = EDGE_BLUR_CELLS * floor.cell_m
    _, edge, inward = settled(edge[is_open], -outward[is_open], blur_m)
    edges = chains_of(edge, inward, np.full(len(edge), 1.5 * blur_m), SHORTEST_EDGE_M)
    lines = Lines.through(
        [foot[chain] for chain in chains] + [edge[chain] for chain in edges],
        np.repeat((BARRIER_BLUR_M / 3, blur_m), (len(chains), len(edges))),
    )
    heights = [np.median(height[kept[chain]]) for chain in chains]
    return Barriers(lines, np.append(heights, np.zeros(len(edges))))


def _is_a_prop(foot: Floats, driven: Bools) -> bool:
    """Whether a line beside a carriageway is too short to hold back a car."""
    return bool(driven.all() and length(foot - foot[0]).max() < SHORTEST_EDGE_M)


def _rim(survey: Survey) -> tuple[Ints, Floats]:
    """The cells on the edge of the floor, and the direction that leads off it from each."""
    floor = survey.floor
    sides, outward = compass(4, floor.angle), np.zeros_like(floor.points)
    for side in sides:
        beside = floor.points + side * floor.cell_m
        astray = length((floor.points[floor.nearest(beside)[0]] - beside)[:, :2])
        outward += side * (astray > floor.cell_m / 2)[:, None]
    cell = np.flatnonzero(length(outward) > 0.5)
    points, outward = floor.points[cell], outward[cell]
    # An edge that lies askew to the cells is a staircase: its neighbours give it a direction.
    a, b = pairs_within(points, point_tree(points), 3.5 * floor.cell_m)
    same_side = dot(outward[a], outward[b]) > -0.1
    total = np.zeros_like(outward)
    np.add.at(total, a[same_side], outward[b[same_side]])
    return cell, unit(total)


def _is_town(survey: Survey, cell: Ints, outward: Floats) -> bool:
    """Whether the ways are roads lined with houses, rather than a track or a pitch."""
    floor = survey.floor
    hits = survey.solid.first(floor.points[cell] + UP * TALL_M, outward, REACH_M)
    built = (hits.triangle >= 0) & (np.abs(hits.normal[:, 2]) < PLUMB)
    return bool(floor.driven.any() and built.sum() > BUILT_UP_SHARE * len(cell))


def _barrier_points(
    survey: Survey, cell: Ints, outward: Floats
) -> tuple[Floats, Floats, Floats, Bools]:
    """Points at the foot of barriers, their normals and heights, and whether cars pass them."""
    level, floor = survey.level, survey.floor
    every = len(cell) // MOST_LOOKOUTS + 1
    cell, outward = cell[::every], outward[::every]
    turn, rise = (face_targets(len(cell) * LOOKS).T + 0.5).reshape(2, -1, LOOKS, 1)
    directions = unit(outward[:, None] + (2 * turn - 1) * rightward(outward)[:, None])
    eyes = floor.points[cell] - floor.cell_m * outward
    origins = eyes[:, None] + UP * np.interp(rise, (0, 1), LOOK_HEIGHTS_M)
    hits = survey.solid.first(origins, directions, REACH_M)
    normal = hits.normal
    fit = (hits.triangle >= 0) & ~level.named(NOT_BARRIER)[hits.triangle]
    eye, look = np.nonzero(fit & (np.abs(normal[..., 2]) < STEEP))
    point = origins[eye, look] + directions[eye, look] * hits.distance[eye, look, None]
    plumb = np.abs(normal[eye, look, 2]) < PLUMB
    normal = unit(normal[eye, look] * (1, 1, 0))
    normal *= -np.sign(dot(normal, directions[eye, look]))[:, None]

    row = np.flatnonzero(dot(normal, outward[eye]) < FACING_COS)
    place = (floor.frame.local(point[row]) + 0.013) // (POINT_M, POINT_M, HEIGHTS_M[1])
    facing = np.round(azimuth(normal[row] @ floor.frame.axes.T))
    row = row[distinct_rows(np.column_stack([place, facing]).astype(np.int64))[0]]
    triangle, way = hits.triangle[eye[row], look[row]], cell[eye[row]]
    foot, height, kept = _measured(survey, point[row], normal[row], triangle, plumb[row])
    kept &= foot[:, 2] + height >= floor.points[way, 2] + HEIGHTS_M[0]
    kept &= floor.driven[way] | (height <= HIGHEST_FOR_WALKERS_M)
    return foot[kept], normal[row[kept]], height[kept], floor.driven[way[kept]]


def _measured(
    survey: Survey, point: Floats, normal: Floats, triangle: Ints, plumb: Bools
) -> tuple[Floats, Floats, Bools]:
    """The foot and the height of what was seen at each point, and whether it is a barrier."""
    level, solid = survey.level, survey.solid
    face_m = np.where(plumb, *FACES_M)[:, None]
    drop = solid.first(point + face_m * normal, -UP, HEIGHTS_M[1]).distance
    grounded = np.isfinite(drop)
    foot = point - UP * np.where(grounded, drop, 0)[:, None]

    def meets(row: Ints, heights: Floats, depth_m: Floats | float) -> tuple[Bools, Bools]:
        """Whether anything is at these heights over the feet, and whether it is the same thing."""
        origins = (foot + FACES_M[1] * normal)[row, None] + UP * heights[..., None]
        met = solid.first(origins, -normal[row, None], FACES_M[1] + depth_m).triangle
        same = level.material[met] == level.material[triangle[row], None]
        return met >= 0, (met >= 0) & same & (level.part[met] == level.part[triangle[row], None])

    def as_high(depth_m: Floats | float) -> Bools:
        """Whether ground or a body rises to near its top, this far behind its face."""
        inside = foot - depth_m * normal + UP * 0.6 * height[:, None]
        return solid.blocked(inside, UP * HEIGHTS_M[1])

    # A catch fence may stand on a barrier, but a wall that goes on up, or under a roof, is none.
    every = np.arange(len(point))
    more, same = (flags[:, 0] for flags in meets(every, np.array(HEIGHTS_M[1:]), face_m))
    is_wall = same | (more & is_covered(solid, point - BODY_M * normal))
    row, height = np.flatnonzero(grounded & ~is_wall), np.zeros(len(point))
    rungs = np.arange(RUNG_M / 2, HEIGHTS_M[1], RUNG_M)
    height[row] = (meets(row, rungs, face_m[row])[1] * (rungs + RUNG_M / 2)).max(axis=1, initial=0)

    slope = meets(every, height[:, None] + HEIGHTS_M[0], BODY_M)[1][:, 0]
    thin = ~as_high(np.maximum(BODY_M, BODY_SHARE * height)[:, None]) & ~slope
    retains = plumb & as_high(DEEP_M) & (height <= HIGHEST_RETAINING_M)
    hedge = is_green(level.colour_at(triangle, point)) & as_high(FACES_M[1])
    # The seats of a dugout or a bus shelter make a row too.
    head_room = UP * np.maximum(HIGHEST_FOR_WALKERS_M - height, 0)[:, None]
    top = foot + UP * (height + HEIGHTS_M[0])[:, None]
    sheltered = solid.blocked(top + np.stack([face_m, -face_m]) * normal, head_room).any(axis=0)
    sheltered &= height < SEAT_M
    return foot, height, (height >= HEIGHTS_M[0]) & (thin | retains) & ~hedge & ~sheltered


def _is_open(survey: Survey, rim: Floats, outward: Floats, foot: Floats, normal: Floats) -> Bools:
    """Whether no barrier lines each point of the floor's edge, and no wall stands just beyond."""
    hits = survey.solid.first(rim + UP * LOOK_HEIGHTS_M[1], outward, FRONTAGE_M)
    is_open = (hits.triangle < 0) | (np.abs(hits.normal[:, 2]) > PLUMB)
    edge, near = pairs_within(rim, point_tree(foot[::2]), REACH_M)
    apart, facing = rim[edge] - foot[::2][near], normal[::2][near]
    abreast = np.abs(dot(apart, rightward(facing))) < DASH_GAP_M / 2
    abreast &= dot(apart, facing) > -FACES_M[1]
    is_open[edge[abreast & (dot(facing, outward[edge]) < FACING_COS)]] = False
    return is_open
