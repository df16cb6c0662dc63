"""The least and the most that a group can get, with the level to itself."""

from dataclasses import replace

import numpy as np

from ..progress import Work
from .annealer import Annealer
from .attempts import first_hang
from .offer import Sizes
from .panels import Panels
from .posing import Wishes
from .site import Site


def achievable_range(site: Site, sizes: Sizes, held: Panels, number: int) -> Work[tuple[float, float]]:
    """In the terms of the group's target: for a guarantee, these are low ends."""
    group, rng = site.brief.groups[number], np.random.default_rng(site.brief.seed)
    wishes = Wishes([number])
    attempt = yield from first_hang(site, {number: sizes[number]}, held, wishes, rng)
    hang, ends = attempt.annealer.hang, []
    tasteless = replace(
        hang.problem.search, spread_weight=0.0, regularity_weight=0.0, mix_weight=0.0, prior_weight=0.0, goal_weight=1.0
    )
    problem = replace(hang.problem, search=tasteless, bias=np.where(np.isfinite(hang.problem.bias), 0.0, np.inf))
    goal, scale = problem.goals[number], max(hang.totals[number], 1e-6)
    for sign in (1, -1):
        goals = list(problem.goals)
        goals[number] = replace(
            goal, aim="most", target=-sign * scale, custom=None, planned=goal.planned if goal.exact else 1
        )
        start = hang.picks if goal.exact or sign < 0 else []
        annealer = Annealer(replace(problem, goals=tuple(goals)), rng, start)
        yield from annealer.build()
        yield from annealer.polish()
        ends.append(annealer.hang.totals[number])
    low, high = (site.study.bounds(group.metric, end)[0] if group.aim == "guarantee" else end for end in ends)
    return max(low, 0.0), high
