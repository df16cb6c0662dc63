"""Move two panels at once, so that one's gain in attention offsets the other's loss.

A hang that is on its target cannot improve by single moves: nearly all of them leave the target.
"""

import numpy as np

from ...arrays import Floats, Ints
from .hang import Hang

LEAVING, ENTERING = 8, 36  # how many panels and free sites one exchange looks at
SHORTLIST, TRIED = 32, 2


def exchange(hang: Hang, group: int, rng: np.random.Generator) -> bool:
    """Make the best double move among a sample, if it lowers the cost."""
    pool = hang.problem.allowed[group]
    free = hang.free_among(group, rng.choice(pool, min(len(pool), 4 * ENTERING), replace=False))
    leaving = rng.permutation(np.array(hang.movable[group], int))[:LEAVING]
    if min(len(free), len(leaving)) < 2:
        return False
    before = hang.cost
    for old, new in _shortlist(hang, group, leaving, free)[:TRIED]:
        if new[1] not in hang.problem.spacing.within_gap(new[0]):
            _replace(hang, group, old, new)
            if hang.cost < before - 1e-9:
                return True
            _replace(hang, group, new, old)
    return False


def _shortlist(hang: Hang, group: int, leaving: Ints, free: Ints) -> list[tuple[list[int], list[int]]]:
    """Double moves, best first, as judged from what each of their four halves would do by itself."""
    total = hang.totals[group]
    totals_in, rest_in = _split(hang, group, hang.totals_with(group, free)[group], hang.costs_with(group, free))
    cheapest = np.argsort(rest_in, kind="stable")[:ENTERING]
    totals_out, rest_out = _split(
        hang, group, *np.transpose([_without(hang, group, slot) for slot in leaving.tolist()])
    )
    outs, ins = (
        np.transpose(np.triu_indices(len(leaving), 1)),
        cheapest[np.transpose(np.triu_indices(len(cheapest), 1))],
    )
    totals = totals_out[outs].sum(axis=1)[:, None] + totals_in[ins].sum(axis=1) - 3 * total
    costs = (_goal_cost(hang, group, totals) + rest_out[outs].sum(axis=1)[:, None] + rest_in[ins].sum(axis=1)).ravel()
    best = np.argpartition(costs, min(SHORTLIST, len(costs)) - 1)[:SHORTLIST]
    best = best[costs[best] <= costs[best].min() + hang.regularity / 2]
    row, column = np.divmod(best, len(ins))
    moves = list(zip(leaving[outs[row]].tolist(), free[ins[column]].tolist(), strict=True))
    judged = [cost + hang.regularity_after([*old, *new]) for cost, (old, new) in zip(costs[best], moves, strict=True)]
    return [move for _, move in sorted(zip(judged, moves, strict=True))]


def _goal_cost(hang: Hang, group: int, totals: Floats) -> Floats:
    return hang.goal_weight * hang.problem.goals[group].cost(totals, hang.counts[group])


def _split(hang: Hang, group: int, totals: Floats, costs: Floats) -> tuple[Floats, Floats]:
    """The totals, and all of each cost but the group's goal: that part adds up, nearly."""
    return totals, costs - _goal_cost(hang, group, totals)


def _without(hang: Hang, group: int, slot: int) -> tuple[float, float]:
    hang.remove(group, slot)
    result = hang.totals[group], hang.priced_cost
    hang.add(group, slot)
    return result


def _replace(hang: Hang, group: int, old: list[int], new: list[int]) -> None:
    for slot in old:
        hang.remove(group, slot)
    for slot in new:
        hang.add(group, slot)
