"""Find the width of roads by their proportions."""

import numpy as np

from ...arrays import UP, Bools, compass, length
from ..graphs import components
from .probe import FLAT, NOTHING, Found, Probe

STEEPEST_GROUND = 0.5  # the cosine of a slope. A hillside must not end where it steepens
LEAST_FLAT_SHARE = 0.9
RIBBON_SHAPE = 25.0  # length over width, at least
LEAST_SHARE = 0.5  # of the largest ribbon's area; smaller ones are pavements and painted lines
WALL_DEPTH, WALL_WIDTHS = 0.5, 1.5  # in widths of a ribbon: no road's slab is as deep as the first
DIRECTIONS = 12
HASH = np.array([1, 1_000_003, 998_244_353_017, 7_046_029_254_386_353])  # one key sorts quicker


def roads(probe: Probe) -> Found:
    """The width of the largest flat ribbons of one material, as twice the area over the outline."""
    flat = np.flatnonzero(np.abs(probe.normal[:, 2]) > STEEPEST_GROUND)
    if not len(flat):
        return NOTHING
    corners, area = probe.corners[:, flat], probe.area[flat]
    grain = 0.01 * np.sqrt(np.median(area))
    middles = ((corners + corners[[1, 2, 0]]) / 2).reshape(-1, 3)
    rows = np.column_stack([np.round(middles / grain), np.tile(probe.material[flat], 3)])
    _, first, edge = np.unique(rows.astype(np.int64) @ HASH, return_index=True, return_inverse=True)
    owner = np.tile(np.arange(len(flat)), 3)
    piece = components(len(flat), np.column_stack([owner, owner[first[edge]]]))
    rim = length(corners - corners[[1, 2, 0]]).ravel() * (np.bincount(edge)[edge] == 1)
    piece_area, outline = np.bincount(piece, area), np.bincount(piece[owner], rim)
    width = 2 * piece_area / outline
    ribbon = piece_area > RIBBON_SHAPE * width**2
    is_flat = np.abs(probe.normal[flat, 2]) > FLAT
    ribbon &= np.bincount(piece, area * is_flat) > LEAST_FLAT_SHARE * piece_area
    sample = np.unique(piece, return_index=True)[1]
    on_it = corners.mean(axis=0)[sample]
    found = Found(width[ribbon], on_it[ribbon])
    ribbon[ribbon] = ~_ends_a_wall(probe, found, probe.normal[flat[sample[ribbon]], 2] < 0)
    ribbon &= piece_area >= LEAST_SHARE * piece_area[ribbon].max(initial=0)
    return Found(width[ribbon], on_it[ribbon])


def _ends_a_wall(probe: Probe, ribbons: Found, faces_down: Bools) -> Bools:
    """Whether each is the top of a wall, or its underside: a wall's two faces run on from it."""
    depth = WALL_DEPTH * ribbons.size[:, None] * UP
    within = np.stack([ribbons.foot - depth, ribbons.foot + depth])[:, :, None]
    ways = compass(DIRECTIONS)
    across = (probe.reach(within, ways) + probe.reach(within, -ways)).min(axis=2)
    below, above = across < WALL_WIDTHS * ribbons.size
    return below | (above & faces_down)
