"""What an edit does to works that hang one above the other."""

import numpy as np

from ....mounts.sites import Sites
from ...hang import Hang
from ...rules.relaxation import LOOSEST
from ...spots import SAME_HEIGHT_M, sound_at
from ...task import Task


def stacked(hung: dict[int, Sites]) -> set[int]:
    """The works that hang above or below another."""
    sites = Sites.join(list(hung.values()))
    apart, width = np.abs(sites.along[:, None] - sites.along), sites.size[:, 0]
    over = (apart < (width[:, None] + width) / 2) & (sites.run_key[:, None] == sites.run_key)
    return {work for work, count in zip(hung, over.sum(axis=1), strict=True) if count > 1}


def lone(
    task: Task, group: int, held: Hang, free: dict[int, Sites], pinned: dict[int, Sites]
) -> dict[int, Sites]:
    """For free works of a double hang that have lost their partners, sites on the centre line."""
    sites, partnered = Sites.join(list(free.values())), stacked(free | pinned)
    usual, fits = sound_at(task, group, sites, sites.along, sites.size)
    fits &= np.abs(usual.center - sites.center)[:, 2] > SAME_HEIGHT_M
    fits[fits] = task.constraints.relaxed(LOOSEST).clear_of(held, group, usual.take(fits))
    return {
        work: usual.take(np.array([row]))
        for row, work in enumerate(free)
        if fits[row] and work not in partnered
    }
