"""The signs that could be put up: a site by a decision point, with its lines and arrows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from ...arrays import Bools, Floats, best_of_each, distinct_rows, rightward
from ...brief.brief import Brief
from ...brief.signs import SIGN_MOUNTS
from ...brief.venues import Size
from ...level.survey import Survey
from ...mounts.flow import Flow
from ...mounts.free import lower_edge
from ...mounts.mounts import Mounts
from ...mounts.sites import HANGING, STANDING, Sites
from ...progress import Work
from ...signage import ARROWS, MOST_LINES, SignLine, sign_size
from ...visitors.movers.smoothing import walked
from ...wayfinding.arrows import best_arrow
from ...wayfinding.chances import Chances
from ...wayfinding.decisions import Decisions
from ...wayfinding.reading import CLIMBS, Approaches

# Legible from 7 m, for cramped places, up to the whole approach and more. Times the scale outdoors.
LETTERS_M = (0.07, 0.12, 0.2)
PUT_WITHIN_M = 7.0  # of a decision point, so that nobody takes it for another's
SITES_APART_M = 0.5
CORRIDOR_M = 8.0  # in a narrower space, a sign hangs in the middle
CORNER_M = 6.0  # that visitors cut, on the walks that signs are turned to
# An arrow is within 25 degrees of its way; or, where no site allows that, within 45 degrees and
# nearly as clear as the best.
TRUE_ARROW_COS, CLEAR_ARROW_COS, AS_CLEAR = 0.9, 0.7, 0.1
LEAST_NEED = 0.002  # of an errand's seekers: where fewer go wrong, its line is left off
# In panels. A sign is best at its junction, a U-turn is a poor answer, and a post is in the way.
FAR_COST, U_TURN_COST, STANDING_COST = 1.0, 1.0, 0.4
IN_THE_WAY_COST = 3.0  # of a post where others walk; in an arena that is everywhere
ASKEW_COST = 8.0  # times one less the cosine between an arrow and its way
_STAIRS = {climb: word for word, climb in CLIMBS.items()}


@dataclass(frozen=True, eq=False)
class Candidates:
    """A site comes once for each list of lines that it could carry."""

    sites: Sites  # their awkwardness is a sign's
    lines: list[tuple[SignLine, ...]]

    def take(self, which: Bools) -> "Candidates":
        """Some of the rows."""
        return Candidates(self.sites.take(which), list(compress(self.lines, which)))


def candidates_for(approaches: Approaches, brief: Brief, crowd: Flow) -> Work[Candidates]:
    """Signs that face those who come, and where they can keep out of the way of the `crowd`."""
    decisions, lookout = approaches.decisions, approaches.decisions.lookout
    need = _need(approaches)
    boards = _boards(decisions, need)
    given = brief.signs.letter_height
    letters = (given,) if given else tuple(each * lookout.scale for each in LETTERS_M)
    longest = max((errand.name for errand in decisions.errands), key=len)
    sizes = {
        (count, letter): sign_size([longest] * count, letter)
        for count in sorted({len(errands) for _, errands in boards}) or [1]
        for letter in letters
    }
    sites = yield from _sites(decisions, brief, tuple(sizes.values()), crowd)

    site, decision, metres = approaches.near(sites, PUT_WITHIN_M)
    rows, lines, costs = [np.zeros(0, int)], [], [np.zeros(0)]
    for place, errands in boards:
        here = np.flatnonzero(decisions.place[decision] == place)
        here = here[best_of_each(site[here], metres[here])] if len(here) else here
        fitting = tuple(size for (count, _), size in sizes.items() if count == len(errands))
        here = here[sites.take(site[here]).has_size(fitting)]
        leading = [_busiest(decisions, need, place, errand) for errand in errands]
        offered = sites.take(site[here])
        arrows, aim = np.stack([best_arrow(decisions, each, offered) for each in leading], axis=2)
        worst = aim.min(axis=1)
        clear = worst >= np.clip(worst.max(initial=0) - AS_CLEAR, CLEAR_ARROW_COS, TRUE_ARROW_COS)
        here, arrows, aim = here[clear], arrows[clear].astype(int), aim[clear]
        rows.append(site[here])
        lines += [_lines(decisions, leading, each) for each in arrows.tolist()]
        costs.append(
            FAR_COST * (metres[here] / (PUT_WITHIN_M * lookout.scale)) ** 2
            + U_TURN_COST * (arrows == ARROWS.index("back")).mean(axis=1)
            + ASKEW_COST * (1 - aim).mean(axis=1)
        )
    sites = sites.take(np.concatenate(rows))
    cost = sites.awkwardness + np.concatenate(costs) + STANDING_COST * (sites.kind == STANDING)
    return Candidates(replace(sites, awkwardness=cost), lines)


def _need(approaches: Approaches) -> Floats:
    """For each decision, the share of its errand's seekers who would go wrong there unaided."""
    chances = Chances(approaches.decisions)
    choices = chances.choices(approaches.goal_advice)
    return chances.walked(choices)[0] * (choices * ~chances.is_right).sum(axis=1)


def _boards(decisions: Decisions, need: Floats) -> list[tuple[int, tuple[int, ...]]]:
    """Each decision point with the errands that a sign there may list: together, or one alone."""
    boards = []
    for place in np.unique(decisions.place).tolist():
        own = decisions.place == place
        needs = np.bincount(decisions.errand[own], need[own])
        errands = np.argsort(-needs.round(6), kind="stable")[: (needs >= LEAST_NEED).sum()].tolist()
        lists = [
            errands[first : first + MOST_LINES] for first in range(0, len(errands), MOST_LINES)
        ]
        lists += [[errand] for errand in errands]
        boards += [(place, each) for each in dict.fromkeys(tuple(sorted(one)) for one in lists)]
    return boards


def _sites(decisions: Decisions, brief: Brief, sizes: tuple[Size, ...], crowd: Flow) -> Work[Sites]:
    survey, scale = decisions.lookout.survey, decisions.lookout.scale
    routes, random = (
        [route for route in decisions.routes if len(route) > 1],
        np.random.default_rng(0),
    )
    walks = walked(
        survey.network, routes, range(len(routes)), brief.visitors, CORNER_M, random, 0.0
    )
    wanted, furnishing = brief.signs.mounts or SIGN_MOUNTS, brief.visitors.usual.furnishing
    mounts = yield from Mounts.of(survey, walks, brief.walls, furnishing, wanted)
    sites = yield from mounts.sites(dict.fromkeys(wanted, sizes))
    sites = _centred(sites, mounts, survey)
    cell = survey.floor.frame.local(sites.center) // (SITES_APART_M * scale)
    alike = np.column_stack([cell, np.rint(sites.normal * 8), sites.size * 1000, sites.kind])
    sites = sites.take(np.sort(distinct_rows(alike.astype(np.int64))[0]))
    under = lower_edge(sites, SITES_APART_M)
    under[..., 2] = sites.floor_z[:, None]
    in_the_way = sites.is_free & (sites.kind != HANGING)
    in_the_way[in_the_way] = crowd.walks_by(under[in_the_way]).any(axis=1)
    awkwardness = sites.awkwardness + IN_THE_WAY_COST * in_the_way
    return replace(sites, two_sided=np.zeros(len(sites), bool), awkwardness=awkwardness)


def _centred(sites: Sites, mounts: Mounts, survey: Survey) -> Sites:
    """People cut corners, but a sign over a corridor is squarely over it, if it can hang there."""
    rows = np.flatnonzero(sites.is_free & (sites.kind == HANGING))
    right = rightward(sites.normal[rows])
    to_walls = survey.solid.first(
        sites.center[rows], np.stack([right, -right]), CORRIDOR_M
    ).distance
    between = to_walls.sum(axis=0) < CORRIDOR_M
    rows, shift = rows[between], (to_walls[0, between] - to_walls[1, between]) / 2
    center = sites.center.copy()
    center[rows] = (center[rows] + shift[:, None] * right[between]).round(4)
    unsound = rows[~mounts.adopted(replace(sites, center=center).take(rows), 0)[1]]
    center[unsound] = sites.center[unsound]
    return replace(sites, center=center)


def _busiest(decisions: Decisions, need: Floats, place: int, errand: int) -> int:
    own = np.flatnonzero((decisions.place == place) & (decisions.errand == errand))
    return int(own[need[own].argmax()])


def _lines(decisions: Decisions, leading: Sequence[int], arrows: list[int]) -> tuple[SignLine, ...]:
    """Those with the same arrow stand together."""
    lines = (
        SignLine(decisions.errands[each.errand].name, ARROWS[arrow], _STAIRS[each.options[0].climb])
        for each, arrow in zip((decisions.each[number] for number in leading), arrows, strict=True)
    )
    return tuple(sorted(lines, key=lambda line: (ARROWS.index(line.points), line.to)))
