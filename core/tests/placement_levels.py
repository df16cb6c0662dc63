"""Levels that the placement tests hang panels in."""

from gaze_core.level.blockout import Blockout
from gaze_core.level.level import Place, Role


def rooms(columns, rows, side=6.0):
    """Like rooms in a grid, with a doorway in every inner wall."""
    blockout = Blockout()
    blockout.room((0, 0), (columns * side, rows * side))
    doorway = (side / 2 - 0.6, side / 2 + 0.6)
    for column in range(columns):
        for row in range(rows):
            x, y = column * side, row * side
            if column:
                blockout.wall((x, y), (x, y + side), doorway=doorway)
            if row:
                blockout.wall((x, y), (x + side, y), doorway=doorway)
    return blockout


ENTRANCE = Place("Entrance", Role.ENTRANCE, (1.0, 3.0, 0.0), (1.0, 3.0, 0.0))
