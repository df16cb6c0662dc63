"""The numbers of a finished hang, panel by panel and group by group. Placing and scoring share them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..brief.brief import Group
from ..outcome import GroupResult, Panel
from ..progress import Work
from .panels import Panels, Tag
from .search.goals import MET_WITHIN, Goal
from .site import Site

_UNITS = {"gaze": "s", "impressions": "impressions", "reach": "of visitors"}


def described(site: Site, panels: Panels) -> Work[tuple[Panel, ...]]:
    rows = (yield from site.study.describe(panels.sites)) if len(panels) else []
    return tuple(_labelled(site, row, tag) for row, tag in zip(rows, panels.tags, strict=True))


def group_results(site: Site, panels: Panels, rows: Sequence[Panel], placed: bool) -> Work[list[GroupResult]]:
    """The brief's groups, then any other that has panels. When scoring, only a target or guarantee is judged."""
    groups = {group.name: group for group in site.brief.groups}
    others = {row.group: Group(row.group) for row in rows if row.group not in groups}
    views = (yield from site.study.viewability(panels.sites)) if len(panels) else None
    results = []
    for name, group in (groups | others).items():
        members = np.flatnonzero([row.group == name for row in rows])
        result = _judged(site, group, [rows[n] for n in members], float(views.reach(members)) if views else 0.0)
        if group.aim != "most" or (placed and name in groups):
            results.append(result)
        elif len(members):
            results.append(replace(result, goal="score"))
    return results


def short_of(result: GroupResult, reason: str) -> GroupResult:
    return replace(result, met=False, shortfall=reason)


def with_range(result: GroupResult, achievable: tuple[float, float], counted: bool) -> GroupResult:
    """A missed goal with the range that can be had, and what to change."""
    low, high, unit = *achievable, _UNITS[result.metric]
    got = result.low if result.goal == "guarantee" else result.value
    low, high, target = min(low, got), max(high, got), result.target or 0.0
    if target > high:
        remedy = f"lower the target, or allow {'more or ' if counted else ''}larger panels"
    elif target < low:
        remedy = f"raise the target, or ask for {'fewer or ' if counted else ''}smaller panels"
    else:
        remedy = "change the count or the sizes, or leave it more walls"
    sentence = f"{result.shortfall.rstrip('.')}, and {low:.4g} to {high:.4g} {unit} is achievable: {remedy}."
    return replace(result, achievable=(low, high), shortfall=sentence)


def _labelled(site: Site, row: Panel, tag: Tag) -> Panel:
    groups = site.brief.groups
    group = groups[tag.group].name if tag.group < len(groups) else tag.other_group
    work = {"title": tag.title, "image": tag.image, "section": tag.section, "hook_drop": tag.hook_drop}
    return replace(row, id=tag.id, group=group, pinned=tag.pinned, **work)  # type: ignore[arg-type]


def _judged(site: Site, group: Group, rows: Sequence[Panel], reach: float) -> GroupResult:
    gaze, impressions, in_view = (
        float(sum(getattr(row, name) for row in rows)) for name in ("gaze_s", "impressions", "in_view_s")
    )
    value = {"gaze": gaze, "impressions": impressions, "reach": reach}[group.metric]
    low, high = map(float, site.study.bounds(group.metric, value, len(rows)))
    target = None if group.aim == "most" else group.target
    result = GroupResult(
        group.name,
        group.aim,
        group.metric,
        target,
        value,
        low,
        high,
        True,
        len(rows),
        gaze,
        impressions,
        in_view,
        reach,
    )
    got, what = (low, "The low end of the forecast") if group.aim == "guarantee" else (value, "The forecast")
    grain = (group.metric != "gaze") / site.study.visits.count
    if target is None or not Goal(group.aim, group.metric, target, len(rows), grain=grain).miss(
        got, len(rows), MET_WITHIN
    ):
        return result
    return short_of(result, f"{what} is {got:.4g} {_UNITS[group.metric]} against a {group.aim} of {target:.4g}.")
