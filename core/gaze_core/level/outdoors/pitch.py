"""Find a stadium's pitch: the large flat field that stands or boards surround."""

import numpy as np

from ...arrays import UP, Bools, Floats, Ints, best_of_each, compass, length, rightward
from ...errors import BadInput
from ..graphs import components, point_tree
from ..stands import LARGEST_FIELD_M, is_raked
from .surfaces import find_regions
from .terrain import Terrain, Ways

FLAT, SEAM_M = 0.06, 0.12  # rise over run; and the highest edge of turf or of a painted line
LEAST_ROOM_M, AMPLE_ROOM_M = 3.5, 20.0  # around the middle: a badminton court's, and enough
LATTICE_M, TILE_M = 2.5, 14.0  # on which room is measured, and of which each gives one candidate
FARTHEST_M = 115.0  # from the middle to a side: the end of an athletics ground
BOARDS_M = 0.45  # the height at which they are sought
RISES = (0.03, 0.08, 0.16, 0.3)  # of the rays that look for stands
DIRECTIONS, FINE_DIRECTIONS = 20, 180
BOARDS_WORTH = 0.4  # of a side that is closed, beside 1 for a side with a stand
SURE_FROM = 0.15  # of that worth, as a mean round the horizon: one stand, or boards on two sides
SIDE_COS = 0.92  # rays this near to square with a side measure it
RUN_OFF_M = 4.0  # beyond the turf, where nothing closes a side
GATE_M = 4.0
BOWED = 1.06  # a side may lie this much farther at its middle than on the whole, as on an oval
DOUBT = (
    "No stands or boards surround any flat ground, so the pitch is a guess: "
    "give --start on it, or name it with --ground."
)


def find_pitch(terrain: Terrain) -> Ways:
    """The field with its run-off, up to the boards or stands."""
    flat = terrain.slope < FLAT
    flush = terrain.steps[flat[terrain.steps].all(axis=1) & (np.abs(terrain.riser) < SEAM_M)]
    piece = components(len(flat), flush)
    cells, room = _open_places(terrain, flush, piece)
    worth = surrounded(terrain, terrain.points[cells])
    best = ((worth + 1e-3) * np.sqrt(np.minimum(room, AMPLE_ROOM_M)) + 1e-6 * room).argmax()
    own = piece == piece[cells[best]]
    chosen = own & _within_sides(terrain, own, cells[best])
    piece = components(len(flat), flush[chosen[flush].all(axis=1)])
    chosen = piece == np.bincount(piece, chosen).argmax()
    sure = worth[best] >= SURE_FROM or terrain.start is not None
    return Ways(chosen, np.zeros_like(chosen), "" if sure else DOUBT)


def _open_places(terrain: Terrain, flush: Ints, piece: Ints) -> tuple[Ints, Floats]:
    """Cells with room for play around them, a few for each field; and the metres of that room."""
    ground = terrain.ground
    inner = np.bincount(flush.ravel(), minlength=len(piece)) >= 4
    large = (np.bincount(piece) * ground.cell_m**2 > (2 * LEAST_ROOM_M) ** 2)[piece]
    if terrain.start is not None:
        large &= piece == piece[terrain.start]
    on_lattice = (ground.column % max(round(LATTICE_M / ground.cell_m), 1) == 0).all(axis=1)
    cells = np.flatnonzero(inner & large & on_lattice)
    apart = np.column_stack([terrain.points[:, :2], piece * 1e4])
    room = point_tree(apart[large & ~inner]).query(apart[cells])[0]
    cells, room = cells[room >= LEAST_ROOM_M], room[room >= LEAST_ROOM_M]
    if not len(cells):
        raise BadInput(
            "The level has no flat, open field to play on: check --scale, or choose another venue."
        )
    if terrain.start is not None:
        away = length(terrain.points[cells] - terrain.points[terrain.start])
        cells, room = (each[away < away.min() + TILE_M] for each in (cells, room))
    tile = ground.column[cells] // round(TILE_M / ground.cell_m)
    group = np.unique(np.column_stack([piece[cells], tile]), axis=0, return_inverse=True)[1]
    roomiest = best_of_each(group.ravel(), -room)
    return cells[roomiest], room[roomiest]


def surrounded(terrain: Terrain, points: Floats) -> Floats:
    """The share of each point's horizon that has stands, plus some for that which is closed."""
    around, solid = compass(DIRECTIONS, terrain.ground.frame.angle + 0.07), terrain.solid
    low = points[:, None] + BOARDS_M * UP
    closed = solid.first(low, around, FARTHEST_M)
    upright = (closed.triangle >= 0) & (np.abs(closed.normal[..., 2]) < 0.5)
    stand = np.zeros(upright.shape, bool)
    for rise in RISES:
        distance = solid.first(low, around + rise * UP, FARTHEST_M).distance
        point, way = np.nonzero(np.isfinite(distance) & ~stand)
        met = low[point, 0] + (around[way] + rise * UP) * distance[point, way, None]
        stand[point, way] = is_raked(met, around[way], solid)
    return (stand + BOARDS_WORTH * upright).mean(axis=1)


def _within_sides(terrain: Terrain, own: Bools, seed: int) -> Bools:
    """The cells between four sides, so that the pitch does not leak out by a gate or a corner."""
    middle, fan = terrain.points[seed], compass(FINE_DIRECTIONS, terrain.ground.frame.angle)
    for _ in range(3):  # each time from nearer to the true middle
        hits = terrain.solid.first(middle + BOARDS_M * UP, fan, 2 * FARTHEST_M)
        ways = _square_to(hits.normal[hits.triangle >= 0], terrain.ground.frame.angle)
        cos = ways @ fan.T
        reach = np.array(
            [np.median((hits.distance * row.clip(0.1))[row > SIDE_COS]) for row in cos]
        )
        closed = reach + np.roll(reach, 2) < 2 * FARTHEST_M
        shift = np.where(closed, reach, 0) @ ways / 2
        middle, reach = middle + shift, reach - ways @ shift
    along = (terrain.points - middle) @ ways.T
    if not closed.all():
        reach = _open_sides(terrain, own, seed, along, reach)
    within = (along <= reach).all(axis=1)
    bulge = own & ~within & (along <= BOWED * reach).all(axis=1)
    # Neither the strip behind the boards, nor what shows through a gate.
    spans = terrain.points[bulge] - middle
    aside = rightward(spans) * np.array([-GATE_M, 0, GATE_M])[:, None, None] / 2
    within[bulge] = ~terrain.solid.blocked(middle + BOARDS_M * UP, spans + aside).any(axis=0)
    return within


def _square_to(normals: Floats, otherwise: float) -> Floats:
    """(4, 3) level directions that most of these surfaces face along."""
    turns = (normals[:, :2] @ (1, 1j)) ** 4
    return compass(4, float(np.angle(turns.sum())) / 4 if len(turns) else otherwise)


def _open_sides(terrain: Terrain, own: Bools, seed: int, along: Floats, reach: Floats) -> Floats:
    """Where nothing closes a side, the pitch ends with its turf, or else at its usual size."""
    regions = find_regions(terrain)
    cover = regions.cover[regions.of_cell]
    piece = components(len(own), terrain.steps[np.ptp(cover[terrain.steps], axis=1) == 0])
    turf = along[own & (piece == piece[seed])].max(axis=0) + RUN_OFF_M
    reach = np.where(reach < FARTHEST_M, reach, turf)
    span = (reach + np.roll(reach, 2))[:2]
    known = reach < FARTHEST_M
    # A side that is known is taken for a long one, as that is where stands are built first.
    across = np.arange(4) % 2 == (
        span.argmin() if span.min() < 2 * FARTHEST_M else reach.argmin() % 2
    )
    usual = np.where(across, *LARGEST_FIELD_M[::-1]) + 2 * RUN_OFF_M
    opposite = np.where(np.roll(known, 2), np.roll(reach, 2), usual / 2)
    return np.where(known, reach, np.maximum(usual - opposite, LEAST_ROOM_M))
