"""The spaces of an open level: the pieces of its ways, and of the ground that they leave."""

from dataclasses import replace

import numpy as np

from ...arrays import length
from ..floor.listing import MOST_LEFT, Space, in_file_units
from ..floor.picks import Picks, nothing_left
from ..graphs import components
from .terrain import Terrain, Ways

LEAST_PIECE_M2 = 50.0  # of those that are left out; less is a verge or the roof of a shed


def with_picks(terrain: Terrain, ways: Ways, picks: Picks) -> tuple[Ways, tuple[Space, ...]]:
    """The ways with the pieces that the brief takes or leaves, and those pieces as a list."""
    steps = np.concatenate([terrain.steps, ways.joins])
    here, there = ways.chosen[steps.T]
    piece = components(len(ways.chosen), steps[here == there])
    area = np.bincount(piece) * terrain.ground.cell_m**2
    found = np.bincount(piece, ways.chosen) > 0
    asked, left = (np.isin(np.arange(len(area)), piece[own]) for own in (picks.take, picks.leave))
    taken = (found | asked) & ~left
    if not taken.any():
        raise nothing_left()
    picked = piece[np.append(picks.take, picks.leave)]

    def listed(number: int) -> Space:
        own = piece == number
        cells = terrain.points[own]
        middle = cells[length(cells - cells.mean(axis=0)).argmin()]
        reasons = {
            "the brief leaves it out": left[number],
            "the brief takes it": asked[number],
            "it is where this venue's visitors go": found[number],
            "it is under a roof": np.isfinite(terrain.cells.head_room[own]).mean() > 0.5,
            "it is off this venue's ways": True,
        }
        return Space(
            in_file_units(middle, terrain.level.metres_per_unit),
            float(area[number]),
            float(middle[2]),
            bool(taken[number]),
            (next(reason for reason, holds in reasons.items() if holds),),
            cells,
            picks=tuple(picks.points[pick] for pick in np.flatnonzero(picked == number)),
        )

    order = np.lexsort((-area, ~left, ~taken))[: taken.sum() + left.sum() + MOST_LEFT]
    order = order[(taken | left | (area >= LEAST_PIECE_M2))[order]]
    return replace(ways, chosen=taken[piece]), tuple(map(listed, order))
