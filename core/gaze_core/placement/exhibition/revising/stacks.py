"""What an edit does to works that hang one above the other."""

from itertools import compress

import numpy as np

from ....mounts.sites import Sites
from ...hang import Hang
from ...rules.relaxation import LOOSEST
from ...spots import SAME_HEIGHT_M, sound_at
from ...task import Task


def stacked(hung: dict[int, Sites]) -> set[int]:
    """The works that hang above or below another."""
    if not hung:
        return set()
    sites = Sites.join(list(hung.values()))
    left, right = sites.along + sites.size[:, 0] / 2 * np.array([[-1], [1]])
    order, over = np.lexsort((left, sites.run_key)), np.zeros(len(sites), bool)
    run, left, right = sites.run_key[order], left[order], right[order]
    for step in range(1, len(order)):  # until no work reaches past the left edge of one so far on
        overlap = np.flatnonzero((run[:-step] == run[step:]) & (left[step:] < right[:-step]))
        if not len(overlap):
            break
        over[order[overlap]] = over[order[overlap + step]] = True
    return set(compress(hung, over))


def lone(
    task: Task, group: int, held: Hang, free: dict[int, Sites], pinned: dict[int, Sites]
) -> dict[int, Sites]:
    """For free works of a double hang that have lost their partners, sites on the centre line."""
    if not free:
        return {}
    sites, partnered = Sites.join(list(free.values())), stacked(free | pinned)
    usual, fits = sound_at(task, group, sites, sites.along, sites.size)
    fits &= np.abs(usual.center - sites.center)[:, 2] > SAME_HEIGHT_M
    fits[fits] = task.constraints.relaxed(LOOSEST).clear_of(held, group, usual.take(fits))
    return {
        work: usual.take(np.array([row]))
        for row, work in enumerate(free)
        if fits[row] and work not in partnered
    }
