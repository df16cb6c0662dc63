"""One placement of signs, around all that hangs already."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...arrays import length
from ...brief.brief import Brief
from ...brief.brief_toml import fingerprint
from ...brief.signs import MOST_SIGNS
from ...brief.terms import can_stay
from ...level.level import HungPanel
from ...mounts.flow import Flow
from ...mounts.rectangles import sites_of
from ...progress import Work
from ...signage import SIGNS
from ...wayfinding.figures import Signage
from ...wayfinding.reading import Approaches, readings_of
from ..existing import SAME_FACING_COS, SAME_PLACE_M, as_hang
from ..hang import Hang, Label
from ..ids import with_ids
from ..rules.constraints import Constraints
from ..rules.relaxation import Defaults
from ..search.annealer import Costs
from .candidates import Candidates, candidates_for
from .directness import Directness
from .search import fewest_signs

GAP_M = 0.3  # between a sign and any other panel, unless the brief gives one
# The search does not know that one sign can hide another. If that costs the share, it aims higher.
MOST_TRIES, AIM_OVER = 3, 0.002
LEAST_READ = 0.05  # a site that fewer read from every side is not offered


def place_signs(
    approaches: Approaches, brief: Brief, hung: Sequence[HungPanel], crowd: Flow, afresh: bool
) -> Work[tuple[Hang, Costs]]:
    """All panels: the ads and pinned signs of `hung` as they are, and signs for the rest.

    Unless it starts `afresh`, the last run's signs stay while they are needed.
    """
    survey, wanted = approaches.decisions.lookout.survey, brief.signs.direct
    stay = [
        each for each in hung if each.state == "pinned" or (each.state == "free" and not each.lines)
    ]
    held, before = as_hang(survey, brief.groups, stay, adopt=False), Signage(approaches, stay)
    most = (brief.signs.count or MOST_SIGNS) - sum(bool(panel.lines) for panel in stay)
    if before.direct().min() >= wanted or most <= 0:
        return held, ()

    forbidden = [panel for panel in hung if panel.state == "forbidden"]
    rules = replace(brief.rules, min_gap=brief.rules.min_gap or GAP_M)
    constraints = Constraints(
        survey, brief.groups, rules, sites_of(survey, forbidden), Defaults(GAP_M), crowd
    )
    offered = yield from candidates_for(approaches, brief, crowd)
    offered = _usable(offered, constraints, held, before)
    readings = readings_of(approaches, offered.sites, offered.lines, before.panels)
    advice = readings.advice(readings.read(before.rivalry))

    def search(kept: dict[int, str]) -> Work[tuple[Hang, Costs]]:
        aim = wanted
        for _ in range(MOST_TRIES):
            measure = Directness(before.chances, before.advice(), readings, advice, aim)
            rows, met, costs = yield from fewest_signs(
                offered.sites, measure, most, constraints, brief.search, brief.seed, list(kept)
            )
            sign = Label(len(brief.groups), other_group=SIGNS)
            labels = (replace(sign, id=kept.get(row, ""), lines=offered.lines[row]) for row in rows)
            signs = Hang(offered.sites.take(np.array(rows, int)), tuple(labels))
            hang = with_ids(held + signs, brief.groups, survey.level, hung)
            new = _as_hung(hang.take(slice(len(held), None)))
            got = Signage(approaches, [*stay, *new]).direct().min()
            if got >= wanted or not met:
                break
            aim = min(aim + wanted - got + AIM_OVER, (1 + aim) / 2)
        return hang, costs

    free = [each for each in hung if each.lines and each.state == "free" and not afresh]
    free = [each for each in free if can_stay(each.brief_key, brief, None)]
    asked = fingerprint(brief, brief.signs)
    if all(asked in each.brief_key.split() for each in free):
        hang, costs = yield from search({})  # what a first run gave, it gives again
        found = {label.id for label in hang.labels[len(held) :]}
        if not free or found == {each.name for each in free}:
            return hang, costs
    return (yield from search(_kept(offered, free)))


def _kept(offered: Candidates, signs: Sequence[HungPanel]) -> dict[int, str]:
    """By its row, the id of each sign that is still offered where it hangs.

    If its lines are not, as when a destination has changed, it takes the most that are.
    """
    sites = offered.sites
    kept: dict[int, str] = {}
    for sign in signs:
        there = length((sites.center - sign.center)[:, :2]) < SAME_PLACE_M
        there &= np.abs(sites.center[:, 2] - sign.center[2]) < sign.height
        misfits = [
            (
                offered.lines[row] != sign.lines,
                -len(offered.lines[row]),
                np.abs(sites.size[row] - (sign.width, sign.height)).sum().round(3),
                length(sites.center[row] - sign.center),
                row,
            )
            for row in np.flatnonzero(
                there & (sites.normal @ sign.normal > SAME_FACING_COS)
            ).tolist()
        ]
        if misfits:
            kept.setdefault(min(misfits)[-1], sign.name)
    return kept


def _usable(
    offered: Candidates, constraints: Constraints, held: Hang, before: Signage
) -> Candidates:
    """Those that the rules allow, and that are read."""
    sites, group = offered.sites, len(constraints.groups)
    allowed = constraints.permits(group, sites) & constraints.clear_of(held, group, sites)
    offered = offered.take(allowed)
    readings = readings_of(before.approaches, offered.sites, offered.lines, before.panels)
    read = readings.sign[readings.read(before.rivalry) >= LEAST_READ]
    return offered.take(np.isin(np.arange(len(offered.sites)), read))


def _as_hung(signs: Hang) -> list[HungPanel]:
    sites = signs.sites
    rows = zip(signs.labels, sites.center, sites.normal, sites.size.tolist(), strict=True)
    return [
        HungPanel(label.id, tuple(center), tuple(normal), width, height, lines=label.lines)
        for label, center, normal, (width, height) in rows
    ]
