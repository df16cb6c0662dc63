"""Where each panel is, as an installer is told: in which room, and on which numbered wall."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints
from ..level.survey import Survey
from ..mounts.wall_ends import TAPE_M, WallEnds, wall_ends
from ..outcome import Panel

SAME_WALL_M, SAME_WALL_COS = 0.08, 0.9995
SAME_FLOOR_M = 0.3


@dataclass(frozen=True, eq=False)
class HungWall:
    """A stretch of wall between two ends, with the panels on it."""

    rows: Ints  # of the panels, from left to right
    from_left: Floats  # to each one's centre
    ends: WallEnds  # with one row


def with_whereabouts(panels: Sequence[Panel], survey: Survey) -> tuple[Panel, ...]:
    """Each panel with its room's name and its wall's number. Outdoors there are neither."""
    if survey.outdoors or not panels:
        return tuple(panels)
    walls = enumerate(hung_walls(panels, survey), 1)
    wall_of = {row: number for number, wall in walls for row in wall.rows.tolist()}
    names = dict(enumerate(survey.room_names))
    return tuple(
        replace(panel, room_name=names.get(panel.room, ""), wall=wall_of.get(row, 0))
        for row, panel in enumerate(panels)
    )


def hung_walls(panels: Sequence[Panel], survey: Survey) -> list[HungWall]:
    """The walls that hold panels other than signs: room by room, in the order of the panels."""
    rows = np.flatnonzero([panel.mount == "wall" and not panel.lines for panel in panels])
    if survey.outdoors or not len(rows):
        return []
    hung = [panels[row] for row in rows]
    ends, centres = wall_ends(hung, survey), np.array([panel.center for panel in hung])
    floor_z, planes = np.array([panel.floor_z for panel in hung]), ends.point.mean(axis=1)
    off_tape = np.abs(planes[:, 2] - floor_z - TAPE_M).round(2)
    waiting, walls = np.ones(len(rows), bool), []
    for first in np.argsort(off_tape, kind="stable").tolist():
        if not waiting[first]:
            continue
        normal, right = ends.normal[first, 0], ends.outward[first, 1]
        depth = planes @ normal
        near = np.flatnonzero(waiting & (np.abs(depth - depth[first]) < SAME_WALL_M))
        along = (centres[near] - centres[first]) @ right + ends.metres[first, 0]
        shared = (along >= 0) & (along <= ends.metres[first].sum())
        shared &= ends.normal[near, 0] @ normal > SAME_WALL_COS
        shared &= np.abs(floor_z[near] - floor_z[first]) < SAME_FLOOR_M
        near, along = (each[shared | (near == first)] for each in (near, along))
        order = np.lexsort((-centres[near, 2], along.round(3)))
        own = WallEnds(*(column[first : first + 1] for column in vars(ends).values()))
        walls.append(HungWall(rows[near][order], along[order], own))
        waiting[near] = False
    opens = {panel.room: row for row, panel in reversed(list(enumerate(panels))) if not panel.lines}

    def rank(wall: HungWall) -> tuple[int, int, int]:
        panel = panels[wall.rows[0]]
        return panel.storey, opens[panel.room], wall.rows.min()

    return sorted(walls, key=rank)
