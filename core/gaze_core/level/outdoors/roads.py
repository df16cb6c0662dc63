"""Find the road by its shape and surface: a long, smooth ribbon of about one width."""

from collections.abc import Callable

import numpy as np

from ...arrays import UP, Bools, Floats, Ints, compass, length, unit
from ..graphs import components, point_tree
from .surfaces import PAVED, Cover, Regions, find_regions
from .terrain import Terrain, Ways

STEEPEST = 0.5  # rise over run, of a banked turn
HIGHEST_BUMP_M = 0.5
USUAL_WIDTH_M, WIDTH_SPREAD = 10.0, 0.7  # two or three lanes; and the deviation of its logarithm
EVENNESS_POWER = 4  # terrain scores about 0.7 before this, a town's streets 0.85, a circuit 0.97
LIKELY = {Cover.DARK: 1.0, Cover.PALE: 0.6, Cover.EARTH: 0.4, Cover.GREEN: 0.03, Cover.WATER: 0.01}
NAMED_GAIN, ROOFED = 3.0, 0.2
LEAST_ROAD_M = 15.0  # of ideal road that the best region must be worth
WIDER_BY = 2.2  # a piece that continues the road is at most this much wider or narrower
LEAST_EVENNESS = 0.88  # of a square
LONG_WIDTHS, LONG_EVENNESS = 10.0, 0.95  # such a ribbon is road wherever a road leads onto it
MOST_MEETING = 7.0  # widths of its edge, within a width of the road: three at each end
VERGE_SHARE = 0.08  # of the ground at the road's edge, half of which is the road itself
END_WIDTHS = 1.5  # the road goes on so far behind an end, and only one width behind a side
GAP_M, CLEAR_M = (
    (8.0, 15.0),
    1.5,
)  # that is crossed: a width, within these; and clear at this height
DIRECTIONS, PROBES = 12, 20
HEIGHT_WEIGHT = 0.15  # a flyover is still another road
NO_ROAD = (
    "No road stands out from the ground around it, so drivers cross all of it: "
    "name the road with --ground, or draw a route curve."
)


def find_road(terrain: Terrain) -> Ways:
    """The region that is most like a road, with all that continues it end to end."""
    regions = find_regions(terrain)
    score = _scores(terrain, regions)
    best = int(score.argmax() if terrain.start is None else regions.of_cell[terrain.start])
    if score[best] < LEAST_ROAD_M:
        return _open_country(terrain, regions)
    crossings = _crossings(terrain, regions, best)
    piece = components(len(score), regions.of_cell[crossings[:, [0, -1]]])
    road = (piece == piece[best])[regions.of_cell]
    crossings = crossings[road[crossings[:, 0]]]
    road[crossings] = True
    return Ways(
        road, road, joins=np.stack([crossings[:, :-1], crossings[:, 1:]], -1).reshape(-1, 2)
    )


def _scores(terrain: Terrain, regions: Regions) -> Floats:
    """Each region's length, times how much it is like a road."""
    width = np.exp(-((np.log(regions.width / USUAL_WIDTH_M) / WIDTH_SPREAD) ** 2) / 2)
    named = regions.mean(terrain.level.named(PAVED)[terrain.cells.triangle])
    in_the_open = regions.mean(np.isinf(terrain.cells.head_room))
    likeness = width * regions.evenness**EVENNESS_POWER * regions.mean(terrain.slope <= STEEPEST)
    likeness *= np.array([LIKELY[cover] for cover in Cover])[regions.cover]
    likeness *= (1 + (NAMED_GAIN - 1) * named) * (ROOFED + (1 - ROOFED) * in_the_open)
    return likeness * regions.area / regions.width


def _crossings(terrain: Terrain, regions: Regions, road: int) -> Ints:
    """(k, PROBES + 1) cells on the way from the end of one piece of road straight on to another.

    A start line, a level crossing or a seam may lie between, and a bridge or a tunnel is often of
    another surface than the road.
    """
    width, region, cell_m = regions.width[road], regions.of_cell, terrain.ground.cell_m
    pieces = _could_be_road(terrain, regions, road)[region]
    cell_at = _locator(terrain, pieces)

    def keeps_on(start: Ints, way: Floats, metres: Floats) -> Bools:
        found = cell_at(terrain.points[start, None] + way[..., None, :] * metres[:, None])
        return (found >= 0) & (region[found] == region[start, None])

    rim = np.flatnonzero(pieces & regions.rim)
    around, depths = compass(DIRECTIONS), np.linspace(0.3, END_WIDTHS, 5) * width
    inward = sum(keeps_on(rim, way, np.array([width / 3])) * way for way in around)
    inward = unit(np.asarray(inward))
    at_an_end = keeps_on(rim, inward, depths).all(axis=1)
    end, onward = rim[at_an_end], -inward[at_an_end]

    metres = np.linspace(1.5 * cell_m, np.clip(width, *GAP_M), PROBES)
    ahead = cell_at(terrain.points[end, None] + onward[:, None] * metres[:, None])
    first = ahead[np.arange(len(end)), (ahead >= 0).argmax(axis=1)]
    end, onward, other = end[first >= 0], onward[first >= 0], first[first >= 0]
    # A side street ends at another's side.
    alike = (regions.surface[region[[end, other]]] == regions.surface[road]).all(axis=0)
    here, there = terrain.points[[end, other]]
    ends = region[[end, other]].astype(np.int64)
    facing = np.isin((len(regions.area), 1) @ ends, (1, len(regions.area)) @ ends)
    long = (regions.area > LONG_WIDTHS * regions.width**2) & (regions.evenness > LONG_EVENNESS)
    runs_on = long[ends[1]] & keeps_on(other, onward, depths).all(axis=1)
    joined = alike | (ends[0] != ends[1]) & (facing | runs_on)
    joined &= np.abs(there - here)[:, 2] <= HIGHEST_BUMP_M + STEEPEST * length(there - here)
    joined &= terrain.solid.clear(here + UP * CLEAR_M, there + UP * CLEAR_M)
    between = np.linspace(here[joined], there[joined], PROBES + 1, axis=1)
    cells = terrain.ground.tree.query(between)[1]
    return cells[(regions.cover[region[cells]] < Cover.GREEN).all(axis=1)]


def _could_be_road(terrain: Terrain, regions: Regions, road: int) -> Bools:
    """Regions of the road's own surface, and ribbons of its width that are not its verge."""
    width, surface = regions.width[road], regions.surface
    rim = terrain.points[regions.rim & (regions.of_cell == road)]
    # A square or a pit lane lies along the road, and a bridge meets it only at its two ends.
    near = point_tree(rim).query(terrain.points[regions.rim], distance_upper_bound=width)[0]
    meeting = np.bincount(regions.of_cell[regions.rim], np.isfinite(near), len(surface))
    beside = rim[:: len(rim) // 500 + 1, None] + 3 * terrain.ground.cell_m * compass(4)
    met = surface[regions.of_cell[terrain.ground.tree.query(beside)[1]]]
    verge = np.bincount(met.ravel(), minlength=surface.max() + 1) > VERGE_SHARE * met.size
    ribbon = (np.abs(np.log(regions.width / width)) < np.log(WIDER_BY)) & ~verge[surface]
    ribbon &= (regions.evenness > LEAST_EVENNESS) & (regions.cover < Cover.GREEN)
    ribbon &= meeting * terrain.ground.cell_m < MOST_MEETING * width
    return (ribbon | (surface == surface[road])) & (
        regions.area >= min(width**2, regions.area[road])
    )


def _locator(terrain: Terrain, among: Bools) -> Callable[[Floats], Ints]:
    """Finds the cell of those that each point is over, or -1. Heights count little, for slopes."""
    cells, scale = np.flatnonzero(among), (1, 1, HEIGHT_WEIGHT * terrain.ground.cell_m)
    tree, cells = point_tree(terrain.points[cells] * scale), np.append(cells, -1)
    return lambda points: cells[
        tree.query(points * scale, distance_upper_bound=0.9 * terrain.ground.cell_m)[1]
    ]


def _open_country(terrain: Terrain, regions: Regions) -> Ways:
    dry = (terrain.slope <= STEEPEST) & (regions.cover[regions.of_cell] != Cover.WATER)
    drivable = dry[terrain.steps].all(axis=1) & (np.abs(terrain.riser) <= HIGHEST_BUMP_M)
    piece = components(len(dry), terrain.steps[drivable])
    size = np.bincount(piece, np.where(np.isinf(terrain.cells.head_room), 1, ROOFED))
    chosen = piece == (size.argmax() if terrain.start is None else piece[terrain.start])
    return Ways(chosen, np.zeros_like(chosen), NO_ROAD)
