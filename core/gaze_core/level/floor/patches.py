"""The ground in patches of about a square metre, and what can be seen from each."""

from dataclasses import dataclass

import numpy as np

from ...arrays import (
    UP,
    Bools,
    Floats,
    Ints,
    azimuth,
    best_of_each,
    compass,
    distinct_rows,
    dot,
    length,
    range_of_each,
)
from ...progress import Progress, Work, slices
from ..graphs import components
from ..rays import Hits, Rays
from .frame import Frame
from .ground import Ground

PATCH_CELLS = 5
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
    around: (
        Floats  # (m, 16) the distance to what surrounds it at eye level; inf toward open country
    )
    seen: Ints  # (m, 16) the planes there
    roofed: Bools

    @property
    def indoors(self) -> Bools:
        """Under a roof, or mostly surrounded, as in a street or a room without a ceiling."""
        surrounded = np.isfinite(self.around).mean(axis=1)
        return (self.roofed & (surrounded > 0.1)) | (surrounded > 0.6)


def find_patches(ground: Ground, solid: Rays, tile: Ints | None = None) -> Work[Patches]:
    """Group the ground's cells by (c, k) tile, and look around from the middle of each patch."""
    tile = ground.column // PATCH_CELLS if tile is None else tile
    here, there = ground.steps.T
    inner = np.all([axis[here] == axis[there] for axis in tile.T], axis=0)
    of_cell = components(len(tile), ground.steps.compress(inner, 0))
    count = np.bincount(of_cell)
    middle = (
        np.stack([np.bincount(of_cell, axis) for axis in ground.points.T], axis=1) / count[:, None]
    )
    cell = best_of_each(of_cell, length(ground.points - middle.take(of_cell, 0)).round(4))
    low, high = range_of_each(of_cell, ground.points[:, 2])

    crossings = ground.steps.compress(~inner, 0)
    touching = np.sort(of_cell[crossings], axis=1)
    gates, middles = (ground.points.take(each, 0) for each in (crossings[:, :1], cell[touching]))
    detour = length(gates - middles).sum(axis=1)
    best = best_of_each(distinct_rows(touching)[1], detour.round(4))

    hits = yield from look_around(ground.points[cell], ground.frame, solid)
    around, seen = hits.distance, _planes(ground.points[cell], hits, ground.frame)
    roofed = ground.head_room[cell] < HIGHEST_ROOF_M
    return Patches(
        of_cell,
        cell,
        count * ground.cell_m**2,
        high - low,
        touching[best],
        crossings[best, 0],
        around,
        seen,
        roofed,
    )


def look_around(feet: Floats, frame: Frame, solid: Rays) -> Work[Hits]:
    """What lies in each of 16 directions, from eye level above these points."""
    found = []
    for batch in slices(len(feet), 16_000):
        yield Progress("Finding the rooms", batch.start / max(len(feet), 1))
        hits = solid.first(
            feet[batch, None] + UP * LOOK_HEIGHT_M, compass(16, frame.angle), HORIZON_M
        )
        found.append((hits.distance, hits.triangle, hits.facing))
    return Hits(*map(np.concatenate, zip(*found, strict=True)))


def _planes(feet: Floats, hits: Hits, frame: Frame) -> Ints:
    """A number for each visible surface's plane, the same however it is split or wound."""
    ways, normal = compass(16)[:, :2], (hits.normal @ frame.axes.T)[..., :2]
    normal *= -np.sign(dot(normal, ways))[..., None]
    offset = dot(
        normal,
        frame.local(feet)[:, None, :2] + ways * np.minimum(hits.distance, HORIZON_M)[..., None],
    )
    turn = np.rint(azimuth(normal) / (np.pi / 6)) % 12
    return np.where(hits.triangle >= 0, 12 * np.floor(offset / 0.3 + 0.417) + turn, 0).astype(
        np.int64
    )
