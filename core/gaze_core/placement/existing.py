"""Panels that are there before the search: pinned ones, fixed locations, and what is still sound of the last run."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse.csgraph import dijkstra

from ..arrays import Floats, dot, length, rightward
from ..brief.brief import Brief
from ..errors import BadInput
from ..level.level import HungPanel
from ..mounts.sites import Sites
from ..progress import Work
from ..visitors.ways import nodes_of
from .contradictions import choices
from .offer import Offer, has_size, resized
from .panels import Panels, Tag
from .posing import taste
from .site import Site, nearest
from .zones import is_named

SAME_PLACE_M = 0.02
FARTHEST_FIXED_M = 3.0
KEPT_GAP_M = 0.01  # the last run may have needed less than the usual gap


def as_panels(site: Site, hung: Sequence[HungPanel], adopt: bool) -> Panels:
    """With `adopt`, the only group of a brief takes in the panels of groups that the brief lacks."""
    return Panels(site.study.sites_of(hung), tuple(_tag(site.brief, panel, adopt) for panel in hung))


def as_numbered(hung: Sequence[HungPanel]) -> list[HungPanel]:
    """In the order of their numbers. Copies and panels without one go last, and shift no other."""
    first = {panel.number: panel for panel in reversed(hung) if panel.number}
    rest = [panel for panel in hung if first.get(panel.number) is not panel]
    return [*(first[number] for number in sorted(first)), *rest]


def still_sound(site: Site, grid: Sites, held: Panels, previous: Sequence[HungPanel]) -> Work[Panels]:
    """Those of the last run's panels that are still backed, clear, seen and within the rules."""
    panels = as_panels(site, previous if len(grid) else (), adopt=False)
    if not len(panels):
        return panels
    old, site = panels.sites, site.relaxed(KEPT_GAP_M)
    like = grid.take(nearest(grid, old)[0])
    # A scene keeps only float32, so a panel that just fitted is tested a little smaller.
    now, sound = site.slide(like, like.along + dot(old.center - like.center, rightward(like.normal)), old.size - 0.002)
    sound &= (length(now.center - old.center) < SAME_PLACE_M) & (dot(now.normal, old.normal) > 0.999)
    sound &= panels.group < len(site.brief.groups)
    panels = Panels(replace(now, center=old.center.round(4), size=old.size.round(5)), panels.tags).take(sound)
    alone = (yield from site.study.forecast(panels.sites)).alone
    sound = alone >= site.least_gaze(alone)
    for group in np.unique(panels.group).tolist():
        sound &= (panels.group != group) | site.permits(group, panels.sites)
    panels = panels.take(sound)
    return panels.take(site.without_clashes(held, panels))


def fixed_panels(site: Site, walls: Offer, held: Panels, number: int) -> Panels:
    """`held`, and a panel at each of a group's fixed locations."""
    group, level = site.brief.groups[number], site.study.survey.level
    for name in group.fixed:
        drawn = [each for each in level.candidates if is_named(each.name, name)][:1]
        sites = (
            _on_candidate(site, number, site.study.sites_of(drawn))
            if drawn
            else walls.sites.take(walls.allowed[number])
        )
        away = np.zeros(len(sites)) if drawn else _distances(site, sites, name)
        away = np.where(site.permits(number, sites) & site.clear_of(held, number, sites), away, np.inf)
        if not np.isfinite(away).any():
            raise BadInput(
                f"Group {group.name!r} has no room for a panel at {name!r}, given its sizes, zones, keep-outs "
                "and the panels pinned or fixed there: choose another location, or ease those rules."
            )
        held += Panels(sites.take(np.array([away.argmin()])), (Tag(number),))
    return held


def _tag(brief: Brief, panel: HungPanel, adopt: bool) -> Tag:
    names = [group.name for group in brief.groups]
    taken_in = len(names) == 1 and (adopt or not panel.group)
    group = names.index(panel.group) if panel.group in names else 0 if taken_in else len(names)
    work = panel.title, panel.image, panel.section, panel.hook_drop
    return Tag(group, panel.state == "pinned", panel.name, panel.group, *work)


def _on_candidate(site: Site, number: int, whole: Sites) -> Sites:
    """The group's largest size that the candidate holds, or else the whole of it."""
    sizes = sorted(site.brief.groups[number].given_sizes, key=lambda size: -size[0] * size[1])
    smaller = resized(site, whole, sizes)[0]
    return whole if not len(smaller) or has_size(whole, sizes).all() else smaller


def _distances(site: Site, sites: Sites, name: str) -> Floats:
    """To each slot: straight from a point, or on foot from a place."""
    survey, number = site.study.survey, r"\s*(-?\d+\.?\d*)\s*"
    if point := re.fullmatch(",".join([number] * 3), name.strip("()[] ")):
        away = length(sites.center - np.array(point.groups(), float))
        return np.where(away <= FARTHEST_FIXED_M, away, np.inf)
    nodes = [
        node for place in survey.level.places if is_named(place.name, name) for node in nodes_of(place, survey.network)
    ]
    if not nodes:
        known = [each.name for each in survey.level.candidates] + [each.name for each in survey.level.places]
        remedy = choices(name, known) or "give a point as 'x, y, z' in metres"
        raise BadInput(f"The fixed location {name!r} is no candidate, and no place by the visitors' floor: {remedy}.")
    return dijkstra(survey.network.lengths, indices=nodes, min_only=True)[sites.node] + taste(sites) * 10
