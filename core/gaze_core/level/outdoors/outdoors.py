"""From an open level to the floor and the network of its ways."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise, product

import numpy as np

from ...arrays import Bools, length
from ...brief.level import LevelSettings
from ...errors import BadInput
from ...progress import Progress, Work
from ..floor.confinement import LEAST_GIVEN_SHARE, given_ground, lies_on
from ..floor.floor import Floor, Network
from ..floor.frame import Frame
from ..floor.listing import Space
from ..floor.network import open_floor
from ..floor.passages import Passages
from ..floor.patches import find_patches
from ..floor.picks import Picks
from ..floor.uprights import Uprights
from ..graphs import components, point_tree
from ..level import Level, Role
from ..rays import Rays
from .pieces import with_picks
from .pitch import find_pitch
from .roads import find_road
from .streets import find_open_country, find_streets
from .terrain import Terrain, Ways, scan

# By a venue's `ground`.
FINDERS: dict[str, Callable[[Terrain], Ways]] = {
    "road": find_road,
    "street": find_streets,
    "pitch": find_pitch,
    "country": find_open_country,
}

NODES_APART_M, MOST_NODES = 2.5, 40_000
FARTHEST_MARK_M = 4.0  # from the ground
CORRIDOR_M, WHOLE_UP_TO_M2 = 15.0, 80_000  # more open ground is kept only this near to the marks
MOST_GATES = 12
CARRIAGEWAY_DISLIKE = 8.0  # where there are pavements, so that walkers only cross it
PAVEMENT_M, LEAST_PAVEMENT = 5.0, 0.1  # from the road; and its area over the road's
DOUBLING_SLOPE = 0.25  # walking takes twice the energy on it (Minetti et al. 2002)


def find_ways(
    level: Level, uprights: Uprights, solid: Rays, settings: LevelSettings, kind: str
) -> Work[tuple[Floor, Network, tuple[Space, ...], tuple[str, ...]]]:
    """The ways of this kind, or the ground that is given; the spaces; and any doubt."""
    given = given_ground(level, settings)
    terrain = yield from scan(level, Frame.of(uprights), solid, settings, given)
    if not len(terrain.steps):
        raise BadInput(
            "The level has no ground that a visitor could stand on: "
            "add some, or check --scale and that Z is up."
        )
    if given is not None:
        terrain = terrain.take(lies_on(given, terrain.points))
    picks = Picks.among(terrain.points, settings, level.metres_per_unit, FARTHEST_MARK_M)
    if len(picks.start):
        terrain = replace(terrain, start=int(picks.start[0]))
    yield Progress("Finding the ways")
    ways = FINDERS[kind](terrain)
    ways = _with_marks(terrain, ways) if given is None else _all_of(terrain, ways, kind == "road")
    ways, spaces = with_picks(terrain, ways, picks)
    yield Progress("Finding the ways", 0.5)
    joins = np.unique(ways.joins[ways.joins[:, 0] != ways.joins[:, 1]], axis=0)
    ground = replace(terrain.ground, steps=np.concatenate([terrain.steps, joins]))
    chosen = replace(terrain, ground=ground).take(ways.chosen)
    floor, network = yield from _floor_of(chosen, ways.driven[ways.chosen])
    return floor, network, spaces, (ways.doubt,) * bool(ways.doubt)


def _all_of(terrain: Terrain, ways: Ways, driven: bool) -> Ways:
    piece = components(len(terrain.points), np.concatenate([terrain.steps, ways.joins]))
    cells = np.bincount(piece)
    chosen = (cells >= LEAST_GIVEN_SHARE * cells.max())[piece]
    on_the_road = chosen & np.isin(piece, piece[ways.driven])
    if terrain.start is not None:
        chosen = piece == piece[terrain.start]
    elif driven and on_the_road.any():  # a track's object may hold a larger roof or lake too
        chosen = on_the_road
    return Ways(chosen, ways.driven | driven, joins=ways.joins)


def _with_marks(terrain: Terrain, ways: Ways) -> Ways:
    """A route curve, or an entrance and an exit, may lead over ground that is no way."""
    entrances, exits = (
        [
            (*np.add(place.low, place.high)[:2] / 2, place.low[2])
            for place in terrain.level.places
            if place.role == role
        ][:MOST_GATES]
        for role in (Role.ENTRANCE, Role.EXIT)
    )
    lines = terrain.level.routes or [np.array(pair) for pair in product(entrances, exits)]
    if not lines:
        return ways
    marks = np.concatenate(lines)
    distance, cell = terrain.ground.tree.query(marks)
    on_a_way = point_tree(terrain.points[ways.chosen]).query(marks)[0] < FARTHEST_MARK_M
    if (on_a_way | (distance >= FARTHEST_MARK_M)).all():
        return replace(ways, doubt="")
    piece = components(len(terrain.points), terrain.steps)
    marked = np.isin(piece, piece[cell[distance < FARTHEST_MARK_M]])
    if marked.sum() * terrain.ground.cell_m**2 > WHOLE_UP_TO_M2:
        legs = [leg for line in lines for leg in pairwise(line)]
        along = np.vstack([np.linspace(a, b, int(length(b - a) / 4) + 2) for a, b in legs])
        near = point_tree(along[:, :2]).query(
            terrain.points[:, :2], distance_upper_bound=CORRIDOR_M
        )
        marked &= np.isfinite(near[0]) | ways.chosen
    return Ways(marked, ways.driven, joins=ways.joins)


def _floor_of(terrain: Terrain, driven: Bools) -> Work[tuple[Floor, Network]]:
    ground, solid = terrain.ground, terrain.solid
    side = round(max(NODES_APART_M / ground.cell_m, np.sqrt(len(driven) / MOST_NODES), 2))
    patches = yield from find_patches(
        ground, solid, np.column_stack([ground.column // side, driven])
    )
    no_doors = Passages(np.zeros((0, 3)), np.zeros((0, 2), np.intp))
    floor, network = open_floor(ground, patches, np.ones(len(patches.cell), bool), no_doors, solid)
    slope = np.bincount(patches.of_cell, terrain.slope) / np.bincount(patches.of_cell)
    middle, on_road = ground.points[patches.cell], driven[patches.cell]
    to_road = point_tree(middle[on_road]).query(middle, distance_upper_bound=PAVEMENT_M)[0]
    pavement_m2 = patches.area[np.isfinite(to_road) & ~on_road].sum()
    has_pavements = pavement_m2 > LEAST_PAVEMENT * patches.area[on_road].sum()
    dislike = np.where(on_road & has_pavements, CARRIAGEWAY_DISLIKE, 1.0)
    dislike *= 1 + slope / DOUBLING_SLOPE
    return replace(floor, driven=driven), replace(network, dislike=dislike[network.patch])
