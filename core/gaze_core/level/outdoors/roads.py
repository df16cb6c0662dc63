"""Find the road by its shape and surface: a long, smooth ribbon of about one width."""

import numpy as np

from ...arrays import Bools, Floats, Ints
from ..graphs import components
from .surfaces import PAVED, Cover, Regions, borders, find_regions
from .terrain import Terrain, Ways

STEEPEST = 0.5  # rise over run, of a banked turn
HIGHEST_BUMP_M = 0.3
USUAL_WIDTH_M, WIDTH_SPREAD = 10.0, 0.7  # two or three lanes; and the deviation of its logarithm
EVENNESS_POWER = 4  # terrain scores about 0.7 before this, a town's streets 0.85, a circuit 0.97
LIKELY = {Cover.DARK: 1.0, Cover.PALE: 0.6, Cover.EARTH: 0.4, Cover.GREEN: 0.03, Cover.WATER: 0.01}
NAMED_GAIN, ROOFED = 3.0, 0.2
LEAST_ROAD_M = 15.0  # of ideal road that the best region must be worth
WIDER_BY = 2.2  # a piece that continues the road is at most this much wider or narrower
END_ON = (0.4, 2.5)  # in widths: the length of a border that crosses the road
RIBBON_WIDTHS = 5.0  # a piece as long as this is road even if it leads nowhere
NO_ROAD = (
    "No road stands out from the ground around it, so drivers cross all of it: "
    "name the road with --ground, or draw a route curve."
)


def find_road(terrain: Terrain) -> Ways:
    """The region that is most like a road, with all that continues it end to end."""
    regions = find_regions(terrain)
    score, gentle = _scores(terrain, regions), terrain.slope <= STEEPEST
    best = int(score.argmax() if terrain.start is None else regions.of_cell[terrain.start])
    if score[best] < LEAST_ROAD_M:
        open_ground = gentle & (regions.cover[regions.of_cell] != Cover.WATER)
        chosen = _largest_piece(terrain, open_ground)
        return Ways(chosen, np.zeros_like(chosen), NO_ROAD)
    road = _continued(terrain, regions, best)[regions.of_cell] & gentle
    road = _largest_piece(terrain, road)
    return Ways(road, road)


def _scores(terrain: Terrain, regions: Regions) -> Floats:
    """Each region's length, times how much it is like a road."""
    width = np.exp(-((np.log(regions.width / USUAL_WIDTH_M) / WIDTH_SPREAD) ** 2) / 2)
    named = regions.mean(terrain.level.named(PAVED)[terrain.cells.triangle])
    in_the_open = regions.mean(np.isinf(terrain.cells.head_room))
    likeness = width * regions.evenness**EVENNESS_POWER * regions.mean(terrain.slope <= STEEPEST)
    likeness *= np.array([LIKELY[cover] for cover in Cover])[regions.cover]
    likeness *= (1 + (NAMED_GAIN - 1) * named) * (ROOFED + (1 - ROOFED) * in_the_open)
    return likeness * regions.area / regions.width


def _continued(terrain: Terrain, regions: Regions, road: int) -> Bools:
    """Which regions are road: bridges, tunnels and start lines are, and verges are not."""
    sides, metres = borders(terrain, regions, HIGHEST_BUMP_M)
    width, surface = regions.width[road], regions.surface
    unlike = (regions.width > WIDER_BY * width) | (regions.cover >= Cover.GREEN)
    unlike[sides[(sides == road).any(axis=1) & (metres > END_ON[1] * width)]] = True
    # A scrap of the verge's surface is verge too.
    share_unlike = np.bincount(surface, regions.area * unlike) / np.bincount(surface, regions.area)
    possible = (share_unlike[surface] < 0.5) | (surface == surface[road])
    ends = sides[possible[sides].all(axis=1) & (metres >= END_ON[0] * width)]
    ribbon = (regions.area > RIBBON_WIDTHS * regions.width**2) & (regions.width > width / WIDER_BY)
    ribbon[road] = True
    piece = components(len(surface), _without_dead_ends(ends, ribbon))
    return piece == piece[road]


def _without_dead_ends(links: Ints, kept: Bools) -> Ints:
    while True:
        loose = (np.bincount(links.ravel(), minlength=len(kept)) == 1) & ~kept
        if not loose.any():
            return links
        links = links[~loose[links].any(axis=1)]


def _largest_piece(terrain: Terrain, cells: Bools) -> Bools:
    drivable = cells[terrain.steps].all(axis=1) & (np.abs(terrain.riser) <= HIGHEST_BUMP_M)
    piece = components(len(cells), terrain.steps[drivable])
    if terrain.start is not None and cells[terrain.start]:
        return piece == piece[terrain.start]
    in_the_open = np.where(np.isinf(terrain.cells.head_room), 1, ROOFED)
    return cells & (piece == np.bincount(piece, cells * in_the_open).argmax())
