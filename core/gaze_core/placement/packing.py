"""Sites packed as tightly as the rules allow, for a count that a looser hang cannot reach."""

from collections.abc import Sequence

import numpy as np

from ..arrays import ragged
from ..brief.brief import Size
from ..mounts.sites import Sites
from ..progress import Progress, Work
from .offer import Offer, Sizes, has_size, offer_of
from .panels import Panels
from .site import Site

STEP_M = 0.0125


def packed(site: Site, walls: Offer, sizes: Sizes, held: Panels) -> Work[Offer]:
    parts = []
    for group in sizes:
        parts.append((yield from _packed_group(site, walls, sizes, held, group)))
    owner = ragged(np.array([len(part) for part in parts]))[0]
    return (yield from offer_of(site, Sites.join(parts), {group: owner == rank for rank, group in enumerate(sizes)}))


def _packed_group(site: Site, walls: Offer, sizes: Sizes, held: Panels, group: int) -> Work[Sites]:
    """Taking sites by their right edge, leftmost first, fits the most on each wall."""
    usable = walls.sites.take(walls.allowed[group])
    sites = Sites.join([usable.take(usable.bay < 0), *(_finely(site, usable, size) for size in _leanest(sizes[group]))])
    sites = sites.take(site.permits(group, sites) & site.clear_of(held, group, sites))
    spacing, free, taken = site.spacing(sites), np.ones(len(sites), bool), []
    for done, slot in enumerate(np.lexsort((sites.along + sites.size[:, 0] / 2, sites.bay)).tolist()):
        if free[slot]:
            taken.append(slot)
            free[spacing.within_gap(slot)] = False
            if len(taken) % 64 == 0:
                yield Progress("Packing the walls", done / len(sites))
    return sites.take(np.array(taken, int))


def _leanest(sizes: Sequence[Size]) -> list[Size]:
    """Those that are not both wider and taller than another."""
    return [one for one in sizes if not any(other != one and np.less_equal(other, one).all() for other in sizes)]


def _finely(site: Site, usable: Sites, size: Size) -> Sites:
    """Sites of one size at every small step along the bays where it fits at all."""
    usable = usable.take((usable.bay >= 0) & has_size(usable, [size]))
    bays = usable.take(np.unique(usable.bay, return_index=True)[1])
    inset = site.study.bays.margin + size[0] / 2
    bay, step = ragged(((bays.span[:, 1] - bays.span[:, 0] - 2 * inset + 1e-6) // STEP_M).astype(int) + 1)
    sites, fits = site.slide(bays.take(bay), bays.span[bay, 0] + inset + step * STEP_M, bays.size[bay])
    return sites.take(fits)
