"""Name what cannot be meant in a brief, before any long work starts."""

import math
from collections.abc import Iterator

from ...brief.brief import MOST_PANELS, Brief, Group
from ...brief.level import is_named
from ...errors import BadInput, choices
from ...level.level import Level, Role
from .zones import volumes_of


def refuse_contradictions(brief: Brief, level: Level) -> None:
    for fault in _faults(brief, level):
        raise BadInput(fault)


def _faults(brief: Brief, level: Level) -> Iterator[str]:
    names = [group.name for group in brief.groups]
    zones = [zone.name for zone in volumes_of(level, brief.rules, Role.ZONE)]
    if sum(group.count or 0 for group in brief.groups) > MOST_PANELS:
        yield f"The counts add up to more than the limit of {MOST_PANELS:,} panels: lower them."
    if (brief.search.end_temperature or 0) > (brief.search.start_temperature or math.inf):
        yield "end_temperature is above start_temperature: lower it, since the search must cool."
    if brief.walls.only_candidates and not level.candidates:
        yield "only_candidates is on, but the level has no candidate: give a rectangle that role, or turn it off."
    for group in brief.groups:
        if names.count(group.name) > 1:
            yield f"Two groups are called {group.name!r}: give each its own name."
        for fault in (
            *_goal_faults(group),
            *_works_faults(group),
            *_name_faults(group, names, zones),
        ):
            yield f"Group {group.name!r} {fault}."


def _goal_faults(group: Group) -> Iterator[str]:
    if group.aim != "most" and group.target is None:
        yield f"has the goal {group.aim!r} but no target: give one, or seek the most"
    if group.aim != "most" and group.metric == "reach" and (group.target or 0) > 1:
        yield f"cannot reach {group.target:g} of the visitors: give a share up to 1, such as 0.8 for 80%"
    if group.count and group.prior_count and group.count != group.prior_count:
        yield f"has both count {group.count} and prior_count {group.prior_count}: keep one"
    if group.count and len(group.fixed) > group.count:
        yield f"has {len(group.fixed)} fixed locations but a count of {group.count}: raise the count"


def _works_faults(group: Group) -> Iterator[str]:
    if group.each_once and not (group.images or group.works):
        yield "has each_once but no images: give a folder of them"
    if group.prefab and group.shapes:
        yield "has a prefab, whose face keeps its own shape: give a size in place of that format"
    if not group.is_exhibition:
        return
    clashing = {
        "count": group.count,
        "prior_count": group.prior_count,
        "target": group.aim != "most",
        "formats": bool(group.shapes),
        "prefab": bool(group.prefab),
    }
    clashing |= {"fixed": group.fixed, "sizes": group.works and group.given_sizes}  # type: ignore[dict-item]
    for name in filter(clashing.get, clashing):
        yield f"hangs every one of its works at its own size, which contradicts {name}: leave {name} out"


def _name_faults(group: Group, groups: list[str], zones: list[str]) -> Iterator[str]:
    for name in group.competitors:
        if name == group.name:
            yield "lists itself as a competitor: set min_gap to keep its own panels apart"
        elif name not in groups:
            others = (other for other in groups if other != group.name)
            yield f"competes with {name!r}, which is no group: {choices(name, others) or 'add that group'}"
    for pattern in group.zones:
        if not any(is_named(zone, pattern) for zone in zones):
            remedy = (
                choices(pattern, zones) or "give an object the zone role, or add a box to the rules"
            )
            yield f"is limited to the zone {pattern!r}, which the level lacks: {remedy}"
