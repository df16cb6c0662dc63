"""The least and the most that a group can get, with the level to itself."""

from dataclasses import replace

import numpy as np

from ..brief.brief import Search
from ..progress import Work
from .attempts import first_hang
from .offer import Sizes
from .panels import Panels
from .posing import Wishes
from .search.annealer import Annealer
from .search.goals import Goal
from .site import Site


def achievable_range(site: Site, sizes: Sizes, held: Panels, number: int) -> Work[tuple[float, float]]:
    """In the terms of the group's target: for a guarantee, these are low ends."""
    group, rng = site.brief.groups[number], np.random.default_rng(site.brief.seed)
    wishes = Wishes([number])
    attempt = yield from first_hang(site, {number: sizes[number]}, held, wishes, rng)
    hang = attempt.annealer.hang
    tasteless = Search(spread_weight=0.0, regularity_weight=0.0, mix_weight=0.0, prior_weight=0.0)
    problem = replace(hang.problem, search=tasteless, bias=np.where(np.isfinite(hang.problem.bias), 0.0, np.inf))
    goals, ends = list(problem.goals), []
    # Seeking the most on a negative scale seeks the least.
    for scale in np.array([-1, 1]) * max(hang.totals[number], 1e-6):
        fewest = not group.count and scale < 0
        if scale > 0:  # no elbow room is needed against bunching
            problem = replace(problem, spacing=attempt.site.spacing(attempt.offer.sites))
        goals[number] = Goal("most", group.metric, scale, group.count or 1, exact=bool(group.count) or fewest)
        annealer = Annealer(replace(problem, goals=tuple(goals)), rng, () if fewest else hang.picks)
        yield from annealer.build()
        yield from annealer.polish()
        total, count = annealer.hang.totals[number], annealer.hang.counts[number]
        ends.append(site.study.bounds(group.metric, total, count)[0] if group.aim == "guarantee" else total)
    return max(ends[0], 0.0), ends[1]
