"""Sites packed as tightly as the rules allow, for a count that a looser hang cannot reach."""

from collections.abc import Sequence

import numpy as np

from ...arrays import ragged
from ...brief.venues import Size
from ...mounts.mounts import Mounts
from ...mounts.sites import Sites
from ...progress import Progress, Work
from ..hang import Hang
from .constraints import Constraints

STEP_M = 0.0125  # a quarter of the columns in which walls are surveyed
SITES_PER_SLICE = 64


def packed(
    usable: Sites, group: int, held: Hang, mounts: Mounts, constraints: Constraints
) -> Work[Sites]:
    """The most panels that the runs of `usable` hold: by their right edge, leftmost first."""
    sliding = usable.take(~usable.is_single)
    sizes = [(width, height) for width, height in np.unique(sliding.size, axis=0).tolist()]
    fine = (
        _at_every_step(sliding.take(sliding.has_size((size,))), mounts) for size in _leanest(sizes)
    )
    sites = Sites.join([usable.take(usable.is_single), *fine])
    is_open = constraints.permits(group, sites) & constraints.clear_of(held, group, sites)
    sites = sites.take(constraints.roomy_if_possible(sites, is_open))
    spacing, free, taken = constraints.spacing(sites), np.ones(len(sites), bool), []
    order = np.lexsort((sites.along + sites.size[:, 0] / 2, sites.run_key))
    for done, site in enumerate(order.tolist()):
        if free[site]:
            taken.append(site)
            free[spacing.within_gap(site)] = False
            if len(taken) % SITES_PER_SLICE == 0:
                yield Progress("Packing the walls", done / len(sites))
    return sites.take(np.array(taken, int))


def _leanest(sizes: Sequence[Size]) -> list[Size]:
    """Those that are not both wider and taller than another."""
    return [
        one
        for one in sizes
        if not any(other != one and np.less_equal(other, one).all() for other in sizes)
    ]


def _at_every_step(sites: Sites, mounts: Mounts) -> Sites:
    """From sites of one size, all that fit on the same runs, STEP_M apart."""
    runs = sites.take(np.unique(sites.run_key, return_index=True)[1])
    leftmost, room = (
        runs.limits[:, 0] + runs.size[:, 0] / 2,
        np.diff(runs.limits)[:, 0] - runs.size[:, 0],
    )
    run, step = ragged(((room + 1e-6) // STEP_M).astype(int) + 1)
    moved, fits = mounts.moved(runs.take(run), leftmost[run] + step * STEP_M, runs.size[run])
    return moved.take(fits)
