"""Whether a work is sound at a spot of a wall."""

from dataclasses import replace

import numpy as np

from ..arrays import Bools, Floats
from ..mounts.sites import Sites
from .task import Task

SAME_HEIGHT_M = 0.005


def sound_at(
    task: Task, group: int, on: Sites, along: Floats, size: Floats, z: Floats | None = None
) -> tuple[Sites, Bools]:
    """Works on the runs of `on`, and whether each is backed, permitted and can be stood back from.

    They hang on the centre line, or with their middles at the heights `z`.
    """
    sites, fits = task.mounts.moved(on, along, size)
    if z is not None:
        # A mount hangs on its centre line, so it is asked for a panel that reaches as far.
        reach = size + 2 * np.abs(z - sites.center[:, 2])[:, None] * (0, 1)
        tall, fits = task.mounts.moved(on, along, reach)
        fits &= np.abs(z - tall.center[:, 2]) <= (reach - size)[:, 1] / 2 + SAME_HEIGHT_M
        sites = replace(tall, center=np.column_stack([tall.center[:, :2], z]), size=size)
    constraints = task.constraints
    return sites, constraints.roomy(sites, fits & constraints.permits(group, sites))
