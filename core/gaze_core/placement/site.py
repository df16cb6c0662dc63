"""A studied level under a brief's rules: the one place that says whether a panel may hang somewhere."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..brief.brief import Brief, Size
from ..level.graphs import point_tree
from ..level.level import Rectangle, Role
from ..mounts.sites import Sites
from ..study import Study
from .panels import Panels
from .search.spacing import Ruler, Spacing
from .zones import inside, is_named, touching, volumes_of

USUAL_GAP_M = 0.5
FORBIDDEN_GAP_M = 0.3  # or the next panel would hang right beside the forbidden one
HIDDEN_BELOW = 0.2  # of the median gaze
UNSEEN_BELOW_S = 1e-3


@dataclass(frozen=True, eq=False)
class Site:
    study: Study
    brief: Brief
    forbidden: tuple[Rectangle, ...]
    gap: float
    sizes: tuple[Size, ...] = ()  # of all groups
    lenient: bool = False  # whether walls that few people see may be used
    elbow_room: float = 0.0  # from middle to middle, which the search keeps between panels that are seen together

    @classmethod
    def of(cls, study: Study, brief: Brief, forbidden: Sequence[Rectangle]) -> "Site":
        return cls(study, brief, tuple(forbidden), USUAL_GAP_M if brief.rules.min_gap is None else brief.rules.min_gap)

    def relaxed(self, gap: float) -> "Site":
        """With the defaults of taste given up, down to `gap`. What the designer set still holds."""
        return replace(
            self, gap=self.gap if self.brief.rules.min_gap is not None else gap, lenient=True, elbow_room=0.0
        )

    @cached_property
    def competitors(self) -> tuple[tuple[int, ...], ...]:
        """Of each group, whichever of the two names the other; then none, for pinned panels of no group."""
        groups = list(enumerate(self.brief.groups))
        rivals = (
            tuple(number for number, other in groups if other.name in one.competitors or one.name in other.competitors)
            for _, one in groups
        )
        return (*rivals, ())

    def spacing(self, sites: Sites) -> Spacing:
        return Spacing(sites, self.gap, self.brief.rules.competitor_distance, self.study.survey)

    def permits(self, group: int, sites: Sites) -> Bools:
        """Whether each slot is inside the group's zones, and clear of keep-outs and forbidden panels."""
        level, rules = self.study.survey.level, self.brief.rules
        permitted = ~touching(sites, volumes_of(level, rules, Role.KEEP_OUT))
        if patterns := self.brief.groups[group].zones:
            zones = volumes_of(level, rules, Role.ZONE)
            permitted &= inside(sites, [zone for zone in zones if any(is_named(zone.name, each) for each in patterns)])
        if self.forbidden:
            ruler = Ruler(Sites.join([sites, self.study.sites_of(self.forbidden)]), None)
            near = np.concatenate([ruler.within(FORBIDDEN_GAP_M, len(sites) + n) for n in range(len(self.forbidden))])
            permitted[near[near < len(sites)]] = False
        return permitted

    def least_gaze(self, alone: Floats) -> float:
        """Below this, a panel among sites with these forecasts counts as hidden."""
        if self.brief.rules.min_gaze is not None:
            return self.brief.rules.min_gaze
        seen = alone[alone > max(0.02 * np.percentile(np.append(alone, 0), 95), UNSEEN_BELOW_S)]
        return UNSEEN_BELOW_S if self.lenient or not len(seen) else HIDDEN_BELOW * float(np.median(seen))

    def clear_of(self, panels: Panels, group: int, sites: Sites) -> Bools:
        """Whether each slot keeps the group's distances from all of `panels`."""
        if not len(panels):
            return np.ones(len(sites), bool)
        spacing, clear = self.spacing(Sites.join([panels.sites, sites])), np.ones(len(panels) + len(sites), bool)
        for row, tag in enumerate(panels.tags):
            clear[spacing.within_gap(row)] = False
            if group in self.competitors[tag.group]:
                clear[spacing.within_competitor_distance(row)] = False
        return clear[len(panels) :]

    def clashes(self, panels: Panels) -> list[tuple[int, int]]:
        """The pairs of panels that are too close, each with its later panel first, in that order."""
        spacing, group, pairs = self.spacing(panels.sites), panels.group, set()
        for row, tag in enumerate(panels.tags):
            near = spacing.within_gap(row).tolist()
            if rivals := self.competitors[tag.group]:
                near += [other for other in spacing.within_competitor_distance(row).tolist() if group[other] in rivals]
            pairs |= {(max(row, other), min(row, other)) for other in near if other != row}
        return sorted(pairs)

    def without_clashes(self, first: Panels, more: Panels) -> Bools:
        """Which of `more` can stay, if each gives way to `first` and to those before it."""
        stays = np.ones(len(first) + len(more), bool)
        for later, earlier in self.clashes(first + more):
            stays[later] &= not (later >= len(first) and stays[earlier])
        return stays[len(first) :]

    def slide(self, sites: Sites, along: Floats, size: Floats) -> tuple[Sites, Bools]:
        """Sites moved along their bays and resized, and whether each fits. A designer's rectangle does not move."""
        on_wall = sites.bay >= 0
        moved, fits = self.study.bays.slots_at(sites.bay[on_wall], along[on_wall], size[on_wall])
        drawn = replace(sites.take(~on_wall), size=size[~on_wall])
        drawn_fits = (size <= sites.size + 0.005).all(axis=1) & (np.abs(along - sites.along) < 0.01)
        order = np.argsort(np.concatenate([np.flatnonzero(on_wall), np.flatnonzero(~on_wall)]))
        return Sites.join([moved, drawn]).take(order), np.concatenate([fits, drawn_fits[~on_wall]])[order]


def nearest(among: Sites, sites: Sites) -> tuple[Ints, Floats]:
    """For each slot, the one of `among` that is most like it, and how unlike it is, in about metres."""

    def features(some: Sites) -> Floats:
        return np.hstack([some.center, 3 * some.normal, 0.2 * some.size])

    distance, index = point_tree(features(among)).query(features(sites))
    return index, distance
