"""Search again while a panel that is placed for impressions is left with next to none."""

from dataclasses import replace

import numpy as np

from ..arrays import Bools
from ..errors import BadInput
from ..mounts.sites import Sites
from ..progress import Work
from .goals.measures import MEASURES
from .hang import Hang
from .solver import Solution, solve
from .task import Requests, Task
from .viewable import has_viewers

MOST_RETRIES = 3


def solve_in_sight(task: Task, requests: Requests, held: Hang, kept: Hang) -> Work[Solution]:
    """As `solve`, which does not know that one panel can hide another.

    The place of a panel that is hidden, or kept from a run when it was seen, is left empty.
    """
    solution = yield from solve(task, requests, held, kept)
    unseen = yield from _unseen(task, requests, held, solution.hang)
    for _ in range(MOST_RETRIES):
        if not unseen.any():
            break
        forbidden = Sites.join([task.constraints.forbidden, solution.hang.sites.take(unseen)])
        task = replace(task, constraints=replace(task.constraints, forbidden=forbidden))
        try:
            solution = yield from solve(task, requests, held, solution.hang.take(~unseen))
        except BadInput:  # a group has no other site, which its shortfall will say
            break
        unseen = yield from _unseen(task, requests, held, solution.hang)
    return replace(solution, hang=solution.hang.take(~unseen))


def _unseen(task: Task, requests: Requests, held: Hang, hang: Hang) -> Work[Bools]:
    sold = [number for number, each in requests.items() if MEASURES[each.group.metric].viewable]
    if not (sold and len(hang)):
        return np.zeros(len(hang), bool)
    views = yield from task.forecaster.among((held + hang).sites).viewability(hang.sites)
    return np.isin(hang.group, sold) & ~has_viewers(views.of_each(hang.group))
