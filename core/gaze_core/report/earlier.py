"""An earlier report as the start of the next run."""

from dataclasses import replace

import numpy as np

from ..arrays import UP
from ..brief.brief import Brief
from ..level.level import HungPanel
from ..level.survey import Survey
from ..mounts.mounting import mountings
from ..result import as_rectangles
from .document import Report

SAME_BACKING = 0.1  # of a face: rays at its edge may fall either way
ON_THE_FLOOR_M = 1.0  # from where a panel was seen to the nearest cell of the visitors' floor


def panels_of(report: Report, brief: Brief) -> list[HungPanel]:
    """Its panels as free ones that hang already. Pictures have their files' names alone."""
    outcome = report.outcome
    groups = [group.name for group in outcome.groups]
    rows = enumerate(zip(outcome.panels, as_rectangles(outcome), strict=True))
    return [
        replace(
            rectangle,
            title=panel.title,
            image=panel.image,
            section=panel.section,
            inventory_number=panel.inventory_number,
            brief_key=outcome.brief_key,
            number=row + 1,
            group_number=groups.index(panel.group) if panel.group in groups else -1,
        )
        for row, (panel, rectangle) in rows
    ]


def is_of_level(report: Report, survey: Survey) -> bool:
    """Whether most of its panels are held as they were, and seen from where visitors go.

    A level's name would not tell, and its checksum changes with every edit.
    """
    panels = report.outcome.panels
    if not panels:
        return False
    pairs = zip(report.mountings, mountings(panels, survey), strict=True)
    held = [
        abs(was.backed - now.backed) < SAME_BACKING and was.footholds == now.footholds
        for was, now in pairs
    ]
    feet = np.array([np.multiply(each.eye, (1, 1, 0)) + UP * each.floor_z for each in panels])
    below = survey.floor.points[survey.floor.nearest(feet)[0]]
    visited = np.hypot(*(below - feet).T[:2]) < ON_THE_FLOOR_M
    return bool(np.mean(visited & held) > 0.5)
