"""Find where a town's people walk: pavements, squares, bridges and the streets between them."""

import numpy as np

from ...arrays import UP, Bools, Floats, Ints, compass
from ..floor.frame import Frame
from ..graphs import among, components, point_tree
from ..rays import Rays
from .surfaces import PAVED, Cover, Regions, find_regions
from .terrain import Terrain, Ways

STEEPEST = 0.45  # rise over run, off the paving
FACADE_M, UPRIGHT_COS = (0.6, 2.6), 0.15  # a wall at both heights, this plumb, is a building's
LEAST_FACADE_M = 6.0
IN_TOWN_M, OUTSKIRTS_M = 25.0, 50.0  # from a facade
# Wider ground is country rather than a square: if it is grey, and if it has the colour of earth.
WIDEST_SQUARE_M, WIDEST_EARTH_M = 70.0, 20.0
WIDEST_LANE_M = 20.0  # narrower paving is a way wherever it leads
LEAST_PAVED, LEAST_PIECE = 0.08, 0.1  # shares of the town's ground, and of the largest piece
UNPAVED = 0.2  # what a facade counts for where no paving leads to it
KERB_M = (0.04, 0.3)
PALER_BY, LINED = 0.12, 0.3  # a pavement's value over its road's; the share of the road's edge
NOT_PAVED = "terrain|dirt|mud|sand|soil|rock|cliff|ditch|field"
CARRIAGEWAY, PAVEMENT = "road|street|asphalt|tarmac|highway", "pavement|sidewalk|footway|kerb|curb"


def find_streets(terrain: Terrain) -> Ways:
    """The paving among the buildings; in a level with next to none, all the dry ground there."""
    regions = find_regions(terrain)
    paved, cover = _paved(terrain, regions), regions.cover
    walkable = (terrain.slope <= STEEPEST) | paved[regions.of_cell]
    walkable &= cover[regions.of_cell] != Cover.WATER
    front = _at_a_facade(terrain) & walkable
    piece = _pieces(terrain, walkable)
    # The inside of a closed house has as much wall as its outside, but no sky.
    worth = (np.isinf(terrain.cells.head_room) + 0.01) * (paved[regions.of_cell] + UNPAVED)
    rank = np.bincount(piece, (front + 1e-4) * walkable * worth)
    main = piece == (rank.argmax() if terrain.start is None else piece[terrain.start])
    away_m = _distance_to(terrain, front & main, main)
    town = main & (away_m <= IN_TOWN_M)
    within = main & ((away_m <= OUTSKIRTS_M) | (regions.width < WIDEST_LANE_M)[regions.of_cell])

    for allowed in paved, cover != Cover.GREEN, cover == cover:
        ground = within & allowed[regions.of_cell]
        piece = _pieces(terrain, ground)
        in_town = np.bincount(piece, ground & town)
        if in_town.max() >= LEAST_PAVED * town.sum():
            break
    chosen = ground & (in_town >= LEAST_PIECE * in_town.max())[piece]
    return Ways(chosen, _carriageways(terrain, regions, paved)[regions.of_cell])


def find_open_country(terrain: Terrain) -> Ways:
    """All the dry ground between and around the buildings, paved or not."""
    regions = find_regions(terrain)
    walkable = (terrain.slope <= STEEPEST) & (regions.cover[regions.of_cell] != Cover.WATER)
    piece = _pieces(terrain, walkable)
    front = _at_a_facade(terrain)
    rank = np.bincount(piece, (front + 1e-4) * walkable * np.isinf(terrain.cells.head_room))
    chosen = piece == (rank.argmax() if terrain.start is None else piece[terrain.start])
    feet = terrain.points[front & chosen]
    beside = point_tree(feet).query_ball_point(feet, LEAST_FACADE_M, return_length=True)
    feet = feet[beside * terrain.ground.cell_m >= 1.5 * LEAST_FACADE_M]  # not a trunk or a post
    if len(feet):
        for way in compass(16, terrain.ground.frame.angle):
            chosen &= terrain.points @ way <= (feet @ way).max() + IN_TOWN_M
    return Ways(chosen, np.zeros_like(chosen))


def to_facade(feet: Floats, frame: Frame, solid: Rays, reach_m: float) -> Floats:
    """The distance from each of (n, 3) points to a building's wall; inf beyond the reach."""
    eyes = feet[:, None] + np.outer(FACADE_M, UP)[:, None, None]
    hits = solid.first(eyes, compass(6, frame.angle), reach_m)
    low, high = np.where(np.abs(hits.normal[..., 2]) < UPRIGHT_COS, hits.distance, np.inf)
    return high.min(axis=1, where=(low < high + 1) & (high < low + 1), initial=np.inf)


def _pieces(terrain: Terrain, cells: Bools) -> Ints:
    return components(len(cells), among(cells, terrain.steps))


def _at_a_facade(terrain: Terrain) -> Bools:
    ground = terrain.ground
    rim = np.bincount(ground.steps.ravel(), minlength=len(ground.points)) < 4
    reach_m = 1.5 * ground.cell_m
    rim[rim] = np.isfinite(to_facade(ground.points[rim], ground.frame, terrain.solid, reach_m))
    return rim


def _distance_to(terrain: Terrain, targets: Bools, wanted: Bools) -> Floats:
    """In plan and to within a few cells; 0 everywhere if there is no target, as in a park."""
    distance = np.zeros(len(targets))
    if targets.any():
        tile = terrain.ground.column[wanted] // 4 @ (1 << 32, 1)
        _, first, of_cell = np.unique(tile, return_index=True, return_inverse=True)
        tree = point_tree(terrain.points[targets, :2])
        found = tree.query(terrain.points[wanted][first, :2], distance_upper_bound=2 * OUTSKIRTS_M)
        distance[wanted] = found[0][of_cell]
    return distance


def _paved(terrain: Terrain, regions: Regions) -> Bools:
    def named(words: str) -> Bools:
        return regions.mean(terrain.level.named(words)[terrain.cells.triangle]) > 0.5

    widest = np.where(regions.cover == Cover.EARTH, WIDEST_EARTH_M, WIDEST_SQUARE_M)
    looks_it = (regions.cover < Cover.GREEN) & (regions.width < widest) & ~named(NOT_PAVED)
    looks_it &= regions.mean(terrain.slope <= STEEPEST) > 0.5
    return looks_it | (named(PAVED) & (regions.cover != Cover.WATER))


def _carriageways(terrain: Terrain, regions: Regions, paved: Bools) -> Bools:
    """Regions that are named as roads, or are lined by higher or paler paving."""
    sides = regions.of_cell[terrain.steps]
    border = (sides[:, 0] != sides[:, 1]) & paved[sides].all(axis=1)
    sides, riser = sides[border], terrain.riser[border]
    paler = np.diff(regions.mean(regions.lightness)[sides])[:, 0]
    kerb = (np.abs(riser) > KERB_M[0]) & (np.abs(riser) < KERB_M[1])
    outward = np.where(kerb, riser, paler * (np.abs(paler) > PALER_BY))
    lower = np.where(outward > 0, sides[:, 0], sides[:, 1])[outward != 0]
    lined = np.bincount(lower, minlength=len(paved)) * terrain.ground.cell_m / regions.perimeter
    level, triangle = terrain.level, terrain.cells.triangle
    road, pavement = (
        regions.mean(level.named(words)[triangle]) > 0.5 for words in (CARRIAGEWAY, PAVEMENT)
    )
    named = road & ~pavement
    # A kit's "Road" tile often holds its pavement too, which is then the higher side of a kerb.
    higher = np.where(riser > 0, sides[:, 1], sides[:, 0])[kerb]
    raised = np.bincount(higher, minlength=len(paved)) * terrain.ground.cell_m / regions.perimeter
    return paved & ~pavement & ((lined > LINED) | (named & (raised < LINED / 2)))
