"""The one place that says whether a panel may hang somewhere."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...arrays import UP, Bools, Floats
from ...brief.brief import Group, Rules
from ...brief.level import is_named
from ...level.level import Role
from ...level.survey import Survey
from ...mounts.flow import Flow
from ...mounts.sites import STANDING, WALL, Sites
from ...visitors.standing_back import can_stand_back
from ..hang import Hang
from .relaxation import STRICTEST, Defaults
from .spacing import Ruler, Spacing
from .zones import inside, touching, volumes_of

FORBIDDEN_GAP_M = 0.3  # or the next panel would hang right beside the forbidden one
# Between free panels, in their sides: 30 m for 48-sheets and 10 m for totems.
SIDES_APART = 7.0
HIDDEN_BELOW = 0.2  # of the median gaze
UNSEEN_BELOW_S = 1e-3
GLIMPSED_BELOW = 0.02  # of the gaze of the best sites: such sites are left out of the median


@dataclass(frozen=True, eq=False)
class Constraints:
    """A brief's rules in one level. What the designer did not set comes from `defaults`."""

    survey: Survey
    groups: tuple[Group, ...]
    rules: Rules
    forbidden: Sites
    defaults: Defaults = STRICTEST
    flow: Flow | None = None  # without it, panels may hide each other
    eye_m: float | None = None  # of visitors who stop for works, and so stand back from them

    @property
    def gap(self) -> float:
        """The least space between two panels."""
        return self.defaults.gap if self.rules.min_gap is None else self.rules.min_gap

    def relaxed(self, defaults: Defaults) -> "Constraints":
        """The same rules over other defaults."""
        return replace(self, defaults=defaults)

    @cached_property
    def competitors(self) -> tuple[tuple[int, ...], ...]:
        """Of each group, whichever of the two names the other; then none, for panels of no group."""

        def compete(one: Group, other: Group) -> bool:
            return other.name in one.competitors or one.name in other.competitors

        rivals = (
            tuple(number for number, other in enumerate(self.groups) if compete(one, other))
            for one in self.groups
        )
        return (*rivals, ())

    def spacing(self, sites: Sites) -> Spacing:
        """Which of these sites are too close to each other."""
        by_default = self.rules.min_gap is None
        apart = SIDES_APART * self.gap / STRICTEST.gap if by_default else 0.0
        return Spacing(
            sites,
            self.gap,
            self.rules.competitor_distance,
            self.survey,
            self.flow,
            apart,
            by_default,
        )

    def permits(self, group: int, sites: Sites) -> Bools:
        """Whether each site is in the group's zones, and clear of keep-outs and forbidden panels."""
        level = self.survey.level
        keep_outs = volumes_of(level, self.rules, Role.KEEP_OUT)
        permitted = ~touching(_with_posts(sites) if keep_outs else sites, keep_outs)
        if patterns := self.groups[group].zones if group < len(self.groups) else ():
            zones = volumes_of(level, self.rules, Role.ZONE)
            own = [zone for zone in zones if is_named(zone.name, *patterns)]
            permitted &= inside(sites, own)
        if len(self.forbidden):
            ruler = Ruler(Sites.join([sites, self.forbidden]), None)
            for row in range(len(self.forbidden)):
                near = ruler.within(FORBIDDEN_GAP_M, len(sites) + row)
                permitted[near[near < len(sites)]] = False
        return permitted

    def roomy(self, sites: Sites, among: Bools, known: Bools | None = None) -> Bools:
        """Those of the sites `among` that visitors can stand back from, where they want to.

        A designer's own rectangle is their choice. `known` is their forecast's `roomy`.
        """
        roomy, tried = among.copy(), among & (sites.kind == WALL) & ~sites.sized_by_mount
        if self.eye_m is not None and known is not None:
            roomy &= known | ~tried
        elif self.eye_m is not None and tried.any():
            roomy[tried] = can_stand_back(sites.take(tried), self.eye_m, self.survey.solid)
        return roomy

    def roomy_if_possible(self, sites: Sites, among: Bools, known: Bools | None = None) -> Bools:
        """The same, or all of `among` if none is roomy or the defaults have given way."""
        if self.defaults.cramped:
            return among
        roomy = self.roomy(sites, among, known)
        return roomy if roomy.any() else among

    def seen_enough(self, alone: Floats, among: Bools) -> Bools:
        """Those of the sites `among` whose gaze, as lone panels, does not count as hidden."""
        if self.rules.min_gaze is not None:
            return among & (alone >= self.rules.min_gaze)
        best = np.percentile(np.append(alone[among], 0), 95)
        seen = alone[among & (alone > max(GLIMPSED_BELOW * best, UNSEEN_BELOW_S))]
        if self.defaults.quiet_walls or not len(seen):
            return among & (alone >= UNSEEN_BELOW_S)
        return among & (alone >= HIDDEN_BELOW * np.median(seen))

    def clear_of(self, hang: Hang, group: int, sites: Sites) -> Bools:
        """Whether each site keeps the group's distances from all the panels of `hang`."""
        clear = np.ones(len(hang) + len(sites), bool)
        if len(hang):
            spacing = self.spacing(Sites.join([hang.sites, sites]))
            spacing.expect(range(len(hang)))
            for row, label in enumerate(hang.labels):
                clear[spacing.within_gap(row)] = False
                if group in self.competitors[label.group]:
                    clear[spacing.within_competitor_distance(row)] = False
        return clear[len(hang) :]

    def clashes(self, hang: Hang) -> list[tuple[int, int]]:
        """The pairs of panels that are too close, each with its later panel first, in that order."""
        spacing, group, pairs = self.spacing(hang.sites), hang.group, set()
        spacing.expect(range(len(hang)))
        for row, label in enumerate(hang.labels):
            near = spacing.within_gap(row).tolist()
            if rivals := self.competitors[label.group]:
                within = spacing.within_competitor_distance(row).tolist()
                near += [other for other in within if group[other] in rivals]
            pairs |= {(max(row, other), min(row, other)) for other in near if other != row}
        return sorted(pairs)

    def without_clashes(self, first: Hang, more: Hang) -> Bools:
        """Which of `more` can stay, if each gives way to `first` and to those before it."""
        stays = np.ones(len(first) + len(more), bool)
        for later, earlier in self.clashes(first + more):
            stays[later] &= not (later >= len(first) and stays[earlier])
        return stays[len(first) :]


def _with_posts(sites: Sites) -> Sites:
    """A standing panel takes up all the space down to the floor."""
    below = sites.center[:, 2] - sites.size[:, 1] / 2 - sites.floor_z
    below = (np.maximum(below, 0) * (sites.is_free & (sites.kind == STANDING)))[:, None]
    return replace(sites, center=sites.center - UP * below / 2, size=sites.size + below * (0, 1))
