"""The sites that a search may choose from, with their forecasts and the groups that may use each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import vstack

from ..arrays import Bools
from ..attention.forecast import Forecast
from ..brief.brief import Size
from ..mounts.sites import Sites
from ..progress import Work
from ..visitors.viewability import Viewability
from .site import Site, nearest

Sizes = Mapping[int, Sequence[Size]]  # for each group that is being placed

ALIKE_M = 1.5


@dataclass(frozen=True, eq=False)
class Offer:
    forecast: Forecast
    viewability: Viewability | None  # only if a goal needs it
    allowed: Bools  # (groups of the brief, sites)

    @property
    def sites(self) -> Sites:
        return self.forecast.sites

    def __add__(self, other: "Offer") -> "Offer":
        views = self.viewability and other.viewability and _joined(self.viewability, other.viewability)
        return Offer(_extended(self.forecast, other.forecast), views, np.hstack([self.allowed, other.allowed]))


def free_walls(site: Site, sizes: Sizes) -> Work[Offer]:
    """Every free slot in the groups' sizes. A designer's candidate is used whole, unless sizes were asked for."""
    study, groups = site.study, site.brief.groups
    forecast = yield from study.candidates(site.sizes)
    views = (yield from study.viewability(forecast.sites)) if _needs_views(site) else None
    sites, drawn = forecast.sites, forecast.sites.bay < 0
    sized = {group: has_size(sites, each) | (drawn & (not groups[group].given_sizes)) for group, each in sizes.items()}
    offer = Offer(forecast, views, _allowed(site, forecast, sized))
    wanted = sorted({size for group in sizes for size in groups[group].given_sizes})
    if not (drawn.any() and wanted):
        return offer
    smaller = resized(site, sites.take(drawn), wanted)[0]
    return offer + (yield from offer_of(site, smaller, {group: has_size(smaller, sizes[group]) for group in sizes}))


def offer_of(site: Site, sites: Sites, sized: Mapping[int, Bools]) -> Work[Offer]:
    """`sized` says which of the sites are meant for each group."""
    forecast = yield from site.study.forecast(sites)
    views = (yield from site.study.viewability(sites)) if _needs_views(site) else None
    return Offer(forecast, views, _allowed(site, forecast, sized))


def with_held(site: Site, offer: Offer, held: Sites) -> Work[Offer]:
    """`offer` followed by sites that nobody may choose. Together they keep exactly the gaze that they have."""
    if not len(held):
        return offer
    own = yield from offer_of(site, held, {})
    whole, rows = offer + own, np.arange(len(held))
    alone = whole.forecast.alone.copy()
    alone[len(offer.sites) :] *= own.forecast.gaze(rows) / np.maximum(
        whole.forecast.gaze(len(offer.sites) + rows), 1e-12
    )
    return replace(whole, forecast=replace(whole.forecast, alone=alone))


def has_size(sites: Sites, sizes: Sequence[Size]) -> Bools:
    return (np.abs(sites.size[:, None] - np.reshape(sizes, (-1, 2))) < 1e-3).all(axis=2).any(axis=1)


def resized(site: Site, sites: Sites, sizes: Sequence[Size]) -> tuple[Sites, np.ndarray]:
    """The sites in each other size that fits at the same place, and the slot that each comes from."""
    source, size = np.repeat(np.arange(len(sites)), len(sizes)), np.tile(np.reshape(sizes, (-1, 2)), (len(sites), 1))
    others, fits = site.slide(sites.take(source), sites.along[source], size)
    fits &= (np.abs(size - sites.size[source]) >= 1e-3).any(axis=1)
    return others.take(fits), source[fits]


def _allowed(site: Site, forecast: Forecast, sized: Mapping[int, Bools]) -> Bools:
    allowed = np.zeros((len(site.brief.groups), len(forecast.sites)), bool)
    for group, meant in sized.items():
        allowed[group] = meant & site.permits(group, forecast.sites)
        allowed[group] &= forecast.alone >= site.least_gaze(forecast.alone[allowed[group]])
    return allowed


def _needs_views(site: Site) -> bool:
    return any(group.metric != "gaze" for group in site.brief.groups)


def _extended(many: Forecast, few: Forecast) -> Forecast:
    """Both as one, without weighing up all pairs again: each of the few competes as its nearest of the many does.

    The features stay those of the many, as the search reads none.
    """
    if not len(many.sites):
        return few
    like, unlike = nearest(many.sites, few.sites)
    rivalry = many.rivalry.copy()
    rivalry.resize(np.add(rivalry.shape, 1))  # a spot with no rivals, for those far from any other
    return replace(
        many,
        sites=Sites.join([many.sites, few.sites]),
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
