"""The slots that a search may choose from, with their forecasts and the groups that may use each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import vstack

from ..arrays import Bools
from ..attention.forecast import Forecast
from ..level.slots import Slots
from ..progress import Work
from ..visitors.viewability import Viewability
from .brief import Size
from .site import Site, nearest

Sizes = Mapping[int, Sequence[Size]]  # for each group that is being placed

ALIKE_M = 1.5


@dataclass(frozen=True, eq=False)
class Offer:
    forecast: Forecast
    viewability: Viewability | None  # only if a goal needs it
    allowed: Bools  # (groups of the brief, slots)

    @property
    def slots(self) -> Slots:
        return self.forecast.slots

    def __add__(self, other: "Offer") -> "Offer":
        views = self.viewability and other.viewability and _joined(self.viewability, other.viewability)
        return Offer(_extended(self.forecast, other.forecast), views, np.hstack([self.allowed, other.allowed]))


def free_walls(site: Site, sizes: Sizes) -> Work[Offer]:
    """Every free slot in the groups' sizes. A designer's candidate is used whole, unless sizes were asked for."""
    study, groups = site.study, site.brief.groups
    forecast = yield from study.candidates(site.sizes)
    views = (yield from study.viewability(forecast.slots)) if _needs_views(site) else None
    slots, drawn = forecast.slots, forecast.slots.bay < 0
    sized = {group: has_size(slots, each) | (drawn & (not groups[group].given_sizes)) for group, each in sizes.items()}
    offer = Offer(forecast, views, _allowed(site, forecast, sized))
    wanted = sorted({size for group in sizes for size in groups[group].given_sizes})
    if not (drawn.any() and wanted):
        return offer
    smaller = resized(site, slots.take(drawn), wanted)[0]
    return offer + (yield from offer_of(site, smaller, {group: has_size(smaller, sizes[group]) for group in sizes}))


def offer_of(site: Site, slots: Slots, sized: Mapping[int, Bools]) -> Work[Offer]:
    """`sized` says which of the slots are meant for each group."""
    forecast = yield from site.study.forecast(slots)
    views = (yield from site.study.viewability(slots)) if _needs_views(site) else None
    return Offer(forecast, views, _allowed(site, forecast, sized))


def with_held(site: Site, offer: Offer, held: Slots) -> Work[Offer]:
    """`offer` followed by slots that nobody may choose. Together they keep exactly the gaze that they have."""
    if not len(held):
        return offer
    own = yield from offer_of(site, held, {})
    whole, rows = offer + own, np.arange(len(held))
    alone = whole.forecast.alone.copy()
    alone[len(offer.slots) :] *= own.forecast.gaze(rows) / np.maximum(
        whole.forecast.gaze(len(offer.slots) + rows), 1e-12
    )
    return replace(whole, forecast=replace(whole.forecast, alone=alone))


def has_size(slots: Slots, sizes: Sequence[Size]) -> Bools:
    return (np.abs(slots.size[:, None] - np.reshape(sizes, (-1, 2))) < 1e-3).all(axis=2).any(axis=1)


def resized(site: Site, slots: Slots, sizes: Sequence[Size]) -> tuple[Slots, np.ndarray]:
    """The slots in each other size that fits at the same place, and the slot that each comes from."""
    source, size = np.repeat(np.arange(len(slots)), len(sizes)), np.tile(np.reshape(sizes, (-1, 2)), (len(slots), 1))
    others, fits = site.slide(slots.take(source), slots.along[source], size)
    fits &= (np.abs(size - slots.size[source]) >= 1e-3).any(axis=1)
    return others.take(fits), source[fits]


def _allowed(site: Site, forecast: Forecast, sized: Mapping[int, Bools]) -> Bools:
    allowed = np.zeros((len(site.brief.groups), len(forecast.slots)), bool)
    for group, meant in sized.items():
        allowed[group] = meant & site.permits(group, forecast.slots)
        allowed[group] &= forecast.alone >= site.least_gaze(forecast.alone[allowed[group]])
    return allowed


def _needs_views(site: Site) -> bool:
    return any(group.metric != "gaze" for group in site.brief.groups)


def _extended(many: Forecast, few: Forecast) -> Forecast:
    """Both as one, without weighing up all pairs again: each of the few competes as its nearest of the many does.

    The features stay those of the many, as the search reads none.
    """
    if not len(many.slots):
        return few
    like, unlike = nearest(many.slots, few.slots)
    rivalry = many.rivalry.copy()
    rivalry.resize(np.add(rivalry.shape, 1))  # a spot with no rivals, for those far from any other
    return replace(
        many,
        slots=Slots.join([many.slots, few.slots]),
        alone=np.append(many.alone, few.alone),
        spot=np.append(many.spot, np.where(unlike < ALIKE_M, many.spot[like], rivalry.shape[0] - 1)),
        pull=np.append(many.pull, few.pull),
        rivalry=rivalry,
    )


def _joined(first: Viewability, second: Viewability) -> Viewability:
    return replace(
        first,
        impressions=np.append(first.impressions, second.impressions),
        in_view_s=np.append(first.in_view_s, second.in_view_s),
        seen_by=vstack([first.seen_by, second.seen_by], "csr"),
    )
