"""Panels that are there before the search: pins, fixed locations, and what is sound of the last run."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse.csgraph import dijkstra

from ..arrays import Bools, Floats, Ints, best_of_each, dot, length, rightward
from ..brief.brief import Group
from ..brief.level import is_named
from ..errors import BadInput, choices
from ..level.graphs import point_tree
from ..level.level import HungPanel, is_place_named
from ..level.survey import Survey
from ..mounts.rectangles import sites_of
from ..mounts.sites import Sites
from ..progress import Work
from ..signage import SIGNS
from ..visitors.movers.ways import nodes_of
from .hang import Hang, Label
from .rules.relaxation import LOOSEST
from .solver import allowed_sites
from .spots import sound_at
from .task import Request, Task

SAME_PLACE_M, SAME_FACING_COS = 0.02, 0.999
STORED_SLACK_M = 0.002  # a scene keeps only single precision, so a panel is tested a little smaller
OTHER_PREFAB_M = 1e6  # how unlike a site for another prefab is: more than any distance
RUNS_TRIED, SLIDES = 8, 2  # to find a panel of the last run on its mount again
ABOUT_M = 4.0  # a run that holds a panel has sites so near to it
FARTHEST_FIXED_M = 3.0
AWKWARD_M = 10.0  # how much farther from its place a fixed panel goes, to save one panel's cost


def as_hang(
    survey: Survey, groups: Sequence[Group], hung: Sequence[HungPanel], adopt: bool
) -> Hang:
    """With `adopt`, the only group of a brief takes in the panels of groups that the brief lacks."""
    names = [group.name for group in groups]
    return Hang(sites_of(survey, hung), tuple(_label(names, panel, adopt) for panel in hung))


def held_by_place(hung: Sequence[HungPanel]) -> list[HungPanel]:
    """The panels that placing ads or paintings leaves where they are: pins, and direction signs."""
    return [
        each for each in hung if each.state == "pinned" or (each.lines and each.state == "free")
    ]


def regrouped(hung: Sequence[HungPanel], groups: Sequence[Group]) -> list[HungPanel]:
    """A group that is gone from the brief is taken for one without panels that is in its place.

    A group that was never named is no new name: it is what a brief has when it says nothing.
    """
    names = [group.name for group in groups]
    hanging = [panel for panel in hung if panel.group and panel.state != "forbidden"]
    hanging = [panel for panel in hanging if not panel.lines]
    numbers = {panel.group: panel.group_number for panel in hanging}
    gone = sorted(
        (old for old in numbers if old not in names and numbers[old] != -1),
        key=lambda old: numbers[old] or 0,
    )
    new = [name for name in names if name not in numbers and name != Group().name]
    if len(gone) == len(new) == len({numbers[name] for name in gone}):
        renamed = dict(zip(gone, new, strict=True))
    else:
        renamed = {old: name for old in gone for name in new if names.index(name) == numbers[old]}
    if not renamed:
        return list(hung)
    return [replace(panel, group=renamed.get(panel.group, panel.group)) for panel in hung]


def as_numbered(hung: Sequence[HungPanel]) -> list[HungPanel]:
    """In the order of their numbers. Copies and panels without one go last, and shift no other."""
    first = {panel.number: panel for panel in reversed(hung) if panel.number}
    rest = [panel for panel in hung if first.get(panel.number) is not panel]
    return [*(first[number] for number in sorted(first)), *rest]


def still_sound(
    task: Task, held: Hang, previous: Sequence[HungPanel], any_height: bool = False
) -> Work[Hang]:
    """Those of the last run's panels that are still mounted, clear, seen and within the rules.

    With `any_height` they may be off the centre line, as in a double hang.
    """
    constraints, grid = task.constraints.relaxed(LOOSEST), task.candidates.sites
    hang = as_hang(
        constraints.survey, constraints.groups, previous if len(grid) else (), adopt=False
    )
    if not len(hang):
        return hang
    hang, mounted = _on_their_mounts(task, hang, any_height)
    hang = hang.take(mounted)

    alone = (yield from task.forecaster.forecast(hang.sites)).alone
    sound = constraints.seen_enough(alone, np.ones(len(hang), bool))
    for group in np.unique(hang.group).tolist():
        sound &= (hang.group != group) | constraints.permits(group, hang.sites)
    hang = hang.take(sound)
    return hang.take(constraints.without_clashes(held, hang))


def as_found_again(task: Task, hang: Hang, kept: Collection[str]) -> Hang:
    """With the very numbers that the next run will find, so that it gives the same figures.

    The panels whose ids are `kept` have them already.
    """
    loose = hang.sites.is_free | np.array(
        [label.pinned or bool(label.lines) or label.id in kept for label in hang.labels], bool
    )
    rows = np.flatnonzero(~loose)
    if not (len(rows) and len(task.candidates.sites)):
        return hang
    found, mounted = _on_their_mounts(task, hang.take(rows), any_height=True)
    source = np.arange(len(hang))
    source[rows[mounted]] = len(hang) + np.flatnonzero(mounted)
    return (hang + found).take(source)


def with_fixed(task: Task, number: int, request: Request, held: Hang) -> Hang:
    """`held`, and a panel at each of a group's fixed locations."""
    constraints, group, sites = task.constraints, request.group, task.candidates.sites
    anywhere = constraints.relaxed(replace(constraints.defaults, cramped=True))  # as they ask
    seen = allowed_sites(replace(task, constraints=anywhere), {number: request}, task.candidates)
    seen = seen[number]
    for name in group.fixed:
        away = _distances(task, request, seen, name)
        is_open = constraints.permits(number, sites) & constraints.clear_of(held, number, sites)
        if not np.isfinite(away[is_open]).any():
            raise BadInput(
                f"Group {group.name!r} has no room for a panel at {name!r}, given its sizes, zones, "
                "keep-outs and the panels pinned or fixed there: choose another location, "
                "or ease those rules."
            )
        nearest = np.where(is_open, away, np.inf).argmin()
        held += Hang(sites.take(np.array([nearest])), (Label(number),))
    return held


def most_like(among: Sites, sites: Sites, count: int = 1) -> Ints:
    """For each site, the `count` of `among` most like it in place, then facing, then size."""

    def features(some: Sites) -> Floats:
        prefab = OTHER_PREFAB_M * (some.prefab[:, None] == np.unique(sites.prefab))
        return np.hstack([some.center, 3 * some.normal, 0.2 * some.size, prefab])

    return point_tree(features(among)).query(features(sites), count)[1]


def _on_their_mounts(task: Task, hang: Hang, any_height: bool) -> tuple[Hang, Bools]:
    old = replace(hang.sites, center=hang.sites.center.round(4), size=hang.sites.size.round(5))
    free, fixed = np.flatnonzero(old.is_free), np.flatnonzero(~old.is_free)
    first_run = int(task.candidates.sites.run.max()) + 1
    loose, stands = task.mounts.adopted(old.take(free), first_run)
    backed, fits = _on_their_runs(task, old.take(fixed), any_height)
    order = np.argsort(np.append(free, fixed))
    sites = Sites.join([loose, backed]).take(order)
    return Hang(sites, hang.labels), np.append(stands, fits)[order]


def _on_their_runs(task: Task, old: Sites, any_height: bool) -> tuple[Sites, Bools]:
    """Panels as sites of the runs that they lie on, and whether each still fits just there.

    Runs may overlap, so several are tried. On a curve, each slide comes closer than the last.
    """
    grid = task.candidates.sites
    grid = grid.take(~grid.is_free & _about(old.center, grid.center))
    if not (len(grid) and len(old)):
        return old, np.zeros(len(old), bool)
    tries = min(RUNS_TRIED, len(grid))
    panel = np.arange(len(old)).repeat(tries)
    now, wanted = grid.take(most_like(grid, old, tries).ravel()), old.take(panel)
    for _ in range(SLIDES):
        along = now.along + dot(wanted.center - now.center, rightward(now.normal))
        now, sound = task.mounts.moved(now, along, wanted.size - STORED_SLACK_M)
    off_line = np.abs(now.center - wanted.center)[:, 2] >= SAME_PLACE_M
    if any_height and off_line.any():
        anywhere = replace(task, constraints=replace(task.constraints, eye_m=None))
        size, z = wanted.size[off_line] - STORED_SLACK_M, wanted.center[off_line, 2]
        on, unzoned = now.take(off_line), len(task.constraints.groups)
        stacked, sound[off_line] = sound_at(anywhere, unzoned, on, on.along, size, z)
        now.center[off_line] = stacked.center
    sound &= length(now.center - wanted.center) < SAME_PLACE_M
    sound &= dot(now.normal, wanted.normal) > SAME_FACING_COS
    best = best_of_each(panel, ~sound)
    return replace(now.take(best), center=old.center, size=old.size), sound[best]


def _about(places: Floats, points: Floats) -> Bools:
    """Those of many points that may lie within ABOUT_M of any of the places, in plan."""
    around = np.indices((3, 3)).reshape(2, -1).T - 1
    cells = (places[:, None, :2] // ABOUT_M + around) @ (1, 1e6)
    return np.isin(np.floor(points[:, :2] / ABOUT_M) @ (1, 1e6), cells)


def _label(names: list[str], panel: HungPanel, adopt: bool) -> Label:
    taken_in = len(names) == 1 and (adopt or not panel.group)
    group = names.index(panel.group) if panel.group in names else 0 if taken_in else len(names)
    work = (
        *(panel.title, panel.image, panel.section, panel.hook_drop),
        *(panel.lines, panel.inventory_number, panel.artist, panel.series, panel.priority or 0.0),
    )
    if panel.lines:
        return Label(len(names), panel.state == "pinned", panel.name, SIGNS, *work)
    return Label(group, panel.state == "pinned", panel.name, panel.group, *work)


def _distances(task: Task, request: Request, seen: Bools, name: str) -> Floats:
    """How ill each candidate site answers a fixed location; inf where it does not at all."""
    survey, sites = task.constraints.survey, task.candidates.sites
    level, number = survey.level, r"\s*(-?\d+\.?\d*)\s*"
    if drawn := [run for run, each in enumerate(level.candidates) if is_named(each.name, name)]:
        # The group's largest size that the rectangle holds, or else the whole of it.
        on_it, suits = sites.sized_by_mount & (sites.run == drawn[0]), request.suits(sites)
        on_it &= sites.prefab == request.group.prefab
        usable = on_it & (suits if (on_it & suits).any() else sites.whole)
        return np.where(usable, -sites.size.prod(axis=1), np.inf)
    if point := re.fullmatch(",".join([number] * 3), name.strip("()[] ")):
        away = length(sites.center - np.array(point.groups(), float))
        return np.where(seen & (away <= FARTHEST_FIXED_M), away, np.inf)
    places = [place for place in level.places if is_place_named(place.name, name)]
    nodes = [node for place in places for node in nodes_of(place, survey.network)]
    if not nodes:
        known = [each.name for each in level.candidates] + [each.name for each in level.places]
        raise BadInput(
            f"The fixed location {name!r} is no candidate, and no place by the visitors' floor: "
            f"""{choices(name, known) or "give a point as 'x, y, z' in metres"}."""
        )
    walk = dijkstra(survey.network.lengths, indices=nodes, min_only=True)[sites.node]
    return np.where(seen, walk + AWKWARD_M * sites.awkwardness, np.inf)
