"""Bring a finished hang back to its goals with the fewest and smallest changes, on exact forecasts."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..mounts.sites import Sites
from ..progress import Work
from .offer import Offer, Sizes, offer_of, resized
from .panels import Panels, Tag
from .posing import pose, taste
from .search.annealer import Annealer
from .search.goals import Goal
from .site import Site

NUDGES_M = np.array([-0.5, -0.25, -0.12, -0.05, 0.05, 0.12, 0.25, 0.5])
NUDGE_COST, NUDGE_COST_PER_M = 0.1, 2.0
RESIZE_COST, MOVE_COST = 0.4, 0.6
LEAST_OTHER_SLOTS = 60
LEAST_TOUCHED, CHANGE_PER_PANEL = 64, 0.08  # panels that may change, and the share of its worth that each can make up
SPREAD_KEPT = 0.2  # of its weight: enough to steer a panel that has to move, too little to move one


@dataclass(frozen=True, eq=False)
class Retouched:
    panels: Panels
    miss: float  # 0 if every goal is met as closely as is promised


def touchable(count: int, error: float, rng: np.random.Generator) -> Bools:
    """Enough of `count` panels to make up a relative error. Forecasting alternatives for all would be slow."""
    return rng.permutation(count) < max(LEAST_TOUCHED, count * error / CHANGE_PER_PANEL)


def retouch(
    site: Site,
    walls: Offer,
    sizes: Sizes,
    held: Panels,
    loose: Panels,
    goals: tuple[Goal, ...],
    rng: np.random.Generator,
) -> Work[Retouched]:
    sites, source, bias = _alternatives(site, walls, sizes, loose, rng)
    sized = {group: source == group for group in sizes}
    offer = yield from offer_of(
        site, Sites.join([sites, held.sites]), {g: np.pad(s, (0, len(held))) for g, s in sized.items()}
    )
    offer.allowed[:, : len(loose)] = loose.group == np.arange(len(offer.allowed))[:, None]
    search = site.brief.search
    search = replace(
        search,
        spread_weight=search.spread_weight * SPREAD_KEPT,
        mix_weight=search.mix_weight * SPREAD_KEPT,
        regularity_weight=0.0,
    )
    problem = pose(site, offer, held, goals, np.pad(bias, (0, len(held))), search, rng)
    annealer = Annealer(problem, rng, [(tag.group, row) for row, tag in enumerate(loose.tags)])
    yield from annealer.insist()
    picks = sorted(annealer.hang.picks)
    tags = tuple(loose.tags[slot] if slot < len(loose) else Tag(group) for group, slot in picks)
    panels = Panels(sites.take(np.array([slot for _, slot in picks], int)), tags)
    return Retouched(panels, miss(goals, annealer.hang.totals, annealer.hang.counts))


def miss(goals: tuple[Goal, ...], totals: list[float], counts: list[int]) -> float:
    """The sum of the errors that are worth moving panels for."""
    return sum(map(Goal.miss, goals, totals, counts))


def _alternatives(
    site: Site, walls: Offer, sizes: Sizes, loose: Panels, rng: np.random.Generator
) -> tuple[Sites, Ints, Floats]:
    """The panels' own sites, then others that they could take; each one's group, and its cost."""
    row = np.arange(len(loose)).repeat(len(NUDGES_M))
    nudge = np.tile(NUDGES_M, len(loose))
    nudged, fits = site.slide(loose.sites.take(row), loose.sites.along[row] + nudge, loose.sites.size[row])
    parts: list[Any] = [
        (loose.sites, loose.group, 0.0),
        (nudged.take(fits), loose.group[row[fits]], NUDGE_COST + NUDGE_COST_PER_M * np.abs(nudge[fits])),
    ]
    for group, wanted in sizes.items():
        own = loose.sites.take(loose.group == group)
        others = _other_walls(walls, group, loose, max(LEAST_OTHER_SLOTS, 2 * len(own)), rng)
        parts += [(resized(site, own, wanted)[0], group, RESIZE_COST), (others, group, MOVE_COST + 2 * taste(others))]
    groups, costs = (np.concatenate([np.broadcast_to(part[n], len(part[0])) for part in parts]) for n in (1, 2))
    return Sites.join([part[0] for part in parts]), groups, costs


def _other_walls(walls: Offer, group: int, loose: Panels, count: int, rng: np.random.Generator) -> Sites:
    """A sample of the group's sites: the middles of empty walls first, where a panel would look meant."""
    sites = walls.sites.take(walls.allowed[group])
    off_centre = np.abs(sites.along - sites.span.mean(axis=1)) > 0.01
    untidy = (sites.bay >= 0) & (off_centre | np.isin(sites.bay, loose.sites.bay))
    return sites.take(np.sort(np.argsort(untidy + rng.random(len(sites)))[:count]))
