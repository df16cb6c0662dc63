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
from ..graphs import pairs_within, point_tree
from ..survey import Survey
from .buildings import DEEP_M, is_covered
from .lines import Lines, chains_of
from .planes import NATURE, PLUMB, VEHICLES, is_green

REACH_M = 12.0  # from the edge of a way, across its verge or run-off
MOST_LOOKOUTS = 20_000
LOOKS = 24  # from each, at different turns and heights
LOOK_HEIGHTS_M = (0.15, 0.95)  # over the ground beside the way
STEEP = 0.5  # the sine of the most that a barrier's face leans: the foot of a concrete one does
POINT_M = 0.5  # between the points that are kept on a barrier
HEIGHTS_M = (0.4, 2.6)  # lower is a kerb or a step, and higher is a wall
RUNG_M = 0.05  # between the heights at which its face is felt for
FACE_M = 0.25  # how far its face may stand from where it was seen
BODY_M = 1.2  # a barrier is thinner, and a parked car is thicker
DASH_GAP_M, GATE_M = 6.0, 1.2  # gaps that a line crosses: beside a carriageway, and elsewhere
VERGE_M = 2.5  # from a carriageway to boards on their own feet
FRONTAGE_M = 6.0  # such boards leave this much before a wall, which may have doors
BARRIER_SMOOTHING_M, EDGE_SMOOTHING_CELLS = 0.3, 4.0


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
    chains = chains_of(foot, normal, np.where(driven, DASH_GAP_M, GATE_M))
    lined = np.concatenate([np.zeros(0, int), *chains])

    edge = floor.points[cell] + outward * VERGE_M * floor.driven[cell, None]
    is_open = _is_open(survey, floor.points[cell], outward, foot[lined], normal[lined])
    edge, inward = edge[is_open], -outward[is_open]
    edges = chains_of(edge, inward, np.full(len(edge), max(4 * floor.cell_m, DASH_GAP_M / 2)))
    smoothing = BARRIER_SMOOTHING_M, EDGE_SMOOTHING_CELLS * floor.cell_m
    lines = Lines.through(
        [foot[chain] for chain in chains] + [edge[chain] for chain in edges],
        np.repeat(smoothing, (len(chains), len(edges))),
    )
    heights = [np.median(height[chain]) for chain in chains]
    return Barriers(lines, np.append(heights, np.zeros(len(edges))))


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


def _barrier_points(
    survey: Survey, cell: Ints, outward: Floats
) -> tuple[Floats, Floats, Floats, Bools]:
    """Points at the foot of barriers, their normals and heights, and whether cars pass them."""
    level, floor = survey.level, survey.floor
    every = len(cell) // MOST_LOOKOUTS + 1
    cell, outward = cell[::every], outward[::every]
    turn = np.linspace(-1, 1, LOOKS)[:, None]
    directions = unit(outward[:, None] + turn * rightward(outward)[:, None])
    eyes = floor.points[cell] - 0.5 * floor.cell_m * outward
    # A road may lie on a bank, so half of the looks are from the height of its verge.
    verge = survey.solid.first(eyes + VERGE_M * outward + UP * 0.1, -UP, 1.6).distance - 0.1
    lower = np.where(np.isfinite(verge), verge, 0)[:, None] * (np.arange(LOOKS) % 2)
    rise = np.interp(np.arange(LOOKS) * 0.618 % 1, (0, 1), LOOK_HEIGHTS_M) - lower
    origins = eyes[:, None] + UP * rise[..., None]
    origins += directions * VERGE_M * (rise < LOOK_HEIGHTS_M[0])[..., None]
    hits = survey.solid.first(origins, directions, REACH_M)
    normal = hits.normal
    fit = (hits.triangle >= 0) & ~level.named(f"{NATURE}|{VEHICLES}|door|bench|seat")[hits.triangle]
    eye, look = np.nonzero(fit & (np.abs(normal[..., 2]) < STEEP))
    point = origins[eye, look] + directions[eye, look] * hits.distance[eye, look, None]
    plumb = np.abs(normal[eye, look, 2]) < PLUMB
    normal = unit(normal[eye, look] * (1, 1, 0))
    normal *= -np.sign(dot(normal, directions[eye, look]))[:, None]

    row = np.flatnonzero(dot(normal, outward[eye]) < -0.7)
    place = (floor.frame.local(point[row]) + 0.013) // (POINT_M, POINT_M, HEIGHTS_M[1])
    facing = np.round(azimuth(normal[row] @ floor.frame.axes.T))
    row = row[distinct_rows(np.column_stack([place, facing]).astype(np.int64))[0]]
    triangle = hits.triangle[eye[row], look[row]]
    foot, height, is_barrier = _measured(survey, point[row], normal[row], triangle, plumb[row])
    row = row[is_barrier]
    return foot[is_barrier], normal[row], height[is_barrier], floor.driven[cell[eye[row]]]


def _measured(
    survey: Survey, point: Floats, normal: Floats, triangle: Ints, plumb: Bools
) -> tuple[Floats, Floats, Bools]:
    """The foot and the height of what was seen at each point, and whether it is a barrier."""
    level, solid = survey.level, survey.solid
    drop = solid.first(point + FACE_M * normal, -UP, HEIGHTS_M[1]).distance
    grounded = np.isfinite(drop)
    foot = point - UP * np.where(grounded, drop, 0)[:, None]

    def meets(row: Ints, heights: Floats) -> Ints:
        origins = (foot + FACE_M * normal)[row, None] + UP * heights[:, None]
        return solid.first(origins, -normal[row, None], 2 * FACE_M).triangle

    # A catch fence may stand on a barrier, but a wall that goes on up, or under a roof, is none.
    above = meets(np.arange(len(point)), np.array([HEIGHTS_M[1] + RUNG_M]))[:, 0]
    same = level.material[above] == level.material[triangle]
    is_wall = (above >= 0) & (same | is_covered(solid, point - BODY_M * normal))
    row = np.flatnonzero(grounded & ~is_wall)
    rungs = np.arange(RUNG_M / 2, HEIGHTS_M[1], RUNG_M)
    met = meets(row, rungs)
    own = (met >= 0) & (level.material[met] == level.material[triangle[row], None])
    own &= level.part[met] == level.part[triangle[row], None]
    height = np.zeros(len(point))
    height[row] = (own * (rungs + RUNG_M / 2)).max(axis=1, initial=0)

    def as_high(depth_m: float) -> Bools:
        """Whether ground or a body rises to near its top, this far behind its face."""
        inside = foot - depth_m * normal + UP * 0.6 * height[:, None]
        return solid.blocked(inside, UP * 2 * HEIGHTS_M[1])

    thin = ~as_high(BODY_M)
    retains = plumb & as_high(DEEP_M)
    hedge = is_green(level.colour_at(triangle, point)) & as_high(2 * FACE_M)
    return foot, height, (height >= HEIGHTS_M[0]) & (thin | retains) & ~hedge


def _is_open(survey: Survey, rim: Floats, outward: Floats, foot: Floats, normal: Floats) -> Bools:
    """Whether no barrier lines each point of the floor's edge, and no wall stands just beyond."""
    hits = survey.solid.first(rim + UP * HEIGHTS_M[1] / 2, outward, FRONTAGE_M)
    is_open = (hits.triangle < 0) | (np.abs(hits.normal[:, 2]) > PLUMB)
    edge, near = pairs_within(rim, point_tree(foot[::2]), REACH_M)
    apart, facing = rim[edge] - foot[::2][near], normal[::2][near]
    abreast = np.abs(dot(apart, rightward(facing))) < DASH_GAP_M / 2
    is_open[edge[abreast & (dot(facing, outward[edge]) < -0.7)]] = False
    return is_open
