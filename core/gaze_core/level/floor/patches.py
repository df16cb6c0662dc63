"""The ground in patches of about a square metre, and what can be seen from each."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from ...arrays import UP, Bools, Floats, Ints, best_of_each, compass, range_of_each
from ...progress import Progress, Work, slices
from ..graphs import components
from ..rays import Rays
from .frame import Frame
from .ground import Ground

PATCH_CELLS = 5
TILE_STRIDES = 2 ** np.arange(0, 64, 16)  # these tell a tile from those near it
LEVEL_RISE_M = 0.25  # over one patch; more is a stair or a steep ramp
LOOK_HEIGHT_M = 1.5
HORIZON_M = 150.0
HIGHEST_ROOF_M = 30.0  # anything higher is a sky dome


@dataclass(frozen=True, eq=False)
class Patches:
    """Connected ground cells of one tile, with their neighbours and what is seen from them."""

    of_cell: Ints  # (c,) each ground cell's patch
    cell: Ints  # (m,) the cell in the middle of each
    area: Floats
    rise: Floats  # from its lowest cell to its highest
    pairs: Ints  # (k, 2) patches that touch
    gate: Ints  # (k,) a cell on the way between them
    around: Floats  # (m, 16) how far its surroundings are at eye level; inf toward open country
    roofed: Bools

    @cached_property
    def to_wall(self) -> Floats:
        """The least of the distances `around` each."""
        return least(self.around)

    @cached_property
    def surrounded(self) -> Floats:
        """The share of its directions in which something is seen."""
        return np.isfinite(self.around).mean(axis=1)

    @cached_property
    def indoors(self) -> Bools:
        """Under a roof, or mostly surrounded, as in a street or a room without a ceiling."""
        return (self.roofed & (self.surrounded > 0.1)) | (self.surrounded > 0.6)


def find_patches(ground: Ground, solid: Rays, tile: Ints | None = None) -> Work[Patches]:
    """Group the ground's cells by (c, k) tile, and look around from the middle of each patch."""
    tile = ground.column // PATCH_CELLS if tile is None else tile
    ends = (tile @ TILE_STRIDES[: tile.shape[1]]).take(ground.steps)
    inner = ends[:, 0] == ends[:, 1]
    of_cell = components(len(tile), ground.steps.compress(inner, 0)).astype(np.intp)
    count, axes = np.bincount(of_cell), np.ascontiguousarray(ground.points.T)
    off_middle = _distances(
        axes, ((np.bincount(of_cell, axis) / count).take(of_cell) for axis in axes)
    )
    cell = best_of_each(of_cell, off_middle.round(4))
    low, high = range_of_each(of_cell, axes[2])
    yield Progress("Finding the rooms")

    gate, beyond = np.ascontiguousarray(ground.steps.compress(~inner, 0).T)
    sides, gates, middles = (
        (of_cell.take(gate), of_cell.take(beyond)),
        axes.take(gate, 1),
        axes.take(cell, 1),
    )
    detour = sum(_distances(gates, middles.take(side, 1)) for side in sides)
    touching = np.minimum(*sides), np.maximum(*sides)
    best = best_of_each(touching[0] * len(cell) + touching[1], np.round(detour, 4))
    pairs = np.column_stack([side.take(best) for side in touching])

    around = yield from look_around(ground.points[cell], ground.frame, solid)
    roofed = ground.head_room[cell] < HIGHEST_ROOF_M
    area = count * ground.cell_m**2
    return Patches(of_cell, cell, area, high - low, pairs, gate.take(best), around, roofed)


def look_around(feet: Floats, frame: Frame, solid: Rays, reach: float = HORIZON_M) -> Work[Floats]:
    """(n, 16) how far it is to anything in each direction, from eye level above these points."""
    found, ways = [], compass(16, frame.angle)
    for batch in slices(len(feet), 16_000):
        yield Progress("Finding the rooms", batch.start / max(len(feet), 1))
        found.append(solid.distance(feet[batch, None] + UP * LOOK_HEIGHT_M, ways, reach))
    return np.concatenate(found)


def least(around: Floats) -> Floats:
    """Of each short row, for which NumPy's own way is slow."""
    return reduce(np.minimum, around.T)


def _distances(axes: Iterable[Floats], others: Iterable[Floats]) -> Floats:
    """Between points that are given axis by axis."""
    x, y, z = (np.square(one - other) for one, other in zip(axes, others, strict=True))
    return np.sqrt(x + y + z)
