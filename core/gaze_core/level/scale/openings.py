"""Find doors, doorways and rows of windows by their proportions."""

import numpy as np

from ...arrays import UP, Floats, distinct_rows
from .probe import Found, Probe, between, near

# Width over height. A leaf is 0.7 to 1.1 m wide and about 2.1 m high.
DOOR_SHAPE, DOORWAY_SHAPE = (0.3, 0.55), (0.55, 1.1)
IN_THE_WALL = 0.07  # of a door's height: how far its frame or leaf may stand from the wall
LEAST_RELIEF = 0.002  # of its height; less is a seam in a flat wall
STAND_OFF = 0.2
WINDOW_SHAPE = (0.4, 1.8)  # bricks are wider, and balusters narrower
WINDOW_PITCH = (1.3, 3.2)  # in its own heights; tiles and panes have no wall between them
LEAST_WINDOWS_IN_A_ROW = 4


def doors(probe: Probe) -> Found:
    """The heights of single doors, open or shut."""
    return _openings(probe, DOOR_SHAPE)


def doorways(probe: Probe) -> Found:
    """The heights of double doors and of wider ways through a wall."""
    return _openings(probe, DOORWAY_SHAPE)


def _openings(probe: Probe, shape: tuple[float, float]) -> Found:
    """Rectangles that stand on the floor, sunk or raised in a wall that goes on around them."""
    heads = probe.edges.take(between(probe.edges.width / probe.edges.drop, *shape))
    half = (heads.width / heads.drop / 2)[:, None]

    def depth(along: Floats, up: list[float]) -> Floats:
        reach = probe.reach(heads.at(STAND_OFF, along, up), -heads.out[:, None])
        return np.minimum(reach / heads.drop[:, None] - STAND_OFF, 1)

    sides, heights = np.array([-1, 1, -1, 1, -1, 1]), [0.08, 0.08, 0.6, 0.6, 0.9, 0.9]
    within, beside = depth(0.6 * half * sides, heights), depth((half + 0.02) * sides, heights)
    above = depth(half * [-0.5, 0.5], [1.02, 1.08])
    relief = within - beside
    stands_out = (relief > LEAST_RELIEF).all(axis=1) | (relief < -LEAST_RELIEF).all(axis=1)
    walled = near(np.hstack([beside, above]), 0, IN_THE_WALL).all(axis=1)
    # Between two columns there is no wall farther out.
    walled &= near(depth((half + 0.25) * [-1, 1], [0.7, 0.7]), 0, IN_THE_WALL).any(axis=1)
    floor = probe.drop(heads.at([0.25, 0.45], up=0.9)) / heads.drop[:, None]
    return heads.found(stands_out & walled & near(floor, 0.9, 0.1).all(axis=1))


def window_rows(probe: Probe) -> Found:
    """The height from one row of like rectangles to the row straight above it."""
    _, middle, width, depth = probe.halves
    shaped = between(width / depth, *WINDOW_SHAPE)
    middle, width, height = middle[shaped], width[shaped], depth[shaped]
    size = np.round(np.log(np.column_stack([width, height])) * 20)
    grain = np.exp(size[:, :1] / 20) / 4
    column = distinct_rows(np.hstack([size, np.round(middle[:, :2] / grain)]))[1]
    order = np.lexsort((middle[:, 2], column))
    lower, upper = order[:-1], order[1:]
    pitch = middle[upper, 2] - middle[lower, 2]
    stacked = (column[lower] == column[upper]) & between(pitch / height[lower], *WINDOW_PITCH)
    lower, pitch = lower[stacked], pitch[stacked]
    row = distinct_rows(np.hstack([size, np.round(middle[:, 2:] / grain)])[lower])[1]
    in_a_row = np.bincount(row)[row] >= LEAST_WINDOWS_IN_A_ROW
    return Found(pitch[in_a_row], (middle[lower] - UP * height[lower, None])[in_a_row])
