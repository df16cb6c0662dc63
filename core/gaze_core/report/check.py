"""Which panels of an earlier placement no longer work, in the level as it is now."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ..arrays import length
from ..level.rays import Rays
from ..mounts.mounting import CLEARANCE_M, face_points, mountings
from ..mounts.rectangles import sites_of
from ..outcome import GroupResult, Mounting, Panel
from ..placement.goals.measures import MEASURES
from ..progress import finish
from ..result import Result, as_rectangles
from ..signage import DIRECT, Wayfinding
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
WELL_SEEN = 0.05  # share of visitors: fewer may all go another way under another model
WAYFINDING = "Wayfinding"  # in place of a panel's id: the fault may lie with no sign
OTHER_MODEL = (
    "This report was made with another gaze model, so its forecasts and guarantees were not "
    "compared, only how its panels hang and whether they can be seen: make it again with `score`."
)


@dataclass(frozen=True)
class Finding:
    """One fault of the panel with this id, or of WAYFINDING."""

    panel: str
    fault: Literal["off its wall", "unsupported", "blocked", "under its guarantee", "worse"]
    detail: str


def caveat(report: Report, now: Result) -> str:
    """What could not be checked, if anything."""
    return OTHER_MODEL if report.outcome.model.revision != now.model.revision else ""


def check(report: Report, now: Result) -> list[Finding]:
    """Faults in the order of the report's panels. `now` is the report's outcome, scored again."""
    before = report.outcome.panels
    after = _as_the_report_would_see(report, now) if caveat(report, now) else now.panels
    faults = _hanging_faults(report, now, after)
    findings, sampling = list(faults.values()), now.forecaster.sampling
    if sampling.drawn:  # the noise in a comparison is that of the smaller sample
        earlier = report.outcome.visitors or now.brief.visitors.simulated
        sampling = replace(sampling, visitors=min(sampling.visitors, earlier))
    totals = {group.name: group for group in now.groups}
    for group in report.outcome.groups:
        if group.goal == "guarantee" and group.target is not None and group.metric != DIRECT:
            pairs = [
                pair for pair in zip(before, after, strict=True) if pair[0].group == group.name
            ]
            # Under another model, only the report's own figure can be held against its guarantee.
            scored = group if caveat(report, now) else totals[group.name]
            detail = (
                f"its group's cautious forecast is {amount(scored.sure, group.metric)}, "
                f"against a guarantee of {amount(group.target, group.metric)}"
            )
            blamed = _to_blame(group, scored, pairs, faults, sampling)
            findings += [Finding(panel.id, "under its guarantee", detail) for panel in blamed]
    order = {panel.id: index for index, panel in enumerate(before)}
    findings.sort(key=lambda finding: order[finding.panel])
    if report.outcome.wayfinding and not caveat(report, now):
        findings += _ways_lost(report.outcome.wayfinding, now.wayfinding)
    return findings


def _ways_lost(before: Wayfinding, now: Wayfinding | None) -> list[Finding]:
    """One for each destination that clearly fewer reach directly."""
    shares = {arrival.to: arrival.direct for arrival in now.destinations} if now else {}
    findings = []
    for arrival in before.destinations:
        if (share := shares.get(arrival.to)) is None:
            findings.append(Finding(WAYFINDING, "worse", f"no way leads to {arrival.to} any more"))
        elif share < arrival.direct - LEAST_FALL:
            detail = (
                f"{amount(share, DIRECT)} reach {arrival.to} without a wrong turn, "
                f"down from {amount(arrival.direct, DIRECT)}"
            )
            findings.append(Finding(WAYFINDING, "worse", detail))
    return findings


def _as_the_report_would_see(report: Report, now: Result) -> tuple[Panel, ...]:
    """The report's own figures, but today's for a well-seen panel that nobody can see any more.

    Only the level counts as hiding it, since not every model lets panels hide each other.
    """
    sites = sites_of(now.survey, as_rectangles(report.outcome))
    noticed = finish(now.forecaster.features(sites))["noticed"]
    return tuple(
        new if max(old.looked, old.reach) >= WELL_SEEN and not seen else old
        for old, new, seen in zip(report.outcome.panels, now.panels, noticed, strict=True)
    )


def _hanging_faults(report: Report, now: Result, after: Sequence[Panel]) -> dict[str, Finding]:
    panels = report.outcome.panels
    pairs = list(zip(report.mountings, mountings(panels, now.survey), strict=True))
    screened = _screened(now.survey.sight, panels, pairs)
    findings = (
        _fault(panel, after[index], *pairs[index], index in screened)
        for index, panel in enumerate(panels)
    )
    return {finding.panel: finding for finding in findings if finding}


def _fault(
    before: Panel, now: Panel, was: Mounting, mounted: Mounting, screened: bool
) -> Finding | None:
    if mounted.footholds < was.footholds:
        detail = "a post or rod of it no longer meets the ground or the ceiling"
        return Finding(before.id, "unsupported", detail)
    if before.mount in ("wall", "barrier") and mounted.backed < was.backed - SHARE_SLACK:
        return Finding(
            before.id, "off its wall", f"{1 - mounted.backed:.0%} of it has no wall behind it"
        )
    if mounted.clear < was.clear - SHARE_SLACK:
        return Finding(
            before.id,
            "blocked",
            f"{1 - mounted.clear:.0%} of it has something within {CLEARANCE_M} m",
        )
    if screened:
        return Finding(
            before.id, "blocked", f"something new stands {mounted.view_m:.1f} m in front of it"
        )
    if before.gaze_s > 0.05 and now.gaze_s < UNSEEN * before.gaze_s:
        detail = (
            f"visitors hardly see it: {amount(now.gaze_s)} of gaze, "
            f"down from {amount(before.gaze_s)}"
        )
        return Finding(before.id, "blocked", detail)
    return None


def _screened(
    sight: Rays, panels: Sequence[Panel], pairs: list[tuple[Mounting, Mounting]]
) -> set[int]:
    """The panels with something new before them.

    What stands before several, from different sides, is the nearest's.
    """
    which = np.flatnonzero([now.view_m < was.view_m - VIEW_SLACK_M for was, now in pairs])
    if not len(which):
        return set()
    points, normals = face_points([panels[index] for index in which])
    distances = sight.first(points, normals).distance
    distance, facing = distances.min(axis=1), normals[:, 0]
    obstacle = points[np.arange(len(which)), distances.argmin(axis=1)] + facing * distance[:, None]

    def nearer_to_another(row: int) -> bool:
        same = length((obstacle - obstacle[row])[:, :2]) < SAME_OBSTACLE_M
        same &= np.abs(obstacle[:, 2] - obstacle[row, 2]) < 2
        return bool((same & (facing @ facing[row] < 0.9) & (distance < 0.8 * distance[row])).any())

    return {int(index) for row, index in enumerate(which) if not nearer_to_another(row)}


def _to_blame(
    group: GroupResult,
    scored: GroupResult,
    panels: list[tuple[Panel, Panel]],
    faults: dict[str, Finding],
    sampling: Sampling,
) -> list[Panel]:
    """Under a broken guarantee, the panels that are at fault or have lost much; else all of them.

    Any edit of a level can draw other visitors, so a loss that chance explains breaks nothing.
    """
    measure, promised = MEASURES[group.metric], (group.target or 0) * (1 - GUARANTEE_SLACK)
    if scored.sure >= promised:
        return []

    def fell(old: float, new: float, count: int, share: float) -> bool:
        return new < min(share * old, measure.by_chance(old, count, sampling, Z_REDRAWN)[0])

    def weakened(old: Panel, now: Panel) -> bool:
        return fell(getattr(old, measure.field), getattr(now, measure.field), 1, WEAKENED)

    worse = [old for old, now in panels if old.id in faults or weakened(old, now)]
    whole_group = group.sure < promised or fell(
        group.value, scored.value, group.count, 1 - LEAST_FALL
    )
    return worse or [old for old, _ in panels if whole_group]
