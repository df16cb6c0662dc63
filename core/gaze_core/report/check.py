"""Which panels of an earlier placement no longer work, in the level as it is now."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ..arrays import length
from ..brief.brief import Brief
from ..level.level import Level
from ..mounts.mounting import CLEARANCE_M, Mounting, face_points, mountings
from ..mounts.sites import Sites
from ..outcome import GroupResult, Panel
from ..progress import Work
from ..study import Study
from ..visitors.sampling import Sampling
from .document import Report
from .wording import amount

SHARE_SLACK = 0.015  # one ray at a face's rim may fall either way
VIEW_SLACK_M = 0.25
SAME_OBSTACLE_M = 1.0
GUARANTEE_SLACK = 1e-4
# Both from benchmarks/guarantees.py, where a bin far from every panel must raise no alarm.
Z_REDRAWN = 4.0  # deviations between two draws of visitors, the first of which chose the sites
LEAST_FALL = 0.03  # an edit also shifts the floor's grid and the rooms' middles a little
UNSEEN, WEAKENED = 0.1, 0.75  # shares of what a panel had


@dataclass(frozen=True)
class Finding:
    panel: str
    fault: Literal["off its wall", "blocked", "under its guarantee"]
    detail: str


def check(level: Level, report: Report, brief: Brief) -> Work[list[Finding]]:
    """Faults in the order of the report's panels. `brief` holds the report's settings."""
    before, study = report.outcome.panels, Study()
    if not before:
        return []
    sites = yield from study.revisit(level, brief, report.outcome)
    now = yield from study.describe(sites)
    faults = _hanging_faults(study, report, now)
    findings = list(faults.values())
    sampling = study.sampling
    if sampling.drawn:  # the noise in a comparison is that of the smaller sample
        earlier = report.outcome.visitors or brief.visitors.simulated
        sampling = replace(sampling, visitors=min(sampling.visitors, earlier))
    for group in report.outcome.groups:
        if group.goal == "guarantee" and group.target is not None:
            members = [index for index, panel in enumerate(before) if panel.group == group.name]
            total = yield from _total(study, sites, now, members, group.metric)
            low = study.bounds(group.metric, total, max(len(members), 1))[0]
            pairs = [(before[index], now[index]) for index in members]
            detail = (
                f"its group is sure of {amount(low, group.metric)}, "
                f"and was promised {amount(group.target, group.metric)}"
            )
            blamed = _to_blame(group, total, low, pairs, faults, sampling)
            findings += [Finding(panel.id, "under its guarantee", detail) for panel in blamed]
    order = {panel.id: index for index, panel in enumerate(before)}
    return sorted(findings, key=lambda finding: order[finding.panel])


def _hanging_faults(study: Study, report: Report, now: Sequence[Panel]) -> dict[str, Finding]:
    panels, survey = report.outcome.panels, study.survey
    pairs = list(zip(report.mountings, mountings(panels, survey.solid, survey.sight), strict=True))
    screened = _screened(study, panels, pairs)
    findings = (_fault(panel, now[index], *pairs[index], index in screened) for index, panel in enumerate(panels))
    return {finding.panel: finding for finding in findings if finding}


def _fault(before: Panel, now: Panel, was: Mounting, mounted: Mounting, screened: bool) -> Finding | None:
    if mounted.backed < was.backed - SHARE_SLACK:
        return Finding(before.id, "off its wall", f"{1 - mounted.backed:.0%} of it has no wall behind it")
    if mounted.clear < was.clear - SHARE_SLACK:
        return Finding(before.id, "blocked", f"{1 - mounted.clear:.0%} of it has something within {CLEARANCE_M} m")
    if screened:
        return Finding(before.id, "blocked", f"something new stands {mounted.view_m:.1f} m in front of it")
    if before.gaze_s > 0.05 and now.gaze_s < UNSEEN * before.gaze_s:
        detail = f"visitors hardly see it: {amount(now.gaze_s)} of gaze, down from {amount(before.gaze_s)}"
        return Finding(before.id, "blocked", detail)
    return None


def _screened(study: Study, panels: Sequence[Panel], pairs: list[tuple[Mounting, Mounting]]) -> set[int]:
    """The panels with something new before them. What stands before several, from different sides, is the nearest's."""
    which = np.flatnonzero([now.view_m < was.view_m - VIEW_SLACK_M for was, now in pairs])
    if not len(which):
        return set()
    points, normals = face_points([panels[index] for index in which])
    distances = study.survey.sight.first(points, normals).distance
    distance, facing = distances.min(axis=1), normals[:, 0]
    obstacle = points[np.arange(len(which)), distances.argmin(axis=1)] + facing * distance[:, None]

    def nearer_to_another(row: int) -> bool:
        same = length((obstacle - obstacle[row])[:, :2]) < SAME_OBSTACLE_M
        same &= np.abs(obstacle[:, 2] - obstacle[row, 2]) < 2
        return bool((same & (facing @ facing[row] < 0.9) & (distance < 0.8 * distance[row])).any())

    return {int(index) for row, index in enumerate(which) if not nearer_to_another(row)}


def _total(study: Study, sites: Sites, now: Sequence[Panel], members: list[int], metric: str) -> Work[float]:
    if metric == "reach":  # a visitor counts once, however many of the panels they see
        return (yield from study.viewability(sites)).reach(np.array(members, int))
    return sum(_value(now[index], metric) for index in members)


def _value(panel: Panel, metric: str) -> float:
    return {"gaze": panel.gaze_s, "impressions": panel.impressions, "reach": panel.reach}[metric]


def _to_blame(
    group: GroupResult,
    total: float,
    low: float,
    panels: list[tuple[Panel, Panel]],
    faults: dict[str, Finding],
    sampling: Sampling,
) -> list[Panel]:
    """Under a broken guarantee, the panels that are at fault or have lost much; else all of them.

    Any edit of a level can draw other visitors, so a loss that chance explains breaks nothing.
    """
    metric, promised = group.metric, (group.target or 0) * (1 - GUARANTEE_SLACK)
    if low >= promised:
        return []

    def fell(old: float, new: float, count: int, share: float) -> bool:
        return new < min(share * old, sampling.interval(metric, old, count, Z_REDRAWN)[0])

    def weakened(old: Panel, now: Panel) -> bool:
        return fell(_value(old, metric), _value(now, metric), 1, WEAKENED)

    worse = [old for old, now in panels if old.id in faults or weakened(old, now)]
    whole_group = group.low < promised or fell(group.value, total, group.count, 1 - LEAST_FALL)
    return worse or [old for old, _ in panels if whole_group]
