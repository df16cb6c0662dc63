"""Small random problems for the optimizer, and their cost worked out from its definition."""

import itertools
import math

import numpy as np
from gaze_core.mounts.sites import Sites
from scipy.sparse import csr_matrix

from gaze_core.attention.forecast import Forecast
from gaze_core.brief.brief import Search
from gaze_core.placement.search.hang import CROWDING_WEIGHT, LACK_WEIGHT
from gaze_core.placement.search.layout import Layout
from gaze_core.placement.search.problem import Problem
from gaze_core.placement.search.spacing import Spacing
from gaze_core.visitors.viewability import Viewability

WIDTH, GAP, COMPETITOR_DISTANCE = 0.8, 0.4, 2.0


def random_problem(seed, count, goals, search=Search(), fixed=(), competing=False, budget_s=1e9):  # noqa: B008
    """Sites along two facing walls, 6 m apart."""
    rng = np.random.default_rng(seed)
    x, side = rng.uniform(0, 1.6 * count, count), rng.integers(0, 2, count)
    center = np.stack([x, 6.0 * side, np.full(count, 1.5)], axis=1)
    normal = np.stack([0 * x, 1.0 - 2 * side, 0 * x], axis=1)
    sites = Sites(center, normal, np.tile([WIDTH, 0.6], (count, 1)), 0 * x, 0 * side, side, x, np.zeros((count, 2)))
    apart = np.linalg.norm(center[:, None] - center, axis=2)
    rivalry = csr_matrix(np.exp(-apart / 2) * (apart < 7))
    alone, pull = rng.lognormal(1, 0.5, count), rng.uniform(0.5, 1.5, count)
    forecast = Forecast(sites, None, alone, np.arange(count), rivalry, pull, budget_s)
    thirds = np.argsort(np.argsort(x)) * 3 // count
    cells = np.stack([side, 2 + thirds], axis=1)
    layout = Layout(cells, np.array([0.3, 0.5]), np.ones(count), np.arange(count) % 2, 0 * side, center[:, :2])
    seen_by = csr_matrix(rng.random((count, 21)) < 0.25)
    views = Viewability(rng.uniform(0.1, 2, count), np.zeros(count), seen_by)
    competitors = ((1,), (0,), *[()] * (len(goals) - 2)) if competing else ((),) * len(goals)
    spacing, bias = Spacing(sites, GAP, COMPETITOR_DISTANCE, None), rng.uniform(0, 0.1, (len(goals), count))
    return Problem(forecast, tuple(goals), bias, layout, spacing, search, competitors, fixed, views)


def is_allowed(problem, picks):
    center = problem.forecast.sites.center
    for (group, a), (other, b) in itertools.combinations([*picks, *problem.fixed], 2):
        least = COMPETITOR_DISTANCE if other in problem.competitors[group] else GAP
        if center[a, 1] == center[b, 1] and abs(center[a, 0] - center[b, 0]) - WIDTH < least - 1e-4:
            return False
    return True


def every_hang(problem):
    sites = range(problem.bias.shape[1])

    def choices(group, goal):
        counts = [goal.planned] if goal.exact else range(len(sites) + 1)
        return [[(group, slot) for slot in some] for count in counts for some in itertools.combinations(sites, count)]

    hangs = (
        list(itertools.chain(*parts))
        for parts in itertools.product(*itertools.starmap(choices, enumerate(problem.goals)))
    )
    return [picks for picks in hangs if is_allowed(problem, picks)]


def full_cost(problem, picks):
    group, slot = np.array([*picks, *problem.fixed], int).reshape(-1, 2).T
    search, forecast, views = problem.search, problem.forecast, problem.viewability
    gaze = forecast.gaze(slot)
    cost = sum(problem.bias[pick] for pick in picks) * problem.share
    if problem.least_gaze:
        uncapped = forecast.alone[slot] / (1 + forecast.crowding(slot))
        cost += LACK_WEIGHT * search.goal_weight * np.maximum(1 - uncapped / problem.least_gaze, 0).sum()
    cost += search.regularity_weight * tour_cost(problem.layout.plan, slot)
    for number, goal in enumerate(problem.goals):
        own = slot[group == number]
        totals = {"gaze": gaze[group == number].sum(), "impressions": views.impressions[own].sum()}
        total = views.reach(own) if goal.metric == "reach" else totals[goal.metric]
        cost += search.goal_weight * goal.cost(total, len(own)) + search.prior_weight * goal.prior_cost(len(own))
        if goal.metric == "gaze" and goal.aim != "guarantee":
            cost += CROWDING_WEIGHT * search.spread_weight * (forecast.alone[own].sum() - total) / goal.target
        part = 0.5 if len(problem.goals) > 1 else 1.0
        cost += part * _unevenness(problem, own, goal.planned) / goal.planned
        if goal.exact or goal.aim != "guarantee":
            sizes = np.bincount(problem.layout.kind[own], minlength=2)
            cost += search.mix_weight * _chi_square(sizes, np.full(2, goal.planned / 2)) / goal.planned
    if len(problem.goals) > 1:
        cost += 0.5 * problem.share * _unevenness(problem, slot, problem.planned)
    return cost


def tour_cost(plan, sites):
    if len(sites) < 3:
        return 0.0
    left = sorted(map(tuple, plan[sites]))
    tour = [left.pop(0)]
    while left:
        tour.append(min(left, key=lambda point: math.dist(point, tour[-1])))
        left.remove(tour[-1])
    return np.var(list(map(math.dist, tour, tour[1:] + tour[:1]))) / (np.ptp(plan, axis=0) ** 2).sum()


def _unevenness(problem, sites, planned):
    cost = 0.0
    for cells, weight in zip(problem.layout.cells.T, problem.layout.weights, strict=True):
        due = np.bincount(cells) / len(cells) * planned
        cost += weight * _chi_square(np.bincount(cells[sites], minlength=len(due)), due)
    return problem.search.spread_weight * cost


def _chi_square(counts, due):
    return ((counts - due) ** 2 / np.maximum(due, 1)).sum()
