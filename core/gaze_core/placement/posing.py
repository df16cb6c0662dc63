"""Turn a brief's groups and an offer of sites into a problem for the annealer."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cache, partial

import numpy as np

from ..arrays import Floats, steady
from ..brief.brief import Search
from ..mounts.sites import Sites
from ..study import Study
from .defaults import MOST_BY_DEFAULT, count_for_total, suitable_count
from .offer import Offer
from .panels import Panels
from .search.goals import Goal, GoalCost
from .search.layout import lay_out
from .search.problem import Problem, worth
from .site import Site

CORNER_COST, CORNER_M = 0.25, 0.4  # for a panel squeezed against the end of its wall, and how fast that fades
OFF_CENTRE_COST = 0.05
CANDIDATE_FAVOUR = 0.1
GAZE_TO_SPARE = 1.01  # over the minimum, as the crowding among candidates is a little rough


@dataclass(frozen=True)
class Wishes:
    """What is asked of one search, beyond the brief."""

    groups: Collection[int]  # those being placed; the others only hang there
    counts: Mapping[int, int] = field(default_factory=dict)  # in place of the brief's
    costs: Mapping[str, GoalCost] = field(default_factory=dict)  # by group name, in place of the goal's own
    room: float = 1.0  # the share of the usual elbow room to keep under a target

    def count(self, site: Site, group: int) -> int | None:
        return self.counts.get(group, site.brief.groups[group].count)


def goals_for(site: Site, offer: Offer, held: Panels, wishes: Wishes) -> tuple[Goal, ...]:
    hung = np.bincount(held.group, minlength=len(site.brief.groups)).tolist()
    return tuple(
        _goal(site, offer, wishes, group, count) if group in wishes.groups else Goal("score", "gaze", 1.0, count)
        for group, count in enumerate(hung)
    )


def pose(
    site: Site,
    offer: Offer,
    held: Panels,
    goals: tuple[Goal, ...],
    bias: Floats,
    search: Search,
    rng: np.random.Generator,
) -> Problem:
    """The offer's last sites are those of `held`. `bias` (sites,) is the same for all groups."""
    biases = np.full((len(goals), len(offer.sites)), np.inf)
    biases[: len(offer.allowed)] = np.where(offer.allowed, bias, np.inf)
    fixed = tuple((tag.group, row) for row, tag in enumerate(held.tags, len(offer.sites) - len(held)))
    layout = lay_out(offer.sites, site.study.survey.network, sum(goal.planned for goal in goals), rng)
    competitors, spacing = site.competitors[: len(goals)], site.spacing(offer.sites)
    if site.elbow_room:
        spacing.widen(site.elbow_room, offer.forecast)
    least = (site.brief.rules.min_gaze or 0.0) * GAZE_TO_SPARE
    return Problem(offer.forecast, goals, biases, layout, spacing, search, competitors, fixed, offer.viewability, least)


def taste(sites: Sites) -> Floats:
    """What each slot costs by itself: people hang away from corners, in the middle of a wall."""
    off_centre = np.abs(sites.along - sites.span.mean(axis=1))
    spare = (sites.span[:, 1] - sites.span[:, 0] - sites.size[:, 0]) / 2 - off_centre
    on_wall = CORNER_COST * steady(np.exp(-np.maximum(spare, 0) / CORNER_M)) + OFF_CENTRE_COST * (off_centre > 0.01)
    return CANDIDATE_FAVOUR * (sites.bay >= 0).any() * (sites.bay >= 0) + on_wall * (sites.bay >= 0)


def usual_count(site: Site, offer: Offer, group: int) -> int:
    """The group's part of the panels that suit its walls, which other groups may share."""
    allowed = offer.allowed[group]
    suitable = suitable_count(offer.sites.take(allowed), site.study.survey.network, site.brief.visitors.venue)
    walls = np.unique(offer.sites.bay[allowed])
    sharers = sum(np.isin(walls, offer.sites.bay[other]).mean() for other in offer.allowed) if len(walls) else 1
    return max(round(suitable / sharers), 1)


def _goal(site: Site, offer: Offer, wishes: Wishes, number: int, hung: int) -> Goal:
    group, count = site.brief.groups[number], wishes.count(site, number)
    worths = worth(group.metric, offer.forecast, offer.viewability)[offer.allowed[number]]
    cost = wishes.costs.get(group.name)
    custom = np.vectorize(cost, otypes=[float]) if cost else None
    planned, usual = count or group.prior_count, usual_count(site, offer, number)
    exact, sure_from = bool(count), None
    if group.aim == "most" or group.target is None:
        planned = max(planned or min(usual, MOST_BY_DEFAULT), hung)
        target, exact = _ceiling(group.metric, worths, planned), exact or not (group.prior_count or custom)
    else:
        target = group.target
        if group.aim == "guarantee":
            sure_from = cache(partial(_least_sure, site.study, group.metric, target))
        total = sure_from(usual) if sure_from else target
        planned = max(planned or count_for_total(group.aim, group.metric, total, worths, usual), hung)
    grain, prior = (group.metric != "gaze") / site.study.visits.count, None if exact else group.prior_count
    ceiling = _ceiling(group.metric, worths, planned)
    floor = ceiling / 2 * (group.aim == "target")
    return Goal(group.aim, group.metric, target, planned, exact, prior, grain, custom, sure_from, ceiling, floor)


def _ceiling(metric: str, worths: Floats, count: int) -> float:
    """More than `count` panels can get: each as good as the best few sites, with no crowding."""
    best = float(np.sort(worths)[-count:].mean() * count) if worths.any() else 1.0
    return min(best, 1.0) if metric == "reach" else best


def _least_sure(study: Study, metric: str, guarantee: float, count: int) -> float:
    """The least total whose low end reaches the guarantee, with a hair to spare for rounding."""
    least, most = 0.0, guarantee * 100
    for _ in range(40):
        middle = (least + most) / 2
        least, most = (least, middle) if study.bounds(metric, middle, count)[0] >= guarantee else (middle, most)
    return most * (1 + 1e-5)
