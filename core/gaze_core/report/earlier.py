"""An earlier report as the start of the next run."""

from dataclasses import replace

import numpy as np

from ..arrays import UP
from ..brief.brief import Brief
from ..brief.overrides import overlay
from ..brief.terms import with_terms
from ..level.level import HungPanel
from ..level.survey import Survey
from ..mounts.mounting import mountings
from ..result import as_placed
from .document import Report

SAME_BACKING = 0.1  # of a face: rays at its edge may fall either way
ON_THE_FLOOR_M = 1.0  # from where a panel was seen to the nearest cell of the visitors' floor


def panels_of(report: Report, brief: Brief) -> list[HungPanel]:
    """Its panels as free ones that hang already. Pictures have their files' names alone."""
    outcome = report.outcome
    key = with_terms(outcome.brief_key or "scored", _as_reported(report, brief))
    return as_placed(replace(outcome, brief_key=key))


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


def _as_reported(report: Report, brief: Brief) -> Brief:
    """`brief`, with the seed, the venue and the goals that a report gives."""
    results = {group.name: group for group in report.outcome.groups}
    groups = tuple(
        replace(group, metric=was.metric, goal="most" if was.target is None else "target")
        if (was := results.get(group.name))
        else group
        for group in brief.groups
    )
    then = {"seed": report.settings.get("seed", brief.seed)}
    then["visitors"] = {"venue": report.outcome.model.venue}
    return overlay(replace(brief, groups=groups), then)
