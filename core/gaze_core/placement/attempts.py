"""One search of the free walls, giving up the defaults of taste step by step if a count needs it."""

from dataclasses import dataclass, replace

import numpy as np

from ..errors import BadInput
from ..level.level import Role
from ..progress import Work
from .defaults import elbow_room
from .offer import Offer, Sizes, free_walls, has_size, with_held
from .packing import packed
from .panels import Panels, Tag
from .posing import Wishes, goals_for, pose, taste
from .search.annealer import Annealer
from .site import Site
from .zones import touching, volumes_of

# The gap, and whether the walls are packed from one end. Each is tried only if those before it hold too few panels.
FALLBACKS = ((0.3, False), (0.3, True), (0.1, True), (0.01, True))


@dataclass(frozen=True, eq=False)
class Attempt:
    site: Site  # with the gap that was needed
    walls: Offer
    offer: Offer  # the sites that the annealer has
    annealer: Annealer

    @property
    def panels(self) -> Panels:
        picks = sorted(self.annealer.hang.picks)
        sites = self.offer.sites.take(np.array([slot for _, slot in picks], int))
        return Panels(sites, tuple(Tag(group) for group, _ in picks))

    def lacks(self, wishes: Wishes) -> int:
        """How many of the panels that were asked for are missing."""
        counts = self.annealer.hang.counts
        return sum(max((wishes.count(self.site, group) or 0) - counts[group], 0) for group in wishes.groups)


def first_hang(site: Site, sizes: Sizes, held: Panels, wishes: Wishes, rng: np.random.Generator) -> Work[Attempt]:
    """A first hang around `held`, with the counts that were asked for if they fit at all."""
    walls = yield from free_walls(site, sizes)
    for group in sizes:
        if not walls.allowed[group].any() and group not in held.group:
            raise BadInput(_why_nowhere(site, walls, sizes, group))
    roomy = replace(site, elbow_room=_elbow_room(site, walls, held, wishes))
    best = yield from _built(roomy, walls, walls, held, wishes, rng)
    if roomy.elbow_room and best.lacks(wishes):
        best = yield from _built(site, walls, walls, held, wishes, rng)
    for gap, tight in dict.fromkeys((site.relaxed(gap).gap, tight) for gap, tight in FALLBACKS):
        if not best.lacks(wishes):
            break
        relaxed = site.relaxed(gap)
        walls = yield from free_walls(relaxed, sizes)
        offer = (yield from packed(relaxed, walls, sizes, held)) if tight else walls
        if len(offer.sites):
            attempt = yield from _built(relaxed, walls, offer, held, wishes, rng)
            best = min(best, attempt, key=lambda each: each.lacks(wishes))
    return best


def _elbow_room(site: Site, walls: Offer, held: Panels, wishes: Wishes) -> float:
    """Crowding lowers gaze, so only a target is a reason to bunch. The designer's own gap replaces this one."""
    brief = site.brief
    tempted = any(brief.groups[group].aim == "target" for group in wishes.groups)
    if not (tempted and brief.search.spread_weight) or brief.rules.min_gap is not None:
        return 0.0
    counts = [goal.planned for goal in goals_for(site, walls, held, wishes)]
    shares = [(walls.allowed[group], counts[group]) for group in wishes.groups]
    if len(counts) > 1:
        shares.append((walls.allowed.any(axis=0), sum(counts)))
    return wishes.room * min(elbow_room(walls.sites.take(allowed), count) for allowed, count in shares)


def _built(
    site: Site, walls: Offer, offer: Offer, held: Panels, wishes: Wishes, rng: np.random.Generator
) -> Work[Attempt]:
    offer = yield from with_held(site, offer, held.sites)
    goals = goals_for(site, offer, held, wishes)
    annealer = Annealer(pose(site, offer, held, goals, taste(offer.sites), site.brief.search, rng), rng)
    yield from annealer.build()
    return Attempt(site, walls, offer, annealer)


def _why_nowhere(site: Site, walls: Offer, sizes: Sizes, number: int) -> str:
    """Name the first rule that leaves a group no slot."""
    group, rules = site.brief.groups[number], site.brief.rules
    sites = walls.sites.take(has_size(walls.sites, sizes[number]) | ((walls.sites.bay < 0) & (not group.given_sizes)))
    whose = f" of group {group.name!r}" if len(site.brief.groups) > 1 else ""
    width, height = min(sizes[number], key=lambda size: size[0] * size[1])
    panel = f"a {width:g} x {height:g} m panel{whose}"
    if not len(sites):
        return f"The level has no free wall for {panel}: give a smaller size, or check the level's scale."
    if site.permits(number, sites).any():
        remedy = "check where visitors start" if rules.min_gaze is None else f"lower min_gaze from {rules.min_gaze:g} s"
        return f"No wall that could take {panel} gets enough gaze: {remedy}."
    if touching(sites, volumes_of(site.study.survey.level, rules, Role.KEEP_OUT)).all() or not group.zones:
        return f"Keep-outs and forbidden panels cover every wall that could take {panel}: shrink or remove some."
    zones = ", ".join(map(repr, group.zones))
    return (
        f"The zones {zones} hold no wall for {panel} that is clear of keep-outs: enlarge them to take in whole walls."
    )
