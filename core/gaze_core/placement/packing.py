"""Slots packed as tightly as the rules allow, for a count that a looser hang cannot reach."""

from collections.abc import Sequence

import numpy as np

from ..arrays import ragged
from ..level.slots import Slots
from ..progress import Progress, Work
from .brief import Size
from .offer import Offer, Sizes, has_size, offer_of
from .panels import Panels
from .site import Site

STEP_M = 0.0125


def packed(site: Site, walls: Offer, sizes: Sizes, held: Panels) -> Work[Offer]:
    parts = []
    for group in sizes:
        parts.append((yield from _packed_group(site, walls, sizes, held, group)))
    owner = ragged(np.array([len(part) for part in parts]))[0]
    return (yield from offer_of(site, Slots.join(parts), {group: owner == rank for rank, group in enumerate(sizes)}))


def _packed_group(site: Site, walls: Offer, sizes: Sizes, held: Panels, group: int) -> Work[Slots]:
    """Taking slots by their right edge, leftmost first, fits the most on each wall."""
    usable = walls.slots.take(walls.allowed[group])
    slots = Slots.join([usable.take(usable.bay < 0), *(_finely(site, usable, size) for size in _leanest(sizes[group]))])
    slots = slots.take(site.permits(group, slots) & site.clear_of(held, group, slots))
    spacing, free, taken = site.spacing(slots), np.ones(len(slots), bool), []
    for done, slot in enumerate(np.lexsort((slots.along + slots.size[:, 0] / 2, slots.bay)).tolist()):
        if free[slot]:
            taken.append(slot)
            free[spacing.within_gap(slot)] = False
            if len(taken) % 64 == 0:
                yield Progress("Packing the walls", done / len(slots))
    return slots.take(np.array(taken, int))


def _leanest(sizes: Sequence[Size]) -> list[Size]:
    """Those that are not both wider and taller than another."""
    return [one for one in sizes if not any(other != one and np.less_equal(other, one).all() for other in sizes)]


def _finely(site: Site, usable: Slots, size: Size) -> Slots:
    """Slots of one size at every small step along the bays where it fits at all."""
    usable = usable.take((usable.bay >= 0) & has_size(usable, [size]))
    bays = usable.take(np.unique(usable.bay, return_index=True)[1])
    inset = site.study.bays.margin + size[0] / 2
    bay, step = ragged(((bays.span[:, 1] - bays.span[:, 0] - 2 * inset + 1e-6) // STEP_M).astype(int) + 1)
    slots, fits = site.slide(bays.take(bay), bays.span[bay, 0] + inset + step * STEP_M, bays.size[bay])
    return slots.take(fits)
