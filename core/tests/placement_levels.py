"""Levels that the placement tests hang panels in."""

from collections import defaultdict

import numpy as np

from gaze_core import Brief, HungPanel, finish
from gaze_core.brief.visitors import VisitorSettings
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


def place(pipeline, level, *groups, hung=(), goal_costs=None, **settings):
    brief = Brief(groups=groups, visitors=VisitorSettings(simulated=30), **settings)
    return finish(pipeline.place(level, brief, hung, goal_costs))


def as_hung(outcome):
    """The panels as a scene gives them back, in float32."""

    def stored(*values):
        return tuple(np.float32(values).tolist())

    return [
        HungPanel(
            p.id, stored(*p.center), stored(*p.normal), *stored(p.width, p.height), p.group, "free", p.title, p.image,
            outcome.brief_key,
        )
        for p in outcome.panels
    ]  # fmt: skip


def gaps_on_walls(panels):
    """For each wall, the bare lengths from its left end, between its panels, and to its right end."""
    walls = defaultdict(list)
    for panel in panels:
        left_end = np.add(
            panel.center, panel.wall_left * np.array([panel.normal[1], -panel.normal[0], 0])
        )
        walls[(*np.round(left_end[:2] + 0.003, 1), *np.round(panel.normal))].append(panel)
    for row in walls.values():
        edges = sorted(
            panel.wall_left + side * panel.width / 2 for panel in row for side in (-1, 1)
        )
        yield np.diff([0, *edges, row[0].wall_left + row[0].wall_right])[::2]
