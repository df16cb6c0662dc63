"""Small random problems for the optimizer, and their cost worked out from its definition."""

import itertools
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_matrix

from gaze_core.attention.forecast import Forecast
from gaze_core.brief.brief import Search
from gaze_core.mounts.sites import Sites
from gaze_core.placement.goals.goal import Goal
from gaze_core.placement.goals.measures import MEASURES
from gaze_core.placement.rules.spacing import Spacing
from gaze_core.placement.search.problem import Problem
from gaze_core.placement.search.rhythm import Rows
from gaze_core.placement.search.spread import Quotas
from gaze_core.visitors.viewability import Viewability

WIDTH, GAP, MARGIN, COMPETITOR_DISTANCE = 0.8, 0.4, 0.1, 2.0


def goal(aim, metric, target, planned, exact=True, **more):
    counts = (planned, planned) if exact else (0, 99)
    return Goal(aim, MEASURES[metric], target, planned, *counts, scale=target, **more)


def random_problem(seed, count, goals, search=None, held=(), competing=False, budget_s=1e9):
    """Sites along two facing walls, 6 m apart, with quotas by wall, by third and by parity."""
    rng, metres = np.random.default_rng(seed), 1.6 * count
    x, side = rng.uniform(WIDTH / 2, metres - WIDTH / 2, count), rng.integers(0, 2, count)
    side[:2] = 0, 1
    center = np.stack([x, 6.0 * side, np.full(count, 1.5)], axis=1)
    normal = np.stack([0 * x, 1.0 - 2 * side, 0 * x], axis=1)
    size, ends = np.tile([WIDTH, 0.6], (count, 1)), np.tile([0, metres], (count, 1))
    sites = Sites(
        *(center, normal, size, 0 * x, 0 * side, 0 * side, side, x, ends, ends, 0 * x, 0 * size),
        *(0 * side, side < 0),
    )

    apart = np.linalg.norm(center[:, None] - center, axis=2)
    rivalry = csr_matrix(np.exp(-apart / 2) * (apart < 7))
    alone, pull = rng.lognormal(1, 0.5, count), rng.uniform(0.5, 1.5, count)
    views = Viewability(
        rng.uniform(0.1, 2, count), 0 * x, csr_matrix(rng.random((count, 21)) < 0.25)
    )
    base = np.where(x < metres / 3, 1.4, 1.0)  # the level's own pictures crowd one end
    forecast = Forecast(sites, None, alone, np.arange(count), rivalry, pull, budget_s, base, views)

    thirds = np.argsort(np.argsort(x)) * 3 // count
    cells = np.stack([side, 2 + thirds, 5 + np.arange(count) % 2], axis=1)
    due = np.outer([each.planned for each in goals], np.bincount(cells.ravel()) / count)
    due = np.vstack([due, due.sum(axis=0)])
    weight = rng.uniform(0.1, 0.4, due.shape)
    weight[-1] *= len(goals) > 1
    return Problem(
        forecast,
        dict(enumerate(goals)),
        rng.uniform(0, 0.2, (len(goals), count)),
        Quotas(cells, due, weight),
        Rows(sites, side, ends[:2], GAP, MARGIN),
        Spacing(sites, GAP, COMPETITOR_DISTANCE, None),
        search or Search(),
        ((1,), (0,), *[()] * (len(goals) - 2)) if competing else ((),) * len(goals),
        held,
    )


def is_allowed(problem, picks):
    everyone, center = [*picks, *problem.held], problem.forecast.sites.center
    for (group, a), (other, b) in itertools.combinations(everyone, 2):
        least = COMPETITOR_DISTANCE if other in problem.competitors[group] else GAP
        if center[a, 1] == center[b, 1] and abs(center[a, 0] - center[b, 0]) - WIDTH < least - 1e-4:
            return False
    if problem.least_gaze is None:
        return True
    sites = np.array([site for _, site in everyone], int)
    return bool((gaze_of(problem.forecast, sites) >= problem.least_gaze[sites]).all())


def every_hang(problem):
    sites = range(problem.bias.shape[1])

    def choices(group, goal):
        counts = range(goal.fewest, min(goal.most, len(sites)) + 1)
        some = (each for count in counts for each in itertools.combinations(sites, count))
        return [[(group, site) for site in each] for each in some]

    parts = itertools.product(*itertools.starmap(choices, problem.goals.items()))
    hangs = (list(itertools.chain(*each)) for each in parts)
    return [picks for picks in hangs if is_allowed(problem, picks)]


def full_energy(problem, picks):
    """With no tempering. The numbers are those that the manual gives."""
    group, site = np.array([*picks, *problem.held], int).reshape(-1, 2).T
    search, forecast, quotas = problem.search, problem.forecast, problem.quotas
    energy = sum(problem.bias[pick] for pick in picks)
    energy += 3.5 * search.regularity_weight * unevenness(problem, site)
    for row, own in enumerate([*(site[group == number] for number in problem.goals), site]):
        hung = np.bincount(quotas.cells[own].ravel(), minlength=quotas.due.shape[1])
        energy += quotas.weight[row] @ (hung - quotas.due[row]) ** 2
    for number, goal in problem.goals.items():
        own, total = site[group == number], total_of(problem, picks, number)
        count, short = len(own), goal.planned * (1 - total / goal.target)
        earned = total
        if goal.measure is MEASURES["gaze"]:
            earned = gaze_of(replace(forecast, budget_s=1e12), site)[group == number].sum()
        price, most = 40 * goal.planned * count / (count + goal.planned), 1 - earned / goal.target
        energy += (
            search.goal_weight
            * {
                "most": goal.planned * most,
                "target": abs(short),
                "guarantee": max(short, 0) + price,
            }[goal.aim]
        )
        energy += 1e6 * max(goal.fewest - count, 0)
        if goal.prior:
            energy += (
                3
                * search.prior_weight
                * goal.planned
                * (1 - np.exp(-((count - goal.prior) ** 2) / 2))
            )
        if goal.measure is MEASURES["gaze"] and goal.aim != "guarantee":
            lost = forecast.alone[own].sum() - earned
            energy += 0.8 * search.spread_weight * goal.planned * lost / goal.target
    return energy


def total_of(problem, picks, number):
    group, site = np.array([*picks, *problem.held], int).reshape(-1, 2).T
    own, views = site[group == number], problem.forecast.viewability
    return {
        MEASURES["gaze"]: lambda: gaze_of(problem.forecast, site)[group == number].sum(),
        MEASURES["impressions"]: lambda: views.impressions[own].sum(),
        MEASURES["reach"]: lambda: views.seen_by.toarray()[own].any(axis=0).mean(),
    }[problem.goals[number].measure]()


def gaze_of(forecast, sites):
    rivalry = forecast.rivalry.toarray()[np.ix_(sites, sites)] * (1 - np.eye(len(sites)))
    gaze = forecast.alone[sites] / (1 + rivalry @ forecast.pull[sites] / forecast.base[sites])
    return gaze * forecast.budget_s / np.hypot(gaze.sum(), forecast.budget_s)


def unevenness(problem, sites):
    rows, cost = problem.rows, 0.0
    for wall, (left, right) in enumerate(rows.ends):
        middles = np.sort(rows.sites.along[sites][rows.stretch[sites] == wall])
        edges = (middles[:, None] + (-WIDTH / 2, WIDTH / 2)).ravel()
        gaps = np.diff([left - MARGIN, *edges, right + MARGIN])[::2]
        uneven = gaps.std() / gaps.mean()
        cost += len(middles) * uneven / (uneven + 0.1)
    return cost
